//! The part of the `combat` module that makes blows and effects.

use glam::Vec3;
use mlua::{Lua, Table};
use riposte_combat::{Blow, Breakable, Fighter, Outcome};
use riposte_sim::Simulation;
use riposte_world::{Entity, Result, fail, hecs::Or};

use super::{combat::on_gate, on_entity, world::handles};
use crate::{
    api::{Api, Module, with_host, with_sim},
    convert::{Finite, Handle, Name, Vector},
    vm::Meter,
};

/// In instructions.
const WORK_PER_BLOW: usize = 2000;

const OPTIONS: [(&str, &str); 14] = [
    ("damage: number", "The blow's damage, before any guard, resistance or armour reduces it."),
    ("type?: string", "The type of damage, such as `fire`. It is `physical` if left out."),
    (
        "by?: Entity",
        "The attacker, who gets the credit for the blow. If it is a fighter, the blow does not hurt its team.",
    ),
    (
        "weapon?: Entity",
        "The weapon that strikes the blow, which `on_striking` and `on_struck` see as `blow.weapon`.",
    ),
    (
        "cause?: string",
        "The name that the blow has in the events that it causes. It is `strike` if left out.",
    ),
    (
        "part?: string",
        "The body part that is hit, as named by the `part` of one of the target's `hurtbox` components. It is `body` if left out.",
    ),
    ("point?: Vec3", "Where it lands. The target's position if left out."),
    (
        "direction?: Vec3",
        "The direction in which the blow travels, which matters for guarding and knockback. If left out, the blow comes from `by`. With neither, a guard can block it from any side.",
    ),
    (
        "guard_cost?: number",
        "The stamina that the target pays to block the blow. It equals `damage` if left out.",
    ),
    ("knockback?: number", "How far the blow pushes a target that it staggers, in metres."),
    ("inflicts?: string", "A status effect, such as `burning`, that the blow applies if it hits."),
    ("can_be_blocked?: boolean", "True if left out."),
    ("can_be_parried?: boolean", "True if left out."),
    ("can_stagger?: boolean", "True if left out."),
];

fn check_names(options: &Table) -> mlua::Result<()> {
    let known = OPTIONS.map(|(field, _)| field.split(['?', ':']).next().unwrap_or_default());
    let mut unknown = Vec::new();
    options.for_each(|name: String, _: mlua::Value| {
        unknown.extend(Some(name).filter(|name| !known.contains(&name.as_str())));
        Ok(())
    })?;
    match unknown.iter().min() {
        Some(name) => Err(mlua::Error::runtime(format!(
            "a blow has no `{name}`; it has {}",
            known.join(", ")
        ))),
        None => Ok(()),
    }
}

/// Where an entity that can take a blow is.
fn place_of_target(sim: &Simulation, entity: Entity) -> Result<Vec3> {
    if !sim.world.ecs.satisfies::<Or<&Fighter, &Breakable>>(entity) {
        fail!("has no `fighter` or `breakable` component");
    }
    Ok(sim.world.world_transform(entity).translation.into())
}

fn read_blow(lua: &Lua, (target, place): (Entity, Vec3), options: &Table) -> mlua::Result<Blow> {
    check_names(options)?;
    let Some(damage) = options.get::<Option<f64>>("damage")? else {
        return Err(mlua::Error::runtime("a blow needs its `damage`"));
    };
    let mut blow = Blow::new(target, damage);
    let entity = |name| options.get::<Option<Handle>>(name).map(|it| it.map(|it| it.0));
    let vector = |name| options.get::<Option<Vector>>(name).map(|it| it.map(|it| it.0));
    (blow.by, blow.weapon) = (entity("by")?, entity("weapon")?);
    let from = with_sim(lua, |sim| {
        let by = blow.by.filter(|&by| sim.world.ecs.contains(by));
        Ok(by.map(|by| Vec3::from(sim.world.world_transform(by).translation)))
    })?;
    blow.point = vector("point")?.unwrap_or(place);
    blow.direction = vector("direction")?
        .or(from.map(|from| place - from))
        .unwrap_or_default()
        .normalize_or_zero();
    blow.guard_cost = options.get::<Option<f64>>("guard_cost")?.unwrap_or(damage);
    blow.knockback = options.get::<Option<f32>>("knockback")?.unwrap_or(0.0).min(100.0);
    for (name, text) in [
        ("type", &mut blow.kind),
        ("cause", &mut blow.cause),
        ("part", &mut blow.part),
        ("inflicts", &mut blow.inflicts),
    ] {
        if let Some(Name(given)) = options.get(name)? {
            *text = (*given).into();
        }
    }
    for (name, flag) in [
        ("can_be_blocked", &mut blow.can_be_blocked),
        ("can_be_parried", &mut blow.can_be_parried),
        ("can_stagger", &mut blow.can_stagger),
    ] {
        *flag = options.get::<Option<bool>>(name)?.unwrap_or(true);
    }
    Ok(blow)
}

fn land(lua: &Lua, mut blow: Blow) -> mlua::Result<Outcome> {
    with_host(lua, |host| {
        host.review(&mut blow);
        Ok(())
    })?;
    with_sim(lua, |sim| sim.strike(blow))
}

fn blast(
    lua: &Lua,
    (Vector(middle), Finite(radius), options): (Vector, Finite, Table),
) -> mlua::Result<Table> {
    let blow = read_blow(lua, (Entity::DANGLING, middle), &options)?;
    let blows = with_sim(lua, |sim| {
        if !(0.0..=1000.0).contains(&radius) {
            fail!("a blast's radius is from 0 to 1000, not {radius}");
        }
        sim.combat.blast(&mut sim.world, &sim.physics, &sim.assets, &blow, radius)
    })?;
    Meter::spend(lua, WORK_PER_BLOW * (1 + blows.len()))?;
    let mut hit = Vec::new();
    for blow in blows {
        let target = blow.target;
        hit.extend(matches!(land(lua, blow)?, Outcome::Hit(_)).then_some(target));
    }
    handles(lua, hit)
}

pub(super) fn bind(module: &mut Module) -> mlua::Result<()> {
    module.raw(
        "strike(target: Entity, blow: StrikeOptions): string, number",
        "Lands a blow on a `fighter` or a `breakable` now, as a blade would. Returns the outcome, which is `hit`, `blocked`, `parried`, `dodged` or `missed`, and then the health that the target lost.",
        |lua, (target, options): (Handle, Table)| {
            let place = with_sim(lua, |sim| on_entity(sim, target, |sim, entity| place_of_target(sim, entity)))?;
            land(lua, read_blow(lua, (target.0, place), &options)?).map(Outcome::describe)
        },
    )?;
    module.raw(
        "blast(middle: Vec3, radius: number, blow: StrikeOptions): Entity[]",
        "Lands a blow on each `fighter` and `breakable` within `radius` of `middle`, unless a wall is in the way. The blows travel outwards from the middle. Returns the entities that were hit.",
        blast,
    )?;
    module.function(
        "stagger(fighter: Entity, reaction?: string, by?: Entity)",
        "Interrupts a fighter and makes it play a reaction, however much poise (resistance to staggering) it has. The reaction is `stagger` unless you name another, such as `reel`.",
        |sim, (handle, reaction, by): (_, Option<Name>, Option<Handle>)| {
            let reaction = reaction.as_ref().map_or("stagger", |it| &it.0);
            on_gate(sim, handle, |gate| gate.stagger(reaction, "script", by.map(|it| it.0)))
        },
    )?;
    module.function(
        "inflict(fighter: Entity, effect: string, by?: Entity): boolean",
        "Adds one stack of a status effect, such as `burning`, and restarts the effect's duration. Effects are built in or defined in `assets/balance.toml`. Returns false if the fighter is dead or immune, and otherwise true.",
        |sim, (handle, Name(name), by): (_, _, Option<Handle>)| on_gate(sim, handle, |gate| gate.inflict(&name, by.map(|it| it.0))),
    )?;
    module.function(
        "cure(fighter: Entity, effect?: string)",
        "Ends a status effect on a fighter, or all of its effects if you name none.",
        |sim, (handle, name): (_, Option<Name>)| {
            on_gate(sim, handle, |gate| gate.cure(name.as_ref().map(|it| &*it.0)))
        },
    )
}

pub(super) fn describe(api: &mut Api) {
    api.record("StrikeOptions", "What `combat.strike` and `combat.blast` take.", &OPTIONS);
    api.record(
        "Blow",
        "An attack that is about to land, as `on_striking` and `on_struck` get it. You can change its `damage`, but changes to other fields are ignored.",
        &[
            ("damage: number", "The blow's damage, before any guard, resistance or armour reduces it."),
            ("type: string", "The type of damage, such as `physical` or `fire`."),
            ("target: Entity", "The entity that the blow is about to hit."),
            ("by?: Entity", "The attacker, who gets the credit for the blow."),
            ("weapon?: Entity", "The weapon, projectile or hazard that strikes the blow."),
            ("cause: string", "The name of the action, status effect, projectile or hazard that made the blow, or the `cause` that was given to `combat.strike`."),
            ("part: string", "The body part that is hit. It is the `part` of the `hurtbox` that the blow meets, or else `body`."),
            ("point: Vec3", "Where it lands."),
            ("direction: Vec3", "The direction in which the blow travels. It may be a zero vector."),
        ],
    );
}
