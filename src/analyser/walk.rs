//! Finds the stored objects of an input, in file order, through archives and host files.

use std::ops::{ControlFlow, Range};

use super::bytes::first_nonzero;
use super::limits::{
    MAX_INPUT_LIMITATIONS, MAX_MEMBERS, MAX_NESTING, MAX_PAYLOAD_BYTES, MAX_PLACE_NAME_BYTES,
    MAX_UNPACKED_BASE_BYTES, MAX_UNPACKED_RATIO,
};
use super::stored::{Data, Stored};
use super::unpack::{self, Unpacker};
use super::view::View;
use super::{bytes, detect, fatbin, hidden, host, payload};
use crate::report::{Code, Compression, Format, Limitation, Location, Search};

/// `Break` ends the whole walk.
pub type Flow<T = ()> = ControlFlow<(), T>;

/// Emits every stored object, and returns the limitations that belong to none.
pub fn walk(
    file: &View,
    format: Format,
    search: Search,
    emit: &mut dyn FnMut(Stored) -> Flow,
) -> Vec<Limitation> {
    let by_ratio = MAX_UNPACKED_RATIO.saturating_mul(file.bytes().len() as u64);
    let mut walker = Walker {
        search,
        emit,
        limitations: Vec::new(),
        containers: 0,
        members: 0,
        allowance: MAX_UNPACKED_BASE_BYTES.saturating_add(by_ratio),
        unpacker: Unpacker::default(),
    };
    let place = Place {
        file,
        members: &[],
        section: None,
        declared: true,
    };
    // Whoever breaks has left a limitation, or is the consumer.
    let _ = walker.file(place, Some(format));
    walker.limitations
}

/// The file, and the part of it, that is being walked.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub file: &'a View,
    pub members: &'a [String],
    pub section: Option<&'a str>,
    pub declared: bool,
}

impl<'a> Place<'a> {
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
    search: Search,
    emit: &'a mut dyn FnMut(Stored) -> Flow,
    limitations: Vec<Limitation>,
    containers: u64,
    members: usize,
    /// How many more bytes may be unpacked.
    allowance: u64,
    unpacker: Unpacker,
}

impl Walker<'_> {
    fn file(&mut self, place: Place, format: Option<Format>) -> Flow {
        let whole = 0..place.bytes().len();
        let Some(format) = format else {
            return self.search(place, whole);
        };
        if let Some(kind) = detect::bare_kind(format) {
            let target = payload::peek_target(kind, place.bytes());
            let location = place.location(None, 0);
            return self.emit(Stored::bare(
                place.file,
                location,
                kind,
                target,
                Data::raw(whole),
            ));
        }
        match format {
            Format::Fatbin => fatbin::walk_section(self, place, whole),
            Format::Zstd => self.zstd_file(place),
            Format::Archive => host::walk_archive(self, place),
            Format::Zip => host::walk_zip(self, place),
            _ => host::walk_binary(self, place),
        }
    }

    fn zstd_file(&mut self, place: Place) -> Flow {
        let (bytes, mut position) = (place.bytes(), 0);
        while let Some(padding) = first_nonzero(&bytes[position..]) {
            let start = position + padding;
            let Some(end) = self.zstd_frame(place, start..bytes.len())? else {
                let message = format!("{} bytes follow the last frame", bytes.len() - start);
                return self.limit(place, Code::UnaccountedBytes, start, message);
            };
            position = end;
        }
        Flow::Continue(())
    }

    /// If `range` starts with a zstd frame of GPU code, emits that and returns the frame's end.
    pub fn zstd_frame(&mut self, place: Place, range: Range<usize>) -> Flow<Option<usize>> {
        let start = self.unpacker.peek(&place.bytes()[range.clone()]);
        let format = detect::uncompressed_format(&start);
        let kind = format.and_then(detect::bare_kind);
        if kind.is_none() && format != Some(Format::Fatbin) {
            return Flow::Continue(None);
        }
        let data = match unpack::zstd_frame(place.bytes(), range.start, range.end) {
            Ok(data) => data,
            Err(cause) => {
                let message = format!("a frame of GPU code is damaged: {cause}");
                self.limit(place, Code::DecompressionFailed, range.start, message)?;
                // Its blocks may have led to the end of the file, and so may the next one's.
                if let Err(message) = self.allow(range.len() as u64, u64::MAX) {
                    self.limit(place, Code::LimitExceeded, range.start, message)?;
                    return Flow::Break(());
                }
                return Flow::Continue(Some(range.start + unpack::ZSTD_MAGIC.len()));
            }
        };
        let end = data.range.end;
        match kind {
            Some(kind) => {
                let target = payload::peek_target(kind, &start);
                let location = place.location(None, range.start);
                self.emit(Stored::bare(place.file, location, kind, target, data))?;
            }
            None => self.framed_fatbin(place, &data)?,
        }
        Flow::Continue(Some(end))
    }

    /// A fatbinary inside a frame is a file of its own, like an archive's member.
    fn framed_fatbin(&mut self, place: Place, data: &Data) -> Flow {
        let offset = data.range.start;
        if let Err(message) = self.allow(data.unpacked.bound(), MAX_PAYLOAD_BYTES) {
            return self.limit(place, Code::LimitExceeded, offset, message);
        }
        let unpacked = self.unpacker.unpack(place.bytes(), data);
        let file = unpacked.and_then(|bytes| View::spool(bytes).map_err(|e| e.to_string()));
        self.unpacker.trim();
        match file {
            Ok(file) => self.member(place, format!("zstd frame at {offset}"), offset, &file),
            Err(cause) => self.limit(place, Code::DecompressionFailed, offset, cause),
        }
    }

    /// Walks a file that lies inside the one at `place`.
    pub fn member(&mut self, place: Place, name: String, offset: usize, file: &View) -> Flow {
        if place.members.len() >= MAX_NESTING {
            let message = format!("{name} is nested deeper than the limit of {MAX_NESTING}");
            return self.limit(place, Code::LimitExceeded, offset, message);
        }
        let members = [place.members, &[name]].concat();
        let inner = Place {
            file,
            members: &members,
            section: None,
            declared: place.declared,
        };
        self.file(inner, detect::format(file.bytes()))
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
        self.allowance = self.allowance.checked_sub(bytes).ok_or_else(|| {
            format!(
                "its {bytes} unpacked bytes would pass the limit for one input: \
                 {MAX_UNPACKED_BASE_BYTES} plus {MAX_UNPACKED_RATIO} times the input's size"
            )
        })?;
        Ok(())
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

    /// Records a limitation that belongs to no object.
    pub fn limit(
        &mut self,
        place: Place,
        code: Code,
        offset: usize,
        message: impl AsRef<str>,
    ) -> Flow {
        if self.limitations.len() == MAX_INPUT_LIMITATIONS {
            let message = format!("reading stopped after {MAX_INPUT_LIMITATIONS} limitations");
            self.limitations
                .push(Limitation::new(Code::LimitExceeded, offset, message));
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
        Flow::Continue(())
    }
}
