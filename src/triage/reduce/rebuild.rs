//! From the smallest binary to a case that holds none of its bytes or names.

use super::blueprint::Blueprint;
use super::criterion::{Criterion, Trial};
use super::shrink::shrink;
use super::{Reduction, limits};
use crate::analyser::{Options, Source};
use crate::suite::Error;
use crate::suite::draft::{Draft, Drafting, Sketch};

/// What came of writing a case.
#[derive(Debug)]
pub enum Rebuilt {
    /// The failure survived.
    Case(Box<Draft>),
    /// It did not, for this reason.
    Lost(String),
}

impl Reduction {
    /// Writes new PTX with the signatures and directives of what is left, builds and packs it in the
    /// same way, and cuts it down while the failure lasts. `progress` hears of each trial.
    pub fn rebuild(
        &mut self,
        drafting: &Drafting<'_>,
        mut progress: impl FnMut(),
    ) -> Result<Rebuilt, Error> {
        const ABOUT: &str = "New PTX with the signature of a kernel that a reader got wrong.";
        let mut count = || {
            self.trials += 1;
            progress();
        };
        Ok(
            match smallest_sketch(&self.source, &mut self.criterion, drafting, &mut count)? {
                Ok(sketch) => {
                    Rebuilt::Case(case_of(&sketch, ABOUT, &self.criterion, drafting)?.into())
                }
                Err(why) => Rebuilt::Lost(why),
            },
        )
    }
}

pub(super) fn case_of(
    sketch: &Sketch,
    about: &str,
    criterion: &Criterion,
    drafting: &Drafting<'_>,
) -> Result<Draft, Error> {
    let mut drafting = drafting.clone();
    drafting.about.get_or_insert_with(|| about.to_owned());
    let id = drafting.id.as_deref().unwrap_or("reduced");
    let mut draft = drafting.of_sketch(id, sketch, None, false)?;
    if !criterion.is_caught_by(&draft, &drafting)? {
        let words = "the subject passes the case as it stands, since no oracle gives the field that it gets wrong; add that to `expect`";
        draft.warnings.push(words.to_owned());
    }
    Ok(draft)
}

/// The smallest recipe of new PTX that shows the failure, or why there is none.
fn smallest_sketch(
    source: &Source,
    criterion: &mut Criterion,
    drafting: &Drafting<'_>,
    progress: &mut dyn FnMut(),
) -> Result<Result<Sketch, String>, Error> {
    let mut objects = Vec::new();
    source.stream(
        &Options::default(),
        |found| found.object,
        |object| {
            objects.push(object);
            super::carve::stop_if(objects.len() == limits::OBJECTS_REBUILT_ALONE)
        },
    );
    let together = objects.len() > 1 && objects.len() <= limits::OBJECTS_REBUILT_TOGETHER;
    let groups = objects.chunks(1).chain(together.then_some(&objects[..]));
    let (format, pins) = (source.input(false).format, drafting.toolbox.pins());
    let mut why =
        "only PTX and cubins can be written anew, and the input has none that is whole".to_owned();
    for best in groups.filter_map(|objects| Blueprint::of(objects, format, pins)) {
        let mut rebuilder = Rebuilder {
            best,
            criterion,
            drafting,
            progress,
        };
        match rebuilder.try_on(&rebuilder.best.clone())? {
            Trial::Shows(_) => return rebuilder.shrink().map(Ok),
            Trial::Lacks(words) => why = words,
        }
    }
    Ok(Err(why))
}

struct Rebuilder<'a> {
    best: Blueprint,
    criterion: &'a mut Criterion,
    drafting: &'a Drafting<'a>,
    progress: &'a mut dyn FnMut(),
}

impl Rebuilder<'_> {
    fn shrink(&mut self) -> Result<Sketch, Error> {
        for module in 0..self.best.modules.len() {
            self.cut(1, |it| &mut it.modules[module].kernels)?;
            self.cut(0, |it| &mut it.modules[module].declarations)?;
            for kernel in 0..self.best.modules[module].kernels.len() {
                self.cut(0, |it| &mut it.modules[module].kernels[kernel].body)?;
                self.cut(0, |it| &mut it.modules[module].kernels[kernel].directives)?;
                self.cut(0, |it| &mut it.modules[module].kernels[kernel].parameters)?;
                if let Some(merged) = self.best.modules[module].kernels[kernel].merged() {
                    let mut candidate = self.best.clone();
                    candidate.modules[module].kernels[kernel] = merged;
                    self.adopt(candidate)?;
                }
            }
        }
        self.best.sketch()
    }

    fn cut<T: Clone>(
        &mut self,
        at_least: usize,
        list: impl Fn(&mut Blueprint) -> &mut Vec<T>,
    ) -> Result<(), Error> {
        let kept = shrink(list(&mut self.best).clone(), at_least, |kept| {
            let mut candidate = self.best.clone();
            *list(&mut candidate) = kept.to_vec();
            self.adopt(candidate)
        });
        kept.map(drop)
    }

    fn adopt(&mut self, candidate: Blueprint) -> Result<bool, Error> {
        let shows = matches!(self.try_on(&candidate)?, Trial::Shows(_));
        if shows {
            self.best = candidate;
        }
        Ok(shows)
    }

    fn try_on(&mut self, candidate: &Blueprint) -> Result<Trial, Error> {
        (self.progress)();
        let sketch = match candidate.sketch() {
            Ok(sketch) => sketch,
            Err(error) => return Ok(Trial::Lacks(error.to_string())),
        };
        Ok(match try_built(&sketch, self.criterion, self.drafting)? {
            Ok(Trial::Lacks(why)) => Trial::Lacks(format!(
                "with new PTX of the same signature and directives, {why}"
            )),
            Ok(shows) => shows,
            Err(refusal) => Trial::Lacks(format!(
                "new PTX of the same signature does not build: {refusal}"
            )),
        })
    }
}

/// Builds a recipe and tries the result. The inner error says how a producer failed.
pub(super) fn try_built(
    sketch: &Sketch,
    criterion: &mut Criterion,
    drafting: &Drafting<'_>,
) -> Result<Result<Trial, String>, Error> {
    Ok(match sketch.attempt(drafting.toolbox, drafting.trust)? {
        Err(failure) => Err(failure.to_string()),
        Ok(bytes) => match Source::from_bytes("candidate", bytes) {
            Ok(built) if criterion.takes(&built) => {
                let name = format!("input.{}", super::extension(&built));
                Ok(criterion.try_on(built.bytes(), &name)?)
            }
            _ => Ok(Trial::Lacks(
                "the result has a format that the subject does not take".to_owned(),
            )),
        },
    })
}
