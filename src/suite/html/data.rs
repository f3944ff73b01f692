//! What the page's script is given. It is no stable format: `--json` is.

use std::collections::{HashMap, HashSet};

use fatconf_producers::Recipe;
use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value;

use super::Page;
use crate::suite::case::{Class, Fixture};
use crate::suite::corpus::Corpus;
use crate::suite::field::Difference;
use crate::suite::run::{Cause, FixtureResult, Results};
use crate::suite::subject::{Grade, Level};
use crate::suite::{Error, limits, manual, yaml};
use crate::text::{printable, printable_lines};

#[derive(Serialize)]
pub(super) struct Data<'a> {
    title: String,
    remark: Option<String>,
    fatconf: &'static str,
    fixtures: Vec<FixtureData<'a>>,
    subjects: Vec<SubjectData>,
    texts: Texts,
}

#[derive(Serialize)]
struct FixtureData<'a> {
    id: &'a str,
    case: &'a str,
    class: Class,
    tags: Vec<String>,
    about: TextId,
    origin: Option<String>,
    /// Each source file and then the steps, with a heading. Empty for an attached binary.
    recipe: Vec<(String, TextId)>,
}

#[derive(Serialize)]
struct SubjectData {
    name: String,
    level: &'static str,
    facts: String,
    /// What keeps it from the next level. Empty at the highest.
    next_level: String,
    causes: Vec<CauseData>,
    /// The arguments by which it declares what it reads.
    declares: Vec<String>,
    stale_known_failures: Vec<String>,
    /// One for each of the page's fixtures, or none if the subject's run did not select it.
    results: Vec<Option<ResultData>>,
}

/// Fixtures are given by their positions in the page's list.
#[derive(Serialize)]
struct CauseData {
    summary: String,
    weak: bool,
    alternatives: Vec<String>,
    /// The example is first.
    fixtures: Vec<usize>,
    control: Option<usize>,
    page: String,
    /// The page may be read far from the manual, so it carries that section.
    page_text: TextId,
}

#[derive(Serialize)]
struct ResultData {
    verdict: Grade,
    compared: usize,
    available: usize,
    /// The path, the right value and the subject's, as text: JavaScript would round large numbers.
    differences: Vec<[String; 3]>,
    unsupported_fields: TextId,
    note: Option<String>,
    known_failure: Option<String>,
    repeat: String,
}

/// Long texts that many fixtures share, kept once.
#[derive(Default, Serialize)]
struct Texts(IndexSet<String>);

type TextId = usize;

impl Texts {
    fn add(&mut self, text: &str) -> TextId {
        self.0.insert_full(shown(text)).0
    }
}

impl<'a> Data<'a> {
    pub fn new(page: &Page<'_>, corpus: &'a Corpus) -> Result<Self, Error> {
        let results = page.subjects.iter().flat_map(|(_, run)| &run.fixtures);
        let ids: HashSet<_> = results.map(|result| &result.id).collect();
        let fixtures: Vec<_> = corpus.fixtures().filter(|f| ids.contains(&f.id)).collect();
        if fixtures.len() < ids.len() {
            let message = "the results have fixtures that this corpus lacks";
            return Err(Error::Invalid(message.to_owned()));
        }
        let mut texts = Texts::default();
        Ok(Self {
            title: shown(&page.title),
            remark: page.remark.as_deref().map(shown),
            fatconf: env!("CARGO_PKG_VERSION"),
            subjects: (page.subjects.iter())
                .map(|(name, run)| SubjectData::new(name, run, &fixtures, &mut texts))
                .collect(),
            fixtures: (fixtures.iter())
                .map(|fixture| FixtureData::new(fixture, &mut texts))
                .collect::<Result<_, _>>()?,
            texts,
        })
    }
}

impl<'a> FixtureData<'a> {
    fn new(fixture: &'a Fixture, texts: &mut Texts) -> Result<Self, Error> {
        let recipe = fixture.recipe().map(|recipe| recipe_parts(recipe, texts));
        Ok(Self {
            id: &fixture.id,
            case: &fixture.case,
            class: fixture.class,
            tags: fixture.tags.iter().map(|tag| shown(tag)).collect(),
            about: texts.add(&fixture.about),
            origin: fixture.origin.as_deref().map(shown),
            recipe: recipe.transpose()?.unwrap_or_default(),
        })
    }
}

fn recipe_parts(recipe: &Recipe, texts: &mut Texts) -> Result<Vec<(String, TextId)>, Error> {
    let mut parts = Vec::new();
    for (name, content) in &recipe.files {
        let text = match content.as_text() {
            Some(text) => texts.add(text),
            None => texts.add(&yaml::to_text(content)?),
        };
        parts.push((shown(name), text));
    }
    let steps = texts.add(&yaml::to_text(&recipe.steps)?);
    parts.push(("steps".to_owned(), steps));
    Ok(parts)
}

impl SubjectData {
    fn new(name: &str, run: &Results, fixtures: &[&Fixture], texts: &mut Texts) -> Self {
        let by_id: HashMap<_, _> = run.fixtures.iter().map(|r| (&r.id, r)).collect();
        let stale = run.stale_known_failures.iter();
        Self {
            name: shown(name),
            level: run.level.map_or("none", Level::name),
            facts: run.facts.to_string(),
            next_level: run
                .next_level
                .iter()
                .map(|it| shown(&it.to_string()))
                .collect(),
            causes: (run.causes.iter())
                .map(|it| CauseData::new(it, fixtures, texts))
                .collect(),
            declares: run.support.arguments().collect(),
            stale_known_failures: stale
                .map(|(id, why)| shown(&format!("{id}: {why}")))
                .collect(),
            results: (fixtures.iter())
                .map(|fixture| Some(ResultData::new(by_id.get(&fixture.id)?, texts)))
                .collect(),
        }
    }
}

impl CauseData {
    fn new(cause: &Cause, fixtures: &[&Fixture], texts: &mut Texts) -> Self {
        let position = |id: &String| fixtures.iter().position(|it| it.id == *id);
        let others = cause.fixtures.iter().filter(|id| **id != cause.example);
        let page = manual::Page::ALL
            .into_iter()
            .find(|it| it.link() == cause.page);
        Self {
            summary: shown(&cause.summary),
            weak: cause.weak,
            alternatives: cause.alternatives.iter().map(|it| shown(it)).collect(),
            fixtures: ([&cause.example].into_iter().chain(others))
                .filter_map(position)
                .collect(),
            control: cause.control.as_ref().and_then(position),
            page: shown(&cause.page),
            page_text: texts.add(&page.map(manual::Page::text).unwrap_or_default()),
        }
    }
}

impl ResultData {
    fn new(result: &FixtureResult, texts: &mut Texts) -> Self {
        let score = &result.score;
        let unsupported = Vec::from_iter(score.unsupported_fields.iter().map(String::as_str));
        Self {
            verdict: score.verdict,
            compared: score.compared,
            available: score.available,
            differences: score.differences.iter().map(difference).collect(),
            unsupported_fields: texts.add(&unsupported.join("\n")),
            note: score.note.as_deref().map(shown),
            known_failure: result.known_failure.as_deref().map(shown),
            repeat: printable(&result.repeat).into_owned(),
        }
    }
}

fn difference(difference: &Difference) -> [String; 3] {
    let value = |value: &Value| shortened(&value.to_string(), limits::PAGE_VALUE_CHARACTERS);
    [
        shown(&difference.path),
        shown(&value(&difference.expected)),
        shown(&value(&difference.found)),
    ]
}

/// Direction overrides and the like mislead in a browser as they do in a terminal.
fn shown(text: &str) -> String {
    let text = shortened(text, limits::PAGE_TEXT_CHARACTERS);
    printable_lines(&text.replace('\t', "    "))
}

fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}… ({} more bytes)", &text[..end], text.len() - end),
        None => text.to_owned(),
    }
}
