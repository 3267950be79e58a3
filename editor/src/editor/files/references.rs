//! Finds and mends the places where one file names another.

use riposte_assets::{Project, relink_model, split_model_path};
use riposte_script::mentions;
use riposte_world::{Result, files, json};
use serde_json::Value;

use super::{FileKind, has_extension};
use crate::editor::documents::splice;

/// A file's new path, or none if it stays.
pub(crate) type Moved<'a> = &'a dyn Fn(&str) -> Option<String>;

fn relink_path(path: &str, moved: Moved) -> Option<String> {
    let (file, part) =
        split_model_path(path).map_or((path, None), |(file, part)| (file, Some(part)));
    let new = moved(file.replace('\\', "/").trim_start_matches("./"))?;
    Some(part.map_or(new.clone(), |part| format!("{new}#{part}")))
}

/// Any string can be a path, also in a component that this program does not know.
pub(crate) fn relink_value(value: &mut Value, moved: Moved) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|it| relink_value(it, moved)),
        Value::Object(fields) => fields.values_mut().for_each(|it| relink_value(it, moved)),
        Value::String(text) => relink_path(text, moved).into_iter().for_each(|new| *text = new),
        _ => {}
    }
}

fn relink_script(source: &str, moved: Moved) -> String {
    let mut text = source.to_owned();
    for mention in mentions(source).into_iter().rev() {
        let Some(mut new) = mention.paths.iter().find_map(|path| relink_path(path, moved)) else {
            continue;
        };
        if mention.is_module {
            new = new.trim_start_matches("scripts/").trim_end_matches(".lua").replace('/', ".");
        }
        text.replace_range(mention.span, &new.replace('\'', "\\'"));
    }
    text
}

/// The settings name one file, their first scene.
fn relink_settings(text: &str, moved: Moved) -> String {
    let mend = |line: &str| {
        let old = line
            .split(['"', '\''])
            .nth(1)
            .filter(|_| line.trim_start().starts_with("start_scene"))?;
        Some(format!(
            "start_scene = {}{}",
            Value::from(relink_path(old, moved)?),
            &line[line.find(old)? + old.len() + 1..]
        ))
    };
    text.split_inclusive('\n').map(|line| mend(line).unwrap_or(line.into())).collect()
}

/// A text file's new text, if it names something that has moved.
pub(crate) fn relink_text(path: &str, text: &str, moved: Moved) -> Result<Option<String>> {
    let new = match FileKind::of(path) {
        FileKind::Script => relink_script(text, moved),
        FileKind::Card => return Ok(None),
        _ if path == Project::FILE => relink_settings(text, moved),
        _ if !text
            .split('"')
            .any(|piece| relink_path(piece, moved).is_some() || piece.contains('\\')) =>
        {
            return Ok(None);
        }
        _ => {
            let old: Value = json::parse(text).map_err(|error| error.in_file(path))?;
            let mut new = old.clone();
            relink_value(&mut new, moved);
            splice::rewrite(text, &old, &new)
        }
    };
    Ok((new != text).then_some(new))
}

/// The new bytes of every file that names one of some that move.
pub(crate) fn relink_project(
    project: &Project,
    moving: &[&str],
    moved: Moved,
) -> Result<Vec<(String, Vec<u8>)>> {
    let may_be_in_a_model =
        moving.iter().any(|it| matches!(FileKind::of(it), FileKind::Image | FileKind::Other));
    let mut mended = Vec::new();
    for path in project.files().into_iter().chain([Project::FILE.to_owned()]) {
        let new = match FileKind::of(&path) {
            FileKind::Model if may_be_in_a_model || moved(&path).is_some() => {
                // A model that cannot be read has no references that work.
                relink_model(&files::read(&project.resolve(&path)?)?, &path, moved).ok().flatten()
            }
            FileKind::Other if path != Project::FILE && !has_extension(&path, "json") => None,
            FileKind::Card | FileKind::Shader => None,
            kind if kind.is_binary() => None,
            _ => {
                project.read(&path, |text| relink_text(&path, text, moved))?.map(String::into_bytes)
            }
        };
        mended.extend(new.map(|bytes| (path, bytes)));
    }
    Ok(mended)
}
