//! Copies of entities. The clipboard holds them as the text of a scene.

use std::collections::{HashMap, HashSet};

use riposte_world::{EntityId, Error, Scene, SceneEntity, Transform};

use super::new_id;
use crate::OpenProject;

/// An id's new one. The members of a prefab follow its placer.
pub(super) fn translate(id: &EntityId, new_ids: &HashMap<EntityId, EntityId>) -> Option<EntityId> {
    let of_member =
        || id.placers().find_map(|(placer, inner)| Some(new_ids.get(&placer)?.member(&inner)));
    new_ids.get(id).cloned().or_else(of_member)
}

impl OpenProject {
    /// The records that make up some subtrees. A member whose placer is left behind stands on its own.
    pub(super) fn records_of(&self, roots: &[EntityId]) -> Vec<SceneEntity> {
        let (Some(content), all) = (self.scene(), self.subtrees(roots)) else { return Vec::new() };
        let record = |id: &EntityId| {
            let (place, inner) = content.owner(id)?;
            let owner = &content.scene.entities[place];
            let record = if inner.is_none() {
                owner
            } else {
                self.record(id).filter(|_| !all.contains(&owner.id))?
            };
            Some(((place, inner), record.clone()))
        };
        let mut records: Vec<_> = all.iter().filter_map(record).collect();
        records.sort_by(|a, b| a.0.cmp(&b.0));
        records.into_iter().map(|(_, record)| record).collect()
    }

    /// The selection, with its roots where they are in the world.
    pub fn copied_text(&self) -> String {
        let (roots, world) = (self.selected_roots(), &self.preview.sim.world);
        let (mut records, roots) = (self.records_of(&roots), HashSet::<_>::from_iter(&roots));
        for record in records.iter_mut().filter(|it| roots.contains(&it.id) && it.parent.is_some())
        {
            let place = world
                .entity(&record.id)
                .map(|it| Transform::from_matrix(&world.world_transform(it)));
            *record = record.clone().with(place.unwrap_or_default());
            record.parent = None;
        }
        Scene::of(records).to_text()
    }

    pub fn paste(&mut self, text: &str) {
        let Ok(Scene { entities: mut records, .. }) = Scene::parse(text) else {
            return self.log.fail(Error::new("the clipboard holds no entities"));
        };
        let top = self.top_level();
        records
            .iter_mut()
            .filter(|it| it.parent.is_none())
            .for_each(|root| root.parent.clone_from(&top));
        self.add_copies("Paste", records);
    }

    pub fn duplicate(&mut self) {
        self.add_copies("Duplicate", self.records_of(&self.selected_roots()));
    }

    /// References among the copies stay among them, and those to what this scene lacks are cleared.
    fn add_copies(&mut self, label: &str, mut records: Vec<SceneEntity>) {
        if let Some(path) = records
            .iter()
            .filter_map(|it| it.prefab.as_ref())
            .find(|it| self.would_contain_itself(it))
        {
            return self.log.fail(Error::new("would contain itself").in_file(path));
        }
        let new_ids: HashMap<_, _> = records.iter().map(|it| (it.id.clone(), new_id())).collect();
        let (mut roots, mut names) = (Vec::new(), HashSet::new());
        for record in &mut records {
            record.id = new_ids[&record.id].clone();
            record.map_references(&self.registry, |id| {
                translate(id, &new_ids).or(self.record(id).map(|it| it.id.clone()))
            });
            match record.parent.as_ref().and_then(|parent| translate(parent, &new_ids)) {
                Some(parent) => record.parent = Some(parent),
                None => {
                    record.name = if record.name.is_empty() {
                        String::new()
                    } else {
                        self.unused_name(&record.name, &mut names)
                    };
                    roots.push(record.id.clone());
                }
            }
        }
        if self.edit(label, None, |draft, _| records.into_iter().for_each(|it| draft.add(it, None)))
        {
            self.selection.set(roots);
        }
    }
}
