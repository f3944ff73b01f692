//! PTX's tokens. Line breaks mean nothing, comments do not nest, and strings have no escapes.

use memchr::{memchr, memchr2, memchr3, memmem};

use crate::analyser::bytes::excerpt;
use crate::report::{Code, Limitation};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// Debug information before ISA 2.0.
pub const DWARF: &[u8] = b"@@DWARF";
/// It may stand wherever an integer may.
const WARP_SIZE: &[u8] = b"WARP_SZ";
const SOURCE_BEGIN: &[u8] = b".source_begin";
const SOURCE_END: &[u8] = b".source_end";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// With its dot.
    Directive(&'a [u8]),
    Name(&'a [u8]),
    Number(&'a [u8]),
    String,
    Punctuation(u8),
    /// From `.source_begin` to `.source_end`: another language's text, which may look like PTX.
    Source,
    /// A comment, a string or a source text that is never closed.
    Unclosed,
    End,
}

/// A cursor with one token of look-ahead.
#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a [u8],
    pub token: Token<'a>,
    /// Where `token` starts.
    pub start: usize,
    /// Where the token before it ended.
    pub previous_end: usize,
    end: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let end = if text.starts_with(BYTE_ORDER_MARK) {
            BYTE_ORDER_MARK.len()
        } else {
            0
        };
        let mut lexer = Self {
            text,
            token: Token::End,
            start: 0,
            previous_end: 0,
            end,
        };
        lexer.advance();
        lexer
    }

    pub fn text(&self) -> &'a [u8] {
        self.text
    }

    pub fn advance(&mut self) {
        self.previous_end = self.end;
        self.start = self.skip_blanks(self.end);
        let rest = &self.text[self.start..];
        let word = |from: usize| from + rest[from..].iter().take_while(|&&b| is_word(b)).count();
        let (token, length) = match rest {
            [] => (Token::End, 0),
            [b'/', b'*', ..] => (Token::Unclosed, rest.len()),
            [b'"', inside @ ..] => match memchr(b'"', inside) {
                Some(length) => (Token::String, length + 2),
                None => (Token::Unclosed, rest.len()),
            },
            [b'.', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => match &rest[..word(1)] {
                SOURCE_BEGIN => source_length(rest)
                    .map_or((Token::Unclosed, rest.len()), |n| (Token::Source, n)),
                directive => (Token::Directive(directive), directive.len()),
            },
            [b'@', ..] if rest.starts_with(DWARF) => (Token::Directive(DWARF), DWARF.len()),
            [b'0'..=b'9', ..] => {
                let whole = word(0);
                let length = match rest[whole..] {
                    [b'.', b'0'..=b'9', ..] => word(whole + 1),
                    _ => whole,
                };
                (Token::Number(&rest[..length]), length)
            }
            [first, ..] if is_word(*first) || *first == b'%' => match &rest[..word(1)] {
                WARP_SIZE => (Token::Number(b"32"), WARP_SIZE.len()),
                name => (Token::Name(name), name.len()),
            },
            [other, ..] => (Token::Punctuation(*other), 1),
        };
        (self.token, self.end) = (token, self.start + length);
    }

    fn skip_blanks(&self, mut position: usize) -> usize {
        loop {
            let rest = &self.text[position..];
            position += match rest {
                // Ctrl-Z ends a text file in DOS.
                [b' ' | b'\t'..=b'\r' | 0x1a, ..] => 1,
                [b'/', b'*', inside @ ..] => match memmem::find(inside, b"*/") {
                    Some(length) => length + 4,
                    None => return position,
                },
                [b'/', b'/', ..] => line_length(rest),
                [b'#', after @ ..] if is_line_marker(after) => line_length(rest),
                _ => return position,
            };
        }
    }

    /// Moves past the block whose `{` must be the current token. It makes no tokens of the content,
    /// for speed: bodies are nearly all of a module. An error leaves the lexer where it was.
    pub fn skip_block(&mut self) -> Result<(), Limitation> {
        if self.token != Token::Punctuation(b'{') {
            return Err(self.expected("`{`"));
        }
        let (mut position, mut depth) = (self.end, 1_usize);
        let unclosed = || malformed(self.start, "a `{` is never closed");
        while depth > 0 {
            position = next_mark(self.text, position).ok_or_else(unclosed)?;
            position += match &self.text[position..] {
                [b'{', ..] => {
                    depth += 1;
                    1
                }
                [b'}', ..] => {
                    depth -= 1;
                    1
                }
                comment @ [_, b'/', ..] => line_length(comment),
                [_, b'*', inside @ ..] => memmem::find(inside, b"*/").ok_or_else(unclosed)? + 4,
                _ => 1,
            };
        }
        self.end = position;
        self.advance();
        Ok(())
    }

    /// Moves past the current token if it is this one.
    pub fn eat(&mut self, token: Token) -> bool {
        let found = self.token == token;
        if found {
            self.advance();
        }
        found
    }

    pub fn eat_punctuation(&mut self, mark: u8) -> bool {
        self.eat(Token::Punctuation(mark))
    }

    pub fn expect_punctuation(&mut self, mark: u8) -> Result<(), Limitation> {
        match self.eat_punctuation(mark) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{}`", char::from(mark)))),
        }
    }

    pub fn name(&mut self) -> Result<&'a [u8], Limitation> {
        let Token::Name(name) = self.token else {
            return Err(self.expected("a name"));
        };
        self.advance();
        Ok(name)
    }

    /// An integer that fits `T`, in any of PTX's bases.
    pub fn integer<T: TryFrom<u64>>(&mut self) -> Result<T, Limitation> {
        let value = match self.token {
            Token::Number(digits) => parse_integer(digits).and_then(|value| value.try_into().ok()),
            _ => None,
        };
        let value = value.ok_or_else(|| self.expected("an integer in range"))?;
        self.advance();
        Ok(value)
    }

    pub fn expected(&self, what: &str) -> Limitation {
        let found = match self.token {
            Token::End => "the end of the text".to_owned(),
            Token::Unclosed => "a comment, string or source text that is never closed".to_owned(),
            _ => format!("`{}`", self.current_text()),
        };
        malformed(self.start, format!("expected {what}, but found {found}"))
    }

    /// A limitation for the current token, which is a `what` that is not known.
    pub fn unknown(&self, what: &str) -> Limitation {
        let message = format!("the {what} `{}` is not known", self.current_text());
        Limitation::new(Code::UnknownDirective, self.start, message)
    }

    fn current_text(&self) -> String {
        excerpt(&self.text[self.start..self.end])
    }
}

pub fn malformed(offset: usize, message: impl Into<String>) -> Limitation {
    Limitation::new(Code::MalformedPtx, offset, message)
}

pub fn is_word(byte: u8) -> bool {
    static WORD: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0_u8;
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
            byte += 1;
        }
        table
    };
    WORD[usize::from(byte)]
}

/// The next `{`, `}` or `/` that is in no string. No byte is searched more than twice.
fn next_mark(text: &[u8], mut position: usize) -> Option<usize> {
    loop {
        let mark = position + memchr3(b'{', b'}', b'/', &text[position..])?;
        while position <= mark {
            let Some(quote) = memchr(b'"', &text[position..mark]) else {
                return Some(mark);
            };
            position += quote + 1;
            position += memchr(b'"', &text[position..])? + 1;
        }
    }
}

/// A carriage return alone is a blank to ptxas, and ends no comment.
fn line_length(text: &[u8]) -> usize {
    memchr(b'\n', text).unwrap_or(text.len())
}

/// Through the first line that holds only `.source_end`. ptxas does not accept a carriage return on
/// that line, and so refuses a CRLF file, but it is accepted here.
fn source_length(text: &[u8]) -> Option<usize> {
    let mut lines = text.split_inclusive(|&byte| byte == b'\n');
    let first = lines.next()?;
    let (mut length, has_crlf) = (first.len(), first.ends_with(b"\r\n"));
    lines.find_map(|line| {
        length += line.len();
        (line.trim_ascii() == SOURCE_END && (has_crlf || !line.contains(&b'\r'))).then_some(length)
    })
}

/// `#line 5 "f"` and `# 5 "f" 1` are all that PTX keeps of the preprocessor. Nothing else may
/// stand on the line, or it would be skipped unseen.
fn is_line_marker(after_hash: &[u8]) -> bool {
    fn after_numbers(text: &[u8]) -> &[u8] {
        let is_skipped = |byte: &&u8| matches!(byte, b'0'..=b'9' | b' ' | b'\t' | b'\r');
        &text[text.iter().take_while(is_skipped).count()..]
    }
    let rest = after_numbers(after_hash);
    let [b'"', name @ ..] = after_numbers(rest.strip_prefix(b"line").unwrap_or(rest)) else {
        return false;
    };
    memchr2(b'"', b'\n', name).is_some_and(|end| {
        name[end] == b'"' && matches!(after_numbers(&name[end + 1..]), [] | [b'\n', ..])
    })
}

fn parse_integer(token: &[u8]) -> Option<u64> {
    let (digits, radix) = match token.strip_suffix(b"U").unwrap_or(token) {
        [b'0', b'x' | b'X', digits @ ..] => (digits, 16),
        [b'0', b'b' | b'B', digits @ ..] => (digits, 2),
        digits @ [b'0', ..] => (digits, 8),
        digits => (digits, 10),
    };
    u64::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()
}
