//! What has been renamed in a project, so that older saved games still find it.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use riposte_world::{Result, fail, json};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Assets, DataFile, Project};

const VERSION: u64 = 1;

/// A file that has moved, or something within a file that has another name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rename {
    /// For an entity's id, a state or a parameter: the scene, prefab or graph that holds it.
    #[serde(rename = "in", default, skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
    /// The old path or name.
    pub from: String,
    /// The new one.
    pub to: String,
}

impl Rename {
    fn digest(&self) -> String {
        format!("{:08x}", xxh3_64(format!("{}\n{}", self.from, self.to).as_bytes()) as u32)
    }
}

/// The content of `assets/renames.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Renames {
    version: u64,
    /// Oldest first.
    pub renames: Vec<Rename>,
}

impl Default for Renames {
    fn default() -> Self {
        Self { version: VERSION, renames: Vec::new() }
    }
}

impl DataFile for Renames {
    fn parse(text: &str) -> Result<Self> {
        let mut list: Self = json::parse_versioned(text, VERSION)?;
        for rename in &mut list.renames {
            let paths = match &mut rename.within {
                Some(file) => vec![file],
                None if !rename.from.contains(['/', '\\', '.']) => {
                    fail!(
                        "`{}` is no file's path; name the file that holds it with `in`",
                        rename.from
                    )
                }
                None => vec![&mut rename.from, &mut rename.to],
            };
            for path in paths {
                *path = Project::plain_path(path);
            }
        }
        Ok(list)
    }
}

impl Renames {
    /// Where a project keeps them. It need not exist.
    pub const FILE: &str = "assets/renames.json";

    /// Those of a project.
    pub fn of(assets: &Assets) -> Result<Arc<Self>> {
        Ok(assets.data(Self::FILE)?.unwrap_or_default())
    }

    /// The text of the file.
    pub fn to_text(&self) -> String {
        json::to_text(&json::to_value(self))
    }

    fn moves(&self) -> impl Iterator<Item = &Rename> {
        self.renames.iter().filter(|rename| rename.within.is_none())
    }

    /// What a saved game notes of the moves so far. A count would not outlast a merge of two lists.
    pub fn known_moves(&self) -> Vec<String> {
        self.moves().map(Rename::digest).collect()
    }

    /// The moves that a saved game does not know, oldest first.
    pub fn moves_since(&self, known: &[String]) -> Vec<&Rename> {
        let mut counts = HashMap::<&str, usize>::new();
        for digest in known {
            *counts.entry(digest).or_default() += 1;
        }
        let is_new = |rename: &&Rename| match counts.get_mut(&*rename.digest()) {
            Some(count @ 1..) => {
                *count -= 1;
                false
            }
            _ => true,
        };
        self.moves().filter(is_new).collect()
    }

    /// Where those moves have taken each file.
    pub fn paths_since(&self, known: &[String]) -> HashMap<&str, &str> {
        let mut paths = HashMap::new();
        for Rename { from, to, .. } in self.moves_since(known).into_iter().rev() {
            paths.insert(from.as_str(), paths.get(to.as_str()).copied().unwrap_or(to.as_str()));
        }
        paths
    }

    /// The renames within files, newest first, each with the path that its file has now.
    pub fn within_files(&self) -> Vec<(&str, &Rename)> {
        let (mut paths, mut found) = (HashMap::<&str, &str>::new(), Vec::new());
        for rename in self.renames.iter().rev() {
            let path = rename.within.as_deref().unwrap_or(&rename.to);
            let path = paths.get(path).copied().unwrap_or(path);
            match rename.within {
                Some(_) => found.push((path, rename)),
                None => drop(paths.insert(&rename.from, path)),
            }
        }
        found
    }

    /// The files that the entries lead to, or are about.
    pub fn targets(&self) -> BTreeSet<&str> {
        let holders = self.within_files().into_iter().map(|(file, _)| file);
        self.paths_since(&[]).into_values().chain(holders).collect()
    }

    /// All that a name in a file may have become, the likeliest first. `a/b` follows `a`.
    pub fn later_names(&self, file: &str, name: &str) -> Vec<String> {
        let mut names = vec![name.to_owned()];
        for (_, rename) in self.within_files().into_iter().rev().filter(|it| it.0 == file) {
            for index in 0..names.len() {
                if let Some(rest) = names[index].strip_prefix(&rename.from)
                    && (rest.is_empty() || rest.starts_with('/'))
                {
                    let new = format!("{}{rest}", rename.to);
                    if !names.contains(&new) {
                        names.push(new);
                    }
                }
            }
        }
        names.drain(1..).rev().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn renames(list: &[(Option<&str>, &str, &str)]) -> Renames {
        let rename = |&(within, from, to): &(Option<&str>, &str, &str)| Rename {
            within: within.map(str::to_owned),
            from: from.into(),
            to: to.into(),
        };
        Renames { renames: list.iter().map(rename).collect(), ..Renames::default() }
    }

    #[test]
    fn a_save_follows_only_the_moves_that_came_after_it() {
        let swap = [(None, "a", "spare"), (None, "b", "a"), (None, "spare", "b")];
        let all = renames(&swap);
        let paths = all.paths_since(&[]);
        assert_eq!([paths["a"], paths["b"]], ["b", "a"]);
        assert!(all.paths_since(&all.known_moves()).is_empty());
        let twice = renames(&[swap, swap].concat());
        assert_eq!(twice.paths_since(&all.known_moves())["a"], "b");
    }

    #[test]
    fn a_name_follows_its_holder_and_its_file() {
        let all = renames(&[
            (Some("old"), "ground", "floor"),
            (None, "old", "new"),
            (Some("new"), "floor/run", "floor/jog"),
        ]);
        assert_eq!(all.later_names("new", "ground/run"), ["floor/jog", "floor/run"]);
        assert_eq!(all.later_names("new", "grounded"), [""; 0]);
    }
}
