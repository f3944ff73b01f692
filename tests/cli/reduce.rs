#![cfg(unix)]

mod further;

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Run, command, fatconf, fixture, write};

const PTX: &str = "\
.version 8.0
.target sm_80
.address_size 64
.global .u32 counter;
.func helper() { ret; }
.entry first(.param .u32 a) { call helper; ret; }
.entry second(.param .u32 a, .param .b8 wanted[24], .param .u64 c) { call helper; ret; }
.entry third() { ret; }
";

/// A reader that is the analyser, with its report edited by `sed`.
fn reader(edit: &str) -> String {
    let program = env!("CARGO_BIN_EXE_fatconf");
    format!(r#"sh -c '"$0" inspect --json "$1" | sed "{edit}"' '{program}' {{}}"#)
}

fn read(id: &str) -> Vec<u8> {
    fs::read(fixture(id)).unwrap()
}

/// A folder that holds the file `input`.
struct Scratch(TempDir);

impl Scratch {
    fn with(input: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), "input", input);
        Self(folder)
    }

    fn reduce(&self, options: &[&str]) -> Run {
        Run::of(
            command()
                .current_dir(&self.0)
                .args(["reduce", "input"])
                .args(options),
        )
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn inspect(&self, name: &str) -> Value {
        let path = self.0.path().join(name).display().to_string();
        fatconf(["inspect", "--strict", "--json", &path])
            .exits(0)
            .json()
    }
}

fn three_containers() -> Vec<u8> {
    ["none", "zstd", "lz4"]
        .map(|codec| read(&format!("parameters/packed/{codec}")))
        .concat()
}

#[test]
fn the_container_that_a_subject_misreads_is_found() {
    let scratch = Scratch::with(three_containers());
    let json = scratch
        .reduce(&["--subject", &reader("s/zstd/none/"), "--json"])
        .exits(0)
        .json();
    assert_eq!(json["output"]["path"], "input.reduced.fatbin");
    assert!(
        json["message"].as_str().unwrap().contains("compression"),
        "{json}"
    );
    assert_eq!(
        scratch.read("input.reduced.fatbin"),
        read("parameters/packed/zstd")
    );
}

#[test]
fn a_wheel_goes_down_to_a_bare_payload() {
    let scratch = Scratch::with(read("host/wheel/deflated"));
    let json = scratch
        .reduce(&["--command", "true {}", "--json", "-o", "out"])
        .exits(0)
        .json();
    let steps = json["steps"].as_array().unwrap().iter();
    let stages = Vec::from_iter(steps.map(|step| &step["stage"]));
    assert_eq!(stages, ["member", "containers", "payload"]);
    assert_eq!(scratch.inspect("out")["input"]["format"], "cubin");
}

#[test]
fn a_subject_is_given_only_the_formats_that_it_takes() {
    let scratch = Scratch::with(read("host/wheel/deflated"));
    let reduce = |edit| {
        scratch.reduce(&[
            "--subject",
            &reader(edit),
            "--inputs",
            "fatbin",
            "-o",
            "out",
        ])
    };
    // The first edit would be a difference in the wheel or the library, but not in a fatbinary.
    reduce("s/[.]nv_fatbin/other/").exits(1);
    reduce("s/sm_120/sm_90/").exits(0);
    assert_eq!(scratch.inspect("out")["input"]["format"], "fatbin");
}

#[test]
fn ptx_is_cut_inside_the_entry_that_the_failure_needs() {
    for (mode, codec) in [("speed", "lz4"), ("default", "zstd")] {
        let scratch = Scratch::with(read(&format!("container/compress-mode/13.4.92/{mode}")));
        let subject = reader(&format!("s/{codec}/none/"));
        scratch
            .reduce(&["--subject", &subject, "-o", "out"])
            .exits(0);
        let report = scratch.inspect("out");
        let [object] = report["objects"].as_array().unwrap().as_slice() else {
            panic!("more than one entry is left: {report}");
        };
        assert_eq!([&object["kind"], &object["compression"]], ["ptx", codec]);
        assert_eq!(object["kernels"][0]["parameter_count"], 0);
    }
}

#[test]
fn the_fields_that_count_can_be_chosen() {
    let scratch = Scratch::with(three_containers());
    let subject = reader("s/zstd/none/; s/lz4/none/; s/v2/v1/");
    scratch
        .reduce(&[
            "--subject",
            &subject,
            "--fields",
            "objects.compression",
            "-o",
            "out",
        ])
        .exits(0);
    let objects = &scratch.inspect("out")["objects"];
    assert_eq!(objects.as_array().unwrap().len(), 1);
    assert_ne!(objects[0]["compression"], "none");
}

#[test]
fn ptx_is_cut_to_one_kernel_and_the_parameter_that_matters() {
    let scratch = Scratch::with(PTX);
    scratch
        .reduce(&["--command", "grep -q wanted {}", "-o", "out"])
        .exits(0);
    let object = &scratch.inspect("out")["objects"][0];
    assert_eq!(object["kernels"].as_array().unwrap().len(), 1);
    assert_eq!(object["kernels"][0]["name"], "second");
    assert_eq!(object["kernels"][0]["parameter_bytes"], 24);
    assert_eq!(object["functions"], json!([]));
    let text = String::from_utf8(scratch.read("out")).unwrap();
    assert!(
        !text.contains("helper") && !text.contains("counter"),
        "{text}"
    );
}

#[test]
fn a_parameter_in_a_kernels_body_keeps_its_type() {
    let body = ".param .u8 a; .reg .u32 r; .param .u64 b, wanted; .param .u32 z; ret;";
    let scratch = Scratch::with(format!(
        ".version 1.3\n.target sm_10\n.entry k {{ {body} }}"
    ));
    scratch
        .reduce(&["--command", "grep -q wanted {}", "-o", "out"])
        .exits(0);
    let text = String::from_utf8(scratch.read("out")).unwrap();
    assert!(text.ends_with("{ .param .u64 wanted;  ret; }"), "{text}");
}

#[test]
fn the_failure_is_confirmed_first() {
    let scratch = Scratch::with(PTX);
    for criterion in [
        ["--subject", &reader("")],
        ["--command", "grep -q absent {}"],
    ] {
        let run = scratch.reduce(&criterion).exits(1);
        assert!(run.stdout.contains("Nothing to reduce"), "{}", run.stdout);
    }
    assert_eq!(fs::read_dir(&scratch.0).unwrap().count(), 1);
}

#[test]
fn neither_the_input_nor_an_earlier_result_is_overwritten() {
    let scratch = Scratch::with(PTX);
    scratch
        .reduce(&["--command", "true {}", "-o", "./input"])
        .exits(2);
    for _ in 0..2 {
        scratch.reduce(&["--command", "rm {}"]).exits(0);
    }
    assert_eq!(scratch.read("input"), PTX.as_bytes());
    assert_eq!(
        scratch.read("input.reduced.ptx"),
        scratch.read("input.reduced-2.ptx")
    );
}
