//! Host ELF, PE and COFF files.

use std::ops::Range;

use object::{CompressedFileRange, CompressionFormat, Object, ObjectSection, ObjectSegment};

use super::{compiler_ir, stream, unopened};
use crate::analyser::bytes::span;
use crate::analyser::decompress::{Codec, Decompressor};
use crate::analyser::fatbin;
use crate::analyser::limits::max_name_bytes;
use crate::analyser::walk::{Flow, Place, Walker, place_name};
use crate::report::{Code, Search};

/// A PE image cuts section names to eight characters.
const FATBIN_SECTIONS: [&str; 4] = [".nv_fatbin", "__nv_relfatbin", ".nv_fatb", "__nv_rel"];

pub struct Section {
    pub name: String,
    pub range: Range<usize>,
    /// What its own header says, if it has `SHF_COMPRESSED` or is a `.zdebug` section.
    compression: Option<object::Result<CompressedFileRange>>,
}

impl Section {
    pub fn holds_fatbins(&self) -> bool {
        FATBIN_SECTIONS.contains(&self.name.as_str())
    }
}

/// Walks the fatbinary sections, and searches all other bytes, in or out of a section.
pub fn walk_binary(walker: &mut Walker, place: Place) -> Flow {
    let mut faults = Vec::new();
    let sections = sections(place.bytes(), &mut faults);
    for (offset, message) in faults {
        walker.limit(place, Code::MalformedHost, offset, message)?;
    }
    if let Some(section) = sections.iter().find(|section| section.name == ".nv.info") {
        let message = "the file has a cubin's sections, but its machine type is not CUDA's";
        walker.limit(place, Code::MalformedHost, section.range.start, message)?;
    }
    if let Some(what) = unopened::describe_packed_program(place.bytes()) {
        let message = format!("{what} is not opened; unpack it first");
        walker.limit(place, Code::UnopenedMember, 0, message)?;
    }
    compiler_ir::check_gcc_ir(walker, place, &sections)?;
    let mut position = 0;
    for section in &sections {
        walker.search(place, position..section.range.start)?;
        let inside = Place {
            section: Some(&section.name),
            ..place
        };
        match &section.compression {
            _ if !section.holds_fatbins() && walker.search == Search::Declared => {}
            None => walk_content(walker, inside, section, section.range.clone())?,
            Some(header) => walk_compressed(walker, inside, section, header)?,
        }
        position = section.range.end;
    }
    walker.search(place, position..place.bytes().len())
}

fn walk_content(walker: &mut Walker, place: Place, section: &Section, range: Range<usize>) -> Flow {
    match section.holds_fatbins() {
        true => fatbin::walk_section(walker, place, range),
        false => walker.search(place, range),
    }
}

/// A compressed section is a file of its own, since offsets count in its content.
fn walk_compressed(
    walker: &mut Walker,
    place: Place,
    section: &Section,
    header: &object::Result<CompressedFileRange>,
) -> Flow {
    let Range { start, end } = section.range;
    let is_inside =
        |header: &CompressedFileRange| (start as u64..=end as u64).contains(&header.offset);
    let Some(header) = header.ok().filter(is_inside) else {
        let message = "the section is compressed in a way that is not known, and is not opened";
        walker.limit(place, Code::UnopenedMember, start, message)?;
        return walker.search(place, start..end);
    };
    let codec = match header.format {
        CompressionFormat::Zstandard => Codec::Zstd,
        _ => Codec::Zlib,
    };
    let data = header.offset as usize..end;
    let mut stream = Decompressor::joined(codec, place.file, data.clone(), walker.allowance());
    let content = stream::spool(walker, place, &[], &mut stream)?;
    let (found, declared) = (stream.produced, header.uncompressed_size);
    if stream.fault.is_none() && found != declared {
        let message = format!("it unpacks to {found} bytes, but {declared} are declared");
        walker.limit(place, Code::DecompressionFailed, start, message)?;
    }
    let name = format!("compressed section at {start}");
    walker.enter(place, name, start, |walker, inside| {
        let inside = Place {
            section: place.section,
            ..inside.in_file(&content)
        };
        walk_content(walker, inside, section, 0..content.bytes().len())
    })?;
    stream::account_for(walker, place, &stream, data)
}

/// The sections that have bytes in the file, in file order and without overlap.
fn sections(bytes: &[u8], faults: &mut Vec<(usize, String)>) -> Vec<Section> {
    let file = match object::File::parse(bytes) {
        Ok(file) => file,
        Err(cause) => {
            faults.push((
                0,
                format!("the host file's headers cannot be read: {cause}"),
            ));
            return Vec::new();
        }
    };
    let mut sections = Vec::new();
    let mut name_bytes = 0_usize;
    for section in file.sections() {
        let Some((offset, size @ 1..)) = section.file_range() else {
            continue;
        };
        let start = usize::try_from(offset).map_or(bytes.len(), |start| start.min(bytes.len()));
        let name = section.name_bytes();
        // A name without a NUL was scanned to the end of its table, so it is charged the file's
        // size.
        name_bytes = name_bytes.saturating_add(name.map_or(bytes.len(), <[u8]>::len));
        if name_bytes > max_name_bytes(bytes.len()) {
            faults.push((start, "the sections' names overlap, or have no end".into()));
            break;
        }
        let name = name.map(place_name).unwrap_or_else(|cause| {
            faults.push((
                start,
                format!("section {} has no name: {cause}", section.index()),
            ));
            String::new()
        });
        let range = span(offset, size, bytes.len()).unwrap_or_else(|| {
            faults.push((
                start,
                format!("section {name} reaches past the end of the file"),
            ));
            start..bytes.len()
        });
        let compression = Some(section.compressed_file_range());
        let is_plain = |header: &object::Result<CompressedFileRange>| {
            header.is_ok_and(|header| header.format == CompressionFormat::None)
        };
        sections.push(Section {
            name,
            range,
            compression: compression.filter(|header| !is_plain(header)),
        });
    }
    let is_cut = |(offset, size)| size > 0 && span(offset, size, bytes.len()).is_none();
    if faults.is_empty() && file.segments().any(|segment| is_cut(segment.file_range())) {
        faults.push((
            bytes.len(),
            "a segment reaches past the end of the file".into(),
        ));
    }
    without_overlap(sections, faults)
}

/// Bytes that two sections share go to a fatbinary section, or else to the earlier one.
fn without_overlap(mut sections: Vec<Section>, faults: &mut Vec<(usize, String)>) -> Vec<Section> {
    sections.sort_by_key(|section| (section.range.start, !section.holds_fatbins()));
    let mut apart: Vec<Section> = Vec::with_capacity(sections.len());
    for mut section in sections {
        if let Some(last) = apart
            .last_mut()
            .filter(|last| last.range.end > section.range.start)
        {
            if section.holds_fatbins() {
                let message = format!("section {} overlaps section {}", section.name, last.name);
                faults.push((section.range.start, message));
            }
            if section.holds_fatbins() && !last.holds_fatbins() {
                last.range.end = section.range.start.max(last.range.start);
            }
            section.range.start = section.range.start.max(last.range.end);
        }
        if !section.range.is_empty() {
            apart.push(section);
        }
    }
    apart
}
