//! What the story's items weigh and cost, where they lie in the bag, and which are worn.

mod sheets;

use std::collections::BTreeMap;

use riposte_assets::{Assets, DataFile};
use riposte_world::{Error, Result, fail};
use serde::{Deserialize, Serialize};

pub use sheets::{Item, ItemSheet, LootSheet, ShopSheet};

use crate::{Story, name::Name};

/// What prices are counted in.
const COIN: &str = "coin";
/// What would need more still counts and weighs, but is not listed.
const MOST_CELLS: usize = 10_000;

/// What a story holds of items besides their counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Belongings {
    /// The item in each cell of the bag.
    cells: Vec<Option<Name>>,
    /// The item in each slot.
    equipped: BTreeMap<String, Name>,
    /// How many of each item each shop has sold.
    sold: BTreeMap<Name, BTreeMap<Name, u32>>,
}

/// What a shop has on offer now.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Offer {
    /// Its name.
    pub item: String,
    /// Of one.
    pub price: u32,
    /// How many are left. None for no end of them.
    pub stock: Option<u32>,
}

/// The sheet at a path, or an empty one if there is no such file.
pub fn sheet_at<T: DataFile + Default>(assets: &Assets, path: &str) -> Result<std::sync::Arc<T>> {
    Ok(assets.data(path)?.unwrap_or_default())
}

/// Refuses a sheet of loot or of shops that names an item which the project lacks.
pub fn check_goods(assets: &Assets, path: &str) -> Result<()> {
    let named = match path {
        LootSheet::FILE => {
            Vec::from_iter(assets.required::<LootSheet>(path)?.entries().map(|it| it.item.clone()))
        }
        _ => {
            Vec::from_iter(assets.required::<ShopSheet>(path)?.entries().map(|it| it.item.clone()))
        }
    };
    let items = sheet_at::<ItemSheet>(assets, ItemSheet::FILE)?;
    named.iter().try_for_each(|name| items.get(name).map(drop)).map_err(|error| error.in_file(path))
}

impl LootSheet {
    /// Each row has its own chance. `random` gives numbers from 0 to below 1.
    pub fn roll(&self, table: &str, random: &mut dyn FnMut() -> f64) -> Result<Vec<(String, u32)>> {
        let mut found = Vec::new();
        for sheets::Loot { item, counts: [least, most], chance } in self.get("loot table", table)? {
            let (is_hit, count) =
                (random() < *chance, least + (random() * f64::from(most - least + 1)) as u32);
            found.extend((is_hit && count > 0).then(|| (item.to_string(), count)));
        }
        Ok(found)
    }
}

impl Story {
    fn count(&self, item: &str) -> u32 {
        self.plot.read("item", item)
    }

    /// The item and the count in each cell of the bag. Stacks keep their cells, and new ones take the first that are free.
    pub fn bag(&self, items: &ItemSheet) -> Vec<Option<(String, u32)>> {
        let mut left = self.plot.items.clone();
        let mut take = |name: &Name| {
            let (count, stack) = (left.get_mut(name)?, items.0.get(name)?.stack);
            let taken = stack.min(*count);
            *count -= taken;
            (taken > 0).then(|| (name.to_string(), taken))
        };
        let mut cells = Vec::from_iter(
            self.belongings.cells.iter().take(MOST_CELLS).map(|it| take(it.as_ref()?)),
        );
        let mut free = 0;
        for name in self.plot.items.keys() {
            while free < MOST_CELLS
                && let Some(stack) = take(name)
            {
                free += cells[free..].iter().take_while(|it| it.is_some()).count();
                cells.resize(cells.len().max(free + 1), None);
                cells[free] = Some(stack);
            }
        }
        cells.truncate(cells.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
        cells
    }

    /// Gives new stacks their cells for good, and takes off what the player no longer has.
    pub fn settle_belongings(&mut self, items: &ItemSheet) {
        self.belongings.cells =
            self.bag(items).into_iter().map(|cell| Some(Name::known(&cell?.0))).collect();
        self.belongings.equipped.retain(|_, item| self.plot.read("item", item) > 0);
    }

    /// Swaps two cells of the bag, counted from 0.
    pub fn swap_cells(&mut self, items: &ItemSheet, [from, to]: [usize; 2]) -> Result<()> {
        if from.max(to) >= MOST_CELLS {
            fail!("a bag has cells from 1 to {MOST_CELLS}");
        }
        self.settle_belongings(items);
        let cells = &mut self.belongings.cells;
        cells.resize(cells.len().max(from.max(to) + 1), None);
        cells.swap(from, to);
        Ok(())
    }

    /// That of all the items, in kilograms.
    pub fn weight(&self, items: &ItemSheet) -> f64 {
        self.plot
            .items
            .iter()
            .filter_map(|(name, count)| Some(items.0.get(name)?.weight * f64::from(*count)))
            .fold(0.0, |sum, it| sum + it)
    }

    /// Each slot that has an item, with that.
    pub fn equipment(&self) -> impl Iterator<Item = (&str, &str)> {
        self.belongings
            .equipped
            .iter()
            .filter(|it| self.count(it.1) > 0)
            .map(|(slot, item)| (&**slot, &**item))
    }

    /// Puts an item that the player has into its slot.
    pub fn equip(&mut self, item: &Item) -> Result<()> {
        if item.slot.is_empty() {
            fail!("`{}` has no `slot` in {}", item.name, ItemSheet::FILE);
        } else if self.count(&item.name) == 0 {
            fail!("the player has no `{}`", item.name);
        }
        self.belongings.equipped.insert(item.slot.clone(), Name::known(&item.name));
        Ok(())
    }

    /// Empties a slot.
    pub fn unequip(&mut self, slot: &str) {
        self.belongings.equipped.remove(&riposte_assets::sheet::plain(slot));
    }

    /// In the order of the sheet.
    pub fn offers(&self, assets: &Assets, shop: &str) -> Result<Vec<Offer>> {
        let (items, shops) = (
            sheet_at::<ItemSheet>(assets, ItemSheet::FILE)?,
            sheet_at::<ShopSheet>(assets, ShopSheet::FILE)?,
        );
        let sold = self.belongings.sold.get(&*riposte_assets::sheet::plain(shop));
        let offer = |ware: &sheets::Ware| {
            let (usual, sold) = (
                items.get(&ware.item)?.price,
                sold.and_then(|it| it.get(&ware.item)).copied().unwrap_or(0),
            );
            Ok::<_, Error>(Offer {
                item: ware.item.to_string(),
                price: ware.price.unwrap_or(usual),
                stock: ware.stock.map(|it| it.saturating_sub(sold)),
            })
        };
        shops.get("shop", shop)?.iter().map(offer).collect()
    }

    /// Buys one, or returns why not: `sold_out` or `too_dear`.
    pub fn buy(&mut self, assets: &Assets, shop: &str, item: &str) -> Result<Option<&'static str>> {
        let (offers, item) =
            (self.offers(assets, shop)?, Name::new(&riposte_assets::sheet::plain(item))?);
        let Some(offer) = offers.iter().find(|it| it.item == *item) else {
            fail!("`{shop}` does not sell `{item}`")
        };
        if offer.stock == Some(0) {
            return Ok(Some("sold_out"));
        } else if offer.price > self.count(COIN) {
            return Ok(Some("too_dear"));
        }
        self.give(&item, 1)?;
        self.give(COIN, -offer.price.cast_signed())?;
        *self
            .belongings
            .sold
            .entry(Name::new(&riposte_assets::sheet::plain(shop))?)
            .or_default()
            .entry(item)
            .or_default() += 1;
        Ok(None)
    }

    /// Sells one for half its price, rounded down. Returns the coins, or none if it is not the player's or has no price.
    pub fn sell(&mut self, item: &Item) -> Result<Option<u32>> {
        if item.price == 0 || item.name == COIN || self.count(&item.name) == 0 {
            return Ok(None);
        }
        self.give(COIN, (item.price / 2).cast_signed())?;
        self.give(&item.name, -1).map(|()| Some(item.price / 2))
    }
}
