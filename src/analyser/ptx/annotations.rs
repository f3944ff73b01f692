//! Statements for debuggers, profilers and the assembler, which add no fact to the report.

use super::lexer::{DWARF, Lexer, Token};
use super::module::{starts_function, starts_statement};
use crate::report::Limitation;

type Skip = fn(&mut Lexer) -> Result<(), Limitation>;

/// What skips the rest of the statement that this directive starts, if it is one of these.
pub fn skipper(directive: &[u8]) -> Option<Skip> {
    Some(match directive {
        b".pragma" => pragma,
        b".file" | b".loc" => file,
        b".section" => section,
        b".metadata_section" => |lexer| lexer.skip_block(),
        b".nv_intermediate_source_section" => source_section,
        DWARF => dwarf,
        _ => return None,
    })
}

/// `"text", ... ;`
pub fn pragma(lexer: &mut Lexer) -> Result<(), Limitation> {
    skip_literals(lexer);
    lexer.expect_punctuation(b';')
}

/// `INDEX "name" [, time, size]`
fn file(lexer: &mut Lexer) -> Result<(), Limitation> {
    skip_literals(lexer);
    Ok(())
}

fn skip_literals(lexer: &mut Lexer) {
    while let Token::Number(_) | Token::String | Token::Punctuation(b',') = lexer.token {
        lexer.advance();
    }
}

/// `NAME { data }`
fn section(lexer: &mut Lexer) -> Result<(), Limitation> {
    while matches!(lexer.token, Token::Directive(_) | Token::Name(_))
        && !starts_function(lexer.token)
    {
        lexer.advance();
    }
    lexer.skip_block()
}

/// `{ .code_block { ... } ... }`. Braces in the quoted source text do not count, so this block
/// has to be read as tokens.
fn source_section(lexer: &mut Lexer) -> Result<(), Limitation> {
    lexer.expect_punctuation(b'{')?;
    let mut depth = 1_usize;
    while depth > 0 {
        match lexer.token {
            Token::Punctuation(b'{') => depth += 1,
            Token::Punctuation(b'}') => depth -= 1,
            Token::End | Token::Unclosed => return Err(lexer.expected("`}`")),
            token if starts_function(token) => return Err(lexer.expected("`}`")),
            _ => {}
        }
        lexer.advance();
    }
    Ok(())
}

/// `.section NAME, "", @progbits`, or a type and its values. No mark ends it, not even a line
/// break, so it reaches to the next statement.
fn dwarf(lexer: &mut Lexer) -> Result<(), Limitation> {
    lexer.eat(Token::Directive(b".section"));
    while !starts_statement(lexer.token) && !matches!(lexer.token, Token::End | Token::Unclosed) {
        lexer.advance();
    }
    Ok(())
}
