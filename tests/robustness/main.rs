//! Seeded damage to the corpus's fixtures: the analyser never panics, and conceals no loss.
//!
//! `FATCONF_SEED` picks other damage, and `FATCONF_ROUNDS` multiplies how much there is.

mod invariants;
mod properties;
mod samples;
mod walker;

use fatconf::analyser::Source;
use fatconf::report::{Code, Completeness, Report};
use properties::{Outcome, Reader};

fn analyser(bytes: &[u8]) -> Outcome {
    let source = Source::from_bytes("input", bytes.to_vec()).ok();
    let report = source.map(|source| invariants::inspect(&source, &invariants::options()));
    report.transpose()
}

/// The analyser, as it would be without the checks that give these limitations.
fn analyser_blind_to(codes: &[Code], bytes: &[u8]) -> Outcome {
    let overlook = |mut report: Report| {
        if report.all_limitations().all(|l| codes.contains(&l.code)) {
            report.coverage.kernels = Completeness::Complete;
        }
        report
    };
    Ok(analyser(bytes)?.map(overlook))
}

fn assert_holds(property: fn(Reader) -> Result<usize, String>) {
    match property(analyser) {
        Ok(trials) => {
            println!("{trials} damaged files");
            assert!(trials > 0);
        }
        Err(failure) => panic!("{failure}"),
    }
}

#[test]
fn a_cut_conceals_no_loss() {
    assert_holds(properties::cuts);
}

#[test]
fn a_rewritten_record_id_conceals_no_loss() {
    assert_holds(properties::rewritten_ids);
}

#[test]
fn changed_bytes_break_no_invariant() {
    assert_holds(properties::changed_bytes);
}

#[test]
fn a_reader_that_overlooks_cuts_is_caught() {
    const CODES: &[Code] = &[Code::Truncated, Code::MalformedCubin, Code::MalformedPtx];
    let failure = properties::cuts(|bytes| analyser_blind_to(CODES, bytes)).unwrap_err();
    assert!(
        failure.contains("is lost, yet the report is complete"),
        "{failure}"
    );
}

#[test]
fn a_reader_that_does_not_add_parameters_up_is_caught() {
    let reader: Reader = |bytes| analyser_blind_to(&[Code::InconsistentParameters], bytes);
    let failure = properties::rewritten_ids(reader).unwrap_err();
    assert!(
        failure.contains("is lost, yet the report is complete"),
        "{failure}"
    );
}

#[test]
fn a_reader_that_panics_is_caught() {
    let failure = properties::changed_bytes(|_| panic!("on purpose")).unwrap_err();
    assert!(failure.ends_with("the reader panicked"), "{failure}");
}

#[test]
fn a_complete_report_with_an_unknown_count_breaks_an_invariant() {
    let ptx = b".version 8.8 .target sm_80 .entry k() { ret; }";
    let mut report = analyser(ptx).unwrap().unwrap();
    report.objects[0].kernels.as_mut().unwrap()[0].parameter_count = None;
    let broken = invariants::check_report(&report).unwrap_err();
    assert!(broken.contains("parameter_count"), "{broken}");
}
