//! `fatconf repro`

mod markdown;
mod text;

use std::io::Write;
use std::path::PathBuf;

use anyhow::ensure;
use fatconf::suite::case::id_of_file;
use fatconf::suite::draft::{Choices, Control, ControlOutcome, Draft, Drafting, is_case};
use fatconf::suite::repro::{Repro, Reproduction};
use fatconf::text::printable;
use fatconf_producers::Toolbox;
use serde::Serialize;

use super::Answer;
use super::corpus::{CaseArgs, Chosen};
use super::drafting::{BuildArgs, case_path, write_heading, write_saved};
use super::output::{print_json, stdout};
use super::run::SubjectArgs;

/// Build a case or a report's file, and show its expectations, the oracles and a reader side by side
#[derive(clap::Args)]
#[command(
    mut_arg("case", |arg| arg.value_name("FILE").help(
        "PTX, CUDA C++, LLVM IR, a binary, a report's text (- for standard input), a case, \
         or the id of a case or a fixture in the corpus"
    )),
    after_help = "Examples:\n  fatconf repro k.ptx --ptxas 12.9 --control 20000=16 --subject 'my-reader {}' --save large.yaml\n  \
                  fatconf repro target/synonym/compute_80 --subject 'my-reader {}' --markdown"
)]
pub struct Args {
    #[command(flatten)]
    case: CaseArgs,
    #[command(flatten)]
    subject: SubjectArgs,
    /// Also build the twin in which this text of the source is replaced
    #[arg(long, value_name = "OLD=NEW", allow_hyphen_values = true)]
    control: Option<String>,
    /// Write a case for the file, with expectations drafted from the oracles
    #[arg(long, value_name = "CASE.yaml", value_parser = case_path)]
    save: Option<PathBuf>,
    /// The report that the saved case comes from, such as owner/repo#12
    #[arg(long, value_name = "TEXT")]
    origin: Option<String>,
    /// Keep the fixtures, their sources and a script of the tools' command lines
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Print a block to paste into an issue
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    build: BuildArgs,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    reproduction: &'a Reproduction,
    /// Null if the input was a case already.
    draft: Option<&'a Draft>,
}

pub fn run(args: Args) -> anyhow::Result<Answer> {
    let toolbox = Toolbox::from_env()?;
    let (subject, support) = args.subject.load()?;
    let mut drafting = Drafting::new(&toolbox, args.case.trust());
    drafting.choices = args.build.choices();
    drafting.control = args.control;
    drafting.origin = args.origin;
    drafting.id = args.save.as_deref().map(id_of_file);
    let (chosen, mut draft) = choose(&args.case, &drafting)?;

    let mut repro = Repro::new(&toolbox, chosen.trust);
    repro.subject = subject;
    repro.support = support;
    repro.corpus = chosen.corpus.as_ref();
    let reproduction = repro.on(&chosen.case, &chosen.fixtures)?;
    if let Some(draft) = &mut draft {
        draft.settle_control(&reproduction);
        args.save.iter().try_for_each(|path| draft.save(path))?;
    }
    if let Some(folder) = &args.output {
        reproduction.keep(folder)?;
    }
    let (draft, answer) = (draft.as_ref(), reproduction.agrees.into());
    if args.json {
        print_json(&Json {
            reproduction: &reproduction,
            draft,
        })?;
        return Ok(answer);
    }
    let mut out = stdout();
    if args.markdown {
        let file = draft.map(|draft| PathBuf::from(format!("{}.yaml", draft.case.id)));
        let arguments = [
            args.case.arguments(&chosen, file.as_deref()),
            repro.subject_arguments(),
        ]
        .concat();
        let command = format!("fatconf repro {}", arguments.join(" "));
        markdown::write(&mut out, &reproduction, &chosen.case, &command)?;
        if let Some(control) = draft.and_then(|draft| draft.control.as_ref()) {
            writeln!(out)?;
            markdown::write_code(&mut out, "text", &control_conclusion(control))?;
        }
    } else {
        if let Some(draft) = draft {
            write_heading(&mut out, draft)?;
            writeln!(out)?;
        }
        text::write(&mut out, &reproduction)?;
        if let Some(control) = draft.and_then(|draft| draft.control.as_ref()) {
            writeln!(out, "{}", control_conclusion(control))?;
        }
        args.save
            .iter()
            .try_for_each(|path| write_saved(&mut out, path, &chosen.case))?;
    }
    out.flush()?;
    Ok(answer)
}

/// The case that was named, or one that is drafted from the file.
fn choose(named: &CaseArgs, drafting: &Drafting<'_>) -> anyhow::Result<(Chosen, Option<Draft>)> {
    let Some(file) = named.file().filter(|file| !is_case(file)) else {
        let chosen = named.load()?;
        let options = [&drafting.control, &drafting.origin, &drafting.id];
        ensure!(
            drafting.choices == Choices::default() && options.iter().all(|it| it.is_none()),
            "{} is a case already, so it takes no --save, --origin, --control or producer",
            chosen.case.id
        );
        return Ok((chosen, None));
    };
    let draft = drafting.on(file)?;
    Ok((
        Chosen::whole(draft.case.clone(), drafting.trust),
        Some(draft),
    ))
}

fn control_conclusion(control: &Control) -> String {
    let change = format!(
        "Replacing `{}` with `{}`",
        printable(&control.old),
        printable(&control.new)
    );
    match control.outcome {
        Some(ControlOutcome::Cause) => format!("{change} alone makes the failure go away."),
        Some(ControlOutcome::NotCause) => format!("{change} does not make the failure go away."),
        Some(ControlOutcome::ControlFails) => {
            format!("{change} brings a failure that the source does not have.")
        }
        Some(ControlOutcome::CauseOfRefusal) => {
            format!("{change} alone makes the producer's refusal go away.")
        }
        Some(ControlOutcome::ControlRefused) => {
            format!("{change} shows nothing: a producer refuses the twin.")
        }
        _ => format!("{change} shows nothing: neither twin fails."),
    }
}
