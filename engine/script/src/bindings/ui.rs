use glam::Vec3;
use mlua::{Lua, Table};
use riposte_world::{Component, Widget, fail};

use super::{components, on_entity, world::spawn};
use crate::{
    api::{Api, with_host, with_stage},
    convert::Handle,
};

/// Marks what saved games leave out: the interface that scripts build again when they start.
pub(crate) struct Transient;

fn add(lua: &Lua, (fields, parent): (Table, Option<Handle>)) -> mlua::Result<Handle> {
    let parent = with_stage(lua, |stage| parent.map(|it| it.alive(&stage.world)).transpose())?;
    let widget = with_host(lua, |host| spawn(host, "Widget", Vec3::ZERO))?;
    components::set(lua, widget, Widget::NAME, Some(fields))
        .and_then(|()| {
            with_stage(lua, |stage| {
                stage.world.insert(widget.0, Transient);
                stage.world.set_parent(widget.0, parent)
            })
        })
        .or_else(|error| {
            with_stage(lua, |stage| {
                stage.world.despawn(widget.0);
                Ok(())
            })
            .and(Err(error))
        })?;
    Ok(widget)
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module = api.module("ui", "The game's interface: entities with a `widget`. Change one with `set`, and remove it with `despawn`.")?;
    module.raw(
        "add(widget: Component.widget, parent?: Entity): Entity",
        "Spawns a widget, in a menu or panel, or over an entity if its `anchor` is `world`. Saved games leave it out.",
        add,
    )?;
    module.function(
        "menu(): Entity?",
        "The menu that takes the keys: the newest that is shown.",
        |stage, ()| Ok(Widget::open_menu(&stage.world).map(Handle)),
    )?;
    module.function(
        "focused(): Entity?",
        "The button, slider or field that keys and the gamepad act on.",
        |stage, ()| Ok(Widget::focused(&stage.world).map(Handle)),
    )?;
    module.function(
        "focus(widget: Entity)",
        "Moves the focus within the open menu.",
        |stage, handle| {
            on_entity(stage, handle, |stage, entity| {
                if !stage.world.ecs.get::<&Widget>(entity).is_ok_and(|widget| widget.is_choice()) {
                    fail!("is not an enabled button or slider, nor a field");
                }
                Widget::focus(&mut stage.world, Some(entity));
                Ok(())
            })
        },
    )
}
