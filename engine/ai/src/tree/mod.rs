//! Behaviour trees: their files, and the flat form that runs.

mod kinds;
mod leaves;
mod run;

use std::{collections::BTreeMap, sync::Arc};

use riposte_assets::{Assets, DataFile};
use riposte_world::{Error, Result, fail, json};
use serde::Deserialize;
use serde_json::Value;

use kinds::Kind;
pub use kinds::{NODE_KINDS, NodeKind};
pub use run::Outcome;
pub(crate) use run::{Leaves, Run};

use crate::{Brain, Note, READINGS, readings::Key};

const VERSION: u64 = 1;
/// With all subtrees.
const MOST_NODES: usize = 10_000;
const DEEPEST: usize = 60;
const SLOWEST_REACTION: f32 = 5.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: u64,
    #[serde(default)]
    reaction_time: [f32; 2],
    #[serde(default)]
    blackboard: BTreeMap<String, Note>,
    root: Value,
}

impl DataFile for File {
    fn parse(text: &str) -> Result<Self> {
        json::parse_versioned(text, VERSION)
    }
}

/// The fields that every node has.
#[derive(Deserialize)]
struct Common {
    #[serde(default)]
    name: String,
    weight: Option<f32>,
}

pub(crate) struct Node {
    kind: Kind,
    name: String,
    weight: f32,
    children: Vec<usize>,
    /// What a `check` reads.
    key: Option<Key>,
    file: Arc<str>,
    /// Its place in that file, as a JSON pointer.
    pointer: String,
}

impl Node {
    /// Its script and function, if it is a leaf in Lua.
    pub(crate) fn lua(&self) -> Option<(&str, &str)> {
        let Kind::Lua { script, function } = &self.kind else { return None };
        Some((script, function))
    }

    pub(crate) fn blame(&self, error: Error) -> Error {
        error.within(&self.pointer).in_file(&*self.file)
    }
}

/// A checked tree, with its subtrees in it.
#[derive(Default)]
pub struct Tree {
    /// The root is first.
    nodes: Vec<Node>,
    pub(crate) blackboard: BTreeMap<String, Note>,
    /// The least and the most, in seconds.
    pub(crate) reaction_time: [f32; 2],
    /// Of all its nodes' text.
    pub(crate) digest: u64,
    pub(crate) has_lua: bool,
}

fn read(assets: &Assets, path: &str) -> Result<Arc<File>> {
    match Brain::built_in(path) {
        Some(text) => File::parse(text).map(Arc::new),
        None => assets.required(path),
    }
}

impl Tree {
    /// What the name of a tree's file ends in.
    pub const EXTENSION: &str = ".tree.json";

    pub(crate) fn of(assets: &Assets, path: &str) -> Result<Self> {
        Self::build(assets, path, &*read(assets, path)?)
    }

    /// Finds the first fault that a tree would have with a text in its file.
    pub fn check(assets: &Assets, path: &str, text: &str) -> Result<()> {
        let tree =
            Self::build(assets, path, &File::parse(text).map_err(|error| error.in_file(path))?)?;
        let balance = riposte_combat::Balance::of(assets).ok();
        tree.nodes.iter().try_for_each(|node| {
            let outcome = match (&node.kind, &balance) {
                (Kind::Lua { script, .. }, _) => {
                    assets.project().find(script).map(drop).map_err(Error::new)
                }
                (Kind::Act { action, .. }, Some(balance)) => balance.check_request(action, false),
                (Kind::Hold { action }, Some(balance)) => balance.check_request(action, true),
                _ => Ok(()),
            };
            outcome.map_err(|error| node.blame(error))
        })
    }

    fn build(assets: &Assets, path: &str, file: &File) -> Result<Self> {
        let (mut tree, [least, most]) =
            (Self { reaction_time: file.reaction_time, ..Self::default() }, file.reaction_time);
        if !(0.0 <= least && least <= most && most <= SLOWEST_REACTION) {
            let cause = format!(
                "reaction_time: must be [least, most], from 0 to {SLOWEST_REACTION} seconds"
            );
            return Err(Error::new(cause).in_file(path));
        }
        tree.add_file(assets, file, &mut vec![path.into()], 0)?;
        for node in &mut tree.nodes {
            let (Kind::Check { key, .. } | Kind::Set { key, .. } | Kind::GoTo { key, .. }) =
                &node.kind
            else {
                continue;
            };
            let reading = Key::reading(key).filter(|_| matches!(node.kind, Kind::Check { .. }));
            node.key =
                reading.or(tree.blackboard.contains_key(key).then(|| Key::Note(key.clone())));
            if node.key.is_none() {
                let readings = Vec::from_iter(READINGS.iter().map(|it| it.name)).join(", ");
                let cause = format!(
                    "`{key}` is not in the tree's `blackboard`. A check can also read {readings}"
                );
                return Err(node.blame(Error::new(cause)));
            }
        }
        tree.has_lua = tree.nodes.iter().any(|node| node.lua().is_some());
        Ok(tree)
    }

    /// `open` are the files from the outermost to this one.
    fn add_file(
        &mut self,
        assets: &Assets,
        file: &File,
        open: &mut Vec<Arc<str>>,
        depth: usize,
    ) -> Result<usize> {
        for (name, note) in &file.blackboard {
            if Key::reading(name).is_some() {
                let cause = format!("blackboard: `{name}` is the name of a reading");
                return Err(Error::new(cause).in_file(&*open[open.len() - 1]));
            }
            self.blackboard.entry(name.clone()).or_insert_with(|| note.clone());
        }
        self.add(assets, &file.root, "/root".into(), open, depth)
    }

    fn parse_node(&mut self, value: &Value, depth: usize) -> Result<(Kind, Common)> {
        let Some(fields) = value.as_object() else { fail!("a node is an object with a `type`") };
        if depth > DEEPEST || self.nodes.len() >= MOST_NODES {
            fail!(
                "a tree is limited to {MOST_NODES} nodes and {DEEPEST} levels, with its subtrees"
            );
        }
        let part = |is_common: bool| {
            let own = fields.iter().filter(|it| {
                it.0 != "children" && ["name", "weight"].contains(&it.0.as_str()) == is_common
            });
            Value::from_iter(own.map(|(key, it)| (key.clone(), it.clone())))
        };
        let (own, common) = (part(false), part(true));
        self.digest = xxhash_rust::xxh3::xxh3_64_with_seed(
            format!("{depth}{own}{common}").as_bytes(),
            self.digest,
        );
        let (kind, common): (Kind, Common) = (json::from_value(own)?, json::from_value(common)?);
        let Some(count) = fields.get("children").map_or(Some(0), |it| it.as_array().map(Vec::len))
        else {
            fail!("`children` is a list")
        };
        kind.check(value["type"].as_str().unwrap_or_default(), count)?;
        if !(0.0..=1e6).contains(&common.weight.unwrap_or(1.0)) {
            fail!("`weight` must be from 0 to 1000000");
        }
        Ok((kind, common))
    }

    fn add(
        &mut self,
        assets: &Assets,
        value: &Value,
        pointer: String,
        open: &mut Vec<Arc<str>>,
        depth: usize,
    ) -> Result<usize> {
        let (index, file) = (self.nodes.len(), open[open.len() - 1].clone());
        let blame = |error: Error| error.within(&pointer).in_file(&*file);
        let (kind, Common { name, weight }) = self.parse_node(value, depth).map_err(blame)?;
        let subtree = if let Kind::Subtree { file } = &kind { Some(file.clone()) } else { None };
        let name = Some(name)
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| value["type"].as_str().unwrap_or_default().into());
        let (weight, children, key) = (weight.unwrap_or(1.0), Vec::new(), None);
        self.nodes.push(Node {
            kind,
            name,
            weight,
            children,
            key,
            file: file.clone(),
            pointer: pointer.clone(),
        });
        if let Some(path) = subtree {
            if open.contains(&path) {
                return Err(blame(Error::new(format!("{path} would contain itself"))));
            }
            let inner = read(assets, &path).map_err(|error| blame(Error::new(error)))?;
            open.push(path);
            self.nodes[index].children = vec![self.add_file(assets, &inner, open, depth + 1)?];
            open.pop();
        }
        for (place, child) in value["children"].as_array().into_iter().flatten().enumerate() {
            let child =
                self.add(assets, child, format!("{pointer}/children/{place}"), open, depth + 1)?;
            self.nodes[index].children.push(child);
        }
        Ok(index)
    }
}
