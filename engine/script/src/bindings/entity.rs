use glam::Vec3;
use riposte_sim::Simulation;
use riposte_world::{Entity, Result, Transform, World, fail};

use super::{components, events, ledger};
use crate::{
    api::{Api, Class, with_sim},
    convert::{Handle, despawned},
    vm::{Args, Kind, Reply},
};

const MOST_TAGS: usize = 100;

/// Acts on the living entity that is the first argument.
#[inline]
fn act<R: Into<Reply>>(
    args: &Args,
    body: impl FnOnce(&mut Simulation, Entity) -> Result<R>,
) -> Result<Reply> {
    super::on_entity(&mut *args.sim()?, Handle(args.handle(1)?), body).map(Into::into)
}

/// Reading must not mark it as changed.
#[inline]
fn transform(args: &Args) -> Result<Transform> {
    let (entity, mut sim) = (args.handle(1)?, args.sim()?);
    sim.world.ecs.query_one_mut::<&Transform>(entity).copied().map_err(|_| despawned())
}

#[inline]
fn on_transform<R: Into<Reply>>(
    args: &Args,
    body: impl FnOnce(&mut Transform) -> R,
) -> Result<Reply> {
    let (entity, mut sim) = (args.handle(1)?, args.sim()?);
    let transform = sim.world.ecs.query_one_mut::<&mut Transform>(entity);
    Ok(body(transform.map_err(|_| despawned())?).into())
}

fn in_world(world: &World, entity: Entity) -> Transform {
    Transform::from_matrix(&world.world_transform(entity))
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let doc = "A handle to an entity. You can compare handles, and use them as keys in a table. Using a despawned entity is an error, except in the handlers of events that name that entity.";
    let mut class = api.class(Kind::Entity, doc)?;
    bind_transform(&mut class)?;
    bind_identity(&mut class)?;
    components::bind(&mut class)?;
    events::bind_methods(&mut class)?;
    class.field(
        "parent: Entity?",
        "The entity's parent, which it moves with. Setting this keeps the entity's local position, rotation and scale.",
        |args| act(args, |sim, entity| Ok(sim.world.parent(entity))),
        Some(|args| {
            let parent = (!args.is_nil(2)).then(|| args.handle(2)).transpose()?;
            act(args, |sim, entity| sim.world.set_parent(entity, parent))
        }),
    )?;
    class.method(
        "children(): Entity[]",
        "The entities directly below it.",
        |lua, this: Handle| {
            let children = with_sim(lua, |sim| Ok(sim.world.children(this.alive(&sim.world)?)))?;
            super::world::handles(lua, children)
        },
    )?;
    class.quick(
        "find(name: string): Entity?",
        "Returns the first entity with this name among the entity's children and their descendants.",
        |args| {
            let name = args.name(2)?;
            act(args, |Simulation { world, .. }, entity| {
                let mut below = world.children(entity);
                let mut place = 0;
                while let Some(&next) =
                    below.get(place).filter(|&&it| world.name(it).as_deref() != Some(name))
                {
                    below.extend(world.children(next));
                    place += 1;
                }
                args.meter().charge(20 * below.len());
                Ok(below.get(place).copied())
            })
        },
    )?;
    class.quick("is_alive(): boolean", "Whether it still exists.", |args| {
        Ok(args.sim()?.world.is_alive(args.handle(1)?).into())
    })?;
    class.quick("despawn()", "Removes the entity and all its descendants at once.", |args| {
        act(args, |sim, entity| {
            sim.world.despawn_leaving_remains(entity);
            Ok(Reply::from(()))
        })
    })?;
    class.metamethod("tostring", |args| {
        let name = args.sim()?.world.name(args.handle(1)?);
        Ok(format!("Entity({})", name.as_deref().unwrap_or("despawned")).into())
    })
}

fn bind_identity(class: &mut Class) -> mlua::Result<()> {
    class.field(
        "name: string",
        "What the scene calls it.",
        |args| act(args, |sim, entity| Ok(sim.world.name(entity).unwrap_or_default())),
        Some(|args| {
            act(args, |sim, entity| args.name(2).map(|name| sim.world.rename(entity, name)))
        }),
    )?;
    class.field(
        "id: string",
        "Unique in the scene, and the same after a saved game is loaded. Read-only.",
        |args| {
            act(args, |sim, entity| {
                sim.world.id(entity).map(|id| id.to_string()).ok_or_else(despawned)
            })
        },
        None,
    )?;
    class.method("tags(): string[]", "Its tags.", |lua, this: Handle| {
        with_sim(lua, |sim| Ok(sim.world.tags(this.alive(&sim.world)?)))
    })?;
    class.quick("has_tag(tag: string): boolean", "Whether it has a tag.", |args| {
        let tag = args.name(2)?;
        act(args, |sim, entity| Ok(sim.world.tags(entity).iter().any(|own| own == tag)))
    })?;
    class.quick("add_tag(tag: string)", "Gives it a tag.", |args| set_tag(args, true))?;
    class.quick("remove_tag(tag: string)", "Takes a tag off.", |args| set_tag(args, false))
}

fn set_tag(args: &Args, has_it: bool) -> Result<Reply> {
    const BYTES_PER_TAG: usize = 100;
    let tag = args.name(2)?;
    act(args, |sim, entity| {
        let mut tags = sim.world.tags(entity);
        tags.retain(|own| own != tag);
        tags.extend(has_it.then(|| tag.to_owned()));
        if has_it && tags.len() > MOST_TAGS {
            fail!("has {MOST_TAGS} tags, which is the limit");
        }
        let bytes = tags.iter().map(|tag| BYTES_PER_TAG + tag.len()).sum();
        ledger::book(sim, entity, ("tags", 0), bytes)
            .map(|()| sim.world.set_tag(entity, tag, has_it))
    })
}

fn bind_transform(class: &mut Class) -> mlua::Result<()> {
    class.field(
        "position: Vec3",
        "The entity's position, relative to its parent. Setting this teleports a physics body.",
        |args| Ok(transform(args)?.position.into()),
        Some(|args| args.place(2).and_then(|to| on_transform(args, |it| it.position = to))),
    )?;
    class.field(
        "rotation: Quat",
        "The entity's rotation, relative to its parent.",
        |args| Ok(transform(args)?.rotation.into()),
        Some(|args| args.rotation(2).and_then(|to| on_transform(args, |it| it.rotation = to))),
    )?;
    class.field(
        "scale: Vec3",
        "The entity's scale, relative to its parent.",
        |args| Ok(transform(args)?.scale.into()),
        Some(|args| args.place(2).and_then(|to| on_transform(args, |it| it.scale = to))),
    )?;
    class.field(
        "world_position: Vec3",
        "The entity's position in world space.",
        |args| {
            act(args, |sim, entity| Ok(Vec3::from(sim.world.world_transform(entity).translation)))
        },
        Some(|args| {
            let local = args.sim()?.world.local_for(args.handle(1)?, Transform::at(args.place(2)?));
            on_transform(args, |it| it.position = local.position)
        }),
    )?;
    class.field(
        "world_rotation: Quat",
        "The entity's rotation in world space.",
        |args| act(args, |sim, entity| Ok(in_world(&sim.world, entity).rotation)),
        Some(|args| {
            let wanted = Transform { rotation: args.rotation(2)?, ..Transform::default() };
            let local = args.sim()?.world.local_for(args.handle(1)?, wanted);
            on_transform(args, |it| it.rotation = local.rotation)
        }),
    )
}
