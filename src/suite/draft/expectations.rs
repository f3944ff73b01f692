//! Drafts a case's `expect` from what the oracles say.

use std::ops::ControlFlow;

use fatconf_oracles::Facts;
use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::{Drafting, limits};
use crate::analyser::{Found, Options, Source};
use crate::compare::{Expected, FactSource, Reason};
use crate::report::Kind;
use crate::report::field::Field;
use crate::suite::compiler::{Compilers, Language};
use crate::suite::recorder::{RECORDED, Recorder};
use crate::suite::truth::{compiler, cuobjdump};
use crate::suite::{Error, analyse, judge, oracle};

/// What a person would check. The recordings hold the rest, and the gate compares that anyway.
const DRAFTED: [Field; 6] = [
    Field::Kind,
    Field::Target,
    Field::Name,
    Field::ParameterBytes,
    Field::ParameterCount,
    Field::Parameters,
];

pub(super) struct Drafted {
    pub expect: Value,
    /// The oracles that had something to say.
    pub from: Vec<String>,
    /// Whether the analyser had to find the objects for the oracles.
    pub is_carved: bool,
    /// Why no oracle reads the fixture.
    pub refusal: Option<String>,
    /// Why no compiler takes a payload.
    pub not_compiled: Option<String>,
    /// An entry for each dump that cuobjdump fails at, though the file is of a format that it reads.
    pub oracle_differs: Vec<Value>,
}

/// `known` is what the recipe settles about each object. An oracle's kernels outrank its own.
pub(super) fn draft(
    drafting: &Drafting<'_>,
    id: &str,
    bytes: &[u8],
    known: &[Value],
) -> Result<Drafted, Error> {
    let recorder = Recorder::new(drafting.toolbox, [])?;
    let facts = recorder.record(id, bytes)?.facts;
    let compiled = Compilers::new(drafting.toolbox, drafting.trust).record(id, bytes)?;
    let guide = json!(analyse(id, bytes).ok());
    let mut objects = drafted(&oracle::as_report(&facts));
    let is_carved = known.is_empty()
        && guide["coverage"]["payloads"] == "complete"
        && (objects.len() + 1..=limits::CARVED_OBJECTS).contains(&compiled.objects);
    if is_carved {
        objects = carved(&recorder, id, bytes)?;
    }
    let has_spoken =
        !facts.entries.is_empty() || objects.iter().any(|it| it.get("kernels").is_some());
    let mut from = IndexSet::<_>::from_iter(has_spoken.then(|| format!("cuobjdump {RECORDED}")));
    objects.resize(objects.len().max(known.len()), json!({}));

    // A payload is known by its position, which holds only if cuobjdump sees every object.
    let by_object = Some(compiled.by_object()).filter(|all| all.len() == objects.len());
    let mut has_open_layout = false;
    for (index, (object, compilation)) in objects
        .iter_mut()
        .zip(by_object.unwrap_or_default())
        .enumerate()
    {
        // No reader opens LTO-IR, so a case expects nothing inside it.
        let compilation = compilation.filter(|it| it.language != Language::LtoIr);
        let said = json!({"objects": [compilation.and_then(|it| compiler::object(it).to_json())]});
        has_open_layout |= Field::Kernels
            .values(&said)
            .into_iter()
            .any(depends_on_target);
        let said = drafted(&said).pop().unwrap_or_default();
        if let (Some(compilation), Some(kernels)) = (compilation, said.get("kernels")) {
            object["kernels"] = in_source_order(kernels.clone(), &guide["objects"][index]);
            from.insert(compilation.to_string());
        }
    }
    for (object, known) in objects.iter_mut().zip(known) {
        let kernels = object
            .as_object_mut()
            .and_then(|it| it.shift_remove("kernels"));
        for (key, value) in known.as_object().into_iter().flatten() {
            object[key] = value.clone();
        }
        kernels
            .into_iter()
            .for_each(|kernels| object["kernels"] = kernels);
    }
    let is_empty = objects.iter().all(|object| *object == json!({}));
    let mut expect = if is_empty {
        json!({})
    } else {
        json!({"objects": objects})
    };
    if has_open_layout
        || [Kind::LtoIr, Kind::Unknown]
            .iter()
            .any(|kind| Field::Kind.has(&expect, kind.name()))
    {
        expect["coverage"] = json!({"payloads": "partial"});
    }
    let refusal = facts.refusals.first().filter(|_| !is_carved);
    Ok(Drafted {
        expect,
        is_carved,
        from: from.into_iter().collect(),
        refusal: refusal.map(|it| it.message.clone()),
        oracle_differs: failed_dumps(&facts, &guide),
        not_compiled: compiled.iter().find_map(|it| it.why_silent()),
    })
}

/// The objects of a file that cuobjdump does not read whole, such as a wheel, a DLL or a library
/// with hidden code. It is shown each cubin alone.
fn carved(recorder: &Recorder, id: &str, bytes: &[u8]) -> Result<Vec<Value>, Error> {
    let source = Source::from_bytes(id, bytes.to_vec()).map_err(Error::tool)?;
    let describe = |found: Found<'_>| {
        let entry = &found.object.entry;
        let mut object = json!({"kind": entry.kind});
        if !entry.location.declared {
            object["location"] = json!({"declared": false});
        }
        if let (Kind::Cubin, Some(payload)) = (entry.kind, found.payload) {
            let said = drafted(&oracle::as_report(&recorder.record(id, payload)?.facts));
            if let Some(kernels) = said.first().and_then(|it| it.get("kernels")) {
                object["kernels"] = kernels.clone();
            }
        }
        Ok(object)
    };
    let mut objects = Vec::new();
    source.stream(&Options::default(), describe, |object| {
        objects.push(object);
        ControlFlow::Continue(())
    });
    objects.into_iter().collect()
}

/// Whether the compiler laid some kernel's parameters out in two ways, which makes a report partial.
fn depends_on_target(kernels: &Value) -> bool {
    let kernels = kernels
        .as_array()
        .map_or(std::slice::from_ref(kernels), Vec::as_slice);
    kernels
        .iter()
        .any(|kernel| kernel.get("parameter_bytes") == Some(&Value::Null))
}

fn failed_dumps(facts: &Facts, guide: &Value) -> Vec<Value> {
    let mut silenced = IndexMap::new();
    cuobjdump::report(facts, guide).edit(Field::Report, &mut |field, node| {
        if let Expected::Silent(Reason::Refused(words)) = node {
            silenced.entry(words.clone()).or_insert(field);
        }
    });
    silenced.retain(|_, _| judge::is_for_cuobjdump(guide));
    let entry = |(words, field): (String, Field)| json!({"field": field.to_string(), "reason": format!("cuobjdump refuses: {words}")});
    silenced.into_iter().map(entry).collect()
}

/// A case lists kernels in the report's order, which for PTX is the source's and not the cubin's.
/// Only the order is the analyser's.
fn in_source_order(mut kernels: Value, analysed: &Value) -> Value {
    let analysed = analysed["kernels"].as_array().into_iter().flatten();
    let names: IndexSet<_> = analysed.filter_map(|it| it["name"].as_str()).collect();
    if let Some(kernels) = kernels.as_array_mut() {
        kernels.sort_by_key(|it| {
            it["name"]
                .as_str()
                .and_then(|name| names.get_index_of(name))
        });
    }
    kernels
}

/// The drafted fields of a report's objects, without their nulls.
fn drafted(report: &Value) -> Vec<Value> {
    let is_wanted = |it: Field| (DRAFTED.iter()).any(|own| own.is_within(it) || it.is_within(*own));
    let mut known = Expected::from_json(FactSource::Cuobjdump, Field::Report, report);
    known.edit(Field::Report, &mut |_, node| {
        if let Expected::Map(fields) = node {
            fields.retain(|it| is_wanted(it.0) && !matches!(it.1, Expected::Fact(_, Value::Null)));
        }
    });
    let report = known.to_json().unwrap_or_default();
    report["objects"].as_array().cloned().unwrap_or_default()
}
