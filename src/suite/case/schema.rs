//! The JSON Schema of case files, for editors.

use serde_json::{Value, json};

use super::spec::Spec;

/// The JSON Schema of a case file as it is written, before `${...}` and `repeat` are expanded.
pub fn json_schema() -> Value {
    let mut schema = schemars::schema_for!(Spec).to_value();
    let report = schemars::schema_for!(crate::report::Report).to_value();
    let in_report = |name: &str| name == "Report" || report["$defs"].get(name).is_some();
    allow_templates(&mut schema);
    for (name, definition) in schema["$defs"].as_object_mut().into_iter().flatten() {
        allow_templates(definition);
        if let Some(map) = definition.as_object_mut().filter(|_| in_report(name))
            && map.contains_key("properties")
        {
            // `expect` gives any of the report's keys, and no others.
            map.shift_remove("required");
            map.insert("additionalProperties".into(), false.into());
        }
    }
    schema["$defs"]["Template"] = template();
    schema
}

/// Lets a template stand for each value that the schema describes.
fn allow_templates(schema: &mut Value) {
    for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(keys)) => keys.values_mut().for_each(or_template),
            ("items" | "additionalProperties", value @ Value::Object(_)) => or_template(value),
            ("anyOf" | "oneOf", Value::Array(all)) => all.iter_mut().for_each(allow_templates),
            _ => {}
        }
    }
}

fn or_template(schema: &mut Value) {
    allow_templates(schema);
    if schema["type"] == "string" {
        schema["type"] = json!(["string", "number"]);
    }
    let description = (schema.as_object_mut()).and_then(|map| map.shift_remove("description"));
    *schema = json!({"anyOf": [schema.take(), {"$ref": "#/$defs/Template"}]});
    if let Some(description) = description {
        schema["description"] = description;
    }
}

fn template() -> Value {
    json!({"anyOf": [
        {"description": "Text with a matrix value.", "type": "string", "pattern": "\\$\\{"},
        {
            "description": "A map whose keys hold matrix values.",
            "type": "object",
            "propertyNames": {"pattern": "\\$\\{"},
        },
        {
            "description": "A list of `repeat` copies of `item`, counted by `${index}`.",
            "type": "object",
            "properties": {
                "repeat": {"type": ["integer", "string"]},
                "item": true,
                "from": {"type": ["integer", "string"]},
                "as": {"type": "string"},
            },
            "required": ["repeat", "item"],
            "additionalProperties": false,
        },
    ]})
}
