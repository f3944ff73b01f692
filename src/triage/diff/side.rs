//! What is kept of one input for the comparison.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use serde::Serialize;

use super::twins::Twins;
use super::{TargetTotal, Version, ptx};
use crate::analyser::{Detail, Found, Options, Packed, Source, demangle, sha256};
use crate::report::{
    Code, ConstantBank, Coverage, Filter, Kernel, Kind, Limitation, Location, SharedLocation,
    Target,
};

pub(super) struct Side {
    pub version: Version,
    /// The objects that the other input does not store byte for byte.
    pub items: Vec<Item>,
    /// The limitations that belong to no object.
    pub stray_damage: Vec<Limitation>,
}

/// Sums over objects of which nothing else is kept.
#[derive(Clone)]
pub(super) struct Totals {
    pub objects: usize,
    pub kernels: usize,
    targets: BTreeMap<(Option<Target>, Kind), u64>,
    limitations: BTreeMap<Code, usize>,
    coverage: Coverage,
}

/// What one object adds to the totals.
struct Counted {
    key: (Option<Target>, Kind),
    unpacked_bytes: u64,
    kernels: usize,
    limitations: Vec<Limitation>,
}

/// Reads both inputs, and also returns the totals of the entries that both store byte for byte.
/// Those are opened only in the old input, and only to be counted.
pub(super) fn read_both(
    [old, new]: [&Source; 2],
    options: &Options,
    mut progress: impl FnMut(),
) -> ([Side; 2], Totals) {
    let mut reader = Reader {
        kernels: &options.filter,
        options: Options {
            digests: false,
            demangle: false,
            ..options.clone()
        },
        progress: &mut progress,
        twins: Totals::new(Coverage::new(options.search)),
    };
    // Objects are not filtered by kernel, or one that gains a matching kernel would look added.
    reader.options.filter.kernels.clear();

    let mut twins = Twins::default();
    let listed = reader.read(new, |packed| twins.offer(&packed));
    let before = reader.read(old, |packed| twins.claim(&packed));
    let after = match twins.has_single() {
        true => reader.read(new, |packed| twins.settle(&packed)),
        false => Side::new(new, reader.twins.clone(), Vec::new(), listed.stray_damage),
    };
    ([before, after], reader.twins)
}

struct Reader<'a> {
    options: Options,
    kernels: &'a Filter,
    progress: &'a mut dyn FnMut(),
    twins: Totals,
}

impl Reader<'_> {
    fn read(&mut self, source: &Source, choose: impl FnMut(Packed<'_>) -> Detail + Send) -> Side {
        let (mut items, mut totals) = (Vec::<Item>::new(), self.twins.clone());
        let filter = self.kernels;
        let keep = |found: Found<'_>, detail| {
            let counted = Counted::of(&found, filter);
            (
                counted,
                (detail == Detail::Digests).then(|| Item::of(found, filter)),
            )
        };
        let summary = source.stream_chosen(&self.options, choose, keep, |(counted, kept)| {
            (self.progress)();
            totals.add(&counted);
            match kept {
                Some((mut item, location)) => {
                    let previous = items.last().map(|item| &item.location);
                    item.location = SharedLocation::after(previous, &location);
                    items.push(item);
                }
                None => self.twins.add(&counted),
            }
            ControlFlow::Continue(())
        });
        Side::new(source, totals, items, summary.limitations)
    }
}

impl Side {
    fn new(source: &Source, mut totals: Totals, items: Vec<Item>, damage: Vec<Limitation>) -> Self {
        totals.limit(&damage);
        let total = |((target, kind), unpacked_bytes)| TargetTotal {
            target,
            kind,
            unpacked_bytes,
        };
        Self {
            version: Version {
                input: source.input(false),
                coverage: totals.coverage,
                limitations: totals.limitations,
                targets: totals.targets.into_iter().map(total).collect(),
            },
            items,
            stray_damage: damage,
        }
    }
}

impl Totals {
    fn new(coverage: Coverage) -> Self {
        Self {
            objects: 0,
            kernels: 0,
            targets: BTreeMap::new(),
            limitations: BTreeMap::new(),
            coverage,
        }
    }

    fn add(&mut self, object: &Counted) {
        self.objects += 1;
        self.kernels += object.kernels;
        *self.targets.entry(object.key).or_default() += object.unpacked_bytes;
        self.limit(&object.limitations);
    }

    fn limit(&mut self, limitations: &[Limitation]) {
        self.coverage = self.coverage.limited_by(limitations);
        for limitation in limitations {
            *self.limitations.entry(limitation.code).or_default() += 1;
        }
    }
}

impl Counted {
    fn of(found: &Found<'_>, filter: &Filter) -> Self {
        let (object, kernels) = (&found.object, found.object.kernels.iter().flatten());
        Self {
            key: (architecture(object.entry.target), object.entry.kind),
            unpacked_bytes: found.payload.map_or(found.entry.len(), <[u8]>::len) as u64,
            kernels: kernels.filter(|kernel| takes(filter, kernel)).count(),
            limitations: object.limitations.clone(),
        }
    }
}

fn takes(filter: &Filter, kernel: &Kernel) -> bool {
    filter.takes_kernel(kernel, None)
        || filter.takes_kernel(kernel, demangle(&kernel.name).as_deref())
}

fn architecture(target: Option<Target>) -> Option<Target> {
    target.map(|target| Target::sm(target.number, target.suffix))
}

/// One object.
pub(super) struct Item {
    pub kind: Kind,
    pub location: SharedLocation,
    pub identifier: Option<String>,
    pub facts: Facts,
    /// None if the payload could not be opened.
    pub kernels: Option<Vec<Kernel>>,
}

/// What is compared of an object, besides its kernels.
#[derive(PartialEq, Serialize)]
pub(super) struct Facts {
    pub target: Option<Target>,
    payload_target: Option<Target>,
    options: Option<String>,
    toolkit: Option<String>,
    ptx_version: Option<String>,
    global_bytes: Option<u64>,
    constant_banks: Option<Vec<ConstantBank>>,
    function_count: Option<usize>,
    limitations: Vec<Code>,
    /// Of the payload, or of the entry as it is stored if that cannot be unpacked.
    pub sha256: String,
}

impl Item {
    /// Also gives the location, whose names can be shared only once the items are in file order.
    fn of(found: Found<'_>, filter: &Filter) -> (Self, Location) {
        let stored = || sha256(&found.file[found.entry.clone()]);
        let sha256 = found.object.sha256.clone().unwrap_or_else(stored);
        let mut object = found.object;
        if let (Some(_), Some(text)) = (&object.ptx, found.payload) {
            let kernels = object.kernels.iter_mut().flatten();
            for (kernel, digest) in kernels.zip(ptx::body_digests(text)) {
                kernel.code_sha256 = Some(digest);
            }
        }
        if let Some(kernels) = &mut object.kernels {
            kernels.retain(|kernel| takes(filter, kernel));
        }
        let (header, cubin) = (object.entry.header.as_ref(), object.cubin.as_ref());
        let options = (cubin.and_then(|cubin| cubin.tool_options.as_deref()))
            .or(header.and_then(|header| header.options.as_deref()));
        let facts = Facts {
            target: architecture(object.entry.target),
            payload_target: object.payload_target,
            options: (options.map(str::trim).filter(|o| !o.is_empty())).map(str::to_owned),
            toolkit: cubin.and_then(|cubin| Some(cubin.toolkit?.to_string())),
            ptx_version: object.ptx.and_then(|ptx| Some(ptx.version?.to_string())),
            global_bytes: cubin.map(|cubin| cubin.global_bytes),
            constant_banks: cubin.map(|cubin| cubin.constant_banks.clone()),
            function_count: object.functions.map(|functions| functions.len()),
            limitations: object.limitations.iter().map(|l| l.code).collect(),
            sha256,
        };
        let item = Self {
            kind: object.entry.kind,
            identifier: header.and_then(|header| header.identifier.clone()),
            location: SharedLocation::after(None, &object.entry.location),
            facts,
            kernels: object.kernels,
        };
        (item, object.entry.location)
    }

    /// An undetermined offset hides no kernel, and the digest of the text still shows any change.
    pub(super) fn may_hide_kernels(&self) -> bool {
        let hides = |&code: &Code| code.can_touch_kernels() && code != Code::UndeterminedOffset;
        self.facts.limitations.iter().any(hides)
    }

    pub(super) fn kernels(&self) -> &[Kernel] {
        self.kernels.as_deref().unwrap_or_default()
    }
}
