//! Passes a character's pose between animation and physics, as its `ragdoll` asks.

use glam::{Quat, Vec3};
use riposte_animation::{Playback, Ragdoll, facing_after_rising};
use riposte_combat::{Combat, Fighter, Shove};
use riposte_physics::Character;
use riposte_world::{Entity, Error, Result, Transform};

use crate::Simulation;

/// The speed that a solid blow gives a whole limp body, in metres a second.
const THROW: f32 = 1.6;
/// Slower than this, in metres a second, a body lies still.
const STILL: f32 = 0.05;

impl Simulation {
    fn wants_to_be_limp(&self, entity: Entity) -> bool {
        let mut parts = self.world.ecs.query_one::<(&Ragdoll, &Playback)>(entity);
        parts.get().is_ok_and(|(it, _)| {
            it.limp || (it.on_death && Combat::has_fallen(&self.world, entity))
        })
    }

    fn show_limbs(&mut self, entity: Entity) {
        let (place, limbs) = (self.world.world_transform(entity), self.physics.limbs(entity));
        if let Ok(playback) = self.world.ecs.query_one_mut::<&mut Playback>(entity) {
            playback.show_limbs(&place, &limbs);
        }
    }

    /// Call it after physics' step.
    pub(crate) fn show_ragdolls(&mut self) {
        self.physics.limp_entities().into_iter().for_each(|entity| self.show_limbs(entity));
    }

    /// Makes an entity's limbs now, if it is to be limp and has none yet.
    pub fn make_limbs(&mut self, entity: Entity) -> Result<()> {
        if self.wants_to_be_limp(entity) && self.physics.limbs(entity).is_empty() {
            let place = self.world.world_transform(entity);
            let limbs =
                self.world.ecs.get::<&Playback>(entity).map_err(Error::new)?.limbs(&place)?;
            self.physics.add_limbs(entity, limbs);
            self.show_limbs(entity);
        }
        Ok(())
    }

    fn stay_limp(&mut self, entity: Entity) -> Result<()> {
        self.make_limbs(entity)?;
        let place = self.world.world_transform(entity);
        let Some(hips) = self.physics.limbs(entity).first().copied() else { return Ok(()) };
        // The character walks after its body, so that it never gets up within a wall.
        let way = (hips.position - Vec3::from(place.translation)).with_y(0.0);
        if self.physics.lay_down(entity).is_ok() && hips.velocity.length() > STILL {
            self.physics.move_character(entity, way.clamp_length_max(1.0))?;
        }
        if self.world.ecs.satisfies::<&Fighter>(entity) && !Combat::has_fallen(&self.world, entity)
        {
            self.with_gate(entity, |gate| gate.go_limp())?;
        }
        Ok(())
    }

    fn get_up(&mut self, entity: Entity) {
        let hips = self.physics.limbs(entity).first().map(|hips| hips.rotation);
        if let Some(hips) = hips.filter(|_| self.world.ecs.contains(entity)) {
            let (way, place) = (
                facing_after_rising(hips),
                Transform::from_matrix(&self.world.world_transform(entity)),
            );
            self.world.place(
                entity,
                place.position,
                Quat::from_rotation_y(libm::atan2f(way.x, way.z)),
            );
            self.show_limbs(entity);
            let blend = self.world.ecs.get::<&Ragdoll>(entity).map_or(0.0, |ragdoll| ragdoll.blend);
            let is_fighter = self.world.ecs.satisfies::<&Fighter>(entity);
            let (is_prone, world) = ((hips * Vec3::Z).y < 0.0, &mut self.world);
            if let Ok(playback) = world.ecs.query_one_mut::<&mut Playback>(entity) {
                playback.stop_being_limp(blend);
                let own = "ragdoll_rise_front";
                let state =
                    if is_prone && playback.has_state("base", own) { own } else { "ragdoll_rise" };
                if !is_fighter {
                    // With no such state, it only blends.
                    playback.request("base", state, 0.0, 0, entity, &mut world.events).ok();
                }
            }
            if is_fighter {
                self.with_gate(entity, |gate| gate.rise(is_prone)).ok();
            }
        }
        self.physics.remove_limbs(entity);
    }

    fn take_shove(&mut self, Shove { target, point, direction, strength, .. }: Shove) {
        let place = self.world.world_transform(target);
        let parts =
            self.world.ecs.query_one_mut::<(&Ragdoll, &mut Playback, Option<&Character>)>(target);
        let Ok((ragdoll, playback, character)) = parts else { return };
        if playback.is_limp() {
            let mass = character.map_or(Character::default().mass, |it| it.mass);
            self.physics
                .apply_impulse(target, direction * strength * THROW * mass, Some(point))
                .ok();
        } else if ragdoll.flinch > 0.0 {
            playback.flinch(&place, point, direction, strength * ragdoll.flinch);
        }
    }

    /// Has ragdolls go limp, get up, and take the blows that have landed.
    pub fn follow_ragdolls(&mut self) {
        for entity in self.physics.limp_entities() {
            if !self.wants_to_be_limp(entity) {
                self.get_up(entity);
            }
        }
        for entity in self.world.in_order::<&Ragdoll>() {
            if self.wants_to_be_limp(entity)
                && let Err(error) = self.stay_limp(entity)
            {
                self.report_once(entity, error.within("ragdoll"));
            }
        }
        self.combat.take_shoves().into_iter().for_each(|shove| self.take_shove(shove));
    }
}
