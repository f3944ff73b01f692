//! Small files that once took minutes or gigabytes. A relapse shows as a test that never ends.

use fatconf::analyser::limits::{MAX_GROUP_MEMBERS, MAX_ITEMS};
use fatconf::report::Code;

use crate::support::{CUBIN, FATBIN, PTX, codes, inspect, kernel_names, zip_of};

fn put(bytes: &mut [u8], at: usize, width: usize, value: usize) {
    bytes[at..at + width].copy_from_slice(&(value as u64).to_le_bytes()[..width]);
}

fn get(bytes: &[u8], at: usize, width: usize) -> usize {
    let field = bytes[at..at + width].iter().rev();
    field.fold(0, |value, &byte| value << 8 | usize::from(byte))
}

/// A container with one uncompressed group of PTX modules.
fn group(modules: &[&str]) -> Vec<u8> {
    let header = |kind: usize, size_or_offset, stored| {
        let mut header = vec![0; 64];
        for (at, value) in [
            (0, 0x0101_0000 | kind),
            (4, size_or_offset),
            (8, stored),
            (28, 80),
        ] {
            put(&mut header, at, 4, value);
        }
        header
    };
    let (mut table, mut offset) = (vec![0; 8], 0);
    for module in modules {
        table.extend(header(1, offset, module.len()));
        offset += module.len();
    }
    let table_bytes = table.len();
    put(&mut table, 0, 4, modules.len());
    put(&mut table, 4, 4, table_bytes);
    let mut outer = header(0x100, 64 + table_bytes, offset);
    put(&mut outer, 20, 4, 64);
    let mut file = [&FATBIN[..16], &outer, &table, modules.concat().as_bytes()].concat();
    put(&mut file, 8, 8, 64 + table_bytes + offset);
    file
}

fn ar_header(name: &str, size: usize) -> String {
    format!("{name:<48}{size:<10}`\n")
}

#[test]
fn a_body_full_of_strings_is_read_once() {
    let report = inspect(format!("{PTX} .entry j {{ {} }}", "\"\"".repeat(1 << 19)));
    assert_eq!(
        (kernel_names(&report), codes(&report)),
        (vec!["k", "j"], vec![])
    );
}

#[test]
fn the_items_of_a_payload_and_of_its_group_are_limited() {
    let names = "a,".repeat(MAX_ITEMS);
    let excess = format!(".version 1.3 .target sm_80 .entry j {{ .param .u8 {names} a; }}");
    let report = inspect(group(&[&excess, PTX]));
    assert_eq!(codes(&report), [Code::LimitExceeded; 2]);
    assert_eq!(kernel_names(&report), ["j"]);
    assert_eq!(
        report.objects[0].kernels.as_ref().unwrap()[0].parameter_count,
        None
    );
}

#[test]
fn the_records_of_a_cubin_are_limited() {
    const SHT_CUDA_INFO: usize = 0x7000_0000;
    let records = [1, 0xf0, 0, 0].repeat(MAX_ITEMS + 1);
    let mut cubin = [CUBIN, &records].concat();
    let mut headers = (get(CUBIN, 40, 8)..).step_by(64);
    let info = headers
        .find(|at| get(CUBIN, at + 4, 4) == SHT_CUDA_INFO)
        .unwrap();
    put(&mut cubin, info + 24, 8, CUBIN.len());
    put(&mut cubin, info + 32, 8, records.len());
    let report = inspect(cubin);
    assert_eq!(
        codes(&report),
        [Code::UnknownAttribute, Code::LimitExceeded]
    );
    assert!(
        report.objects[0]
            .cubin
            .as_ref()
            .unwrap()
            .unknown_records
            .len()
            <= MAX_ITEMS
    );
}

#[test]
fn the_members_of_a_group_are_limited() {
    let most = MAX_GROUP_MEMBERS as usize;
    assert_eq!(codes(&inspect(group(&vec![PTX; most]))), []);
    let report = inspect(group(&vec![PTX; most + 1]));
    assert_eq!(kernel_names(&report).len(), most);
    assert_eq!(codes(&report)[0], Code::LimitExceeded);
}

#[test]
fn members_that_share_one_long_name_are_limited() {
    let names = "n".repeat(1 << 20) + "/\n";
    let table = ar_header("//", names.len()) + &names;
    let archive = "!<arch>\n".to_owned() + &table + &ar_header("/0", 0).repeat(100);
    assert_eq!(codes(&inspect(archive)), [Code::LimitExceeded]);
}

#[test]
fn sections_that_share_one_long_name_are_limited() {
    const SECTIONS: usize = 100;
    let names = [vec![b'n'; (1 << 20) - 1], vec![0]].concat();
    let mut header = CUBIN[..64].to_vec();
    let (x86_64, table) = (62, 64 + names.len());
    for (at, width, value) in [
        (18, 2, x86_64),
        (40, 8, table),
        (56, 2, 0),
        (60, 2, SECTIONS),
        (62, 2, 1),
    ] {
        put(&mut header, at, width, value);
    }
    let mut strings = vec![0; 64];
    for (at, value) in [(4, 3), (24, 64), (32, names.len())] {
        put(&mut strings, at, 4, value);
    }
    let file = [header, names, strings.repeat(SECTIONS)].concat();
    let report = inspect(file);
    assert_eq!(codes(&report), [Code::MalformedHost]);
    assert!(report.limitations[0].message.contains("names overlap"));
}

#[test]
fn zip_members_that_share_their_bytes_are_not_all_read() {
    let names: Vec<_> = (10..40).map(|number| number.to_string()).collect();
    let mut members: Vec<_> = names.iter().map(|name| (name.as_str(), &[][..])).collect();
    let noise: Vec<_> = (0..20_000_u32)
        .map(|n| (n.wrapping_pow(3) >> 11) as u8)
        .collect();
    let first = [&[1], CUBIN, &noise].concat();
    members[0].1 = &first;
    let mut zip = zip_of(&members);
    // Each record of the directory becomes the first, but for its name.
    let records: Vec<_> = memchr::memmem::find_iter(&zip, b"PK\x01\x02").collect();
    for &record in &records[1..] {
        zip.copy_within(records[0]..records[0] + 46, record);
    }
    let report = inspect(zip);
    assert_eq!(report.objects.len(), 2);
    assert_eq!(codes(&report), [Code::UnreadableMember; 30]);
}

#[test]
fn frames_that_lead_into_zeros_are_not_followed_to_the_end() {
    let frame = |later_frames: u32| {
        let raw_block = ((later_frames * 9) << 3).to_le_bytes();
        [&b"\x28\xb5\x2f\xfd\0\0"[..], &raw_block[..3]].concat()
    };
    let frames: Vec<_> = (0..100).rev().flat_map(frame).collect();
    let member = [&[1], &frames[..], &vec![0; 3 << 20], CUBIN].concat();
    let report = inspect(zip_of(&[("member", &member)]));
    assert_eq!((kernel_names(&report), codes(&report)), (vec!["k"], vec![]));
}
