//! Tile IR bytecode.

#![no_main]

use fatconf::report::Format;
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|bytes: &[u8]| -> Corpus { fatconf_fuzz::check(bytes, &[Format::TileIr]) });
