//! Which features of the formats a corpus has a fixture for.

use std::collections::{BTreeMap, BTreeSet};

use fatconf_producers::{Pins, Tool};
use rayon::prelude::*;
use serde::Serialize;

use super::Corpus;
use super::values::{self, Extremes, Seen, ValueRange};
use crate::analyser::dimensions::ZstdEncoding;
use crate::analyser::{Source, attribute_name, is_known_attribute};
use crate::loads::Gpu;
use crate::report::{Code, Compression, EntryHeader, Format, Host, Kind, Target};
use crate::suite::Error;
use crate::suite::case::{Class, Fixture};

/// The attribute ids that `fatconf survey` finds in the wheels of `corpus/shipped.yaml`.
const SHIPPED_ATTRIBUTES: [u8; 49] = [
    0x04, 0x05, 0x0a, 0x0f, 0x10, 0x11, 0x12, 0x17, 0x19, 0x1b, 0x1c, 0x1d, 0x1e, 0x21, 0x23, 0x25,
    0x27, 0x28, 0x29, 0x2a, 0x2b, 0x2f, 0x30, 0x31, 0x34, 0x35, 0x36, 0x37, 0x38, 0x39, 0x40, 0x41,
    0x44, 0x45, 0x46, 0x4a, 0x4c, 0x4f, 0x50, 0x51, 0x52, 0x54, 0x55, 0x5f, 0x62, 0x66, 0x67, 0x6b,
    0x6d,
];

/// The coverage of a corpus.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Features {
    /// Formats, entry kinds, codecs, flags, targets, releases, attribute ids and limitation codes.
    pub groups: Vec<FeatureGroup>,
    /// Sizes, offsets, counts, lengths and resources.
    pub values: Vec<ValueRange>,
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
    Encoding,
    Flag,
    Target,
    Release,
    Attribute,
    ShippedAttribute,
    Limitation,
}

/// A sort, a number to order by, and a name.
type Key = (Sort, u32, String);

type Flag = (&'static str, fn(&EntryHeader) -> bool);

pub(crate) const FLAGS: [Flag; 10] = [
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
        let found = stored.par_iter().map(|fixture| self.survey(fixture));
        let found = found.collect::<Result<Vec<_>, _>>()?;
        let (keys, extremes): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        let ids = stored.iter().map(|fixture| fixture.id.as_str());
        let mut counts: BTreeMap<_, _> = known().map(|key| (key, 0)).collect();
        for key in keys.into_iter().flatten() {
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
            values: values::ranges(&Vec::from_iter(ids.zip(extremes))),
        })
    }

    fn survey(&self, fixture: &Fixture) -> Result<(BTreeSet<Key>, Extremes), Error> {
        let mut keys: BTreeSet<_> = named(Sort::Limitation, &fixture.codes()).collect();
        let mut objects = Vec::new();
        if fixture.class == Class::Valid
            && let Ok(source) = Source::from_bytes(&fixture.id, self.stored_bytes(fixture)?.into())
        {
            objects = Seen::all_in(&source);
            keys.extend(named(Sort::Format, &[source.input(false).format]));
            keys.extend(fixture.tools().into_iter().filter_map(release));
            keys.extend(objects.iter().flat_map(in_object));
        }
        Ok((keys, values::extremes(&objects)))
    }
}

impl Sort {
    fn title(self) -> &'static str {
        match self {
            Self::Format => "Input formats",
            Self::Kind => "Entry kinds",
            Self::Codec => "Codecs",
            Self::Encoding => "zstd encodings",
            Self::Flag => "Entry flags",
            Self::Target => "Targets",
            Self::Release => "Releases",
            Self::Attribute => "Attribute ids",
            Self::ShippedAttribute => "Attribute ids in the shipped wheels",
            Self::Limitation => "Limitation codes",
        }
    }
}

fn known() -> impl Iterator<Item = Key> {
    let targets = Gpu::known().map(Gpu::target);
    let releases = [Tool::Ptxas, Tool::NvFatbin].into_iter().flat_map(|tool| {
        let versions = Pins::built_in().versions(tool).into_iter();
        versions.filter_map(move |version| release((tool, &version)))
    });
    // No fixture is a folder, or makes the machine fail.
    (named(Sort::Format, Format::ALL).filter(|key| key.2 != Format::Folder.name()))
        .chain(named(Sort::Kind, Kind::ALL).filter(|key| key.2 != Kind::Unknown.name()))
        .chain(named(Sort::Codec, Compression::ALL))
        .chain(named(Sort::Encoding, ZstdEncoding::ALL))
        .chain(releases)
        .chain(FLAGS.map(|(name, _)| (Sort::Flag, 0, name.to_owned())))
        .chain(targets.map(|target| (Sort::Target, target.number, target.to_string())))
        .chain(
            (0..=u8::MAX)
                .filter(|&id| is_known_attribute(id))
                .flat_map(attribute),
        )
        .chain(named(Sort::Limitation, Code::ALL).filter(|key| key.2 != Code::SystemFailure.name()))
}

fn in_object(seen: &Seen) -> Vec<Key> {
    let object = &seen.object;
    let frame = seen.dimensions.zstd.iter();
    let encodings: Vec<_> = frame.flat_map(|frame| &frame.encodings).collect();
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
        .chain(named(Sort::Encoding, &encodings))
        .chain(attributes.copied().flat_map(attribute))
        .collect()
}

fn named<T: ToString>(sort: Sort, values: &[T]) -> impl Iterator<Item = Key> {
    values.iter().map(move |value| (sort, 0, value.to_string()))
}

fn release((tool, version): (Tool, &str)) -> Option<Key> {
    let rank = [Tool::Ptxas, Tool::NvFatbin]
        .iter()
        .position(|&it| it == tool)?;
    let (minor, _) = version.rsplit_once('.')?;
    Some((Sort::Release, rank as u32, format!("{tool} {minor}")))
}

fn attribute(id: u8) -> impl Iterator<Item = Key> {
    let name = attribute_name(id).map_or("unnamed", |name| name.trim_start_matches("EIATTR_"));
    let shipped = SHIPPED_ATTRIBUTES
        .contains(&id)
        .then_some(Sort::ShippedAttribute);
    let sorts = [Sort::Attribute].into_iter().chain(shipped);
    sorts.map(move |sort| (sort, id.into(), format!("{id:#04x} {name}")))
}

impl Features {
    /// A table for each group, of the features that have a fixture and those that have none, and one
    /// of the values.
    pub fn to_markdown(&self) -> String {
        let row = |cells: &[String]| format!("| {} |\n", cells.join(" | "));
        let headings = row(&ValueRange::HEADINGS.map(str::to_owned));
        let rule = "|---".repeat(ValueRange::HEADINGS.len());
        let rows: String = self
            .values
            .iter()
            .map(|value| row(&value.cells()))
            .collect();
        self.groups
            .iter()
            .map(FeatureGroup::to_markdown)
            .chain([format!("## Values\n\n{headings}{rule}|\n{rows}")])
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
