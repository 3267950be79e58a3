//! Shows a blow to the scripts of its attacker and its target before it lands.

use mlua::{Lua, Table, Value};
use riposte_combat::Blow;
use riposte_world::{Result, fail};

use super::{Host, from_lua};
use crate::convert::{Handle, Vector};

/// A hook may strike in turn, as thorns do. Two that answer each other must come to an end.
const DEEPEST: u8 = 8;

fn to_lua(lua: &Lua, blow: &Blow) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    table.raw_set("target", Handle(blow.target))?;
    table.raw_set("by", blow.by.map(Handle))?;
    table.raw_set("weapon", blow.weapon.map(Handle))?;
    table.raw_set("cause", &*blow.cause)?;
    table.raw_set("type", &*blow.kind)?;
    table.raw_set("part", &*blow.part)?;
    table.raw_set("point", Vector(blow.point))?;
    table.raw_set("direction", Vector(blow.direction))?;
    table.raw_set("damage", blow.damage)?;
    Ok(table)
}

fn damage_in(table: &Table, hook: &str) -> Result<f64> {
    match table.raw_get("damage") {
        Ok(damage) if (0.0..=1e7).contains(&damage) => Ok(damage),
        _ => fail!("`{hook}` must leave `blow.damage` a number from 0 to 10000000"),
    }
}

impl Host {
    /// A hook that fails stops its script, and leaves the blow as it was.
    pub(crate) fn review(&self, blow: &mut Blow) {
        for (entity, name) in [(blow.by, "on_striking"), (Some(blow.target), "on_struck")] {
            let instance = entity.and_then(|entity| self.instance(entity));
            let Some(instance) = instance.filter(|it| {
                !blow.is_cancelled()
                    && it.has_started.get()
                    && it.owner.is_awake(&self.sim.borrow())
            }) else {
                continue;
            };
            let Some(hook) = self.callback(&instance, name) else { continue };
            let depth = self.hook_depth.replace(self.hook_depth.get() + 1);
            let answer = self.run_as(&instance.owner, || {
                if depth >= DEEPEST {
                    fail!("`{name}` has led to more than {DEEPEST} blows, one within another");
                }
                let table = to_lua(&self.lua(), blow).map_err(from_lua)?;
                match self.caller.call(&hook, (&instance.state, &table))? {
                    Value::Boolean(false) => Ok(None),
                    _ => damage_in(&table, name).map(Some),
                }
            });
            self.hook_depth.set(depth);
            match answer {
                Some(Some(damage)) => blow.change_damage(damage, name),
                Some(None) => blow.cancel(name),
                None => {}
            }
        }
    }
}
