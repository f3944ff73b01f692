//! Results as one HTML page that needs no other file and no network.

mod data;

use super::Error;
use super::corpus::Corpus;
use super::run::Results;
use data::Data;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// A page of each subject's causes, and of subjects against features. A cause or a cell opens its
/// fixtures, each with its recipe, the fields that differ, and the command that repeats it.
#[derive(Clone, Debug)]
pub struct Page<'a> {
    title: String,
    remark: Option<String>,
    subjects: Vec<(String, &'a Results)>,
}

impl<'a> Page<'a> {
    /// A page with no subjects yet.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            remark: None,
            subjects: Vec::new(),
        }
    }

    /// The page of one run, whose subject goes by its command.
    pub fn of_run(results: &'a Results) -> Self {
        let name = results.subject.as_deref().unwrap_or("fatconf");
        let outcome = if results.passed {
            "The run passed: any failure below is a known one."
        } else if results.compared_anything() {
            "The run failed."
        } else {
            "The run failed: nothing was compared."
        };
        let page = Self::new("Conformance results").with_remark(outcome);
        page.with_subject(name, results)
    }

    /// Adds a paragraph of plain text under the title.
    #[must_use]
    pub fn with_remark(mut self, remark: impl Into<String>) -> Self {
        self.remark = Some(remark.into());
        self
    }

    /// Adds a column.
    #[must_use]
    pub fn with_subject(mut self, name: impl Into<String>, results: &'a Results) -> Self {
        self.subjects.push((name.into(), results));
        self
    }

    /// The page's text. The corpus is the one that the results came from.
    pub fn render(&self, corpus: &Corpus) -> Result<String, Error> {
        let data = serde_json::json!(Data::new(self, corpus)?).to_string();
        // The data goes in last, so that nothing in it is taken for a placeholder. Without `<` it
        // can neither close its element nor open a comment.
        Ok(TEMPLATE
            .replacen("/* STYLE */", STYLE, 1)
            .replacen("/* SCRIPT */", SCRIPT, 1)
            .replacen("/* DATA */", &data.replace('<', "\\u003c"), 1))
    }
}
