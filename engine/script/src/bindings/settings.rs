//! The player's settings, and how the game is shown.

use mlua::Value;
use riposte_sim::{Request, Simulation};
use riposte_world::{FieldKind, Result, fail};
use serde_json::Value as Json;

use crate::{
    api::{Module, with_sim},
    convert::{Name, field_to_lua, short_text},
};

const MOST_SETTINGS: usize = 1000;
const QUALITIES: [&str; 3] = ["low", "medium", "high"];

fn plain(value: &Value) -> Result<Option<Json>> {
    Ok(Some(match value {
        Value::Nil => return Ok(None),
        Value::Boolean(flag) => (*flag).into(),
        Value::Integer(whole) => (*whole).into(),
        Value::Number(number) if number.is_finite() => (*number).into(),
        Value::String(text) => short_text(&text.as_bytes())?.into(),
        _ => fail!("a setting is a boolean, a finite number or a short string"),
    }))
}

fn keep(sim: &mut Simulation, (Name(name), value): (Name, Value)) -> Result<()> {
    let (settings, value) = (&mut sim.settings, plain(&value)?);
    if settings.get(&name) == value.as_ref() {
        return Ok(());
    } else if settings.len() >= MOST_SETTINGS && !settings.contains_key(&name) {
        fail!("a game is limited to {MOST_SETTINGS} settings");
    }
    match value {
        Some(value) => settings.insert(name, value),
        None => settings.remove(&name),
    };
    if !sim.requests.contains(&Request::KeepSettings) {
        sim.requests.push(Request::KeepSettings);
    }
    Ok(())
}

fn frame_rate(rate: Option<f64>) -> Result<Option<f32>> {
    if let Some(rate) = rate.filter(|rate| !(10.0..=1000.0).contains(rate)) {
        fail!("expected from 10 to 1,000 frames a second, or nil, not {rate}");
    }
    Ok(rate.map(|rate| rate as f32))
}

pub(super) fn bind(module: &mut Module) -> mlua::Result<()> {
    module.raw(
        "setting(name: string, usual?: any): any",
        "Returns one of the player's settings. Returns the default, `usual`, if the setting has no value or its value is of a different type from `usual`.",
        |lua, (Name(name), usual): (Name, Value)| {
            let kept = with_sim(lua, |sim| Ok(sim.settings.get(&name).cloned()))?;
            let kind = |value: &Json| std::mem::discriminant(value);
            let wanted = plain(&usual).ok().flatten();
            kept.filter(|kept| wanted.is_none_or(|it| kind(&it) == kind(kept)))
                .map_or(Ok(usual), |kept| field_to_lua(lua, &FieldKind::Other, &kept))
        },
    )?;
    module.function(
        "set_setting(name: string, value: boolean|number|string|nil)",
        "Stores one of the player's settings for later runs, separately from saved games. A `value` of nil removes the setting.",
        keep,
    )?;
    module.function(
        "set_quality(quality: \"low\"|\"medium\"|\"high\"|nil)",
        "Sets the graphics quality, or lets the engine choose if `quality` is nil. The `--quality` flag and the editor override this.",
        |sim, quality: Option<Name>| {
            let known = |Name(name): Name| match QUALITIES.into_iter().find(|it| *it == name) {
                None => fail!("expected low, medium or high, not `{name}`"),
                Some(quality) => Ok(quality),
            };
            quality.map(known).transpose().map(|quality| sim.display.quality = quality)
        },
    )?;
    module.function(
        "set_vsync(vsync: boolean)",
        "Turns vsync on or off. It starts on, so frames wait for the display, and without it the picture may tear. The editor ignores this setting.",
        |sim, vsync| {
            sim.display.vsync = vsync;
            Ok(())
        },
    )?;
    module.function(
        "set_frame_cap(frames_a_second: number|nil)",
        "Limits the frame rate to a number from 10 to 1,000, or removes the limit if you pass nil. The editor ignores this setting.",
        |sim, cap| frame_rate(cap).map(|cap| sim.display.frame_cap = cap),
    )?;
    module.function(
        "set_render_scale(scale: number)",
        "Draws the world at a share of the window's width and height, from 0.25 to 1, and enlarges it. The interface stays sharp. The editor ignores it.",
        |sim, scale: f64| {
            if !(0.25..=1.0).contains(&scale) {
                fail!("expected a scale from 0.25 to 1, not {scale}");
            }
            sim.display.render_scale = scale as f32;
            Ok(())
        },
    )?;
    module.function(
        "set_dynamic_scale(frames_a_second: number|nil)",
        "Lowers the render scale by up to a half whenever the GPU cannot reach this frame rate, which is from 10 to 1,000. With nil, the scale stays as `game.set_render_scale` set it. The editor ignores this setting.",
        |sim, rate| frame_rate(rate).map(|rate| sim.display.dynamic_scale = rate),
    )?;
    module.function(
        "set_low_latency(low: boolean)",
        "Finishes each frame before it reads the input for the next. That shows input sooner, and may lower the frame rate. The editor ignores it.",
        |sim, is_low| {
            sim.display.low_latency = is_low;
            Ok(())
        },
    )?;
    module.function(
        "set_fullscreen(fullscreen: boolean)",
        "Has the game's window fill the screen, or not. The editor ignores it.",
        |sim, is_fullscreen| {
            sim.display.is_fullscreen = is_fullscreen;
            Ok(())
        },
    )
}
