//! `fatconf corpus`

mod find;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use fatconf::suite::judge;
use serde_json::{Value, json};

use crate::small_corpus::SmallCorpus;
use crate::support::{Run, command, fatconf, fixture, write};

const EXAMPLE: &str = include_str!("../../corpus/cases/target/synonym.yaml");
const SYNONYM_CASE: &str = "cases/target/synonym.yaml";

fn corpus(folder: &Path, arguments: &[&str]) -> Run {
    fatconf(
        [
            &["corpus"],
            arguments,
            &["--corpus", folder.to_str().unwrap()],
        ]
        .concat(),
    )
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| match path.is_dir() {
        true => contents(&path),
        false => [(path.clone(), fs::read(path).unwrap())].into(),
    });
    files.collect()
}

fn read_json(path: PathBuf) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[test]
fn list_gives_the_contracts_fields_and_filters() {
    let small = SmallCorpus::new();
    let list = |filter: &[&str]| {
        corpus(&small.path, &[&["list", "--json"], filter].concat())
            .exits(0)
            .json()
    };
    let expected = json!({
        "id": "target/synonym/sm_80", "bytes": 184, "class": "valid", "tags": ["target"],
        "sha256": "2f73171231020adef8663ef5db4342365a5231d4c53adf532cec7723ecdb280b",
    });
    let listed = list(&["target/synonym/sm_80"]);
    assert_eq!(listed.as_array().unwrap().len(), 1);
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(listed[0][key], *value);
    }
    assert_eq!(
        list(&["--class", "damaged"])[0]["id"],
        "parameters/unknown-record"
    );
    assert_eq!(list(&["--origin", "#6625"]), list(&["--tag", "target"]));
    assert_eq!(list(&["--tag", "target", "--class", "damaged"]), json!([]));
}

#[test]
fn show_explains_a_fixture() {
    let small = SmallCorpus::new();
    let text = corpus(&small.path, &["show", "target/synonym/sm_80"])
        .exits(0)
        .stdout;
    assert!(
        text.contains("nvidia-nvfatbin 13.4.92") && text.contains(".target ${spelling}"),
        "{text}"
    );
    let json = corpus(&small.path, &["show", "--json", "target/synonym/sm_80"])
        .exits(0)
        .json();
    assert_eq!(json["expect"]["objects"][0]["payload_target"], "sm_80");
}

#[test]
fn coverage_counts_what_has_a_fixture_and_what_has_none() {
    let json = corpus(&SmallCorpus::new().path, &["coverage", "--json"])
        .exits(0)
        .json();
    let groups = json["groups"].as_array().unwrap().iter();
    let features: Vec<_> = groups
        .flat_map(|group| group["features"].as_array().unwrap())
        .collect();
    for (name, fixtures) in [
        ("0x45 KPARAM_INFO_V2", 2),
        ("target_conflict", 1),
        ("zstd", 0),
    ] {
        assert!(
            features.contains(&&json!({"name": name, "fixtures": fixtures})),
            "{name}"
        );
    }
}

#[test]
fn coverage_gives_each_values_range_beside_what_is_possible() {
    let json = corpus(&SmallCorpus::new().path, &["coverage", "--json"])
        .exits(0)
        .json();
    let mut values = json["values"].as_array().unwrap().iter();
    let size = values
        .find(|value| value["name"] == "V2 parameter size")
        .unwrap();
    assert_eq!([&size["largest"], &size["possible"]], [20_000, 32_764]);
    assert_eq!(size["unexceeded_bits"], Value::Null);
    let shared = values
        .find(|value| value["name"] == "Shared memory")
        .unwrap();
    assert_eq!([&shared["largest"], &shared["unexceeded_bits"]], [0, 7]);
}

#[test]
#[ignore = "reads every fixture"]
fn the_built_in_corpus_has_every_release_and_every_shipped_attribute() {
    let json = fatconf(["corpus", "coverage", "--json"]).exits(0).json();
    for name in ["Releases", "Attribute ids in the shipped wheels"] {
        let mut groups = json["groups"].as_array().unwrap().iter();
        let group = groups.find(|group| group["name"] == name).unwrap();
        for feature in group["features"].as_array().unwrap() {
            assert_ne!(feature["fixtures"], 0, "{feature}");
        }
    }
}

/// Holds the program's report on each exported fixture to the expected one.
fn check_export(folder: &Path) {
    let manifest = read_json(folder.join("manifest.json"));
    assert_eq!(manifest["schema"], 1);
    let mut differences = Vec::new();
    for entry in manifest["fixtures"].as_array().unwrap() {
        let path = |key: &str| folder.join(entry[key].as_str().unwrap());
        let run = fatconf([
            "inspect",
            "--json",
            "--digests",
            path("file").to_str().unwrap(),
        ]);
        if run.status == Some(2) && entry["class"] != "valid" {
            continue;
        }
        let (mut expected, mut report) = (read_json(path("expected")), run.json());
        pair_by_name(&mut expected, &mut report);
        assert_eq!(report["input"]["sha256"], entry["sha256"]);
        // cuobjdump may know a fact that a partial report admits it does not.
        let may_not_know = report["coverage"]["kernels"] == "partial";
        let found = (judge::differences(&expected, &report).into_iter())
            .filter(|difference| !(may_not_know && difference.found.is_null()));
        differences.extend(found.map(|difference| format!("{}: {difference}", entry["id"])));
    }
    assert!(differences.is_empty(), "{differences:#?}");
}

/// As the manual says: a list in which an expected item has no name stays in file order.
fn pair_by_name(expected: &mut Value, report: &mut Value) {
    let objects = expected
        .get("objects")
        .and_then(Value::as_array)
        .map_or(0, Vec::len);
    for list in (0..objects)
        .flat_map(|at| ["kernels", "functions"].map(|key| format!("/objects/{at}/{key}")))
    {
        let items = expected.pointer(&list).and_then(Value::as_array);
        if items.is_some_and(|items| items.iter().all(|item| item["name"].is_string())) {
            for side in [&mut *expected, &mut *report] {
                if let Some(Value::Array(items)) = side.pointer_mut(&list) {
                    items.sort_by_cached_key(|item| item["name"].to_string());
                }
            }
        }
    }
}

#[test]
fn an_export_stands_alone_and_is_a_corpus_too() {
    let small = SmallCorpus::new();
    let folder = small.path.with_file_name("export");
    corpus(&small.path, &["export", folder.to_str().unwrap()]).exits(0);
    check_export(&folder);
    let expected = read_json(folder.join("expected/target/synonym/sm_80.json"));
    assert!(
        expected["objects"][0]["sha256"].is_string(),
        "the oracle's facts are in it"
    );
    fatconf(["run", "--corpus", folder.to_str().unwrap()]).exits(0);
}

#[test]
#[ignore = "starts the program once for every fixture"]
fn every_expected_report_of_the_built_in_corpus_is_true() {
    let folder = tempfile::tempdir().unwrap();
    fatconf(["corpus", "export", folder.path().to_str().unwrap()]).exits(0);
    check_export(folder.path());
}

#[test]
fn an_export_overwrites_nothing() {
    let small = SmallCorpus::new();
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "manifest.json", "mine");
    let before = contents(folder.path());
    corpus(&small.path, &["export", folder.path().to_str().unwrap()]).exits(2);
    assert_eq!(contents(folder.path()), before);
}

#[test]
fn regeneration_without_tools_changes_nothing() {
    let small = SmallCorpus::new();
    write(&small.path, "fixtures/orphan.bin", "");
    let before = contents(&small.path);
    let mut command = command();
    command
        .env("FATCONF_OFFLINE", "1")
        .env_remove("FATCONF_WHEELS");
    command.env("FATCONF_CACHE", small.path.with_file_name("cache"));
    Run::of(
        command
            .args(["corpus", "regen", "--corpus"])
            .arg(&small.path),
    )
    .exits(2);
    assert_eq!(contents(&small.path), before);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn regeneration_mends_what_its_filter_selects_and_no_more() {
    let small = SmallCorpus::new();
    let clean = contents(&small.path);
    write(
        &small.path,
        "fixtures/target/synonym/sm_80.fatbin",
        "changed",
    );
    write(&small.path, "fixtures/target/synonym/old.fatbin", "orphan");
    let other = write(&small.path, "fixtures/parameters/old.cubin", "orphan");
    let harmed = contents(&small.path);
    corpus(&small.path, &["regen", "--check"]).exits(1);
    assert_eq!(contents(&small.path), harmed);
    corpus(&small.path, &["regen", "synonym"]).exits(0);
    fs::remove_file(other).expect("an orphan outside the filter stays");
    assert_eq!(contents(&small.path), clean);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn two_runs_at_once_mend_a_damaged_lock_and_what_a_killed_run_left() {
    let small = SmallCorpus::new();
    let clean = contents(&small.path);
    write(&small.path, "lock.json", "<<<<<<< HEAD");
    fs::create_dir(small.path.join(".staging")).unwrap();
    write(&small.path, ".staging/half", "written");
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| corpus(&small.path, &["regen"]).exits(0));
        }
    });
    assert_eq!(contents(&small.path), clean);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn one_failing_recipe_leaves_every_file_as_it_was() {
    let small = SmallCorpus::new();
    small.edit(SYNONYM_CASE, ".version 8.8", ".version 8.7");
    small.edit("cases/parameters/size.yaml", "ret;", "nonsense");
    let before = contents(&small.path);
    assert!(
        corpus(&small.path, &["regen"])
            .exits(2)
            .stderr
            .contains("ptxas 12.9.86 refused")
    );
    assert_eq!(contents(&small.path), before);
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn an_on_demand_fixture_is_pinned_and_not_kept() {
    let small = SmallCorpus::new();
    small.edit(
        SYNONYM_CASE,
        "differ_only_in: [objects.payload_target]",
        "on_demand: true",
    );
    let regen = |more: &[&str]| {
        corpus(
            &small.path,
            &[&["regen", "synonym", "--json"], more].concat(),
        )
        .exits(0)
        .json()
    };
    assert_eq!(regen(&[])["built"], 2);
    assert!(!small.path.join("fixtures/target/synonym").exists());
    assert_eq!(
        [&regen(&[])["built"], &regen(&["--on-demand"])["built"]],
        [0, 2]
    );
    let listed = corpus(&small.path, &["list", "synonym", "--all", "--json"]).json();
    assert_eq!(
        (&listed[0]["bytes"], &listed[0]["stored"]),
        (&json!(184), &json!(false))
    );
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn bytes_that_vary_are_kept_while_their_facts_hold() {
    let small = SmallCorpus::new();
    small.edit(SYNONYM_CASE, "expect:", "bytes_vary: A test.\nexpect:");
    let (id, file) = (
        "target/synonym/sm_80",
        "fixtures/target/synonym/sm_80.fatbin",
    );
    // Stands in for another host: the lock vouches for bytes that this one does not build.
    let built_elsewhere = |from: &str, to: &str| {
        let case = write(
            small.path.parent().unwrap(),
            "other.yaml",
            EXAMPLE.replace(from, to),
        );
        let kept = small.path.with_file_name("kept");
        let other = fatconf(["repro", "--json", &case, "-o", kept.to_str().unwrap()]).json();
        fs::copy(
            kept.join("other/sm_80/kernel.fatbin"),
            small.path.join(file),
        )
        .unwrap();
        let mut lock = read_json(small.path.join("lock.json"));
        lock["fixtures"][id]["sha256"] = other["fixtures"][0]["sha256"].clone();
        write(&small.path, "lock.json", lock.to_string());
        let before = fs::read(small.path.join(file)).unwrap();
        corpus(&small.path, &["regen", id]).exits(0);
        fs::read(small.path.join(file)).unwrap() == before
    };
    assert!(built_elsewhere("id: kernel", "id: elsewhere"));
    assert!(!built_elsewhere("entry kernel", "entry other"));
}

#[test]
#[ignore = "needs NVIDIA's tools"]
fn a_case_and_a_binary_make_a_corpus_of_ones_own() {
    let folder = tempfile::tempdir().unwrap();
    let own = folder.path().join("own corpus");
    let binary = fixture("parameters/size/12.9.86/20000");
    assert!(
        corpus(&own, &["add", &binary])
            .exits(2)
            .stderr
            .contains("--origin")
    );
    assert!(!own.exists());
    corpus(
        &own,
        &[
            "add",
            &binary,
            "--origin",
            "a/b#1 ${x}",
            "--id",
            "reports/large",
        ],
    )
    .exits(0);
    corpus(&own, &["add", &write(folder.path(), "mine.yaml", EXAMPLE)]).exits(0);
    let shown = corpus(&own, &["show", "reports/large", "--json"]).json();
    assert_eq!(
        [&shown["drafted_from"], &shown["origin"]],
        ["cuobjdump 13.4.92", "a/b#1 ${x}"]
    );
    assert_eq!(
        shown["expect"]["objects"][0]["kernels"][0]["parameters"][0]["size"],
        20000
    );
    let results = fatconf(["run", "--json", "--corpus", own.to_str().unwrap()])
        .exits(0)
        .json();
    assert_eq!(results["summary"]["pass"], 3);
    corpus(&own, &["regen", "--check"]).exits(0);

    let other = write(
        folder.path(),
        "mine.yaml",
        EXAMPLE.replace("[sm_80, compute_80]", "[sm_80]"),
    );
    assert!(
        corpus(&own, &["add", &other])
            .exits(2)
            .stderr
            .contains("--replace")
    );
    let replaced = corpus(&own, &["add", &other, "--replace"]).exits(1);
    assert!(replaced.stdout.contains("the same in every fixture"));
    assert!(!own.join("fixtures/mine/compute_80.fatbin").exists());
}
