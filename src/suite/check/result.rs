//! The result of a check: counts, the first differences, and how cuobjdump was helped.

use std::collections::BTreeMap;
use std::iter::Sum;

use fatconf_producers::Tool;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::report::field::Topic;
use crate::report::{Code, Input, named_enum};

/// How the analyser stands to cuobjdump on one input.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The file.
    pub input: Input,
    /// The result in a word.
    pub verdict: Agreement,
    /// The facts, counted.
    #[serde(flatten)]
    pub tally: Tally,
    /// The first differences.
    pub differences: Vec<Difference>,
    /// The cubins whose parameters and launch bounds were asked for.
    pub sample: Sample,
    /// The compilers that were asked.
    pub compilers: Vec<Compiler>,
    /// Files that cuobjdump did not walk as they are.
    pub workarounds: Vec<Workaround>,
    /// Objects that no walk came to, and that were compared one by one.
    pub handed_alone: u64,
    /// What the analyser found, in each innermost file that has any GPU code.
    pub files: Vec<FileCensus>,
    /// For each limitation, the objects that have it, plus its occurrences outside any object.
    pub limitations: BTreeMap<Code, u64>,
}

named_enum! {
    /// The result of a check in a word.
    Agreement {
        /// Some facts were compared, and none differed.
        Agrees = "agrees",
        /// At least one fact differed.
        Differs = "differs",
        /// cuobjdump confirmed nothing and contradicted nothing.
        NothingCompared = "nothing_compared",
    }
}

impl Agreement {
    /// The verdict on several inputs together.
    pub fn of_all(results: &[Checked]) -> Self {
        let any = |verdict: &Self| results.iter().any(|checked| checked.verdict == *verdict);
        let strongest = [Self::Differs, Self::Agrees].into_iter().find(any);
        strongest.unwrap_or(Self::NothingCompared)
    }
}

/// Numbers of facts. A part that was not compared counts once, however much it holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// Both say the same.
    pub agreed: u64,
    /// They contradict each other, or one has an item that the other lacks.
    pub differed: u64,
    /// One of them is silent.
    pub not_compared: u64,
}

/// Facts, counted in all and by topic.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// All facts.
    #[serde(flatten)]
    pub total: Counts,
    /// The facts of each topic that occurred.
    pub topics: BTreeMap<Topic, Counts>,
    /// Why facts were not compared, and how many for each reason.
    pub reasons: BTreeMap<String, u64>,
}

/// One fact on which the two differ.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The place in the report of `fatconf inspect`. For an entry that it lacks, just `objects`.
    pub path: String,
    /// The path through wheels and archives to the file.
    pub members: Vec<String>,
    /// The kernel, if the fact is about one.
    pub kernel: Option<String>,
    /// The compiler whose cubin the fact is from, with its version. `None` for the input itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiler: Option<String>,
    /// What cuobjdump says. `None` if it lacks the item.
    pub oracle: Option<Value>,
    /// What the analyser says. `None` if it lacks the item.
    pub analyser: Option<Value>,
}

/// One release of a compiler, and the PTX or Tile IR modules that it answered for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Compiler {
    /// The tool.
    pub tool: Tool,
    /// Its version.
    pub version: String,
    /// The modules that it compiled.
    pub compiled: u64,
    /// Those that no release accepts. Its words are among the reasons.
    pub refused: u64,
}

/// The cubins that got the slow `-elf` dump, and the modules that were compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sample {
    /// The seed that chose them.
    pub seed: u64,
    /// How many cubins the input has.
    pub cubins: usize,
    /// How many were chosen.
    pub chosen: usize,
    /// How many PTX and Tile IR modules the input has.
    pub modules: usize,
    /// How many of those were chosen.
    pub modules_chosen: usize,
}

/// What was done about code that cuobjdump does not walk where it lies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Workaround {
    /// The path through wheels and archives to the file.
    pub members: Vec<String>,
    /// Why it was needed.
    pub cause: String,
    /// What cuobjdump was given instead.
    pub method: Method,
    /// Entries that were blanked in the copy, so that cuobjdump counted them but did not read them.
    pub blanked_entries: usize,
}

named_enum! {
    /// What cuobjdump was given in place of a file.
    Method {
        /// The fatbinary sections as a bare file. The count of entries is still cuobjdump's own.
        CarvedSections = "carved_sections",
        /// The containers that the analyser found outside those sections, as a bare file.
        CarvedContainers = "carved_containers",
        /// Each entry that the analyser found, alone. One that it missed would not show.
        SingleEntries = "single_entries",
    }
}

/// What the analyser found in one innermost file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FileCensus {
    /// The path through wheels and archives to the file.
    pub members: Vec<String>,
    /// In the fatbinary sections.
    pub declared: Census,
    /// Anywhere else.
    pub hidden: Census,
}

/// Numbers of objects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Census {
    /// Containers that have entries.
    pub containers: u64,
    /// Cubins, in containers or bare.
    pub cubins: u64,
    /// Cubins that are in no container.
    pub bare_cubins: u64,
    /// PTX modules.
    pub ptx: u64,
    /// Objects of any other kind.
    pub others: u64,
    /// Kernels in cubins.
    pub cubin_kernels: u64,
}

impl Sum for Census {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            containers: sum.containers + part.containers,
            cubins: sum.cubins + part.cubins,
            bare_cubins: sum.bare_cubins + part.bare_cubins,
            ptx: sum.ptx + part.ptx,
            others: sum.others + part.others,
            cubin_kernels: sum.cubin_kernels + part.cubin_kernels,
        })
    }
}
