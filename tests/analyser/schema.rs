//! The committed schema and the manual keep up with the report's types.

use std::{env, fs};

use fatconf::report::{Code, json_schema};

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs");

#[test]
fn the_committed_schema_is_current() {
    let path = format!("{DOCS}/report.schema.json");
    let current = format!("{:#}\n", json_schema());
    if env::var_os("BLESS").is_some() {
        fs::write(&path, &current).unwrap();
    }
    let committed = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(
        committed == current,
        "{path} is out of date: run `BLESS=1 cargo test`"
    );
}

#[test]
fn the_manual_describes_every_limitation_code() {
    let page = fs::read_to_string(format!("{DOCS}/report.md")).unwrap();
    for code in Code::ALL {
        assert!(
            page.contains(&format!("| `{code}` |")),
            "docs/report.md lacks {code}"
        );
    }
}
