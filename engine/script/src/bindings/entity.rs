use glam::Vec3;
use mlua::{FromLua, IntoLua, Lua, Table, UserDataFields, UserDataMethods, Value};
use riposte_assets::Loading;
use riposte_world::{Entity, FieldKind, Result, Transform};
use serde_json::{Map, Value as Json};

use super::on_entity;
use crate::{
    Stage,
    api::{Api, Class, with_stage},
    convert::{Handle, Rotation, ToJson, Vector, field_to_lua},
};

fn act<R>(
    lua: &Lua,
    handle: Handle,
    body: impl FnOnce(&mut Stage, Entity) -> Result<R>,
) -> mlua::Result<R> {
    with_stage(lua, |stage| on_entity(stage, handle, body))
}

fn readable<R: IntoLua + 'static>(
    class: &mut Class<Handle>,
    signature: &'static str,
    doc: &'static str,
    get: fn(&Stage, Entity) -> R,
) {
    class.field(signature, doc, move |lua, this| {
        act(lua, this, |stage, entity| Ok(get(stage, entity)))
    });
}

fn writable<A: FromLua + 'static>(
    class: &mut Class<Handle>,
    name: &'static str,
    set: fn(&mut Stage, Entity, A) -> Result<()>,
) {
    class.registry.add_field_function_set(name, move |lua, this, value| {
        let this = *this.borrow::<Handle>()?;
        act(lua, this, |stage, entity| set(stage, entity, value))
    });
}

fn edit(stage: &mut Stage, entity: Entity, change: impl FnOnce(&mut Transform)) -> Result<()> {
    stage
        .world
        .ecs
        .query_one_mut::<&mut Transform>(entity)
        .map(change)
        .map_err(riposte_world::Error::new)
}

fn in_world(stage: &Stage, entity: Entity) -> Transform {
    Transform::from_matrix(&stage.world.world_transform(entity))
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let doc = "A handle to an entity. Using one that has been despawned is an error.";
    api.class::<Handle>("Entity", doc, |class| {
        bind_transform(class);
        bind_components(class);
        readable(class, "name: string", "What the scene calls it. Read-only.", |stage, entity| {
            stage.world.name(entity)
        });
        readable(
            class,
            "id: string",
            "Unique in the scene. Use it, not the handle, as a table's key. Read-only.",
            |stage, entity| stage.world.id(entity).map(|id| id.to_string()),
        );
        readable(
            class,
            "parent: Entity?",
            "What it moves with. Setting this keeps its local transform.",
            |stage, entity| stage.world.parent(entity).map(Handle),
        );
        writable(class, "parent", |stage, entity, parent: Option<Handle>| {
            stage.world.set_parent(entity, parent.map(|it| it.0))
        });
        class.method("children(): Entity[]", "The entities directly below it.", |lua, this, ()| {
            act(lua, this, |stage, entity| {
                Ok(stage.world.children(entity).into_iter().map(Handle).collect::<Vec<_>>())
            })
        });
        class.method("is_alive(): boolean", "Whether it still exists.", |lua, this, ()| {
            with_stage(lua, |stage| Ok(stage.world.ecs.contains(this.0)))
        });
        class.method("despawn()", "Removes it, and all below it, at once.", |lua, this, ()| {
            act(lua, this, |stage, entity| {
                stage.world.despawn(entity);
                Ok(())
            })
        });
        class
            .registry
            .add_meta_method("__eq", |_, this, other: Value| Ok(Handle::of(&other) == Some(*this)));
        class.registry.add_meta_method("__tostring", |lua, this, ()| {
            with_stage(lua, |stage| {
                Ok(format!("Entity({})", stage.world.name(this.0).unwrap_or("despawned".into())))
            })
        });
    })
}

fn bind_transform(class: &mut Class<Handle>) {
    readable(
        class,
        "position: Vec3",
        "Relative to its parent. Setting this teleports a body.",
        |stage, entity| Vector(stage.world.transform(entity).position),
    );
    writable(class, "position", |stage, entity, Vector(to)| {
        edit(stage, entity, |it| it.position = to)
    });
    readable(class, "rotation: Quat", "Relative to its parent.", |stage, entity| {
        Rotation(stage.world.transform(entity).rotation)
    });
    writable(class, "rotation", |stage, entity, Rotation(to)| {
        edit(stage, entity, |it| it.rotation = to)
    });
    readable(class, "scale: Vec3", "Relative to its parent.", |stage, entity| {
        Vector(stage.world.transform(entity).scale)
    });
    writable(class, "scale", |stage, entity, Vector(to)| edit(stage, entity, |it| it.scale = to));
    readable(class, "world_position: Vec3", "In the world.", |stage, entity| {
        Vector(Vec3::from(stage.world.world_transform(entity).translation))
    });
    writable(class, "world_position", |stage, entity, Vector(to)| {
        let local = stage.world.local_for(entity, Transform::at(to));
        edit(stage, entity, |it| it.position = local.position)
    });
    readable(class, "world_rotation: Quat", "In the world.", |stage, entity| {
        Rotation(in_world(stage, entity).rotation)
    });
    writable(class, "world_rotation", |stage, entity, Rotation(rotation)| {
        let local = stage.world.local_for(entity, Transform { rotation, ..Transform::default() });
        edit(stage, entity, |it| it.rotation = local.rotation)
    });
}

fn bind_components(class: &mut Class<Handle>) {
    class.method(
        "has(component: ComponentName): boolean",
        "Whether it has a component.",
        |lua, this, name: String| {
            act(lua, this, |stage, entity| {
                Ok(stage.registry.get(&name)?.read(&stage.world, entity).is_some())
            })
        },
    );
    class.method(
        "get(component: ComponentName): table?",
        "A copy of a component's fields, or nil if it has none.",
        get,
    );
    class.method(
        "set(component: ComponentName, fields?: table)",
        "Sets the given fields, adding the component if need be. `false` clears a field that names an entity.",
        set,
    );
    class.method(
        "remove(component: ComponentName)",
        "Takes a component off.",
        |lua, this, name: String| {
            act(lua, this, |stage, entity| {
                stage.registry.get(&name)?.remove(&mut stage.world, entity);
                follow_change(stage, &name);
                Ok(())
            })
        },
    );
}

fn get(lua: &Lua, this: Handle, name: String) -> mlua::Result<Option<Table>> {
    let fields = act(lua, this, |stage, entity| {
        let component = stage.registry.get(&name)?;
        let with_kind =
            |(name, value): (String, Json)| Ok((component.field(&name)?.kind.clone(), name, value));
        let fields = component.read(&stage.world, entity);
        fields
            .map(|fields| fields.into_iter().map(with_kind).collect::<Result<Vec<_>>>())
            .transpose()
    })?;
    let Some(fields) = fields else { return Ok(None) };
    let table = lua.create_table()?;
    for (kind, name, value) in fields {
        table.set(name, field_to_lua(lua, &kind, value)?)?;
    }
    Ok(Some(table))
}

fn set(lua: &Lua, this: Handle, (name, fields): (String, Option<Table>)) -> mlua::Result<()> {
    let mut fields = match fields.filter(|table| !table.is_empty()) {
        Some(table) => ToJson::new(lua).convert(&Value::Table(table), 0)?,
        None => Json::Object(Map::new()),
    };
    act(lua, this, |stage, entity| {
        let component = stage.registry.get(&name)?;
        for (name, value) in fields.as_object_mut().into_iter().flatten() {
            if *value == false && component.field(name)?.kind == FieldKind::Entity {
                *value = Json::Null;
            }
        }
        component.update(&mut stage.world, entity, &fields)?;
        follow_change(stage, &name);
        Ok(())
    })
}

/// A script may ask about a model on the very next line, so that cannot wait for the next tick.
fn follow_change(stage: &mut Stage, component: &str) {
    if matches!(component, "model" | "animator") {
        stage.follow_components(Loading::Wait);
    }
}
