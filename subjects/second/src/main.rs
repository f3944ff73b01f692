//! A reader of GPU code that shares nothing with fatconf's analyser, and into which one fault at a
//! time can be planted. `cargo xtask plant` counts the faults that the corpus catches.

mod archive;
mod bytes;
mod catalogue;
mod cubin;
mod elf;
mod fatbin;
mod fault;
mod host;
mod lz4;
mod ptx;
mod zip;
mod zstd_frame;

use std::process::ExitCode;
use std::{env, fs, panic};

use serde_json::{Value, json};

use bytes::Read;
use fault::Fault;

const USAGE: &str = "\
usage: second-reader [--fault NAME] FILE     print a report
       second-reader --list                  print each fault's name and description
       second-reader --changes NAME,... FILE print those of the faults that change the report";

/// What has been found so far, and where the reading stands.
#[derive(Default)]
struct Findings {
    objects: Vec<Value>,
    containers: u64,
    members: Vec<String>,
    section: Option<String>,
    /// An entry and its payload disagree on the target.
    has_conflict: bool,
    /// Something was met that this reader does not open, so it claims no coverage.
    has_unread: bool,
}

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let load = |path| fs::read(path).expect("the file can be read");
    let (fault, path) = match arguments[..] {
        ["--list"] => {
            Fault::all().for_each(|fault| println!("{fault}\t{}", fault.description()));
            return ExitCode::SUCCESS;
        }
        ["--changes", names, path] => {
            print_changes(&Vec::from_iter(names.split(',')), &load(path));
            return ExitCode::SUCCESS;
        }
        ["--fault", name, path] => {
            let fault = Fault::all().find(|fault| fault.to_string() == name);
            (Some(fault.expect("--list has the fault")), path)
        }
        [path] if !path.starts_with("--") => (None, path),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(64);
        }
    };
    fault::plant(fault);
    match report(&load(path)) {
        Ok(report) => {
            println!("{report}");
            ExitCode::SUCCESS
        }
        Err(refusal) => {
            eprintln!("{refusal}");
            ExitCode::from(2)
        }
    }
}

/// Only a fault whose place the sound reading passes can change anything, so no other is tried.
fn print_changes(names: &[&str], file: &[u8]) {
    let sound = report(file).ok();
    panic::set_hook(Box::new(|_| ()));
    for fault in fault::take_reached() {
        if names.contains(&fault.to_string().as_str()) {
            fault::plant(Some(fault));
            if !panic::catch_unwind(|| report(file).ok()).is_ok_and(|faulty| faulty == sound) {
                println!("{fault}");
            }
        }
    }
}

fn report(file: &[u8]) -> Read<Value> {
    let mut found = Findings::default();
    if !host::read(file, &mut found)? {
        return Err("the format is not known");
    }
    let mut report = json!({});
    report["objects"] = Value::Array(found.objects);
    if found.has_conflict {
        report["coverage"] = json!({"payloads": "partial"});
    } else if !found.has_unread {
        report["coverage"] = json!({"payloads": "complete", "kernels": "complete"});
    }
    Ok(report)
}
