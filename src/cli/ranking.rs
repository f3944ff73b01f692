//! `fatconf inspect --sort`: the kernels of all objects in one table, by one resource.

use std::cmp::Reverse;
use std::io::{self, Write};

use fatconf::report::{Kernel, Object, Target};

use super::names::{NAME_WIDTH, long_name, short_name};
use super::output::{Table, or_dash};

const SHOWN: usize = 20;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Resource {
    #[value(alias = "regs")]
    Registers,
    /// The static part
    Shared,
    Stack,
    Local,
    /// All of the kernel's own banks
    Constant,
    Barriers,
    /// Their bytes
    #[value(alias = "params")]
    Parameters,
    Code,
}

const COLUMNS: [(Resource, &str); 8] = [
    (Resource::Registers, "REGS"),
    (Resource::Shared, "STATIC SHARED"),
    (Resource::Stack, "STACK"),
    (Resource::Local, "LOCAL"),
    (Resource::Constant, "CONSTANT"),
    (Resource::Barriers, "BARRIERS"),
    (Resource::Parameters, "PARAM BYTES"),
    (Resource::Code, "CODE"),
];

impl Resource {
    fn of(self, kernel: &Kernel) -> Option<u64> {
        match self {
            Self::Registers => kernel.registers.map(u64::from),
            Self::Shared => kernel.shared_bytes,
            // A cubin's stack is null if it has no bound, which is the largest of all.
            Self::Stack => (kernel.stack_bytes).or(kernel.registers.map(|_| u64::MAX)),
            Self::Local => kernel.local_bytes,
            Self::Constant => (kernel.constant_banks.as_ref())
                .map(|banks| banks.iter().fold(0, |sum, it| it.bytes.saturating_add(sum))),
            Self::Barriers => kernel.barriers.map(u64::from),
            Self::Parameters => kernel.parameter_bytes,
            Self::Code => kernel.code_bytes,
        }
    }
}

pub struct Ranking {
    by: Resource,
    shows_all: bool,
    rows: Vec<Row>,
    kernels: usize,
}

struct Row {
    key: Option<u64>,
    values: [Option<u64>; COLUMNS.len()],
    object: u64,
    target: Option<Target>,
    name: String,
}

impl Ranking {
    pub fn new(by: Resource, shows_all: bool) -> Self {
        Self {
            by,
            shows_all,
            rows: Vec::new(),
            kernels: 0,
        }
    }

    pub fn add(&mut self, index: u64, object: &Object) {
        for kernel in object.kernels.iter().flatten() {
            self.kernels += 1;
            self.rows.push(Row {
                key: self.by.of(kernel),
                values: COLUMNS.map(|(resource, _)| resource.of(kernel)),
                object: index,
                target: object.entry.target,
                name: kernel.name.clone(),
            });
        }
        if !self.shows_all && self.rows.len() > SHOWN {
            self.rows.sort_by_key(|row| Reverse(row.key));
            self.rows.truncate(SHOWN);
        }
    }

    pub fn write(mut self, out: &mut impl Write, mangled: bool) -> io::Result<()> {
        self.rows.sort_by_key(|row| Reverse(row.key));
        let headings = COLUMNS.map(|(_, heading)| heading);
        let mut table = Table::new(&[&headings[..], &["OBJECT", "TARGET", "KERNEL"]].concat());
        for row in &self.rows {
            let name = match (mangled, self.shows_all) {
                (true, _) => row.name.clone(),
                (false, true) => long_name(&row.name),
                (false, false) => short_name(&row.name, NAME_WIDTH),
            };
            let values = row.values.map(|value| match value {
                Some(u64::MAX) => "unbounded".to_owned(),
                value => or_dash(value),
            });
            table.row(values.into_iter().chain([
                row.object.to_string(),
                or_dash(row.target),
                name,
            ]));
        }
        writeln!(out)?;
        table.write(out)?;
        match self.kernels - self.rows.len() {
            0 => Ok(()),
            more => writeln!(out, "and {more} more, which --all shows"),
        }
    }
}
