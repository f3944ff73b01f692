//! cuobjdump's facts in the report's fields and conventions.

use fatconf_oracles::facts::{
    Attributes, CommonResources, Cubin, Elf, Entry, Function, Header, Kernel, Kind, Parameter,
    Refusal, Resources,
};
use fatconf_oracles::{Dump, Facts};
use serde::Serialize;
use serde_json::{Value, json};

use crate::compare::Expected::{self, AnyOf, Map, Silent};
use crate::compare::{FactSource, Reason};
use crate::report::field::Field;

type Fields = Vec<(Field, Expected)>;

const SOURCE: FactSource = FactSource::Cuobjdump;

/// The report's names for the numbers that cuobjdump prints as `Space`, from 1.
const SPACES: [&str; 8] = [
    "local", "shared", "const", "global", "generic", "texture", "surface", "sampler",
];
/// What a reference has in place of an offset. A pointer to one has its space, and a real offset.
const NO_OFFSET: u64 = 0xffff;

/// What cuobjdump expects of a report. It passes over some objects and takes others out of turn,
/// so its entries are put in file order by the locations that `guide`, another report, gives.
pub fn report(facts: &Facts, guide: &Value) -> Expected {
    let rest = (facts.refusal(Dump::Entries)).map(|it| Reason::Refused(it.to_string()));
    if let (Some(reason), []) = (&rest, &facts.entries[..]) {
        return Expected::report(Silent(reason.clone()));
    }
    let locations: Vec<_> = super::objects(guide)
        .iter()
        .map(|object| &object["location"])
        .collect();
    let is_bare = facts.entries.iter().any(|entry| entry.header.is_none());
    let mut slots: Vec<_> = (locations.iter())
        .map(|location| out_of_sight(location, is_bare).map(Silent))
        .collect();
    let mut walked: Vec<_> = (0..slots.len()).filter(|&at| slots[at].is_none()).collect();
    for file in walked.chunk_by_mut(|&a, &b| locations[a]["members"] == locations[b]["members"]) {
        file.sort_by_key(|&at| {
            locations[at]["section"]
                .as_str()
                .is_some_and(is_walked_last)
        });
    }
    let mut entries = facts.entries.iter().map(|it| object(it, &facts.refusals));
    for at in walked {
        slots[at] = entries.next().or_else(|| rest.clone().map(Silent));
    }
    Expected::report(Expected::List {
        source: SOURCE,
        items: slots.into_iter().flatten().chain(entries).collect(),
        rest,
    })
}

/// cuobjdump walks the relocatable section after `.nv_fatbin`, wherever the two lie in the file.
pub fn is_walked_last(section: &str) -> bool {
    // A PE image cuts names to eight characters.
    ["__nv_relfatbin", "__nv_rel"].contains(&section)
}

fn out_of_sight(location: &Value, input_is_bare: bool) -> Option<Reason> {
    if location["declared"] == false {
        Some(Reason::Hidden)
    } else {
        (location.get("container") == Some(&Value::Null) && !input_is_bare).then_some(Reason::Bare)
    }
}

/// What cuobjdump expects of the object that stands for one of its entries.
pub fn object(entry: &Entry, refusals: &[Refusal]) -> Expected {
    let (dumps, cubin) = (Dumps(refusals), &entry.cubin);
    let cubin_target = || dumps.given(cubin.target.map(known), Dump::List);
    let mut fields = vec![(Field::Kind, known(entry.kind))];
    match &entry.header {
        Some(header) => fields.extend(entry_fields(entry, header)),
        None => fields.push((Field::Target, cubin_target())),
    }
    fields.push((Field::Sha256, dumps.digest(entry)));
    if entry.kind != Kind::Cubin {
        let unread = [Field::PayloadTarget, Field::Kernels, Field::Functions];
        fields.extend(unread.map(|field| (field, Silent(Reason::NotACubin))));
        return Map(fields);
    }
    let kernels = (cubin.kernels.as_ref()).map(|all| list(all, |it| dumps.kernel(cubin, it)));
    let functions = (cubin.functions.as_ref()).map(|all| list(all, function));
    fields.extend([
        (Field::PayloadTarget, cubin_target()),
        (Field::Cubin, dumps.cubin(cubin)),
        (Field::Kernels, dumps.given(kernels, Dump::Symbols)),
        (Field::Functions, dumps.given(functions, Dump::Symbols)),
    ]);
    Map(fields)
}

fn known(value: impl Serialize) -> Expected {
    Expected::Fact(SOURCE, json!(value))
}

fn list<T>(items: &[T], item: impl Fn(&T) -> Expected) -> Expected {
    Expected::list(SOURCE, items.iter().map(item))
}

fn entry_fields(entry: &Entry, header: &Header) -> [(Field, Expected); 4] {
    let mut location = vec![(Field::GroupMember, known(header.group_member))];
    location.extend((entry.member.iter()).map(|member| (Field::Members, known([member]))));
    let compression = match header.compressed {
        true => AnyOf(SOURCE, vec!["lz4".into(), "zstd".into()]),
        false => known("none"),
    };
    let target = header.target.map_or(Silent(Reason::NotPrinted), known);
    let mut fields = vec![
        (Field::CodeVersion, known(header.code_version)),
        (Field::Identifier, known(&header.identifier)),
        (Field::Host, known(header.host)),
        (Field::AddressBits, known(header.address_bits)),
        (Field::Debug, known(header.debug)),
    ];
    fields.extend(header.options.as_deref().map(|options| match options {
        "" => (Field::Options, AnyOf(SOURCE, vec![Value::Null, "".into()])),
        _ => (Field::Options, known(options)),
    }));
    [
        (Field::Location, Map(location)),
        (Field::Compression, compression),
        (Field::Target, target),
        (Field::Header, Map(fields)),
    ]
}

/// The fields that one dump gives, each with the way to its fact.
type Dumped<T> = &'static [(Field, fn(&T) -> Expected)];

const ELF: Dumped<Elf> = &[
    (Field::Abi, |it| known(it.abi)),
    (Field::ElfBits, |it| known(it.bits)),
    (Field::ElfType, |it| known(it.elf_type)),
    (Field::Toolkit, |it| known(it.toolkit)),
    (Field::VirtualArchitecture, |it| {
        (it.virtual_architecture).map_or(Silent(Reason::NoNote), known)
    }),
];

const COMMON: Dumped<CommonResources> = &[
    (Field::GlobalBytes, |it| known(it.global_bytes)),
    (Field::CommonBanks, |it| known(&it.constant_banks)),
];

const RESOURCES: Dumped<Resources> = &[
    (Field::Registers, |it| known(it.registers)),
    (Field::SharedBytes, |it| known(it.shared_bytes)),
    (Field::StackBytes, |it| known(it.stack_bytes)),
    (Field::LocalBytes, |it| known(it.local_bytes)),
    (Field::Banks, |it| known(&it.constant_banks)),
];

const ATTRIBUTES: Dumped<Attributes> = &[
    (Field::ParameterBytes, |it| match it.parameter_bytes {
        Some(bytes) => known(bytes),
        None if it.parameters.iter().all(is_reference) => known(0),
        None => Silent(Reason::NotPrinted),
    }),
    (Field::ParameterCount, |it| known(it.parameters.len())),
    (Field::Parameters, |it| list(&it.parameters, parameter)),
    (Field::Barriers, |it| known(it.barriers.unwrap_or(0))),
    (Field::MaxThreads, |it| known(&it.max_threads)),
    (Field::RequiredThreads, |it| known(&it.required_threads)),
    (Field::MaxRegisters, |it| known(it.max_registers)),
    (Field::Cluster, cluster),
];

fn dumped<T>(table: Dumped<T>, facts: Option<&T>, why_not: impl Fn() -> Reason) -> Fields {
    let field =
        |&(field, fact): &(_, fn(&T) -> _)| (field, facts.map_or_else(|| Silent(why_not()), fact));
    table.iter().map(field).collect()
}

/// The dumps that failed, which explain what is not there.
#[derive(Clone, Copy)]
struct Dumps<'a>(&'a [Refusal]);

impl Dumps<'_> {
    fn digest(self, entry: &Entry) -> Expected {
        let is_extracted = matches!(entry.kind, Kind::Cubin | Kind::Ptx | Kind::RelocatablePtx);
        match &entry.sha256 {
            Some(sha256) => known(sha256),
            None if entry.overwritten => Silent(Reason::Overwritten),
            None if is_extracted => Silent(self.why_not(Dump::Payloads)),
            None => Silent(Reason::NotPrinted),
        }
    }

    fn cubin(self, cubin: &Cubin) -> Expected {
        let mut fields = dumped(ELF, cubin.elf.as_ref(), || self.why_no_elf(cubin));
        let why_not = || self.why_not(Dump::Resources);
        fields.extend(dumped(COMMON, cubin.common.as_ref(), why_not));
        Map(fields)
    }

    fn kernel(self, cubin: &Cubin, kernel: &Kernel) -> Expected {
        let (attributes, resources) = (kernel.attributes.as_ref(), kernel.resources.as_ref());
        let mut fields = vec![
            (Field::Name, known(&kernel.symbol.name)),
            (Field::Linkage, known(kernel.symbol.linkage)),
        ];
        fields.extend(dumped(ATTRIBUTES, attributes, || self.why_no_elf(cubin)));
        fields.extend(dumped(RESOURCES, resources, || {
            self.why_not(Dump::Resources)
        }));
        Map(fields)
    }

    fn given(self, fact: Option<Expected>, dump: Dump) -> Expected {
        fact.unwrap_or_else(|| Silent(self.why_not(dump)))
    }

    fn why_no_elf(self, cubin: &Cubin) -> Reason {
        match self.why_not(Dump::Elf) {
            _ if cubin.elf.is_some() => Reason::NotPrinted,
            Reason::NotPrinted if cubin.target.is_some() => Reason::NotDumped,
            reason => reason,
        }
    }

    /// Later dumps are not taken of what cannot be listed.
    fn why_not(self, dump: Dump) -> Reason {
        let refusal = |dump| self.0.iter().find(|refusal| refusal.dump == dump);
        let refusal = refusal(dump).or_else(|| refusal(Dump::List));
        refusal.map_or(Reason::NotPrinted, |it| Reason::Refused(it.to_string()))
    }
}

fn function(symbol: &Function) -> Expected {
    Map(vec![
        (Field::FunctionName, known(&symbol.name)),
        (Field::FunctionLinkage, known(symbol.linkage)),
    ])
}

fn cluster(attributes: &Attributes) -> Expected {
    let (shape, max_rank) = (&attributes.cluster_shape, attributes.max_cluster_rank);
    let (explicit, are_clusters) = (attributes.explicit_cluster, attributes.blocks_are_clusters);
    if shape.is_none() && max_rank.is_none() && !explicit && !are_clusters {
        return known(Value::Null);
    }
    Map(vec![
        (Field::ClusterShape, known(shape)),
        (Field::ExplicitCluster, known(explicit)),
        (Field::MaxClusterRank, known(max_rank)),
        (Field::BlocksAreClusters, known(are_clusters)),
    ])
}

fn is_reference(parameter: &Parameter) -> bool {
    parameter.offset == NO_OFFSET
}

fn parameter(parameter: &Parameter) -> Expected {
    let offset = (!is_reference(parameter)).then_some(parameter.offset);
    // A number without a name is passed on as it is, and so differs from whatever a report says.
    let space = match parameter.space {
        0 => Value::Null,
        number => (SPACES.get(number as usize - 1)).map_or(json!(number), |name| json!(name)),
    };
    let log = parameter.log_alignment;
    let alignment = (1..64).contains(&log).then(|| 1_u64 << log);
    Map(vec![
        (Field::Ordinal, known(parameter.ordinal)),
        (Field::Offset, known(offset)),
        (Field::Size, known(parameter.size)),
        (Field::Record, known(parameter.record)),
        (Field::Space, known(space)),
        (Field::PointeeAlignment, known(alignment)),
    ])
}
