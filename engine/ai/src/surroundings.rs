//! What a brain senses and acts on: the whole scene, or its seat in a crowd.

use glam::Vec3;
use riposte_assets::Assets;
use riposte_combat::{Combat, Gate, Glance, Seat};
use riposte_physics::Physics;
use riposte_world::{Entity, Events, Result, World};

/// What brains sense and act on.
#[expect(missing_docs, reason = "each is as its type says")]
pub struct Scene<'a> {
    pub world: &'a mut World,
    pub physics: &'a mut Physics,
    pub combat: &'a mut Combat,
    pub assets: &'a Assets,
}

/// `own` is always the entity with the brain.
pub(crate) trait Surroundings {
    fn world(&self) -> &World;
    fn physics(&self) -> &Physics;
    fn events(&mut self) -> &mut Events;
    fn position(&self, entity: Entity) -> Vec3;
    fn gate(&mut self, own: Entity) -> Result<Gate<'_>>;
    fn lock(&self, own: Entity) -> Option<Entity>;
    /// From a seat, only what would be [remembered](Glance::remembered).
    fn glance(&mut self, fighter: Entity) -> Option<Glance>;
}

impl Surroundings for Scene<'_> {
    fn world(&self) -> &World {
        self.world
    }

    fn physics(&self) -> &Physics {
        self.physics
    }

    fn events(&mut self) -> &mut Events {
        &mut self.world.events
    }

    fn position(&self, entity: Entity) -> Vec3 {
        self.world.world_transform(entity).translation.into()
    }

    fn gate(&mut self, own: Entity) -> Result<Gate<'_>> {
        self.combat.gate(self.world, self.physics, self.assets, own)
    }

    fn lock(&self, own: Entity) -> Option<Entity> {
        Combat::target(self.world, own)
    }

    fn glance(&mut self, fighter: Entity) -> Option<Glance> {
        self.gate(fighter).ok().map(|it| it.glance())
    }
}

impl Surroundings for Seat<'_> {
    fn world(&self) -> &World {
        self.world()
    }

    fn physics(&self) -> &Physics {
        self.physics()
    }

    fn events(&mut self) -> &mut Events {
        self.events()
    }

    fn position(&self, entity: Entity) -> Vec3 {
        self.place_of(entity).translation.into()
    }

    fn gate(&mut self, _: Entity) -> Result<Gate<'_>> {
        self.gate()
    }

    fn lock(&self, _: Entity) -> Option<Entity> {
        self.target()
    }

    fn glance(&mut self, fighter: Entity) -> Option<Glance> {
        self.glimpse(fighter)
    }
}
