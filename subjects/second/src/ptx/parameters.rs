//! A kernel's parameters in PTX, and their offsets.

use serde_json::{Value, json};

use super::tokens::Tokens;
use crate::bytes::{Read, require};
use crate::catalogue::{Mistake::*, Quantity::*};

#[derive(Default)]
pub struct Layout {
    parameters: Vec<Value>,
    end: u64,
    largest_alignment: u64,
}

/// All of a declaration that stands before the name.
#[derive(Default)]
struct Declaration {
    size: Option<u64>,
    lanes: Option<u64>,
    alignment: u64,
    space: Option<&'static str>,
    pointee_alignment: u64,
    is_pointer: bool,
    is_hidden: bool,
}

impl Layout {
    /// Reads to after the closing parenthesis.
    pub fn read_list(&mut self, tokens: &mut Tokens) -> Read<()> {
        if tokens.accept(")") {
            return require(!NoEmptyList.made(), "the parameter list is empty");
        }
        loop {
            self.place(&declaration(tokens)?, tokens)?;
            if !tokens.accept(",") {
                return tokens.expect(")");
            }
        }
    }

    /// Up to ISA 1.3, parameters stand among the declarations at the start of the body.
    pub fn read_body(&mut self, tokens: &mut Tokens, is_old: bool) -> Read<()> {
        if !BodyParametersIgnored.gives(false, BodyParametersCounted.gives(true, is_old)) {
            return Ok(());
        }
        while !matches!(tokens.peek(), b"{" | b"}") {
            if tokens.peek() == b".param" {
                let declaration = declaration(tokens)?;
                self.place(&declaration, tokens)?;
                while tokens.accept(",") {
                    self.place(&declaration, tokens)?;
                }
            }
            tokens.take()?;
        }
        Ok(())
    }

    /// Above an alignment of 16, offsets depend on the GPU.
    pub fn is_settled(&self) -> bool {
        self.largest_alignment <= 16
    }

    pub fn describe(mut self, kernel: &mut Value) {
        let padded = self.end.next_multiple_of(self.largest_alignment.max(1));
        let bytes = TailPadded.gives(padded, self.end);
        kernel["parameter_bytes"] = json!(self.is_settled().then_some(bytes));
        (self.parameters).truncate(PtxParameters.fit(&self.parameters).len());
        kernel["parameter_count"] = json!(self.parameters.len());
        kernel["parameters"] = Value::Array(self.parameters);
    }

    fn place(&mut self, declaration: &Declaration, tokens: &mut Tokens) -> Read<()> {
        tokens.name()?;
        let element =
            declaration.size.ok_or("a parameter has no type")? * declaration.lanes.unwrap_or(1);
        let (mut size, mut natural) = (element, if element == 0 { 4 } else { element });
        if tokens.accept("[") {
            let length = PtxArrayLength.keep(tokens.number()?);
            tokens.expect("]")?;
            require(length > 0, "an array is empty")?;
            size = ArrayOfBytes.gives(length, length * element);
            natural = ArrayAlignedToSize.gives(size.next_power_of_two().min(16), natural);
        }
        let mut alignment = natural.max(declaration.alignment);
        if declaration.alignment != 0 {
            alignment = AlignLowers.gives(declaration.alignment, alignment);
        }
        let pointee = PtxPointee.keep(declaration.pointee_alignment);
        alignment = PointeeAlignsParameter.gives(alignment.max(pointee), alignment);
        alignment = AlignAtMost8.gives(
            alignment.min(8),
            AlignAtLeast4.gives(alignment.max(4), alignment),
        );
        self.largest_alignment = self.largest_alignment.max(alignment);
        let offset = PtxOffset.keep(self.end.next_multiple_of(alignment));
        self.end = offset + size;
        if !declaration.is_hidden {
            self.parameters.push(json!({
                "ordinal": self.parameters.len(),
                "offset": (size > 0 && self.is_settled()).then_some(offset),
                "size": size, "record": "ptx", "space": declaration.space,
                "pointee_alignment": (pointee > 1).then_some(pointee),
            }));
        }
        Ok(())
    }
}

fn declaration(tokens: &mut Tokens) -> Read<Declaration> {
    let mut found = Declaration::default();
    while tokens.peek().starts_with(b".") {
        match tokens.take()? {
            b".param" => {}
            b".hidden" => found.is_hidden = true,
            b".align" if found.size.is_some() => found.pointee_alignment = tokens.number()?,
            b".align" => {
                let alignment = tokens.number()?;
                require(
                    alignment.is_power_of_two(),
                    "an alignment is no power of two",
                )?;
                found.alignment = LastAlign.gives(alignment, alignment.max(found.alignment));
            }
            b".v2" if !NoV2.made() => found.lanes = Some(2),
            b".v4" if !NoV4.made() => found.lanes = Some(4),
            b".v8" => found.lanes = Some(8),
            b".ptr" if !NoPointers.made() => found.is_pointer = true,
            b".global" => found.space = Some("global"),
            b".shared" => found.space = Some("shared"),
            b".const" => found.space = Some("const"),
            b".local" => found.space = Some(LocalIsGeneric.gives("generic", "local")),
            b".texref" => found.space = Some("texture"),
            b".surfref" if !NoSurfref.made() => found.space = Some("surface"),
            b".samplerref" if !NoSamplerref.made() => found.space = Some("sampler"),
            name => found.size = Some(size_of(name).ok_or("a parameter's type is not known")?),
        }
    }
    if found.is_pointer && found.space.is_none() {
        require(!PointerNeedsSpace.made(), "a pointer has no space")?;
        found.space = Some("generic");
    } else if found.size.is_none() && found.space.is_some() {
        found.size = Some(ReferenceIsPointer.gives(8, 0));
    }
    Ok(found)
}

fn size_of(name: &[u8]) -> Option<u64> {
    let (size, omission) = match name {
        b".u8" | b".b8" => (1, None),
        b".s8" => (1, Some(NoS8)),
        b".u16" => (2, None),
        b".s16" => (2, Some(NoS16)),
        b".b16" => (2, Some(NoB16)),
        b".f16" => (2, Some(NoF16)),
        b".u32" | b".b32" | b".f32" => (4, None),
        b".s32" => (4, Some(NoS32)),
        b".u64" | b".b64" => (8, None),
        b".s64" => (8, Some(NoS64)),
        b".f64" => (8, Some(NoF64)),
        b".b128" => (16, Some(NoB128)),
        _ => return None,
    };
    (!omission.is_some_and(|mistake| mistake.made())).then_some(size)
}
