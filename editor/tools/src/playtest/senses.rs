//! What a bot notices of a game.

use std::{collections::BTreeSet, sync::Arc};

use glam::Vec3;
use riposte_combat::{Combat, Fighter};
use riposte_game::{Game, Scope, Simulation, VariablePath};
use riposte_physics::{Character, Collider, Filter, Ladder};
use riposte_script::Script;
use riposte_sim::{Intended, Interactable, Opening};
use riposte_world::{Camera, Entity, EntityId, Widget, hecs::Or};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// In metres.
const FOES_WITHIN: f32 = 7.0;
const EYE_HEIGHT: f32 = 1.2;

/// The hash of something that is true of a game's story.
pub(super) type Milestone = u64;

/// A thing, by its scene and its id.
pub(super) type ThingId = (Arc<str>, EntityId);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum ThingKind {
    Interactable,
    Trigger,
    /// Its script may watch for the player, and for the key that uses things.
    Scripted,
    /// Its position is the ground before it, and this is the floor that it leads to.
    Ladder(Vec3),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Thing {
    pub(super) name: String,
    pub(super) position: Vec3,
    pub(super) kind: ThingKind,
    pub(super) may_be_unreached: bool,
}

pub(super) fn milestone(text: &str) -> Milestone {
    xxh3_64(text.as_bytes())
}

pub(super) fn having_reached((scene, id): &ThingId) -> Milestone {
    milestone(&format!("reached {scene} {id}"))
}

pub(super) fn place_of(sim: &Simulation, entity: Entity) -> Vec3 {
    sim.world.world_transform(entity).translation.into()
}

/// How far the way is free of walls from a place on the ground, up to a length.
pub(super) fn clearance(sim: &Simulation, from: Vec3, way: Vec3, length: f32) -> f32 {
    let mut filter = Filter::default();
    (filter.ignore_characters, filter.ignore_dynamic) = (true, true);
    sim.physics
        .cast_ray(from + Vec3::Y * EYE_HEIGHT, way, length, filter)
        .map_or(length, |hit| hit.distance)
}

pub(super) fn is_alive(sim: &Simulation, entity: Entity) -> bool {
    !Combat::has_fallen(&sim.world, entity)
}

pub(super) fn nearest_foe(sim: &Simulation, player: Entity) -> Option<Entity> {
    let (team, place) =
        (sim.world.ecs.get::<&Fighter>(player).ok()?.team.clone(), place_of(sim, player));
    let is_a_foe = |other: &Entity| {
        let is_of_another_team = sim
            .world
            .ecs
            .get::<&Fighter>(*other)
            .is_ok_and(|it| it.team.is_empty() || it.team != team);
        *other != player && is_of_another_team && is_alive(sim, *other)
    };
    let foes = sim.world.in_order::<&Fighter>().into_iter().filter(is_a_foe);
    let near =
        foes.map(|foe| (place_of(sim, foe).distance(place), foe)).filter(|it| it.0 < FOES_WITHIN);
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, foe)| foe)
}

/// Those of the scene's file. What scripts spawn has other ids in each play.
fn thing_id(sim: &Simulation, entity: Entity) -> Option<ThingId> {
    sim.world
        .id(entity)
        .filter(|id| !id.is_spawned())
        .map(|id| (sim.scene_file.as_str().into(), id))
}

/// A sensor that a character carries is no trigger of the level.
fn is_a_trigger(sim: &Simulation, entity: Entity) -> bool {
    sim.world.ecs.get::<&Collider>(entity).is_ok_and(|it| it.sensor)
        && !sim.world.lineage(entity).any(|it| sim.world.ecs.satisfies::<&Character>(it))
}

pub(super) fn things(sim: &Simulation) -> Vec<(ThingId, Thing)> {
    let (world, player) = (&sim.world, riposte_sim::player(&sim.world));
    // A script with no place of its own runs the game, and is nothing to walk to.
    let is_a_prop = |entity| {
        place_of(sim, entity) != Vec3::ZERO
            && !world.ecs.satisfies::<Or<&Fighter, &Camera>>(entity)
            && world.lineage(entity).all(|above| Some(above) != player)
    };
    let describe = |entity: Entity| {
        let (kind, offset) = if let Ok(interactable) = world.ecs.get::<&Interactable>(entity) {
            (ThingKind::Interactable, interactable.offset)
        } else if let Ok(ladder) = world.ecs.get::<&Ladder>(entity) {
            let top = Vec3::new(0.0, ladder.height, -0.8);
            (ThingKind::Ladder(world.world_transform(entity).transform_point3(top)), Vec3::Z)
        } else if is_a_trigger(sim, entity) {
            (ThingKind::Trigger, world.ecs.get::<&Collider>(entity).ok()?.offset)
        } else if world.ecs.satisfies::<&Script>(entity) && is_a_prop(entity) {
            (ThingKind::Scripted, Vec3::ZERO)
        } else {
            return None;
        };
        let position = world.world_transform(entity).transform_point3(offset);
        let may_be_unreached = matches!(kind, ThingKind::Scripted | ThingKind::Ladder(_))
            || Intended::holds(world, position, |it| it.unreached);
        Some((
            thing_id(sim, entity)?,
            Thing { name: world.name(entity)?, position, kind, may_be_unreached },
        ))
    };
    world
        .in_order::<Or<&Interactable, Or<&Collider, Or<&Script, &Ladder>>>>()
        .into_iter()
        .filter_map(describe)
        .collect()
}

pub(super) fn having_tried((scene, id): &ThingId) -> Milestone {
    milestone(&format!("tried {scene} {id}"))
}

/// The flags and the words in `game.data`. Its numbers are left out, since a clock there would make every tick new.
fn add_data(game: &Game, path: &VariablePath, all: &mut BTreeSet<Milestone>) {
    for variable in game.variables(path).unwrap_or_default() {
        match &variable.parts {
            Some(parts)
                if parts.scope == Scope::GameData && (1..3).contains(&parts.names.len()) =>
            {
                add_data(game, parts, all)
            }
            None if variable.kind == "string" || variable.value == "true" => {
                all.insert(milestone(&without_digits(&format!(
                    "{} {}",
                    variable.path, variable.value
                ))));
            }
            _ => {}
        }
    }
}

pub(super) fn without_digits(text: &str) -> String {
    text.replace(|letter: char| letter.is_ascii_digit(), "")
}

/// All that is true of the story now.
pub(super) fn milestones(game: &Game) -> BTreeSet<Milestone> {
    let mut all = BTreeSet::new();
    add_data(game, &Scope::GameData.into(), &mut all);
    let sim = &*game.simulation();
    all.extend(sim.dialogue.milestones().map(|text| milestone(&text)));
    let is_open = |entity: &Entity| sim.world.ecs.get::<&Opening>(*entity).is_ok_and(|it| it.open);
    let opened = sim.world.in_order::<&Opening>().into_iter().filter(is_open);
    let dead = sim.world.in_order::<&Fighter>().into_iter().filter(|it| !is_alive(sim, *it));
    let others = opened.chain(dead).filter(|it| Some(*it) != riposte_sim::player(&sim.world));
    all.extend(
        others
            .filter_map(|it| thing_id(sim, it))
            .map(|(scene, id)| milestone(&format!("{scene} {id}"))),
    );
    all
}

/// A hash of what the open menu says, but for its numbers. Outside a talk only its title and its choices'
/// names count, since each setting would otherwise make a new screen.
pub(super) fn menu(sim: &Simulation) -> Option<u64> {
    let (world, menu) = (&sim.world, Widget::open_menu(&sim.world)?);
    let text_of =
        |entity| world.ecs.get::<&Widget>(entity).map(|it| riposte_ui::plain_text(&it)).ok();
    let is_on_it = |entity: &Entity| {
        world.lineage(*entity).any(|above| above == menu) && Widget::is_shown(world, *entity)
    };
    let words: String = if sim.dialogue.is_talking() {
        world.in_order::<&Widget>().into_iter().filter(is_on_it).filter_map(text_of).collect()
    } else {
        Widget::choices(world)
            .into_iter()
            .filter_map(|it| world.name(it))
            .chain(text_of(menu))
            .collect()
    };
    Some(milestone(&without_digits(&words)))
}
