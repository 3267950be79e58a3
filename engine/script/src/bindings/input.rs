use glam::Vec3;
use riposte_sim::{Request, Simulation};
use riposte_world::{Action, Camera, Key, Result, TICK_SECONDS, fail};

use crate::{
    api::{Api, Module},
    convert::{Finite, Name},
    vm::Args,
};

const MOST_KEYS: usize = 16;

fn action(args: &Args) -> Result<Action> {
    args.sim()?.actions.get(args.name(1)?)
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module = api.module(
        "input",
        "Reads the player's input in this tick. An action is a named input, such as `jump`. Prefer actions to keys, because actions work on a gamepad and can be rebound.",
    )?;
    module.quick("down(action: string): boolean", "Whether an action is held.", |args| {
        Ok(action(args)?.is_down().into())
    })?;
    module.quick(
        "pressed(action: string): boolean",
        "Whether the action has been pressed since the last tick.",
        |args| Ok(action(args)?.was_pressed().into()),
    )?;
    module.quick(
        "released(action: string): boolean",
        "Whether the action has been released since the last tick.",
        |args| Ok(action(args)?.released.into()),
    )?;
    module.quick(
        "amount(action: string): number",
        "Returns how far an action is pressed, from 0 to 1. Sticks and triggers can give values in between.",
        |args| Ok(action(args)?.amount.into()),
    )?;
    module.quick(
        "move(): Vec3",
        "Combines the four `move_` actions into a horizontal direction, with a length of at most 1. Forward is away from the camera.",
        |args| Ok(movement(&*args.sim()?).into()),
    )?;
    bind_rebinding(&mut module)?;
    module.function(
        "capture_cursor(captured: boolean)",
        "With true, hides the cursor and keeps it in the window, so that the mouse turns the camera. The cursor is free while a menu is open or the game is paused.",
        |sim, captured| {
            sim.captures_cursor = captured;
            Ok(())
        },
    )?;
    module.function(
        "rumble(seconds: number, heavy: number, light?: number)",
        "Shakes the gamepad that is in use, replacing any earlier rumble. `heavy` and `light` are the strengths of its two motors, from 0 to 1. If left out, `light` is the same as `heavy`.",
        |sim, (Finite(seconds), Finite(heavy), light): (_, _, Option<Finite>)| {
            let motors = [heavy, light.map_or(heavy, |it| it.0)].map(|it| it.clamp(0.0, 1.0));
            sim.rumble = (motors, sim.ticks.saturating_add((seconds / TICK_SECONDS).round() as u64));
            Ok(())
        },
    )?;
    bind_keys(&mut module)
}

fn movement(sim: &Simulation) -> Vec3 {
    let wish = sim.actions.direction(["move_left", "move_right", "move_back", "move_forward"]);
    // A camera's right side stays level even when it looks straight down.
    let right = Camera::view(&sim.world).map_or(Vec3::X, |(eye, _)| eye.rotation * Vec3::X);
    let right = right.with_y(0.0).normalize_or(Vec3::X);
    right * wish.x + Vec3::Y.cross(right) * wish.y
}

fn bind_rebinding(module: &mut Module) -> mlua::Result<()> {
    module.function("actions(): string[]", "Every action's name, sorted.", |sim, ()| {
        Ok(sim.actions.names().map(str::to_owned).collect::<Vec<_>>())
    })?;
    module.function(
        "keys(action: string): Key[]",
        "The keys that an action is bound to.",
        |sim, Name(name)| {
            Ok(sim.actions.keys(&name)?.iter().map(|key| key.name()).collect::<Vec<_>>())
        },
    )?;
    module.function(
        "label(action: string): string",
        "Returns the name of an action's key or button, to show to the player. The name suits the device that was used last, and the player's keyboard layout or make of gamepad.",
        |sim, Name(name)| sim.actions.label(&name),
    )?;
    module.function(
        "set_toggle(action: string, toggles: boolean)",
        "Has one press turn an action on and the next turn it off, for players who would rather not hold a key.",
        |sim, (Name(name), toggles)| sim.actions.set_toggle(&name, toggles),
    )?;
    module.function(
        "bind(action: string, keys: Key[]?)",
        "Binds an action to other keys, or to its default keys if `keys` is nil. The choice is kept for the next time the game runs.",
        |sim, (Name(name), keys): (_, Option<Vec<Name>>)| {
            let keys = keys.map(|keys| keys.iter().map(|key| key.0.parse()).collect::<Result<Vec<Key>>>()).transpose()?;
            if keys.as_ref().is_some_and(|keys| keys.len() > MOST_KEYS) {
                fail!("an action is limited to {MOST_KEYS} keys");
            }
            sim.actions.rebind(&name, keys)?;
            if !sim.requests.contains(&Request::KeepKeys) {
                sim.requests.push(Request::KeepKeys);
            }
            Ok(())
        },
    )?;
    module.function("any_key(): Key?", "A key that went down since the last tick.", |sim, ()| {
        Ok(sim.input.any_pressed().map(Key::name))
    })
}

fn bind_keys(module: &mut Module) -> mlua::Result<()> {
    module.function(
        "key_down(key: Key): boolean",
        "Whether a key or button is held. Keys go by their place on a US keyboard.",
        |sim, Name(name)| Ok(sim.input.is_down(name.parse()?)),
    )?;
    module.function(
        "key_pressed(key: Key): boolean",
        "Whether the key or button has been pressed since the last tick.",
        |sim, Name(name)| Ok(sim.input.was_pressed(name.parse()?)),
    )?;
    module.function(
        "key_released(key: Key): boolean",
        "Whether the key or button has been released since the last tick.",
        |sim, Name(name)| Ok(sim.input.was_released(name.parse()?)),
    )?;
    module.function(
        "mouse_motion(): number, number",
        "Returns how many pixels the mouse has moved since the last tick: first to the right, and then down.",
        |sim, ()| Ok(<(f32, f32)>::from(sim.input.mouse_motion())),
    )?;
    module.function(
        "scroll(): number",
        "Returns how many notches the mouse wheel has turned since the last tick. Away from the player is positive.",
        |sim, ()| Ok(sim.input.scroll()),
    )
}
