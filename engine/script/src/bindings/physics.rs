use glam::Quat;
use mlua::{FromLua, Lua, Table, Value};
use riposte_physics::{Filter, Hit, Physics, Probe};
use riposte_sim::Simulation;
use riposte_world::{Entity, Error, Result, TICK_SECONDS};

use super::{on_entity, world::handles};
use crate::{
    api::{Api, Module, with_sim},
    convert::{Finite, Handle, Name, Options, Rotation, Vector},
    vm::Meter,
};

/// In instructions.
const WORK_PER_QUERY: usize = 1000;

/// Acts on an entity's body. One that a script has only just added is built first.
fn on_body<R>(
    sim: &mut Simulation,
    handle: Handle,
    act: impl Fn(&mut Physics, Entity) -> Result<R>,
) -> Result<R> {
    on_entity(sim, handle, |sim, entity| {
        act(&mut sim.physics, entity).or_else(|_| {
            sim.catch_up();
            sim.physics.sync(&sim.world);
            act(&mut sim.physics, entity)
        })
    })
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module = api.module(
        "physics",
        "Moves characters and bodies, and makes queries such as raycasts. Units are metres, seconds and kilograms. Queries see solid things where they were at the end of the last tick.",
    )?;
    module.function(
        "walk(character: Entity, velocity: Vec3)",
        "Asks a character to move at a velocity for this tick. Calls add up, and gravity is added to them.",
        |sim, (handle, Vector(velocity))| on_body(sim, handle, |physics, it| physics.move_character(it, velocity * TICK_SECONDS)),
    )?;
    module.function(
        "jump(character: Entity, speed: number)",
        "Sets a character's upward speed.",
        |sim, (handle, Finite(speed))| {
            on_body(sim, handle, |physics, entity| physics.jump(entity, speed))
        },
    )?;
    module.function(
        "is_grounded(character: Entity): boolean",
        "Whether a character stands on something.",
        |sim, handle| {
            on_body(sim, handle, |physics, it| {
                physics.is_grounded(it).ok_or_else(|| Error::new("has no `character` component"))
            })
        },
    )?;
    module.function(
        "velocity(entity: Entity): Vec3",
        "How fast a body or character really moved in the last tick.",
        |sim, handle| on_body(sim, handle, |physics, entity| Ok(Vector(physics.velocity(entity)))),
    )?;
    module.function(
        "set_velocity(body: Entity, velocity: Vec3)",
        "Sets a dynamic body's velocity.",
        |sim, (handle, Vector(to))| {
            on_body(sim, handle, |physics, entity| physics.set_velocity(entity, to))
        },
    )?;
    module.function(
        "spin(body: Entity): Vec3",
        "How fast a body is turning about each axis, in radians a second.",
        |sim, handle| on_body(sim, handle, |physics, entity| Ok(Vector(physics.spin(entity)))),
    )?;
    module.function(
        "set_spin(body: Entity, spin: Vec3)",
        "Sets a dynamic body's spin.",
        |sim, (handle, Vector(to))| {
            on_body(sim, handle, |physics, entity| physics.set_spin(entity, to))
        },
    )?;
    module.function(
        "apply_impulse(body: Entity, impulse: Vec3, at?: Vec3)",
        "Applies an impulse, which is a sudden push, to a dynamic body or a limp `ragdoll`. It acts at the world position `at`, or at the centre of mass if that is left out.",
        |sim, (handle, Vector(by), at): (_, _, Option<Vector>)| {
            on_entity(sim, handle, Simulation::make_limbs)?;
            on_body(sim, handle, |physics, entity| {
                physics.apply_impulse(entity, by, at.map(|it| it.0))
            })
        },
    )?;
    module.function(
        "joint_position(body: Entity): number",
        "Returns how far the body's `joint` has moved. The result is in degrees for a hinge or a ball joint, and in metres for a slider.",
        |sim, handle| {
            on_body(sim, handle, |physics, it| {
                physics
                    .joint_position(it)
                    .ok_or_else(|| Error::new("has no `joint` that holds a `rigid_body`"))
            })
        },
    )?;
    bind_queries(&mut module)?;
    describe_records(api);
    Ok(())
}

struct Shape(Probe);

impl FromLua for Shape {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let options =
            Options::new(Some(lua.unpack(value)?), &["radius", "height", "size", "rotation"])?;
        let turn = options.get("rotation")?.map_or(Quat::IDENTITY, |Rotation(it)| it);
        Ok(Self(match (options.get("radius")?, options.get("height")?, options.get("size")?) {
            (Some(Finite(radius)), None, None) => Probe::Sphere(radius),
            (Some(Finite(radius)), Some(Finite(height)), None) => {
                Probe::Capsule(radius, height, turn)
            }
            (None, None, Some(Vector(size))) => Probe::Box(size, turn),
            _ => {
                return Err(mlua::Error::runtime(
                    "a shape has a `radius`, a `radius` and a `height`, or a `size`",
                ));
            }
        }))
    }
}

fn query<R>(
    lua: &Lua,
    options: Option<Table>,
    ask: impl FnOnce(&Physics, Filter) -> R,
) -> mlua::Result<R> {
    Meter::spend(lua, WORK_PER_QUERY)?;
    let options = Options::new(options, &["ignore", "layers"])?;
    let mut filter = Filter::default();
    filter.ignore = options.get("ignore")?.map(|Handle(entity)| entity);
    let layers = options
        .get::<Vec<Name>>("layers")?
        .map(|all| all.into_iter().map(|it| it.0).collect::<Vec<_>>());
    with_sim(lua, |sim| {
        filter.layers = layers.map(|names| sim.physics.layers(&names)).unwrap_or_default();
        Ok(ask(&sim.physics, filter))
    })
}

fn hit_table(lua: &Lua, hit: Option<Hit>) -> mlua::Result<Option<Table>> {
    let Some(hit) = hit else { return Ok(None) };
    let table =
        lua.create_table_from([("point", Vector(hit.point)), ("normal", Vector(hit.normal))])?;
    table.set("entity", Handle(hit.entity))?;
    table.set("distance", hit.distance)?;
    Ok(Some(table))
}

fn bind_queries(module: &mut Module) -> mlua::Result<()> {
    module.raw(
        "raycast(from: Vec3, direction: Vec3, distance: number, filter?: QueryFilter): Hit?",
        "Casts a ray, and returns the first thing that it hits within `distance`, or nil.",
        |lua, (Vector(from), Vector(direction), Finite(distance), options)| {
            hit_table(
                lua,
                query(lua, options, |physics, filter| {
                    physics.cast_ray(from, direction, distance, filter)
                })?,
            )
        },
    )?;
    module.raw(
        "shapecast(shape: QueryShape, from: Vec3, direction: Vec3, distance: number, filter?: QueryFilter): Hit?",
        "Sweeps a shape along a direction, and returns the first thing that it hits within `distance`, or nil.",
        |lua, (Shape(probe), Vector(from), Vector(direction), Finite(distance), options)| {
            hit_table(lua, query(lua, options, |physics, filter| physics.cast_shape(probe, from, direction, distance, filter))?)
        },
    )?;
    module.raw(
        "overlap(shape: QueryShape, at: Vec3, filter?: QueryFilter): Entity[]",
        "The things that a shape overlaps.",
        |lua, (Shape(probe), Vector(at), options)| {
            handles(lua, query(lua, options, |physics, filter| physics.overlap(probe, at, filter))?)
        },
    )
}

fn describe_records(api: &mut Api) {
    api.record(
        "QueryShape",
        "A sphere, a capsule or a box, placed by its middle.",
        &[
            ("radius?: number", "The radius of a sphere or a capsule."),
            (
                "height?: number",
                "Makes the shape an upright capsule, with this length from end to end.",
            ),
            ("size?: Vec3", "The sides of a box."),
            ("rotation?: Quat", "Turns a capsule or a box."),
        ],
    );
    api.record(
        "QueryFilter",
        "Limits what a raycast, a shapecast or an overlap query can find.",
        &[
            (
                "ignore?: Entity",
                "An entity for the query to ignore, along with the colliders of its body.",
            ),
            ("layers?: string[]", "The query finds only colliders on these layers."),
        ],
    );
    api.record(
        "Hit",
        "What a raycast or a shapecast hit.",
        &[
            ("entity: Entity", "The entity with the collider."),
            ("point: Vec3", "The point that was hit."),
            ("normal: Vec3", "The direction that points straight out of the surface that was hit."),
            ("distance: number", "How far the ray or the shape travelled before the hit."),
        ],
    );
}
