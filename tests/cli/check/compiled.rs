//! The real compilers as oracles, in `check`, `repro` and `corpus regen`.

use std::fs;

use fatconf::suite::oracle::RELEASE;
use fatconf_producers::{Tool, Toolbox};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::small_corpus::SmallCorpus;
use crate::support::{Run, command, fatconf, fixture, write};

const HEADER: &str = ".version 7.8\n.target sm_80\n.address_size 64\n";

fn check(ptx: &str, status: i32) -> Value {
    let folder = TempDir::new().unwrap();
    let file = write(folder.path(), "k.ptx", ptx);
    fatconf(["check", "--json", &file]).exits(status).json()["inputs"][0].take()
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn ptx_is_compared_without_what_ptxas_adds() {
    let divides = ".visible .func divide() { .reg .u64 q; div.u64 q, q, q; st.global.u64 [q], q; ret; }\n\
        .visible .func other();\n.alias other, divide;\n\
        .entry k(.param .u8 a, .param .u64 b) .maxnreg 40 { call divide; ret; }\n";
    let result = check(&format!("{HEADER}{divides}"), 0);
    let ptxas = json!([{"tool": "ptxas", "version": "13.5.37", "compiled": 1, "refused": 0}]);
    assert_eq!(result["compilers"], ptxas);
    // Both kinds of thread bound, the cluster and the limit on registers.
    assert_eq!(result["topics"]["launch_bounds"]["agreed"], 4);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_file_saved_on_windows_is_compared_like_a_clean_one() {
    let clean = format!("{HEADER}.entry k(.param .u8 a) {{ ret; }}\n");
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    assert_eq!(check(&saved, 0)["agreed"], check(&clean, 0)["agreed"]);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn an_older_release_takes_what_the_newest_refuses() {
    let result = check(
        &format!("{}.entry k() {{ ret; }}\n", HEADER.replace("64", "32")),
        0,
    );
    assert_eq!(result["compilers"][0]["version"], "11.8.89");
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_refusal_is_shown_and_is_no_agreement() {
    let result = check(&format!("{HEADER}.entry k() {{ nonsense; }}\n"), 2);
    assert_eq!(result["verdict"], "nothing_compared");
    let reasons = result["reasons"].to_string();
    assert!(
        reasons.contains("ptxas 13.5.37 refuses") && reasons.contains("line 4"),
        "{reasons}"
    );
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn without_a_compiler_cuobjdump_alone_decides() {
    let toolbox = Toolbox::from_env().unwrap();
    let pin = &toolbox
        .pins()
        .release(Tool::Cuobjdump, RELEASE)
        .unwrap()
        .pins[0];
    let (wheel, cache) = (toolbox.wheel(pin).unwrap(), TempDir::new().unwrap());
    let mut command = command();
    command.args(["check", &fixture("target/synonym/sm_80")]);
    command
        .env("FATCONF_OFFLINE", "1")
        .env("FATCONF_CACHE", cache.path());
    let run = Run::of(command.env("FATCONF_WHEELS", wheel.parent().unwrap())).exits(0);
    assert!(run.stdout.contains("no compiler could be asked"), "{run:?}");
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn repro_shows_the_kernels_of_scrambled_lto_ir() {
    let run = fatconf(["repro", "kinds/lto-ir/13.4.92/compressed", "--json"]).exits(0);
    let rows = run.json()["fixtures"][0]["rows"].take();
    let row =
        json!({"path": "objects.0.kernels.0.parameters.0.size", "differs": false, "compiler": 8});
    assert!(rows.as_array().unwrap().contains(&row), "{rows:#}");
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_corpus_without_compilers_recordings_gets_them_only_when_asked() {
    let small = SmallCorpus::new();
    let id = "target/synonym/sm_80";
    let (lock, file) = (
        small.path.join("lock.json"),
        small.path.join(format!("recordings/{id}.compiled")),
    );
    let with_recording = fs::read(&lock).unwrap();
    let mut old: Value = serde_json::from_slice(&with_recording).unwrap();
    let entry = old["fixtures"][id].as_object_mut().unwrap();
    entry.shift_remove("compiled");
    let tools = entry["tools"].as_object_mut().unwrap();
    tools.retain(|wheel, _| wheel.ends_with(" 13.4.92"));
    fs::write(&lock, format!("{old:#}\n")).unwrap();
    fs::remove_file(&file).unwrap();

    let regen = |option| {
        fatconf([
            "corpus",
            "regen",
            id,
            option,
            "--corpus",
            small.path.to_str().unwrap(),
        ])
    };
    regen("--check").exits(0);
    regen("--compilers").exits(0);
    assert!(file.is_file() && fs::read(&lock).unwrap() == with_recording);
}
