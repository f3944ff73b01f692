//! Reading case files.

use std::{env, fs};

use fatconf::suite::Error;
use fatconf::suite::case::{self, Case, Expected, Overrides};
use serde_json::{Value, json};

const EXAMPLE: &str = include_str!("../../corpus/cases/target/synonym.yaml");

fn load(content: impl AsRef<[u8]>) -> Result<Case, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my case.yaml");
    fs::write(&path, content).unwrap();
    Case::load(&path)
}

/// A case with one ptxas step, and these further keys.
fn with(keys: &str) -> String {
    format!(
        "about: A test.\n\
         steps: [ptxas: {{version: 12.9.86, input: k.ptx, arch: sm_80, output: k.cubin}}]\n{keys}"
    )
}

fn ids(case: &Case) -> Vec<&str> {
    case.fixtures.iter().map(|f| f.id.as_str()).collect()
}

fn source(case: &Case, index: usize) -> &str {
    case.fixtures[index].recipe().unwrap().files["k.ptx"]
        .as_text()
        .unwrap()
}

#[track_caller]
fn assert_mistake(text: &str, place: (u64, u64), words: &str) {
    let Err(Error::Yaml(error)) = load(text) else {
        panic!("no mistake was found in:\n{text}");
    };
    assert!(error.message.contains(words), "{error}");
    assert_eq!((error.line, error.column), place, "{error}");
    assert!(error.file.ends_with("my case.yaml"));
}

#[test]
fn ids_take_the_axes_in_the_order_written() {
    let case = load(with(
        "files: {k.ptx: x}\nexpect: {}\nmatrix: {z: [1, 2], a: {p: {}, q: {}}}",
    ))
    .unwrap();
    assert_eq!(
        ids(&case),
        ["my_case/1/p", "my_case/1/q", "my_case/2/p", "my_case/2/q"]
    );
}

#[test]
fn ids_are_safe_as_paths() {
    let case = load(with(
        r#"files: {k.ptx: x}
expect: {}
matrix: {v: ["../../x", "", "-g", "a b\e"]}"#,
    ));
    assert_eq!(
        ids(&case.unwrap()),
        ["my_case/___.__x", "my_case/_", "my_case/_g", "my_case/a_b_"]
    );
}

#[test]
fn a_lone_variable_keeps_its_type_and_text_keeps_its_spelling() {
    let case = load(with(
        r#"
matrix:
  version: [8.10]
  size: {"16": {bytes: 0x10, kernels: [{name: "k${size}"}]}}
files: {k.ptx: "${version} ${size} ${size.bytes} $${size}"}
expect: {objects: [{stored_bytes: "${size.bytes}", kernels: "${size.kernels}"}]}"#,
    ))
    .unwrap();
    assert_eq!(source(&case, 0), "8.10 16 0x10 ${size}");
    let expect = json!({"objects": [{"stored_bytes": 16, "kernels": [{"name": "k16"}]}]});
    assert_eq!(case.fixtures[0].expected, Expected::Report(expect));
}

#[test]
fn repeats_and_lists_are_spliced() {
    let case = load(with(
        r#"
files: {k.ptx: x}
expect: {objects: [{functions: [{name: a}, {repeat: 2, from: 1, item: {name: "f${index}"}}]}]}"#,
    ));
    assert_eq!(
        case.unwrap().fixtures[0].expect().unwrap()["objects"][0]["functions"],
        json!([{"name": "a"}, {"name": "f1"}, {"name": "f2"}])
    );
}

#[test]
fn a_file_from_another_editor_gives_the_same_recipe() {
    let clean = load(EXAMPLE).unwrap();
    let utf16: Vec<_> = format!("\u{feff}{EXAMPLE}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let windows = format!("\u{feff}{}", EXAMPLE.replace('\n', "\r\n"));
    for content in [windows.into_bytes(), utf16, EXAMPLE.trim_end().into()] {
        let case = load(content).unwrap();
        assert_eq!(case.text(), clean.text());
        assert_eq!(case.fixtures[1].recipe(), clean.fixtures[1].recipe());
    }
}

#[test]
fn a_mistyped_key_is_placed_wherever_it_stands() {
    for (from, to, place) in [
        ("tags:", "tagz:", (3, 1)),
        ("- nvfatbin:", "- nvfatbn:", (13, 5)),
        ("options:", "option:", (15, 7)),
        ("id: kernel", "ident: kernel", (16, 43)),
        ("target_consistency:", "target_consistensy:", (23, 7)),
        ("parameter_count", "parameter_cont", (24, 32)),
    ] {
        assert_mistake(&EXAMPLE.replace(from, to), place, "unknown key");
    }
}

#[test]
fn other_mistakes_are_placed_and_explained() {
    for (from, to, place, words) in [
        (
            "payloads: complete",
            "payloads: compleet",
            (25, 24),
            "did you mean `complete`",
        ),
        (
            "parameter_count: 0",
            "parameter_count: none",
            (24, 49),
            "expected a whole number",
        ),
        (
            "target: ${spelling}",
            "target: ${speling}",
            (22, 23),
            "did you mean `spelling`",
        ),
        (
            "[objects.payload_target]",
            "[objects.0.target]",
            (18, 18),
            "not a field",
        ),
        (
            "      output: kernel.fatbin\n",
            "",
            (13, 5),
            "missing field `output`",
        ),
        (
            "\"-64\"",
            "\"--options-file=x\"",
            (13, 5),
            "--options-file=x",
        ),
        (
            "output: kernel.fatbin",
            "output: ../k.fatbin",
            (13, 5),
            "../k.fatbin",
        ),
        (
            "tags: [target]",
            "class: damaged",
            (3, 8),
            "declares its code",
        ),
        (
            "tags: [target]",
            "schema: 2\nfuture: key",
            (3, 9),
            "a newer fatconf",
        ),
        ("tags: [target]", "about: Again.", (3, 1), "about"),
        ("sm_80, compute_80", "sm_80, SM_80", (5, 3), "two fixtures"),
    ] {
        assert_mistake(&EXAMPLE.replace(from, to), place, words);
    }
}

#[test]
fn common_slips_of_syntax_get_a_hint() {
    for (text, hint) in [
        (format!("```yaml\n{EXAMPLE}```"), "Markdown fence"),
        (
            EXAMPLE.replace("origin: ", "origin:\u{a0}"),
            "no-break space",
        ),
        (
            EXAMPLE.replace("id: kernel", "id: ${spelling}"),
            "put quotes round",
        ),
    ] {
        let message = load(text).unwrap_err().to_string();
        assert!(message.contains(hint), "{message}");
    }
}

#[test]
fn expansion_is_limited() {
    let axes: String = (0..10).map(|axis| format!("  a{axis}: [0, 1]\n")).collect();
    assert_mistake(
        &with(&format!("matrix:\n{axes}")),
        (13, 3),
        "limit of 512 fixtures",
    );
    assert_mistake(
        &with("matrix: {a: {x: {b: '${a.b}'}}}\norigin: ${a.b}"),
        (3, 21),
        "use itself",
    );
    let long = "x".repeat(1 << 14);
    assert_mistake(
        &with(&format!("tags: {{repeat: 999999999, item: {long}}}")),
        (3, 33),
        "256 MiB",
    );
}

#[test]
fn oracle_differs_can_hold_for_some_values_only() {
    let entry =
        |when| format!("{EXAMPLE}oracle_differs: [{{field: objects, reason: x, when: {when}}}]");
    let case = load(entry("{spelling: compute_80}")).unwrap();
    let counts: Vec<_> = case
        .fixtures
        .iter()
        .map(|f| f.oracle_differs.len())
        .collect();
    assert_eq!(counts, [0, 1]);
    assert_mistake(
        &entry("{spelling: [sm_90]}"),
        (26, 63),
        "the axis has no `sm_90`",
    );
}

#[test]
fn one_row_can_expect_a_refusal() {
    let case = load(with(
        "files: {k.ptx: x}\nexpect: {}\n\
        matrix: {v: {old: {says: too much}, new: {says: null}}}\nproducer_refuses: ${v.says}",
    ))
    .unwrap();
    assert_eq!(
        case.fixtures[0].expected,
        Expected::ProducerRefusal("too much".into())
    );
    assert!(!case.fixtures[0].is_stored() && case.fixtures[1].is_stored());
}

#[test]
fn a_variable_and_a_tool_can_be_overridden() {
    let case = load(with(
        "matrix: {n: [1]}\nfiles: {k.ptx: 'blob[${n}]'}\nexpect: {}",
    ))
    .unwrap();
    let vary = |overrides| case.vary(&case.fixtures[0], &overrides);
    let varied = vary(
        Overrides::default()
            .variable("n", 4353)
            .tool("ptxas", "11.8.89"),
    )
    .unwrap();
    assert_eq!(
        varied.recipe().unwrap().files["k.ptx"].as_text(),
        Some("blob[4353]")
    );
    assert_eq!(varied.tools()[0].1, "11.8.89");
    assert!(vary(Overrides::default().variable("m", 1)).is_err());
    assert!(vary(Overrides::default().tool("nvlink", "13.4.92")).is_err());
}

#[test]
fn the_committed_schema_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/case.schema.json");
    if env::var_os("BLESS").is_some() {
        fs::write(path, format!("{:#}\n", case::json_schema())).unwrap();
    }
    let committed: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert!(
        committed == case::json_schema(),
        "{path} is out of date: run `BLESS=1 cargo test`"
    );
}
