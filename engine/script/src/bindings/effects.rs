use glam::{Affine3A, Quat, Vec3};
use mlua::{Either, Lua, Table};
use riposte_effects::{Decal, Effect, Effects};
use riposte_world::{Color, Shake};

use crate::{
    api::{Api, with_sim},
    convert::{Finite, Handle, Name, Options, Vector},
    vm::Meter,
};

/// With its +Y along a direction.
fn place(position: Vec3, direction: Vec3) -> Affine3A {
    let turn = Quat::from_rotation_arc(Vec3::Y, direction.normalize_or(Vec3::Y));
    Affine3A::from_rotation_translation(turn, position)
}

fn number(options: &Options, name: &str, usual: f32, most: f32) -> mlua::Result<f32> {
    Ok(options.get(name)?.map_or(usual, |Finite(it)| it.clamp(0.0, most)))
}

fn play(
    lua: &Lua,
    (Name(effect), at, options): (Name, Either<Handle, Vector>, Option<Table>),
) -> mlua::Result<()> {
    Meter::spend(lua, 1000)?;
    let options = Options::new(options, &["direction", "scale"])?;
    let direction = options.get("direction")?.map_or(Vec3::Y, |Vector(it)| it);
    let scale = number(&options, "scale", 1.0, 1000.0)?;
    with_sim(lua, |sim| {
        let position = match at {
            Either::Left(it) => sim.world.world_transform(it.alive(&sim.world)?).translation.into(),
            Either::Right(Vector(it)) => it,
        };
        let effect = Effect::of(&sim.assets, &effect)?;
        Effects::of(&mut sim.world).play(effect, place(position, direction), scale);
        Ok(())
    })
}

fn mark(
    lua: &Lua,
    (Vector(position), Vector(normal), options): (Vector, Vector, Option<Table>),
) -> mlua::Result<()> {
    Meter::spend(lua, 5000)?;
    let known = ["image", "size", "color", "opacity", "roughness", "glow", "lifetime"];
    let (options, mut decal) = (Options::new(options, &known)?, Decal::default());
    if let Some(Name(path)) = options.get("image")? {
        with_sim(lua, |sim| sim.assets.project().find(&path))?;
        decal.image = path.into();
    }
    if let Some(Vector(color)) = options.get("color")? {
        decal.color = Color(color.clamp(Vec3::ZERO, Vec3::ONE).into());
    }
    decal.size *= number(&options, "size", 1.0, 1000.0)?;
    decal.opacity = number(&options, "opacity", decal.opacity, 1.0)?;
    decal.roughness = number(&options, "roughness", decal.roughness, 1.0)?;
    decal.glow = number(&options, "glow", decal.glow, 1e5)?;
    let lifetime = number(&options, "lifetime", 20.0, f32::MAX)?;
    with_sim(lua, |sim| {
        Effects::of(&mut sim.world).mark(decal, place(position, normal), lifetime);
        Ok(())
    })
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module = api.module("effects", "Plays short-lived particle effects, and leaves marks that fade. They do not affect the game, and are not saved. For lasting effects, use the `particles`, `trail` and `decal` components.")?;
    module.raw(
        "play(effect: string, at: Entity|Vec3, options?: EffectOptions)",
        "Plays an effect once: a file, or the built-in `sparks`, `dust` or `fire`.",
        play,
    )?;
    module.raw(
        "mark(position: Vec3, normal: Vec3, options?: MarkOptions)",
        "Leaves a decal on a surface. The latest 128 are kept.",
        mark,
    )?;
    module.function(
        "shake(degrees: number, seconds?: number)",
        "Shakes the picture by `degrees`, dying away over `seconds`, which is 0.3 if left out. If a stronger shake is under way, that one continues instead.",
        |sim, (Finite(degrees), seconds): (_, Option<Finite>)| {
            let seconds = seconds.map_or(0.3, |Finite(it)| it.clamp(0.0, 60.0));
            Shake::start(&mut sim.world, degrees.clamp(0.0, 30.0), seconds);
            Ok(())
        },
    )?;
    api.record(
        "EffectOptions",
        "How to play an effect.",
        &[
            ("direction?: Vec3", "The way that its particles go. Up if left out."),
            ("scale?: number", "A factor on all of its lengths. 1 if left out."),
        ],
    );
    api.record(
        "MarkOptions",
        "What a mark looks like.",
        &[
            ("image?: string", "A picture's file. A blot if left out."),
            ("size?: number", "How wide it is. 1 metre if left out."),
            ("color?: Vec3", "Multiplies the picture. White if left out."),
            ("opacity?: number", "1 if left out."),
            ("roughness?: number", "0.8 if left out."),
            ("glow?: number", "How brightly the mark glows in its own colour. It is 0 if left out."),
            ("lifetime?: number", "How many seconds the mark lasts, which is 20 if left out. It fades away during its last second."),
        ],
    );
    Ok(())
}
