//! Standard output: tables and JSON.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;

use fatconf::text::{is_control, printable};
use serde::Serialize;

/// Buffered standard output. Once its reader has gone, as after `| head`, it discards the rest,
/// so that the exit status is still the command's answer.
pub fn stdout() -> BufWriter<impl Write> {
    BufWriter::with_capacity(1 << 16, QuietPipe(io::stdout()))
}

struct QuietPipe<W>(W);

impl<W: Write> Write for QuietPipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

fn unless_closed<T>(result: io::Result<T>, discarded: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(discarded),
        other => other,
    }
}

/// Escapes the characters that JSON allows raw and a terminal obeys, such as U+009B and U+202E.
/// They can stand only in strings, and serde_json never splits a character between two writes.
pub struct SafeJson<W>(pub W);

impl<W: Write> Write for SafeJson<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const DELETE: u8 = 0x7f;
        // No early exit, so that the compiler can test many bytes at once.
        if bytes.iter().fold(0, |highest, &byte| byte.max(highest)) < DELETE {
            return self.0.write_all(bytes).map(|()| bytes.len());
        }
        let text = str::from_utf8(bytes).map_err(io::Error::other)?;
        let is_obeyed = |character| character >= char::from(DELETE) && is_control(character);
        let mut written = 0;
        for (at, obeyed) in text.char_indices().filter(|&(_, c)| is_obeyed(c)) {
            write!(self.0, "{}\\u{:04x}", &text[written..at], u32::from(obeyed))?;
            written = at + obeyed.len_utf8();
        }
        self.0.write_all(&bytes[written..]).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Prints one JSON document.
pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut out = SafeJson(stdout());
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

/// Aligned columns. Cells are made printable, and columns of numbers align to the right.
pub struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    /// One long cell, such as a C++ name, should not push every other row out with it.
    const MAX_PADDED_WIDTH: usize = 72;

    pub fn new(headings: &[&str]) -> Self {
        Self {
            rows: vec![headings.iter().map(ToString::to_string).collect()],
        }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        let cells = cells.into_iter();
        self.rows
            .push(cells.map(|cell| printable(cell.as_ref()).into()).collect());
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        self.write_ending_in(out, |_| String::new())
    }

    /// For a last column that is too large to keep: `last_cell` makes it for each row, from 0.
    pub fn write_ending_in(
        &self,
        out: &mut impl Write,
        last_cell: impl Fn(usize) -> String,
    ) -> io::Result<()> {
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        let layout: Vec<_> = (0..columns).map(|column| self.layout(column)).collect();
        for (index, row) in self.rows.iter().enumerate() {
            let cells = row.iter().zip(&layout).map(|(cell, &(width, numeric))| {
                if numeric {
                    format!("{cell:>width$}")
                } else {
                    format!("{cell:<width$}")
                }
            });
            let last = (index.checked_sub(1)).map(|row| printable(&last_cell(row)).into_owned());
            writeln!(
                out,
                "{}",
                Vec::from_iter(cells.chain(last)).join("  ").trim_end()
            )?;
        }
        Ok(())
    }

    fn layout(&self, column: usize) -> (usize, bool) {
        let cells = || self.rows.iter().filter_map(|row| row.get(column));
        let width = cells().map(|cell| cell.chars().count()).max().unwrap_or(0);
        // Also `28.6 MB` and `15%`.
        let is_number = |cell: &String| {
            let number = cell.trim_end_matches([' ', 'k', 'M', 'G', 'B', '%']);
            cell.parse::<u64>().is_ok() || number != cell && number.parse::<f64>().is_ok()
        };
        let numeric = cells().any(is_number)
            && (cells().skip(1)).all(|cell| is_number(cell) || cell == "-" || cell.is_empty());
        (width.min(Self::MAX_PADDED_WIDTH), numeric)
    }
}

/// A table's cell for a value that may not be known.
pub fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "-".to_owned(), |value| value.to_string())
}

/// Keeps the first error of a sink, whose only other way to speak is to stop the reading.
#[derive(Default)]
pub struct FirstError(Option<io::Error>);

impl FirstError {
    pub fn or_continue(&mut self, result: io::Result<()>) -> ControlFlow<()> {
        self.0 = self.0.take().or(result.err());
        match self.0 {
            Some(_) => ControlFlow::Break(()),
            None => ControlFlow::Continue(()),
        }
    }

    pub fn check(self) -> io::Result<()> {
        self.0.map_or(Ok(()), Err)
    }
}
