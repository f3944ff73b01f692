//! `-res-usage`.

use std::collections::HashMap;

use super::{Unexpected, read};
use crate::facts::{CommonResources, ConstantBank, Resources};

pub struct Usage {
    pub common: CommonResources,
    /// Kernels and device functions alike, in section order.
    pub functions: Vec<(String, Resources)>,
}

pub fn parse(lines: &[String]) -> Result<Usage, Unexpected> {
    let mut lines = lines.iter().map(String::as_str);
    for heading in ["Resource usage:", " Common:"] {
        let line = lines.next().unwrap_or_default();
        read(line, "the headings of `-res-usage`", |line| {
            (line == heading).then_some(())
        })?;
    }
    let common = read(lines.next().unwrap_or_default(), "`GLOBAL`", common)?;
    let mut functions = Vec::new();
    while let Some(line) = lines.next() {
        let name = read(line, "`Function`", |line| {
            line.strip_prefix(" Function ")?.strip_suffix(':')
        })?;
        let figures = lines.next().unwrap_or_default();
        let resources = read(figures, "a function's resources", resources)?;
        functions.push((name.to_owned(), resources));
    }
    Ok(Usage { common, functions })
}

fn common(line: &str) -> Option<CommonResources> {
    let (mut figures, constant_banks) = Figures::split(line)?;
    // cuobjdump prints the low 32 bits as a signed number, so 2 GiB and more look negative.
    let global = figures.0.remove("GLOBAL")?;
    let wrapped = || Some(global.parse::<i32>().ok()?.cast_unsigned().into());
    let common = CommonResources {
        global_bytes: global.parse().ok().or_else(wrapped)?,
        constant_banks,
    };
    figures.0.is_empty().then_some(common)
}

fn resources(line: &str) -> Option<Resources> {
    let (mut figures, constant_banks) = Figures::split(line)?;
    let resources = Resources {
        registers: figures.take("REG")?,
        stack_bytes: match figures.0.remove("STACK")? {
            "UNKNOWN" => None,
            bytes => Some(bytes.parse().ok()?),
        },
        shared_bytes: figures.take("SHARED")?,
        local_bytes: figures.take("LOCAL")?,
        constant_banks,
        textures: figures.take("TEXTURE")?,
        surfaces: figures.take("SURFACE")?,
        samplers: figures.take("SAMPLER")?,
    };
    figures.0.is_empty().then_some(resources)
}

/// The `NAME:value` pairs of a line that have not been taken yet.
struct Figures<'a>(HashMap<&'a str, &'a str>);

impl<'a> Figures<'a> {
    fn split(line: &'a str) -> Option<(Self, Vec<ConstantBank>)> {
        let mut figures = HashMap::new();
        let mut banks = Vec::new();
        for pair in line.split_whitespace() {
            let (name, value) = pair.split_once(':')?;
            if let Some(bank) = name.strip_prefix("CONSTANT[") {
                banks.push(ConstantBank {
                    bank: bank.strip_suffix(']')?.parse().ok()?,
                    bytes: value.parse().ok()?,
                });
            } else if figures.insert(name, value).is_some() {
                return None;
            }
        }
        banks.sort();
        Some((Self(figures), banks))
    }

    fn take(&mut self, name: &str) -> Option<u64> {
        self.0.remove(name)?.parse().ok()
    }
}
