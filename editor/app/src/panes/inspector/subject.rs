use std::collections::HashSet;

use riposte_documents::documents::json_path;
use riposte_world::{Component, SceneEntity, Transform};
use serde_json::{Map, Value};

use crate::workspace::Workspace;

/// The selection, as one thing to show.
pub(super) struct Subject {
    /// That of the last one chosen, with only the components that all of them have.
    pub(super) record: SceneEntity,
    pub(super) count: usize,
    /// The paths of the values that differ among them, and of all that those are part of.
    mixed: HashSet<Vec<String>>,
    made_for: ((u64, Option<u64>), u64),
}

fn note_differences(
    path: &mut Vec<String>,
    [a, b, default]: [Option<&Value>; 3],
    mixed: &mut HashSet<Vec<String>>,
) -> bool {
    let (a, b) = (a.or(default).unwrap_or(&Value::Null), b.or(default).unwrap_or(&Value::Null));
    if a == b || (a.is_number() && a.as_f64() == b.as_f64()) {
        return false;
    }
    let length = json_path::items(a).count().max(json_path::items(b).count());
    let keys: HashSet<_> = json_path::entries(a)
        .chain(json_path::entries(b))
        .map(|it| it.0.clone())
        .chain((0..length).map(|it| it.to_string()))
        .collect();
    let mut differs = keys.is_empty() && !a.is_object() && !b.is_object();
    for key in keys {
        let inner = [Some(a), Some(b), default].map(|it| json_path::get(it?, &[&key]));
        path.push(key);
        differs |= note_differences(path, inner, mixed);
        path.pop();
    }
    if differs && !mixed.contains(path) {
        mixed.insert(path.clone());
    }
    differs
}

impl Subject {
    pub(super) fn new(workspace: &Workspace) -> Option<Self> {
        let (id, registry) = (workspace.selection.primary()?, &workspace.registry);
        let mut record = match workspace.is_editing() {
            true => workspace.shown_record(id)?.clone(),
            false => workspace
                .with_world(|world| SceneEntity::capture(world, world.entity(id)?, registry))?,
        };
        let transform = record.components.shift_remove(Transform::NAME);
        record.components.shift_insert(
            0,
            Transform::NAME.into(),
            transform.unwrap_or(Map::new().into()),
        );
        let others: Vec<_> = workspace
            .selection
            .ids()
            .filter(|it| *it != id && workspace.is_editing())
            .filter_map(|id| workspace.record(id))
            .collect();
        record.components.retain(|name, _| {
            name == Transform::NAME || others.iter().all(|it| it.components.contains_key(name))
        });
        let mut mixed = HashSet::new();
        for (name, own) in &record.components {
            let defaults = registry.get(name).ok().map(|it| Value::from(it.defaults().clone()));
            for other in &others {
                note_differences(
                    &mut vec![name.clone()],
                    [Some(own), other.components.get(name), defaults.as_ref()],
                    &mut mixed,
                );
            }
        }
        Some(Self {
            record,
            count: others.len() + 1,
            mixed,
            made_for: (workspace.revision(), workspace.selection.revision),
        })
    }

    pub(super) fn is_current(&self, workspace: &Workspace) -> bool {
        self.made_for == (workspace.revision(), workspace.selection.revision)
    }

    pub(super) fn is_mixed(&self, path: &[String]) -> bool {
        self.mixed.contains(path)
    }

    pub(super) fn value(&self, path: &[String]) -> Option<&Value> {
        json_path::get_in(&self.record.components, path)
    }
}
