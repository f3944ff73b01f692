//! The kernels and objects that `fatconf diff` names: all of a few, and the weightiest of many.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io::{self, Write};

use fatconf::report::{Kind, Target};
use fatconf::text::printable;
use fatconf::triage::diff::{Aspect, Change, Diff, KernelDiff, KernelHistory, ObjectDiff, Status};
use indexmap::IndexMap;
use serde_json::Value;

use crate::cli::names::{NAME_WIDTH, cut, long_name, short_name};
use crate::cli::output::or_dash;
use crate::cli::overview::{counted, place};

/// Everything is shown if it takes no more lines than this.
const SCREEN: usize = 48;
const KERNELS_SHOWN: [(Status, usize); 3] = [
    (Status::Changed, 8),
    (Status::Added, 4),
    (Status::Removed, 4),
];
const OBJECT_CHANGES_SHOWN: usize = 3;
const LINE_WIDTH: usize = 150;

pub fn write(
    out: &mut impl Write,
    diff: &Diff,
    kernels: &[KernelHistory<'_>],
    shows_all: bool,
) -> io::Result<()> {
    let name = |kernel: &KernelHistory<'_>| match shows_all {
        true => long_name(kernel.name()),
        false => short_name(kernel.name(), NAME_WIDTH),
    };
    let of_kernels = kernels.iter().flat_map(|kernel| {
        let heading = format!("{} {}", kernel.status, name(kernel));
        [heading].into_iter().chain(by_target(kernel))
    });
    let whole = of_kernels.chain(diff.objects.iter().filter_map(object_line));
    let mut lines: Box<dyn Iterator<Item = String>> = match whole.clone().nth(SCREEN) {
        Some(_) if !shows_all => Box::new(abridged(diff, kernels).into_iter()),
        _ => Box::new(whole),
    };
    if !diff.objects.is_empty() {
        writeln!(out)?;
    }
    lines.try_for_each(|line| writeln!(out, "{}", printable(&line)))
}

fn abridged(diff: &Diff, kernels: &[KernelHistory<'_>]) -> Vec<String> {
    let mut lines = common_object_changes(diff);
    let mut is_cut = false;
    for (status, limit) in KERNELS_SHOWN {
        let mut alike = kernels.iter().filter(|kernel| kernel.status == status);
        for kernel in alike.by_ref().take(limit) {
            lines.push(format!(
                "{status} {}",
                short_name(kernel.name(), NAME_WIDTH)
            ));
            lines.push(cut(&weightiest(kernel), LINE_WIDTH));
        }
        if let more @ 1.. = alike.count() {
            lines.push(format!("and {more} more {status}"));
            is_cut = true;
        }
    }
    let order = "New signatures and the largest changes of size come first. ";
    let more = "For more, use --kernel, --target or --all.";
    lines.extend([
        String::new(),
        format!("{}{more}", if is_cut { order } else { "" }),
    ]);
    lines
}

/// Such as `toolkit 12.8 -> 12.9, in 343 objects`.
fn common_object_changes(diff: &Diff) -> Vec<String> {
    let mut counts = IndexMap::<_, u64>::new();
    for change in diff.objects.iter().flat_map(|object| &object.changes) {
        // Sizes and counts are each object's own.
        if change.aspect == Aspect::Object && (change.old.is_string() || change.new.is_string()) {
            *counts.entry(describe(change)).or_default() += 1;
        }
    }
    counts.sort_by_key(|_, &count| Reverse(count));
    let line = |(change, count): (String, _)| {
        format!(
            "{}, in {}",
            cut(&change, LINE_WIDTH),
            counted(count, "object")
        )
    };
    let mut lines = Vec::from_iter(counts.into_iter().take(OBJECT_CHANGES_SHOWN).map(line));
    lines.extend((!lines.is_empty()).then(String::new));
    lines
}

/// One line for each set of targets on which the same happened to a kernel.
fn by_target(history: &KernelHistory<'_>) -> Vec<String> {
    if history.status != Status::Changed {
        return vec![weightiest(history)];
    }
    let mut alike = IndexMap::<_, Vec<_>>::new();
    for &(object, kernel) in &history.places {
        alike.entry(what_happened(kernel)).or_default().push(object);
    }
    let line = |(what, objects): (String, Vec<_>)| format!("  {}: {what}", targets(objects));
    alike.into_iter().map(line).collect()
}

/// All of a kernel's targets, and what happened on the one where it differs most.
fn weightiest(history: &KernelHistory<'_>) -> String {
    let all = targets(history.places.iter().map(|&(object, _)| object));
    let (object, kernel) = history.weightiest();
    let (one, bytes) = (targets([object]), kernel.code_bytes);
    let what = match (history.status, bytes) {
        (Status::Changed, _) => what_happened(kernel),
        (_, Some(bytes)) => format!("{bytes} bytes of code"),
        (_, None) => return format!("  {all}"),
    };
    match all == one {
        true => format!("  {one}: {what}"),
        false => format!("  {all}; on {one}: {what}"),
    }
}

/// Such as `sm_80,90a compute_90`.
fn targets<'a>(objects: impl IntoIterator<Item = &'a ObjectDiff>) -> String {
    let all = BTreeSet::from_iter(
        objects
            .into_iter()
            .map(|it| (it.kind != Kind::Cubin, it.kind, it.target)),
    );
    let all = Vec::from_iter(all);
    let lists = all.chunk_by(|a, b| a.1 == b.1).map(|alike| {
        let number = |target: Option<Target>| or_dash(target).replace("sm_", "");
        let numbers = Vec::from_iter(alike.iter().map(|it| number(it.2))).join(",");
        match alike[0].1 {
            Kind::Cubin => format!("sm_{numbers}"),
            Kind::Ptx => format!("compute_{numbers}"),
            kind => format!("{kind} {numbers}"),
        }
    });
    Vec::from_iter(lists).join(" ")
}

fn what_happened(kernel: &KernelDiff) -> String {
    if kernel.status != Status::Changed {
        return kernel.status.to_string();
    }
    let has = |field| kernel.changes.iter().any(|change| change.field == field);
    // Bank 0 holds the parameters, and each parameter moves those after it.
    let follows = |field: &str| {
        has("parameter_bytes") && (field.ends_with(".offset") || field == "constant_banks.0.bytes")
    };
    let mut changes = Vec::from_iter(kernel.changes.iter().filter(|it| !follows(&it.field)));
    changes.sort_by_key(|change| {
        (
            change.field.starts_with("parameters"),
            change.aspect != Aspect::Code,
        )
    });
    let changes = changes
        .into_iter()
        .filter_map(|change| match change.field.as_str() {
            "code_sha256" => (!has("code_bytes")).then(|| "code differs".to_owned()),
            _ => Some(describe(change)),
        });
    Vec::from_iter(changes).join(", ")
}

/// What its kernels' lines do not say of an object.
fn object_line(object: &ObjectDiff) -> Option<String> {
    let changes = object.changes.iter().filter(|it| it.aspect != Aspect::Code);
    let what = match (
        object.status,
        Vec::from_iter(changes.map(describe)).join(", "),
    ) {
        (Status::Changed, changes) if !changes.is_empty() => format!(": {changes}"),
        (Status::Changed, _) if object.kernels.is_empty() => ": payload bytes differ".to_owned(),
        (Status::Changed, _) => return None,
        _ => String::new(),
    };
    let location = object.new_place.as_ref().or(object.old_place.as_ref());
    let place = or_dash(location.map(|shared| place(&shared.to_location())));
    let (status, kind, target) = (object.status, object.kind, or_dash(object.target));
    Some(format!("{status} {target} {kind} ({place}){what}"))
}

fn describe(change: &Change) -> String {
    format!(
        "{} {} -> {}",
        change.field,
        brief(&change.old),
        brief(&change.new)
    )
}

/// Lists of parameters and constant banks are shown by their sizes.
fn brief(value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(brief)).join(", ")),
        _ => (value.get("size").or(value.get("bytes"))).map_or_else(|| value.to_string(), brief),
    }
}
