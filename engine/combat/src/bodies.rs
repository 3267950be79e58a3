//! What blows meet: a fighter's capsule and its hurtboxes.

use std::sync::Arc;

use glam::Vec3;
use riposte_physics::Character;
use riposte_world::{Component, Entity, nearest_on_segment};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    CombatView,
    blades::{Segment, Trail, travel},
    blow::BODY,
};

/// No part of a blade moves farther between two tests, in metres, up to `MOST_STEPS`.
const STEP: f32 = 0.1;
const MOST_STEPS: f32 = 64.0;
/// A fighter that is farther than this from where it was a tick ago has been put there, in metres.
pub(crate) const LEAP: f32 = 5.0;

/// A capsule that attacks can hit, such as a weak point, on the `fighter` above it in the hierarchy. It is usually on a
/// `socket`. It runs from the entity along +Y, and follows the entity's scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Hurtbox {
    /// The name of this part of the body, such as `head`. Scripts see it as the `part` of a blow that hits here.
    pub part: Arc<str>,
    /// In metres.
    #[schemars(range(min = 0.001, max = 100.0))]
    pub radius: f32,
    /// Between the middles of its ends, in metres. With 0 it is a ball.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub length: f32,
    /// A factor on the damage of blows to this part.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub damage: f64,
}

impl Component for Hurtbox {
    const NAME: &str = "hurtbox";
}

impl Default for Hurtbox {
    fn default() -> Self {
        Self { part: BODY.into(), radius: 0.25, length: 0.0, damage: 1.0 }
    }
}

pub(crate) fn distance(a: Segment, b: Segment) -> f32 {
    let (along, across) = (a[1] - a[0], b[1] - b[0]);
    let normal = along.cross(across);
    // Where the lines come nearest, kept within the first segment; then each is held to the other.
    let share = ((b[0] - a[0]).cross(across).dot(normal) / normal.length_squared().max(1e-12))
        .clamp(0.0, 1.0);
    let on_b = nearest_on_segment(b, a[0] + along * share);
    nearest_on_segment(a, on_b).distance(on_b)
}

/// A capsule, from the fighter's feet.
#[derive(Clone, Copy)]
struct Volume {
    core: Segment,
    radius: f32,
}

impl Volume {
    /// The share of its way at which a ball first touches it.
    fn entered_at(self, [from, to]: Segment, radius: f32) -> Option<f32> {
        let touches =
            |share| distance([from, from.lerp(to, share)], self.core) <= self.radius + radius;
        let halve = |[clear, met]: [f32; 2], _| {
            let middle = clear.midpoint(met);
            if touches(middle) { [clear, middle] } else { [middle, met] }
        };
        touches(1.0).then(|| (0..14).fold([0.0, 1.0], halve)[1])
    }
}

/// Where something has met a body.
pub(crate) struct Touch {
    pub(crate) point: Vec3,
    pub(crate) part: Arc<str>,
}

impl Touch {
    pub(crate) fn at(point: Vec3) -> Self {
        Self { point, part: BODY.into() }
    }
}

/// A fighter's volumes, and its way through the latest tick.
pub(crate) struct Body {
    capsule: Option<Volume>,
    parts: Vec<(Volume, Arc<str>)>,
    before: Vec3,
    now: Vec3,
}

impl CombatView<'_> {
    /// The radius and the height of a fighter's capsule.
    pub(crate) fn size_of(&self, entity: Entity) -> (f32, f32) {
        let capsule = self.world().ecs.get::<&Character>(entity);
        capsule.map_or((0.4, 1.8), |it| (it.radius, it.height))
    }

    /// What to aim at.
    pub fn chest_of(&self, entity: Entity) -> Vec3 {
        self.position(entity) + Vec3::Y * self.size_of(entity).1 * 0.62
    }

    /// The farthest that any fighter's body has been in this tick from where it now stands.
    pub(crate) fn largest_body(&self) -> f32 {
        let reach = |body: Body| {
            let ends = body
                .volumes()
                .flat_map(|it| it.core.map(|end| end.with_y(0.0).length() + it.radius));
            ends.fold(0.0, f32::max) + body.before.distance(body.now)
        };
        self.roster.entities().map(|entity| reach(Body::of(self, entity))).fold(0.0, f32::max)
    }
}

impl Body {
    pub(crate) fn of(view: &CombatView, entity: Entity) -> Self {
        let ((girth, height), now) = (view.size_of(entity), view.position(entity));
        let fighter = view.roster.get(entity);
        let before = fighter.map(|it| it.summary.was_at);
        let before = before.filter(|it| it.distance(now) <= LEAP).unwrap_or(now);
        let part = |(entity, hurtbox): &(Entity, Hurtbox)| {
            let place = view.place_of(*entity);
            let core = [0.0, hurtbox.length].map(|it| place.transform_point3(Vec3::Y * it) - now);
            (
                Volume { core, radius: hurtbox.radius * place.matrix3.x_axis.length() },
                hurtbox.part.clone(),
            )
        };
        let parts = fighter.into_iter().flat_map(|it| &it.arms.hurtboxes).map(part).collect();
        let core = [girth, (height - girth).max(girth)].map(|height| Vec3::Y * height);
        let has_capsule = fighter.is_none_or(|it| it.capsule_takes_blows);
        Self { capsule: has_capsule.then_some(Volume { core, radius: girth }), parts, before, now }
    }

    fn volumes(&self) -> impl Iterator<Item = Volume> {
        self.parts.iter().map(|it| it.0).chain(self.capsule)
    }

    /// The first hurtbox on a way into it. A head lies within the capsule, which would hide it.
    fn part_on(&self, way: Segment, radius: f32) -> Option<(f32, &Arc<str>)> {
        let met =
            self.parts.iter().filter_map(|(it, part)| Some((it.entered_at(way, radius)?, part)));
        met.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The point of a swept blade that has come nearest to a volume's middle line.
    fn nearest_to(&self, volume: Volume, trail: &Trail) -> Vec3 {
        let core = volume.core.map(|end| self.now + end);
        let blades = trail.iter().map(|it| it.1);
        let nearest = blades.min_by(|a, b| distance(*a, core).total_cmp(&distance(*b, core)));
        let blade = nearest.unwrap_or(core);
        // Each is held to the other in turn, which closes in on where they come nearest.
        (0..4).fold(blade[1], |point, _| nearest_on_segment(blade, nearest_on_segment(core, point)))
    }

    fn is_swept(&self, Volume { core, radius: girth }: Volume, trail: &Trail, radius: f32) -> bool {
        let seen_from_target =
            |step: usize| trail[step].1.map(|end| end - self.before.lerp(self.now, trail[step].0));
        (1..trail.len()).any(|step| {
            let (from, to) = (seen_from_target(step - 1), seen_from_target(step));
            let travel = travel(from, to);
            let steps = (travel / STEP).ceil().clamp(1.0, MOST_STEPS);
            let touches = |part: u8| {
                distance([0, 1].map(|end| from[end].lerp(to[end], f32::from(part) / steps)), core)
                    <= girth + radius
            };
            distance(from, core) <= girth + radius + travel && (0..=steps as u8).any(touches)
        })
    }

    /// Where a swept blade has met it, if it has.
    pub(crate) fn cut_by(&self, trail: &Trail, radius: f32) -> Option<Touch> {
        let depth = |volume: Volume, point: Vec3| {
            volume.radius
                - nearest_on_segment(volume.core, point - self.now).distance(point - self.now)
        };
        let met = self.parts.iter().filter(|it| self.is_swept(it.0, trail, radius));
        let met = met.map(|(volume, part)| (*volume, self.nearest_to(*volume, trail), part));
        if let Some((_, point, part)) =
            met.max_by(|a, b| depth(a.0, a.1).total_cmp(&depth(b.0, b.1)))
        {
            return Some(Touch { point, part: part.clone() });
        }
        let capsule = self.capsule.filter(|it| self.is_swept(*it, trail, radius))?;
        let point = self.nearest_to(capsule, trail);
        let inwards = [point - self.now, nearest_on_segment(capsule.core, point - self.now)];
        let part = self.part_on(inwards, 0.0).map_or(BODY.into(), |it| it.1.clone());
        Some(Touch { point, part })
    }

    /// The share of the tick at which a ball has met it on its way, and where that ball then lodges.
    pub(crate) fn shot_by(&self, [from, to]: Segment, radius: f32) -> Option<(f32, Touch)> {
        let way = [from - self.before, to - self.now];
        let share = self.volumes().filter_map(|it| it.entered_at(way, radius)).reduce(f32::min)?;
        let (entry, ahead) = (way[0].lerp(way[1], share), (to - from).normalize_or_zero());
        let depth = self.capsule.map_or(0.0, |it| 2.0 * it.radius) + radius + 0.01;
        let through = [entry, entry + ahead * depth];
        let (point, part) = match self.part_on(through, radius) {
            Some((share, part)) => (through[0].lerp(through[1], share), part.clone()),
            None => (entry + ahead * depth * 0.3, BODY.into()),
        };
        Some((share, Touch { point: self.now + point, part }))
    }

    /// Each volume's radius, and the point of its middle line that is nearest to another.
    pub(crate) fn nearest_points(&self, to: Vec3) -> impl Iterator<Item = (Vec3, f32)> {
        self.volumes()
            .map(move |it| (self.now + nearest_on_segment(it.core, to - self.now), it.radius))
    }
}
