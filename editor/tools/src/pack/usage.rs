//! Finds the files that a game can come to load.
//!
//! Under `assets` and `scripts` it errs towards too many. The rest of a project's folder holds keys
//! and notes, so a file there is taken only if the engine can load it by that string.

use std::collections::BTreeSet;

use riposte_assets::{Project, Renames, has_extension, split_model_path};
use riposte_combat::{Balance, WeaponSheet};
use riposte_dialogue::{Character, ItemSheet, LootSheet, QuestBook, ShopSheet};
use riposte_kinds as kinds;
use riposte_kinds::{FileKind, Kind, Reference, stem};
use riposte_script::module_paths;
use riposte_shell::{ICON_FILE, LOADING_FILE};
use riposte_ui::{FONTS_FOLDER, Language, Theme, is_fallback_font};
use riposte_world::{Result, json};
use serde_json::Value;

/// What the engine looks for by itself in any scene.
const RULES: [&str; 8] = [
    Balance::FILE,
    WeaponSheet::FILE,
    Character::RULES_FILE,
    ItemSheet::FILE,
    LootSheet::FILE,
    ShopSheet::FILE,
    QuestBook::FILE,
    Theme::MAIN_FILE,
];

#[derive(Default)]
pub(crate) struct Usage {
    /// As the project spells them.
    pub(crate) files: BTreeSet<String>,
    /// Those whose path a string happens to spell.
    pub(super) namesakes: BTreeSet<String>,
}

pub(super) fn is_for_development(path: &str) -> bool {
    path.starts_with("scripts/types/") || path.to_lowercase().ends_with("_test.lua")
}

/// Where the file system ignores letter case, the name "Player" also finds `player.lua`.
fn spelt_as_listed(listed: &[String], path: String) -> String {
    if listed.contains(&path) {
        return path;
    }
    let folded = path.to_lowercase();
    listed.iter().find(|it| it.to_lowercase() == folded).cloned().unwrap_or(path)
}

struct Search<'a> {
    project: &'a Project,
    listed: Vec<String>,
    seen: BTreeSet<Reference>,
    usage: Usage,
}

impl Search<'_> {
    fn file(&self, path: &str) -> Option<String> {
        let on_disk = self.project.resolve(path).ok().filter(|it| it.is_file())?;
        Some(spelt_as_listed(&self.listed, self.project.relative(&on_disk)?))
    }

    fn is_loadable(&self, path: &str) -> bool {
        // Scenes, graphs, trees and effects load under any name.
        let is_the_engines = |document: Value| {
            let mut keys = ["entities", "states", "layers", "root", "emitters"].into_iter();
            document["version"].is_u64() && keys.any(|key| document.get(key).is_some())
        };
        FileKind::of(path) != FileKind::Other
            || (has_extension(path, "json")
                && self.project.read(path, json::parse).is_ok_and(is_the_engines))
    }

    fn card_named(&self, name: &str) -> impl Iterator<Item = String> {
        let name = name.trim().to_lowercase();
        let cards = self
            .listed
            .iter()
            .filter(|file| matches!(FileKind::of(file), FileKind::Card | FileKind::Story));
        cards.filter(move |card| stem(card).to_lowercase() == name).cloned()
    }

    /// A string in Lua can be a path, a module, a character, or the start of a path or of a module's name.
    fn named_by(&mut self, reference: &Reference) -> Vec<String> {
        let (Reference::Text(text) | Reference::File(text) | Reference::Module(text)) = reference
        else {
            return Vec::new();
        };
        let path = split_model_path(text).map_or(&**text, |(file, _)| file).replace('\\', "/");
        let module = path.strip_suffix(".lua").unwrap_or(&path).replace('.', "/");
        if matches!(reference, Reference::File(_)) {
            return self
                .file(&path)
                .map_or_else(|| self.card_named(text).collect(), |file| vec![file]);
        }
        let mut named = Vec::from_iter(self.card_named(text));
        if let Some(file) = self.file(&path) {
            if self.listed.contains(&file) || self.is_loadable(&file) {
                named.push(file);
            } else {
                self.usage.namesakes.insert(file);
            }
        }
        let mut is_sought = matches!(reference, Reference::Module(_));
        for candidate in module_paths(&path) {
            let is_in_scripts = candidate.starts_with("scripts/");
            let Some(file) = self.file(&candidate) else { continue };
            if is_sought || is_in_scripts {
                named.push(file);
            } else {
                self.usage.namesakes.insert(file);
            }
            // `require` takes the first that it finds.
            is_sought = false;
        }

        let path = path.trim_start_matches("./");
        let [path, module] = [path, &module].map(|it| it.split('%').next().unwrap_or_default());
        let is_path = path.starts_with("assets/") || path.starts_with("scripts/");
        let start = if is_path {
            Some(path.into())
        } else {
            module.contains('/').then(|| format!("scripts/{module}"))
        };
        let is_named = |file: &&String| {
            start.as_ref().is_some_and(|it| file.starts_with(it) && !is_for_development(file))
        };
        named.extend(self.listed.iter().filter(is_named).cloned());
        named
    }

    fn follow(&mut self, mut pending: Vec<Reference>) -> Result<()> {
        while let Some(reference) = pending.pop() {
            if !self.seen.insert(reference.clone()) {
                continue;
            }
            for path in self.named_by(&reference) {
                if self.usage.files.insert(path.clone()) {
                    pending.extend((Kind::of(&path).references)(self.project, &path)?);
                }
            }
        }
        Ok(())
    }

    /// The texts that may be modules' names, and have not been tried as such.
    fn possible_modules(&self) -> Vec<Reference> {
        let as_module = |reference: &Reference| match reference {
            Reference::Text(text) => Some(Reference::Module(text.clone())),
            _ => None,
        };
        let texts = self.seen.iter().filter(|_| self.seen.contains(&Reference::AnyModule));
        texts.filter_map(as_module).filter(|it| !self.seen.contains(it)).collect()
    }
}

fn search(project: &Project, mut pending: Vec<Reference>) -> Result<Usage> {
    let mut search =
        Search { project, listed: project.files(), seen: BTreeSet::new(), usage: Usage::default() };
    pending.extend(RULES.map(|it| Reference::File(it.into())));
    while !pending.is_empty() {
        search.follow(pending)?;
        pending = search.possible_modules();
    }
    Ok(search.usage)
}

pub(crate) fn of_game(project: &Project, takes_all: bool) -> Result<Usage> {
    let mut paths =
        Vec::from([Project::FILE, ICON_FILE, LOADING_FILE, Renames::FILE].map(String::from));
    paths.push(project.start_scene().into());
    paths.extend(project.save_migration().map(String::from));
    let files = project.files();
    paths.extend(Language::all(&files).into_iter().map(|it| it.path));
    // A font's licence usually asks to go along with it.
    let goes_with_fonts = |it: &str| {
        is_fallback_font(it)
            || (it.starts_with(FONTS_FOLDER)
                && (super::contents::is_a_licence(kinds::file_name(it))
                    || stem(it).eq_ignore_ascii_case("ofl")))
    };
    paths.extend(
        files
            .into_iter()
            .filter(|it| goes_with_fonts(it) || (takes_all && !is_for_development(it))),
    );
    search(project, paths.into_iter().map(Reference::File).collect())
}

/// What a scene, given as its text, and some more files can come to load.
pub(crate) fn files_of_scene<'a>(
    project: &Project,
    scene: &str,
    more: impl Iterator<Item = &'a String>,
) -> Result<BTreeSet<String>> {
    let mut references = kinds::in_scene(&json::parse(scene)?);
    references.extend(more.cloned().map(Reference::File));
    Ok(search(project, references)?.files)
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

    #[test]
    fn what_loading_a_save_needs_is_in_use_and_what_was_renamed_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let settings = "version = 1\nname = 'a'\nid = 'old'\nstart_scene = 'a.scene.json'\nsave_migration = \"it's, new.lua\"";
        for (path, text) in [
            (Project::FILE, settings),
            ("a.scene.json", "{}"),
            ("it's, new.lua", "require('bag')"),
            ("scripts/bag/init.lua", "require 'bag.coins'"),
            ("scripts/bag/coins.lua", ""),
            ("scripts/old.lua", ""),
            (Renames::FILE, r#"{ "renames": [["scripts/older.lua", "scripts/old.lua"]] }"#),
        ] {
            riposte_world::files::write(&folder.path().join(path), text.as_bytes()).unwrap();
        }
        let used = of_game(&Project::open(folder.path()).unwrap(), false).unwrap().files;
        let modules = ["scripts/bag/coins.lua", "scripts/bag/init.lua"];
        let others = ["a.scene.json", Renames::FILE, "it's, new.lua", Project::FILE];
        assert_eq!(Vec::from_iter(used), [&others[..], &modules].concat());
    }
}
