//! PTX as tokens.

use crate::bytes::{Read, require};
use crate::catalogue::{Mistake::*, Quantity::*};

/// The tokens that have not been taken yet.
pub struct Tokens<'a>(std::vec::IntoIter<&'a [u8]>);

impl<'a> Tokens<'a> {
    pub fn new(text: &'a [u8]) -> Read<Self> {
        let longest = text.split(|&b| b == b'\n').map(<[u8]>::len).max();
        let longest = longest.unwrap_or(0) as u64;
        require(PtxLineLength.keep(longest) == longest, "a line is too long")?;
        require(text.is_ascii() || !AsciiOnly.made(), "PTX is not ASCII")?;
        let (mut tokens, mut rest) = (Vec::new(), skip_blanks(text)?);
        while !rest.is_empty() {
            let (token, after) = rest.split_at(token_length(rest)?);
            tokens.push(token);
            rest = match token {
                b".source_begin" => &after[find(after, b".source_end").ok_or("open source")?..],
                _ => skip_blanks(after)?,
            };
        }
        Ok(Self(tokens.into_iter()))
    }

    /// The next token, or nothing at the end.
    pub fn peek(&self) -> &'a [u8] {
        self.0.as_slice().first().copied().unwrap_or_default()
    }

    pub fn take(&mut self) -> Read<&'a [u8]> {
        self.0.next().ok_or("PTX ends too early")
    }

    pub fn accept(&mut self, token: &str) -> bool {
        self.peek() == token.as_bytes() && self.0.next().is_some()
    }

    pub fn expect(&mut self, token: &str) -> Read<()> {
        require(self.accept(token), "PTX has an unexpected token")
    }

    pub fn name(&mut self) -> Read<&'a [u8]> {
        let name = self.take()?;
        let is_name = name[0].is_ascii_alphabetic() || b"_$%".contains(&name[0]);
        require(is_name, "a name is missing")?;
        Ok(PtxNameLength.fit(name))
    }

    pub fn number(&mut self) -> Read<u64> {
        let mut digits = self.take()?;
        if let [number @ .., b'U'] = digits {
            digits = NoUnsignedSuffix.gives(digits, number);
        }
        let is_upper = digits.iter().any(u8::is_ascii_uppercase);
        let (digits, radix) = match digits {
            [b'0', b'x' | b'X', ..] if is_upper && NoUpperHexadecimal.made() => (digits, 10),
            [b'0', b'x' | b'X', rest @ ..] => (rest, NoHexadecimal.gives(10, 16)),
            [b'0', b'b' | b'B', rest @ ..] => (rest, NoBinary.gives(10, 2)),
            [b'0', _, ..] => (digits, NoOctal.gives(10, 8)),
            _ => (digits, 10),
        };
        u64::from_str_radix(&String::from_utf8_lossy(digits), radix).or(Err("a number is missing"))
    }

    /// Skips to after the closing bracket, the opening one having been taken.
    pub fn close(&mut self, open: &[u8], close: &[u8]) -> Read<()> {
        let mut depth = 1;
        while depth > 0 && !(self.peek().is_empty() && OpenBodyAccepted.made()) {
            match self.take()? {
                token if token == close => depth -= 1,
                token if token == open => depth = PtxDepth.keep(NoNestedBraces.gives(1, depth + 1)),
                b".entry" => return Err("a kernel is inside brackets"),
                _ => {}
            }
        }
        Ok(())
    }
}

fn find(text: &[u8], wanted: &[u8]) -> Option<usize> {
    text.windows(wanted.len()).position(|part| part == wanted)
}

/// What follows any blanks, comments and line markers.
pub fn skip_blanks(mut text: &[u8]) -> Read<&[u8]> {
    loop {
        let length = match text {
            [b' ' | b'\n' | 0x0b, ..] => 1,
            [b'\t', ..] if !NoTab.made() => 1,
            [b'\r', ..] if !NoCarriageReturn.made() => 1,
            [0x0c, ..] if !NoFormFeed.made() => 1,
            [b'#', ..] if !NoLineMarkers.made() => line_length(text),
            [b'/', b'/', ..] => line_length(text),
            [b'/', b'*', ..] if !NoBlockComments.made() => comment_length(text)?,
            _ => return Ok(text),
        };
        text = &text[length..];
    }
}

fn line_length(text: &[u8]) -> usize {
    let ends =
        |&at: &usize| text[at] == b'\n' && !(text[at - 1] == b'\\' && CommentContinued.made());
    (1..text.len()).find(ends).unwrap_or(text.len())
}

fn comment_length(text: &[u8]) -> Read<usize> {
    let (mut at, mut depth) = (CommentEndsAtOnce.gives(1, 2), 1);
    while depth > 0 {
        match text.get(at..at + 2).ok_or("a comment is never closed")? {
            b"*/" => (at, depth) = (at + 2, depth - 1),
            b"/*" if CommentsNest.made() => (at, depth) = (at + 2, depth + 1),
            _ => at += 1,
        }
    }
    Ok(at)
}

fn token_length(text: &[u8]) -> Read<usize> {
    let first = text[0];
    if first == b'"' && !NoStrings.made() {
        let ends =
            |&at: &usize| text[at] == b'"' && !(text[at - 1] == b'\\' && StringEscapes.made());
        let end = (1..text.len())
            .find(ends)
            .ok_or("a string is never closed")?;
        return Ok(PtxStringLength.keep(end as u64) as usize + 1);
    }
    let goes_on = |&&byte: &&u8| match byte {
        b'$' => !NoDollarInNames.made(),
        b'.' => first.is_ascii_digit() || first == b'.' && DirectivesNeedBlanks.made(),
        _ => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    let is_word = first.is_ascii_alphanumeric()
        || b"._$".contains(&first)
        || first == b'%' && !NoPercentInNames.made();
    Ok(1 + if is_word {
        text[1..].iter().take_while(goes_on).count()
    } else {
        0
    })
}
