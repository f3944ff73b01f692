//! Turns an entry's header into facts, and finds its data.

use std::ops::Range;

use super::group;
use super::layout::{ENTRY_HEADER_BYTES, ENTRY_VERSION, KIND_GROUP, RawEntry, Reference, flag};
use crate::analyser::Listed;
use crate::analyser::bytes::{first_nonzero, text, until_nul};
use crate::analyser::stored::{Data, Part, Size, Stored};
use crate::analyser::walk::Place;
use crate::report::{
    Code, CodeVersion, Compression, Entry, EntryHeader, Host, Kind, Limitation, Location, Suffix,
    Target,
};

/// The entry or group with this header, whose stored bytes are `payload`.
pub fn read(place: Place, container: u64, raw: RawEntry, payload: Range<usize>) -> Stored {
    let raw = raw.confined_to(raw.header_size());
    let mut faults = Vec::new();
    let data = locate_data(place.bytes(), raw, payload.clone(), &mut faults);
    let parts = if raw.kind_code() == KIND_GROUP {
        check_version_and_flags(raw, &mut faults);
        let (_, fault) = referenced(raw, Some(raw.identifier()), true);
        faults.extend(fault.map(|fault| malformed(raw, format!("the identifier {fault}"))));
        let size = match compression(raw) {
            Compression::None => payload.len() as u64,
            _ => raw.uncompressed_size(),
        };
        group::members(place, container, raw, size, &mut faults)
    } else {
        let listed = describe(raw, place.location(Some(container), raw.offset));
        if listed.limitations.is_empty() {
            faults.extend(unaccounted_end_of_header(raw));
        }
        vec![Part {
            listed,
            slice: None,
        }]
    };
    let mut stored = Stored {
        file: place.file.clone(),
        container: None,
        extent: raw.offset..payload.end,
        data,
        parts,
    };
    for fault in &faults {
        stored.limit(fault);
    }
    stored
}

/// A header whose size is too large can swallow its payload and the next entry's header.
fn unaccounted_end_of_header(raw: RawEntry) -> Option<Limitation> {
    let used = usize::try_from(raw.used_bytes()?).ok()?;
    let start = used + first_nonzero(raw.rest.get(used..)?)?;
    let message = format!(
        "{} bytes of the entry's header are in no field",
        raw.rest.len() - start
    );
    Some(Limitation::new(
        Code::UnaccountedBytes,
        raw.offset + start,
        message,
    ))
}

/// What the header of an entry, or of a group's member, says.
pub fn describe(raw: RawEntry, location: Location) -> Listed {
    let mut limitations = Vec::new();
    check_version_and_flags(raw, &mut limitations);
    let kind = raw.kind();
    if kind == Kind::Unknown {
        let message = format!("entry kind {:#x} is not known", raw.kind_code());
        limitations.push(Limitation::new(Code::UnknownKind, raw.offset, message));
    }
    // A cubin's descriptor is no text, but a copy of its `.nv.compat` section.
    let has_options = kind != Kind::Cubin;
    let mut string = |name, reference, is_text| {
        let (bytes, fault) = referenced(raw, reference, is_text);
        limitations.extend(fault.map(|fault| malformed(raw, format!("the {name} {fault}"))));
        bytes.filter(|_| is_text).map(until_nul).map(text)
    };
    let identifier = string("identifier", Some(raw.identifier()), true);
    let identifier = identifier.filter(|identifier| !identifier.is_empty());
    let options = string("descriptor", raw.descriptor(), has_options);
    let compression = compression(raw);
    let entry = Entry {
        kind,
        location,
        compression,
        target: Some(Target::sm(raw.architecture(), suffix(raw))),
        stored_bytes: raw.stored_size(),
        unpacked_bytes: (compression != Compression::None).then(|| raw.uncompressed_size()),
        header: Some(header(raw, identifier, options)),
    };
    Listed { entry, limitations }
}

/// The bytes that a header refers to, and what is wrong with the reference. Text has both a length
/// and a closing NUL, and readers differ in which they use.
fn referenced<'a>(
    raw: RawEntry<'a>,
    reference: Option<Reference>,
    is_text: bool,
) -> (Option<&'a [u8]>, Option<&'static str>) {
    let outside = (None, Some("lies outside the entry's header"));
    let Some(reference) = reference else {
        return outside;
    };
    let bytes = match reference.bytes(raw.rest) {
        _ if reference.offset == 0 => return (None, None),
        Some(bytes) => bytes,
        None => return outside,
    };
    let start = reference.offset as usize;
    let fault = if start < ENTRY_HEADER_BYTES {
        Some("lies among the header's fixed fields")
    } else if is_text && until_nul(&raw.rest[start..]).len() != bytes.len() {
        Some("does not end where its length says")
    } else {
        None
    };
    (Some(bytes), fault)
}

fn header(raw: RawEntry, identifier: Option<String>, options: Option<String>) -> EntryHeader {
    let (major, minor) = raw.code_version();
    let hosts = [
        (flag::LINUX, Host::Linux),
        (flag::MAC, Host::Mac),
        (flag::WINDOWS, Host::Windows),
    ];
    EntryHeader {
        code_version: CodeVersion::new(major, minor),
        identifier,
        options,
        host: first_flagged(raw, hosts),
        address_bits: if raw.has(flag::ADDRESS_64) { 64 } else { 32 },
        debug: raw.has(flag::DEBUG),
        cuda: raw.has(flag::CUDA),
        opencl: raw.has(flag::OPENCL),
        obfuscated: raw.has(flag::OBFUSCATED),
        mercury: raw.has(flag::MERCURY),
    }
}

fn suffix(raw: RawEntry) -> Option<Suffix> {
    first_flagged(
        raw,
        [
            (flag::SUFFIX_A, Suffix::Architecture),
            (flag::SUFFIX_F, Suffix::Family),
        ],
    )
}

pub fn compression(raw: RawEntry) -> Compression {
    let codecs = [
        (flag::ZSTD, Compression::Zstd),
        (flag::LZ4, Compression::Lz4),
        (flag::ZLIB, Compression::Zlib),
    ];
    first_flagged(raw, codecs).unwrap_or(Compression::None)
}

fn first_flagged<T, const N: usize>(raw: RawEntry, choices: [(u64, T); N]) -> Option<T> {
    choices
        .into_iter()
        .find_map(|(flag, value)| raw.has(flag).then_some(value))
}

fn check_version_and_flags(raw: RawEntry, faults: &mut Vec<Limitation>) {
    if !raw.has_usual_version() {
        let message = format!(
            "the entry's version is {:#06x}, not {ENTRY_VERSION:#06x}",
            raw.version()
        );
        faults.push(malformed(raw, message));
    }
    if raw.has(!flag::KNOWN) {
        let message = format!(
            "entry flags {:#x} are not known",
            raw.flags() & !flag::KNOWN
        );
        faults.push(Limitation::new(Code::UnknownFlag, raw.offset, message));
    }
    for (exclusive, what) in [
        (flag::CODECS, "codec"),
        (flag::SUFFIX_A | flag::SUFFIX_F, "target suffix"),
        (flag::LINUX | flag::MAC | flag::WINDOWS, "host"),
    ] {
        if (raw.flags() & exclusive).count_ones() > 1 {
            faults.push(malformed(
                raw,
                format!("the flags name more than one {what}"),
            ));
        }
    }
}

/// The bytes to unpack, or `None` with a limitation that says why there are none.
fn locate_data(
    file: &[u8],
    raw: RawEntry,
    payload: Range<usize>,
    faults: &mut Vec<Limitation>,
) -> Option<Data> {
    if raw.has(flag::OBFUSCATED) {
        faults.push(Limitation::new(
            Code::Obfuscated,
            raw.offset,
            "the payload is obfuscated",
        ));
        return None;
    }
    if raw.obfuscation_key() != 0 {
        faults.push(malformed(
            raw,
            "the entry has an obfuscation key, but not the flag".into(),
        ));
    }
    let (compression, packed) = (compression(raw), raw.compressed_size());
    if compression == Compression::None {
        if packed == 0 && raw.uncompressed_size() == 0 {
            return Some(Data::raw(payload));
        }
        // An unknown flag here probably means a new codec, and already has its own limitation.
        if !raw.has(!flag::KNOWN) {
            faults.push(malformed(
                raw,
                "the entry has compressed sizes, but no codec".into(),
            ));
        }
        return None;
    }
    // The zlib entries of CUDA 4 are read by their stored size, so the compressed size may be 0.
    let packed = match (compression, packed) {
        (Compression::Zlib, 0) => payload.len(),
        _ => packed,
    };
    if packed > payload.len() {
        // A truncated entry already has a limitation that explains this.
        if payload.len() as u64 == raw.stored_size() {
            let message = format!(
                "{packed} compressed bytes do not fit in {} stored",
                payload.len()
            );
            faults.push(malformed(raw, message));
        }
        return None;
    }
    let end = payload.start + packed;
    if let Some(padding) = first_nonzero(&file[end..payload.end]) {
        let message = format!(
            "{} bytes follow the compressed data",
            payload.end - end - padding
        );
        faults.push(Limitation::new(
            Code::UnaccountedBytes,
            end + padding,
            message,
        ));
    }
    Some(Data {
        range: payload.start..end,
        compression,
        unpacked: Size::Exactly(raw.uncompressed_size()),
    })
}

pub fn malformed(raw: RawEntry, message: String) -> Limitation {
    Limitation::new(Code::MalformedEntry, raw.offset, message)
}
