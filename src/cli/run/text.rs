//! A run's results for a terminal.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use fatconf::suite::case::Class;
use fatconf::suite::run::{Cause, FixtureResult, Results, Summary};
use fatconf::suite::subject::Grade;
use fatconf::text::printable;

use crate::cli::output::{Table, stdout};

/// The causes that are shown in full, and those that are shown at all, so that they fit a screen.
const DETAILED_CAUSES: usize = 3;
const LISTED_CAUSES: usize = 8;
const LINES_OF_A_FAILURE: usize = 2;

#[derive(Clone, Copy)]
pub struct Shows {
    /// Known failures, which are shown only while their list is written.
    pub known: bool,
    pub all: bool,
    pub tags: bool,
}

pub fn print(results: &Results, shows: Shows) -> io::Result<()> {
    let mut out = stdout();
    writeln!(out, "{}", results.headline())?;
    let failures: HashMap<_, _> = (results.fixtures.iter())
        .filter(|it| it.is_new_failure() || shows.known && it.known_failure.is_some())
        .map(|it| (&it.id, it))
        .collect();
    let causes = results.causes.iter().filter_map(|cause| {
        let own = Vec::from_iter(
            cause
                .fixtures
                .iter()
                .filter_map(|id| failures.get(id).copied()),
        );
        (!own.is_empty()).then_some((cause, own))
    });
    print_causes(&mut out, &Vec::from_iter(causes), shows.all)?;
    if let Some(next) = &results.next_level {
        writeln!(out, "{}{next}", if failures.is_empty() { "" } else { "\n" })?;
    }
    let classes = results.classes.iter().map(|(class, it)| (class.name(), it));
    print_counts(&mut out, "fixtures", classes)?;
    if shows.tags {
        print_tags(&mut out, results)?;
    }
    for (id, why) in &results.stale_known_failures {
        writeln!(out, "\nstale known failure  {}: {why}", printable(id))?;
    }
    writeln!(out)?;
    // Failures can push the first line off the screen.
    if !failures.is_empty() {
        writeln!(out, "{}", results.headline())?;
    }
    writeln!(out, "{}", conclusion(results))?;
    out.flush()
}

/// Each cause comes with those of its failures that are shown.
fn print_causes(
    out: &mut impl Write,
    causes: &[(&Cause, Vec<&FixtureResult>)],
    all: bool,
) -> io::Result<()> {
    let shown = if all { causes.len() } else { LISTED_CAUSES };
    for (at, (cause, failures)) in causes.iter().enumerate().take(shown) {
        let gap = if all || at <= DETAILED_CAUSES {
            "\n"
        } else {
            ""
        };
        write!(out, "{gap}cause {}: {}", at + 1, printable(&cause.summary))?;
        let example = failures.iter().find(|it| it.id == cause.example);
        let example = example.unwrap_or(&failures[0]);
        if !all && at >= DETAILED_CAUSES {
            writeln!(out, "; see {}", example.id)?;
            continue;
        }
        writeln!(out)?;
        if !cause.alternatives.is_empty() {
            writeln!(
                out,
                "  these are also the fixtures {}",
                printable(&cause.alternatives.join(", or "))
            )?;
        }
        if let known @ 1.. = cause.fixtures.len() - failures.len() {
            writeln!(out, "  {} new, and {known} known", failures.len())?;
        }
        print_failure(out, example)?;
        let others = failures.iter().filter(|it| all && it.id != example.id);
        others
            .into_iter()
            .try_for_each(|it| print_failure(out, it))?;
        if let Some(control) = &cause.control {
            writeln!(out, "  pass  {control}")?;
        }
        writeln!(out, "  format: {}", cause.page)?;
        writeln!(out, "  repeat: {}", printable(&example.repeat))?;
    }
    if let Some(rest @ [_, ..]) = causes.get(shown..) {
        let failures: usize = rest.iter().map(|(_, failures)| failures.len()).sum();
        writeln!(
            out,
            "further causes: {}, with {failures} of the failures; --all lists them",
            rest.len()
        )?;
    }
    Ok(())
}

fn print_failure(out: &mut impl Write, result: &FixtureResult) -> io::Result<()> {
    let score = &result.score;
    writeln!(out, "  {}  {}", score.verdict, result.id)?;
    let note = score.note.iter().flat_map(|note| note.lines());
    let differences = score.differences.iter().map(ToString::to_string);
    let mut lines = differences
        .chain(note.map(str::to_owned))
        .take(LINES_OF_A_FAILURE);
    lines.try_for_each(|line| writeln!(out, "    {}", printable(&line)))
}

fn print_tags(out: &mut impl Write, results: &Results) -> io::Result<()> {
    let valid = || {
        results
            .fixtures
            .iter()
            .filter(|it| it.class == Class::Valid)
    };
    let failing = valid().filter(|it| it.score.verdict.is_failure());
    let tags = BTreeSet::from_iter(failing.flat_map(|it| &it.tags));
    let with = |tag| Summary::of(valid().filter(|it| it.tags.contains(tag)));
    let rows = Vec::from_iter(tags.into_iter().map(|tag| (tag.as_str(), with(tag))));
    match rows.is_empty() {
        true => Ok(()),
        false => print_counts(
            out,
            "valid, by tag",
            rows.iter().map(|(tag, it)| (*tag, it)),
        ),
    }
}

fn print_counts<'a>(
    out: &mut impl Write,
    heading: &str,
    rows: impl Iterator<Item = (&'a str, &'a Summary)>,
) -> io::Result<()> {
    let names = Grade::ALL.iter().map(|grade| grade.name());
    let mut table = Table::new(&Vec::from_iter([heading].into_iter().chain(names)));
    for (name, summary) in rows {
        let counts = Grade::ALL.iter().map(|&it| summary.count(it).to_string());
        table.row([name.to_owned()].into_iter().chain(counts));
    }
    writeln!(out)?;
    table.write(out)
}

fn conclusion(results: &Results) -> String {
    let count =
        |wanted: fn(&&FixtureResult) -> bool| results.fixtures.iter().filter(wanted).count();
    if results.fixtures.is_empty() {
        return "FAILED: no fixture matches, so nothing was compared".to_owned();
    } else if !results.compared_anything() {
        return "FAILED: nothing was compared".to_owned();
    }
    let counts = [
        (results.summary.count(Grade::Pass), "passed"),
        (count(|result| result.is_new_failure()), "failed"),
        (
            count(|result| result.known_failure.is_some()),
            "failed as known",
        ),
        (results.summary.count(Grade::Unsupported), "unsupported"),
        (
            results.stale_known_failures.len(),
            "stale in the known failures",
        ),
    ];
    let parts = counts.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> = parts
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
    let word = if results.passed { "ok" } else { "FAILED" };
    format!("{word}: {}", parts.join(", "))
}
