//! Counts what the GPU code in many files is made of.

mod feature;
mod tally;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Display;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use walkdir::WalkDir;

use crate::analyser::{self, Found, Options, Source};
use crate::report::{Code, Object};

pub use feature::{Facet, Feature, ParseFeatureError};
pub use tally::Tally;

/// The counts so far. Nothing is kept of an object once it is counted.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Survey {
    /// Everything that was counted.
    pub total: Tally,
    /// What has each feature. In JSON, a map of facets, each a map of values.
    #[serde(serialize_with = "by_facet")]
    pub features: BTreeMap<Feature, Tally>,
    /// The files, and members of wheels and archives, in which something was counted.
    pub files: Vec<File>,
    /// How many files had nothing to count: no known format, no GPU code, or no wanted feature.
    pub passed_over: u64,
    /// What could not be read.
    pub unreadable: Vec<Unreadable>,
    #[serde(skip)]
    wanted: Vec<Feature>,
    #[serde(skip)]
    options: Options,
    #[serde(skip)]
    visited: HashSet<PathBuf>,
}

/// What was counted in one innermost file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct File {
    /// The file on disk.
    pub path: String,
    /// The path through wheels and archives inside it.
    pub members: Vec<String>,
    /// Its counts.
    #[serde(flatten)]
    pub tally: Tally,
    /// Why the counts may fall short.
    pub limitations: BTreeSet<Code>,
}

/// A file or folder that could not be read.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Unreadable {
    /// Its path.
    pub path: String,
    /// The cause.
    pub error: String,
}

impl Survey {
    /// A survey that counts the objects with all the `wanted` features.
    pub fn new(wanted: Vec<Feature>, options: Options) -> Self {
        Self {
            wanted,
            options,
            ..Self::default()
        }
    }

    /// Counts a file, or all files under a folder. A file that is reached twice, as through a
    /// symbolic link, counts once. `progress` hears of each object.
    pub fn add(&mut self, path: &Path, mut progress: impl FnMut()) {
        if path.is_dir() {
            self.add_folder(path, progress);
        } else if self.is_new(path)
            && let Err(error) = self.add_file(path, &mut progress)
        {
            self.note_unreadable(path, error);
        }
    }

    fn add_folder(&mut self, root: &Path, mut progress: impl FnMut()) {
        let mut walk = (WalkDir::new(root).follow_links(true).sort_by_file_name()).into_iter();
        while let Some(entry) = walk.next() {
            match entry {
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => self.note_unreadable(error.path().unwrap_or(root), &error),
                Ok(entry) if !self.is_new(entry.path()) => {
                    if entry.file_type().is_dir() {
                        walk.skip_current_dir();
                    }
                }
                // Opening a pipe or a device could wait for ever.
                Ok(entry) if !entry.file_type().is_file() => {}
                Ok(entry) => match self.add_file(entry.path(), &mut progress) {
                    Ok(()) => {}
                    Err(analyser::Error::UnknownFormat { .. }) => self.passed_over += 1,
                    Err(error) => self.note_unreadable(entry.path(), error),
                },
            }
        }
    }

    fn is_new(&mut self, path: &Path) -> bool {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        self.visited.insert(real)
    }

    fn note_unreadable(&mut self, path: &Path, error: impl Display) {
        self.unreadable.push(Unreadable {
            path: path.display().to_string(),
            error: error.to_string(),
        });
    }

    fn add_file(&mut self, path: &Path, mut progress: impl FnMut()) -> Result<(), analyser::Error> {
        let source = Source::open(path)?;
        let mut members: IndexMap<Vec<String>, Counts> = IndexMap::new();
        let count = |found: Found<'_>| {
            let counts = Counts::of(&found.object, &self.wanted)?;
            Some((found.object.entry.location.members, counts))
        };
        let summary = source.stream(&self.options, count, |counted| {
            progress();
            if let Some((member, counts)) = counted {
                members.entry(member).or_default().add(counts);
            }
            ControlFlow::Continue(())
        });
        for limitation in &summary.limitations {
            let feature = Feature::limitation(limitation.code);
            if self.wanted.iter().all(|&wanted| wanted == feature) {
                let outermost = members.entry(Vec::new()).or_default();
                outermost.features.entry(feature).or_default();
                outermost.limitations.insert(limitation.code);
            }
        }

        self.passed_over += u64::from(members.is_empty());
        for (member, counts) in members {
            self.record(path, member, counts);
        }
        Ok(())
    }

    fn record(&mut self, path: &Path, members: Vec<String>, counts: Counts) {
        for (feature, tally) in counts.features {
            *self.features.entry(feature).or_default() += tally.in_one_file();
        }
        self.total += counts.total.in_one_file();
        self.files.push(File {
            path: path.display().to_string(),
            members,
            tally: counts.total.in_one_file(),
            limitations: counts.limitations,
        });
    }
}

/// The counts of one object, or of all in one innermost file.
#[derive(Default)]
struct Counts {
    total: Tally,
    features: BTreeMap<Feature, Tally>,
    limitations: BTreeSet<Code>,
}

impl Counts {
    fn of(object: &Object, wanted: &[Feature]) -> Option<Self> {
        let features = Feature::all_of(object);
        if !wanted.iter().all(|feature| features.contains(feature)) {
            return None;
        }
        let kernels = object.kernels.iter().flatten();
        let kernels = Vec::from_iter(kernels.filter(|k| wanted.iter().all(|w| w.extends_to(k))));
        let total = Tally::of(&object.entry, kernels.iter().copied());
        let tally = |feature: Feature| match feature.facet() {
            Facet::Record => {
                let using = kernels.iter().copied().filter(|k| feature.extends_to(k));
                Tally::of(&object.entry, using)
            }
            _ => total,
        };
        Some(Self {
            total,
            features: features.into_iter().map(|f| (f, tally(f))).collect(),
            limitations: object.limitations.iter().map(|l| l.code).collect(),
        })
    }

    fn add(&mut self, other: Self) {
        self.total += other.total;
        self.limitations.extend(other.limitations);
        for (feature, tally) in other.features {
            *self.features.entry(feature).or_default() += tally;
        }
    }
}

fn by_facet<S: Serializer>(
    features: &BTreeMap<Feature, Tally>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(Facet::ALL.iter().map(|&facet| {
        let of_facet = features.iter().filter(|(f, _)| f.facet() == facet);
        let values: IndexMap<_, _> = of_facet.map(|(f, tally)| (f.value(), tally)).collect();
        (facet, values)
    }))
}
