//! Runs the commands of `docs/triage.md`, and holds the page to their output.
//!
//! A block with `title="NAME"` is a file. In a `console` block, a line that begins with `$` is a
//! command, which exits with 0 unless it ends in `# exits N`. In its output, `...` on a line of its
//! own stands for any lines, and at the end of a line for the rest of that line.

#![cfg(unix)]

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use fatconf_producers::{Pin, Toolbox};
use serde_json::Value;

use crate::support::{Run, root, write};

#[test]
#[ignore = "needs NVIDIA's tools and Python"]
fn the_triage_page_shows_what_its_commands_print() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(shipped_wheel("nvjpeg"), folder.path().join("nvjpeg.whl")).unwrap();
    let page = fs::read_to_string(root().join("docs/triage.md")).unwrap();
    let mut commands = 0;
    for block in page.split("\n```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap();
        if let Some(name) = info.split('"').nth(1) {
            write(folder.path(), name, format!("{body}\n"));
        } else if info == "console" {
            for transcript in format!("\n{body}").split("\n$ ").skip(1) {
                check(folder.path(), transcript);
                commands += 1;
            }
        }
    }
    assert_eq!(commands, page.matches("\n$ ").count());
}

fn shipped_wheel(name: &str) -> impl AsRef<Path> {
    let list = fs::read_to_string(root().join("corpus/shipped.yaml")).unwrap();
    let list: Value = serde_saphyr::from_str(&list).unwrap();
    let wheel = (list["wheels"].as_array().unwrap().iter()).find(|wheel| wheel["name"] == name);
    let pin: Pin = serde_json::from_value(wheel.unwrap()["pin"].clone()).unwrap();
    Toolbox::from_env().unwrap().wheel(&pin).unwrap()
}

fn check(folder: &Path, transcript: &str) {
    let mut lines = transcript.lines();
    let line = lines.next().unwrap();
    let status = (line.split_once("# exits ")).map_or(0, |(_, status)| status.parse().unwrap());

    let programs = Path::new(env!("CARGO_BIN_EXE_fatconf")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell
        .args(["-c", line])
        .current_dir(folder)
        .env("PATH", path);
    let run = Run::of(&mut shell).exits(status);

    let (shown, printed) = (Vec::from_iter(lines), Vec::from_iter(run.stdout.lines()));
    assert!(matches(&shown, &printed), "$ {line}\n{}", run.stdout);
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skip| matches(rest, &printed[skip..])),
        [line, rest @ ..] => {
            let fits = |printed: &&str| match line.strip_suffix("...") {
                Some(start) => printed.starts_with(start),
                None => printed == line,
            };
            printed.first().is_some_and(fits) && matches(rest, &printed[1..])
        }
    }
}
