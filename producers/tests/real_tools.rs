//! Steps on NVIDIA's real tools. Every test is ignored unless asked for.

use fatconf_producers::process::ScratchDir;
use fatconf_producers::{BuildError, Built, Recipe, Settings, Tool, Toolbox, Trust};
use libtest_mimic::{Arguments, Trial};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(Trial::test(stringify!($test), || Ok($test())).with_ignored_flag(true)),*]
    };
}

fn main() -> std::process::ExitCode {
    fatconf_producers::serve_if_worker();
    let trials = trials![
        nvfatbin_and_fatbinary_make_the_known_seed,
        ptxas_makes_the_known_cubin,
        a_librarys_refusal_has_its_words,
        a_librarys_crash_stays_in_the_worker,
        nvrtc_reports_its_log,
        nvrtc_finds_cudas_headers_for_a_stranger,
        nvjitlink_reports_its_log,
        tileiras_refuses_what_is_no_bytecode,
        clang_reads_no_file_outside_a_strangers_case,
        compilers_give_the_same_bytes_from_another_cache,
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

const PTX: &str =
    ".version 8.8\n.target sm_80\n.address_size 64\n.visible .entry kernel() { ret; }\n";

fn build_with(toolbox: &Toolbox, files: Value, steps: Value) -> Result<Vec<u8>, BuildError> {
    let recipe: Recipe = serde_json::from_value(json!({"files": files, "steps": steps})).unwrap();
    recipe.build(toolbox, Trust::Trusted).map(Built::into_bytes)
}

fn build(files: Value, steps: Value) -> Result<Vec<u8>, BuildError> {
    build_with(&Toolbox::from_env().unwrap(), files, steps)
}

fn digest(bytes: Result<Vec<u8>, BuildError>) -> String {
    hex::encode(&Sha256::digest(bytes.unwrap())[..8])
}

#[track_caller]
fn refusal(result: Result<Vec<u8>, BuildError>) -> String {
    match result {
        Err(BuildError::Refused(failure)) => failure.message,
        other => panic!("not a refusal: {other:?}"),
    }
}

fn pack(packer: &str, version: &str, entry: Value) -> Value {
    let options = ["-64", "-compress=false"];
    json!({packer: {"version": version, "options": options, "add": [entry], "output": "k.fatbin"}})
}

fn nvfatbin_and_fatbinary_make_the_known_seed() {
    for packer in ["nvfatbin", "fatbinary"] {
        let step = pack(
            packer,
            "13.4.92",
            json!({"ptx": "k.ptx", "arch": 80, "id": "kernel"}),
        );
        assert_eq!(
            digest(build(json!({"k.ptx": PTX}), json!([step]))),
            "2f73171231020ade"
        );
    }
}

fn nvjitlink_reports_its_log() {
    let source = PTX.replace(".visible", ".extern .func absent();\n.visible");
    let source = source.replace("ret;", "call absent; ret;");
    let step = json!({"version": "13.4.92", "inputs": ["k.ptx"], "arch": 80, "output": "k.cubin"});
    let words = refusal(build(
        json!({"k.ptx": source}),
        json!([{"nvjitlink": step}]),
    ));
    assert!(words.contains("absent"), "{words}");
}

fn tileiras_refuses_what_is_no_bytecode() {
    let step = json!({"version": "13.5.37", "input": "k.ptx", "arch": 100, "output": "k.cubin"});
    let words = refusal(build(json!({"k.ptx": PTX}), json!([{"tileiras": step}])));
    assert!(words.contains("bytecode"), "{words}");
}

fn clang_reads_no_file_outside_a_strangers_case() {
    let folder = ScratchDir::new().unwrap();
    let canary = folder.path().join("canary.h");
    std::fs::write(&canary, "extern \"C\" __global__ void canary_text() {}").unwrap();
    let step = json!({"version": "0.17.1", "input": "k.cu", "arch": 80, "output": "k.ptx"});
    let files = json!({"k.cu": format!("#include {canary:?}\n")});
    let recipe = json!({"files": files, "steps": [{"clang": step}]});
    let recipe: Recipe = serde_json::from_value(recipe).unwrap();
    let toolbox = Toolbox::from_env().unwrap();

    let ptx = recipe.build(&toolbox, Trust::Trusted).unwrap().into_bytes();
    assert!(
        String::from_utf8(ptx)
            .unwrap()
            .contains(".entry canary_text")
    );
    let error = recipe.build(&toolbox, Trust::Untrusted).unwrap_err();
    assert!(!error.to_string().contains("canary_text"), "{error}");
}

fn ptxas(arch: &str) -> Value {
    json!({"ptxas": {"version": "12.9.86", "input": "k.ptx", "arch": arch, "output": "k.cubin"}})
}

fn ptxas_makes_the_known_cubin() {
    let source = PTX.replace("kernel()", "k(.param .align 4 .b8 blob[20000])");
    let cubin = build(json!({"k.ptx": source}), json!([ptxas("sm_80")]));
    assert_eq!(digest(cubin), "6daac86a7837c1be");
}

fn a_librarys_refusal_has_its_words() {
    for (entry, words) in [
        (
            json!({"ptx": "k.ptx", "arch": "sm_80"}),
            "nvFatbinAddPTX returned 9: ",
        ),
        (
            json!({"tile_ir": "k.ptx"}),
            "this version has no nvFatbinAddTileIR",
        ),
    ] {
        let step = pack("nvfatbin", "12.9.82", entry);
        let message = refusal(build(json!({"k.ptx": PTX}), json!([step])));
        assert!(message.starts_with(words), "{message}");
    }
}

fn a_librarys_crash_stays_in_the_worker() {
    let wild_e_shoff =
        json!({"input": "k.cubin", "at": 40, "write": {"u64": 1_u64 << 46}, "output": "k.cubin"});
    let add = pack(
        "nvfatbin",
        "13.4.92",
        json!({"cubin": "k.cubin", "arch": 100}),
    );
    let result = build(
        json!({"k.ptx": PTX}),
        json!([ptxas("sm_100"), {"patch": wild_e_shoff}, add]),
    );
    assert!(matches!(result, Err(BuildError::Crashed(_))), "{result:?}");
}

fn nvrtc_finds_cudas_headers_for_a_stranger() {
    let source = "#include <cstdint>\n#include <stdio.h>\n#include <cuda_runtime.h>\n#include <cuda_bf16.h>\n\
                  #include <cooperative_groups.h>\n#include <mma.h>\n\
                  extern \"C\" __global__ void k(std::uint16_t a, __nv_bfloat162 b) {}";
    for version in ["12.9.86", "13.4.92"] {
        let step =
            json!({"version": version, "input": "k.cu", "arch": "compute_80", "output": "k.ptx"});
        let recipe = json!({"files": {"k.cu": source}, "steps": [{"nvrtc": step}]});
        let recipe: Recipe = serde_json::from_value(recipe).unwrap();
        let trust = Trust::from(recipe.validate(Trust::Untrusted).is_err());
        let built = recipe.build(&Toolbox::from_env().unwrap(), trust).unwrap();
        assert!(String::from_utf8_lossy(built.bytes()).contains(".align 4 .b8 k_param_1[4]"));
    }
}

fn nvrtc_reports_its_log() {
    let step = json!({"nvrtc": {
        "version": "12.9.86", "input": "k.cu", "headers": ["k.h"], "arch": 80, "output": "k.cubin",
    }});
    let files = json!({"k.cu": "#include \"k.h\"", "k.h": "#error from the header"});
    assert!(refusal(build(files, json!([step]))).contains("from the header"));
}

fn compilers_give_the_same_bytes_from_another_cache() {
    let here = Toolbox::from_env().unwrap();
    let folder = ScratchDir::new().unwrap();
    let mut settings = Settings::new(folder.path().join("another cache"));
    settings.wheels = Some(folder.path().into());
    settings.offline = true;
    for tool in [Tool::Nvcc, Tool::Nvrtc] {
        for pin in here.pins().release(tool, "13.4.92").unwrap().pins {
            std::fs::copy(here.wheel(&pin).unwrap(), folder.path().join(&pin.file)).unwrap();
        }
    }
    let elsewhere = Toolbox::new(settings).unwrap();

    let source = "__global__ void k(int *p) { atomicAdd(p, 1); }";
    let (version, output) = ("13.4.92", "k.o");
    for step in [
        json!({"nvcc": {"version": version, "inputs": ["k.cu"], "options": ["-dc", "-G"], "output": output}}),
        json!({"nvrtc": {"version": version, "input": "k.cu", "arch": 80, "emit": "lto_ir", "output": output}}),
    ] {
        let with = |toolbox| digest(build_with(toolbox, json!({"k.cu": source}), json!([step])));
        assert_eq!(with(&here), with(&elsewhere), "{step}");
    }
}
