//! The gate: a named test for each fixture of `corpus/`, read from disk.

use std::path::PathBuf;
use std::process::ExitCode;

use fatconf::suite::case::Fixture;
use fatconf::suite::corpus::Corpus;
use fatconf::suite::gate;
use fatconf::suite::judge::Failure;
use fatconf::text::printable_lines;
use fatconf_producers::{Toolbox, Trust};
use libtest_mimic::{Arguments, Failed, Trial};

fn main() -> ExitCode {
    fatconf_producers::serve_if_worker();
    let trials = match Corpus::open(&checkout().join("corpus")) {
        Ok(corpus) => trials(Box::leak(Box::new(corpus))),
        // Not a failing test, since a filter would hide that.
        Err(error) => {
            eprintln!("{}", printable_lines(&error.to_string()));
            return ExitCode::FAILURE;
        }
    };
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// Cargo's value at run time stays right if the checkout was moved after the build.
fn checkout() -> PathBuf {
    let folder = std::env::var_os("CARGO_MANIFEST_DIR");
    folder.map_or_else(|| env!("CARGO_MANIFEST_DIR").into(), PathBuf::from)
}

fn trials(corpus: &'static Corpus) -> Vec<Trial> {
    let mut trials = vec![trial("corpus::orphans", || Ok(gate::orphans(corpus)))];
    for case in corpus.cases() {
        trials.extend(case.fixtures.iter().map(|f| fixture_trial(corpus, f)));
        if !case.differ_only_in().is_empty() {
            let name = format!("{}::controls", case.id);
            trials.push(trial(&name, || Ok(gate::controls(corpus, case))));
        }
    }
    trials.push(trial("corpus::limitation_codes", || {
        Ok(gate::limitation_codes(corpus))
    }));
    trials.push(trial("corpus::compilers", || Ok(gate::compilers(corpus))));
    trials.push(trial("corpus::on_demand_pins", || {
        let large = corpus.fixtures().filter(|fixture| fixture.on_demand);
        Ok(large.flat_map(|f| gate::fixture(corpus, f)).collect())
    }));
    trials
}

fn fixture_trial(corpus: &'static Corpus, fixture: &'static Fixture) -> Trial {
    if !fixture.on_demand {
        return trial(&fixture.id, || Ok(gate::fixture(corpus, fixture)));
    }
    let build_and_check = || {
        let toolbox = Toolbox::from_env()?;
        Ok(gate::on_demand(corpus, fixture, &toolbox, Trust::Trusted)?)
    };
    trial(&fixture.id, build_and_check).with_ignored_flag(true)
}

fn trial(
    name: &str,
    check: impl FnOnce() -> Result<Vec<Failure>, Failed> + Send + 'static,
) -> Trial {
    let repeat = format!("repeat: cargo test --test gate -- --include-ignored --exact {name}");
    Trial::test(name, move || {
        let failures: Vec<_> = check()?.iter().map(ToString::to_string).collect();
        if failures.is_empty() {
            return Ok(());
        }
        Err(printable_lines(&format!("{}\n{repeat}", failures.join("\n"))).into())
    })
}
