//! Finds where PTX text begins and ends among other data.

use std::ops::Range;

use memchr::memmem;

use super::lexer::{Lexer, Token};
use super::{VERSION_DIRECTIVE, header, module};
use crate::analyser::faults::Faults;

/// Far more than a header, or the comments before it, takes.
const HEADER_REACH: usize = 4096;

/// The module whose `.version` is at `at`, if that begins one. It starts at `floor` or later.
pub fn embedded_range(bytes: &[u8], floor: usize, at: usize) -> Option<Range<usize>> {
    if !is_header(&bytes[at..]) {
        return None;
    }
    let text = &bytes[at..at + text_length(&bytes[at..])];
    let module = module::parse(text, false, &mut Faults::default());
    // Rust and Go put strings side by side, with no NUL between them.
    let is_neighbour = |&stray: &usize| memmem::find(&text[stray..], b".entry").is_none();
    let length = module
        .first_stray
        .filter(is_neighbour)
        .unwrap_or(text.len());
    // A header alone is a template for a code generator.
    let has_code =
        !module.outlines.is_empty() || memmem::find(&text[..length], b".entry").is_some();
    has_code.then(|| start_of_comments(bytes, floor, at)..at + length)
}

fn is_header(bytes: &[u8]) -> bool {
    let mut lexer = Lexer::new(&bytes[..bytes.len().min(HEADER_REACH)]);
    header::version(&mut lexer).is_ok()
        && lexer.eat(header::TARGET)
        && matches!(lexer.token, Token::Name(name) if super::parse_target(name).is_some())
}

/// Up to the first byte that is no text, or the next module's header.
fn text_length(bytes: &[u8]) -> usize {
    let ends_here = |at: usize| {
        let rest = &bytes[at..];
        !is_text(rest[0])
            || (rest[0] == b'.' && rest.starts_with(VERSION_DIRECTIVE) && is_header(rest))
    };
    match (1..bytes.len()).find(|&at| ends_here(at)) {
        Some(next) if is_text(bytes[next]) => start_of_comments(bytes, 1, next),
        end => end.unwrap_or(bytes.len()),
    }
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
