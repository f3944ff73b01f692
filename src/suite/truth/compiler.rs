//! What a compiler's cubin says about its source: names, linkage, parameter layout and launch
//! bounds. Registers and memory are the compiler's own choice.

use std::collections::HashSet;

use fatconf_oracles::facts::{Attributes, Entry, ParameterRecord};
use serde_json::{Value, json};

use super::cuobjdump;
use crate::compare::Expected::{self, AnyOf, Fact, List, Map, Optional, Silent};
use crate::compare::{FactSource, Reason};
use crate::report::field::Field;
use crate::report::{Space, Target};
use crate::suite::compiler::{Compilation, Compilations, Cubin, Language};

const SOURCE: FactSource = FactSource::Compiler;

/// ptxas raises a lower `.maxnreg` to the first of these, and ignores one above the second.
const FEWEST_REGISTERS: u64 = 24;
const MOST_REGISTERS: u64 = 255;
/// Kernels with more bytes of parameters always have V2 records.
const MOST_BYTES_FOR_V1: u64 = 4352;
/// From this architecture on, a pointer to constant memory is recorded as one to global memory.
const FIRST_WITHOUT_CONST_POINTERS: u32 = 90;

/// What the compilers expect of a report. Payloads are known by their position, so there is nothing
/// to say unless `guide`, another report, has as many objects as were listed for them.
pub fn report(compiled: &Compilations, guide: &Value) -> Option<Expected> {
    let is_aligned = guide["objects"].as_array().map(Vec::len) == Some(compiled.objects);
    (is_aligned && !compiled.payloads.is_empty()).then(|| {
        let objects = compiled.by_object().into_iter();
        let objects = objects.map(|it| it.map_or(Silent(Reason::NotPrinted), object));
        Expected::report(Expected::list(SOURCE, objects))
    })
}

/// What a compiler expects of an object that holds its payload.
pub fn object(compilation: &Compilation) -> Expected {
    let mut layouts =
        (compilation.cubins()).filter_map(|(target, cubin)| carried(compilation, target, cubin));
    let Some(mut expected) = layouts.next() else {
        return silent(Reason::NotCompiled(
            compilation.why_silent().unwrap_or_default(),
        ));
    };
    layouts.for_each(|other| forget_what_moves(Field::Objects, &mut expected, &other));
    expected
}

/// An object whose payload no compiler spoke of.
pub fn silent(reason: Reason) -> Expected {
    let fields = [Field::PayloadTarget, Field::Kernels, Field::Functions];
    Map(fields.map(|field| (field, Silent(reason.clone()))).into())
}

/// The facts as they bind other readers where the analyser stops short: a reader may leave out
/// any of them, and may give an offset for the one GPU that it has in mind.
pub fn if_given(field: Field, expected: Expected) -> Expected {
    let inner = match expected {
        Fact(_, Value::Null) if is_placement(field) => return Silent(Reason::Unread),
        Map(fields) => {
            let fields = fields.into_iter();
            return Map(fields
                .map(|(field, inner)| (field, if_given(field, inner)))
                .collect());
        }
        List { items, .. } => {
            Expected::list(SOURCE, items.into_iter().map(|it| if_given(field, it)))
        }
        other => other,
    };
    // Lists pair by these.
    match field {
        Field::Objects | Field::Name | Field::FunctionName | Field::Ordinal => inner,
        _ => Optional(inner.into()),
    }
}

fn carries_over(language: Language, field: Field) -> bool {
    use Field::*;
    match field {
        Kernels | Name | Linkage | ParameterBytes | ParameterCount => true,
        Parameters | Ordinal | Offset | Size | Space => true,
        Functions | FunctionName | FunctionLinkage => true,
        // tileiras chooses the threads and clusters of a kernel.
        PointeeAlignment | MaxThreads | RequiredThreads => language != Language::TileIr,
        _ => field.is_within(Cluster) && language != Language::TileIr,
    }
}

fn carried(compilation: &Compilation, target: Target, cubin: &Cubin) -> Option<Expected> {
    let language = compilation.language;
    let entry = as_in_source(language, cubin)?;
    let dumped = cuobjdump::object(&entry, &cubin.facts.refusals);
    let mut expected = dumped.without(|field| !carries_over(language, field));
    expected.edit(Field::Objects, &mut |field, node| match node {
        _ if field == Field::Functions && !compilation.keeps_functions() => {
            *node = Silent(Reason::Inlined)
        }
        Fact(_, space)
            if (field, language) == (Field::Space, Language::Ptx)
                && *space == Space::Global.name()
                && target.number >= FIRST_WITHOUT_CONST_POINTERS =>
        {
            *node = AnyOf(SOURCE, vec![json!(Space::Global), json!(Space::Const)]);
        }
        Fact(source, _) | AnyOf(source, _) | List { source, .. } => *source = SOURCE,
        // The gate would take this for a refusal of the fixture itself.
        Silent(reason @ Reason::Refused(_)) => *reason = Reason::NotCompiled(reason.to_string()),
        Silent(reason @ Reason::NotDumped) => *reason = Reason::TooManyFunctions,
        _ => {}
    });
    if let (Map(fields), Language::Ptx) = (&mut expected, language) {
        fields.push((Field::PayloadTarget, own_target(&entry)));
        add_implied(fields, &entry);
    }
    Some(expected)
}

/// The cubin's facts without what the compiler put in, and with its kernels in order of name.
fn as_in_source(language: Language, cubin: &Cubin) -> Option<Entry> {
    let mut entry = cubin.facts.entries.first()?.clone();
    let facts = &mut entry.cubin;
    // A PTX `.alias` defines no function, and has no attributes.
    let not_defined = [&cubin.added, &facts.without_attributes];
    let not_defined: HashSet<_> = not_defined.into_iter().flatten().collect();
    (facts.functions.iter_mut()).for_each(|all| all.retain(|it| !not_defined.contains(&it.name)));
    let kernels = facts.kernels.as_deref_mut().unwrap_or_default();
    kernels.sort_by(|a, b| a.symbol.name.cmp(&b.symbol.name));
    if language == Language::TileIr {
        // tileiras appends a hidden parameter for each tensor descriptor that it makes.
        for attributes in kernels.iter_mut().filter_map(|it| it.attributes.as_mut()) {
            let ends = attributes.parameters.iter().map(|it| it.offset + it.size);
            attributes.parameter_bytes = Some(ends.max().unwrap_or(0));
        }
    }
    Some(entry)
}

/// A cubin keeps the number of the PTX's `.target`, and neither its spelling nor its suffix.
fn own_target(entry: &Entry) -> Expected {
    let Some(number) = entry
        .cubin
        .elf
        .as_ref()
        .and_then(|elf| elf.virtual_architecture)
    else {
        return Silent(Reason::NoNote);
    };
    let spelled = |prefix| ["", "a", "f"].map(|suffix| json!(format!("{prefix}_{number}{suffix}")));
    AnyOf(
        SOURCE,
        ["sm", "compute"].into_iter().flat_map(spelled).collect(),
    )
}

/// Adds the facts of PTX kernels that a cubin has only by implication, or not at all.
fn add_implied(object: &mut [(Field, Expected)], entry: &Entry) {
    let Some((_, List { items, .. })) = object.iter_mut().find(|it| it.0 == Field::Kernels) else {
        return;
    };
    for (item, kernel) in items.iter_mut().zip(entry.cubin.kernels.iter().flatten()) {
        if let (Map(fields), Some(attributes)) = (item, &kernel.attributes) {
            let limit = declared_register_limit(attributes).map(|it| Fact(SOURCE, json!(it)));
            let hidden = has_hidden_parameters(attributes).map(|it| Fact(SOURCE, json!(it)));
            fields.extend([
                (
                    Field::HasHidden,
                    hidden.unwrap_or(Silent(Reason::NotPrinted)),
                ),
                (
                    Field::MaxRegisters,
                    limit.unwrap_or(Silent(Reason::NotKept)),
                ),
                (Field::MinBlocks, Silent(Reason::NotKept)),
            ]);
        }
    }
}

/// A hidden parameter takes space, has no record, and gives the others V2 records. So does a large
/// total, and then one between two others looks like padding.
fn has_hidden_parameters(attributes: &Attributes) -> Option<bool> {
    let bytes = attributes.parameter_bytes.unwrap_or(0);
    match attributes.parameters.first().map(|it| it.record) {
        None => Some(bytes > 0),
        Some(ParameterRecord::V1) => Some(false),
        Some(_) => (bytes <= MOST_BYTES_FOR_V1).then_some(true),
    }
}

/// The cubin's limit, if only `.maxnreg` can have set it. ptxas also derives one from a count of
/// threads.
fn declared_register_limit(attributes: &Attributes) -> Option<u64> {
    let counts_threads = attributes.max_threads.is_some() || attributes.required_threads.is_some();
    let is_as_written = |limit: &u64| (FEWEST_REGISTERS + 1..MOST_REGISTERS).contains(limit);
    attributes
        .max_registers
        .filter(|limit| is_as_written(limit) && !counts_threads)
}

fn is_placement(field: Field) -> bool {
    matches!(field, Field::Offset | Field::ParameterBytes)
}

/// An offset that is another on another target is not settled by the source, and must be null.
fn forget_what_moves(field: Field, own: &mut Expected, other: &Expected) {
    match (own, other) {
        (Fact(_, own), Fact(_, other)) if is_placement(field) && own != other => *own = Value::Null,
        (Map(fields), Map(_)) => {
            for (field, own) in fields {
                other
                    .get(*field)
                    .inspect(|other| forget_what_moves(*field, own, other));
            }
        }
        (List { items, .. }, List { items: others, .. }) => {
            (items.iter_mut().zip(others))
                .for_each(|(own, other)| forget_what_moves(field, own, other));
        }
        _ => {}
    }
}
