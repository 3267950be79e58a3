use std::ops::RangeInclusive;

use glam::Vec3;
use mlua::{Lua, Table};
use riposte_sim::Transient;
use riposte_ui::{Language, Preferences};
use riposte_world::{Component, Widget, fail};

use super::{components, on_entity, world::spawn};
use crate::{
    api::{Api, with_host, with_sim},
    convert::{Handle, Name},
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

fn within(number: f32, range: RangeInclusive<f32>) -> riposte_world::Result<f32> {
    if !range.contains(&number) {
        fail!("expected a number from {} to {}, not {number}", range.start(), range.end());
    }
    Ok(number)
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module = api.module("ui", "The game's interface: entities with a `widget`. Change one with `set`, and remove it with `despawn`.")?;
    module.raw(
        "add(widget: Component.widget, parent?: Entity): Entity",
        "Spawns a widget, inside `parent` if that is a menu or a panel. If the widget's `anchor` is `world`, it floats over `parent` instead. The widget is not kept in saved games.",
        add,
    )?;
    module.function(
        "menu(): Entity?",
        "Returns the menu that the keys control, which is the newest visible menu.",
        |sim, ()| Ok(Widget::open_menu(&sim.world).map(Handle)),
    )?;
    module.function(
        "focused(): Entity?",
        "The widget that keys and the gamepad act on.",
        |sim, ()| Ok(Widget::focused(&sim.world).map(Handle)),
    )?;
    module.raw(
        "text(text: string): string",
        "Returns the text unchanged, and marks it so that the command `riposte strings` collects it for translation. A widget translates the text when it draws it.",
        |_, text: mlua::LuaString| Ok(text),
    )?;
    module.raw(
        "languages(): { code: string, name: string }[]",
        "Returns the languages for which the project has a catalog, which is a file of translations. Each `name` is written in that language itself.",
        |lua, ()| {
            let all = with_sim(lua, |sim| {
                sim.has_loaded = true;
                Ok(Language::all(&sim.assets.project().files()))
            })?;
            let rows = all
                .iter()
                .map(|it| lua.create_table_from([("code", &*it.code), ("name", it.name())]));
            lua.create_sequence_from(rows.collect::<mlua::Result<Vec<_>>>()?)
        },
    )?;
    module.function(
        "set_language(code: string|nil)",
        "Shows the interface in a language, such as `ko`, or in the system's language if `code` is nil. If the project has no translations for that language, texts are shown as you wrote them.",
        |sim, code: Option<Name>| {
            Preferences::of(&mut sim.world).language = code.map(|it| it.0);
            Ok(())
        },
    )?;
    module.function(
        "set_text_scale(factor: number)",
        "Makes all text larger or smaller, by a factor from 0.5 to 3.",
        |sim, factor| {
            within(factor, 0.5..=3.0)
                .map(|factor| Preferences::of(&mut sim.world).text_scale = factor)
        },
    )?;
    module.function("set_safe_margin(share: number)", "Keeps widgets clear of each edge by a share of the window, from 0 to 0.2, for a television that crops its picture.", |sim, share| {
        within(share, 0.0..=0.2).map(|share| Preferences::of(&mut sim.world).safe_margin = share)
    })?;
    module.function(
        "set_subtitles(shown: boolean)",
        "Shows or hides sequences' subtitles, and any widget in the style `subtitle`.",
        |sim, shown| {
            Preferences::of(&mut sim.world).subtitles = shown;
            Ok(())
        },
    )?;
    module.function(
        "focus(widget: Entity)",
        "Moves the focus within the open menu.",
        |sim, handle| {
            on_entity(sim, handle, |sim, entity| {
                if !sim.world.ecs.get::<&Widget>(entity).is_ok_and(|widget| widget.is_choice()) {
                    fail!("is not an enabled button or other control, and cannot be dragged or dropped on");
                }
                Widget::focus(&mut sim.world, Some(entity));
                Ok(())
            })
        },
    )
}
