//! A module's header, and the framing of its sections.

use super::MAGIC;
use super::cursor::{Cursor, malformed, unknown};
use crate::analyser::bytes::sha256;
use crate::analyser::faults::Faults;
use crate::report::{CodeVersion, Limitation};

const OLDEST: CodeVersion = CodeVersion::new(13, 1);
const NEWEST: CodeVersion = CodeVersion::new(13, 5);
/// The module may use preview features. Those that reach a signature have tags of their own.
const PREVIEW: u16 = 1;

const END: u8 = 0;
const STRINGS: u8 = 1;
const FUNCTIONS: u8 = 2;
const DEBUG: u8 = 3;
const CONSTANTS: u8 = 4;
const TYPES: u8 = 5;
const GLOBALS: u8 = 6;
const PRODUCER: u8 = 7;
const IS_ALIGNED: u8 = 0x80;

#[derive(Clone, Copy)]
pub struct Header {
    pub version: CodeVersion,
    pub flags: u16,
}

impl Header {
    pub fn read(module: &mut Cursor) -> Result<Self, Limitation> {
        let header = module.take(MAGIC.len() as u64 + 4, "the header")?;
        let Some(&[major, minor, low, high]) = header.rest().strip_prefix(MAGIC) else {
            return Err(malformed(0, "the payload does not start like Tile IR"));
        };
        Ok(Self {
            version: CodeVersion::new(major.into(), minor.into()),
            flags: u16::from_le_bytes([low, high]),
        })
    }

    /// Each version has changed the layout of something, so no other one is guessed at.
    pub fn check(self) -> Result<(), Limitation> {
        let Self { version, flags } = self;
        if !(OLDEST..=NEWEST).contains(&version) {
            Err(unknown(MAGIC.len(), format!("Tile IR {version}")))
        } else if flags & !PREVIEW != 0 {
            let what = format!("the version's tag {flags:#x}");
            Err(unknown(MAGIC.len() + 2, what))
        } else {
            Ok(())
        }
    }
}

/// The sections that the report needs.
#[derive(Default)]
pub struct Sections<'a> {
    pub strings: Option<Cursor<'a>>,
    pub functions: Option<Cursor<'a>>,
    pub types: Option<Cursor<'a>>,
    pub constants: Option<Cursor<'a>>,
    pub globals: Option<Cursor<'a>>,
    pub producer: Option<Cursor<'a>>,
}

impl<'a> Sections<'a> {
    /// The digests of the tables that bodies refer to by index. Strings are left out, since they
    /// hold the source's path and the compiler's name.
    pub fn digests_of_tables(&self) -> String {
        let tables = [self.types, self.constants, self.globals].into_iter();
        tables.flatten().map(|table| sha256(table.rest())).collect()
    }

    /// Reads to the module's end. After an error, it holds the sections before that.
    pub fn read(&mut self, module: &mut Cursor<'a>, faults: &mut Faults) -> Result<(), Limitation> {
        let mut seen = [false; IS_ALIGNED as usize];
        loop {
            let at = module.position;
            let marked = module.byte("the list of sections")?;
            if marked == END {
                return Ok(());
            }
            let id = marked & !IS_ALIGNED;
            if std::mem::replace(&mut seen[usize::from(id)], true) {
                return Err(malformed(at, format!("section {id} occurs twice")));
            }
            let length = module.integer("a section's length")?;
            if marked & IS_ALIGNED != 0 {
                let alignment = module.integer("a section's alignment")?;
                if !alignment.is_power_of_two() {
                    let message = format!("section {id} is aligned to {alignment}");
                    return Err(malformed(at, message));
                }
                module.align(alignment)?;
            }
            let section = Some(module.take(length, &format!("section {id}"))?);
            match id {
                STRINGS => self.strings = section,
                FUNCTIONS => self.functions = section,
                TYPES => self.types = section,
                PRODUCER => self.producer = section,
                CONSTANTS => self.constants = section,
                GLOBALS => self.globals = section,
                DEBUG => {}
                _ => faults.push(unknown(at, format!("section {id}"))),
            }
        }
    }
}
