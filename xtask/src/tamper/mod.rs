//! `cargo xtask tamper`

mod excuses;
mod fields;
mod seeds;
mod values;

use std::collections::BTreeMap;
use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use fatconf::analyser::{Options, Source};
use fatconf::report::Report;
use fatconf::suite::oracle::{self, RELEASE};
use fatconf::text::printable;
use fatconf_oracles::Cuobjdump;
use fatconf_producers::process::ScratchDir;
use fatconf_producers::{Tool, Toolbox};
use fields::Field;
use rayon::prelude::*;
use serde::Serialize;

/// How many kinds of contradiction are printed.
const MAX_SHOWN: usize = 30;

/// Change each field of some cubins and fatbinaries in turn; exit 1 if cuobjdump contradicts a
/// report that stays complete
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask tamper --only sh_type k.cubin")]
pub struct Args {
    /// Sound 64-bit cubins or fatbinaries [default: three and four, built by the pinned tools]
    files: Vec<PathBuf>,
    /// Only changes whose description contains this, such as `zstd.fatbin` or `symbol`
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
    /// Also flip every bit, and try every value that the field has elsewhere in the file
    #[arg(long)]
    every_bit: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// One field of one file, set to a wrong value.
struct Change<'a> {
    file: &'a str,
    field: &'a Field,
    value: u64,
}

enum Outcome {
    /// The report is partial, or the file is refused.
    Noticed,
    /// The report is complete, and cuobjdump says the same.
    Agreed,
    Excused(&'static str),
    Contradicted(Objection),
}

/// What speaks against a complete report.
#[derive(Clone, Serialize)]
#[serde(rename_all = "snake_case")]
enum Objection {
    Differs {
        path: String,
        values: String,
    },
    Refused {
        words: String,
    },
    /// cuobjdump is fooled too, but the file had more objects, kernels or parameters.
    Lost,
}

#[derive(Default, Serialize)]
struct Totals {
    changes: usize,
    noticed: usize,
    agreed: usize,
    /// By the reason.
    excused: BTreeMap<&'static str, usize>,
    contradicted: Vec<Contradiction>,
}

#[derive(Serialize)]
struct Contradiction {
    change: String,
    field: &'static str,
    offset: usize,
    objection: Objection,
}

pub fn run(args: Args) -> anyhow::Result<bool> {
    let totals = tamper(&args)?;
    ensure!(totals.changes > 0, "no change has {:?}", args.only);
    match args.json {
        true => println!("{}", serde_json::to_string_pretty(&totals)?),
        false => totals.print(),
    }
    Ok(totals.contradicted.is_empty())
}

fn tamper(args: &Args) -> anyhow::Result<Totals> {
    let toolbox = Toolbox::from_env()?;
    let judge = Judge {
        cuobjdump: Cuobjdump::at(toolbox.fetch(Tool::Cuobjdump, RELEASE)?),
        scratch: ScratchDir::new()?,
    };
    let read = |path: &PathBuf| {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok((path.display().to_string(), bytes))
    };
    let files = match args.files.is_empty() {
        true => seeds::build(&toolbox)?,
        false => args.files.iter().map(read).collect::<anyhow::Result<_>>()?,
    };
    let mut totals = Totals::default();
    for (name, bytes) in &files {
        (judge.try_all(name, bytes, args, &mut totals)).with_context(|| name.clone())?;
    }
    Ok(totals)
}

struct Judge {
    cuobjdump: Cuobjdump,
    scratch: ScratchDir,
}

impl Judge {
    fn try_all(
        &self,
        file: &str,
        sound: &[u8],
        args: &Args,
        totals: &mut Totals,
    ) -> anyhow::Result<()> {
        let before = complete_report(sound).context("its report is not complete to begin with")?;
        let objection = self.objection(sound, &before, &before)?;
        ensure!(objection.is_none(), "cuobjdump disagrees before any change");
        let fields = fields::of(sound)?;
        let changes = fields.iter().flat_map(|field| {
            let values = values::wrong(field, &fields, sound, args.every_bit).into_iter();
            values.map(move |value| Change { file, field, value })
        });
        let changes: Vec<_> = (changes.filter(|it| it.describe().contains(&args.only))).collect();
        if !changes.is_empty() {
            eprintln!("{}: {} changes", printable(file), changes.len());
        }
        let outcomes = changes.par_iter().map(|change| {
            let outcome = self.try_one(change, sound, &before);
            outcome.with_context(|| change.describe())
        });
        let outcomes: Vec<_> = outcomes.collect::<Result<_, _>>()?;
        for (change, outcome) in changes.iter().zip(outcomes) {
            totals.add(change, outcome);
        }
        Ok(())
    }

    fn try_one(&self, change: &Change, sound: &[u8], before: &Report) -> anyhow::Result<Outcome> {
        let mut bytes = sound.to_vec();
        change.field.write(&mut bytes, change.value);
        let Some(after) = complete_report(&bytes) else {
            return Ok(Outcome::Noticed);
        };
        let Some(objection) = self.objection(&bytes, before, &after)? else {
            return Ok(Outcome::Agreed);
        };
        let excuse = excuses::find(change.field, &objection, before, &after);
        Ok(excuse.map_or(Outcome::Contradicted(objection), Outcome::Excused))
    }

    fn objection(
        &self,
        bytes: &[u8],
        before: &Report,
        after: &Report,
    ) -> anyhow::Result<Option<Objection>> {
        let thread = rayon::current_thread_index().unwrap_or(usize::MAX);
        let path = self.scratch.path().join(format!("changed-{thread}"));
        fs::write(&path, bytes)?;
        let facts = match self.cuobjdump.record(&path).and_then(|it| it.facts()) {
            Ok(facts) => facts,
            // It crashed, or printed what no sound file makes it print.
            Err(error) => {
                let words = error.to_string();
                return Ok(Some(Objection::Refused { words }));
            }
        };
        let comparison = oracle::compare(&facts, &serde_json::to_value(after)?);
        let differs = comparison
            .differences()
            .next()
            .map(|it| Objection::Differs {
                path: it.path.clone(),
                values: serde_json::json!({"cuobjdump": it.oracle, "report": it.report})
                    .to_string(),
            });
        let refused = facts.refusals.first().map(|refusal| Objection::Refused {
            words: refusal.to_string(),
        });
        let has_lost = census(after)
            .iter()
            .zip(census(before))
            .any(|(&now, was)| now < was);
        Ok(differs.or(has_lost.then_some(Objection::Lost)).or(refused))
    }
}

fn complete_report(bytes: &[u8]) -> Option<Report> {
    let mut options = Options::default();
    options.digests = true;
    options.jobs = Some(NonZeroUsize::MIN);
    let source = Source::from_bytes("input", bytes.to_vec()).ok()?;
    Some(source.inspect(&options)).filter(|report| report.coverage.is_complete())
}

/// How many objects, kernels and parameters there are.
fn census(report: &Report) -> [usize; 3] {
    let kernels = || (report.objects.iter()).flat_map(|object| object.kernels.iter().flatten());
    let parameters = kernels().flat_map(|kernel| kernel.parameters.iter().flatten());
    [report.objects.len(), kernels().count(), parameters.count()]
}

impl Change<'_> {
    fn describe(&self) -> String {
        let Field {
            structure,
            item,
            name,
            ..
        } = self.field;
        format!(
            "{}: {structure} {item}: {name} = {:#x}",
            self.file, self.value
        )
    }
}

impl Totals {
    fn add(&mut self, change: &Change, outcome: Outcome) {
        self.changes += 1;
        match outcome {
            Outcome::Noticed => self.noticed += 1,
            Outcome::Agreed => self.agreed += 1,
            Outcome::Excused(reason) => *self.excused.entry(reason).or_default() += 1,
            Outcome::Contradicted(objection) => self.contradicted.push(Contradiction {
                change: change.describe(),
                field: change.field.name,
                offset: change.field.offset,
                objection,
            }),
        }
    }

    fn print(&self) {
        let excused: usize = self.excused.values().sum();
        println!(
            "{} changes: {} contradicted. {} partial or refused, {} complete and agreed, {excused} excused.",
            self.changes,
            self.contradicted.len(),
            self.noticed,
            self.agreed,
        );
        for (reason, count) in &self.excused {
            println!("{count:>6} excused: {reason}");
        }
        for it in self.contradicted.iter().take(MAX_SHOWN) {
            let objection = match &it.objection {
                Objection::Differs { path, values } => format!("{path} differs: {values}"),
                Objection::Refused { words } => format!("cuobjdump refuses: {words}"),
                Objection::Lost => "something is lost, and cuobjdump is fooled too".to_owned(),
            };
            println!("{}\n  {}", printable(&it.change), printable(&objection));
        }
        if let more @ 1.. = self.contradicted.len().saturating_sub(MAX_SHOWN) {
            println!("and {more} more, which --json lists");
        }
    }
}
