//! The fixtures, each with its report before any damage.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use fastrand::Rng;
use fatconf::analyser::{Listed, Options, Source};
use fatconf::report::Report;
use walkdir::WalkDir;

/// Each property reads about this many bytes of damaged copies of one fixture.
const BYTES_PER_FIXTURE: u64 = 48 * 1024;
const MOST_ROUNDS: u64 = 16;
/// Larger fixtures are there for their size. Damaging them takes long, and finds nothing new.
const LARGEST_FIXTURE: u64 = 256 * 1024;

pub static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let checkout = env::var_os("CARGO_MANIFEST_DIR");
    let checkout = checkout.map_or_else(|| env!("CARGO_MANIFEST_DIR").into(), PathBuf::from);
    let folder = checkout.join("corpus/fixtures");
    let entries = WalkDir::new(&folder).sort_by_file_name().into_iter();
    let files = entries
        .map(Result::unwrap)
        .filter(|it| it.file_type().is_file());
    files
        .filter_map(|file| Sample::load(&folder, file.path()))
        .collect()
});

pub struct Sample {
    pub name: String,
    pub bytes: Vec<u8>,
    pub report: Report,
    work: u64,
}

impl Sample {
    /// `None` for a fixture that is too large, or that the analyser refuses as it is.
    fn load(folder: &Path, path: &Path) -> Option<Self> {
        let name = path.strip_prefix(folder).unwrap().display().to_string();
        let bytes = fs::read(path).unwrap();
        let work = work(&bytes);
        if work > LARGEST_FIXTURE {
            return None;
        }
        let report = crate::analyser(&bytes).unwrap_or_else(|broken| panic!("{name}: {broken}"))?;
        Some(Self {
            name,
            bytes,
            report,
            work,
        })
    }

    /// Depends on this fixture alone, so that adding one changes the damage to no other.
    pub fn random(&self) -> Rng {
        let mix = |seed: u64, &byte: &u8| seed.wrapping_mul(31).wrapping_add(byte.into());
        Rng::with_seed(self.bytes.iter().fold(setting("FATCONF_SEED"), mix))
    }

    pub fn rounds(&self) -> u64 {
        (BYTES_PER_FIXTURE / self.work).clamp(1, MOST_ROUNDS) * setting("FATCONF_ROUNDS")
    }
}

/// The size of a fixture or of what it unpacks to, whichever is larger.
fn work(bytes: &[u8]) -> u64 {
    let mut unpacked = 0_u64;
    if let Ok(source) = Source::from_bytes("fixture", bytes.to_vec()) {
        source.list(&Options::default(), |Listed { entry, .. }| {
            unpacked = unpacked.saturating_add(entry.unpacked_bytes.unwrap_or(entry.stored_bytes));
            ControlFlow::Continue(())
        });
    }
    unpacked.max(bytes.len() as u64)
}

fn setting(name: &str) -> u64 {
    let parse = |text: String| {
        text.parse()
            .unwrap_or_else(|_| panic!("{name} is not a number"))
    };
    env::var(name).map_or(1, parse)
}
