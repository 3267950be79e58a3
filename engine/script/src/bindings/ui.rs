use glam::Vec3;
use mlua::{Lua, Table};
use riposte_sim::Transient;
use riposte_world::{Component, Widget, fail};

use super::{components, on_entity, world::spawn};
use crate::{
    api::{Api, with_host, with_sim},
    convert::Handle,
};

fn add(lua: &Lua, (fields, parent): (Table, Option<Handle>)) -> mlua::Result<Handle> {
    let parent = with_sim(lua, |sim| parent.map(|it| it.alive(&sim.world)).transpose())?;
    let widget = with_host(lua, |host| spawn(host, "Widget", Vec3::ZERO))?;
    components::set(lua, widget, Widget::NAME, Some(fields))
        .and_then(|()| {
            with_sim(lua, |sim| {
                sim.world.insert(widget.0, Transient);
                sim.world.set_parent(widget.0, parent)
            })
        })
        .or_else(|error| {
            with_sim(lua, |sim| {
                sim.world.despawn(widget.0);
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
        |sim, ()| Ok(Widget::open_menu(&sim.world).map(Handle)),
    )?;
    module.function(
        "focused(): Entity?",
        "The button, slider or field that keys and the gamepad act on.",
        |sim, ()| Ok(Widget::focused(&sim.world).map(Handle)),
    )?;
    module.function(
        "focus(widget: Entity)",
        "Moves the focus within the open menu.",
        |sim, handle| {
            on_entity(sim, handle, |sim, entity| {
                if !sim.world.ecs.get::<&Widget>(entity).is_ok_and(|widget| widget.is_choice()) {
                    fail!("is not an enabled button or slider, nor a field");
                }
                Widget::focus(&mut sim.world, Some(entity));
                Ok(())
            })
        },
    )
}
