//! Makes a module as small and plain as it can be while it still shows a disagreement.

use super::model::{
    Element, Item, ItemKind, Kernel, Linkage, Linking, Mode, Module, Parameter, ParameterKind,
    Wrapper,
};
use super::trial::Disagreement;

/// Returns a module that no single step simplifies further, with its disagreement.
pub fn shrink(
    mut module: Module,
    mut shown: Disagreement,
    disagreements: impl Fn(&Module) -> anyhow::Result<Vec<Disagreement>>,
) -> anyhow::Result<(Module, Disagreement)> {
    // Going on from the step that worked, round and round, spares retrying all that failed.
    let (mut candidates, mut next, mut failures) = (simpler_modules(&module), 0, 0);
    while failures < candidates.len() {
        next %= candidates.len();
        let found = disagreements(&candidates[next])?;
        if let Some(same) = found.into_iter().find(|other| other.is_like(&shown)) {
            (module, shown) = (candidates.swap_remove(next), same);
            (candidates, failures) = (simpler_modules(&module), 0);
        } else {
            (next, failures) = (next + 1, failures + 1);
        }
    }
    Ok((module, shown))
}

/// Copies of a value, each changed in one way.
struct Variants<'a, T> {
    original: &'a T,
    all: Vec<T>,
}

impl<'a, T: Clone + PartialEq> Variants<'a, T> {
    fn of(original: &'a T) -> Self {
        let all = Vec::new();
        Self { original, all }
    }

    fn add(&mut self, change: impl FnOnce(&mut T)) {
        let mut copy = self.original.clone();
        change(&mut copy);
        if copy != *self.original {
            self.all.push(copy);
        }
    }
}

fn simpler_modules(module: &Module) -> Vec<Module> {
    let mut variants = Variants::of(module);
    for items in simpler_lists(&module.items, simpler_items) {
        variants.add(|it| it.items = items);
    }
    variants.add(|it| it.header.noise = None);
    variants.add(|it| it.header.overridden = None);
    variants.add(|it| it.header.says_compute = false);
    variants.add(|it| it.header.independent_textures = false);
    variants.add(|it| it.linking = Linking::WholeProgram);
    variants.add(|it| it.packing.wrapper = Wrapper::None);
    variants.add(|it| it.packing.grouped = false);
    variants.add(|it| it.packing.compress_all = false);
    variants.add(|it| it.packing.mode = Mode::None);
    variants.add(|it| it.packing.identifier = None);
    for entries in simpler_lists(&module.packing.entries, |_| Vec::new()) {
        variants.add(|it| it.packing.entries = entries);
    }
    // A step that makes the module invalid in another way is refused by a producer.
    variants.all.retain(|it| {
        let is_ambiguous = it.kernels().any(|(_, k)| k.looks_damaged());
        !is_ambiguous && !it.packing.entries.is_empty()
    });
    variants.all
}

/// The list without a half, without one item, and with one item simpler.
fn simpler_lists<T: Clone>(list: &[T], simpler: impl Fn(&T) -> Vec<T>) -> Vec<Vec<T>> {
    let mut lists = Vec::new();
    if list.len() > 3 {
        let (front, back) = list.split_at(list.len() / 2);
        lists.extend([front.to_vec(), back.to_vec()]);
    }
    let replaced = |index, item: &[T]| [&list[..index], item, &list[index + 1..]].concat();
    lists.extend((0..list.len()).map(|index| replaced(index, &[])));
    for (index, item) in list.iter().enumerate() {
        lists.extend(
            simpler(item)
                .into_iter()
                .map(|item| replaced(index, &[item])),
        );
    }
    lists
}

fn simpler_items(item: &Item) -> Vec<Item> {
    let mut variants = Variants::of(item);
    variants.add(|it| it.noise = None);
    variants.add(|it| it.linkage = Linkage::Local);
    if let ItemKind::Kernel(kernel) = &item.kind {
        for kernel in simpler_kernels(kernel) {
            variants.add(|it| it.kind = ItemKind::Kernel(kernel));
        }
    }
    variants.all
}

fn simpler_kernels(kernel: &Kernel) -> Vec<Kernel> {
    let mut variants = Variants::of(kernel);
    variants.add(|it| it.prototype = None);
    for statements in simpler_lists(&kernel.statements, |_| Vec::new()) {
        variants.add(|it| it.statements = statements);
    }
    for directives in simpler_lists(&kernel.directives, |_| Vec::new()) {
        variants.add(|it| it.directives = directives);
    }
    // One array of the same size keeps what depends on the total alone.
    if kernel.parameters.len() > 1 {
        let merged = ParameterKind::Array {
            element: Element::BYTE,
            lanes: 1,
            count: super::layout::nominal_bytes(&kernel.parameters).max(1),
        };
        variants.add(|it| it.parameters = vec![Parameter::plain(merged)]);
    }
    for parameters in simpler_lists(&kernel.parameters, simpler_parameters) {
        variants.add(|it| it.parameters = parameters);
    }
    variants.all
}

fn simpler_parameters(parameter: &Parameter) -> Vec<Parameter> {
    let mut variants = Variants::of(parameter);
    variants.add(|it| it.kind = ParameterKind::Scalar(Element::BYTE));
    variants.add(|it| it.is_hidden = false);
    for alignments in simpler_lists(&parameter.alignments, |_| Vec::new()) {
        variants.add(|it| it.alignments = alignments);
    }
    if let ParameterKind::Array {
        element,
        lanes,
        count,
    } = parameter.kind
    {
        let cuts = (1..=count.ilog2()).map(|halvings| count >> halvings);
        for count in cuts.map(|cut| count - cut) {
            variants.add(|it| {
                it.kind = ParameterKind::Array {
                    element,
                    lanes,
                    count,
                }
            });
        }
    }
    variants.all
}
