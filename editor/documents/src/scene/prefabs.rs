//! Making and unpacking prefabs, and applying and reverting their overrides.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

use riposte_world::{
    Component, EntityId, FieldKind, Registry, Result, Scene, SceneEntity, Transform, fail,
};
use serde_json::{Map, Value};

use super::new_id;
use crate::{
    Gesture, OpenProject,
    documents::{Draft, Open, json_path, set_in_layer},
    files::stem,
};

/// One thing in which a placed prefab differs from its file.
#[derive(Clone, PartialEq)]
pub struct Override {
    pub entity: EntityId,
    /// A component, a field or a part of one.
    pub path: Vec<String>,
    /// Null takes a component off, and an empty object adds one.
    pub value: Value,
}

fn leaves(registry: &Registry, entity: &EntityId, layer: &Map<String, Value>) -> Vec<Override> {
    let (mut found, mut pending) =
        (Vec::new(), Vec::from_iter(layer.iter().rev().map(|(name, it)| (vec![name.clone()], it))));
    while let Some((path, value)) = pending.pop() {
        let field = path.get(1).and_then(|field| registry.get(&path[0]).ok()?.field(field).ok());
        let depth = match field.map(|it| &it.kind) {
            Some(FieldKind::Properties | FieldKind::Clips) => 3,
            Some(FieldKind::Materials) => 4,
            _ => 2,
        };
        match value.as_object().filter(|fields| path.len() < depth && !fields.is_empty()) {
            Some(fields) => pending
                .extend(fields.iter().rev().map(|(key, it)| (json_path::join(&path, &[key]), it))),
            None => found.push(Override { entity: entity.clone(), path, value: value.clone() }),
        }
    }
    found
}

/// All that a record says, about its own entity and about its prefab's members.
fn all_leaves(registry: &Registry, record: &SceneEntity) -> Vec<Override> {
    let of_members = record
        .overrides
        .iter()
        .flat_map(|(inner, layer)| leaves(registry, &record.id.member(inner), layer));
    leaves(registry, &record.id, &record.components).into_iter().chain(of_members).collect()
}

impl Override {
    /// Where the root stands and which way it faces is its placer's own business, and no override.
    pub fn is_placement_of(&self, placer: &SceneEntity) -> bool {
        self.entity == placer.id
            && self.path[0] == Transform::NAME
            && self.path.get(1).is_none_or(|field| field != "scale")
    }

    /// Its value with each entity that it names replaced; none if one has no replacement.
    fn translated(
        &self,
        registry: &Registry,
        replace: impl Fn(&EntityId) -> Option<EntityId>,
    ) -> Option<Value> {
        let (mut carrier, mut is_whole) = (SceneEntity::placing("", ""), true);
        set_in_layer(&mut carrier.components, &self.path, Some(self.value.clone()));
        carrier.map_references(registry, |id| {
            is_whole &= replace(id).is_some();
            replace(id)
        });
        json_path::get_in(&carrier.components, &self.path).filter(|_| is_whole).cloned()
    }
}

impl OpenProject {
    fn prefab(&self, path: &str) -> Option<Arc<Scene>> {
        let open = self.documents.scenes.get(path).map(|it| it.content().scene.clone());
        open.or_else(|| self.assets.data(path).ok().flatten())
    }

    pub(super) fn prefab_root_name(&self, path: &str) -> Option<String> {
        Some(self.prefab(path)?.root().ok()?.name.clone())
    }

    /// Whether placing a prefab here would close a ring.
    pub(super) fn would_contain_itself(&self, path: &str) -> bool {
        let (mut seen, mut pending) = (HashSet::new(), vec![path.to_owned()]);
        while let Some(path) = pending.pop() {
            let prefab = self.prefab(&path).filter(|_| !seen.contains(&path));
            pending.extend(
                prefab.iter().flat_map(|it| &it.entities).filter_map(|it| it.prefab.clone()),
            );
            seen.insert(path);
        }
        self.documents.scenes.current().is_some_and(|it| seen.contains(it.path()))
    }

    /// The record that places the prefab that an entity is the root or a member of.
    pub fn placer_of(&self, id: &EntityId) -> Option<&SceneEntity> {
        let content = self.scene()?;
        Some(&content.scene.entities[content.owner(id)?.0]).filter(|it| it.prefab.is_some())
    }

    /// Whether an entity's prefab gives it a component.
    pub fn inherits(&self, id: &EntityId, component: &str) -> bool {
        let bare = self
            .placer_of(id)
            .and_then(|it| Some(SceneEntity::placing(it.id.clone(), it.prefab.as_ref()?)));
        let (expanded, _) =
            self.preview.expand(&Scene::of(Vec::from_iter(bare)), &self.documents.scenes);
        expanded.entities.iter().any(|it| it.id == *id && it.components.contains_key(component))
    }

    pub fn overrides(&self, placer: &SceneEntity) -> Vec<Override> {
        all_leaves(&self.registry, placer)
            .into_iter()
            .filter(|it| !it.is_placement_of(placer))
            .collect()
    }

    fn forget(&self, draft: &mut Draft, id: &EntityId, path: &[String]) {
        draft.set(id, path, None);
        // With no field left, a component of the prefab's is no longer overridden at all.
        if draft.is_blank(id, &path[0])
            && (self.inherits(id, &path[0]) || self.record(id).is_none())
        {
            draft.set(id, &path[..1], None);
        }
    }

    /// Gives fields back to their prefab or, where there is none, to their defaults.
    pub fn revert(&mut self, label: &str, fields: &[(EntityId, Vec<String>)]) {
        self.edit(label, None, |draft, project| {
            fields.iter().for_each(|(id, path)| project.forget(draft, id, path))
        });
    }

    /// Moves overrides of one placer into its prefab, which opens beside the scene until it is saved.
    pub fn apply_overrides(&mut self, overrides: &[Override]) -> Result<()> {
        let Some(placer) = overrides.first().and_then(|it| self.placer_of(&it.entity)) else {
            return Ok(());
        };
        let (placer, path) = (placer.id.clone(), placer.prefab.clone().unwrap_or_default());
        let alive: Vec<_> =
            overrides.iter().filter(|it| self.record(&it.entity).is_some()).collect();
        let prefab = self.documents.scenes.load(self.assets.project(), &path, None)?;
        let root = prefab.content().scene.root()?.id.clone();
        let inside = |id: &EntityId| {
            id.placers()
                .find(|(outer, _)| *outer == placer)
                .map(|(_, inner)| inner)
                .or((*id == placer).then(|| root.clone()))
        };
        let (mut draft, mut applied) = (Draft::new(prefab.content()), Vec::new());
        for change in alive {
            let Some((id, value)) =
                inside(&change.entity).zip(change.translated(&self.registry, inside))
            else {
                continue;
            };
            let is_plain = draft.content.entity(&id).is_some_and(|it| it.prefab.is_none());
            let is_there = draft
                .content
                .layer(&id)
                .is_some_and(|it| json_path::get_in(it, &change.path).is_some());
            if !(is_there && value.as_object().is_some_and(Map::is_empty)) {
                draft.set(
                    &id,
                    &change.path,
                    Some(value).filter(|it| !(it.is_null() && change.path.len() == 1 && is_plain)),
                );
            }
            applied.push((change.entity.clone(), change.path.clone()));
        }
        let edited = draft
            .finish()
            .map(|edit| prefab.apply("Apply overrides", edit, None))
            .transpose()?
            .map(|()| prefab.state());
        self.follow_documents();
        self.revert("Apply to the prefab", &applied);
        edited.into_iter().for_each(|state| self.link_latest_step(&path, state));
        if applied.len() < overrides.len() {
            fail!("an override that names something outside the prefab stays in the scene");
        }
        Ok(())
    }

    /// Moves the selection into a new prefab, and places that where it was.
    pub fn make_prefab(&mut self, path: &str) -> Result<()> {
        self.check_vacant(path)?;
        let gesture = Some(Gesture::of(path));
        if self.movable_roots().len() > 1 {
            self.group(stem(path), gesture);
        }
        let (roots, registry) = (self.movable_roots(), self.registry.clone());
        let [root] = &roots[..] else { fail!("Select what the prefab is to be made of.") };
        let (mut records, all) = (self.records_of(&roots), self.subtrees(&roots));
        let outward = |it: &Override| it.translated(&registry, |id| all.get(id).cloned()).is_none();
        let mut kept: Vec<_> =
            records.iter().flat_map(|it| all_leaves(&registry, it)).filter(outward).collect();
        let mut placer = SceneEntity::placing(root.clone(), path);
        for record in &mut records {
            record.map_references(&registry, |id| all.get(id).cloned());
            if record.id == *root {
                (placer.name, placer.parent) = (record.name.clone(), record.parent.take());
                for field in ["position", "rotation"]
                    .map(|field| json_path::join(&[Transform::NAME], &[field]))
                {
                    let value = json_path::get_in(&record.components, &field).cloned();
                    set_in_layer(&mut record.components, &field, None);
                    kept.extend(value.map(|value| Override {
                        entity: root.clone(),
                        path: field,
                        value,
                    }));
                }
            }
        }
        for Override { entity, path, value } in kept {
            let layer = if entity == *root {
                &mut placer.components
            } else {
                placer.overrides.entry(entity).or_default()
            };
            set_in_layer(layer, &path, Some(value));
        }
        self.create_file(path, &Scene::of(records).to_text())?;
        self.edit("Make prefab", gesture, |draft, _| {
            draft.redirect(&registry, |id| {
                Some(if all.contains(id) && id != root { root.member(id) } else { id.clone() })
            });
            all.iter().filter(|id| *id != root).for_each(|id| drop(draft.remove(id)));
            draft.record(root).into_iter().for_each(|record| *record = placer.clone());
        });
        self.note_new_ids(
            all.iter().filter(|id| *id != root).map(|id| (id.clone(), root.member(id))),
        );
        Ok(())
    }

    /// Replaces the prefab that an entity belongs to with plain entities, as they are now.
    pub fn unpack(&mut self, id: &EntityId) {
        let Some(placer) = self.placer_of(id).cloned() else { return };
        let mut records = self
            .preview
            .expand(&Scene::of(vec![placer.clone()]), &self.documents.scenes)
            .0
            .entities;
        let new_ids: HashMap<_, _> =
            records.iter().skip(1).map(|it| (it.id.clone(), new_id())).collect();
        let target = |id: &EntityId| Some(new_ids.get(id).unwrap_or(id).clone());
        self.edit("Unpack", None, |draft, project| {
            draft.redirect(&project.registry, target);
            let next = draft.content.owner(&placer.id).map(|(place, _)| place + 1);
            for mut record in records.drain(..) {
                record.map_references(&project.registry, target);
                (record.id, record.parent) = (
                    new_ids.get(&record.id).cloned().unwrap_or(record.id),
                    record.parent.as_ref().and_then(target),
                );
                match draft.record(&record.id) {
                    Some(root) => *root = record,
                    None => draft.add(record, next),
                }
            }
        });
        self.note_new_ids(new_ids);
    }

    /// Saved games know entities by their ids.
    fn note_new_ids(&mut self, changes: impl IntoIterator<Item = (EntityId, EntityId)>) {
        let Some(scene) = self.documents.scenes.current().map(|it| it.path().to_owned()) else {
            return;
        };
        for (old, new) in BTreeMap::from_iter(changes) {
            self.note_rename(&scene, old.as_str(), new.as_str());
        }
    }
}
