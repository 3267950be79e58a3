use std::collections::BTreeMap;

use glam::Vec3;
use indexmap::IndexMap;
use rapier3d::prelude::{self as rapier, PhysicsWorld, Pose, RigidBodyHandle};
use riposte_world::{Entity, Error, Result, TICK_SECONDS, World, fail};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{
    BodyKind,
    character::Walker,
    contacts::Touching,
    joints::Link,
    layers::LayerNames,
    mirror::{Body, Followed, Role, Solid},
    slots::Slots,
};

const SOLVER_PASSES: usize = 4;

/// The physical state of one world.
pub struct Physics {
    pub(crate) rapier: PhysicsWorld,
    // All in the order of their keys, so that a run repeats exactly.
    pub(crate) bodies: IndexMap<Entity, Body, FxBuildHasher>,
    pub(crate) links: BTreeMap<Entity, Link>,
    /// What a joint with no other body is tied to.
    pub(crate) ground: Option<RigidBodyHandle>,
    pub(crate) layer_names: LayerNames,
    pub(crate) touching: Touching,
    pub(crate) slots: Slots,
    pub(crate) solids: FxHashMap<Entity, Solid>,
    pub(crate) followed: Followed,
}

impl Default for Physics {
    fn default() -> Self {
        let mut rapier = PhysicsWorld::new();
        rapier.integration_parameters.dt = TICK_SECONDS;
        Self {
            rapier,
            bodies: IndexMap::default(),
            solids: FxHashMap::default(),
            followed: Followed::default(),
            links: BTreeMap::new(),
            ground: None,
            layer_names: LayerNames::default(),
            touching: Touching::default(),
            slots: Slots::default(),
        }
    }
}

impl Physics {
    /// Runs one tick: follows the components, walks the characters, moves the bodies, writes their
    /// transforms back, and sends [`Contact`](crate::Contact) events.
    pub fn step(&mut self, world: &mut World) {
        self.sync(world);
        self.walk_characters();
        // With nothing to solve, one pass ends as several do.
        let is_dynamic =
            |it: &Body| matches!(&it.role, Role::Rigid(it) if it.kind == BodyKind::Dynamic);
        self.rapier.integration_parameters.num_solver_iterations =
            if self.bodies.values().any(is_dynamic) { SOLVER_PASSES } else { 1 };
        self.rapier.step();
        self.slots.release(&mut self.rapier);
        self.write_back(world);
        self.report_contacts(world);
    }

    fn write_back(&mut self, world: &mut World) {
        let mut moved: Vec<(usize, Entity, Pose)> = Vec::new();
        for (&entity, body) in &mut self.bodies {
            let simulated = &self.rapier.bodies[body.handle];
            let leads = simulated.is_dynamic() || matches!(body.role, Role::Character(_));
            // A body under a parent must also stay put when only the parent moves.
            let depth = if leads { world.lineage(entity).count() } else { continue };
            if *simulated.position() != body.pose || depth > 1 {
                body.pose = *simulated.position();
                moved.push((depth, entity, body.pose));
            }
        }
        moved.sort_by_key(|&(depth, ..)| depth);
        for (_, entity, pose) in moved.into_iter().filter(|(.., pose)| pose.translation.is_finite())
        {
            world.place(entity, pose.translation, pose.rotation);
        }
    }

    fn walker(&self, entity: Entity) -> Option<&Walker> {
        match &self.bodies.get(&entity)?.role {
            Role::Character(walker) => Some(walker),
            Role::Rigid(_) => None,
        }
    }

    fn walker_mut(&mut self, entity: Entity) -> Result<&mut Walker> {
        match self.bodies.get_mut(&entity).map(|body| &mut body.role) {
            Some(Role::Character(walker)) => Ok(walker),
            _ => fail!("has no `character` component"),
        }
    }

    fn dynamic_mut(&mut self, entity: Entity) -> Result<&mut rapier::RigidBody> {
        let body = self.bodies.get(&entity).map(|body| &mut self.rapier.bodies[body.handle]);
        body.filter(|body| body.is_dynamic())
            .ok_or_else(|| Error::new("has no dynamic `rigid_body`"))
    }

    /// Asks a character to move by an offset in the coming tick. Calls add up.
    pub fn move_character(&mut self, entity: Entity, offset: Vec3) -> Result<()> {
        self.walker_mut(entity).map(|walker| walker.wish += offset)
    }

    /// Sets a character's upward speed, in metres a second.
    pub fn jump(&mut self, entity: Entity, speed: f32) -> Result<()> {
        self.walker_mut(entity).map(|walker| walker.upward_speed = speed)
    }

    /// Whether a character stands on something; none if the entity is not a character.
    pub fn is_grounded(&self, entity: Entity) -> Option<bool> {
        self.walker(entity).map(|walker| walker.grounded)
    }

    /// How fast a body or character is moving, in metres a second. Anything else is still.
    pub fn velocity(&self, entity: Entity) -> Vec3 {
        let of_body = || Some(self.rapier.bodies[self.bodies.get(&entity)?.handle].linvel());
        self.walker(entity).map(|walker| walker.velocity).or_else(of_body).unwrap_or_default()
    }

    /// Sets a dynamic body's velocity, in metres a second.
    pub fn set_velocity(&mut self, entity: Entity, velocity: Vec3) -> Result<()> {
        self.dynamic_mut(entity).map(|body| body.set_linvel(velocity, true))
    }

    /// Kicks a dynamic body, in newton seconds, at a point in the world or else at its centre of mass.
    pub fn apply_impulse(&mut self, entity: Entity, impulse: Vec3, at: Option<Vec3>) -> Result<()> {
        self.dynamic_mut(entity).map(|body| match at {
            Some(point) => body.apply_impulse_at_point(impulse, point, true),
            None => body.apply_impulse(impulse, true),
        })
    }

    /// How fast a body is turning about each axis, in radians a second.
    pub fn spin(&self, entity: Entity) -> Vec3 {
        self.bodies.get(&entity).map_or(Vec3::ZERO, |body| self.rapier.bodies[body.handle].angvel())
    }

    /// Sets how fast a dynamic body is turning about each axis, in radians a second.
    pub fn set_spin(&mut self, entity: Entity, spin: Vec3) -> Result<()> {
        self.dynamic_mut(entity).map(|body| body.set_angvel(spin, true))
    }
}
