//! `fatconf repro FILE` and `fatconf corpus add FILE`, for files that are no cases.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::run::{Bug, wrapper};
use crate::small_corpus::SmallCorpus;
use crate::support::{Run, command, fixture, write};

const SYNONYM: &str =
    ".version 8.8\n.target compute_80\n.address_size 64\n.visible .entry kernel() { ret; }\n";
const LARGE: &str = ".version 8.8\n.target sm_80\n.address_size 64\n\
                     .visible .entry k(.param .align 4 .b8 blob[20000]) { ret; }\n";

/// A folder to work in, and the corpus in which the faulty subjects lie.
struct Desk(TempDir, SmallCorpus);

impl Desk {
    fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let desk = Self(tempfile::tempdir().unwrap(), SmallCorpus::new());
        write(desk.0.path(), name, content);
        desk
    }

    /// `line` is split as a shell would.
    fn run(&self, line: &str) -> Run {
        Run::of(
            command()
                .current_dir(&self.0)
                .args(shlex::split(line).unwrap()),
        )
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn subject(&self, bug: Bug) -> String {
        format!(
            "--subject {}",
            shlex::try_quote(&wrapper(&self.1, bug)).unwrap()
        )
    }
}

/// Each fixture's size, the start of its digest, and whether it agrees.
fn built(json: &Value) -> Value {
    let fixtures = json["fixtures"].as_array().unwrap().iter();
    fixtures
        .map(|it| {
            json!([
                it["bytes"],
                it["sha256"].as_str().unwrap()[..8],
                it["agrees"]
            ])
        })
        .collect()
}

#[test]
fn what_cannot_be_built_is_said_before_any_tool_is_needed() {
    let desk = Desk::with("k.ptx", LARGE);
    write(
        desk.0.path(),
        "report.md",
        "It crashes.\n```\nSegmentation fault\n```\n",
    );
    write(desk.0.path(), "case.yaml", super::EXAMPLE);
    for (line, words) in [
        ("report.md", "report.md holds no source"),
        ("missing.ptx", "cannot read missing.ptx"),
        ("k.ptx --ptxas 12.7", "ptxas 12.7 is not pinned"),
        ("k.ptx --nvrtc 12.9", "nvrtc does not compile PTX"),
        ("k.ptx --control 7777=1", "the source has no \"7777\""),
        ("k.ptx --save k.ptx", ".yaml"),
        ("case.yaml --pack", "is a case already"),
    ] {
        let run = desk.run(&format!("repro {line}")).exits(2);
        assert!(run.stderr.contains(words), "{line}: {}", run.stderr);
    }
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn each_original_report_is_one_command_from_its_ptx() {
    for (source, options, bug, expected) in [
        (
            SYNONYM,
            "--pack --control compute_80=sm_80",
            Bug::ComparesStrings,
            json!([[192, "1b41bcd6", false], [184, "2f731712", true]]),
        ),
        (
            LARGE,
            "--ptxas 12.9 --control 20000=16",
            Bug::DropsV2,
            json!([[28968, "6daac86a", false], [2600, "50159124", true]]),
        ),
    ] {
        let as_windows_saves_it = format!("\u{feff}{}", source.replace('\n', "\r\n"));
        for (name, text) in [
            ("k.ptx", source),
            ("my report (1).ptx", &as_windows_saves_it),
        ] {
            let desk = Desk::with(name, text);
            let subject = desk.subject(bug);
            let json = desk
                .run(&format!(
                    "repro '{name}' {options} {subject} --save c.yaml --json"
                ))
                .exits(1)
                .json();
            assert_eq!(built(&json), expected);
            assert_eq!(json["draft"]["control"]["outcome"], "cause");
            assert!(desk.read("c.yaml").contains("drafted_from: cuobjdump"));
            assert_eq!(
                built(
                    &desk
                        .run(&format!("repro c.yaml {subject} --json"))
                        .exits(1)
                        .json()
                ),
                expected
            );
            desk.run("repro c.yaml").exits(0);
        }
    }
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_control_that_is_not_the_cause_is_told_apart() {
    let desk = Desk::with("k.ptx", LARGE);
    let subject = desk.subject(Bug::DropsV2);
    for (control, outcome) in [
        ("20000=19000", "not_cause"),
        ("sm_80=sm_90", "not_cause"),
        ("20000=40000", "control_refused"),
    ] {
        let json = desk
            .run(&format!("repro k.ptx --control {control} {subject} --json"))
            .exits(1)
            .json();
        assert_eq!(json["draft"]["control"]["outcome"], outcome);
    }
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_report_gives_its_source_and_tool_and_is_never_run() {
    let script = format!(
        "touch CANARY\ncat > k.ptx <<EOF\n{LARGE}EOF\nptxas --gpu-name sm_80 k.ptx -o $(touch CANARY)\n"
    );
    let desk = Desk::with(
        "report.md",
        format!("With ptxas 12.9.86:\n```sh\n{script}```\n"),
    );
    let json = desk.run("repro report.md --json").exits(0).json();
    assert_eq!(built(&json), json!([[28968, "6daac86a", true]]));
    assert!(
        json["draft"]["assumed"]
            .to_string()
            .contains("ptxas 12.9.86, which the text mentions")
    );
    assert!(!desk.0.path().join("CANARY").exists());
    let overruled = desk
        .run("repro report.md --ptxas 13.4 --arch 90")
        .exits(0)
        .stdout;
    assert!(overruled.contains("ptxas 13.4.92 for sm_90"), "{overruled}");

    write(
        desk.0.path(),
        "again.md",
        desk.run("repro report.md --markdown").exits(0).stdout,
    );
    assert_eq!(
        built(&desk.run("repro again.md --json").exits(0).json()),
        built(&json)
    );
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_whole_cuda_program_and_llvm_ir_are_built() {
    let program = "#include <cstdio>\n#include <vector>\n#include <cuda_fp16.h>\n#include \"pair.h\"\n\
                   extern \"C\" __global__ void k(half h, Pair p) {}\nint main() { k<<<1, 1>>>(half(), Pair()); }\n";
    let desk = Desk::with("my k.cu", program);
    write(desk.0.path(), "pair.h", "struct Pair { int a, b; };");
    write(
        desk.0.path(),
        "k.ll",
        "define ptx_kernel void @k(half %h, [2 x i32] %p) { ret void }",
    );
    for line in [
        "'my k.cu' --nvrtc 13.4 --trust",
        "'my k.cu' --trust",
        "k.ll",
        "k.ll --arch compute_80",
    ] {
        desk.run(&format!("repro {line} --save c.yaml")).exits(0);
        assert!(
            desk.read("c.yaml")
                .contains("{ordinal: 1, offset: 4, size: 8"),
            "{}",
            desk.read("c.yaml")
        );
    }
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn what_an_oracle_cannot_settle_is_no_difference() {
    for (source, options, wanted) in [
        (
            LARGE.replace(".align 4", ".align 64"),
            "--arch compute_80",
            "partial",
        ),
        (
            SYNONYM.replace("8.8", "7.0").replace("80", "35"),
            "",
            "oracle_differs",
        ),
        (
            SYNONYM.replace("ret;", "no_such_instruction;"),
            "--pack",
            "not_compiled",
        ),
        (SYNONYM.to_owned(), "--pack --arch 90", "conflict"),
        (SYNONYM.replace("8.8", "9.5"), "", "13.5.37"),
    ] {
        let desk = Desk::with("k.ptx", source);
        desk.run(&format!("repro k.ptx {options} --save c.yaml"))
            .exits(0);
        assert!(
            desk.read("c.yaml").contains(wanted),
            "{}",
            desk.read("c.yaml")
        );
    }
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_binary_or_a_long_source_is_saved_beside_its_case() {
    let desk = Desk::with("k.cubin", fs::read(fixture(super::LARGE)).unwrap());
    write(
        desk.0.path(),
        "k.ptx",
        format!("{}{LARGE}", "// ${a}\n".repeat(300)),
    );
    let subject = desk.subject(Bug::DropsV2);
    for (file, beside) in [("k.cubin", "c.cubin"), ("k.ptx", "c.source.ptx")] {
        desk.run(&format!("repro {file} {subject} --save saved/c.yaml"))
            .exits(1);
        assert!(desk.read("saved/c.yaml").contains(beside));
        desk.run(&format!("corpus add saved/c.yaml --id {file} --corpus own"))
            .exits(0);
        assert!(desk.0.path().join("own/cases").join(beside).exists());
        desk.run(&format!("run {file} --corpus own {subject}"))
            .exits(1);
    }
    write(desk.0.path(), "own/cases/c.source.ptx", SYNONYM);
    assert!(
        desk.run("run --corpus own")
            .exits(2)
            .stderr
            .contains("edited")
    );
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn corpus_add_drafts_expectations_or_says_that_it_has_none() {
    let desk = Desk::with("k.ptx", LARGE);
    for (id, options) in [("cubin", ""), ("text", "--arch compute_80")] {
        desk.run(&format!(
            "corpus add k.ptx --id {id} {options} --corpus own"
        ))
        .exits(0);
        assert!(
            desk.read(&format!("own/cases/{id}.yaml"))
                .contains("size: 20000")
        );
    }
    let add = |file: &str| desk.run(&format!("corpus add '{file}' --origin a/b#1 --corpus own"));
    add(&fixture("host/wheel/deflated")).exits(0);
    assert!(
        desk.read("own/cases/deflated.yaml")
            .contains("parameter_count")
    );
    let whole = fs::read(fixture(super::LARGE)).unwrap();
    let added = add(&write(desk.0.path(), "cut.cubin", &whole[..200])).exits(0);
    assert!(
        added.stdout.contains("`expect` is empty") && !added.stdout.contains("drafted"),
        "{added:?}"
    );
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn the_repeat_command_of_a_case_named_like_an_option_runs() {
    let desk = Desk::with("-c.yaml", super::EXAMPLE);
    let block = desk.run("repro ./-c.yaml --markdown").exits(0).stdout;
    let line = block.lines().find_map(|line| line.strip_prefix("fatconf "));
    desk.run(line.unwrap()).exits(0);
}

#[test]
fn a_case_can_name_nothing_but_a_source_beside_it() {
    let desk = Desk::with("secret.txt", "CANARY");
    fs::create_dir(desk.0.path().join("in")).unwrap();
    write(desk.0.path(), "outside.ptx", "CANARY");
    std::os::unix::fs::symlink("outside.ptx", desk.0.path().join("link.ptx")).unwrap();
    for (folder, name) in [
        (".", "secret.txt"),
        ("in", "../outside.ptx"),
        (".", "link.ptx"),
    ] {
        let case = format!(
            "about: a\nsources: [{name}]\nsteps: [concat: {{parts: [{name}], output: k}}]\nexpect: {{}}\n"
        );
        write(&desk.0.path().join(folder), "c.yaml", case);
        let run = desk.run(&format!("repro {folder}/c.yaml")).exits(2);
        assert!(
            run.stderr.contains("c.yaml:2:") && !run.stderr.contains("CANARY"),
            "{run:?}"
        );
    }
}
