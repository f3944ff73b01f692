//! Every public item of the four crates at 193e770, listed from rustdoc's JSON. The test is that
//! this compiles. Never edit it to make it do so: a user's program would break in the same way.

#![allow(deprecated, unused, clippy::all)]

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::iter::Sum;
use std::ops::{AddAssign, ControlFlow};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use fatconf::{analyser, extract, report, suite, text, triage};
use fatconf_oracles as oracles;
use fatconf_producers as producers;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

macro_rules! implements {
    ($type:ty: $($trait:path),+) => {{
        fn check<'a, T: $($trait +)+>() {}
        let _ = check::<$type>;
    }};
}

/// Has these public fields, and may have more.
macro_rules! open_struct {
    ($name:path { $($field:ident: $type:ty),* }) => {
        $(let _ = |$name { $field: value, .. }| { let _: $type = value; };)*
    };
}

/// Can be written as a literal.
macro_rules! closed_struct {
    ($name:ident { $($field:ident: $type:ty),* }) => {
        let _ = |$($field: $type),*| $name { $($field),* };
    };
}

/// Has these variants, and may have more. `[..]` marks a variant that may gain fields.
macro_rules! open_enum {
    ($name:path: $($variant:ident $({ $($field:tt: $type:ty),* })? $([$more:tt])?),*) => {{
        use $name as Enum;
        $(let _ = |it| matches!(it, Enum::$variant { $($($field: _,)*)? $($more)? });
          $($(let _ = |it| if let Enum::$variant { $field: value, .. } = it {
              let _: $type = value;
          };)*)?)*
    }};
}

/// Can be matched without a wildcard.
macro_rules! closed_enum {
    ($name:path: $($variant:ident $({ $($fields:tt)* })? $([$more:tt])?),*) => {{
        open_enum! { $name: $($variant $({ $($fields)* })? $([$more])?),* }
        use $name as Enum;
        let _ = |it| match it { $(Enum::$variant { .. } => ()),* };
    }};
}

fn fatconf_analyser_limits<'a>() {
    use fatconf::analyser::limits::{MAX_CUBIN_REREADS, MAX_DEMANGLED_BYTES, MAX_GROUP_MEMBERS, MAX_INPUT_LIMITATIONS, MAX_ITEMS, MAX_LIMITATIONS_PER_CODE, MAX_MEMBERS, MAX_NESTING, MAX_PAYLOAD_BYTES, MAX_PLACE_NAME_BYTES, MAX_PTX_ERRORS, MAX_SPOOLED_BYTES, MAX_UNPACKED_BASE_BYTES, MAX_UNPACKED_RATIO};
    let _: u64 = MAX_PAYLOAD_BYTES;
    let _: u64 = MAX_SPOOLED_BYTES;
    let _: u64 = MAX_UNPACKED_BASE_BYTES;
    let _: u64 = MAX_UNPACKED_RATIO;
    let _: usize = MAX_NESTING;
    let _: usize = MAX_MEMBERS;
    let _: usize = MAX_PLACE_NAME_BYTES;
    let _: usize = MAX_INPUT_LIMITATIONS;
    let _: usize = MAX_LIMITATIONS_PER_CODE;
    let _: usize = MAX_CUBIN_REREADS;
    let _: u32 = MAX_GROUP_MEMBERS;
    let _: usize = MAX_ITEMS;
    let _: usize = MAX_PTX_ERRORS;
    let _: usize = MAX_DEMANGLED_BYTES;
}

fn fatconf_analyser<'a>() {
    use fatconf::analyser::{Found, FunctionOutline, Listed, Options, Source, Summary, attribute_name, demangle, is_known_attribute, ptx_outline};
    let _: fn(u8) -> Option<&'static str> = attribute_name;
    let _: fn(u8) -> bool = is_known_attribute;
    let _: fn(&'a str) -> Option<String> = demangle;
    open_struct! { FunctionOutline { is_kernel: bool, span: std::ops::Range<usize>, parameters: Vec<std::ops::Range<usize>> } }
    implements! { FunctionOutline: Send, Sync, Clone, Debug, PartialEq, Eq }
    let _: fn(&'a [u8]) -> Vec<FunctionOutline> = ptx_outline;
    implements! { Source: Send, Sync, Clone, Debug }
    let _: fn(&'a Path) -> Result<Source, analyser::Error> = Source::open;
    let _: fn(String, Vec<u8>) -> Result<Source, analyser::Error> = Source::from_bytes;
    let _: fn(&'a Source) -> &'a [u8] = Source::bytes;
    let _: fn(&'a Source, bool) -> report::Input = Source::input;
    let _: fn(&'a Source, &'a Options) -> report::Report = Source::inspect;
    let _: fn(&'a Source, &'a Options, fn(Found<'_>) -> String, fn(String) -> ControlFlow<()>) -> Summary = Source::stream;
    let _: fn(&'a Source, &'a Options, fn(Listed) -> ControlFlow<()>) -> (report::Completeness, Vec<report::Limitation>) = Source::list;
    open_struct! { Options { search: report::Search, digests: bool, demangle: bool, jobs: Option<std::num::NonZeroUsize>, filter: report::Filter } }
    implements! { Options: Send, Sync, Clone, Debug, Default }
    open_enum! { analyser::Error: Unreadable { path: String, cause: std::io::Error } [..], UnknownFormat { path: String, why: String } [..] }
    implements! { analyser::Error: Send, Sync, Debug, Error, Display }
    implements! { suite::check::Error: From<analyser::Error> }
    open_struct! { Found { object: report::Object, payload: Option<&'a [u8]>, file: &'a [u8], container: Option<std::ops::Range<usize>>, entry: std::ops::Range<usize> } }
    implements! { Found<'a>: Send, Sync, Debug }
    open_struct! { Listed { entry: report::Entry, limitations: Vec<report::Limitation> } }
    implements! { Listed: Send, Sync, Clone, Debug, PartialEq, Serialize }
    open_struct! { Summary { coverage: report::Coverage, limitations: Vec<report::Limitation> } }
    implements! { Summary: Send, Sync, Clone, Debug, PartialEq }
}

fn fatconf_extract<'a>() {
    use fatconf::extract::{Extracted, Extraction, extract};
    open_struct! { Extraction { schema: u32, input: report::Input, objects: Vec<Extracted>, coverage: report::Coverage, limitations: Vec<report::Limitation> } }
    implements! { Extraction: Send, Sync, Clone, Debug, Serialize }
    let _: fn(&'a Extraction) -> bool = Extraction::is_whole;
    open_struct! { Extracted { file: Option<String>, bytes: Option<u64>, entry: report::Entry, limitations: Vec<report::Limitation> } }
    implements! { Extracted: Send, Sync, Clone, Debug, Serialize }
    let _: fn(&'a analyser::Source, &'a analyser::Options, &'a Path, fn()) -> std::io::Result<Extraction> = extract;
}

fn fatconf_report<'a>() {
    use fatconf::report::{Cluster, Code, CodeVersion, Completeness, Compression, ConstantBank, Coverage, Cubin, ElfType, Entry, EntryHeader, Filter, Format, Function, Host, Input, Kernel, Kind, Limitation, Linkage, Location, Object, Parameter, ParameterRecord, ParseTargetError, Ptx, Report, SCHEMA_VERSION, Search, Space, Spelling, Suffix, Target, TargetConsistency, UnknownRecord, json_schema};
    open_enum! { Completeness: Complete, Partial }
    implements! { Completeness: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Completeness] = Completeness::ALL;
    let _: fn(Completeness) -> &'static str = Completeness::name;
    let _: fn(Vec<&'a Limitation>) -> Completeness = Completeness::of;
    open_struct! { Coverage { payloads: Completeness, kernels: Completeness, search: Search } }
    implements! { Coverage: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema }
    let _: fn(Coverage) -> bool = Coverage::is_complete;
    open_enum! { Search: Whole, Declared }
    implements! { Search: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Search] = Search::ALL;
    let _: fn(Search) -> &'static str = Search::name;
    open_struct! { Filter { targets: Vec<Target>, kernels: Vec<String> } }
    implements! { Filter: Send, Sync, Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema }
    let _: fn(&'a Filter) -> bool = Filter::is_empty;
    open_struct! { Cluster { shape: Option<[u32; 3]>, explicit: bool, max_rank: Option<u32>, blocks_are_clusters: bool } }
    implements! { Cluster: Send, Sync, Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema }
    open_struct! { ConstantBank { bank: u32, bytes: u64 } }
    implements! { ConstantBank: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema }
    open_struct! { Function { name: String, demangled: Option<String>, linkage: Option<Linkage> } }
    implements! { Function: Send, Sync, Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema }
    open_struct! { Kernel { name: String, demangled: Option<String>, linkage: Option<Linkage>, parameter_bytes: Option<u64>, parameter_count: Option<u32>, parameters: Option<Vec<Parameter>>, registers: Option<u32>, shared_bytes: Option<u64>, stack_bytes: Option<u64>, local_bytes: Option<u64>, constant_banks: Option<Vec<ConstantBank>>, barriers: Option<u32>, max_threads: Option<[u32; 3]>, required_threads: Option<[u32; 3]>, min_blocks: Option<u32>, max_registers: Option<u32>, cluster: Option<Cluster>, code_sha256: Option<String> } }
    implements! { Kernel: Send, Sync, Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema }
    open_enum! { Linkage: Local, Global, Weak }
    implements! { Linkage: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Linkage] = Linkage::ALL;
    let _: fn(Linkage) -> &'static str = Linkage::name;
    open_struct! { Parameter { ordinal: u32, offset: Option<u64>, size: Option<u64>, record: ParameterRecord, space: Option<Space>, pointee_alignment: Option<u64> } }
    implements! { Parameter: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize, JsonSchema }
    open_enum! { ParameterRecord: V1, V2, Ptx }
    implements! { ParameterRecord: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [ParameterRecord] = ParameterRecord::ALL;
    let _: fn(ParameterRecord) -> &'static str = ParameterRecord::name;
    open_enum! { Space: Local, Shared, Const, Global, Generic, Texture, Surface, Sampler }
    implements! { Space: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Space] = Space::ALL;
    let _: fn(Space) -> &'static str = Space::name;
    let _: fn(Space) -> bool = Space::is_reference;
    open_struct! { UnknownRecord { section: String, id: u8, offset: u64, raw: String } }
    implements! { UnknownRecord: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize, JsonSchema }
    open_enum! { Code: TargetConflict, UnaccountedBytes, Truncated, MalformedContainer, MalformedEntry, UnknownKind, UnknownFlag, Obfuscated, OpaquePayload, DecompressionFailed, LimitExceeded, MalformedHost, UnreadableMember, MalformedCubin, UnknownAbi, UnknownAttribute, MalformedAttribute, InconsistentParameters, MalformedPtx, UnknownDirective, UndeterminedOffset }
    implements! { Code: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Code] = Code::ALL;
    let _: fn(Code) -> &'static str = Code::name;
    let _: fn(Code) -> bool = Code::can_touch_kernels;
    open_struct! { Limitation { code: Code, message: String, offset: u64, members: Vec<String> } }
    implements! { Limitation: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize, JsonSchema }
    closed_struct! { CodeVersion { major: u16, minor: u16 } }
    implements! { CodeVersion: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, DeserializeOwned, JsonSchema, Display }
    let _: fn(u16, u16) -> CodeVersion = CodeVersion::new;
    open_enum! { Compression: None, Lz4, Zstd }
    implements! { Compression: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Compression] = Compression::ALL;
    let _: fn(Compression) -> &'static str = Compression::name;
    open_struct! { Cubin { abi: u8, elf_bits: u8, elf_type: Option<ElfType>, virtual_architecture: Option<u32>, toolkit: Option<CodeVersion>, mercury: bool, global_bytes: u64, constant_banks: Vec<ConstantBank>, attribute_ids: Vec<u8>, unknown_records: Vec<UnknownRecord> } }
    implements! { Cubin: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize, JsonSchema }
    open_enum! { ElfType: Executable, Relocatable, ExtensibleWholeProgram }
    implements! { ElfType: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [ElfType] = ElfType::ALL;
    let _: fn(ElfType) -> &'static str = ElfType::name;
    open_struct! { Entry { kind: Kind, location: Location, compression: Compression, target: Option<Target>, stored_bytes: u64, unpacked_bytes: Option<u64>, header: Option<EntryHeader> } }
    implements! { Entry: Send, Sync, Clone, Debug, PartialEq, Serialize, JsonSchema }
    open_struct! { EntryHeader { code_version: CodeVersion, identifier: Option<String>, options: Option<String>, host: Option<Host>, address_bits: u8, debug: bool, cuda: bool, opencl: bool, obfuscated: bool, mercury: bool } }
    implements! { EntryHeader: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize, JsonSchema }
    open_enum! { Host: Linux, Mac, Windows }
    implements! { Host: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Host] = Host::ALL;
    let _: fn(Host) -> &'static str = Host::name;
    open_enum! { Kind: Ptx, Cubin, LtoIr, RelocatablePtx, TileIr, Unknown }
    implements! { Kind: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Kind] = Kind::ALL;
    let _: fn(Kind) -> &'static str = Kind::name;
    open_struct! { Location { members: Vec<String>, section: Option<String>, declared: bool, container: Option<u64>, group_member: Option<u32>, offset: u64 } }
    implements! { Location: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize, JsonSchema }
    open_struct! { Object { entry: Entry, payload_target: Option<Target>, target_consistency: TargetConsistency, inspection: Completeness, limitations: Vec<Limitation>, sha256: Option<String>, cubin: Option<Cubin>, ptx: Option<Ptx>, kernels: Option<Vec<Kernel>>, functions: Option<Vec<Function>> } }
    implements! { Object: Send, Sync, Clone, Debug, PartialEq, Serialize, JsonSchema }
    open_struct! { Ptx { version: Option<CodeVersion>, address_size: Option<u8>, target_options: Vec<String> } }
    implements! { Ptx: Send, Sync, Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema }
    open_enum! { TargetConsistency: Consistent, Conflict, Unchecked }
    implements! { TargetConsistency: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [TargetConsistency] = TargetConsistency::ALL;
    let _: fn(TargetConsistency) -> &'static str = TargetConsistency::name;
    implements! { ParseTargetError: Send, Sync, Clone, Debug, PartialEq, Eq, Error, Display }
    open_enum! { Spelling: Sm, Compute }
    implements! { Spelling: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash }
    open_enum! { Suffix: Architecture, Family }
    implements! { Suffix: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash }
    open_struct! { Target { number: u32, suffix: Option<Suffix>, spelling: Spelling } }
    implements! { Target: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, FromStr, Display, Serialize, DeserializeOwned, JsonSchema }
    let _: fn(u32, Option<Suffix>) -> Target = Target::sm;
    let _: fn(Target, Target) -> bool = Target::same_architecture;
    let _: u32 = SCHEMA_VERSION;
    open_struct! { Report { schema: u32, input: Input, filter: Option<Filter>, objects: Vec<Object>, coverage: Coverage, limitations: Vec<Limitation> } }
    implements! { Report: Send, Sync, Clone, Debug, PartialEq, Serialize, JsonSchema }
    let _: fn(&'a Report) -> Option<&'a Limitation> = |it| Report::all_limitations(it).next();
    open_struct! { Input { path: String, bytes: u64, format: Format, sha256: Option<String> } }
    implements! { Input: Send, Sync, Clone, Debug, PartialEq, Serialize, JsonSchema }
    open_enum! { Format: Fatbin, Cubin, Ptx, LtoIr, TileIr, Zstd, Elf, Pe, Coff, Archive, Zip }
    implements! { Format: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Format] = Format::ALL;
    let _: fn(Format) -> &'static str = Format::name;
    let _: fn() -> Value = json_schema;
}

fn fatconf_suite_case<'a>() {
    use fatconf::suite::case::{Case, Class, Expected, Fixture, Made, OracleDiffers, Overrides, is_case_file, json_schema};
    open_enum! { Expected: Report { 0: Value }, AnalyserRefusal, ProducerRefusal { 0: String } }
    implements! { Expected: Send, Sync, Clone, Debug, PartialEq }
    open_struct! { Fixture { id: String, case: String, about: String, origin: Option<String>, tags: Vec<String>, class: Class, expected: Expected, drafted_from: Option<String>, oracle_differs: Vec<OracleDiffers>, bytes_vary: Option<String>, on_demand: bool } }
    implements! { Fixture: Send, Sync, Clone, Debug }
    let _: fn(&'a Fixture, &'a producers::Toolbox, producers::Trust) -> Result<Made, suite::Error> = Fixture::build;
    let _: fn(&'a Fixture, producers::Trust) -> Result<(), suite::Error> = Fixture::check_trust;
    let _: fn(&'a Fixture) -> Option<&'a producers::Recipe> = Fixture::recipe;
    let _: fn(&'a Fixture) -> Vec<(producers::Tool, &'a str)> = Fixture::tools;
    let _: fn(&'a Fixture) -> bool = Fixture::is_stored;
    let _: fn(&'a Fixture) -> String = Fixture::path;
    let _: fn(&'a Fixture) -> String = Fixture::file_name;
    let _: fn(&'a Fixture) -> Option<&'a Value> = Fixture::expect;
    let _: fn(&'a Fixture) -> Vec<report::Code> = Fixture::codes;
    closed_enum! { Made: Bytes { 0: Vec<u8> }, Refused { 0: String } }
    implements! { Made: Send, Sync, Clone, Debug }
    let _: fn() -> Value = json_schema;
    open_enum! { Class: Valid, Damaged, Unspecified }
    implements! { Class: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Class] = Class::ALL;
    let _: fn(Class) -> &'static str = Class::name;
    open_struct! { OracleDiffers { field: String, reason: String } }
    implements! { OracleDiffers: Send, Sync, Clone, Debug, Serialize, DeserializeOwned, JsonSchema }
    open_struct! { Case { id: String, fixtures: Vec<Fixture> } }
    implements! { Case: Send, Sync, Clone, Debug }
    let _: fn(&'a Path) -> Result<Case, suite::Error> = Case::load;
    let _: fn(&'a Case) -> &'a str = Case::text;
    let _: fn(&'a Case) -> &'a [String] = Case::differ_only_in;
    let _: fn(&'a Case, &'a Fixture, &'a Overrides) -> Result<Fixture, suite::Error> = Case::vary;
    let _: fn(&'a Path) -> bool = is_case_file;
    implements! { Overrides: Send, Sync, Clone, Debug, Default }
    let _: fn(Overrides, &'a str, Value) -> Overrides = Overrides::variable;
    let _: fn(Overrides, &'a str, &'a str) -> Overrides = Overrides::tool;
}

fn fatconf_suite_check<'a>() {
    use fatconf::suite::check::{Census, Checked, Counts, Difference, FileCensus, Method, Options, Sample, Sampling, Tally, Topic, Verdict, Workaround, check};
    open_struct! { Census { containers: u64, cubins: u64, bare_cubins: u64, ptx: u64, others: u64, cubin_kernels: u64 } }
    implements! { Census: Send, Sync, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, DeserializeOwned, Sum }
    open_struct! { Checked { input: report::Input, verdict: Verdict, tally: Tally, differences: Vec<Difference>, sample: Sample, workarounds: Vec<Workaround>, handed_alone: u64, files: Vec<FileCensus>, limitations: BTreeMap<report::Code, u64> } }
    implements! { Checked: Send, Sync, Clone, Debug, PartialEq, Serialize }
    open_struct! { Counts { agreed: u64, differed: u64, not_compared: u64 } }
    implements! { Counts: Send, Sync, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, DeserializeOwned }
    open_struct! { Difference { path: String, members: Vec<String>, kernel: Option<String>, oracle: Option<Value>, analyser: Option<Value> } }
    implements! { Difference: Send, Sync, Clone, Debug, PartialEq, Serialize }
    open_struct! { FileCensus { members: Vec<String>, declared: Census, hidden: Census } }
    implements! { FileCensus: Send, Sync, Clone, Debug, Default, PartialEq, Eq, Serialize, DeserializeOwned }
    open_enum! { Method: CarvedSections, CarvedContainers, SingleEntries }
    implements! { Method: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Method] = Method::ALL;
    let _: fn(Method) -> &'static str = Method::name;
    open_struct! { Sample { seed: u64, cubins: usize, chosen: usize } }
    implements! { Sample: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, Serialize }
    open_struct! { Tally { total: Counts, topics: BTreeMap<Topic, Counts>, reasons: BTreeMap<String, u64> } }
    implements! { Tally: Send, Sync, Clone, Debug, Default, PartialEq, Eq, Serialize }
    open_enum! { Topic: Entries, Targets, Payloads, ElfHeaders, Kernels, Resources, Parameters, LaunchBounds }
    implements! { Topic: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Topic] = Topic::ALL;
    let _: fn(Topic) -> &'static str = Topic::name;
    open_enum! { Verdict: Agrees, Differs, NothingCompared }
    implements! { Verdict: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Verdict] = Verdict::ALL;
    let _: fn(Verdict) -> &'static str = Verdict::name;
    let _: fn(&'a [Checked]) -> Verdict = Verdict::of_all;
    open_struct! { Workaround { members: Vec<String>, cause: String, method: Method, blanked_entries: usize } }
    implements! { Workaround: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize }
    open_struct! { Options { sampling: Sampling, seed: u64, jobs: Option<std::num::NonZeroUsize> } }
    implements! { Options: Send, Sync, Clone, Debug, Default }
    open_enum! { Sampling: Quick, Count { 0: usize }, All }
    implements! { Sampling: Send, Sync, Clone, Copy, Debug, Default, PartialEq, Eq }
    open_enum! { suite::check::Error: Input { 0: analyser::Error }, TooLarge { 0: String }, Oracle { 0: oracles::Error }, Scratch { 0: std::io::Error } }
    implements! { suite::check::Error: Send, Sync, Debug, Error, Display, From<analyser::Error>, From<oracles::Error>, From<std::io::Error> }
    let _: fn(&'a Path, &'a oracles::Cuobjdump, &'a Options, fn()) -> Result<Checked, suite::check::Error> = check;
}

fn fatconf_suite_controls<'a>() {
    use fatconf::suite::controls::{check};
    let _: fn(&'a [String], &'a [(&'a str, Value)]) -> Vec<suite::judge::Failure> = check;
}

fn fatconf_suite_corpus<'a>() {
    use fatconf::suite::corpus::{Added, Addition, Change, ChangeKind, Corpus, Feature, FeatureGroup, Features, Filter, Locked, PackedFiles, Regenerated, Regeneration, Stored};
    open_struct! { Added { case: String, fixtures: Vec<String>, drafted_from: Option<String>, changes: Vec<Change>, failures: BTreeMap<String, Vec<suite::judge::Failure>> } }
    implements! { Added: Send, Sync, Clone, Debug, Serialize }
    open_struct! { Addition { file: PathBuf, id: Option<String>, origin: Option<String>, about: Option<String>, tags: Vec<String>, replace: bool } }
    implements! { Addition: Send, Sync, Clone, Debug, Default }
    let _: fn(&'a Addition, &'a Path, &'a Regeneration<'a>) -> Result<Added, suite::Error> = Addition::apply;
    open_struct! { Feature { name: String, fixtures: usize } }
    implements! { Feature: Send, Sync, Clone, Debug, Serialize }
    open_struct! { FeatureGroup { name: &'static str, features: Vec<Feature> } }
    implements! { FeatureGroup: Send, Sync, Clone, Debug, Serialize }
    let _: fn(&'a FeatureGroup, bool) -> Vec<&'a str> = FeatureGroup::names;
    open_struct! { Features { groups: Vec<FeatureGroup> } }
    implements! { Features: Send, Sync, Clone, Debug, Serialize }
    let _: fn(&'a Features) -> String = Features::to_markdown;
    open_struct! { Locked { recipe: String, tools: BTreeMap<String, String>, bytes: Option<u64>, sha256: Option<String>, recording: Option<String>, refusal: Option<String> } }
    implements! { Locked: Send, Sync, Clone, Debug, Default, PartialEq, Eq, Serialize, DeserializeOwned }
    open_struct! { Regenerated { built: usize, skipped: usize, changes: Vec<Change>, written: bool } }
    implements! { Regenerated: Send, Sync, Clone, Debug, Serialize, Display }
    let _: fn(&'a Regenerated) -> bool = Regenerated::drifted;
    open_struct! { Regeneration { toolbox: &'a producers::Toolbox, trust: producers::Trust, filter: &'a str, check: bool, on_demand: bool, progress: &'a (dyn Fn(&str) + Sync) } }
    implements! { Regeneration<'a>: Send, Sync, Clone, Copy }
    let _: fn(&'a producers::Toolbox, producers::Trust) -> Regeneration<'a> = Regeneration::new;
    let _: fn(&'a Regeneration<'a>, &'a Path) -> Result<Regenerated, suite::Error> = Regeneration::run;
    let _: fn(PackedFiles) -> &'static [(&'static str, &'static [u8])] = |it| it;
    open_struct! { Change { file: String, kind: ChangeKind } }
    implements! { Change: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize }
    open_enum! { ChangeKind: Added, Changed, Removed }
    implements! { ChangeKind: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [ChangeKind] = ChangeKind::ALL;
    let _: fn(ChangeKind) -> &'static str = ChangeKind::name;
    implements! { Corpus: Send, Sync, Debug }
    let _: fn(&'a Corpus, &'a Path) -> Result<usize, suite::Error> = Corpus::export;
    let _: fn(&'a Corpus) -> Result<Features, suite::Error> = Corpus::features;
    let _: fn(&'a Path) -> Result<Corpus, suite::Error> = Corpus::open;
    let _: fn(PackedFiles) -> Result<Corpus, suite::Error> = Corpus::packed;
    let _: fn(&'a Corpus) -> Option<&'a Path> = Corpus::folder;
    let _: fn(&'a Corpus) -> Option<String> = Corpus::argument;
    let _: fn(&'a Corpus) -> &'a [suite::case::Case] = Corpus::cases;
    let _: fn(&'a Corpus) -> Option<&'a suite::case::Fixture> = |it| Corpus::fixtures(it).next();
    let _: fn(&'a Corpus, &'a Filter) -> Vec<&'a suite::case::Fixture> = Corpus::select;
    let _: fn(&'a Corpus, &'a str) -> Result<(&'a suite::case::Case, Vec<&'a suite::case::Fixture>), suite::Error> = Corpus::find;
    let _: fn(&'a Corpus, &'a suite::case::Fixture) -> Result<&'a Locked, suite::Error> = Corpus::locked;
    let _: fn(&'a Corpus, &'a suite::case::Fixture) -> Result<Stored, suite::Error> = Corpus::stored;
    let _: fn(&'a Corpus, &'a suite::case::Fixture) -> Result<Cow<'static, [u8]>, suite::Error> = Corpus::stored_bytes;
    open_struct! { Stored { bytes: Cow<'static, [u8]>, recording: String, facts: oracles::facts::Facts } }
    implements! { Stored: Send, Sync, Debug }
    open_struct! { Filter { id: String, tags: Vec<String>, class: Option<suite::case::Class>, origin: Option<String> } }
    implements! { Filter: Send, Sync, Clone, Debug, Default }
}

fn fatconf_suite_field<'a>() {
    use fatconf::suite::field::{Difference, brief, differences, lookup, without_indices};
    open_struct! { Difference { path: String, expected: Value, found: Value } }
    implements! { Difference: Send, Sync, Clone, Debug, PartialEq, Serialize, DeserializeOwned, Display, From<&'a suite::oracle::Finding> }
    let _: fn(&'a Difference) -> String = Difference::field;
    let _: fn(&'a Value, &'a str) -> Option<&'a Value> = lookup;
    let _: fn(&'a str) -> String = without_indices;
    let _: fn(&'a Value, &'a Value) -> Vec<Difference> = differences;
    let _: fn(&'a Value) -> String = brief;
}

fn fatconf_suite_gate<'a>() {
    use fatconf::suite::gate::{controls, fixture, limitation_codes, on_demand, orphans};
    let _: fn(&'a suite::corpus::Corpus, &'a suite::case::Fixture) -> Vec<suite::judge::Failure> = fixture;
    let _: fn(&'a suite::corpus::Corpus, &'a suite::case::Fixture, &'a producers::Toolbox, producers::Trust) -> Result<Vec<suite::judge::Failure>, suite::Error> = on_demand;
    let _: fn(&'a suite::corpus::Corpus, &'a suite::case::Case) -> Vec<suite::judge::Failure> = controls;
    let _: fn(&'a suite::corpus::Corpus) -> Vec<suite::judge::Failure> = orphans;
    let _: fn(&'a suite::corpus::Corpus) -> Vec<suite::judge::Failure> = limitation_codes;
}

fn fatconf_suite_html<'a>() {
    use fatconf::suite::html::{Page};
    implements! { Page<'a>: Send, Sync, Clone, Debug }
    let _: fn(String) -> Page<'a> = Page::new;
    let _: fn(&'a suite::run::Results) -> Page<'a> = Page::of_run;
    let _: fn(Page<'a>, String) -> Page<'a> = Page::with_remark;
    let _: fn(Page<'a>, String, &'a suite::run::Results) -> Page<'a> = Page::with_subject;
    let _: fn(&'a Page<'a>, &'a suite::corpus::Corpus) -> Result<String, suite::Error> = Page::render;
}

fn fatconf_suite_judge<'a>() {
    use fatconf::suite::judge::{Check, Failure, bytes, refusal, report};
    open_enum! { Check: Lock, Expectation, Oracle, Controls, Loads, Coverage }
    implements! { Check: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Check] = Check::ALL;
    let _: fn(Check) -> &'static str = Check::name;
    open_struct! { Failure { check: Check, message: String, differences: Vec<suite::field::Difference> } }
    implements! { Failure: Send, Sync, Clone, Debug, PartialEq, Serialize, Display }
    let _: fn(&'a suite::case::Fixture, &'a [u8], &'a oracles::facts::Facts) -> Vec<Failure> = bytes;
    let _: fn(&'a suite::case::Fixture, &'a Value, &'a oracles::facts::Facts) -> Vec<Failure> = report;
    let _: fn(&'a suite::case::Fixture, &'a str) -> Option<Failure> = refusal;
}

fn fatconf_suite_limits<'a>() {
    use fatconf::suite::limits::{ATTACHED_BYTES, BISECT_CHANGES, BISECT_SAMPLES, DIFFERENCES_KEPT, EXPANDED_BYTES, EXPANSION_DEPTH, ID_PART_BYTES, MATRIX_FIXTURES, PAGE_TEXT_CHARACTERS, PAGE_VALUE_CHARACTERS, QUICK_SAMPLE_BYTES, QUICK_SAMPLE_CUBINS, SUBJECT_OUTPUT_BYTES, SUBJECT_TIME, WALKS_PER_FILE, YAML_BYTES};
    let _: u64 = YAML_BYTES;
    let _: usize = MATRIX_FIXTURES;
    let _: usize = EXPANDED_BYTES;
    let _: usize = EXPANSION_DEPTH;
    let _: usize = ID_PART_BYTES;
    let _: Duration = SUBJECT_TIME;
    let _: u64 = SUBJECT_OUTPUT_BYTES;
    let _: usize = DIFFERENCES_KEPT;
    let _: u64 = ATTACHED_BYTES;
    let _: usize = BISECT_CHANGES;
    let _: usize = BISECT_SAMPLES;
    let _: usize = WALKS_PER_FILE;
    let _: usize = PAGE_TEXT_CHARACTERS;
    let _: usize = PAGE_VALUE_CHARACTERS;
    let _: usize = QUICK_SAMPLE_CUBINS;
    let _: u64 = QUICK_SAMPLE_BYTES;
}

fn fatconf_suite_oracle<'a>() {
    use fatconf::suite::oracle::{Comparison, Finding, Outcome, RELEASE, Reason, as_report, compare};
    let _: &'a str = RELEASE;
    let _: fn(&'a oracles::facts::Facts, &'a Value) -> Comparison = compare;
    let _: fn(&'a oracles::facts::Facts) -> Value = as_report;
    open_struct! { Comparison { findings: Vec<Finding> } }
    implements! { Comparison: Send, Sync, Clone, Debug, Default, PartialEq, Serialize }
    let _: fn(&'a Comparison) -> Option<&'a Finding> = |it| Comparison::differences(it).next();
    open_struct! { Finding { path: String, oracle: Option<Value>, report: Option<Value>, outcome: Outcome } }
    implements! { Finding: Send, Sync, Clone, Debug, PartialEq, Serialize }
    let _: fn(&'a Finding) -> String = Finding::field;
    implements! { suite::field::Difference: From<&'a Finding> }
    closed_enum! { Outcome: Agrees, Differs, LeftOut, NotCompared { 0: Reason } }
    implements! { Outcome: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize }
    open_enum! { Reason: Refused { 0: String }, NotACubin, Hidden, Bare, Overwritten, NotDumped, NoNote, NotPrinted, NotReported, Admitted }
    implements! { Reason: Send, Sync, Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Display }
}

fn fatconf_suite_repro<'a>() {
    use fatconf::suite::repro::{Record, Repro, Reproduced, Reproduction, Row, SCHEMA_VERSION};
    open_struct! { Record { what: String, offset: u64, hex: String, text: Option<String> } }
    implements! { Record: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize }
    open_struct! { Row { path: String, differs: bool, declared: Option<Value>, cuobjdump: Option<Value>, subject: Option<Value> } }
    implements! { Row: Send, Sync, Clone, Debug, Default, PartialEq, Serialize }
    let _: u32 = SCHEMA_VERSION;
    open_struct! { Repro { toolbox: &'a producers::Toolbox, trust: producers::Trust, subject: suite::subject::Subject, support: suite::subject::Support, corpus: Option<&'a suite::corpus::Corpus> } }
    implements! { Repro<'a>: Send, Sync, Clone, Debug }
    let _: fn(&'a producers::Toolbox, producers::Trust) -> Repro<'a> = Repro::new;
    let _: fn(&'a Repro<'a>, &'a suite::case::Case, &'a [suite::case::Fixture]) -> Result<Reproduction, suite::Error> = Repro::on;
    let _: fn(&'a Repro<'a>) -> Vec<String> = Repro::subject_arguments;
    open_struct! { Reproduction { schema: u32, case: String, subject: Option<String>, agrees: bool, tools: BTreeMap<String, String>, fixtures: Vec<Reproduced>, controls: Vec<suite::judge::Failure> } }
    implements! { Reproduction: Send, Sync, Clone, Debug, Serialize }
    let _: fn(&'a Reproduction, &'a Path) -> Result<(), suite::Error> = Reproduction::keep;
    open_struct! { Reproduced { id: String, class: suite::case::Class, bytes: Option<u64>, sha256: Option<String>, agrees: bool, result: Option<suite::subject::Verdict>, problems: Vec<String>, notes: Vec<String>, rows: Vec<Row>, records: Vec<Record> } }
    implements! { Reproduced: Send, Sync, Clone, Debug, Serialize }
}

fn fatconf_suite_run<'a>() {
    use fatconf::suite::run::{FixtureResult, KnownFailures, Results, Run, SCHEMA_VERSION, Summary};
    implements! { KnownFailures: Send, Sync, Clone, Debug, Default, PartialEq, Eq }
    let _: fn(&'a Path) -> Result<KnownFailures, suite::Error> = KnownFailures::load;
    let _: fn(&'a KnownFailures, &'a Path) -> Result<(), suite::Error> = KnownFailures::save;
    let _: fn(&'a mut KnownFailures, &'a suite::corpus::Corpus, &'a [FixtureResult]) = KnownFailures::update;
    let _: u32 = SCHEMA_VERSION;
    open_struct! { Run { subject: suite::subject::Subject, support: suite::subject::Support, filter: suite::corpus::Filter, known_failures: KnownFailures, jobs: usize } }
    implements! { Run: Send, Sync, Clone, Debug }
    let _: fn(suite::subject::Subject) -> Run = Run::new;
    let _: fn(&'a Run, &'a suite::corpus::Corpus) -> Result<Results, suite::Error> = Run::on;
    open_struct! { Results { schema: u32, fatconf: String, subject: Option<String>, support: suite::subject::Support, passed: bool, summary: Summary, stale_known_failures: BTreeMap<String, String>, fixtures: Vec<FixtureResult> } }
    implements! { Results: Send, Sync, Clone, Debug, PartialEq, Serialize, DeserializeOwned }
    let _: fn(&'a mut Results, &'a KnownFailures, &'a suite::corpus::Corpus) = Results::allow;
    let _: fn(&'a Results) -> bool = Results::compared_anything;
    let _: fn(&'a Results) -> BTreeMap<&'a str, Summary> = Results::by_tag;
    let _: fn(&'a Results) -> String = Results::to_junit;
    open_struct! { FixtureResult { id: String, case: String, class: suite::case::Class, tags: Vec<String>, score: suite::subject::Score, known_failure: Option<String>, repeat: String } }
    implements! { FixtureResult: Send, Sync, Clone, Debug, PartialEq, Serialize, DeserializeOwned }
    let _: fn(&'a FixtureResult) -> bool = FixtureResult::is_new_failure;
    implements! { Summary: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize, DeserializeOwned }
    let _: fn(Vec<&'a FixtureResult>) -> Summary = Summary::of;
    let _: fn(&'a Summary, suite::subject::Verdict) -> usize = Summary::count;
}

fn fatconf_suite_subject<'a>() {
    use fatconf::suite::subject::{Reference, Reply, Score, Subject, Support, Verdict};
    implements! { Reference: Send, Sync, Clone, Debug }
    let _: fn(&'a suite::case::Fixture, Option<&'a oracles::facts::Facts>) -> Reference = Reference::new;
    let _: fn(&'a report::Report) -> Reference = Reference::of_report;
    let _: fn(&'a Reference, &'a Reply, &'a Support) -> Score = Reference::score;
    open_struct! { Score { verdict: Verdict, compared: usize, differences: Vec<suite::field::Difference>, unsupported_fields: BTreeSet<String>, note: Option<String> } }
    implements! { Score: Send, Sync, Clone, Debug, PartialEq, Serialize, DeserializeOwned }
    let _: fn(&'a Score) -> String = Score::reason;
    open_enum! { Verdict: Pass, Wrong, Concealed, Refused, Crash, Timeout, Unsupported }
    implements! { Verdict: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Verdict] = Verdict::ALL;
    let _: fn(Verdict) -> &'static str = Verdict::name;
    let _: fn(Verdict) -> bool = Verdict::is_failure;
    open_struct! { Support { inputs: Vec<report::Format>, kinds: Vec<report::Kind>, fields: Vec<String>, declared_only: bool } }
    implements! { Support: Send, Sync, Clone, Debug, Default, PartialEq, Eq, Serialize, DeserializeOwned }
    let _: fn(&'a Support) -> Result<(), suite::Error> = Support::validate;
    implements! { Subject: Send, Sync, Clone, Debug }
    let _: fn() -> Subject = Subject::analyser;
    let _: fn(&'a str) -> Result<Subject, suite::Error> = Subject::command;
    let _: fn(Subject, Duration) -> Subject = Subject::with_time_limit;
    let _: fn(&'a Subject) -> Option<&'a str> = Subject::command_line;
    let _: fn(&'a Subject, &'a [u8], &'a str) -> Result<Reply, suite::Error> = Subject::ask;
    let _: fn(&'a Subject, &'a [u8], &'a str, &'a Support) -> Result<Score, suite::Error> = Subject::differences;
    closed_enum! { Reply: Report { 0: Value }, Refused { 0: String }, Crashed { 0: String }, TimedOut { 0: Duration } }
    implements! { Reply: Send, Sync, Clone, Debug, PartialEq }
}

fn fatconf_suite<'a>() {
    use fatconf::suite::{YamlError, quote, write_whole};
    open_enum! { suite::Error: Yaml { 0: YamlError }, Io { action: &'static str, path: PathBuf, cause: std::io::Error } [..], Fixture { id: String, cause: String } [..], Tool { 0: String }, Invalid { 0: String }, Several { 0: Vec<suite::Error> } }
    implements! { suite::Error: Send, Sync, Debug, Error, Display }
    let _: fn(&'a Path, &'a [u8]) -> Result<(), suite::Error> = write_whole;
    open_struct! { YamlError { file: String, line: u64, column: u64, message: String } }
    implements! { YamlError: Send, Sync, Clone, Debug, Error, Display }
    let _: fn(&'a str) -> String = quote;
}

fn fatconf_text<'a>() {
    use fatconf::text::{printable, printable_lines};
    let _: fn(&'a str) -> Cow<'a, str> = printable;
    let _: fn(&'a str) -> String = printable_lines;
}

fn fatconf_triage_bisect<'a>() {
    use fatconf::triage::bisect::{Axis, Bisection, Bisector, Change, Point, Probe, Watch};
    implements! { Axis: Send, Sync, Clone, Debug }
    let _: fn(&'a str, &'a str) -> Result<Axis, suite::Error> = Axis::variable;
    let _: fn(producers::Tool, &'a producers::Pins, Option<&'a str>) -> Result<Axis, suite::Error> = Axis::tool;
    let _: fn(&'a Axis) -> &'a str = Axis::name;
    open_enum! { Point: Number { 0: u64 }, Release { 0: String } }
    implements! { Point: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize, Display }
    implements! { Watch: Send, Sync, Clone, Debug }
    let _: fn() -> Watch = Watch::acceptance;
    let _: fn(String) -> Result<Watch, suite::Error> = Watch::field;
    let _: fn(suite::subject::Subject, suite::subject::Support) -> Watch = Watch::subject;
    implements! { Bisector<'a>: Send, Sync }
    let _: fn(&'a suite::case::Case, &'a Axis, &'a Watch, &'a producers::Toolbox, producers::Trust) -> Bisector<'a> = Bisector::new;
    let _: fn(&'a Bisector<'a>, &'a [suite::case::Fixture], fn()) -> Result<Vec<Bisection>, suite::Error> = Bisector::run;
    open_struct! { Bisection { fixture: String, changes: Vec<Change>, cut_short: bool, probes: Vec<Probe> } }
    implements! { Bisection: Send, Sync, Clone, Debug, PartialEq, Serialize }
    open_struct! { Change { before: Probe, after: Probe } }
    implements! { Change: Send, Sync, Clone, Debug, PartialEq, Serialize }
    open_struct! { Probe { at: Point, built: bool, failure: Option<String>, value: Value, message: Option<String> } }
    implements! { Probe: Send, Sync, Clone, Debug, PartialEq, Serialize, Display }
}

fn fatconf_triage_diff<'a>() {
    use fatconf::triage::diff::{Aspect, Change, Diff, KernelCounts, KernelDiff, ObjectDiff, Status, Version};
    open_enum! { Aspect: Signature, Resources, Code, Object }
    implements! { Aspect: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Aspect] = Aspect::ALL;
    let _: fn(Aspect) -> &'static str = Aspect::name;
    open_struct! { Change { aspect: Aspect, field: String, old: Value, new: Value } }
    implements! { Change: Send, Sync, Clone, Debug, PartialEq, Serialize }
    open_struct! { KernelCounts { added: usize, removed: usize, changed: usize, unchanged: usize } }
    implements! { KernelCounts: Send, Sync, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize }
    open_struct! { KernelDiff { status: Status, name: String, changes: Vec<Change> } }
    implements! { KernelDiff: Send, Sync, Clone, Debug, PartialEq, Serialize }
    open_struct! { Diff { same: bool, complete: bool, old: Version, new: Version, objects: Vec<ObjectDiff>, unchanged_objects: usize, kernels: KernelCounts, uncompared_bytes: bool } }
    implements! { Diff: Send, Sync, Clone, Debug, Serialize }
    let _: fn(&'a analyser::Source, &'a analyser::Source, report::Search, fn()) -> Diff = Diff::between;
    open_struct! { Version { input: report::Input, coverage: report::Coverage, limitations: BTreeMap<report::Code, usize> } }
    implements! { Version: Send, Sync, Clone, Debug, Serialize }
    open_struct! { ObjectDiff { status: Status, kind: report::Kind, target: Option<report::Target>, old: Option<report::Location>, new: Option<report::Location>, changes: Vec<Change>, kernels: Vec<KernelDiff> } }
    implements! { ObjectDiff: Send, Sync, Clone, Debug, Serialize }
    open_enum! { Status: Added, Removed, Changed }
    implements! { Status: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Status] = Status::ALL;
    let _: fn(Status) -> &'static str = Status::name;
}

fn fatconf_triage_loads<'a>() {
    use fatconf::triage::loads::{Choice, Driver, Gpu, LoadError, ModulePrediction, Modules, Outcome, ParseDriverError, ParseGpuError, Prediction, TABLES_DATE, Verdict, predict};
    implements! { Driver: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, FromStr, Display, Serialize, DeserializeOwned, JsonSchema }
    let _: fn(&'a str) -> Result<Driver, ParseDriverError> = Driver::for_cuda;
    open_enum! { ParseDriverError: Version { 0: String }, Cuda { 0: String } }
    implements! { ParseDriverError: Send, Sync, Clone, Debug, PartialEq, Eq, Error, Display }
    implements! { Gpu: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, FromStr, Display, Serialize, DeserializeOwned, JsonSchema }
    let _: fn() -> Option<Gpu> = || Gpu::known().next();
    implements! { ParseGpuError: Send, Sync, Clone, Debug, PartialEq, Eq, Error, Display }
    implements! { Modules: Send, Sync, Clone, Debug }
    let _: fn(&'a analyser::Source, report::Search, fn()) -> Modules = Modules::read;
    let _: fn(&'a report::Report) -> Modules = Modules::of;
    let _: fn(&'a Modules) -> bool = Modules::is_empty;
    let _: fn(&'a Modules, Gpu, Option<Driver>) -> Prediction<'a> = Modules::predict;
    let _: fn(&'a Modules) -> usize = Modules::skipped;
    let _: &'a str = TABLES_DATE;
    let _: fn(&'a report::Report, Gpu, Option<Driver>) -> Outcome = predict;
    open_enum! { Verdict: Cubin, Jit, Unknown, Fails }
    implements! { Verdict: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Verdict] = Verdict::ALL;
    let _: fn(Verdict) -> &'static str = Verdict::name;
    open_enum! { LoadError: InvalidImage, NoBinaryForGpu, UnsupportedPtxVersion }
    implements! { LoadError: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, DeserializeOwned, JsonSchema, TryFrom<u16>, Display }
    implements! { u16: From<LoadError> }
    open_struct! { Outcome { verdict: Verdict, error: Option<LoadError>, oldest_driver: Option<Driver> } }
    implements! { Outcome: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, Serialize }
    let _: fn(Vec<Outcome>) -> Outcome = Outcome::worst;
    open_struct! { Prediction { gpu: Gpu, outcome: Outcome, modules: Vec<ModulePrediction<'a>> } }
    implements! { Prediction<'a>: Send, Sync, Clone, Debug, PartialEq }
    let _: fn(&'a Prediction<'a>, Verdict) -> usize = Prediction::count;
    open_struct! { ModulePrediction { gpu: Gpu, location: Option<&'a report::Location>, outcome: Outcome, chosen: Option<Choice>, reason: String, remedy: Option<String>, kernels: &'a BTreeSet<String> } }
    implements! { ModulePrediction<'a>: Send, Sync, Clone, Debug, PartialEq, Serialize }
    open_struct! { Choice { index: usize, kind: report::Kind, target: Option<report::Target> } }
    implements! { Choice: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, Serialize }
}

fn fatconf_triage_reduce<'a>() {
    use fatconf::triage::reduce::{Criterion, Outcome, Reduction, Stage, Step, reduce};
    implements! { Criterion: Send, Sync, Debug }
    let _: fn(suite::subject::Subject, suite::subject::Support) -> Criterion = Criterion::subject_differs;
    let _: fn(&'a str, Duration) -> Result<Criterion, suite::Error> = Criterion::command_succeeds;
    open_struct! { Reduction { source: analyser::Source, failure: String, steps: Vec<Step>, trials: usize } }
    implements! { Reduction: Send, Sync, Debug }
    let _: fn(&'a Reduction) -> &'static str = Reduction::extension;
    open_struct! { Step { stage: Stage, kept: String, bytes: usize } }
    implements! { Step: Send, Sync, Clone, Debug, PartialEq, Serialize }
    open_enum! { Stage: Member, Containers, Entries, Payload, Ptx }
    implements! { Stage: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Stage] = Stage::ALL;
    let _: fn(Stage) -> &'static str = Stage::name;
    closed_enum! { Outcome: Reduced { 0: Reduction }, NoFailure { 0: String } }
    implements! { Outcome: Send, Sync, Debug }
    let _: fn(analyser::Source, Criterion, fn()) -> Result<Outcome, suite::Error> = reduce;
}

fn fatconf_triage_survey<'a>() {
    use fatconf::triage::survey::{Facet, Feature, File, ParseFeatureError, Survey, Tally, Unreadable};
    open_enum! { Facet: Target, Kind, Codec, Abi, Toolkit, Ptx, Record, Attribute, Place, Limitation }
    implements! { Facet: Send, Sync, Serialize, DeserializeOwned, JsonSchema, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display }
    let _: &'a [Facet] = Facet::ALL;
    let _: fn(Facet) -> &'static str = Facet::name;
    implements! { Feature: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, FromStr }
    let _: fn(Feature) -> Facet = Feature::facet;
    let _: fn(Feature) -> String = Feature::value;
    let _: fn(Feature) -> Option<&'static str> = Feature::attribute_name;
    implements! { ParseFeatureError: Send, Sync, Clone, Debug, PartialEq, Eq, Error, Display }
    open_struct! { Tally { files: u64, objects: u64, kernels: u64, hidden_kernels: u64, v2_kernels: u64, stored_bytes: u64, unpacked_bytes: u64 } }
    implements! { Tally: Send, Sync, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, AddAssign }
    open_struct! { Survey { total: Tally, features: BTreeMap<Feature, Tally>, files: Vec<File>, passed_over: u64, unreadable: Vec<Unreadable> } }
    implements! { Survey: Send, Sync, Debug, Default, Serialize }
    let _: fn(Vec<Feature>, analyser::Options) -> Survey = Survey::new;
    let _: fn(&'a mut Survey, &'a Path, fn()) = Survey::add;
    open_struct! { File { path: String, members: Vec<String>, tally: Tally, limitations: BTreeSet<report::Code> } }
    implements! { File: Send, Sync, Clone, Debug, PartialEq, Serialize }
    open_struct! { Unreadable { path: String, error: String } }
    implements! { Unreadable: Send, Sync, Clone, Debug, PartialEq, Serialize }
}

fn fatconf_oracles_facts<'a>() {
    use fatconf_oracles::facts::{Attributes, CommonResources, ConstantBank, Cubin, Elf, ElfType, Entry, Facts, Function, Header, Host, Kernel, Kind, Linkage, Parameter, ParameterRecord, Refusal, Resources, Target, Version};
    open_struct! { Facts { entries: Vec<Entry>, refusals: Vec<Refusal> } }
    implements! { Facts: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize }
    let _: fn(&'a Facts, oracles::Dump) -> Option<&'a Refusal> = Facts::refusal;
    open_struct! { Refusal { dump: oracles::Dump, status: Option<i32>, message: String } }
    implements! { Refusal: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize, Display }
    let _: fn(&'a Refusal) -> bool = Refusal::found_no_code;
    open_struct! { Entry { kind: Kind, member: Option<String>, header: Option<Header>, sha256: Option<String>, overwritten: bool, cubin: Cubin } }
    implements! { Entry: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize }
    open_enum! { Kind: Ptx, Cubin, LtoIr, RelocatablePtx, TileIr, Unknown }
    implements! { Kind: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, Serialize }
    open_struct! { Header { target: Option<Target>, code_version: Version, host: Option<Host>, address_bits: u8, debug: bool, compressed: bool, identifier: Option<String>, options: Option<String>, group_member: Option<u32> } }
    implements! { Header: Send, Sync, Clone, Debug, Default, PartialEq, Eq, Serialize }
    closed_struct! { Target { number: u32, suffix: Option<char> } }
    implements! { Target: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, Display, Serialize }
    closed_struct! { Version { major: u32, minor: u32 } }
    implements! { Version: Send, Sync, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize }
    open_enum! { Host: Linux, Mac, Windows }
    implements! { Host: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, Serialize }
    open_struct! { Cubin { target: Option<Target>, elf: Option<Elf>, common: Option<CommonResources>, kernels: Option<Vec<Kernel>>, functions: Option<Vec<Function>> } }
    implements! { Cubin: Send, Sync, Clone, Debug, Default, PartialEq, Eq, Serialize }
    open_struct! { Elf { bits: u8, elf_type: Option<ElfType>, abi: u32, toolkit: Version, virtual_architecture: Option<u32> } }
    implements! { Elf: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize }
    open_enum! { ElfType: Executable, Relocatable, ExtensibleWholeProgram }
    implements! { ElfType: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, Serialize }
    open_struct! { CommonResources { global_bytes: u64, constant_banks: Vec<ConstantBank> } }
    implements! { CommonResources: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize }
    closed_struct! { ConstantBank { bank: u32, bytes: u64 } }
    implements! { ConstantBank: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize }
    open_struct! { Function { name: String, linkage: Option<Linkage> } }
    implements! { Function: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize }
    open_enum! { Linkage: Local, Global, Weak }
    implements! { Linkage: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, Serialize }
    open_struct! { Kernel { symbol: Function, resources: Option<Resources>, attributes: Option<Attributes> } }
    implements! { Kernel: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize }
    open_struct! { Resources { registers: u64, stack_bytes: Option<u64>, shared_bytes: u64, local_bytes: u64, constant_banks: Vec<ConstantBank>, textures: u64, surfaces: u64, samplers: u64 } }
    implements! { Resources: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize }
    open_struct! { Attributes { names: Vec<Option<String>>, parameters: Vec<Parameter>, parameter_bytes: Option<u64>, barriers: Option<u64>, max_threads: Option<Vec<u64>>, required_threads: Option<Vec<u64>>, max_registers: Option<u64>, cluster_shape: Option<Vec<u64>>, explicit_cluster: bool, max_cluster_rank: Option<u64>, blocks_are_clusters: bool } }
    implements! { Attributes: Send, Sync, Clone, Debug, Default, PartialEq, Eq, Serialize }
    open_struct! { Parameter { ordinal: u64, offset: u64, size: u64, record: ParameterRecord, space: u64, log_alignment: u64 } }
    implements! { Parameter: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, Serialize }
    open_enum! { ParameterRecord: V1, V2 }
    implements! { ParameterRecord: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, Serialize }
}

fn fatconf_oracles<'a>() {
    use fatconf_oracles::{Cuobjdump, Dump, Facts, Recording};
    implements! { Cuobjdump: Send, Sync, Clone, Debug }
    let _: fn(&'a Path) -> Cuobjdump = Cuobjdump::at;
    let _: fn(Cuobjdump, PathBuf) -> Cuobjdump = Cuobjdump::with_scratch_in;
    let _: fn(&'a Cuobjdump) -> oracles::Result<&'a str> = Cuobjdump::version;
    let _: fn(&'a Cuobjdump, &'a Path) -> oracles::Result<Recording> = Cuobjdump::record;
    let _: fn(&'a Cuobjdump, &'a Path, &'a [Dump]) -> oracles::Result<Recording> = Cuobjdump::record_only;
    open_enum! { oracles::Error: File { path: PathBuf, source: std::io::Error }, Run { program: PathBuf, source: std::io::Error }, NotCuobjdump { 0: PathBuf }, TimedOut { arguments: String, limit: Duration }, TooMuchOutput { 0: Dump }, MalformedRecording { line: usize, cause: String }, NewerFormat { 0: u32 }, NotUnderstood { dump: Dump, line: String, expected: &'static str } }
    implements! { oracles::Error: Send, Sync, Debug, Error, Display }
    let _: fn(oracles::Result<u8>) -> Result<u8, oracles::Error> = |it| it;
    let _: fn(Facts) -> oracles::facts::Facts = |it| it;
    open_enum! { Dump: Entries, List, Symbols, Resources, Elf, Payloads }
    implements! { Dump: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Display }
    let _: &'a [Dump] = Dump::ALL;
    implements! { Recording: Send, Sync, Clone, Debug, PartialEq, Eq }
    let _: fn(&'a Recording) -> &'a str = Recording::version;
    let _: fn(&'a Recording) -> oracles::Result<oracles::facts::Facts> = Recording::facts;
    let _: fn(&'a Recording) -> String = Recording::to_text;
    let _: fn(&'a str) -> oracles::Result<Recording> = Recording::from_text;
}

fn fatconf_producers_process<'a>() {
    use fatconf_producers::process::{Ending, Finished, Limits, ScratchDir, run};
    implements! { ScratchDir: Send, Sync, Debug }
    let _: fn() -> std::io::Result<ScratchDir> = ScratchDir::new;
    let _: fn(&'a ScratchDir) -> &'a Path = ScratchDir::path;
    open_struct! { Limits { time: Duration, output_bytes: u64, memory_bytes: Option<u64>, file_bytes: Option<u64> } }
    implements! { Limits: Send, Sync, Clone, Copy, Debug }
    let _: fn(Duration) -> Limits = Limits::new;
    open_enum! { Ending: Exited { 0: i32 }, Signalled { 0: i32 }, TimedOut { 0: Duration }, TooMuchOutput { 0: u64 } }
    implements! { Ending: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, From<std::process::ExitStatus>, Display }
    open_struct! { Finished { ending: Ending, stdout: Vec<u8>, stderr: Vec<u8> } }
    implements! { Finished: Send, Sync, Clone, Debug }
    let _: fn(&'a Finished) -> bool = Finished::succeeded;
    let _: fn(&'a Finished) -> String = Finished::message;
    let _: fn(&'a mut std::process::Command, &'a Limits) -> std::io::Result<Finished> = run;
}

fn fatconf_producers<'a>() {
    use fatconf_producers::{BuildError, Built, Content, Failure, Pin, Pins, Recipe, Release, Settings, Step, StepRecord, Tool, ToolError, Toolbox, Trust, WheelSource, serve_if_worker};
    open_enum! { BuildError: Invalid { place: String, reason: String }, Forbidden { place: String, reason: String }, Refused { 0: Box<Failure> }, Crashed { 0: Box<Failure> }, TimedOut { 0: Box<Failure> }, Tool { 0: ToolError }, Io { place: String, error: std::io::Error } }
    implements! { BuildError: Send, Sync, Debug, Error, Display, From<ToolError> }
    open_struct! { Built { output: String, files: IndexMap<String, Vec<u8>>, steps: Vec<StepRecord> } }
    implements! { Built: Send, Sync, Clone, Debug }
    let _: fn(&'a Built) -> &'a [u8] = Built::bytes;
    let _: fn(Built) -> Vec<u8> = Built::into_bytes;
    implements! { Content: Send, Sync, Clone, Debug, Default, PartialEq, Serialize, From<String>, From<&'a str>, From<&'a [u8]>, DeserializeOwned, JsonSchema }
    let _: fn(&'a Content) -> Option<&'a str> = Content::as_text;
    open_struct! { Failure { place: String, tool: Tool, version: String, ending: producers::process::Ending, message: String } }
    implements! { Failure: Send, Sync, Clone, Debug, Display }
    closed_struct! { Recipe { files: IndexMap<String, Content>, steps: Vec<Step> } }
    implements! { Recipe: Send, Sync, Clone, Debug, Default, PartialEq, Serialize, DeserializeOwned, JsonSchema }
    let _: fn(&'a Recipe) -> Option<&'a str> = Recipe::output;
    let _: fn(&'a Recipe) -> Vec<(Tool, &'a str)> = Recipe::tools;
    let _: fn(&'a Recipe, &'a Pins) -> Result<Vec<Pin>, ToolError> = Recipe::pins;
    let _: fn(&'a Recipe, Trust) -> Result<(), BuildError> = Recipe::validate;
    let _: fn(&'a Recipe, &'a Toolbox, Trust) -> Result<Built, BuildError> = Recipe::build;
    let _: fn(&'a Recipe) -> Result<IndexMap<String, Vec<u8>>, BuildError> = Recipe::sources;
    open_struct! { StepRecord { step: &'static str, tool: Option<(Tool, String)>, command: Option<Vec<String>>, output: String } }
    implements! { StepRecord: Send, Sync, Clone, Debug, Serialize }
    let _: fn(&'a StepRecord) -> Option<String> = StepRecord::command_line;
    closed_enum! { Trust: Untrusted, Trusted }
    implements! { Trust: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, From<bool> }
    implements! { Step: Send, Sync, Clone, Debug, PartialEq, Serialize, DeserializeOwned, JsonSchema }
    let _: fn(&'a Step) -> &'static str = Step::name;
    let _: fn(&'a Step) -> Option<(Tool, &'a str)> = Step::tool;
    let _: fn(&'a mut Step, &'a str) = Step::set_version;
    let _: fn(&'a Step) -> &'a str = Step::output;
    let _: fn(&'a Step) -> Option<String> = Step::command_line;
    closed_struct! { Pin { package: String, version: String, file: String, sha256: String } }
    implements! { Pin: Send, Sync, Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, DeserializeOwned }
    implements! { Pins: Send, Sync, Clone, Debug }
    let _: fn() -> Pins = Pins::built_in;
    let _: fn(&'a Pins, Tool) -> Vec<Release> = Pins::releases;
    let _: fn(&'a Pins, Tool) -> Vec<String> = Pins::versions;
    let _: fn(&'a Pins, Tool, &'a str) -> Result<Release, ToolError> = Pins::release;
    let _: fn(&'a Path) -> Option<PathBuf> = Pins::file_of_checkout;
    let _: fn(&'a Path, &'a Pin, &'a [Pin]) -> Result<Vec<Release>, ToolError> = Pins::record;
    open_struct! { Release { tool: Tool, version: String, pins: Vec<Pin>, on_demand: bool } }
    implements! { Release: Send, Sync, Clone, Debug, PartialEq, Eq, Serialize }
    open_struct! { Settings { cache: PathBuf, pins: PathBuf, wheels: Option<PathBuf>, index_url: Option<String>, offline: bool, build_time: Option<Duration>, pip: Vec<Vec<std::ffi::OsString>>, network_silence: Duration, retry_pause: Duration, quiet: bool, worker: Option<PathBuf> } }
    implements! { Settings: Send, Sync, Clone, Debug }
    let _: fn(PathBuf) -> Settings = Settings::new;
    let _: fn() -> Result<Settings, ToolError> = Settings::from_env;
    open_enum! { Tool: Ptxas, NvFatbin, Nvrtc, Nvcc, Fatbinary, Nvlink, Cuobjdump }
    implements! { Tool: Send, Sync, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, DeserializeOwned, Display, FromStr }
    let _: &'a [Tool] = Tool::ALL;
    let _: fn(Tool) -> &'static str = Tool::name;
    let _: fn(Tool, &'a str) -> String = Tool::package;
    open_enum! { ToolError: NotPinned { tool: Tool, version: String, pinned: Vec<String> }, UnsupportedPlatform { tool: Tool, os: &'static str, arch: &'static str }, Offline { wheel: String }, WrongDigest { wheel: String, origin: String, found: String, pinned: String }, Download { url: String, reason: String }, NoPip { wheel: String }, Pip { wheel: String, reason: String }, BadWheel { wheel: String, reason: String }, BadPinFile { path: PathBuf, reason: String }, BadSetting { name: &'static str, reason: String }, NoHostProgram { tool: Tool, program: &'static str }, Io { action: &'static str, path: PathBuf, error: std::io::Error } }
    implements! { ToolError: Send, Sync, Debug, Error, Display }
    implements! { BuildError: From<ToolError> }
    implements! { Toolbox: Send, Sync, Debug }
    let _: fn() -> Result<Toolbox, ToolError> = Toolbox::from_env;
    let _: fn(Settings) -> Result<Toolbox, ToolError> = Toolbox::new;
    let _: fn(Toolbox, PathBuf) -> Toolbox = Toolbox::with_worker;
    let _: fn(&'a Toolbox) -> &'a Settings = Toolbox::settings;
    let _: fn(&'a Toolbox) -> &'a Pins = Toolbox::pins;
    let _: fn(&'a Toolbox, Tool, &'a str) -> Result<PathBuf, ToolError> = Toolbox::fetch;
    let _: fn(&'a Toolbox, &'a Release) -> Option<PathBuf> = Toolbox::cached;
    let _: fn(&'a Toolbox, &'a Pin) -> Result<PathBuf, ToolError> = Toolbox::wheel;
    let _: fn(&'a Toolbox, &'a WheelSource) -> Result<Pin, ToolError> = Toolbox::take_in;
    open_enum! { WheelSource: File { 0: PathBuf }, Named { package: String, version: String } }
    implements! { WheelSource: Send, Sync, Clone, Debug }
    let _: fn() = serve_if_worker;
}

fn nvfatbin_sys<'a>() {
    use nvfatbin_sys::{NVFATBIN_ERROR_COMPRESSED_SIZE_EXCEEDED, NVFATBIN_ERROR_COMPRESSION_FAILED, NVFATBIN_ERROR_ELF_ARCH_MISMATCH, NVFATBIN_ERROR_ELF_SIZE_MISMATCH, NVFATBIN_ERROR_EMPTY_INPUT, NVFATBIN_ERROR_IDENTIFIER_REUSE, NVFATBIN_ERROR_INTERNAL, NVFATBIN_ERROR_INTERNAL_PTX_OPTION, NVFATBIN_ERROR_INVALID_ARCH, NVFATBIN_ERROR_INVALID_INDEX, NVFATBIN_ERROR_INVALID_NVVM, NVFATBIN_ERROR_MISSING_FATBIN, NVFATBIN_ERROR_MISSING_PTX_ARCH, NVFATBIN_ERROR_MISSING_PTX_VERSION, NVFATBIN_ERROR_NULL_POINTER, NVFATBIN_ERROR_PTX_ARCH_MISMATCH, NVFATBIN_ERROR_UNRECOGNIZED_OPTION, NVFATBIN_SUCCESS, NvFatbin, _nvFatbinHandle, nvFatbinHandle, nvFatbinResult};
    let _: nvFatbinResult = NVFATBIN_SUCCESS;
    let _: nvFatbinResult = NVFATBIN_ERROR_INTERNAL;
    let _: nvFatbinResult = NVFATBIN_ERROR_ELF_ARCH_MISMATCH;
    let _: nvFatbinResult = NVFATBIN_ERROR_ELF_SIZE_MISMATCH;
    let _: nvFatbinResult = NVFATBIN_ERROR_MISSING_PTX_VERSION;
    let _: nvFatbinResult = NVFATBIN_ERROR_NULL_POINTER;
    let _: nvFatbinResult = NVFATBIN_ERROR_COMPRESSION_FAILED;
    let _: nvFatbinResult = NVFATBIN_ERROR_COMPRESSED_SIZE_EXCEEDED;
    let _: nvFatbinResult = NVFATBIN_ERROR_UNRECOGNIZED_OPTION;
    let _: nvFatbinResult = NVFATBIN_ERROR_INVALID_ARCH;
    let _: nvFatbinResult = NVFATBIN_ERROR_INVALID_NVVM;
    let _: nvFatbinResult = NVFATBIN_ERROR_EMPTY_INPUT;
    let _: nvFatbinResult = NVFATBIN_ERROR_MISSING_PTX_ARCH;
    let _: nvFatbinResult = NVFATBIN_ERROR_PTX_ARCH_MISMATCH;
    let _: nvFatbinResult = NVFATBIN_ERROR_MISSING_FATBIN;
    let _: nvFatbinResult = NVFATBIN_ERROR_INVALID_INDEX;
    let _: nvFatbinResult = NVFATBIN_ERROR_IDENTIFIER_REUSE;
    let _: nvFatbinResult = NVFATBIN_ERROR_INTERNAL_PTX_OPTION;
    let _: fn(nvFatbinResult) -> std::ffi::c_uint = |it| it;
    implements! { _nvFatbinHandle: Send, Sync, Debug }
    let _: fn(nvFatbinHandle) -> *mut _nvFatbinHandle = |it| it;
    open_struct! { NvFatbin { nvFatbinGetErrorString: Result<unsafe extern "C" fn(nvFatbinResult) -> *const std::ffi::c_char, libloading::Error>, nvFatbinCreate: Result<unsafe extern "C" fn(*mut nvFatbinHandle, *mut *const std::ffi::c_char, usize) -> nvFatbinResult, libloading::Error>, nvFatbinDestroy: Result<unsafe extern "C" fn(*mut nvFatbinHandle) -> nvFatbinResult, libloading::Error>, nvFatbinAddPTX: Result<unsafe extern "C" fn(nvFatbinHandle, *const std::ffi::c_char, usize, *const std::ffi::c_char, *const std::ffi::c_char, *const std::ffi::c_char) -> nvFatbinResult, libloading::Error>, nvFatbinAddCubin: Result<unsafe extern "C" fn(nvFatbinHandle, *const std::ffi::c_void, usize, *const std::ffi::c_char, *const std::ffi::c_char) -> nvFatbinResult, libloading::Error>, nvFatbinAddLTOIR: Result<unsafe extern "C" fn(nvFatbinHandle, *const std::ffi::c_void, usize, *const std::ffi::c_char, *const std::ffi::c_char, *const std::ffi::c_char) -> nvFatbinResult, libloading::Error>, nvFatbinAddIndex: Result<unsafe extern "C" fn(nvFatbinHandle, *const std::ffi::c_void, usize, *const std::ffi::c_char) -> nvFatbinResult, libloading::Error>, nvFatbinAddReloc: Result<unsafe extern "C" fn(nvFatbinHandle, *const std::ffi::c_void, usize) -> nvFatbinResult, libloading::Error>, nvFatbinAddTileIR: Result<unsafe extern "C" fn(nvFatbinHandle, *const std::ffi::c_void, usize, *const std::ffi::c_char, *const std::ffi::c_char) -> nvFatbinResult, libloading::Error>, nvFatbinSize: Result<unsafe extern "C" fn(nvFatbinHandle, *mut usize) -> nvFatbinResult, libloading::Error>, nvFatbinGet: Result<unsafe extern "C" fn(nvFatbinHandle, *mut std::ffi::c_void) -> nvFatbinResult, libloading::Error>, nvFatbinVersion: Result<unsafe extern "C" fn(*mut std::ffi::c_uint, *mut std::ffi::c_uint) -> nvFatbinResult, libloading::Error> } }
    implements! { NvFatbin: Send, Sync }
    let _: unsafe fn(&'a std::ffi::OsStr) -> Result<NvFatbin, libloading::Error> = NvFatbin::new;
    let _: unsafe fn(libloading::Library) -> Result<NvFatbin, libloading::Error> = NvFatbin::from_library;
    let _: unsafe fn(&'a NvFatbin, nvFatbinResult) -> *const std::ffi::c_char = NvFatbin::nvFatbinGetErrorString;
    let _: unsafe fn(&'a NvFatbin, *mut nvFatbinHandle, *mut *const std::ffi::c_char, usize) -> nvFatbinResult = NvFatbin::nvFatbinCreate;
    let _: unsafe fn(&'a NvFatbin, *mut nvFatbinHandle) -> nvFatbinResult = NvFatbin::nvFatbinDestroy;
    let _: unsafe fn(&'a NvFatbin, nvFatbinHandle, *const std::ffi::c_char, usize, *const std::ffi::c_char, *const std::ffi::c_char, *const std::ffi::c_char) -> nvFatbinResult = NvFatbin::nvFatbinAddPTX;
    let _: unsafe fn(&'a NvFatbin, nvFatbinHandle, *const std::ffi::c_void, usize, *const std::ffi::c_char, *const std::ffi::c_char) -> nvFatbinResult = NvFatbin::nvFatbinAddCubin;
    let _: unsafe fn(&'a NvFatbin, nvFatbinHandle, *const std::ffi::c_void, usize, *const std::ffi::c_char, *const std::ffi::c_char, *const std::ffi::c_char) -> nvFatbinResult = NvFatbin::nvFatbinAddLTOIR;
    let _: unsafe fn(&'a NvFatbin, nvFatbinHandle, *const std::ffi::c_void, usize, *const std::ffi::c_char) -> nvFatbinResult = NvFatbin::nvFatbinAddIndex;
    let _: unsafe fn(&'a NvFatbin, nvFatbinHandle, *const std::ffi::c_void, usize) -> nvFatbinResult = NvFatbin::nvFatbinAddReloc;
    let _: unsafe fn(&'a NvFatbin, nvFatbinHandle, *const std::ffi::c_void, usize, *const std::ffi::c_char, *const std::ffi::c_char) -> nvFatbinResult = NvFatbin::nvFatbinAddTileIR;
    let _: unsafe fn(&'a NvFatbin, nvFatbinHandle, *mut usize) -> nvFatbinResult = NvFatbin::nvFatbinSize;
    let _: unsafe fn(&'a NvFatbin, nvFatbinHandle, *mut std::ffi::c_void) -> nvFatbinResult = NvFatbin::nvFatbinGet;
    let _: unsafe fn(&'a NvFatbin, *mut std::ffi::c_uint, *mut std::ffi::c_uint) -> nvFatbinResult = NvFatbin::nvFatbinVersion;
}
