//! PTX text: the header, and the signatures of functions.

mod annotations;
mod body;
mod directives;
mod embedded;
mod header;
pub(super) mod lexer;
mod module;
mod parameters;
mod symbols;
mod variables;

use std::ops::Range;

pub use embedded::embedded_range;
use lexer::{Lexer, Token};

use super::bytes::until_nul;
use super::faults::Faults;
use super::payload::Payload;
use crate::report::{NonAscii, Ptx, Target};

pub const VERSION_DIRECTIVE: &[u8] = b".version";

/// Where a function is defined in PTX text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionOutline {
    /// True for `.entry`, false for `.func`.
    pub is_kernel: bool,
    /// From its linkage to its closing brace.
    pub span: Range<usize>,
    /// Each parameter of a kernel, without the commas between them.
    pub parameters: Vec<Range<usize>>,
}

/// The functions that PTX text defines, in order, for tools that edit it.
pub fn ptx_outline(text: &[u8]) -> Vec<FunctionOutline> {
    module::parse(until_nul(text), false, &mut Faults::default()).outlines
}

pub(super) fn read(bytes: &[u8], digests: bool, faults: &mut Faults) -> Payload {
    let text = until_nul(bytes);
    let module = module::parse(text, digests, faults);
    let target = module.header.target;
    let is_ptx =
        target.is_some() || module.header.facts.version.is_some() || !module.outlines.is_empty();
    if !is_ptx {
        return Payload::unread(bytes);
    }
    Payload {
        length: text.len(),
        target,
        ptx: Some(Ptx {
            has_unified: has_unified(text),
            ..module.header.facts
        }),
        non_ascii: non_ascii(text),
        kernels: Some(module.kernels),
        functions: Some(module.functions),
        undefined: module.undefined,
        ..Payload::default()
    }
}

/// Each token and its text. Comments and blanks are none.
fn tokens(text: &[u8]) -> impl Iterator<Item = (Token<'_>, &[u8])> {
    let mut lexer = Lexer::new(text);
    std::iter::from_fn(move || {
        let (token, start) = (lexer.token, lexer.start);
        lexer.advance();
        (token != Token::End).then(|| (token, &text[start..lexer.previous_end]))
    })
}

/// The text of each token.
#[cfg(feature = "suite")]
pub(crate) fn ptx_tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    tokens(text).map(|(_, text)| text)
}

fn has_unified(text: &[u8]) -> bool {
    const UNIFIED: &[u8] = b".unified";
    memchr::memmem::find(text, UNIFIED).is_some()
        && tokens(text).any(|(token, _)| token == Token::Directive(UNIFIED))
}

fn non_ascii(text: &[u8]) -> Option<NonAscii> {
    if text.is_ascii() {
        return None;
    }
    let places =
        (tokens(text).filter(|(_, text)| !text.is_ascii())).map(|(token, _)| match token {
            Token::String => NonAscii::String,
            _ => NonAscii::Code,
        });
    // The lexer passes over a byte order mark.
    let marked = (!text[0].is_ascii()).then_some(NonAscii::Code);
    places.chain(marked).chain([NonAscii::Comment]).max()
}

/// Whether a file starts like PTX. One that has lost its first line still counts.
pub fn is_ptx(bytes: &[u8]) -> bool {
    let mut lexer = Lexer::new(bytes);
    match lexer.token {
        header::TARGET => peek_target(bytes).is_some(),
        Token::Directive(VERSION_DIRECTIVE) => {
            header::version(&mut lexer).is_ok() || lexer.token == header::TARGET
        }
        _ => false,
    }
}

pub fn peek_target(start: &[u8]) -> Option<Target> {
    header::read(&mut Lexer::new(start), &mut Faults::default()).target
}

fn parse_target(name: &[u8]) -> Option<Target> {
    str::from_utf8(name).ok()?.parse().ok()
}
