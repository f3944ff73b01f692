//! Drafts a case from what comes with a report: a source, a binary, or the report's own text.
//!
//! The file is read (`input`, `report_text`), producers are chosen (`mentions`, `plan`), the result
//! is built and shown to the oracles (`sketch`, `expectations`), and written down (`case_text`).

pub(super) mod case_text;
mod code;
mod control;
mod expectations;
mod input;
mod limits;
mod mentions;
mod plan;
mod report_text;
mod sketch;
pub(crate) mod statements;

use std::fs;
use std::path::Path;

use fatconf_producers::process::ScratchDir;
use fatconf_producers::{Toolbox, Trust};
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use serde_json::{Value, json};

pub(crate) use code::Language;
pub use control::{Control, ControlOutcome};
pub use input::is_case;
pub use plan::Choices;
pub(crate) use plan::{default_version, newest_ptx};
pub(crate) use sketch::Sketch;

use super::case::{Attached, Case, Class, Expected, Made, id_part, is_case_file};
use super::repro::Reproduction;
use super::{Error, analyse, sha256, write_whole};
use crate::report::field::Field;
use code::Code;
use input::Input;
use mentions::Mentions;
use plan::Planner;

/// How to draft a case.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drafting<'a> {
    /// The tools.
    pub toolbox: &'a Toolbox,
    /// What the case may run.
    pub trust: Trust,
    /// How to build a source.
    pub choices: Choices,
    /// `OLD=NEW`: also build the twin with that text replaced.
    pub control: Option<String>,
    /// The case's id. The default is the file's stem.
    pub id: Option<String>,
    /// Why the case exists.
    pub about: Option<String>,
    /// The report that led to it.
    pub origin: Option<String>,
    /// Its tags.
    pub tags: Vec<String>,
    /// A corpus keeps no binary that cannot be traced.
    pub(crate) binary_needs_origin: bool,
}

/// A case that is in no file of the user's yet.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Draft {
    /// The case. It can be built for as long as the draft lives.
    #[serde(skip)]
    pub case: Case,
    /// What the file is and how it was built, in a sentence.
    pub summary: String,
    /// What was decided for the user.
    pub assumed: Vec<String>,
    /// Where the expectations are empty or thin.
    pub warnings: Vec<String>,
    /// The replacement that makes the twin, if there is one.
    pub control: Option<Control>,
    /// The files that go beside the case.
    #[serde(skip)]
    beside: IndexMap<String, Vec<u8>>,
    #[serde(skip)]
    _folder: ScratchDir,
}

/// A source with its recipe, in which it is the first file.
pub(crate) struct Planned {
    pub language: Language,
    pub sketch: Sketch,
    pub assumed: Vec<String>,
}

impl<'a> Drafting<'a> {
    /// Leaves every choice open.
    pub fn new(toolbox: &'a Toolbox, trust: Trust) -> Self {
        Self {
            toolbox,
            trust,
            choices: Choices::default(),
            control: None,
            id: None,
            about: None,
            origin: None,
            tags: Vec::new(),
            binary_needs_origin: false,
        }
    }

    /// Builds the file if it is a source, and asks the oracles. `-` is standard input.
    pub fn on(&self, path: &Path) -> Result<Draft, Error> {
        let stem = path
            .file_stem()
            .filter(|stem| *stem != "-")
            .unwrap_or("report".as_ref());
        let id = (self.id.clone()).unwrap_or_else(|| id_part(&stem.to_string_lossy()));
        let mut assumed = Vec::new();
        let input = input::read(path, self.choices.block, &mut assumed)?;
        let choices = Choices {
            block: None,
            ..self.choices.clone()
        };
        let mut draft = match input {
            Input::Code(code, mentions) => self.of_code(&id, &code, &mentions)?,
            _ if self.control.is_some() || choices != Choices::default() => {
                let message = format!(
                    "{} is no source, so it takes no producer and no control",
                    path.display()
                );
                return Err(Error::Invalid(message));
            }
            Input::Binary(bytes) => self.of_binary(&id, path, bytes)?,
            Input::Case(text) => Draft::new(&id, &text, IndexMap::new(), "A case.".to_owned())?,
        };
        draft.assumed.splice(..0, assumed);
        Ok(draft)
    }

    /// The recipe for the source in a file. None if the file holds a binary or a case.
    /// `whole` keeps its host code, for a command that compiles it in its own way.
    pub(crate) fn plan(&self, path: &Path, whole: bool) -> Result<Option<Planned>, Error> {
        let mut assumed = Vec::new();
        let Input::Code(code, mentions) = input::read(path, self.choices.block, &mut assumed)?
        else {
            return Ok(None);
        };
        let (mut sketch, more) = self.sketch(&code, &mentions, &self.choices, "k")?;
        match whole {
            true => sketch.files[0] = code.text,
            false => assumed.extend(more),
        }
        Ok(Some(Planned {
            language: code.language,
            sketch,
            assumed,
        }))
    }

    fn sketch(
        &self,
        code: &Code,
        mentions: &Mentions,
        choices: &Choices,
        stem: &str,
    ) -> Result<(Sketch, Vec<String>), Error> {
        let mut planner = Planner {
            choices,
            mentions,
            pins: self.toolbox.pins(),
            trust: self.trust,
            assumed: Vec::new(),
        };
        Ok((planner.sketch(code, stem)?, planner.assumed))
    }

    fn of_code(&self, id: &str, code: &Code, mentions: &Mentions) -> Result<Draft, Error> {
        let is_long =
            code.text.lines().count() > limits::INLINE_SOURCE_LINES && self.control.is_none();
        let stem = match is_long {
            true => format!("{}.source", last_part(id).replace(['=', '+'], "_")),
            false => "k".to_owned(),
        };
        let (sketch, assumed) = self.sketch(code, mentions, &self.choices, &stem)?;
        let arch = self.choices.arch.map(|arch| arch.to_string());
        let occurs = |old: &str| {
            sketch.files.values().any(|text| text.contains(old)) || arch.as_deref() == Some(old)
        };
        let control = self
            .control
            .as_ref()
            .map(|text| Control::parse(text, occurs));
        let twin = match control.transpose()? {
            Some(control) => {
                let replace = |text: &String| text.replace(&control.old, &control.new);
                let (mut code, mut choices) = (code.clone(), self.choices.clone());
                code.text = replace(&code.text);
                code.headers
                    .values_mut()
                    .for_each(|text| *text = replace(text));
                if arch.as_ref() == Some(&control.old) {
                    choices.arch = control.new.parse().ok().or(choices.arch);
                }
                Some((self.sketch(&code, mentions, &choices, &stem)?.0, control))
            }
            None => None,
        };
        let mut draft = self.of_sketch(id, &sketch, twin, is_long)?;
        draft.summary = format!("{}, {}", code.language.name(), draft.summary);
        draft.assumed = assumed;
        Ok(draft)
    }

    /// `is_long` puts the first file beside the case.
    pub(crate) fn of_sketch(
        &self,
        id: &str,
        sketch: &Sketch,
        twin: Option<(Sketch, Control)>,
        is_long: bool,
    ) -> Result<Draft, Error> {
        let mut oracles = IndexSet::new();
        let mut describe = |sketch: &Sketch| -> Result<Value, Error> {
            let mut body = json!({"files": sketch.files, "steps": sketch.steps});
            match sketch.build(self.toolbox, self.trust)? {
                Made::Refused(words) => body["producer_refuses"] = words.into(),
                Made::Bytes(bytes) => {
                    let drafted = expectations::draft(self, id, &bytes, &sketch.known)?;
                    oracles.extend(drafted.from);
                    body["oracle_differs"] = json!(drafted.oracle_differs);
                    body["not_compiled"] = json!(drafted.not_compiled);
                    body["expect"] = drafted.expect;
                }
            }
            Ok(body)
        };
        let mut body = describe(sketch)?;
        let mut twin = twin
            .map(|(twin, control)| describe(&twin).map(|it| (it, control)))
            .transpose()?;
        let is_twin_built = twin
            .as_ref()
            .is_some_and(|(twin, _)| twin.get("expect").is_some());
        if let Some(words) = body["producer_refuses"].as_str().filter(|_| !is_twin_built) {
            return Err(Error::Tool(words.to_owned()));
        }
        let has_kernels = |body: &Value| !Field::Name.values(&body["expect"]).is_empty();
        let is_thin = body.get("expect").is_some() && !has_kernels(&body);

        let mut case = self.heading(
            "A source that came with a report.",
            &Vec::from_iter(oracles),
        );
        let mut beside = IndexMap::new();
        if let Some((name, text)) = sketch.files.first().filter(|_| is_long) {
            beside.insert(name.clone(), text.clone().into_bytes());
            case["sources"] = json!([name]);
            let rest: IndexMap<_, _> = sketch.files.iter().skip(1).collect();
            body["files"] = json!(rest);
        }
        let body = match &mut twin {
            Some((twin, control)) => {
                share_keys(&mut body, twin);
                let (body, matrix) = control.merge(&body, twin);
                case["matrix"] = matrix;
                body
            }
            None => case_text::escaped(&body),
        };
        for (key, value) in body
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, value)| ![json!({}), json!([]), Value::Null].contains(value))
        {
            case[key] = value.clone();
        }
        let mut draft = Draft::new(id, &case_text::write(&case), beside, summary(sketch))?;
        draft.control = twin.map(|(_, control)| control);
        draft
            .warnings
            .extend(is_thin.then(|| {
                "the oracles show no kernel, so the case expects none by name".to_owned()
            }));
        Ok(draft)
    }

    fn of_binary(&self, id: &str, path: &Path, bytes: Vec<u8>) -> Result<Draft, Error> {
        if self.binary_needs_origin && self.origin.is_none() {
            return Err(Error::Invalid(format!(
                "say where {} came from, with --origin",
                path.display()
            )));
        }
        let drafted = expectations::draft(self, id, &bytes, &[])?;
        if let (Err(unknown), true) = (
            analyse(&path.to_string_lossy(), &bytes),
            drafted.from.is_empty(),
        ) {
            return Err(Error::Invalid(unknown.to_string()));
        }
        let extension = path.extension().filter(|_| !is_case_file(path));
        let extension = extension.map_or("bin".into(), |it| it.to_string_lossy());
        let attached = Attached {
            file: id_part(&format!("{}.{extension}", last_part(id))),
            sha256: sha256(&bytes),
        };
        let mut case = self.heading("A binary that came with a report.", &drafted.from);
        if self.tags.is_empty() {
            case["tags"] = json!(["attached"]);
        }
        // A refusal leaves nothing to hold a reader to, until a person writes the expectations.
        case["class"] = json!(if drafted.refusal.is_some() {
            Class::Unspecified
        } else {
            Class::Valid
        });
        case["attached"] = json!(attached);
        if drafted.refusal.is_none() && !drafted.oracle_differs.is_empty() {
            case["oracle_differs"] = case_text::escaped(&json!(drafted.oracle_differs));
        }
        if let Some(words) = &drafted.not_compiled {
            case["not_compiled"] = case_text::escaped(&json!(words));
        }
        case["expect"] = case_text::escaped(&drafted.expect);
        let summary = "A binary, as it is.".to_owned();
        let mut draft = Draft::new(
            id,
            &case_text::write(&case),
            [(attached.file, bytes)].into(),
            summary,
        )?;
        if drafted.is_carved {
            let words = "cuobjdump does not read all of this file, so the list of its objects is the analyser's; their kernels are the oracles'";
            draft.warnings.push(words.to_owned());
        } else if drafted.expect == json!({}) {
            let why = drafted
                .refusal
                .map_or(String::new(), |words| format!(" ({words})"));
            draft.warnings.push(format!(
                "no oracle reads this file{why}, so `expect` is empty and only a crash fails; \
                 write the expectations, or go down to a payload with `fatconf reduce` or `fatconf extract`"
            ));
        }
        Ok(draft)
    }

    fn heading(&self, about: &str, oracles: &[String]) -> Value {
        let mut case = json!({"about": self.about.as_deref().unwrap_or(about)});
        if let Some(origin) = &self.origin {
            case["origin"] = json!(origin);
        }
        if !self.tags.is_empty() {
            case["tags"] = json!(self.tags);
        }
        if !oracles.is_empty() {
            case["drafted_from"] = oracles.join(" and ").into();
        }
        case_text::escaped(&case)
    }
}

/// Where a producer refuses one twin, both need both keys. A refusal outranks `expect`.
fn share_keys(one: &mut Value, other: &mut Value) {
    if one.get("expect").is_some() == other.get("expect").is_some() {
        return;
    }
    let expect = one.get("expect").or(other.get("expect")).cloned();
    for body in [one, other] {
        let words = body
            .get("producer_refuses")
            .and_then(Value::as_str)
            .map(complaint);
        *body = json!({"files": body["files"], "steps": body["steps"], "producer_refuses": words, "oracle_differs": body["oracle_differs"].as_array().unwrap_or(&Vec::new()), "not_compiled": body["not_compiled"], "expect": expect});
    }
}

/// The cause in a tool's refusal, without the place, which an edit of the case would change.
fn complaint(refusal: &str) -> &str {
    let mut lines = refusal.lines().skip(1);
    let line = lines.find(|line| line.contains("error") || line.contains("fatal"));
    let line = line.or(refusal.lines().last()).unwrap_or(refusal);
    line.rsplit(": ").next().unwrap_or(line).trim()
}

fn summary(sketch: &Sketch) -> String {
    let steps = sketch.steps.iter().filter_map(|step| {
        let (name, step) = step.as_object()?.iter().next()?;
        let version = step["version"].as_str()?;
        Some(match step["arch"].as_str() {
            Some(arch) => format!("built by {name} {version} for {arch}"),
            None => format!("packed by {name} {version}"),
        })
    });
    match Vec::from_iter(steps).join(", then ") {
        steps if steps.is_empty() => "as it is.".to_owned(),
        steps => format!("{steps}."),
    }
}

fn last_part(id: &str) -> &str {
    id.rsplit('/').next().unwrap_or(id)
}

impl Draft {
    fn new(
        id: &str,
        text: &str,
        beside: IndexMap<String, Vec<u8>>,
        summary: String,
    ) -> Result<Self, Error> {
        let folder = ScratchDir::new().map_err(Error::writing(&std::env::temp_dir()))?;
        for (name, bytes) in &beside {
            write_whole(&folder.path().join(name), bytes)?;
        }
        Ok(Self {
            case: Case::in_folder(id, text, folder.path())?,
            summary,
            assumed: Vec::new(),
            warnings: Vec::new(),
            control: None,
            beside,
            _folder: folder,
        })
    }

    /// Writes the case, and any binary or long source beside it. It overwrites an earlier
    /// case and the source that was saved with that, and never a binary.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let earlier = fs::read_to_string(path).unwrap_or_default();
        for (name, bytes) in &self.beside {
            let beside = path.with_file_name(name);
            match fs::read(&beside) {
                Ok(existing) if existing == *bytes => {}
                Ok(_) if !name.contains(".source.") || !earlier.contains(name) => {
                    let message = format!(
                        "{} exists with other content; give the case another name",
                        beside.display()
                    );
                    return Err(Error::Invalid(message));
                }
                _ => write_whole(&beside, bytes)?,
            }
        }
        write_whole(path, self.case.text().as_bytes())
    }

    /// Notes what the control shows, given the reproduction of both fixtures.
    pub fn settle_control(&mut self, reproduction: &Reproduction) {
        let (Some(control), [reported, twin]) = (&mut self.control, &reproduction.fixtures[..])
        else {
            return;
        };
        let is_refused = |index: usize| {
            matches!(
                self.case.fixtures[index].expected,
                Expected::ProducerRefusal(_)
            )
        };
        control.outcome = Some(match (reported.agrees, twin.agrees) {
            _ if is_refused(0) => ControlOutcome::CauseOfRefusal,
            _ if is_refused(1) => ControlOutcome::ControlRefused,
            (false, true) => ControlOutcome::Cause,
            (false, false) => ControlOutcome::NotCause,
            (true, true) => ControlOutcome::NoFailure,
            (true, false) => ControlOutcome::ControlFails,
        });
    }
}
