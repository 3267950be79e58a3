//! Dropping, jumping, climbing and passing doors. A link that has been begun is finished, whatever the
//! tree turns to meanwhile.

use glam::Vec3;
use riposte_navigation::{Link, LinkKind, leap};
use riposte_world::{Entity, Event, EventValue, TICK_SECONDS};

use super::{CORNER, level};
use crate::{agent::Agent, ticks};

/// A jump that rises by more than this is climbed by those who can, in metres.
const LEDGE: f32 = 0.5;
/// A walker gives a link up after this many seconds, and one more for each metre.
const PATIENCE: f32 = 4.0;

/// A walker has begun to cross a link, or has ended. Both get the event: the walker, and the entity
/// with the `nav_link` if there is one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkEvent {
    /// The one with the brain.
    pub walker: Entity,
    /// In the direction in which it is crossed.
    pub link: Link,
    /// Whether it has begun.
    pub began: bool,
}

impl Event for LinkEvent {
    fn name(&self) -> &str {
        if self.began { "link_entered" } else { "link_left" }
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        vec![
            ("kind", EventValue::Text(self.link.kind.name().into())),
            ("walker", EventValue::Entity(self.walker)),
            ("from", EventValue::Vector(self.link.start)),
            ("to", EventValue::Vector(self.link.end)),
        ]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Crossing {
    link: Link,
    pub(super) ticks: u32,
}

impl Agent<'_, '_> {
    fn announce(&mut self, link: Link, began: bool) {
        let walker = self.gate.entity();
        for to in [walker].into_iter().chain(link.entity) {
            self.gate.events().send(to, LinkEvent { walker, link, began });
        }
    }

    pub(super) fn start_crossing(&mut self, link: Link) {
        let is_grounded = self.gate.view().physics().is_grounded(self.gate.entity()) == Some(true);
        if !is_grounded || self.view().own.is_busy {
            return;
        }
        let (span, rise) = (level(link.end - link.start), link.end.y - link.start.y);
        self.mind.walker.climbing = match link.kind {
            LinkKind::Ladder => {
                let [foot, top] =
                    if rise >= 0.0 { [link.start, link.end] } else { [link.end, link.start] };
                if !self.gate.take_ladder(foot, top) {
                    return;
                }
                Some(level(top - foot).normalize_or(Vec3::Z) * 1_f32.copysign(rise))
            }
            LinkKind::Jump if rise > LEDGE && self.gate.climb(Some(span)) => span.try_normalize(),
            _ => None,
        };
        self.mind.walker.crossing = Some(Crossing { link, ticks: 0 });
        self.announce(link, true);
    }

    /// Goes on over a link, in place of the tick's other steering.
    pub(crate) fn cross(&mut self) {
        // It does not depend on the crossing, which a saved game leaves out.
        let was_climbing =
            self.mind.walker.climbing.take_if(|_| !self.gate.is_climbing()).is_some();
        self.mind.orders.steer = self.mind.walker.climbing.or(self.mind.orders.steer);
        let Some(Crossing { link, ticks: so_far }) = self.mind.walker.crossing.take() else {
            return;
        };
        let own = self.view().own;
        let is_able = self.mind.brain.enabled && own.health > 0.0 && !own.is_staggered;
        if is_able
            && so_far < ticks(PATIENCE + link.start.distance(link.end))
            && (self.mind.walker.climbing.is_some()
                || (!was_climbing && self.advance_over(link, so_far)))
        {
            (self.mind.walker.crossing, self.mind.walker.has_walked) =
                (Some(Crossing { link, ticks: so_far + 1 }), true);
            self.mind.orders.faces_target = Some(false);
        } else {
            // The way on is found from where it has ended.
            self.mind.walker.has_walked = false;
            self.announce(link, false);
            if self.mind.walker.climbing.take().is_some() {
                self.gate.cancel();
            }
        }
    }

    /// Returns whether it has further to go.
    fn advance_over(&mut self, link: Link, so_far: u32) -> bool {
        let (physics, entity, position) =
            (self.gate.view().physics(), self.gate.entity(), self.view().own.position);
        let (is_grounded, gravity) = (
            physics.is_grounded(entity) != Some(false),
            physics.gravity_on(entity).unwrap_or_default(),
        );
        let way = level(link.end - position);
        // Too little to move it, and enough to turn it.
        let facing = |way: Vec3| Some(way.normalize_or_zero() * 1e-3);
        match link.kind {
            LinkKind::Jump => {
                if so_far == 0 && gravity > 0.0 {
                    // Gravity acts before each tick's move, which would take half a tick's worth off the arc.
                    self.gate.launch(
                        leap(position, link.end, gravity).0
                            + Vec3::Y * gravity * TICK_SECONDS / 2.0,
                    );
                }
                self.mind.orders.steer = facing(link.end - link.start);
                so_far == 0 || !is_grounded
            }
            LinkKind::Drop => {
                let has_landed = is_grounded && position.y < link.end.y + 0.15;
                let is_on_edge = is_grounded && !has_landed;
                self.mind.orders.steer = Some(if is_on_edge {
                    level(link.end - link.start).normalize_or_zero() * 0.8
                } else {
                    way * 2.0
                });
                !has_landed
            }
            _ => {
                let steering =
                    self.steer_among_others(way.normalize_or_zero(), self.mind.walker.goal);
                self.mind.orders.steer = Some(steering);
                // Another may stand at its end, or have turned it aside.
                let span = level(link.end - link.start);
                way.dot(span) > CORNER * span.length()
            }
        }
    }
}
