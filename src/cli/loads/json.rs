//! The JSON of `fatconf loads`.

use std::io;

use fatconf::loads::{Breach, Driver, GpuSummary, ModulePrediction, Outcome, TABLES_DATE};
use fatconf::report::Input;
use serde::{Serialize, Serializer};

use super::{Findings, caveat};
use crate::cli::output::print_json;

#[derive(Serialize)]
struct Json<'a> {
    input: &'a Input,
    driver: Option<Driver>,
    #[serde(flatten)]
    outcome: Option<Outcome>,
    complete: bool,
    gpus: &'a [GpuSummary],
    #[serde(serialize_with = "each_library")]
    libraries: &'a Findings<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    modules: Option<Vec<&'a ModulePrediction<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    breaches: Option<&'a [Breach<'a>]>,
    skipped_modules: usize,
    tables_date: &'static str,
    note: String,
    remarks: &'a [String],
}

#[derive(Serialize)]
struct LibraryJson<'a> {
    members: Vec<&'a str>,
    gpus: Vec<GpuSummary>,
}

pub fn print(findings: &Findings<'_>) -> io::Result<()> {
    let outcome = findings.outcome();
    let modules = findings.predictions.iter().flat_map(|it| &it.modules);
    print_json(&Json {
        input: &findings.input,
        driver: findings.driver,
        outcome,
        complete: findings.modules.is_read_in_full(),
        gpus: &findings.summaries,
        libraries: findings,
        modules: outcome.map(|_| modules.collect()),
        breaches: findings.breaches.as_deref(),
        skipped_modules: findings.modules.skipped(),
        tables_date: TABLES_DATE,
        note: caveat(),
        remarks: &findings.notes,
    })
}

/// A package may have tens of thousands, so each is judged as it is written.
fn each_library<S: Serializer>(findings: &&Findings<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(findings.modules.libraries().iter().map(|library| {
        let judged = |all: &GpuSummary| library.predict(all.gpu, findings.driver).summary();
        LibraryJson {
            members: library.members().iter().map(AsRef::as_ref).collect(),
            gpus: findings.summaries.iter().map(judged).collect(),
        }
    }))
}
