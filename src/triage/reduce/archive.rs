//! Puts some of an input's members into a new archive.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// A member's path through the input, and its copy.
pub(super) type Member<'a> = (&'a [String], &'a Path);

pub(super) fn write_zip(path: &Path, members: &[Member<'_>]) -> io::Result<()> {
    let mut zip = ZipWriter::new(BufWriter::new(File::create_new(path)?));
    let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored);
    let mut taken = HashSet::new();
    for (index, (names, copy)) in members.iter().enumerate() {
        let name = Some(names.join("/")).filter(|name| taken.insert(name.clone()));
        let is_large = copy.metadata()?.len() >= u32::MAX.into();
        zip.start_file(
            name.unwrap_or_else(|| format!("{index}.bin")),
            options.large_file(is_large),
        )?;
        io::copy(&mut File::open(copy)?, &mut zip)?;
    }
    zip.finish()?.flush()
}

pub(super) fn write_ar(path: &Path, members: &[Member<'_>]) -> io::Result<()> {
    const NAME_BYTES: usize = 15;
    let mut out = BufWriter::new(File::create_new(path)?);
    out.write_all(b"!<arch>\n")?;
    for (index, (names, copy)) in members.iter().enumerate() {
        let fits = |name: &&String| {
            (1..=NAME_BYTES).contains(&name.len()) && name.is_ascii() && !name.contains('/')
        };
        let name = names
            .last()
            .filter(fits)
            .map_or_else(|| format!("{index}.o/"), |name| format!("{name}/"));
        let size = copy.metadata()?.len();
        writeln!(
            out,
            "{name:<16}{:<12}{:<6}{:<6}{:<8}{size:<10}`",
            0, 0, 0, 644
        )?;
        io::copy(&mut File::open(copy)?, &mut out)?;
        out.write_all(&b"\n"[..size as usize % 2])?;
    }
    out.flush()
}
