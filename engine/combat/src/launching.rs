//! Lets an action shoot.

use std::sync::Arc;

use glam::Vec3;
use riposte_physics::Filter;
use riposte_world::{Component, Entity, Result, World, fail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Gate, Happening, Projectile, Stat,
    projectiles::{GRAVITY, facing},
    swings::charged,
};

/// Shoots a projectile from the entity whenever an action's clip passes a marker (a named moment). It belongs to the
/// `fighter` on the entity or above it. It shoots at what that fighter aims at or is locked on to, and otherwise
/// straight ahead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Launcher {
    /// The prefab to shoot. Its root entity must have a `projectile` component.
    #[schemars(extend("extensions" = ["prefab.json"]))]
    pub prefab: Arc<str>,
    /// The name of the marker in an action's clip at which the launcher shoots.
    pub marker: Arc<str>,
}

impl Component for Launcher {
    const NAME: &str = "launcher";
}

impl Default for Launcher {
    fn default() -> Self {
        Self { prefab: Arc::default(), marker: "shoot".into() }
    }
}

/// A projectile that is yet to be spawned.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shot {
    /// The entity with the [`Launcher`].
    pub launcher: Entity,
    /// What to spawn.
    pub prefab: Arc<str>,
    by: Entity,
    action: Arc<str>,
    target: Option<Entity>,
    from: Vec3,
    /// To what it is aimed at. With none, it goes `ahead`.
    way: Option<Vec3>,
    ahead: Vec3,
    /// Factors on the prefab's.
    damage: f64,
    speed: f64,
}

/// The velocity of the lower arc through a point at an offset, or of the longest if that is too far.
pub(crate) fn velocity_to(offset: Vec3, speed: f32, gravity: f32) -> Vec3 {
    let (level, square) = (offset.with_y(0.0), speed * speed);
    if gravity <= 0.0 || level.length() < 1e-3 {
        return offset.normalize_or(Vec3::Z) * speed;
    }
    let root =
        square * square - gravity * (gravity * level.length_squared() + 2.0 * offset.y * square);
    // The usual form, multiplied through so that a fast shot loses no digits.
    let rise = match root >= 0.0 {
        true => {
            (gravity * level.length_squared() + 2.0 * offset.y * square)
                / (square + root.sqrt()).max(1e-9)
        }
        false => offset.y + offset.length(),
    };
    level.with_y(rise).normalize_or(Vec3::Z) * speed
}

impl Shot {
    /// Sends a new copy of its prefab on its way.
    pub fn launch(self, world: &mut World, copy: Entity) -> Result<()> {
        let [by, target] = [Some(self.by), self.target].map(|it| world.id(it?));
        let Ok(projectile) = world.ecs.query_one_mut::<&mut Projectile>(copy) else {
            world.despawn(copy);
            fail!("launcher: the root of {} has no `projectile` component", self.prefab);
        };
        let speed = (projectile.speed * self.speed as f32).min(1e4);
        let aimed = |way| velocity_to(way, speed, projectile.gravity_scale * GRAVITY);
        let velocity = self.way.map_or(self.ahead * speed, aimed);
        (projectile.by, projectile.target, projectile.velocity) = (by, target, velocity);
        projectile.damage = (projectile.damage * self.damage).min(1e7);
        world.place(copy, self.from, facing(velocity));
        world.events.send(self.by, Happening::Shot.of(&self.action).with(copy));
        Ok(())
    }
}

impl Gate<'_> {
    /// Whether it has anything to shoot with.
    pub fn has_launcher(&self) -> bool {
        !self.arms.launchers.is_empty()
    }

    /// Where it aims: at a point that it has been given, or else at its target.
    pub(crate) fn aim_point(&self) -> Option<Vec3> {
        self.state.motion.aim.or(self.state.lock.map(|target| self.view.chest_of(target)))
    }

    /// What the markers that its clip has passed in this tick launch.
    pub(crate) fn shots(&self, markers: &[Arc<str>]) -> Vec<Shot> {
        let Some(doing) = self.state.doing.as_ref().filter(|it| it.has_begun) else {
            return Vec::new();
        };
        let (chest, mut filter) = (self.view.chest_of(self.entity), Filter::default());
        filter.ignore = Some(self.entity);
        let shot = |(launcher, settings): &(Entity, Launcher)| {
            let muzzle =
                Some(*launcher).filter(|&it| it != self.entity).map(|it| self.view.position(it));
            // A bow that pokes through a wall must not shoot from its far side.
            let is_clear = |it: &Vec3| {
                self.view
                    .physics()
                    .cast_ray(chest, it - chest, it.distance(chest), filter)
                    .is_none()
            };
            let from = muzzle.filter(is_clear).unwrap_or(chest);
            Shot {
                launcher: *launcher,
                prefab: settings.prefab.clone(),
                by: self.entity,
                action: doing.action.name.clone(),
                target: self.state.lock,
                from,
                way: self
                    .aim_point()
                    .map(|it| it - from)
                    .filter(|way| way.dot(self.forward()) > 0.0),
                ahead: self.forward(),
                damage: doing.action.damage
                    * charged(doing.action.charge_damage, doing.charge)
                    * self.modifier(Stat::Damage),
                speed: charged(doing.action.charge_speed, doing.charge),
            }
        };
        let is_due = |it: &&(Entity, Launcher)| {
            !it.1.prefab.is_empty()
                && markers.iter().any(|marker| marker.eq_ignore_ascii_case(&it.1.marker))
        };
        self.arms.launchers.iter().filter(is_due).map(shot).collect()
    }
}
