//! Shrinks a source. A subject reads what each candidate compiles to, and a command gets
//! the source itself.

use std::collections::HashSet;
use std::path::Path;

use super::criterion::{Criterion, Trial};
use super::rebuild::{case_of, try_built};
use super::{Stage, Step, ptx, text};
use crate::analyser::sha256;
use crate::suite::Error;
use crate::suite::draft::statements::End;
use crate::suite::draft::{Draft, Drafting, Language, Planned, Sketch};

/// A smaller source with the same failure.
#[derive(Debug)]
#[non_exhaustive]
pub struct ReducedSource {
    /// The smallest source that was found.
    pub text: String,
    /// The usual extension for its language.
    pub extension: &'static str,
    /// The failure, in words.
    pub failure: String,
    /// What was kept.
    pub step: Step,
    /// How many candidates were tried.
    pub trials: usize,
    /// What was decided for the user, in building it.
    pub assumed: Vec<String>,
    sketch: Sketch,
    criterion: Criterion,
}

impl ReducedSource {
    /// A case that holds the source, names and all.
    pub fn to_case(&self, drafting: &Drafting<'_>) -> Result<Draft, Error> {
        case_of(
            &self.sketch,
            "What is left of a source that a reader got wrong.",
            &self.criterion,
            drafting,
        )
    }
}

/// Confirms the failure on the source in a file or a report, then shrinks that. The inner error
/// says why there is no failure. `progress` hears of each trial.
pub fn reduce_source(
    path: &Path,
    mut criterion: Criterion,
    drafting: &Drafting<'_>,
    mut progress: impl FnMut(),
) -> Result<Result<ReducedSource, String>, Error> {
    let no_source = || {
        Error::Invalid(format!(
            "{} is neither a source nor GPU code",
            path.display()
        ))
    };
    let mut planned = drafting
        .plan(path, criterion.is_command())?
        .ok_or_else(no_source)?;
    let (lines, mut trials) = (text::lines(planned.sketch.files[0].as_bytes()), 0);
    let mut count = || {
        trials += 1;
        progress();
    };
    let failure = match reduce(&mut planned, &mut criterion, drafting, &mut count)? {
        Trial::Shows(failure) => failure,
        Trial::Lacks(why) => return Ok(Err(why)),
    };
    let text = planned.sketch.files[0].clone();
    Ok(Ok(ReducedSource {
        step: Step {
            stage: Stage::Source,
            kept: format!("{} of {lines} lines", text::lines(text.as_bytes())),
            bytes: text.len(),
        },
        text,
        extension: planned.language.extension(),
        failure,
        trials,
        assumed: planned.assumed,
        sketch: planned.sketch,
        criterion,
    }))
}

/// Puts the smallest source into the plan. The trial is the last that showed the failure, or the
/// first.
fn reduce(
    planned: &mut Planned,
    criterion: &mut Criterion,
    drafting: &Drafting<'_>,
    progress: &mut dyn FnMut(),
) -> Result<Trial, Error> {
    let name = format!("input.{}", planned.language.extension());
    let mut sketch = planned.sketch.clone();
    let mut try_on = |text: &[u8]| {
        progress();
        sketch.files[0] = String::from_utf8_lossy(text).into_owned();
        match criterion.is_command() {
            true => criterion.try_on(text, &name).map(Ok),
            false => try_built(&sketch, criterion, drafting),
        }
    };
    let whole = planned.sketch.files[0].clone().into_bytes();
    let mut failure = match try_on(&whole)?.map_err(Error::Tool)? {
        Trial::Shows(failure) => failure,
        lacks => return Ok(lacks),
    };
    let mut rejected = HashSet::new();
    let mut holds = |text: &[u8]| {
        if rejected.contains(&sha256(text)) {
            return Ok(false);
        }
        let Ok(Trial::Shows(words)) = try_on(text)? else {
            rejected.insert(sha256(text));
            return Ok(false);
        };
        failure = words;
        Ok(true)
    };
    let mut left = match planned.language {
        Language::Ptx => ptx::reduce(whole, &mut holds)?.0,
        Language::Cuda => text::reduce(whole, 0, (End::Statement, true), &mut holds)?,
        Language::LlvmIr => text::reduce(whole, 0, (End::Line, true), &mut holds)?,
    };
    let tidy = [left.trim_ascii(), b"\n"].concat();
    if tidy != left && holds(&tidy)? {
        left = tidy;
    }
    planned.sketch.files[0] = String::from_utf8_lossy(&left).into_owned();
    Ok(Trial::Shows(failure))
}
