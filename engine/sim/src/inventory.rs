//! What the story's items and quests do in the world: loot, equipment, the player's load, and objectives that are met.

use riposte_assets::sheet::plain;
use riposte_combat::{Burden, Weapon};
use riposte_dialogue::{ItemSheet, LootSheet, QuestBook, sheet_at};
use riposte_world::{Component, Entity, Event, EventValue, Result, World};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Simulation, interaction::player};

/// An entity that has been put on for an item has this tag, followed by the item's name.
const WORN: &str = "worn ";

/// Gives the player items when the entity dies, breaks or is used. The items are rolled from a loot table in
/// `assets/loot.csv`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Loot {
    /// The table's name.
    pub table: String,
    /// Whether it has been given, which happens once.
    pub taken: bool,
}

impl Component for Loot {
    const NAME: &str = "loot";
}

/// The player has got some of an item from the entity that this is sent to.
#[derive(Debug)]
struct Looted(String, u32);

impl Event for Looted {
    fn name(&self) -> &str {
        "looted"
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        vec![
            ("item", EventValue::Text(self.0.clone())),
            ("count", EventValue::Integer(self.1.into())),
        ]
    }
}

fn subtree(world: &World, entity: Entity) -> Vec<Entity> {
    let mut all = vec![entity];
    world.add_descendants(&mut all);
    all
}

impl Simulation {
    /// The project's, or an empty one.
    pub fn items(&self) -> Result<std::sync::Arc<ItemSheet>> {
        sheet_at(&self.assets, ItemSheet::FILE)
    }

    /// What a loot table gives this time, by the game's dice.
    pub fn roll_loot(&mut self, table: &str) -> Result<Vec<(String, u32)>> {
        let mut random = || {
            self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
            (xxhash_rust::xxh3::xxh3_64(&self.random.to_le_bytes()) >> 11) as f64
                / (1_u64 << 53) as f64
        };
        sheet_at::<LootSheet>(&self.assets, LootSheet::FILE)?.roll(table, &mut random)
    }

    fn hand_out(&mut self, entity: Entity) -> Result<()> {
        let Some(loot) = self
            .world
            .ecs
            .query_one_mut::<&mut Loot>(entity)
            .ok()
            .filter(|it| !it.taken && !it.table.is_empty())
        else {
            return Ok(());
        };
        loot.taken = true;
        let table = loot.table.clone();
        for (item, count) in self.roll_loot(&table).map_err(|error| error.within("loot.table"))? {
            self.with_dialogue(|it| it.story.give(&item, count.cast_signed()))?;
            self.world.events.send(entity, Looted(item, count));
        }
        Ok(())
    }

    /// Refuses an entity's loot table that the project lacks.
    pub fn check_loot(&self, entity: Entity) -> Result<()> {
        let Some(loot) = self.world.ecs.get::<&Loot>(entity).ok().filter(|it| !it.table.is_empty())
        else {
            return Ok(());
        };
        sheet_at::<LootSheet>(&self.assets, LootSheet::FILE)?
            .roll(&loot.table, &mut || 0.0)
            .map(drop)
            .map_err(|error| error.within("loot.table"))
    }

    /// Hands out this tick's loot, and moves quests on.
    pub(crate) fn reward(&mut self) {
        let world = &self.world;
        // A fighter that can be talked to must not give its loot away for that.
        let gives = |entity: Entity, name: &str| {
            matches!(name, "died" | "broken")
                || (name == "interacted"
                    && !world.ecs.satisfies::<&riposte_combat::Fighter>(entity))
        };
        let events = (0..world.events.count()).filter_map(|index| world.events.get(index));
        for entity in Vec::from_iter(events.filter(|it| gives(it.0, it.1.name())).map(|it| it.0)) {
            if let Err(error) = self.hand_out(entity) {
                self.report_once(entity, error);
            }
        }
        match self.assets.data::<QuestBook>(QuestBook::FILE) {
            Ok(Some(book)) => self.with_dialogue(|it| book.advance(&mut it.story)),
            Ok(None) => {}
            Err(error) => self.report_sheet(error),
        }
    }

    /// Puts each slot's prefab below the player's entity of that name. Returns the weight that weapons already count for.
    fn dress(&mut self, player: Entity, items: &ItemSheet) -> Result<f64> {
        let (mut counted, mut worn, body) = (0.0, Vec::new(), subtree(&self.world, player));
        for (slot, item) in Vec::from_iter(
            self.dialogue.story.equipment().map(|(slot, item)| (slot.to_owned(), items.get(item))),
        ) {
            let holder = body
                .iter()
                .copied()
                .find(|it| self.world.name(*it).is_some_and(|name| plain(&name) == slot));
            let Some((holder, item)) = holder.zip(item.ok().filter(|it| !it.prefab.is_empty()))
            else {
                continue;
            };
            let (tag, held) = (format!("{WORN}{}", item.name), self.world.children(holder));
            let entity = match held.iter().find(|it| self.world.tags(**it).contains(&tag)) {
                Some(entity) => *entity,
                None => {
                    let entity = self.instantiate(&item.prefab, Default::default())?.0[0];
                    held.into_iter().for_each(|old| self.world.despawn_leaving_remains(old));
                    self.world.set_tag(entity, &tag, true);
                    self.world.set_parent(entity, Some(holder)).map(|()| entity)?
                }
            };
            worn.push(entity);
            if subtree(&self.world, entity)
                .into_iter()
                .any(|it| self.world.ecs.satisfies::<&Weapon>(it))
            {
                counted += item.weight;
            }
        }
        for entity in body.into_iter().filter(|it| !worn.contains(it)) {
            if self.world.is_alive(entity)
                && self.world.tags(entity).iter().any(|it| it.starts_with(WORN))
            {
                self.world.despawn_leaving_remains(entity);
            }
        }
        Ok(counted)
    }

    /// Has the player wear and carry what the story says.
    pub fn follow_items(&mut self) {
        let follow = |sim: &mut Self| {
            let Some(items) = sim.assets.data::<ItemSheet>(ItemSheet::FILE)? else { return Ok(()) };
            sim.dialogue.story.settle_belongings(&items);
            let Some(player) = player(&sim.world) else { return Ok(()) };
            let burden =
                Burden((sim.dialogue.story.weight(&items) - sim.dress(player, &items)?).max(0.0));
            if !sim.world.ecs.get::<&Burden>(player).is_ok_and(|old| *old == burden) {
                sim.world.insert(player, burden);
            }
            Ok(())
        };
        if let Err(error) = follow(self) {
            self.report_sheet(error);
        }
    }

    /// A project whose folder is gone has no sheets, which is no fault of theirs.
    fn report_sheet(&mut self, error: riposte_world::Error) {
        if self.assets.project().root().exists() {
            self.report_once(Entity::DANGLING, error);
        }
    }
}
