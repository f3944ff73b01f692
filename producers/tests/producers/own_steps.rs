//! Steps that need no tool. Wrappers are read back with the `object` and `zip` crates.

use std::io::{self, Cursor};

use fatconf_producers::{BuildError, Built};
use object::read::archive::{ArchiveFile, ArchiveKind};
use object::{Architecture, BinaryFormat, Object, ObjectSection};
use serde_json::{Value, json};

use crate::support::{Machine, assert_says, parse};

fn build(steps: &[Value]) -> Result<Vec<u8>, BuildError> {
    let recipe = json!({"files": {"in": "abcabc", "odd": "xyz"}, "steps": steps});
    let again = serde_json::to_value(parse(recipe.clone())).unwrap();
    assert_eq!(parse(again), parse(recipe.clone()));
    Machine::new().build(recipe).map(Built::into_bytes)
}

fn step(name: &str, mut fields: Value) -> Value {
    fields["output"] = "out".into();
    json!({name: fields})
}

fn patch(mut fields: Value) -> Result<Vec<u8>, BuildError> {
    fields["input"] = "in".into();
    build(&[step("patch", fields)])
}

#[test]
fn pieces_make_the_bytes_that_they_say() {
    let parts = json!([
        "odd", {"align": 4}, {"hex": "ef bb bf"}, {"zeros": 1}, {"u16": 0x102}, {"text": 7},
        {"repeat": {"count": 3, "text": "p{i}", "separator": ","}},
    ]);
    let bytes = build(&[step("concat", json!({"parts": parts}))]).unwrap();
    assert_eq!(bytes, b"xyz\0\xef\xbb\xbf\0\x02\x017p0,p1,p2");
}

#[test]
fn noise_is_fixed_by_its_seed() {
    let noise =
        |noise: Value| build(&[step("concat", json!({"parts": {"noise": noise}}))]).unwrap();
    // The start of the SHA-256 of 16 zero bytes.
    assert_eq!(noise(json!({"bytes": 3})), [0x37, 0x47, 0x08]);
    assert_eq!(noise(json!({"bytes": 3, "max": 15})), [7, 7, 8]);
    let long = noise(json!({"bytes": 64, "seed": 1}));
    assert!(long[..3] != [0x37, 0x47, 0x08] && long[..32] != long[32..]);
}

#[test]
fn patch_finds_its_place() {
    for (fields, expected) in [
        (json!({"at": 1, "was": "b", "write": "X"}), "aXcabc"),
        (json!({"at": -1, "write": {"u8": 0x58}}), "abcabX"),
        (
            json!({"at": {"find": "ca", "offset": -1}, "write": "X"}),
            "aXcabc",
        ),
        (
            json!({"at": {"find": "b", "nth": 2}, "write": "X"}),
            "abcaXc",
        ),
        (
            json!({"at": {"find": "b", "nth": -2}, "write": "X"}),
            "aXcabc",
        ),
        (json!({"at": 6, "write": "X", "replace": 0}), "abcabcX"),
        (json!({"at": 1, "write": "", "replace": 4}), "ac"),
    ] {
        assert_eq!(patch(fields).unwrap(), expected.as_bytes());
    }
}

#[test]
fn patch_never_guesses() {
    for (fields, words) in [
        (
            json!({"at": 0, "was": "b", "write": "X"}),
            "offset 0 holds `61`, not `62`",
        ),
        (
            json!({"at": {"find": "b"}, "write": "X"}),
            "occurs 2 times: give `nth`",
        ),
        (
            json!({"at": {"find": "z"}, "write": "X"}),
            "`7a` occurs 0 times",
        ),
        (json!({"at": -7, "write": "X"}), "offset -1 is outside"),
        (json!({"at": 5, "write": "XX"}), "run past the 6-byte file"),
        (
            json!({"at": {"section": ".a"}, "write": "X"}),
            "not sound ELF",
        ),
    ] {
        assert_says(patch(fields), words);
    }
}

#[test]
fn truncate_cuts_something() {
    let cut = |at| build(&[step("truncate", json!({"input": "in", "at": at}))]);
    assert_eq!(cut(-2).unwrap(), b"abca");
    assert_says(cut(6), "removes nothing");
}

fn sections() -> Value {
    json!([{"name": ".a", "parts": "odd"}, {"name": ".nv_fatbin", "parts": ["in"], "align": 256}])
}

#[test]
fn host_files_hold_their_sections() {
    for (name, format, long_name) in [
        ("elf", BinaryFormat::Elf, ".nv_fatbin"),
        ("pe", BinaryFormat::Pe, ".nv_fatb"),
        ("coff", BinaryFormat::Coff, ".nv_fatbin"),
    ] {
        let fields = json!({"machine": "aarch64", "sections": sections()});
        let bytes = build(&[step(name, fields)]).unwrap();
        let file = object::File::parse(&*bytes).unwrap();
        assert_eq!(
            (file.format(), file.architecture()),
            (format, Architecture::Aarch64)
        );
        assert_eq!(file.section_by_name(".a").unwrap().data(), Ok(&b"xyz"[..]));
        let section = file.section_by_name(long_name).unwrap();
        assert_eq!(section.data(), Ok(&b"abcabc"[..]));
        assert_eq!(section.file_range().unwrap().0 % 256, 0);
    }
}

#[test]
fn an_elf_file_may_have_no_section_headers() {
    let fields = json!({"sections": sections(), "omit_section_headers": true});
    let bytes = build(&[step("elf", fields)]).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    assert_eq!((file.sections().count(), file.segments().count()), (0, 1));
    assert!(bytes.ends_with(b"abcabc"));
}

#[test]
fn patch_reaches_a_sections_data_and_header() {
    let edit = |at, write| step("patch", json!({"input": "out", "at": at, "write": write}));
    let bytes = build(&[
        step("elf", json!({"type": "object", "sections": sections()})),
        edit(json!({"section": ".nv_fatbin", "offset": -3}), json!("X")),
        edit(
            json!({"section_header": ".nv_fatbin", "offset": 32}),
            json!({"u64": 4}),
        ),
    ]);
    let bytes = bytes.unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    assert_eq!(
        file.section_by_name(".nv_fatbin").unwrap().data(),
        Ok(&b"abcX"[..])
    );
}

const LONG_NAME: &str = "folder/a long member name.o";

fn members() -> Value {
    json!(["odd", {"name": LONG_NAME, "file": "in"}])
}

#[test]
fn archives_hold_their_members() {
    for (format, kind) in [
        ("gnu", ArchiveKind::Gnu),
        ("msvc", ArchiveKind::Coff),
        ("bsd", ArchiveKind::Unknown),
    ] {
        let bytes = build(&[step("ar", json!({"format": format, "members": members()}))]).unwrap();
        let archive = ArchiveFile::parse(&*bytes).unwrap();
        let read: Vec<_> = (archive.members().map(Result::unwrap))
            .map(|member| (member.name(), member.data(&*bytes).unwrap()))
            .collect();
        assert_eq!(archive.kind(), kind);
        assert_eq!(
            read,
            [
                (&b"odd"[..], &b"xyz"[..]),
                (LONG_NAME.as_bytes(), b"abcabc")
            ]
        );
    }
}

#[test]
fn a_zip_file_holds_its_members() {
    for method in ["stored", "deflated"] {
        let bytes = build(&[step("zip", json!({"method": method, "members": members()}))]).unwrap();
        let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
        let member = zip.by_name(LONG_NAME).unwrap();
        assert_eq!(member.compression().to_string().to_lowercase(), method);
        assert_eq!(io::read_to_string(member).unwrap(), "abcabc");
    }
}

#[test]
fn a_zstd_frame_states_its_size_unless_told_not_to() {
    for (omit_size, size) in [(false, Some(6)), (true, None)] {
        let frame = build(&[step("zstd", json!({"input": "in", "omit_size": omit_size}))]).unwrap();
        assert_eq!(zstd::decode_all(&*frame).unwrap(), b"abcabc");
        assert_eq!(
            zstd::zstd_safe::get_frame_content_size(&frame).ok(),
            Some(size)
        );
    }
}
