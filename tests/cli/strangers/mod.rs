//! A stranger's file runs nothing and exhausts nothing. Each canary is a file of the test's own.

#![cfg(target_os = "linux")]

mod cases;
mod interruption;
mod names;
mod tools;

use std::io::{Cursor, Write};
use std::path::Path;
use std::process::Command;

use zip::write::SimpleFileOptions;

/// The program, in `folder`, with at most this much heap. Each thread's stack counts, so there are
/// few threads however many cores there are.
fn capped(megabytes: u32, folder: &Path, arguments: &[&str]) -> Command {
    let cores = std::fs::read_to_string("/proc/self/status").unwrap();
    let cores = cores
        .lines()
        .find_map(|l| l.strip_prefix("Cpus_allowed_list:"));
    let core = cores.unwrap().trim().split([',', '-']).next().unwrap();
    let script = format!(
        r#"ulimit -d {} && exec taskset -c {core} "$@""#,
        megabytes << 10
    );
    let mut command = Command::new("sh");
    command.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_fatconf")]);
    command.args(arguments).current_dir(folder);
    // A backtrace needs memory, so a failed allocation would hang on it.
    command.env("RUST_BACKTRACE", "0");
    command
}

fn zip_of<'a>(members: impl IntoIterator<Item = (String, &'a [u8])>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn small_container() -> Vec<u8> {
    std::fs::read(crate::support::fixture("target/synonym/sm_80")).unwrap()
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    (entries.map(|entry| entry.file_name().to_string_lossy().into_owned())).collect()
}
