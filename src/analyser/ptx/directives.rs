//! The directives between a function's parameters and its body.

use super::annotations;
use super::lexer::{Lexer, Token};
use super::module::starts_statement;
use crate::analyser::faults::Faults;
use crate::report::{Kernel, Limitation};

/// Known to ptxas on a kernel or on a device function, and about nothing that the report holds.
const UNREPORTED: [&[u8]; 7] = [
    b".abi_preserve",
    b".abi_preserve_control",
    b".language",
    b".local_maxnreg",
    b".maxnctapersm",
    b".minperctamemory",
    b".noreturn",
];
const PRAGMA: &[u8] = b".pragma";

pub fn of_kernel(
    lexer: &mut Lexer,
    kernel: &mut Kernel,
    faults: &mut Faults,
) -> Result<(), Limitation> {
    while let Some(name) = current(lexer) {
        let at_name = lexer.clone();
        lexer.advance();
        let cluster = &mut kernel.cluster;
        match name {
            b".maxntid" => kernel.max_threads = Some(dimensions(lexer)?),
            b".reqntid" => kernel.required_threads = Some(dimensions(lexer)?),
            b".minnctapersm" => kernel.min_blocks = Some(lexer.integer()?),
            b".maxnreg" => kernel.max_registers = Some(lexer.integer()?),
            b".reqnctapercluster" => {
                cluster.get_or_insert_default().shape = Some(dimensions(lexer)?)
            }
            b".explicitcluster" => cluster.get_or_insert_default().explicit = true,
            b".maxclusterrank" => cluster.get_or_insert_default().max_rank = Some(lexer.integer()?),
            b".blocksareclusters" => cluster.get_or_insert_default().blocks_are_clusters = true,
            _ => skip_unreported(name, &at_name, lexer, faults)?,
        }
    }
    Ok(())
}

pub fn of_function(lexer: &mut Lexer, faults: &mut Faults) -> Result<(), Limitation> {
    while let Some(name) = current(lexer) {
        let at_name = lexer.clone();
        lexer.advance();
        skip_unreported(name, &at_name, lexer, faults)?;
    }
    Ok(())
}

/// The directive at the cursor, unless it begins the next statement.
fn current<'a>(lexer: &Lexer<'a>) -> Option<&'a [u8]> {
    match lexer.token {
        Token::Directive(name) if name == PRAGMA || !starts_statement(lexer.token) => Some(name),
        _ => None,
    }
}

fn skip_unreported(
    name: &[u8],
    at_name: &Lexer,
    lexer: &mut Lexer,
    faults: &mut Faults,
) -> Result<(), Limitation> {
    // Its `;` does not end a kernel.
    if name == PRAGMA {
        return annotations::pragma(lexer);
    }
    if !UNREPORTED.contains(&name) {
        faults.push(at_name.unknown("directive"));
    }
    while let Token::Number(_) | Token::String | Token::Name(_) | Token::Punctuation(b',') =
        lexer.token
    {
        lexer.advance();
    }
    Ok(())
}

/// One to three numbers. Those that are left out are 1.
fn dimensions(lexer: &mut Lexer) -> Result<[u32; 3], Limitation> {
    let mut dimensions = [lexer.integer()?, 1, 1];
    for dimension in &mut dimensions[1..] {
        if lexer.eat_punctuation(b',') {
            *dimension = lexer.integer()?;
        }
    }
    Ok(dimensions)
}
