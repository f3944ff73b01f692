//! Lists the corpus's files, so that the program can carry them.
//!
//! It reads none of them and tolerates any that are missing: a broken corpus must not stop the
//! tools that mend it from building.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // Only the program carries the corpus, so the library alone is not rebuilt when a case changes.
    if env::var_os("CARGO_FEATURE_CLI").is_none() {
        println!("cargo::rerun-if-changed=build.rs");
        return Ok(());
    }
    println!("cargo::rerun-if-changed=corpus");
    let mut files = Vec::new();
    walk(Path::new("corpus"), "", &mut files);
    files.sort();
    let entry = |file| {
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/", {file:?})"#);
        format!("({file:?}, include_bytes!({path})),\n")
    };
    let entries: String = files.iter().map(entry).collect();
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out.join("corpus.rs"), format!("&[\n{entries}]"))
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
