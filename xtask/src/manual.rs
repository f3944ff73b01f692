//! The parts of the manual that tasks write.

use std::fs;

use anyhow::Context;
use fatconf::suite::write_whole;

use crate::workspace;

const END: &str = "<!-- End of the written part. -->\n";

/// Replaces the part of a page that is marked as this task's.
pub fn write(page: &str, task: &str, text: &str) -> anyhow::Result<()> {
    let path = workspace::root().join(page);
    let old = fs::read_to_string(&path).with_context(|| format!("cannot read {page}"))?;
    let new = replace_in(&old, task, text).with_context(|| page.to_owned())?;
    write_whole(&path, new.as_bytes())?;
    eprintln!("wrote {page}");
    Ok(())
}

fn begin(task: &str) -> String {
    format!("<!-- Written by `cargo xtask {task} --write-docs`. -->\n")
}

fn replace_in(page: &str, task: &str, text: &str) -> anyhow::Result<String> {
    let begin = begin(task);
    let missing = |marker: &str| format!("it lacks the line {}", marker.trim_end());
    let (before, rest) = page.split_once(&begin).with_context(|| missing(&begin))?;
    let (_, after) = rest.split_once(END).with_context(|| missing(END))?;
    Ok(format!("{before}{begin}\n{text}\n{END}{after}"))
}

/// Columns of numbers align to the right.
pub fn markdown<'a>(
    headings: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let mut lines = vec![String::from("|"); rows.len() + 2];
    for (index, heading) in headings.into_iter().enumerate() {
        let cells: Vec<_> = rows.iter().map(|row| row[index].as_str()).collect();
        let widths = cells.iter().map(|cell| cell.chars().count());
        let width = widths.fold(heading.len(), usize::max);
        let numeric = cells
            .iter()
            .all(|cell| cell.trim_end_matches('%').parse::<f64>().is_ok());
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
        let page = |tables| format!("before\n{}\n{tables}\n{END}after\n", begin("task"));
        assert_eq!(
            replace_in(&page("old\n"), "task", "new\n").unwrap(),
            page("new\n")
        );
        assert!(replace_in(&page("old\n"), "another", "new\n").is_err());
    }
}
