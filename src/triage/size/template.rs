//! The template that a kernel is an instance of.
//!
//! It is read off the start of the mangled name. Demangling all of a large library's names would
//! take longer than reading the library.

use crate::triage::symbols::without_static_prefix;

/// Such as `cub::DeviceScanKernel`. `None` for a kernel that is no instance of a template.
pub(super) fn template_name(symbol: &str) -> Option<String> {
    let symbol = without_static_prefix(symbol).unwrap_or(symbol);
    let mangled = symbol.strip_prefix("_Z")?;
    let nested = mangled.strip_prefix('N');
    let (mut rest, mut parts) = (nested.unwrap_or(mangled), Vec::new());
    loop {
        // `L` marks internal linkage.
        rest = rest.strip_prefix('L').unwrap_or(rest);
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let length = rest[..digits].parse().ok()?;
        let part;
        (part, rest) = rest[digits..].split_at_checked(length)?;
        parts.push(match part.starts_with("_GLOBAL__N_") {
            true => "(anonymous namespace)",
            false => part,
        });
        if rest.starts_with('I') {
            return Some(parts.join("::"));
        }
        nested?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_ends_at_the_first_template_argument() {
        for (symbol, template) in [
            ("_Z4fillIfEvPT_", Some("fill")),
            ("_ZN3cub11EmptyKernelIvEEvv", Some("cub::EmptyKernel")),
            ("_ZN2nsL4scanILi4EEEvv", Some("ns::scan")),
            (
                "_ZN12_GLOBAL__N_11kIiEEvv",
                Some("(anonymous namespace)::k"),
            ),
            ("_Z4fill3VecIfE", None),
            ("_ZN2ns4fillE3VecIfE", None),
            ("_Z99short", None),
            ("_Z1éI", None),
            ("fill", None),
        ] {
            assert_eq!(template_name(symbol).as_deref(), template, "{symbol}");
        }
    }
}
