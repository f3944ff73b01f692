//! Host files, archives, compressed streams, and the search for hidden code.

#![no_main]

use fatconf::report::Format;
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    fatconf_fuzz::check(
        bytes,
        &[
            Format::Elf,
            Format::Pe,
            Format::Coff,
            Format::Archive,
            Format::Zip,
            Format::Zstd,
            Format::Tar,
            Format::Gzip,
            Format::Xz,
            Format::Bzip2,
            Format::Offload,
            Format::CompilerIr,
            Format::Unopened,
        ],
    )
});
