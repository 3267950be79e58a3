//! All that a brain can know, by name.

use glam::Vec3;
use riposte_combat::Percept;

/// A normalised observation is 1 at this many metres, or seconds.
const FAR: f32 = 8.0;
/// A blow from this much farther than a brain's own reach still counts as a threat, in metres.
const LUNGE: f32 = 0.9;
/// In seconds, for what has not happened.
pub(crate) const LONG_AGO: f32 = 1000.0;

/// What a brain knows after a tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct View {
    pub(crate) own: Percept,
    /// As it is perceived. Of one that is out of sight, only the place and the health are known.
    pub(crate) target: Option<Percept>,
    pub(crate) sees: bool,
    pub(crate) reach: f32,
    pub(crate) since_blocked: f32,
    pub(crate) since_hurt: f32,
    pub(crate) target_idle_time: f32,
}

impl View {
    /// To the target, level.
    pub(crate) fn way(&self) -> Vec3 {
        self.target.map_or(Vec3::ZERO, |it| (it.position - self.own.position).with_y(0.0))
    }

    pub(crate) fn distance(&self) -> f32 {
        self.target.map_or(f32::MAX, |_| self.way().length())
    }

    pub(crate) fn facing(&self) -> f32 {
        self.own.forward.dot(self.way().normalize_or_zero())
    }

    pub(crate) fn is_in_range(&self) -> bool {
        self.sees && self.distance() <= self.reach
    }

    pub(crate) fn foe(&self) -> Percept {
        self.target.unwrap_or_default()
    }

    fn is_open(&self) -> bool {
        let foe = self.foe();
        self.sees
            && foe.health > 0.0
            && foe.can_start == [false; 3]
            && !(foe.is_threatening || foe.is_invulnerable || foe.is_parrying)
    }
}

/// A number that a tree can check and a policy can observe. What is true is 1.
#[non_exhaustive]
pub struct Reading {
    /// As files spell it.
    pub name: &'static str,
    /// What it means.
    pub doc: &'static str,
    /// What it is divided by, for a policy.
    pub(crate) scale: f32,
    pub(crate) read: fn(&View) -> f32,
}

const fn reading(name: &'static str, doc: &'static str, read: fn(&View) -> f32) -> Reading {
    Reading { name, doc, scale: 1.0, read }
}

const fn far(reading: Reading) -> Reading {
    Reading { scale: FAR, ..reading }
}

/// The first 18 are a policy's usual observations.
#[rustfmt::skip]
pub static READINGS: [Reading; 36] = [
    reading("health", "Its health, from 0 to 1", |it| it.own.health),
    reading("target_health", "The target's health, from 0 to 1", |it| it.foe().health),
    far(reading("offset_x", "How far the target is along the world's X, in metres", |it| it.way().x)),
    far(reading("offset_z", "How far the target is along the world's Z, in metres", |it| it.way().z)),
    far(reading("distance", "To the target, in metres", View::distance)),
    reading("forward_x", "The X part of the direction that it faces", |it| it.own.forward.x),
    reading("forward_z", "The Z part of the direction that it faces", |it| it.own.forward.z),
    reading("facing", "1 when it faces the target, and −1 with its back to it", View::facing),
    reading("attack_cooldown", "From 1 as its attack starts, by 0.5 at the end, to 0 when it has cooled down", |it| it.own.waits[0]),
    reading("guard_cooldown", "As `attack_cooldown`, for its guard", |it| it.own.waits[1]),
    reading("dodge_cooldown", "As `attack_cooldown`, for its roll", |it| it.own.waits[2]),
    reading("target_attack_cooldown", "As `attack_cooldown`, for the target's attack", |it| it.foe().waits[0]),
    reading("target_guard_cooldown", "As `attack_cooldown`, for the target's guard", |it| it.foe().waits[1]),
    reading("target_dodge_cooldown", "As `attack_cooldown`, for the target's roll", |it| it.foe().waits[2]),
    reading("target_attacking", "Whether the target is in an attack", |it| it.foe().is_attacking.into()),
    reading("target_guarding", "Whether its guard is up", |it| it.foe().is_guarding.into()),
    reading("target_invulnerable", "Whether blows pass through it", |it| it.foe().is_invulnerable.into()),
    reading("in_range", "Whether it is in sight and within `reach`", |it| it.is_in_range().into()),
    reading("stamina", "Its own stamina, from 0 to 1", |it| it.own.stamina),
    reading("target_stamina", "The target's stamina, from 0 to 1", |it| it.foe().stamina),
    reading("target_alive", "False only while it knows its target to be dead", |it| it.target.is_none_or(|it| it.health > 0.0).into()),
    reading("sees_target", "Whether the target is in sight", |it| it.sees.into()),
    reading("knows_target", "Whether it is in sight or remembered", |it| it.target.is_some().into()),
    reading("attack_incoming", "Whether the target is near, with a blow yet to end", |it| (it.foe().is_threatening && it.distance() <= it.reach + LUNGE).into()),
    reading("target_open", "Whether all of the target's skills are cooling down or held up, and it is harmless", |it| it.is_open().into()),
    reading("target_parrying", "Whether its parry's window is open", |it| it.foe().is_parrying.into()),
    reading("target_staggered", "Whether it staggers or reels", |it| it.foe().is_staggered.into()),
    reading("target_facing", "1 when the target faces it, and −1 when it has its back turned", |it| -it.foe().forward.dot(it.way().normalize_or_zero())),
    reading("target_action_time", "The seconds since the target's action or stagger began, or 0 with none", |it| it.foe().action_time),
    reading("action_time", "The seconds since its own action or stagger began, or 0 with none", |it| it.own.action_time),
    reading("staggered", "Whether it staggers or reels itself", |it| it.own.is_staggered.into()),
    reading("can_riposte", "Whether its own attack would be a riposte", |it| it.own.can_riposte.into()),
    far(reading("since_blocked", "The seconds since its guard stopped a blow", |it| it.since_blocked)),
    far(reading("since_hurt", "The seconds since it was hurt", |it| it.since_hurt)),
    far(reading("target_idle_time", "For how many seconds it has watched the target do no action", |it| it.target_idle_time)),
    reading("parry_window", "Whether its own parry's window is open", |it| it.own.is_parrying.into()),
];

/// A reading, or an entry of the blackboard.
#[derive(Clone, Debug)]
pub(crate) enum Key {
    Reading(usize),
    Note(String),
}

impl Key {
    pub(crate) fn reading(name: &str) -> Option<Self> {
        READINGS.iter().position(|it| it.name == name).map(Self::Reading)
    }
}
