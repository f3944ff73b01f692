//! The scoreboard as Markdown tables, aligned so that they also read well in a terminal.

use anyhow::Context;
use fatconf::suite::case::Class;
use fatconf::suite::run::Cause;
use fatconf::suite::subject::{Grade, Level};
use fatconf::text::printable;

use super::Column;
use super::fault::Checked;

const BEGIN: &str = "<!-- Written by `cargo xtask scoreboard --write-docs`. -->\n";
const END: &str = "<!-- End of the written part. -->\n";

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

/// A page of the manual with new tables between its markers.
pub fn replace_in(page: &str, tables: &str) -> anyhow::Result<String> {
    let missing = |marker: &str| format!("it lacks the line {}", marker.trim_end());
    let (before, rest) = page.split_once(BEGIN).with_context(|| missing(BEGIN))?;
    let (_, after) = rest.split_once(END).with_context(|| missing(END))?;
    Ok(format!("{before}{BEGIN}\n{tables}\n{END}{after}"))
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

/// Columns of numbers align to the right.
fn markdown<'a>(
    headings: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let mut lines = vec![String::from("|"); rows.len() + 2];
    for (index, heading) in headings.into_iter().enumerate() {
        let cells: Vec<_> = rows.iter().map(|row| row[index].as_str()).collect();
        let widths = cells.iter().map(|cell| cell.chars().count());
        let width = widths.fold(heading.len(), usize::max);
        let numeric = cells.iter().all(|cell| cell.parse::<usize>().is_ok());
        let rule = format!("{:->width$}", if numeric { ":" } else { "" });
        let cells = [heading, &rule].into_iter().chain(cells);
        for (line, cell) in lines.iter_mut().zip(cells) {
            *line += &if numeric {
                format!(" {cell:>width$} |")
            } else {
                format!(" {cell:<width$} |")
            };
        }
    }
    lines.join("\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_aligns_left_and_numbers_right() {
        let rows = [["cubloaty", "7"], ["x", "120"]].map(|row| row.map(String::from).to_vec());
        let expected = "| name     | pass |\n\
                        | -------- | ---: |\n\
                        | cubloaty |    7 |\n\
                        | x        |  120 |\n";
        assert_eq!(markdown(["name", "pass"], rows), expected);
    }

    #[test]
    fn only_the_marked_part_of_a_page_is_replaced() {
        let page = |tables| format!("before\n{BEGIN}\n{tables}\n{END}after\n");
        assert_eq!(replace_in(&page("old\n"), "new\n").unwrap(), page("new\n"));
        assert!(replace_in(&format!("before\n{BEGIN}old\n"), "new\n").is_err());
    }
}
