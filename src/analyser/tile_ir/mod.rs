//! Tile IR bytecode: its version, and the names and signatures of its functions.

mod attributes;
mod cursor;
mod functions;
mod sections;
mod types;

use cursor::{Cursor, Table, malformed};
use functions::Functions;
use sections::{Header, Sections};

use super::bytes::text;
use super::faults::Faults;
use super::payload::Payload;
use crate::report::{Limitation, TileIr};

pub const MAGIC: &[u8] = b"\x7fTileIR\0";

pub(super) fn read(bytes: &[u8], digests: bool, faults: &mut Faults) -> Payload {
    let mut payload = Payload::unread(bytes);
    if let Err(fault) = read_into(&mut payload, bytes, digests, faults) {
        faults.push(fault);
    }
    payload
}

/// The length of the module that `bytes` start with, or of as much of it as makes sense. `None` if
/// no version follows the magic number, as in a program that only looks for it.
pub fn embedded_length(bytes: &[u8]) -> Option<usize> {
    let mut module = Cursor::new(bytes);
    let Header { version, flags } = Header::read(&mut module).ok()?;
    // This rules out the magic number followed by text, whose bytes are 32 or more.
    let is_version = (13..32).contains(&version.major) && version.minor < 32 && flags < 32;
    is_version.then(|| {
        // `read` meets the same fault, and reports it.
        let _ = Sections::default().read(&mut module, &mut Faults::default());
        module.position
    })
}

/// After an error, the payload has all that was read before it.
fn read_into(
    payload: &mut Payload,
    bytes: &[u8],
    digests: bool,
    faults: &mut Faults,
) -> Result<(), Limitation> {
    let mut module = Cursor::new(bytes);
    let header = Header::read(&mut module)?;
    let facts = payload.tile_ir.insert(TileIr {
        version: header.version,
        producer: None,
    });
    header.check()?;
    let mut sections = Sections::default();
    let missing = match sections.read(&mut module, faults) {
        Ok(()) => {
            payload.length = module.position;
            malformed(0, "the strings, the types or the functions are missing")
        }
        Err(fault) if sections.strings.is_none() => return Err(fault),
        Err(fault) => {
            faults.push(fault);
            malformed(0, "the types or the functions were not reached")
        }
    };
    let (Some(strings), Some(types), Some(table)) =
        (sections.strings, sections.types, sections.functions)
    else {
        return Err(missing);
    };
    let (strings, types) = (Table::read(strings, "string")?, Table::read(types, "type")?);
    match sections
        .producer
        .map(|mut index| strings.follow(&mut index))
    {
        Some(Ok(producer)) => facts.producer = Some(text(producer.rest())),
        Some(Err(fault)) => faults.push(fault),
        None => {}
    }
    types::check(&types, faults)?;
    let tables = digests.then(|| sections.digests_of_tables());
    let mut functions = Functions::new(header.version, strings, types, tables);
    let read = functions.read(table);
    functions.external.sort_unstable();
    payload.kernels = Some(functions.kernels);
    payload.functions = Some(functions.defined);
    payload.undefined = read.is_ok().then_some(functions.external);
    read
}
