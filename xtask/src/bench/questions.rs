//! The rows for `size` and `diff`, which should cost little more than reading the library.

use super::measure::Job;
use super::{Bench, CUBLAS_LT, Goal, inputs};
use crate::scoreboard;

/// Times as long as `inspect`.
const MOST_TIME: f64 = 2.0;

impl Bench {
    pub(super) fn questions(&mut self) -> anyhow::Result<()> {
        let (name, goal) = (CUBLAS_LT.name, Some(Goal::AtMost(MOST_TIME)));
        let library = |bench: &Self| inputs::library(&bench.toolbox, CUBLAS_LT);
        let ours = |bench: &Self, arguments| -> anyhow::Result<Job> {
            Ok(Job::new(&bench.fatconf, arguments, &library(bench)?))
        };
        self.row(format!("{name}: inspect, then size"), goal, |bench| {
            Ok([ours(bench, "inspect")?, ours(bench, "size")?])
        })?;
        self.row(
            format!("{name}: inspect, then diff with itself"),
            goal,
            |bench| {
                Ok([
                    ours(bench, "inspect")?,
                    ours(bench, "diff")?.and(&library(bench)?),
                ])
            },
        )?;
        self.row(format!("{name}: size, then cubloaty"), None, |bench| {
            let cubloaty = scoreboard::python_program("cubloaty")?;
            Ok([
                ours(bench, "size")?,
                Job::new(&cubloaty, "", &library(bench)?),
            ])
        })
    }
}
