//! `.version`, `.target` and `.address_size`.

use super::VERSION_DIRECTIVE;
use super::lexer::{Lexer, Token};
use crate::analyser::bytes::text;
use crate::analyser::faults::Faults;
use crate::report::{CodeVersion, Limitation, Ptx, Target};

pub const TARGET: Token = Token::Directive(b".target");
const TARGET_OPTIONS: [&[u8]; 4] = [
    b"texmode_unified",
    b"texmode_independent",
    b"debug",
    b"map_f64_to_f32",
];

#[derive(Default)]
pub struct Header {
    pub facts: Ptx,
    pub target: Option<Target>,
}

/// Reads as much of a header as there is.
pub fn read(lexer: &mut Lexer, faults: &mut Faults) -> Header {
    let mut header = Header::default();
    match version(lexer) {
        Ok(version) => header.facts.version = Some(version),
        Err(fault) => faults.push(fault),
    }
    if lexer.token != TARGET {
        faults.push(lexer.expected("`.target`"));
    }
    while lexer.eat(TARGET) {
        target_list(lexer, &mut header, faults);
    }
    if lexer.eat(Token::Directive(b".address_size")) {
        let refusal = lexer.expected("32 or 64");
        header.facts.address_size = lexer.integer().ok().filter(|bits| [32, 64].contains(bits));
        if header.facts.address_size.is_none() {
            faults.push(refusal);
        }
    }
    header
}

pub fn version(lexer: &mut Lexer) -> Result<CodeVersion, Limitation> {
    if !lexer.eat(Token::Directive(VERSION_DIRECTIVE)) {
        return Err(lexer.expected("`.version`"));
    }
    let refusal = lexer.expected("a version such as 8.8");
    let Token::Number(number) = lexer.token else {
        return Err(refusal);
    };
    lexer.advance();
    let parsed = str::from_utf8(number).ok().and_then(|number| {
        let (major, minor) = number.split_once('.')?;
        Some(CodeVersion::new(major.parse().ok()?, minor.parse().ok()?))
    });
    parsed.ok_or(refusal)
}

/// Of several architectures the last one counts, not the highest.
pub fn target_list(lexer: &mut Lexer, header: &mut Header, faults: &mut Faults) {
    loop {
        let Token::Name(name) = lexer.token else {
            return faults.push(lexer.expected("a target"));
        };
        let spelled = text(name);
        if let Ok(target) = spelled.parse() {
            header.target = Some(target);
        } else if !TARGET_OPTIONS.contains(&name) {
            faults.push(lexer.unknown("target"));
        } else {
            if header.target.is_none() {
                faults.push(lexer.expected("an architecture"));
            }
            if !header.facts.target_options.contains(&spelled) {
                header.facts.target_options.push(spelled);
            }
        }
        lexer.advance();
        if !lexer.eat_punctuation(b',') {
            return;
        }
    }
}
