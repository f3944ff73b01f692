//! Finds where PTX text begins and ends among other data.

use std::ops::Range;

use memchr::memmem;

use super::lexer::{Lexer, Token, is_word};
use super::module::{self, Module};
use super::{VERSION_DIRECTIVE, header};
use crate::analyser::faults::Faults;

/// Far more than a header, or the comments before it, takes.
const HEADER_REACH: usize = 4096;

/// The module whose `.version` is at `at`, if that begins one. It starts at `floor` or later.
pub fn embedded_range(bytes: &[u8], floor: usize, at: usize) -> Option<Range<usize>> {
    if !is_header(&bytes[at..]) {
        return None;
    }
    let text = &bytes[at..at + longest_length(&bytes[at..])];
    let module = module::parse(text, false, &mut Faults::default());
    let length = own_length(text, &module);
    // A header without functions is a code generator's template, and not a module.
    let has_code =
        !module.outlines.is_empty() || memmem::find(&text[..length], b".entry").is_some();
    has_code.then(|| start_of_comments(bytes, floor, at)..at + length)
}

/// How much of the text is the module's. Rust and Go put strings side by side, with no NUL between
/// them. What could still be PTX is kept, a directive that is not known included, so that the
/// report says that it was not understood.
fn own_length(text: &[u8], module: &Module) -> usize {
    let last_function = last_function(text, module.sound_end);
    let end = match (last_function, module.stray) {
        (None, Some(neighbour)) => neighbour,
        _ => text.len(),
    };
    let certain = last_function.unwrap_or(module.sound_end);
    // A comment may hold any byte. Without a line break at its end, it may have run on into the
    // data after the module, so the module ends at the first byte that is not text.
    let tail = &text[certain..end];
    if tail.ends_with(b"\n") && Lexer::new(tail).token == Token::End {
        return end;
    }
    certain + tail.iter().take_while(|&&byte| is_text(byte)).count()
}

/// The last `.entry` or `.func` at `from` or later, even in what looks like a string or a comment.
fn last_function(text: &[u8], from: usize) -> Option<usize> {
    let last = |word: &[u8]| {
        let mut places = memmem::rfind_iter(&text[from..], word).map(|index| from + index);
        places.find(|at| !text.get(at + word.len()).is_some_and(|&next| is_word(next)))
    };
    last(b".entry").max(last(b".func"))
}

fn is_header(bytes: &[u8]) -> bool {
    let mut lexer = Lexer::new(&bytes[..bytes.len().min(HEADER_REACH)]);
    header::version(&mut lexer).is_ok()
        && lexer.eat(header::TARGET)
        && matches!(lexer.token, Token::Name(name) if super::parse_target(name).is_some())
}

/// Up to a NUL, or to the comments before the next module's header.
fn longest_length(bytes: &[u8]) -> usize {
    for at in memchr::memchr2_iter(0, VERSION_DIRECTIVE[1], bytes).filter(|&at| at > 1) {
        let from_dot = &bytes[at - 1..];
        if bytes[at] == 0 {
            return at;
        } else if from_dot.starts_with(VERSION_DIRECTIVE) && is_header(from_dot) {
            return start_of_comments(bytes, 1, at - 1);
        }
    }
    bytes.len()
}

fn is_text(byte: u8) -> bool {
    byte >= b' ' && byte != 0x7f || byte.is_ascii_whitespace()
}

/// The earliest place from which only blanks and comments lead to `at`.
fn start_of_comments(bytes: &[u8], floor: usize, at: usize) -> usize {
    let floor = floor.max(at.saturating_sub(HEADER_REACH));
    let run = bytes[floor..at]
        .iter()
        .rposition(|&byte| !is_text(byte))
        .map_or(floor, |i| floor + i + 1);
    let comments = memchr::memchr_iter(b'/', &bytes[run..at]).map(|index| run + index);
    let leads_to_header = |&start: &usize| start + Lexer::new(&bytes[start..=at]).start == at;
    std::iter::once(run)
        .chain(comments.take(64))
        .find(leads_to_header)
        .unwrap_or(at)
}
