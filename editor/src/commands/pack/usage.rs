//! Finds the files that a game can come to load. Any string may name one, so it errs towards too many.

use std::{cell::RefCell, collections::BTreeSet};

use riposte_assets::{Project, relink_model, split_model_path};
use riposte_combat::{Balance, WeaponSheet};
use riposte_dialogue::Character;
use riposte_script::{Token, tokens};
use riposte_shell::ICON_FILE;
use riposte_world::{Result, files, json};
use serde_json::Value;

use crate::editor::{FileKind, has_extension, stem};

/// What the engine looks for by itself.
const IMPLIED: [&str; 5] =
    [Project::FILE, Balance::FILE, WeaponSheet::FILE, Character::RULES_FILE, ICON_FILE];

pub(super) fn is_for_development(path: &str) -> bool {
    path.starts_with("scripts/types/") || path.to_lowercase().ends_with("_test.lua")
}

fn json_strings(value: Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.into_iter().flat_map(json_strings).collect(),
        Value::Object(fields) => fields.into_iter().flat_map(|it| json_strings(it.1)).collect(),
        _ => Vec::new(),
    }
}

fn lua_strings(source: &str) -> Vec<String> {
    let strings = tokens(source).filter(|(token, _)| *token == Token::Text);
    let inside = |text: &str| text.trim_matches(['"', '\'', '[', ']', '=']).replace("\\'", "'");
    strings.map(|(_, span)| inside(&source[span])).collect()
}

/// The cells of a sheet, whatever its separator, or the strings of a TOML file.
fn pieces(text: &str) -> Vec<String> {
    text.split(['"', '\'', ',', ';', '|', '\t', '\n']).map(|it| it.trim().into()).collect()
}

fn named_by_model(project: &Project, path: &str) -> Result<Vec<String>> {
    let notes = path.rsplit_once('.').map(|(name, _)| format!("{name}.anim.json"));
    let named = RefCell::new(Vec::from_iter(notes));
    let note = |it: &str| {
        named.borrow_mut().push(it.into());
        None
    };
    relink_model(&files::read(&project.find(path)?)?, path, &note)
        .map_err(|it| it.in_file(path))?;
    Ok(named.take())
}

fn strings_in(project: &Project, path: &str) -> Result<Vec<String>> {
    match FileKind::of(path) {
        FileKind::Model => named_by_model(project, path),
        FileKind::Script => project.read(path, |text| Ok(lua_strings(text))),
        _ if has_extension(path, "json") => {
            project.read(path, |it| json::parse(it).map(json_strings))
        }
        _ if has_extension(path, "csv") || has_extension(path, "toml") => {
            project.read(path, |text| Ok(pieces(text)))
        }
        _ => Ok(Vec::new()),
    }
}

/// Where the file system ignores letter case, the name "Player" also finds `player.lua`.
fn spelt_as_listed(listed: &[String], path: String) -> String {
    if listed.contains(&path) {
        return path;
    }
    let folded = path.to_lowercase();
    listed.iter().find(|it| it.to_lowercase() == folded).cloned().unwrap_or(path)
}

/// A string can be a path, a module, a character, or the start of a path or of a module's name.
fn named_by(project: &Project, listed: &[String], text: &str) -> Vec<String> {
    let path = split_model_path(text).map_or(text, |(file, _)| file).replace('\\', "/");
    let module = path.strip_suffix(".lua").unwrap_or(&path).replace('.', "/");
    let whole = [format!("scripts/{module}.lua"), format!("{module}.lua"), path.clone()];
    let on_disk = whole.iter().filter_map(|it| project.find(it).ok()).filter(|it| it.is_file());
    let found = on_disk.filter_map(|it| project.relative(&it));
    let mut named = Vec::from_iter(found.map(|it| spelt_as_listed(listed, it)));

    let [path, module] = [&path, &module].map(|it| it.split('%').next().unwrap_or_default());
    let is_path = path.starts_with("assets/") || path.starts_with("scripts/");
    let start = if is_path {
        Some(path.into())
    } else {
        module.contains('/').then(|| format!("scripts/{module}"))
    };
    let is_named = |file: &&String| {
        start.as_ref().is_some_and(|it| file.starts_with(it) && !is_for_development(file))
            || (Character::is_card(file) && stem(file).to_lowercase() == text.trim().to_lowercase())
    };
    named.extend(listed.iter().filter(is_named).cloned());
    named
}

/// Sorted, and as the project spells them.
pub(super) fn files_in_use(project: &Project, takes_all: bool) -> Result<Vec<String>> {
    let (listed, mut seen, mut used) = (project.files(), BTreeSet::new(), BTreeSet::new());
    let mut strings =
        Vec::from_iter(IMPLIED.into_iter().chain([project.start_scene()]).map(String::from));
    strings.extend(listed.iter().filter(|it| takes_all && !is_for_development(it)).cloned());
    while let Some(text) = strings.pop() {
        if seen.insert(text.clone()) {
            for path in named_by(project, &listed, &text) {
                if used.insert(path.clone()) {
                    strings.extend(strings_in(project, &path)?);
                }
            }
        }
    }
    Ok(used.into_iter().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_keeps_its_own_letter_case() {
        let listed = ["A.lua", "a.lua", "player.lua"].map(String::from);
        let spelt = ["Player.lua", "a.lua", "b.lua"].map(|it| spelt_as_listed(&listed, it.into()));
        assert_eq!(spelt, ["player.lua", "a.lua", "b.lua"]);
    }
}
