//! A snapshot of what limitations say: the place and the cause.
//!
//! Cases declare the codes. This shows a change of an offset or of the wording to a reviewer.
//! A fixture that is not in the snapshot yet is passed over, so a new case needs no blessing.

use std::collections::BTreeMap;
use std::{env, fs};

use fatconf::analyser::{Options, Source};

use crate::support::{fixtures, root};

#[test]
fn limitations_keep_their_places_and_causes() {
    let describe = |(name, source): (String, Source)| {
        let report = source.inspect(&Options::default());
        let lines = report
            .all_limitations()
            .map(|l| format!("{} at {}: {}", l.code, l.offset, l.message));
        let lines: Vec<_> = lines.collect();
        (name, lines)
    };
    let mut current: BTreeMap<_, _> = fixtures().into_iter().map(describe).collect();
    let path = root().join("tests/analyser/messages.json");
    if env::var_os("BLESS").is_some() {
        current.retain(|_, lines| !lines.is_empty());
        fs::write(
            &path,
            serde_json::to_string_pretty(&current).unwrap() + "\n",
        )
        .unwrap();
    }
    let kept: BTreeMap<String, Vec<String>> =
        serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert!(!kept.is_empty());
    for (name, lines) in &kept {
        assert_eq!(
            current.get(name),
            Some(lines),
            "{name}: if this is right, run `BLESS=1 cargo test`"
        );
    }
}
