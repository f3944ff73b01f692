//! Machine code by kernel and by template, and the copies among it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;
use serde::Serialize;

use super::template::template_name;
use super::weight::{KernelCode, Weight};
use crate::report::Target;

/// One kernel, in all cubins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct KernelSize {
    /// Its name, still mangled.
    pub name: String,
    /// How many cubins define it, of any target.
    pub copies: u64,
    /// The machine code of them all.
    pub code_bytes: u64,
}

/// The kernels that are instances of one template.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TemplateSize {
    /// Its C++ name, up to the first template argument.
    pub name: String,
    /// How many distinct kernels it has.
    pub instances: u64,
    /// The machine code of all their copies.
    pub code_bytes: u64,
}

/// A kernel whose machine code for one target is there more than once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Duplicate {
    /// Its name, still mangled.
    pub name: String,
    /// The target of the copies.
    pub target: Option<Target>,
    /// How many there are.
    pub copies: u64,
    /// The machine code of all but one. Where the name has several bodies, of all but one of each.
    pub wasted_bytes: u64,
}

#[derive(Default)]
pub(super) struct KernelLedger {
    /// The copies and the code bytes of each name.
    names: IndexMap<String, (u64, u64)>,
    /// By the name's index, the target and the code's digest.
    bodies: HashMap<(usize, Option<Target>, u128), Body>,
    /// The files that are linked into one library, and how many libraries there have been.
    library: (Vec<String>, usize),
}

struct Body {
    copies: u64,
    bytes: u64,
    last_library: Option<usize>,
}

impl KernelLedger {
    /// The object files of one archive end up in one library. Any other file is its own.
    pub fn enter_file(&mut self, members: &[String]) {
        let library = match members.split_last() {
            Some((name, archive)) if name.ends_with(".o") || name.ends_with(".obj") => archive,
            _ => members,
        };
        if self.library.0 != library {
            self.library = (library.to_vec(), self.library.1 + 1);
        }
    }

    /// Adds a cubin's kernels, and returns the bytes of those that its library already has.
    /// Relocatable code does not count for that: the device linker merges its copies.
    pub fn add(&mut self, cubin: &Weight, kernels: Vec<KernelCode>) -> u64 {
        let (library, mut repeated) = (self.library.1, 0);
        for kernel in kernels {
            let entry = self.names.entry(kernel.name);
            let key = (entry.index(), cubin.target, kernel.digest);
            let (copies, code_bytes) = entry.or_default();
            *copies += 1;
            *code_bytes += kernel.bytes;
            let body = self.bodies.entry(key).or_insert(Body {
                copies: 0,
                bytes: kernel.bytes,
                last_library: None,
            });
            body.copies += 1;
            if !cubin.is_relocatable && body.last_library.replace(library) == Some(library) {
                repeated += kernel.bytes;
            }
        }
        repeated
    }

    pub fn finish(self) -> (Vec<KernelSize>, Vec<TemplateSize>, Vec<Duplicate>) {
        let sized = |(name, (copies, code_bytes))| KernelSize {
            name,
            copies,
            code_bytes,
        };
        let mut kernels = Vec::from_iter(self.names.into_iter().map(sized));
        let mut repeated = BTreeMap::new();
        for (&(name, target, _), body) in self.bodies.iter().filter(|(_, body)| body.copies > 1) {
            let duplicate = repeated.entry((name, target)).or_insert_with(|| Duplicate {
                name: kernels[name].name.clone(),
                target,
                copies: 0,
                wasted_bytes: 0,
            });
            duplicate.copies += body.copies;
            duplicate.wasted_bytes += body.bytes * (body.copies - 1);
        }
        let mut duplicates = Vec::from_iter(repeated.into_values());
        duplicates.sort_by_key(|duplicate| Reverse(duplicate.wasted_bytes));
        kernels.sort_by_key(|kernel| Reverse(kernel.code_bytes));
        let templates = templates(&kernels);
        (kernels, templates, duplicates)
    }
}

fn templates(kernels: &[KernelSize]) -> Vec<TemplateSize> {
    let mut sums = BTreeMap::<_, (u64, u64)>::new();
    for kernel in kernels {
        if let Some(template) = template_name(&kernel.name) {
            let (instances, code_bytes) = sums.entry(template).or_default();
            *instances += 1;
            *code_bytes += kernel.code_bytes;
        }
    }
    let sized = |(name, (instances, code_bytes))| TemplateSize {
        name,
        instances,
        code_bytes,
    };
    let mut templates = Vec::from_iter(sums.into_iter().map(sized));
    templates.sort_by_key(|template| Reverse(template.code_bytes));
    templates
}
