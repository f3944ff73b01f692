//! `-symbols`, in both of its layouts:
//!
//! ```text
//! STT_FUNC      STB_GLOBAL STO_ENTRY      k        up to 13.4
//! FUNC          GLOBAL  DEFAULT    ENTRY  k        from 13.5
//! ```

use super::{Unexpected, read};
use crate::facts::{Function, Linkage};

#[derive(Default)]
pub struct Symbols {
    pub kernels: Vec<Function>,
    pub functions: Vec<Function>,
}

pub fn parse(lines: &[String]) -> Result<Symbols, Unexpected> {
    read(&lines[0], "`symbols:`", |line| {
        (line == "symbols:").then_some(())
    })?;
    let mut symbols = Symbols::default();
    for line in &lines[1..] {
        let symbol = read(line, "a function's symbol", symbol)?;
        match (symbol.defined, symbol.entry) {
            (true, true) => symbols.kernels.push(symbol.function),
            (true, false) => symbols.functions.push(symbol.function),
            (false, _) => {}
        }
    }
    Ok(symbols)
}

/// Whether the line is plainly the symbol of something other than a function.
pub fn is_of_another_type(line: &str) -> bool {
    let mut rest = line;
    let (Some(symbol_type), Some(binding)) = (word(&mut rest), word(&mut rest)) else {
        return false;
    };
    !symbol_type.contains("FUNC") && linkage(binding).is_some()
}

struct Symbol {
    function: Function,
    entry: bool,
    defined: bool,
}

fn symbol(line: &str) -> Option<Symbol> {
    let mut rest = line;
    let symbol_type = word(&mut rest)?;
    let linkage = linkage(word(&mut rest)?)?;
    let entry = match symbol_type {
        "STT_FUNC" => is_entry_until_13_4(word(&mut rest)?)?,
        "FUNC" => is_entry_from_13_5(word(&mut rest)?, word(&mut rest)?)?,
        _ => return None,
    };
    let undefined = rest.strip_prefix("U ");
    let name = undefined.map_or(rest, str::trim_start).to_owned();
    Some(Symbol {
        function: Function { name, linkage },
        entry,
        defined: undefined.is_none(),
    })
}

fn is_entry_until_13_4(other: &str) -> Option<bool> {
    match other.strip_prefix("STV_") {
        Some(visibility) => is_visibility(visibility).then_some(false),
        None => (other == "STO_ENTRY").then_some(true),
    }
}

fn is_entry_from_13_5(visibility: &str, other: &str) -> Option<bool> {
    (is_visibility(visibility) && ["-", "ENTRY"].contains(&other)).then_some(other == "ENTRY")
}

fn is_visibility(word: &str) -> bool {
    ["DEFAULT", "INTERNAL", "HIDDEN", "PROTECTED"].contains(&word)
}

fn linkage(binding: &str) -> Option<Option<Linkage>> {
    Some(match binding.strip_prefix("STB_").unwrap_or(binding) {
        "LOCAL" => Some(Linkage::Local),
        "GLOBAL" => Some(Linkage::Global),
        "WEAK" => Some(Linkage::Weak),
        "?" => None,
        _ => return None,
    })
}

/// Takes a column and the blanks after it.
fn word<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let (word, after) = rest.split_once(' ')?;
    *rest = after.trim_start_matches(' ');
    Some(word)
}
