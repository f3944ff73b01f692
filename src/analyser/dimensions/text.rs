//! How a PTX module is written.

use std::collections::BTreeSet;

use memchr::{memchr_iter, memmem};

use crate::analyser::ptx::lexer::{Lexer, Token};

/// A way of writing PTX that a reader's tokeniser must know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spelling {
    BlockComment,
    CarriageReturn,
    Tab,
    FormFeed,
    Backslash,
    LineMarker,
    String,
    Hexadecimal,
    Octal,
    Binary,
    Unsigned,
    JoinedDirectives,
    EmptyList,
    NoList,
    Results,
    Prototype,
    Array,
    NestedBlock,
    Initialiser,
}

impl Spelling {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::BlockComment => "a block comment",
            Self::CarriageReturn => "a carriage return",
            Self::Tab => "a tab",
            Self::FormFeed => "a form feed",
            Self::Backslash => "a backslash",
            Self::LineMarker => "a line marker",
            Self::String => "a string",
            Self::Hexadecimal => "a hexadecimal number",
            Self::Octal => "an octal number",
            Self::Binary => "a binary number",
            Self::Unsigned => "a number with the suffix U",
            Self::JoinedDirectives => "directives with no blank between them",
            Self::EmptyList => "an empty list of parameters",
            Self::NoList => "a kernel that has no list of parameters",
            Self::Results => "a function that has results",
            Self::Prototype => "a prototype",
            Self::Array => "an array",
            Self::NestedBlock => "nested braces",
            Self::Initialiser => "an initialiser",
        }
    }
}

/// What stands outside the bodies of a module, and the sizes of its text.
pub struct PtxText {
    pub directives: BTreeSet<String>,
    pub spellings: BTreeSet<Spelling>,
    pub longest_line: u64,
    pub longest_string: u64,
    /// The blanks and comments before the first token.
    pub preamble: u64,
}

impl PtxText {
    pub fn read(text: &[u8]) -> Self {
        let mut lexer = Lexer::new(text);
        let mut start = 0;
        let lines = memchr_iter(b'\n', text).chain([text.len()]);
        let lengths = lines.map(|end| end - std::mem::replace(&mut start, end + 1));
        let anywhere = [
            ("/*", Spelling::BlockComment),
            ("\r", Spelling::CarriageReturn),
            ("\t", Spelling::Tab),
            ("\x0c", Spelling::FormFeed),
            ("\\", Spelling::Backslash),
            ("\n#", Spelling::LineMarker),
        ];
        let present =
            (anywhere.into_iter()).filter(|it| memmem::find(text, it.0.as_bytes()).is_some());
        let mut found = Self {
            directives: BTreeSet::new(),
            spellings: present.map(|(_, spelling)| spelling).collect(),
            longest_line: lengths.max().unwrap_or(0) as u64,
            longest_string: 0,
            preamble: lexer.start as u64,
        };
        let (mut directives, mut before) = (BTreeSet::new(), [Token::End; 2]);
        while lexer.token != Token::End {
            let (token, start) = (lexer.token, lexer.start);
            (found.spellings).extend(spelling(before, token, lexer.previous_end == start));
            if token != Token::Punctuation(b'{') || lexer.skip_block().is_err() {
                lexer.advance();
            }
            let whole = &text[start..lexer.previous_end];
            match token {
                Token::Directive(name) => drop(directives.insert(name)),
                Token::String => {
                    found.longest_string = found.longest_string.max(whole.len() as u64 - 2)
                }
                _ if memchr_iter(b'{', whole).nth(1).is_some() => {
                    found.spellings.insert(Spelling::NestedBlock);
                }
                _ => {}
            }
            before = [before[1], token];
        }
        let names = directives.into_iter().map(String::from_utf8_lossy);
        found.directives = names.map(Into::into).collect();
        found
    }
}

fn spelling(before: [Token; 2], token: Token, is_joined: bool) -> Option<Spelling> {
    use Token::{Directive, Number, Punctuation};
    Some(match (before, token) {
        (_, Token::String) => Spelling::String,
        (_, Number([.., b'U'])) => Spelling::Unsigned,
        (_, Number([b'0', b'x' | b'X', ..])) => Spelling::Hexadecimal,
        (_, Number([b'0', b'b' | b'B', ..])) => Spelling::Binary,
        (_, Number([b'0', b'0'..=b'7', ..])) => Spelling::Octal,
        ([_, Directive(_)], Directive(_)) if is_joined => Spelling::JoinedDirectives,
        ([_, Punctuation(b'(')], Punctuation(b')')) => Spelling::EmptyList,
        ([Directive(b".entry"), _], next) if next != Punctuation(b'(') => Spelling::NoList,
        ([_, Directive(b".func")], Punctuation(b'(')) => Spelling::Results,
        ([_, Punctuation(b')')], Punctuation(b';')) => Spelling::Prototype,
        (_, Punctuation(b'[')) => Spelling::Array,
        (_, Punctuation(b'=')) => Spelling::Initialiser,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bodies_add_no_directives() {
        let found = PtxText::read(b"// x\n.visible.entry k(.param .b8 p[0x10]) { .reg .s8 r; {} }");
        assert_eq!(
            Vec::from_iter(&found.directives),
            [".b8", ".entry", ".param", ".visible"]
        );
        use Spelling::*;
        assert_eq!(
            found.spellings,
            [Hexadecimal, JoinedDirectives, Array, NestedBlock].into()
        );
        assert_eq!((found.preamble, found.longest_line), (5, 55));
    }
}
