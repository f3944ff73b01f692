//! The directives between a kernel's parameters and its body.

use super::lexer::{Lexer, Token};
use crate::analyser::faults::Faults;
use crate::report::{Kernel, Limitation};

/// Known to ptxas, and about nothing that the report holds.
const UNREPORTED: [&[u8]; 5] = [
    b".language",
    b".local_maxnreg",
    b".maxnctapersm",
    b".minperctamemory",
    b".noreturn",
];

pub fn read(lexer: &mut Lexer, kernel: &mut Kernel, faults: &mut Faults) -> Result<(), Limitation> {
    while let Token::Directive(name) = lexer.token {
        if super::module::starts_function(lexer.token) {
            break;
        }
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
            // This `;` does not end the kernel.
            b".pragma" => {
                skip_arguments(lexer);
                lexer.expect_punctuation(b';')?;
            }
            _ => {
                if !UNREPORTED.contains(&name) {
                    faults.push(at_name.unknown("kernel directive"));
                }
                skip_arguments(lexer);
            }
        }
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

pub fn skip_arguments(lexer: &mut Lexer) {
    while let Token::Number(_) | Token::String | Token::Name(_) | Token::Punctuation(b',') =
        lexer.token
    {
        lexer.advance();
    }
}
