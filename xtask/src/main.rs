//! Maintainers' commands, run by `cargo xtask`.

mod bench;
mod bindings;
mod dist;
mod generate;
mod manual;
mod plant;
mod regen_corpus;
mod release;
mod scoreboard;
mod shipped;
mod sweep;
mod tamper;
mod test_tools;
mod workspace;

use std::process::ExitCode;

use clap::Parser;
use fatconf::text::printable_lines;

/// Maintainers' commands for fatconf.
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Task {
    RegenCorpus(regen_corpus::Args),
    TestTools(test_tools::Args),
    Shipped(shipped::Args),
    Generate(generate::Args),
    Plant(plant::Args),
    Release(release::Args),
    Sweep(sweep::Args),
    Tamper(tamper::Args),
    Bench(bench::Args),
    Scoreboard(scoreboard::Args),
    Bindings(bindings::Args),
    Dist(dist::Args),
}

fn main() -> ExitCode {
    fatconf_producers::serve_if_worker();
    let passed = match Task::parse() {
        Task::RegenCorpus(args) => regen_corpus::run(args),
        Task::TestTools(args) => test_tools::run(args),
        Task::Shipped(args) => shipped::run(args),
        Task::Generate(args) => generate::run(args),
        Task::Plant(args) => plant::run(args),
        Task::Release(args) => release::run(args),
        Task::Sweep(args) => sweep::run(args),
        Task::Tamper(args) => tamper::run(args),
        Task::Bench(args) => bench::run(args),
        Task::Scoreboard(args) => scoreboard::run(args),
        Task::Bindings(args) => bindings::run(args),
        Task::Dist(args) => dist::run(args),
    };
    match passed {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            eprintln!("xtask: {}", printable_lines(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}
