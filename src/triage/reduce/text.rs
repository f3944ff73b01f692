//! Cuts statements out of source code: whole declarations first, then what lies inside the rest.

use std::ops::Range;

use super::limits::BRACKET_DEPTH;
use super::shrink::shrink;
use crate::suite::Error;
use crate::suite::draft::statements::{End, Piece, split};

/// Offers smaller and smaller text to `holds`, until a whole pass cuts nothing. Text before `start`
/// stays. Lists in parentheses are cut too, if `lists` is set.
pub(super) fn reduce(
    mut text: Vec<u8>,
    start: usize,
    (end, lists): (End, bool),
    holds: &mut dyn FnMut(&[u8]) -> Result<bool, Error>,
) -> Result<Vec<u8>, Error> {
    loop {
        let before = text.len();
        for depth in 0..BRACKET_DEPTH {
            let pieces = at_depth(&text, start, end, depth);
            text = cut(
                &text,
                Vec::from_iter(pieces.into_iter().map(|it| it.span)),
                holds,
            )?;
        }
        if lists {
            let pieces = at_depth(&text, start, end, 0).into_iter();
            // Last to first, so that an edit does not move the spans still to be edited.
            for list in pieces.flat_map(|piece| piece.parentheses).rev() {
                text = cut_list(&text, list, holds)?;
            }
        }
        if text.len() == before {
            return Ok(text);
        }
    }
}

fn at_depth(text: &[u8], start: usize, end: End, depth: usize) -> Vec<Piece> {
    (0..depth).fold(split(text, start..text.len(), end), |outer, _| {
        let bodies = outer.into_iter().flat_map(|piece| piece.braces);
        bodies.flat_map(|body| split(text, body, end)).collect()
    })
}

fn cut(
    text: &[u8],
    all: Vec<Range<usize>>,
    holds: &mut dyn FnMut(&[u8]) -> Result<bool, Error>,
) -> Result<Vec<u8>, Error> {
    let with_only = |kept: &[Range<usize>]| {
        let dropped = all.iter().filter(|span| !is_among(span, kept));
        replace(text, dropped.cloned(), b"")
    };
    let kept = shrink(all.clone(), 0, |kept| holds(&with_only(kept)))?;
    Ok(with_only(&kept))
}

fn cut_list(
    text: &[u8],
    list: Range<usize>,
    holds: &mut dyn FnMut(&[u8]) -> Result<bool, Error>,
) -> Result<Vec<u8>, Error> {
    let with_only = |kept: &[Piece]| {
        let items = Vec::from_iter(kept.iter().map(|item| &text[item.span.clone()])).concat();
        let items = items.strip_suffix(b",").unwrap_or(&items);
        replace(text, [list.clone()], items.trim_ascii_start())
    };
    let all = split(text, list.clone(), End::Comma);
    let kept = shrink(all.clone(), 0, |kept| holds(&with_only(kept)))?;
    Ok(if kept == all {
        text.to_vec()
    } else {
        with_only(&kept)
    })
}

pub(super) fn replace(
    text: &[u8],
    spans: impl IntoIterator<Item = Range<usize>>,
    replacement: &[u8],
) -> Vec<u8> {
    let mut edited = Vec::new();
    let mut position = 0;
    for span in spans {
        edited.extend_from_slice(&text[position..span.start]);
        edited.extend_from_slice(replacement);
        position = span.end;
    }
    edited.extend_from_slice(&text[position..]);
    edited
}

pub(super) fn lines(text: &[u8]) -> usize {
    text.split_inclusive(|&byte| byte == b'\n').count()
}

pub(super) fn is_among(span: &Range<usize>, ascending: &[Range<usize>]) -> bool {
    (ascending.binary_search_by_key(&span.start, |other| other.start)).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declaration_goes_once_its_last_use_has_gone() {
        let source = "struct A { int a; };\nstruct B { int x; char wanted; };\n\
                      void k(A a, B b, int n) {\n  if (n) { use(a); }\n}\nvoid other() {}\n";
        let mut holds = |text: &[u8]| {
            let has = |part: &str| str::from_utf8(text).unwrap().contains(part);
            let compiles = (!has("A a") || has("struct A")) && (!has("use(a)") || has("A a"));
            Ok(compiles && has("wanted") && has("B b"))
        };
        let left = reduce(source.into(), 0, (End::Statement, true), &mut holds).unwrap();
        assert_eq!(
            str::from_utf8(&left).unwrap(),
            "\nstruct B { char wanted; };\nvoid k(B b) {\n}\n"
        );
    }
}
