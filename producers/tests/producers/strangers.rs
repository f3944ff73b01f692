//! What a stranger's recipe may not do.

use fatconf_producers::{BuildError, Recipe, Trust};
use serde_json::{Value, json};

use crate::support::{Machine, assert_says, parse};

fn validate(step: Value, trust: Trust) -> Result<(), BuildError> {
    parse(json!({"files": {"k": ""}, "steps": [step]})).validate(trust)
}

fn ptxas(options: &[&str], input: &str, output: &str) -> Value {
    json!({"ptxas": {"version": "1", "arch": 80, "options": options, "input": input, "output": output}})
}

#[track_caller]
fn assert_forbidden<T: std::fmt::Debug>(result: Result<T, BuildError>, words: &str) {
    assert!(
        matches!(result, Err(BuildError::Forbidden { .. })),
        "{result:?}"
    );
    assert_says(result, words);
}

#[test]
fn allowed_options_pass_in_each_spelling() {
    let options = [
        "-c",
        "-O3",
        "-O",
        "1",
        "--opt-level=2",
        "-m32",
        "-maxrregcount=32",
    ];
    validate(ptxas(&options, "./k", "dir/a b.cubin"), Trust::Untrusted).unwrap();
}

#[test]
fn other_options_are_named() {
    for options in [
        &["--options-file=x"][..],
        &["-optf", "x"],
        &["-o", "x"],
        &["-ox"],
        &["-Ox"],
        &["other.ptx"],
        &["@x"],
        &["-c -o x"],
        &["-c=x"],
        &[""],
    ] {
        let result = validate(ptxas(options, "k", "out"), Trust::Trusted);
        assert_forbidden(
            result,
            &format!("`{}` is not on the allow-list", options[0]),
        );
    }
}

#[test]
fn a_value_cannot_be_an_option_or_a_path() {
    for value in ["-optf", "/x", "..", "a b", "@x", "a,-o"] {
        let result = validate(ptxas(&["-e", value], "k", "out"), Trust::Untrusted);
        assert_forbidden(result, &format!("`{value}`"));
    }
    let dangling = validate(ptxas(&["-e"], "k", "out"), Trust::Untrusted);
    assert_says(dangling, "`-e` needs a value");
}

#[test]
fn forwarded_options_are_checked_too() {
    let options = ["-Xptxas", "-v,-optf=x"];
    let step =
        json!({"nvcc": {"version": "1", "inputs": ["k"], "options": options, "output": "o"}});
    assert_forbidden(validate(step, Trust::Trusted), "`-optf=x`");
}

#[test]
fn paths_stay_in_the_scratch_folder_wherever_they_stand() {
    for name in [
        "../x",
        "/x",
        "a/../../x",
        "~/x",
        "-o",
        "./-o",
        "@x",
        "a,file=b",
        "a\\b",
        ".x",
        "",
    ] {
        let concat = json!({"concat": {"parts": [], "output": "o"}});
        for recipe in [
            json!({"files": {name: ""}, "steps": [concat]}),
            json!({"files": {"k": {"file": name}}, "steps": [concat]}),
            json!({"files": {"k": ""}, "steps": [ptxas(&[], name, "o")]}),
            json!({"files": {"k": ""}, "steps": [ptxas(&[], "k", name)]}),
            json!({"steps": [{"zip": {"members": [name], "output": "o"}}]}),
        ] {
            assert_forbidden(parse(recipe).validate(Trust::Trusted), &format!("`{name}`"));
        }
    }
}

#[test]
fn nvcc_needs_trust() {
    let step = json!({"nvcc": {"version": "1", "input": "k", "output": "o"}});
    assert_forbidden(validate(step.clone(), Trust::Untrusted), "--trust");
    validate(step, Trust::Trusted).unwrap();
}

#[test]
fn nvrtc_needs_trust_only_where_it_cannot_be_confined() {
    let step = json!({"nvrtc": {"version": "1", "input": "k", "arch": 80, "output": "o"}});
    let untrusted = validate(step.clone(), Trust::Untrusted);
    assert_eq!(untrusted.is_ok(), fatconf_process::confinement().is_ok());
    validate(step, Trust::Trusted).unwrap();
}

#[test]
fn nvlink_takes_only_cubins_without_trust() {
    let link = json!({"version": "13.4.92", "inputs": ["k.cubin"], "arch": 80, "output": "o"});
    let recipe = json!({"files": {"k.cubin": "!<thin>\n"}, "steps": [{"nvlink": link}]});
    assert_forbidden(Machine::new().build(recipe), "`k.cubin` is not a cubin");
}

#[test]
fn sizes_and_counts_are_limited() {
    let machine = Machine::new();
    let concat = |parts| json!({"concat": {"parts": parts, "output": "o"}});
    for steps in [
        vec![concat(json!({"zeros": u64::MAX}))],
        vec![concat(json!([{"u8": 1}, {"align": 1_u64 << 40}]))],
        vec![concat(json!({"repeat": {"count": u64::MAX, "text": ""}}))],
        vec![concat(json!([])); 257],
    ] {
        assert_forbidden(machine.build(json!({"steps": steps})), "over the limit");
    }
}

#[test]
fn our_own_steps_count_against_the_time_too() {
    let mut machine = Machine::new();
    machine.settings.build_time = Some(std::time::Duration::ZERO);
    let recipe = json!({"steps": [{"concat": {"parts": {"zeros": 4096}, "output": "o"}}]});
    assert_forbidden(machine.build(recipe), "over the limit of 0 s");
}

#[test]
fn mistakes_are_named() {
    assert_says(
        validate(ptxas(&[], "j", "o"), Trust::Trusted),
        "step 1 (ptxas): `j` is neither",
    );
    assert_says(
        validate(ptxas(&[], "k", "k/o"), Trust::Trusted),
        "cannot both be files",
    );
    for (step, words) in [
        (json!({"ptxsa": {}}), "unknown variant `ptxsa`"),
        (json!({"zstd": {"inptu": "k"}}), "unknown field `inptu`"),
        (
            json!({"truncate": {"at": {"secton": "x"}}}),
            "unknown field `secton`",
        ),
        (
            json!({"concat": {"parts": {"hex": "00", "u8": 1}}}),
            "a piece has one key",
        ),
    ] {
        assert_says(
            serde_json::from_value::<Recipe>(json!({"steps": [step]})),
            words,
        );
    }
}
