//! Variables at module level. Only their names matter.

use super::lexer::{Lexer, Token};
use super::module::starts_function;
use super::symbols::{Opening, Symbols, Use};
use crate::report::{Limitation, Linkage};

/// `.align` and `.attribute` may stand before the state space.
pub fn starts_variable(directive: &[u8]) -> bool {
    matches!(
        directive,
        b".global"
            | b".const"
            | b".shared"
            | b".local"
            | b".tex"
            | b".reg"
            | b".param"
            | b".align"
            | b".attribute"
    )
}

/// `QUALIFIERS NAME [dimensions] [= initialiser], ... ;`
pub fn read<'a>(
    lexer: &mut Lexer<'a>,
    opening: Opening,
    symbols: &mut Symbols<'a>,
) -> Result<(), Limitation> {
    let (mut is_shared, mut is_reference) = (false, false);
    let (mut expects_name, mut depth) = (true, 0_usize);
    while !lexer.eat_punctuation(b';') {
        let token = lexer.token;
        if token == Token::End || starts_function(token) {
            return Err(lexer.expected("`;`"));
        }
        if token == Token::Punctuation(b'{') {
            initialiser(lexer, symbols)?;
            continue;
        }
        lexer.advance();
        match token {
            Token::Directive(b".shared") => is_shared = true,
            Token::Directive(b".texref" | b".surfref" | b".samplerref") => is_reference = true,
            Token::Punctuation(b'(') => depth += 1,
            Token::Punctuation(b')') => depth = depth.saturating_sub(1),
            Token::Punctuation(b',') if depth == 0 => expects_name = true,
            Token::Name(name) if std::mem::take(&mut expects_name) => {
                // The host binds texture references and a launch sizes dynamic shared memory, so no
                // other module has to define them.
                let is_supplied = is_reference || is_shared && has_no_size(lexer);
                match opening.linkage {
                    Some(Linkage::Local) => {}
                    Some(_) => symbols.define(name),
                    None if is_supplied => {}
                    None if lexer.token == Token::Punctuation(b'<') => {
                        symbols.need_if_used(name, Use::WithNumber);
                    }
                    None => symbols.need(name),
                }
            }
            Token::Name(name) => symbols.mention(name),
            _ => {}
        }
        symbols.check_room(lexer.start)?;
    }
    Ok(())
}

/// A list in braces. Tables of megabytes are common, and seldom hold a name.
fn initialiser<'a>(lexer: &mut Lexer<'a>, symbols: &mut Symbols<'a>) -> Result<(), Limitation> {
    let mut inside = lexer.clone();
    lexer.skip_block()?;
    if symbols.may_be_used_in(&lexer.text()[inside.start..lexer.previous_end]) {
        while inside.start < lexer.previous_end {
            if let Token::Name(name) = inside.token {
                symbols.mention(name);
                symbols.check_room(inside.start)?;
            }
            inside.advance();
        }
    }
    Ok(())
}

fn has_no_size(lexer: &Lexer) -> bool {
    let mut ahead = lexer.clone();
    ahead.eat_punctuation(b'[') && ahead.eat_punctuation(b']')
}
