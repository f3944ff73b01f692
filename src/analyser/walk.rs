//! Finds the stored objects of an input, in file order, through archives and host files.

use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::ops::{ControlFlow, Range};

use super::allowance::Allowance;
use super::bytes::first_nonzero;
use super::decompress::Codec;
use super::folder::Folder;
use super::kept_names::{Keeps, KeptNames};
use super::limits::{
    MAX_INPUT_LIMITATIONS, MAX_MEMBERS, MAX_NESTING, MAX_PAYLOAD_BYTES, MAX_PLACE_NAME_BYTES,
};
use super::stored::{Data, Stored};
use super::unpack::Unpacker;
use super::view::View;
use super::{Options, bytes, detect, fatbin, hidden, host, payload, pipeline};
use crate::report::{Code, Compression, Format, Kind, Limitation, Location, Search};

/// `Break` ends the whole walk.
pub type Flow<T = ()> = ControlFlow<(), T>;

/// Emits every stored object of `folder`, or else of `file`. Returns the limitations that belong
/// to none.
pub fn walk(
    file: &View,
    folder: Option<&Folder>,
    options: &Options,
    emit: &mut dyn FnMut(Stored) -> Flow,
) -> Vec<Limitation> {
    let mut walker = Walker {
        search: options.search,
        jobs: pipeline::jobs(options.jobs),
        emit,
        limitations: Vec::new(),
        limitation_names: KeptNames::new(Keeps::EachObject),
        containers: 0,
        members: 0,
        allowance: Allowance::of(0),
        unpacker: Unpacker::default(),
    };
    let place = Place {
        file,
        members: &[],
        section: None,
        declared: true,
        named_depth: 0,
        unnamed_depth: 0,
    };
    // A `Break` needs no handling: it has left a limitation, or the consumer asked to stop.
    let _ = match folder {
        Some(folder) => folder.walk(&mut walker, place),
        None => walker.input(place),
    };
    walker.limitations
}

/// The file, and the part of it, that is being walked.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub file: &'a View,
    pub members: &'a [String],
    pub section: Option<&'a str>,
    pub declared: bool,
    /// How many archives lie around it.
    pub named_depth: usize,
    /// How many wrappings that add no name to `members` lie around it.
    pub unnamed_depth: usize,
}

impl<'a> Place<'a> {
    /// The same path, with `file` as what it stands for.
    pub fn in_file(self, file: &'a View) -> Self {
        Self { file, ..self }
    }

    pub fn bytes(self) -> &'a [u8] {
        self.file.bytes()
    }

    pub fn location(self, container: Option<u64>, offset: usize) -> Location {
        Location {
            members: self.members.to_vec(),
            section: self.section.map(str::to_owned),
            declared: self.declared,
            container,
            group_member: None,
            offset: offset as u64,
        }
    }
}

/// The name of a member or a section, cut to the limit.
pub fn place_name(name: &[u8]) -> String {
    bytes::text(&name[..name.len().min(MAX_PLACE_NAME_BYTES)])
}

pub struct Walker<'a> {
    pub search: Search,
    pub jobs: NonZeroUsize,
    emit: &'a mut dyn FnMut(Stored) -> Flow,
    limitations: Vec<Limitation>,
    limitation_names: KeptNames,
    containers: u64,
    members: usize,
    allowance: Allowance,
    pub unpacker: Unpacker,
}

impl Walker<'_> {
    /// Walks a file that the user gave, or one in a folder. The limits start afresh for each.
    pub fn input(&mut self, place: Place) -> Flow {
        self.members = 0;
        self.allowance = Allowance::for_input(place.bytes().len());
        self.file(place)
    }

    /// Walks all of the file at `place`, whatever its format.
    pub fn file(&mut self, place: Place) -> Flow {
        let whole = 0..place.bytes().len();
        let Some(format) = detect::format(place.bytes()) else {
            return self.search_unknown(place);
        };
        match format {
            Format::Cubin => self.emit_bare(place, Kind::Cubin, whole),
            Format::Ptx => self.emit_bare(place, Kind::Ptx, whole),
            Format::LtoIr => self.emit_bare(place, Kind::LtoIr, whole),
            Format::TileIr => self.emit_bare(place, Kind::TileIr, whole),
            Format::Fatbin => fatbin::walk_section(self, place, whole),
            Format::Elf | Format::Pe | Format::Coff => host::walk_binary(self, place),
            Format::Archive => host::walk_archive(self, place),
            Format::Zip => host::walk_zip(self, place),
            Format::Tar => host::walk_tar(self, place),
            Format::Zstd => host::walk_zstd(self, place),
            Format::Gzip => host::walk_stream(self, place, Codec::Gzip),
            Format::Xz => host::walk_stream(self, place, Codec::Xz),
            Format::Bzip2 => host::walk_stream(self, place, Codec::Bzip2),
            Format::Offload => host::walk_offload(self, place),
            Format::CompilerIr => host::walk_compiler_ir(self, place),
            Format::Unopened => host::walk_unopened(self, place),
            Format::Folder => unreachable!("no file has the content of a folder"),
        }
    }

    /// zlib's header is too short to look for everywhere, so it is tried at a file's start alone.
    fn search_unknown(&mut self, place: Place) -> Flow {
        let mut rest = 0..place.bytes().len();
        if self.search == Search::Whole && Codec::Zlib.starts(place.bytes()) {
            let hidden = Place {
                declared: false,
                ..place
            };
            let name = || "zlib stream at 0".to_owned();
            let guess = host::guess_stream(self, hidden, Codec::Zlib, rest.clone(), name)?;
            if let hidden::Guess::Right { end } = guess {
                rest.start = end;
            }
        }
        self.search(place, rest)
    }

    /// Walks a file that lies inside the one at `place`.
    pub fn member(&mut self, place: Place, name: String, offset: usize, file: &View) -> Flow {
        self.enter(place, name, offset, |walker, inside| {
            walker.file(inside.in_file(file))
        })
    }

    /// Runs `walk` with the path of a member, unless that lies too deep.
    pub fn enter(
        &mut self,
        place: Place,
        name: String,
        offset: usize,
        walk: impl FnOnce(&mut Self, Place) -> Flow,
    ) -> Flow {
        if place.named_depth >= MAX_NESTING {
            let message = format!("{name} is nested deeper than the limit of {MAX_NESTING}");
            return self.limit(place, Code::LimitExceeded, offset, message);
        }
        let members = [place.members, &[name]].concat();
        let inside = Place {
            members: &members,
            section: None,
            named_depth: place.named_depth + 1,
            ..place
        };
        walk(self, inside)
    }

    /// Runs `walk` inside a wrapping that adds no name to the path, unless that lies too deep.
    pub fn unwrap(
        &mut self,
        place: Place,
        offset: usize,
        walk: impl FnOnce(&mut Self, Place) -> Flow,
    ) -> Flow {
        if place.unnamed_depth >= MAX_NESTING {
            let message = format!("wrappings are nested deeper than the limit of {MAX_NESTING}");
            return self.limit(place, Code::LimitExceeded, offset, message);
        }
        let inside = Place {
            unnamed_depth: place.unnamed_depth + 1,
            ..place
        };
        walk(self, inside)
    }

    /// Searches bytes that lie between tar members or after a compressed stream. They are reported
    /// as a member named `bytes at N`, since their offsets count from their own start.
    pub fn search_stray(&mut self, place: Place, offset: usize, stray: &View) -> Flow {
        if self.search == Search::Declared || first_nonzero(stray.bytes()).is_none() {
            return Flow::Continue(());
        }
        let members = [place.members, &[format!("bytes at {offset}")]].concat();
        let inside = Place {
            members: &members,
            ..place.in_file(stray)
        };
        self.search(inside, 0..stray.bytes().len())
    }

    /// Reads a stream to its end, as a file.
    pub fn spool(&mut self, place: Place, offset: usize, stream: impl Read) -> Flow<View> {
        self.spooled(place, offset, View::spool(stream))
    }

    /// Ends the walk if a temporary file could not be written.
    pub fn spooled<T>(&mut self, place: Place, offset: usize, result: io::Result<T>) -> Flow<T> {
        match result {
            Ok(spooled) => Flow::Continue(spooled),
            Err(cause) => {
                self.limit(place, Code::SystemFailure, offset, cause.to_string())?;
                Flow::Break(())
            }
        }
    }

    /// Counts members before they are read, and ends the walk past the limit.
    pub fn count_members(&mut self, place: Place, offset: usize, count: usize) -> Flow {
        self.members = self.members.saturating_add(count);
        if self.members > MAX_MEMBERS {
            let message = format!("the input has more members than the limit of {MAX_MEMBERS}");
            self.limit(place, Code::LimitExceeded, offset, message)?;
            return Flow::Break(());
        }
        Flow::Continue(())
    }

    /// Looks for hidden code in `range`, unless the search keeps to what is declared.
    pub fn search(&mut self, place: Place, range: Range<usize>) -> Flow {
        match self.search {
            Search::Declared => Flow::Continue(()),
            Search::Whole => hidden::search(
                self,
                Place {
                    declared: false,
                    ..place
                },
                range,
            ),
        }
    }

    pub fn next_container(&mut self) -> u64 {
        self.containers += 1;
        self.containers - 1
    }

    /// Takes `bytes` from what may be unpacked, or says which limit forbids it.
    pub fn allow(&mut self, bytes: u64, limit: u64) -> Result<(), String> {
        if bytes > limit {
            return Err(format!(
                "it unpacks to {bytes} bytes, above the limit of {limit}"
            ));
        }
        self.allowance.take(bytes)
    }

    /// What may still be unpacked, for a stream to draw on.
    pub fn allowance(&self) -> Allowance {
        self.allowance.clone()
    }

    /// Emits a payload that lies in `range` as it is.
    pub fn emit_bare(&mut self, place: Place, kind: Kind, range: Range<usize>) -> Flow {
        let target = payload::peek_target(kind, &place.bytes()[range.clone()]);
        let (location, data) = (place.location(None, range.start), Data::raw(range));
        self.emit(Stored::bare(place.file, location, kind, target, data))
    }

    pub fn emit(&mut self, mut stored: Stored) -> Flow {
        let packed = stored
            .data
            .as_ref()
            .filter(|data| data.compression != Compression::None);
        if let Some(Err(message)) =
            packed.map(|data| self.allow(data.unpacked.bound(), MAX_PAYLOAD_BYTES))
        {
            stored.data = None;
            stored.limit(&Limitation::new(
                Code::LimitExceeded,
                stored.extent.start,
                message,
            ));
        }
        stored.file.note_read(stored.extent.len());
        (self.emit)(stored)
    }

    /// Records a limitation that belongs to no object. A failure of the system ends the walk.
    pub fn limit(
        &mut self,
        place: Place,
        code: Code,
        offset: usize,
        message: impl AsRef<str>,
    ) -> Flow {
        if self.limitations.len() == MAX_INPUT_LIMITATIONS && code != Code::SystemFailure {
            let message = format!("reading stopped after {MAX_INPUT_LIMITATIONS} limitations");
            self.limitations
                .push(Limitation::new(Code::LimitExceeded, offset, message));
            return Flow::Break(());
        }
        if (self.limitation_names.charge(&place.location(None, offset))).is_break() {
            self.limitations
                .extend(self.limitation_names.exceeded.take());
            return Flow::Break(());
        }
        let names = place
            .members
            .iter()
            .map(String::as_str)
            .chain(place.section);
        let message = names
            .chain([message.as_ref()])
            .collect::<Vec<_>>()
            .join(": ");
        self.limitations.push(Limitation {
            members: place.members.to_vec(),
            ..Limitation::new(code, offset, message)
        });
        match code {
            Code::SystemFailure => Flow::Break(()),
            _ => Flow::Continue(()),
        }
    }
}
