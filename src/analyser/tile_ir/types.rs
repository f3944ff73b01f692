//! The type table, and the parameters that follow from a kernel's type.

use super::cursor::{Cursor, Table, malformed, unknown};
use crate::analyser::faults::{Faults, too_many_items};
use crate::report::{Kernel, Limitation, Parameter, ParameterRecord, Space};

const POINTER_BYTES: u64 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    /// An integer or a float. One of fewer than 8 bits still takes a byte as a parameter.
    Number {
        bytes: u64,
    },
    Pointer,
    Tile,
    Function,
    /// A view or a token, which only a body can have.
    Internal,
    Unknown(u64),
}

impl Type {
    /// Reads the tag that starts an item of the table.
    pub fn read(item: &mut Cursor) -> Result<Self, Limitation> {
        Ok(match item.integer("a type")? {
            // i1, i8, i4, and the floats of 8 and 4 bits.
            0x00 | 0x01 | 0x16 | 0x0a | 0x0b | 0x12 | 0x82 | 0x13 => Self::Number { bytes: 1 },
            // i16, f16, bf16
            0x02 | 0x05 | 0x06 => Self::Number { bytes: 2 },
            // i32, f32, tf32
            0x03 | 0x07 | 0x08 => Self::Number { bytes: 4 },
            // i64, f64
            0x04 | 0x09 => Self::Number { bytes: 8 },
            0x0c => Self::Pointer,
            0x0d => Self::Tile,
            0x10 => Self::Function,
            0x0e | 0x0f | 0x11 | 0x14 | 0x15 => Self::Internal,
            tag => Self::Unknown(tag),
        })
    }
}

/// Adds a limitation for each type that is not known, whether or not a signature uses it.
pub fn check(types: &Table, faults: &mut Faults) -> Result<(), Limitation> {
    for mut item in types.items() {
        let at = item.position;
        match Type::read(&mut item)? {
            Type::Unknown(tag) => faults.push(unknown(at, format!("the type {tag:#x}"))),
            Type::Number { .. } => item.finish("a number's type")?,
            _ => {}
        }
    }
    Ok(())
}

/// Lays out the inputs of a function type as tileiras does: each at its natural alignment.
pub fn describe_parameters(
    types: &Table,
    mut signature: Cursor,
    room: usize,
    kernel: &mut Kernel,
) -> Result<(), Limitation> {
    let at = signature.position;
    match Type::read(&mut signature)? {
        Type::Function => {}
        Type::Unknown(_) => return Ok(()),
        _ => return Err(malformed(at, "its type is no function type")),
    }
    let count = signature.integer("the count of parameters")?;
    let (mut parameters, mut end) = (Vec::new(), Some(0_u64));
    for ordinal in 0..count {
        if parameters.len() == room {
            return Err(too_many_items(at));
        }
        let (size, space) = match element(types, types.follow(&mut signature)?)? {
            Some(Type::Number { bytes }) => (Some(bytes), None),
            // Tile IR has pointers to global memory only.
            Some(Type::Pointer) => (Some(POINTER_BYTES), Some(Space::Global)),
            Some(Type::Unknown(_)) => (None, None),
            _ => return Err(malformed(at, format!("parameter {ordinal} is no scalar"))),
        };
        let offset = end.zip(size).map(|(end, size)| end.next_multiple_of(size));
        end = offset.zip(size).map(|(offset, size)| offset + size);
        parameters.push(Parameter {
            ordinal: ordinal as u32,
            offset,
            size,
            record: ParameterRecord::TileIr,
            space,
            pointee_alignment: None,
        });
    }
    if signature.integer("the count of results")? != 0 {
        return Err(malformed(at, "its type has results"));
    }
    signature.finish("its type")?;
    kernel.parameter_bytes = end;
    kernel.parameter_count = Some(count as u32);
    kernel.parameters = Some(parameters);
    Ok(())
}

/// The element of a tile of rank 0, which is what a kernel's parameter must be.
fn element(types: &Table, mut tile: Cursor) -> Result<Option<Type>, Limitation> {
    match Type::read(&mut tile)? {
        Type::Tile => {
            let element = Type::read(&mut types.follow(&mut tile)?)?;
            Ok((tile.rest() == [0]).then_some(element))
        }
        unknown @ Type::Unknown(_) => Ok(Some(unknown)),
        _ => Ok(None),
    }
}
