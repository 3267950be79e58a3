//! Finds and mends the places where one file names another.

use std::collections::BTreeSet;

use riposte_assets::{
    Project, has_extension, linked_files, relative_path, relink_gltf, split_model_path,
};
use riposte_kinds::{FileKind, Form, Kind};
use riposte_script::{mentions, module_paths, module_properties};
use riposte_world::{Result, files, json};
use serde_json::Value;

use crate::documents::splice;

/// Some files that move.
#[derive(Clone, Copy)]
pub struct Moved<'a> {
    /// A file's new path, or none if it stays.
    pub file: &'a dyn Fn(&str) -> Option<String>,
    /// The names of the properties that some script passes to `require`.
    pub module_properties: &'a BTreeSet<String>,
}

/// Those of all the project's scripts.
pub fn all_module_properties(project: &Project) -> BTreeSet<String> {
    let scripts = project.files().into_iter().filter(|path| FileKind::of(path) == FileKind::Script);
    let of = |path: String| project.read(&path, |text| Ok(module_properties(text)));
    scripts.flat_map(of).flatten().collect()
}

fn relink_module(name: &str, moved: Moved) -> Option<String> {
    let path = module_paths(name).iter().find_map(|path| relink_path(path, moved))?;
    let path = path.strip_prefix("scripts/").unwrap_or(&path);
    Some(
        path.strip_suffix("/init.lua")
            .or(path.strip_suffix(".lua"))
            .unwrap_or(path)
            .replace('/', "."),
    )
}

/// A plain word is taken for a module only in a property that is known to name one.
fn relink_properties(properties: &mut Value, moved: Moved) {
    for (name, value) in properties.as_object_mut().into_iter().flatten() {
        if let Value::String(text) = value
            && (moved.module_properties.contains(name) || text.contains('.'))
            && !has_extension(text, "lua")
            && let Some(new) = relink_module(text, moved)
        {
            *text = new;
        }
    }
}

fn relink_path(path: &str, moved: Moved) -> Option<String> {
    let (file, part) =
        split_model_path(path).map_or((path, None), |(file, part)| (file, Some(part)));
    let new = (moved.file)(&Project::plain_path(file))?;
    Some(part.map_or(new.clone(), |part| format!("{new}#{part}")))
}

/// Any string can be a path, also in a component that this program does not know.
pub fn relink_value(value: &mut Value, moved: Moved) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|it| relink_value(it, moved)),
        Value::Object(fields) => {
            if let Some(properties) = fields.get_mut("properties") {
                relink_properties(properties, moved);
            }
            fields.values_mut().for_each(|it| relink_value(it, moved));
        }
        Value::String(text) => relink_path(text, moved).into_iter().for_each(|new| *text = new),
        _ => {}
    }
}

fn relink_script(source: &str, moved: Moved) -> String {
    let mut text = source.to_owned();
    for mention in mentions(source).into_iter().rev() {
        let relink = if mention.is_module { relink_module } else { relink_path };
        if let Some(new) = relink(&source[mention.span.clone()], moved) {
            text.replace_range(mention.span, &new.replace('\'', "\\'"));
        }
    }
    text
}

/// The settings name their first scene, and the migration of saved games.
fn relink_settings(text: &str, moved: Moved) -> String {
    let mend = |line: &str| {
        let key = ["start_scene", "save_migration"]
            .into_iter()
            .find(|it| line.trim_start().starts_with(it))?;
        let old = line.split(['"', '\'']).nth(1)?;
        Some(format!(
            "{key} = {}{}",
            Value::from(relink_path(old, moved)?),
            &line[line.find(old)? + old.len() + 1..]
        ))
    };
    text.split_inclusive('\n').map(|line| mend(line).unwrap_or(line.into())).collect()
}

/// A text file's new text, if it names something that has moved.
pub fn relink_text(path: &str, text: &str, moved: Moved) -> Result<Option<String>> {
    let new = match Kind::of(path).form {
        _ if path == Project::FILE => relink_settings(text, moved),
        Form::Lua => relink_script(text, moved),
        Form::Text | Form::Model | Form::Binary => return Ok(None),
        _ if !text.split('"').any(|piece| {
            piece == "properties" || piece.contains('\\') || relink_path(piece, moved).is_some()
        }) =>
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

/// What a move means for a file that names something that moves.
pub enum Mending {
    Rewrite(Vec<u8>),
    /// It would lose this file, and is of a format that the editor cannot write.
    Impossible(String),
}

/// A model that cannot be read has no references that work.
fn relink_model(project: &Project, path: &str, moved: Moved) -> Result<Option<Mending>> {
    if has_extension(path, "glb") || has_extension(path, "gltf") {
        let mended = relink_gltf(&files::read(&project.resolve(path)?)?, path, moved.file);
        return Ok(mended.ok().flatten().map(Mending::Rewrite));
    }
    let later = |path: &str| (moved.file)(path).unwrap_or(path.into());
    let is_parted =
        |file: &String| relative_path(path, file) != relative_path(&later(path), &later(file));
    Ok(linked_files(project, path).into_iter().flatten().find(is_parted).map(Mending::Impossible))
}

/// Every file that names one of some that move.
pub fn relink_project(
    project: &Project,
    moving: &[&str],
    moved: Moved,
) -> Result<Vec<(String, Mending)>> {
    let may_be_in_a_model =
        moving.iter().any(|it| matches!(FileKind::of(it), FileKind::Image | FileKind::Other));
    let mut mended = Vec::new();
    for path in project.files().into_iter().chain([Project::FILE.to_owned()]) {
        let form = Kind::of(&path).form;
        let new = if form == Form::Model && (may_be_in_a_model || (moved.file)(&path).is_some()) {
            relink_model(project, &path, moved)?
        } else if matches!(form, Form::Json | Form::Lua) || path == Project::FILE {
            let text = project.read(&path, |text| relink_text(&path, text, moved))?;
            text.map(|text| Mending::Rewrite(text.into_bytes()))
        } else {
            None
        };
        mended.extend(new.map(|new| (path, new)));
    }
    Ok(mended)
}
