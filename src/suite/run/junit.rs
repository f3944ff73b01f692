//! Results as JUnit XML.

use super::{FixtureResult, Results};
use crate::suite::subject::Grade;
use crate::text::printable_lines;

struct TestCase<'a> {
    class: &'a str,
    name: &'a str,
    /// None for a pass.
    mark: Option<Mark>,
}

struct Mark {
    element: Element,
    kind: &'static str,
    message: String,
    details: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Element {
    Failure,
    Error,
    Skipped,
}

pub(super) fn document(results: &Results) -> String {
    let cases = test_cases(results);
    let count = |element| {
        let marks = cases.iter().filter_map(|case| case.mark.as_ref());
        marks.filter(|mark| mark.element == element).count()
    };
    let counts = format!(
        r#"tests="{}" failures="{}" errors="{}" skipped="{}""#,
        cases.len(),
        count(Element::Failure),
        count(Element::Error),
        count(Element::Skipped),
    );
    let subject = escape(results.subject.as_deref().unwrap_or("fatconf"));
    let cases: String = cases.iter().map(TestCase::to_xml).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuites name=\"fatconf\" {counts}>\n  <testsuite name=\"{subject}\" {counts}>\n\
         {cases}  </testsuite>\n</testsuites>\n"
    )
}

fn test_cases(results: &Results) -> Vec<TestCase<'_>> {
    let of_run = |class, name, kind, message: &str| TestCase {
        class,
        name,
        mark: Some(Mark {
            element: Element::Failure,
            kind,
            message: message.to_owned(),
            details: String::new(),
        }),
    };
    let fixtures = results.fixtures.iter().map(|result| TestCase {
        class: &result.case,
        name: &result.id,
        mark: mark(result),
    });
    let stale = (results.stale_known_failures.iter())
        .map(|(id, why)| of_run("known failures", id, "stale", why));
    let empty = (!results.compared_anything()).then(|| {
        of_run(
            "run",
            "something is compared",
            "empty",
            "nothing was compared",
        )
    });
    fixtures.chain(stale).chain(empty).collect()
}

fn mark(result: &FixtureResult) -> Option<Mark> {
    let score = &result.score;
    let element = match score.verdict {
        Grade::Pass => return None,
        _ if !result.is_new_failure() => Element::Skipped,
        Grade::Crash | Grade::Timeout => Element::Error,
        _ => Element::Failure,
    };
    let message = match &result.known_failure {
        Some(reason) => format!("known failure: {reason}"),
        None => format!("{}: {}", score.verdict, score.reason()),
    };
    let differences = score.differences.iter().map(ToString::to_string);
    let repeat = format!("repeat: {}", result.repeat);
    let lines: Vec<_> = differences
        .chain(score.note.clone())
        .chain([repeat])
        .collect();
    Some(Mark {
        element,
        kind: score.verdict.name(),
        message,
        details: lines.join("\n"),
    })
}

impl TestCase<'_> {
    fn to_xml(&self) -> String {
        let (class, name) = (escape(self.class), escape(self.name));
        let start = format!(r#"    <testcase classname="{class}" name="{name}""#);
        let Some(mark) = &self.mark else {
            return format!("{start}/>\n");
        };
        let (kind, message, details) = (mark.kind, escape(&mark.message), escape(&mark.details));
        let child = match mark.element {
            Element::Skipped => format!(r#"<skipped message="{message}"/>"#),
            Element::Error => {
                format!(r#"<error type="{kind}" message="{message}">{details}</error>"#)
            }
            Element::Failure => {
                format!(r#"<failure type="{kind}" message="{message}">{details}</failure>"#)
            }
        };
        format!("{start}>\n      {child}\n    </testcase>\n")
    }
}

/// XML cannot hold control codes or U+FFFE and U+FFFF, even as references.
fn escape(text: &str) -> String {
    (printable_lines(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
