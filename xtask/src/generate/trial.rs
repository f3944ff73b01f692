//! Builds a module with the real tools, and compares generator, analyser and oracle on it.

use std::fs;
use std::num::NonZeroUsize;

use anyhow::Context;
use fatconf::analyser::{Options, Source};
use fatconf::suite::case::Case;
use fatconf::suite::oracle::{self, Finding, Outcome};
use fatconf::suite::{field, judge};
use fatconf_oracles::{Cuobjdump, Facts};
use fatconf_producers::process::ScratchDir;
use fatconf_producers::{BuildError, Tool, Toolbox, Trust};
use serde::Serialize;
use serde_json::{Value, json};

use super::model::{Form, Module};
use super::{answer, case};

/// A file's report, as JSON.
pub type Analyser = fn(&[u8]) -> Value;

pub fn analyse(bytes: &[u8]) -> Value {
    let mut options = Options::default();
    options.digests = true;
    options.jobs = Some(NonZeroUsize::MIN);
    match Source::from_bytes("module", bytes.to_vec()) {
        Ok(source) => json!(source.inspect(&options)),
        Err(error) => json!({"objects": error.to_string()}),
    }
}

/// One fact on which two of the three differ.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Disagreement {
    pub form: Form,
    pub between: [Side; 2],
    /// The place in the report. Empty if a tool refused the module.
    pub path: String,
    pub values: [Value; 2],
    /// The generator's answer for the form.
    #[serde(skip)]
    pub expect: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Generator,
    Analyser,
    Oracle,
    Producer,
}

impl Disagreement {
    /// Whether the two are probably one fault, met in different modules.
    pub fn is_like(&self, other: &Self) -> bool {
        let kind = |it: &Self| (it.form, it.between, field::without_indices(&it.path));
        kind(self) == kind(other)
    }
}

/// How one module fared.
#[derive(Default)]
pub struct Tried {
    /// How many of the oracle's facts the analyser's reports agree with.
    pub confirmed_facts: usize,
    pub disagreements: Vec<Disagreement>,
}

pub struct Trial {
    toolbox: Toolbox,
    cuobjdump: Cuobjdump,
    analyser: Analyser,
}

impl Trial {
    pub fn new(analyser: Analyser) -> anyhow::Result<Self> {
        let toolbox = Toolbox::from_env()?;
        let cuobjdump = Cuobjdump::at(toolbox.fetch(Tool::Cuobjdump, oracle::RELEASE)?);
        Ok(Self {
            toolbox,
            cuobjdump,
            analyser,
        })
    }

    /// Builds one case file, whose steps make the other forms on the way. ptxas always runs, as
    /// the proof that the module is valid.
    pub fn run(&self, module: &Module, forms: &[Form]) -> anyhow::Result<Tried> {
        let last = forms.iter().copied().fold(Form::Cubin, Form::max);
        let scratch = ScratchDir::new()?;
        let path = scratch.path().join("module.yaml");
        fs::write(&path, case::yaml(module, last, "Generated.", &json!({}))?)?;
        let case = Case::load(&path)?;
        let recipe = case.fixtures[0].recipe().context("the case has no steps")?;
        let built = match recipe.build(&self.toolbox, Trust::Untrusted) {
            Err(refusal @ BuildError::Refused(_)) => return Ok(refused(module, last, &refusal)),
            built => built?,
        };
        let mut tried = Tried::default();
        for &form in forms {
            let name = case::file_name(module, form);
            let (path, bytes) = (scratch.path().join(name), &built.files[name]);
            // cuobjdump takes PTX only inside a fatbinary.
            let facts = if form == Form::Ptx {
                None
            } else {
                fs::write(&path, bytes)?;
                Some(self.cuobjdump.record(&path)?.facts()?)
            };
            tried.compare(module, form, &(self.analyser)(bytes), facts.as_ref());
        }
        Ok(tried)
    }
}

fn refused(module: &Module, form: Form, refusal: &BuildError) -> Tried {
    let disagreement = Disagreement {
        form,
        between: [Side::Generator, Side::Producer],
        path: String::new(),
        values: [json!("valid"), json!(refusal.to_string())],
        expect: answer::report(module, form),
    };
    Tried {
        confirmed_facts: 0,
        disagreements: vec![disagreement],
    }
}

impl Tried {
    pub fn compare(&mut self, module: &Module, form: Form, report: &Value, facts: Option<&Facts>) {
        let mut expect = answer::report(module, form);
        order_cubins_like(&mut expect, report);
        let mut differ = |between, path, values| {
            self.disagreements.push(Disagreement {
                form,
                between,
                path,
                values,
                expect: expect.clone(),
            });
        };
        for it in judge::differences(&expect, report) {
            differ(
                [Side::Generator, Side::Analyser],
                it.path,
                [it.expected, it.found],
            );
        }
        let Some(facts) = facts else { return };
        // A dump that failed would otherwise agree with anything.
        for refusal in &facts.refusals {
            let values = [json!("valid"), json!(refusal.to_string())];
            differ([Side::Generator, Side::Oracle], String::new(), values);
        }
        let values = |finding: &Finding| [json!(finding.report), json!(finding.oracle)];
        for finding in oracle::compare(facts, &expect).differences() {
            differ(
                [Side::Generator, Side::Oracle],
                finding.path.clone(),
                values(finding),
            );
        }
        for finding in &oracle::compare(facts, report).findings {
            match finding.outcome {
                Outcome::Agrees => self.confirmed_facts += 1,
                Outcome::Differs | Outcome::LeftOut => {
                    differ(
                        [Side::Analyser, Side::Oracle],
                        finding.path.clone(),
                        values(finding),
                    );
                }
                Outcome::NotCompared(_) => {}
            }
        }
    }
}

/// ptxas puts sections in an order of its own, which the generator does not predict.
fn order_cubins_like(expect: &mut Value, report: &Value) {
    let objects = expect["objects"].as_array_mut().into_iter().flatten();
    for (index, object) in objects.enumerate().filter(|(_, o)| o["kind"] == "cubin") {
        for list in ["kernels", "functions"] {
            let reported = report["objects"][index][list].as_array();
            let place = |item: &Value| reported?.iter().position(|r| r["name"] == item["name"]);
            if let Some(items) = object[list].as_array_mut() {
                items.sort_by_key(place);
            }
        }
    }
}
