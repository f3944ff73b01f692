//! A report's JSON, written as its objects arrive: one to a line.

use std::io::{self, Write};

use fatconf::analyser::{Options, Source};
use fatconf::report::{Limitation, SCHEMA_VERSION};
use serde::Serialize;

use super::output::SafeJson;

pub struct JsonStream<W> {
    out: SafeJson<W>,
    is_empty: bool,
}

impl<W: Write> JsonStream<W> {
    pub fn begin(out: W, source: &Source, options: &Options) -> io::Result<Self> {
        let mut out = SafeJson(out);
        write!(out, "{{\"schema\":{SCHEMA_VERSION}")?;
        field(&mut out, "input", &source.input(options.digests))?;
        if !options.filter.is_empty() {
            field(&mut out, "filter", &options.filter)?;
        }
        write!(out, ",\n\"objects\":[")?;
        Ok(Self {
            out,
            is_empty: true,
        })
    }

    /// Adds an object that is JSON already, so that workers can do the encoding.
    pub fn object(&mut self, json: serde_json::Result<Vec<u8>>) -> io::Result<()> {
        let separator = if std::mem::take(&mut self.is_empty) {
            "\n"
        } else {
            ",\n"
        };
        self.out.write_all(separator.as_bytes())?;
        self.out.write_all(&json?)
    }

    pub fn end(mut self, coverage: &impl Serialize, limitations: &[Limitation]) -> io::Result<()> {
        write!(self.out, "\n]")?;
        field(&mut self.out, "coverage", coverage)?;
        field(&mut self.out, "limitations", &limitations)?;
        writeln!(self.out, "}}")?;
        self.out.flush()
    }
}

fn field(out: &mut impl Write, name: &str, value: &impl Serialize) -> io::Result<()> {
    write!(out, ",\n\"{name}\":")?;
    Ok(serde_json::to_writer(out, value)?)
}
