//! Which features of the formats a corpus has a fixture for.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::Corpus;
use crate::analyser::{attribute_name, is_known_attribute};
use crate::loads::Gpu;
use crate::report::{Code, Compression, EntryHeader, Format, Host, Kind, Object, Report, Target};
use crate::suite::case::{Class, Fixture};
use crate::suite::{Error, analyse};

/// The coverage of a corpus.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Features {
    /// Formats, entry kinds, flags, targets, attribute ids and limitation codes.
    pub groups: Vec<FeatureGroup>,
}

/// The features of one sort.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FeatureGroup {
    /// The sort, such as `Entry kinds`.
    pub name: &'static str,
    /// Those that are known to exist, and any others that a fixture has.
    pub features: Vec<Feature>,
}

/// One feature.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Feature {
    /// Its name.
    pub name: String,
    /// The number of fixtures that have it.
    pub fixtures: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sort {
    Format,
    Kind,
    Codec,
    Flag,
    Target,
    Attribute,
    Limitation,
}

/// A sort, a number to order by, and a name.
type Key = (Sort, u32, String);

type Flag = (&'static str, fn(&EntryHeader) -> bool);

const FLAGS: [Flag; 10] = [
    ("32-bit", |header| header.address_bits == 32),
    ("64-bit", |header| header.address_bits == 64),
    ("cuda", |header| header.cuda),
    ("debug", |header| header.debug),
    ("linux", |header| header.host == Some(Host::Linux)),
    ("mac", |header| header.host == Some(Host::Mac)),
    ("mercury", |header| header.mercury),
    ("obfuscated", |header| header.obfuscated),
    ("opencl", |header| header.opencl),
    ("windows", |header| header.host == Some(Host::Windows)),
];

impl Corpus {
    /// Counts the stored fixtures that have each feature. A limitation counts where a case declares
    /// it, and the rest where the analyser finds it in a valid fixture.
    pub fn features(&self) -> Result<Features, Error> {
        let stored: Vec<_> = self.fixtures().filter(|f| f.is_stored()).collect();
        let found = stored.par_iter().map(|fixture| self.keys(fixture));
        let mut counts: BTreeMap<_, _> = known().map(|key| (key, 0)).collect();
        for key in found.collect::<Result<Vec<_>, _>>()?.into_iter().flatten() {
            *counts.entry(key).or_default() += 1;
        }
        let counts = Vec::from_iter(counts);
        let groups = counts
            .chunk_by(|a, b| a.0.0 == b.0.0)
            .map(|group| FeatureGroup {
                name: group[0].0.0.title(),
                features: (group.iter().cloned())
                    .map(|((_, _, name), fixtures)| Feature { name, fixtures })
                    .collect(),
            });
        Ok(Features {
            groups: groups.collect(),
        })
    }

    fn keys(&self, fixture: &Fixture) -> Result<Vec<Key>, Error> {
        let mut keys: Vec<_> = named(Sort::Limitation, &fixture.codes()).collect();
        if fixture.class == Class::Valid {
            let report = analyse(&fixture.id, &self.stored_bytes(fixture)?);
            keys.extend(report.iter().flat_map(in_report));
        }
        keys.sort();
        keys.dedup();
        Ok(keys)
    }
}

impl Sort {
    fn title(self) -> &'static str {
        match self {
            Self::Format => "Input formats",
            Self::Kind => "Entry kinds",
            Self::Codec => "Codecs",
            Self::Flag => "Entry flags",
            Self::Target => "Targets",
            Self::Attribute => "Attribute ids",
            Self::Limitation => "Limitation codes",
        }
    }
}

fn known() -> impl Iterator<Item = Key> {
    let targets = Gpu::known().map(Gpu::target);
    named(Sort::Format, Format::ALL)
        .chain(named(Sort::Kind, Kind::ALL).filter(|key| key.2 != Kind::Unknown.name()))
        .chain(named(Sort::Codec, Compression::ALL))
        .chain(FLAGS.map(|(name, _)| (Sort::Flag, 0, name.to_owned())))
        .chain(targets.map(|target| (Sort::Target, target.number, target.to_string())))
        .chain(
            (0..=u8::MAX)
                .filter(|&id| is_known_attribute(id))
                .map(attribute),
        )
        .chain(named(Sort::Limitation, Code::ALL))
}

fn in_report(report: &Report) -> Vec<Key> {
    let objects = report.objects.iter().flat_map(in_object);
    named(Sort::Format, &[report.input.format])
        .chain(objects)
        .collect()
}

fn in_object(object: &Object) -> Vec<Key> {
    let entry = &object.entry;
    let flags = FLAGS
        .iter()
        .filter(|(_, is_set)| entry.header.as_ref().is_some_and(is_set));
    let targets = entry.target.map(|t| Target::sm(t.number, t.suffix));
    let attributes = object.cubin.iter().flat_map(|cubin| &cubin.attribute_ids);
    named(Sort::Kind, &[entry.kind])
        .chain(named(Sort::Codec, &[entry.compression]))
        .chain(flags.map(|(name, _)| (Sort::Flag, 0, (*name).to_owned())))
        .chain(targets.map(|target| (Sort::Target, target.number, target.to_string())))
        .chain(attributes.copied().map(attribute))
        .collect()
}

fn named<T: ToString>(sort: Sort, values: &[T]) -> impl Iterator<Item = Key> {
    values.iter().map(move |value| (sort, 0, value.to_string()))
}

fn attribute(id: u8) -> Key {
    let name = attribute_name(id).map_or("unnamed", |name| name.trim_start_matches("EIATTR_"));
    (Sort::Attribute, id.into(), format!("{id:#04x} {name}"))
}

impl Features {
    /// A table for each group, of the features that have a fixture and those that have none.
    pub fn to_markdown(&self) -> String {
        self.groups
            .iter()
            .map(FeatureGroup::to_markdown)
            .collect::<Vec<_>>()
            .join("\n")
    }
}

impl FeatureGroup {
    /// The names of the features that have a fixture, or of those that have none.
    pub fn names(&self, covered: bool) -> Vec<&str> {
        let features = self.features.iter().filter(|f| (f.fixtures > 0) == covered);
        features.map(|feature| feature.name.as_str()).collect()
    }

    fn to_markdown(&self) -> String {
        let row = |label, covered| {
            let names: Vec<_> = self
                .names(covered)
                .iter()
                .map(|name| format!("`{name}`"))
                .collect();
            format!("| {label} | {} | {} |\n", names.len(), names.join(", "))
        };
        let rows = row("With a fixture", true) + &row("Without", false);
        format!(
            "## {}\n\n| | Count | Which |\n|---|---|---|\n{rows}",
            self.name
        )
    }
}
