//! Lines, shapes and text, for seeing what a script does.

use glam::{Affine3A, Quat, Vec3};
use mlua::{Either, Lua, Table};
use riposte_sim::Figure;
use riposte_world::{Bounds, Color, TICKS_PER_SECOND, circle};

use crate::{
    api::{Api, with_sim},
    convert::{Finite, Name, Options, Rotation, Vector},
    vm::Meter,
};

const USUAL_COLOR: Color = Color([1.0, 0.85, 0.2]);
const LONGEST_TEXT: usize = 500;
const SIDES: usize = 24;

fn add(lua: &Lua, figure: Figure, options: &Options) -> mlua::Result<()> {
    Meter::spend(lua, 200)?;
    let color = match options.get("color")? {
        None => USUAL_COLOR,
        Some(Either::Left(Vector(color))) => Color(color.clamp(Vec3::ZERO, Vec3::ONE).into()),
        Some(Either::Right(Name(text))) => Color::from_hex(&text).ok_or_else(|| {
            mlua::Error::runtime(format!("`{text}` is no colour such as #ff8800"))
        })?,
    };
    let seconds = options.get("seconds")?.map_or(0.0, |Finite(it)| it);
    let ticks = (seconds * TICKS_PER_SECOND as f32).round() as u64;
    with_sim(lua, |sim| {
        sim.drawing.add(figure, color, ticks.saturating_sub(1));
        Ok(())
    })
}

fn style(options: Option<Table>) -> mlua::Result<Options> {
    Options::new(options, &["color", "seconds"])
}

fn add_lines(
    lua: &Lua,
    lines: impl IntoIterator<Item = [Vec3; 2]>,
    options: Option<Table>,
) -> mlua::Result<()> {
    add(lua, Figure::Lines(lines.into_iter().collect()), &style(options)?)
}

fn arrow(from: Vec3, to: Vec3) -> impl Iterator<Item = [Vec3; 2]> {
    let (way, head) = ((to - from).normalize_or(Vec3::Y), (from.distance(to) / 4.0).min(0.25));
    let (across, up) = way.any_orthonormal_pair();
    let barbs = [across, -across, up, -up].map(|side| [to, to + (side * 0.4 - way) * head]);
    barbs.into_iter().chain([[from, to]])
}

fn sphere(middle: Vec3, radius: f32) -> impl Iterator<Item = [Vec3; 2]> {
    Vec3::AXES.into_iter().flat_map(move |axis| circle(middle, axis, radius, SIDES))
}

fn capsule(from: Vec3, to: Vec3, radius: f32) -> impl Iterator<Item = [Vec3; 2]> {
    let (across, up) = (to - from).normalize_or(Vec3::Y).any_orthonormal_pair();
    let sides = [across, -across, up, -up].map(|side| [from + side * radius, to + side * radius]);
    sphere(from, radius).chain(sphere(to, radius)).chain(sides)
}

fn draw_box(
    lua: &Lua,
    (Vector(middle), Vector(size), options): (Vector, Vector, Option<Table>),
) -> mlua::Result<()> {
    let options = Options::new(options, &["color", "seconds", "rotation"])?;
    let turn = options.get("rotation")?.map_or(Quat::IDENTITY, |Rotation(it)| it);
    let edges = Bounds::around([size / -2.0, size / 2.0])
        .edges(Affine3A::from_rotation_translation(turn, middle));
    add(lua, Figure::Lines(edges.collect()), &options)
}

fn draw_text(
    lua: &Lua,
    (text, at, options): (mlua::Value, Option<Vector>, Option<Table>),
) -> mlua::Result<()> {
    let text: mlua::LuaString = lua.globals().get::<mlua::Function>("tostring")?.call(text)?;
    let bytes = text.as_bytes();
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_TEXT)]);
    add(lua, Figure::Text(text.into(), at.map(|it| it.0)), &style(options)?)
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let doc = "Draws over the picture, to show what a script is doing. It changes nothing in the game, and an exported game shows none of it. The latest 10,000 figures are kept.";
    let mut module = api.module("draw", doc)?;
    module.raw(
        "line(from: Vec3, to: Vec3, options?: DrawOptions)",
        "Draws a straight line.",
        |lua, (Vector(from), Vector(to), options)| add_lines(lua, [[from, to]], options),
    )?;
    module.raw(
        "arrow(from: Vec3, to: Vec3, options?: DrawOptions)",
        "Draws a line with a head.",
        |lua, (Vector(from), Vector(to), options)| add_lines(lua, arrow(from, to), options),
    )?;
    module.raw(
        "box(middle: Vec3, size: Vec3, options?: DrawOptions)",
        "Draws a box's edges.",
        draw_box,
    )?;
    module.raw(
        "circle(middle: Vec3, radius: number, options?: DrawOptions)",
        "Draws a level circle.",
        |lua, (Vector(middle), Finite(radius), options)| {
            add_lines(lua, circle(middle, Vec3::Y, radius, 2 * SIDES), options)
        },
    )?;
    module.raw(
        "sphere(middle: Vec3, radius: number, options?: DrawOptions)",
        "Draws a ball, as three circles.",
        |lua, (Vector(middle), Finite(radius), options)| {
            add_lines(lua, sphere(middle, radius), options)
        },
    )?;
    module.raw(
        "capsule(from: Vec3, to: Vec3, radius: number, options?: DrawOptions)",
        "Draws a capsule, which is the shape that a ball sweeps out between two points.",
        |lua, (Vector(from), Vector(to), Finite(radius), options)| {
            add_lines(lua, capsule(from, to, radius), options)
        },
    )?;
    module.raw(
        "text(value: any, at?: Vec3, options?: DrawOptions)",
        "Shows a value as text at the world position `at`. With no position, the text goes in a list in the corner of the screen.",
        draw_text,
    )?;
    api.record(
        "DrawOptions",
        "How to draw a figure.",
        &[
            (
                "color?: Vec3|string",
                "Red, green and blue from 0 to 1, or a text such as `#ff8800`. Yellow if left out.",
            ),
            ("seconds?: number", "How long it stays. Until the next tick if left out."),
            ("rotation?: Quat", "How a box is turned."),
        ],
    );
    Ok(())
}
