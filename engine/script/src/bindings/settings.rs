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
        "One of the player's settings. It is `usual` if there is none, or if that is of another type.",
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
        "Keeps a setting for later runs, apart from saved games. With nil, it is forgotten.",
        keep,
    )?;
    module.function(
        "set_quality(quality: \"low\"|\"medium\"|\"high\"|nil)",
        "Chooses how much the picture may cost or, with nil, leaves that to the engine. `--quality` and the editor overrule it.",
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
        "Has frames wait for the display, as they do at first, or lets them tear. The editor ignores it.",
        |sim, vsync| {
            sim.display.vsync = vsync;
            Ok(())
        },
    )?;
    module.function(
        "set_frame_cap(frames_a_second: number|nil)",
        "Draws no more often than this, which is from 10 to 1,000, or with nil as often as it can. The editor ignores it.",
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
        "Lowers the render scale by up to a half while the GPU cannot draw this often, which is from 10 to 1,000. With nil, the scale stays as it is set. The editor ignores it.",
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
