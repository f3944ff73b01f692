//! Stretches an ordinary module: large values, long texts and long lists.
//!
//! Values cost nothing to build, so any number of them may be large at once. Texts and lists do, so
//! one module in ten has a long one, and none has two.

use super::draw;
use super::model::{
    Directive, Element, Header, Item, ItemKind, Kernel, Linkage, Linking, Module, Packing,
    Parameter, ParameterKind, Statement, Word,
};
use super::random::Random;
use super::toolchains::LEAST_SHARED_BYTES;

/// What ptxas allows a kernel in a whole program, and what CUDA 13 allows on sm_90a. It does not
/// check a relocatable one.
const SHARED_BYTES: u32 = 49_152;
const SM_90A_SHARED_BYTES: u32 = 232_448;
const UNCHECKED_SHARED_BYTES: u32 = 1 << 30;
/// ptxas needs memory and time for each byte of a stack, and older releases twenty times as much.
const STACK_WORDS: u32 = 1 << 24;
const OLD_STACK_WORDS: u32 = 1 << 19;
/// With the other variables, a section of them stays below 4 GiB and a bank below 64 KiB.
const GLOBAL_BYTES: u32 = i32::MAX as u32;
const CONSTANT_BYTES: u32 = 65_000;
/// A record's length has 16 bits.
const BRANCH_TARGETS: u32 = 16_000;
/// ptxas does not check bounds against any GPU.
const BOUND: u32 = i32::MAX as u32;
/// Twice what 16 bits hold, and short enough to be one argument of fatbinary.
const LETTERS: u32 = 131_000;

/// ptxas before 12.9 crashes on longer names: 12.4 on a kernel's of 60,000 letters.
const OLD_NAME_LETTERS: u32 = 20_000;

pub fn stretch(random: &mut Random, module: &mut Module) {
    for item in &mut module.items {
        if random.one_in(6) {
            lengthen(random, &mut item.stem, 600);
        }
    }
    stretch_packing(random, &mut module.packing);
    // PTX 1.3 has none of the other features.
    if module.header.has_body_parameters() {
        return;
    }
    let shared_limit = match module.linking {
        Linking::Relocatable => UNCHECKED_SHARED_BYTES,
        Linking::WholeProgram
            if module.header.target.to_string() == "90a" && module.ptxas.toolkit >= 130 =>
        {
            SM_90A_SHARED_BYTES
        }
        _ => SHARED_BYTES,
    };
    let stack_limit = if module.ptxas.toolkit >= 134 {
        STACK_WORDS
    } else {
        OLD_STACK_WORDS
    };
    for kernel in kernels(&mut module.items) {
        stretch_values(random, kernel, shared_limit, stack_limit);
    }
    if random.one_in(8) {
        add(module, ItemKind::Global(random.wide(GLOBAL_BYTES)));
    }
    if random.one_in(8) {
        add(module, ItemKind::Constant(random.wide(CONSTANT_BYTES)));
    }
    if random.one_in(10) {
        stretch_one_length(random, module);
    }
    if module.ptxas.toolkit < 129 {
        for Item { stem, .. } in &mut module.items {
            stem.letters = stem.letters.min(OLD_NAME_LETTERS);
        }
    }
}

fn kernels(items: &mut [Item]) -> impl Iterator<Item = &mut Kernel> {
    items.iter_mut().filter_map(|item| match &mut item.kind {
        ItemKind::Kernel(kernel) => Some(kernel),
        _ => None,
    })
}

fn lengthen(random: &mut Random, word: &mut Word, most: u32) {
    word.letters = random.wide(most);
    word.period = random.wide(word.letters * 2);
}

fn long_word(random: &mut Random, most: u32) -> Word {
    let mut word = Word::plain("k");
    lengthen(random, &mut word, most);
    word
}

/// Puts an item before all others, so that they lie behind its bytes.
fn add(module: &mut Module, kind: ItemKind) -> &mut Item {
    let item = Item {
        stem: Word::plain("v"),
        number: module.items.len() as u32,
        linkage: Linkage::Local,
        kind,
        noise: None,
    };
    module.items.insert(0, item);
    &mut module.items[0]
}

fn stretch_packing(random: &mut Random, packing: &mut Packing) {
    for word in (packing.identifier.iter_mut()).chain(&mut packing.options) {
        if random.one_in(4) {
            lengthen(random, word, 600);
        }
    }
    if random.one_in(4) {
        packing.padding = random.wide(1 << 17);
    }
}

fn stretch_values(random: &mut Random, kernel: &mut Kernel, shared_limit: u32, stack_limit: u32) {
    for directive in &mut kernel.directives {
        match directive {
            _ if !random.one_in(3) => {}
            Directive::MaxThreads(shape)
            | Directive::RequiredThreads(shape)
            | Directive::ClusterShape(shape) => {
                let most = random.pick([1024, BOUND]);
                shape.fill_with(|| random.wide(most));
            }
            Directive::MinBlocks(count) | Directive::MaxClusterRank(count) => {
                *count = random.wide(BOUND);
            }
            _ => {}
        }
    }
    for statement in &mut kernel.statements {
        if let (Statement::Shared(bytes), true) = (statement, random.one_in(2)) {
            *bytes = random.wide(shared_limit).max(LEAST_SHARED_BYTES);
        }
    }
    for parameter in &mut kernel.parameters {
        if let ParameterKind::Pointer {
            pointee_alignment: Some(alignment),
            ..
        } = &mut parameter.kind
            && random.one_in(6)
        {
            *alignment = 1 << random.within(9..=31);
        }
    }
    // ptxas keeps a smaller array in registers.
    let stack = random.maybe(8, |random| random.wide(stack_limit).max(3));
    kernel.statements.extend(stack.map(Statement::Stack));
    let live = random.maybe(25, |random| random.within(1..=270));
    kernel.statements.extend(live.map(Statement::LiveValues));
}

fn stretch_one_length(random: &mut Random, module: &mut Module) {
    let (header, packing) = (&module.header, &mut module.packing);
    let parameters = kernels(&mut module.items).map(|it| it.parameters.len() as u32 + 4);
    // Each entry repeats the module, so a larger module gets fewer.
    let most_entries = 12_000 / parameters.sum::<u32>().max(8);
    let last_kernel = kernels(&mut module.items).last();
    match (random.within(1..=16), last_kernel) {
        (1 | 2, Some(kernel)) => many_parameters(random, header, kernel),
        (3, Some(kernel)) => kernel.statements.push(Statement::Exits(random.wide(600))),
        (4, Some(kernel)) => kernel.statements.push(Statement::Blocks(random.wide(600))),
        (5, Some(kernel)) if header.allows(60, 0) => {
            let table = Statement::BranchTable(random.wide(BRANCH_TARGETS));
            kernel.statements.push(table);
        }
        (6 | 7, _) => many_items(random, module),
        (8, _) => {
            let kinds = packing.entries.clone();
            let more = (0..random.wide(most_entries)).map(|_| *random.pick(&kinds));
            packing.entries.extend(more);
        }
        (9, _) => packing.containers = random.wide(most_entries / 3),
        (10, _) => packing.padding = random.wide(1 << 21),
        (11, _) => {
            for word in (packing.identifier.iter_mut()).chain(&mut packing.options) {
                lengthen(random, word, LETTERS);
            }
        }
        (12, _) => drop(add(module, ItemKind::Comment(long_word(random, LETTERS)))),
        (13, _) => drop(add(module, ItemKind::Table(long_word(random, LETTERS)))),
        // cuobjdump takes seconds to print a megabyte of data, and no time for a name.
        (14, _) => add(module, ItemKind::Global(1)).stem = long_word(random, 1 << 21),
        // The names differ only at their ends, so a reader that cuts them mixes them up.
        _ => {
            let stem = long_word(random, LETTERS);
            module.items.iter_mut().for_each(|item| item.stem = stem);
        }
    }
}

fn many_parameters(random: &mut Random, header: &Header, kernel: &mut Kernel) {
    let elements = [Element::BYTE, Element::BYTE, Element::new(".u16", 2)];
    let count = random.wide(10_000);
    let scalar = |_| Parameter::plain(ParameterKind::Scalar(random.pick(elements)));
    kernel.parameters = (0..count).map(scalar).collect();
    draw::fit(&mut kernel.parameters, draw::parameter_limit(header));
}

fn many_items(random: &mut Random, module: &mut Module) {
    let first = module.items.len() as u32;
    for number in first..first + random.wide(600) {
        let mut item = draw::item(random, &module.header, number);
        // A decoy's `k1<2>` declares `k10`, and `sm_80` is no name.
        item.stem = Word::plain("m");
        if let ItemKind::Kernel(kernel) = &mut item.kind {
            kernel.parameters.truncate(3);
            if kernel.looks_damaged() {
                kernel.parameters.clear();
            }
        }
        if matches!(item.kind, ItemKind::Kernel(_) | ItemKind::Function { .. }) {
            module.items.push(item);
        }
    }
}
