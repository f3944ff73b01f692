//! The arguments that say how to build a source, and what is printed of a drafted case.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::ArgGroup;
use fatconf::report::{Compression, Target};
use fatconf::suite::case::{Case, is_case_file};
use fatconf::suite::draft::{Choices, Draft};
use fatconf::suite::quote;
use fatconf::text::printable;
use fatconf_producers::Tool;

use super::corpus::one_of;

const CODECS: &[Compression] = &[Compression::None, Compression::Lz4, Compression::Zstd];

#[derive(clap::Args)]
#[command(next_help_heading = "For a source or a report's text", group = ArgGroup::new("compiler"))]
pub struct BuildArgs {
    /// Assemble with this ptxas. 12.9 means the newest pinned 12.9
    #[arg(long, value_name = "VERSION")]
    ptxas: Option<String>,
    /// Compile CUDA C++ with this NVRTC
    #[arg(long, value_name = "VERSION", group = "compiler")]
    nvrtc: Option<String>,
    /// Compile CUDA C++ with this nvcc, which needs --trust
    #[arg(long, value_name = "VERSION", group = "compiler")]
    nvcc: Option<String>,
    /// Compile LLVM IR or CUDA C++ with this clang: 18, 22 or a version of its wheel
    #[arg(long, value_name = "VERSION", group = "compiler")]
    clang: Option<String>,
    /// sm_80 makes a cubin, and compute_80 PTX [default: the source's own, or sm_80]
    #[arg(long, value_name = "TARGET", value_parser = target)]
    arch: Option<Target>,
    /// An option for the first producer, such as -G. May be given again
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    option: Vec<String>,
    /// Pack the result in a fatbinary. PTX is packed as text, unless --ptxas is given
    #[arg(long)]
    pack: bool,
    /// Make no fatbinary, whatever the report says
    #[arg(long, conflicts_with_all = ["pack", "codec", "nvfatbin"])]
    no_pack: bool,
    /// Pack with this codec [default: none]
    #[arg(long, value_parser = one_of(CODECS, Compression::name))]
    codec: Option<Compression>,
    /// Pack with this nvFatbin
    #[arg(long, value_name = "VERSION")]
    nvfatbin: Option<String>,
    /// Take the report's Nth source
    #[arg(long, value_name = "N")]
    block: Option<usize>,
}

impl BuildArgs {
    pub fn choices(&self) -> Choices {
        let tools = [
            (Tool::Ptxas, &self.ptxas),
            (Tool::Nvrtc, &self.nvrtc),
            (Tool::Nvcc, &self.nvcc),
            (Tool::Clang, &self.clang),
            (Tool::NvFatbin, &self.nvfatbin),
        ];
        let mut choices = Choices::default();
        choices.tools = (tools.into_iter())
            .filter_map(|(tool, version)| Some((tool, version.clone()?)))
            .collect();
        choices.arch = self.arch;
        choices.options.clone_from(&self.option);
        choices.pack = (self.pack || self.no_pack || self.codec.is_some()).then_some(!self.no_pack);
        choices.codec = self.codec;
        choices.block = self.block;
        choices
    }
}

fn target(text: &str) -> Result<Target, impl std::error::Error + use<>> {
    match text.starts_with(|first: char| first.is_ascii_digit()) {
        true => format!("sm_{}", text.replace('.', "")).parse(),
        false => text.parse(),
    }
}

/// Parses the value of `--save`.
pub fn case_path(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text))
        .filter(|path| is_case_file(path))
        .ok_or("the name of a case ends in .yaml")
}

/// A path as a word of a command, which is not taken for an option.
pub fn argument(path: &Path) -> String {
    match path.to_string_lossy() {
        text if text.starts_with('-') => quote(&format!("./{text}")),
        text => quote(&text),
    }
}

pub fn write_heading(out: &mut impl Write, draft: &Draft) -> io::Result<()> {
    writeln!(out, "{}", printable(&draft.summary))?;
    write_notes(out, &draft.assumed, &draft.warnings)
}

pub fn write_notes(
    out: &mut impl Write,
    assumed: &[String],
    warnings: &[String],
) -> io::Result<()> {
    let assumed = assumed.iter().map(|words| ("assumed", words));
    (assumed.chain(warnings.iter().map(|words| ("warning", words))))
        .try_for_each(|(mark, words)| writeln!(out, "{mark}: {}", printable(words)))
}

pub fn write_saved(out: &mut impl Write, path: &Path, case: &Case) -> io::Result<()> {
    let (path, lines) = (path.to_string_lossy(), case.text().lines().count());
    write!(out, "Saved {}, {lines} lines.", printable(&path))?;
    match case
        .fixtures
        .iter()
        .find_map(|fixture| fixture.drafted_from.as_ref())
    {
        Some(oracles) => writeln!(
            out,
            " Its expectations are drafted from {}: check them.",
            printable(oracles)
        ),
        None => writeln!(out),
    }
}
