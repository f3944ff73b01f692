//! The causes for many variants of one subject, each of which answers differently on few fixtures.
//! `cargo xtask plant` needs this, since a whole run for each planted fault would take hours.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Cause, Run};
use crate::suite::Error;
use crate::suite::case::Fixture;
use crate::suite::causes::{self, Outcome, Profiles};
use crate::suite::corpus::Corpus;
use crate::suite::subject::{Graded, Reference, Reply, Score, Tally};
use crate::suite::truth::Truth;

/// A run without its failures. It is no part of the released API.
pub struct Baseline<'a> {
    run: &'a Run,
    corpus: &'a Corpus,
    fixtures: Vec<(&'a Fixture, Score, Tally)>,
    profiles: Profiles,
}

impl<'a> Baseline<'a> {
    /// Carries out a run.
    pub fn new(run: &'a Run, corpus: &'a Corpus) -> Result<Self, Error> {
        let selected = run.select(corpus)?;
        let (results, tallies) = run.each(corpus, &selected)?;
        let scores = results.into_iter().map(|it| it.score);
        let all = selected.into_iter().zip(scores).zip(tallies);
        let mut fixtures =
            Vec::from_iter(all.map(|((fixture, score), tally)| (fixture, score, tally)));
        fixtures.retain(|(_, score, tally)| tally.was_asked && !score.verdict.is_failure());
        let profiles = Profiles::of(
            corpus,
            &Vec::from_iter(fixtures.iter().map(|it| Some(it.0))),
            &run.support,
        )?;
        Ok(Self {
            run,
            corpus,
            fixtures,
            profiles,
        })
    }

    /// The causes of each variant. `replies` gives, for a fixture's bytes, the variants that do not
    /// answer as the run's subject did.
    pub fn causes(
        &self,
        replies: impl Fn(&[u8]) -> Result<Vec<(Vec<String>, Reply)>, Error> + Sync,
    ) -> Result<BTreeMap<String, Vec<Cause>>, Error> {
        let grade = |(fixture, ..): &(&Fixture, _, _)| {
            let stored = self.corpus.stored(fixture)?;
            let reference = Reference(Truth::of_stored(fixture, &stored));
            let replies = replies(&stored.bytes)?.into_iter();
            Ok(Vec::from_iter(replies.map(|(variants, reply)| {
                let Graded {
                    mut score, tally, ..
                } = reference.grade(&reply, &self.run.support);
                score.differences.clear();
                (variants, (score, tally))
            })))
        };
        let graded = self.fixtures.par_iter().with_max_len(1).map(grade);
        let graded = graded.collect::<Result<Vec<_>, Error>>()?;
        let (mut changes, mut grades) = (BTreeMap::<_, BTreeMap<_, _>>::new(), Vec::new());
        for (at, all) in graded.into_iter().enumerate() {
            for (variants, graded) in all {
                for variant in variants {
                    changes.entry(variant).or_default().insert(at, grades.len());
                }
                grades.push(graded);
            }
        }
        let of_variant = |(variant, changed): (String, BTreeMap<usize, usize>)| {
            let outcomes = self
                .fixtures
                .iter()
                .enumerate()
                .map(|(at, (fixture, score, tally))| {
                    let (score, tally) = changed
                        .get(&at)
                        .map_or((score, tally), |&it| (&grades[it].0, &grades[it].1));
                    Outcome {
                        fixture,
                        score,
                        tally,
                    }
                });
            (
                variant,
                causes::find(&Vec::from_iter(outcomes), &self.profiles),
            )
        };
        Ok(changes.into_par_iter().map(of_variant).collect())
    }
}
