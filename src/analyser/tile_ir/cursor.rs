//! Checked reads of Tile IR's integers and tables.

use std::ops::Range;

use crate::report::{Code, Limitation};

const PADDING: u8 = 0xcb;

/// A position in one part of a module. Offsets count from the module's start.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// The module, up to the end of this part.
    bytes: &'a [u8],
    pub position: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(module: &'a [u8]) -> Self {
        Self {
            bytes: module,
            position: 0,
        }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position..]
    }

    /// Moves past the next `length` bytes, and returns a cursor that is confined to them.
    pub fn take(&mut self, length: u64, what: &str) -> Result<Self, Limitation> {
        let start = self.position;
        if length > self.rest().len() as u64 {
            return Err(malformed(start, format!("{what} is cut short")));
        }
        self.position += length as usize;
        Ok(self.part(start..self.position))
    }

    fn part(&self, range: Range<usize>) -> Self {
        Self {
            bytes: &self.bytes[..range.end],
            position: range.start,
        }
    }

    pub fn byte(&mut self, what: &str) -> Result<u8, Limitation> {
        Ok(self.take(1, what)?.rest()[0])
    }

    /// An unsigned LEB128 integer.
    pub fn integer(&mut self, what: &str) -> Result<u64, Limitation> {
        let (start, mut value) = (self.position, 0);
        for shift in (0..64).step_by(7) {
            let byte = self.byte(what)?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(malformed(start, format!("{what} has more than 64 bits")))
    }

    /// Moves past the padding up to a multiple of `alignment`, which is not 0.
    pub fn align(&mut self, alignment: u64) -> Result<(), Limitation> {
        let length = (alignment - self.position as u64 % alignment) % alignment;
        self.take(length, "padding")?.finish("padding")
    }

    /// Checks that only padding is left of `what`.
    pub fn finish(mut self, what: &str) -> Result<(), Limitation> {
        let padding = self.rest().iter().take_while(|&&byte| byte == PADDING);
        self.position += padding.count();
        match self.rest().len() {
            0 => Ok(()),
            left => Err(malformed(
                self.position,
                format!("{left} bytes of {what} are not accounted for"),
            )),
        }
    }
}

/// The strings or the types: a count, the `u32` start of each item, and then their bytes.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    /// What one item is called.
    item: &'static str,
    starts: &'a [[u8; 4]],
    data: Cursor<'a>,
}

impl<'a> Table<'a> {
    pub fn read(mut section: Cursor<'a>, item: &'static str) -> Result<Self, Limitation> {
        let what = format!("the {item} table");
        let count = section.integer(&what)?;
        if count > 0 {
            section.align(4)?;
        }
        let starts = section.take(count.saturating_mul(4), &what)?;
        let table = Self {
            item,
            starts: starts.rest().as_chunks().0,
            data: section,
        };
        let is_in_order = (0..=table.starts.len()).is_sorted_by_key(|index| table.start(index));
        if count == 0 {
            section.finish(&what)?;
        } else if table.start(0) != section.position || !is_in_order {
            let message = format!("the offsets in {what} are out of order");
            return Err(malformed(starts.position, message));
        }
        Ok(table)
    }

    pub fn items(&self) -> impl Iterator<Item = Cursor<'a>> {
        (0..self.starts.len()).map(|index| self.item(index))
    }

    /// Reads an index, and returns the item that it stands for.
    pub fn follow(&self, from: &mut Cursor) -> Result<Cursor<'a>, Limitation> {
        let (at, item, count) = (from.position, self.item, self.starts.len());
        match from.integer("an index")? {
            index if index < count as u64 => Ok(self.item(index as usize)),
            index => Err(malformed(
                at,
                format!("there is no {item} {index}: the table has {count}"),
            )),
        }
    }

    fn item(&self, index: usize) -> Cursor<'a> {
        self.data.part(self.start(index)..self.start(index + 1))
    }

    /// One past the last item, this is the table's end.
    fn start(&self, index: usize) -> usize {
        let Cursor { bytes, position } = self.data;
        self.starts.get(index).map_or(bytes.len(), |&start| {
            position.saturating_add(u32::from_le_bytes(start) as usize)
        })
    }
}

pub fn malformed(offset: usize, message: impl Into<String>) -> Limitation {
    Limitation::new(Code::MalformedTileIr, offset, message)
}

pub fn unknown(offset: usize, what: impl std::fmt::Display) -> Limitation {
    Limitation::new(Code::UnknownTileIr, offset, format!("{what} is not known"))
}
