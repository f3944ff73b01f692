//! What `fatconf diff` says first: how much differs, and each target's size.

use std::collections::BTreeMap;
use std::io::{self, Write};

use fatconf::triage::diff::{Aspect, Diff, KernelHistory, Status};

use crate::cli::names::in_units;
use crate::cli::output::{Table, or_dash};
use crate::cli::overview::write_partial;

const STATUSES: [Status; 3] = [Status::Added, Status::Removed, Status::Changed];
/// Above this many rows, those of targets in which nothing differs are left out.
const MOST_TARGETS: usize = 16;

pub fn write(
    out: &mut impl Write,
    diff: &Diff,
    kernels: &[KernelHistory<'_>],
    is_filtered: bool,
) -> io::Result<()> {
    let code = if is_filtered {
        "selected GPU code"
    } else {
        "GPU code"
    };
    match (diff.objects.is_empty(), diff.complete) {
        (true, true) => writeln!(out, "The {code} is the same.")?,
        (true, false) => writeln!(out, "No difference in what could be compared.")?,
        (false, _) => write_kernel_counts(out, kernels)?,
    }
    let count = |status| diff.objects.iter().filter(|o| o.status == status).count();
    let ([added, removed, changed], unchanged) = (STATUSES.map(count), diff.unchanged_objects);
    writeln!(
        out,
        "Objects: {added} added, {removed} removed, {changed} changed, {unchanged} unchanged."
    )?;
    for version in [&diff.old, &diff.new] {
        write_partial(out, &version.input.path, &version.limitations)?;
    }
    if diff.uncompared_bytes {
        writeln!(
            out,
            "The files may differ in bytes that could not be compared."
        )?;
    }
    write_targets(out, diff)
}

fn write_kernel_counts(out: &mut impl Write, kernels: &[KernelHistory<'_>]) -> io::Result<()> {
    let count = |status| kernels.iter().filter(|it| it.status == status).count();
    let [added, removed, changed] = STATUSES.map(count);
    write!(
        out,
        "Kernels: {added} added, {removed} removed, {changed} changed"
    )?;
    let aspects = [Aspect::Signature, Aspect::Resources, Aspect::Code].into_iter();
    let aspects = aspects.filter_map(|aspect| {
        let count = kernels.iter().filter(|it| it.has_change_of(aspect)).count();
        (count > 0).then(|| format!("{count} in {aspect}"))
    });
    match Vec::from_iter(aspects).join(", ").as_str() {
        "" => writeln!(out, "."),
        aspects => writeln!(out, " ({aspects})."),
    }
}

#[derive(Default)]
struct TargetRow {
    bytes: [Option<u64>; 2],
    /// For each of `STATUSES`.
    kernels: [usize; 3],
    differs: bool,
}

fn write_targets(out: &mut impl Write, diff: &Diff) -> io::Result<()> {
    let mut rows = BTreeMap::<_, TargetRow>::new();
    for (side, version) in [&diff.old, &diff.new].into_iter().enumerate() {
        for total in &version.targets {
            let row = rows.entry((total.target, total.kind)).or_default();
            row.bytes[side] = Some(total.unpacked_bytes);
        }
    }
    if diff.objects.is_empty() || diff.objects.len() + diff.unchanged_objects == 1 {
        return Ok(());
    }
    for object in &diff.objects {
        let row = rows.entry((object.target, object.kind)).or_default();
        row.differs = true;
        for (count, status) in row.kernels.iter_mut().zip(STATUSES) {
            *count += object
                .kernels
                .iter()
                .filter(|it| it.status == status)
                .count();
        }
    }
    if rows.len() > MOST_TARGETS {
        rows.retain(|_, row| row.differs);
    }
    let headings = [
        "TARGET",
        "OLD UNPACKED",
        "NEW UNPACKED",
        "KERNELS ADDED",
        "REMOVED",
        "CHANGED",
    ];
    let mut table = Table::new(&headings);
    for ((target, kind), row) in rows {
        let sizes = row.bytes.map(|bytes| or_dash(bytes.map(in_units)));
        let cells = [format!("{} {kind}", or_dash(target))]
            .into_iter()
            .chain(sizes);
        table.row(cells.chain(row.kernels.map(|count| count.to_string())));
    }
    writeln!(out)?;
    table.write(out)
}
