//! A reproduction for the terminal.

use std::io::{self, Write};

use fatconf::suite::field::brief;
use fatconf::suite::repro::{Record, Reproduced, Reproduction, Row};
use fatconf::text::{printable, printable_lines};
use serde_json::Value;

use crate::cli::output::Table;
use crate::cli::overview::counted;

const ROWS_SHOWN: usize = 24;
const CELL_CHARACTERS: usize = 36;

pub fn write(out: &mut impl Write, reproduction: &Reproduction) -> io::Result<()> {
    for fixture in &reproduction.fixtures {
        writeln!(out, "{}  {}", fixture.id, verdict(fixture))?;
        if let (Some(bytes), Some(sha256)) = (fixture.bytes, &fixture.sha256) {
            writeln!(out, "{bytes} bytes, SHA-256 {sha256}")?;
        }
        // Beside a fixture that differs, the facts of one that agrees would only fill the screen.
        if !fixture.agrees || reproduction.fixtures.iter().all(|it| it.agrees) {
            write_facts(out, fixture)?;
        }
        writeln!(out)?;
    }
    for failure in &reproduction.controls {
        writeln!(out, "{}\n", printable_lines(&failure.to_string()))?;
    }
    writeln!(out, "{}", conclusion(reproduction))
}

pub fn verdict(fixture: &Reproduced) -> String {
    match fixture.result {
        _ if fixture.agrees => "agrees".to_owned(),
        Some(result) if result.is_failure() => format!("DIFFERS ({result})"),
        _ => "DIFFERS".to_owned(),
    }
}

pub fn conclusion(reproduction: &Reproduction) -> String {
    let all = counted(reproduction.fixtures.len() as u64, "fixture");
    match reproduction.fixtures.iter().filter(|f| !f.agrees).count() {
        0 if reproduction.agrees => format!("No difference in {all}."),
        0 => "The fixtures differ from each other in other ways than declared.".to_owned(),
        count => format!("Differences in {count} of {all}."),
    }
}

/// Problems and notes, then the table, then the bytes in dispute.
pub fn write_facts(out: &mut impl Write, fixture: &Reproduced) -> io::Result<()> {
    let problems = fixture.problems.iter().map(|text| ("!", text));
    for (mark, text) in problems.chain(fixture.notes.iter().map(|text| ("note:", text))) {
        writeln!(
            out,
            "{mark} {}",
            printable_lines(text).replace('\n', "\n  ")
        )?;
    }
    write_rows(out, &fixture.rows)?;
    fixture
        .records
        .iter()
        .try_for_each(|record| write_record(out, record))
}

/// What differs, what the case declares, and what only a compiler reads. cuobjdump adds dozens of facts for each kernel.
fn write_rows(out: &mut impl Write, rows: &[Row]) -> io::Result<()> {
    let telling = rows.iter().filter(|row| {
        row.differs || row.declared.is_some() || row.compiler.is_some() && row.subject.is_none()
    });
    let shown: Vec<_> = telling.take(ROWS_SHOWN).collect();
    if shown.is_empty() {
        return Ok(());
    }
    let is_compiled = shown.iter().any(|row| row.compiler.is_some());
    let headings = ["", "field", "declared", "cuobjdump"].into_iter();
    let headings = headings
        .chain(is_compiled.then_some("compiler"))
        .chain(["subject"]);
    let mut table = Table::new(&headings.collect::<Vec<_>>());
    for row in &shown {
        let silence = if row.compiler.is_some() {
            "-"
        } else {
            "not compared"
        };
        let compiler = is_compiled.then(|| row.compiler.as_ref().map_or("-".to_owned(), cell));
        let cells = [
            if row.differs { "!" } else { " " }.to_owned(),
            row.path.clone(),
            row.declared.as_ref().map_or("-".to_owned(), cell),
            row.cuobjdump.as_ref().map_or(silence.to_owned(), cell),
        ];
        table.row(cells.into_iter().chain(compiler).chain([subject_cell(row)]));
    }
    writeln!(out)?;
    table.write(out)?;
    let differing = |rows: &mut dyn Iterator<Item = &Row>| rows.filter(|row| row.differs).count();
    let unseen = differing(&mut rows.iter()) - differing(&mut shown.iter().copied());
    match (
        counted((rows.len() - shown.len()) as u64, "more fact"),
        unseen,
    ) {
        _ if rows.len() == shown.len() => Ok(()),
        (more, 0) => writeln!(out, "   and {more} with no difference; --json has them all"),
        (more, _) => writeln!(
            out,
            "   and {more}, of which {unseen} differ; --json has them all"
        ),
    }
}

fn subject_cell(row: &Row) -> String {
    match &row.subject {
        Some(value) => cell(value),
        None if row.differs => "missing".to_owned(),
        None => "left out".to_owned(),
    }
}

fn cell(value: &Value) -> String {
    let text = match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.iter().any(Value::is_object) => {
            counted(items.len() as u64, "item")
        }
        _ => brief(value).replace('"', ""),
    };
    match text.char_indices().nth(CELL_CHARACTERS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

fn write_record(out: &mut impl Write, record: &Record) -> io::Result<()> {
    writeln!(
        out,
        "\nAt offset {:#x}, {}:",
        record.offset,
        printable(&record.what)
    )?;
    for line in record.text.iter().flat_map(|text| text.lines()) {
        writeln!(out, "  {}", printable(line))?;
    }
    let bytes: Vec<_> = record.hex.split(' ').collect();
    (bytes.chunks(16)).try_for_each(|line| writeln!(out, "  {}", line.join(" ")))
}
