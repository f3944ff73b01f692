//! An opened input, and the ways to read it.

use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::chosen::{Detail, Packed};
use super::folder::Folder;
use super::kept_names::{Keeps, KeptNames};
use super::limits::{MAX_SPOOLED_BYTES, OPENED_AHEAD, RELEASE_INTERVAL};
use super::open::{LargeBuffers, Opener};
use super::pipeline::Pace;
use super::stored::Stored;
use super::view::View;
use super::{Error, Found, Listed, Options, Summary, detect, pipeline, walk};
use crate::report::{
    Code, Completeness, Coverage, Format, Input, Limitation, Report, SCHEMA_VERSION,
};

/// An input of a known format.
#[derive(Clone, Debug)]
pub struct Source {
    path: String,
    /// Empty for a folder.
    view: View,
    folder: Option<Arc<Folder>>,
    format: Format,
}

impl Source {
    /// Opens a file, a folder, or standard input for `-`. A regular file is mapped, and must not be
    /// cut short while the source is alive. A folder's files are listed now, and read later.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let unreadable = |cause| Error::Unreadable {
            path: name.clone(),
            cause,
        };
        if path == Path::new("-") || !path.is_dir() {
            return Self::new(name.clone(), view_of(path).map_err(unreadable)?);
        }
        Ok(Self {
            folder: Some(Arc::new(Folder::open(path).map_err(unreadable)?)),
            path: name,
            view: View::owned(Vec::new()),
            format: Format::Folder,
        })
    }

    /// Opens a file of a folder. As in the folder's own report, one of no known format is searched.
    #[cfg(feature = "suite")]
    pub(crate) fn open_member(path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        match super::folder::read(path) {
            Ok(view) => Ok(Self {
                path: name,
                format: detect::format(view.bytes()).unwrap_or(Format::Unopened),
                view,
                folder: None,
            }),
            Err(cause) => Err(Error::Unreadable { path: name, cause }),
        }
    }

    /// Takes bytes that are already in memory. `name` stands for the path in reports and errors.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Result<Self, Error> {
        Self::new(name.into(), View::owned(bytes))
    }

    fn new(path: String, view: View) -> Result<Self, Error> {
        match detect::format(view.bytes()) {
            Some(format) => Ok(Self {
                path,
                view,
                folder: None,
                format,
            }),
            None => Err(Error::UnknownFormat {
                path,
                why: detect::describe_unknown(view.bytes()),
            }),
        }
    }

    #[cfg(feature = "suite")]
    pub(crate) fn folder(&self) -> Option<&Folder> {
        self.folder.as_deref()
    }

    /// The whole input. A folder has no bytes of its own.
    pub fn bytes(&self) -> &[u8] {
        self.view.bytes()
    }

    /// The report's description of the input, with a file's SHA-256 if `digest` is set.
    pub fn input(&self, digest: bool) -> Input {
        Input {
            path: self.path.clone(),
            bytes: (self.folder.as_deref()).map_or(self.bytes().len() as u64, Folder::bytes),
            format: self.format,
            sha256: (digest && self.folder.is_none()).then(|| self.sha256()),
        }
    }

    fn sha256(&self) -> String {
        let mut hasher = Sha256::new();
        for chunk in self.bytes().chunks(RELEASE_INTERVAL) {
            hasher.update(chunk);
            self.view.note_read(chunk.len());
        }
        hex::encode(hasher.finalize())
    }

    /// Fails if this machine ended the reading that gave these top-level `limitations`. The report
    /// is partial then, but says nothing against the input.
    pub fn check_finished(&self, limitations: &[Limitation]) -> Result<(), Error> {
        match limitations.iter().find(|l| l.code == Code::SystemFailure) {
            None => Ok(()),
            Some(failure) => Err(Error::System {
                path: self.path.clone(),
                cause: failure.message.clone(),
            }),
        }
    }

    /// The whole report at once. For a large library, [`Source::stream`] needs far less memory.
    pub fn inspect(&self, options: &Options) -> Report {
        let mut objects = Vec::new();
        let summary = self.stream(
            &options.keeping(Keeps::EachObject),
            |found| found.object,
            |object| {
                objects.push(object);
                ControlFlow::Continue(())
            },
        );
        Report {
            schema: SCHEMA_VERSION,
            input: self.input(options.digests),
            filter: (!options.filter.is_empty()).then(|| options.filter.clone()),
            objects,
            coverage: summary.coverage,
            limitations: summary.limitations,
        }
    }

    /// Opens every object. `map` runs on the worker threads, while the payload is at hand. `sink`
    /// gets its results on this thread, in file order, and may stop the reading.
    pub fn stream<T: Send>(
        &self,
        options: &Options,
        map: impl Fn(Found<'_>) -> T + Sync,
        sink: impl FnMut(T) -> ControlFlow<()>,
    ) -> Summary {
        self.stream_chosen(options, |_| Detail::Facts, |found, _| map(found), sink)
    }

    /// Like [`stream`](Self::stream), but `choose` first sees what is stored, in file order.
    pub(crate) fn stream_chosen<T: Send>(
        &self,
        options: &Options,
        mut choose: impl FnMut(Packed<'_>) -> Detail + Send,
        map: impl Fn(Found<'_>, Detail) -> T + Sync,
        mut sink: impl FnMut(T) -> ControlFlow<()>,
    ) -> Summary {
        let with_digests = Options {
            digests: true,
            ..options.clone()
        };
        let nothing_missed = Coverage::new(options.search);
        let mut coverage = nothing_missed;
        let large_buffers = LargeBuffers::default();
        let mut failure = None;
        let mut limitations = pipeline::run(
            Pace {
                jobs: pipeline::jobs(options.jobs),
                batches_ahead: OPENED_AHEAD,
            },
            |submit| {
                self.walk(options, &mut |stored| match choose(stored.packed()) {
                    Detail::Skip => {
                        stored.file.note_read(stored.extent.len());
                        ControlFlow::Continue(())
                    }
                    detail => submit(stored.weight(), (stored, detail)),
                })
            },
            || Opener::new(options, &large_buffers),
            |opener, (stored, detail), results| {
                opener.options = match detail {
                    Detail::Digests => &with_digests,
                    _ => options,
                };
                opener.open(stored, |found| {
                    let limitations = &found.object.limitations;
                    let failure = limitations.iter().find(|l| l.code == Code::SystemFailure);
                    results.push(match failure {
                        Some(failure) => Err(Box::new(failure.clone())),
                        None => Ok((nothing_missed.limited_by(limitations), map(found, detail))),
                    });
                });
            },
            |opened| match opened {
                Ok((of_object, result)) => {
                    coverage = coverage.and(of_object);
                    sink(result).map_break(|()| coverage = coverage.abandoned())
                }
                Err(cause) => {
                    failure = Some(*cause);
                    ControlFlow::Break(())
                }
            },
        );
        limitations.extend(failure);
        Summary {
            coverage: coverage.limited_by(&limitations),
            limitations,
        }
    }

    /// Hands on what the headers say of every object, in file order, without unpacking payloads.
    /// Returns the limitations that belong to no object, and whether all headers were sound.
    pub fn list(
        &self,
        options: &Options,
        mut sink: impl FnMut(Listed) -> ControlFlow<()>,
    ) -> (Completeness, Vec<Limitation>) {
        let mut entries = Completeness::Complete;
        let limitations = self.walk(options, &mut |stored| {
            stored.parts.into_iter().try_for_each(|part| {
                if !options.filter.takes_target(part.listed.entry.target) {
                    return ControlFlow::Continue(());
                }
                entries = entries.max(Completeness::of(&part.listed.limitations));
                sink(part.listed).map_break(|()| entries = Completeness::Partial)
            })
        });
        (entries.max(Completeness::of(&limitations)), limitations)
    }

    fn walk(
        &self,
        options: &Options,
        emit: &mut dyn FnMut(Stored) -> ControlFlow<()>,
    ) -> Vec<Limitation> {
        let mut kept = KeptNames::new(options.keeps);
        let mut emit = |stored: Stored| {
            (stored.parts.iter()).try_for_each(|part| kept.charge(&part.listed.entry.location))?;
            emit(stored)
        };
        let mut limitations = walk::walk(&self.view, self.folder.as_deref(), options, &mut emit);
        limitations.extend(kept.exceeded);
        limitations
    }
}

fn view_of(path: &Path) -> io::Result<View> {
    if path == Path::new("-") {
        return spool(io::stdin().lock());
    }
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_file() && metadata.len() > 0 {
        // Some file systems cannot map, and are read like a pipe.
        return View::map(&file).or_else(|_| spool(&file));
    }
    spool(&file)
}

fn spool(mut stream: impl Read) -> io::Result<View> {
    // An endless stream of no known format is refused by its start, before it fills the disk.
    const START_BYTES: u64 = 4 << 20;
    let mut start = Vec::new();
    (&mut stream).take(START_BYTES).read_to_end(&mut start)?;
    if (start.len() as u64) < START_BYTES || detect::format(&start).is_none() {
        return Ok(View::owned(start));
    }
    let view = View::spool(start.chain(stream).take(MAX_SPOOLED_BYTES + 1))?;
    if view.bytes().len() as u64 > MAX_SPOOLED_BYTES {
        let message = format!("the stream is longer than the limit of {MAX_SPOOLED_BYTES} bytes");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(view)
}
