//! C++ names.

use std::fmt;

use cpp_demangle::{DemangleOptions, Symbol};

use super::limits::MAX_DEMANGLED_BYTES;

/// The C++ name of a symbol. `None` if it is not mangled, or its name would be too long.
///
/// ```
/// let name = fatconf::analyser::demangle("_Z5saxpyifPf");
/// assert_eq!(name.as_deref(), Some("saxpy(int, float, float*)"));
/// ```
pub fn demangle(name: &str) -> Option<String> {
    // The library would also take a plain `f` for the type `float`.
    if !name.starts_with("_Z") || name.len() > MAX_DEMANGLED_BYTES {
        return None;
    }
    let mut output = Capped(String::new());
    let symbol = Symbol::new(name.as_bytes()).ok()?;
    symbol
        .structured_demangle(&mut output, &DemangleOptions::new())
        .ok()?;
    Some(output.0)
}

struct Capped(String);

impl fmt::Write for Capped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > MAX_DEMANGLED_BYTES {
            return Err(fmt::Error);
        }
        self.0.push_str(text);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each argument is a template of the one before, twice.
    fn doubling_name(levels: u32) -> String {
        let back_references = (0..levels).map(|level| {
            let previous = char::from_digit(level, 36).unwrap().to_ascii_uppercase();
            format!("S_IS{previous}_S{previous}_E")
        });
        format!("_Z1f1AIiiE{}", back_references.collect::<String>())
    }

    #[test]
    fn a_plain_name_is_not_taken_for_a_type() {
        assert_eq!(demangle("f"), None);
    }

    #[test]
    fn a_name_that_explodes_stays_mangled() {
        let small = demangle(&doubling_name(1));
        assert_eq!(
            small.as_deref(),
            Some("f(A<int, int>, A<A<int, int>, A<int, int> >)")
        );
        assert_eq!(demangle(&doubling_name(35)), None);
    }
}
