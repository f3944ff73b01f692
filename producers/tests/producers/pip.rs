//! The route through pip, against shell scripts that stand in for it.

use std::ffi::OsString;
use std::fs;

use crate::support::{FILE, Machine};

fn script(machine: &Machine, body: &str) -> Vec<OsString> {
    let body = format!("cd \"$0\"; for dest; do :; done; {body}");
    vec![
        "sh".into(),
        "-c".into(),
        body.into(),
        machine.home.path().into(),
    ]
}

/// Records its arguments and requirements, and delivers `bytes` as the wheel.
fn delivering(machine: &Machine, file: &str, bytes: &[u8]) -> Vec<OsString> {
    fs::write(machine.home.path().join("wheel"), bytes).unwrap();
    let record = r#"echo "$@" >asked; cat "$dest/requirements.txt" >>asked"#;
    script(machine, &format!(r#"{record}; cp wheel "$dest/{file}""#))
}

#[track_caller]
fn assert_asked(machine: &Machine, phrases: &[&str]) {
    let asked = fs::read_to_string(machine.home.path().join("asked")).unwrap();
    for phrase in phrases {
        assert!(asked.contains(phrase), "`{phrase}` is not in: {asked}");
    }
}

#[test]
fn the_first_pip_that_exists_is_asked_for_exactly_the_pinned_wheel() {
    let mut machine = Machine::new();
    machine.settings.pip = vec![
        vec![machine.home.path().join("no such pip").into()],
        script(&machine, "echo 'No module named pip' >&2; exit 1"),
        delivering(&machine, FILE, &machine.wheel),
    ];
    machine.assert_fetches();
    let hash = format!(
        "nvidia-cuda-nvcc==99.0.1 --hash=sha256:{}",
        machine.pin.sha256
    );
    let tags = "--platform manylinux1_x86_64 --platform manylinux_2_5_x86_64 --python-version 3 ";
    let strict = "download --no-deps --only-binary=:all:";
    assert_asked(
        &machine,
        &[strict, "--require-hashes", tags, "--abi none", &hash],
    );
}

#[test]
fn a_wheel_of_another_platform_can_be_fetched() {
    let mut machine = Machine::new();
    machine.pin.file = "nvidia_cuda_nvcc-99.0.1-cp311-abi3-win_amd64.whl".into();
    machine.settings.pip = vec![delivering(&machine, &machine.pin.file, &machine.wheel)];
    let path = machine.toolbox().wheel(&machine.pin).unwrap();
    assert_eq!(fs::read(path).unwrap(), machine.wheel);
    let tags = "--platform win_amd64 --python-version 311 --implementation cp --abi abi3";
    assert_asked(&machine, &[tags]);
}

#[test]
fn a_pip_that_goes_wrong_leaves_nothing() {
    let mut machine = Machine::new();
    for (pip, words) in [
        (
            script(&machine, "echo 'ERROR: no match' >&2; exit 1"),
            "status 1\nERROR: no match",
        ),
        (script(&machine, "true"), "saved no such file"),
        (
            delivering(&machine, FILE, b"other"),
            "from pip does not match its pin",
        ),
    ] {
        machine.settings.pip = vec![pip];
        machine.assert_fails_cleanly(words);
    }
}

#[test]
fn settings_for_the_users_projects_are_turned_off() {
    let mut machine = Machine::new();
    let report = "echo $PIP_REQUIRE_VIRTUALENV $PIP_CONSTRAINT >&2; exit 1";
    machine.settings.pip = vec![script(&machine, report)];
    machine.assert_fails_cleanly("false /dev/null");
}
