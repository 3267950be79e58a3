//! Takes every fighter through a tick.

use std::{
    any::Any,
    sync::{Arc, OnceLock},
};

use glam::Vec3;
use riposte_animation::{MarkerReached, Ragdoll, StateChange, StateEvent, WindowEvent};
use riposte_assets::Assets;
use riposte_physics::Physics;
use riposte_world::{Entity, Result, World, fail};
use rustc_hash::FxHashMap;

use crate::{Blow, Combat, Gate, Outcome, Shot, blow::Origin, projectiles, props};

/// What a blow does to the limbs of a fighter that has a `ragdoll`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Shove {
    /// The fighter.
    pub target: Entity,
    /// Where it has landed.
    pub point: Vec3,
    /// Of length 1, or of none.
    pub direction: Vec3,
    /// 1 for a solid blow.
    pub strength: f32,
}

/// What a fighter's animator has done in a tick.
#[derive(Default)]
struct Played {
    entered: Vec<Arc<str>>,
    /// Only for one that has a launcher.
    markers: Vec<Arc<str>>,
    has_opened_hit: bool,
    has_closed_hit: bool,
}

impl Combat {
    /// Starts what has been asked for, and moves fighters. It comes after [`sync`](Self::sync).
    pub fn before_animation(&mut self, world: &mut World, physics: &mut Physics) {
        props::despawn_broken(world);
        self.follow_fighters(world);
        self.roster.sort();
        let everyone = (0..self.roster.entries.len()).map(|index| (index, ()));
        let seizures = self.run_phase(world, physics, everyone, |gate, ()| {
            gate.state.place_before = gate.place();
            gate.follow_requests();
            gate.update_movement();
            gate.drive_animator();
            gate.count_down();
            gate.seizure()
        });
        // One at a time, since two may have picked the same victim, or each other.
        for seizure in seizures {
            let is_free = self.open(world, physics, seizure.by, |gate| gate.seizure().is_some());
            let seize = |gate: &mut Gate| is_free == Some(true) && gate.be_seized(&seizure);
            if self.open(world, physics, seizure.victim, seize) != Some(true)
                && is_free == Some(true)
            {
                self.open(world, physics, seizure.by, |gate| gate.do_without_victim());
            }
        }
        for (&entity, _) in self.roster.entries.iter().filter(|it| it.1.summary.health <= 0.0) {
            physics.lay_down(entity).ok();
        }
        self.first_event = world.events.count();
    }

    fn played(&self, world: &World) -> FxHashMap<Entity, Played> {
        let mut all = FxHashMap::<_, Played>::default();
        for (entity, event) in (self.first_event..)
            .map_while(|index| world.events.get(index))
            .map(|(entity, it)| (entity, it as &dyn Any))
        {
            if let Some(entry) = event
                .downcast_ref::<StateEvent>()
                .filter(|it| it.change == StateChange::Entered && &*it.layer == "base")
            {
                all.entry(entity).or_default().entered.push(entry.state.clone());
            } else if let Some(window) =
                event.downcast_ref::<WindowEvent>().filter(|it| it.name.eq_ignore_ascii_case("hit"))
            {
                let played = all.entry(entity).or_default();
                *(if window.open {
                    &mut played.has_opened_hit
                } else {
                    &mut played.has_closed_hit
                }) = true;
            } else if let Some(marker) = event.downcast_ref::<MarkerReached>()
                && self.roster.get(entity).is_some_and(|it| !it.arms.launchers.is_empty())
            {
                all.entry(entity).or_default().markers.push(marker.name.clone());
            }
        }
        all
    }

    /// Charges for the states that were entered, and finds the tick's blows. All are found before any
    /// lands, so that neither side of a trade comes first.
    pub fn find_blows(&mut self, world: &mut World, physics: &mut Physics) -> Vec<Blow> {
        self.follow_fighters(world);
        self.roster.sort();
        let swings = self.find_swings(world, physics);
        [swings, self.fly_projectiles(world, physics), self.run_hazards(world, physics)].concat()
    }

    /// What [`find_blows`](Self::find_blows) has found to be launched. Each is returned once.
    pub fn take_shots(&mut self) -> Vec<Shot> {
        std::mem::take(&mut self.shots)
    }

    /// What the blows that have landed do to ragdolls. Each is returned once.
    pub fn take_shoves(&mut self) -> Vec<Shove> {
        std::mem::take(&mut self.shoves)
    }

    fn find_swings(&mut self, world: &mut World, physics: &mut Physics) -> Vec<Blow> {
        if self.roster.entries.is_empty() {
            return Vec::new();
        }
        let (played, nothing, bulk) = (self.played(world), Played::default(), OnceLock::new());
        let mut busy = Vec::new();
        for (index, (entity, fighter)) in self.roster.entries.iter().enumerate() {
            let played = played.get(entity).or(fighter.summary.may_make_blows.then_some(&nothing));
            busy.extend(played.map(|played| (index, played)));
        }
        let found = self.run_phase(world, physics, busy.into_iter(), |gate, played| {
            for state in &played.entered {
                gate.note_entry(state);
            }
            match gate.strike(&bulk, played.has_opened_hit, played.has_closed_hit) {
                Ok(mut blows) => {
                    blows.extend(gate.suffer_effects());
                    blows.extend(gate.suffer_fall());
                    let shots = gate.shots(&played.markers);
                    (!blows.is_empty() || !shots.is_empty()).then_some(Ok((blows, shots)))
                }
                Err(error) => Some(Err(gate.view.world().blame(gate.entity, error))),
            }
        });
        let mut blows = Vec::new();
        for outcome in found {
            match outcome {
                Ok((more, shots)) => {
                    blows.extend(more);
                    self.shots.extend(shots);
                }
                Err(error) => self.report(error),
            }
        }
        blows
    }

    fn land(
        &mut self,
        world: &mut World,
        physics: &mut Physics,
        blows: &mut [Blow],
    ) -> Vec<Outcome> {
        self.follow_fighters(world);
        let receive = |blow: &mut Blow| {
            let fighter = self.open(world, physics, blow.target, |gate| gate.receive(blow));
            fighter.or_else(|| props::receive(world, blow)).unwrap_or(Outcome::Missed)
        };
        let outcomes = Vec::from_iter(blows.iter_mut().map(receive));
        for (blow, &outcome) in blows.iter().zip(&outcomes) {
            if let Some(attacker) = blow.by {
                self.open(world, physics, attacker, |gate| gate.follow_through(blow, outcome));
            }
            if blow.origin == Origin::Projectile {
                projectiles::follow_through(world, blow, outcome);
            }
            if let (Outcome::Hit(lost), Some(fighter)) = (outcome, self.roster.get(blow.target))
                && blow.origin != Origin::Within
                && world.ecs.satisfies::<&Ragdoll>(blow.target)
            {
                let strength =
                    (0.4 + 2.0 * (lost / fighter.max_health) as f32 + blow.knockback).min(3.0);
                let Blow { target, point, direction, .. } = *blow;
                self.shoves.push(Shove { target, point, direction, strength });
            }
        }
        outcomes
    }

    pub(crate) fn check_blow(&mut self, assets: &Assets, blow: &Blow) -> Result<()> {
        let balance = &self.rules(assets)?.balance;
        if !blow.inflicts.is_empty() {
            balance.effect(&blow.inflicts)?;
        }
        let numbers = [blow.damage, blow.guard_cost, blow.knockback.into()];
        if !numbers.iter().all(|it| (0.0..=1e7).contains(it)) || !blow.direction.is_finite() {
            fail!("a blow's damage, guard cost and knockback are numbers from 0 to 10000000");
        }
        Ok(())
    }

    /// Lands one blow now.
    pub fn strike(
        &mut self,
        world: &mut World,
        physics: &mut Physics,
        assets: &Assets,
        blow: Blow,
    ) -> Result<Outcome> {
        self.check_blow(assets, &blow)?;
        Ok(self.land(world, physics, &mut [blow])[0])
    }

    /// Lands the blows of [`find_blows`](Self::find_blows), and updates stamina and needs.
    pub fn end_tick(&mut self, world: &mut World, physics: &mut Physics, mut blows: Vec<Blow>) {
        self.land(world, physics, &mut blows);
        self.roster.sort();
        let everyone = (0..self.roster.entries.len()).map(|index| (index, ()));
        self.run_phase(world, physics, everyone, |gate, ()| {
            gate.end_what_is_over();
            gate.update_stamina();
            gate.update_needs();
            None::<()>
        });
    }
}
