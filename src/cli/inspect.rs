//! `fatconf inspect`

use std::io::{self, Write};

use fatconf::analyser::{Options, Source, demangle};
use fatconf::report::{Compression, Coverage, Kernel, Object, Search};
use fatconf::text::printable;

use super::Answer;
use super::json_stream::JsonStream;
use super::output::{self, FirstError, Table, or_dash};
use super::overview::{self, LimitationList, PerTarget, counted};
use super::progress::Progress;
use super::ranking::{Ranking, Resource};
use super::reading::Reading;

/// Above this many objects and kernels together, the default view is the summary.
const MAX_DETAILED_ROWS: u64 = 120;
const MAX_PARAMETERS_SHOWN: usize = 6;
const MAX_UNDEFINED_SHOWN: usize = 4;

/// Report the objects, kernels and parameters in a file, and what could not be read
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fatconf inspect libnvjpeg.so --target sm_90 --kernel idct")]
pub struct Args {
    #[command(flatten)]
    reading: Reading,
    /// Only kernels whose mangled or C++ name contains this; may be repeated
    #[arg(long = "kernel", value_name = "TEXT")]
    kernels: Vec<String>,
    /// Show every object and kernel, however many there are
    #[arg(long)]
    all: bool,
    /// Show the kernels that use most of this, from all objects, in one table
    #[arg(long, value_name = "RESOURCE", conflicts_with = "json")]
    sort: Option<Resource>,
    /// Add C++ names to the JSON, as `demangled`
    #[arg(long, conflicts_with = "mangled")]
    demangle: bool,
    /// Show symbols in the table as they are stored
    #[arg(long)]
    mangled: bool,
    /// Add SHA-256 of the input, the payloads and each kernel's code
    #[arg(long)]
    digests: bool,
    /// Exit 1 unless coverage is complete, and any filter matches something
    #[arg(long)]
    strict: bool,
}

pub fn run(args: Args) -> anyhow::Result<Answer> {
    let (source, mut options) = args.reading.open()?;
    options.digests = args.digests;
    options.demangle = args.demangle;
    options.filter.kernels.clone_from(&args.kernels);
    let (coverage, objects) = if args.reading.json {
        print_json(&source, &options)?
    } else {
        print_text(&source, &options, &args)?
    };
    let is_filtered_away = objects == 0 && !options.filter.is_empty();
    if args.strict && is_filtered_away {
        writeln!(
            io::stderr(),
            "fatconf: nothing matches --target and --kernel"
        )?;
    }
    Ok((!args.strict || coverage.is_complete() && !is_filtered_away).into())
}

/// Both views return the coverage, and how many objects there were.
fn print_json(source: &Source, options: &Options) -> anyhow::Result<(Coverage, u64)> {
    let mut objects = 0;
    let progress = Progress::beside_output("objects");
    let mut stream = JsonStream::begin(output::stdout(), source, options)?;
    let mut error = FirstError::default();
    let summary = source.stream(
        options,
        |found| serde_json::to_vec(&found.object),
        |json| {
            objects += 1;
            progress.add_one();
            error.or_continue(stream.object(json))
        },
    );
    error.check()?;
    source.check_finished(&summary.limitations)?;
    stream.end(&summary.coverage, &summary.limitations)?;
    Ok((summary.coverage, objects))
}

fn print_text(source: &Source, options: &Options, args: &Args) -> anyhow::Result<(Coverage, u64)> {
    let mut ranking = args.sort.map(|resource| Ranking::new(resource, args.all));
    let shows_all = ranking.is_none() && (args.all || !args.kernels.is_empty());
    let mut out = output::stdout();
    overview::write_heading(&mut out, source)?;
    if let Some(digest) = source.input(options.digests).sha256 {
        writeln!(out, "sha256 {digest}")?;
    }
    let progress = if shows_all {
        Progress::beside_output
    } else {
        Progress::counting
    }("objects");
    let (mut per_target, mut limitations) = (PerTarget::default(), LimitationList::default());
    let (mut index, mut rows) = (0, 0);
    // The details wait here until it is known that they are few.
    let mut details = Vec::new();
    let mut error = FirstError::default();
    let summary = source.stream(
        options,
        |found| found.object,
        |object| {
            let kernels = object.kernels.as_ref().map(Vec::len);
            per_target.add(&object.entry, &object.limitations, kernels);
            limitations.add(Some(index), &object.limitations);
            rows += 1 + kernels.unwrap_or(0) as u64;
            if let Some(ranking) = &mut ranking {
                ranking.add(index, &object);
            }
            let written = match shows_all {
                true => write_object(&mut out, index, &object, args),
                false if rows <= MAX_DETAILED_ROWS => {
                    write_object(&mut details, index, &object, args)
                }
                false => Ok(()),
            };
            index += 1;
            progress.add_one();
            error.or_continue(written)
        },
    );
    drop(progress);
    error.check()?;
    source.check_finished(&summary.limitations)?;
    if let Some(ranking) = ranking {
        ranking.write(&mut out, args.mangled)?;
    } else if shows_all || rows <= MAX_DETAILED_ROWS {
        out.write_all(&details)?;
        limitations = LimitationList::default();
    } else {
        writeln!(out)?;
        per_target.write(&mut out)?;
        writeln!(
            out,
            "\nFor kernels, use --kernel TEXT, --sort RESOURCE or --all."
        )?;
    }
    limitations.add(None, &summary.limitations);
    limitations.write(&mut out)?;
    write_verdict(&mut out, &per_target, summary.coverage, options)?;
    out.flush()?;
    Ok((summary.coverage, index))
}

fn write_verdict(
    out: &mut impl Write,
    totals: &PerTarget,
    coverage: Coverage,
    options: &Options,
) -> io::Result<()> {
    let (objects, kernels) = (
        counted(totals.objects(), "object"),
        counted(totals.kernels(), "kernel"),
    );
    let filtered = if options.filter.is_empty() {
        ""
    } else {
        " after filtering"
    };
    let search = match coverage.search {
        Search::Declared => "declared code only",
        _ => "whole input searched",
    };
    writeln!(
        out,
        "\n{objects}, {kernels}{filtered}. Payloads {}, kernels {}, {search}.",
        coverage.payloads, coverage.kernels
    )
}

fn write_object(out: &mut impl Write, index: u64, object: &Object, args: &Args) -> io::Result<()> {
    let entry = &object.entry;
    let place = overview::place(&entry.location);
    writeln!(
        out,
        "\nObject {index}: {} {} ({})",
        entry.kind,
        or_dash(entry.target),
        printable(&place)
    )?;
    writeln!(out, "  {}", printable(&facts(object).join(", ")))?;
    if let Some(digest) = &object.sha256 {
        writeln!(out, "  sha256 {digest}")?;
    }
    for limitation in &object.limitations {
        writeln!(out, "  ! {}", overview::describe(limitation))?;
    }
    let Some(kernels) = object
        .kernels
        .as_ref()
        .filter(|kernels| !kernels.is_empty())
    else {
        return Ok(());
    };
    let mut table = Table::new(&[
        "",
        "REGS",
        "STATIC SHARED",
        "STACK",
        "CODE",
        "PARAMS",
        "BYTES",
        "OFFSET+SIZE",
        "KERNEL",
    ]);
    for kernel in kernels {
        table.row(kernel_row(kernel, args.mangled));
    }
    table.write(out)
}

fn facts(object: &Object) -> Vec<String> {
    let (entry, cubin) = (&object.entry, object.cubin.as_ref());
    let own_target = object.payload_target.filter(|_| entry.header.is_some());
    let functions = object
        .functions
        .as_ref()
        .map(Vec::len)
        .filter(|&count| count > 0);
    let of_entry = (entry.header.as_ref()).and_then(|header| header.options.as_deref());
    let options = (cubin
        .and_then(|cubin| cubin.tool_options.as_deref())
        .or(of_entry))
    .map(str::trim)
    .filter(|options| !options.is_empty());
    let facts = [
        Some(object.inspection.to_string()),
        own_target.map(|target| format!("payload says {target} ({})", object.target_consistency)),
        (entry.compression != Compression::None).then(|| entry.compression.to_string()),
        object
            .ptx
            .as_ref()
            .and_then(|ptx| ptx.version)
            .map(|version| format!("PTX ISA {version}")),
        (object.tile_ir.as_ref()).map(|tile_ir| format!("bytecode {}", tile_ir.version)),
        cubin.map(|cubin| format!("ABI {}", cubin.abi)),
        cubin
            .and_then(|cubin| cubin.toolkit)
            .map(|version| format!("CUDA {version}")),
        options.map(|options| format!("options `{options}`")),
        functions.map(|count| counted(count as u64, "device function")),
        object.undefined.as_deref().and_then(needs),
    ];
    facts.into_iter().flatten().collect()
}

fn needs(undefined: &[String]) -> Option<String> {
    let shown = undefined[..undefined.len().min(MAX_UNDEFINED_SHOWN)].join(" ");
    match undefined.len().saturating_sub(MAX_UNDEFINED_SHOWN) {
        _ if undefined.is_empty() => None,
        0 => Some(format!("needs {shown}")),
        more => Some(format!("needs {shown} and {more} more")),
    }
}

fn kernel_row(kernel: &Kernel, mangled: bool) -> [String; 9] {
    let demangled = if mangled {
        None
    } else {
        demangle(&kernel.name)
    };
    [
        String::new(),
        or_dash(kernel.registers),
        or_dash(kernel.shared_bytes),
        or_dash(kernel.stack_bytes),
        or_dash(kernel.code_bytes),
        or_dash(kernel.parameter_count),
        or_dash(kernel.parameter_bytes),
        layout(kernel),
        demangled.unwrap_or_else(|| kernel.name.clone()),
    ]
}

/// Such as `v1: 0+8 8+4`.
fn layout(kernel: &Kernel) -> String {
    let parameters = kernel.parameters.as_deref().unwrap_or_default();
    let Some(first) = parameters.first() else {
        return "-".to_owned();
    };
    let mut text = format!("{}:", first.record);
    for parameter in parameters.iter().take(MAX_PARAMETERS_SHOWN) {
        text += &match parameter.space.filter(|_| parameter.size == Some(0)) {
            Some(space) => format!(" {space}"),
            None => format!(" {}+{}", or_dash(parameter.offset), or_dash(parameter.size)),
        };
    }
    if parameters.len() > MAX_PARAMETERS_SHOWN {
        text += " ...";
    }
    if kernel.has_hidden_parameters == Some(true) {
        text += " and hidden";
    }
    text
}
