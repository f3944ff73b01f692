//! Archives and compressed streams: shapes that no step makes, and input that is meant to hurt.

use std::io::Write;
use std::num::NonZeroUsize;

use fatconf::analyser::Options;
use fatconf::analyser::limits::{MAX_NESTING, MAX_WINDOW_BYTES};
use fatconf::report::{Code, Report};
use tar::{EntryType, Header};

use crate::support::{CUBIN, FATBIN, PTX, codes, inspect, inspect_with, kernel_names, zip_of};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::bulk::compress(bytes, 1).unwrap()
}

/// One entry, whose header declares `size` bytes whatever follows it.
fn entry(mut header: Header, kind: EntryType, size: usize, data: &[u8]) -> Vec<u8> {
    header.set_path("member").unwrap();
    header.set_entry_type(kind);
    header.set_size(size as u64);
    header.set_cksum();
    let mut entry = [header.as_bytes(), data].concat();
    entry.resize(entry.len().next_multiple_of(512), 0);
    entry
}

fn file(data: &[u8]) -> Vec<u8> {
    entry(Header::new_ustar(), EntryType::Regular, data.len(), data)
}

/// The report of the archive, which must not depend on whether it is read as a stream.
fn inspect_tar(entries: &[&[u8]]) -> Report {
    let archive = [&entries.concat()[..], &[0; 1024]].concat();
    let (plain, streamed) = (inspect(archive.clone()), inspect(gzip(&archive)));
    assert_eq!(plain.objects, streamed.objects);
    assert_eq!(plain.limitations, streamed.limitations);
    plain
}

fn outcome(report: &Report) -> (usize, Vec<Code>) {
    (kernel_names(report).len(), codes(report))
}

#[test]
fn old_and_concatenated_tar_archives_are_read() {
    let old = entry(Header::new_old(), EntryType::Regular, CUBIN.len(), CUBIN);
    let report = inspect_tar(&[&old, &[0; 10240], &file(FATBIN)]);
    assert_eq!(outcome(&report), (2, vec![]));
}

#[test]
fn a_pax_size_outranks_the_headers() {
    let record = format!("13 size={}\n", CUBIN.len());
    assert_eq!(record.len(), 13);
    let pax = entry(
        Header::new_ustar(),
        EntryType::XHeader,
        13,
        record.as_bytes(),
    );
    let member = entry(Header::new_ustar(), EntryType::Regular, 0, CUBIN);
    assert_eq!(outcome(&inspect_tar(&[&pax, &member])), (1, vec![]));
}

#[test]
fn code_in_a_tar_archives_padding_and_extensions_is_found() {
    let padded = [b"x\0", PTX.as_bytes()].concat();
    for entry in [
        entry(Header::new_ustar(), EntryType::Regular, 1, &padded),
        entry(
            Header::new_ustar(),
            EntryType::XGlobalHeader,
            FATBIN.len(),
            FATBIN,
        ),
        entry(
            Header::new_gnu(),
            EntryType::GNULongLink,
            FATBIN.len(),
            FATBIN,
        ),
    ] {
        let report = inspect_tar(&[&entry]);
        assert_eq!(outcome(&report), (1, vec![]));
        assert!(!report.objects[0].entry.location.declared);
    }
}

#[test]
fn a_folders_size_hides_nothing() {
    let folder = entry(Header::new_ustar(), EntryType::Directory, 4096, &[]);
    assert_eq!(outcome(&inspect_tar(&[&folder, &file(CUBIN)])), (1, vec![]));
}

#[test]
fn a_sparse_member_is_not_taken_for_the_file() {
    let sparse = entry(Header::new_gnu(), EntryType::GNUSparse, 4, b"data");
    let report = inspect_tar(&[&sparse, &file(CUBIN)]);
    assert_eq!(outcome(&report), (1, vec![Code::UnopenedMember]));
}

#[test]
fn a_wrong_checksum_is_damage_though_all_was_read() {
    let mut stream = gzip(&[file(CUBIN), vec![0; 1024]].concat());
    let checksum = stream.len() - 8;
    stream[checksum] ^= 1;
    assert!(codes(&inspect(stream)).contains(&Code::DecompressionFailed));
}

#[test]
fn skippable_frames_are_searched_and_are_no_content() {
    let skippable = |data: &[u8]| {
        [
            &0x184d_2a50_u32.to_le_bytes(),
            &(data.len() as u32).to_le_bytes(),
            data,
        ]
        .concat()
    };
    let (first, second) = CUBIN.split_at(1000);
    let frames = [
        skippable(b"1234"),
        zstd(first),
        skippable(FATBIN),
        zstd(second),
    ];
    assert_eq!(outcome(&inspect(frames.concat())), (2, vec![]));
}

#[test]
fn ptx_is_found_after_a_comment_of_any_length() {
    let text = format!("{}{PTX}", "// A long licence.\n".repeat(100_000));
    let hidden = zip_of(&[("data", &[b"\x01", &zstd(text.as_bytes())[..]].concat())]);
    assert_eq!(outcome(&inspect(hidden)), (1, vec![]));
    assert_eq!(outcome(&inspect(zstd(text.as_bytes()))), (1, vec![]));
}

#[test]
fn streams_are_followed_up_to_the_limit_of_nesting() {
    let nested = |depth| (0..depth).fold(CUBIN.to_vec(), |inner, _| gzip(&inner));
    assert_eq!(outcome(&inspect(nested(MAX_NESTING))), (1, vec![]));
    assert_eq!(
        codes(&inspect(nested(MAX_NESTING + 1))),
        [Code::LimitExceeded]
    );
}

#[test]
fn a_window_above_the_limit_is_refused() {
    let frame = |log: u32| {
        [
            &b"\x28\xb5\x2f\xfd\0"[..],
            &[(log as u8 - 10) << 3],
            b"\x09\0\0x",
        ]
        .concat()
    };
    assert_eq!(codes(&inspect(frame(MAX_WINDOW_BYTES.ilog2()))), []);
    assert_eq!(
        codes(&inspect(frame(MAX_WINDOW_BYTES.ilog2() + 1))),
        [Code::LimitExceeded]
    );
}

#[test]
fn magic_numbers_that_share_their_bytes_do_not_take_quadratic_time() {
    // Each gzip header has a file name that runs on through the later ones.
    let headers = b"\x1f\x8b\x08\x08\x01\x01\x01\x01\x01\x01".repeat(20_000);
    let report = inspect(zip_of(&[("data", &[b"\x01", &headers[..]].concat())]));
    assert_eq!(codes(&report), [Code::LimitExceeded]);
}

#[test]
fn magic_numbers_of_wrappings_are_nothing_by_themselves() {
    let strays: [&[u8]; 8] = [
        b"\x01\x1f\x8b\x08\0 is gzip",
        b"\xfd7zXZ\0 is xz",
        b"BZh91AY&SY is bzip2",
        b"PK\x03\x04 is zip",
        b"BC\xc0\xde is bitcode",
        b"\x10\xff\x10\xad is an offload binary for nvptx",
        b"\xed\x43\x4e\x7f is LTO-IR, and needs a header",
        b"\x7fTileIR\0 is Tile IR",
    ];
    let report = inspect(zip_of(&[("data", &[&strays.concat(), CUBIN].concat())]));
    assert_eq!(outcome(&report), (1, vec![]));
}

#[test]
fn compressed_files_side_by_side_in_data_are_not_joined() {
    let archive = gzip(&zip_of(&[("k.cubin", CUBIN)]));
    let data = [b"\x01", &archive[..], &archive, &gzip(CUBIN), &gzip(CUBIN)].concat();
    assert_eq!(outcome(&inspect(zip_of(&[("data", &data)]))), (4, vec![]));
}

#[test]
fn compressed_text_that_only_begins_like_ptx_is_nothing() {
    let data = [
        b"\x01",
        &gzip(b".version 12.3 .build cuda_12.3 .count 269")[..],
    ]
    .concat();
    assert_eq!(outcome(&inspect(zip_of(&[("data", &data)]))), (0, vec![]));
}

#[test]
fn a_zlib_member_is_opened() {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(CUBIN).unwrap();
    let report = inspect(zip_of(&[("k.zz", &encoder.finish().unwrap())]));
    assert_eq!(outcome(&report), (1, vec![]));
}

#[test]
fn a_wheels_report_does_not_depend_on_the_threads() {
    let large = [FATBIN, &vec![0; 3 << 20], b"junk"].concat();
    let names: Vec<_> = (0..12).map(|index| index.to_string()).collect();
    let content = |index: usize| [&large[..], CUBIN][index % 2];
    let members: Vec<_> = (names.iter().enumerate())
        .map(|(index, name)| (name.as_str(), content(index)))
        .collect();
    let wheel = zip_of(&members);
    let [alone, together] = [1, 4].map(|jobs| {
        let mut options = Options::default();
        options.jobs = NonZeroUsize::new(jobs);
        inspect_with(wheel.clone(), &options)
    });
    assert_eq!(outcome(&alone), (12, vec![Code::UnaccountedBytes; 6]));
    assert_eq!(alone, together);
}

#[test]
fn a_packed_program_is_not_taken_for_its_stub() {
    let stub = include_bytes!("../../corpus/fixtures/host/no-gpu-code/elf/text.so");
    let mut app_image = stub.to_vec();
    app_image[8..11].copy_from_slice(b"AI\x02");
    let closing_record = b"MEI\x0c\x0b\x0a\x0b\x0e\0\0\0\x40\0\0\0\x10\0\0\0\x10";
    let [upx, bundle] = [&b"UPX!"[..], closing_record].map(|mark| [stub, mark].concat());
    for program in [app_image, upx, bundle] {
        assert_eq!(codes(&inspect(program)), [Code::UnopenedMember]);
    }
    // PyInstaller's own loader has the magic number, and no record.
    let loader = [stub, &closing_record[..8], b" is what it looks for"].concat();
    assert_eq!(codes(&inspect(loader)), []);
}
