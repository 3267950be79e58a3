use mlua::{Lua, Table, Value};
use riposte_combat::{Answer, Gate};
use riposte_sim::Simulation;
use riposte_world::{FieldKind, Result, json};
use serde_json::Value as Json;

use super::on_entity;
use crate::{
    api::{Api, Module, with_sim},
    convert::{Handle, Name, ToJson, Vector, field_to_lua},
    vm::Meter,
};

/// What building a table of all fields costs, and rebuilding the rules, in instructions.
const WORK_PER_STATUS: usize = 1500;
const WORK_PER_DEFINITION: usize = 200_000;

pub(super) fn on_gate<R>(
    sim: &mut Simulation,
    handle: Handle,
    act: impl FnOnce(&mut Gate) -> Result<R>,
) -> Result<R> {
    on_entity(sim, handle, |sim, entity| sim.with_gate(entity, act)?)
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module = api.module(
        "combat",
        "Makes a `fighter` act, by the rules of combat. Nothing else changes its health or stamina.",
    )?;
    bind_actions(&mut module)?;
    super::blows::bind(&mut module)?;
    bind_vitals(&mut module)?;
    super::blows::describe(api);
    api.record(
        "FighterStatus",
        "How a fighter is. Changing it changes nothing.",
        &[
            ("health: number", "From 0 to `max_health`."),
            ("max_health: number", "Its `fighter`'s."),
            ("stamina: number", "From 0 to `max_stamina`."),
            ("max_stamina: number", "Its `fighter`'s, or else the balance's."),
            ("poise: number", "What is left of it."),
            (
                "effects: table<string, { stacks: integer, seconds: number }>",
                "Those that are on it, each with the time that it has left.",
            ),
            ("hunger: number", "From 100 to 0. It stays 100 with no `needs`."),
            ("thirst: number", "The same."),
            ("action?: string", "What is under way."),
            ("charge: number", "How far that is charged, from 0 to 1."),
            ("cooldowns: table<string, number>", "The seconds left of each."),
            ("weapon?: string", "The kind in its right hand."),
            ("target?: Entity", "What it is locked on to."),
            ("recovery: number", "The stamina that it regains a second now."),
            ("speed_factor: number", "What needs and modifiers do to its speed."),
            ("load: number", "What it carries, in kilograms."),
            ("capacity: number", "Above this it is overloaded."),
            ("is_alive: boolean", "Whether it has health."),
            ("is_attacking: boolean", "Whether it is in an attack or an execution."),
            ("is_guarding: boolean", "Whether its guard is up."),
            ("is_parrying: boolean", "Whether a `parry` window is open."),
            ("is_invulnerable: boolean", "Whether blows pass through it."),
            ("is_sprinting: boolean", "Whether it sprints."),
            ("is_aiming: boolean", "Whether it is in an action that `aims`."),
            ("is_climbing: boolean", "Whether it is on a ladder or a ledge."),
            ("is_safe: boolean", "Whether it is in a `safe_zone`."),
            ("can_riposte: boolean", "Whether an attack would be a riposte."),
        ],
    );
    api.record(
        "CombatEvent",
        "Something that has happened to a fighter. Each callback says which fields it has.",
        &[
            ("action: string", "An action's name."),
            ("cause: string", "Why."),
            ("amount: number", "Of health, stamina or a need."),
            ("other: Entity", "The other fighter."),
        ],
    );
    Ok(())
}

fn bind_actions(module: &mut Module) -> mlua::Result<()> {
    module.function(
        "act(fighter: Entity, action: string, direction?: Vec3): boolean, string?",
        "Asks for an action, and returns whether it started or else why not. One that is `busy` or on `cooldown` is buffered.",
        |sim, (handle, Name(name), direction): (_, _, Option<Vector>)| {
            Ok(match on_gate(sim, handle, |gate| gate.act(&name, direction.map(|it| it.0)))? {
                Answer::Buffered(reason) | Answer::Refused(reason) => (false, Some(reason)),
                _ => (true, None),
            })
        },
    )?;
    module.function(
        "hold(fighter: Entity, action: string, is_down: boolean)",
        "Holds or lets go of `sprint`, `guard` or `wind_up`. What is held starts whenever it can.",
        |sim, (handle, Name(name), is_down)| on_gate(sim, handle, |gate| gate.hold(&name, is_down)),
    )?;
    module.function(
        "move(fighter: Entity, direction: Vec3)",
        "Walks and turns it for this tick, as far as its action allows, and sets its graph's `pace`, `pace_ahead` and `pace_right`. A direction shorter than 1 is slower.",
        |sim, (handle, Vector(direction))| on_gate(sim, handle, |gate| { gate.steer(direction); gate.grab_what_is_ahead(); Ok(()) }),
    )?;
    module.function(
        "allow(fighter: Entity, action: string, is_allowed: boolean)",
        "Lets it start an action, or keeps it from that, as when it is out of arrows. It lasts through a revival and a save.",
        |sim, (handle, Name(name), is_allowed)| on_gate(sim, handle, |gate| gate.allow(&name, is_allowed)),
    )?;
    module.function(
        "aim(fighter: Entity, point: Vec3)",
        "Has it face a point, and shoot at that. It lasts for this tick, and through any action that is under way.",
        |sim, (handle, Vector(point))| on_gate(sim, handle, |gate| { gate.aim_at(point); Ok(()) }),
    )?;
    module.function(
        "climb(fighter: Entity, direction?: Vec3): boolean",
        "Has a `climber` take a ladder or a ledge in a direction, by default the one that it moves in or faces. Returns whether it has.",
        |sim, (handle, direction): (_, Option<Vector>)| on_gate(sim, handle, |gate| {
            if !gate.is_climber() {
                riposte_world::fail!("has no `climber` component");
            }
            Ok(gate.climb(direction.map(|it| it.0)))
        }),
    )?;
    module.function(
        "cancel(fighter: Entity)",
        "Ends what it is doing, holding and waiting to do, and lets go of a ladder or a ledge. A stagger goes on.",
        |sim, handle| {
            on_gate(sim, handle, |gate| {
                gate.cancel();
                Ok(())
            })
        },
    )?;
    module.function(
        "lock_on(fighter: Entity, target?: Entity): Entity?",
        "Locks on to a fighter in range, by default the nearest foe in sight, and returns it.",
        |sim, (handle, target): (_, Option<Handle>)| {
            on_gate(sim, handle, |gate| Ok(gate.lock_on(target.map(|it| it.0)).map(Handle)))
        },
    )?;
    module.function(
        "switch_target(fighter: Entity, direction: Vec3): Entity?",
        "Moves its lock to the next foe in sight that lies towards a direction from its target, and returns that. With none there, the lock stays.",
        |sim, (handle, Vector(direction))| on_gate(sim, handle, |gate| Ok(gate.switch_target(direction).map(Handle))),
    )?;
    module.function("lock_off(fighter: Entity)", "Lets go of its target.", |sim, handle| {
        on_gate(sim, handle, |gate| {
            gate.lock_off();
            Ok(())
        })
    })?;
    module.raw(
        "define_action(name: string, fields: table)",
        "Adds an action for all fighters, or changes one, as `[actions.NAME]` in the balance would. After a load, one that no script has defined again comes back from the save.",
        |lua, (Name(name), fields): (_, Table)| {
            Meter::spend(lua, WORK_PER_DEFINITION)?;
            let fields = if fields.is_empty() { serde_json::json!({}) } else { ToJson::new(lua).convert(&Value::Table(fields), 0)? };
            with_sim(lua, |sim| {
                if fields.to_string().len() > 4096 {
                    riposte_world::fail!("an action's fields are limited to 4 KiB");
                }
                sim.combat.define_action(&sim.assets, &name, fields)
            })
        },
    )?;
    module.raw(
        "weapon(kind: string): table",
        "A row of the weapon sheet. The columns that the engine does not use are in `extra`, as text.",
        |lua, Name(name)| to_lua(lua, &with_sim(lua, |sim| Ok(json::to_value(sim.combat.weapons(&sim.assets)?.get(&name)?)))?),
    )
}

pub(super) fn to_lua(lua: &Lua, value: &Json) -> mlua::Result<Value> {
    Meter::spend(lua, WORK_PER_STATUS)?;
    field_to_lua(lua, &FieldKind::Other, value)
}

fn bind_vitals(module: &mut Module) -> mlua::Result<()> {
    module.raw("status(fighter: Entity): FighterStatus", "How it is now.", |lua, handle| {
        let status = with_sim(lua, |sim| on_gate(sim, handle, |gate| Ok(gate.status())))?;
        let table = to_lua(lua, &serde_json::to_value(&status).map_err(mlua::Error::runtime)?)?;
        table.as_table().map(|it| it.raw_set("target", status.target.map(Handle))).transpose()?;
        Ok(table)
    })?;
    module.function(
        "hurt(fighter: Entity, damage: number, cause?: string, by?: Entity): number",
        "Harms it past guard, resistances and hooks, but not past armour or invulnerability. `cause` is `hazard` if left out. Returns the health that it lost.",
        |sim, (handle, damage, cause, by): (_, f64, Option<Name>, Option<Handle>)| {
            on_gate(sim, handle, |gate| gate.hurt(damage, cause.as_ref().map_or("hazard", |it| &it.0), by.map(|it| it.0)))
        },
    )?;
    module.function(
        "heal(fighter: Entity, health: number): number",
        "Gives the living health back, and returns how much.",
        |sim, (handle, health)| on_gate(sim, handle, |gate| gate.heal(health)),
    )?;
    module.function(
        "revive(fighter: Entity)",
        "Makes it as it was at its start, alive or dead. Its modifiers stay.",
        |sim, handle| {
            on_gate(sim, handle, |gate| {
                gate.revive();
                Ok(())
            })
        },
    )?;
    module.function(
        "spend(fighter: Entity, stamina: number, cause: string): boolean",
        "Takes stamina for something of the game's own, such as a jump, and restarts the recovery delay. Returns whether it had any.",
        |sim, (handle, cost, Name(cause))| on_gate(sim, handle, |gate| gate.spend(cost, &cause)),
    )?;
    module.function(
        "feed(fighter: Entity, food: number, water: number)",
        "Raises hunger and thirst towards 100.",
        |sim, (handle, food, water)| on_gate(sim, handle, |gate| gate.feed(food, water)),
    )?;
    module.function(
        "set_modifier(fighter: Entity, stat: string, name: string, factor: number?)",
        "Sets a named factor on `cost`, `recovery`, `speed`, `capacity`, `hunger`, `thirst`, `damage` or `damage_taken`. Those on one stat multiply, and nil takes one away.",
        |sim, (handle, Name(stat), Name(name), factor)| on_gate(sim, handle, |gate| gate.set_modifier(json::from_value(stat.into())?, &name, factor)),
    )
}
