//! cuobjdump's own walk over each innermost file.
//!
//! Archives and compressed files are opened here a second time, by each crate's own reader, so
//! that a member that the analyser passes over is still walked.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Cursor, Read};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::Path;

use fatconf_oracles::facts::{Entry, Refusal};
use fatconf_oracles::{Dump, Facts};
use object::read::archive::ArchiveFile;
use rayon::prelude::*;
use zip::ZipArchive;

use super::{Error, Method, Oracle, Workaround, carve};
use crate::analyser::folder::{Content, Folder};
use crate::analyser::limits::{MAX_NESTING, MAX_SPOOLED_BYTES, MAX_WINDOW_BYTES};
use crate::analyser::{self, Listed, Source};
use crate::report::{Format, Location};
use crate::suite::oracle::Reason;

/// The declared or the hidden code of one innermost file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Region {
    pub members: Vec<String>,
    pub declared: bool,
}

impl Region {
    pub fn of(location: &Location) -> Self {
        Self {
            members: location.members.clone(),
            declared: location.declared,
        }
    }
}

pub struct Walk {
    pub region: Region,
    /// `None` if cuobjdump could not be brought to list the region to its end.
    pub entries: Option<Vec<Entry>>,
    /// The dumps that failed on the way.
    pub refusals: Vec<Refusal>,
    /// The offsets of the entries that cuobjdump counted, but was kept from reading.
    pub blanked: BTreeSet<u64>,
    pub workaround: Option<Workaround>,
}

type Walks = Vec<Walk>;

pub fn walk(
    oracle: &Oracle,
    source: &Source,
    on_disk: Option<&Path>,
    listed: &[Listed],
    jobs: Option<NonZeroUsize>,
) -> Result<Vec<Walk>, Error> {
    let mut regions = HashMap::<_, Vec<_>>::new();
    for object in listed {
        let region = Region::of(&object.entry.location);
        regions.entry(region).or_default().push(object);
    }
    let walker = Walker { oracle, regions };
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(cores, |it| it.get().min(cores)));
    let pool = pool.build().map_err(io::Error::other)?;
    pool.install(|| match source.folder() {
        Some(folder) => walker.folder(folder),
        None => walker.file(source, on_disk, &[]),
    })
}

impl Walk {
    /// A walk over a file as it is.
    fn direct(members: Vec<String>, entries: Vec<Entry>, refusals: &[Refusal]) -> Self {
        Self {
            region: Region {
                members,
                declared: true,
            },
            entries: Some(entries),
            refusals: refusals.to_vec(),
            blanked: BTreeSet::new(),
            workaround: None,
        }
    }
}

struct Walker<'a> {
    oracle: &'a Oracle,
    regions: HashMap<Region, Vec<&'a Listed>>,
}

/// An innermost file, or an archive.
#[derive(Clone, Copy)]
struct File<'a> {
    bytes: &'a [u8],
    path: &'a Path,
    members: &'a [String],
}

impl File<'_> {
    fn region(self, declared: bool) -> Region {
        let members = self.members.to_vec();
        Region { members, declared }
    }

    fn member(self, name: &[u8]) -> Vec<String> {
        [self.members, &[String::from_utf8_lossy(name).into_owned()]].concat()
    }
}

impl Walker<'_> {
    fn file(
        &self,
        source: &Source,
        on_disk: Option<&Path>,
        members: &[String],
    ) -> Result<Walks, Error> {
        let bytes = source.bytes();
        let spooled;
        let path = match on_disk {
            Some(path) => path,
            None => {
                spooled = self.oracle.file_of(&[bytes])?;
                spooled.path()
            }
        };
        let file = File {
            bytes,
            path,
            members,
        };
        match source.input(false).format {
            Format::Zip => self.zip(file),
            Format::Archive => self.archive(file),
            Format::Tar => self.tar(file),
            Format::Gzip => self.member(members, flate2::bufread::MultiGzDecoder::new(bytes)),
            Format::Xz => self.member(members, lzma_rust2::XzReader::new(bytes, true)),
            Format::Bzip2 => self.member(members, bzip2::bufread::MultiBzDecoder::new(bytes)),
            Format::Zstd => self.zstd(file),
            Format::Fatbin | Format::Cubin => {
                let whole = 0..bytes.len();
                Ok(vec![self.declared(file, Some(vec![whole]))?])
            }
            Format::Elf | Format::Pe | Format::Coff => {
                let mut walks = vec![self.declared(file, carve::sections(bytes))?];
                walks.extend(self.hidden(file)?);
                Ok(walks)
            }
            // cuobjdump reads none of these. Their cubins are handed to it one by one.
            Format::Ptx | Format::LtoIr | Format::TileIr | Format::Offload => Ok(Walks::new()),
            Format::CompilerIr | Format::Unopened | Format::Folder => Ok(Walks::new()),
        }
    }

    fn folder(&self, folder: &Folder) -> Result<Walks, Error> {
        let files = folder.items.par_iter();
        let files = files.filter(|item| matches!(item.content, Content::File { bytes: 1.. }));
        let walks = files.map(|item| match Source::open(&item.path) {
            Ok(source) => self.file(&source, Some(&item.path), &[folder.name_of(&item.path)]),
            // The analyser's report has one that cannot be read.
            Err(_) => Ok(Walks::new()),
        });
        walks.try_reduce(Walks::new, append)
    }

    /// The regular files, up to the first header that cannot be read.
    fn tar(&self, file: File) -> Result<Walks, Error> {
        let mut archive = tar::Archive::new(Cursor::new(file.bytes));
        archive.set_ignore_zeros(true);
        let entries = archive.entries_with_seek()?.map_while(Result::ok);
        let files = entries.filter(|entry| entry.header().entry_type().is_file());
        let members = files.filter_map(|entry| {
            let onwards = file.bytes.get(entry.raw_file_position() as usize..)?;
            let content = onwards.get(..usize::try_from(entry.size()).ok()?)?;
            Some((file.member(&entry.path_bytes()), content))
        });
        let members: Vec<_> = members.collect();
        let walks = (members.par_iter()).map(|(name, content)| self.member(name, *content));
        walks.try_reduce(Walks::new, append)
    }

    /// Frames of GPU code are objects or members of their own, and not pieces of one file.
    fn zstd(&self, file: File) -> Result<Walks, Error> {
        let mut decoder = zstd::Decoder::with_buffer(file.bytes)?;
        decoder.window_log_max(MAX_WINDOW_BYTES.ilog2())?;
        let mut start = Vec::new();
        if (&mut decoder).take(64).read_to_end(&mut start).is_err() {
            return Ok(Walks::new());
        }
        let format = Source::from_bytes("start", start.clone()).map(|it| it.input(false).format);
        match format {
            Ok(Format::Fatbin | Format::Cubin) => Ok(Walks::new()),
            _ => self.member(file.members, start.chain(decoder)),
        }
    }

    /// A member that cannot be unpacked gets no walk, and the analyser's report says why.
    fn member(&self, members: &[String], content: impl Read) -> Result<Walks, Error> {
        let mut content = content.take(MAX_SPOOLED_BYTES);
        let mut file = self.oracle.new_file()?;
        // A file of a folder has one name more.
        if members.len() > MAX_NESTING + 1 || !copy_readable(&mut content, file.as_file_mut())? {
            return Ok(Walks::new());
        }
        match Source::open(file.path()) {
            Ok(source) => self.file(&source, Some(file.path()), members),
            Err(analyser::Error::UnknownFormat { .. }) => Ok(Walks::new()),
            Err(error) => Err(error.into()),
        }
    }

    fn zip(&self, file: File) -> Result<Walks, Error> {
        let Ok(archive) = ZipArchive::new(Cursor::new(file.bytes)) else {
            return Ok(Walks::new());
        };
        let members = (0..archive.len()).into_par_iter().with_max_len(1);
        let walks = members.map_with(archive, |archive, index| {
            let Ok(member) = archive.by_index(index) else {
                return Ok(Walks::new());
            };
            let size = member.size();
            self.member(&file.member(member.name_raw()), member.take(size))
        });
        walks.try_reduce(Walks::new, append)
    }

    /// cuobjdump walks an archive of host ELF files itself. It gives up on any other.
    fn archive(&self, file: File) -> Result<Walks, Error> {
        let members = archive_members(file);
        let is_plain = |(name, content): &(Vec<String>, &[u8])| {
            let declared = self.listed(name, true);
            // cuobjdump cuts a name at its first `/`, which `ar P` leaves in.
            content.starts_with(b"\x7fELF")
                && name.last().is_some_and(|name| !name.contains('/'))
                && (declared.iter()).all(|it| it.entry.header.is_some() && !carve::is_too_large(it))
                && self.listed(name, false).is_empty()
        };
        if !members.is_empty() && members.iter().all(is_plain) {
            let facts = self.oracle.ask(file.path, false)?;
            if facts.refusal(Dump::Entries).is_none() {
                return Ok(by_member(file, members, facts));
            }
        }
        let walks = (members.par_iter()).map(|(name, content)| self.member(name, *content));
        walks.try_reduce(Walks::new, append)
    }

    /// The file as it is, or else its carved `sections`.
    fn declared(&self, file: File, sections: Option<Vec<Range<usize>>>) -> Result<Walk, Error> {
        let mut cause = "an entry unpacks to more than the limit".to_owned();
        if !(self.listed(file.members, true).iter()).any(|it| carve::is_too_large(it)) {
            let facts = self.oracle.ask(file.path, false)?;
            let has_no_section = sections.as_ref().is_some_and(Vec::is_empty);
            match facts.refusal(Dump::Entries) {
                Some(refusal) if !(has_no_section && refusal.found_no_code()) => {
                    cause = Reason::Refused(refusal.to_string()).to_string();
                }
                _ => {
                    return Ok(Walk::direct(
                        file.members.to_vec(),
                        facts.entries,
                        &facts.refusals,
                    ));
                }
            }
        }
        let in_section = |section| carve::containers(file.bytes, section);
        let containers = sections.and_then(|it| it.into_iter().map(in_section).collect());
        let containers = containers.map(|containers: Vec<_>| containers.concat());
        self.carved(file, true, containers, cause)
    }

    /// The containers that the analyser found outside the fatbinary sections, if there are any.
    fn hidden(&self, file: File) -> Result<Option<Walk>, Error> {
        let mut first_entries = HashMap::new();
        for object in self.listed(file.members, false) {
            let location = &object.entry.location;
            if let Some(container) = location.container {
                first_entries.entry(container).or_insert(location.offset);
            }
        }
        if first_entries.is_empty() {
            return Ok(None);
        }
        let offsets: BTreeSet<_> = first_entries.into_values().collect();
        let container = |offset| carve::container_before(file.bytes, offset);
        let containers = offsets.into_iter().map(container).collect();
        (self.carved(file, false, containers, Reason::Hidden.to_string())).map(Some)
    }

    fn carved(
        &self,
        file: File,
        declared: bool,
        containers: Option<Vec<Range<usize>>>,
        cause: String,
    ) -> Result<Walk, Error> {
        let listed = self.listed(file.members, declared);
        let walked = containers.map(|it| carve::walk(self.oracle, file.bytes, &it, listed));
        let (facts, blanked) = walked.transpose()?.flatten().unzip();
        let method = match (&facts, declared) {
            (None, _) => Method::SingleEntries,
            (Some(_), true) => Method::CarvedSections,
            (Some(_), false) => Method::CarvedContainers,
        };
        let (entries, refusals) = facts.map(|facts| (facts.entries, facts.refusals)).unzip();
        let blanked = blanked.unwrap_or_default();
        let workaround = Workaround {
            members: file.members.to_vec(),
            cause,
            method,
            blanked_entries: blanked.len(),
        };
        Ok(Walk {
            region: file.region(declared),
            entries,
            refusals: refusals.unwrap_or_default(),
            blanked,
            workaround: Some(workaround),
        })
    }

    fn listed(&self, members: &[String], declared: bool) -> &[&Listed] {
        let members = members.to_vec();
        let listed = self.regions.get(&Region { members, declared });
        listed.map_or(&[], Vec::as_slice)
    }
}

/// The members up to the first that cannot be read.
fn archive_members(file: File<'_>) -> Vec<(Vec<String>, &[u8])> {
    let archive = ArchiveFile::parse(file.bytes).ok();
    let members = archive.into_iter().flat_map(|archive| archive.members());
    let members = members.map_while(|member| {
        let member = member.ok().filter(|member| !member.is_thin())?;
        Some((file.member(member.name()), member.data(file.bytes).ok()?))
    });
    members.collect()
}

/// Splits the walk of a whole archive into one for each member.
fn by_member(archive: File, members: Vec<(Vec<String>, &[u8])>, facts: Facts) -> Walks {
    let empty = (members.into_iter()).map(|(name, _)| Walk::direct(name, Vec::new(), &[]));
    let of_entries = facts.entries.into_iter().map(|mut entry| {
        let name = archive.member(entry.member.take().unwrap_or_default().as_bytes());
        Walk::direct(name, vec![entry], &facts.refusals)
    });
    empty.chain(of_entries).collect()
}

fn append(mut walks: Walks, more: Walks) -> Result<Walks, Error> {
    walks.extend(more);
    Ok(walks)
}

/// Copies `content`, and says whether all of it could be read. Only a failure to write is an error.
fn copy_readable(content: &mut impl Read, out: &mut impl io::Write) -> io::Result<bool> {
    let mut buffer = vec![0; 1 << 16];
    loop {
        match content.read(&mut buffer) {
            Ok(0) => return Ok(true),
            Ok(count) => out.write_all(&buffer[..count])?,
            Err(_) => return Ok(false),
        }
    }
}
