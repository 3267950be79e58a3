use mlua::Table;
use riposte_physics::{Filter, Physics};
use riposte_world::{Entity, Error, Result, TICK_SECONDS};

use super::on_entity;
use crate::{
    Stage,
    api::{Api, with_stage},
    convert::{Finite, Handle, Vector},
};

/// Acts on an entity's body. One that a script has only just added is built first.
fn on_body<R>(
    stage: &mut Stage,
    handle: Handle,
    act: impl Fn(&mut Physics, Entity) -> Result<R>,
) -> Result<R> {
    on_entity(stage, handle, |stage, entity| {
        act(&mut stage.physics, entity).or_else(|_| {
            stage.follow_components(riposte_assets::Loading::Wait);
            stage.physics.sync(&stage.world);
            act(&mut stage.physics, entity)
        })
    })
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module = api.module(
        "physics",
        "Characters, bodies and queries. Units are metres, seconds and kilograms.",
    )?;
    module.function(
        "walk(character: Entity, velocity: Vec3)",
        "Asks a character to move at a velocity for this tick. Calls add up, and gravity is added to them.",
        |stage, (handle, Vector(velocity))| on_body(stage, handle, |physics, it| physics.move_character(it, velocity * TICK_SECONDS)),
    )?;
    module.function(
        "jump(character: Entity, speed: number)",
        "Sets a character's upward speed.",
        |stage, (handle, Finite(speed))| {
            on_body(stage, handle, |physics, entity| physics.jump(entity, speed))
        },
    )?;
    module.function(
        "is_grounded(character: Entity): boolean",
        "Whether a character stands on something.",
        |stage, handle| {
            on_body(stage, handle, |physics, it| {
                physics.is_grounded(it).ok_or_else(|| Error::new("has no `character` component"))
            })
        },
    )?;
    module.function(
        "velocity(entity: Entity): Vec3",
        "How fast a body or character really moved in the last tick.",
        |stage, handle| {
            on_body(stage, handle, |physics, entity| Ok(Vector(physics.velocity(entity))))
        },
    )?;
    module.function(
        "set_velocity(body: Entity, velocity: Vec3)",
        "Sets a dynamic body's velocity.",
        |stage, (handle, Vector(to))| {
            on_body(stage, handle, |physics, entity| physics.set_velocity(entity, to))
        },
    )?;
    module.function(
        "apply_impulse(body: Entity, impulse: Vec3)",
        "Kicks a dynamic body at its centre of mass.",
        |stage, (handle, Vector(by))| {
            on_body(stage, handle, |physics, entity| physics.apply_impulse(entity, by))
        },
    )?;
    module.raw(
        "raycast(from: Vec3, direction: Vec3, distance: number, ignore?: Entity): Hit?",
        "The first solid thing on a ray, with things where the last tick left them.",
        |lua,
         (Vector(from), Vector(direction), Finite(distance), ignore): (_, _, _, Option<Handle>)|
         -> mlua::Result<Option<Table>> {
            let mut filter = Filter::default();
            filter.ignore = ignore.map(|handle| handle.0);
            let Some(hit) = with_stage(lua, |stage| {
                Ok(stage.physics.cast_ray(from, direction, distance, filter))
            })?
            else {
                return Ok(None);
            };
            let table = lua.create_table_from([
                ("point", Vector(hit.point)),
                ("normal", Vector(hit.normal)),
            ])?;
            table.set("entity", Handle(hit.entity))?;
            table.set("distance", hit.distance)?;
            Ok(Some(table))
        },
    )?;
    api.record(
        "Hit",
        "What a ray met.",
        &[
            ("entity: Entity", "The entity with the collider."),
            ("point: Vec3", "Where."),
            ("normal: Vec3", "Out of the surface there."),
            ("distance: number", "How far along the ray."),
        ],
    );
    Ok(())
}
