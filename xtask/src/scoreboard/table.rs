//! The scoreboard as Markdown tables, aligned so that they also read well in a terminal.

use fatconf::suite::case::Class;
use fatconf::suite::run::Cause;
use fatconf::suite::subject::{Grade, Level};
use fatconf::text::printable;

use super::Column;
use super::fault::Checked;
use crate::manual::markdown;

/// The causes that are listed for each reader. The page has them all.
const CAUSES: usize = 4;

/// The levels, the causes, the results by class, and then the listed faults if there are any.
pub fn all(columns: &[Column]) -> String {
    let mut tables = vec![levels(columns)];
    tables.extend(columns.iter().filter_map(causes));
    tables.push(totals(columns));
    if columns.iter().any(|column| !column.faults.is_empty()) {
        tables.push(faults(columns));
    }
    tables.join("\n")
}

fn levels(columns: &[Column]) -> String {
    let headings = [
        "reader",
        "version",
        "level",
        "facts compared",
        "available",
        "wrong",
    ];
    let rows = columns.iter().map(|column| {
        let results = &column.results;
        let wrong: usize = results.fields.values().map(|counts| counts.wrong).sum();
        let next = results.next_level.iter().flat_map(|next| {
            let first = next.obstacles.first();
            first.map(|it| format!("{it} ({})", it.fixtures))
        });
        vec![
            column.name.clone(),
            column.version.clone(),
            results.level.map_or("none", Level::name).to_owned(),
            results.facts.compared.to_string(),
            results.facts.available.to_string(),
            wrong.to_string(),
            next.collect(),
        ]
    });
    markdown(
        headings
            .into_iter()
            .chain(["chief obstacle to the next level (fixtures)"]),
        rows,
    )
}

fn causes(column: &Column) -> Option<String> {
    let causes = &column.results.causes;
    let (first, rest) = causes.split_at(CAUSES.min(causes.len()));
    let line = |cause: &Cause| {
        // A summary may quote the reader, whose words must not become markup.
        let summary = printable(&cause.summary)
            .replace('<', "&lt;")
            .replace('[', "\\[");
        format!("- {summary} (`{}`)\n", cause.example)
    };
    let mut list = String::from_iter(first.iter().map(line));
    if let failures @ 1.. = rest.iter().map(|it| it.fixtures.len()).sum::<usize>() {
        list += &format!(
            "- further causes: {}, with {failures} of its failures\n",
            rest.len()
        );
    }
    (!list.is_empty()).then(|| format!("**{}**\n\n{list}", column.name))
}

/// An unspecified fixture asks little more than not to crash, so only the page counts those.
fn totals(columns: &[Column]) -> String {
    let grades = Grade::ALL.iter().map(|grade| grade.name());
    let rows = [Class::Valid, Class::Damaged]
        .into_iter()
        .flat_map(|class| {
            columns.iter().map(move |column| {
                let summary = &column.results.classes[&class];
                let counts = Grade::ALL.iter().map(|&it| summary.count(it).to_string());
                [class.to_string(), column.name.clone()]
                    .into_iter()
                    .chain(counts)
                    .collect()
            })
        });
    markdown(["fixtures", "reader"].into_iter().chain(grades), rows)
}

fn faults(columns: &[Column]) -> String {
    let rows = columns.iter().flat_map(|column| {
        column.faults.iter().map(|checked| {
            let fault = &checked.fault;
            let fixture = format!("`{}`", fault.fixture);
            vec![
                column.name.clone(),
                fault.about.clone(),
                fixture,
                outcome(checked),
            ]
        })
    });
    markdown(["reader", "known fault", "fixture", "result"], rows)
}

fn outcome(checked: &Checked) -> String {
    match checked.found {
        Some(found) if checked.shown => found.to_string(),
        Some(found) if found == checked.fault.result => "NOT SHOWN: other evidence".to_owned(),
        Some(found) => format!("NOT SHOWN: {found}"),
        None => "NOT SHOWN: no such fixture".to_owned(),
    }
}
