//! `fatconf diff`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use fatconf::analyser::Source;
use fatconf::report::Search;
use fatconf::text::printable;
use fatconf::triage::diff::{Aspect, Change, Diff, ObjectDiff, Status, Version};
use serde_json::Value;

use super::Answer;
use super::output::{or_dash, print_json, stdout};
use super::overview::place;
use super::progress::Progress;

/// Show the objects and kernels that were added, removed or changed between two files.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fatconf diff libfoo.so.1 libfoo.so.2")]
pub struct Args {
    /// The old file
    a: PathBuf,
    /// The new file
    b: PathBuf,
    /// Keep to the fatbinary sections
    #[arg(long)]
    declared: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Answer> {
    let stdin = Path::new("-");
    ensure!(
        args.a != stdin || args.b != stdin,
        "only one of the two files can be standard input"
    );
    let search = match args.declared {
        true => Search::Declared,
        false => Search::Whole,
    };
    let (old, new) = (Source::open(&args.a)?, Source::open(&args.b)?);
    let progress = Progress::counting("objects");
    let diff = Diff::between_shared(&old, &new, search, || progress.add_one());
    drop(progress);
    if args.json {
        print_json(&diff)?;
    } else {
        let mut out = stdout();
        for object in &diff.objects {
            write_object(&mut out, object)?;
        }
        write_summary(&mut out, &diff)?;
        out.flush()?;
    }
    Ok(diff.same.into())
}

fn write_object(out: &mut impl Write, object: &ObjectDiff) -> io::Result<()> {
    let location = object.new_place.as_ref().or(object.old_place.as_ref());
    let place = or_dash(location.map(|shared| place(&shared.to_location())));
    let (status, kind, target) = (object.status, object.kind, or_dash(object.target));
    writeln!(out, "{status} {target} {kind}, {}", printable(&place))?;

    // That the payload differs goes without saying once anything in it is shown to.
    let explained = object.changes.len() > 1 || !object.kernels.is_empty();
    for change in &object.changes {
        match change.aspect {
            Aspect::Code if explained => {}
            Aspect::Code => writeln!(out, "  payload bytes differ")?,
            _ => writeln!(out, "  {}", describe(change))?,
        }
    }
    for kernel in &object.kernels {
        let name = printable(&kernel.name);
        writeln!(out, "  {} kernel {name}", kernel.status)?;
        for change in &kernel.changes {
            match change.aspect {
                Aspect::Code => writeln!(out, "    code bytes differ")?,
                aspect => writeln!(out, "    {aspect}: {}", describe(change))?,
            }
        }
    }
    Ok(())
}

fn describe(change: &Change) -> String {
    let (old, new) = (brief(&change.old), brief(&change.new));
    printable(&format!("{} {old} -> {new}", change.field)).into_owned()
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

fn write_summary(out: &mut impl Write, diff: &Diff) -> io::Result<()> {
    if !diff.objects.is_empty() {
        writeln!(out)?;
    } else if diff.complete {
        writeln!(out, "The GPU code is the same.")?;
    } else {
        writeln!(out, "No difference in what could be compared.")?;
    }
    let count = |status| diff.objects.iter().filter(|o| o.status == status).count();
    let [added, removed, changed] = [Status::Added, Status::Removed, Status::Changed].map(count);
    let unchanged = diff.unchanged_objects;
    writeln!(
        out,
        "Objects: {added} added, {removed} removed, {changed} changed, {unchanged} unchanged."
    )?;
    let kernels = diff.kernels;
    writeln!(
        out,
        "Kernels: {} added, {} removed, {} changed, {} unchanged.",
        kernels.added, kernels.removed, kernels.changed, kernels.unchanged
    )?;
    write_limitations(out, &diff.old)?;
    write_limitations(out, &diff.new)?;
    if diff.uncompared_bytes {
        writeln!(
            out,
            "The files differ, and not all their bytes could be compared."
        )?;
    }
    Ok(())
}

fn write_limitations(out: &mut impl Write, version: &Version) -> io::Result<()> {
    if version.coverage.is_complete() {
        return Ok(());
    }
    let counts = (version.limitations.iter()).map(|(code, count)| format!("{count} {code}"));
    let (path, counts) = (printable(&version.input.path), Vec::from_iter(counts));
    writeln!(out, "{path} is partial: {}.", counts.join(", "))
}
