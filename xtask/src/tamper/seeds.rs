//! The sound files that are changed: a few cubins and fatbinaries of one module.

use fatconf_producers::{Recipe, Toolbox, Trust};
use serde_json::json;

/// A kernel with parameters, bounds and memory of each kind, one without any, and a device function.
const MODULE: &str = "
.version 7.8
.target sm_80
.address_size 64
.visible .global .u32 counter = 7;
.visible .const .u32 table[4] = {1, 2, 3, 4};
.visible .func (.param .u32 result) twice(.param .u32 x) {
    .reg .u32 r;
    ld.param.u32 r, [x];
    add.u32 r, r, r;
    st.param.u32 [result], r;
    ret;
}
.visible .entry work(.param .u64 out, .param .u32 n, .param .u8 flag) .maxntid 64 {
    .shared .u32 tile[16];
    .reg .u32 r;
    .reg .u64 p;
    .param .u32 argument;
    .param .u32 result;
    ld.param.u32 r, [n];
    st.volatile.shared.u32 [tile], r;
    bar.sync 0;
    ld.const.u32 r, [table];
    st.param.u32 [argument], r;
    call (result), twice, (argument);
    ld.param.u32 r, [result];
    ld.param.u64 p, [out];
    st.global.u32 [p], r;
    st.global.u32 [counter], r;
    ret;
}
.visible .entry idle() { ret; }
";

/// Each file's name and bytes.
pub fn build(toolbox: &Toolbox) -> anyhow::Result<Vec<(String, Vec<u8>)>> {
    let cubin = |version: &str, arch: &str, options: &[&str], output: &str| {
        json!({"ptxas": {
            "version": version, "input": "k.ptx", "arch": arch, "options": options, "output": output
        }})
    };
    let fatbinary = |option: &str, output: &str| {
        let entries = json!([
            {"cubin": "abi-7.cubin", "arch": "80", "id": "k"},
            {"ptx": "k.ptx", "arch": "80", "id": "k2", "options": "-O3"},
            {"cubin": "mercury.cubin", "arch": "100"},
        ]);
        json!({"nvfatbin": {
            "version": "13.4.92", "options": [option], "add": entries, "output": output
        }})
    };
    let steps = [
        cubin("12.9.86", "sm_80", &[], "abi-7.cubin"),
        cubin("13.4.92", "sm_90a", &["-c"], "relocatable.cubin"),
        cubin("13.4.92", "sm_100", &[], "mercury.cubin"),
        fatbinary("-compress=false", "raw.fatbin"),
        fatbinary("-compress-mode=speed", "lz4.fatbin"),
        fatbinary("-compress-all", "zstd.fatbin"),
        fatbinary("-concat", "group.fatbin"),
    ];
    let recipe = json!({"files": {"k.ptx": MODULE}, "steps": steps});
    let recipe: Recipe = serde_json::from_value(recipe)?;
    let files = recipe.build(toolbox, Trust::Untrusted)?.files.into_iter();
    Ok(files.filter(|(name, _)| name != "k.ptx").collect())
}
