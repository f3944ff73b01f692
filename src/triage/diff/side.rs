//! What is kept of one input for the comparison.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use serde::Serialize;

use super::{Version, ptx};
use crate::analyser::{Found, Options, Source, sha256};
use crate::report::{Code, ConstantBank, Kernel, Kind, Location, Search, SharedLocation, Target};

pub(super) struct Side {
    pub version: Version,
    pub items: Vec<Item>,
    /// Whether there is a limitation that belongs to no object.
    pub has_stray_damage: bool,
}

impl Side {
    pub(super) fn read(source: &Source, search: Search, mut progress: impl FnMut()) -> Self {
        let options = Options {
            search,
            digests: true,
            ..Options::default()
        };
        let mut items: Vec<Item> = Vec::new();
        let summary = source.stream(&options, Item::of, |(mut item, location)| {
            progress();
            item.location = SharedLocation::after(items.last().map(|i| &i.location), &location);
            items.push(item);
            ControlFlow::Continue(())
        });
        let of_objects = items.iter().flat_map(|item| &item.facts.limitations);
        let mut limitations = BTreeMap::new();
        for &code in of_objects.chain(summary.limitations.iter().map(|l| &l.code)) {
            *limitations.entry(code).or_default() += 1;
        }
        Self {
            version: Version {
                input: source.input(false),
                coverage: summary.coverage,
                limitations,
            },
            items,
            has_stray_damage: !summary.limitations.is_empty(),
        }
    }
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
    fn of(found: Found<'_>) -> (Self, Location) {
        let stored = || sha256(&found.file[found.entry.clone()]);
        let sha256 = found.object.sha256.clone().unwrap_or_else(stored);
        let mut object = found.object;
        if let (Some(_), Some(text)) = (&object.ptx, found.payload) {
            let kernels = object.kernels.iter_mut().flatten();
            for (kernel, digest) in kernels.zip(ptx::body_digests(text)) {
                kernel.code_sha256 = Some(digest);
            }
        }
        let (header, cubin) = (object.entry.header.as_ref(), object.cubin.as_ref());
        let options = header.and_then(|header| header.options.as_deref());
        let facts = Facts {
            target: (object.entry.target).map(|target| Target::sm(target.number, target.suffix)),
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

    pub(super) fn kernels(&self) -> &[Kernel] {
        self.kernels.as_deref().unwrap_or_default()
    }
}
