//! Host files, archives, bare frames, and the search for hidden code.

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
        ],
    )
});
