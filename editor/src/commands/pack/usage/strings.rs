//! The strings in a file, each with what its place says about it.

use std::{cell::RefCell, sync::LazyLock};

use riposte_ai::Brain;
use riposte_assets::{Project, relink_model};
use riposte_effects::Effect;
use riposte_script::{Token, tokens};
use riposte_world::{FieldKind, Result, files, json};
use serde_json::Value;

use crate::editor::{FileKind, has_extension};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reference {
    /// Any text. It may name a file.
    Text(String),
    /// It lies where the engine expects a file.
    File(String),
    /// It is given to `require`.
    Module(String),
    /// `require` is given something other than a string, so any text may be a module's name.
    AnyModule,
}

/// Each component and field that holds a file.
static FILE_FIELDS: LazyLock<Vec<[String; 2]>> = LazyLock::new(|| {
    let mut found = Vec::new();
    for component in riposte_game::registry().types() {
        let fields = component.fields().iter().filter(|it| matches!(it.kind, FieldKind::File(_)));
        found.extend(fields.map(|field| [component.name().into(), field.name.clone()]));
    }
    found
});

fn is_built_in(name: &str) -> bool {
    Brain::built_in(name).is_some() || Effect::built_in().iter().any(|it| it.0 == name)
}

/// `keys` are the last two on the way to the value.
fn add_json(value: &Value, keys: [&str; 2], found: &mut Vec<Reference>) {
    match value {
        Value::String(text) if FILE_FIELDS.iter().any(|it| *it == keys) && !is_built_in(text) => {
            found.push(Reference::File(text.clone()));
        }
        Value::String(text) => found.push(Reference::Text(text.clone())),
        Value::Array(items) => items.iter().for_each(|item| add_json(item, [""; 2], found)),
        Value::Object(fields) => {
            for (key, field) in fields {
                add_json(field, [keys[1], key], found);
            }
        }
        _ => {}
    }
}

pub(super) fn in_json(text: &str) -> Result<Vec<Reference>> {
    let mut found = Vec::new();
    add_json(&json::parse(text)?, [""; 2], &mut found);
    Ok(found)
}

fn in_lua(source: &str) -> Vec<Reference> {
    let (mut found, mut previous, mut is_required) = (Vec::new(), "", false);
    for (token, span) in tokens(source) {
        let text = &source[span];
        if token == Token::Comment || matches!(text.trim(), "" | "(") {
            continue;
        }
        if token == Token::Text {
            let inside = text.trim_matches(['"', '\'', '[', ']', '=']).replace("\\'", "'");
            found.push(if is_required {
                Reference::Module(inside)
            } else {
                Reference::Text(inside)
            });
        } else if is_required {
            found.push(Reference::AnyModule);
        }
        is_required = text == "require" && !matches!(previous, "." | ":");
        previous = text;
    }
    found
}

/// The cells of a sheet, whatever its separator, or the strings of a TOML file.
fn pieces(text: &str) -> Vec<Reference> {
    let pieces = text.split(['"', '\'', ',', ';', '|', '\t', '\n']);
    pieces.map(|it| Reference::Text(it.trim().into())).collect()
}

fn in_model(project: &Project, path: &str) -> Result<Vec<Reference>> {
    let notes = path.rsplit_once('.').map(|(name, _)| format!("{name}.anim.json"));
    let named = RefCell::new(Vec::from_iter(notes));
    let note = |it: &str| {
        named.borrow_mut().push(it.into());
        None
    };
    relink_model(&files::read(&project.find(path)?)?, path, &note)
        .map_err(|it| it.in_file(path))?;
    Ok(named.take().into_iter().map(Reference::File).collect())
}

pub(super) fn in_file(project: &Project, path: &str) -> Result<Vec<Reference>> {
    match FileKind::of(path) {
        FileKind::Model => in_model(project, path),
        FileKind::Script => project.read(path, |text| Ok(in_lua(text))),
        _ if has_extension(path, "json") => project.read(path, in_json),
        _ if has_extension(path, "csv") || has_extension(path, "toml") => {
            project.read(path, |text| Ok(pieces(text)))
        }
        _ => Ok(Vec::new()),
    }
}
