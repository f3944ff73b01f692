//! A reader of GPU code that shares nothing with fatconf's analyser, and into which faults can be
//! planted. `cargo xtask plant` counts the faults that the corpus catches.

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

use std::collections::{BTreeMap, HashMap};
use std::process::ExitCode;
use std::{env, fs, io, panic};

use serde_json::{Value, json};

use bytes::Read;
use fault::Fault;

const USAGE: &str = "\
usage: second-reader [--fault FAULTS] FILE      print a report
       second-reader [--fault FAULTS] --batch   the same for each path on the standard input
       second-reader --list                     print each fault's name and description
       second-reader --changes FAULTS,... FILE  print those that change the answer, a tab and theirs
FAULTS is a name, or several joined by +";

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
    let names = Fault::all().map(|it| (it.to_string(), it)).collect();
    let rest = match arguments[..] {
        ["--fault", faults, ref rest @ ..] => {
            fault::plant(named(faults, &names));
            rest
        }
        ref all => all,
    };
    match *rest {
        ["--list"] => Fault::all().for_each(|fault| println!("{fault}\t{}", fault.description())),
        ["--changes", variants, path] => print_changes(variants, &names, &load(path)),
        ["--batch"] => {
            for path in io::stdin().lines().map_while(Result::ok) {
                println!("{}", answer(&load(&path)));
            }
        }
        [path] if !path.starts_with("--") => match report(&load(path)) {
            Ok(report) => println!("{report}"),
            Err(refusal) => {
                eprintln!("{refusal}");
                return ExitCode::from(2);
            }
        },
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(64);
        }
    }
    ExitCode::SUCCESS
}

fn load(path: &str) -> Vec<u8> {
    fs::read(path).expect("the file can be read")
}

fn named(faults: &str, names: &HashMap<String, Fault>) -> Vec<Fault> {
    let fault = |name| *names.get(name).expect("--list has the fault");
    faults.split('+').map(fault).collect()
}

/// Only a fault whose place the sound reading passes can change anything, so no other is tried.
/// Variants with the same answer share a line.
fn print_changes(variants: &str, names: &HashMap<String, Fault>, file: &[u8]) {
    let sound = answer(file);
    let reached = fault::take_reached();
    let mut changed = BTreeMap::<_, Vec<_>>::new();
    panic::set_hook(Box::new(|_| ()));
    for variant in variants.split(',') {
        let faults = named(variant, names);
        if faults.iter().any(|fault| reached.contains(fault)) {
            fault::plant(faults);
            let answer = panic::catch_unwind(|| answer(file)).unwrap_or(Value::Null);
            if answer != sound {
                changed.entry(answer.to_string()).or_default().push(variant);
            }
        }
    }
    for (answer, variants) in changed {
        println!("{}\t{answer}", variants.join(","));
    }
}

fn answer(file: &[u8]) -> Value {
    report(file).unwrap_or_else(|refusal| json!({"refused": refusal}))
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
