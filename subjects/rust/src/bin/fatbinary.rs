//! The fatbinary crate as a subject.

use std::io::Cursor;
use std::process::ExitCode;

use fatbinary::{FatBinary, FatBinaryEntry, Host};
use fatconf_adapters::{Objects, serve};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

fn main() -> ExitCode {
    serve(read)
}

/// One container after another to the end of the file, as the crate's own lister reads them.
fn read(bytes: &[u8]) -> Objects {
    let mut file = Cursor::new(bytes);
    let mut objects = Vec::new();
    while file.position() < bytes.len() as u64 {
        objects.extend(FatBinary::read(&mut file)?.entries().iter().map(object));
    }
    Ok(objects)
}

fn object(entry: &FatBinaryEntry) -> Value {
    json!({
        "kind": if entry.contains_elf() { "cubin" } else { "ptx" },
        "compression": if entry.is_compressed() { "lz4" } else { "none" },
        "target": format!("sm_{}", entry.get_sm_arch()),
        "header": {
            "code_version": {"major": entry.get_version_major(), "minor": entry.get_version_minor()},
            "identifier": entry.get_identifier().filter(|name| !name.is_empty()),
            "options": entry.get_ptxas_options(),
            "host": host(entry.host()),
            "address_bits": if entry.is_64bit() { 64 } else { 32 },
            "debug": entry.has_debug_info(),
        },
        "sha256": digest(entry),
    })
}

fn host(host: Host) -> Option<&'static str> {
    match host {
        Host::Linux => Some("linux"),
        Host::Mac => Some("mac"),
        Host::Windows => Some("windows"),
        Host::Unknown => None,
    }
}

/// A report's digest leaves out the NULs that close PTX.
fn digest(entry: &FatBinaryEntry) -> String {
    let payload = entry.get_decompressed_payload();
    let mut payload = &*payload;
    while let (false, [text @ .., 0]) = (entry.contains_elf(), payload) {
        payload = text;
    }
    hex::encode(Sha256::digest(payload))
}
