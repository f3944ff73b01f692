use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Run, fatconf, fixture, root, write};

const PACKAGE: &str = "loading/package";

fn size(file: &str) -> Value {
    fatconf(["size", file, "--json"]).exits(0).json()
}

fn sum(values: impl IntoIterator<Item = Value>) -> u64 {
    values.into_iter().map(|it| it.as_u64().unwrap()).sum()
}

fn column(list: &Value, key: &str) -> Vec<Value> {
    Vec::from_iter(list.as_array().unwrap().iter().map(|row| row[key].clone()))
}

#[test]
fn classes_targets_and_libraries_add_up() {
    for id in [
        PACKAGE,
        "parameters/packed/zstd",
        "size/line-info/with",
        "size/group",
    ] {
        let size = size(&fixture(id));
        let classes = size["classes"].as_object().unwrap();
        assert_eq!(classes.len(), 6);
        assert_eq!(
            sum(classes.values().cloned()),
            size["unpacked_bytes"],
            "{id}"
        );
        for list in ["targets", "libraries"] {
            for key in ["stored_bytes", "unpacked_bytes"] {
                assert_eq!(sum(column(&size[list], key)), size[key], "{id}: {list}");
            }
        }
    }
}

#[test]
fn a_groups_members_share_its_compressed_bytes() {
    let size = size(&fixture("size/group"));
    let [stored, unpacked] = ["stored_bytes", "unpacked_bytes"].map(|key| size[key].as_u64());
    assert!(stored < size["input"]["bytes"].as_u64() && size["input"]["bytes"].as_u64() < unpacked);
}

#[test]
fn copies_of_a_kernel_are_counted_with_their_cost() {
    let size = size(&fixture("size/copies"));
    let (kernel, duplicate) = (&size["kernels"][0], &size["duplicates"][0]);
    assert_eq!(kernel["name"], "_Z4fillIfEvPT_");
    assert_eq!(kernel["copies"], 4);
    assert_eq!(column(&size["duplicates"], "copies"), [3]);
    assert_eq!(duplicate["target"], "sm_80");
    let one = fatconf(["inspect", &fixture("size/copies"), "--json"]).json();
    let bytes = one["objects"][0]["kernels"][0]["code_bytes"]
        .as_u64()
        .unwrap();
    assert_eq!(duplicate["wasted_bytes"], 2 * bytes);
    assert_eq!(column(&size["templates"], "name"), ["fill"]);
    let text = fatconf(["size", &fixture("size/copies")]).exits(0).stdout;
    assert!(
        text.contains("fill<float>(float*)") && text.contains("estimates"),
        "{text}"
    );
}

#[test]
fn the_estimate_for_line_information_is_near_what_a_build_without_it_saves() {
    let [with, without] =
        ["with", "without"].map(|it| size(&fixture(&format!("size/line-info/{it}"))));
    let saving = &with["savings"][0];
    assert_eq!(saving["flag"], "-lineinfo");
    assert_eq!(without["savings"], json!([]));
    assert_eq!(with["classes"]["code"], without["classes"]["code"]);
    let saved = with["stored_bytes"].as_u64().unwrap() - without["stored_bytes"].as_u64().unwrap();
    let estimate = saving["estimated_bytes"].as_u64().unwrap();
    assert!(
        (saved / 2..=saved).contains(&estimate),
        "{estimate} of {saved}"
    );
}

#[test]
fn only_a_target_that_another_serves_is_advised_away() {
    let size = size(&fixture("size/copies"));
    let flags = column(&size["savings"], "flag");
    assert!(
        flags.contains(&json!("-gencode arch=compute_86,code=sm_86")),
        "{flags:?}"
    );
    assert!(!json!(flags).to_string().contains("sm_80"));
}

#[test]
fn a_partial_input_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let whole = fs::read(fixture("parameters/packed/zstd")).unwrap();
    let file = write(folder.path(), "cut.fatbin", &whole[..whole.len() - 64]);
    let text = fatconf(["size", &file]).exits(0).stdout;
    assert!(text.contains("is partial"), "{text}");
    assert!(size(&file)["stored_bytes"].as_u64().unwrap() < whole.len() as u64);
}

/// The bytes of each class but `other`, by the names, types, offsets and sizes that readelf prints.
fn classes_by_readelf(cubin: &str) -> BTreeMap<&'static str, u64> {
    let table = Run::of(Command::new("readelf").args(["-SW", cubin])).stdout;
    let rows = table.lines().filter_map(|line| line.split_once("] ."));
    let (mut classes, mut starts) = (BTreeMap::new(), Vec::new());
    for (_, row) in rows {
        let words = Vec::from_iter(row.split_whitespace());
        let (name, start) = (words[0], words[3]);
        let bytes = u64::from_str_radix(words[4], 16).unwrap();
        let is_mercury = name.contains("merc.");
        if words[1] == "NOBITS" || bytes == 0 || is_mercury && starts.contains(&start) {
            continue;
        }
        starts.push(start);
        let class = match name {
            _ if name.starts_with("nv.merc.nv.shared") => continue,
            _ if is_mercury => "mercury",
            _ if name.starts_with("text.") => "code",
            _ if name.contains("debug_") => "debug",
            _ if name.starts_with("nv.constant") => "constants",
            _ => continue,
        };
        *classes.entry(class).or_default() += bytes;
    }
    classes
}

#[test]
#[ignore = "needs readelf"]
fn the_classes_of_cubins_are_readelfs() {
    let mut cubins = vec![
        fixture("size/line-info/with"),
        fixture("loading/dropped-gpu"),
    ];
    let folder = walkdir::WalkDir::new(root().join("corpus/fixtures/resources"));
    let paths = folder
        .into_iter()
        .map(|entry| entry.unwrap().path().display().to_string());
    let is_linked = |path: &String| fs::read(path).unwrap()[16] == 2;
    cubins.extend(
        paths
            .filter(|path| path.ends_with(".cubin"))
            .filter(is_linked),
    );
    assert!(cubins.len() > 10);
    for cubin in cubins {
        let (ours, theirs) = (size(&cubin), classes_by_readelf(&cubin));
        for class in ["code", "debug", "constants", "mercury"] {
            let bytes = theirs.get(class).copied().unwrap_or(0);
            assert_eq!(ours["classes"][class], bytes, "{cubin}: {class}");
        }
    }
}
