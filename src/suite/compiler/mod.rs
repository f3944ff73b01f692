//! Compilers as oracles for what cuobjdump does not look inside: PTX, Tile IR and LTO-IR.
//!
//! A payload is compiled to a cubin, and cuobjdump reads that (`ask`). A corpus keeps the words of
//! both (`recording`). `truth::compiler` says which facts carry over.

mod ask;
mod recording;
#[cfg(test)]
mod tests;

use std::fmt;

pub(crate) use ask::{Compilers, Payload};
use fatconf_oracles::{Facts, Recording};
use fatconf_producers::Tool;

use crate::report::{Kind, Target};

/// What the compilers said about the payloads of one file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Compilations {
    /// How many objects the analyser lists, cubins included.
    pub objects: usize,
    /// How many of those were over a limit, and not compiled. A recording does not keep this.
    pub passed_over: usize,
    /// Each payload, with the positions in that list of the objects that hold it.
    pub payloads: Vec<(Vec<usize>, Compilation)>,
}

/// A refusal, or the cubins for one or two targets.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Compilation {
    pub language: Language,
    /// Never empty.
    attempts: Vec<Attempt>,
}

/// One run of a compiler.
#[derive(Clone, Debug, PartialEq)]
struct Attempt {
    version: String,
    target: Target,
    /// Whether ptxas ran without `-c`.
    is_whole_program: bool,
    answer: Answer,
}

#[derive(Clone, Debug, PartialEq)]
enum Answer {
    Cubin(Cubin),
    /// The compiler's words.
    Refused(String),
}

/// What cuobjdump says of a compiler's cubin.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cubin {
    recording: Recording,
    pub facts: Facts,
    /// The functions that the compiler added.
    pub added: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Ptx,
    TileIr,
    LtoIr,
}

impl Language {
    const ALL: [Self; 3] = [Self::Ptx, Self::TileIr, Self::LtoIr];

    pub fn of(kind: Kind) -> Option<Self> {
        match kind {
            Kind::Ptx | Kind::RelocatablePtx => Some(Self::Ptx),
            Kind::TileIr => Some(Self::TileIr),
            Kind::LtoIr => Some(Self::LtoIr),
            Kind::Cubin | Kind::Unknown => None,
        }
    }

    pub fn compiler(self) -> Tool {
        match self {
            Self::Ptx => Tool::Ptxas,
            Self::TileIr => Tool::Tileiras,
            Self::LtoIr => Tool::NvJitLink,
        }
    }

    /// `-c` and `-r` allow undefined references, and keep unused functions.
    fn options(self, is_whole_program: bool) -> &'static [&'static str] {
        match self {
            Self::Ptx if is_whole_program => &["-O0"],
            Self::Ptx => &["-c", "-O0"],
            Self::TileIr => &["-O0"],
            Self::LtoIr => &["-lto", "-r", "-O0"],
        }
    }

    /// The name by which the compiler's messages call the payload.
    fn file_name(self) -> &'static str {
        match self {
            Self::Ptx => "input.ptx",
            Self::TileIr => "input.tilebc",
            Self::LtoIr => "input.ltoir",
        }
    }
}

impl Compilations {
    /// What was said about each object, in order.
    pub fn by_object(&self) -> Vec<Option<&Compilation>> {
        let mut all = vec![None; self.objects];
        for (positions, compilation) in &self.payloads {
            positions.iter().for_each(|&at| all[at] = Some(compilation));
        }
        all
    }

    pub fn iter(&self) -> impl Iterator<Item = &Compilation> {
        self.payloads.iter().map(|(_, compilation)| compilation)
    }

    /// Each release that spoke.
    pub fn tools(&self) -> impl Iterator<Item = (Tool, &str)> {
        self.iter().flat_map(|compilation| {
            let readers = compilation
                .cubins()
                .map(|(_, it)| (Tool::Cuobjdump, it.recording.version()));
            readers.chain([compilation.tool()])
        })
    }
}

impl Compilation {
    pub fn tool(&self) -> (Tool, &str) {
        (self.language.compiler(), &self.attempts[0].version)
    }

    /// The cubin for the payload's own target, then any for a second target.
    pub fn cubins(&self) -> impl Iterator<Item = (Target, &Cubin)> {
        self.attempts
            .iter()
            .filter_map(|attempt| match &attempt.answer {
                Answer::Cubin(cubin) => Some((attempt.target, cubin)),
                Answer::Refused(_) => None,
            })
    }

    /// Whether the cubin has the source's device functions. Link-time optimisation drops them,
    /// tileiras inlines them, and ptxas without `-c` does both.
    pub fn keeps_functions(&self) -> bool {
        self.language == Language::Ptx && !self.attempts[0].is_whole_program
    }

    /// A sentence that says why there are no facts, if there are none.
    pub fn why_silent(&self) -> Option<String> {
        let Some((_, cubin)) = self.cubins().next() else {
            return self
                .complaint()
                .map(|words| format!("{self} refuses: {words}"));
        };
        let refusal = cubin.facts.refusals.first()?;
        Some(format!("cuobjdump refuses the cubin of {self}: {refusal}"))
    }

    /// The compiler's first error, if no release accepts the payload.
    fn complaint(&self) -> Option<&str> {
        let lines = self.attempts[0].refusal()?.lines();
        let is_preamble = |line: &&str| line.contains("warning") || line.starts_with("nvJitLink");
        let complaint = lines.clone().find(|line| !is_preamble(line));
        Some(complaint.or(lines.last()).unwrap_or_default().trim())
    }
}

/// `ptxas 13.5.37`
impl fmt::Display for Compilation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tool, version) = self.tool();
        write!(formatter, "{tool} {version}")
    }
}

impl Attempt {
    fn refusal(&self) -> Option<&str> {
        match &self.answer {
            Answer::Cubin(_) => None,
            Answer::Refused(words) => Some(words),
        }
    }
}

impl Cubin {
    fn read(recording: Recording) -> fatconf_oracles::Result<Self> {
        Ok(Self {
            facts: recording.facts()?,
            recording,
            added: Vec::new(),
        })
    }
}
