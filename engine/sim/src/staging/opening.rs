//! Doors, gates, lids and levers.

use glam::{Quat, Vec3};
use riposte_world::{Component, TICK_SECONDS, Transform, World};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Moves the entity between shut and open by sliding and turning it, as for a door or a lid. Shut is where you placed
/// it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Opening {
    /// Whether the entity should be open. It moves towards open while this is on, and towards shut while it is off.
    pub open: bool,
    /// How far it moves along its own axes, in metres.
    #[schemars(with = "[f32; 3]")]
    pub slide: Vec3,
    /// How far it turns about its own axes, in degrees.
    #[schemars(with = "[f32; 3]")]
    pub turn: Vec3,
    /// The point that it turns about, in its own space.
    #[schemars(with = "[f32; 3]")]
    pub hinge: Vec3,
    /// How long it takes, in seconds.
    #[schemars(range(min = 0.0, max = 3600.0))]
    pub duration: f32,
    /// How far open the entity is in its current position, from 0 (shut) to 1 (open).
    #[schemars(range(min = 0.0, max = 1.0))]
    pub progress: f32,
}

impl Component for Opening {
    const NAME: &str = "opening";
}

impl Default for Opening {
    fn default() -> Self {
        Self {
            open: false,
            slide: Vec3::ZERO,
            turn: Vec3::ZERO,
            hinge: Vec3::ZERO,
            duration: 1.0,
            progress: 0.0,
        }
    }
}

impl Opening {
    /// The turn and the move from shut, along the axes that it has when shut.
    fn change(&self, progress: f32, scale: Vec3) -> (Quat, Vec3) {
        let amount = progress * progress * (3.0 - 2.0 * progress);
        let (turn, hinge) =
            (Quat::from_scaled_axis(self.turn.map(f32::to_radians) * amount), self.hinge * scale);
        (turn, self.slide * amount + hinge - turn * hinge)
    }

    /// The transform at another progress, given the present one.
    pub fn transform_at(&self, progress: f32, now: Transform) -> Transform {
        let [(turned, moved), (turn, way)] =
            [self.progress, progress].map(|it| self.change(it, now.scale));
        let shut = now.rotation * turned.inverse();
        Transform {
            position: now.position + shut * (way - moved),
            rotation: (shut * turn).normalize(),
            scale: now.scale,
        }
    }
}

pub(super) fn advance(world: &mut World) {
    let is_moving = |it: &Opening| it.progress != f32::from(it.open);
    // Borrowing all of them for writing would mark all as changed.
    let moving = Vec::from_iter(
        world
            .ecs
            .query_mut::<(riposte_world::Entity, &Opening)>()
            .into_iter()
            .filter(|it| is_moving(it.1))
            .map(|it| it.0),
    );
    for entity in moving {
        if let Ok((opening, transform)) =
            world.ecs.query_one_mut::<(&mut Opening, &mut Transform)>(entity)
        {
            let step = TICK_SECONDS / opening.duration.max(TICK_SECONDS);
            let progress =
                (opening.progress + if opening.open { step } else { -step }).clamp(0.0, 1.0);
            *transform = opening.transform_at(progress, *transform);
            opening.progress = progress;
        }
    }
}
