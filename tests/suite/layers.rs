//! Holds imports to the table in docs/architecture.md.

use std::fs;
use std::path::Path;

/// One row: the paths in its first cell, and the names in its last.
struct Layer {
    paths: Vec<String>,
    may_use: Vec<String>,
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// `report` for `src/report/`, and `text` for `src/text.rs`.
fn name(path: &str) -> String {
    let stem = Path::new(path).file_stem().unwrap();
    stem.to_string_lossy().into_owned()
}

fn layers() -> Vec<Layer> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let table = page
        .lines()
        .skip_while(|line| !line.contains("| May use |"));
    let quoted = |cell: &str| Vec::from_iter(cell.split('`').skip(1).step_by(2).map(String::from));
    let mut layers: Vec<Layer> = Vec::new();
    for row in table.take_while(|line| line.starts_with('|')).skip(2) {
        let cells: Vec<_> = row.trim_matches('|').split('|').collect();
        let may_use = match cells[2].trim() {
            "the above" => (layers.iter().flat_map(|it| &it.paths).map(|it| name(it))).collect(),
            cell => quoted(cell),
        };
        let paths = quoted(cells[0]);
        layers.push(Layer { paths, may_use });
    }
    layers
}

/// Reads one path or `use` tree, and adds the absolute path of each of its leaves.
fn read_tree<'a>(text: &'a str, mut path: Vec<String>, found: &mut Vec<Vec<String>>) -> &'a str {
    if let Some(mut rest) = text.strip_prefix('{') {
        while !rest.starts_with('}') {
            rest = read_tree(rest.trim_start(), path.clone(), found);
            let end = rest.find([',', '}']).unwrap();
            rest = rest[end..].trim_start_matches(',').trim_start();
        }
        return &rest[1..];
    }
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_');
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    match word {
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        _ => path.push(word.to_owned()),
    }
    match rest.strip_prefix("::") {
        Some(rest) => read_tree(rest, path, found),
        None => {
            found.push(path);
            rest
        }
    }
}

/// The items of this crate that a module's code names by `crate::` or `super::`.
fn uses(module: &[String], source: &str) -> Vec<Vec<String>> {
    let lines = source.lines().take_while(|line| *line != "mod tests {");
    let code: String = (lines.filter(|line| !line.trim_start().starts_with("//"))).collect();
    let mut found = Vec::new();
    for (at, _) in code
        .match_indices("crate::")
        .chain(code.match_indices("super::"))
    {
        if !code[..at].ends_with("::") {
            read_tree(&code[at..], module.to_vec(), &mut found);
        }
    }
    found
}

#[test]
fn every_form_of_import_is_seen() {
    let module = ["suite", "case", "read"].map(String::from);
    let source = "use crate::{a::{b, c as d},\n e,\n};\n// crate::f\nlet _ = super::super::g::h();";
    let paths: Vec<_> = uses(&module, source)
        .iter()
        .map(|it| it.join("::"))
        .collect();
    assert_eq!(paths, ["a::b", "a::c", "e", "suite::g::h"]);
}

#[test]
fn modules_use_only_what_the_table_allows() {
    let (layers, source) = (layers(), root().join("src"));
    let mut breaches = Vec::new();
    for entry in walkdir::WalkDir::new(&source).into_iter().flatten() {
        let file = entry.path().strip_prefix(&source).unwrap();
        let parts = file.iter().map(|part| name(&part.to_string_lossy()));
        let module: Vec<_> = parts.filter(|part| part != "mod").collect();
        if file.extension().is_none_or(|it| it != "rs") || module == ["lib"] || module == ["main"] {
            continue;
        }
        let has_file = |it: &&Layer| {
            it.paths
                .iter()
                .any(|path| Path::new("src").join(file).starts_with(path))
        };
        let layer = layers.iter().find(has_file);
        let layer = layer.unwrap_or_else(|| panic!("the table has no row for {file:?}"));
        for used in uses(&module, &fs::read_to_string(entry.path()).unwrap()) {
            let is_allowed = used[0] == module[0] || layer.may_use.contains(&used[0]);
            let is_in_suite =
                |path: &[String], part| path.len() > 1 && path[..2] == ["suite", part];
            let is_barred = is_in_suite(&module, "case") && is_in_suite(&used, "corpus")
                || is_in_suite(&module, "generate") && used[0] == "analyser";
            if !is_allowed || is_barred {
                breaches.push(format!("{} uses {}", file.display(), used.join("::")));
            }
        }
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn crates_depend_only_on_what_the_table_allows() {
    let mut checked = 0;
    for Layer { paths, may_use } in layers() {
        let manifest = fs::read_to_string(root().join(&paths[0]).join("Cargo.toml"));
        let Some(manifest) = manifest.ok().filter(|_| paths[0] != "xtask/") else {
            continue;
        };
        let dependencies = manifest
            .lines()
            .filter_map(|line| line.split(['.', ' ']).next());
        for ours in dependencies.filter(|it| it.starts_with("fatconf") || it.ends_with("-sys")) {
            let is_allowed = may_use
                .iter()
                .any(|it| it == ours.trim_start_matches("fatconf-"));
            assert!(is_allowed, "{} depends on {ours}", paths[0]);
            checked += 1;
        }
    }
    assert!(checked > 0);
}
