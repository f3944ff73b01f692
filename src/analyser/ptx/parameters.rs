//! Kernel parameters: their declarations, and the layout that follows from them.

use std::ops::Range;

use super::lexer::{Lexer, Token, malformed};
use crate::analyser::cubin::REFERENCE_ALIGNMENT;
use crate::analyser::faults::{Faults, too_many_items};
use crate::report::{Code, Kernel, Limitation, Parameter, ParameterRecord, Space};

const PARAM: Token = Token::Directive(b".param");
const ALIGN: Token = Token::Directive(b".align");
/// Above this, some GPUs align the address in the constant bank and others the offset.
const MAX_PORTABLE_ALIGNMENT: u64 = 16;

/// All of a declaration that comes before the name.
#[derive(Clone, Copy)]
struct Type {
    /// `None` for a type that is not known.
    size: Option<u64>,
    alignment: u64,
    space: Option<Space>,
    pointee_alignment: Option<u64>,
    /// `.texref`, `.surfref` or `.samplerref` as the type, and not as a pointer's space.
    is_reference: bool,
    /// `.hidden`: it has a place in the layout, but a launch does not pass it.
    is_hidden: bool,
}

/// The parameters of one kernel, placed as they are read.
pub struct Layout {
    parameters: Vec<Parameter>,
    /// Each declaration's place in the text.
    pub spans: Vec<Range<usize>>,
    /// Where the next parameter may start. `None` once that is not determined.
    cursor: Option<u64>,
    /// The total size: `cursor`, less any padding for texture or surface references at the end.
    end: Option<u64>,
    has_all: bool,
    has_hidden: bool,
    /// How many parameters the limit on items leaves room for.
    room: usize,
}

impl Layout {
    pub fn new(room: usize) -> Self {
        Self {
            parameters: Vec::new(),
            spans: Vec::new(),
            cursor: Some(0),
            end: Some(0),
            has_all: true,
            has_hidden: false,
            room,
        }
    }

    /// Reads `( declaration, ... )`, if it is there.
    pub fn read_list(&mut self, lexer: &mut Lexer, faults: &mut Faults) -> Result<(), Limitation> {
        if !lexer.eat_punctuation(b'(') || lexer.eat_punctuation(b')') {
            return Ok(());
        }
        self.has_all = false;
        loop {
            let start = lexer.start;
            let declared = read_type(lexer, faults)?;
            self.read_name(lexer, declared, start, faults)?;
            if !lexer.eat_punctuation(b',') {
                lexer.expect_punctuation(b')')?;
                self.has_all = true;
                return Ok(());
            }
        }
    }

    /// Reads the `.param` statements of a body that ends at `end`, as PTX up to 1.3 has them.
    pub fn read_body(
        &mut self,
        lexer: &mut Lexer,
        end: usize,
        faults: &mut Faults,
    ) -> Result<(), Limitation> {
        self.has_all = false;
        let mut starts_statement = false;
        while lexer.start < end && lexer.token != Token::End {
            // In `ld.param.u32` the same token is part of an instruction.
            if !(starts_statement
                && (lexer.token == PARAM || lexer.token == ALIGN && is_aligned_parameter(lexer)))
            {
                starts_statement = matches!(
                    lexer.token,
                    Token::Punctuation(b'{' | b'}' | b';' | b':')
                        | Token::Number(_)
                        | Token::String
                );
                lexer.advance();
                continue;
            }
            let start = lexer.start;
            let declared = read_type(lexer, faults)?;
            self.read_name(lexer, declared, start, faults)?;
            while lexer.eat_punctuation(b',') {
                self.read_name(lexer, declared, lexer.start, faults)?;
            }
            lexer.expect_punctuation(b';')?;
        }
        self.has_all = true;
        Ok(())
    }

    /// Notes that parameters may have been missed.
    pub fn doubt(&mut self) {
        self.has_all = false;
    }

    fn read_name(
        &mut self,
        lexer: &mut Lexer,
        mut declared: Type,
        start: usize,
        faults: &mut Faults,
    ) -> Result<(), Limitation> {
        if self.spans.len() >= self.room {
            return Err(too_many_items(start));
        }
        lexer.name()?;
        if lexer.eat_punctuation(b'[') {
            let at = lexer.start;
            let count = u64::from(lexer.integer::<u32>()?);
            if count == 0 {
                return Err(malformed(at, "a parameter array has no elements"));
            }
            declared.size = declared.size.map(|size| size * count);
            lexer.expect_punctuation(b']')?;
            // ptxas records no space for an array of references.
            declared.space = declared.space.filter(|_| !declared.is_reference);
        }
        self.spans.push(start..lexer.previous_end);
        self.place(declared, start, faults);
        Ok(())
    }

    fn place(&mut self, declared: Type, at: usize, faults: &mut Faults) {
        let ordinal = self.parameters.len() as u32;
        if declared.alignment > MAX_PORTABLE_ALIGNMENT && self.cursor.take().is_some() {
            let which = match declared.is_hidden {
                true => "a hidden parameter".to_owned(),
                false => format!("parameter {ordinal}"),
            };
            let message = format!(
                "{which} is aligned to {}, so offsets from there on depend on the GPU",
                declared.alignment
            );
            faults.add(Code::UndeterminedOffset, at, message);
        }
        let offset = self.cursor.filter(|_| declared.size.is_some());
        let offset = offset.and_then(|cursor| cursor.checked_next_multiple_of(declared.alignment));
        self.cursor = offset
            .zip(declared.size)
            .and_then(|(offset, size)| offset.checked_add(size));
        if !declared.is_reference {
            self.end = self.cursor;
        }
        if declared.is_hidden {
            self.has_hidden = true;
            return;
        }
        self.parameters.push(Parameter {
            ordinal,
            offset: offset.filter(|_| !declared.is_reference),
            size: declared.size,
            record: ParameterRecord::Ptx,
            space: declared.space,
            pointee_alignment: declared
                .pointee_alignment
                .filter(|&alignment| alignment > 1),
        });
    }

    pub fn describe(self, kernel: &mut Kernel) {
        kernel.parameter_bytes = self.end.filter(|_| self.has_all);
        kernel.parameter_count = self.has_all.then_some(self.parameters.len() as u32);
        kernel.has_hidden_parameters = (self.has_all || self.has_hidden).then_some(self.has_hidden);
        kernel.parameters =
            (self.has_all || !self.parameters.is_empty()).then_some(self.parameters);
    }
}

/// Whether the `.align` at the cursor leads to `.param`, and not to another state space.
fn is_aligned_parameter(lexer: &Lexer) -> bool {
    let mut ahead = lexer.clone();
    ahead.advance();
    ahead.advance();
    ahead.token == PARAM
}

/// `[.hidden] [.align N] .param [.align N] [.v2] TYPE [.ptr [SPACE]] [.align N]`
fn read_type(lexer: &mut Lexer, faults: &mut Faults) -> Result<Type, Limitation> {
    let is_hidden = lexer.eat(Token::Directive(b".hidden"));
    let before = read_alignment(lexer)?;
    if !lexer.eat(PARAM) {
        return Err(lexer.expected("`.param`"));
    }
    let explicit = before.max(read_alignment(lexer)?).unwrap_or(1);
    let lanes = [(b".v2", 2), (b".v4", 4)]
        .into_iter()
        .find(|(name, _)| lexer.eat(Token::Directive(*name)));
    let Token::Directive(name) = lexer.token else {
        return Err(lexer.expected("a parameter's type"));
    };
    let mut space = reference_space(name);
    let is_reference = space.is_some();
    let size = scalar_size(name).map(|size| size * lanes.map_or(1, |(_, lanes)| lanes));
    if size.is_none() && !is_reference {
        faults.push(lexer.unknown("parameter type"));
    }
    let natural = size.unwrap_or(REFERENCE_ALIGNMENT);
    let size = size.or(is_reference.then_some(0));
    lexer.advance();
    if lexer.eat(Token::Directive(b".ptr")) {
        space = Some(read_pointer_space(lexer)?);
    }
    Ok(Type {
        size,
        alignment: explicit.max(natural),
        space,
        pointee_alignment: read_alignment(lexer)?,
        is_reference,
        is_hidden,
    })
}

/// Any number of `.align N`, of which the largest counts.
fn read_alignment(lexer: &mut Lexer) -> Result<Option<u64>, Limitation> {
    let mut largest = None;
    while lexer.eat(ALIGN) {
        let at = lexer.start;
        let alignment: u64 = lexer.integer()?;
        if !alignment.is_power_of_two() {
            return Err(malformed(
                at,
                format!("the alignment {alignment} is not a power of two"),
            ));
        }
        largest = largest.max(Some(alignment));
    }
    Ok(largest)
}

fn read_pointer_space(lexer: &mut Lexer) -> Result<Space, Limitation> {
    let space = match lexer.token {
        Token::Directive(b".global") => Some(Space::Global),
        Token::Directive(b".shared") => Some(Space::Shared),
        Token::Directive(b".const") => Some(Space::Const),
        Token::Directive(b".local") => Some(Space::Local),
        Token::Directive(name) => reference_space(name),
        _ => None,
    };
    let Some(space) = space else {
        return Ok(Space::Generic);
    };
    lexer.advance();
    // The bank, as in `.const[2]`.
    if space == Space::Const && lexer.eat_punctuation(b'[') {
        lexer.integer::<u8>()?;
        lexer.expect_punctuation(b']')?;
    }
    Ok(space)
}

fn scalar_size(name: &[u8]) -> Option<u64> {
    Some(match name {
        b".b8" | b".u8" | b".s8" => 1,
        b".b16" | b".u16" | b".s16" | b".f16" => 2,
        b".b32" | b".u32" | b".s32" | b".f32" | b".f16x2" => 4,
        b".b64" | b".u64" | b".s64" | b".f64" => 8,
        b".b128" => 16,
        _ => return None,
    })
}

fn reference_space(name: &[u8]) -> Option<Space> {
    match name {
        b".texref" => Some(Space::Texture),
        b".surfref" => Some(Space::Surface),
        b".samplerref" => Some(Space::Sampler),
        _ => None,
    }
}
