//! Damage in one header costs only its entry, and `list` tells the truth about what it skips.

use std::ops::ControlFlow;

use fatconf::analyser::Options;
use fatconf::report::{Code, Compression, Report};

use crate::support::{CUBIN, FATBIN, codes, fixtures, inspect, kernel_names};

const CONTAINER_HEADER: usize = 16;
const ENTRY_HEADER: usize = 64;
const ENTRY: &[u8] = FATBIN.split_at(CONTAINER_HEADER).1;

fn container_of(entries: &[u8]) -> Vec<u8> {
    [&FATBIN[..8], &(entries.len() as u64).to_le_bytes(), entries].concat()
}

/// The offsets of the objects whose kernel was read.
fn readable(report: &Report) -> Vec<usize> {
    let whole = report
        .objects
        .iter()
        .filter(|object| object.kernels.is_some());
    whole
        .map(|object| object.entry.location.offset as usize)
        .collect()
}

/// Each byte of `range` changed in a low bit, in a middle one, and in all.
fn damaged(bytes: &[u8], range: std::ops::Range<usize>) -> impl Iterator<Item = (usize, Report)> {
    range.flat_map(move |at| {
        [0x01, 0x10, 0xff].map(|mask| {
            let mut bytes = bytes.to_vec();
            bytes[at] ^= mask;
            (at, inspect(bytes))
        })
    })
}

#[test]
fn damage_in_an_entry_header_spares_its_neighbours() {
    let [first, middle, last] = [0, 1, 2].map(|index| CONTAINER_HEADER + index * ENTRY.len());
    for (at, report) in damaged(
        &container_of(&ENTRY.repeat(3)),
        middle..middle + ENTRY_HEADER,
    ) {
        let readable = readable(&report);
        assert!(
            readable.contains(&first) && readable.contains(&last),
            "byte {at}: {readable:?}"
        );
        assert!(
            readable.contains(&middle) || !report.coverage.is_complete(),
            "byte {at}"
        );
    }
}

#[test]
fn damage_in_a_container_header_costs_no_entry() {
    let entries = [0, 1, 2].map(|index| CONTAINER_HEADER + index * FATBIN.len());
    for (at, report) in damaged(&FATBIN.repeat(3), FATBIN.len()..entries[1]) {
        assert_eq!(readable(&report), entries, "byte {at}");
        assert!(!report.coverage.is_complete(), "byte {at}");
    }
}

#[test]
fn a_size_that_swallows_the_next_entry_loses_neither() {
    let mut fatbin = container_of(&ENTRY.repeat(3));
    let stored_size = &mut fatbin[CONTAINER_HEADER + 8..][..8];
    let own = u64::from_le_bytes(stored_size.try_into().unwrap());
    stored_size.copy_from_slice(&(own + ENTRY.len() as u64).to_le_bytes());
    let report = inspect(fatbin);
    assert_eq!(codes(&report), [Code::Truncated]);
    assert_eq!(kernel_names(&report), ["k"; 3]);
}

#[test]
fn zeros_may_end_a_container_but_not_part_its_entries() {
    assert_eq!(
        codes(&inspect(container_of(&[ENTRY, &[0; 72]].concat()))),
        []
    );
    let report = inspect(container_of(&[ENTRY, &[0; 8], ENTRY].concat()));
    assert_eq!(codes(&report), [Code::UnaccountedBytes]);
    assert_eq!(kernel_names(&report), ["k"; 2]);
}

#[test]
fn a_cut_cubin_keeps_the_target_of_its_header() {
    let report = inspect(&CUBIN[..100]);
    assert_eq!(
        report.objects[0].payload_target,
        Some("sm_80".parse().unwrap())
    );
    assert_eq!(report.objects[0].kernels, None);
}

#[test]
fn a_listing_has_the_entries_of_the_report() {
    for (name, source) in fixtures() {
        let report = source.inspect(&Options::default());
        let mut objects = report.objects.into_iter();
        source.list(&Options::default(), |listed| {
            let mut entry = objects.next().unwrap().entry;
            // The start of a frame may not settle the suffix.
            let is_bare_frame = entry.header.is_none() && entry.compression == Compression::Zstd;
            if is_bare_frame && listed.entry.target.is_none() {
                entry.target = None;
            }
            assert_eq!(listed.entry, entry, "{name}");
            ControlFlow::Continue(())
        });
        assert_eq!(objects.len(), 0, "{name}");
    }
}

/// No case holds this, since the two pinned cuobjdump releases disagree on it.
#[test]
fn a_member_of_a_group_has_no_packing_of_its_own() {
    let group = include_bytes!("../../corpus/fixtures/container/lone-member/nvfatbin.fatbin");
    let flags = inspect(group).objects[0].entry.location.offset as usize + 40;
    for flag in [0x2000_u32, 0x8000, 0x1_0000] {
        let mut group = group.to_vec();
        for (byte, bits) in group[flags..].iter_mut().zip(flag.to_le_bytes()) {
            *byte |= bits;
        }
        assert_eq!(codes(&inspect(group)), [Code::MalformedEntry], "{flag:#x}");
    }
}
