//! Drafts a case for a binary that came with a report.

use std::fs;
use std::path::{Path, PathBuf};

use fatconf_oracles::Facts;
use fatconf_producers::Toolbox;
use serde_json::{Value, json};

use super::Addition;
use crate::compare::{Expected, FactSource};
use crate::report::Kind;
use crate::report::field::Field;
use crate::suite::case::{Attached, Class, id_part, is_case_file};
use crate::suite::recorder::{RECORDED, Recorder};
use crate::suite::{Error, analyse, limits, oracle, sha256, write_whole, yaml};

/// What a person would check. The recording holds the rest, and the gate compares that anyway.
const DRAFTED: [Field; 7] = [
    Field::Kind,
    Field::Target,
    Field::PayloadTarget,
    Field::Name,
    Field::ParameterBytes,
    Field::ParameterCount,
    Field::Parameters,
];

/// Writes a case, and the binary beside it, into `folder`. Returns the case's path.
pub(super) fn write(
    addition: &Addition,
    id: &str,
    toolbox: &Toolbox,
    folder: &Path,
) -> Result<PathBuf, Error> {
    let path = &addition.file;
    let origin = addition.origin.as_ref().ok_or_else(|| {
        Error::Invalid(format!(
            "say where {} came from, with --origin",
            path.display()
        ))
    })?;
    let bytes = read(path)?;
    let facts = Recorder::new(toolbox, [])?.record(id, &bytes)?.facts;
    if let (Err(unknown), true) = (
        analyse(&path.to_string_lossy(), &bytes),
        facts.entries.is_empty(),
    ) {
        return Err(Error::Invalid(unknown.to_string()));
    }
    let attached = Attached {
        file: attached_name(id, path),
        sha256: sha256(&bytes),
    };
    // A refusal leaves nothing to hold a reader to, until a person writes the expectations.
    let class = if facts.refusals.is_empty() {
        Class::Valid
    } else {
        Class::Unspecified
    };
    let case = json!({
        "about": addition.about.as_deref().unwrap_or("A binary that came with a report."),
        "origin": origin,
        "tags": if addition.tags.is_empty() { json!(["attached"]) } else { json!(addition.tags) },
        "class": class,
        "attached": attached,
        "drafted_from": format!("cuobjdump {RECORDED}"),
        "expect": expectations(&facts),
    });
    let case_path = folder.join("draft.yaml");
    write_whole(&folder.join(&attached.file), &bytes)?;
    // Text from the binary must not be taken for a matrix value.
    write_whole(
        &case_path,
        yaml::to_text(&case)?.replace("${", "$${").as_bytes(),
    )?;
    Ok(case_path)
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let metadata = fs::metadata(path).map_err(Error::reading(path))?;
    let fault = if !metadata.is_file() {
        "is not a plain file".to_owned()
    } else if metadata.len() > limits::ATTACHED_BYTES {
        let limit = limits::ATTACHED_BYTES >> 20;
        format!("is above the limit of {limit} MiB; shrink it with `fatconf reduce`")
    } else {
        return fs::read(path).map_err(Error::reading(path));
    };
    Err(Error::Invalid(format!("{} {fault}", path.display())))
}

fn attached_name(id: &str, path: &Path) -> String {
    let extension = path.extension().filter(|_| !is_case_file(path));
    let extension = extension.map_or("bin".into(), |e| e.to_string_lossy());
    let stem = id.rsplit('/').next().unwrap_or(id);
    id_part(&format!("{stem}.{extension}"))
}

fn expectations(facts: &Facts) -> Value {
    let mut expect = drafted(&oracle::as_report(facts));
    let opaque = [Kind::LtoIr, Kind::TileIr, Kind::Unknown];
    if opaque
        .iter()
        .any(|kind| Field::Kind.has(&expect, kind.name()))
    {
        expect["coverage"] = json!({"payloads": "partial"});
    }
    expect
}

/// The drafted fields of a report, without its nulls.
fn drafted(report: &Value) -> Value {
    let is_wanted = |it: Field| (DRAFTED.iter()).any(|own| own.is_within(it) || it.is_within(*own));
    let mut known = Expected::from_json(FactSource::Cuobjdump, Field::Report, report);
    known.edit(Field::Report, &mut |_, node| {
        if let Expected::Map(fields) = node {
            fields.retain(|it| is_wanted(it.0) && !matches!(it.1, Expected::Fact(_, Value::Null)));
        }
    });
    known.to_json().unwrap_or_else(|| json!({}))
}
