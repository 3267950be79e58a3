//! What a user can do to a scene, each as one step of its history.

use std::collections::{HashMap, HashSet};

use glam::Vec3;
use riposte_animation::Animator;
use riposte_assets::ModelFile;
use riposte_script::Script;
use riposte_world::{Component, EntityId, SceneEntity, Transform};
use serde_json::Value;

use super::{edit::Edit, workspace::Workspace};

/// Random, so that two people adding to one scene do not collide.
pub(super) fn new_id() -> EntityId {
    format!("{:012x}", fastrand::u64(..1 << 48)).as_str().into()
}

/// What a project file is, going by its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FileKind {
    Model,
    Scene,
    Script,
    Graph,
}

pub(super) fn has_extension(path: &str, extension: &str) -> bool {
    // Annotations are for the language server, not for running.
    !path.starts_with("scripts/types/") && path.to_lowercase().ends_with(&format!(".{extension}"))
}

impl FileKind {
    pub(super) fn of(path: &str) -> Option<Self> {
        let known = [
            ("glb", Self::Model),
            ("gltf", Self::Model),
            ("scene.json", Self::Scene),
            ("lua", Self::Script),
            ("graph.json", Self::Graph),
        ];
        known
            .into_iter()
            .find(|(extension, _)| has_extension(path, extension))
            .map(|(_, kind)| kind)
    }
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl Workspace {
    /// Adds an entity under a name that no other has, and selects it.
    pub(super) fn add(&mut self, mut record: SceneEntity) {
        record.name = self.unused_name(&record.name);
        self.selected = Some(record.id.clone());
        self.document.apply(
            &format!("Add {}", record.name),
            Edit::Insert(usize::MAX, record),
            None,
        );
    }

    fn unused_name(&self, wanted: &str) -> String {
        let used: HashSet<&str> =
            self.document.scene().entities.iter().map(|entity| entity.name.as_str()).collect();
        let stem = wanted
            .rsplit_once(' ')
            .filter(|(_, end)| end.parse::<u32>().is_ok())
            .map_or(wanted, |(stem, _)| stem);
        let mut names =
            [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{stem} {number}")));
        names.find(|name| !used.contains(name.as_str())).unwrap_or_default()
    }

    pub(super) fn place_model(&mut self, path: &str, position: Vec3) {
        let name = file_name(path).split('.').next().unwrap_or_default();
        self.add(
            SceneEntity::new(new_id(), name)
                .with(Transform::at(position))
                .with(ModelFile::new(path)),
        );
    }

    /// Changes one entity. A change that changes nothing is not a step.
    pub(super) fn modify(
        &mut self,
        id: &EntityId,
        label: &str,
        gesture: Option<egui::Id>,
        change: impl FnOnce(&mut SceneEntity),
    ) {
        let Some(mut record) = self.document.entity(id).cloned() else { return };
        change(&mut record);
        if self.document.entity(id) != Some(&record) {
            self.document.apply(
                label,
                Edit::Replace(record),
                gesture.map(|gesture| gesture.with(id)),
            );
        }
    }

    /// Sets some fields of a component, adding it with its defaults if need be.
    pub(super) fn set_fields<'a>(
        &mut self,
        id: &EntityId,
        label: &str,
        gesture: Option<egui::Id>,
        component: &str,
        fields: impl IntoIterator<Item = (&'a str, Value)>,
    ) {
        let defaults =
            self.registry.get(component).map(|it| it.defaults().clone()).unwrap_or_default();
        self.modify(id, label, gesture, |record| {
            if !record.components.get(component).is_some_and(Value::is_object) {
                // Defaults would cover up what a prefab says.
                let first = if record.prefab.is_some() { Default::default() } else { defaults };
                record.components.insert(component.to_owned(), first.into());
            }
            fields.into_iter().for_each(|(name, value)| record.components[component][name] = value);
        });
    }

    /// Gives an entity a script or an animation graph.
    pub(super) fn attach(&mut self, id: &EntityId, path: &str) {
        let (component, field) = match FileKind::of(path) {
            Some(FileKind::Script) => (Script::NAME, "path"),
            Some(FileKind::Graph) => (Animator::NAME, "graph"),
            _ => return,
        };
        self.set_fields(
            id,
            &format!("Attach {}", file_name(path)),
            None,
            component,
            [(field, path.into())],
        );
        self.selected = Some(id.clone());
    }

    /// An entity and all below it.
    fn subtree(&mut self, id: &EntityId) -> HashSet<EntityId> {
        self.catch_up();
        let world = &self.preview.stage.world;
        let (mut found, mut pending) = (HashSet::new(), Vec::from_iter(world.entity(id)));
        while let Some(entity) = pending.pop() {
            found.extend(world.id(entity));
            pending.extend(world.children(entity));
        }
        found
    }

    /// Removes an entity and all below it, and clears the references to them.
    pub(super) fn delete(&mut self, id: &EntityId) {
        let doomed = self.subtree(id);
        let edit = |record: &SceneEntity| {
            if doomed.contains(&record.id) {
                return Some(Edit::Remove(record.id.clone()));
            }
            let mut mended = record.clone();
            mended.map_references(&self.registry, |target| {
                (!doomed.contains(target)).then(|| target.clone())
            });
            (mended != *record).then_some(Edit::Replace(mended))
        };
        if !doomed.is_empty() {
            let edits = self.document.scene().entities.iter().filter_map(edit).collect();
            self.document.apply("Delete", Edit::Group(edits), None);
        }
    }

    /// Copies an entity and all below it. References within the copy stay within it.
    pub(super) fn duplicate(&mut self, id: &EntityId) {
        let new_ids: HashMap<_, _> =
            self.subtree(id).into_iter().map(|old| (old, new_id())).collect();
        let copy = |record: &SceneEntity| {
            let mut copy = record.clone();
            copy.id = new_ids.get(&record.id)?.clone();
            copy.parent = copy.parent.map(|parent| new_ids.get(&parent).cloned().unwrap_or(parent));
            if record.id == *id {
                copy.name = self.unused_name(&record.name);
            }
            copy.map_references(&self.registry, |target| {
                Some(new_ids.get(target).unwrap_or(target).clone())
            });
            Some(Edit::Insert(usize::MAX, copy))
        };
        if let Some(new) = new_ids.get(id) {
            let edits = self.document.scene().entities.iter().filter_map(copy).collect();
            self.document.apply("Duplicate", Edit::Group(edits), None);
            self.selected = Some(new.clone());
        }
    }

    /// Moves an entity in the hierarchy, keeping its place in the world.
    pub(super) fn reparent(&mut self, id: &EntityId, parent: Option<&EntityId>) {
        self.catch_up();
        let world = &mut self.preview.stage.world;
        let (Some(entity), new_parent) =
            (world.entity(id), parent.and_then(|parent| world.entity(parent)))
        else {
            return;
        };
        if world.parent(entity) == new_parent {
            return;
        }
        let place = Transform::from_matrix(&world.world_transform(entity));
        // The preview knows the rules about loops and depth, and is rebuilt after the change.
        if self.log.check(world.set_parent(entity, new_parent)).is_some() {
            let local = world.local_for(entity, place);
            self.modify(id, "Reparent", None, |record| {
                *record = record.clone().with(local);
                record.parent = parent.cloned();
            });
        }
    }
}
