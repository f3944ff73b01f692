//! The parts of an input, as the analyser finds them.

use std::collections::HashMap;
use std::fs;
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use fatconf_producers::process::ScratchDir;

use crate::analyser::{Found, Keeps, Options, Source};
use crate::report::{Compression, Format, Kind};
use crate::suite::Error;

/// The innermost files that hold GPU code, copied to a scratch folder.
pub(super) struct Members {
    _folder: ScratchDir,
    paths: HashMap<MemberKey, PathBuf>,
}

/// Size, then name: an archive can hold several members of one name.
type MemberKey = (usize, Vec<String>);

impl Members {
    pub(super) fn of(source: &Source) -> Result<Self, Error> {
        let folder = ScratchDir::new().map_err(Error::writing(&std::env::temp_dir()))?;
        let paths = Mutex::new(HashMap::new());
        let copy = |found: Found<'_>| {
            let is_input = is_in_input(&found, source);
            let key = (found.file.len(), found.object.entry.location.members);
            let mut paths = paths.lock().unwrap_or_else(PoisonError::into_inner);
            if is_input || paths.contains_key(&key) {
                return Ok(());
            }
            let path = folder.path().join(paths.len().to_string());
            fs::write(&path, found.file).map_err(Error::writing(&path))?;
            paths.insert(key, path);
            Ok(())
        };
        let mut copied = Ok(());
        let options = Options::default().keeping(Keeps::EachFile);
        let summary = source.stream(&options, copy, |result| {
            copied = result;
            stop_if(copied.is_err())
        });
        let finished = source.check_finished(&summary.limitations);
        finished.map_err(|failure| Error::Invalid(failure.to_string()))?;
        copied.map(|()| Self {
            paths: paths.into_inner().unwrap_or_else(PoisonError::into_inner),
            _folder: folder,
        })
    }

    pub(super) fn smallest_first(&self) -> impl Iterator<Item = (&[String], &Path)> {
        let mut members = Vec::from_iter(&self.paths);
        members.sort();
        (members.into_iter()).map(|((_, names), path)| (names.as_slice(), path.as_path()))
    }
}

/// An entry, or a whole group, and its container.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Placed {
    pub container: Range<usize>,
    pub entry: Range<usize>,
}

impl Placed {
    /// None for a bare payload, and inside a member, whose offsets are not the input's.
    fn of(found: &Found<'_>, source: &Source) -> Option<Self> {
        let outermost = is_in_input(found, source);
        Some(Self {
            container: found.container.clone().filter(|_| outermost)?,
            entry: found.entry.clone(),
        })
    }
}

/// Whether the object's innermost file is the input as it is stored. The content of `libk.so.gz`
/// is another file, though it has no name of its own.
fn is_in_input(found: &Found<'_>, source: &Source) -> bool {
    std::ptr::eq(found.file, source.bytes())
}

pub(super) fn entries(source: &Source) -> Vec<Placed> {
    let mut entries = Vec::new();
    let place = |found: Found<'_>| Placed::of(&found, source);
    source.stream(&Options::default(), place, |placed| {
        entries.extend(placed);
        ControlFlow::Continue(())
    });
    entries.dedup();
    entries
}

pub(super) fn containers(source: &Source) -> Vec<Range<usize>> {
    let mut containers = Vec::from_iter(entries(source).into_iter().map(|e| e.container));
    containers.dedup();
    containers
}

/// Offers each unpacked payload until one is taken.
pub(super) fn payloads(source: &Source, mut take: impl FnMut(Kind, Vec<u8>) -> bool) {
    let copy = |found: Found<'_>| Some((found.object.entry.kind, found.payload?.to_vec()));
    source.stream(&Options::default(), copy, |payload| {
        stop_if(payload.is_some_and(|(kind, bytes)| take(kind, bytes)))
    });
}

/// PTX or a cubin that is all there is to an input.
pub(super) struct Lone {
    pub kind: Kind,
    pub payload: Vec<u8>,
    /// None for a bare file.
    pub entry: Option<Placed>,
    pub compression: Compression,
}

pub(super) fn lone(source: &Source) -> Option<Lone> {
    if !matches!(
        source.input(false).format,
        Format::Ptx | Format::Cubin | Format::Fatbin | Format::Zstd
    ) {
        return None;
    }
    let copy = |found: Found<'_>| {
        let entry = &found.object.entry;
        let is_read = found.object.ptx.is_some() || found.object.cubin.is_some();
        let editable =
            is_read && entry.location.group_member.is_none() && is_in_input(&found, source);
        Some(Lone {
            kind: entry.kind,
            payload: found.payload.filter(|_| editable)?.to_vec(),
            entry: Placed::of(&found, source),
            compression: entry.compression,
        })
    };
    let mut objects = Vec::new();
    source.stream(&Options::default(), copy, |object| {
        objects.push(object);
        stop_if(objects.len() > 1)
    });
    let [object] = <[_; 1]>::try_from(objects).ok()?;
    object
}

pub(super) fn stop_if(done: bool) -> ControlFlow<()> {
    match done {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    }
}
