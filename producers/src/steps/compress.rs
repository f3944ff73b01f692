//! The `gzip`, `xz`, `bzip2` and `zlib` steps.

use std::io::{self, Write};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Action;
use crate::recipe::{Bench, Fault, FileName};

/// Declares a step that makes one stream of its input with the function `$compress`.
macro_rules! compression_step {
    ($(#[$doc:meta])* $name:ident, $compress:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            input: FileName,
            output: FileName,
        }

        impl Action for $name {
            fn inputs(&self) -> Vec<&FileName> {
                vec![&self.input]
            }

            fn output(&self) -> &FileName {
                &self.output
            }

            fn run(&self, bench: &mut Bench<'_>) -> Result<Vec<u8>, Fault> {
                Ok($compress(bench.files.get(&self.input)?)?)
            }
        }
    };
}

compression_step!(
    /// Compresses a file with gzip.
    Gzip,
    gzip
);
compression_step!(
    /// Compresses a file with xz.
    Xz,
    xz
);
compression_step!(
    /// Compresses a file with bzip2.
    Bzip2,
    bzip2
);
compression_step!(
    /// Compresses a file into a zlib stream, as entries of CUDA 4 hold it.
    Zlib,
    zlib
);

fn gzip(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}

pub(super) fn zlib(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}

fn xz(bytes: &[u8]) -> io::Result<Vec<u8>> {
    // Higher presets take minutes on the largest file that a recipe may have.
    let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(1))?;
    encoder.write_all(bytes)?;
    encoder.finish()
}

fn bzip2(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes)?;
    encoder.finish()
}
