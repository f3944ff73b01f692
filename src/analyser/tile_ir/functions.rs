//! The function table. Bodies are skipped by their length.

use std::collections::HashSet;

use super::cursor::{Cursor, Table, malformed, unknown};
use super::{attributes, types};
use crate::analyser::bytes::{excerpt, sha256, text};
use crate::analyser::faults::too_many_items;
use crate::analyser::limits::MAX_ITEMS;
use crate::report::{CodeVersion, Function, Kernel, Limitation, Linkage};

const IS_PRIVATE: u8 = 1;
const IS_KERNEL: u8 = 2;
const HAS_HINTS: u8 = 4;

/// From here on every kernel has hints, every function has its parameters' attributes, and a
/// function without a body is external. The flag for hints then marks a preview feature.
const UNFLAGGED_HINTS: CodeVersion = CodeVersion::new(13, 5);

pub struct Functions<'a> {
    pub kernels: Vec<Kernel>,
    pub defined: Vec<Function>,
    pub external: Vec<String>,
    version: CodeVersion,
    strings: Table<'a>,
    types: Table<'a>,
    /// What a kernel's digest covers besides its body. `None` if no digests are wanted.
    tables: Option<String>,
    names: HashSet<&'a [u8]>,
    /// How many more functions and parameters may be kept.
    room: usize,
}

impl<'a> Functions<'a> {
    pub fn new(
        version: CodeVersion,
        strings: Table<'a>,
        types: Table<'a>,
        tables: Option<String>,
    ) -> Self {
        Self {
            kernels: Vec::new(),
            defined: Vec::new(),
            external: Vec::new(),
            version,
            strings,
            types,
            tables,
            names: HashSet::new(),
            room: MAX_ITEMS,
        }
    }

    /// After an error, it holds the functions up to the one at fault.
    pub fn read(&mut self, mut section: Cursor) -> Result<(), Limitation> {
        for _ in 0..section.integer("the count of functions")? {
            let at = section.position;
            self.room = (self.room.checked_sub(1)).ok_or_else(|| too_many_items(at))?;
            let name = self.strings.follow(&mut section)?.rest();
            if name.is_empty() {
                return Err(malformed(at, "a function has no name"));
            }
            if !self.names.insert(name) {
                return Err(malformed(at, format!("{} is defined twice", excerpt(name))));
            }
            self.function(name, &mut section).map_err(|mut fault| {
                fault.message = format!("function {}: {}", excerpt(name), fault.message);
                fault
            })?;
        }
        section.finish("the function table")
    }

    fn function(&mut self, name: &[u8], section: &mut Cursor) -> Result<(), Limitation> {
        let signature = self.types.follow(section)?;
        let (at, flags) = (section.position, section.byte("its flags")?);
        let is_new = self.version >= UNFLAGGED_HINTS;
        let known = IS_PRIVATE | IS_KERNEL | if is_new { 0 } else { HAS_HINTS };
        if let others @ 1.. = flags & !known {
            return Err(unknown(at, format!("the flag {others:#x}")));
        }
        let is_kernel = flags & IS_KERNEL != 0;
        let linkage = Some(match flags & IS_PRIVATE {
            0 => Linkage::Global,
            _ => Linkage::Local,
        });
        if is_kernel {
            self.kernel(name, linkage, signature)?;
        }
        section.integer("its location")?;
        if is_kernel && (is_new || flags & HAS_HINTS != 0) {
            attributes::skip(section, &self.types)?;
        }
        if is_new {
            attributes::skip(section, &self.types)?;
        }
        let length = section.integer("the length of its body")?;
        let body = section.take(length, "its body")?.rest();
        match (is_kernel, length) {
            (false, 0) if is_new => {
                self.external.push(text(name));
                // Its compile-time parameters.
                attributes::skip(section, &self.types)?;
            }
            (_, 0) => return Err(malformed(at, "it has no body")),
            (false, _) => self.defined.push(Function {
                name: text(name),
                demangled: None,
                linkage,
            }),
            (true, _) => {
                if let (Some(kernel), Some(tables)) = (self.kernels.last_mut(), &self.tables) {
                    kernel.code_sha256 = Some(sha256((sha256(body) + tables).as_bytes()));
                }
            }
        }
        Ok(())
    }

    fn kernel(
        &mut self,
        name: &[u8],
        linkage: Option<Linkage>,
        signature: Cursor,
    ) -> Result<(), Limitation> {
        let mut kernel = Kernel {
            name: text(name),
            linkage,
            ..Kernel::default()
        };
        let described = types::describe_parameters(&self.types, signature, self.room, &mut kernel);
        self.room -= kernel.parameters.as_ref().map_or(0, Vec::len);
        self.kernels.push(kernel);
        described
    }
}
