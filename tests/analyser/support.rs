//! Builds inputs, and reads reports.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use fatconf::analyser::{Options, Source};
use fatconf::report::{Code, Report};
use zip::write::SimpleFileOptions;

pub const FATBIN: &[u8] = include_bytes!("../../corpus/fixtures/parameters/packed/zstd.fatbin");
pub const CUBIN: &[u8] = include_bytes!("../../corpus/fixtures/parameters/size/12.9.86/16.cubin");
pub const PTX: &str =
    ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry k() { ret; }\n";

pub fn inspect(bytes: impl Into<Vec<u8>>) -> Report {
    inspect_with(bytes, &Options::default())
}

pub fn inspect_with(bytes: impl Into<Vec<u8>>, options: &Options) -> Report {
    Source::from_bytes("input", bytes.into())
        .unwrap()
        .inspect(options)
}

pub fn codes(report: &Report) -> Vec<Code> {
    report
        .all_limitations()
        .map(|limitation| limitation.code)
        .collect()
}

pub fn kernel_names(report: &Report) -> Vec<&str> {
    let kernels = report
        .objects
        .iter()
        .flat_map(|object| object.kernels.iter().flatten());
    kernels.map(|kernel| kernel.name.as_str()).collect()
}

pub fn zip_of(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every fixture of the corpus that the analyser takes, by its path under `fixtures/`.
pub fn fixtures() -> Vec<(String, Source)> {
    let top = root().join("corpus/fixtures");
    let mut paths = files_under(&top);
    paths.sort();
    let open = |path: PathBuf| {
        let name = path.strip_prefix(&top).unwrap().to_str().unwrap();
        Some((name.replace('\\', "/"), Source::open(&path).ok()?))
    };
    paths.into_iter().filter_map(open).collect()
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| files_under(&entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path.to_owned()],
    }
}
