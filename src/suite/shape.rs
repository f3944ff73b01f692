//! Checks a YAML tree against a JSON Schema, so that a mistyped key is reported where it stands.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::yaml::{Content, Mistake, Node};

/// What may stand in one place: the union of a schema's alternatives. Which keys go together, and
/// which are required, is left to the type that the value is then read into.
#[derive(Debug, Default)]
pub(crate) struct Shape {
    anything: bool,
    types: Vec<String>,
    /// The only texts allowed, unless `free_text` is set.
    words: Vec<String>,
    free_text: bool,
    keys: BTreeMap<String, Shape>,
    other_keys: Option<Box<Shape>>,
    item: Option<Box<Shape>>,
}

impl Shape {
    pub fn of<T: schemars::JsonSchema>() -> Self {
        let root = schemars::schema_for!(T).to_value();
        let mut shape = Self::default();
        shape.add(&root, &root, &[]);
        shape
    }

    /// `open` holds the definitions being added, so that a type that contains itself ends.
    fn add(&mut self, schema: &Value, root: &Value, open: &[&str]) {
        if let Some(reference) = schema["$ref"].as_str() {
            match root.pointer(&reference[1..]) {
                Some(target) if !open.contains(&reference) => {
                    self.add(target, root, &[open, &[reference]].concat());
                }
                _ => self.anything = true,
            }
        }
        for alternative in ["anyOf", "oneOf", "allOf"]
            .map(|key| one_or_many(&schema[key]))
            .concat()
        {
            self.add(alternative, root, open);
        }
        self.add_scalars(schema);
        for (key, value) in schema["properties"].as_object().into_iter().flatten() {
            let shape = self.keys.entry(key.clone()).or_default();
            shape.add(value, root, open);
        }
        if let Some(values) = schema.get("additionalProperties").filter(|v| **v != false) {
            let shape = self.other_keys.get_or_insert_default();
            shape.add(values, root, open);
        }
        if let Some(items) = schema.get("items") {
            self.item.get_or_insert_default().add(items, root, open);
        }
    }

    fn add_scalars(&mut self, schema: &Value) {
        let texts = |key| {
            one_or_many(&schema[key])
                .into_iter()
                .filter_map(Value::as_str)
        };
        let words: Vec<_> = texts("enum").chain(texts("const")).collect();
        self.free_text |= words.is_empty() && texts("type").any(|name| name == "string");
        self.words.extend(words.into_iter().map(str::to_owned));
        for name in texts("type") {
            if !self.allows(name) {
                self.types.push(name.to_owned());
            }
        }
        let constraints = ["type", "$ref", "anyOf", "oneOf", "allOf"];
        self.anything |= constraints.iter().all(|key| schema.get(key).is_none());
    }

    fn allows(&self, name: &str) -> bool {
        self.types.iter().any(|allowed| allowed == name)
    }

    /// The node as JSON. A number where text belongs becomes the text that it was written as.
    pub fn read(&self, node: &Node) -> Result<Value, Mistake> {
        match &node.content {
            Content::Scalar { value, text } => {
                (self.read_scalar(value, text)).ok_or_else(|| self.misfit(node))
            }
            Content::List(items) if self.anything || self.allows("array") => {
                let shape = self.item.as_deref().unwrap_or(&ANYTHING);
                items.iter().map(|item| shape.read(item)).collect()
            }
            Content::Map(pairs) if self.anything || self.allows("object") => self.read_map(pairs),
            _ => Err(self.misfit(node)),
        }
    }

    fn read_scalar(&self, value: &Value, text: &str) -> Option<Value> {
        let fits = match value {
            Value::Null => self.allows("null"),
            Value::Bool(_) => self.allows("boolean"),
            Value::Number(n) => self.allows("number") || !n.is_f64() && self.allows("integer"),
            _ => false,
        };
        let is_text = self.free_text || self.words.iter().any(|word| word == text);
        if fits || self.anything {
            Some(value.clone())
        } else {
            (is_text && !value.is_null()).then(|| text.into())
        }
    }

    fn read_map(&self, pairs: &[(Node, Node)]) -> Result<Value, Mistake> {
        let mut map = Map::new();
        for (key, value) in pairs {
            let name = key
                .text()
                .ok_or_else(|| key.mistake("a key must be text"))?;
            let shape = self.key(name).map_err(|message| key.mistake(message))?;
            if map.insert(name.to_owned(), shape.read(value)?).is_some() {
                return Err(key.mistake(format!("`{name}` is given twice")));
            }
        }
        Ok(map.into())
    }

    /// The shape of a key's value.
    pub fn key(&self, name: &str) -> Result<&Self, String> {
        (self.keys.get(name).or(self.other_keys.as_deref()))
            .or(self.anything.then_some(&ANYTHING))
            .ok_or_else(|| format!("unknown key `{name}`{}", suggest(name, self.keys.keys())))
    }

    /// The shape at a dotted path without list indices.
    pub fn field(&self, field: &str) -> Result<&Self, String> {
        field.split('.').try_fold(self, |shape, name| {
            shape.item.as_deref().unwrap_or(shape).key(name)
        })
    }

    fn misfit(&self, node: &Node) -> Mistake {
        let found = match &node.content {
            Content::Scalar { value, .. } if value.is_null() => "nothing".to_owned(),
            Content::Scalar { value, .. } => super::field::brief(value),
            Content::List(_) => "a list".to_owned(),
            Content::Map(_) => "a map".to_owned(),
        };
        if let (Some(text), false) = (node.text(), self.words.is_empty()) {
            return node.mistake(format!(
                "unknown value {found}{}",
                suggest(text, &self.words)
            ));
        }
        let wanted = self.types.iter().filter_map(|name| match name.as_str() {
            "array" => Some("a list"),
            "object" => Some("a map"),
            "string" => Some("text"),
            "boolean" => Some("true or false"),
            "integer" => Some("a whole number"),
            "number" => Some("a number"),
            _ => None,
        });
        let wanted = wanted.collect::<Vec<_>>().join(" or ");
        node.mistake(format!("expected {wanted}, found {found}"))
    }
}

static ANYTHING: Shape = Shape {
    anything: true,
    types: Vec::new(),
    words: Vec::new(),
    free_text: false,
    keys: BTreeMap::new(),
    other_keys: None,
    item: None,
};

fn one_or_many(value: &Value) -> Vec<&Value> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().collect(),
        one => vec![one],
    }
}

/// The end of a message about an unknown name: the nearest known one, or else all of them.
pub(crate) fn suggest(name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    match similar::get_close_matches(name, &known, 1, 0.7).first() {
        Some(nearest) => format!("; did you mean `{nearest}`?"),
        None if known.is_empty() => String::new(),
        None => format!("; expected one of {}", known.join(", ")),
    }
}
