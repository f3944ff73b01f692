//! `fatconf bisect`

use std::io::{self, Write};

use anyhow::bail;
use clap::ArgGroup;
use fatconf::text::{printable, printable_lines};
use fatconf::triage::bisect::{Axis, Bisection, Bisector, Probe, Watch};
use fatconf_producers::{Tool, Toolbox};
use serde::Serialize;

use super::Answer;
use super::corpus::CaseArgs;
use super::output::{print_json, stdout};
use super::overview::counted;
use super::progress::Progress;
use super::run::SubjectArgs;

/// Find the number, or the release of a tool, at which a case's behaviour changes.
///
/// Without --watch or --subject, it looks at whether the producer accepts.
#[derive(clap::Args)]
#[command(
    group = ArgGroup::new("axis").args(["var", "tool"]).required(true),
    mut_arg("subject", |arg| arg.help("Watch whether this reader is right about the file `{}`")),
    after_help = "Example:\n  fatconf bisect case.yaml --var size --range 16..20000 \\\n    \
                  --watch objects.0.kernels.0.parameters.0.record\n  \
                  fatconf bisect case.yaml --tool ptxas",
)]
pub struct Args {
    #[command(flatten)]
    case: CaseArgs,
    /// Vary this variable of the case's matrix
    #[arg(long, value_name = "NAME", requires = "range")]
    var: Option<String>,
    /// Vary the release of this tool, such as ptxas. Each is fetched only when it is needed
    #[arg(long)]
    tool: Option<Tool>,
    /// The numbers or releases to search, with both ends [default for a tool: all that are pinned]
    #[arg(long, value_name = "LO..HI")]
    range: Option<String>,
    /// Watch this field of the report
    #[arg(long, value_name = "PATH", conflicts_with = "subject")]
    watch: Option<String>,
    #[command(flatten)]
    subject: SubjectArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Json<'a> {
    case: &'a str,
    over: &'a str,
    fixtures: &'a [Bisection],
}

pub fn run(args: Args) -> anyhow::Result<Answer> {
    let chosen = args.case.load()?;
    let toolbox = Toolbox::from_env()?;
    let axis = match (&args.var, args.tool, args.range.as_deref()) {
        (Some(name), _, Some(range)) => Axis::variable(name, range)?,
        (_, Some(tool), range) => Axis::tool(tool, toolbox.pins(), range)?,
        _ => bail!("give --var with --range, or --tool"),
    };
    let (subject, support) = args.subject.load()?;
    let watch = match (args.watch, subject.command_line()) {
        (Some(path), _) => Watch::field(path)?,
        (None, Some(_)) => Watch::subject(subject, support),
        (None, None) => Watch::acceptance(),
    };
    let bisector = Bisector::new(&chosen.case, &axis, &watch, &toolbox, chosen.trust);
    // Over releases, the downloads show the progress.
    let progress = args.var.is_some().then(|| Progress::counting("builds"));
    let found = bisector.run(&chosen.fixtures, || {
        progress.iter().for_each(Progress::add_one)
    })?;
    drop(progress);

    if args.json {
        print_json(&Json {
            case: &chosen.case.id,
            over: axis.name(),
            fixtures: &found,
        })?;
    } else {
        let mut out = stdout();
        for (index, bisection) in found.iter().enumerate() {
            if found.len() > 1 {
                let gap = if index == 0 { "" } else { "\n" };
                writeln!(out, "{gap}From {}:", printable(&bisection.fixture))?;
            }
            write_bisection(&mut out, axis.name(), bisection)?;
        }
        out.flush()?;
    }
    Ok(found.iter().any(|found| !found.changes.is_empty()).into())
}

fn write_bisection(out: &mut impl Write, name: &str, bisection: &Bisection) -> io::Result<()> {
    for change in &bisection.changes {
        write_probe(out, "last before", name, &change.before)?;
        write_probe(out, "first after", name, &change.after)?;
    }
    let builds = counted(bisection.probes.len() as u64, "build");
    match (bisection.changes.len(), bisection.probes.as_slice()) {
        (0, [first, .., last]) => {
            write_probe(out, "from", name, first)?;
            write_probe(out, "  to", name, last)?;
            writeln!(out, "No change in {builds}.")
        }
        (count, _) if bisection.cut_short => {
            writeln!(out, "Stopped at {count} changes; there are more.")
        }
        (count, _) => writeln!(out, "{} in {builds}.", counted(count as u64, "change")),
    }
}

fn write_probe(out: &mut impl Write, role: &str, name: &str, probe: &Probe) -> io::Result<()> {
    let line = format!("{role}  {name} {}: {probe}", probe.at);
    writeln!(out, "{}", printable(&line))?;
    let message = printable_lines(probe.message.as_deref().unwrap_or_default());
    (message.lines()).try_for_each(|line| writeln!(out, "    {line}"))
}
