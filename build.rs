//! Compresses the corpus's files, so that the program can carry them.
//!
//! It parses none of them and leaves out any that cannot be read: a broken corpus must not stop the
//! tools that mend it from building.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Small files compress well only together, and a command that reads one unpacks its whole frame.
const FRAME_BYTES: usize = 4 << 20;
/// Higher levels save little, and every change to a case would wait for them.
const LEVEL: i32 = 7;

fn main() -> io::Result<()> {
    // Only the program carries the corpus, so the library alone is not rebuilt when a case changes.
    if env::var_os("CARGO_FEATURE_CLI").is_none() {
        println!("cargo::rerun-if-changed=build.rs");
        return Ok(());
    }
    println!("cargo::rerun-if-changed=corpus");
    let mut paths = Vec::new();
    walk(Path::new("corpus"), "", &mut paths);
    paths.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    let mut table = String::new();
    for (index, frame) in frames(&paths).iter().enumerate() {
        let name = format!("/corpus-{index}.zst");
        fs::write(
            out.join(&name[1..]),
            zstd::bulk::compress(&frame.bytes, LEVEL)?,
        )?;
        let files = &frame.files;
        table += &format!("(include_bytes!(concat!(env!(\"OUT_DIR\"), {name:?})), &{files:?}),\n");
    }
    fs::write(out.join("corpus.rs"), format!("&[\n{table}]"))
}

#[derive(Default)]
struct Frame<'a> {
    files: Vec<(&'a str, usize)>,
    bytes: Vec<u8>,
}

/// Every command reads the cases and the lock, so they share no frame with fixtures or recordings.
fn frames(paths: &[String]) -> Vec<Frame<'_>> {
    let mut frames = Vec::new();
    for folder in paths.chunk_by(|a, b| a.split('/').next() == b.split('/').next()) {
        let mut frame = Frame::default();
        for path in folder {
            let Ok(bytes) = fs::read(Path::new("corpus").join(path)) else {
                continue;
            };
            if !frame.files.is_empty() && frame.bytes.len() + bytes.len() > FRAME_BYTES {
                frames.push(std::mem::take(&mut frame));
            }
            frame.files.push((path, bytes.len()));
            frame.bytes.extend(bytes);
        }
        frames.push(frame);
    }
    frames
}

fn walk(folder: &Path, prefix: &str, files: &mut Vec<String>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let Some(name) = name.to_str().filter(|name| !name.starts_with('.')) else {
            continue;
        };
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            walk(&entry.path(), &format!("{prefix}{name}/"), files);
        } else if entry.path().is_file() {
            files.push(format!("{prefix}{name}"));
        }
    }
}
