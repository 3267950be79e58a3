use mlua::{FromLua, IntoLua, IntoLuaMulti, Lua, MultiValue, Table, Value};
use riposte_ai::{Ai, AiContext, Noise, Note, Outcome};
use riposte_navigation::{LinkKind, LinkKinds, Route};
use riposte_sim::Simulation;
use riposte_world::{Entity, Error, Result};

use super::on_entity;
use crate::{
    api::{Api, with_sim},
    convert::{Finite, Handle, Name, Options, Vector},
    vm::Meter,
};

/// In instructions.
const WORK_PER_PATH: usize = 20_000;
const WORK_PER_BAKE: usize = 2_000_000;

/// A script may ask about a brain on the line after it set one.
fn on_brain<R>(
    sim: &mut Simulation,
    handle: Handle,
    act: impl FnOnce(&mut Ai, &mut AiContext, Entity) -> Result<R>,
) -> Result<R> {
    on_entity(sim, handle, |sim, entity| {
        sim.has_loaded |= !sim.ai.knows(entity);
        sim.with_ai(|ai, scene| {
            if !ai.knows(entity) {
                ai.sync(scene);
            }
            act(ai, scene, entity)
        })
    })
}

fn to_note(lua: &Lua, value: Value) -> mlua::Result<Option<Note>> {
    Ok(Some(match value {
        Value::Nil => return Ok(None),
        Value::Boolean(flag) => Note::Flag(flag),
        Value::Integer(_) | Value::Number(_) => {
            Finite::from_lua(value.clone(), lua).and(lua.unpack(value).map(Note::Number))?
        }
        Value::String(_) => Note::Text(Name::from_lua(value, lua)?.0),
        _ => match Handle::from_lua(value.clone(), lua) {
            Ok(Handle(it)) => Note::Entity {
                entity: with_sim(lua, |sim| {
                    sim.world.id(it).ok_or_else(crate::convert::despawned)
                })?,
            },
            Err(_) => Note::Place(Vector::from_lua(value, lua)?.0),
        },
    }))
}

fn from_note(lua: &Lua, note: Option<Note>) -> mlua::Result<Value> {
    match note {
        Some(Note::Flag(flag)) => flag.into_lua(lua),
        Some(Note::Number(number)) => number.into_lua(lua),
        Some(Note::Text(text)) => text.into_lua(lua),
        Some(Note::Place(place)) => Vector(place).into_lua(lua),
        Some(Note::Entity { entity }) => {
            with_sim(lua, |sim| Ok(sim.world.entity(&entity).map(Handle)))?.into_lua(lua)
        }
        _ => Ok(Value::Nil),
    }
}

fn link_kinds(names: Vec<Name>) -> mlua::Result<LinkKinds> {
    names.iter().try_fold(LinkKinds::NONE, |kinds, Name(name)| {
        let kind = LinkKind::ALL.into_iter().find(|kind| kind.name() == &**name);
        let unknown = || {
            mlua::Error::runtime(format!(
                "there is no link `{name}`; there are drop, jump, ladder, door"
            ))
        };
        kind.map(|kind| kinds.with(kind)).ok_or_else(unknown)
    })
}

fn path(
    lua: &Lua,
    (from, to, options): (Vector, Vector, Option<Table>),
) -> mlua::Result<MultiValue> {
    Meter::spend(lua, WORK_PER_PATH)?;
    let tells_links = options.is_some();
    let options = Options::new(options, &["walker", "links", "nearest"])?;
    let kinds = options.get("links")?.map_or(Ok(LinkKinds::WALKED), link_kinds)?;
    let (walker, nearest) =
        (options.get::<Handle>("walker")?, options.get("nearest")?.unwrap_or(false));
    let route = with_sim(lua, |sim| {
        let walker =
            walker.map(|handle| on_entity(sim, handle, |_, entity| Ok(entity))).transpose()?;
        if sim.ai.paths().is_none() {
            sim.has_loaded = true;
            sim.with_ai(Ai::sync);
        }
        let Simulation { ai, world, physics, has_loaded, .. } = sim;
        let navigation = ai.navigation();
        let profile = navigation
            .profile(world, physics, walker)
            .ok_or_else(|| Error::new("the scene has no `navmesh`"))?;
        *has_loaded |= navigation.paths(&profile).is_none() || navigation.is_open(&profile);
        navigation.route(world, physics, profile, [from.0, to.0], kinds)
    })?;
    let Some(Route { corners, .. }) = route.filter(|route| route.arrives || nearest) else {
        return Value::Nil.into_lua_multi(lua);
    };
    let links =
        (1..).zip(&corners).filter_map(|(index, corner)| Some((index, corner.link?.kind.name())));
    let places = Vec::from_iter(corners.iter().map(|it| Vector(it.position)));
    if tells_links {
        (places, lua.create_table_from(links)?).into_lua_multi(lua)
    } else {
        places.into_lua_multi(lua)
    }
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module = api.module("ai", "Reads and changes what a `brain` (a fighter's AI) knows, and finds paths on the `navmesh` (the map of walkable ground).")?;
    module.raw(
        "get(brain: Entity, key: string): any",
        "Returns a value from a brain's blackboard, which is the table that its behaviour tree shares with scripts. `key` may instead name a reading, which is a number that the brain senses, such as `distance`.",
        |lua, (handle, Name(key))| {
            from_note(
                lua,
                with_sim(lua, |sim| on_brain(sim, handle, |ai, _, it| ai.get(it, &key)))?,
            )
        },
    )?;
    module.raw(
        "set(brain: Entity, key: string, value: boolean|number|string|Vec3|Entity|nil)",
        "Sets a value on a brain's blackboard, which is the table that its behaviour tree shares with scripts. A `value` of nil erases the entry. Saved games hold the blackboard.",
        |lua, (handle, Name(key), value)| {
            let note = to_note(lua, value)?;
            with_sim(lua, |sim| on_brain(sim, handle, |ai, _, it| ai.set(it, &key, note)))
        },
    )?;
    module.function(
        "target(brain: Entity): Entity?, Vec3?",
        "Returns the foe that a brain has chosen as its target, and the position where it last saw that foe.",
        |sim, handle| {
            on_brain(sim, handle, |ai, _, it| {
                Ok(ai.target(it).map(|(it, place)| (Handle(it), Vector(place))).unzip())
            })
        },
    )?;
    module.function(
        "alert(brain: Entity, fighter: Entity?)",
        "Tells a brain where a fighter is, and makes that fighter its target. If `fighter` is nil, the brain forgets its target.",
        |sim, (handle, target): (_, Option<Handle>)| {
            super::events::check_room(sim)?;
            on_brain(sim, handle, |ai, scene, it| ai.alert(scene, it, target.map(|it| it.0)))
        },
    )?;
    module.raw(
        "noise(position: Vec3, radius: number, by?: Entity)",
        "Makes a noise, which raises the suspicion of brains within `radius` and gives them `position` to investigate. A wall halves the radius. Brains on the same team as `by` ignore the noise.",
        |lua, (Vector(position), Finite(radius), by): (_, _, Option<Handle>)| {
            Meter::spend(lua, WORK_PER_PATH)?;
            with_sim(lua, |sim| {
                super::events::check_room(sim)?;
                let noise = Noise { position, radius, by: by.map(|it| it.0) };
                sim.with_ai(|ai, scene| ai.make_noise(scene, noise));
                Ok(())
            })
        },
    )?;
    module.function(
        "suspicion(brain: Entity): number, Vec3?",
        "Returns how sure a brain is that a foe is near, from 0 to 1. The second result is the position that it has yet to investigate, if any.",
        |sim, handle| {
            on_brain(sim, handle, |ai, _, it| {
                ai.suspicion(it).map(|(level, lead)| (level, lead.map(Vector)))
            })
        },
    )?;
    module.function(
        "running(brain: Entity): string[]",
        "Returns the names of the running nodes in a brain's behaviour tree, starting from the root. A node with no name is listed by its type.",
        |sim, handle| {
            on_brain(sim, handle, |ai, _, it| {
                Ok(Vec::from_iter(
                    ai.trace(it)
                        .into_iter()
                        .filter(|it| it.3 == Outcome::Running)
                        .map(|it| it.2.to_owned()),
                ))
            })
        },
    )?;
    module.raw(
        "path(from: Vec3, to: Vec3, options?: PathOptions): Vec3[]?, table<integer, string>?",
        "Returns the corners of the cheapest path on the navmesh, without the starting point, or nil if there is no path. If you pass `options`, there is a second result. It gives the kind of link, such as `jump`, at the index of each corner that is reached by a link.",
        path,
    )?;
    module.raw("bake()", "Brings the navmesh up to date at once, instead of over the next ticks. This can take longer than a frame.", |lua, ()| {
        Meter::spend(lua, WORK_PER_BAKE)?;
        with_sim(lua, |sim| {
            sim.has_loaded = true;
            sim.with_ai(|ai, scene| ai.navigation().bake(scene.world, scene.physics))
        })
    })?;
    api.record(
        "PathOptions",
        "Options for `ai.path`.",
        &[
            ("walker?: Entity", "The entity whose `character` component gives the size that the path must fit. If left out, the `navmesh` component gives the size."),
            ("links?: string[]", "The kinds of link that the path may use: any of `drop`, `jump`, `ladder` and `door`. The default is `drop` and `door`."),
            ("nearest?: boolean", "If true and the goal cannot be reached, the path leads to the nearest place that can."),
        ],
    );
    api.record(
        "LinkEvent",
        "A character has begun or stopped crossing a navmesh link, which joins two places by a drop, a jump, a ladder or a door.",
        &[
            ("kind: string", "`drop`, `jump`, `ladder` or `door`."),
            ("walker: Entity", "The character that crosses the link."),
            ("from: Vec3", "Where the link starts."),
            ("to: Vec3", "Where the link ends."),
        ],
    );
    api.record(
        "NoiseEvent",
        "A noise that a brain has heard.",
        &[("position: Vec3", "Where it was made."), ("by?: Entity", "Who made it.")],
    );
    api.record(
        "PhaseEvent",
        "A boss's new phase.",
        &[("phase: integer", "The number of the new phase, counted from 1.")],
    );
    api.record(
        "SightEvent",
        "A `brain` has found or lost its target.",
        &[("target: Entity", "The fighter that the brain has found or lost.")],
    );
    Ok(())
}
