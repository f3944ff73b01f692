//! Takes a tool out of its wheels, and tells later whether it is still intact.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use zip::ZipArchive;

use super::cache::create_parent;
use super::error::{Context, ToolError};
use super::pin::{file_name, sha256_of};
use super::{Pin, Tool};
use crate::limits;

const MANIFEST: &str = "manifest.json";

/// What was unpacked, by path.
type Manifest = BTreeMap<String, Unpacked>;

#[derive(Clone, Serialize, Deserialize)]
struct Unpacked {
    bytes: u64,
    sha256: String,
}

/// Unpacks what the tool needs into `folder`, and returns the path of its entry point there.
pub fn unpack(tool: Tool, wheels: &[&Path], folder: &Path) -> Result<PathBuf, ToolError> {
    let mut manifest = Manifest::new();
    let mut room = limits::UNPACKED_TOOL_BYTES;
    for path in wheels {
        let mut wheel = Wheel::open(path)?;
        for (index, name) in wheel.members()? {
            if tool.needs(&name) {
                let unpacked = wheel.extract(index, &folder.join(&name), room)?;
                room -= unpacked.bytes;
                manifest.insert(name, unpacked);
            }
        }
    }
    for &(name, alias) in tool.aliases() {
        if let Some(unpacked) = manifest.get(name).cloned() {
            link(&folder.join(name), &folder.join(alias))?;
            manifest.insert(alias.to_owned(), unpacked);
        }
    }
    let entry = (manifest.keys().find(|name| tool.is_entry(name)))
        .ok_or_else(|| lacks(tool, &file_name(wheels[0])))?;
    let path = folder.join(MANIFEST);
    let json = serde_json::to_vec(&manifest).map_err(io::Error::from);
    (json.and_then(|json| fs::write(&path, json))).context("write", &path)?;
    Ok(entry.into())
}

/// Checks that a wheel about to be pinned is safe to unpack, and holds what its name promises.
pub fn check_wheel(pin: &Pin, path: &Path) -> Result<(), ToolError> {
    if !pin.check()?.is_for_linux_x86_64() {
        return Err(ToolError::bad_wheel(
            &pin.file,
            "it is not for Linux x86-64",
        ));
    }
    let members = Wheel::open(path)?.members()?;
    let promised = (Tool::ALL.iter()).find(|tool| tool.is_in(&pin.package, &pin.version));
    match promised {
        Some(&tool) if !members.iter().any(|(_, name)| tool.is_entry(name)) => {
            Err(lacks(tool, &pin.file))
        }
        _ => Ok(()),
    }
}

/// The tool's entry point, if every file is as it was unpacked. Only files touched since are read.
pub fn intact_entry(folder: &Path, tool: Tool) -> Option<PathBuf> {
    let path = folder.join(MANIFEST);
    let unpacked_at = fs::metadata(&path).ok()?.modified().ok()?;
    let manifest: Manifest = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
    // An earlier fatconf may have unpacked the tree without its aliases.
    let is_missing =
        |&(name, alias)| manifest.contains_key::<str>(name) && !manifest.contains_key::<str>(alias);
    if tool.aliases().iter().any(is_missing) {
        return None;
    }
    for (name, expected) in &manifest {
        let path = folder.join(name);
        let metadata = fs::metadata(&path).ok()?;
        let touched = metadata.modified().ok()? > unpacked_at;
        if metadata.len() != expected.bytes || touched && sha256_of(&path).ok()? != expected.sha256
        {
            return None;
        }
    }
    let entry = manifest.keys().find(|name| tool.is_entry(name))?;
    Some(folder.join(entry))
}

/// A hard link costs no space. A copy serves on a file system without them.
fn link(file: &Path, alias: &Path) -> Result<(), ToolError> {
    create_parent(alias)?;
    (fs::hard_link(file, alias).or_else(|_| fs::copy(file, alias).map(drop)))
        .context("create", alias)
}

fn lacks(tool: Tool, wheel: &str) -> ToolError {
    ToolError::bad_wheel(wheel, format!("it holds no {tool}"))
}

struct Wheel {
    name: String,
    archive: ZipArchive<BufReader<File>>,
}

impl Wheel {
    fn open(path: &Path) -> Result<Self, ToolError> {
        let name = file_name(path);
        let file = BufReader::new(File::open(path).context("read", path)?);
        let archive = ZipArchive::new(file).map_err(|error| ToolError::bad_wheel(&name, error))?;
        Ok(Self { name, archive })
    }

    /// The index of each file that may be part of a tool, and its path in the tool's tree. A wheel
    /// is refused if any member could escape the folder, even one that is not needed.
    fn members(&self) -> Result<Vec<(usize, String)>, ToolError> {
        let bad = |reason: String| ToolError::bad_wheel(&self.name, reason);
        let mut members = Vec::new();
        for index in 0..self.archive.len() {
            let entry =
                (self.archive.by_index_data(index)).map_err(|error| bad(error.to_string()))?;
            let name = entry.name().map_err(|error| bad(error.to_string()))?;
            let parts: Vec<_> = name.trim_end_matches('/').split('/').collect();
            let escapes = |part: &&str| matches!(*part, "" | "..") || part.contains(['\\', ':']);
            if parts.iter().any(escapes) {
                return Err(bad(format!(
                    "the path of its member `{name}` escapes its folder"
                )));
            } else if entry.is_symlink() {
                return Err(bad(format!("its member `{name}` is a symbolic link")));
            } else if !entry.is_dir() {
                members.extend(path_in_tree(&parts).map(|path| (index, path)));
            }
        }
        Ok(members)
    }

    fn extract(&mut self, index: usize, path: &Path, room: u64) -> Result<Unpacked, ToolError> {
        let bad = |reason: String| ToolError::bad_wheel(&self.name, reason);
        let member = (self.archive.by_index(index)).map_err(|error| bad(error.to_string()))?;
        create_parent(path)?;
        let mut file = create(path).context("create", path)?;
        let bytes = io::copy(&mut member.take(room + 1), &mut file).context("unpack", path)?;
        if bytes > room {
            let limit = limits::UNPACKED_TOOL_BYTES;
            return Err(bad(format!("it unpacks to more than {limit} bytes")));
        }
        drop(file);
        let sha256 = sha256_of(path).context("read", path)?;
        Ok(Unpacked { bytes, sha256 })
    }
}

/// CUDA's wheels share the root `nvidia/PACKAGE/`. Zig's is given the same layout.
fn path_in_tree(parts: &[&str]) -> Option<String> {
    match parts {
        ["ziglang", "zig"] => Some("bin/zig".to_owned()),
        ["nvidia", _, below @ ..] if !below.is_empty() => Some(below.join("/")),
        _ => None,
    }
}

/// Not every wheel records modes, so the files of a `bin` folder are taken to be programs.
fn create(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    if path.parent().is_some_and(|folder| folder.ends_with("bin")) {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
    }
    options.write(true).create(true).truncate(true).open(path)
}
