//! From a save's text to a save in the project's present terms: its format, its paths and its number.

use std::collections::HashMap;

use riposte_assets::{Project, Renames};
use riposte_script::SavedValues;
use riposte_world::{Error, Result, fail, json};
use serde_json::Value;

use super::{
    format::{Save, VERSION},
    version_1::SaveV1,
};
use crate::Game;

/// Any text can be a path, and may go on with `#` and a part of that file.
fn follow_moves(value: &mut Value, paths: &HashMap<&str, &str>) {
    let moved = |text: &str| {
        let mut ends = text.match_indices('#').map(|(end, _)| end).chain([text.len()]);
        ends.find_map(|end| {
            Some(format!("{}{}", paths.get(&*Project::plain_path(&text[..end]))?, &text[end..]))
        })
    };
    match value {
        Value::String(text) => {
            if let Some(new) = moved(text) {
                *text = new;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| follow_moves(item, paths)),
        Value::Object(fields) => {
            for (key, mut item) in std::mem::take(fields) {
                follow_moves(&mut item, paths);
                fields.insert(moved(&key).unwrap_or(key), item);
            }
        }
        _ => {}
    }
}

impl Game {
    pub(super) fn read_save(&self, text: &str) -> Result<Save> {
        let (assets, registry) = self.with_sim(|it| (it.assets.clone(), it.registry.clone()));
        let (mut file, renames) =
            (json::parse_versioned::<Value>(text, VERSION)?, Renames::of(&assets)?);
        let known: Vec<String> = json::from_value(file["moves"].clone()).unwrap_or_default();
        let paths = renames.paths_since(&known);
        if !paths.is_empty() {
            follow_moves(&mut file, &paths);
        }
        let mut save = if file["version"] == 1 {
            let old: SaveV1 = json::from_value(file)?;
            let authored = self.authored_scene(&old.scene).ok();
            old.upgrade(authored.as_ref(), &registry)?
        } else {
            json::from_value::<Save>(file)?
        };
        for moved in renames.moves_since(&known) {
            save.dialogue.state.follow_move(&moved.from, &moved.to);
        }

        let (project, version) = (assets.project(), save.save_version);
        if version > project.save_version() {
            fail!(
                "has the save version {version}, and this game reads up to {}; update the game",
                project.save_version()
            );
        }
        match project.save_migration() {
            Some(script) if version < project.save_version() => self.migrate(save, script),
            _ => Ok(save),
        }
    }

    /// The steps run in a game of their own, so that one that fails has changed nothing.
    fn migrate(&self, mut save: Save, script: &str) -> Result<Save> {
        // A migration sees the scripts of subscenes that are away, too.
        let away = save.subscenes.values_mut().flat_map(|it| &mut it.entities);
        let fields = save
            .entities
            .iter_mut()
            .chain(away)
            .map(|(id, it)| (id.clone(), std::mem::take(&mut it.fields)));
        let values = SavedValues {
            fields: fields.collect(),
            data: save.data.take(),
            tables: std::mem::take(&mut save.tables),
        };
        let versions = save.save_version + 1..=self.assets().project().save_version();
        let (rest, values) = self.scratch_game()?.scripts.migrate(
            script,
            versions,
            &json::to_value(&save),
            &values,
        )?;
        let blame = |error: Error| error.within("the save that it leaves").in_file(script);
        let mut save: Save = json::from_value(rest).map_err(blame)?;
        for (id, fields) in values.fields {
            let away = save.subscenes.values_mut().find_map(|it| it.entities.get_mut(&id));
            away.unwrap_or_else(|| save.entities.entry(id).or_default()).fields = fields;
        }
        // A migration is a patch, whatever else is as it was.
        (save.data, save.tables, save.digest) = (values.data, values.tables, Some(String::new()));
        Ok(save)
    }
}
