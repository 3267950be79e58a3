//! Adding, changing, moving and deleting entities.

use std::collections::HashSet;

use glam::{Quat, Vec3, Vec4};
use riposte_assets::ModelFile;
use riposte_kinds::FileKind;
use riposte_world::{Bounds, Component, Entity, EntityId, Error, SceneEntity, Transform, json};
use serde_json::{Map, Value};

use super::{names::Names, new_id, picking};
use crate::{
    Gesture, OpenProject,
    documents::{Draft, Open, UndoTarget, json_path, set_in_layer},
    files::{file_name, stem},
};

/// Where in the hierarchy something is put.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    Top,
    Under(&'a EntityId),
    Before(&'a EntityId),
}

/// Takes rounding errors out of numbers that are all but round.
pub fn tidy(vector: Vec3) -> Vec3 {
    vector.map(|number| {
        let round = (number * 1e3).round() / 1e3 + 0.0;
        if (round - number).abs() < 2e-6 * number.abs().max(1.0) { round } else { number }
    })
}

/// Puts a new record somewhere, with none of what a transform has by default written out.
pub(super) fn set_transform(record: &mut SceneEntity, new: Transform) {
    let fields = [
        (
            "position",
            json::to_value(&tidy((new.position * 1e4).round() / 1e4)),
            new.position == Vec3::ZERO,
        ),
        (
            "rotation",
            json::to_value(
                &Vec4::from(new.rotation.normalize())
                    .map(|it| if it.abs() < 1e-7 { 0.0 } else { it }),
            ),
            new.rotation == Quat::IDENTITY,
        ),
        ("scale", json::to_value(&tidy(new.scale)), new.scale == Vec3::ONE),
    ];
    for (field, value, is_default) in fields {
        let path = [Transform::NAME, field];
        // What a record leaves out, its prefab decides.
        if !is_default
            || record.prefab.is_some()
            || json_path::get_in(&record.components, &path).is_some()
        {
            set_in_layer(&mut record.components, &path, Some(value));
        }
    }
}

impl Draft<'_> {
    /// Writes the parts of a transform that differ from the old one.
    pub fn transform(&mut self, id: &EntityId, old: Transform, new: Transform) {
        let fields = [
            (
                "position",
                json::to_value(&tidy(new.position)),
                !new.position.abs_diff_eq(old.position, 1e-6),
            ),
            (
                "rotation",
                json::to_value(&new.rotation.normalize()),
                !new.rotation.abs_diff_eq(old.rotation, 1e-6),
            ),
            ("scale", json::to_value(&tidy(new.scale)), !new.scale.abs_diff_eq(old.scale, 1e-6)),
        ];
        if new.to_matrix().is_finite()
            && new.position.abs().max(new.scale.abs()).max_element() <= 1e7
        {
            for (field, value, _) in fields.into_iter().filter(|it| it.2) {
                self.set(id, &[Transform::NAME, field], Some(value));
            }
        }
    }
}

impl OpenProject {
    /// An entity's record as it comes out, with its prefab and overrides applied.
    pub fn record(&self, id: &EntityId) -> Option<&SceneEntity> {
        self.preview.placed(id).or_else(|| self.scene()?.entity(id))
    }

    /// The same with the values that a sequence gives it, while that is scrubbed.
    pub fn shown_record(&self, id: &EntityId) -> Option<&SceneEntity> {
        self.preview.keyed(id).or_else(|| self.record(id))
    }

    /// The entity with an id in the preview.
    pub fn entity(&self, id: &EntityId) -> Option<Entity> {
        self.preview.sim.world.entity(id)
    }

    /// Whether an entity has a component, of its own or from its prefab.
    pub fn has(&self, id: &EntityId, component: &str) -> bool {
        self.record(id).is_some_and(|it| it.components.contains_key(component))
    }

    /// Whether an entity lies inside a placed prefab, where it has no record of its own.
    pub fn is_member(&self, id: &EntityId) -> bool {
        self.preview.placed(id).is_some() && self.scene().is_some_and(|it| it.entity(id).is_none())
    }

    /// Changes the current scene, and returns whether anything came of it.
    pub fn edit(
        &mut self,
        label: &str,
        gesture: Option<Gesture>,
        change: impl FnOnce(&mut Draft, &Self),
    ) -> bool {
        let Some(mut draft) = self.scene().filter(|_| self.is_editing()).map(Draft::new) else {
            return false;
        };
        change(&mut draft, self);
        if let Some(keys) = self.as_keys(&draft) {
            return self.set_keys(keys, gesture);
        }
        let edit = draft.finish().zip(self.documents.scenes.current_mut());
        let Some(outcome) = edit.map(|(edit, document)| document.apply(label, edit, gesture))
        else {
            return false;
        };
        self.undo_target = UndoTarget::Scene;
        self.follow_documents();
        self.log.check(outcome).is_some()
    }

    /// In a prefab, all that is new goes below its one root.
    pub fn top_level(&self) -> Option<EntityId> {
        let document = self
            .documents
            .scenes
            .current()
            .filter(|it| FileKind::of(it.path()) == FileKind::Prefab)?;
        Some(document.content().scene.root().ok()?.id.clone())
    }

    /// The local transform that keeps something where it is in the world, below a parent.
    pub(super) fn local_below(
        &self,
        parent: Option<&EntityId>,
        in_world: glam::Affine3A,
    ) -> Transform {
        let world = &self.preview.sim.world;
        let space = parent
            .and_then(|id| world.entity(id))
            .map(|it| world.world_transform(it))
            .unwrap_or_default();
        Transform::from_matrix(
            &Some(space.inverse() * in_world).filter(|it| it.is_finite()).unwrap_or(in_world),
        )
    }

    pub(super) fn unused_name(&self, wanted: &str) -> String {
        Names::default().unused(&self.preview.sim.world, wanted)
    }

    /// Adds an entity at a point in the world, under a name that no other has, and selects it. One with no
    /// parent goes to the top level.
    pub fn add(&mut self, record: SceneEntity, position: Vec3) {
        self.add_with(record, Vec::new(), position);
    }

    pub(super) fn add_with(
        &mut self,
        mut record: SceneEntity,
        mut children: Vec<SceneEntity>,
        position: Vec3,
    ) {
        children.iter_mut().for_each(|child| child.parent = Some(record.id.clone()));
        (record.name, record.parent) =
            (self.unused_name(&record.name), record.parent.or(self.top_level()));
        let local =
            self.local_below(record.parent.as_ref(), Transform::at(position).to_matrix()).position;
        set_in_layer(
            &mut record.components,
            &[Transform::NAME, "position"],
            Some(json::to_value(&tidy(local))),
        );
        let id = record.id.clone();
        if self.edit(&format!("Add {}", record.name), None, |draft, _| {
            [record].into_iter().chain(children).for_each(|it| draft.add(it, None))
        }) {
            self.selection.set([id]);
        }
    }

    /// Puts a model or a prefab into the scene, or a file that is attachable onto an entity.
    pub fn use_file(&mut self, path: &str, position: Vec3, target: Option<&EntityId>) {
        let mut record = SceneEntity::placing(new_id(), path);
        record.name = stem(path).into();
        match (FileKind::of(path), target) {
            (FileKind::Prefab, _) if self.would_contain_itself(path) => {
                self.log.fail(Error::new("would contain itself").in_file(path))
            }
            (FileKind::Prefab, _) => {
                let root = self.prefab_root_name(path).filter(|name| !name.is_empty());
                record.name = root.unwrap_or(record.name);
                self.add(record, position)
            }
            (FileKind::Model, _) => {
                record.prefab = None;
                record.components.extend([
                    (Transform::NAME.into(), Map::new().into()),
                    (ModelFile::NAME.into(), serde_json::json!({ "path": path })),
                ]);
                self.add(record, position)
            }
            (FileKind::Effect, Some(id))
                if self.record(id).is_some_and(|it| it.components.contains_key("particles")) =>
            {
                self.attach(id, ["particles", "effect"], path)
            }
            (FileKind::Effect, _) => {
                record.prefab = None;
                record.components.insert("particles".into(), serde_json::json!({ "effect": path }));
                self.add(record, position)
            }
            (FileKind::Material | FileKind::Image, Some(id)) => self.paint(path, id, None),
            (FileKind::Material | FileKind::Image, None) => {
                self.log.say(format!("Drop {} onto a shape or a model.", file_name(path)))
            }
            (FileKind::Sequence, None) => {
                record.prefab = None;
                record.components.insert("sequence".into(), serde_json::json!({ "file": path }));
                self.add(record, position)
            }
            (FileKind::Panorama, _) => self.use_sky(path, position),
            (kind, Some(id)) if let Some(field) = kind.kind().attaches_as => {
                self.attach(id, field, path)
            }
            (kind, None) if kind.is_attachable() => {
                self.log.say(format!("Drop {} onto an entity.", file_name(path)))
            }
            _ => self.log.say(format!("{} has no place in a scene.", file_name(path))),
        }
    }

    pub(super) fn attach(&mut self, id: &EntityId, field: [&str; 2], path: &str) {
        self.edit(&format!("Attach {}", file_name(path)), None, |draft, _| {
            draft.set(id, &field, Some(path.into()))
        });
        self.selection.set([id.clone()]);
    }

    /// The selected entities that have no selected ancestor.
    pub fn selected_roots(&self) -> Vec<EntityId> {
        self.selection.roots(&self.preview.sim.world)
    }

    /// The same without prefabs' members, in the scene's order. It says so if it left any out.
    pub(super) fn movable_roots(&mut self) -> Vec<EntityId> {
        self.stop_scrubbing();
        let (members, mut own): (Vec<_>, Vec<_>) =
            self.selected_roots().into_iter().partition(|id| self.is_member(id));
        if let Some(member) = members.first().and_then(|id| self.record(id)) {
            self.log.fail(Error::new(format!(
                "`{}` is part of a prefab; open the prefab, or unpack it",
                member.label()
            )));
        }
        own.sort_by_key(|id| self.scene().and_then(|it| it.owner(id)));
        own
    }

    /// Some entities and all below them.
    pub fn subtrees(&self, roots: &[EntityId]) -> HashSet<EntityId> {
        let world = &self.preview.sim.world;
        picking::subtrees(world, roots).into_iter().filter_map(|entity| world.id(entity)).collect()
    }

    /// Removes the selection and all below it, and clears the references to them.
    pub fn delete(&mut self) {
        let roots = self.movable_roots();
        self.edit("Delete", None, |draft, project| project.remove_subtrees(draft, &roots));
    }

    pub(super) fn remove_subtrees(&self, draft: &mut Draft, roots: &[EntityId]) {
        let doomed = self.subtrees(roots);
        if !doomed.is_empty() {
            draft.redirect(&self.registry, |id| (!doomed.contains(id)).then(|| id.clone()));
            doomed.iter().for_each(|id| drop(draft.remove(id)));
        }
    }

    /// Moves the selection in the hierarchy, keeping its place in the world.
    pub fn reparent(&mut self, place: Place) {
        let (parent, before) = match place {
            Place::Top => (None, None),
            Place::Under(id) => (Some(id.clone()), None),
            Place::Before(id) => (
                self.record(id).and_then(|it| it.parent.clone()),
                self.scene().and_then(|it| it.owner(id)),
            ),
        };
        let (roots, parent) = (self.movable_roots(), parent.or(self.top_level()));
        if parent.as_ref().is_some_and(|parent| self.subtrees(&roots).contains(parent)) {
            return self.log.fail(Error::new("an entity cannot be its own ancestor"));
        }
        self.edit("Reparent", None, |draft, project| {
            for id in &roots {
                project.hang(draft, id, parent.as_ref(), |in_world| {
                    project.local_below(parent.as_ref(), in_world)
                });
                if let Some((before, _)) = before {
                    draft.remove(id).into_iter().for_each(|record| draft.add(record, Some(before)));
                }
            }
        });
    }

    fn hang(
        &self,
        draft: &mut Draft,
        id: &EntityId,
        parent: Option<&EntityId>,
        local: impl FnOnce(glam::Affine3A) -> Transform,
    ) {
        let world = &self.preview.sim.world;
        if let (Some(entity), Some(record)) = (world.entity(id), draft.record(id))
            && std::mem::replace(&mut record.parent, parent.cloned()) != record.parent
        {
            draft.transform(id, world.transform(entity), local(world.world_transform(entity)));
        }
    }

    /// Puts the selection below a new entity at the middle of its foot, and selects that.
    pub fn group(&mut self, name: &str, gesture: Option<Gesture>) {
        let roots = self.movable_roots();
        let Some(first) = roots.first() else { return };
        let bounds: Bounds = picking::extent(&self.preview.sim.world, &roots);
        let foot =
            Transform::at(tidy((bounds.center().with_y(bounds.min.y) * 100.0).round() / 100.0))
                .to_matrix();
        let parent = self.record(first).and_then(|it| it.parent.clone());
        let mut group = SceneEntity::new(new_id(), &self.unused_name(name))
            .with(self.local_below(parent.as_ref(), foot));
        group.parent = parent;
        let id = group.id.clone();
        let has_worked = self.edit("Group", gesture, |draft, project| {
            roots.iter().for_each(|root| {
                project.hang(draft, root, Some(&id), |it| {
                    Transform::from_matrix(&(foot.inverse() * it))
                })
            });
            draft.add(group, draft.content.owner(first).map(|(place, _)| place));
        });
        if has_worked {
            self.view.expanded.insert(id.clone());
            self.selection.set([id]);
        }
    }

    /// Sets a field on every selected entity. It is given the value that each has so far.
    pub fn set_field(
        &mut self,
        label: &str,
        gesture: Option<Gesture>,
        path: &[String],
        value: impl Fn(Option<&Value>) -> Value,
    ) {
        self.edit(label, gesture, |draft, project| {
            for record in project.selection.ids().filter_map(|id| project.shown_record(id)) {
                draft.set(
                    &record.id,
                    path,
                    Some(value(json_path::get_in(&record.components, path))),
                );
            }
        });
    }

    /// Adds a component to every selected entity that lacks it, or takes it off all.
    pub fn set_component(&mut self, label: &str, name: &str, is_wanted: bool) {
        self.edit(label, None, |draft, project| {
            let records = project.selection.ids().filter_map(|id| project.record(id));
            for record in records.filter(|it| it.components.contains_key(name) != is_wanted) {
                let value = match (is_wanted, project.inherits(&record.id, name)) {
                    (true, false) => Some(Map::new().into()),
                    (false, true) => Some(Value::Null),
                    _ => None,
                };
                draft.set(&record.id, &[name], value);
            }
        });
    }

    /// Lowers or lifts each selected entity until it rests on what is below its middle.
    pub fn drop_to_ground(&mut self) {
        self.edit("Drop to the ground", None, |draft, project| {
            let (world, roots) = (&project.preview.sim.world, project.selected_roots());
            let mut ignored = picking::subtrees(world, &roots);
            ignored.extend(picking::subtrees(world, &project.view.hidden));
            for (id, entity) in roots.iter().filter_map(|id| Some((id, world.entity(id)?))) {
                let bounds = picking::extent(world, std::slice::from_ref(id));
                let ray = (bounds.center().with_y(bounds.max.y), Vec3::NEG_Y);
                let ground = picking::nearest_surface(world, ray, |it| !ignored.contains(&it))
                    .map_or(0.0, |hit| hit.point.y);
                let old = world.transform(entity);
                let way = world
                    .parent_space(entity)
                    .inverse()
                    .transform_vector3(Vec3::Y * (ground - bounds.min.y));
                draft.transform(id, old, Transform { position: old.position + way, ..old });
            }
        });
    }
}
