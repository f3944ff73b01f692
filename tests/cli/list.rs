//! `fatconf list`

use std::fs;

use serde_json::json;

use crate::support::{fatconf, fixture, write};

#[test]
fn a_listing_unpacks_nothing_and_claims_nothing_about_payloads() {
    let folder = tempfile::tempdir().unwrap();
    let mut fatbin = fs::read(fixture("parameters/packed/zstd")).unwrap();
    let frame = fatbin
        .windows(4)
        .position(|bytes| bytes == b"\x28\xb5\x2f\xfd")
        .unwrap();
    fatbin[frame] = 0;
    let path = write(folder.path(), "k.fatbin", fatbin);
    fatconf(["inspect", "--strict", &path]).exits(1);

    let listing = fatconf(["list", "--json", &path]).exits(0).json();
    let object = &listing["objects"][0];
    assert_eq!(
        [&object["kind"], &object["target"], &object["compression"]],
        ["cubin", "sm_80", "zstd"]
    );
    assert!(object.get("kernels").is_none() && object.get("inspection").is_none());
    assert_eq!(
        listing["coverage"],
        json!({"entries": "complete", "search": "whole"})
    );
}

#[test]
fn damaged_headers_show_in_a_listing() {
    let folder = tempfile::tempdir().unwrap();
    let fatbin = fs::read(fixture("parameters/packed/none")).unwrap();
    let run = fatconf(["list", &write(folder.path(), "cut.fatbin", &fatbin[..200])]).exits(0);
    assert!(
        run.stdout.contains("truncated") && run.stdout.contains("Entries partial"),
        "{run:?}"
    );
}
