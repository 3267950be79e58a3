//! The `test` module, which only `riposte test` shows to scripts.

use mlua::{Either, Function, Lua, Table, Value};
use riposte_world::{Entity, Error, Result, Widget, World, fail};

use crate::{
    api::{Api, EntryKind, with_host},
    convert::{Finite, Handle, Name},
    host::Host,
    stdlib::engine_code,
    vm::callback,
};

const MODULE: &str = "test";
const OWN: &str = "the test module's own";

/// Returns the list that `test` adds to, of tables with a `name` and a `body`.
pub(crate) fn install_testing(lua: &Lua) -> mlua::Result<Table> {
    let own: Table = lua.named_registry_value(OWN)?;
    lua.globals().set(MODULE, lua.named_registry_value::<Table>(MODULE)?)?;
    Host::of(lua)?.witness.replace(Some(own.get("witness")?));
    own.get("declared")
}

fn hold_action(lua: &Lua, (Name(action), amount): (Name, Option<Finite>)) -> mlua::Result<()> {
    with_host(lua, |host| {
        host.sim.borrow().actions.get(&action)?;
        host.pretended_input.borrow_mut().set_action(&action, amount.map_or(1.0, |it| it.0));
        Ok(())
    })
}

fn hold_key(lua: &Lua, (Name(key), down): (Name, bool)) -> mlua::Result<()> {
    with_host(lua, |host| key.parse().map(|key| host.pretended_input.borrow_mut().set(key, down)))
}

fn clickable(world: &World, widget: Either<Handle, Name>) -> Result<Entity> {
    let mut choices = Widget::choices(world).into_iter();
    match widget {
        Either::Left(handle) if choices.any(|it| it == handle.0) => Ok(handle.0),
        Either::Left(_) => fail!("the player could not click that widget"),
        Either::Right(Name(text)) => choices
            .find(|&it| {
                world.ecs.get::<&Widget>(it).is_ok_and(|widget| {
                    widget.text == text || riposte_ui::plain_text(&widget) == text
                })
            })
            .ok_or_else(|| {
                Error::new(format!("nothing that the player could click says `{text}`"))
            }),
    }
}

fn point_at(
    lua: &Lua,
    (widget, Finite(across)): (Option<Either<Handle, Name>>, Finite),
) -> mlua::Result<()> {
    with_host(lua, |host| {
        let world = &host.sim.borrow().world;
        let id =
            widget.map(|widget| clickable(world, widget)).transpose()?.and_then(|it| world.id(it));
        host.pretended_input.borrow_mut().point_at(id.map(|id| (id, across)));
        Ok(())
    })
}

#[rustfmt::skip]
const WRITTEN_IN_LUA: &[(&str, &str)] = &[
    ("load_scene(path: string)", "Changes to a scene, in one tick. Its scripts have started when this returns."),
    ("step(ticks?: integer)", "Runs the game for some ticks, or one. `wait` does the same in seconds."),
    ("tap(action: string)", "Holds an action for one tick, and lets go for one."),
    ("tap_key(key: Key)", "Holds a key for one tick, and lets go for one."),
    ("click(widget: Entity|string, across?: number)", "Clicks a button or a slider, given as an entity or by its text, which takes two ticks. `across` is how far across the widget to click, and is 0.5 (the middle) if left out."),
    ("await(event: string, entity?: Entity, seconds?: number): Event", "Returns the earliest event with this name, on `entity` if given, that has come since the scene was loaded and that no `await` has returned yet. If there is none, it runs the game until there is. The test fails after `seconds`, which is 10 if left out."),
    ("equal(actual: any, expected: any)", "Fails unless two values are equal. Tables are compared by their contents."),
    ("near(actual: number|Vec3|Quat, expected: number|Vec3|Quat, tolerance?: number)", "Fails unless two values differ by at most `tolerance`, which is 0.001 if left out."),
    ("fails(action: fun(), text?: string)", "Fails unless `action` throws an error. If you give `text`, the error's message must contain it."),
];

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let lua = api.lua;
    let own: Table =
        engine_code(lua, include_str!("testing.lua"))?.call(lua.create_table_from([
            ("show", crate::stdlib::show(lua)?),
            ("action", callback(lua, hold_action)?),
            ("key", callback(lua, hold_key)?),
            ("point_at", callback(lua, point_at)?),
        ])?)?;
    let mut module = api.module(
        MODULE,
        "Functions for writing tests, which exist only in files named `*_test.lua`. Each test gets a new game with no entities.",
    )?;
    module.describe(EntryKind::Call, "(name: string, body: fun())", "Declares a test.");
    module.raw(
        "press(action: string, amount?: number)",
        "Holds an action from the next tick on.",
        hold_action,
    )?;
    module.raw(
        "release(action: string)",
        "Releases an action that `test.press` is holding.",
        |lua, action| hold_action(lua, (action, Some(Finite(0.0)))),
    )?;
    module.raw("press_key(key: Key)", "Holds a key from the next tick on.", |lua, key| {
        hold_key(lua, (key, true))
    })?;
    module.raw(
        "release_key(key: Key)",
        "Releases a key that `test.press_key` is holding.",
        |lua, key| hold_key(lua, (key, false)),
    )?;
    module.raw(
        "move_mouse(right: number, down: number)",
        "Moves the mouse in the next tick, by pixels.",
        |lua, (Finite(x), Finite(y))| {
            with_host(lua, |host| {
                host.pretended_input.borrow_mut().move_mouse([x, y].into());
                Ok(())
            })
        },
    )?;
    module.raw(
        "submit(text: string)",
        "Types into the focused field and confirms it, in the next tick.",
        |lua, crate::convert::Typed(text)| {
            with_host(lua, |host| {
                if Widget::focused_field(&host.sim.borrow().world).is_none() {
                    fail!("no field has the focus; click one first");
                }
                host.pretended_input.borrow_mut().submit(text);
                Ok(())
            })
        },
    )?;
    for &(signature, doc) in WRITTEN_IN_LUA {
        module.given(signature, doc, own.get(signature.split('(').next())?)?;
    }
    module.table.set_metatable(Some(
        lua.create_table_from([("__call", own.get::<Function>("declare")?)])?,
    ))?;
    lua.set_named_registry_value(MODULE, &module.table)?;
    lua.set_named_registry_value(OWN, own)?;
    lua.globals().set(MODULE, Value::Nil)
}
