//! `fatconf check` with the real cuobjdump, on each kind of input that it refuses or overlooks.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use fatconf::suite::oracle::RELEASE;
use fatconf_producers::{Pin, Recipe, Tool, Toolbox, Trust};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Run, command, fatconf, root, write};

const LARGE: &str = ".version 8.8\n.target sm_80\n.address_size 64\n\
                     .visible .entry k(.param .align 4 .b8 blob[20000]) { ret; }\n";
const OLD: &str = ".version 7.8\n.target sm_35\n.address_size 64\n.visible .entry old() { ret; }\n";
const TEXTURE: &str = ".version 7.8\n.target sm_70\n.address_size 64\n\
    .visible .entry t(.param .texref tx, .param .u64 out) {\n\
    .reg .f32 f<4>; .reg .b32 r; .reg .b64 a; mov.b32 r, 1;\n\
    tex.1d.v4.f32.s32 {f0, f1, f2, f3}, [tx, {r}];\n\
    ld.param.u64 a, [out]; st.global.f32 [a], f0; ret; }\n";

/// The facts about the parameters of `LARGE`. Its PTX lacks the kind of record.
const OF_CUBIN: u64 = 8;
const OF_PTX: u64 = 7;

fn toolbox() -> Toolbox {
    let toolbox = Toolbox::from_env().unwrap();
    toolbox.with_worker(env!("CARGO_BIN_EXE_fatconf"))
}

fn pack(output: &str, add: Value) -> Value {
    json!({"nvfatbin": {"version": "13.4.92", "add": add, "output": output}})
}

/// Builds `steps`, which can use `k.cubin` and `k.fatbin` with that cubin and its PTX.
fn build(steps: Value) -> Vec<u8> {
    let ptxas = json!({"version": "12.9.86", "input": "k.ptx", "arch": 80, "output": "k.cubin"});
    let entries = json!([{"cubin": "k.cubin", "arch": 80}, {"ptx": "k.ptx", "arch": 80}]);
    let mut all = vec![json!({"ptxas": ptxas}), pack("k.fatbin", entries)];
    all.extend(steps.as_array().unwrap().iter().cloned());
    let files = json!({"k.ptx": LARGE, "old.ptx": OLD, "texture.ptx": TEXTURE});
    let recipe: Recipe = serde_json::from_value(json!({"files": files, "steps": all})).unwrap();
    let built = recipe.build(&toolbox(), Trust::Untrusted);
    built.unwrap().into_bytes()
}

/// The result for what the steps build, on which both releases must agree with the analyser.
fn check(steps: Value) -> Value {
    let folder = TempDir::new().unwrap();
    let file = write(folder.path(), "an input", build(steps));
    let from_file = fatconf(["check", "--json", &file]).exits(0).json();
    let mut piped = command();
    piped.args([
        "check",
        "--json",
        "--cuobjdump",
        "13.5.76",
        "--jobs",
        "1",
        "-",
    ]);
    let piped = Run::of(piped.stdin(File::open(&file).unwrap()));
    let (result, piped) = (&from_file["inputs"][0], piped.exits(0).json());
    assert_eq!(result["topics"], piped["inputs"][0]["topics"]);
    result.clone()
}

fn agreed(result: &Value, topic: &str) -> u64 {
    result["topics"][topic]["agreed"].as_u64().unwrap_or(0)
}

fn methods(result: &Value) -> Vec<&str> {
    let workarounds = result["workarounds"].as_array().unwrap().iter();
    workarounds
        .map(|it| it["method"].as_str().unwrap())
        .collect()
}

fn host(format: &str, section: &str, output: &str) -> Value {
    let sections = json!([{"name": section, "parts": ["k.fatbin", {"zeros": 24}]}]);
    json!({format: {"sections": sections, "output": output}})
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_wheel_is_opened_and_its_windows_files_are_carved() {
    let result = check(json!([
        host("elf", ".nv_fatbin", "k.so"),
        host("pe", ".nv_fatbin", "k.dll"),
        host("coff", ".nv_fatbin", "k.obj"),
        {"ar": {"members": ["k.obj"], "format": "msvc", "output": "k.lib"}},
        {"zip": {"members": ["k.so", "k.dll", "k.lib", "k.cubin", "k.ptx"], "output": "k.whl"}},
    ]));
    assert_eq!(result["workarounds"][0]["members"], json!(["k.dll"]));
    assert!(methods(&result).iter().all(|&it| it == "carved_sections"));
    assert_eq!(agreed(&result, "payloads"), 7);
    assert_eq!(agreed(&result, "parameters"), 4 * (OF_CUBIN + OF_PTX));
    assert_eq!(result["handed_alone"], 0);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn an_archive_may_repeat_a_name_and_have_its_sections_in_any_order() {
    let sections = json!([
        {"name": "__nv_relfatbin", "parts": ["ptx.fatbin"]},
        {"name": ".nv_fatbin", "parts": ["k.fatbin"]},
    ]);
    let result = check(json!([
        pack("ptx.fatbin", json!([{"ptx": "k.ptx", "arch": 80}])),
        {"elf": {"sections": sections, "type": "object", "output": "k.o"}},
        {"ar": {"members": ["k.o", "k.o"], "output": "k.a"}},
    ]));
    assert_eq!(methods(&result), [""; 0]);
    assert_eq!(agreed(&result, "payloads"), 6);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn an_archive_member_may_have_a_path_for_a_name() {
    let sections = json!([{"name": ".nv_fatbin", "parts": ["k.fatbin"]}]);
    let members = json!([{"name": "build/objects/kernels.o", "file": "k.o"}, "k.o"]);
    let result = check(json!([
        {"elf": {"sections": sections, "type": "object", "output": "k.o"}},
        {"ar": {"members": members, "output": "k.a"}},
    ]));
    assert_eq!(agreed(&result, "payloads"), 4);
    assert_eq!(result["files"][0]["members"][0], "build/objects/kernels.o");
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn an_entry_for_sm_35_costs_only_itself() {
    let entries = json!([{"ptx": "old.ptx", "arch": 35}, {"cubin": "k.cubin", "arch": 80}]);
    let result = check(json!([pack("old.fatbin", entries)]));
    assert_eq!(methods(&result), ["carved_sections"]);
    assert_eq!(result["workarounds"][0]["blanked_entries"], 1);
    assert_eq!(result["topics"]["entries"]["not_compared"], 1);
    // ptxas still compiles the old PTX: no bytes, a count of 0, an empty list and none hidden.
    assert_eq!(agreed(&result, "parameters"), OF_CUBIN + 4);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn an_entry_that_stops_the_walk_is_blanked_so_that_it_goes_on() {
    let at = json!({"find": {"hex": "28 b5 2f fd"}});
    let result = check(json!([
        {"patch": {"input": "k.fatbin", "at": at, "write": {"u8": 0}, "output": "bad.fatbin"}},
        {"concat": {"parts": ["bad.fatbin", "bad.fatbin", "k.fatbin"], "output": "all.fatbin"}},
    ]));
    assert_eq!(methods(&result), ["carved_sections"]);
    assert_eq!(result["workarounds"][0]["blanked_entries"], 2);
    assert_eq!(agreed(&result, "payloads"), 4);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn hidden_containers_and_cubins_are_compared() {
    let parts = json!(["k.fatbin", {"zeros": 5}, "k.zst"]);
    let result = check(json!([
        {"zstd": {"input": "k.cubin", "output": "k.zst"}},
        {"elf": {"sections": [{"name": ".rodata", "parts": parts}], "output": "k.so"}},
    ]));
    assert_eq!(methods(&result), ["carved_containers"]);
    assert_eq!(result["handed_alone"], 1);
    assert_eq!(agreed(&result, "parameters"), 2 * OF_CUBIN + OF_PTX);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn what_a_dump_loses_is_asked_for_again() {
    let ptxas =
        json!({"version": "11.8.89", "input": "texture.ptx", "arch": 70, "output": "t.cubin"});
    let same_name = json!({"cubin": "k.cubin", "arch": 80, "id": "same"});
    let entries = json!([{"cubin": "t.cubin", "arch": 70}, same_name, same_name]);
    let result = check(json!([{"ptxas": ptxas}, pack("t.fatbin", entries)]));
    assert_eq!(agreed(&result, "payloads"), 3);
    // Two facts of a cubin and five of its kernel. `-res-usage` never gets past the texture.
    let resources = json!({"agreed": 14, "differed": 0, "not_compared": 7});
    assert_eq!(result["topics"]["resources"], resources);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_damaged_file_is_handed_over_entry_by_entry() {
    let parts = json!(["k.fatbin", "old.ptx", {"align": 8}, "k.fatbin"]);
    let result = check(json!([{"concat": {"parts": parts, "output": "junk.fatbin"}}]));
    assert_eq!(methods(&result), ["single_entries"]);
    assert_eq!(result["handed_alone"], 4);
    assert_eq!(agreed(&result, "payloads"), 4);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn extract_gives_cuobjdumps_bytes_on_nvjpeg() {
    let list = fs::read_to_string(root().join("corpus/shipped.yaml")).unwrap();
    let list: Value = serde_saphyr::from_str(&list).unwrap();
    let mut wheels = list["wheels"].as_array().unwrap().iter();
    let wheel = wheels.find(|wheel| wheel["name"] == "nvjpeg").unwrap();
    let pin: Pin = serde_json::from_value(wheel["pin"].clone()).unwrap();
    let wheel = File::open(toolbox().wheel(&pin).unwrap()).unwrap();
    let [unpacked, ours, theirs] = [(); 3].map(|()| TempDir::new().unwrap());
    let mut wheel = zip::ZipArchive::new(wheel).unwrap();
    wheel.extract(&unpacked).unwrap();
    let library = unpacked.path().join("nvidia/cu13/lib/libnvjpeg.so.13");

    Run::of(
        command()
            .arg("extract")
            .arg(&library)
            .arg("-o")
            .arg(ours.path()),
    )
    .exits(0);
    for option in ["-xelf", "-xptx"] {
        let mut cuobjdump = Command::new(toolbox().fetch(Tool::Cuobjdump, RELEASE).unwrap());
        cuobjdump.args([option, "all"]).arg(&library);
        Run::of(cuobjdump.current_dir(&theirs)).exits(0);
    }
    let theirs = contents(theirs.path());
    assert_eq!(theirs.len(), 121 + 10);
    assert!(contents(ours.path()) == theirs, "the payloads differ");
}

/// The two programs name files differently.
fn contents(folder: &Path) -> Vec<Vec<u8>> {
    let files = fs::read_dir(folder).unwrap();
    let mut contents: Vec<_> = (files.map(|it| fs::read(it.unwrap().path()).unwrap())).collect();
    contents.sort();
    contents
}
