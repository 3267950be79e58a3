//! How the physical state is copied, hashed, saved and reset.

use std::hash::Hasher;

use rapier3d::prelude::PhysicsWorld;
use riposte_world::{Entity, System, World};

use crate::{Momentum, Physics};

/// Its pipelines hold only buffers, and start afresh.
fn copy(rapier: &PhysicsWorld) -> PhysicsWorld {
    PhysicsWorld {
        gravity: rapier.gravity,
        integration_parameters: rapier.integration_parameters,
        islands: rapier.islands.clone(),
        broad_phase: rapier.broad_phase.clone(),
        narrow_phase: rapier.narrow_phase.clone(),
        bodies: rapier.bodies.clone(),
        colliders: rapier.colliders.clone(),
        impulse_joints: rapier.impulse_joints.clone(),
        multibody_joints: rapier.multibody_joints.clone(),
        soft_bodies: rapier.soft_bodies.clone(),
        ccd_solver: rapier.ccd_solver.clone(),
        physics_pipeline: Default::default(),
        collision_pipeline: Default::default(),
    }
}

impl Clone for Physics {
    fn clone(&self) -> Self {
        Self {
            rapier: copy(&self.rapier),
            bodies: self.bodies.clone(),
            solids: self.solids.clone(),
            links: self.links.clone(),
            dolls: self.dolls.clone(),
            ground: self.ground,
            layer_names: self.layer_names.clone(),
            touching: self.touching.clone(),
            slots: self.slots.clone(),
            followed: self.followed.clone(),
            sensors: self.sensors.clone(),
            piles: self.piles.clone(),
            land: self.land.clone(),
            scenery: self.scenery.clone(),
            ticks: self.ticks,
        }
    }
}

impl System for Physics {
    const NAME: &str = "physics";
    type Saved = Momentum;

    fn hash(&self, _: &World, hasher: &mut dyn Hasher) {
        let limp = self.dolls.keys().filter(|entity| !self.bodies.contains_key(*entity));
        for momentum in self.bodies.keys().chain(limp).filter_map(|&entity| self.momentum(entity)) {
            momentum.numbers().for_each(|number| hasher.write_u32(number.to_bits()));
        }
        hasher.write_u64(self.touching.len() as u64);
    }

    fn save(&self, _: &World, entity: Entity) -> Option<Momentum> {
        self.momentum(entity)
    }

    fn reset(&mut self) {
        *self = Self::default();
    }
}
