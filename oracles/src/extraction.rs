//! Digests of the payloads that `-xelf` and `-xptx` write.
//!
//! A library can unpack to many gigabytes, so each file is hashed and removed as soon as cuobjdump
//! has moved on to the next.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use sha2::{Digest as _, Sha256};

use crate::recording::Digest;
use crate::{Error, Result};

pub struct Extraction<'a> {
    folder: &'a Path,
    /// The files that cuobjdump will write, in order.
    names: Vec<String>,
    /// Entries of equal identifier and target get one name, and only the last survives.
    last_use: HashMap<String, usize>,
    started: usize,
    digests: Vec<Digest>,
}

impl<'a> Extraction<'a> {
    pub fn new(folder: &'a Path, names: Vec<String>) -> Self {
        Self {
            folder,
            last_use: names.iter().cloned().zip(0..).collect(),
            names,
            started: 0,
            digests: Vec::new(),
        }
    }

    /// Takes note of a line of cuobjdump's output.
    pub fn saw(&mut self, line: &str) -> Result<()> {
        if line.starts_with("Extracting ELF file ") || line.starts_with("Extracting PTX file ") {
            self.collect_previous()?;
            self.started += 1;
        }
        Ok(())
    }

    /// The digests, in order. After a failure the last file may be cut short, and is left out.
    pub fn finish(mut self, succeeded: bool) -> Result<Vec<Digest>> {
        if succeeded {
            self.collect_previous()?;
        }
        Ok(self.digests)
    }

    fn collect_previous(&mut self) -> Result<()> {
        let Some(index) = self.started.checked_sub(1) else {
            return Ok(());
        };
        let Some(name) = self.names.get(index) else {
            return Ok(());
        };
        // The name comes from the input, so it must not lead out of the folder.
        let is_plain = Path::new(name).file_name() == Some(name.as_ref());
        let path = self.folder.join(name);
        if is_plain && self.last_use[name] == index && path.is_file() {
            let sha256 = sha256_of(&path).map_err(Error::file(&path))?;
            fs::remove_file(&path).map_err(Error::file(&path))?;
            let name = name.clone();
            self.digests.push(Digest { sha256, name });
        }
        Ok(())
    }
}

fn sha256_of(path: &Path) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
    let mut hasher = Sha256::new();
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok(hex::encode(hasher.finalize()));
        }
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
}
