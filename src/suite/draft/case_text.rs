//! Writes a case as a person would: sources as blocks, and short maps and lists on one line.

use serde_json::Value;

const WIDTH: usize = 130;

/// The value, with each `${` written so that it is not taken for a matrix value.
pub(crate) fn escaped(value: &Value) -> Value {
    match value {
        Value::String(text) => text.replace("${", "$${").into(),
        Value::Array(items) => items.iter().map(escaped).collect(),
        Value::Object(map) => map
            .iter()
            .map(|(key, value)| (key, escaped(value)))
            .collect(),
        other => other.clone(),
    }
}

pub(crate) fn write(case: &Value) -> String {
    let mut text = String::new();
    block(&mut text, case, 0, false);
    text
}

/// `is_begun` says that the first line has its indentation, as after `- `.
fn block(out: &mut String, value: &Value, indent: usize, mut is_begun: bool) {
    let pairs = value.as_object().into_iter().flatten();
    let pairs = pairs.map(|(key, value)| (format!("{}:", scalar(key, true)), value));
    let items = value
        .as_array()
        .into_iter()
        .flatten()
        .map(|item| ("-".to_owned(), item));
    for (lead, inner) in pairs.chain(items) {
        if !std::mem::take(&mut is_begun) {
            out.push_str(&" ".repeat(indent));
        }
        out.push_str(&lead);
        let line = flow(inner, false);
        let is_filled = line.len() > "{}".len();
        let is_list_item = lead == "-";
        // The case's own keys, and a step's name, read better with lines of their own.
        let stands_out = indent == 0 && line.contains('{') || is_list_item && is_step(inner);
        let fits = indent + lead.len() + line.len() < WIDTH && !line.contains("\\n");
        match inner {
            Value::String(text) if suits_literal(text) => literal(out, text, indent + 2),
            Value::Array(_) | Value::Object(_) if is_filled && (stands_out || !fits) => {
                out.push(if is_list_item { ' ' } else { '\n' });
                block(out, inner, indent + 2, is_list_item);
            }
            _ => out.extend([" ", &line, "\n"]),
        }
    }
}

fn is_step(item: &Value) -> bool {
    item.as_object()
        .is_some_and(|map| map.len() == 1 && map.values().all(Value::is_object))
}

fn flow(value: &Value, is_inside: bool) -> String {
    match value {
        Value::String(text) => scalar(text, is_inside),
        Value::Array(items) => {
            let items = Vec::from_iter(items.iter().map(|item| flow(item, true)));
            format!("[{}]", items.join(", "))
        }
        Value::Object(map) => {
            let pair = |(key, value): (&String, _)| {
                format!("{}: {}", scalar(key, true), flow(value, true))
            };
            format!("{{{}}}", Vec::from_iter(map.iter().map(pair)).join(", "))
        }
        other => other.to_string(),
    }
}

fn scalar(text: &str, is_inside: bool) -> String {
    let marks = if is_inside { "_./-+=" } else { "_./-+= ,'()" };
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        && !text.ends_with(' ')
        && !["true", "false", "null", "nan", "inf", "infinity"]
            .contains(&&*text.to_ascii_lowercase());
    if is_plain {
        return text.to_owned();
    }
    let quoted = Value::from(text).to_string();
    let spell = |c: char| match is_unprintable(c) {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.to_string(),
    };
    quoted.chars().map(spell).collect()
}

fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn suits_literal(text: &str) -> bool {
    text.ends_with('\n')
        && !text.ends_with("\n\n")
        && !text.trim().is_empty()
        && !text.contains(|c| is_unprintable(c) && c != '\n' && c != '\t')
}

fn literal(out: &mut String, text: &str, indent: usize) {
    // Without the digit, YAML would take the first line's own blanks for indentation.
    let is_indented = text.trim_start_matches('\n').starts_with([' ', '\t']);
    out.push_str(if is_indented { " |2\n" } else { " |\n" });
    for line in text.lines() {
        out.extend([
            &" ".repeat(if line.is_empty() { 0 } else { indent }),
            line,
            "\n",
        ]);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn any_text_is_read_back_as_it_was() {
        let texts = [
            "",
            "a: b",
            "12.10",
            "true",
            "-64",
            "a #b",
            "${x}",
            "é\u{85}\x1b",
            "a\n",
            "\n\ta\n  b\n \n",
            "  a\nb\n",
            "a\n\n",
            "a\r\nb\n",
            "---\n...\n",
            "\n",
        ];
        for text in texts {
            let case = json!({"about": text, "files": {"my k.cu": text}, "steps": [{"a": {"b": [text, {"c": text}]}}]});
            let written = write(&case);
            let read: Value = serde_saphyr::from_str(&written).expect(&written);
            assert_eq!(read, case, "{written}");
        }
    }
}
