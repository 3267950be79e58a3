//! What the kit and the scatter brush put down, and the groups that they keep it in.

use glam::{Affine3A, Vec3};
use riposte_animation::Animation;
use riposte_assets::{ColliderFit, Loading};
use riposte_kinds::{FileKind, stem};
use riposte_sim::Simulation;
use riposte_world::{Bounds, EntityId, Error, Result, Scene, SceneEntity, Transform};
use serde_json::json;

use super::{new_id, operations::set_transform, picking};
use crate::{OpenProject, documents::Draft};

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    /// A model or a prefab.
    File(String),
    /// A plain box that fills a cell.
    Floor,
    /// A plain box along a cell's edge.
    Wall,
}

impl Piece {
    pub fn name(&self) -> &str {
        match self {
            Self::File(path) => stem(path),
            Self::Floor => "Plain floor",
            Self::Wall => "Plain wall",
        }
    }
}

/// An entity that holds what a tool puts down. It may be new in this draft.
pub(super) struct Holder {
    pub(super) id: EntityId,
    /// In the world.
    pub(super) space: Affine3A,
}

impl OpenProject {
    /// A new record that shows a piece. A model is made solid if that is asked for, unless its import settings do so.
    pub(super) fn record_for(&self, piece: &Piece, is_solid: bool) -> Result<SceneEntity> {
        let mut record = SceneEntity::placing(new_id(), "");
        (record.name, record.prefab) = (piece.name().into(), None);
        let components = match piece {
            Piece::File(path) if FileKind::of(path) == FileKind::Prefab => {
                if self.would_contain_itself(path) {
                    return Err(Error::new("would contain itself").in_file(path));
                }
                record.prefab = Some(path.clone());
                json!({})
            }
            Piece::File(path)
                if is_solid && self.assets.model(path)?.settings.collider == ColliderFit::None =>
            {
                json!({ "model": { "path": path }, "collider": { "shape": "mesh" } })
            }
            Piece::File(path) => json!({ "model": { "path": path } }),
            // Darker than a wall, so that a plan shows the two apart.
            Piece::Floor => json!({ "shape": { "color": [0.46, 0.45, 0.44] }, "collider": {} }),
            Piece::Wall => json!({ "shape": {}, "collider": {} }),
        };
        record.components = components.as_object().cloned().unwrap_or_default();
        Ok(record)
    }

    /// The box around what a model or a prefab draws.
    pub fn measure(&self, path: &str) -> Result<Bounds> {
        let record = self.record_for(&Piece::File(path.into()), false)?;
        let (id, mut sim) =
            (record.id.clone(), Simulation::new(self.assets.clone(), self.registry.clone(), path));
        if record.prefab.is_none() {
            self.assets.model(path)?;
        }
        let (scene, problems) =
            self.preview.expand(&Scene::of(vec![record]), &self.documents.scenes);
        problems
            .into_iter()
            .chain(scene.spawn(&mut sim.world, &self.registry))
            .next()
            .map_or(Ok(()), Err)?;
        sim.follow_components(Loading::Wait);
        Animation::present(&mut sim.world, 1.0);
        Ok(picking::extent(&sim.world, &[id]))
    }

    /// The entity with a tag below a parent, or at the top level.
    pub(super) fn tagged_child(&self, parent: Option<&EntityId>, tag: &str) -> Option<Holder> {
        let (world, parent) = (&self.preview.sim.world, parent.cloned().or(self.top_level()));
        let found =
            world.tagged(tag).find(|it| world.parent(*it).and_then(|it| world.id(it)) == parent)?;
        Some(Holder { id: world.id(found)?, space: world.world_transform(found) })
    }

    /// The same, which is added at a place in the world if there is none.
    pub(super) fn holder(
        &self,
        draft: &mut Draft,
        parent: Option<&Holder>,
        [tag, name]: [&str; 2],
        place: Vec3,
    ) -> Holder {
        self.tagged_child(parent.map(|it| &it.id), tag).unwrap_or_else(|| {
            let (mut record, space) =
                (SceneEntity::placing(new_id(), ""), Affine3A::from_translation(place));
            (record.name, record.prefab, record.tags) = (name.into(), None, vec![tag.into()]);
            record.parent = parent.map(|it| it.id.clone()).or(self.top_level());
            let local = parent.map_or_else(
                || self.local_below(record.parent.as_ref(), space),
                |it| Transform::from_matrix(&(it.space.inverse() * space)),
            );
            set_transform(&mut record, local);
            let id = record.id.clone();
            draft.add(record, None);
            Holder { id, space }
        })
    }

    /// The ids of an entity's children.
    pub(super) fn children_of(&self, id: &EntityId) -> Vec<EntityId> {
        let world = &self.preview.sim.world;
        self.entity(id)
            .into_iter()
            .flat_map(|it| world.children(it))
            .filter_map(|it| world.id(it))
            .collect()
    }
}
