//! Results as JUnit XML, with one test suite for each class of fixture.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{FixtureResult, Results};
use crate::suite::case::Class;
use crate::suite::subject::{Grade, Level};
use crate::text::printable_lines;

pub(super) fn document(results: &Results) -> String {
    let of_classes = Class::ALL.iter().map(|&class| {
        let fixtures = results.fixtures.iter().filter(|it| it.class == class);
        let cases = fixtures.map(|it| test_case(&it.case, &it.id, status(it)));
        suite(results, &format!("{class} fixtures"), cases)
    });
    let stale = (results.stale_known_failures.iter())
        .map(|(id, why)| test_case("known failures", id, failure("stale", why)));
    let empty = (!results.compared_anything()).then(|| {
        let status = failure("empty", "nothing was compared");
        test_case("run", "something is compared", status)
    });
    let suites = of_classes.chain([suite(results, "the run", stale.chain(empty))]);
    let mut report = Report::new(format!("fatconf: {}", results.headline()));
    report.add_test_suites(suites.filter(|suite| suite.tests > 0));
    let xml = report.to_string().expect("a string can be written to");
    // Jenkins's schema allows this count on each suite, but not on the root, which comes first.
    xml.replacen(&format!(r#" skipped="{}""#, report.skipped), "", 1)
}

/// Each suite carries the run's score, since some tools show suites and not the root.
fn suite(results: &Results, name: &str, cases: impl Iterator<Item = TestCase>) -> TestSuite {
    let subject = results.subject.as_deref().unwrap_or("fatconf");
    let mut suite = TestSuite::new(text(&format!("{subject}: {name}")));
    suite.add_properties([
        ("level", results.level.map_or("none", Level::name)),
        ("facts_compared", &results.facts.compared.to_string()),
        ("facts_available", &results.facts.available.to_string()),
    ]);
    let next = (results.next_level.as_ref()).map(|next| next.to_string().replace("\n ", ""));
    suite.add_properties(next.as_deref().map(|next| ("next_level", next)));
    suite.add_test_cases(cases);
    suite
}

fn test_case(class: &str, name: &str, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(text(name), status);
    case.set_classname(text(class));
    case
}

fn failure(kind: &str, message: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_type(kind).set_message(text(message));
    status
}

fn status(result: &FixtureResult) -> TestCaseStatus {
    let score = &result.score;
    let message = match &result.known_failure {
        Some(reason) => format!("known failure: {reason}"),
        None => format!("{}: {}", score.verdict, score.reason()),
    };
    let mut status = match score.verdict {
        Grade::Pass => return TestCaseStatus::success(),
        _ if !result.is_new_failure() => TestCaseStatus::skipped(),
        Grade::Crash | Grade::Timeout => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_message(text(&message));
    if result.is_new_failure() {
        let lines: Vec<_> = (score.differences.iter().map(ToString::to_string))
            .chain(score.note.clone())
            .chain([format!("repeat: {}", result.repeat)])
            .collect();
        status.set_type(score.verdict.name());
        status.set_description(text(&lines.join("\n")));
    }
    status
}

/// XML cannot hold control codes or U+FFFE and U+FFFF, even as references.
fn text(text: &str) -> String {
    printable_lines(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
