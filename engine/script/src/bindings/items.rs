use mlua::Lua;
use riposte_dialogue::{QuestBook, sheet_at};
use riposte_sim::Simulation;
use riposte_world::{Result, json};
use serde_json::{Value, json};

use super::{combat::to_lua, events::check_room};
use crate::{
    api::{Api, with_sim},
    convert::Name,
    vm::Meter,
};

/// What a row of an answer costs, in instructions.
const WORK: usize = 200;

fn answer(
    lua: &Lua,
    ask: impl FnOnce(&mut Simulation) -> Result<Value>,
) -> mlua::Result<mlua::Value> {
    let value = with_sim(lua, ask)?;
    Meter::spend(lua, WORK * value.as_array().map_or(1, Vec::len))?;
    to_lua(lua, &value)
}

fn cell(number: i64) -> usize {
    usize::try_from(number.saturating_sub(1)).unwrap_or(usize::MAX)
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module = api.module("items", "Looks up items in the project's CSV sheets, and manages the player's bag, equipment and trading. To give or count items, use `dialogue.give` and `dialogue.item`.")?;
    module.raw(
        "get(item: string): Item",
        "Returns an item's row of `assets/items.csv`.",
        |lua, Name(item)| answer(lua, |sim| Ok(json::to_value(sim.items()?.get(&item)?))),
    )?;
    module.raw(
        "bag(): Stack[]",
        "The stacks that the player has, in the order of their cells.",
        |lua, ()| {
            answer(lua, |sim| {
                let cells = sim.dialogue.story.bag(&*sim.items()?).into_iter().zip(1..);
                Ok(cells
                    .filter_map(|(stack, cell)| {
                        stack.map(
                            |(item, count)| json!({ "cell": cell, "item": item, "count": count }),
                        )
                    })
                    .collect())
            })
        },
    )?;
    module.function(
        "swap(cell: integer, other: integer)",
        "Swaps two cells of the bag, either of which may be empty.",
        |sim, (from, to): (i64, i64)| {
            let items = sim.items()?;
            sim.dialogue.story.swap_cells(&items, [from, to].map(cell))
        },
    )?;
    module.function(
        "weight(): number",
        "Returns the total weight of the player's items, in kilograms.",
        |sim, ()| Ok(sim.dialogue.story.weight(&*sim.items()?)),
    )?;
    module.function("equip(item: string)", "Equips an item that the player has, in the item's `slot`. The item's prefab appears on the player at the end of the tick.", |sim, Name(item)| {
        let items = sim.items()?;
        sim.dialogue.story.equip(items.get(&item)?)
    })?;
    module.function("unequip(slot: string)", "Empties a slot.", |sim, Name(slot)| {
        sim.dialogue.story.unequip(&slot);
        Ok(())
    })?;
    module.raw(
        "equipment(): table<string, string>",
        "The item in each slot that has one.",
        |lua, ()| answer(lua, |sim| Ok(Value::from_iter(sim.dialogue.story.equipment()))),
    )?;
    module.raw(
        "roll(table: string): { item: string, count: integer }[]",
        "Picks random loot from a loot table in `assets/loot.csv`, and returns it. Nothing is given to the player.",
        |lua, Name(table)| {
            answer(lua, |sim| {
                Ok(sim
                    .roll_loot(&table)?
                    .into_iter()
                    .map(|(item, count)| json!({ "item": item, "count": count }))
                    .collect())
            })
        },
    )?;
    module.raw(
        "offers(shop: string): Offer[]",
        "What a shop of `assets/shops.csv` sells now.",
        |lua, Name(shop)| {
            answer(lua, |sim| Ok(json::to_value(&sim.dialogue.story.offers(&sim.assets, &shop)?)))
        },
    )?;
    module.function(
        "buy(shop: string, item: string): boolean, string?",
        "Buys one of an item from a shop, paying with the player's `coin` items. Returns true, or else false and the reason, which is `sold_out` or `too_dear`.",
        |sim, (Name(shop), Name(item))| {
            check_room(sim)?;
            let assets = sim.assets.clone();
            sim.with_dialogue(|it| it.story.buy(&assets, &shop, &item)).map(|refusal| (refusal.is_none(), refusal))
        },
    )?;
    module.function("sell(item: string): integer?", "Sells one of an item for half its price, rounded down, and returns how many coins the player got. Returns nil if the player does not have the item, or if it has no price or is `coin` itself.", |sim, Name(item)| {
        check_room(sim)?;
        let items = sim.items()?;
        sim.with_dialogue(|it| it.story.sell(items.get(&item)?))
    })?;

    let mut module = api.module(
        "quests",
        "Describes the quests in `assets/quests.toml`. To read a quest's stage, use `dialogue.quest`.",
    )?;
    module.raw("log(): Quest[]", "Returns the quests that have begun, in the order in which `assets/quests.toml` lists them.", |lua, ()| {
        answer(lua, |sim| {
            Ok(json::to_value(
                &sheet_at::<QuestBook>(&sim.assets, QuestBook::FILE)?.log(&sim.dialogue.story),
            ))
        })
    })?;
    describe_records(api);
    Ok(())
}

#[rustfmt::skip]
fn describe_records(api: &mut Api) {
    api.record("Item", "A row of the sheet of items.", &[
        ("name: string", "What scripts, cards and stories call it."),
        ("title: string", "The item's name as players see it."),
        ("description: string", "The description of the item that players see."),
        ("icon: string", "A picture's file, or empty."),
        ("weight: number", "The weight of one of this item, in kilograms."),
        ("stack: integer", "How many of this item fit in one cell of the bag. With 0, the item takes up no cell."),
        ("price: integer", "In coins."),
        ("slot: string", "The equipment slot in which the item is worn or held, or an empty string."),
        ("prefab: string", "The prefab that appears in the item's slot when it is equipped, or an empty string."),
        ("extra: table<string, string>", "The columns that the engine does not use."),
    ]);
    api.record("Stack", "What a cell of the bag holds.", &[
        ("cell: integer", "The number of the bag's cell, counted from 1."), ("item: string", "The item's name."), ("count: integer", "How many."),
    ]);
    api.record("Offer", "Something that a shop sells.", &[
        ("item: string", "The item's name."), ("price: integer", "The price of one, in coins."), ("stock: integer?", "How many are left, if they can run out."),
    ]);
    api.record("Quest", "A quest that has begun.", &[
        ("name: string", "What scripts, cards and stories call it."),
        ("title: string", "The quest's name as players see it."),
        ("description: string", "The description of the quest that players see."),
        ("is_done: boolean", "Whether it is past its last objective."),
        ("objectives: { text: string, marker: string, is_done: boolean }[]", "The objectives that the player has reached so far, with the current one last."),
    ]);
    api.record("LootEvent", "What the player has got.", &[("item: string", "The item's name."), ("count: integer", "How many.")]);
}
