//! What a function's body can say about its module: prototypes, aliases, a target, and the use
//! of external names.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::header::{self, Header};
use super::lexer::{Lexer, Token};
use super::module::{function_name, starts_function};
use super::symbols::{Opening, Symbols};
use crate::analyser::faults::Faults;
use crate::report::{Code, Limitation, Target};

/// No compiler puts these into a body, so most bodies need no tokens.
static RARE: LazyLock<[Finder; 3]> =
    LazyLock::new(|| [".func", ".alias", ".target"].map(Finder::new));

/// Reads from the `{` at the cursor to `end`.
pub fn read<'a>(
    mut lexer: Lexer<'a>,
    end: usize,
    target: Option<Target>,
    symbols: &mut Symbols<'a>,
    faults: &mut Faults,
) -> Result<(), Limitation> {
    let text = &lexer.text()[lexer.start..end];
    if !symbols.may_be_used_in(text) && RARE.iter().all(|word| word.find(text).is_none()) {
        return Ok(());
    }
    while lexer.start < end {
        let token = lexer.token;
        if starts_function(token) {
            let opening = Opening::read(&mut lexer);
            match lexer.token {
                Token::Directive(b".func") => {
                    symbols.declare(function_name(&mut lexer)?, opening, true);
                }
                _ => return Err(lexer.expected("`.func` or a statement of a body")),
            }
        } else {
            lexer.advance();
            match token {
                Token::Name(name) => {
                    symbols.mention(name);
                    skip_modifiers(&mut lexer);
                }
                Token::Directive(b".alias") => symbols.define(lexer.name()?),
                header::TARGET => check_target(&mut lexer, target, faults),
                _ => {}
            }
        }
        symbols.check_room(lexer.start)?;
    }
    Ok(())
}

/// An instruction's modifiers can be spelled like directives: `st.weak`, `fence.proxy.alias`.
fn skip_modifiers(lexer: &mut Lexer) {
    while matches!(lexer.token, Token::Directive(_)) && lexer.start == lexer.previous_end {
        lexer.advance();
    }
}

/// A `.target` in a body makes ptxas compile the whole module for it, while packers and `list` see
/// only the header's.
fn check_target(lexer: &mut Lexer, target: Option<Target>, faults: &mut Faults) {
    let at = lexer.start;
    let mut changed = Header {
        target,
        ..Header::default()
    };
    header::target_list(lexer, &mut changed, faults);
    if let (Some(old), Some(new)) = (target, changed.target)
        && !old.same_architecture(new)
    {
        let message = format!("the header says {old}, but a body changes the target to {new}");
        faults.add(Code::TargetConflict, at, message);
    }
}
