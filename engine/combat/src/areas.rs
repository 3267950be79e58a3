//! Blows to all that is within a space: blasts and hazards.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    sync::Arc,
};

use glam::Vec3;
use riposte_assets::Assets;
use riposte_physics::{Filter, Physics, Probe};
use riposte_world::{Component, Entity, EntityId, Result, TICK_SECONDS, Transform, World};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Blow, Combat, CombatView, blow::PHYSICAL, bodies::Body, props::whole_prop_of};

/// How far from its middle a blast begins, in metres, so that a floor that it lies on does not stop it.
const BLAST_CLEARANCE: f32 = 0.05;

/// A box that strikes the fighters and breakables within it, again and again, as spikes or flames do.
/// It follows the entity's turn and scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Hazard {
    /// Whether it strikes.
    pub enabled: bool,
    /// The lengths of its sides, in metres.
    #[schemars(with = "[f32; 3]")]
    pub size: Vec3,
    /// The damage that each strike deals.
    #[schemars(range(min = 0.0))]
    pub damage: f64,
    /// The type of damage that the hazard deals, such as `physical` or `fire`.
    pub r#type: Arc<str>,
    /// The status effect that a strike applies, such as `burning` or `poison`. Leave it empty for none.
    pub inflicts: Arc<str>,
    /// How far a fighter that the hazard staggers is pushed away from the middle of the box, in metres.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub knockback: f32,
    /// Whether the hazard's damage counts against a fighter's `poise`, and so can stagger it.
    pub can_stagger: bool,
    /// Whether a fighter can block the hazard by guarding while it faces the middle of the box.
    pub can_be_blocked: bool,
    /// The entity that gets the credit for the damage. If it is a fighter, the hazard does not hurt its team.
    pub by: Option<EntityId>,
    /// How long the hazard waits before it strikes the same victim again, in seconds.
    #[schemars(range(min = 0.0))]
    pub interval: f32,
    /// The fraction of `interval` that is left before each recent victim can be struck again, by the victim's id. The
    /// engine keeps this up to date.
    #[schemars(extend("kind" = "shares", "when" = {"enabled": []}))]
    pub waits: BTreeMap<String, f64>,
}

impl Component for Hazard {
    const NAME: &str = "hazard";
}

impl Default for Hazard {
    fn default() -> Self {
        Self {
            enabled: true,
            size: Vec3::ONE,
            damage: 10.0,
            r#type: PHYSICAL.into(),
            inflicts: Arc::default(),
            knockback: 0.0,
            can_stagger: true,
            can_be_blocked: false,
            by: None,
            interval: 1.0,
            waits: BTreeMap::new(),
        }
    }
}

impl CombatView<'_> {
    /// The fighters and props that a shape touches, oldest first, each with a point of it. `gap` says
    /// how far a point is from the shape.
    fn touched(
        &self,
        (probe, middle, reach): (Probe, Vec3, f32),
        by: Option<Entity>,
        gap: impl Fn(Vec3) -> f32,
    ) -> Vec<(Entity, Vec3)> {
        let near = self.fighters_near([middle], reach, |it| self.is_fair_game(by, it));
        let touch = |entity| {
            let body = Body::of(self, entity);
            let (point, _) =
                body.nearest_points(middle).find(|&(point, radius)| gap(point) <= radius)?;
            Some((entity, point))
        };
        let mut all = Vec::from_iter(near.into_iter().filter_map(touch));
        let (world, mut filter) = (self.world(), Filter::default());
        filter.ignore_characters = true;
        for solid in self.physics().overlap(probe, middle, filter) {
            all.extend(whole_prop_of(world, solid).map(|prop| (prop, self.position(solid))));
        }
        all.sort_by_key(|it| world.age(it.0));
        all.dedup_by_key(|it| it.0);
        all
    }

    /// The solid that a blast goes off in, such as a keg. A thing's position is often at its very foot.
    fn casing(&self, middle: Vec3, filter: Filter) -> Option<Entity> {
        let solid_at = |side: Vec3| {
            let point = middle + (Vec3::Y + side / 2.0) * BLAST_CLEARANCE;
            let hit = self.physics().cast_ray(point, side, BLAST_CLEARANCE, filter)?;
            (hit.distance == 0.0).then_some(hit.entity)
        };
        let [first, others @ ..] = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(solid_at);
        first.filter(|_| others.iter().all(|other| *other == first))
    }

    /// A copy of a blow for all within a radius that no wall shelters. `bulk` is the largest body.
    pub(crate) fn blast(&self, blow: &Blow, radius: f32, bulk: f32) -> Vec<Blow> {
        let (middle, mut filter) = (blow.point, Filter::default());
        (filter.ignore_characters, filter.ignore_debris) = (true, true);
        filter.ignore = blow.weapon.or_else(|| self.casing(middle, filter));
        let is_open = |&(_, point): &(Entity, Vec3)| {
            let from = middle.move_towards(point, BLAST_CLEARANCE);
            let wall = self.physics().cast_ray(from, point - from, point.distance(from), filter);
            wall.is_none_or(|hit| whole_prop_of(self.world(), hit.entity).is_some())
        };
        let space = (Probe::Sphere(radius), middle, radius + bulk);
        let touched = self.touched(space, blow.by, |point| point.distance(middle) - radius);
        let copy = |(target, point): (Entity, Vec3)| Blow {
            target,
            point,
            direction: (point - middle).normalize_or_zero(),
            ..blow.clone()
        };
        touched.into_iter().filter(is_open).map(copy).collect()
    }

    fn hazard_blows(&self, entity: Entity, hazard: &Hazard, bulk: f32) -> Vec<Blow> {
        let (world, place) = (self.world(), Transform::from_matrix(&self.place_of(entity)));
        let (size, by) =
            ((hazard.size * place.scale).abs(), hazard.by.as_ref().and_then(|id| world.entity(id)));
        let gap = |point: Vec3| {
            let within = (place.rotation.inverse() * (point - place.position)).abs();
            (within - size / 2.0).max(Vec3::ZERO).length()
        };
        let space = (Probe::Box(size, place.rotation), place.position, size.length() / 2.0 + bulk);
        let blow = |(target, point): (Entity, Vec3)| Blow {
            by,
            weapon: Some(entity),
            cause: world.name(entity).unwrap_or_default().into(),
            kind: hazard.r#type.clone(),
            point,
            direction: (point - place.position).with_y(0.0).normalize_or_zero(),
            guard_cost: hazard.damage,
            knockback: hazard.knockback,
            inflicts: hazard.inflicts.clone(),
            can_be_blocked: hazard.can_be_blocked,
            can_be_parried: false,
            can_stagger: hazard.can_stagger,
            ..Blow::new(target, hazard.damage)
        };
        self.touched(space, by, gap).into_iter().map(blow).collect()
    }
}

impl Combat {
    /// A copy of a blow for each fighter and prop that is within a radius of its point, and not behind a wall.
    pub fn blast(
        &mut self,
        world: &mut World,
        physics: &Physics,
        assets: &Assets,
        blow: &Blow,
        radius: f32,
    ) -> Result<Vec<Blow>> {
        self.check_blow(assets, blow)?;
        let view = self.observer(world, physics, assets)?.view;
        Ok(view.blast(blow, radius, view.largest_body()))
    }

    pub(crate) fn run_hazards(&mut self, world: &mut World, physics: &Physics) -> Vec<Blow> {
        let (hazards, mut blows) = (world.in_order::<&Hazard>(), Vec::new());
        let Some(view) = self.view(world, physics).filter(|_| !hazards.is_empty()) else {
            return blows;
        };
        let (bulk, mut changes) = (view.largest_body(), Vec::new());
        for entity in hazards {
            let Ok(hazard) = world.ecs.get::<&Hazard>(entity) else { continue };
            let (mut waits, step) =
                (hazard.waits.clone(), f64::from(TICK_SECONDS / hazard.interval.max(TICK_SECONDS)));
            waits.retain(|_, left| {
                *left -= step;
                *left > step / 2.0
            });
            let touched =
                if hazard.enabled { view.hazard_blows(entity, &hazard, bulk) } else { Vec::new() };
            for blow in touched {
                if let Some(Entry::Vacant(wait)) =
                    world.id(blow.target).map(|id| waits.entry(id.as_str().into()))
                {
                    wait.insert(1.0);
                    blows.push(blow);
                }
            }
            changes.extend((waits != hazard.waits).then_some((entity, waits)));
        }
        drop(view);
        for (entity, waits) in changes {
            if let Ok(hazard) = world.ecs.query_one_mut::<&mut Hazard>(entity) {
                hazard.waits = waits;
            }
        }
        blows
    }
}
