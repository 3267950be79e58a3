use std::collections::BTreeMap;

use glam::Vec3;
use indexmap::IndexMap;
use rapier3d::prelude::{self as rapier, PhysicsWorld, RigidBodyHandle};
use riposte_world::{Entity, Error, Result, TICK_SECONDS, World, fail};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{
    BodyKind, blockers,
    character::Walker,
    contacts::Touching,
    joints::Link,
    land::Land,
    layers::LayerNames,
    mirror::{Body, Followed, Role},
    piles::Piles,
    placement::{Placement, place},
    ragdolls::Doll,
    scenery::Scenery,
    seams::Supports,
    sensors::Sensors,
    slots::Slots,
    solids::Solid,
};

const SOLVER_PASSES: usize = 4;

/// The physical state of one world.
pub struct Physics {
    pub(crate) rapier: PhysicsWorld,
    // All in the order of their keys, so that a run repeats exactly.
    pub(crate) bodies: IndexMap<Entity, Body, FxBuildHasher>,
    pub(crate) links: BTreeMap<Entity, Link>,
    pub(crate) dolls: BTreeMap<Entity, Doll>,
    /// What a joint with no other body is tied to.
    pub(crate) ground: Option<RigidBodyHandle>,
    pub(crate) layer_names: LayerNames,
    pub(crate) touching: Touching,
    pub(crate) slots: Slots,
    pub(crate) solids: FxHashMap<Entity, Solid>,
    pub(crate) followed: Followed,
    pub(crate) sensors: Sensors,
    pub(crate) piles: Piles,
    pub(crate) land: Land,
    /// None until a navmesh asks for it.
    pub(crate) scenery: Option<Scenery>,
    pub(crate) ticks: u64,
}

impl Default for Physics {
    fn default() -> Self {
        let mut rapier = PhysicsWorld::new();
        rapier.narrow_phase = rapier::NarrowPhase::with_query_dispatcher(crate::hulls::Dispatcher);
        rapier.integration_parameters.dt = TICK_SECONDS;
        Self {
            rapier,
            bodies: IndexMap::default(),
            solids: FxHashMap::default(),
            followed: Followed::default(),
            links: BTreeMap::new(),
            dolls: BTreeMap::new(),
            ground: None,
            layer_names: LayerNames::default(),
            touching: Touching::default(),
            slots: Slots::default(),
            sensors: Sensors::default(),
            piles: Piles::default(),
            land: Land::default(),
            scenery: None,
            ticks: 0,
        }
    }
}

impl Physics {
    /// Runs one tick: follows the components, walks the characters, moves the bodies, writes their
    /// transforms back, and sends [`Contact`](crate::Contact) events.
    pub fn step(&mut self, world: &mut World) {
        self.sync(world);
        self.lay_ground();
        self.float();
        self.announce_movers();
        self.walk_characters();
        self.piles.part(&mut self.rapier);
        self.settle_limbs();
        self.note_starts();
        let is_dynamic =
            |it: &Body| matches!(&it.role, Role::Rigid(it) if it.kind == BodyKind::Dynamic);
        let has_dynamic = self.bodies.values().any(is_dynamic);
        if has_dynamic {
            self.bring_impacts_forward();
        }
        // With nothing to solve, one pass ends as several do.
        self.rapier.integration_parameters.num_solver_iterations =
            if has_dynamic || !self.dolls.is_empty() { SOLVER_PASSES } else { 1 };
        let supports = Supports::of(&self.rapier);
        self.rapier.step_with_events(&supports, &());
        self.slots.release(&mut self.rapier);
        self.write_back(world);
        self.report_contacts(world);
        self.ticks += 1;
    }

    fn write_back(&mut self, world: &mut World) {
        let mut moved = Vec::new();
        for (&entity, body) in &mut self.bodies {
            let simulated = &self.rapier.bodies[body.handle];
            let (pose, is_character) =
                (*simulated.position(), matches!(body.role, Role::Character(_)));
            if !simulated.is_dynamic() && !is_character {
                continue;
            }
            // A body under a parent must also stay put when only the parent moves.
            let depth = world.lineage(entity).count();
            if pose != body.pose || depth > 1 {
                let rotation = match &body.role {
                    // Its entity may lean, though its capsule does not.
                    Role::Character(walker) => walker.turn.map(|turn| {
                        (turn * Placement::of(world, entity).pose.rotation).normalize()
                    }),
                    Role::Rigid(_) => Some(pose.rotation),
                };
                body.pose = pose;
                moved.push((depth, entity, pose.translation, rotation));
            }
        }
        moved.sort_by_key(|&(depth, ..)| depth);
        for (_, entity, position, rotation) in moved {
            place(world, entity, position, rotation);
            if self.scenery.is_some() && rotation.is_some() && self.is_immovable(entity) {
                self.review_body(entity);
            }
        }
    }

    pub(crate) fn walker(&self, entity: Entity) -> Option<&Walker> {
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

    /// Throws a character, in metres a second. It keeps the level part of that until it lands.
    pub fn launch(&mut self, entity: Entity, velocity: Vec3) -> Result<()> {
        let walker = self.walker_mut(entity)?;
        (walker.drift, walker.upward_speed) = (velocity.with_y(0.0), velocity.y);
        Ok(())
    }

    /// Has a character lie on the ground for the coming tick. It then blocks no character, no body, and
    /// no query that is higher than a knee.
    pub fn lay_down(&mut self, entity: Entity) -> Result<()> {
        self.walker_mut(entity).map(|walker| walker.will_lie = true)
    }

    /// Whether a character has [lain](Self::lay_down) in the latest tick.
    pub fn lies(&self, entity: Entity) -> bool {
        self.walker(entity)
            .is_some_and(|walker| blockers::lies(&self.rapier.colliders[walker.capsule]))
    }

    /// How fast a character gains speed as it falls, in metres a second each second.
    pub fn gravity_on(&self, entity: Entity) -> Option<f32> {
        self.walker(entity).map(|walker| -self.rapier.gravity.y * walker.settings.gravity_scale)
    }

    /// Whether a character stands on something; none if the entity is not a character.
    pub fn is_grounded(&self, entity: Entity) -> Option<bool> {
        self.walker(entity).map(|walker| walker.grounded)
    }

    /// How deep a character has fallen, in metres, if it has landed in the latest tick. A teleport starts a fall anew.
    pub fn landing(&self, entity: Entity) -> Option<f32> {
        self.walker(entity)
            .filter(|walker| walker.grounded && walker.fallen > 0.0)
            .map(|walker| walker.fallen)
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

    /// Kicks a dynamic body or a ragdoll, in newton seconds, at a point in the world or else at its centre of mass.
    pub fn apply_impulse(&mut self, entity: Entity, impulse: Vec3, at: Option<Vec3>) -> Result<()> {
        if self.kick_limbs(entity, impulse, at) {
            return Ok(());
        }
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
