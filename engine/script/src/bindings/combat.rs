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
        "Controls entities that have a `fighter` component, by the rules of combat. This is the only way to change a fighter's current health or stamina.",
    )?;
    bind_actions(&mut module)?;
    super::blows::bind(&mut module)?;
    bind_vitals(&mut module)?;
    super::blows::describe(api);
    api.record(
        "FighterStatus",
        "A copy of a fighter's current state, from `combat.status`. Changing this table does not change the fighter.",
        &[
            ("health: number", "From 0 to `max_health`."),
            ("max_health: number", "The `max_health` of the entity's `fighter` component."),
            ("stamina: number", "From 0 to `max_stamina`."),
            ("max_stamina: number", "The `max_stamina` of the entity's `fighter` component or, if that is 0, the maximum from the game's balance settings."),
            ("poise: number", "How much poise the fighter has left. A blow that takes at least this much health staggers it."),
            (
                "effects: table<string, { stacks: integer, seconds: number }>",
                "The status effects on the fighter, by name. Each has its number of stacks and the seconds that it has left.",
            ),
            ("hunger: number", "The hunger level, which falls from 100 (fed) to 0 (starving). It stays at 100 without a `needs` component."),
            ("thirst: number", "The thirst level, which falls from 100 (not thirsty) to 0 (parched). It stays at 100 without a `needs` component."),
            ("action?: string", "The name of the action that the fighter is doing, if any."),
            ("charge: number", "How far the current action is charged, from 0 to 1."),
            ("cooldowns: table<string, number>", "The seconds of cooldown that each action has left, by the action's name."),
            ("weapon?: string", "The kind of weapon in the fighter's right hand."),
            ("target?: Entity", "What it is locked on to."),
            ("recovery: number", "How much stamina the fighter is now regaining each second."),
            ("speed_factor: number", "The factor by which hunger, thirst and modifiers multiply the fighter's speed."),
            ("load: number", "What it carries, in kilograms."),
            ("capacity: number", "How many kilograms the fighter can carry before it is overloaded."),
            ("is_alive: boolean", "Whether it has health."),
            ("is_attacking: boolean", "Whether the fighter is doing an attack, or an action of the kind `execution`, such as a riposte."),
            ("is_guarding: boolean", "Whether its guard is up."),
            ("is_parrying: boolean", "Whether the fighter's animation is in a `parry` window, during which it parries attacks."),
            ("is_invulnerable: boolean", "Whether blows pass through it."),
            ("is_sprinting: boolean", "Whether it sprints."),
            ("is_aiming: boolean", "Whether the fighter is doing an action that has `aims = true`."),
            ("is_climbing: boolean", "Whether it is on a ladder or a ledge."),
            ("is_safe: boolean", "Whether it is in a `safe_zone`."),
            ("can_riposte: boolean", "Whether an attack now would be a riposte, which is the strong counter-attack that follows a parry."),
        ],
    );
    api.record(
        "CombatEvent",
        "Something that has happened to a fighter. Each callback says which fields it has.",
        &[
            ("action: string", "The name of the action that the event is about."),
            ("cause: string", "The reason for the event. Each callback says what it holds."),
            ("amount: number", "A quantity, such as of health, stamina, hunger or thirst. Each callback says what it measures."),
            ("other: Entity", "The other entity involved, which is usually a fighter."),
        ],
    );
    Ok(())
}

fn bind_actions(module: &mut Module) -> mlua::Result<()> {
    module.function(
        "act(fighter: Entity, action: string, direction?: Vec3): boolean, string?",
        "Asks a fighter to do an action, such as `attack` or `roll`. Returns true if the action started, or else false and the reason. If the reason is `busy` or `cooldown`, the request is kept for a moment, and the action starts if it becomes possible.",
        |sim, (handle, Name(name), direction): (_, _, Option<Vector>)| {
            Ok(match on_gate(sim, handle, |gate| gate.act(&name, direction.map(|it| it.0)))? {
                Answer::Buffered(reason) | Answer::Refused(reason) => (false, Some(reason)),
                _ => (true, None),
            })
        },
    )?;
    module.function(
        "hold(fighter: Entity, action: string, is_down: boolean)",
        "Holds or releases an action that lasts while a button is down, such as `sprint`, `guard` or `wind_up`. A held action starts whenever it can.",
        |sim, (handle, Name(name), is_down)| on_gate(sim, handle, |gate| gate.hold(&name, is_down)),
    )?;
    module.function(
        "move(fighter: Entity, direction: Vec3)",
        "Walks and turns a fighter for this tick, as far as its current action allows. A direction shorter than 1 moves it more slowly, and a `climber` takes hold of a ladder or a ledge ahead. Also sets `pace`, `pace_ahead` and `pace_right` in its animation graph.",
        |sim, (handle, Vector(direction))| on_gate(sim, handle, |gate| { gate.steer(direction); gate.grab_what_is_ahead(); Ok(()) }),
    )?;
    module.function(
        "allow(fighter: Entity, action: string, is_allowed: boolean)",
        "Allows or forbids an action for a fighter, for example to stop it shooting when it has no arrows. The setting is kept in saved games, and after `combat.revive`.",
        |sim, (handle, Name(name), is_allowed)| on_gate(sim, handle, |gate| gate.allow(&name, is_allowed)),
    )?;
    module.function(
        "aim(fighter: Entity, point: Vec3)",
        "Makes a fighter face a point and aim its shots there. The aim lasts for this tick, and until the end of any action that is under way.",
        |sim, (handle, Vector(point))| on_gate(sim, handle, |gate| { gate.aim_at(point); Ok(()) }),
    )?;
    module.function(
        "climb(fighter: Entity, direction?: Vec3): boolean",
        "Makes a fighter with a `climber` component grab a ladder or a ledge in a direction, and returns whether it did. The default direction is the way that the fighter is moving or facing.",
        |sim, (handle, direction): (_, Option<Vector>)| on_gate(sim, handle, |gate| {
            if !gate.is_climber() {
                riposte_world::fail!("has no `climber` component");
            }
            Ok(gate.climb(direction.map(|it| it.0)))
        }),
    )?;
    module.function(
        "cancel(fighter: Entity)",
        "Ends a fighter's current, held and waiting actions, and makes it let go of a ladder or a ledge. A stagger is not cancelled.",
        |sim, handle| {
            on_gate(sim, handle, |gate| {
                gate.cancel();
                Ok(())
            })
        },
    )?;
    module.function(
        "lock_on(fighter: Entity, target?: Entity): Entity?",
        "Locks a fighter on to `target`, or on to the nearest foe in sight if that is left out. Returns the target, or nil if there is none in range.",
        |sim, (handle, target): (_, Option<Handle>)| {
            on_gate(sim, handle, |gate| Ok(gate.lock_on(target.map(|it| it.0)).map(Handle)))
        },
    )?;
    module.function(
        "switch_target(fighter: Entity, direction: Vec3): Entity?",
        "Moves a fighter's lock-on to the next foe in sight that lies in `direction` from its current target, and returns that foe. If there is none, the lock-on stays where it is.",
        |sim, (handle, Vector(direction))| on_gate(sim, handle, |gate| Ok(gate.switch_target(direction).map(Handle))),
    )?;
    module.function("lock_off(fighter: Entity)", "Ends a fighter's lock-on.", |sim, handle| {
        on_gate(sim, handle, |gate| {
            gate.lock_off();
            Ok(())
        })
    })?;
    module.raw(
        "define_action(name: string, fields: table)",
        "Adds or changes an action for all fighters, as `[actions.NAME]` in `assets/balance.toml` would. After a load, an action that no script has defined again is restored from the saved game.",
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
        "Returns a weapon's row of `assets/weapons.csv`. The columns that the engine does not use are in the row's `extra` field, as text.",
        |lua, Name(name)| to_lua(lua, &with_sim(lua, |sim| Ok(json::to_value(sim.combat.weapons(&sim.assets)?.get(&name)?)))?),
    )
}

pub(super) fn to_lua(lua: &Lua, value: &Json) -> mlua::Result<Value> {
    Meter::spend(lua, WORK_PER_STATUS)?;
    field_to_lua(lua, &FieldKind::Other, value)
}

fn bind_vitals(module: &mut Module) -> mlua::Result<()> {
    module.raw(
        "status(fighter: Entity): FighterStatus",
        "Returns a fighter's current health, stamina, action and other state.",
        |lua, handle| {
            let status = with_sim(lua, |sim| on_gate(sim, handle, |gate| Ok(gate.status())))?;
            let table = to_lua(lua, &serde_json::to_value(&status).map_err(mlua::Error::runtime)?)?;
            table
                .as_table()
                .map(|it| it.raw_set("target", status.target.map(Handle)))
                .transpose()?;
            Ok(table)
        },
    )?;
    module.function(
        "hurt(fighter: Entity, damage: number, cause?: string, by?: Entity): number",
        "Damages a fighter, and returns the health that it lost. Guards, resistances, `on_striking` and `on_struck` are skipped, but armour and invulnerability still apply. `cause` is `hazard` if left out.",
        |sim, (handle, damage, cause, by): (_, f64, Option<Name>, Option<Handle>)| {
            on_gate(sim, handle, |gate| gate.hurt(damage, cause.as_ref().map_or("hazard", |it| &it.0), by.map(|it| it.0)))
        },
    )?;
    module.function(
        "heal(fighter: Entity, health: number): number",
        "Restores a fighter's health, and returns how much it gained. A dead fighter gains none.",
        |sim, (handle, health)| on_gate(sim, handle, |gate| gate.heal(health)),
    )?;
    module.function(
        "revive(fighter: Entity)",
        "Resets a fighter to its starting state, with full health and stamina, whether it is alive or dead. Its modifiers from `combat.set_modifier` are kept.",
        |sim, handle| {
            on_gate(sim, handle, |gate| {
                gate.revive();
                Ok(())
            })
        },
    )?;
    module.function(
        "spend(fighter: Entity, stamina: number, cause: string): boolean",
        "Takes stamina from a fighter for a move of your own, such as a jump, and restarts the delay before stamina recovers. Returns whether the fighter had any stamina to spend.",
        |sim, (handle, cost, Name(cause))| on_gate(sim, handle, |gate| gate.spend(cost, &cause)),
    )?;
    module.function(
        "feed(fighter: Entity, food: number, water: number)",
        "Adds `food` to a fighter's hunger level and `water` to its thirst level. Each goes up to 100, which means fully satisfied.",
        |sim, (handle, food, water)| on_gate(sim, handle, |gate| gate.feed(food, water)),
    )?;
    module.function(
        "set_modifier(fighter: Entity, stat: string, name: string, factor: number?)",
        "Multiplies one of a fighter's stats by `factor`: `cost`, `recovery`, `speed`, `capacity`, `hunger`, `thirst`, `damage` or `damage_taken`. Modifiers with different names on one stat multiply together. A `factor` of nil removes the modifier with this name.",
        |sim, (handle, Name(stat), Name(name), factor)| on_gate(sim, handle, |gate| gate.set_modifier(json::from_value(stat.into())?, &name, factor)),
    )
}
