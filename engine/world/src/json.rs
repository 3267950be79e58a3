//! JSON with errors that name their place, and a layout that merges well.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{Error, Result};

/// Parses text, naming the line and the path to the value at fault. Nesting is limited to 128.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    if text.trim().is_empty() {
        crate::fail!("is empty");
    }
    let mut parser = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut parser).map_err(|error| {
        let described = describe(error.inner(), text);
        if error.inner().is_data() && error.path().iter().len() > 0 {
            described.within(error.path())
        } else {
            described
        }
    })?;
    parser.end().map_err(|error| describe(&error, text))?;
    Ok(value)
}

/// Parses a file that carries a format `version`, refusing one that is newer than `current`.
pub fn parse_versioned<T: DeserializeOwned>(text: &str, current: u64) -> Result<T> {
    // The version comes first, since a newer file may differ in any other way.
    #[derive(serde::Deserialize)]
    #[serde(expecting = "an object with a `version`")]
    struct Header {
        version: Option<u64>,
    }
    crate::files::check_version(parse::<Header>(text)?.version, current)?;
    parse(text)
}

/// Converts from JSON, naming the path to the value at fault.
pub fn from_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(Error::new)
}

fn describe(error: &serde_json::Error, text: &str) -> Error {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let position = format!(" at line {} column {}", error.line(), error.column());
    let message = error.to_string().replace(&position, "");
    let cause = if line.starts_with("<<<<<<<") {
        "has an unresolved merge conflict".to_owned()
    } else if error.is_eof() {
        "is cut short: the JSON ends early".to_owned()
    } else if error.is_syntax() {
        format!("is not valid JSON: {message} at column {}", error.column())
    } else {
        message
    };
    Error::new(cause).at_line(error.line())
}

/// Converts to JSON, with each `f32` in its shortest form: 0.1, not 0.10000000149011612.
/// What JSON cannot hold, such as NaN, becomes null.
pub fn to_value(value: &impl Serialize) -> Value {
    serde_json::to_string(value).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}

/// For `skip_serializing_if`, to leave out what a file need not say.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Writes one field a line, keeping each vector on its field's line.
pub fn to_text(value: &Value) -> String {
    let mut text = String::new();
    write(value, 0, &mut text);
    text + "\n"
}

fn write(value: &Value, depth: usize, text: &mut String) {
    match value {
        Value::Array(items) if items.iter().all(|item| !item.is_object() && !item.is_array()) => {
            let items: Vec<String> = items.iter().map(Value::to_string).collect();
            *text += &format!("[{}]", items.join(", "));
        }
        Value::Array(items) => {
            write_block(['[', ']'], items.iter().map(|v| (None, v)), depth, text)
        }
        Value::Object(fields) if !fields.is_empty() => {
            write_block(['{', '}'], fields.iter().map(|(k, v)| (Some(k.as_str()), v)), depth, text);
        }
        other => *text += &other.to_string(),
    }
}

fn write_block<'a>(
    [open, close]: [char; 2],
    members: impl Iterator<Item = (Option<&'a str>, &'a Value)>,
    depth: usize,
    text: &mut String,
) {
    let indent = "  ".repeat(depth);
    text.push(open);
    for (index, (key, value)) in members.enumerate() {
        text.extend([if index == 0 { "\n  " } else { ",\n  " }, &indent]);
        if let Some(key) = key {
            *text += &format!("{}: ", Value::from(key));
        }
        write(value, depth + 1, text);
    }
    text.extend(["\n", &indent]);
    text.push(close);
}
