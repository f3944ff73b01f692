//! The statements of a PTX module. Only function signatures are read closely.

use std::ops::Range;

use super::header::{self, Header};
use super::lexer::{Lexer, Token};
use super::parameters::Layout;
use super::symbols::{Opening, Symbols};
use super::{FunctionOutline, annotations, body, directives, variables};
use crate::analyser::bytes::{excerpt, sha256, text};
use crate::analyser::faults::{Faults, too_many_items};
use crate::analyser::limits::{MAX_ITEMS, MAX_PTX_ERRORS};
use crate::report::{Code, CodeVersion, Function, Kernel, Limitation, Linkage};

const LAST_WITH_BODY_PARAMETERS: CodeVersion = CodeVersion::new(1, 3);
const OPEN_BODY: Token = Token::Punctuation(b'{');

#[derive(Default)]
pub struct Module {
    pub header: Header,
    pub kernels: Vec<Kernel>,
    pub functions: Vec<Function>,
    pub outlines: Vec<FunctionOutline>,
    /// `None` if a statement could not be read.
    pub undefined: Option<Vec<String>>,
    /// The end of the last statement that was read without an error.
    pub sound_end: usize,
    /// The first token from there on that stands between statements and is no directive.
    pub stray: Option<usize>,
}

pub fn parse(text: &[u8], digests: bool, faults: &mut Faults) -> Module {
    let mut lexer = Lexer::new(text);
    let header = header::read(&mut lexer, faults);
    let mut parser = Parser {
        lexer,
        module: Module {
            header,
            ..Module::default()
        },
        symbols: Symbols::default(),
        room: MAX_ITEMS,
        digests,
        faults,
    };
    if parser.statements() {
        let (all, functions) = parser.symbols.undefined(parser.faults);
        parser.module.undefined = Some(all);
        parser.module.header.facts.undefined_functions = Some(functions);
    }
    parser.module
}

pub fn starts_function(token: Token) -> bool {
    matches!(
        token,
        Token::Directive(b".entry" | b".func" | b".visible" | b".weak" | b".extern")
    )
}

/// Whether the token can begin a statement at module level.
pub fn starts_statement(token: Token) -> bool {
    let Token::Directive(directive) = token else {
        return false;
    };
    starts_function(token)
        || matches!(directive, b".common" | b".alias" | b".version")
        || variables::starts_variable(directive)
        || annotations::skipper(directive).is_some()
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    module: Module,
    symbols: Symbols<'a>,
    /// How many more functions and parameters may be kept.
    room: usize,
    digests: bool,
    faults: &'a mut Faults,
}

impl<'a> Parser<'a> {
    /// Returns whether all of them could be read.
    fn statements(&mut self) -> bool {
        let mut errors = 0;
        while self.lexer.token != Token::End {
            let start = self.lexer.start;
            let Err(fault) = self.statement() else {
                (self.module.sound_end, self.module.stray) = (self.lexer.previous_end, None);
                continue;
            };
            let is_last = fault.code == Code::LimitExceeded;
            self.faults.push(fault);
            errors += 1;
            if errors == MAX_PTX_ERRORS {
                let message = format!("reading stopped after {MAX_PTX_ERRORS} errors");
                (self.faults).add(Code::LimitExceeded, self.lexer.start, message);
            }
            if is_last || errors == MAX_PTX_ERRORS {
                break;
            }
            // Recovers at the next function, the only statement that can be recognised for sure.
            while self.lexer.token != Token::End
                && (self.lexer.start == start || !starts_function(self.lexer.token))
            {
                self.lexer.advance();
            }
        }
        errors == 0
    }

    fn statement(&mut self) -> Result<(), Limitation> {
        if self.room == 0 {
            return Err(too_many_items(self.lexer.start));
        }
        self.symbols.check_room(self.lexer.start)?;
        let opening = Opening::read(&mut self.lexer);
        let Token::Directive(directive) = self.lexer.token else {
            if self.lexer.start == opening.start {
                self.module.stray.get_or_insert(opening.start);
            }
            return Err(self.lexer.expected("a directive"));
        };
        if let Some(skip) = annotations::skipper(directive) {
            self.lexer.advance();
            return skip(&mut self.lexer);
        }
        match directive {
            b".entry" => self.kernel(opening),
            b".func" => self.function(opening),
            b".alias" => self.alias(),
            b".version" | b".target" | b".address_size" => {
                Err(self.lexer.expected("no more of the header"))
            }
            _ if variables::starts_variable(directive) => {
                variables::read(&mut self.lexer, opening, &mut self.symbols)
            }
            _ => Err(self.lexer.unknown("directive")),
        }
    }

    fn kernel(&mut self, opening: Opening) -> Result<(), Limitation> {
        self.lexer.advance();
        let name = self.lexer.name()?;
        let mut kernel = Kernel {
            name: text(name),
            ..Kernel::default()
        };
        let mut layout = Layout::new(self.room - 1);
        // Collected apart, since a forward declaration's `undetermined_offset` is not reported.
        let mut faults = Faults::default();
        let signature = (layout.read_list(&mut self.lexer, &mut faults))
            .and_then(|()| directives::of_kernel(&mut self.lexer, &mut kernel, &mut faults));
        let is_declaration = signature.is_ok() && self.lexer.eat_punctuation(b';');
        if is_declaration {
            self.symbols.declare(name, opening, true);
            let mut unknown = faults
                .finish()
                .into_iter()
                .filter(|f| f.code != Code::UndeterminedOffset);
            return unknown.next().map_or(Ok(()), Err);
        }
        if layout.spans.is_empty() && self.lexer.token != OPEN_BODY {
            layout.doubt();
        }
        let result =
            signature.and_then(|()| self.kernel_body(&mut kernel, &mut layout, &mut faults));
        for mut fault in faults.finish() {
            fault.message = format!("kernel {}: {}", excerpt(name), fault.message);
            self.faults.push(fault);
        }
        kernel.linkage = self.define(name, opening, true, std::mem::take(&mut layout.spans));
        layout.describe(&mut kernel);
        self.module.kernels.push(kernel);
        result
    }

    fn kernel_body(
        &mut self,
        kernel: &mut Kernel,
        layout: &mut Layout,
        faults: &mut Faults,
    ) -> Result<(), Limitation> {
        let body = self.lexer.clone();
        let skipped = self.body();
        let end = self.lexer.previous_end;
        if self
            .module
            .header
            .facts
            .version
            .is_some_and(|version| version <= LAST_WITH_BODY_PARAMETERS)
        {
            layout.doubt();
            if skipped.is_ok() {
                layout.read_body(&mut body.clone(), end, faults)?;
            }
        }
        skipped?;
        kernel.code_sha256 = self.digests.then(|| sha256(&body.text()[body.start..end]));
        Ok(())
    }

    /// A definition, or a prototype. A prototype needs no `;`, and before CUDA 4.1 had none.
    fn function(&mut self, opening: Opening) -> Result<(), Limitation> {
        let name = function_name(&mut self.lexer)?;
        skip_parentheses(&mut self.lexer)?;
        directives::of_function(&mut self.lexer, self.faults)?;
        let has_semicolon = self.lexer.eat_punctuation(b';');
        if has_semicolon || self.lexer.token == Token::End || starts_statement(self.lexer.token) {
            self.symbols.declare(name, opening, has_semicolon);
            return Ok(());
        }
        let result = self.body();
        let linkage = self.define(name, opening, false, Vec::new());
        self.module.functions.push(Function {
            name: text(name),
            demangled: None,
            linkage,
        });
        result
    }

    /// `.alias NAME, FUNCTION;`
    fn alias(&mut self) -> Result<(), Limitation> {
        self.lexer.advance();
        self.symbols.define(self.lexer.name()?);
        self.lexer.expect_punctuation(b',')?;
        self.lexer.name()?;
        self.lexer.expect_punctuation(b';')
    }

    fn define(
        &mut self,
        name: &'a [u8],
        opening: Opening,
        is_kernel: bool,
        parameters: Vec<Range<usize>>,
    ) -> Option<Linkage> {
        self.room -= 1 + parameters.len();
        self.module.outlines.push(FunctionOutline {
            is_kernel,
            span: opening.start..self.lexer.previous_end,
            parameters,
        });
        self.symbols.define_function(name, opening, self.faults)
    }

    fn body(&mut self) -> Result<(), Limitation> {
        if self.lexer.token != OPEN_BODY {
            return Err(self.lexer.expected("`{` or `;`"));
        }
        let inside = self.lexer.clone();
        self.lexer.skip_block()?;
        let (end, target) = (self.lexer.previous_end, self.module.header.target);
        body::read(inside, end, target, &mut self.symbols, self.faults)
    }
}

/// `.func [.attribute(...)] [(results)] NAME`
pub fn function_name<'a>(lexer: &mut Lexer<'a>) -> Result<&'a [u8], Limitation> {
    lexer.advance();
    if lexer.eat(Token::Directive(b".attribute")) {
        skip_parentheses(lexer)?;
    }
    skip_parentheses(lexer)?;
    lexer.name()
}

fn skip_parentheses(lexer: &mut Lexer) -> Result<(), Limitation> {
    let mut depth = usize::from(lexer.eat_punctuation(b'('));
    while depth > 0 {
        match lexer.token {
            Token::Punctuation(b'(') => depth += 1,
            Token::Punctuation(b')') => depth -= 1,
            token if token == Token::End || starts_function(token) => {
                return Err(lexer.expected("`)`"));
            }
            _ => {}
        }
        lexer.advance();
    }
    Ok(())
}
