//! The table of attributes, against the names that `cargo xtask sweep --record` took from cuobjdump.

use fatconf::analyser::attribute_name;
use fatconf::report::Code;
use serde_json::Value;

use crate::support::{CUBIN, codes, inspect};

/// Producers write these, and cuobjdump has no name for them.
const UNNAMED: [u8; 6] = [0x2a, 0x30, 0x35, 0x5a, 0x5f, 0x67];
/// The header of `EXIT_INSTR_OFFSETS` with its four bytes, which nothing in the report depends on.
const SPARE_RECORD: [u8; 4] = [0x04, 0x1c, 4, 0];

fn recorded_names() -> Vec<Option<String>> {
    let recording: Value =
        serde_json::from_str(include_str!("../../corpus/attributes.json")).unwrap();
    let name = |id: u8| {
        recording["names"][format!("{id:#04x}")]
            .as_str()
            .map(str::to_owned)
    };
    (0..=u8::MAX).map(name).collect()
}

fn with_spare_record_as(id: u8) -> Vec<u8> {
    let mut cubin = CUBIN.to_vec();
    let record = cubin
        .windows(4)
        .position(|bytes| bytes == SPARE_RECORD)
        .unwrap();
    cubin[record + 1] = id;
    cubin
}

#[test]
fn every_id_has_the_name_that_cuobjdump_gives_it() {
    for (id, name) in (0..=u8::MAX).zip(recorded_names()) {
        assert_eq!(attribute_name(id), name.as_deref(), "{id:#04x}");
    }
}

#[test]
fn exactly_the_other_ids_are_unknown_and_kept_raw() {
    for (id, name) in (0..=u8::MAX).zip(recorded_names()) {
        let report = inspect(with_spare_record_as(id));
        let is_unknown = name.is_none() && !UNNAMED.contains(&id);
        assert_eq!(
            codes(&report) == [Code::UnknownAttribute],
            is_unknown,
            "{id:#04x}"
        );
        if is_unknown {
            let kept = &report.objects[0].cubin.as_ref().unwrap().unknown_records;
            assert!(
                kept[0].raw.starts_with(&format!("04{id:02x}0400")),
                "{kept:?}"
            );
        }
    }
}

#[test]
fn a_value_that_is_read_must_have_its_length() {
    // These have 8 or 12 bytes, and the spare record has 4, as MAX_CLUSTER_RANK does.
    for id in [0x05, 0x0a, 0x10, 0x12, 0x17, 0x2f, 0x3d, 0x45] {
        assert_eq!(
            codes(&inspect(with_spare_record_as(id))),
            [Code::MalformedAttribute],
            "{id:#04x}"
        );
    }
    assert_eq!(codes(&inspect(with_spare_record_as(0x3f))), []);

    let mut cubin = CUBIN.to_vec();
    let eight_bytes = cubin
        .windows(4)
        .position(|bytes| bytes == [0x04, 0x11, 8, 0])
        .unwrap();
    cubin[eight_bytes + 1] = 0x3f;
    assert_eq!(codes(&inspect(cubin)), [Code::MalformedAttribute]);
}
