//! Faults that a reader is known to have, and that the corpus must bring out.

use fatconf::suite::run::Results;
use fatconf::suite::subject::{Grade, Score};
use serde::{Deserialize, Serialize};

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    pub about: String,
    pub fixture: String,
    pub result: Grade,
    /// Text that one of the differences, or the reader's last words, must contain. It keeps another
    /// failure on the same fixture from standing in for this one.
    pub evidence: String,
}

#[derive(Serialize)]
pub struct Checked {
    #[serde(flatten)]
    pub fault: Fault,
    /// The fixture's result in this run.
    pub found: Option<Grade>,
    pub shown: bool,
}

impl Fault {
    pub fn check(&self, results: &Results) -> Checked {
        let result = results.fixtures.iter().find(|it| it.id == self.fixture);
        Checked {
            fault: self.clone(),
            found: result.map(|result| result.score.verdict),
            shown: result.is_some_and(|result| self.shows_in(&result.score)),
        }
    }

    fn shows_in(&self, score: &Score) -> bool {
        let differences = score.differences.iter().map(ToString::to_string);
        let mut grounds = differences.chain(score.note.clone());
        score.verdict == self.result && grounds.any(|text| text.contains(&self.evidence))
    }
}

impl Checked {
    pub fn was_run(&self) -> bool {
        self.found.is_some()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_fault_needs_both_its_result_and_its_evidence() {
        let score: Score = serde_json::from_value(json!({
            "result": "wrong",
            "compared": 1,
            "differences": [{"path": "objects.0.target", "expected": "sm_90a", "found": "sm_90"}],
            "unsupported_fields": [],
            "note": "last words",
        }))
        .unwrap();
        let shows = |result, evidence: &str| {
            let fault = Fault {
                about: String::new(),
                fixture: String::new(),
                result,
                evidence: evidence.to_owned(),
            };
            fault.shows_in(&score)
        };
        assert!(shows(Grade::Wrong, r#"expected "sm_90a", found "sm_90""#));
        assert!(shows(Grade::Wrong, "last words"));
        assert!(!shows(Grade::Wrong, "compression"));
        assert!(!shows(Grade::Crash, "last words"));
    }
}
