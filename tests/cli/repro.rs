//! `fatconf repro`
#![cfg(unix)]

mod from_file;

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::run::{Bug, wrapper};
use crate::small_corpus::SmallCorpus;
use crate::support::{Run, command, fatconf, fixture, write};

const EXAMPLE: &str = include_str!("../../corpus/cases/target/synonym.yaml");
const LARGE: &str = "parameters/size/12.9.86/20000";

const NVRTC_CASE: &str = r#"
about: A stranger's C++.
files: {k.cu: 'extern "C" __global__ void k() {}'}
steps: [nvrtc: {version: 12.9.86, input: k.cu, arch: sm_80, emit: cubin, output: k.cubin}]
expect: {objects: [{kernels: [{name: k}]}]}
"#;

/// With no tools to be had, so that only a refusal before any fetch gives the expected words.
fn offline(folder: &Path, case: &str) -> Run {
    let mut command = command();
    command
        .env("FATCONF_OFFLINE", "1")
        .env("FATCONF_CACHE", folder.join("cache"));
    Run::of(command.env_remove("FATCONF_WHEELS").args(["repro", case]))
}

#[test]
fn a_strangers_case_is_checked_before_anything_is_fetched() {
    let folder = tempfile::tempdir().unwrap();
    for (case, words) in [
        (
            NVRTC_CASE
                .replace("nvrtc: {version: 12.9.86", "nvcc: {version: 13.4.92")
                .replace("emit: cubin, ", ""),
            "--trust",
        ),
        (
            EXAMPLE.replace("\"-64\"", "--options-file=x"),
            "--options-file=x",
        ),
        (
            EXAMPLE.replace("ptx: kernel.ptx", "ptx: ../kernel.ptx"),
            "../kernel.ptx",
        ),
        (EXAMPLE.replace("13.4.92", "1.2.3"), "1.2.3"),
        (EXAMPLE.replace("expect:", "expcet:"), "case.yaml:19:1"),
    ] {
        let run = offline(folder.path(), &write(folder.path(), "case.yaml", case)).exits(2);
        assert!(run.stderr.contains(words), "{}", run.stderr);
    }
}

#[test]
fn an_unknown_id_gets_the_nearest() {
    let small = SmallCorpus::new();
    let run = fatconf([
        "repro",
        "target/synonim",
        "--corpus",
        small.path.to_str().unwrap(),
    ]);
    assert!(run.exits(2).stderr.contains("did you mean target/synonym?"));
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_case_id_reproduces_all_its_fixtures() {
    let json = fatconf(["repro", "target/synonym", "--json"])
        .exits(0)
        .json();
    let digest = |at: usize| json["fixtures"][at]["sha256"].as_str().unwrap()[..16].to_owned();
    assert_eq!(
        [digest(0), digest(1)],
        ["2f73171231020ade", "1b41bcd66f8426b1"]
    );
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn each_original_bug_shows_first_with_its_bytes() {
    let small = SmallCorpus::new();
    for (id, bug, field, bytes) in [
        (
            "target/synonym/compute_80",
            Bug::ComparesStrings,
            "objects.0.target_consistency",
            ".target compute_80",
        ),
        (
            LARGE,
            Bug::DropsV2,
            "objects.0.kernels.0.parameters.0",
            "04 45 0c 00 00 00 00 00 00 00 00 00 20 4e 00 00",
        ),
    ] {
        let subject = wrapper(&small, bug);
        let text = fatconf(["repro", id, "--subject", &subject, "--markdown"])
            .exits(1)
            .stdout;
        let first_row = text
            .lines()
            .skip_while(|line| !line.contains("declared"))
            .nth(1)
            .unwrap();
        assert!(first_row.starts_with(&format!("!  {field}")), "{text}");
        assert!(
            text.contains(bytes) && text.contains(&format!("fatconf repro {id} --subject")),
            "{text}"
        );
    }
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_wrong_expectation_or_control_is_a_difference() {
    let folder = tempfile::tempdir().unwrap();
    for (from, to, words) in [
        (
            "name: kernel,",
            "name: other,",
            "!  objects.0.kernels.0.name",
        ),
        (
            "[objects.payload_target]",
            "[objects.target]",
            "the same in every fixture",
        ),
        (
            "expect:",
            "producer_refuses: never\nexpect:",
            "but it was built",
        ),
    ] {
        let case = write(folder.path(), "case.yaml", EXAMPLE.replace(from, to));
        let text = fatconf(["repro", &case]).exits(1).stdout;
        assert!(text.contains(words), "{text}");
    }
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn trust_allows_a_compiler() {
    let folder = tempfile::tempdir().unwrap();
    fatconf([
        "repro",
        "--trust",
        &write(folder.path(), "case.yaml", NVRTC_CASE),
    ])
    .exits(0);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn the_kept_script_builds_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let kept = folder.path().join("kept files");
    fatconf(["repro", LARGE, "-o", kept.to_str().unwrap()]).exits(0);
    let cubin = kept.join(LARGE).join("k.cubin");
    fs::remove_file(&cubin).unwrap();
    let ptxas = fatconf(["tools", "path", "ptxas", "12.9.86"])
        .exits(0)
        .stdout;
    let tools = Path::new(ptxas.trim()).parent().unwrap().display();
    let mut script = Command::new("sh");
    script.env(
        "PATH",
        format!("{tools}:{}", std::env::var("PATH").unwrap()),
    );
    Run::of(script.arg(kept.join(format!("{LARGE}.sh")))).exits(0);
    assert_eq!(fs::read(cubin).unwrap(), fs::read(fixture(LARGE)).unwrap());
}

#[test]
fn bisect_sends_a_binary_here() {
    let run = fatconf(["bisect", &fixture(LARGE), "--tool", "ptxas"]).exits(2);
    assert!(run.stderr.contains("fatconf repro FILE --save"), "{run:?}");
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn an_unspecified_case_declares_no_coverage() {
    let folder = tempfile::tempdir().unwrap();
    let case = "about: Cut.\nclass: unspecified\nfiles: {k.ptx: '.version 8.8 .target sm_80 .entry k('}\n\
                steps: [{concat: {parts: [k.ptx], output: cut.ptx}}]\nexpect: {}\n";
    let run = fatconf(["repro", "--json", &write(folder.path(), "cut.yaml", case)]).exits(0);
    assert!(!run.stdout.contains(r#""declared": "complete""#), "{run:?}");
}
