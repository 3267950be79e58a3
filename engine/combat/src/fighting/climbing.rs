//! Ladders, hanging from ledges, and mantling. The character controller makes every move, so none ends in a solid.

use glam::Vec3;
use riposte_physics::{Character, Ladder};
use riposte_world::{Component, TICK_SECONDS, nearest_on_segment};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Gate,
    ledges::{Ledge, MARGIN},
};
use crate::{balance::Kind, ticks};

const MANTLE: &str = "ledge_mantle";
/// How far from a ladder's line it takes hold, in metres.
const GRASP: f32 = 0.6;
/// From farther than this it has been teleported, in metres.
const ASTRAY: f32 = 1.5;
/// How near counts as having arrived, in metres.
const THERE: f32 = 0.2;
/// How long the rise of a mantle takes, and how long it hangs before that, in seconds.
const RISING: f32 = 0.45;
const HANGING: f64 = 0.3;
/// How fast it pulls itself into place, in metres a second.
const PULL: f32 = 6.0;

/// Lets a `fighter` climb. While `combat.move` steers it, it grabs ladders that it walks into and ledges that it falls
/// past, and `combat.climb` grabs any ledge ahead. With a `brain`, it climbs on to a ledge wherever a navmesh link
/// leads up to one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Climber {
    /// The highest ledge that it can take hold of, in metres. It hangs from one that is above its head.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub reach: f32,
}

impl Component for Climber {
    const NAME: &str = "climber";
}

impl Default for Climber {
    fn default() -> Self {
        Self { reach: 2.7 }
    }
}

/// What it holds on to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Climb {
    /// With where it stands at each end, and whether it is a `ladder` and not only a link.
    Ladder {
        foot: Vec3,
        top: Vec3,
        has_rungs: bool,
    },
    Hang {
        inward: Vec3,
    },
    Mantle {
        inward: Vec3,
        to: Vec3,
    },
}

impl Climb {
    pub(super) fn inward(self) -> Vec3 {
        match self {
            Self::Ladder { foot, top, .. } => over_the_top(foot, top),
            Self::Hang { inward } | Self::Mantle { inward, .. } => inward,
        }
    }

    pub(super) fn vectors(self) -> [Vec3; 2] {
        match self {
            Self::Ladder { foot, top, .. } => [foot, top],
            Self::Hang { inward } => [inward; 2],
            Self::Mantle { inward, to } => [inward, to],
        }
    }

    fn action(self) -> &'static str {
        match self {
            Self::Ladder { .. } => "ladder_climb",
            Self::Hang { .. } => "ledge_hang",
            Self::Mantle { .. } => MANTLE,
        }
    }
}

fn over_the_top(foot: Vec3, top: Vec3) -> Vec3 {
    (top - foot).with_y(0.0).normalize_or(Vec3::Z)
}

/// The level velocity that covers an offset as soon as a speed allows.
fn over(offset: Vec3, speed: f32) -> Vec3 {
    (offset.with_y(0.0) / TICK_SECONDS).clamp_length_max(speed)
}

impl Gate<'_> {
    /// Whether it has a [`Climber`].
    pub fn is_climber(&self) -> bool {
        self.arms.climber.is_some()
    }

    /// Whether it is on a ladder or a ledge.
    pub fn is_climbing(&self) -> bool {
        self.state.kind() == Some(Kind::Traversal)
    }

    fn is_grounded(&self) -> bool {
        self.view.physics().is_grounded(self.entity) != Some(false)
    }

    /// Returns whether it has begun.
    fn take_hold(&mut self, climb: Climb) -> bool {
        self.climb_as(climb.action(), climb)
    }

    fn climb_as(&mut self, action: &str, climb: Climb) -> bool {
        let (stance, Some(root)) = (self.stance(), self.balance.actions.get(action)) else {
            return false;
        };
        let action = stance.own(root);
        let is_free = self.is_climbing() || stance.is_free_for(action);
        let has_body = self.view.physics().is_grounded(self.entity).is_some();
        if !(is_free && has_body) || stance.objection(action, root).is_err() {
            return false;
        }
        self.finish("climbed");
        self.lock_off();
        self.start(action.clone(), root.clone(), None);
        self.state.motion.climb = Some(climb);
        true
    }

    /// Gets on a ladder, given where it stands at each end. Steering over the top climbs it, and
    /// steering away descends. Returns whether it has.
    pub fn take_ladder(&mut self, foot: Vec3, top: Vec3) -> bool {
        let has_rungs = self.rungs_near(foot, top).is_some();
        !self.is_climbing() && self.take_hold(Climb::Ladder { foot, top, has_rungs })
    }

    fn rungs_near(&self, foot: Vec3, top: Vec3) -> Option<[Vec3; 2]> {
        let apart = |ends: &[Vec3; 2]| ends[0].distance(foot).max(ends[1].distance(top));
        let near = Ladder::all(self.view.world()).map(|it| it.1).filter(|ends| apart(ends) < GRASP);
        near.min_by(|a, b| apart(a).total_cmp(&apart(b)))
    }

    /// What it holds on to as that is now. None if a ladder has gone, or the fighter has been put elsewhere.
    fn follow_hold(&self, climb: Climb) -> Option<Climb> {
        let position = self.position();
        match climb {
            Climb::Ladder { foot, top, has_rungs } => {
                let [foot, top] = if has_rungs { self.rungs_near(foot, top)? } else { [foot, top] };
                let line =
                    [foot, top].map(|end| end.with_y(position.y.clamp(foot.y.min(top.y), top.y)));
                (nearest_on_segment(line, position).distance(position) < ASTRAY)
                    .then_some(Climb::Ladder { foot, top, has_rungs })
            }
            Climb::Mantle { to, .. } => {
                ((to - position).with_y(0.0).length() < 2.0 * ASTRAY).then_some(climb)
            }
            Climb::Hang { .. } => Some(climb),
        }
    }

    fn take_ladder_towards(&mut self, ahead: Vec3) -> bool {
        let position = self.position();
        let is_at_hand = |&[foot, top]: &[Vec3; 2]| {
            let (inward, offset) = (over_the_top(foot, top), (position - foot).with_y(0.0));
            let (along, push) = (offset.dot(inward), ahead.dot(inward));
            let is_on_top = (position.y - top.y).abs() < THERE && along < (top - foot).dot(inward);
            let is_below =
                (foot.y - THERE..top.y - GRASP).contains(&position.y) && along < GRASP / 2.0;
            offset.cross(inward).length() < GRASP
                && along > -THERE
                && ((is_on_top && push < -0.7) || (is_below && push > 0.7))
        };
        let ladder = Ladder::all(self.view.world()).map(|it| it.1).find(is_at_hand);
        ladder.is_some_and(|[foot, top]| self.take_ladder(foot, top))
    }

    fn take_ledge(&mut self, ledge: Ledge) -> bool {
        let (inward, height) = (ledge.inward, self.view.size_of(self.entity).1);
        if ledge.edge.y - self.position().y > height {
            return !self.is_climbing() && self.take_hold(Climb::Hang { inward });
        }
        self.room_on(ledge).is_some_and(|to| self.take_hold(Climb::Mantle { inward, to }))
    }

    /// With a `climber`, takes a ladder or a ledge in a direction, or else in its own. Returns whether it has.
    pub fn climb(&mut self, direction: Option<Vec3>) -> bool {
        let Some(Climber { reach }) = self.arms.climber.filter(|_| !self.is_climbing()) else {
            return false;
        };
        let wanted = direction.unwrap_or(self.state.motion.wish).with_y(0.0);
        let ahead = wanted.normalize_or(self.forward());
        let step =
            self.view.world().ecs.get::<&Character>(self.entity).map_or(0.0, |it| it.step_height);
        self.take_ladder_towards(ahead)
            || self
                .ledge(self.position(), ahead, [step, reach])
                .is_some_and(|it| self.take_ledge(it))
    }

    /// With a `climber`, takes a ladder that it is steered into, or a ledge that it falls past.
    pub fn grab_what_is_ahead(&mut self) {
        let wish = self.state.motion.wish;
        if self.arms.climber.is_none() || self.state.doing.is_some() || wish.length() < 0.5 {
            return;
        }
        let (ahead, height) = (wish.normalize(), self.view.size_of(self.entity).1);
        let fall = -self.view.physics().velocity(self.entity).y * TICK_SECONDS;
        if !self.take_ladder_towards(ahead)
            && !self.is_grounded()
            && fall > 0.0
            && let Some(ledge) =
                self.ledge(self.position(), ahead, [height * 0.6, height + THERE + fall])
        {
            self.take_hold(Climb::Hang { inward: ledge.inward });
        }
    }

    /// Begins to get off a ladder's top, or on to a ledge that the ladder falls short of. Returns whether there is room.
    fn top_out(&mut self, climb: Climb, top: Vec3) -> bool {
        let (inward, (radius, height)) = (climb.inward(), self.view.size_of(self.entity));
        if self.room_on(Ledge { edge: top - inward * radius, inward }).is_some() {
            self.climb_as(MANTLE, climb);
            return true;
        }
        let ledge = self.ledge(self.position(), inward, [0.0, height * 1.25]);
        let to = ledge.and_then(|ledge| self.room_on(ledge));
        to.is_some_and(|to| self.take_hold(Climb::Mantle { inward, to }))
    }

    /// Over a ladder's top it mantles, since there are no more rungs for its hands. Returns which way it goes.
    fn suit_ladder(&mut self, climb: Climb, top: Vec3, push: f32) -> f32 {
        let is_near_top = top.y - self.position().y < self.view.size_of(self.entity).1 * 0.75;
        let is_mantling = self.state.doing.as_ref().is_some_and(|it| &*it.root.name == MANTLE);
        match is_mantling {
            false if push > 0.0 && is_near_top => {
                if !self.top_out(climb, top) {
                    return 0.0;
                }
                true
            }
            true if push < 0.0 => self.take_hold(climb),
            true => return 1.0,
            false => false,
        };
        push
    }

    /// Its velocity, or none once it is off.
    fn on_ladder(&self, (foot, top): (Vec3, Vec3), push: f32, speed: f32) -> Option<Vec3> {
        let (position, inward) = (self.position(), over_the_top(foot, top));
        if push < 0.0 {
            let is_on_top = self.is_grounded() && position.y > top.y.midpoint(foot.y);
            let is_down = position.y <= foot.y + 0.1 || (self.is_grounded() && !is_on_top);
            // It may have to go past the foot's place to get off the edge.
            let level = if is_on_top { -inward * speed } else { over(foot - position, speed) };
            return (!is_down).then_some(level.with_y(push * speed));
        }
        let rise = ((top.y + MARGIN - position.y) / TICK_SECONDS).clamp(0.0, speed);
        if position.y < top.y - MARGIN / 2.0 {
            return Some(over(foot - position, speed).with_y(rise * push));
        }
        ((top - position).dot(inward) > THERE).then(|| over(top - position, speed).with_y(rise))
    }

    fn on_ledge(&mut self, inward: Vec3, push: f32, speed: f32) -> Option<Vec3> {
        let (position, (radius, height)) = (self.position(), self.view.size_of(self.entity));
        let reach = self.arms.climber.map_or(0.0, |it| it.reach).max(height) + THERE;
        // It looks again in each tick, and so follows a ledge that bends or moves.
        let ledge = self.ledge(position, inward, [height * 0.5, reach]).filter(|_| push > -0.5)?;
        self.state.motion.climb = Some(Climb::Hang { inward: ledge.inward });
        let has_hung = self.state.doing.as_ref().is_some_and(|it| it.age >= ticks(HANGING));
        if push > 0.5
            && has_hung
            && let Some(to) = self.room_on(ledge)
        {
            self.take_hold(Climb::Mantle { inward: ledge.inward, to });
        }
        let place = ledge.edge - ledge.inward * (radius + MARGIN) - Vec3::Y * height;
        let side = self.state.motion.wish.reject_from_normalized(ledge.inward);
        let next = position + side.normalize_or_zero() * radius;
        let goes_on = side.length() > 0.5
            && self.ledge(next, inward, [height - THERE, height + THERE]).is_some();
        let along = if goes_on { side * speed } else { Vec3::ZERO };
        let pull = (place - position).reject_from_normalized(ledge.inward.cross(Vec3::Y));
        Some((pull / TICK_SECONDS).clamp_length_max(PULL) + along)
    }

    fn mantling(&self, to: Vec3, speed: f32) -> Option<Vec3> {
        let (way, age) =
            (to - self.position(), self.state.doing.as_ref()?.age as f32 * TICK_SECONDS);
        let rise = ((way.y + MARGIN) / (RISING - age).max(TICK_SECONDS)).clamp(0.0, PULL);
        let level = if way.y > 0.0 { Vec3::ZERO } else { over(way, speed) };
        (way.y > 0.0 || way.with_y(0.0).length() > MARGIN).then_some(level.with_y(rise))
    }

    pub(super) fn go_on_climbing(&mut self) {
        let Some(climb) = self.state.motion.climb else { return };
        self.state.motion.climb = self.follow_hold(climb).filter(|_| self.is_climbing());
        let Some((climb, doing)) = self.state.motion.climb.zip(self.state.doing.as_ref()) else {
            return self.launch(Vec3::ZERO);
        };
        let speed = doing.action.speed * self.speed_factor().min(100.0) as f32;
        let push = self.state.motion.wish.dot(climb.inward());
        let push = if push.abs() < 0.2 { 0.0 } else { push };
        let velocity = match climb {
            Climb::Ladder { foot, top, .. } => {
                let push = self.suit_ladder(climb, top, push);
                self.on_ladder((foot, top), push, speed)
            }
            Climb::Hang { inward } => self.on_ledge(inward, push, speed),
            Climb::Mantle { to, .. } => self.mantling(to, speed),
        };
        let Some(velocity) = velocity else {
            self.state.motion.climb = None;
            self.launch(Vec3::ZERO);
            return self.finish("finished");
        };
        let gravity = self.view.physics().gravity_on(self.entity).unwrap_or_default();
        self.launch(velocity + Vec3::Y * gravity * TICK_SECONDS);
        let pace = match climb {
            Climb::Hang { inward } => velocity.dot(inward.cross(Vec3::Y)),
            _ => velocity.y,
        };
        if let Some(playback) = &mut self.playback {
            playback.offer_number("pace_climbing", pace);
        }
    }
}
