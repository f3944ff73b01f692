//! `fatconf repro`

mod markdown;
mod text;

use std::io::Write;
use std::path::PathBuf;

use fatconf::suite::repro::Repro;
use fatconf_producers::Toolbox;

use super::Answer;
use super::corpus::CaseArgs;
use super::output::{print_json, stdout};
use super::run::SubjectArgs;

/// Build a case, and show its expectations, cuobjdump and a reader side by side
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  fatconf repro target/synonym/compute_80 --subject 'my-reader {}' --markdown"
)]
pub struct Args {
    #[command(flatten)]
    case: CaseArgs,
    #[command(flatten)]
    subject: SubjectArgs,
    /// Keep the fixtures, their sources and a script of the tools' command lines
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Print a block to paste into an issue
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<Answer> {
    let (subject, support) = args.subject.load()?;
    let chosen = args.case.load()?;
    let toolbox = Toolbox::from_env()?;
    let mut repro = Repro::new(&toolbox, chosen.trust);
    repro.subject = subject;
    repro.support = support;
    repro.corpus = chosen.corpus.as_ref();
    let reproduction = repro.on(&chosen.case, &chosen.fixtures)?;
    if let Some(folder) = &args.output {
        reproduction.keep(folder)?;
    }
    if args.json {
        print_json(&reproduction)?;
        return Ok(reproduction.agrees.into());
    }
    let mut out = stdout();
    if args.markdown {
        let arguments = [args.case.arguments(&chosen), repro.subject_arguments()].concat();
        let command = format!("fatconf repro {}", arguments.join(" "));
        markdown::write(&mut out, &reproduction, &chosen.case, &command)?;
    } else {
        text::write(&mut out, &reproduction)?;
    }
    out.flush()?;
    Ok(reproduction.agrees.into())
}
