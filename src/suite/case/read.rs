//! Turns an expanded case into a fixture, and checks that its keys make sense together.

use std::sync::LazyLock;

use fatconf_producers::{Recipe, Trust};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::matrix::{self, Choice};
use super::migrate;
use super::spec::Spec;
use super::{Attached, Case, Class, Expected, Fixture, Making, OracleDiffers, is_case_file};
use crate::suite::error::with_causes;
use crate::suite::shape::{Shape, suggest};
use crate::suite::yaml::{Mistake, Node};
use crate::suite::{REPORT_SHAPE, sha256};

static CASE_SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<Spec>);

pub(super) fn fixture(
    case: &Case,
    choices: &[Choice<'_>],
    node: &Node,
) -> Result<Fixture, Mistake> {
    let mut spec: Spec = typed(CASE_SHAPE.read(node)?, node)?;
    check_fields(node)?;
    let how_made = json!([spec.steps, spec.attached]).to_string();
    let (making, recipe_digest) = making(&mut spec, case, node)?;
    let mut fixture = Fixture {
        id: matrix::id(&case.id, choices),
        case: case.id.clone(),
        class: spec.class.unwrap_or(Class::Valid),
        expected: expected(&mut spec, node)?,
        oracle_differs: applying(
            spec.oracle_differs,
            case,
            choices,
            node.near("oracle_differs"),
        )?,
        loads: each_typed(spec.loads, node.near("loads"))?,
        about: spec.about.trim().to_owned(),
        origin: spec.origin,
        tags: spec.tags,
        drafted_from: spec.drafted_from,
        differ_only_in: spec.differ_only_in,
        not_compiled: spec.not_compiled.filter(|reason| !reason.trim().is_empty()),
        bytes_vary: spec.bytes_vary,
        on_demand: spec.on_demand,
        sources: spec.sources,
        making,
        recipe_digest,
    };
    check_consistency(&fixture, node)?;
    migrate::read_tile_ir(&mut fixture, &how_made);
    Ok(fixture)
}

fn typed<T: DeserializeOwned>(value: Value, node: &Node) -> Result<T, Mistake> {
    serde_json::from_value(value).map_err(|error| node.mistake(error))
}

fn each_typed<T: DeserializeOwned>(values: Vec<Value>, list: &Node) -> Result<Vec<T>, Mistake> {
    let items = values.into_iter().zip(list.items());
    items.map(|(value, node)| typed(value, node)).collect()
}

fn check_fields(node: &Node) -> Result<(), Mistake> {
    let of_oracle = (node.near("oracle_differs").items().iter()).filter_map(|e| e.get("field"));
    for field in node.near("differ_only_in").items().iter().chain(of_oracle) {
        (REPORT_SHAPE.field(field.text().unwrap_or_default()))
            .map_err(|cause| field.mistake(format!("not a field of the report: {cause}")))?;
    }
    Ok(())
}

/// How the fixture is made, and a digest of all that decides its bytes.
fn making(spec: &mut Spec, case: &Case, node: &Node) -> Result<(Making, String), Mistake> {
    match (spec.steps.take(), spec.attached.take()) {
        (Some(steps), None) => {
            let digest = digest(json!({"files": spec.files, "steps": steps}));
            let files = (std::mem::take(&mut spec.files).into_iter())
                .zip(node.near("files").pairs())
                .map(|((name, content), (_, node))| Ok((name, typed(content, node)?)));
            let recipe = Recipe {
                files: files.collect::<Result<_, _>>()?,
                steps: each_typed(steps, node.near("steps"))?,
            };
            check_recipe(&recipe, node.near("steps"))?;
            Ok((Making::Recipe(recipe), digest))
        }
        (None, Some(attached)) => {
            check_attached(&attached, node.near("attached"))?;
            let digest = digest(json!({"attached": attached.sha256}));
            Ok((Making::Attached(attached, case.home.clone()), digest))
        }
        (None, None) => Err(node.mistake("missing field `steps`")),
        (Some(_), Some(_)) => {
            Err((node.near("attached")).mistake("a case has `steps` or `attached`, not both"))
        }
    }
}

/// Whether its author is trusted is not known yet, so that is checked when it is built.
fn check_recipe(recipe: &Recipe, steps: &Node) -> Result<(), Mistake> {
    let Err(error) = recipe.validate(Trust::Trusted) else {
        return Ok(());
    };
    // The first step at fault is the one after the longest sound beginning.
    let mut sound = recipe.clone();
    while sound.steps.pop().is_some() && sound.validate(Trust::Trusted).is_err() {}
    let at_fault = steps.items().get(sound.steps.len()).unwrap_or(steps);
    Err(at_fault.mistake(with_causes(&error)))
}

fn digest(mut recipe: Value) -> String {
    recipe.sort_all_objects();
    sha256(recipe.to_string().as_bytes())
}

fn check_attached(attached: &Attached, node: &Node) -> Result<(), Mistake> {
    let fault = if matrix::id_part(&attached.file) != attached.file {
        "is not the plain name of a file beside the case"
    } else if is_case_file(attached.file.as_ref()) {
        "would be taken for a case in a corpus; give it another extension"
    } else {
        return Ok(());
    };
    Err((node.near("file")).mistake(format!("{:?} {fault}", attached.file)))
}

fn expected(spec: &mut Spec, node: &Node) -> Result<Expected, Mistake> {
    let refusal = (spec.producer_refuses.take()).map(Expected::ProducerRefusal);
    let unreadable = spec.analyser_refuses.then_some(Expected::AnalyserRefusal);
    // A refusal in some rows of a matrix outranks the `expect` that the other rows share.
    (refusal
        .or(unreadable)
        .or(spec.expect.take().map(Expected::Report)))
    .ok_or_else(|| {
        node.mistake("missing field `expect` (or `producer_refuses`, or `analyser_refuses`)")
    })
}

/// The entries whose `when` holds for this combination.
fn applying(
    entries: Vec<OracleDiffers>,
    case: &Case,
    choices: &[Choice<'_>],
    list: &Node,
) -> Result<Vec<OracleDiffers>, Mistake> {
    let axes = case
        .document
        .root
        .get("matrix")
        .map_or(&[][..], Node::pairs);
    let mut applying = Vec::new();
    for (entry, node) in entries.into_iter().zip(list.items()) {
        let mut holds = true;
        for (axis, labels) in &entry.when {
            let place = node.near("when").near(axis);
            let chosen = (choices.iter().zip(axes)).find(|(choice, _)| choice.axis == axis);
            let Some((choice, (_, values))) = chosen else {
                let hint = suggest(axis, choices.iter().map(|choice| choice.axis));
                return Err(place.mistake(format!("the matrix has no axis `{axis}`{hint}")));
            };
            check_labels(labels.as_slice(), values).map_err(|message| place.mistake(message))?;
            holds &= labels.as_slice().iter().any(|l| l == choice.label());
        }
        applying.extend(holds.then_some(entry));
    }
    Ok(applying)
}

fn check_labels(labels: &[String], axis: &Node) -> Result<(), String> {
    let names = axis
        .items()
        .iter()
        .chain(axis.pairs().iter().map(|(name, _)| name));
    let known: Vec<_> = names.filter_map(Node::text).collect();
    match labels.iter().find(|label| !known.contains(&label.as_str())) {
        Some(label) => Err(format!(
            "the axis has no `{label}`{}",
            suggest(label, known)
        )),
        None => Ok(()),
    }
}

fn check_consistency(fixture: &Fixture, node: &Node) -> Result<(), Mistake> {
    let (key, problem) = match (&fixture.expected, fixture.class) {
        _ if fixture.about.is_empty() => ("about", "say why the case exists"),
        _ if fixture.on_demand && fixture.bytes_vary.is_some() => (
            "on_demand",
            "an on-demand fixture is pinned by digest, so its bytes cannot vary",
        ),
        (Expected::Report(_), Class::Damaged) if fixture.codes().is_empty() => (
            "class",
            "a damaged fixture declares its code, as in `limitations: [{code: truncated}]` \
             under `expect` or one of its objects, or says `analyser_refuses: true`",
        ),
        (Expected::AnalyserRefusal, Class::Valid) => (
            "analyser_refuses",
            "a valid fixture must be read; is this one `class: damaged`?",
        ),
        (Expected::ProducerRefusal(words), _) if words.trim().is_empty() => {
            ("producer_refuses", "give some words of the tool's message")
        }
        _ => return Ok(()),
    };
    Err(node.near(key).mistake(problem))
}
