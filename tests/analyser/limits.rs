//! Excess is refused with a limitation, and costs nothing else.

use std::ops::ControlFlow;

use fatconf::analyser::limits::{MAX_LIMITATIONS_PER_CODE, MAX_NESTING, MAX_PAYLOAD_BYTES};
use fatconf::analyser::{Options, Source};
use fatconf::report::Code;

use crate::support::{CUBIN, FATBIN, PTX, codes, inspect, kernel_names, zip_of};

/// Of the first entry in a fatbinary.
const UNPACKED_SIZE_AT: usize = 16 + 56;

fn declaring(size: u64) -> Vec<u8> {
    let mut fatbin = FATBIN.to_vec();
    fatbin[UNPACKED_SIZE_AT..][..8].copy_from_slice(&size.to_le_bytes());
    fatbin
}

#[test]
fn nesting_is_followed_up_to_the_limit() {
    let nested = |depth| (0..depth).fold(CUBIN.to_vec(), |inner, _| zip_of(&[("inner", &inner)]));
    let report = inspect(nested(MAX_NESTING));
    assert_eq!((kernel_names(&report), codes(&report)), (vec!["k"], vec![]));
    assert_eq!(
        codes(&inspect(nested(MAX_NESTING + 1))),
        [Code::LimitExceeded]
    );
}

#[test]
fn a_huge_declared_size_costs_one_entry() {
    for size in [MAX_PAYLOAD_BYTES + 1, u64::MAX] {
        let report = inspect([&declaring(size), FATBIN].concat());
        assert_eq!(codes(&report), [Code::LimitExceeded]);
        assert_eq!(report.objects[0].kernels, None);
        assert_eq!(kernel_names(&report), ["k"]);
    }
}

#[test]
fn many_large_payloads_meet_the_limit_for_one_input() {
    let report = inspect(declaring(MAX_PAYLOAD_BYTES).repeat(3));
    let expected = [
        Code::DecompressionFailed,
        Code::DecompressionFailed,
        Code::LimitExceeded,
    ];
    assert_eq!(codes(&report), expected);
}

#[test]
fn repeated_limitations_are_counted_and_not_listed() {
    let kernels = (0..100).map(|n| format!(".entry k{n}(.param .align 32 .b8 a[32]) {{ ret; }}"));
    let report = inspect(PTX.to_owned() + &kernels.collect::<String>());
    let limitations = &report.objects[0].limitations;
    assert_eq!(limitations.len(), MAX_LIMITATIONS_PER_CODE);
    assert!(
        limitations
            .last()
            .unwrap()
            .message
            .ends_with("(and 68 more of this code)")
    );
    assert_eq!(kernel_names(&report).len(), 101);
}

#[test]
fn a_large_member_is_read_through_a_temporary_file() {
    let member = [&vec![0; 5 << 20], CUBIN].concat();
    let report = inspect(zip_of(&[("large", &member)]));
    assert_eq!(report.objects[0].entry.location.offset, 5 << 20);
}

#[test]
fn a_reading_that_is_stopped_is_not_complete() {
    let source = Source::from_bytes("input", FATBIN.repeat(2)).unwrap();
    let summary = source.stream(&Options::default(), |_| (), |()| ControlFlow::Break(()));
    assert!(!summary.coverage.is_complete());
}

#[test]
fn damage_between_entries_names_its_member() {
    let damaged = [FATBIN, b"junk"].concat();
    let report = inspect(zip_of(&[("sound", FATBIN), ("damaged", &damaged)]));
    assert_eq!(codes(&report), [Code::UnaccountedBytes]);
    assert_eq!(report.limitations[0].members, ["damaged"]);
    assert_eq!(report.limitations[0].offset, FATBIN.len() as u64);
}
