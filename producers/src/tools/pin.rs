//! One pinned wheel.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::error::{Context, ToolError};
use super::pins::version_key;

/// Exactly one wheel.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Pin {
    /// The package's name, such as `nvidia-nvfatbin`.
    pub package: String,
    /// The package's version.
    pub version: String,
    /// The wheel's file name.
    pub file: String,
    /// The wheel's SHA-256, in lower-case hexadecimal.
    pub sha256: String,
}

impl Pin {
    pub(super) fn of_file(path: &Path) -> Result<Self, ToolError> {
        let file = file_name(path);
        let name = WheelName::parse(&file)?;
        Ok(Self {
            package: name.package(),
            version: name.version.to_owned(),
            sha256: sha256_of(path).context("read", path)?,
            file,
        })
    }

    /// Checks that the fields agree, and are safe in a path, a URL and a requirements file.
    pub(super) fn check(&self) -> Result<WheelName<'_>, ToolError> {
        let name = WheelName::parse(&self.file)?;
        let is_hex = |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
        let fault = if self.sha256.len() != 64 || !self.sha256.bytes().all(is_hex) {
            "its pinned SHA-256 is not 64 lower-case hexadecimal digits"
        } else if name.package() != normalise(&self.package) || name.version != self.version {
            "its name does not hold the pinned package and version"
        } else {
            return Ok(name);
        };
        Err(ToolError::bad_wheel(&self.file, fault))
    }

    pub(super) fn verify(&self, path: &Path) -> Result<(), ToolError> {
        self.verify_from(path, &path.display().to_string())
    }

    pub(super) fn verify_from(&self, path: &Path, origin: &str) -> Result<(), ToolError> {
        let found = sha256_of(path).context("read", path)?;
        if found == self.sha256 {
            return Ok(());
        }
        Err(ToolError::WrongDigest {
            wheel: self.file.clone(),
            origin: origin.to_owned(),
            found,
            pinned: self.sha256.clone(),
        })
    }
}

/// The parts of a wheel's file name. Each tag is a list with dots between its items.
#[derive(Clone, Copy)]
pub(super) struct WheelName<'a> {
    distribution: &'a str,
    pub version: &'a str,
    pub python: &'a str,
    pub abi: &'a str,
    pub platform: &'a str,
}

impl<'a> WheelName<'a> {
    pub fn parse(file: &'a str) -> Result<Self, ToolError> {
        let stem = file.strip_suffix(".whl").unwrap_or_default();
        let parts: Vec<_> = stem.split('-').collect();
        match parts[..] {
            [distribution, version, python, abi, platform]
            | [distribution, version, _, python, abi, platform]
                if parts.iter().all(|part| is_plain(part)) =>
            {
                Ok(Self {
                    distribution,
                    version,
                    python,
                    abi,
                    platform,
                })
            }
            _ => Err(ToolError::bad_wheel(
                file,
                "its name is not PACKAGE-VERSION-PYTHON-ABI-PLATFORM.whl",
            )),
        }
    }

    pub fn package(&self) -> String {
        normalise(self.distribution)
    }

    pub fn is_for_linux_x86_64(&self) -> bool {
        let fits = |tag: &str| tag.starts_with("manylinux") && tag.ends_with("_x86_64");
        (self.platform.split('.')).any(|tag| fits(tag) || tag == "linux_x86_64" || tag == "any")
    }
}

/// What a route is asked for: a pinned wheel, or a release's wheel for Linux x86-64.
pub(super) struct Wanted<'a> {
    pub package: String,
    pub version: &'a str,
    pub pin: Option<(&'a Pin, WheelName<'a>)>,
}

impl<'a> Wanted<'a> {
    pub fn pinned(pin: &'a Pin) -> Result<Self, ToolError> {
        let name = pin.check()?;
        Ok(Self {
            package: name.package(),
            version: &pin.version,
            pin: Some((pin, name)),
        })
    }

    pub fn release(package: &str, version: &'a str) -> Result<Self, ToolError> {
        if !is_plain(package) || !is_plain(version.strip_suffix(".*").unwrap_or(version)) {
            let wheel = format!("{package}=={version}");
            return Err(ToolError::bad_wheel(&wheel, "it is not PACKAGE==VERSION"));
        }
        Ok(Self {
            package: normalise(package),
            version,
            pin: None,
        })
    }

    pub fn is(&self, file: &str) -> bool {
        match self.pin {
            Some((pin, _)) => pin.file == file,
            None => WheelName::parse(file).is_ok_and(|name| {
                let has_version = match self.version.strip_suffix('*') {
                    Some(series) => name.version.starts_with(series),
                    None => name.version == self.version,
                };
                name.package() == self.package && has_version && name.is_for_linux_x86_64()
            }),
        }
    }

    /// The newest of the files that fit, and the first of those.
    pub fn best<T>(
        &self,
        files: impl IntoIterator<Item = T>,
        name: impl Fn(&T) -> String,
    ) -> Option<T> {
        let version = |file: &T| {
            WheelName::parse(&name(file))
                .ok()
                .map(|name| version_key(name.version))
        };
        let fitting = files.into_iter().filter(|file| self.is(&name(file)));
        fitting.min_by_key(|file| Reverse(version(file)))
    }

    /// For progress.
    pub fn label(&self) -> String {
        format!("{} {}", self.package, self.version)
    }

    /// For errors, which should say what file to bring.
    pub fn file_or_label(&self) -> String {
        (self.pin).map_or_else(|| self.label(), |(pin, _)| pin.file.clone())
    }
}

fn is_plain(part: &str) -> bool {
    part.starts_with(|first: char| first.is_ascii_alphanumeric())
        && (part.bytes()).all(|byte| byte.is_ascii_alphanumeric() || b"._+!-".contains(&byte))
}

/// A package's name as indexes spell it.
fn normalise(package: &str) -> String {
    let words: Vec<_> = (package.split(['-', '_', '.']))
        .filter(|word| !word.is_empty())
        .collect();
    words.join("-").to_ascii_lowercase()
}

pub(super) fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str());
    name.to_string_lossy().into_owned()
}

pub(super) fn sha256_of(path: &Path) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(1 << 18, File::open(path)?);
    let mut hasher = Sha256::new();
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.update(chunk);
        let count = chunk.len();
        reader.consume(count);
    }
    Ok(hex::encode(hasher.finalize()))
}
