//! Makes a module as small and plain as it can be while it still shows a disagreement.

use std::ops::Range;
use std::time::Instant;

use super::layout::nominal_bytes;
use super::model::{
    Directive, Element, Form, Item, ItemKind, Kernel, Linkage, Linking, Mode, Module, Packing,
    Parameter, ParameterKind, Statement, Word,
};
use super::toolchains::{Arch, Isa, LEAST_SHARED_BYTES, PACKERS, PTXAS};
use crate::report::Format;

/// What nearly every release of ptxas takes.
const PLAIN_ARCH: Arch = Arch::plain(80);
const PLAIN_ISA: Isa = 77;

/// A longer list is cut in no more pieces than this, and its items change only all at once.
const SHORT_LIST: usize = 16;

/// Takes each step that `still_fails` allows, and says whether none was left by the deadline. A
/// step that makes the module invalid is refused by a producer, which is another failure.
pub fn shrink(
    module: &mut Module,
    form: Form,
    deadline: Instant,
    mut still_fails: impl FnMut(&Module) -> bool,
) -> bool {
    // Going on from the step that worked, round and round, spares retrying all that failed.
    let (mut next, mut last_taken, mut has_wrapped) = (0, usize::MAX, false);
    while !(has_wrapped && next >= last_taken) {
        let Some(simpler) = after_step(module, form, next) else {
            if has_wrapped || last_taken == usize::MAX {
                break;
            }
            (next, has_wrapped) = (0, true);
            continue;
        };
        if Instant::now() >= deadline {
            return false;
        }
        let is_ambiguous = simpler.kernels().any(|(_, kernel)| kernel.looks_damaged());
        if !is_ambiguous && !simpler.packing.entries.is_empty() && still_fails(&simpler) {
            (*module, last_taken, has_wrapped) = (simpler, next, false);
        } else {
            next += 1;
        }
    }
    true
}

/// The module after one of the steps that it offers, or `None` if it has fewer.
fn after_step(module: &Module, form: Form, number: usize) -> Option<Module> {
    let (mut simpler, mut steps) = (module.clone(), Steps(Some(number)));
    steps.module(&mut simpler);
    match form {
        Form::Packed => steps.packing(&mut simpler.packing),
        // The text suits its packer.
        _ => steps.set(&mut simpler.packing.packer, &PACKERS[0]),
    }
    steps.0.is_none().then_some(simpler)
}

/// Goes through all the ways to simplify a value, and takes one. It holds how many to pass over
/// before that one, and nothing once it is taken.
struct Steps(Option<usize>);

impl Steps {
    fn takes_this(&mut self) -> bool {
        let is_due = self.0 == Some(0);
        self.0 = self.0.and_then(|left| left.checked_sub(1));
        is_due
    }

    fn set<T: PartialEq>(&mut self, value: &mut T, plain: T) {
        if *value != plain && self.takes_this() {
            *value = plain;
        }
    }

    /// Down to the least, then by a half of the way, a quarter, and so on.
    fn number(&mut self, number: &mut u32, least: u32) {
        for cut in halves(number.saturating_sub(least) as usize) {
            if self.takes_this() {
                *number -= cut as u32;
            }
        }
    }

    fn alignment(&mut self, alignment: &mut u32) {
        let mut bits = alignment.ilog2();
        self.number(&mut bits, 0);
        *alignment = 1 << bits;
    }

    fn list<T>(&mut self, list: &mut Vec<T>, each: impl Fn(&mut Self, &mut T)) {
        if let Some(cut) = cuts(list.len()).into_iter().find(|_| self.takes_this()) {
            list.drain(cut);
        }
        if list.len() <= SHORT_LIST {
            list.iter_mut().for_each(|item| each(self, item));
        }
    }

    fn word(&mut self, word: &mut Word) {
        self.number(&mut word.letters, 0);
        self.set(&mut word.period, 1);
        self.set(&mut word.start, "k");
    }

    fn module(&mut self, module: &mut Module) {
        self.list(&mut module.items, Self::item);
        if module.items.len() > SHORT_LIST {
            let plain = module.items.iter().map(|item| Item {
                kind: match &item.kind {
                    ItemKind::Kernel(_) => ItemKind::Kernel(Kernel::default()),
                    other => other.clone(),
                },
                noise: None,
                ..*item
            });
            let plain = plain.collect();
            self.set(&mut module.items, plain);
        }
        let header = &mut module.header;
        self.set(&mut header.noise, None);
        self.set(&mut header.overridden, None);
        self.set(&mut header.says_compute, false);
        self.set(&mut header.independent_textures, false);
        self.set(&mut module.linking, Linking::WholeProgram);
        let mut targets = [header.target, module.real];
        self.set(&mut targets, [PLAIN_ARCH; 2]);
        [header.target, module.real] = targets;
        self.set(&mut header.isa, PLAIN_ISA);
        self.set(&mut header.has_address_size, true);
        self.set(&mut module.ptxas, &PTXAS[0]);
    }

    fn packing(&mut self, packing: &mut Packing) {
        self.number(&mut packing.containers, 1);
        self.list(&mut packing.entries, |_, _| {});
        self.set(&mut packing.format, Format::Fatbin);
        self.number(&mut packing.padding, 0);
        self.set(&mut packing.grouped, false);
        self.set(&mut packing.compress_all, false);
        self.set(&mut packing.is_debug, false);
        self.set(&mut packing.mode, Mode::None);
        for word in [&mut packing.identifier, &mut packing.options] {
            self.set(word, None);
            word.iter_mut().for_each(|word| self.word(word));
        }
        self.set(&mut packing.packer, &PACKERS[0]);
    }

    fn item(&mut self, item: &mut Item) {
        self.set(&mut item.noise, None);
        match &mut item.kind {
            ItemKind::Kernel(kernel) => self.kernel(kernel),
            ItemKind::Global(bytes) | ItemKind::Constant(bytes) => self.number(bytes, 1),
            ItemKind::Table(word) | ItemKind::Comment(word) => self.word(word),
            ItemKind::Function { prototype, .. } => self.set(prototype, None),
            ItemKind::External(_) | ItemKind::Source(_) | ItemKind::Decoy(_) => {}
        }
        self.word(&mut item.stem);
        self.set(&mut item.linkage, Linkage::Local);
    }

    fn kernel(&mut self, kernel: &mut Kernel) {
        self.set(&mut kernel.prototype, None);
        self.list(&mut kernel.statements, Self::statement);
        self.list(&mut kernel.directives, Self::directive);
        let parameters = &mut kernel.parameters;
        if parameters.len() > 1 {
            // One array of the same size keeps what depends on the total alone.
            let merged = ParameterKind::Array {
                element: Element::BYTE,
                lanes: 1,
                count: nominal_bytes(parameters).max(1),
            };
            self.set(parameters, vec![Parameter::plain(merged)]);
        }
        self.list(parameters, Self::parameter);
        if parameters.len() > SHORT_LIST {
            let byte = Parameter::plain(ParameterKind::Scalar(Element::BYTE));
            self.set(parameters, vec![byte; parameters.len()]);
        }
    }

    fn statement(&mut self, statement: &mut Statement) {
        match statement {
            Statement::Shared(bytes) => self.number(bytes, LEAST_SHARED_BYTES),
            Statement::Stack(count)
            | Statement::LiveValues(count)
            | Statement::Exits(count)
            | Statement::BranchTable(count)
            | Statement::Blocks(count) => self.number(count, 1),
            Statement::Barrier(number) => self.number(number, 0),
            Statement::Decoy(_) => {}
        }
    }

    fn directive(&mut self, directive: &mut Directive) {
        match directive {
            Directive::MaxThreads(shape)
            | Directive::RequiredThreads(shape)
            | Directive::ClusterShape(shape) => {
                shape.iter_mut().for_each(|size| self.number(size, 1));
            }
            Directive::MinBlocks(count) | Directive::MaxClusterRank(count) => self.number(count, 1),
            // ptxas raises a lower limit without a word.
            Directive::MaxRegisters(count) => self.number(count, 32),
            Directive::ExplicitCluster | Directive::BlocksAreClusters | Directive::Decoy(_) => {}
        }
    }

    fn parameter(&mut self, parameter: &mut Parameter) {
        self.set(&mut parameter.kind, ParameterKind::Scalar(Element::BYTE));
        self.set(&mut parameter.is_hidden, false);
        self.list(&mut parameter.alignments, Self::alignment);
        match &mut parameter.kind {
            ParameterKind::Array {
                element,
                lanes,
                count,
            } => {
                let mut shape = (*element, *lanes, *count);
                self.set(
                    &mut shape,
                    (Element::BYTE, 1, element.bytes * *lanes * *count),
                );
                (*element, *lanes, *count) = shape;
                self.number(count, 1);
            }
            ParameterKind::Pointer {
                pointee_alignment, ..
            } => {
                self.set(pointee_alignment, None);
                pointee_alignment
                    .iter_mut()
                    .for_each(|it| self.alignment(it));
            }
            ParameterKind::Scalar(_) | ParameterKind::Reference { .. } => {}
        }
    }
}

/// The number, its half, and so on down to 1.
fn halves(number: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(number), |it| Some(it / 2)).take_while(|&it| it > 0)
}

/// The parts of a list to try it without, the longest first.
fn cuts(length: usize) -> Vec<Range<usize>> {
    let of_size = |size: usize| {
        let is_coarse = length / size <= SHORT_LIST;
        let starts = (0..=length - size).rev().step_by(size);
        let starts = starts.take(if is_coarse { usize::MAX } else { 1 });
        starts.map(move |start| start..start + size)
    };
    halves(length).flat_map(of_size).collect()
}
