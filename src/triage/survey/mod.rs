//! Counts what the GPU code in many files is made of.

mod feature;
mod tally;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Display;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use crate::analyser::folder::{Content, Folder, Item, describe_link};
use crate::analyser::{self, Found, Options, Source};
use crate::report::{Code, Limitation, Object};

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
    /// How many files were read whole and had nothing to count: no GPU code, or no wanted feature.
    pub passed_over: u64,
    /// The files on disk that were read in part, so that they may hold more than was counted.
    pub partial: Vec<Partial>,
    /// What could not be read.
    pub unreadable: Vec<Unreadable>,
    #[serde(skip)]
    wanted: Vec<Feature>,
    #[serde(skip)]
    options: Options,
    #[serde(skip)]
    visited: HashSet<PathBuf>,
    #[serde(skip)]
    system_failure: Option<analyser::Error>,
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

/// A file that was read in part.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Partial {
    /// Its path.
    pub path: String,
    /// The codes of the limitations that could hide a kernel or a fact about one.
    pub limitations: BTreeSet<Code>,
    /// What the first of them says.
    pub message: String,
}

/// A file or folder that could not be read, or a link out of a folder.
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

    /// Counts a file, or all files under a folder. A file that is reached twice counts once, and no
    /// link is followed out of a folder. `progress` hears of each object.
    pub fn add(&mut self, path: &Path, mut progress: impl FnMut()) {
        if !self.is_new(path) {
            return;
        }
        if !path.is_dir() {
            return self.add_file(path, Source::open(path), &mut progress);
        }
        let items = match Folder::open(path) {
            Ok(folder) => folder.items,
            Err(cause) => return self.note_cause(path, cause),
        };
        for Item { path, content } in items {
            match content {
                Content::File { .. } if !self.is_new(&path) => {}
                Content::File { bytes: 0 } => self.passed_over += 1,
                Content::File { .. } => {
                    self.add_file(&path, Source::open_member(&path), &mut progress);
                }
                Content::LinkOut(target) => self.note_cause(&path, describe_link(&target)),
                Content::Unreadable(cause) => self.note_cause(&path, cause),
            }
        }
    }

    /// The failure of this machine, such as a full disk, that ended the survey. Files after it
    /// were not read.
    pub fn system_failure(&self) -> Option<&analyser::Error> {
        self.system_failure.as_ref()
    }

    fn is_new(&mut self, path: &Path) -> bool {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        self.system_failure.is_none() && self.visited.insert(real)
    }

    fn note_cause(&mut self, path: &Path, cause: impl Display) {
        self.note_unreadable(path, format!("{}: {cause}", path.display()));
    }

    fn note_unreadable(&mut self, path: &Path, error: impl Display) {
        self.unreadable.push(Unreadable {
            path: path.display().to_string(),
            error: error.to_string(),
        });
    }

    fn add_file(
        &mut self,
        path: &Path,
        source: Result<Source, analyser::Error>,
        progress: impl FnMut(),
    ) {
        if let Err(error) = source.and_then(|source| self.count(path, &source, progress)) {
            self.note_unreadable(path, &error);
            if matches!(error, analyser::Error::System { .. }) {
                self.system_failure = Some(error);
            }
        }
    }

    fn count(
        &mut self,
        path: &Path,
        source: &Source,
        mut progress: impl FnMut(),
    ) -> Result<(), analyser::Error> {
        let mut members: IndexMap<Vec<String>, Counts> = IndexMap::new();
        let mut partial = None;
        let count = |found: Found<'_>| {
            let counts = Counts::of(&found.object, &self.wanted);
            let Object {
                entry, limitations, ..
            } = found.object;
            (counts.map(|it| (entry.location.members, it)), limitations)
        };
        let options = self.options.keeping(analyser::Keeps::EachFile);
        let summary = source.stream(&options, count, |(counted, limitations)| {
            progress();
            if let Some((member, counts)) = counted {
                members.entry(member).or_default().add(counts);
            }
            note_partial(&mut partial, path, &limitations);
            ControlFlow::Continue(())
        });
        source.check_finished(&summary.limitations)?;
        note_partial(&mut partial, path, &summary.limitations);
        for limitation in &summary.limitations {
            let feature = Feature::limitation(limitation.code);
            if self.wanted.iter().all(|&wanted| wanted == feature) {
                let outermost = members.entry(Vec::new()).or_default();
                outermost.features.entry(feature).or_default();
                outermost.limitations.insert(limitation.code);
            }
        }

        self.passed_over += u64::from(members.is_empty() && partial.is_none());
        self.partial.extend(partial);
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

fn note_partial(partial: &mut Option<Partial>, path: &Path, limitations: &[Limitation]) {
    for limitation in limitations.iter().filter(|it| it.code.can_touch_kernels()) {
        let partial = partial.get_or_insert_with(|| Partial {
            path: path.display().to_string(),
            limitations: BTreeSet::new(),
            message: limitation.message.clone(),
        });
        partial.limitations.insert(limitation.code);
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
