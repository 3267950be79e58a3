//! Things that fly, and strike what they meet. All of their state is in their component.

use std::{cell::LazyCell, sync::Arc};

use glam::{Quat, Vec3};
use riposte_animation::Playback;
use riposte_physics::{Filter, Physics, Probe, RigidBody};
use riposte_world::{Component, Entity, EntityId, TICK_SECONDS, Transform, World, hecs::Or};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Blow, Combat, CombatView, Fighter, Happening, Outcome,
    blow::{Origin, PHYSICAL},
    bodies::{Body, Touch},
    props::whole_prop_of,
};

pub(crate) const GRAVITY: f32 = 9.81;

/// How far a [`Projectile`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ProjectileState {
    /// It is on its way.
    Flying,
    /// It has stopped in this tick, and will burst in the next.
    Landed,
    /// It goes where what it has met goes.
    Stuck,
}

/// Flies with its +Z ahead, and strikes the first fighter, prop or solid in its way, however fast it is.
/// It needs no collider. A `launcher` sets its `by`, `target` and `velocity`, and so can a script.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Projectile {
    /// The speed at which the projectile starts along its +Z, in metres a second. It is not used if `velocity` is set.
    #[schemars(range(min = 0.0, max = 10000.0))]
    pub speed: f32,
    /// A factor on gravity. With 0 it flies straight.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub gravity_scale: f32,
    /// How fast it turns towards its `target`, in degrees a second.
    #[schemars(range(min = 0.0))]
    pub homing: f32,
    /// In metres.
    #[schemars(range(min = 0.001, max = 100.0))]
    pub radius: f32,
    /// The damage that the projectile deals.
    #[schemars(range(min = 0.0))]
    pub damage: f64,
    /// The type of damage that the projectile deals, such as `physical` or `fire`.
    pub r#type: Arc<str>,
    /// The status effect that a hit applies, such as `burning` or `poison`. Leave it empty for none.
    pub inflicts: Arc<str>,
    /// The stamina that blocking it takes.
    #[schemars(range(min = 0.0))]
    pub guard_cost: f64,
    /// How far the projectile pushes a fighter that it staggers, in metres.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub knockback: f32,
    /// The projectile's mass, in kilograms. It decides how hard a hit pushes a rigid body.
    #[schemars(range(min = 0.0))]
    pub mass: f32,
    /// The radius of the projectile's explosion, in metres. When it lands or its `lifetime` runs out, it also strikes
    /// everything else within this radius.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub blast: f32,
    /// Whether it stays in what it has hit. Otherwise it despawns.
    pub sticks: bool,
    /// Whether a guard stops it.
    pub can_be_blocked: bool,
    /// Whether a parry sends it back.
    pub can_be_parried: bool,
    /// How long it has until it despawns, in seconds.
    #[schemars(range(min = 0.0))]
    pub lifetime: f32,
    /// The entity that gets the credit for the hit, usually the shooter. The projectile passes through that entity and,
    /// if it is a fighter, through its team.
    pub by: Option<EntityId>,
    /// What it homes in on.
    pub target: Option<EntityId>,
    /// In the world, in metres a second.
    #[schemars(with = "[f32; 3]")]
    pub velocity: Vec3,
    /// The stage that the projectile has reached. It is `flying`, then `landed` for one tick, and then `stuck`.
    pub state: ProjectileState,
    /// The entity that the projectile has stopped against. While it is flying, this is the fighter that last dodged or
    /// parried it.
    #[schemars(extend("when" = {"state": ["landed", "stuck"]}))]
    pub met: Option<EntityId>,
    /// The joint that the projectile is stuck in, on the entity that it hit (`met`). It is empty if there is none.
    #[schemars(extend("when" = {"state": ["landed", "stuck"]}))]
    pub joint: Arc<str>,
    /// The position of a stuck projectile relative to the joint or the entity that it is stuck in, in metres.
    #[schemars(with = "[f32; 3]", extend("when" = {"state": ["landed", "stuck"]}))]
    pub offset: Vec3,
    /// The rotation of a stuck projectile relative to the joint or the entity that it is stuck in.
    #[schemars(with = "[f32; 4]", extend("when" = {"state": ["landed", "stuck"]}))]
    pub turn: Quat,
}

impl Component for Projectile {
    const NAME: &str = "projectile";
}

impl Default for Projectile {
    fn default() -> Self {
        Self {
            speed: 25.0,
            gravity_scale: 1.0,
            homing: 0.0,
            radius: 0.05,
            damage: 10.0,
            r#type: PHYSICAL.into(),
            inflicts: Arc::default(),
            guard_cost: 10.0,
            knockback: 0.2,
            mass: 0.5,
            blast: 0.0,
            sticks: true,
            can_be_blocked: true,
            can_be_parried: true,
            lifetime: 10.0,
            by: None,
            target: None,
            velocity: Vec3::ZERO,
            state: ProjectileState::Flying,
            met: None,
            joint: Arc::default(),
            offset: Vec3::ZERO,
            turn: Quat::IDENTITY,
        }
    }
}

pub(crate) fn facing(direction: Vec3) -> Quat {
    Transform::default().looking_along(-direction).rotation
}

fn find(world: &World, id: &Option<EntityId>) -> Option<Entity> {
    world.entity(id.as_ref()?)
}

/// What a projectile is stuck to. Scale is left out, since a wall's would stretch it.
fn holder(world: &World, met: Entity, joint: &str) -> Transform {
    let place = world.world_transform(met);
    let playback = world.ecs.get::<&Playback>(met).ok().filter(|_| !joint.is_empty());
    Transform::from_matrix(
        &playback.and_then(|it| it.joint(joint, 1.0, &place).ok()).unwrap_or(place),
    )
}

/// What a tick does to a projectile, besides what it writes in its component.
#[derive(Default)]
struct Step {
    place: Option<(Vec3, Quat)>,
    /// A solid that it has run into.
    bumped: Option<Entity>,
    /// Whether its time is up in the air, so that it is about to burst there.
    has_burnt_down: bool,
    blows: Vec<Blow>,
}

impl Projectile {
    fn blow(&self, world: &World, entity: Entity, target: Entity, touch: Touch) -> Blow {
        Blow {
            by: find(world, &self.by),
            weapon: Some(entity),
            cause: world.name(entity).unwrap_or_default().into(),
            kind: self.r#type.clone(),
            part: touch.part,
            point: touch.point,
            direction: self.velocity.normalize_or_zero(),
            guard_cost: self.guard_cost,
            knockback: self.knockback,
            inflicts: self.inflicts.clone(),
            can_be_blocked: self.can_be_blocked,
            can_be_parried: self.can_be_parried,
            origin: Origin::Projectile,
            ..Blow::new(target, self.damage)
        }
    }

    /// Turns it and lets it fall for a tick, and returns how far it goes in that.
    fn steer(&mut self, view: &CombatView, place: &Transform) -> Vec3 {
        if self.velocity == Vec3::ZERO {
            self.velocity = place.rotation * Vec3::Z * self.speed;
        }
        if let Some(target) = find(view.world(), &self.target).filter(|_| self.homing > 0.0) {
            let is_fighter = view.roster.get(target).is_some();
            let goal = if is_fighter { view.chest_of(target) } else { view.position(target) };
            let ways = self.velocity.try_normalize().zip((goal - place.position).try_normalize());
            let turn =
                ways.map_or(Quat::IDENTITY, |(now, wanted)| Quat::from_rotation_arc(now, wanted));
            let (axis, angle) = turn.to_axis_angle();
            let most = self.homing.to_radians() * TICK_SECONDS;
            self.velocity = Quat::from_axis_angle(axis, angle.min(most)) * self.velocity;
        }
        let gain = Vec3::NEG_Y * GRAVITY * self.gravity_scale * TICK_SECONDS;
        self.velocity = (self.velocity + gain).clamp_length_max(1e4);
        (self.velocity - gain / 2.0) * TICK_SECONDS
    }

    fn fly(&mut self, view: &CombatView, entity: Entity, bulk: f32) -> Step {
        let (world, place) = (view.world(), Transform::from_matrix(&view.place_of(entity)));
        let (from, way) = (place.position, self.steer(view, &place));
        let (by, passed, mut filter) =
            (find(world, &self.by), find(world, &self.met), Filter::default());
        (filter.ignore, filter.ignore_characters) = (by, true);
        let wall =
            view.physics().cast_shape(Probe::Sphere(self.radius), from, way, way.length(), filter);
        let wall = wall.filter(|hit| world.lineage(hit.entity).all(|it| it != entity));
        let open = wall.map_or(1.0, |hit| hit.distance / way.length());

        let is_game = |it| Some(it) != passed && view.is_fair_game(by, it);
        let near = view.fighters_near([from, from + way], self.radius + bulk, is_game);
        let shot = |it| Some((it, Body::of(view, it).shot_by([from, from + way], self.radius)?));
        let first = near.into_iter().filter_map(shot).min_by(|a, b| a.1.0.total_cmp(&b.1.0));
        let (mut step, mut to) = (Step::default(), from + way * open);
        if let Some((target, (_, touch))) = first.filter(|it| it.1.0 <= open) {
            to = touch.point;
            step.blows.push(self.blow(world, entity, target, touch));
        } else if let Some(hit) = wall {
            step.bumped = Some(hit.entity);
            // A fighter with no `character` has solids of its own.
            let fighter =
                world.lineage(hit.entity).find(|&it| view.roster.get(it).is_some() && is_game(it));
            let target = whole_prop_of(world, hit.entity).or(fighter);
            let blow = |target| self.blow(world, entity, target, Touch::at(hit.point));
            step.blows.extend(target.map(blow).map(|blow| Blow { origin: Origin::Afar, ..blow }));
        }
        Step { place: Some((to, facing(self.velocity))), ..step }
    }

    fn burst(&self, view: &CombatView, entity: Entity, bulk: f32) -> Vec<Blow> {
        let (world, middle) = (view.world(), Touch::at(view.position(entity)));
        let blow = self.blow(world, entity, entity, middle);
        let blow = Blow { origin: Origin::Afar, can_be_parried: false, ..blow };
        let mut blows = view.blast(&blow, self.blast, bulk);
        if let Some(met) = find(world, &self.met) {
            blows.retain(|blow| world.lineage(met).all(|it| it != blow.target));
        }
        blows
    }

    fn step(&mut self, view: &CombatView, entity: Entity, bulk: &dyn Fn() -> f32) -> Step {
        let (world, mut step) = (view.world(), Step::default());
        self.lifetime = (self.lifetime - TICK_SECONDS).max(0.0);
        if self.state == ProjectileState::Flying && self.lifetime == 0.0 && self.blast > 0.0 {
            (self.state, self.met, self.lifetime) = (ProjectileState::Landed, None, TICK_SECONDS);
            return Step { has_burnt_down: true, ..step };
        } else if self.state == ProjectileState::Flying {
            return self.fly(view, entity, bulk());
        } else if std::mem::replace(&mut self.state, ProjectileState::Stuck)
            == ProjectileState::Landed
            && self.blast > 0.0
        {
            step.blows = self.burst(view, entity, bulk());
        }
        match find(world, &self.met).filter(|_| self.sticks) {
            Some(met) => {
                let moves = |it| world.ecs.satisfies::<Or<&RigidBody, Or<&Fighter, &Playback>>>(it);
                let holder = holder(world, met, &self.joint);
                let place =
                    (holder.position + holder.rotation * self.offset, holder.rotation * self.turn);
                let has_moved = || place.0.distance(view.position(entity)) > 1e-3;
                step.place = (world.lineage(met).any(moves) || has_moved()).then_some(place);
            }
            None => self.lifetime = 0.0,
        }
        step
    }
}

/// Stops a projectile where it is, against something.
fn land(world: &mut World, entity: Entity, met: Entity, may_stick: bool) {
    let own = Transform::from_matrix(&world.world_transform(entity));
    let nearest =
        |it: &Playback| it.nearest_joint(&world.world_transform(met), own.position).map(Arc::from);
    let joint: Arc<str> =
        world.ecs.get::<&Playback>(met).ok().and_then(|it| nearest(&it)).unwrap_or_default();
    let (holder, id) = (holder(world, met, &joint), world.id(met));
    let Ok(projectile) = world.ecs.query_one_mut::<&mut Projectile>(entity) else { return };
    projectile.offset = holder.rotation.inverse() * (own.position - holder.position);
    projectile.turn = (holder.rotation.inverse() * own.rotation).normalize();
    (projectile.state, projectile.met, projectile.joint) = (ProjectileState::Landed, id, joint);
    projectile.sticks &= may_stick;
    // It has a tick to burst in, however old it is.
    projectile.lifetime = projectile.lifetime.max(TICK_SECONDS);
    world.events.send(entity, Happening::Impact.event().with(met));
}

/// Has a projectile go on, go back or stop, by what its blow to a fighter has come to.
pub(crate) fn follow_through(world: &mut World, blow: &Blow, outcome: Outcome) {
    let Some(entity) = blow.weapon else { return };
    if let Outcome::Hit(_) | Outcome::Blocked(_) = outcome {
        return land(world, entity, blow.target, matches!(outcome, Outcome::Hit(_)));
    }
    let (target, shooter) = (world.id(blow.target), blow.by.filter(|&by| world.ecs.contains(by)));
    let home =
        shooter.map(|by| Vec3::from(world.world_transform(by).translation) + crate::view::CHEST);
    let Ok(projectile) = world.ecs.query_one_mut::<&mut Projectile>(entity) else { return };
    if outcome == Outcome::Parried {
        let (speed, fall) = (projectile.velocity.length(), projectile.gravity_scale * GRAVITY);
        let back = home.map(|home| crate::launching::velocity_to(home - blow.point, speed, fall));
        projectile.velocity = back.unwrap_or(-projectile.velocity);
        projectile.target = std::mem::replace(&mut projectile.by, target.clone());
    }
    projectile.met = target;
}

impl Combat {
    /// Moves every projectile on by a tick, and returns their blows.
    pub(crate) fn fly_projectiles(
        &mut self,
        world: &mut World,
        physics: &mut Physics,
    ) -> Vec<Blow> {
        let (all, mut blows) = (world.in_order::<&Projectile>(), Vec::new());
        let steps = {
            let Some(view) = self.view(world, physics).filter(|_| !all.is_empty()) else {
                return blows;
            };
            let bulk = LazyCell::new(|| view.largest_body());
            let step = |entity| {
                let mut projectile = world.ecs.get::<&mut Projectile>(entity).ok()?;
                let step =
                    (projectile.lifetime > 0.0).then(|| projectile.step(&view, entity, &|| *bulk));
                Some((entity, step, projectile.velocity * projectile.mass))
            };
            Vec::from_iter(all.into_iter().filter_map(step))
        };
        for (entity, step, impulse) in steps {
            let Some(step) = step else {
                world.despawn_leaving_remains(entity);
                continue;
            };
            if let Some((position, rotation)) = step.place {
                world.place(entity, position, rotation);
            }
            if let Some(solid) = step.bumped {
                let point = step.place.map(|place| place.0);
                // The nearest body above the solid takes it, if any does.
                world
                    .lineage(solid)
                    .any(|body| physics.apply_impulse(body, impulse, point).is_ok());
                land(world, entity, solid, true);
            }
            if step.has_burnt_down {
                world.events.send(entity, Happening::Impact.event());
            }
            blows.extend(step.blows);
        }
        blows
    }
}
