//! The statements of a PTX module. Only function signatures are read closely.

use std::collections::HashSet;

use super::FunctionOutline;
use super::directives::{self, skip_arguments};
use super::header::{self, Header};
use super::lexer::{Lexer, Token, malformed};
use super::parameters::Layout;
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
    /// The first token between statements that cannot begin one.
    pub first_stray: Option<usize>,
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
        defined: HashSet::new(),
        room: MAX_ITEMS,
        digests,
        faults,
    };
    parser.statements();
    parser.module
}

pub fn starts_function(token: Token) -> bool {
    matches!(
        token,
        Token::Directive(b".entry" | b".func" | b".visible" | b".weak" | b".extern")
    )
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    module: Module,
    defined: HashSet<&'a [u8]>,
    /// How many more functions and parameters may be kept.
    room: usize,
    digests: bool,
    faults: &'a mut Faults,
}

/// The start of a statement.
#[derive(Clone, Copy)]
struct Opening {
    start: usize,
    /// `None` for `.extern`.
    linkage: Option<Linkage>,
}

impl<'a> Parser<'a> {
    fn statements(&mut self) {
        let mut errors = 0;
        while self.lexer.token != Token::End {
            let start = self.lexer.start;
            if self.room == 0 {
                return self.faults.push(too_many_items(start));
            }
            let Err(fault) = self.statement() else {
                continue;
            };
            if fault.code == Code::LimitExceeded {
                return self.faults.push(fault);
            }
            self.faults.push(fault);
            errors += 1;
            if errors == MAX_PTX_ERRORS {
                let message = format!("reading stopped after {MAX_PTX_ERRORS} errors");
                return self
                    .faults
                    .add(Code::LimitExceeded, self.lexer.start, message);
            }
            // The next function is the next thing that can be told for sure.
            while self.lexer.token != Token::End
                && (self.lexer.start == start || !starts_function(self.lexer.token))
            {
                self.lexer.advance();
            }
        }
    }

    fn statement(&mut self) -> Result<(), Limitation> {
        let opening = self.opening();
        let Token::Directive(directive) = self.lexer.token else {
            self.module.first_stray.get_or_insert(opening.start);
            return Err(self.lexer.expected("a directive"));
        };
        match directive {
            b".entry" => self.kernel(opening),
            b".func" => self.function(opening),
            b".global" | b".const" | b".shared" | b".local" | b".tex" | b".reg" | b".param"
            | b".align" | b".common" | b".alias" | b".pragma" => self.skip_declaration(),
            b".file" | b".loc" => {
                self.lexer.advance();
                skip_arguments(&mut self.lexer);
                Ok(())
            }
            b".section" => self.skip_section(),
            b".version" | b".target" | b".address_size" => {
                Err(self.lexer.expected("no more of the header"))
            }
            _ => {
                self.module.first_stray.get_or_insert(opening.start);
                Err(self.lexer.unknown("directive"))
            }
        }
    }

    fn opening(&mut self) -> Opening {
        let start = self.lexer.start;
        let linkage = match self.lexer.token {
            Token::Directive(b".visible") => Some(Linkage::Global),
            Token::Directive(b".weak") => Some(Linkage::Weak),
            Token::Directive(b".extern") => None,
            _ => {
                return Opening {
                    start,
                    linkage: Some(Linkage::Local),
                };
            }
        };
        self.lexer.advance();
        Opening { start, linkage }
    }

    fn kernel(&mut self, opening: Opening) -> Result<(), Limitation> {
        self.lexer.advance();
        let name = self.lexer.name()?;
        let mut kernel = Kernel {
            name: text(name),
            linkage: opening.linkage,
            ..Kernel::default()
        };
        let mut layout = Layout::new(self.room - 1);
        // A declaration is no kernel, so its doubts about offsets are nobody's.
        let mut faults = Faults::default();
        let signature = (layout.read_list(&mut self.lexer, &mut faults))
            .and_then(|()| directives::read(&mut self.lexer, &mut kernel, &mut faults));
        let is_declaration = signature.is_ok() && self.lexer.eat_punctuation(b';');
        if is_declaration {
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
        self.define(name, opening, true, std::mem::take(&mut layout.spans));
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
        let skipped = self.skip_body();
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

    /// `.func [.attribute(...)] [(results)] NAME [(parameters)] [directives]`, then `;` or a body.
    fn function(&mut self, opening: Opening) -> Result<(), Limitation> {
        self.lexer.advance();
        if self.lexer.eat(Token::Directive(b".attribute")) {
            self.skip_parentheses()?;
        }
        self.skip_parentheses()?;
        let name = self.lexer.name()?;
        self.skip_parentheses()?;
        while let token @ Token::Directive(directive) = self.lexer.token {
            if starts_function(token) {
                break;
            }
            self.lexer.advance();
            skip_arguments(&mut self.lexer);
            if directive == b".pragma" {
                self.lexer.expect_punctuation(b';')?;
            }
        }
        if self.lexer.eat_punctuation(b';') {
            return Ok(());
        }
        let result = self.skip_body();
        self.define(name, opening, false, Vec::new());
        self.module.functions.push(Function {
            name: text(name),
            demangled: None,
            linkage: opening.linkage,
        });
        result
    }

    fn define(
        &mut self,
        name: &'a [u8],
        opening: Opening,
        is_kernel: bool,
        parameters: Vec<std::ops::Range<usize>>,
    ) {
        if opening.linkage.is_none() {
            self.faults.push(malformed(
                opening.start,
                format!("{} is `.extern`, but has a body", excerpt(name)),
            ));
        }
        if !self.defined.insert(name) {
            self.faults.push(malformed(
                opening.start,
                format!("{} is defined twice", excerpt(name)),
            ));
        }
        self.room -= 1 + parameters.len();
        self.module.outlines.push(FunctionOutline {
            is_kernel,
            span: opening.start..self.lexer.previous_end,
            parameters,
        });
    }

    fn skip_body(&mut self) -> Result<(), Limitation> {
        match self.lexer.token {
            OPEN_BODY => self.lexer.skip_block(),
            _ => Err(self.lexer.expected("`{` or `;`")),
        }
    }

    fn skip_parentheses(&mut self) -> Result<(), Limitation> {
        let mut depth = usize::from(self.lexer.eat_punctuation(b'('));
        while depth > 0 {
            match self.lexer.token {
                Token::Punctuation(b'(') => depth += 1,
                Token::Punctuation(b')') => depth -= 1,
                token if token == Token::End || starts_function(token) => {
                    return Err(self.lexer.expected("`)`"));
                }
                _ => {}
            }
            self.lexer.advance();
        }
        Ok(())
    }

    /// Skips to the `;`, and makes sure that no function is skipped for want of one.
    fn skip_declaration(&mut self) -> Result<(), Limitation> {
        while !self.lexer.eat_punctuation(b';') {
            match self.lexer.token {
                OPEN_BODY => self.lexer.skip_block()?,
                token if token == Token::End || starts_function(token) => {
                    return Err(self.lexer.expected("`;`"));
                }
                _ => self.lexer.advance(),
            }
        }
        Ok(())
    }

    /// `.section NAME { debug data }`
    fn skip_section(&mut self) -> Result<(), Limitation> {
        self.lexer.advance();
        while matches!(self.lexer.token, Token::Directive(_) | Token::Name(_))
            && !starts_function(self.lexer.token)
        {
            self.lexer.advance();
        }
        self.skip_body()
    }
}
