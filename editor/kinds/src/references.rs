//! What each kind of file names. Fields say whether they hold a path, so only what Lua gets is guessed at.

use std::sync::LazyLock;

use riposte_ai::Brain;
use riposte_assets::{
    Assets, DataFile, MaterialFile, Model, Project, linked_files, sidecar_path, split_model_path,
};
use riposte_combat::WeaponSheet;
use riposte_dialogue::{Character, InkSource, ItemSheet};
use riposte_game::needs_no_file;
use riposte_script::{Token, tokens};
use riposte_sim::{Sequence, TrackKind};
use riposte_world::{FieldKind, Registry, Result, json};
use serde_json::{Value, json};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reference {
    /// A string that Lua has or is given. It may name a file.
    Text(String),
    /// It lies where the engine expects a file.
    File(String),
    /// It is given to `require`.
    Module(String),
    /// `require` is given something other than a string, so any text may be a module's name.
    AnyModule,
}

static REGISTRY: LazyLock<Registry> = LazyLock::new(riposte_game::registry);

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// The strings anywhere in a value that lie below a member with one of some names.
fn strings_below<'a>(value: &'a Value, names: &[&str], is_below: bool) -> Vec<&'a str> {
    match value {
        Value::String(text) if is_below => vec![text],
        Value::Array(items) => {
            items.iter().flat_map(|it| strings_below(it, names, is_below)).collect()
        }
        _ => members(value)
            .flat_map(|(name, it)| strings_below(it, names, is_below || names.contains(&&**name)))
            .collect(),
    }
}

fn file(path: &str) -> Reference {
    Reference::File(path.into())
}

fn text(text: &str) -> Reference {
    Reference::Text(text.into())
}

/// Those that a rich text shows.
fn pictures_in(rich: &str) -> impl Iterator<Item = Reference> {
    rich.split("[img=").skip(1).filter_map(|rest| Some(text(rest.split_once(']')?.0)))
}

fn file_of_clip(clip: &str) -> Option<Reference> {
    (Model::is_file(clip) || split_model_path(clip).is_some()).then(|| file(clip))
}

fn in_components(components: &Value, found: &mut Vec<Reference>) {
    for (component, fields) in members(components) {
        for (name, value) in members(fields) {
            let strings = strings_below(value, &[], true).into_iter();
            match REGISTRY.get(component).and_then(|it| it.field(name)).map(|it| &it.kind) {
                Ok(FieldKind::File(_)) => {
                    found
                        .extend(strings.filter(|it| !needs_no_file(component, name, it)).map(file));
                }
                Ok(FieldKind::Clip | FieldKind::Clips) => {
                    found.extend(strings.filter_map(file_of_clip))
                }
                Ok(FieldKind::Materials) => found.extend(
                    strings_below(value, &["material"], false)
                        .into_iter()
                        .filter(|it| !it.is_empty())
                        .map(file),
                ),
                Ok(FieldKind::Text) if component == "widget" && name == "text" => {
                    found.extend(strings.flat_map(pictures_in))
                }
                Ok(FieldKind::Properties) => found.extend(strings.map(text)),
                _ => {}
            }
        }
    }
}

pub fn in_scene(scene: &Value) -> Vec<Reference> {
    let mut found = Vec::new();
    for entity in scene["entities"].as_array().into_iter().flatten() {
        found.extend(entity["prefab"].as_str().map(file));
        in_components(&entity["components"], &mut found);
        members(&entity["overrides"])
            .for_each(|(_, components)| in_components(components, &mut found));
    }
    found
}

/// In a scene, a prefab, a graph, a tree or an effect. What it holds says which it is.
pub(super) fn in_document(project: &Project, path: &str) -> Result<Vec<Reference>> {
    let document: Value = project.read(path, json::parse)?;
    let below =
        |part: &str, names: &[&str]| strings_below(&document[part], names, false).into_iter();
    let mut found = in_scene(&document);
    found.extend(
        below("states", &["clip"]).chain(below("layers", &["clip"])).filter_map(file_of_clip),
    );
    found.extend(below("emitters", &["image"]).map(file));
    found.extend(
        below("root", &["file", "script"]).filter(|it| Brain::built_in(it).is_none()).map(file),
    );
    let notes = strings_below(&document["blackboard"], &[], true);
    found.extend(below("root", &["value"]).chain(notes).map(text));
    Ok(found)
}

pub(super) fn in_material(project: &Project, path: &str) -> Result<Vec<Reference>> {
    Ok(project.read(path, MaterialFile::parse)?.files().into_iter().map(Reference::File).collect())
}

pub(super) fn in_sequence(project: &Project, path: &str) -> Result<Vec<Reference>> {
    let mut found = Vec::new();
    for track in project.read(path, Sequence::parse)?.tracks {
        for key in &track.keys {
            match (track.kind, track.field.split_once('.')) {
                (TrackKind::Field, Some((component, field))) => {
                    in_components(&json!({ component: { field: key.value } }), &mut found)
                }
                (TrackKind::Sound, _) if !key.text().is_empty() => found.push(file(key.text())),
                (TrackKind::Clip, _) => found.extend(file_of_clip(key.text())),
                _ => {}
            }
        }
    }
    Ok(found)
}

pub(super) fn in_script(project: &Project, path: &str) -> Result<Vec<Reference>> {
    project.read(path, |source| Ok(in_lua(source)))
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
            found.extend(pictures_in(&inside));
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

/// The columns that the engine does not use go to Lua.
pub(super) fn in_weapon_sheet(project: &Project, path: &str) -> Result<Vec<Reference>> {
    let sheet = project.read(path, WeaponSheet::parse)?;
    Ok(sheet.all().flat_map(|weapon| weapon.extra.values()).map(|cell| text(cell)).collect())
}

pub(super) fn in_model(project: &Project, path: &str) -> Result<Vec<Reference>> {
    let sidecars = Model::SIDECARS.map(|extension| sidecar_path(path, extension));
    Ok(linked_files(project, path)?.into_iter().chain(sidecars).map(Reference::File).collect())
}

pub(super) fn in_item_sheet(project: &Project, path: &str) -> Result<Vec<Reference>> {
    let sheet = project.read(path, ItemSheet::parse)?;
    let own = sheet
        .all()
        .flat_map(|item| [&item.icon, &item.prefab])
        .filter(|it| !it.is_empty())
        .map(|it| file(it));
    Ok(own.chain(sheet.all().flat_map(|item| item.extra.values()).map(|cell| text(cell))).collect())
}

/// A card that cannot be read is reported by its check.
pub(super) fn in_card(project: &Project, path: &str) -> Result<Vec<Reference>> {
    let character = project
        .read(path, |source| Character::from_text(&Assets::new(project.clone()), path, source));
    Ok(character.iter().flat_map(|it| it.recordings()).map(|it| file(it)).collect())
}

pub(super) fn in_story(project: &Project, path: &str) -> Result<Vec<Reference>> {
    let source = project.read(path, InkSource::parse)?;
    let included = source.includes().into_iter().map(|name| InkSource::beside(path, &name));
    let named = included.chain(
        [source.tagged("voice"), source.tagged("talk")].into_iter().flatten().map(|it| it.1),
    );
    Ok(named.map(Reference::File).chain(source.quoted().into_iter().map(Reference::Text)).collect())
}

/// Its tiles.
pub(super) fn in_terrain(project: &Project, path: &str) -> Result<Vec<Reference>> {
    let folder = format!("{}/", riposte_terrain::EditsFile::folder(path));
    Ok(project
        .files()
        .into_iter()
        .filter(|it| it.starts_with(&folder))
        .map(Reference::File)
        .collect())
}
