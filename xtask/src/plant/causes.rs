//! How well a run's causes point at planted faults.

use std::collections::{BTreeMap, BTreeSet};

use fatconf::suite::Error;
use fatconf::suite::corpus::Corpus;
use fatconf::suite::run::{Baseline, Cause};
use serde_json::json;

use super::Fault;
use super::reader::Reader;

/// The share of the faults whose first cause must hold nine in ten of their failures.
const GOAL_PERCENT: usize = 85;
const TRIPLES: usize = 60;

pub fn measure(
    reader: &Reader,
    corpus: &Corpus,
    faults: &[Fault],
    as_json: bool,
) -> anyhow::Result<bool> {
    let names = Vec::from_iter(faults.iter().map(|fault| fault.name.as_str()));
    let mut random = fastrand::Rng::with_seed(1);
    let draw = |_| random.choose_multiple(names.iter().copied(), 3).join("+");
    let triples = BTreeSet::from_iter((0..TRIPLES).filter(|_| names.len() >= 3).map(draw));
    let variants = Vec::from_iter(
        names
            .iter()
            .copied()
            .chain(triples.iter().map(String::as_str)),
    );

    let run = reader.run(None)?;
    let changes = |bytes: &[u8]| {
        reader
            .changes(&variants, bytes)
            .map_err(|error| Error::Invalid(format!("{error:#}")))
    };
    let mut causes = Baseline::new(&run, corpus)?.causes(changes)?;
    causes.retain(|_, causes| !causes.is_empty());
    let (triples, singles): (BTreeMap<_, _>, BTreeMap<_, _>) = causes
        .into_iter()
        .partition(|(name, _)| triples.contains(name));
    let is_caught = |name: &str| singles.contains_key(name);
    let triples = BTreeMap::from_iter(
        triples
            .iter()
            .filter(|(name, _)| name.split('+').all(is_caught)),
    );

    let led = singles
        .values()
        .filter(|causes| is_led_by_one(causes))
        .count();
    let passed = led * 100 >= GOAL_PERCENT * singles.len();
    if as_json {
        println!(
            "{:#}",
            json!({"passed": passed, "faults": singles, "triples": triples})
        );
        return Ok(passed);
    }
    let strong = singles
        .values()
        .filter(|it| is_led_by_one(it) && !it[0].weak)
        .count();
    let three = triples.values().filter(|causes| causes.len() == 3).count();
    println!(
        "The first cause holds nine in ten of the failures for {led} of {} caught faults",
        singles.len()
    );
    println!("For {strong} of those it is not called weak");
    println!(
        "Three faults at once give three causes in {three} of {} random triples",
        triples.len()
    );
    println!("--json has every cause");
    Ok(passed)
}

fn is_led_by_one(causes: &[Cause]) -> bool {
    let all: usize = causes.iter().map(|cause| cause.fixtures.len()).sum();
    causes[0].fixtures.len() * 10 >= all * 9
}
