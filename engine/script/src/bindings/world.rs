use glam::Vec3;
use mlua::{Function, Lua, LuaString, Table, Value, Variadic};
use riposte_sim::Simulation;
use riposte_world::{Camera, Entity, Result, TICKS_PER_SECOND, Transform, fail, json};
use serde_json::{Map, Value as Json};

use super::on_entity;
use crate::{
    api::{Api, Module, with_host, with_sim},
    convert::{Finite, Handle, Name, Rotation, Vector},
    host::Host,
    vm::{Meter, Reply, callback},
};

const LONGEST_LINE: usize = 10_000;
/// In instructions.
const WORK_PER_ENTITY: usize = 1000;
const WORK_PER_HANDLE: usize = 100;
const WORK_PER_COMPONENT: usize = 2000;
const WORK_PER_FAILURE: usize = 50_000;

pub(super) fn handles(lua: &Lua, entities: Vec<Entity>) -> mlua::Result<Table> {
    Meter::spend(lua, WORK_PER_HANDLE * entities.len())?;
    lua.create_sequence_from(entities.into_iter().map(Handle))
}

pub(super) fn spawn(host: &Host, name: &str, position: Vec3) -> Result<Handle> {
    host.meter.charge(WORK_PER_ENTITY);
    host.sim.borrow().check_room_for(1)?;
    let entity = host.sim.borrow_mut().world.spawn(name, Transform::at(position));
    host.spawned.borrow_mut().push(entity);
    Ok(Handle(entity))
}

fn instantiate(host: &Host, prefab: &str, placement: Map<String, Json>) -> Result<Handle> {
    let copy = host.sim.borrow_mut().instantiate(prefab, placement);
    // A copy that fails has been work too.
    let (members, components) = copy.inspect_err(|_| host.meter.charge(WORK_PER_FAILURE))?;
    host.meter.charge(WORK_PER_ENTITY * members.len() + WORK_PER_COMPONENT * components);
    host.spawned.borrow_mut().push(members[0]);
    members.iter().for_each(|&member| host.follow(member));
    Ok(Handle(members[0]))
}

fn bind_globals(module: &mut Module) -> mlua::Result<()> {
    let tostring: Function = module.table.get("tostring")?;
    let print = callback(module.lua, move |lua, values: Variadic<Value>| {
        let mut line = String::new();
        for (index, value) in values.iter().enumerate() {
            let text = tostring.call::<LuaString>(value)?;
            let text = text.as_bytes();
            line.extend((index > 0 && line.len() < LONGEST_LINE).then_some('\t'));
            line += &String::from_utf8_lossy(
                &text[..text.len().min(LONGEST_LINE.saturating_sub(line.len()))],
            );
        }
        with_sim(lua, |sim| {
            sim.print(line);
            Ok(())
        })
    })?;
    module.table.set("print", print)?;
    let require = callback(module.lua, |lua, Name(name)| {
        // The error keeps its own file and line, which are those of the file that is broken.
        with_host(lua, |host| Ok(host.require(&name)))?.map_err(mlua::Error::external)
    })?;
    module.table.set("require", require)
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    bind_globals(&mut api.globals())?;
    let mut module = api.module(
        "world",
        "Finds and creates entities in the running scene. Lists of entities have the oldest first.",
    )?;
    module.quick(
        "find(name: string): Entity?",
        "Returns the first entity with this name, or nil if there is none.",
        |args| Ok(args.sim()?.world.find(args.name(1)?).into()),
    )?;
    module.raw(
        "find_all(name: string): Entity[]",
        "Returns every entity with this name.",
        |lua, Name(name)| handles(lua, with_sim(lua, |sim| Ok(sim.world.named(&name).collect()))?),
    )?;
    module.raw(
        "tagged(tag: string): Entity[]",
        "Returns every entity with this tag.",
        |lua, Name(tag)| handles(lua, with_sim(lua, |sim| Ok(sim.world.tagged(&tag).collect()))?),
    )?;
    module.raw(
        "with(component: ComponentName): Entity[]",
        "Returns every entity with this component.",
        |lua, Name(name)| {
            let found = with_sim(lua, |Simulation { world, registry, .. }| {
                let mut all = registry.get(&name)?.owners(world);
                all.retain(|&entity| world.is_alive(entity));
                Ok(all)
            })?;
            handles(lua, found)
        },
    )?;
    module.raw(
        "spawn(name: string, position?: Vec3): Entity",
        "Adds an empty entity. Give it components with `set`.",
        |lua, (Name(name), position): (_, Option<Vector>)| {
            with_host(lua, |host| spawn(host, &name, position.map_or(Vec3::ZERO, |it| it.0)))
        },
    )?;
    module.raw(
        "instantiate(prefab: string, position?: Vec3, rotation?: Quat): Entity",
        "Adds a copy of a prefab, and returns the copy's root entity. The copy's scripts start once the calling function returns or waits.",
        |lua, (Name(prefab), position, rotation): (_, Option<Vector>, Option<Rotation>)| {
            let position = position.map(|it| ("position".into(), json::to_value(&it.0)));
            let rotation = rotation.map(|it| ("rotation".into(), json::to_value(&it.0)));
            with_host(lua, |host| instantiate(host, &prefab, position.into_iter().chain(rotation).collect()))
        },
    )?;
    bind_cameras(&mut module)?;
    module.quick(
        "time(): number",
        "The seconds of play before this tick. Pauses do not count.",
        |args| Ok(Reply::Number(args.sim()?.played_ticks as f64 / f64::from(TICKS_PER_SECOND))),
    )
}

fn bind_cameras(module: &mut Module) -> mlua::Result<()> {
    module.function(
        "camera(): Entity?",
        "Returns the game's current camera, even if the view is still travelling to it. A sequence or a conversation only borrows the view, and does not change the result.",
        |sim, ()| Ok(Camera::of_game(&sim.world).map(Handle)),
    )?;
    module.function(
        "set_camera(camera: Entity, blend?: number)",
        "Switches to a camera, by raising its `priority` above all others. The view takes `blend` seconds to travel there, and the camera keeps that `blend` for next time.",
        |sim, (handle, blend): (_, Option<Finite>)| {
            on_entity(sim, handle, |Simulation { world, .. }, entity| {
                let others = world.ecs.query_mut::<(Entity, &Camera)>().into_iter().filter(|it| it.0 != entity);
                let highest = others.map(|(_, other)| other.priority).fold(f32::MIN, f32::max);
                let Ok(camera) = world.ecs.query_one_mut::<&mut Camera>(entity) else {
                    fail!("has no `camera` component");
                };
                camera.priority = camera.priority.max(highest + 1.0).min(1e7);
                camera.blend = blend.map_or(camera.blend, |Finite(seconds)| seconds.clamp(0.0, 600.0));
                Ok(())
            })
        },
    )?;
    module.function(
        "view(): Vec3, Quat",
        "Returns the position and rotation that the game is seen from, even while the view is travelling between two cameras.",
        |sim, ()| {
            let eye = Camera::view(&sim.world).unwrap_or_default().0;
            Ok((Vector(eye.position), Rotation(eye.rotation)))
        },
    )
}
