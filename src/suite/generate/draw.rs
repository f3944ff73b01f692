//! Draws random modules that ptxas accepts.

use super::extremes;
use super::layout::{LARGE_LIMIT, SMALL_LIMIT, nominal_bytes, nominal_ends};
use super::model::{
    Directive, Element, Header, Item, ItemKind, Kernel, Linkage, Linking, Mode, Module, Noise,
    Packing, Parameter, ParameterKind, Payload, Prototype, Statement, Word,
};
use super::random::Random;
use super::toolchains::{
    Arch, BODY_PARAMETERS, LEAST_SHARED_BYTES, ON_DEMAND_PACKERS, ON_DEMAND_PTXAS, PACKERS, PTXAS,
    Packer, Ptxas, isa_versions,
};
use crate::report::Format;

/// For so many modules in a row, one on-demand ptxas and one such packer join the others.
const TURN_MODULES: u64 = 250;

/// The limit on parameters for the targets of PTX 1.3.
const OLDEST_LIMIT: u32 = 256;

/// Well below the total from which a cubin cannot show that it has hidden parameters.
const HIDDEN_LIMIT: u32 = 3000;

const REFERENCES: [(&str, &str); 3] = [
    (".texref", "texture"),
    (".surfref", "surface"),
    (".samplerref", "sampler"),
];

const MEMORY_SPACES: [(&str, &str); 5] = [
    ("", "generic"),
    (".global", "global"),
    (".shared", "shared"),
    (".const", "const"),
    (".local", "local"),
];

const NAME_STARTS: [&str; 9] = [
    "k", "kernel_", "$", "%k", "_Z1k", "__", "entry", "sm_", "a$b$",
];

const ELEMENTS: [Element; 15] = [
    Element::BYTE,
    Element::new(".u8", 1),
    Element::new(".s8", 1),
    Element::new(".b16", 2),
    Element::new(".u16", 2),
    Element::new(".s16", 2),
    Element::new(".f16", 2),
    Element::new(".b32", 4),
    Element::new(".u32", 4),
    Element::new(".s32", 4),
    Element::new(".f32", 4),
    Element::new(".b64", 8),
    Element::new(".u64", 8),
    Element::new(".s64", 8),
    Element::new(".f64", 8),
];

/// No string ends in a backslash, which nvFatbin takes for an escape although PTX has none.
const MODULE_DECOYS: [&str; 14] = [
    ".extern .func ( .reg .u32 r ) NAME ( .reg .u32 p )",
    ".extern .global .u32 NAME ; .visible .global .u32 NAME ;",
    ".attribute ( .managed ) .global .u32 NAME ;",
    ".align 8 .global .u32 NAME < 2 > , NAME_last ;",
    ".file INDEX \"NAME.cu\" , 1339013327 , 64118",
    ".extern .entry NAME ( .param .u32 p ) ;",
    ".extern .entry NAME ( .param .align 64 .b8 p [ 8 ] ) ;",
    ".extern .func ( .param .b32 r ) NAME ( .param .b64 p ) ;",
    ".global .align 4 .u32 NAME [ 2 ] [ 2 ] = { { 1 , 2 } , { 3 , 4 } } ;",
    ".visible .global .f32 NAME = 0f3F800000 ;",
    ".const .b8 NAME [ ] = { 123 , 125 } ;",
    ".pragma \"nounroll\" ;",
    ".file INDEX \"/*.entry//NAME(){\"",
    ".file INDEX \"C:\\NAME\\a.cu\"",
];

const EXTERNALS: [&str; 3] = [
    ".extern .global .u32 NAME ;",
    ".extern .const .align 4 .b8 NAME [ ] ;",
    ".extern .func NAME ( ) ; .visible .global .u64 NAME_table [ 1 ] = { NAME } ;",
];

const METADATA: &str = ".metadata_section { .metadata 0 { \"}\" , \".entry\" } }";

/// None has a comment or an odd quote, which the packers would take for PTX's own.
const SOURCES: [&str; 3] = [
    ".visible .entry ghost(.param .u64 p) { ret; }",
    "} }\nx .source_end\n.source_end x",
    "entry @k(%a: tile<ptr<f32>>) {",
];

const BODY_DECOYS: [&str; 5] = [
    "{ .extern .func unused ( ) ; }",
    "{ { } }",
    "{ .param .b64 argument ; }",
    "{ .reg .b32 lo , hi ; .reg .b64 both ; mov.b64 { lo , hi } , both ; }",
    ".pragma \"nounroll\" ;",
];

/// Module number `index` of a seed. If `inputs` has some of [`Packing::FORMATS`], it is packed in
/// one of those. All else is the same for any `inputs`.
pub fn module(seed: u64, index: u64, inputs: &[Format]) -> Module {
    let random = &mut Random::numbered(seed, index);
    let turn = seed.wrapping_add(index / TURN_MODULES);
    let ptxas = random.pick(PTXAS.iter().chain([in_turn(&ON_DEMAND_PTXAS, turn)]));
    let real = random.pick(ptxas.architectures());
    let header = match random.one_in(25) {
        true => oldest_header(random),
        false => header(random, ptxas, real),
    };
    let count = if random.one_in(50) {
        0
    } else {
        random.within(1..=5)
    };
    let items = Vec::from_iter((0..count).map(|i| item(random, &header, i)));
    let is_external = |item: &Item| matches!(item.kind, ItemKind::External(_));
    let linking = match random.within(1..=4) {
        _ if header.has_body_parameters() => Linking::WholeProgram,
        _ if items.iter().any(is_external) => Linking::Relocatable,
        1 => Linking::Relocatable,
        2 if ptxas.has_linker() => Linking::Linked,
        _ => Linking::WholeProgram,
    };
    let packers = PACKERS.iter().chain([in_turn(&ON_DEMAND_PACKERS, turn)]);
    let packer = random.pick(packers.filter(|packer| packer.knows(real)));
    let packing = packing(random, &header, packer, inputs);
    let mut module = Module {
        header,
        items,
        ptxas,
        real,
        linking,
        packing,
    };
    extremes::stretch(random, &mut module);
    module
}

fn in_turn<T>(releases: &[T], turn: u64) -> &T {
    &releases[(turn % releases.len() as u64) as usize]
}

fn noise(random: &mut Random) -> Noise {
    (!random.one_in(4)).then(|| random.bits())
}

fn header(random: &mut Random, ptxas: &Ptxas, real: Arch) -> Header {
    let older = |random: &mut Random, than: Arch| {
        let common = [50, 60, 70, 75, 80, 90].into_iter();
        Arch::plain(random.pick(common.filter(|&number| number <= than.number)))
    };
    let target = random
        .maybe(3, |random| older(random, real))
        .unwrap_or(real);
    let possible = target.first_isa()..=ptxas.last_isa;
    let isa = random.maybe(2, |r| {
        r.pick(isa_versions().filter(|v| possible.contains(v)))
    });
    Header {
        isa: isa.unwrap_or(ptxas.last_isa),
        target,
        says_compute: random.one_in(3),
        overridden: random.maybe(6, |random| older(random, target)),
        independent_textures: random.one_in(6),
        has_address_size: !random.one_in(8),
        noise: noise(random),
    }
}

fn oldest_header(random: &mut Random) -> Header {
    Header {
        isa: BODY_PARAMETERS,
        target: Arch::plain(13),
        says_compute: random.one_in(3),
        overridden: None,
        independent_textures: false,
        has_address_size: false,
        noise: noise(random),
    }
}

pub fn item(random: &mut Random, header: &Header, index: u32) -> Item {
    let kind = match random.within(1..=16) {
        _ if header.has_body_parameters() => ItemKind::Kernel(oldest_kernel(random)),
        1..=3 => ItemKind::Decoy(random.pick(MODULE_DECOYS)),
        4 | 5 => function(random, header),
        6 => ItemKind::External(random.pick(EXTERNALS)),
        // A module may have one of each.
        7..=9 if index == 0 && header.allows(94, 0) => ItemKind::Source(random.pick(SOURCES)),
        7 | 8 if index == 1 => ItemKind::Decoy(METADATA),
        _ => ItemKind::Kernel(kernel(random, header)),
    };
    let linkage = random.pick([Linkage::Local, Linkage::Global, Linkage::Weak]);
    Item {
        stem: Word::plain(random.pick(NAME_STARTS)),
        number: index,
        linkage: if header.has_body_parameters() {
            Linkage::Local
        } else {
            linkage
        },
        kind,
        noise: noise(random),
    }
}

fn function(random: &mut Random, header: &Header) -> ItemKind {
    let mut directives = vec![""];
    directives.extend((header.allows(90, 80)).then_some(".abi_preserve 8 .abi_preserve_control 2"));
    let has_semicolon = random.one_in(2);
    ItemKind::Function {
        results: random.pick(["", "( .param .b32 r )", "( .reg .u64 r )"]),
        parameters: random.pick(["", "( )", "( .reg .u32 p , .param .align 32 .b8 q [ 9 ] )"]),
        directives: random.pick(directives),
        prototype: prototype(random, has_semicolon),
    }
}

fn prototype(random: &mut Random, has_semicolon: bool) -> Option<Prototype> {
    random.maybe(4, |random| Prototype {
        has_semicolon,
        alone_has_linkage: random.one_in(2),
    })
}

fn oldest_kernel(random: &mut Random) -> Kernel {
    let mut parameters = random.several(0..=6, |random| {
        let element = random.pick(ELEMENTS);
        let count = random.maybe(3, |random| random.within(1..=9));
        let kind = count.map_or(ParameterKind::Scalar(element), |count| {
            array(element, count)
        });
        let alignments = random.several(0..=1, |random| 1 << random.within(0..=4));
        Parameter::aligned(kind, alignments)
    });
    fit(&mut parameters, OLDEST_LIMIT);
    Kernel {
        parameters,
        ..Kernel::default()
    }
}

fn kernel(random: &mut Random, header: &Header) -> Kernel {
    let statements = [
        random.maybe(4, |random| {
            Statement::Shared(random.within(LEAST_SHARED_BYTES..=40_000))
        }),
        random.maybe(4, |random| Statement::Barrier(random.within(0..=15))),
        random.maybe(2, |random| Statement::Decoy(random.pick(BODY_DECOYS))),
    ];
    let mut kernel = Kernel {
        parameters: parameters(random, header),
        directives: directives(random, header),
        statements: statements.into_iter().flatten().collect(),
        prototype: prototype(random, true),
    };
    if header.allows(88, 0) && random.one_in(4) {
        fit(&mut kernel.parameters, HIDDEN_LIMIT);
        for parameter in &mut kernel.parameters {
            parameter.is_hidden = !parameter.is_reference() && random.one_in(3);
        }
    }
    while kernel.looks_damaged() {
        kernel.parameters.pop();
    }
    kernel
}

/// The most bytes of parameters that a kernel may have.
pub fn parameter_limit(header: &Header) -> u32 {
    if header.allows(81, 70) {
        LARGE_LIMIT
    } else {
        SMALL_LIMIT
    }
}

fn parameters(random: &mut Random, header: &Header) -> Vec<Parameter> {
    let most = random.pick([1, 4, 4, 8, 8, 40]);
    let most_aligned = if random.one_in(6) { 8 } else { 4 };
    let mut parameters = random.several(0..=most, |random| {
        let kind = parameter_kind(random, header);
        let count = random.pick([0, 0, 0, 1, 1, 2]);
        let alignment = |random: &mut Random| 1 << random.within(0..=most_aligned);
        let alignments = random.several(count..=count, alignment);
        Parameter::aligned(kind, alignments)
    });
    let limit = parameter_limit(header);
    fit(&mut parameters, limit);
    if random.one_in(4) {
        // The record's version changes past 4,352 bytes, and V1's size has 14 bits.
        let totals = [4096, SMALL_LIMIT, SMALL_LIMIT + 1, 16_384, LARGE_LIMIT];
        let total = random.pick(totals.into_iter().filter(|&total| total <= limit));
        if let missing @ 1.. = total.saturating_sub(nominal_bytes(&parameters)) {
            parameters.push(Parameter::plain(array(Element::BYTE, missing)));
        }
    }
    parameters
}

pub fn fit(parameters: &mut Vec<Parameter>, limit: u32) {
    let fitting = nominal_ends(parameters)
        .take_while(|&end| end <= limit)
        .count();
    parameters.truncate(fitting);
}

fn parameter_kind(random: &mut Random, header: &Header) -> ParameterKind {
    let element = match random.one_in(12) && header.allows(83, 70) {
        true => Element::new(".b128", 16),
        false => random.pick(ELEMENTS),
    };
    match random.within(1..=16) {
        1..=6 => ParameterKind::Scalar(element),
        7..=9 => {
            let most = random.pick([4, 40, 40, 3000]);
            array(element, random.within(1..=most))
        }
        10 if header.allows(42, 53) => array(Element::new(".f16x2", 4), random.within(1..=5)),
        10 | 11 => ParameterKind::Array {
            element,
            lanes: random.pick([1, 2, 4].into_iter().filter(|n| n * element.bytes <= 16)),
            count: random.within(1..=5),
        },
        12..=15 => {
            let (directive, space) = match random.one_in(5) && header.allows(43, 0) {
                true => random.pick(REFERENCES),
                false => random.pick(MEMORY_SPACES),
            };
            ParameterKind::Pointer {
                directive,
                space,
                pointee_alignment: random.maybe(2, |random| 1 << random.within(0..=8)),
            }
        }
        _ => {
            let allowed = if header.independent_textures { 3 } else { 2 };
            let (directive, space) = *random.pick(&REFERENCES[..allowed]);
            ParameterKind::Reference { directive, space }
        }
    }
}

fn array(element: Element, count: u32) -> ParameterKind {
    ParameterKind::Array {
        element,
        lanes: 1,
        count,
    }
}

fn directives(random: &mut Random, header: &Header) -> Vec<Directive> {
    let shape = |random: &mut Random, most| random.several(1..=3, |r| r.within(1..=most));
    let mut all = match random.within(1..=8) {
        1 => vec![Directive::MaxThreads(shape(random, 8))],
        2 => vec![Directive::RequiredThreads(shape(random, 8))],
        3 => vec![Directive::MaxRegisters(random.within(32..=255))],
        4 => vec![
            Directive::MaxThreads(shape(random, 8)),
            Directive::MinBlocks(random.within(1..=2)),
        ],
        _ => Vec::new(),
    };
    if header.allows(78, 90) {
        let has_block = matches!(all[..], [Directive::RequiredThreads(_)]);
        if random.one_in(3) {
            all.push(Directive::ClusterShape(shape(random, 2)));
            all.extend(
                (has_block && header.allows(90, 90)).then_some(Directive::BlocksAreClusters),
            );
        } else {
            all.extend(random.maybe(4, |random| Directive::MaxClusterRank(random.within(1..=8))));
        }
        all.extend(random.maybe(4, |_| Directive::ExplicitCluster));
    }
    all.extend(random.maybe(6, |_| Directive::Decoy(".pragma \"nounroll\" ;")));
    if header.allows(94, 0) {
        all.extend(random.maybe(4, |_| Directive::Decoy(".language \"ptx\" , 3")));
    }
    let first = random.within(0..=all.len() as u32);
    all.rotate_left(first as usize);
    all
}

fn packing(
    random: &mut Random,
    header: &Header,
    packer: &'static Packer,
    inputs: &[Format],
) -> Packing {
    let mut entries = vec![Payload::Cubin];
    // cuobjdump refuses a whole file for one entry of an architecture that it has dropped.
    if !header.has_body_parameters() {
        entries.insert(random.pick([0, 1]), Payload::Ptx);
        entries.extend(random.maybe(6, |random| random.pick([Payload::Ptx, Payload::Cubin])));
    }
    let mut modes = vec![Mode::None, Mode::Default];
    if packer.has_modes() {
        modes.extend([Mode::Speed, Mode::Balance, Mode::Size]);
    }
    let mode = random.pick(modes);
    // Before there were modes, these options undid `-compress=false`.
    let may_force = mode != Mode::None || packer.has_modes();
    let identifiers = ["k", "kernels.cu", "sixteen_letters_"];
    let options = random.maybe(4, |random| random.pick(["-O3", "-c -maxrregcount=32 "]));
    Packing {
        packer,
        entries,
        mode,
        compress_all: random.one_in(2) && may_force,
        grouped: random.one_in(3) && packer.has_groups() && mode != Mode::None,
        is_debug: random.one_in(8) && may_force,
        identifier: random.maybe(2, |random| Word::plain(random.pick(identifiers))),
        options: options.filter(|_| packer.is_library()).map(Word::plain),
        containers: if random.one_in(12) { 2 } else { 1 },
        format: format(random, inputs),
        padding: 0,
    }
}

fn format(random: &mut Random, inputs: &[Format]) -> Format {
    let weighted = Packing::FORMATS.into_iter().flat_map(|format| {
        let weight = match format {
            Format::Fatbin => 16,
            Format::Elf | Format::Archive => 8,
            _ => 1,
        };
        std::iter::repeat_n(format, weight)
    });
    let is_free = !Packing::FORMATS.iter().any(|it| inputs.contains(it));
    random.pick(weighted.filter(|format| is_free || inputs.contains(format)))
}
