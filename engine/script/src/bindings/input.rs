use riposte_world::{Error, Key, Result};

use crate::api::Api;

fn key(name: &str) -> Result<Key> {
    Key::named(name).ok_or_else(|| {
        Error::new(format!("no key is called `{name}`; there are {}", Key::NAMES.join(" ")))
    })
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module = api.module(
        "input",
        "The keyboard and mouse in this tick. Keys go by their place on a US keyboard.",
    )?;
    module.function(
        "key_down(key: Key): boolean",
        "Whether a key or button is held.",
        |stage, name: String| Ok(stage.input.is_down(key(&name)?)),
    )?;
    module.function(
        "key_pressed(key: Key): boolean",
        "Whether it went down since the last tick.",
        |stage, name: String| Ok(stage.input.was_pressed(key(&name)?)),
    )?;
    module.function(
        "key_released(key: Key): boolean",
        "Whether it went up since the last tick.",
        |stage, name: String| Ok(stage.input.was_released(key(&name)?)),
    )?;
    module.function(
        "mouse_motion(): number, number",
        "Pixels to the right and down since the last tick.",
        |stage, ()| Ok(<(f32, f32)>::from(stage.input.mouse_motion())),
    )?;
    module.function(
        "scroll(): number",
        "Notches of the wheel, away from the player, since the last tick.",
        |stage, ()| Ok(stage.input.scroll()),
    )
}
