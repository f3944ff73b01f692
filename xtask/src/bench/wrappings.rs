//! The rows about packages and compressed archives.

use std::fs;
use std::path::Path;

use super::measure::Job;
use super::{Bench, CUBLAS_LT, Goal, inputs};
use crate::shipped;

/// Reading a compressed archive, against decompressing it and reading the result.
const MAX_ARCHIVE_RATIO: f64 = 1.2;
/// For a wheel of many libraries, on two cores against one.
const MIN_SPEED_UP: f64 = 1.5;

impl Bench {
    pub(super) fn wrappings(&mut self) -> anyhow::Result<()> {
        let name = "libcublasLt.tar.zst: zstd -d and inspect --json, then inspect --json alone";
        let goal = Some(Goal::AtMost(MAX_ARCHIVE_RATIO));
        self.row(name.into(), goal, |bench| {
            let archive = inputs::tar_zst(&inputs::library(&bench.toolbox, CUBLAS_LT)?)?;
            Ok([
                in_two_steps(&bench.fatconf, &archive)?,
                Job::new(&bench.fatconf, "inspect --json", &archive),
            ])
        })?;
        for command in ["list", "inspect --json"] {
            let name = format!("bitsandbytes wheel: {command} on two threads, then on one");
            self.row(name, Some(Goal::AtLeast(MIN_SPEED_UP)), |bench| {
                let wheel = bench.toolbox.wheel(&shipped::pin("bitsandbytes")?)?;
                let job = |jobs| Job::new(&bench.fatconf, &format!("{command} -j{jobs}"), &wheel);
                Ok([job(2), job(1)])
            })?;
        }
        Ok(())
    }
}

/// Decompresses the archive with the `zstd` program, and then inspects the result.
fn in_two_steps(fatconf: &Path, archive: &Path) -> anyhow::Result<Job> {
    let quote = |path: &Path| shlex::try_quote(&path.to_string_lossy()).map(String::from);
    let (fatconf, input) = (quote(fatconf)?, quote(archive)?);
    let text = format!(
        r#"t=$(mktemp) && trap 'rm "$t"' EXIT && zstd -dc {input} >"$t" && {fatconf} inspect --json "$t""#
    );
    let script = archive.with_extension("sh");
    fs::write(&script, text)?;
    Ok(Job::new(Path::new("sh"), "", &script))
}
