//! An episode as a learner sees it: observations, commands and rewards.

use std::sync::Arc;

use riposte_ai::{Command, Interface, Mask, Note};
use riposte_combat::Percept;
use riposte_world::{Result, TICKS_PER_SECOND};
use serde::Deserialize;

use super::{Episode, Tally};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Term {
    DamageDealt,
    DamageTaken,
    Win,
    Loss,
    TimeOut,
    Second,
    Attack,
    ValidAttack,
    AttackInGuardCooldown,
    AttackIntoGuard,
    AttackOutOfRange,
    WaitingOutGuard,
    MissedOpening,
    Idle,
    Blocked,
    Dodged,
}

/// How things stood for one side as it decided.
struct Decision {
    command: Option<Command>,
    tick: u64,
    tally: Tally,
    own: Percept,
    foe: Percept,
    is_in_range: bool,
    is_opening: bool,
}

impl Episode {
    /// Has a side with no brain follow commands. A is 0.
    pub fn train(&mut self, side: usize, interface: &Arc<Interface>) -> Result<()> {
        self.game.with_sim(|sim| sim.ai.train(self.fighters[side.min(1)], interface.clone()))
    }

    /// What a side in training observes, and which commands it may give.
    pub fn observe(&mut self, side: usize) -> Result<(Vec<f32>, Mask)> {
        let entity = self.fighters[side.min(1)];
        self.game.with_sim(|sim| sim.with_ai(|ai, context| ai.observe(context, entity)))
    }

    fn decide(&mut self, side: usize, command: Option<Command>) -> Result<Decision> {
        let entity = self.fighters[side];
        command
            .into_iter()
            .try_for_each(|it| self.game.with_sim(|sim| sim.ai.command(entity, it)))?;
        let holds = |reading| self.game.ai().get(entity, reading) == Ok(Some(Note::Number(1.0)));
        let (own, foe, is_in_range) =
            (self.percepts[side], self.percepts[1 - side], holds("in_range"));
        let is_opening = is_in_range && own.can_start[0] && holds("target_open");
        Ok(Decision {
            command,
            tick: self.game.ticks(),
            tally: self.tallies[side],
            own,
            foe,
            is_in_range,
            is_opening,
        })
    }

    /// How often something has happened since a decision.
    fn count(&self, side: usize, decision: &Decision, term: Term) -> f64 {
        let (Decision { tally: before, own, foe, is_in_range, .. }, now) =
            (decision, &self.tallies[side]);
        let (attacks, is_standing) =
            (f64::from(now.attacks - before.attacks), self.percepts.map(|it| it.health > 0.0));
        let is_valid = *is_in_range && !foe.is_guarding && !foe.is_invulnerable;
        match term {
            Term::DamageDealt => now.damage_dealt - before.damage_dealt,
            Term::DamageTaken => now.damage_taken - before.damage_taken,
            Term::Win => (is_standing[side] && !is_standing[1 - side]).into(),
            Term::Loss => (!is_standing[side] && is_standing[1 - side]).into(),
            Term::TimeOut => self.is_timed_out().into(),
            Term::Second => {
                (self.game.ticks() - decision.tick) as f64 / f64::from(TICKS_PER_SECOND)
            }
            Term::Attack => attacks,
            Term::ValidAttack => attacks * f64::from(is_valid),
            Term::AttackInGuardCooldown => {
                attacks * f64::from(is_valid && foe.waits[1] > 0.0 && foe.waits[1] <= 0.5)
            }
            Term::AttackIntoGuard => (now.attacks_into_guard - before.attacks_into_guard).into(),
            Term::AttackOutOfRange => attacks * f64::from(!is_in_range),
            Term::WaitingOutGuard => (*is_in_range && foe.is_guarding && attacks == 0.0).into(),
            Term::MissedOpening => (decision.is_opening && attacks == 0.0).into(),
            Term::Idle => (decision.command == Some(Command::default()) && !own.is_busy).into(),
            Term::Blocked => (now.blocked - before.blocked).into(),
            Term::Dodged => (now.dodged - before.dodged).into(),
        }
    }

    /// Gives commands to the sides that have no brain, and plays until their next decision. Returns
    /// A's reward as the attacker, and B's as the defender.
    pub fn advance(&mut self, commands: [Option<Command>; 2]) -> Result<[f64; 2]> {
        if self.record().is_some() {
            riposte_world::fail!("the episode is over");
        }
        let (decisions, settings) = (
            [self.decide(0, commands[0])?, self.decide(1, commands[1])?],
            self.arena.settings.clone(),
        );
        for _ in 0..settings.ticks_per_decision.unwrap_or(1) {
            if self.record().is_none() {
                self.tick()?;
            }
        }
        Ok([(0, &settings.rewards.attacker), (1, &settings.rewards.defender)].map(
            |(side, weights)| {
                weights
                    .iter()
                    .map(|(term, weight)| weight * self.count(side, &decisions[side], *term))
                    .sum()
            },
        ))
    }
}
