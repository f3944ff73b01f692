//! What a fixture has that a reader might trip over, in words that follow "fixtures with".

use std::collections::{BTreeSet, HashSet};
use std::fmt::Display;

use crate::analyser::attribute_name;
use crate::report::field::Field;
use crate::report::{
    Compression, Cubin, ElfType, Format, Kernel, Kind, Linkage, Object, Parameter, ParameterRecord,
    Ptx, Suffix, Target,
};
use crate::suite::case::{Class, Fixture};
use crate::suite::corpus::features::FLAGS;
use crate::suite::corpus::values::Seen;
use crate::suite::manual::Page;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Mark {
    pub rank: Rank,
    pub phrase: String,
    /// The field that a misreading of it would change.
    pub field: Field,
    pub page: Page,
}

/// Of marks that fit equally well, the first rank is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Rank {
    /// A part of a format that needs code of its own in a reader.
    Feature,
    /// One of many values, or something that tends to come with a feature.
    Detail,
    /// What the corpus calls the fixture, which is no fact of its bytes.
    Label,
}

#[derive(Default)]
struct Marks(HashSet<Mark>);

pub(super) fn of(fixture: &Fixture, format: Option<Format>, objects: &[Seen]) -> HashSet<Mark> {
    let mut marks = Marks::default();
    marks.of_case(fixture);
    format.into_iter().for_each(|it| marks.of_format(it));
    marks.of_list(objects);
    for seen in objects {
        let object = &seen.object;
        marks.of_entry(seen);
        object
            .cubin
            .iter()
            .for_each(|it| marks.of_cubin(object, it));
        object.ptx.iter().for_each(|it| marks.of_ptx(seen, it));
        marks.of_code(object);
    }
    marks.0
}

fn noun(kind: Kind) -> (&'static str, Page) {
    match kind {
        Kind::Cubin => ("a cubin", Page::Cubin),
        Kind::Ptx => ("PTX", Page::Ptx),
        Kind::RelocatablePtx => ("relocatable PTX", Page::Fatbinary),
        Kind::LtoIr => ("LTO-IR", Page::Fatbinary),
        Kind::TileIr => ("Tile IR", Page::TileIr),
        Kind::Unknown => ("an unknown kind", Page::Fatbinary),
    }
}

// These are tables, with one mark on each line.
#[rustfmt::skip]
impl Marks {
    fn add(&mut self, rank: Rank, page: Page, field: Field, phrase: impl Display) {
        let phrase = phrase.to_string();
        self.0.insert(Mark {
            rank,
            phrase,
            field,
            page,
        });
    }

    fn feature(&mut self, page: Page, field: Field, phrase: impl Display) {
        self.add(Rank::Feature, page, field, phrase);
    }

    fn detail(&mut self, page: Page, field: Field, phrase: impl Display) {
        self.add(Rank::Detail, page, field, phrase);
    }

    fn features<const N: usize>(&mut self, page: Page, rows: [(bool, Field, &str); N]) {
        for (_, field, phrase) in rows.into_iter().filter(|row| row.0) {
            self.feature(page, field, phrase);
        }
    }

    fn of_case(&mut self, fixture: &Fixture) {
        let mut label = |phrase| self.add(Rank::Label, Page::Fields, Field::Report, phrase);
        label(format!("the recipe of {}", fixture.case));
        (fixture.tags.iter()).for_each(|tag| label(format!("the tag `{tag}`")));
        if fixture.class == Class::Damaged {
            self.feature(Page::Coverage, Field::Coverage, "damage");
        }
        for code in fixture.codes() {
            self.feature(Page::Coverage, Field::Coverage, format_args!("the limitation `{code}`"));
        }
    }

    fn of_format(&mut self, format: Format) {
        let (page, phrase) = match format {
            Format::Cubin | Format::Ptx | Format::LtoIr | Format::TileIr => return,
            Format::Fatbin => (Page::Fatbinary, "a bare fatbinary".to_owned()),
            Format::Elf => (Page::HostFiles, "a host ELF file".to_owned()),
            Format::Pe => (Page::HostFiles, "a PE file".to_owned()),
            Format::Coff => (Page::HostFiles, "a COFF object".to_owned()),
            Format::Archive => (Page::Inputs, "an `ar` archive".to_owned()),
            other => (Page::Inputs, format!("a wrapping of the format {other}")),
        };
        self.feature(page, Field::Objects, phrase);
    }

    fn of_list(&mut self, objects: &[Seen]) {
        let entries = || objects.iter().map(|it| &it.object.entry);
        let codecs: HashSet<_> = entries().map(|it| it.compression).collect();
        let containers: HashSet<_> = entries().filter_map(|it| it.location.container).collect();
        let kinds_and_targets: HashSet<_> = entries().map(|it| (it.kind, it.target)).collect();
        let numbers = entries().filter_map(|it| Some(it.target?.number));
        self.features(Page::Fatbinary, [
            (objects.is_empty(), Field::Objects, "no GPU code"),
            (objects.len() > 1, Field::Objects, "several objects"),
            (containers.len() > 1, Field::Objects, "several containers"),
            (codecs.len() > 1, Field::Compression, "several codecs"),
            (kinds_and_targets.len() < objects.len(), Field::Objects, "two objects of one kind and target"),
            (!numbers.is_sorted(), Field::Objects, "targets that do not ascend"),
        ]);
    }

    fn of_entry(&mut self, seen: &Seen) {
        let (object, entry) = (&seen.object, &seen.object.entry);
        let (location, (kind, page)) = (&entry.location, noun(entry.kind));
        let (place, page) = match entry.header {
            Some(_) => ("in a fatbinary", Page::Fatbinary),
            None => ("outside a fatbinary", page),
        };
        self.feature(noun(entry.kind).1, Field::Kind, kind);
        self.feature(page, Field::Objects, format_args!("{kind} {place}"));
        seen.dimensions
            .file_format
            .into_iter()
            .for_each(|it| self.of_format(it));
        if let Some(section) = &location.section {
            self.detail(Page::HostFiles, Field::Objects, format_args!("code in the section {section}"));
        }
        self.features(Page::HostFiles, [
            (!location.declared, Field::Objects, "code outside the fatbinary sections"),
            (location.section.is_some(), Field::Objects, "code in a host file"),
        ]);
        self.features(Page::Inputs, [
            (!location.members.is_empty(), Field::Members, "code in a member"),
            (location.members.len() > 1, Field::Members, "one archive inside another"),
        ]);
        self.features(Page::Groups, [(location.group_member.is_some(), Field::Objects, "a `-concat` group")]);
        if entry.compression != Compression::None {
            self.feature(Page::Fatbinary, Field::Compression, "compressed entries");
            self.feature(Page::Fatbinary, Field::Compression, format_args!("{} compression", entry.compression));
            self.detail(Page::Fatbinary, Field::Compression, format_args!("{kind} under {} compression", entry.compression));
        }
        for encoding in seen.dimensions.zstd.iter().flat_map(|it| &it.encodings) {
            self.detail(Page::Fatbinary, Field::Sha256, format_args!("the zstd encoding \"{encoding}\""));
        }
        if let Some(target) = entry.target {
            self.detail(page, Field::Target, format_args!("the target {}", Target::sm(target.number, target.suffix)));
            self.features(page, [(target.number < 50, Field::Target, "a target below sm_50")]);
            if let Some(suffix) = target.suffix {
                let letter = if suffix == Suffix::Family { 'f' } else { 'a' };
                self.feature(page, Field::Target, "a target that has a suffix");
                self.feature(page, Field::Target, format_args!("a target that has the suffix `{letter}`"));
                self.detail(page, Field::Target, format_args!("the suffix `{letter}` on {kind} {place}"));
            }
        }
        let is_compute = object
            .payload_target
            .is_some_and(|it| it != Target::sm(it.number, it.suffix));
        self.features(Page::Ptx, [(is_compute, Field::PayloadTarget, "a target spelled `compute_`")]);
        let Some(header) = &entry.header else { return };
        for (name, _) in FLAGS.iter().filter(|(_, is_set)| is_set(header)) {
            self.detail(Page::Fatbinary, Field::Header, format_args!("the entry flag \"{name}\""));
        }
        let is_unusual = |text: &String| !text.bytes().all(|it| it.is_ascii_graphic());
        let is_padded = |exact: u64| entry.stored_bytes > exact;
        self.features(Page::Fatbinary, [
            (true, Field::Header, "a fatbinary"),
            (entry.compression == Compression::None, Field::Compression, "uncompressed entries"),
            (header.identifier.is_some(), Field::Identifier, "an identifier"),
            (header.identifier.iter().any(is_unusual), Field::Identifier, "a blank or non-ASCII text in an identifier"),
            (header.options.is_some(), Field::Options, "options in an entry header"),
            (seen.dimensions.compressed_bytes.is_some_and(is_padded), Field::StoredBytes, "padding after compressed bytes"),
        ]);
    }

    fn of_cubin(&mut self, object: &Object, cubin: &Cubin) {
        self.feature(Page::Cubin, Field::Abi, format_args!("a cubin of ABI {}", cubin.abi));
        if let Some(toolkit) = cubin.toolkit {
            self.feature(Page::Cubin, Field::Toolkit, format_args!("a cubin from CUDA {}", toolkit.major));
            self.detail(Page::Cubin, Field::Toolkit, format_args!("a cubin from CUDA {toolkit}"));
        }
        for &id in &cubin.attribute_ids {
            let name =
                attribute_name(id).map(|it| format!(" ({})", it.trim_start_matches("EIATTR_")));
            let phrase = format_args!("attribute {id:#04x}{}", name.unwrap_or_default());
            self.detail(Page::Attributes, Field::AttributeIds, phrase);
        }
        let real = object.payload_target.map(|it| it.number);
        let is_retargeted = cubin
            .virtual_architecture
            .zip(real)
            .is_some_and(|(a, b)| a != b);
        self.features(Page::Cubin, [
            (cubin.elf_bits == 32, Field::ElfBits, "a 32-bit cubin"),
            (cubin.elf_type == Some(ElfType::Relocatable), Field::ElfType, "a relocatable cubin"),
            (cubin.elf_type == Some(ElfType::ExtensibleWholeProgram), Field::ElfType, "an extensible cubin"),
            (cubin.mercury, Field::Mercury, "Mercury sections"),
            (is_retargeted, Field::Target, "a cubin from PTX for another target"),
            (cubin.global_bytes > 0, Field::GlobalBytes, "global variables"),
            (!cubin.constant_banks.is_empty(), Field::CommonBanks, "a module's constant bank"),
        ]);
    }

    fn of_ptx(&mut self, seen: &Seen, ptx: &Ptx) {
        if let Some(version) = ptx.version {
            self.detail(Page::Ptx, Field::PtxVersion, format_args!("PTX of ISA {version}"));
        }
        self.features(Page::Ptx, [
            (ptx.address_size.is_none(), Field::AddressSize, "PTX that has no `.address_size`"),
            (!ptx.target_options.is_empty(), Field::TargetOptions, "options after `.target`"),
            (seen.object.non_ascii.is_some(), Field::Ptx, "non-ASCII text in PTX"),
        ]);
        let Some(text) = &seen.dimensions.ptx else {
            return;
        };
        for directive in &text.directives {
            self.detail(Page::Ptx, Field::Ptx, format_args!("`{directive}` in PTX"));
        }
        for spelling in text.spellings.iter().map(|it| it.phrase()) {
            self.detail(Page::Ptx, Field::Ptx, format_args!("{spelling} in PTX"));
        }
    }

    /// Each mark is given as it is and with the object's kind, since readers of cubins and of PTX
    /// seldom share code.
    fn of_code(&mut self, object: &Object) {
        let (kernels, functions) = (
            object.kernels.iter().flatten(),
            object.functions.iter().flatten(),
        );
        let mut found = BTreeSet::new();
        let mut note =
            |rows: &[Row]| found.extend(rows.iter().filter(|it| it.0).map(|it| (it.1, it.2)));
        let first = kernels.clone().next();
        let differ = |same: fn(&Kernel, &Kernel) -> bool| {
            first.is_some_and(|a| kernels.clone().any(|b| !same(a, b)))
        };
        note(&[
            (first.is_some(), Field::Kernels, "kernels"),
            (differ(|a, b| a.registers == b.registers), Field::Registers, "kernels of unequal register counts"),
            (differ(|a, b| a.stack_bytes == b.stack_bytes), Field::StackBytes, "kernels of unequal stacks"),
            (differ(|a, b| a.shared_bytes == b.shared_bytes), Field::SharedBytes, "kernels of unequal shared memory"),
            (kernels.clone().nth(1).is_some(), Field::Kernels, "several kernels"),
            (functions.clone().next().is_some(), Field::Functions, "device functions"),
            (object.undefined.iter().flatten().next().is_some(), Field::Undefined, "undefined symbols"),
        ]);
        functions.for_each(|it| note(&of_symbol(&it.name, it.linkage)));
        let mut records = HashSet::new();
        for kernel in kernels {
            note(&of_symbol(&kernel.name, kernel.linkage));
            note(&of_kernel(kernel));
            let parameters = kernel.parameters.as_deref().unwrap_or_default();
            parameters.iter().for_each(|it| note(&of_parameter(it)));
            records.extend(parameters.iter().map(|it| (it.record, it.space)));
        }
        let (kind, page) = noun(object.entry.kind);
        let page_of = |field: Field| match page {
            Page::Cubin if field.row().topic == Field::Parameters.row().topic => Page::Parameters,
            Page::Cubin if field > Field::Parameters => Page::Attributes,
            page => page,
        };
        let spaces = records
            .iter()
            .filter_map(|it| it.1)
            .map(|it| format!("a parameter of the space {it}"));
        let phrases = found.into_iter().map(|(field, it)| (field, it.to_owned()));
        for (field, phrase) in phrases.chain(spaces.map(|it| (Field::Space, it))) {
            self.feature(page_of(field), field, format_args!("{phrase} in {kind}"));
            self.detail(Page::Fields, field, phrase);
        }
        let has = |record| records.iter().any(|it| it.0 == record);
        self.features(Page::Parameters, [
            (has(ParameterRecord::V1), Field::Parameters, "V1 parameter records"),
            (has(ParameterRecord::V2), Field::Parameters, "V2 parameter records"),
        ]);
    }
}

type Row = (bool, Field, &'static str);

#[rustfmt::skip]
fn of_symbol(name: &str, linkage: Option<Linkage>) -> [Row; 6] {
    use Linkage::{Local, Weak};
    [
        (linkage == Some(Weak), Field::Linkage, "a weak symbol"),
        (linkage == Some(Local), Field::Linkage, "a local symbol"),
        (name.starts_with("_Z"), Field::Name, "a mangled name"),
        (name.starts_with("__"), Field::Name, "a name that starts with `__`"),
        (name.contains('$'), Field::Name, "`$` in a name"),
        (name.contains('%'), Field::Name, "`%` in a name"),
    ]
}

#[rustfmt::skip]
fn of_kernel(kernel: &Kernel) -> [Row; 16] {
    let parameters = kernel.parameters.as_deref().unwrap_or_default();
    let sum: u64 = parameters.iter().filter_map(|it| it.size).sum();
    let bounds = [kernel.max_threads, kernel.required_threads];
    let is_above_zero = |bytes: Option<u64>| bytes > Some(0);
    let is_unbounded = kernel.registers.is_some() && kernel.stack_bytes.is_none();
    [
        (kernel.parameter_bytes.is_some_and(|it| it % 4 != 0), Field::ParameterBytes, "parameters that end at no multiple of 4"),
        (parameters.is_empty(), Field::Parameters, "a kernel without parameters"),
        (parameters.len() > 1, Field::Parameters, "several parameters"),
        (kernel.parameter_bytes > Some(sum), Field::Offset, "padding between parameters"),
        (kernel.has_hidden_parameters == Some(true), Field::HasHidden, "hidden parameters"),
        (is_above_zero(kernel.shared_bytes), Field::SharedBytes, "shared memory"),
        (is_above_zero(kernel.stack_bytes), Field::StackBytes, "a stack"),
        (is_unbounded, Field::StackBytes, "an unbounded stack"),
        (is_above_zero(kernel.local_bytes), Field::LocalBytes, "local memory"),
        (kernel.barriers > Some(0), Field::Barriers, "barriers"),
        (kernel.constant_banks.iter().flatten().any(|it| it.bank > 0), Field::Banks, "a kernel's second constant bank"),
        (kernel.max_threads.is_some(), Field::MaxThreads, "`.maxntid`"),
        (kernel.required_threads.is_some(), Field::RequiredThreads, "`.reqntid`"),
        (bounds.iter().flatten().any(|[_, y, z]| y != z), Field::MaxThreads, "a launch bound whose y and z differ"),
        (kernel.cluster.is_some(), Field::Cluster, "cluster directives"),
        (kernel.min_blocks.is_some(), Field::MinBlocks, "`.minnctapersm`"),
    ]
}

#[rustfmt::skip]
fn of_parameter(parameter: &Parameter) -> [Row; 5] {
    let is_reference = parameter.space.is_some() && parameter.size == Some(0);
    [
        (true, Field::Parameters, "parameters"),
        (is_reference, Field::Offset, "a texture, surface or sampler reference"),
        (parameter.space.is_some() && !is_reference, Field::Space, "a `.ptr` parameter"),
        (parameter.pointee_alignment.is_some(), Field::PointeeAlignment, "a pointee's alignment"),
        (parameter.size.is_some_and(|it| it % 4 != 0), Field::Size, "a parameter whose size is no multiple of 4"),
    ]
}
