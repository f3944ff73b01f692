//! The scoreboard with the real readers, on one cubin under each codec.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

#[test]
#[ignore = "needs Python, NVIDIA's tools and the readers"]
fn the_adapters_relay_right_and_wrong_answers() {
    let folder = tempfile::tempdir().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_xtask"))
        .args(["scoreboard", "parameters/packed", "--json", "--output"])
        .arg(folder.path())
        .output()
        .unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{stderr}");

    let board: Value = serde_json::from_slice(&output.stdout).unwrap();
    let row = |reader: &Value| {
        let fixtures = reader["results"]["fixtures"].as_array().unwrap();
        let results = Vec::from_iter(fixtures.iter().map(|fixture| &fixture["result"]));
        json!([reader["name"], results])
    };
    let rows = Value::from_iter(board["readers"].as_array().unwrap().iter().map(row));
    // No codec, LZ4 and zstd. The cubin's V2 parameter is too new for cuda_parsers.
    let expected = json!([
        ["fatconf", ["pass", "pass", "pass"]],
        ["cuobjdump", ["pass", "pass", "pass"]],
        ["cubloaty", ["pass", "pass", "pass"]],
        ["cudabom", ["pass", "wrong", "wrong"]],
        ["fatbinary", ["pass", "pass", "wrong"]],
        ["cuda_parsers", ["crash", "crash", "crash"]],
        [
            "llvm-readobj",
            ["unsupported", "unsupported", "unsupported"]
        ],
        ["tinygrad", ["unsupported", "unsupported", "unsupported"]],
    ]);
    assert_eq!(rows, expected);

    let level = |reader: &Value| reader["results"]["level"].clone();
    let levels = Value::from_iter(board["readers"].as_array().unwrap().iter().map(level));
    let expected = json!([
        "full",
        "resources",
        "kernels",
        "entries",
        "entries",
        null,
        null,
        null
    ]);
    assert_eq!(levels, expected);

    let written = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(written("scoreboard.json").as_bytes(), output.stdout);
    assert!(written("scoreboard.html").contains("cuda_parsers 0.1.0"));
}

#[test]
#[ignore = "needs Python, LLVM and the readers"]
fn the_readers_of_bare_cubins_show_their_faults() {
    for (reader, filter) in [
        ("llvm-readobj", "target/ptxas-12-abi7"),
        ("tinygrad", "resources/"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let output = Command::new(env!("CARGO_BIN_EXE_xtask"))
            .args([
                "scoreboard",
                filter,
                "--reader",
                reader,
                "--json",
                "--output",
            ])
            .arg(folder.path())
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        let board: Value = serde_json::from_slice(&output.stdout).unwrap();
        let column = &board["readers"][0];
        assert_eq!(column["faults"][0]["shown"], true, "{reader}");
        assert!(
            column["results"]["summary"]["pass"].as_u64() > Some(0),
            "{reader}"
        );
    }
}
