//! The report's fields, and what each kind of comparison makes of them.
//!
//! A *field* has no list indices (`objects.kind`). A *path* has them (`objects.0.kind`).

use std::sync::LazyLock;

use serde_json::Value;

use super::named_enum;

macro_rules! table {
    ($($name:ident $path:literal $form:ident $(($key:ident))?,
       $null:ident $topic:ident $level:tt $role:ident $controls:ident;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Field { $($name),+ }

        const TABLE: &[Row] = &[$(Row {
            field: Field::$name,
            path: $path,
            form: Form::$form $((Field::$key))?,
            null: Null::$null,
            topic: Topic::$topic,
            level: table!($level),
            role: Role::$role,
            controls: Controls::$controls,
        }),+];
    };
    (_) => { None };
    ($level:ident) => { Some(Level::$level) };
}

// A test holds this table to the report's schema.
table! {
    //                  path                                           form              null    topic        level      role  controls
    Report              ""                                             Map,              Unknown Entries      _          Fact  Same;
    Schema              "schema"                                       Value,            Unknown Entries      _          Own   Same;
    Input               "input"                                        Map,              Unknown Entries      _          Fact  Varies;
    InputPath           "input.path"                                   Value,            Unknown Entries      _          Own   Varies;
    InputBytes          "input.bytes"                                  Value,            Unknown Entries      _          Fact  Varies;
    InputFormat         "input.format"                                 Value,            Unknown Entries      _          Fact  Varies;
    InputSha256         "input.sha256"                                 Value,            Unknown Payloads     _          Fact  Varies;
    Filter              "filter"                                       Map,              Nothing Entries      _          Own   Same;
    FilterTargets       "filter.targets"                               Value,            Unknown Targets      _          Own   Same;
    FilterKernels       "filter.kernels"                               Value,            Unknown Kernels      _          Own   Same;
    Coverage            "coverage"                                     Map,              Unknown Entries      Full       Claim Same;
    PayloadCoverage     "coverage.payloads"                            Value,            Unknown Payloads     Full       Claim Same;
    KernelCoverage      "coverage.kernels"                             Value,            Unknown Kernels      Full       Claim Same;
    Search              "coverage.search"                              Value,            Unknown Entries      _          Own   Same;
    Limitations         "limitations"                                  InOrder,          Unknown Entries      _          Own   Same;
    LimitationCode      "limitations.code"                             Value,            Unknown Entries      _          Own   Same;
    LimitationMessage   "limitations.message"                          Value,            Unknown Entries      _          Own   Varies;
    LimitationOffset    "limitations.offset"                           Value,            Unknown Entries      _          Own   Varies;
    LimitationMembers   "limitations.members"                          Value,            Unknown Entries      _          Own   Same;

    Objects             "objects"                                      InOrder,          Unknown Entries      Entries    Fact  Same;
    Kind                "objects.kind"                                 Value,            Unknown Entries      Entries    Fact  Same;
    Target              "objects.target"                               Architecture,     Unknown Targets      Entries    Fact  Same;
    PayloadTarget       "objects.payload_target"                       AsInPtx,          Unknown Targets      _          Fact  Same;
    TargetConsistency   "objects.target_consistency"                   Value,            Unknown Targets      _          Fact  Same;
    Compression         "objects.compression"                          Value,            Unknown Entries      _          Fact  Same;
    StoredBytes         "objects.stored_bytes"                         Value,            Unknown Entries      _          Fact  Varies;
    UnpackedBytes       "objects.unpacked_bytes"                       Value,            Nothing Entries      _          Fact  Varies;
    Sha256              "objects.sha256"                               Value,            Unknown Payloads     _          Fact  Varies;
    Inspection          "objects.inspection"                           Value,            Unknown Entries      _          Claim Same;
    ObjectLimitations   "objects.limitations"                          InOrder,          Unknown Entries      _          Own   Same;
    ObjectCode          "objects.limitations.code"                     Value,            Unknown Entries      _          Own   Same;
    ObjectMessage       "objects.limitations.message"                  Value,            Unknown Entries      _          Own   Varies;
    ObjectFaultOffset   "objects.limitations.offset"                   Value,            Unknown Entries      _          Own   Varies;
    ObjectFaultMembers  "objects.limitations.members"                  Value,            Unknown Entries      _          Own   Same;
    Location            "objects.location"                             Map,              Unknown Entries      _          Fact  Varies;
    Members             "objects.location.members"                     Value,            Unknown Entries      _          Fact  Varies;
    Section             "objects.location.section"                     Value,            Nothing Entries      _          Fact  Varies;
    Declared            "objects.location.declared"                    Value,            Unknown Entries      _          Fact  Varies;
    Container           "objects.location.container"                   Value,            Nothing Entries      _          Fact  Varies;
    GroupMember         "objects.location.group_member"                Value,            Nothing Entries      _          Fact  Varies;
    ObjectOffset        "objects.location.offset"                      Value,            Unknown Entries      _          Fact  Varies;
    Header              "objects.header"                               Map,              Nothing Entries      _          Fact  Same;
    CodeVersion         "objects.header.code_version"                  Map,              Unknown Entries      _          Fact  Same;
    CodeMajor           "objects.header.code_version.major"            Value,            Unknown Entries      _          Fact  Same;
    CodeMinor           "objects.header.code_version.minor"            Value,            Unknown Entries      _          Fact  Same;
    Identifier          "objects.header.identifier"                    Value,            Nothing Entries      _          Fact  Same;
    Options             "objects.header.options"                       Value,            Nothing Entries      _          Fact  Same;
    Host                "objects.header.host"                          Value,            Nothing Entries      _          Fact  Same;
    AddressBits         "objects.header.address_bits"                  Value,            Unknown Entries      _          Fact  Same;
    Debug               "objects.header.debug"                         Value,            Unknown Entries      _          Fact  Same;
    Cuda                "objects.header.cuda"                          Value,            Unknown Entries      _          Fact  Same;
    Opencl              "objects.header.opencl"                        Value,            Unknown Entries      _          Fact  Same;
    Obfuscated          "objects.header.obfuscated"                    Value,            Unknown Entries      _          Fact  Same;
    MercuryFlag         "objects.header.mercury"                       Value,            Unknown Entries      _          Fact  Same;

    Cubin               "objects.cubin"                                Map,              Unknown ElfHeaders   _          Fact  Same;
    Abi                 "objects.cubin.abi"                            Value,            Unknown ElfHeaders   _          Fact  Same;
    ElfBits             "objects.cubin.elf_bits"                       Value,            Unknown ElfHeaders   _          Fact  Same;
    ElfType             "objects.cubin.elf_type"                       Value,            Unknown ElfHeaders   _          Fact  Same;
    VirtualArchitecture "objects.cubin.virtual_architecture"           Value,            Unknown ElfHeaders   _          Fact  Same;
    Toolkit             "objects.cubin.toolkit"                        Map,              Unknown ElfHeaders   _          Fact  Same;
    ToolkitMajor        "objects.cubin.toolkit.major"                  Value,            Unknown ElfHeaders   _          Fact  Same;
    ToolkitMinor        "objects.cubin.toolkit.minor"                  Value,            Unknown ElfHeaders   _          Fact  Same;
    ToolOptions         "objects.cubin.tool_options"                   Value,            Unknown ElfHeaders   _          Fact  Varies;
    Mercury             "objects.cubin.mercury"                        Value,            Unknown ElfHeaders   _          Fact  Same;
    GlobalBytes         "objects.cubin.global_bytes"                   Value,            Unknown Resources    _          Fact  Same;
    CommonBanks         "objects.cubin.constant_banks"                 By(CommonBank),   Unknown Resources    _          Fact  Same;
    CommonBank          "objects.cubin.constant_banks.bank"            Value,            Unknown Resources    _          Fact  Same;
    CommonBankBytes     "objects.cubin.constant_banks.bytes"           Value,            Unknown Resources    _          Fact  Same;
    AttributeIds        "objects.cubin.attribute_ids"                  Value,            Unknown ElfHeaders   _          Fact  Same;
    Records             "objects.cubin.unknown_records"                InOrder,          Unknown ElfHeaders   _          Own   Same;
    RecordSection       "objects.cubin.unknown_records.section"        Value,            Unknown ElfHeaders   _          Own   Same;
    RecordId            "objects.cubin.unknown_records.id"             Value,            Unknown ElfHeaders   _          Own   Same;
    RecordOffset        "objects.cubin.unknown_records.offset"         Value,            Unknown ElfHeaders   _          Own   Varies;
    RecordRaw           "objects.cubin.unknown_records.raw"            Value,            Unknown ElfHeaders   _          Own   Same;
    Ptx                 "objects.ptx"                                  Map,              Unknown Payloads     _          Fact  Same;
    PtxVersion          "objects.ptx.version"                          Map,              Unknown Payloads     _          Fact  Same;
    PtxMajor            "objects.ptx.version.major"                    Value,            Unknown Payloads     _          Fact  Same;
    PtxMinor            "objects.ptx.version.minor"                    Value,            Unknown Payloads     _          Fact  Same;
    AddressSize         "objects.ptx.address_size"                     Value,            Nothing Payloads     _          Fact  Same;
    TargetOptions       "objects.ptx.target_options"                   Value,            Unknown Targets      _          Fact  Same;
    UndefinedFunctions  "objects.ptx.undefined_functions"              Value,            Unknown Kernels      _          Fact  Varies;
    HasUnified          "objects.ptx.has_unified"                      Value,            Unknown Payloads     _          Own   Varies;
    TileIr              "objects.tile_ir"                              Map,              Unknown Payloads     _          Fact  Varies;
    TileIrVersion       "objects.tile_ir.version"                      Map,              Unknown Payloads     _          Fact  Varies;
    TileIrMajor         "objects.tile_ir.version.major"                Value,            Unknown Payloads     _          Fact  Varies;
    TileIrMinor         "objects.tile_ir.version.minor"                Value,            Unknown Payloads     _          Fact  Varies;
    TileIrProducer      "objects.tile_ir.producer"                     Value,            Nothing Payloads     _          Fact  Varies;

    NonAscii            "objects.non_ascii"                            Value,            Nothing Payloads     _          Own   Varies;
    Undefined           "objects.undefined"                            Value,            Unknown Kernels      _          Fact  Varies;
    Functions           "objects.functions"                            By(FunctionName), Unknown Kernels      _          Fact  Same;
    FunctionName        "objects.functions.name"                       Value,            Unknown Kernels      _          Fact  Same;
    FunctionDemangled   "objects.functions.demangled"                  Value,            Unknown Kernels      _          Own   Same;
    FunctionLinkage     "objects.functions.linkage"                    Value,            Unknown Kernels      _          Fact  Same;
    Kernels             "objects.kernels"                              By(Name),         Unknown Kernels      Kernels    Fact  Same;
    Name                "objects.kernels.name"                         Value,            Unknown Kernels      Kernels    Fact  Same;
    Demangled           "objects.kernels.demangled"                    Value,            Unknown Kernels      _          Own   Same;
    Linkage             "objects.kernels.linkage"                      Value,            Unknown Kernels      _          Fact  Same;
    CodeBytes           "objects.kernels.code_bytes"                   Value,            Unknown Resources    _          Fact  Varies;
    CodeSha256          "objects.kernels.code_sha256"                  Value,            Unknown Payloads     _          Own   Varies;
    ParameterBytes      "objects.kernels.parameter_bytes"              Value,            Unknown Parameters   Parameters Fact  Same;
    ParameterCount      "objects.kernels.parameter_count"              Value,            Unknown Parameters   _          Fact  Same;
    HasHidden           "objects.kernels.has_hidden_parameters"        Value,            Unknown Parameters   _          Fact  Varies;
    Parameters          "objects.kernels.parameters"                   By(Ordinal),      Unknown Parameters   Parameters Fact  Same;
    Ordinal             "objects.kernels.parameters.ordinal"           Value,            Unknown Parameters   Parameters Fact  Same;
    Offset              "objects.kernels.parameters.offset"            Value,            Unknown Parameters   Parameters Fact  Same;
    Size                "objects.kernels.parameters.size"              Value,            Unknown Parameters   Parameters Fact  Same;
    Record              "objects.kernels.parameters.record"            Value,            Unknown Parameters   _          Fact  Same;
    Space               "objects.kernels.parameters.space"             Value,            Nothing Parameters   _          Fact  Same;
    PointeeAlignment    "objects.kernels.parameters.pointee_alignment" Value,            Nothing Parameters   _          Fact  Same;
    Registers           "objects.kernels.registers"                    Value,            Unknown Resources    Resources  Fact  Same;
    SharedBytes         "objects.kernels.shared_bytes"                 Value,            Unknown Resources    Resources  Fact  Same;
    StackBytes          "objects.kernels.stack_bytes"                  Value,            Unknown Resources    Resources  Fact  Same;
    LocalBytes          "objects.kernels.local_bytes"                  Value,            Unknown Resources    Resources  Fact  Same;
    Banks               "objects.kernels.constant_banks"               By(Bank),         Unknown Resources    _          Fact  Same;
    Bank                "objects.kernels.constant_banks.bank"          Value,            Unknown Resources    _          Fact  Same;
    BankBytes           "objects.kernels.constant_banks.bytes"         Value,            Unknown Resources    _          Fact  Same;
    Barriers            "objects.kernels.barriers"                     Value,            Unknown LaunchBounds _          Fact  Same;
    MaxThreads          "objects.kernels.max_threads"                  Value,            Nothing LaunchBounds Resources  Fact  Same;
    RequiredThreads     "objects.kernels.required_threads"             Value,            Nothing LaunchBounds Resources  Fact  Same;
    MinBlocks           "objects.kernels.min_blocks"                   Value,            Nothing LaunchBounds _          Fact  Same;
    MaxRegisters        "objects.kernels.max_registers"                Value,            Nothing LaunchBounds _          Fact  Same;
    Cluster             "objects.kernels.cluster"                      Map,              Nothing LaunchBounds _          Fact  Same;
    ClusterShape        "objects.kernels.cluster.shape"                Value,            Nothing LaunchBounds _          Fact  Same;
    ExplicitCluster     "objects.kernels.cluster.explicit"             Value,            Unknown LaunchBounds _          Fact  Same;
    MaxClusterRank      "objects.kernels.cluster.max_rank"             Value,            Nothing LaunchBounds _          Fact  Same;
    BlocksAreClusters   "objects.kernels.cluster.blocks_are_clusters"  Value,            Unknown LaunchBounds _          Fact  Same;
}

pub(crate) struct Row {
    field: Field,
    pub path: &'static str,
    pub form: Form,
    pub null: Null,
    pub topic: Topic,
    /// The lowest level that demands the field.
    pub level: Option<Level>,
    pub role: Role,
    pub controls: Controls,
}

/// What a field holds: how two values are equal, or how the items of two lists pair.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Value,
    /// A target, in either spelling.
    Architecture,
    /// A target that keeps its spelling, unless the object is a cubin, which has none.
    AsInPtx,
    Map,
    /// A list of maps whose order counts.
    InOrder,
    /// A list of maps in any order, told apart by this field.
    By(Field),
}

/// What it says that a field's right value is null.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Null {
    /// There is none, which is a fact.
    Nothing,
    /// The input does not determine it, so there is no fact to give.
    Unknown,
}

/// What a field is to the score of another reader.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Fact,
    /// `complete` or `partial`. It can be wrong, and is no fact.
    Claim,
    /// The analyser's own codes and wording, which are not scored.
    Own,
}

/// Whether a case's fixtures must agree in a field that `differ_only_in` does not name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Controls {
    Same,
    /// It changes with any byte, or is newer than cases that users have stored.
    Varies,
}

named_enum! {
    /// What a fact is about.
    Topic {
        /// Which entries there are, and their headers.
        Entries = "entries",
        /// The targets of entries and of cubins.
        Targets = "targets",
        /// The digests of the unpacked payloads.
        Payloads = "payloads",
        /// A cubin's ELF header and notes.
        ElfHeaders = "elf_headers",
        /// Which kernels and device functions there are, and their linkage.
        Kernels = "kernels",
        /// What `-res-usage` prints.
        Resources = "resources",
        /// Each parameter, and their number and total size.
        Parameters = "parameters",
        /// Limits on threads and registers, clusters and barriers.
        LaunchBounds = "launch_bounds",
    }
}

named_enum! {
    /// How much a reader gets right on every valid fixture. Each level includes those before it.
    Level {
        /// Each object's kind and target.
        Entries = "entries",
        /// Kernel names.
        Kernels = "kernels",
        /// `parameter_bytes`, and each parameter's ordinal, offset and size.
        Parameters = "parameters",
        /// Registers, shared, stack and local bytes, and launch bounds.
        Resources = "resources",
        /// Coverage claims, with nothing concealed on a fixture of any class.
        Full = "full",
    }
}

/// Each field's parent and its key there.
static PARENTS: LazyLock<Vec<(Field, &str)>> = LazyLock::new(|| {
    let parent = |field: Field| {
        let path = field.row().path;
        let (outer, key) = path.rsplit_once('.').unwrap_or(("", path));
        (Field::named(outer).unwrap_or(Field::Report), key)
    };
    Field::all().map(parent).collect()
});

impl Field {
    /// Every field, after the report as a whole.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.field)
    }

    pub fn named(path: &str) -> Option<Self> {
        Self::all().skip(1).find(|field| field.row().path == path)
    }

    pub fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }

    pub fn key(self) -> &'static str {
        PARENTS[self as usize].1
    }

    pub fn child(self, key: &str) -> Option<Self> {
        let position = PARENTS[1..].iter().position(|row| *row == (self, key))?;
        Some(TABLE[position + 1].field)
    }

    pub fn is_list(self) -> bool {
        matches!(self.row().form, Form::InOrder | Form::By(_))
    }

    /// This field and those around it, from the inside out.
    pub fn outwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |field| Some(PARENTS[*field as usize].0))
            .take_while(|field| *field != Self::Report)
    }

    pub fn is_within(self, outer: Self) -> bool {
        self.outwards().any(|field| field == outer)
    }

    /// Its values in a report, from every item of the lists on the way.
    pub fn values(self, report: &Value) -> Vec<&Value> {
        if self == Self::Report {
            return vec![report];
        }
        let parents = PARENTS[self as usize].0.values(report).into_iter();
        let maps = parents.flat_map(|parent| match parent {
            Value::Array(items) => items.as_slice(),
            map => std::slice::from_ref(map),
        });
        maps.filter_map(|map| map.get(self.key())).collect()
    }

    /// Whether any of its values in a report is this text.
    pub fn has(self, report: &Value, text: &str) -> bool {
        self.values(report).iter().any(|value| **value == text)
    }
}

impl std::fmt::Display for Field {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(self.row().path)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// Enters each field inside `schema` as `map`, `list` or `value`.
    fn enter(path: &str, schema: &Value, root: &Value, forms: &mut BTreeMap<String, &str>) {
        let target = (schema["$ref"].as_str()).and_then(|name| root.pointer(&name[1..]));
        let alternatives = schema["anyOf"].as_array().into_iter().flatten();
        for inner in alternatives.chain(target).chain(schema.get("items")) {
            enter(path, inner, root, forms);
        }
        for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
            forms.insert(path.to_owned(), "map");
            let path = format!("{path}.{key}").trim_start_matches('.').to_owned();
            forms.insert(path.clone(), "value");
            enter(&path, inner, root, forms);
        }
        if schema.get("items").is_some() && forms[path] == "map" {
            forms.insert(path.to_owned(), "list");
        }
    }

    #[test]
    fn the_table_has_each_field_of_the_schema_and_no_other() {
        let (schema, mut forms) = (crate::report::json_schema(), BTreeMap::new());
        enter("", &schema, &schema, &mut forms);
        for Row { field, path, .. } in TABLE {
            let form = match field.row().form {
                Form::Map => "map",
                _ if field.is_list() => "list",
                _ => "value",
            };
            assert_eq!(forms.remove(*path), Some(form), "{path}");
        }
        assert!(forms.is_empty(), "add rows for {forms:?}");
    }
}
