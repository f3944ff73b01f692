//! One object against its compiler, and against cuobjdump, which is handed the object alone where
//! its walk was not enough.

use fatconf_oracles::facts::{self, Entry, Refusal};
use fatconf_oracles::{Dump, Facts};
use serde_json::{Value, json};

use super::ledger::Judged;
use super::plan::{Plan, Role};
use super::{Compiler, Error, Oracle, carve, sample};
use crate::analyser::Found;
use crate::compare::{Expected, FactSource, Order, Reason, walk};
use crate::report::{Code, Kind};
use crate::suite::compiler::Payload;
use crate::suite::truth::{compiler, cuobjdump};

pub fn judge(oracle: &Oracle, plan: &Plan, found: &Found) -> Result<Judged, Error> {
    let object = &found.object;
    let location = &object.entry.location;
    let sampled = plan.is_sampled(location) && object.entry.kind == Kind::Cubin;
    let mut judged = Judged::new(object);
    let report = json!({"objects": [object]});
    let hold_to = |judged: &mut Judged, expected: Expected| {
        let expected = Expected::report(Expected::list(FactSource::Cuobjdump, [expected]));
        for finding in walk(&expected, &report, Order::Free) {
            judged.add(&finding, object);
        }
    };
    let compiled = compile(oracle, plan.is_sampled(location), found, &mut judged);
    let compare = |judged: &mut Judged, entry: &Entry, refusals: &[Refusal]| {
        let is_for_compiler = |field| compiled.as_ref().is_some_and(|it| it.get(field).is_some());
        hold_to(
            judged,
            cuobjdump::object(entry, refusals).without(is_for_compiler),
        );
    };
    match plan.role(location) {
        Role::Extra => judged.add_extra(outline(found)),
        Role::Walked(entry, refusals) if !sampled && !has_gaps(entry) => {
            compare(&mut judged, entry, refusals);
        }
        Role::Walked(entry, refusals) => match alone(oracle, found, sampled)? {
            Some(facts) => compare(&mut judged, &filled(entry, &facts), &facts.refusals),
            None => compare(&mut judged, entry, refusals),
        },
        Role::Unwalked => match alone(oracle, found, sampled)? {
            Some(facts) => match &facts.entries[..] {
                [entry] => {
                    judged.handed_alone = true;
                    compare(&mut judged, entry, &facts.refusals);
                }
                _ => judged.skip(why_refused(&facts)),
            },
            None if object.entry.kind == Kind::Cubin => judged.skip(Reason::Admitted),
            None if compiled.is_some() => {}
            None => judged.skip(Reason::NotACubin),
        },
    }
    compiled
        .into_iter()
        .for_each(|expected| hold_to(&mut judged, expected));
    Ok(judged)
}

/// What a compiler expects of the object. `None` if it is of no kind that is compiled.
fn compile(
    oracle: &Oracle,
    is_sampled: bool,
    found: &Found,
    judged: &mut Judged,
) -> Option<Expected> {
    let compilers =
        (oracle.compilers.as_ref()).filter(|_| sample::is_compiled(found.object.entry.kind))?;
    let payload = Payload::of(found).map(|payload| match found.object.entry.header {
        None => payload.without_byte_order_mark(),
        Some(_) => payload,
    });
    let compilation = match payload {
        None => Err(Reason::Admitted),
        Some(_) if !is_sampled => Err(Reason::NotSampled),
        Some(payload) => (compilers.compile(&payload))
            .map_err(|cause| Reason::NotCompiled(format!("no compiler could be asked: {cause}"))),
    };
    Some(compilation.map_or_else(compiler::silent, |compilation| {
        let ((tool, version), is_refused) =
            (compilation.tool(), compilation.why_silent().is_some());
        judged.compiler = Some(Compiler {
            tool,
            version: version.to_owned(),
            compiled: u64::from(!is_refused),
            refused: u64::from(is_refused),
        });
        compiler::object(&compilation)
    }))
}

fn outline(found: &Found) -> Value {
    let entry = &found.object.entry;
    json!({"kind": entry.kind, "target": entry.target})
}

/// Whether a dump of the whole file stopped before this entry, or extraction lost it.
fn has_gaps(entry: &Entry) -> bool {
    let cubin = &entry.cubin;
    match entry.kind {
        facts::Kind::Cubin if cubin.kernels.is_none() || cubin.common.is_none() => true,
        facts::Kind::Cubin | facts::Kind::Ptx | facts::Kind::RelocatablePtx => {
            entry.sha256.is_none()
        }
        _ => false,
    }
}

/// cuobjdump's facts about the entry in a container of its own, or else about the bare cubin.
/// `None` if the object can be made into neither.
fn alone(oracle: &Oracle, found: &Found, with_elf: bool) -> Result<Option<Facts>, Error> {
    let entry = &found.object.entry;
    let mut limitations = found.object.limitations.iter();
    let too_large = limitations.any(|limitation| limitation.code == Code::LimitExceeded);
    let file = if entry.header.is_some() && entry.location.group_member.is_none() && !too_large {
        let stored = &found.file[found.entry.clone()];
        oracle.file_of(&[&carve::container_header(stored.len()), stored])?
    } else if let (Kind::Cubin, Some(payload)) = (entry.kind, found.payload) {
        oracle.file_of(&[payload])?
    } else {
        return Ok(None);
    };
    oracle.ask(file.path(), with_elf).map(Some)
}

/// The walk's entry, with the details that cuobjdump gave of it alone. The walk's digest stands,
/// since it shows that both are the same payload.
fn filled(walked: &Entry, alone: &Facts) -> Entry {
    let mut entry = walked.clone();
    if let [alone] = &alone.entries[..] {
        entry.cubin = alone.cubin.clone();
        // A bare payload was unpacked by the analyser, so its digest would prove nothing.
        if entry.sha256.is_none() && alone.header.is_some() {
            entry.sha256.clone_from(&alone.sha256);
        }
    }
    entry
}

fn why_refused(facts: &Facts) -> Reason {
    let refusal = facts.refusal(Dump::Entries).or(facts.refusals.first());
    refusal.map_or(Reason::NotPrinted, |it| Reason::Refused(it.to_string()))
}
