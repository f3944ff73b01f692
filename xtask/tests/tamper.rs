//! A few of `cargo xtask tamper`'s changes.

use std::process::Command;

use serde_json::{Value, json};

#[test]
#[ignore = "needs NVIDIA's tools"]
fn no_changed_type_or_identifier_is_contradicted() {
    for only in [
        "abi-7.cubin: section .nv.info: ",
        "raw.fatbin: entry at 16: identifier",
    ] {
        let output = Command::new(env!("CARGO_BIN_EXE_xtask"))
            .args(["tamper", "--json", "--only", only])
            .output()
            .unwrap();
        let totals: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(totals["noticed"].as_u64() > Some(0), "{only}");
        assert_eq!(totals["contradicted"], json!([]), "{only}");
    }
}
