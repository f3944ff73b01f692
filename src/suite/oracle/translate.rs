//! From the oracle's facts to the report's fields and conventions.

use fatconf_oracles::Dump;
use fatconf_oracles::facts::{
    Attributes, Cubin, Elf, Entry, Function, Header, Kernel, Kind, Parameter, Refusal, Resources,
    Target,
};
use serde_json::{Value, json};

use super::Reason;
use super::shape::Shape;

type Fields = Vec<(&'static str, Shape)>;

/// The report's names for the numbers that cuobjdump prints as `Space`, from 1.
const SPACES: [&str; 8] = [
    "local", "shared", "const", "global", "generic", "texture", "surface", "sampler",
];
const FIRST_REFERENCE_SPACE: u64 = 6;

/// What the oracle expects of the object that stands for one of its entries.
pub fn object(entry: &Entry, refusals: &[Refusal]) -> Shape {
    let translator = Translator { refusals };
    let mut fields = vec![("kind", Shape::known(entry.kind))];
    match &entry.header {
        Some(header) => fields.extend(entry_fields(entry, header)),
        None => fields.push(("target", translator.cubin_target(&entry.cubin))),
    }
    fields.extend(translator.payload_fields(entry));
    Shape::Map(fields)
}

fn entry_fields(entry: &Entry, header: &Header) -> Fields {
    let mut location = vec![("group_member", Shape::optional(header.group_member))];
    location.extend((entry.member.iter()).map(|member| ("members", Shape::known([member]))));
    let compression = if header.compressed {
        Shape::AnyOf(vec!["lz4".into(), "zstd".into()])
    } else {
        Shape::known("none")
    };
    let target = header.target.map(target);
    vec![
        ("location", Shape::Map(location)),
        ("compression", compression),
        (
            "target",
            target.unwrap_or(Shape::Silent(Reason::NotPrinted)),
        ),
        ("header", Shape::Map(header_fields(header))),
    ]
}

fn header_fields(header: &Header) -> Fields {
    let mut fields = vec![
        ("code_version", Shape::known(header.code_version)),
        ("identifier", Shape::optional(header.identifier.as_ref())),
        ("host", Shape::optional(header.host)),
        ("address_bits", Shape::known(header.address_bits)),
        ("debug", Shape::known(header.debug)),
    ];
    fields.extend(header.options.as_deref().map(|options| match options {
        "" => ("options", Shape::AnyOf(vec![Value::Null, "".into()])),
        _ => ("options", Shape::optional(Some(options))),
    }));
    fields
}

fn target(target: Target) -> Shape {
    Shape::Target(target.to_string())
}

struct Translator<'a> {
    refusals: &'a [Refusal],
}

impl Translator<'_> {
    fn payload_fields(&self, entry: &Entry) -> Fields {
        let mut fields = vec![("sha256", self.digest(entry))];
        if entry.kind != Kind::Cubin {
            let unread = ["payload_target", "kernels", "functions"];
            fields.extend(unread.map(|key| (key, Shape::Silent(Reason::NotACubin))));
            return fields;
        }
        let cubin = &entry.cubin;
        let kernel = |kernel| self.kernel(cubin, kernel);
        let function = |function| Shape::Map(symbol_fields(function));
        fields.extend([
            ("payload_target", self.cubin_target(cubin)),
            ("cubin", self.cubin(cubin)),
            ("kernels", self.by_name(cubin.kernels.as_deref(), kernel)),
            (
                "functions",
                self.by_name(cubin.functions.as_deref(), function),
            ),
        ]);
        fields
    }

    fn digest(&self, entry: &Entry) -> Shape {
        let is_extracted = matches!(entry.kind, Kind::Cubin | Kind::Ptx | Kind::RelocatablePtx);
        match &entry.sha256 {
            Some(sha256) => Shape::known(sha256),
            None if entry.overwritten => Shape::Silent(Reason::Overwritten),
            None if is_extracted => Shape::Silent(self.why_not(Dump::Payloads)),
            None => Shape::Silent(Reason::NotPrinted),
        }
    }

    fn cubin_target(&self, cubin: &Cubin) -> Shape {
        (cubin.target).map_or_else(|| Shape::Silent(self.why_not(Dump::List)), target)
    }

    fn cubin(&self, cubin: &Cubin) -> Shape {
        let mut fields = match &cubin.elf {
            Some(elf) => elf_fields(elf),
            None => silent(ELF_KEYS, &self.why_no_elf(cubin)),
        };
        fields.extend(match &cubin.common {
            Some(common) => vec![
                ("global_bytes", Shape::known(common.global_bytes)),
                ("constant_banks", Shape::known(&common.constant_banks)),
            ],
            None => silent(
                &["global_bytes", "constant_banks"],
                &self.why_not(Dump::Resources),
            ),
        });
        Shape::Map(fields)
    }

    fn by_name<'a, T>(&self, items: Option<&'a [T]>, shape: impl Fn(&'a T) -> Shape) -> Shape {
        match items {
            Some(items) => Shape::List {
                key: "name",
                items: items.iter().map(shape).collect(),
            },
            None => Shape::Silent(self.why_not(Dump::Symbols)),
        }
    }

    fn kernel(&self, cubin: &Cubin, kernel: &Kernel) -> Shape {
        let mut fields = symbol_fields(&kernel.symbol);
        fields.extend(match &kernel.attributes {
            Some(attributes) => attribute_fields(attributes),
            None => silent(ATTRIBUTE_KEYS, &self.why_no_elf(cubin)),
        });
        fields.extend(match &kernel.resources {
            Some(resources) => resource_fields(resources),
            None => silent(RESOURCE_KEYS, &self.why_not(Dump::Resources)),
        });
        Shape::Map(fields)
    }

    fn why_no_elf(&self, cubin: &Cubin) -> Reason {
        match self.why_not(Dump::Elf) {
            _ if cubin.elf.is_some() => Reason::NotPrinted,
            Reason::NotPrinted if cubin.target.is_some() => Reason::NotDumped,
            reason => reason,
        }
    }

    /// Later dumps are not taken of what cannot be listed.
    fn why_not(&self, dump: Dump) -> Reason {
        let refusal = |dump| self.refusals.iter().find(|refusal| refusal.dump == dump);
        match refusal(dump).or_else(|| refusal(Dump::List)) {
            Some(refusal) => Reason::Refused(refusal.to_string()),
            None => Reason::NotPrinted,
        }
    }
}

fn silent(keys: &[&'static str], reason: &Reason) -> Fields {
    let field = |&key| (key, Shape::Silent(reason.clone()));
    keys.iter().map(field).collect()
}

const ELF_KEYS: &[&str] = &[
    "abi",
    "elf_bits",
    "elf_type",
    "toolkit",
    "virtual_architecture",
];

fn elf_fields(elf: &Elf) -> Fields {
    let virtual_architecture = elf.virtual_architecture.map(Shape::known);
    let shapes = [
        Shape::known(elf.abi),
        Shape::known(elf.bits),
        Shape::optional(elf.elf_type),
        Shape::known(elf.toolkit),
        virtual_architecture.unwrap_or(Shape::Silent(Reason::NoNote)),
    ];
    ELF_KEYS.iter().copied().zip(shapes).collect()
}

fn symbol_fields(symbol: &Function) -> Fields {
    vec![
        ("name", Shape::known(&symbol.name)),
        ("linkage", Shape::known(symbol.linkage)),
    ]
}

const RESOURCE_KEYS: &[&str] = &[
    "registers",
    "shared_bytes",
    "stack_bytes",
    "local_bytes",
    "constant_banks",
];

fn resource_fields(resources: &Resources) -> Fields {
    let shapes = [
        Shape::known(resources.registers),
        Shape::known(resources.shared_bytes),
        Shape::known(resources.stack_bytes),
        Shape::known(resources.local_bytes),
        Shape::known(&resources.constant_banks),
    ];
    let mut fields: Fields = RESOURCE_KEYS.iter().copied().zip(shapes).collect();
    // cuobjdump has only been seen to print 0 for these, even for kernels that use them.
    let references = [
        ("textures", resources.textures),
        ("surfaces", resources.surfaces),
        ("samplers", resources.samplers),
    ];
    let used = references.into_iter().filter(|(_, count)| *count > 0);
    fields.extend(used.map(|(key, _)| (key, Shape::Silent(Reason::NotReported))));
    fields
}

const ATTRIBUTE_KEYS: &[&str] = &[
    "parameter_bytes",
    "parameter_count",
    "parameters",
    "barriers",
    "max_threads",
    "required_threads",
    "max_registers",
    "cluster",
];

fn attribute_fields(attributes: &Attributes) -> Fields {
    let parameters = &attributes.parameters;
    let parameter_bytes = match attributes.parameter_bytes {
        Some(bytes) => Shape::known(bytes),
        None if parameters.iter().all(is_reference) => Shape::known(0),
        None => Shape::Silent(Reason::NotPrinted),
    };
    let shapes = [
        parameter_bytes,
        Shape::known(parameters.len()),
        Shape::List {
            key: "ordinal",
            items: parameters.iter().map(parameter).collect(),
        },
        Shape::known(attributes.barriers.unwrap_or(0)),
        Shape::optional(attributes.max_threads.as_ref()),
        Shape::optional(attributes.required_threads.as_ref()),
        Shape::optional(attributes.max_registers),
        cluster(attributes),
    ];
    ATTRIBUTE_KEYS.iter().copied().zip(shapes).collect()
}

fn cluster(attributes: &Attributes) -> Shape {
    let shape = attributes.cluster_shape.as_ref();
    let max_rank = attributes.max_cluster_rank;
    let (explicit, are_clusters) = (attributes.explicit_cluster, attributes.blocks_are_clusters);
    if shape.is_none() && max_rank.is_none() && !explicit && !are_clusters {
        return Shape::Optional(Value::Null);
    }
    Shape::Map(vec![
        ("shape", Shape::optional(shape)),
        ("explicit", Shape::known(explicit)),
        ("max_rank", Shape::optional(max_rank)),
        ("blocks_are_clusters", Shape::known(are_clusters)),
    ])
}

fn is_reference(parameter: &Parameter) -> bool {
    (FIRST_REFERENCE_SPACE..=SPACES.len() as u64).contains(&parameter.space)
}

fn parameter(parameter: &Parameter) -> Shape {
    let offset = (!is_reference(parameter)).then_some(parameter.offset);
    // A number without a name is passed on as it is, and so differs from whatever a report says.
    let space = match parameter.space {
        0 => Value::Null,
        number => (SPACES.get(number as usize - 1)).map_or(json!(number), |name| json!(name)),
    };
    let alignment = match parameter.log_alignment {
        log @ 1..64 => Some(1_u64 << log),
        _ => None,
    };
    Shape::Map(vec![
        ("ordinal", Shape::known(parameter.ordinal)),
        ("offset", Shape::known(offset)),
        ("size", Shape::known(parameter.size)),
        ("record", Shape::known(parameter.record)),
        ("space", Shape::Optional(space)),
        ("pointee_alignment", Shape::optional(alignment)),
    ])
}
