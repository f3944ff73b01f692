//! A case's `matrix`, and the names of its combinations.

use crate::suite::limits;
use crate::suite::yaml::{Content, Mistake, Node};

/// The value that one axis has in one fixture.
#[derive(Clone, Copy)]
pub(super) struct Choice<'a> {
    pub axis: &'a str,
    /// A list's item, or a row's key.
    pub name: &'a Node,
    /// The same item, or the row.
    pub value: &'a Node,
}

impl Choice<'_> {
    pub fn label(&self) -> &str {
        self.name.text().unwrap_or_default()
    }
}

/// Every combination, with the first axis changing slowest. No matrix gives one empty combination.
pub(super) fn combinations(case: &Node) -> Result<Vec<Vec<Choice<'_>>>, Mistake> {
    let mut combinations = vec![Vec::new()];
    let Some(matrix) = case.get("matrix") else {
        return Ok(combinations);
    };
    if !matches!(matrix.content, Content::Map(_)) {
        return Err(matrix.mistake("`matrix` is a map from each axis to its values"));
    }
    if let Some((axis, _)) = matrix.pairs().get(limits::MATRIX_AXES) {
        let limit = limits::MATRIX_AXES;
        return Err(axis.mistake(format!("the matrix exceeds the limit of {limit} axes")));
    }
    for (axis, values) in matrix.pairs() {
        let choices = choices(axis, values)?;
        if combinations.len() * choices.len() > limits::MATRIX_FIXTURES {
            return Err(axis.mistake(format!(
                "with this axis the matrix exceeds the limit of {} fixtures",
                limits::MATRIX_FIXTURES
            )));
        }
        combinations = (combinations.iter())
            .flat_map(|earlier| choices.iter().map(|c| [earlier, &[*c][..]].concat()))
            .collect();
    }
    Ok(combinations)
}

fn choices<'a>(key: &'a Node, values: &'a Node) -> Result<Vec<Choice<'a>>, Mistake> {
    let axis = (key
        .text()
        .filter(|axis| !axis.is_empty() && !axis.contains('.')))
    .ok_or_else(|| key.mistake("an axis needs a name without dots"))?;
    let items = values.items().iter().map(|item| (item, item));
    let rows = values.pairs().iter().map(|(name, row)| (name, row));
    let choices: Vec<_> = (items.chain(rows))
        .map(|(name, value)| Choice { axis, name, value })
        .collect();
    if choices.is_empty() {
        return Err(values.mistake("an axis is a list of values or a map of rows, and not empty"));
    }
    let unfit = |choice: &&Choice<'_>| {
        (choice.name.text()).is_none_or(|text| text.len() > limits::ID_PART_BYTES)
    };
    match choices.iter().find(unfit) {
        Some(choice) => Err(choice.name.mistake(format!(
            "this value cannot name a fixture; use named rows, as in `{axis}: {{first: ...}}`"
        ))),
        None => Ok(choices),
    }
}

/// The id of a fixture: the case's name, then each value.
pub(super) fn id(case: &str, choices: &[Choice<'_>]) -> String {
    let parts = choices.iter().map(|choice| id_part(choice.label()));
    let parts: Vec<_> = std::iter::once(case.to_owned()).chain(parts).collect();
    parts.join("/")
}

/// The text as a part of an id, which is safe as a file name and as an argument.
pub(crate) fn id_part(text: &str) -> String {
    let last = text.len().saturating_sub(1);
    let safe = text.char_indices().map(|(at, character)| match character {
        '.' if at == 0 || at == last || text[..at].ends_with('.') => '_',
        '-' if at == 0 => '_',
        '.' | '-' | '+' | '=' => character,
        _ if character.is_ascii_alphanumeric() => character,
        _ => '_',
    });
    if text.is_empty() {
        "_".to_owned()
    } else {
        safe.collect()
    }
}
