//! `fatconf size`

use std::io::{self, Write};

use fatconf::text::printable;
use fatconf::triage::size::{Bytes, Class, Size};

use super::Answer;
use super::names::{NAME_WIDTH, cut, file_name, in_units, long_name, short_name};
use super::output::{Table, or_dash, print_json, stdout};
use super::overview::{counted, write_partial};
use super::progress::Progress;
use super::reading::Reading;

/// Show what makes a file's GPU code large, and which compiler flags would shrink it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fatconf size libfoo.so --target sm_90 --top 20")]
pub struct Args {
    #[command(flatten)]
    reading: Reading,
    /// How many libraries, kernels, templates and duplicates to show
    #[arg(long, value_name = "N", default_value_t = 3)]
    top: usize,
    /// Show kernels' names whole
    #[arg(long)]
    long: bool,
}

/// Targets and libraries are few, and worth more rows than kernels.
const LEAST_ROWS_OF_FILES: usize = 8;

pub fn run(args: Args) -> anyhow::Result<Answer> {
    let (source, options) = args.reading.open()?;
    let progress = Progress::counting("objects");
    let size = Size::of(&source, &options, || progress.add_one())?;
    drop(progress);
    if args.reading.json {
        print_json(&size)?;
        return Ok(Answer::Yes);
    }
    let mut out = stdout();
    write_total(&mut out, &size)?;
    if size.total.objects > 0 {
        write_classes(&mut out, &size)?;
        write_places(&mut out, &size, args.top.max(LEAST_ROWS_OF_FILES))?;
        write_kernels(&mut out, &size, &args)?;
        write_savings(&mut out, &size)?;
    }
    out.flush()?;
    Ok(Answer::Yes)
}

fn write_total(out: &mut impl Write, size: &Size) -> io::Result<()> {
    let (input, total) = (&size.input, size.total);
    writeln!(
        out,
        "{} ({}): {} of GPU code as stored, {} unpacked, in {}.",
        printable(&input.path),
        in_units(input.bytes),
        in_units(total.stored_bytes),
        in_units(total.unpacked_bytes),
        counted(total.objects, "object"),
    )?;
    write_partial(out, &input.path, &size.limitations)
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.0}%", 100.0 * part as f64 / whole.max(1) as f64)
}

fn write_classes(out: &mut impl Write, size: &Size) -> io::Result<()> {
    let mut classes = Vec::from_iter(size.classes.iter().filter(|&(_, &bytes)| bytes > 0));
    classes.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
    let mut table = Table::new(&["CLASS", "UNPACKED", "SHARE", "OF WHICH"]);
    for (&class, &bytes) in classes {
        let share = percent(bytes, size.total.unpacked_bytes);
        table.row([
            class.to_string(),
            in_units(bytes),
            share,
            parts(size, class),
        ]);
    }
    writeln!(out)?;
    table.write(out)
}

/// Such as `embedded ptx 100.2 MB, line tables 31.0 MB`.
fn parts(size: &Size, class: Class) -> String {
    if matches!(class, Class::Code | Class::Constants | Class::Ptx) {
        return String::new();
    }
    let parts = (size.contents.iter()).filter(|&(part, &bytes)| part.class() == class && bytes > 0);
    let mut parts = Vec::from_iter(parts);
    parts.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
    let parts = (parts.into_iter())
        .map(|(part, &bytes)| format!("{} {}", part.name().replace('_', " "), in_units(bytes)));
    Vec::from_iter(parts).join(", ")
}

fn write_places(out: &mut impl Write, size: &Size, limit: usize) -> io::Result<()> {
    let row = |bytes: Bytes, name: String| {
        let share = percent(bytes.stored_bytes, size.total.stored_bytes);
        let [stored, unpacked] = [bytes.stored_bytes, bytes.unpacked_bytes].map(in_units);
        vec![stored, share, unpacked, name]
    };
    let headings = |last| ["STORED", "SHARE", "UNPACKED", last];
    if size.libraries.iter().any(|it| !it.members.is_empty()) {
        let libraries = (size.libraries.iter())
            .map(|library| row(library.bytes, file_name(&size.input.path, &library.members)));
        write_top(out, &headings("LIBRARY"), limit, libraries)?;
    }
    let targets = (size.targets.iter())
        .map(|it| row(it.bytes, format!("{} {}", or_dash(it.target), it.kind)));
    write_top(out, &headings("TARGET"), limit, targets)
}

fn write_kernels(out: &mut impl Write, size: &Size, args: &Args) -> io::Result<()> {
    let name = |symbol: &str| match args.long {
        true => long_name(symbol),
        false => short_name(symbol, NAME_WIDTH),
    };
    let kernels = (size.kernels.iter()).map(|it| {
        vec![
            in_units(it.code_bytes),
            it.copies.to_string(),
            name(&it.name),
        ]
    });
    write_top(out, &["CODE", "COPIES", "KERNEL"], args.top, kernels)?;
    let width = if args.long { usize::MAX } else { NAME_WIDTH };
    let templates = (size.templates.iter()).map(|it| {
        vec![
            in_units(it.code_bytes),
            it.instances.to_string(),
            cut(&it.name, width),
        ]
    });
    write_top(out, &["CODE", "KERNELS", "TEMPLATE"], args.top, templates)?;
    let duplicates = size.duplicates.iter().map(|it| {
        let target = or_dash(it.target);
        vec![
            in_units(it.wasted_bytes),
            it.copies.to_string(),
            target,
            name(&it.name),
        ]
    });
    let wasted = size.duplicates.iter().map(|it| it.wasted_bytes).sum();
    let heading = format!("IDENTICAL KERNEL ({} wasted in all)", in_units(wasted));
    write_top(
        out,
        &["WASTED", "COPIES", "TARGET", &heading],
        args.top,
        duplicates,
    )
}

fn write_top(
    out: &mut impl Write,
    headings: &[&str],
    limit: usize,
    rows: impl ExactSizeIterator<Item = Vec<String>>,
) -> io::Result<()> {
    let count = rows.len();
    if count.min(limit) == 0 {
        return Ok(());
    }
    let mut headings = Vec::from_iter(headings.iter().map(ToString::to_string));
    if let Some(last) = headings.last_mut().filter(|_| count > limit) {
        *last += &format!(", the largest {limit} of {count}");
    }
    let mut table = Table::new(&Vec::from_iter(headings.iter().map(String::as_str)));
    rows.take(limit).for_each(|row| table.row(row));
    writeln!(out)?;
    table.write(out)
}

/// A saving of less than a hundredth is not worth a line.
fn write_savings(out: &mut impl Write, size: &Size) -> io::Result<()> {
    let stored = size.total.stored_bytes;
    let mut savings = (size.savings.iter())
        .filter(|saving| saving.estimated_bytes >= stored / 100)
        .peekable();
    if savings.peek().is_none() {
        return writeln!(
            out,
            "\nNo flag is estimated to save 1% of the stored bytes."
        );
    }
    writeln!(
        out,
        "\nSavings in stored bytes. They are estimates, and they overlap:"
    )?;
    for saving in savings {
        let (bytes, advice) = (saving.estimated_bytes, &saving.advice);
        let share = percent(bytes, stored);
        writeln!(out, "  about {} ({share}): {advice}", in_units(bytes))?;
    }
    Ok(())
}
