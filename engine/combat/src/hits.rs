//! What a blow that lands on a fighter comes to: the one place where it meets parry, guard,
//! resistance, armour and poise.

use std::collections::BTreeMap;

use riposte_world::{Entity, Result, fail};

use crate::{
    Balance, Blow, CombatEvent, Gate, Happening, Outcome, Stat, balance::Kind, blow::Origin,
    fighting::LIMP, ticks,
};

/// The share of a type of damage that gets past some resistances.
pub(crate) fn share_taken(resistances: &BTreeMap<String, f64>, kind: &str) -> f64 {
    let spared = resistances.iter().find(|(name, _)| name.eq_ignore_ascii_case(kind));
    spared.map_or(1.0, |(_, share)| (1.0 - share).max(0.0))
}

impl Blow {
    pub(crate) fn event(&self, what: Happening) -> CombatEvent {
        what.of(&self.cause).with(self.by)
    }

    pub(crate) fn step_events(&self) -> impl Iterator<Item = CombatEvent> {
        let tell = |(step, damage): &(_, f64)| CombatEvent {
            cause: Some(Clone::clone(step)),
            ..self.event(Happening::DamageChanged).amount(*damage)
        };
        self.steps.iter().map(tell)
    }

    pub(crate) fn resist(&mut self, resistances: &BTreeMap<String, f64>) {
        let share = share_taken(resistances, &self.kind);
        if share != 1.0 {
            self.change_damage(self.damage * share, &format!("{} resistance", self.kind));
        }
    }
}

impl Balance {
    /// Refuses the name of what a fighter cannot be staggered into.
    pub fn check_reaction(&self, reaction: &str) -> Result<()> {
        if self.action(reaction)?.kind != Kind::Reaction || ["death", LIMP].contains(&reaction) {
            fail!("`{reaction}` is no reaction to stagger into");
        }
        Ok(())
    }
}

impl Gate<'_> {
    /// Throws it into a reaction such as `stagger` or `reel`, whatever its poise. The dead stay down.
    pub fn stagger(&mut self, reaction: &str, cause: &str, by: Option<Entity>) -> Result<()> {
        self.balance.check_reaction(reaction)?;
        self.throw_into(reaction, cause, by);
        Ok(())
    }

    fn throw_into(&mut self, reaction: &str, cause: &str, by: Option<Entity>) {
        if self.state.is_alive() && !self.is_limp() {
            self.send(Happening::Staggered.of(&reaction.into()).because(cause).with(by));
            self.react(reaction, cause);
        }
    }

    fn freeze(&mut self, blow: &Blow) {
        if blow.origin == Origin::Swing {
            self.state.hit_stop = ticks(self.balance.fighting.hit_stop);
        }
    }

    fn faces(&self, blow: &Blow) -> bool {
        (-blow.direction.with_y(0.0)).try_normalize().is_none_or(|way| {
            libm::acosf(self.forward().dot(way).clamp(-1.0, 1.0)).to_degrees()
                <= self.balance.fighting.guard_arc / 2.0 + 1e-3
        })
    }

    /// A swing has picked its targets already, and an effect does not care.
    fn is_spared_as_a_friend(&self, blow: &Blow) -> bool {
        let is_friend = |by: Entity| {
            by != self.entity
                && self.view.roster.get(by).is_some()
                && !self.view.is_hostile(by, self.entity)
        };
        blow.origin == Origin::Afar
            && !self.balance.fighting.friendly_fire
            && blow.by.is_some_and(is_friend)
    }

    /// Returns the health that it loses.
    fn take(&mut self, blow: &mut Blow) -> f64 {
        if blow.damage > 0.0 {
            if let Some((_, hurtbox)) = self.arms.hurtboxes.iter().find(|it| it.1.part == blow.part)
            {
                blow.change_damage(blow.damage * hurtbox.damage, &hurtbox.part);
            }
            blow.resist(&self.settings.resistances);
            blow.change_damage(blow.damage * (1.0 - self.settings.armour), "armour");
            blow.change_damage(blow.damage * self.modifier(Stat::DamageTaken), "damage_taken");
        }
        blow.step_events().for_each(|event| self.send(event));
        self.wound(blow.damage, &blow.cause, blow.by)
    }

    /// Whether a loss of health, with those just before it, is more than its poise holds.
    fn breaks_poise(&mut self, lost: f64) -> bool {
        if self.stance().in_window("hyper_armour") {
            return false;
        }
        let strain = self.state.vitals.strain + lost;
        let breaks = strain >= self.settings.poise;
        let lasts = !breaks && self.settings.poise_recovery > 0.0;
        self.state.vitals.strain = if lasts { strain } else { 0.0 };
        breaks
    }

    pub(crate) fn receive(&mut self, blow: &mut Blow) -> Outcome {
        let rules = &self.balance.fighting;
        if !self.state.is_alive() || self.is_spared_as_a_friend(blow) {
            return Outcome::Missed;
        } else if blow.is_cancelled {
            blow.step_events().for_each(|event| self.send(event));
            return Outcome::Missed;
        } else if blow.origin == Origin::Swing
            && blow.by.is_some()
            && blow.by == self.state.partner()
        {
            self.state.doing.iter_mut().for_each(|doing| doing.has_swung = true);
        } else if blow.origin != Origin::Within && self.stance().is_invulnerable() {
            self.send(blow.event(Happening::Dodged));
            return Outcome::Dodged;
        }
        self.freeze(blow);
        let push = blow.direction.with_y(0.0) * blow.knockback;
        if blow.can_be_parried && self.faces(blow) && self.stance().in_window("parry") {
            if let (Origin::Swing, Some(attacker)) = (blow.origin, blow.by) {
                self.state.riposte = Some((ticks(rules.riposte_time), attacker));
            }
            self.send(blow.event(Happening::Parried));
            return Outcome::Parried;
        }
        if blow.can_be_blocked && self.faces(blow) && self.state.is_guarding() {
            self.send(blow.event(Happening::Blocked));
            self.take_stamina(blow.guard_cost, &"block".into());
            self.state.motion.knockback = push * rules.guard_knockback;
            blow.change_damage(blow.damage * rules.guard_damage, "guard");
            let lost = self.take(blow);
            if !self.has_stamina() && self.state.is_alive() {
                self.send(blow.event(Happening::GuardBroken));
                self.throw_into("reel", "guard broken", blow.by);
            }
            return Outcome::Blocked(lost);
        }
        let lost = self.take(blow);
        if blow.can_stagger && self.state.partner().is_none() && self.breaks_poise(lost) {
            self.state.motion.knockback = push;
            self.throw_into("stagger", "hit", blow.by);
        }
        if !blow.inflicts.is_empty() {
            // A name that the balance lacks is reported where it is written.
            self.inflict(&blow.inflicts, blow.by).ok();
        }
        Outcome::Hit(lost)
    }

    pub(crate) fn follow_through(&mut self, blow: &Blow, outcome: Outcome) {
        match outcome {
            _ if blow.origin == Origin::Within => return,
            Outcome::Missed | Outcome::Dodged => return,
            Outcome::Parried if blow.origin == Origin::Swing => {
                self.throw_into("reel", "parried", Some(blow.target));
            }
            Outcome::Parried | Outcome::Blocked(_) => {}
            Outcome::Hit(lost) => {
                self.send(Happening::Hit.of(&blow.cause).amount(lost).with(blow.target))
            }
        }
        self.freeze(blow);
    }
}
