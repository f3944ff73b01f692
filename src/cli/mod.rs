//! The command line: one file per command, with arguments and printing only.

mod bisect;
mod check;
mod completions;
mod corpus;
mod diff;
mod drafting;
mod extract;
mod generate;
mod inspect;
mod json_stream;
mod list;
mod loads;
mod names;
mod output;
mod overview;
mod progress;
mod ranking;
mod reading;
mod reduce;
mod repro;
mod run;
mod size;
mod survey;
mod tools;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use fatconf::text::printable_lines;

/// Conformance suite, corpus manager and analyser for NVIDIA fatbinary, CUBIN and PTX.
#[derive(Parser)]
#[command(
    name = "fatconf",
    version,
    after_help = "Exit status: 0 yes, 1 no (a mismatch, a difference, will not load), 2 could not do it."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Inspect(inspect::Args),
    List(list::Args),
    Extract(extract::Args),
    Check(check::Args),
    Run(run::Args),
    Generate(generate::Args),
    Repro(repro::Args),
    Corpus(corpus::Args),
    Tools(tools::Args),
    Reduce(reduce::Args),
    Bisect(bisect::Args),
    Survey(survey::Args),
    Diff(diff::Args),
    Loads(loads::Args),
    Size(size::Args),
    Completions(completions::Args),
}

/// What a command that could be carried out has to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Answer {
    Yes,
    No,
}

impl From<bool> for Answer {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Inspect(args) => inspect::run(args),
        Command::List(args) => list::run(args),
        Command::Extract(args) => extract::run(args),
        Command::Check(args) => check::run(args),
        Command::Run(args) => run::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Repro(args) => repro::run(args),
        Command::Corpus(args) => corpus::run(args),
        Command::Tools(args) => tools::run(args),
        Command::Reduce(args) => reduce::run(args),
        Command::Bisect(args) => bisect::run(args),
        Command::Survey(args) => survey::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Loads(args) => loads::run(args),
        Command::Size(args) => size::run(args),
        Command::Completions(args) => completions::run(args),
    };
    match result {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Err(error) => {
            let message = printable_lines(&format!("{error:#}"));
            // With stderr gone too there is nobody left to tell.
            let _ = writeln!(io::stderr(), "fatconf: {message}");
            ExitCode::from(2)
        }
    }
}
