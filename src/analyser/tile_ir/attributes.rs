//! Attributes have no length, so a function's hints must be walked to find its body.

use super::cursor::{Cursor, Table, unknown};
use super::types::Type;
use crate::analyser::limits::MAX_ATTRIBUTE_DEPTH;
use crate::report::{Code, Limitation};

const INTEGER: u64 = 1;
const FLOAT: u64 = 2;
const BOOLEAN: u64 = 3;
const TYPE: u64 = 4;
const STRING: u64 = 5;
const ARRAY: u64 = 6;
const DENSE_ELEMENTS: u64 = 7;
const DIVISIBLE_BY: u64 = 8;
const SAME_ELEMENTS: u64 = 9;
const DICTIONARY: u64 = 10;
const HINTS: u64 = 11;
const BOUNDED: u64 = 12;

const WHAT: &str = "an attribute";

pub fn skip(cursor: &mut Cursor, types: &Table) -> Result<(), Limitation> {
    skip_nested(cursor, types, 1)
}

fn skip_nested(cursor: &mut Cursor, types: &Table, depth: usize) -> Result<(), Limitation> {
    let at = cursor.position;
    if depth > MAX_ATTRIBUTE_DEPTH {
        let message = format!("attributes are nested more than {MAX_ATTRIBUTE_DEPTH} deep");
        return Err(Limitation::new(Code::LimitExceeded, at, message));
    }
    match cursor.integer(WHAT)? {
        TYPE | STRING => skip_integers(cursor, 1),
        INTEGER | DENSE_ELEMENTS => skip_integers(cursor, 2),
        BOOLEAN => cursor.byte(WHAT).map(drop),
        FLOAT => match Type::read(&mut types.follow(cursor)?)? {
            Type::Number { bytes: 1 } => cursor.byte(WHAT).map(drop),
            _ => skip_integers(cursor, 1),
        },
        DIVISIBLE_BY => skip_integers(cursor, 1).and_then(|()| skip_optional_pair(cursor)),
        BOUNDED => skip_optional_pair(cursor),
        SAME_ELEMENTS => {
            let count = cursor.integer(WHAT)?;
            cursor.take(count.saturating_mul(8), WHAT).map(drop)
        }
        tag @ (ARRAY | DICTIONARY | HINTS) => (0..cursor.integer(WHAT)?).try_for_each(|_| {
            let keys = u32::from(tag != ARRAY);
            skip_integers(cursor, keys)?;
            skip_nested(cursor, types, depth + 1)
        }),
        tag => Err(unknown(at, format!("the attribute {tag:#x}"))),
    }
}

/// A byte whose two lowest bits say which of two integers follow.
fn skip_optional_pair(cursor: &mut Cursor) -> Result<(), Limitation> {
    let present = cursor.byte(WHAT)? & 0b11;
    skip_integers(cursor, present.count_ones())
}

fn skip_integers(cursor: &mut Cursor, count: u32) -> Result<(), Limitation> {
    (0..count).try_for_each(|_| cursor.integer(WHAT).map(drop))
}
