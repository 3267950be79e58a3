//! The ground that can be walked on, and ways across it.

mod baking;
mod walking;

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use riposte_physics::Physics;
use riposte_world::{Component, Entity, Result, World};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use walking::Walker;

/// Gives brains paths around the solid colliders that do not move, within a box around the entity.
/// It is baked as the scene starts. A scene has one; with none, brains walk straight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Navmesh {
    /// The lengths of the box's sides along the world's axes, in metres.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// How far paths keep from walls and edges, in metres.
    #[schemars(range(min = 0.05, max = 10.0))]
    pub radius: f32,
    /// The headroom that they need, in metres.
    #[schemars(range(min = 0.2, max = 20.0))]
    pub height: f32,
    /// The highest step that they take, in metres.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub step_height: f32,
    /// The steepest slope that they take, in degrees.
    #[schemars(range(min = 0.0, max = 85.0))]
    pub max_slope: f32,
}

impl Component for Navmesh {
    const NAME: &str = "navmesh";
}

impl Default for Navmesh {
    fn default() -> Self {
        Self {
            size: Vec3::new(40.0, 20.0, 40.0),
            radius: 0.45,
            height: 1.8,
            step_height: 0.35,
            max_slope: 50.0,
        }
    }
}

/// A baked navmesh.
pub struct Paths {
    mesh: polyanya::Mesh,
    triangles: Vec<[Vec3; 3]>,
}

impl Paths {
    /// The navmesh that a game would bake for a world, if that has a `navmesh`.
    pub fn of(world: &World) -> Result<Option<Arc<Self>>> {
        let mut navigation = Navigation::default();
        navigation.sync(world, &mut Physics::default()).map(|()| navigation.paths)
    }

    /// The ground, for drawing.
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.triangles
    }

    fn snap(&self, point: Vec3) -> Option<polyanya::Coords> {
        point.is_finite().then(|| self.mesh.get_closest_point_at_height(point.xz(), point.y))?
    }

    /// The corners of the shortest way, without its start. Each end may be up to a metre off the mesh.
    pub fn find(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        let (end, mut height) = (self.snap(to)?, from.y);
        let mut corners = self.mesh.path(self.snap(from)?, end)?.path;
        corners.pop();
        let lift = |corner: glam::Vec2| {
            height = self
                .snap(corner.extend(height).xzy())
                .and_then(|it| it.height(&self.mesh))
                .unwrap_or(height);
            corner.extend(height).xzy()
        };
        Some(corners.into_iter().map(lift).chain(end.position_with_height(&self.mesh)).collect())
    }
}

#[derive(Clone, Default)]
pub(crate) struct Navigation {
    /// What was last baked.
    source: Option<(Entity, Navmesh)>,
    pub(crate) paths: Option<Arc<Paths>>,
}

impl Navigation {
    /// The one whose `navmesh` was last baked.
    pub(crate) fn entity(&self) -> Option<Entity> {
        self.source.as_ref().map(|source| source.0)
    }

    pub(crate) fn sync(&mut self, world: &World, physics: &mut Physics) -> Result<()> {
        let first = world.in_order::<&Navmesh>().first().copied();
        let source =
            first.and_then(|it| Some((it, Navmesh::clone(&*world.ecs.get::<&Navmesh>(it).ok()?))));
        if source != self.source {
            *self = Self { source, paths: None };
            if let Some((entity, settings)) = &self.source {
                physics.sync(world);
                let middle = world.world_transform(*entity).translation.into();
                let baked = baking::bake(settings, middle, physics.fixed_triangles());
                self.paths =
                    Some(baked.map_err(|error| world.blame(*entity, error.within("navmesh")))?);
            }
        }
        Ok(())
    }
}
