//! The range of each number that a reader takes from the valid fixtures, beside what is possible.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use serde::Serialize;

use crate::analyser::dimensions::Dimensions;
use crate::analyser::{Found, Options, Source};
use crate::report::field::Field;
use crate::report::{Kernel, Kind, Object, Parameter, ParameterRecord};
use crate::suite::manual::Page;

/// The widths in which a reader might keep a number: signed and unsigned ones of 1 to 4 bytes.
const WIDTHS: [u32; 7] = [7, 8, 15, 16, 24, 31, 32];

/// What a corpus has of one number.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ValueRange {
    /// The number, such as `Shared memory`.
    pub name: &'static str,
    /// Its smallest value in a valid fixture.
    pub smallest: Option<u64>,
    /// Its largest value in a valid fixture.
    pub largest: Option<u64>,
    /// The first fixture with the largest value.
    pub fixture: Option<String>,
    /// The largest that the producers write. Null if only a file's size bounds it.
    pub possible: Option<u64>,
    /// What sets that bound.
    pub bound: &'static str,
    /// The fewest bits that hold every fixture's value and not every possible one, of 7, 8, 15,
    /// 16, 24, 31 and 32. A reader that keeps the number in so many bits is not caught.
    pub unexceeded_bits: Option<u32>,
}

/// One object of a fixture.
pub(crate) struct Seen {
    pub object: Object,
    pub payload_bytes: Option<u64>,
    pub container_bytes: Option<u64>,
    pub dimensions: Dimensions,
}

/// The smallest and the largest of each row of [`ROWS`] in one fixture.
pub(crate) type Extremes = Vec<Option<(u64, u64)>>;

/// The largest that is possible, and why.
type Bound = (Option<u64>, &'static str);
/// A number's name, the page that describes it, and the field that a misreading would change.
type Row = (&'static str, Page, Field, Bound, fn(&[Seen]) -> Vec<u64>);

const OPEN: Bound = (None, "");
const WORD: Bound = (Some(u32::MAX as u64), "the field");
const UNCHECKED: Bound = (Some(u32::MAX as u64), "ptxas does not check it");
const ZSTD_BLOCK: Bound = (Some(128 << 10), "the format");
const PARAMETER_SPACE: Bound = (Some(32_764), "ptxas");
const V1_SPACE: Bound = (Some(4_352), "ptxas");

#[rustfmt::skip]
pub(crate) const ROWS: &[Row] = &[
    ("Containers before this one", Page::Fatbinary, Field::Container, OPEN, |all| each(all, |it| it.object.entry.location.container)),
    ("Container size", Page::Fatbinary, Field::Objects, OPEN, |all| each(all, |it| it.container_bytes)),
    ("Objects in a container", Page::Fatbinary, Field::Objects, OPEN, objects_in_containers),
    ("Member's index in a group", Page::Groups, Field::GroupMember, OPEN, |all| each(all, |it| it.object.entry.location.group_member.map(u64::from))),
    ("Entry offset", Page::Fatbinary, Field::ObjectOffset, OPEN, |all| each(all, |it| [it.object.entry.location.offset])),
    ("Entry header size", Page::Fatbinary, Field::Header, WORD, |all| each(all, |it| it.dimensions.entry_header_bytes)),
    ("Identifier length", Page::Fatbinary, Field::Identifier, WORD, |all| each(all, |it| length(it.object.entry.header.as_ref()?.identifier.as_ref()?))),
    ("Options length", Page::Fatbinary, Field::Options, WORD, |all| each(all, |it| length(it.object.entry.header.as_ref()?.options.as_ref()?))),
    ("Architecture number", Page::Fatbinary, Field::Target, (Some(u32::MAX as u64), "nvFatbin does not check it"), |all| each(all, |it| Some(it.object.entry.target?.number.into()))),
    ("Stored size", Page::Fatbinary, Field::StoredBytes, OPEN, |all| each(all, |it| [it.object.entry.stored_bytes])),
    ("Compressed size", Page::Fatbinary, Field::Sha256, WORD, |all| each(all, |it| it.dimensions.compressed_bytes)),
    ("Unpacked size", Page::Fatbinary, Field::UnpackedBytes, OPEN, |all| each(all, |it| it.object.entry.unpacked_bytes)),
    ("Compression ratio", Page::Fatbinary, Field::Sha256, OPEN, |all| each(all, |it| it.object.entry.unpacked_bytes?.checked_div(it.dimensions.compressed_bytes?))),
    ("Innermost file's size", Page::HostFiles, Field::Objects, OPEN, |all| each(all, |it| [it.dimensions.file_bytes])),
    ("Members with code", Page::HostFiles, Field::Objects, OPEN, members),
    ("Archive member's name length", Page::HostFiles, Field::Members, OPEN, |all| each(all, |it| length(it.object.entry.location.members.last()?))),
    ("LZ4 literal length", Page::Fatbinary, Field::Sha256, OPEN, |all| each(all, |it| it.dimensions.lz4.iter().map(|run| run.literals))),
    ("LZ4 match length", Page::Fatbinary, Field::Sha256, OPEN, |all| each(all, |it| it.dimensions.lz4.iter().map(|run| run.length))),
    ("LZ4 match distance", Page::Fatbinary, Field::Sha256, (Some(65_535), "the format"), |all| each(all, |it| it.dimensions.lz4.iter().map(|run| run.distance))),
    ("zstd window", Page::Fatbinary, Field::Sha256, (Some(128 << 20), "libzstd's highest level"), |all| each(all, |it| Some(it.dimensions.zstd.as_ref()?.window))),
    ("zstd blocks", Page::Fatbinary, Field::Sha256, OPEN, |all| each(all, |it| Some(it.dimensions.zstd.as_ref()?.blocks.len() as u64))),
    ("zstd block size", Page::Fatbinary, Field::Sha256, ZSTD_BLOCK, |all| each(all, |it| it.dimensions.zstd.iter().flat_map(|frame| frame.blocks.clone()))),
    ("zstd literals in a block", Page::Fatbinary, Field::Sha256, ZSTD_BLOCK, |all| each(all, |it| it.dimensions.zstd.iter().flat_map(|frame| frame.literals.clone()))),
    ("zstd sequences in a block", Page::Fatbinary, Field::Sha256, (Some((128 << 10) / 3), "the format"), |all| each(all, |it| it.dimensions.zstd.iter().flat_map(|frame| frame.sequences.clone()))),
    ("Cubin size", Page::Cubin, Field::Cubin, OPEN, |all| each(all, |it| it.payload_bytes.filter(|_| it.is(Kind::Cubin)))),
    ("Sections", Page::Cubin, Field::Kernels, OPEN, |all| each(all, |it| it.dimensions.sections)),
    ("Symbols", Page::Cubin, Field::Kernels, OPEN, |all| each(all, |it| it.dimensions.symbols.clone())),
    ("String table size", Page::Cubin, Field::Name, OPEN, |all| each(all, |it| it.dimensions.string_table_bytes.clone())),
    ("Note section size", Page::Cubin, Field::Cubin, OPEN, |all| each(all, |it| it.dimensions.note_section_bytes.clone())),
    ("Attribute section offset", Page::Attributes, Field::Kernels, OPEN, |all| each(all, |it| it.dimensions.record_section_offsets.clone())),
    ("Attribute section size", Page::Attributes, Field::Kernels, OPEN, |all| each(all, |it| it.dimensions.record_section_bytes.clone())),
    ("Attribute record length", Page::Attributes, Field::AttributeIds, (Some(65_532), "the field"), |all| each(all, |it| it.dimensions.record_bytes.clone())),
    ("Kernels in a cubin", Page::Cubin, Field::Kernels, OPEN, |all| count(all, Kind::Cubin, |object| object.kernels.as_deref())),
    ("Functions in a cubin", Page::Cubin, Field::Functions, OPEN, |all| count(all, Kind::Cubin, |object| object.functions.as_deref())),
    ("Name length in a cubin", Page::Cubin, Field::Name, OPEN, |all| kernels(all, Kind::Cubin, |k| length(&k.name))),
    ("V1 parameter ordinal", Page::Parameters, Field::Ordinal, (Some(4_351), "ptxas"), |all| parameters(all, ParameterRecord::V1, |p| Some(p.ordinal.into()))),
    ("V1 parameter offset", Page::Parameters, Field::Offset, (Some(4_351), "ptxas, before alignment"), |all| parameters(all, ParameterRecord::V1, |p| p.offset)),
    ("V1 parameter size", Page::Parameters, Field::Size, V1_SPACE, |all| parameters(all, ParameterRecord::V1, |p| p.size)),
    ("V2 parameter ordinal", Page::Parameters, Field::Ordinal, (Some(32_763), "ptxas"), |all| parameters(all, ParameterRecord::V2, |p| Some(p.ordinal.into()))),
    ("V2 parameter offset", Page::Parameters, Field::Offset, (Some(65_535), "the field"), |all| parameters(all, ParameterRecord::V2, |p| p.offset)),
    ("V2 parameter size", Page::Parameters, Field::Size, PARAMETER_SPACE, |all| parameters(all, ParameterRecord::V2, |p| p.size)),
    ("Parameter bytes in a cubin", Page::Parameters, Field::ParameterBytes, PARAMETER_SPACE, |all| kernels(all, Kind::Cubin, |k| k.parameter_bytes)),
    ("Pointee alignment in a cubin", Page::Parameters, Field::PointeeAlignment, (Some(1 << 31), "ptxas"), |all| parameters(all, ParameterRecord::V1, |p| p.pointee_alignment)),
    ("Registers", Page::Attributes, Field::Registers, (Some(255), "the GPU"), |all| kernels(all, Kind::Cubin, |k| k.registers)),
    ("Register limit in a cubin", Page::Attributes, Field::MaxRegisters, (Some(255), "the GPU"), |all| kernels(all, Kind::Cubin, |k| k.max_registers)),
    ("Barriers", Page::Cubin, Field::Barriers, (Some(16), "the GPU"), |all| kernels(all, Kind::Cubin, |k| k.barriers)),
    ("Shared memory", Page::Attributes, Field::SharedBytes, (None, "233,472 once linked"), |all| kernels(all, Kind::Cubin, |k| k.shared_bytes)),
    ("Stack", Page::Attributes, Field::StackBytes, (Some(i32::MAX as u64), "ptxas"), |all| kernels(all, Kind::Cubin, |k| k.stack_bytes)),
    ("Local memory", Page::Attributes, Field::LocalBytes, (Some(512 << 10), "the GPU"), |all| kernels(all, Kind::Cubin, |k| k.local_bytes)),
    ("Global memory", Page::Cubin, Field::GlobalBytes, OPEN, |all| each(all, |it| Some(it.object.cubin.as_ref()?.global_bytes))),
    ("Module's constant bank", Page::Cubin, Field::CommonBankBytes, (Some(65_536), "ptxas"), |all| each(all, |it| it.object.cubin.iter().flat_map(|cubin| &cubin.constant_banks).map(|bank| bank.bytes))),
    ("Kernel's constant bank", Page::Attributes, Field::BankBytes, (Some(65_536), "ptxas"), |all| kernels(all, Kind::Cubin, |k| k.constant_banks.iter().flatten().map(|bank| bank.bytes).max())),
    ("Thread bound in a cubin", Page::Attributes, Field::MaxThreads, UNCHECKED, |all| kernels(all, Kind::Cubin, threads)),
    ("Cluster bound in a cubin", Page::Attributes, Field::Cluster, UNCHECKED, |all| kernels(all, Kind::Cubin, cluster)),
    ("PTX size", Page::Ptx, Field::Ptx, OPEN, |all| each(all, |it| it.payload_bytes.filter(|_| it.is(Kind::Ptx)))),
    ("Line length in PTX", Page::Ptx, Field::Ptx, OPEN, |all| each(all, |it| Some(it.dimensions.ptx.as_ref()?.longest_line))),
    ("String length in PTX", Page::Ptx, Field::Ptx, OPEN, |all| each(all, |it| Some(it.dimensions.ptx.as_ref()?.longest_string))),
    ("Bytes before `.version`", Page::Ptx, Field::Ptx, OPEN, |all| each(all, |it| Some(it.dimensions.ptx.as_ref()?.preamble))),
    ("Kernels in PTX", Page::Ptx, Field::Kernels, OPEN, |all| count(all, Kind::Ptx, |object| object.kernels.as_deref())),
    ("Functions in PTX", Page::Ptx, Field::Functions, OPEN, |all| count(all, Kind::Ptx, |object| object.functions.as_deref())),
    ("Name length in PTX", Page::Ptx, Field::Name, OPEN, |all| kernels(all, Kind::Ptx, |k| length(&k.name))),
    ("Parameters in PTX", Page::Ptx, Field::Parameters, PARAMETER_SPACE, |all| kernels(all, Kind::Ptx, |k| k.parameter_count)),
    ("Parameter offset in PTX", Page::Ptx, Field::Offset, (Some(32_763), "ptxas"), |all| parameters(all, ParameterRecord::Ptx, |p| p.offset)),
    ("Parameter size in PTX", Page::Ptx, Field::Size, PARAMETER_SPACE, |all| parameters(all, ParameterRecord::Ptx, |p| p.size)),
    ("Pointee alignment in PTX", Page::Ptx, Field::PointeeAlignment, (Some(1 << 31), "ptxas"), |all| parameters(all, ParameterRecord::Ptx, |p| p.pointee_alignment)),
    ("Thread bound in PTX", Page::Ptx, Field::MaxThreads, UNCHECKED, |all| kernels(all, Kind::Ptx, threads)),
    ("Cluster bound in PTX", Page::Ptx, Field::Cluster, UNCHECKED, |all| kernels(all, Kind::Ptx, cluster)),
    ("Register limit in PTX", Page::Ptx, Field::MaxRegisters, (Some(255), "the GPU"), |all| kernels(all, Kind::Ptx, |k| k.max_registers)),
    ("Blocks per SM in PTX", Page::Ptx, Field::MinBlocks, UNCHECKED, |all| kernels(all, Kind::Ptx, |k| k.min_blocks)),
];

impl Seen {
    /// Each object of an input. It takes one thread, as fixtures run in parallel.
    pub fn all_in(source: &Source) -> Vec<Self> {
        let measure = |found: Found| Self {
            dimensions: Dimensions::of(&found),
            payload_bytes: found.payload.map(|payload| payload.len() as u64),
            container_bytes: found.container.map(|container| container.len() as u64),
            object: found.object,
        };
        let options = Options {
            jobs: Some(NonZeroUsize::MIN),
            ..Options::default()
        };
        let mut all = Vec::new();
        source.stream(&options, measure, |seen| {
            all.push(seen);
            ControlFlow::Continue(())
        });
        all
    }

    fn is(&self, kind: Kind) -> bool {
        self.object.entry.kind == kind
    }
}

fn each<'a, I: IntoIterator<Item = u64>>(all: &'a [Seen], of: impl Fn(&'a Seen) -> I) -> Vec<u64> {
    all.iter().flat_map(of).collect()
}

fn count<T>(all: &[Seen], kind: Kind, list: impl Fn(&Object) -> Option<&[T]>) -> Vec<u64> {
    let lists = all
        .iter()
        .filter(|it| it.is(kind))
        .filter_map(|it| list(&it.object));
    lists.map(|list| list.len() as u64).collect()
}

fn kernels<N: Into<u64>>(all: &[Seen], kind: Kind, of: impl Fn(&Kernel) -> Option<N>) -> Vec<u64> {
    let lists = all
        .iter()
        .filter(|it| it.is(kind))
        .flat_map(|it| &it.object.kernels);
    lists.flatten().filter_map(of).map(N::into).collect()
}

fn parameters(
    all: &[Seen],
    record: ParameterRecord,
    of: fn(&Parameter) -> Option<u64>,
) -> Vec<u64> {
    let kernels = all.iter().flat_map(|it| &it.object.kernels).flatten();
    let parameters = kernels.flat_map(|kernel| &kernel.parameters).flatten();
    parameters
        .filter(|p| p.record == record)
        .filter_map(of)
        .collect()
}

fn length(text: &str) -> Option<u64> {
    text.len().try_into().ok()
}

fn threads(kernel: &Kernel) -> Option<u32> {
    kernel
        .max_threads
        .or(kernel.required_threads)?
        .into_iter()
        .max()
}

fn cluster(kernel: &Kernel) -> Option<u32> {
    let cluster = kernel.cluster.as_ref()?;
    cluster
        .shape
        .into_iter()
        .flatten()
        .chain(cluster.max_rank)
        .max()
}

fn members(all: &[Seen]) -> Vec<u64> {
    let paths = all.iter().map(|it| &it.object.entry.location.members);
    let paths = BTreeSet::from_iter(paths.filter(|path| !path.is_empty()));
    Vec::from_iter((!paths.is_empty()).then_some(paths.len() as u64))
}

fn objects_in_containers(all: &[Seen]) -> Vec<u64> {
    let mut counts = BTreeMap::<_, u64>::new();
    for container in each(all, |it| it.object.entry.location.container) {
        *counts.entry(container).or_default() += 1;
    }
    counts.into_values().collect()
}

pub(crate) fn extremes(all: &[Seen]) -> Extremes {
    let of_row = |(.., values): &Row| {
        let values = BTreeSet::from_iter(values(all));
        Some((*values.first()?, *values.last()?))
    };
    ROWS.iter().map(of_row).collect()
}

/// The range of each number over some fixtures, which are given by id.
pub(super) fn ranges(fixtures: &[(&str, Extremes)]) -> Vec<ValueRange> {
    let range = |(index, &(name, _, _, (possible, bound), _)): (usize, &Row)| {
        let found = (fixtures.iter()).filter_map(|(id, rows)| Some((*id, (*rows.get(index)?)?)));
        let largest = found.clone().rev().max_by_key(|(_, (_, largest))| *largest);
        let is_unexceeded = |bits: &u32| {
            largest.is_none_or(|(_, (_, largest))| largest >> bits == 0)
                && possible.is_none_or(|possible| possible >> bits != 0)
        };
        ValueRange {
            name,
            smallest: found.map(|(_, (smallest, _))| smallest).min(),
            largest: largest.map(|(_, (_, largest))| largest),
            fixture: largest.map(|(id, _)| id.to_owned()),
            possible,
            bound,
            unexceeded_bits: WIDTHS.into_iter().find(is_unexceeded),
        }
    };
    ROWS.iter().enumerate().map(range).collect()
}

impl ValueRange {
    /// The headings of [`ValueRange::cells`].
    pub const HEADINGS: [&str; 6] = [
        "value",
        "smallest",
        "largest",
        "possible",
        "fits in",
        "largest is in",
    ];

    /// Its row of a table.
    pub fn cells(&self) -> [String; 6] {
        let number = |number: Option<u64>| number.map_or_else(|| "-".to_owned(), |n| n.to_string());
        let possible = match (self.possible, self.bound) {
            (Some(possible), bound) => format!("{possible} ({bound})"),
            (None, "") => "no bound".to_owned(),
            (None, bound) => bound.to_owned(),
        };
        [
            self.name.to_owned(),
            number(self.smallest),
            number(self.largest),
            possible,
            (self.unexceeded_bits).map_or_else(|| "-".to_owned(), |bits| format!("{bits} bits")),
            self.fixture.clone().unwrap_or_else(|| "-".to_owned()),
        ]
    }
}
