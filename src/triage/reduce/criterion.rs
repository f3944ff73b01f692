//! What it means for an input to show the failure.

use std::time::Duration;

use indexmap::IndexMap;

use crate::analyser::Source;
use crate::report::Format;
use crate::report::field::Field;
use crate::suite::Error;
use crate::suite::draft::{Draft, Drafting};
use crate::suite::repro::Repro;
use crate::suite::subject::{Grade, Graded, Subject, Support};

/// The failure that a reduction keeps.
#[derive(Debug)]
pub struct Criterion {
    command: Subject,
    test: Test,
}

#[derive(Debug)]
enum Test {
    Succeeds,
    Differs {
        support: Support,
        /// What every input accepted so far has shown. None before the first.
        symptoms: Option<Vec<Symptom>>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Symptom {
    Field(Field),
    /// A refusal, a crash or a time-out.
    NoReport(Grade),
}

/// What came of one trial, in words.
pub(super) enum Trial {
    Shows(String),
    Lacks(String),
}

impl Criterion {
    /// The subject differs from the analyser in a field in which it did at first, or refuses,
    /// crashes or hangs as it did at first.
    pub fn subject_differs(subject: Subject, support: Support) -> Self {
        Self {
            command: subject,
            test: Test::Differs {
                support,
                symptoms: None,
            },
        }
    }

    /// A command, written like a subject, exits with 0 in time, whatever it prints.
    pub fn command_succeeds(command: &str, time: Duration) -> Result<Self, Error> {
        Ok(Self {
            command: Subject::command(command)?.with_time_limit(time),
            test: Test::Succeeds,
        })
    }

    pub(super) fn is_command(&self) -> bool {
        matches!(self.test, Test::Succeeds)
    }

    /// Whether `repro` fails the subject on the drafted case. Always true for a plain command,
    /// which `repro` cannot run.
    pub(super) fn is_caught_by(
        &self,
        draft: &Draft,
        drafting: &Drafting<'_>,
    ) -> Result<bool, Error> {
        let Test::Differs { support, .. } = &self.test else {
            return Ok(true);
        };
        let mut repro = Repro::new(drafting.toolbox, drafting.trust);
        (repro.subject, repro.support) = (self.command.clone(), support.clone());
        Ok(!repro.on(&draft.case, &draft.case.fixtures)?.agrees)
    }

    pub(super) fn takes(&self, source: &Source) -> bool {
        let format = source.input(false).format;
        match &self.test {
            // A command is given a copy of its input, and folders are not copied.
            _ if format == Format::Folder => false,
            Test::Differs { support, .. } if !support.inputs.is_empty() => {
                support.inputs.contains(&format)
            }
            _ => true,
        }
    }

    pub(super) fn try_on(&mut self, bytes: &[u8], name: &str) -> Result<Trial, Error> {
        Ok(match &mut self.test {
            Test::Succeeds => match self.command.run(bytes, name)? {
                finished if finished.succeeded() => Trial::Shows("the command succeeds".to_owned()),
                finished => {
                    let words = format!("the command {}\n{}", finished.ending, finished.message());
                    Trial::Lacks(words.trim_end().to_owned())
                }
            },
            Test::Differs { support, symptoms } => narrow(
                &self.command.against_analyser(bytes, name, support)?,
                symptoms,
            ),
        })
    }
}

/// Keeps the symptoms that this score shows too, unless that would leave none.
fn narrow(graded: &Graded, symptoms: &mut Option<Vec<Symptom>>) -> Trial {
    let (score, mut shown) = (&graded.score, IndexMap::new());
    for (mismatch, difference) in graded.mismatches.iter().zip(&score.differences) {
        let symptom = Symptom::Field(mismatch.place.field);
        shown
            .entry(symptom)
            .or_insert_with(|| difference.to_string());
    }
    if shown.is_empty() && score.verdict.is_failure() {
        let words = format!("{}: {}", score.verdict, score.reason());
        shown.insert(Symptom::NoReport(score.verdict), words);
    }
    shown.retain(|symptom, _| symptoms.as_ref().is_none_or(|kept| kept.contains(symptom)));
    let Some(failure) = shown.values().next().cloned() else {
        return Trial::Lacks("the subject does not differ from the analyser".to_owned());
    };
    *symptoms = Some(shown.into_keys().collect());
    Trial::Shows(failure)
}
