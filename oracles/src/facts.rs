//! What cuobjdump says about a file. `None` means that it did not say, unless a field says otherwise.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::Dump;
use crate::recording::INPUT_NAME;

/// Everything that a recording says. Every pinned release gives equal facts for the same file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Facts {
    /// The fatbinary entries in cuobjdump's order, or the one bare cubin. The members of a group
    /// are entries, and the group is not. After a refusal of [`Dump::Entries`], there may be more.
    pub entries: Vec<Entry>,
    /// The dumps that failed.
    pub refusals: Vec<Refusal>,
}

impl Facts {
    /// How this dump failed, if it did.
    pub fn refusal(&self, dump: Dump) -> Option<&Refusal> {
        self.refusals.iter().find(|refusal| refusal.dump == dump)
    }
}

/// A dump that failed. Damage and the absence of GPU code can give the same words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Refusal {
    /// Which one.
    pub dump: Dump,
    /// The exit status, or `None` for a crash.
    pub status: Option<i32>,
    /// cuobjdump's last words.
    pub message: String,
}

impl Refusal {
    /// Whether cuobjdump saw no GPU code, as opposed to code that it could not read.
    pub fn found_no_code(&self) -> bool {
        self.message.ends_with("does not contain device code")
    }
}

/// The message without the stand-in name that cuobjdump knew the file by.
impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = format!("'{INPUT_NAME}'");
        let message = self.message.replace(&format!("File {name}"), "the file");
        formatter.pad(&message.replace(&name, "the file"))
    }
}

/// One fatbinary entry, or a bare cubin.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// What the payload is.
    pub kind: Kind,
    /// The archive member that holds it. `None` outside an archive.
    pub member: Option<String>,
    /// The entry's header. `None` for a bare cubin.
    pub header: Option<Header>,
    /// SHA-256 of the payload as extracted.
    pub sha256: Option<String>,
    /// Whether extraction wrote a later payload of the same name over this one.
    pub overwritten: bool,
    /// The contents, if the payload is a cubin.
    pub cubin: Cubin,
}

/// What a payload is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// `ptx`
    Ptx,
    /// `elf`
    Cubin,
    /// `nvvm`
    LtoIr,
    /// `relocatable ptx`
    RelocatablePtx,
    /// `tile ir`
    TileIr,
    /// `<unknown kind>`, and `cubin` and `index`, which no known producer writes.
    Unknown,
}

/// The header of a fatbinary entry.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Header {
    /// `arch`
    pub target: Option<Target>,
    /// `code version`
    pub code_version: Version,
    /// `host`. `None` for `<unknown>`.
    pub host: Option<Host>,
    /// `compile_size`: 32 or 64.
    pub address_bits: u8,
    /// `has debug info`
    pub debug: bool,
    /// `compressed`, of the entry or of its group. The codec is not named.
    pub compressed: bool,
    /// `identifier`. `None` if there is none.
    pub identifier: Option<String>,
    /// `ptxasOptions`, `nvvmOptions` or `tileIROptions`. Empty also if the entry has none.
    pub options: Option<String>,
    /// The entry's index in its group. `None` if it is in none.
    pub group_member: Option<u32>,
}

/// An architecture such as `sm_90a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// 90 for `sm_90a`.
    pub number: u32,
    /// `a` or `f`.
    pub suffix: Option<char>,
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "sm_{}", self.number)?;
        (self.suffix).map_or(Ok(()), |suffix| write!(formatter, "{suffix}"))
    }
}

impl Serialize for Target {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A version of two numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Version {
    /// The number before the dot.
    pub major: u32,
    /// The number after the dot.
    pub minor: u32,
}

/// The host system of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Host {
    /// `linux`
    Linux,
    /// `mac`
    Mac,
    /// `windows`
    Windows,
}

/// What the dumps show of a cubin.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cubin {
    /// The cubin's own target, which never has the suffix `f`.
    pub target: Option<Target>,
    /// From `-elf`.
    pub elf: Option<Elf>,
    /// From `-res-usage`.
    pub common: Option<CommonResources>,
    /// Entry points, in section order.
    pub kernels: Option<Vec<Kernel>>,
    /// Device functions that are defined here, in symbol order.
    pub functions: Option<Vec<Function>>,
    /// The functions that `-elf` shows no section of attributes for, such as aliases.
    pub without_attributes: Vec<String>,
}

/// A cubin's ELF header and notes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Elf {
    /// 32 or 64.
    pub bits: u8,
    /// `None` for a type that is none of the three.
    pub elf_type: Option<ElfType>,
    /// The ABI version.
    pub abi: u32,
    /// The CUDA release that made the file.
    pub toolkit: Version,
    /// The architecture number of the PTX, which is printed for ABI 8 alone.
    pub virtual_architecture: Option<u32>,
}

/// Whether a cubin is linked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ElfType {
    /// `ET_EXEC`
    Executable,
    /// `ET_REL`
    Relocatable,
    /// `ET_EWP`
    ExtensibleWholeProgram,
}

/// What `-res-usage` prints under `Common`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CommonResources {
    /// `GLOBAL`
    pub global_bytes: u64,
    /// `CONSTANT[n]`, by bank number.
    pub constant_banks: Vec<ConstantBank>,
}

/// The size of one constant bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ConstantBank {
    /// The bank's number.
    pub bank: u32,
    /// Its size.
    pub bytes: u64,
}

/// A function's symbol.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Function {
    /// The name, still mangled.
    pub name: String,
    /// `None` for a binding that is none of the three.
    pub linkage: Option<Linkage>,
}

/// Who can see a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Linkage {
    /// `LOCAL`
    Local,
    /// `GLOBAL`
    Global,
    /// `WEAK`
    Weak,
}

/// An entry point.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Kernel {
    /// From `-symbols`.
    pub symbol: Function,
    /// From `-res-usage`.
    pub resources: Option<Resources>,
    /// From `-elf`.
    pub attributes: Option<Attributes>,
}

/// What `-res-usage` prints for a function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Resources {
    /// `REG`
    pub registers: u64,
    /// `STACK`. `None` for `UNKNOWN`.
    pub stack_bytes: Option<u64>,
    /// `SHARED`
    pub shared_bytes: u64,
    /// `LOCAL`
    pub local_bytes: u64,
    /// `CONSTANT[n]`, by bank number.
    pub constant_banks: Vec<ConstantBank>,
    /// `TEXTURE`
    pub textures: u64,
    /// `SURFACE`
    pub surfaces: u64,
    /// `SAMPLER`
    pub samplers: u64,
}

/// A kernel's attribute records. Here `None` means that there is no such record.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Attributes {
    /// The name of each record in file order, such as `EIATTR_MAXREG_COUNT`. `None` for an id
    /// that cuobjdump does not know.
    pub names: Vec<Option<String>>,
    /// `KPARAM_INFO` and `KPARAM_INFO_V2`, by ordinal.
    pub parameters: Vec<Parameter>,
    /// `CBANK_PARAM_SIZE`
    pub parameter_bytes: Option<u64>,
    /// `NUM_BARRIERS`, or for ABI 7 `bar` above the kernel's code.
    pub barriers: Option<u64>,
    /// `MAX_THREADS`
    pub max_threads: Option<Vec<u64>>,
    /// `REQNTID`
    pub required_threads: Option<Vec<u64>>,
    /// `MAXREG_COUNT`
    pub max_registers: Option<u64>,
    /// `CTA_PER_CLUSTER`
    pub cluster_shape: Option<Vec<u64>>,
    /// `EXPLICIT_CLUSTER`
    pub explicit_cluster: bool,
    /// `MAX_CLUSTER_RANK`
    pub max_cluster_rank: Option<u64>,
    /// `BLOCKS_ARE_CLUSTERS`
    pub blocks_are_clusters: bool,
}

/// One parameter record, with its numbers as printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Parameter {
    /// `Ordinal`
    pub ordinal: u64,
    /// `Offset`: 0xffff for a texture, surface or sampler.
    pub offset: u64,
    /// `Size`
    pub size: u64,
    /// Which record it is.
    pub record: ParameterRecord,
    /// `Space`
    pub space: u64,
    /// `Pointee's logAlignment`
    pub log_alignment: u64,
}

/// The version of a parameter record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ParameterRecord {
    /// `EIATTR_KPARAM_INFO`
    V1,
    /// `EIATTR_KPARAM_INFO_V2`
    V2,
}
