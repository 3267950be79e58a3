//! What characters stand on.

use glam::Vec3;
use riposte_animation::MarkerReached;
use riposte_physics::Filter;
use riposte_terrain::Landscape;
use riposte_world::{Entity, Event, EventValue, Sound, SoundPlayed};

use crate::Simulation;

/// The marker at which a foot meets the ground.
const MARKER: &str = "footfall";
/// How far above and below its soles a character's ground is looked for, in metres.
const REACH: f32 = 0.5;

/// A character has put a foot down.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footstep {
    /// What it stands on: a `water`, a `terrain_layer`, or any other entity with a collider.
    pub ground: Entity,
    /// That entity's name.
    pub surface: String,
}

impl Event for Footstep {
    fn name(&self) -> &str {
        "footstep"
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        vec![
            ("ground", EventValue::Entity(self.ground)),
            ("surface", EventValue::Text(self.surface.clone())),
        ]
    }
}

impl Simulation {
    /// What is just under a place, as a [`Footstep`] names it.
    pub fn ground_under(&self, soles: Vec3, ignore: Option<Entity>) -> Option<Entity> {
        let (landscape, mut filter) = (Landscape::of(&self.world), Filter::default());
        if let Some((pool, _)) = landscape.and_then(|it| it.water_at(soles)) {
            return Some(pool.entity);
        }
        (filter.ignore, filter.ignore_characters) = (ignore, true);
        let hit =
            self.physics.cast_ray(soles + Vec3::Y * REACH, Vec3::NEG_Y, 2.0 * REACH, filter)?;
        let footing = landscape
            .and_then(|it| it.footing(hit.point))
            .filter(|it| it.ground.entity == hit.entity);
        Some(footing.and_then(|it| it.layer().entity).unwrap_or(hit.entity))
    }

    pub(crate) fn send_footsteps(&mut self) {
        let markers = self.world.events.of::<MarkerReached>().filter(|it| &*it.1.name == MARKER);
        for animated in Vec::from_iter(markers.map(|it| it.0)) {
            // A model may lie below its character.
            let walker = self
                .world
                .lineage(animated)
                .find(|it| self.physics.is_grounded(*it).is_some())
                .unwrap_or(animated);
            let soles = self.world.world_transform(walker).translation.into();
            let Some(ground) = self.ground_under(soles, Some(walker)) else { continue };
            let layer = self
                .world
                .ecs
                .get::<&riposte_terrain::TerrainLayer>(ground)
                .map(|it| it.footstep.clone());
            if let Some(path) = layer.ok().filter(|it| !it.is_empty()) {
                let mut sound = Sound::default();
                sound.path = path;
                self.world.events.send(walker, SoundPlayed::new(sound, Some(soles)));
            }
            let surface = self.world.name(ground).unwrap_or_default();
            self.world.events.send(walker, Footstep { ground, surface });
        }
    }
}
