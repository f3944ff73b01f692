//! Expands `${name}` and `repeat` for one combination of the matrix.

use serde_json::Value;

use super::expansion::Account;
use super::matrix::Choice;
use crate::suite::limits;
use crate::suite::shape::suggest;
use crate::suite::yaml::{Content, Mistake, Node};

pub(super) struct Expander<'a, 'b> {
    choices: &'a [Choice<'a>],
    /// Overrides, then the counters of the enclosing `repeat`s. The last of a name wins.
    variables: Vec<(String, Value)>,
    /// Shared by the fixtures of a case.
    account: &'a mut Account<'b>,
    depth: usize,
}

impl<'a, 'b> Expander<'a, 'b> {
    pub fn new(
        choices: &'a [Choice<'a>],
        variables: Vec<(String, Value)>,
        account: &'a mut Account<'b>,
    ) -> Self {
        Self {
            choices,
            variables,
            account,
            depth: 0,
        }
    }

    /// The whole case but for its matrix.
    pub fn expand_case(mut self, case: &Node) -> Result<Node, Mistake> {
        let pairs = (case.pairs().iter()).filter(|(key, _)| key.text() != Some("matrix"));
        Ok(Node {
            at: case.at,
            content: self.map(pairs)?,
        })
    }

    fn expand(&mut self, node: &Node) -> Result<Node, Mistake> {
        self.spend(size_of::<Node>() + node.text().map_or(0, str::len), node)?;
        self.depth += 1;
        if self.depth > limits::EXPANSION_DEPTH {
            return Err(node.mistake("nested too deep; does a matrix value use itself?"));
        }
        let at = node.at;
        let expanded = match &node.content {
            Content::Scalar { text, .. } if text.contains("${") => self.text(node, text),
            Content::Scalar { .. } => Ok(node.clone()),
            Content::List(items) => self.list(items).map(|content| Node { at, content }),
            Content::Map(_) if node.get("repeat").is_some() && node.get("item").is_some() => {
                self.repeat(node).map(|content| Node { at, content })
            }
            Content::Map(pairs) => self.map(pairs.iter()).map(|content| Node { at, content }),
        };
        self.depth -= 1;
        expanded
    }

    fn spend(&mut self, bytes: usize, node: &Node) -> Result<(), Mistake> {
        (self.account.spend_bytes(bytes)).map_err(|cause| node.mistake(cause))
    }

    fn map<'n>(
        &mut self,
        pairs: impl Iterator<Item = &'n (Node, Node)>,
    ) -> Result<Content, Mistake> {
        let pairs = pairs.map(|(key, value)| Ok((self.expand(key)?, self.expand(value)?)));
        pairs.collect::<Result<_, _>>().map(Content::Map)
    }

    fn list(&mut self, items: &[Node]) -> Result<Content, Mistake> {
        let mut list = Vec::new();
        for item in items {
            splice(&mut list, self.expand(item)?);
        }
        Ok(Content::List(list))
    }

    fn repeat(&mut self, node: &Node) -> Result<Content, Mistake> {
        const KEYS: [&str; 4] = ["repeat", "item", "from", "as"];
        for (key, _) in node.pairs() {
            let name = key.text().unwrap_or_default();
            if !KEYS.contains(&name) {
                return Err(key.mistake(format!("unknown key `{name}`{}", suggest(name, KEYS))));
            }
        }
        let count = self.number(node.near("repeat"))?;
        let first = node.get("from").map_or(Ok(0), |from| self.number(from))?;
        let counter = node.get("as").and_then(Node::text).unwrap_or("index");
        let mut list = Vec::new();
        for index in first..first.saturating_add(count) {
            self.spend(counter.len(), node)?;
            self.variables.push((counter.to_owned(), index.into()));
            splice(&mut list, self.expand(node.near("item"))?);
            self.variables.pop();
        }
        Ok(Content::List(list))
    }

    fn number(&mut self, node: &Node) -> Result<u64, Mistake> {
        let number = self.expand(node)?.value().and_then(Value::as_u64);
        number.ok_or_else(|| node.mistake("expected a whole number"))
    }

    fn text(&mut self, node: &Node, text: &str) -> Result<Node, Mistake> {
        let mut expanded = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once("${") {
            if let Some(before) = before.strip_suffix('$') {
                expanded.extend([before, "${"]);
                rest = after;
                continue;
            }
            let unclosed = || node.mistake("`${` is never closed; write `$${` for the text itself");
            let (name, after) = after.split_once('}').ok_or_else(unclosed)?;
            let value = self.variable(name, node)?;
            if text.len() == "${}".len() + name.len() {
                return Ok(value);
            }
            let not_text = || node.mistake(format!("`{name}` is a list or a map, not text"));
            expanded.extend([before, value.text().ok_or_else(not_text)?]);
            rest = after;
        }
        expanded.push_str(rest);
        self.spend(expanded.len(), node)?;
        Ok(Node::scalar(node.at, expanded))
    }

    fn variable(&mut self, name: &str, used_at: &Node) -> Result<Node, Mistake> {
        if let Some((_, value)) = self.variables.iter().rfind(|(known, _)| known == name) {
            let node = Node::scalar(used_at.at, value.clone());
            return self.spend(size_of::<Node>(), used_at).map(|()| node);
        }
        let mut keys = 0;
        let found = find_counting(self.choices, name, &mut keys);
        // Comparing a long name with a key of the same length is more than one step.
        let steps = keys.saturating_mul(1 + name.len() / 256);
        (self.account.spend_steps(steps)).map_err(|cause| used_at.mistake(cause))?;
        match found {
            Some(node) => self.expand(node),
            None => Err(used_at.mistake(unknown_variable(self.choices, name))),
        }
    }
}

/// No field holds lists of lists, so a list in a list stands for its items.
fn splice(list: &mut Vec<Node>, item: Node) {
    match item.content {
        Content::List(items) => list.extend(items),
        _ => list.push(item),
    }
}

/// The value of `axis` or `axis.field`. For a row that is a map, `axis` alone is the row's name.
pub(super) fn find<'a>(choices: &[Choice<'a>], name: &str) -> Option<&'a Node> {
    find_counting(choices, name, &mut 0)
}

/// Adds the number of keys that it looks at to `keys`.
fn find_counting<'a>(choices: &[Choice<'a>], name: &str, keys: &mut usize) -> Option<&'a Node> {
    let mut parts = name.split('.');
    let axis = parts.next()?;
    let choice = choices.iter().find(|choice| choice.axis == axis)?;
    match choice.value.content {
        Content::Map(_) if name == axis => Some(choice.name),
        _ => parts.try_fold(choice.value, |row, part| {
            let mut pairs = row.pairs().iter().inspect(|_| *keys += 1);
            Some(&pairs.find(|(key, _)| key.text() == Some(part))?.1)
        }),
    }
}

pub(super) fn unknown_variable(choices: &[Choice<'_>], name: &str) -> String {
    let known = choices.iter().flat_map(|choice| {
        let fields = choice
            .value
            .pairs()
            .iter()
            .filter_map(|(key, _)| key.text());
        let fields = fields.map(|field| format!("{}.{field}", choice.axis));
        std::iter::once(choice.axis.to_owned()).chain(fields)
    });
    let row = (choices.iter())
        .find(|choice| name.split('.').next() == Some(choice.axis))
        .map(|choice| format!(" in the row `{}`", choice.label()));
    let (row, hint) = (
        row.unwrap_or_default(),
        suggest(name, known.take(limits::SUGGESTED_NAMES)),
    );
    format!("the matrix has no `{name}`{row}{hint}")
}
