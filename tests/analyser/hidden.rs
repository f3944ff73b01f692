//! The search of bytes that declare nothing.

use std::io::Write;
use std::ops::ControlFlow;

use fatconf::analyser::{Options, Source};
use fatconf::report::{Code, Search};

use crate::support::{CUBIN, FATBIN, PTX, codes, inspect, inspect_with, kernel_names, zip_of};

/// A wheel's member of no known format is searched like a data section.
fn in_data(parts: &[&[u8]]) -> Vec<u8> {
    zip_of(&[("data.bin", &[b"\x01data\x01", &parts.concat()[..]].concat())])
}

fn payloads(input: Vec<u8>) -> Vec<Vec<u8>> {
    let mut payloads = Vec::new();
    Source::from_bytes("input", input).unwrap().stream(
        &Options::default(),
        |found| found.payload.unwrap().to_vec(),
        |payload| {
            payloads.push(payload);
            ControlFlow::Continue(())
        },
    );
    payloads
}

fn frame(bytes: &[u8]) -> Vec<u8> {
    zstd::bulk::compress(bytes, 1).unwrap()
}

#[test]
fn code_is_found_across_chunk_borders() {
    // An entry starts after the 16 bytes of its container's header.
    for (code, start) in [
        (FATBIN, 16),
        (CUBIN, 0),
        (&frame(CUBIN), 0),
        (PTX.as_bytes(), 0),
    ] {
        for padding in 32 * 1024 - 16..32 * 1024 {
            let report = inspect(in_data(&[&vec![0; padding], code]));
            assert_eq!(kernel_names(&report), ["k"], "{padding}");
            assert_eq!(
                report.objects[0].entry.location.offset,
                6 + padding as u64 + start
            );
            assert!(!report.objects[0].entry.location.declared);
            assert!(report.coverage.is_complete());
        }
    }
}

#[test]
fn stray_magic_numbers_are_nothing() {
    let strays: [&[u8]; 7] = [
        &FATBIN[..16],
        &[0; 80],
        &CUBIN[..64],
        &frame(b"no GPU code"),
        b"\x28\xb5\x2f\xfd\xff\xff",
        b".version %d.%d\n.target sm_%d\n\0",
        b".version 8.0\n.target sm_80\n\0",
    ];
    let report = inspect(in_data(&strays));
    assert_eq!((report.objects.len(), codes(&report)), (0, vec![]));
}

#[test]
fn ptx_is_cut_from_neighbours_that_no_nul_parts() {
    let commented = format!("//\n// Generated\n//\n{PTX}");
    let input = in_data(&[
        b"a message",
        commented.as_bytes(),
        commented.as_bytes(),
        b"another message",
    ]);
    assert!(inspect(input.clone()).coverage.is_complete());
    let texts: Vec<_> = payloads(input)
        .into_iter()
        .map(|text| String::from_utf8(text).unwrap())
        .collect();
    assert_eq!(
        texts.iter().map(|text| text.trim()).collect::<Vec<_>>(),
        [commented.trim(); 2]
    );
}

#[test]
fn a_frame_need_not_declare_its_size() {
    let large = format!("{PTX}{}", "// several blocks\n".repeat(30_000));
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.write_all(large.as_bytes()).unwrap();
    assert_eq!(
        payloads(in_data(&[&encoder.finish().unwrap()])),
        [large.as_bytes()]
    );
}

#[test]
fn a_fatbinary_inside_a_frame_is_read() {
    let report = inspect(in_data(&[&frame(FATBIN)]));
    assert_eq!(kernel_names(&report), ["k"]);
    assert_eq!(
        report.objects[0].entry.location.members,
        ["data.bin", "zstd frame at 6"]
    );
}

#[test]
fn a_hidden_container_that_is_cut_is_a_limitation() {
    let report = inspect(in_data(&[&FATBIN[..FATBIN.len() - 40]]));
    assert_eq!(report.objects.len(), 1);
    assert_eq!(codes(&report), [Code::Truncated; 2]);
}

#[test]
fn the_declared_search_says_that_it_looked_at_less() {
    let mut options = Options::default();
    options.search = Search::Declared;
    let report = inspect_with(in_data(&[FATBIN]), &options);
    assert_eq!(
        (report.objects.len(), report.coverage.search),
        (0, Search::Declared)
    );
}
