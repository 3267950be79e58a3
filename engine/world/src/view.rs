//! Cameras.

use glam::Quat;
use hecs::Entity;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Component, Shake, Transform, World};

/// A point of view, looking along the entity's -Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Camera {
    /// The vertical field of view, in degrees.
    #[schemars(range(min = 1.0, max = 170.0))]
    pub field_of_view: f32,
    /// The distance to the nearest thing drawn, in metres. There is no far limit.
    #[schemars(range(min = 0.001, max = 1000.0))]
    pub near: f32,
    /// Decides which camera the game is seen through. The highest priority wins, and of cameras with the same priority,
    /// the first wins.
    pub priority: f32,
    /// How long the view takes to travel here when this camera takes over, in seconds. 0 cuts.
    #[schemars(range(min = 0.0, max = 600.0))]
    pub blend: f32,
    /// How wide its lens is, in metres. Above 0, what is nearer or farther than `focus` is blurred. A portrait lens has about 0.04.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub aperture: f32,
    /// The distance that is sharp, in metres.
    #[schemars(range(min = 0.01))]
    pub focus: f32,
}

impl Component for Camera {
    const NAME: &str = "camera";
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            field_of_view: 50.0,
            near: 0.1,
            priority: 0.0,
            blend: 0.0,
            aperture: 0.0,
            focus: 4.0,
        }
    }
}

impl Camera {
    /// The entity that the game is seen through.
    pub fn active(world: &World) -> Option<Entity> {
        let cut = world.resources.get::<CameraCut>().and_then(|cut| cut.0);
        if let Some(camera) = cut.filter(|it| world.ecs.satisfies::<&Self>(*it)) {
            return Some(camera);
        }
        Self::of_game(world)
    }

    /// The first of the highest priority, whatever a sequence or a talk has cut to.
    pub fn of_game(world: &World) -> Option<Entity> {
        let priority =
            |entity| world.ecs.get::<&Self>(entity).map_or(0.0, |camera| camera.priority);
        let newest_first = world.in_order::<&Self>().into_iter().rev();
        newest_first.max_by(|&a, &b| priority(a).total_cmp(&priority(b)))
    }

    /// Where the game is seen from and through what lens, as of the latest tick.
    pub fn view(world: &World) -> Option<(Transform, Self)> {
        Self::seen(world, 1.0, World::world_transform)
    }

    /// The same in the picture, between the last two ticks and with any dip and shake.
    pub fn displayed_view(world: &World) -> Option<(Transform, Self)> {
        let (eye, lens) = Self::seen(world, world.between_ticks, World::displayed)?;
        let dip = world
            .lineage(Self::active(world)?)
            .find_map(|camera| Some(world.ecs.get::<&CameraDip>(camera).ok()?.0))
            .map_or(0.0, |[before, now]| before + (now - before) * world.between_ticks);
        let rotation = eye.rotation * Quat::from_rotation_x(-dip) * Shake::turn(world);
        Some((Transform { rotation, ..eye }, lens))
    }

    fn seen(
        world: &World,
        amount: f32,
        place: fn(&World, Entity) -> glam::Affine3A,
    ) -> Option<(Transform, Self)> {
        let active = Self::active(world)?;
        let mut lens = Self::clone(&*world.ecs.get::<&Self>(active).ok()?);
        let Ok(blend) = world.ecs.get::<&CameraBlend>(active) else {
            return Some((Transform::from_matrix(&place(world, active)), lens));
        };
        let [before, now] = blend.0;
        lens.field_of_view = before.1 + (now.1 - before.1) * amount;
        Some((before.0.lerp(&now.0, amount), lens))
    }
}

/// The eye and its field of view, at the tick before and now, while the view is on its way to the
/// camera that has this.
#[derive(Clone, Copy, Debug)]
pub struct CameraBlend(pub [(Transform, f32); 2]);

/// How far below a camera's own direction the picture looks, in radians, at the tick before and now.
/// It is apart from the transform, so that steering and saves keep the player's own pitch.
#[derive(Clone, Copy, Debug)]
pub struct CameraDip(pub [f32; 2]);

/// A resource: the camera that a sequence or a talk has cut to, whatever its priority.
#[derive(Clone, Copy, Debug, Default)]
pub struct CameraCut(pub Option<Entity>);

/// A resource: the entities that the picture sees through, each with an opacity below 1. They still cast shadows.
#[derive(Clone, Debug, Default)]
pub struct Fades(pub std::collections::BTreeMap<Entity, f32>);
