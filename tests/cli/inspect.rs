//! `fatconf inspect`

use std::fs::{self, File};
use std::process::Stdio;

use fatconf::analyser::{Options, Source};
use serde_json::json;

use crate::support::{Run, command, fatconf, fixture, write};

const TWO_KERNELS: &str = ".version 8.8\n.target sm_90a\n\
    .entry _Z5saxpyifPf(.param .u32 n) { ret; }\n.entry other() { ret; }\n";

#[test]
fn the_streamed_json_equals_the_whole_report() {
    let path = fixture("parameters/packed/lz4");
    let mut options = Options::default();
    options.digests = true;
    options.filter.kernels = vec!["k".into()];
    let report = Source::open(&path).unwrap().inspect(&options);
    let run = fatconf(["inspect", "--json", "--digests", "--kernel", "k", &path]).exits(0);
    assert_eq!(run.json(), serde_json::to_value(report).unwrap());
}

#[test]
fn strict_fails_a_partial_report_only() {
    let partial = fixture("parameters/unknown-record");
    assert!(
        fatconf(["inspect", &partial])
            .exits(0)
            .stdout
            .contains("unknown_attribute")
    );
    fatconf(["inspect", "--strict", &partial]).exits(1);
    fatconf(["inspect", "--strict", &fixture("parameters/packed/zstd")]).exits(0);
}

#[test]
fn what_is_no_known_format_exits_2_and_names_the_file() {
    let folder = tempfile::tempdir().unwrap();
    for (path, cause) in [
        (
            write(folder.path(), "a b.cubin", "hello"),
            "starts with \"hello\"",
        ),
        (write(folder.path(), "empty", ""), "it is empty"),
        (
            write(folder.path(), "wide.ptx", b"\xff\xfe.\0v\0"),
            "UTF-16",
        ),
        (
            folder.path().join("missing").display().to_string(),
            "cannot read",
        ),
    ] {
        let run = fatconf(["inspect", "--json", &path]).exits(2);
        assert!(
            run.stderr.contains(&path) && run.stderr.contains(cause),
            "{run:?}"
        );
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn a_dash_reads_standard_input() {
    let input = File::open(fixture("parameters/packed/zstd")).unwrap();
    let report = Run::of(command().args(["inspect", "--json", "-"]).stdin(input))
        .exits(0)
        .json();
    assert_eq!(report["input"]["path"], "-");
    assert_eq!(report["objects"][0]["kernels"][0]["parameter_bytes"], 20000);
}

#[test]
fn filters_take_targets_and_demangled_names() {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "k.ptx", TWO_KERNELS);
    let objects = |filter: &[&str]| {
        let run = fatconf([&["inspect", "--json", "--demangle", &path], filter].concat());
        run.exits(0).json()["objects"].take()
    };
    let kernels = objects(&["--kernel", "saxpy(int", "--target", "80,9.0"])[0]["kernels"].take();
    assert_eq!(kernels.as_array().unwrap().len(), 1);
    assert_eq!(kernels[0]["demangled"], "saxpy(int, float, float*)");
    assert_eq!(objects(&["--target", "sm_90f"]), json!([]));
    assert_eq!(objects(&["--kernel", "absent"]), json!([]));
}

#[test]
fn a_filter_keeps_an_object_that_may_hide_the_kernel() {
    let run = fatconf([
        "inspect",
        "--json",
        "--kernel",
        "absent",
        &fixture("parameters/unknown-record"),
    ]);
    assert_eq!(run.exits(0).json()["coverage"]["kernels"], "partial");
}

#[test]
fn many_objects_give_a_summary_and_the_same_json_for_any_jobs() {
    let folder = tempfile::tempdir().unwrap();
    let parts = ["lz4", "zstd"]
        .map(|codec| fs::read(fixture(&format!("parameters/packed/{codec}"))).unwrap());
    let path = write(folder.path(), "many.fatbin", parts.concat().repeat(150));
    let summary = fatconf(["inspect", &path]).exits(0).stdout;
    assert!(
        summary.lines().count() < 12 && summary.contains("300 objects, 300 kernels"),
        "{summary}"
    );
    assert!(
        fatconf(["inspect", "--all", &path])
            .exits(0)
            .stdout
            .contains("Object 299:")
    );
    let with_jobs = |jobs| {
        fatconf(["inspect", "--json", "--jobs", jobs, &path])
            .exits(0)
            .stdout
    };
    assert!(with_jobs("1") == with_jobs("5"));
}

#[test]
fn control_codes_in_a_name_do_not_reach_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    let mut cubin = fs::read(fixture("parameters/size/12.9.86/16")).unwrap();
    let name = cubin
        .windows(3)
        .position(|bytes| bytes == b"\0k\0")
        .unwrap();
    cubin[name + 1] = 0x1b;
    let run = fatconf(["inspect", &write(folder.path(), "k.cubin", cubin)]).exits(0);
    assert!(
        run.stdout.contains("\\u{1b}") && !run.stdout.contains('\x1b'),
        "{run:?}"
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let path = fixture("parameters/packed/zstd");
    let run = Run::of(
        command()
            .args(["inspect", &path])
            .stdout(Stdio::from(writer)),
    )
    .exits(0);
    assert_eq!(run.stderr, "");
}

#[test]
fn a_filter_that_matches_nothing_does_not_pass_strict() {
    let file = fixture("loading/package");
    for (filter, status) in [
        (["--target", "sm_90a"], 0),
        (["--target", "sm_100"], 1),
        (["--kernel", "absent"], 1),
    ] {
        for form in ["--json", "--all"] {
            fatconf([&["inspect", &file, "--strict", form], &filter[..]].concat()).exits(status);
        }
    }
}

#[test]
fn kernels_of_all_objects_sort_by_a_resource() {
    let file = fixture("loading/package");
    let text = fatconf(["inspect", &file, "--sort", "parameters"])
        .exits(0)
        .stdout;
    let mut rows = text.lines().filter(|line| line.contains(" sm_"));
    assert!(
        rows.next().unwrap().ends_with("fill<float>(float*)"),
        "{text}"
    );
    assert!(rows.next_back().unwrap().ends_with("hopper()"), "{text}");
    assert!(text.contains("STATIC SHARED"), "{text}");
}

#[test]
fn a_cubin_shows_its_tools_options() {
    let text = fatconf(["inspect", &fixture("loading/spark/sm_120f")])
        .exits(0)
        .stdout;
    assert!(text.contains("options `-arch sm_120f`"), "{text}");
}
