//! Kernel names and sizes, short enough for a line.

use fatconf::analyser::demangle;

/// How long a kernel's name may be, where a view has an option to show it whole.
pub const NAME_WIDTH: usize = 100;

/// The C++ name, with as much of its parameters and template arguments as fits.
pub fn short_name(symbol: &str, width: usize) -> String {
    let Some(whole) = demangle(symbol) else {
        return cut(symbol, width);
    };
    let whole = whole.strip_prefix("void ").unwrap_or(&whole);
    let whole = without_versions(whole).replace("(anonymous namespace)", "{anonymous}");
    let fits = |name: &String| name.chars().count() <= width;
    if fits(&whole) {
        return whole;
    }
    let name = without_parameters(&whole);
    let attempts = [usize::MAX, 3, 2, 1].into_iter().flat_map(|depth| {
        let name = folded(name, depth);
        let unqualified = without_argument_scopes(&name);
        [name, unqualified]
    });
    let mut shortest = String::new();
    for attempt in attempts {
        if fits(&attempt) {
            return attempt;
        }
        shortest = attempt;
    }
    cut(&shortest, width)
}

/// The whole C++ name.
pub fn long_name(symbol: &str) -> String {
    demangle(symbol).unwrap_or_else(|| symbol.to_owned())
}

pub fn cut(text: &str, width: usize) -> String {
    match text.char_indices().nth(width) {
        Some(_) => String::from_iter(text.chars().take(width.saturating_sub(3))) + "...",
        None => text.to_owned(),
    }
}

/// Drops the inline namespaces of Thrust and CUB, such as `CUB_200700_800_900_NS`.
fn without_versions(name: &str) -> String {
    let is_versioned = |scope: &&str| {
        let mut rests = ["CUB_", "THRUST_", "_V_"].into_iter();
        let rest = rests.find_map(|start| scope.strip_prefix(start));
        scope.ends_with("::") && rest.is_some_and(|rest| rest.starts_with(char::is_numeric))
    };
    let scopes = name.split_inclusive("::");
    scopes.filter(|scope| !is_versioned(scope)).collect()
}

fn without_parameters(name: &str) -> &str {
    let mut depth = 0;
    let opens_last_list = |character| {
        depth += i32::from(character == ')') - i32::from(character == '(');
        depth == 0
    };
    match name.ends_with(')') {
        true => name.rfind(opens_last_list).map_or(name, |at| &name[..at]),
        false => name,
    }
}

/// Leaves out the template arguments that are nested more than `depth` deep.
fn folded(name: &str, depth: usize) -> String {
    let (mut kept, mut level) = (String::new(), 0_usize);
    for character in name.chars() {
        level = level.saturating_sub(usize::from(character == '>'));
        if level <= depth {
            kept.push(character);
        }
        level += usize::from(character == '<');
    }
    kept.replace(" >", ">")
}

/// `a::f<b::c::T>` becomes `a::f<T>`.
fn without_argument_scopes(name: &str) -> String {
    let (head, arguments) = name.split_at(name.find('<').unwrap_or(name.len()));
    let mut kept = head.to_owned();
    let mut parts = arguments.split("::").peekable();
    while let Some(part) = parts.next() {
        let is_in_scope = |c: char| c.is_alphanumeric() || matches!(c, '_' | '{' | '}');
        let unscoped = part.trim_end_matches(is_in_scope);
        match parts.peek() {
            None => kept += part,
            Some(_) if unscoped.len() < part.len() => kept += unscoped,
            Some(_) => kept.extend([part, "::"]),
        }
    }
    kept
}

/// Such as `912 B` or `28.6 MB`, in powers of 1,000.
pub fn in_units(bytes: u64) -> String {
    let units = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    match units.into_iter().find(|&(unit, _)| bytes as f64 >= unit) {
        Some((unit, name)) => format!("{:.1} {name}", bytes as f64 / unit),
        None => format!("{bytes} B"),
    }
}

/// A file inside the input, or the input itself.
pub fn file_name(input: &str, members: &[impl AsRef<str>]) -> String {
    match members {
        [] => input.to_owned(),
        _ => Vec::from_iter(members.iter().map(AsRef::as_ref)).join(": "),
    }
}

/// A sentence with each mangled name in it replaced.
pub fn with_demangled_names(text: &str, name: impl Fn(&str) -> String) -> String {
    let is_in_symbol = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '$');
    let words = text.split_inclusive(|c| !is_in_symbol(c)).map(|piece| {
        let (word, mark) = piece.split_at(piece.trim_end_matches(|c| !is_in_symbol(c)).len());
        match word.starts_with("_Z") {
            true => name(word) + mark,
            false => piece.to_owned(),
        }
    });
    words.collect()
}
