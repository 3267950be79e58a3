//! Showing the subscenes around the editor's camera, making one of a selection, and taking one apart.

use std::collections::{BTreeMap, HashMap};

use glam::{Vec3, Vec3Swizzles};
use riposte_assets::Stamp;
use riposte_sim::{Simulation, Subscene};
use riposte_world::{Entity, EntityId, Result, Scene, SceneEntity, Transform, World, fail};
use serde_json::json;

use super::{new_id, operations::set_transform, picking};
use crate::{
    OpenProject,
    files::{moves::FileEdit, stem},
};

/// How many are read for one picture, so that a large world opens at once.
const AT_ONCE: usize = 4;
/// How far the camera moves before they are chosen again, in metres.
const STRIDE: f32 = 8.0;
/// That of a new one, besides its own radius, in metres.
const DISTANCE: f32 = 150.0;

/// Marks what is in the preview only because a subscene holds it. It cannot be edited there.
#[derive(Clone)]
pub struct Borrowed;

struct Shown {
    holder: Entity,
    scene: std::sync::Arc<str>,
    file: Option<Stamp>,
    roots: Vec<Entity>,
}

#[derive(Default)]
pub struct ShownSubscenes {
    shown: BTreeMap<EntityId, Shown>,
    pivot: Vec3,
    /// Whether the scene has any.
    has_any: bool,
    is_due: bool,
}

impl ShownSubscenes {
    pub(crate) fn look_from(&mut self, pivot: Vec3) {
        if pivot.distance(self.pivot) > STRIDE {
            (self.pivot, self.is_due) = (pivot, self.has_any);
        }
    }

    /// Whether there are more to show than the latest picture had.
    pub fn is_due(&self) -> bool {
        self.is_due
    }

    /// Takes up those whose files have changed.
    pub(crate) fn look_at_disk(&mut self) {
        self.is_due |= self.shown.values().any(|it| it.file.as_ref().is_some_and(Stamp::is_stale));
    }

    pub(super) fn follow(&mut self, sim: &mut Simulation) {
        let mut wanted = Vec::new();
        self.has_any = false;
        for (holder, subscene) in
            &mut sim.world.ecs.query::<(Entity, &Subscene)>().without::<&Borrowed>()
        {
            let away = sim.world.world_transform(holder).translation.xz().distance(self.pivot.xz());
            self.has_any = true;
            if subscene.enabled
                && !subscene.scene.is_empty()
                && (subscene.distance == 0.0 || away < subscene.distance + STRIDE)
            {
                wanted.extend(
                    sim.world.id(holder).map(|id| (away, id, holder, subscene.scene.clone())),
                );
            }
        }
        let is_due = std::mem::take(&mut self.is_due);
        self.shown.retain(|id, shown| {
            // A world that has been built anew may have the same handles.
            let is_there = shown.roots.iter().all(|it| sim.world.ecs.satisfies::<&Borrowed>(*it));
            let is_wanted =
                wanted.iter().any(|it| (&it.1, it.2, &it.3) == (id, shown.holder, &shown.scene));
            let stays = is_there
                && is_wanted
                && !(is_due && shown.file.as_ref().is_some_and(Stamp::is_stale));
            if is_there && !stays {
                shown.roots.iter().for_each(|it| sim.world.despawn(*it));
            }
            stays
        });
        wanted.retain(|it| !self.shown.contains_key(&it.1));
        wanted.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.is_due = wanted.len() > AT_ONCE;
        for (_, id, holder, scene) in wanted.into_iter().take(AT_ONCE) {
            let file = sim.assets.project().resolve(&scene).ok().map(Stamp::of);
            let read = Subscene::read(&sim.assets, &sim.registry, &scene, &id);
            let problems = read.as_ref().map_or_else(
                |error| vec![error.clone()],
                |it| it.spawn(&mut sim.world, &sim.registry),
            );
            sim.report(problems);
            let members = Vec::from_iter(
                read.iter().flat_map(|it| &it.entities).filter_map(|it| sim.world.entity(&it.id)),
            );
            members.iter().for_each(|it| sim.world.insert(*it, Borrowed));
            let roots =
                members.into_iter().filter(|it| sim.world.parent(*it) == Some(holder)).collect();
            self.shown.insert(id, Shown { holder, scene, file, roots });
        }
    }
}

impl Borrowed {
    /// The entity of the scene itself that stands for one.
    pub fn owner(world: &World, entity: Entity) -> Entity {
        world.lineage(entity).find(|it| !world.ecs.satisfies::<&Self>(*it)).unwrap_or(entity)
    }
}

impl OpenProject {
    /// Moves the selection into a scene of its own, and leaves an entity that holds that.
    pub fn make_subscene(&mut self) -> Result<()> {
        let (roots, world) = (self.selected_roots(), &self.preview.sim.world);
        let Some(first) = roots
            .first()
            .and_then(|id| self.record(id))
            .filter(|_| !roots.iter().any(|id| self.is_member(id)))
        else {
            fail!("Select what the subscene is to hold. A part of a prefab cannot go by itself.");
        };
        let (bounds, within) = (picking::extent(world, &roots), picking::subtrees(world, &roots));
        let (middle, name) = (bounds.center().with_y(bounds.min.y).round(), first.name.clone());
        let all = self
            .scene()
            .into_iter()
            .flat_map(|it| &it.scene.entities)
            .filter(|it| self.entity(&it.id).is_some_and(|it| within.contains(&it)));
        let mut records = Vec::from_iter(all.cloned());
        for record in &mut records {
            let mut is_cut_off = false;
            record.map_references(&self.registry, |id| {
                is_cut_off |= self.entity(id).is_some_and(|it| !within.contains(&it));
                Some(id.clone())
            });
            if is_cut_off {
                fail!(
                    "{} names something that is not selected, which a subscene cannot reach.",
                    record.name
                );
            }
            if let Some(entity) = self.entity(&record.id).filter(|_| roots.contains(&record.id)) {
                let mut place = Transform::from_matrix(&world.world_transform(entity));
                (place.position, record.parent) = (place.position - middle, None);
                set_transform(record, place);
            }
        }
        let owner =
            self.documents.scenes.current().map_or("", |it| stem(crate::documents::Open::path(it)));
        let mut paths =
            (1..).map(|number| format!("assets/scenes/{owner}/part_{number}.scene.json"));
        let path = paths.find(|it| !self.files.contains(it)).unwrap_or_default();
        let text = Scene::of(records).to_text().into_bytes();
        self.edit_files(
            "Make a subscene".into(),
            FileEdit::Write(vec![(path.clone(), Some(text))]),
        )?;

        let mut holder = SceneEntity::new(new_id(), &name);
        let distance = (DISTANCE + bounds.size().xz().length() / 2.0).round();
        holder.components.insert("subscene".into(), json!({ "scene": path, "distance": distance }));
        holder.parent = self.top_level();
        set_transform(&mut holder, Transform::at(middle));
        let id = holder.id.clone();
        self.edit("Make a subscene", None, |draft, project| {
            project.remove_subtrees(draft, &roots);
            draft.add(holder, None);
        });
        self.selection.set([id]);
        Ok(())
    }

    /// Puts copies of the selected subscene's entities below its holder, which then holds none. Its file stays.
    pub fn unpack_subscene(&mut self) -> Result<()> {
        let holder = self
            .selection
            .primary()
            .cloned()
            .filter(|id| self.has(id, "subscene") && !self.is_member(id));
        let path = holder.as_ref().and_then(|id| {
            Some(self.preview.sim.world.ecs.get::<&Subscene>(self.entity(id)?).ok()?.scene.clone())
        });
        let Some((holder, path)) = holder.zip(path) else {
            fail!("Select an entity with a subscene.")
        };
        let mut records = self.assets.project().read(&path, Scene::parse)?.entities;
        let ids = HashMap::<_, _>::from_iter(records.iter().map(|it| (it.id.clone(), new_id())));
        let renamed = |id: &EntityId| {
            ids.get(id).cloned().or_else(|| {
                id.placers().find_map(|(placer, inner)| Some(ids.get(&placer)?.member(&inner)))
            })
        };
        for record in &mut records {
            record.map_references(&self.registry, renamed);
            record.parent = record.parent.as_ref().map_or(Some(holder.clone()), renamed);
            record.id = ids[&record.id].clone();
        }
        self.edit("Unpack the subscene", None, |draft, _| {
            draft.set(&holder, &["subscene"], None);
            records.into_iter().for_each(|record| draft.add(record, None));
        });
        Ok(())
    }
}
