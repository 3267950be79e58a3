//! How a bot picks its next move.

use std::{collections::BTreeSet, f32::consts::TAU};

use fastrand::Rng;
use glam::{Quat, Vec3};
use riposte_game::Simulation;
use riposte_world::{Entity, Widget};

use super::{
    map::{Cell, Square},
    moves::{Jumps, MOVES, Move, key_of},
    senses,
};

/// How many ways a bot looks, and how far in metres.
const GLANCES: u32 = 32;
const SIGHT: f32 = 12.0;

pub(super) fn weighted<T>(items: impl Iterator<Item = (T, f64)>, random: &mut Rng) -> Option<T> {
    let mut total = 0.0;
    items.fold(None, |chosen, (item, weight)| {
        total += weight;
        if random.f64() * total < weight { Some(item) } else { chosen }
    })
}

fn heading(turns: f32) -> Vec3 {
    Quat::from_rotation_y(turns * TAU) * Vec3::Z
}

/// What lies in one direction.
pub(super) struct View {
    /// Where a wall is, or sight ends.
    end: Vec3,
    /// The points on the way where no bot has been, a metre apart.
    pub(super) new: Vec<Vec3>,
}

pub(super) fn views(
    sim: &Simulation,
    from: Vec3,
    known: &BTreeSet<Square>,
    random: &mut Rng,
) -> Vec<View> {
    let offset = random.f32();
    let look = |number: u32| {
        let way = heading((number as f32 + offset) / GLANCES as f32);
        let free = senses::clearance(sim, from, way, SIGHT);
        let metres = (1..=(free - 0.6) as u32).map(|metre| from + way * metre as f32);
        View {
            end: from + way * free,
            new: metres.filter(|point| !known.contains(&Cell::square(*point))).collect(),
        }
    };
    (0..GLANCES).map(look).collect()
}

/// A point in plain sight, and most likely one where no bot has been.
fn inviting_point(
    sim: &Simulation,
    from: Vec3,
    known: &BTreeSet<Square>,
    random: &mut Rng,
) -> Option<Vec3> {
    let weigh =
        |View { end, new }| (end, f64::from(from.distance(end)) + 10.0 * new.len().pow(2) as f64);
    weighted(views(sim, from, known, random).into_iter().map(weigh), random)
}

impl Move {
    /// Something that a curious player might do next.
    pub(super) fn random(sim: &Simulation, known: &BTreeSet<Square>, random: &mut Rng) -> Self {
        let player = riposte_sim::player(&sim.world).filter(|it| senses::is_alive(sim, *it));
        let is_in_menu = Widget::open_menu(&sim.world).is_some()
            || (player.is_none() && !Widget::choices(&sim.world).is_empty());
        let roll = random.u32(..100);
        match player {
            _ if is_in_menu && roll < 82 => Self::Click(random.usize(..1000), random.f32()),
            _ if is_in_menu && roll < 94 => Self::tap(sim, "menu_back", random),
            Some(player) if !is_in_menu && roll < 94 => {
                Self::in_the_world(sim, player, known, random)
            }

            _ if roll.is_multiple_of(3) => Self::wait(random.u32(30..180)),
            _ => {
                let actions = Vec::from_iter(sim.actions.names());
                Self::tap(sim, actions[random.usize(..actions.len())], random)
            }
        }
    }

    fn tap(sim: &Simulation, action: &str, random: &mut Rng) -> Self {
        let keys = random
            .choice(sim.actions.keys(action).unwrap_or_default())
            .into_iter()
            .copied()
            .collect();
        Self::Hold { keys, ticks: [2, 2, 10, 50][random.usize(..4)] }
    }

    fn in_the_world(
        sim: &Simulation,
        player: Entity,
        known: &BTreeSet<Square>,
        random: &mut Rng,
    ) -> Self {
        let place = senses::place_of(sim, player);
        if senses::nearest_foe(sim, player).is_some() && random.u32(..100) < 60 {
            return Self::Fight(random.u64(..));
        } else if !sim.prompts().is_empty() && random.u32(..100) < 30 {
            return Self::Use;
        }
        let jumps = [
            Jumps::Never,
            Jumps::Never,
            Jumps::WhenBlocked,
            Jumps::WhenBlocked,
            Jumps::OverGaps,
            Jumps::Always,
        ];
        // A walk at random slides along walls and climbs on things, which one in plain sight never does.
        let inviting =
            (random.u32(..100) < 65).then(|| inviting_point(sim, place, known, random)).flatten();
        Self::Go {
            to: inviting
                .unwrap_or_else(|| place + heading(random.f32()) * (2.0 + 9.0 * random.f32())),
            within: 0.5,
            runs: random.u32(..10) > 0,
            jumps: jumps[random.usize(..jumps.len())],
        }
    }

    /// A few keys of any actions, as a player with no eyes would press.
    pub(super) fn blind(sim: &Simulation, random: &mut Rng) -> Self {
        let actions = Vec::from_iter(sim.actions.names().filter(|it| !it.starts_with("move_")));
        let mut chosen = vec![
            MOVES[random.usize(..2)],
            MOVES[random.usize(2..4)],
            "run",
            actions[random.usize(..actions.len())],
        ];
        chosen.retain(|_| random.u32(..3) > 0);
        Self::Hold {
            keys: chosen.into_iter().filter_map(|it| key_of(sim, it)).collect(),
            ticks: random.u32(5..90),
        }
    }
}
