//! `cargo xtask sweep`

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Context, bail};
use fatconf::analyser::attribute_name;
use fatconf::suite::write_whole;
use fatconf_oracles::{Cuobjdump, Dump};
use fatconf_producers::{Recipe, Tool, Toolbox, Trust};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use crate::workspace;

/// Ask cuobjdump the name of all 256 attribute ids, and compare with the analyser's table.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask sweep 13.5.76")]
pub struct Args {
    /// The pinned release of cuobjdump [default: the newest]
    version: Option<String>,
    /// Write cuobjdump's names to corpus/attributes.json, which `cargo test` holds the table to
    #[arg(long)]
    record: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn of(version: String) -> Self {
        Self {
            version: Some(version),
            record: false,
            json: false,
        }
    }
}

const SOURCE: &str = ".version 8.8\n.target sm_80\n.address_size 64\n\
                      .visible .entry k(.param .u32 a) { ret; }\n";

/// The record that is replaced: the kernel's one parameter.
const HOST_NAME: &str = "EIATTR_KPARAM_INFO";
const HOST_HEADER: [u8; 4] = [0x04, 0x17, 12, 0];
const HOST_BYTES: usize = 16;
/// `EIATTR_CTAIDZ_USED`, which has no value, fills what a shorter record leaves.
const FILLER: [u8; 4] = [0x01, 0x04, 0, 0];

/// Records with id 0, tried in turn: cuobjdump gives up on a value that does not suit the id.
const TRIALS: [&[u8]; 4] = [
    &[0x04, 0, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
    &[0x04, 0, 4, 0, 1, 0, 0, 0],
    &[0x03, 0, 1, 0],
    &[0x01, 0, 0, 0],
];

/// What cuobjdump makes of an id.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Answer {
    Named(String),
    Unknown,
    /// It failed on every trial.
    Refused,
}

#[derive(Debug, PartialEq, Serialize)]
struct Mismatch {
    id: u8,
    cuobjdump: Answer,
    analyser: Option<&'static str>,
}

pub fn run(args: Args) -> anyhow::Result<bool> {
    let toolbox = Toolbox::from_env()?;
    let newest = || toolbox.pins().versions(Tool::Cuobjdump).pop();
    let version = (args.version.or_else(newest)).context("no cuobjdump is pinned")?;
    let cuobjdump = Cuobjdump::at(toolbox.fetch(Tool::Cuobjdump, &version)?);
    let probe = Probe::new(&toolbox, cuobjdump)?;
    let ask = |id| probe.ask(id).with_context(|| format!("id {id:#04x}"));
    let answers: Vec<_> = ((0..=u8::MAX).into_par_iter().map(ask)).collect::<Result<_, _>>()?;

    let names = names(&answers);
    let named = names.len();
    if args.record {
        let recording = json!({"schema": 1, "cuobjdump": version, "names": names});
        let path = workspace::root().join("corpus/attributes.json");
        write_whole(&path, format!("{recording:#}\n").as_bytes())?;
    }
    let mismatches = mismatches(answers);
    if args.json {
        let result = json!({"cuobjdump": version, "named": named, "mismatches": mismatches});
        println!("{result:#}");
    } else {
        print(&version, named, &mismatches);
    }
    Ok(mismatches.is_empty())
}

/// By id in hexadecimal.
fn names(answers: &[Answer]) -> BTreeMap<String, &str> {
    let named = answers
        .iter()
        .enumerate()
        .filter_map(|(id, answer)| match answer {
            Answer::Named(name) => Some((format!("{id:#04x}"), name.as_str())),
            _ => None,
        });
    named.collect()
}

/// `answers` has one for each id, from 0.
fn mismatches(answers: Vec<Answer>) -> Vec<Mismatch> {
    let all = (0..=u8::MAX).zip(answers).map(|(id, cuobjdump)| Mismatch {
        id,
        cuobjdump,
        analyser: attribute_name(id),
    });
    let differs = |it: &Mismatch| match &it.cuobjdump {
        Answer::Named(name) => it.analyser != Some(name),
        Answer::Unknown => it.analyser.is_some(),
        Answer::Refused => true,
    };
    all.filter(differs).collect()
}

fn print(version: &str, named: usize, mismatches: &[Mismatch]) {
    println!("cuobjdump {version} names {named} of 256 attribute ids");
    if mismatches.is_empty() {
        return println!("the analyser has the same names for the same ids");
    }
    println!("\nid    {:<46}analyser", "cuobjdump");
    for mismatch in mismatches {
        let theirs = match &mismatch.cuobjdump {
            Answer::Named(name) => name,
            Answer::Unknown => "-",
            Answer::Refused => "(fails on every value tried)",
        };
        let ours = mismatch.analyser.unwrap_or("-");
        println!("{:#04x}  {theirs:<46}{ours}", mismatch.id);
    }
}

/// A cubin with one record that can be given any id.
struct Probe {
    cuobjdump: Cuobjdump,
    cubin: Vec<u8>,
    offset: usize,
    /// The record's place among the kernel's.
    position: usize,
}

impl Probe {
    fn new(toolbox: &Toolbox, cuobjdump: Cuobjdump) -> anyhow::Result<Self> {
        let ptxas =
            json!({"version": "12.9.86", "input": "k.ptx", "arch": "sm_80", "output": "k.cubin"});
        let recipe = json!({"files": {"k.ptx": SOURCE}, "steps": [{"ptxas": ptxas}]});
        let recipe: Recipe = serde_json::from_value(recipe)?;
        let cubin = recipe.build(toolbox, Trust::Untrusted)?.into_bytes();

        let offset = cubin.windows(4).position(|bytes| bytes == HOST_HEADER);
        let names = record_names(&cuobjdump, &cubin)?.unwrap_or_default();
        let position = names.iter().position(|it| it.as_deref() == Some(HOST_NAME));
        let (Some(offset), Some(position)) = (offset, position) else {
            bail!("the cubin to patch shows no {HOST_NAME} record");
        };
        Ok(Self {
            cuobjdump,
            cubin,
            offset,
            position,
        })
    }

    fn ask(&self, id: u8) -> anyhow::Result<Answer> {
        for trial in TRIALS {
            let mut cubin = self.cubin.clone();
            let record = &mut cubin[self.offset..][..HOST_BYTES];
            record.copy_from_slice(&FILLER.repeat(HOST_BYTES / FILLER.len()));
            record[..trial.len()].copy_from_slice(trial);
            record[1] = id;
            let names = record_names(&self.cuobjdump, &cubin)?;
            if let Some(name) = names.and_then(|names| names.into_iter().nth(self.position)) {
                return Ok(name.map_or(Answer::Unknown, Answer::Named));
            }
        }
        Ok(Answer::Refused)
    }
}

/// The names of the kernel's records, or `None` if cuobjdump fails on the cubin.
fn record_names(
    cuobjdump: &Cuobjdump,
    cubin: &[u8],
) -> anyhow::Result<Option<Vec<Option<String>>>> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(cubin)?;
    let recording = cuobjdump.record_only(file.path(), &[Dump::Symbols, Dump::Elf])?;
    let cubin = recording.facts()?.entries.pop().map(|entry| entry.cubin);
    let kernel = cubin.and_then(|cubin| cubin.kernels?.pop());
    Ok(kernel.and_then(|kernel| Some(kernel.attributes?.names)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_a_lost_a_renamed_and_an_unanswered_id_are_reported() {
        let named = |name: &str| Answer::Named(name.to_owned());
        let ours = (0..=u8::MAX).map(|id| attribute_name(id).map_or(Answer::Unknown, named));
        let mut answers: Vec<_> = ours.collect();
        answers[0x05] = named("EIATTR_THREAD_LIMIT");
        answers[0x17] = Answer::Unknown;
        answers[0xf0] = named("EIATTR_KPARAM_INFO_V3");
        answers[0xff] = Answer::Refused;
        let ids: Vec<_> = mismatches(answers).iter().map(|it| it.id).collect();
        assert_eq!(ids, [0x05, 0x17, 0xf0, 0xff]);
    }

    #[test]
    #[ignore = "needs NVIDIA's tools"]
    fn the_table_has_the_newest_cuobjdumps_names() {
        let args = Args {
            record: false,
            version: None,
            json: false,
        };
        assert!(run(args).unwrap());
    }
}
