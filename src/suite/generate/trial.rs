//! Builds a module with the real tools, and scores the subject on each form of it.

use std::sync::OnceLock;

use fatconf_oracles::{Cuobjdump, Dump, Facts};
use fatconf_producers::{BuildError, Tool, Toolbox, Trust};
use serde_json::{Value, json};

use super::disagreement::{Disagreement, Side};
use super::model::{Form, Module, Payload};
use super::{answer, case};
use crate::compare::{FactSource, Finding, Order, walk};
use crate::report::Format;
use crate::suite::files::ScratchFile;
use crate::suite::subject::{Grade, Reference, Reply, Subject, Support};
use crate::suite::truth::Truth;
use crate::suite::{Error, analyse, judge, oracle};

/// How one form of a module fared.
pub struct Reading {
    pub format: Format,
    /// `None` if the generator and NVIDIA's tools disagree, so that the subject was not asked.
    pub grade: Option<Grade>,
    pub confirmed_facts: usize,
    pub disagreements: Vec<Disagreement>,
}

pub struct Trial<'a> {
    toolbox: &'a Toolbox,
    subject: &'a Subject,
    support: &'a Support,
    cuobjdump: OnceLock<Cuobjdump>,
}

impl<'a> Trial<'a> {
    pub fn new(toolbox: &'a Toolbox, subject: &'a Subject, support: &'a Support) -> Self {
        Self {
            toolbox,
            subject,
            support,
            cuobjdump: OnceLock::new(),
        }
    }

    /// Reads those of the forms that the subject has declared.
    pub fn run(&self, module: &Module, forms: &[Form]) -> Result<Vec<Reading>, Error> {
        let forms = Vec::from_iter(forms.iter().copied().filter(|it| self.takes(module, *it)));
        // ptxas always runs, as the proof that the module is valid.
        let Some(last) = forms.iter().map(|&form| form.max(Form::Cubin)).max() else {
            return Ok(Vec::new());
        };
        let built = match case::recipe(module, last).build(self.toolbox, Trust::Untrusted) {
            Err(BuildError::Refused(failure) | BuildError::Crashed(failure)) => {
                let is_packer = matches!(failure.tool, Tool::NvFatbin | Tool::Fatbinary);
                let form = if is_packer { Form::Packed } else { Form::Cubin };
                let refusal =
                    Disagreement::failure(form, Side::Producer, None, &failure.to_string());
                return Ok(vec![Reading::not_asked(module.format(form), vec![refusal])]);
            }
            built => built.map_err(Error::tool)?,
        };
        let (mut readings, mut facts) = (Vec::<Reading>::new(), None);
        for form in forms {
            let bytes = &built.files[&case::file_name(module, form)];
            facts = self.facts(module.format(form), bytes, facts.as_ref())?;
            readings.push(self.read(module, form, bytes, facts.clone())?);
            // The next form would most likely cost the same wait.
            if readings
                .last()
                .is_some_and(|it| it.grade == Some(Grade::Timeout))
            {
                break;
            }
        }
        Ok(readings)
    }

    /// The `expect` of a case for this form.
    pub fn expectation(&self, module: &Module, form: Form) -> Value {
        let mut expect = answer::report(module, form);
        if form != Form::Ptx
            && let Ok(built) = case::recipe(module, form).build(self.toolbox, Trust::Untrusted)
        {
            order_cubins_like(&mut expect, &json!(analyse("module", built.bytes()).ok()));
        }
        expect
    }

    fn takes(&self, module: &Module, form: Form) -> bool {
        let inputs = &self.support.inputs;
        (inputs.is_empty() || inputs.contains(&module.format(form)))
            && !self.listed(module, form).is_empty()
    }

    /// The objects that the subject must list.
    fn listed(&self, module: &Module, form: Form) -> Vec<Payload> {
        let (mut payloads, kinds) = (module.payloads(form), &self.support.kinds);
        payloads.retain(|payload| kinds.is_empty() || kinds.contains(&payload.kind()));
        payloads
    }

    /// `bare` has the facts of the cubin that was packed, if it has been dumped already.
    fn facts(
        &self,
        format: Format,
        bytes: &[u8],
        bare: Option<&Facts>,
    ) -> Result<Option<Facts>, Error> {
        if !matches!(
            format,
            Format::Cubin | Format::Fatbin | Format::Elf | Format::Archive
        ) {
            return Ok(None);
        }
        let program = self
            .toolbox
            .fetch(Tool::Cuobjdump, oracle::RELEASE)
            .map_err(Error::tool)?;
        let cuobjdump = self.cuobjdump.get_or_init(|| Cuobjdump::at(program));
        let file = ScratchFile::new("module", bytes)?;
        let bare = bare
            .filter(|it| it.refusals.is_empty())
            .and_then(|it| it.entries.first());
        let dumps = bare.map_or(Dump::ALL, |_| &[Dump::Payloads]);
        let recording = cuobjdump
            .record_only(file.path(), dumps)
            .map_err(Error::tool)?;
        let mut facts = recording.facts().map_err(Error::tool)?;
        if let Some(bare) = bare {
            let cubins = (facts.entries.iter_mut()).filter(|entry| entry.kind == bare.kind);
            cubins.for_each(|entry| entry.cubin = bare.cubin.clone());
        }
        Ok(Some(facts))
    }

    fn read(
        &self,
        module: &Module,
        form: Form,
        bytes: &[u8],
        facts: Option<Facts>,
    ) -> Result<Reading, Error> {
        let format = module.format(form);
        // A dump that failed would otherwise agree with anything.
        if let Some(refusal) = facts.iter().flat_map(|it| &it.refusals).next() {
            let refusal = Disagreement::failure(form, Side::Oracle, None, &refusal.to_string());
            return Ok(Reading::not_asked(format, vec![refusal]));
        }
        let truth = Truth::of_expectation(answer::report(module, form), facts);
        let disputes = disputes(&truth, form, &module.payloads(form));
        if !disputes.is_empty() {
            return Ok(Reading::not_asked(format, disputes));
        }
        let reply = self
            .subject
            .ask(bytes, &format!("fixture.{}", case::extension(format)))?;
        Ok(self.score(module, form, Reference(truth), &reply))
    }

    pub fn score(
        &self,
        module: &Module,
        form: Form,
        reference: Reference,
        reply: &Reply,
    ) -> Reading {
        let mut graded = reference.grade(reply, self.support);
        let (mut grade, mut listed) = (graded.score.verdict, self.listed(module, form));
        let side = match self.subject.command_line() {
            Some(_) => Side::Subject,
            None => Side::Analyser,
        };
        // As in the gate, the analyser also owes its limitation codes and every null.
        if let (Side::Analyser, Grade::Pass, Reply::Report(report)) = (side, grade, reply) {
            let mut expect = reference.0.declared;
            order_cubins_like(&mut expect, report);
            graded.mismatches = judge::mismatches(&expect, report);
            if !graded.mismatches.is_empty() {
                (grade, listed) = (Grade::Wrong, module.payloads(form));
            }
        }
        let mut disagreements = Vec::from_iter(graded.mismatches.into_iter().map(|mismatch| {
            let source = match mismatch.source {
                Some(FactSource::Cuobjdump) => Side::Oracle,
                _ => Side::Generator,
            };
            Disagreement::over(form, [source, side], Some(grade), mismatch, &listed)
        }));
        if grade.is_failure() && disagreements.is_empty() {
            let message = graded.score.note.unwrap_or_default();
            disagreements.push(Disagreement::failure(form, side, Some(grade), &message));
        }
        Reading {
            format: module.format(form),
            grade: Some(grade),
            confirmed_facts: graded.tally.sum(|field| field.compared - field.wrong),
            disagreements,
        }
    }
}

impl Reading {
    fn not_asked(format: Format, disagreements: Vec<Disagreement>) -> Self {
        Self {
            format,
            grade: None,
            confirmed_facts: 0,
            disagreements,
        }
    }
}

/// Where cuobjdump contradicts the generator.
fn disputes(truth: &Truth, form: Form, payloads: &[Payload]) -> Vec<Disagreement> {
    let oracles = truth.oracles(&truth.declared);
    let findings = (oracles.iter()).flat_map(|oracle| walk(oracle, &truth.declared, Order::Free));
    let dispute = |finding: Finding<'_>| {
        let between = [Side::Generator, Side::Oracle];
        let mut dispute = Disagreement::over(form, between, None, finding.to_mismatch(), payloads);
        dispute.values.reverse();
        dispute
    };
    findings.filter(Finding::is_wrong).map(dispute).collect()
}

/// ptxas puts sections in an order of its own, which the generator does not predict.
fn order_cubins_like(expect: &mut Value, report: &Value) {
    let objects = expect["objects"].as_array_mut().into_iter().flatten();
    for (index, object) in objects.enumerate().filter(|(_, o)| o["kind"] == "cubin") {
        for list in ["kernels", "functions"] {
            let reported = report["objects"][index][list].as_array();
            let place = |item: &Value| reported?.iter().position(|r| r["name"] == item["name"]);
            if let Some(items) = object[list].as_array_mut() {
                items.sort_by_cached_key(place);
            }
        }
    }
}
