use serde_json::json;

use crate::support::{Run, fatconf, fixture, write};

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
    let words = |row: &'static str| Vec::from_iter(row.split(' '));
    assert!(rows.contains(&words("8.6 all 1 of 1 550 1 cubin")));
    assert!(rows.contains(&words("9.0 none 0 of 1 - 1 for other GPUs")));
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

const PACKAGE: &str = "loading/package";

/// Runs `loads` on a file, with options that have no spaces in them.
fn loads(file: &str, options: &str) -> Run {
    fatconf(["loads", file].into_iter().chain(options.split(' ')))
}

#[track_caller]
fn assert_says(run: &Run, texts: &[&str]) {
    for text in texts {
        assert!(run.stdout.contains(text), "{text}: {}", run.stdout);
    }
}

#[test]
fn each_library_of_a_package_is_judged_alone() {
    let json = loads(&fixture(PACKAGE), "--gpu 7.0,8.6,9.0 --driver 550 --json")
        .exits(1)
        .json();
    let supports = |gpus: &serde_json::Value| [0, 1, 2].map(|index| gpus[index]["support"].clone());
    assert_eq!(supports(&json["gpus"]), ["none", "some", "some"]);
    let [old, new] = [0, 1].map(|index| &json["libraries"][index]);
    assert_eq!(old["members"], json!(["libk_cuda12.so"]));
    assert_eq!(supports(&old["gpus"]), ["none", "all", "all"]);
    assert_eq!(supports(&new["gpus"]), ["none", "none", "none"]);
    let counts = ["loading_kernels", "kernels"].map(|key| json["gpus"][1][key].clone());
    assert_eq!(counts, [1, 2]);
}

#[test]
fn what_should_load_comes_before_what_was_built_for_other_gpus() {
    let run = loads(&fixture(PACKAGE), "--gpu 8.6 --driver 550").exits(1);
    let texts = [
        "support some",
        "needs driver 580",
        "fill<float>(float*)",
        "1 for sm_90a",
    ];
    let places = texts.map(|text| run.stdout.find(text).expect(text));
    assert!(places.is_sorted(), "{}", run.stdout);
}

#[test]
fn a_file_or_a_kernel_can_be_left_out() {
    let file = fixture(PACKAGE);
    loads(&file, "--gpu 8.6").exits(1);
    for options in [
        "--member cuda12",
        "--except cuda13",
        "--except hopper()",
        "--except _Z6hopper",
    ] {
        loads(&file, &format!("--gpu 8.6 --strict {options}")).exits(0);
    }
    for gate in ["--strict", "--native", "--require ptx"] {
        let run = loads(&file, &format!("--gpu 8.6 --member cuda11 {gate}")).exits(1);
        assert_says(&run, &["leave no GPU code"]);
    }
}

#[test]
fn a_gate_names_what_is_missing_and_where() {
    let file = fixture(PACKAGE);
    let run = loads(&file, "--require sm_80,ptx").exits(1);
    assert_says(
        &run,
        &[
            "sm_80 is missing, in 1 module",
            "hopper()",
            "ptx is missing, in 3",
            "libk_cuda13.so",
        ],
    );
    for (options, status) in [
        ("--require sm_80,compute_80,ptx", 0),
        ("--require sm_80,ptx --exactly", 0),
        ("--require sm_80 --exactly", 1),
        ("--require sm_86", 1),
        ("--require compute_90", 1),
        ("--gpu 8.6 --native", 0),
        ("--gpu 9.0", 0),
        ("--gpu 9.0 --native", 1),
        ("--native", 2),
        ("--require 80", 2),
    ] {
        loads(&file, &format!("--member cuda12 {options}")).exits(status);
    }
    loads(&file, "--except fill --require sm_90").exits(1);
    let json = loads(&file, "--except fill --require sm_90a --json")
        .exits(0)
        .json();
    assert_eq!(json["breaches"], json!([]));
}

#[test]
fn strict_fails_on_whatever_is_not_known() {
    let folder = tempfile::tempdir().unwrap();
    let whole = std::fs::read(fixture("parameters/packed/lz4")).unwrap();
    let cut = write(
        folder.path(),
        "cut.fatbin",
        [&whole, &whole[..100]].concat(),
    );
    assert_says(
        &loads(&cut, "--gpu 8.0").exits(0),
        &["support unknown", "partial"],
    );
    loads(&cut, "--strict").exits(1);
    loads(&cut, "--require sm_80").exits(1);
    loads(&fixture(SM_80_CUBIN), "--strict --gpu 8.6").exits(0);
    loads(&fixture(SM_80_CUBIN), "--strict --gpu 8.8").exits(1);
    loads(&fixture("hidden/ptx-text/c-strings"), "--strict").exits(1);
}

#[test]
fn a_member_that_was_not_opened_is_not_called_free_of_code() {
    let folder = tempfile::tempdir().unwrap();
    let file = write(
        folder.path(),
        "k.7z",
        [&b"7z\xbc\xaf\x27\x1c\0\x04"[..], &[1; 64]].concat(),
    );
    let run = loads(&file, "--gpu 8.0").exits(0);
    assert_says(&run, &["partial"]);
    assert!(
        !run.stdout.contains("declares no GPU code"),
        "{}",
        run.stdout
    );
}

#[test]
fn a_suffix_on_a_gpu_is_remarked_on_and_one_in_a_cubins_note_is_seen() {
    let file = fixture("loading/spark/sm_120f");
    assert_says(
        &loads(&file, "--gpu sm_120a").exits(0),
        &["suffix of sm_120a", "sm_120f cubin"],
    );
    loads(&file, "--require sm_120f").exits(0);
    loads(&fixture("loading/spark/sm_120"), "--require sm_120f").exits(1);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn compile_asks_the_ptxas_of_the_drivers_release() {
    let invalid = fixture("loading/invalid-body");
    assert_says(&loads(&invalid, "--gpu 8.6").exits(0), &["--compile"]);
    let run = loads(&invalid, "--gpu 8.6 --driver 550 --compile").exits(1);
    assert_says(
        &run,
        &[
            "error 218",
            "ptxas 12.4.131 refuses it: line 4",
            "frobnicate",
        ],
    );
    let run = loads(
        &fixture(PACKAGE),
        "--member cuda12 --gpu 8.0,9.0 --cuda 12.9 --compile --all",
    );
    assert_says(&run.exits(0), &["jit, 2 modules", "as ptxas 12.9.86 did"]);
    let run = loads(&invalid, "--gpu 8.6 --cuda 12.7 --compile").exits(2);
    assert!(
        run.stderr.contains("no ptxas of CUDA 12.7"),
        "{}",
        run.stderr
    );
}
