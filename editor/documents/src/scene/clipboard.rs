//! Copies of entities. The clipboard holds them as the text of a scene.

use std::collections::{HashMap, HashSet};

use riposte_world::{EntityId, Error, Scene, SceneEntity, Transform};

use super::{names::Names, new_id};
use crate::OpenProject;

/// An id's new one. The members of a prefab follow its placer.
pub(super) fn translate(id: &EntityId, new_ids: &HashMap<EntityId, EntityId>) -> Option<EntityId> {
    let of_member =
        || id.placers().find_map(|(placer, inner)| Some(new_ids.get(&placer)?.member(&inner)));
    new_ids.get(id).cloned().or_else(of_member)
}

/// Records with new ids, which are not in the scene yet.
pub(super) struct Copies {
    pub(super) records: Vec<SceneEntity>,
    /// The place of each that is below none of the others, with the id of its original.
    pub(super) roots: Vec<(usize, EntityId)>,
    pub(super) new_ids: HashMap<EntityId, EntityId>,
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
    pub fn copied_text(&mut self) -> String {
        self.stop_scrubbing();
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
        self.add_copies("Paste", vec![self.copies_of(records, &mut Names::default())]);
    }

    pub fn duplicate(&mut self) {
        self.stop_scrubbing();
        let (roots, mut names) = (self.selected_roots(), Names::default());
        let copies = self.copies_of(self.records_of(&roots), &mut names);
        self.repeat =
            roots.last().and_then(|last| Some((last.clone(), copies.new_ids.get(last)?.clone())));
        self.add_copies("Duplicate", vec![copies]);
    }

    /// References among the copies stay among them, and those to what this scene lacks are cleared.
    pub(super) fn copies_of(&self, mut records: Vec<SceneEntity>, names: &mut Names) -> Copies {
        let new_ids: HashMap<_, _> = records.iter().map(|it| (it.id.clone(), new_id())).collect();
        let mut roots = Vec::new();
        for (place, record) in records.iter_mut().enumerate() {
            let original = std::mem::replace(&mut record.id, EntityId::from(""));
            record.id = new_ids[&original].clone();
            record.map_references(&self.registry, |id| {
                translate(id, &new_ids).or(self.record(id).map(|it| it.id.clone()))
            });
            match record.parent.as_ref().and_then(|parent| translate(parent, &new_ids)) {
                Some(parent) => record.parent = Some(parent),
                None => {
                    record.name = names.unused(&self.preview.sim.world, &record.name);
                    roots.push((place, original));
                }
            }
        }
        Copies { records, roots, new_ids }
    }

    /// Selects them too.
    pub(super) fn add_copies(&mut self, label: &str, all: Vec<Copies>) {
        let mut prefabs =
            all.iter().take(1).flat_map(|it| &it.records).filter_map(|it| it.prefab.as_ref());
        if let Some(path) = prefabs.find(|it| self.would_contain_itself(it)) {
            return self.log.fail(Error::new("would contain itself").in_file(path));
        }
        let roots = Vec::from_iter(
            all.iter().flat_map(|it| it.roots.iter().map(|root| it.records[root.0].id.clone())),
        );
        let records = all.into_iter().flat_map(|it| it.records);
        if self.edit(label, None, |draft, _| records.for_each(|it| draft.add(it, None))) {
            self.selection.set(roots);
        }
    }
}
