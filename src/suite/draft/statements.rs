//! Splits C++, PTX or LLVM IR at its brackets and semicolons. It knows no grammar: whether a piece
//! can be spared is for a compiler to say.

use std::ops::Range;

use memchr::{memchr, memmem};

/// What ends a piece, outside all brackets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    /// `;`, a closing brace, or the end of a comment or a preprocessor line.
    Statement,
    Comma,
    Line,
}

/// A piece with the blanks before it, and what lies inside its outermost brackets.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Piece {
    pub span: Range<usize>,
    pub braces: Vec<Range<usize>>,
    pub parentheses: Vec<Range<usize>>,
}

pub(crate) fn split(text: &[u8], within: Range<usize>, end: End) -> Vec<Piece> {
    let text = &text[..within.end];
    let mut pieces = Vec::new();
    let mut start = within.start;
    while !text[start..].trim_ascii().is_empty() {
        let piece = piece(text, start, end);
        start = piece.span.end;
        pieces.push(piece);
    }
    pieces
}

fn piece(text: &[u8], start: usize, end: End) -> Piece {
    let first = text.len() - text[start..].trim_ascii_start().len();
    let mut piece = Piece::default();
    let (mut at, mut depth, mut opened) = (first, 0_usize, first);
    while let Some(&byte) = text.get(at) {
        let skipped = end_of_aside(text, at, end);
        let is_lone_aside =
            skipped.is_some() && at == first && byte != b'"' && end == End::Statement;
        at = skipped.unwrap_or(at + 1);
        match (byte, depth) {
            (b'(' | b'{' | b'[', 0) => (depth, opened) = (1, at),
            (b'(' | b'{' | b'[', _) => depth += 1,
            (b')', 1) => piece.parentheses.push(opened..at - 1),
            (b'}', 1) => piece.braces.push(opened..at - 1),
            _ => {}
        }
        depth = depth.saturating_sub(matches!(byte, b')' | b'}' | b']').into());
        let goes_on = || {
            matches!(
                text[at..].trim_ascii_start().first(),
                Some(b';' | b',' | b'.' | b'=')
            )
        };
        let is_last = match (end, byte) {
            (End::Statement, b';') | (End::Comma, b',') | (End::Line, b'\n') => true,
            // PTX's directives begin with a dot, so a line break ends the piece all the same.
            (End::Statement, b'}') => text.get(at) == Some(&b'\n') || !goes_on(),
            _ => is_lone_aside,
        };
        if is_last && depth == 0 {
            break;
        }
    }
    piece.span = start..at;
    piece
}

/// Where a comment, a literal or a preprocessor line that begins here ends.
fn end_of_aside(text: &[u8], at: usize, end: End) -> Option<usize> {
    let rest = &text[at..];
    let line = || memchr(b'\n', rest).unwrap_or(rest.len());
    let length = match rest {
        [b';', ..] if end == End::Line && (at == 0 || text[at - 1].is_ascii_whitespace()) => line(),
        [b'/', b'/', ..] => line(),
        [b'/', b'*', inside @ ..] => memmem::find(inside, b"*/").map_or(rest.len(), |end| end + 4),
        [b'#', ..] if end == End::Statement => {
            let mut breaks = memchr::memchr_iter(b'\n', rest);
            breaks
                .find(|&end| rest[end - 1] != b'\\')
                .unwrap_or(rest.len())
        }
        [b'\'', b'\\', _, b'\'', ..] => 4,
        [b'\'', _, b'\'', ..] => 3,
        [b'"', inside @ ..] => {
            let mut is_escaped = false;
            let closes = |&byte: &u8| {
                let closes = byte == b'\n' || byte == b'"' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                closes
            };
            inside
                .iter()
                .position(closes)
                .map_or(rest.len(), |end| end + 2)
        }
        _ => return None,
    };
    Some(at + length)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(text: &str, end: End) -> Vec<&str> {
        let pieces = split(text.as_bytes(), 0..text.len(), end).into_iter();
        pieces.map(|piece| text[piece.span].trim()).collect()
    }

    #[test]
    fn brackets_in_comments_and_literals_do_not_count() {
        let all = [
            "#define A \\\n {",
            "// {",
            "struct S { int a; };",
            "void f() { g(\"}\\\"\", '}'); /* } */ }",
            "int x[] = {1, 2};",
        ];
        assert_eq!(pieces(&all.join("\n"), End::Statement), all);
    }

    #[test]
    fn lists_and_lines_end_outside_brackets_only() {
        assert_eq!(pieces("a, f(b, c), d", End::Comma), ["a,", "f(b, c),", "d"]);
        assert_eq!(pieces("; {\nf {\n}\nb", End::Line), ["; {", "f {\n}", "b"]);
    }

    #[test]
    fn unbalanced_text_ends() {
        assert_eq!(pieces("} a; { \"", End::Statement), ["}", "a;", "{ \""]);
    }
}
