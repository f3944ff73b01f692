//! Finds the fixtures that have what a report talks about: a digest, or a feature of a survey.

use rayon::prelude::*;

use super::survey::{Facet, Feature, ParseFeatureError};
use crate::report::Report;
use crate::suite::case::Fixture;
use crate::suite::corpus::Corpus;
use crate::suite::{Error, analyse};

/// Fewer digits would match by chance.
const DIGEST_DIGITS: usize = 6;

/// A word from a report, in each sense that it can have.
#[derive(Clone, Debug)]
pub struct Clue {
    digest: Option<String>,
    features: Vec<Feature>,
}

impl Clue {
    /// Reads a feature such as `codec=zstd`, its value alone, or the start of a SHA-256. None if the
    /// word is none of these.
    pub fn parse(word: &str) -> Result<Option<Self>, ParseFeatureError> {
        let is_facet = |(name, _): (&str, _)| Facet::ALL.iter().any(|it| it.name() == name);
        if word.split_once('=').is_some_and(is_facet) {
            return word.parse().map(|feature: Feature| Some(feature.into()));
        }
        let digits = word.trim_end_matches(['.', '…']).to_ascii_lowercase();
        let is_digest =
            digits.len() >= DIGEST_DIGITS && digits.bytes().all(|it| it.is_ascii_hexdigit());
        // A cubin records its toolkit without the patch number.
        let release = word.splitn(3, '.').take(2).collect::<Vec<_>>().join(".");
        let in_facet = |facet: &Facet| {
            let spellings = [release.clone(), release.to_ascii_uppercase()];
            spellings
                .iter()
                .find_map(|value| format!("{facet}={value}").parse().ok())
        };
        let clue = Self {
            digest: is_digest.then_some(digits),
            features: Facet::ALL.iter().filter_map(in_facet).collect(),
        };
        Ok((is_digest || !clue.features.is_empty()).then_some(clue))
    }

    /// Those of the fixtures that have it. A digest may be that of a fixture or of a payload in it.
    pub fn select<'a>(
        &self,
        corpus: &Corpus,
        fixtures: &[&'a Fixture],
    ) -> Result<Vec<&'a Fixture>, Error> {
        let has = |fixture: &Fixture| -> Result<bool, Error> {
            if self.is_digest(&corpus.locked(fixture)?.sha256) {
                return Ok(true);
            }
            let bytes = fixture
                .is_stored()
                .then(|| corpus.stored_bytes(fixture))
                .transpose()?;
            let report = bytes.and_then(|bytes| analyse(&fixture.id, &bytes).ok());
            Ok(report.is_some_and(|report| self.is_in(&report)))
        };
        let kept = fixtures
            .par_iter()
            .filter_map(|&it| has(it).map(|has| has.then_some(it)).transpose());
        kept.collect()
    }

    fn is_digest(&self, digest: &Option<String>) -> bool {
        digest
            .as_ref()
            .zip(self.digest.as_ref())
            .is_some_and(|(whole, start)| whole.starts_with(start))
    }

    fn is_in(&self, report: &Report) -> bool {
        let of_input = report
            .limitations
            .iter()
            .map(|it| Feature::limitation(it.code));
        let mut features = report
            .objects
            .iter()
            .flat_map(Feature::all_of)
            .chain(of_input);
        report
            .objects
            .iter()
            .any(|object| self.is_digest(&object.sha256))
            || features.any(|it| self.features.contains(&it))
    }
}

impl From<Feature> for Clue {
    fn from(feature: Feature) -> Self {
        Self {
            digest: None,
            features: vec![feature],
        }
    }
}

/// `attribute=0x45`, or `toolkit=12.9 or ptx=12.9`.
impl std::fmt::Display for Clue {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let digest = self
            .digest
            .iter()
            .map(|digest| format!("the SHA-256 {digest}..."));
        let senses = Vec::from_iter(digest.chain(self.features.iter().map(ToString::to_string)));
        formatter.write_str(&senses.join(" or "))
    }
}
