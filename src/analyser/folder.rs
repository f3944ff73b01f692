//! A folder as an input: each file in it is a member.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::limits::MAX_FILE_READ_AT_ONCE;
use super::view::View;
use super::walk::{Flow, Place, Walker, place_name};
use crate::report::Code;

/// What a folder held when it was opened, in the order of its names.
#[derive(Debug)]
pub struct Folder {
    root: PathBuf,
    pub items: Vec<Item>,
}

#[derive(Debug)]
pub struct Item {
    pub path: PathBuf,
    pub content: Content,
}

#[derive(Debug)]
pub enum Content {
    File {
        bytes: u64,
    },
    /// A symbolic link to something outside the folder.
    LinkOut(PathBuf),
    Unreadable(String),
}

impl Folder {
    /// No link is followed. One that stays inside leads to something that is listed anyway, and
    /// one that leads nowhere hides nothing. Pipes and devices hold no stored bytes.
    pub fn open(root: &Path) -> io::Result<Self> {
        let real_root = root.canonicalize()?;
        root.read_dir()?;
        let item = |entry: walkdir::Result<walkdir::DirEntry>| {
            let (path, content) = match entry.and_then(|it| Ok((it.metadata()?, it.into_path()))) {
                Ok((metadata, path)) if metadata.is_file() => {
                    let bytes = metadata.len();
                    (path, Content::File { bytes })
                }
                Ok((metadata, path)) if metadata.is_symlink() => {
                    let content = match path.canonicalize() {
                        Ok(target) if is_stored_outside(&target, &real_root) => {
                            Content::LinkOut(path.read_link().unwrap_or(target))
                        }
                        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
                            Content::Unreadable(cause.to_string())
                        }
                        _ => return None,
                    };
                    (path, content)
                }
                Ok(_) => return None,
                Err(error) => {
                    let cause = error.io_error().map(io::Error::to_string);
                    let cause = cause.unwrap_or_else(|| error.to_string());
                    let path = error.path().unwrap_or(root).to_owned();
                    (path, Content::Unreadable(cause))
                }
            };
            Some(Item { path, content })
        };
        let entries = WalkDir::new(root).min_depth(1).sort_by_file_name();
        Ok(Self {
            root: root.to_owned(),
            items: entries.into_iter().filter_map(item).collect(),
        })
    }

    /// The size of all its files.
    pub fn bytes(&self) -> u64 {
        let sizes = self.items.iter().map(|item| match item.content {
            Content::File { bytes } => bytes,
            _ => 0,
        });
        sizes.fold(0, u64::saturating_add)
    }

    pub(super) fn walk(&self, walker: &mut Walker, place: Place) -> Flow {
        for Item { path, content } in &self.items {
            let members = [self.name_of(path)];
            let place = Place {
                members: &members,
                ..place
            };
            match content {
                // Files such as those under /proc have no size, and reading them can block.
                Content::File { bytes: 0 } => {}
                Content::File { .. } => match read(path) {
                    Ok(file) => walker.input(place.in_file(&file))?,
                    Err(cause) => walker.limit(place, code_of(&cause), 0, cause.to_string())?,
                },
                Content::LinkOut(target) => {
                    walker.limit(place, Code::UnopenedMember, 0, describe_link(target))?;
                }
                Content::Unreadable(cause) => {
                    walker.limit(place, Code::UnreadableMember, 0, cause)?;
                }
            }
        }
        Flow::Continue(())
    }

    /// The name that a report gives the file at `path`.
    pub fn name_of(&self, path: &Path) -> String {
        let parts = path.strip_prefix(&self.root).unwrap_or(path).iter();
        let parts: Vec<_> = parts.map(|part| part.as_encoded_bytes()).collect();
        place_name(&parts.join(&b'/'))
    }
}

pub fn describe_link(target: &Path) -> String {
    let target = target.display();
    format!("a link out of the folder, to {target}, is not followed")
}

fn is_stored_outside(target: &Path, root: &Path) -> bool {
    !target.starts_with(root) && (target.is_file() || target.is_dir())
}

pub(super) fn read(path: &Path) -> io::Result<View> {
    let file = File::open(path)?;
    if file.metadata()?.len() <= MAX_FILE_READ_AT_ONCE {
        return View::spool(&file);
    }
    // Some file systems cannot map.
    View::map(&file).or_else(|_| View::spool(&file))
}

fn code_of(cause: &io::Error) -> Code {
    match cause.kind() {
        io::ErrorKind::PermissionDenied | io::ErrorKind::NotFound => Code::UnreadableMember,
        _ => Code::SystemFailure,
    }
}
