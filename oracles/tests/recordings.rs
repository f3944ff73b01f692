//! The parser on cuobjdump's real words. Expected values come from the sources in `recordings/`.

use fatconf_oracles::facts::{Entry, Kernel, Kind};
use fatconf_oracles::{Dump, Error, Facts, Recording};
use serde_json::{Value, json};

const GROUP: &str = include_str!("recordings/group.txt");
const GROUP_13_5: &str = include_str!("recordings/group-13.5.txt");
const TEXTURE: &str = include_str!("recordings/texture.txt");
const ARCHIVE: &str = include_str!("recordings/archive.txt");
const BARE: &str = include_str!("recordings/bare.txt");
const JUNK: &str = include_str!("recordings/junk.txt");
const SM_35: &str = include_str!("recordings/sm_35.txt");

fn try_facts(text: &str) -> Result<Facts, Error> {
    Recording::from_text(text)?.facts()
}

fn facts(text: &str) -> Facts {
    try_facts(text).unwrap()
}

fn kernel<'a>(entry: &'a Entry, name: &str) -> &'a Kernel {
    let mut kernels = entry.cubin.kernels.iter().flatten();
    kernels.find(|kernel| kernel.symbol.name == name).unwrap()
}

fn json(value: impl serde::Serialize) -> Value {
    serde_json::to_value(value).unwrap()
}

#[test]
fn both_releases_give_equal_facts() {
    assert!(GROUP.contains("STO_ENTRY") && !GROUP_13_5.contains("STO_ENTRY"));
    assert_eq!(facts(GROUP), facts(GROUP_13_5));
}

#[test]
fn a_groups_members_are_entries_with_its_compression() {
    let entries = facts(GROUP).entries;
    let headers = entries.iter().map(|entry| {
        let header = entry.header.as_ref().unwrap();
        (
            entry.kind,
            header.target,
            header.group_member,
            header.compressed,
        )
    });
    let expected = json!([
        ["cubin", "sm_100a", null, false],
        ["ptx", "sm_90", 0, true],
        ["ptx", "sm_100f", 1, true],
    ]);
    assert_eq!(json(headers.collect::<Vec<_>>()), expected);
    assert!(entries[0].sha256.as_ref().unwrap().starts_with("bd1c589f"));
    assert_eq!(entries[1].cubin.kernels, None);
}

#[test]
fn kernels_are_told_from_device_functions() {
    let cubin = facts(GROUP).entries.remove(0).cubin;
    let kernels: Vec<_> = cubin.kernels.iter().flatten().map(|k| &k.symbol).collect();
    let expected = json!([{"name": "big", "linkage": "local"}, {"name": "k", "linkage": "global"}]);
    assert_eq!(json(kernels), expected);
    let expected = json!([{"name": "helper", "linkage": "weak"}]);
    assert_eq!(json(cubin.functions), expected);
    let expected = json!({"global_bytes": 4, "constant_banks": [{"bank": 3, "bytes": 12}]});
    assert_eq!(json(cubin.common), expected);
}

#[test]
fn an_undefined_function_is_not_listed() {
    let undefined = GROUP.replace("STV_DEFAULT    helper", "STV_DEFAULT  U helper");
    assert_eq!(facts(&undefined).entries[0].cubin.functions, Some(vec![]));
}

#[test]
fn attributes_match_the_source_in_both_abis() {
    for recording in [GROUP, TEXTURE] {
        let entry = &facts(recording).entries[0];
        let big = json(&kernel(entry, "big").attributes);
        let expected = json!([
            {"ordinal": 0, "offset": 0, "size": 8, "record": "v2", "space": 2, "log_alignment": 3},
            {"ordinal": 1, "offset": 8, "size": 20000, "record": "v2", "space": 0, "log_alignment": 0},
        ]);
        assert_eq!(big["parameters"], expected);
        assert_eq!(big["parameter_bytes"], 20008);
        assert_eq!(big["required_threads"], json!([32, 1, 1]));
        assert_eq!(big["max_cluster_rank"], 4);

        let k = json(&kernel(entry, "k").attributes);
        assert_eq!(k["parameters"][1]["record"], "v1");
        assert_eq!(k["parameters"][1]["size"], 20);
        assert_eq!(k["barriers"], 4);
        assert_eq!(k["max_threads"], json!([128, 2, 1]));
        assert_eq!(k["cluster_shape"], json!([2, 1, 1]));
        assert_eq!(k["explicit_cluster"], true);
    }
}

#[test]
fn a_bare_cubin_is_an_entry_without_a_header() {
    let [entry] = &facts(BARE).entries[..] else {
        panic!("not one entry");
    };
    assert_eq!((entry.kind, &entry.header), (Kind::Cubin, &None));
    assert_eq!(json(entry.cubin.target), "sm_70");
    let expected = json!({
        "bits": 32, "elf_type": "executable", "abi": 7,
        "toolkit": {"major": 11, "minor": 8}, "virtual_architecture": null,
    });
    assert_eq!(json(&entry.cubin.elf), expected);
    assert!(entry.sha256.as_ref().unwrap().starts_with("62cafc85"));
}

#[test]
fn a_refused_dump_costs_only_what_it_did_not_reach() {
    let facts = facts(TEXTURE);
    let refusal = facts.refusal(Dump::Resources).unwrap();
    assert_eq!(refusal.message, "Internal error: elf section not found");
    assert!(kernel(&facts.entries[0], "k").resources.is_some());
    let with_texture = kernel(&facts.entries[1], "t");
    assert_eq!(with_texture.resources, None);
    assert_eq!(json(&with_texture.attributes)["parameters"][0]["space"], 6);
}

#[test]
fn a_refused_file_keeps_the_entries_before_the_fault() {
    for (recording, entries, words) in [(JUNK, 1, "Invalid fatbin"), (SM_35, 0, "'sm_35' has been")]
    {
        let facts = facts(recording);
        assert_eq!(facts.entries.len(), entries);
        let refusal = facts.refusal(Dump::Entries).unwrap();
        assert!(refusal.message.contains(words) && !refusal.found_no_code());
        assert_eq!(refusal.status, Some(1));
    }
}

#[test]
fn an_overwritten_payload_gets_no_digest() {
    let entries = facts(ARCHIVE).entries;
    let digests = entries.iter().map(|e| (e.overwritten, e.sha256.is_some()));
    assert_eq!(digests.collect::<Vec<_>>(), [(true, false), (false, true)]);
    assert_eq!(entries[0].member.as_deref(), Some("same.o"));
    let expected = json!({
        "target": "sm_90", "code_version": {"major": 7, "minor": 8}, "host": "linux",
        "address_bits": 64, "debug": true, "compressed": true, "identifier": "foo.cu",
        "options": "-O3", "group_member": null,
    });
    assert_eq!(json(&entries[1].header), expected);
}

#[test]
fn a_line_that_is_not_understood_is_an_error() {
    for (known, unknown) in [
        ("host = linux", "host = plan9"),
        ("| compressed\n", "| compressed\n| encrypted\n"),
        ("ptxasOptions = \n", "ptxasOptions = \n| signature = 1\n"),
        ("Fatbin elf code", "Fatbin wasm code"),
        ("ELF file ", "ELF thing "),
        ("STO_ENTRY ", "STO_START "),
        ("SAMPLER:0", "SAMPLER:0 TENSOR:1"),
        ("REG:24", "REG:many"),
        ("toolkit=13.4", "toolkit=13.4, extra=1"),
        ("Size    : 0x4e20", "Bytes   : 0x4e20"),
        ("Space : 0x2\t", "Space : 0x2\tWidth : 0x1"),
        ("0x80 0x2 0x1", "128 by 2"),
        ("| symbols:\n", "| symbols:\n| Fatbin elf code:\n"),
    ] {
        assert!(GROUP.contains(known), "{known}");
        let result = try_facts(&GROUP.replacen(known, unknown, 1));
        assert!(
            matches!(result, Err(Error::NotUnderstood { .. })),
            "{unknown}"
        );
    }
}

#[test]
fn text_survives_a_round_trip() {
    let escaped = ARCHIVE.replace("= foo.cu", r"= \x1b[2J\x5c");
    let identifier = facts(&escaped).entries.remove(0).header.unwrap().identifier;
    assert_eq!(identifier.as_deref(), Some("\x1b[2J\\"));
    for text in [GROUP, TEXTURE, JUNK, SM_35, &escaped] {
        let recording = Recording::from_text(text).unwrap();
        assert_eq!(recording.to_text(), text);
        let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(Recording::from_text(&from_windows).unwrap(), recording);
    }
}

#[test]
fn a_damaged_or_newer_recording_says_so() {
    for (text, message) in [
        ("", "line 1"),
        (&BARE.replace("recording 1", "recording 2"), "newer fatconf"),
        (BARE.trim_end_matches("exit 0\n"), "ends before"),
        (&BARE.replace("| symbols:", "symbols:"), "no line of a"),
    ] {
        let error = Recording::from_text(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
