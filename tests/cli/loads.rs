use serde_json::json;

use crate::support::{fatconf, fixture, write};

const SM_80_CUBIN: &str = "parameters/size/12.9.86/16";

fn ptx(version: &str, target: &str) -> String {
    format!(".version {version}\n.target {target}\n.address_size 64\n.entry scale() {{ ret; }}\n")
}

#[test]
fn ptx_that_is_too_new_names_both_versions_the_driver_and_the_kernel() {
    let folder = tempfile::tempdir().unwrap();
    let file = write(folder.path(), "k.ptx", ptx("8.8", "sm_86"));
    let run = fatconf(["loads", &file, "--gpu", "8.6", "--driver", "550"]).exits(1);
    for words in [
        "error 222",
        "PTX 8.8",
        "8.4",
        "575.51.03",
        "scale",
        "prediction",
    ] {
        assert!(run.stdout.contains(words), "{words}: {}", run.stdout);
    }
    let json = fatconf(["loads", &file, "--gpu", "sm_86", "--cuda", "12.9", "--json"])
        .exits(0)
        .json();
    assert_eq!(
        (&json["verdict"], &json["error"]),
        (&json!("jit"), &json!(null))
    );
    assert_eq!(json["modules"][0]["chosen"]["target"], "sm_86");
}

#[test]
fn several_gpus_give_the_worst_verdict() {
    let file = fixture(SM_80_CUBIN);
    let json = fatconf(["loads", &file, "--gpu", "8.0,86,9.0", "--json"])
        .exits(1)
        .json();
    assert_eq!(
        (&json["verdict"], &json["error"]),
        (&json!("fails"), &json!(209))
    );
    let verdicts = [0, 1, 2].map(|index| json["gpus"][index]["verdict"].clone());
    assert_eq!(verdicts, ["cubin", "cubin", "fails"]);
    assert_eq!(json["modules"][2]["gpu"], "9.0");
    assert_eq!(json["modules"][2]["kernels"], json!(["k"]));
}

#[test]
fn without_a_gpu_there_is_a_table_of_oldest_drivers() {
    let run = fatconf(["loads", &fixture("parameters/packed/zstd")]).exits(0);
    let rows = Vec::from_iter(
        run.stdout
            .lines()
            .map(|row| Vec::from_iter(row.split_whitespace())),
    );
    assert!(rows.contains(&vec!["8.6", "cubin", "-", "550", "1", "cubin"]));
    assert!(rows.contains(&vec!["9.0", "fails", "209", "-", "1", "fails"]));
}

#[test]
fn each_container_is_judged_alone() {
    let folder = tempfile::tempdir().unwrap();
    let read = |codec| std::fs::read(fixture(&format!("parameters/packed/{codec}"))).unwrap();
    let file = write(
        folder.path(),
        "two.fatbin",
        [read("lz4"), read("zstd")].concat(),
    );
    let json = fatconf(["loads", &file, "--gpu", "8.0", "--driver", "535", "--json"])
        .exits(1)
        .json();
    let verdicts = [0, 1].map(|index| json["modules"][index]["verdict"].clone());
    assert_eq!(verdicts, ["cubin", "fails"]);
    assert_eq!(json["error"], 200);
}

#[test]
fn no_cut_of_a_fatbinary_gets_a_verdict_that_it_loads() {
    let folder = tempfile::tempdir().unwrap();
    let whole = std::fs::read(fixture("parameters/packed/lz4")).unwrap();
    for length in [16, 40, 100, whole.len() - 16] {
        let file = write(folder.path(), "cut.fatbin", &whole[..length]);
        let json = fatconf(["loads", &file, "--gpu", "8.0,9.0", "--json"])
            .exits(0)
            .json();
        assert_eq!(json["verdict"], "unknown", "{length} bytes");
    }
}

#[test]
fn a_file_without_declared_code_is_unknown_until_hidden_code_is_asked_for() {
    let file = fixture("hidden/ptx-text/c-strings");
    let verdict = |more: &[&str]| {
        let run = fatconf([&["loads", &file, "--gpu", "9.0", "--json"], more].concat());
        run.exits(0).json()["verdict"].clone()
    };
    assert_eq!([verdict(&[]), verdict(&["--hidden"])], ["unknown", "jit"]);
}

#[test]
fn a_mistaken_gpu_or_driver_is_a_usage_error() {
    let file = fixture(SM_80_CUBIN);
    for (option, value) in [("--gpu", "A100"), ("--driver", "12.4"), ("--cuda", "550")] {
        let run = fatconf(["loads", &file, option, value]).exits(2);
        assert!(run.stderr.contains(value), "{}", run.stderr);
    }
}
