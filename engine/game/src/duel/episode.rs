//! The referee. Each episode has a game of its own, so nothing can leak into the next.

use std::sync::Arc;

use riposte_combat::{Balance, CombatEvent, Fighter, Happening, Percept, Skill};
use riposte_sim::Message;
use riposte_world::{Entity, Error, Input, Result, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

use super::Arena;
use crate::Game;

const BUILT_IN_FIGHTER: &str = "assets/prefabs/fighter.prefab.json";

/// How an episode has ended for A.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// B has no health left.
    Win,
    /// A has none.
    Loss,
    /// The time is up, or both fell in one tick.
    Draw,
}

/// What one side has done in an episode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// The health that its blows took.
    pub damage_dealt: f64,
    /// The health that it lost to blows and hazards.
    pub damage_taken: f64,
    /// Each step of a combo is one.
    pub attacks: u32,
    /// Those that hurt, and were not blocked.
    pub hits: u32,
    /// Those begun while the opponent guarded.
    pub attacks_into_guard: u32,
    /// How often it raised its guard.
    pub guards: u32,
    /// How often it rolled.
    pub dodges: u32,
    /// How often it tried to parry.
    pub parries: u32,
    /// The blows that its guard stopped.
    pub blocked: u32,
    /// The blows that passed through it.
    pub dodged: u32,
}

/// An episode that is over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// Playing the same brains with it gives the same episode.
    pub seed: u64,
    /// For A.
    pub outcome: Verdict,
    /// How long it took.
    pub ticks: u64,
    /// A's, and B's.
    pub tallies: [Tally; 2],
}

/// A duel that is under way.
pub struct Episode {
    pub(super) arena: Arena,
    pub(super) game: Game,
    pub(super) fighters: [Entity; 2],
    pub(super) tallies: [Tally; 2],
    /// As of the latest tick.
    pub(super) percepts: [Percept; 2],
    balance: Arc<Balance>,
    seed: u64,
}

impl Arena {
    /// Starts an episode, as [`staging`](Self::staging) sets it up.
    pub fn start(&self, brains: [&str; 2], seed: u64) -> Result<Episode> {
        let (scene, setup, ids) = self.stage(brains, seed);
        let scene_file = setup.scene_file.clone();
        let mut game = Game::start(self.assets.clone(), &scene, setup).map_err(|error| {
            let mend = format!(
                "{}; for other fighters, name a scene of your own as `arena` in {}",
                error.cause(),
                Self::FILE
            );
            if error.file() == Some(BUILT_IN_FIGHTER.as_ref()) {
                error.because(mend)
            } else {
                error
            }
        })?;
        game.is_unseen = true;
        let fighters = ids.map(|id| game.world().entity(&id).unwrap_or(Entity::DANGLING));
        if let Some(idler) = fighters.into_iter().find(|it| game.fighter(*it).is_none()) {
            return Err(game
                .world()
                .blame(idler, Error::new("has no `fighter` component"))
                .in_file(scene_file));
        }
        let [a, b] =
            fighters.map(|it| game.world().ecs.get::<&Fighter>(it).map(|it| it.team.clone()).ok());
        if let Some(team) = a.filter(|team| !team.is_empty() && Some(team) == b.as_ref()) {
            let cause = format!(
                "A and B are both of the team `{team}`, and would never fight; give one another `fighter.team`"
            );
            return Err(Error::new(cause).in_file(scene_file));
        }
        let (tallies, balance) = (Default::default(), Balance::of(&self.assets)?);
        let mut episode = Episode {
            arena: self.clone(),
            game,
            fighters,
            tallies,
            percepts: Default::default(),
            balance,
            seed,
        };
        episode.look();
        Ok(episode)
    }

    /// Plays an episode to its end.
    pub fn play(&self, brains: [&str; 2], seed: u64) -> Result<Record> {
        let mut episode = self.start(brains, seed)?;
        loop {
            if let Some(record) = episode.record() {
                return Ok(record);
            }
            episode.tick()?;
        }
    }
}

impl Episode {
    fn look(&mut self) {
        self.percepts = self.fighters.map(|it| self.game.ai().percept(it).unwrap_or_default());
    }

    /// Fails on any error of the game's, since a brain that has stopped would lose unnoticed.
    pub(super) fn tick(&mut self) -> Result<()> {
        self.game.step(&Input::default());
        for (entity, event) in self.game.world().events.of::<CombatEvent>() {
            let Some(side) = self.fighters.iter().position(|it| *it == entity) else { continue };
            let (tally, skill) =
                (&mut self.tallies[side], || self.balance.skill_of(event.action.as_deref()?));
            match event.what {
                Happening::ActionStarted => match skill() {
                    Some(Skill::Attack) => {
                        tally.attacks += 1;
                        tally.attacks_into_guard += u32::from(self.percepts[1 - side].is_guarding);
                    }
                    Some(Skill::Guard) => tally.guards += 1,
                    Some(Skill::Dodge) => tally.dodges += 1,
                    Some(Skill::Parry) => tally.parries += 1,
                    _ => {}
                },
                Happening::Hit => {
                    tally.hits += u32::from(event.other == Some(self.fighters[1 - side]))
                }
                Happening::Blocked => tally.blocked += 1,
                Happening::Dodged => tally.dodged += 1,
                Happening::Hurt => {
                    let amount = event.amount.unwrap_or_default();
                    tally.damage_taken += amount;
                    self.tallies[1 - side].damage_dealt +=
                        amount * f64::from(event.other == Some(self.fighters[1 - side]));
                }
                _ => {}
            }
        }
        self.look();
        self.game.take_messages().into_iter().try_for_each(|message| match message {
            Message::Error(error) => Err(error),
            _ => Ok(()),
        })
    }

    /// Whether the time is up, with both still standing.
    pub fn is_timed_out(&self) -> bool {
        let limit = self.arena.settings.time_limit.unwrap_or(0.0) * f64::from(TICKS_PER_SECOND);
        self.game.ticks() as f64 >= limit && self.percepts.iter().all(|it| it.health > 0.0)
    }

    /// How it has ended, if it has.
    pub fn record(&self) -> Option<Record> {
        let outcome = match self.percepts.map(|it| it.health > 0.0) {
            [true, true] => self.is_timed_out().then_some(Verdict::Draw)?,
            [true, false] => Verdict::Win,
            [false, true] => Verdict::Loss,
            [false, false] => Verdict::Draw,
        };
        Some(Record { seed: self.seed, outcome, ticks: self.game.ticks(), tallies: self.tallies })
    }
}
