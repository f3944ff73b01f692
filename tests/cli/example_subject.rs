//! The example that docs/subjects.md points to.

use tempfile::TempDir;

use crate::support::{Run, command, root};

const FILE: &str = "subjects/example.py";

#[test]
#[ignore = "needs Python"]
fn the_example_is_right_on_all_that_it_does_not_refuse() {
    let folder = TempDir::new().unwrap();
    let known = folder.path().join("known.yaml");
    let run = |filter, flag| {
        let mut run = command();
        run.current_dir(root())
            .args([
                "run",
                "--json",
                "--subject",
                &format!("python3 {FILE} {{}}"),
            ])
            .args(["--inputs", "fatbin"])
            .args([
                "--fields",
                "objects.kind,objects.compression,objects.target",
            ]);
        Run::of(run.args([filter, flag]).arg(&known))
            .exits(0)
            .json()
    };
    let results = run("", "--write-known-failures");
    assert!(
        results["summary"]["pass"].as_u64() > Some(100),
        "{}",
        results["summary"]
    );
    for fixture in results["fixtures"].as_array().unwrap() {
        match fixture["result"].as_str().unwrap() {
            "pass" | "unsupported" => {}
            "refused" => assert_eq!(fixture["note"], "cannot read an entry of kind 0x100"),
            _ => panic!("{fixture:#}"),
        }
    }
    let again = run("container/lone-member", "--known-failures");
    assert_eq!(again["summary"]["refused"], 1);
}
