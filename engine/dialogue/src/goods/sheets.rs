//! The sheets of items, of loot and of shops.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use riposte_assets::{
    DataFile,
    sheet::{self, Row},
};
use riposte_world::{Result, fail};
use serde::Serialize;

use crate::name::Name;

const LARGEST_COUNT: f64 = 1e9;

/// "Healing potion" is `healing_potion`, as it is in a condition.
fn name(row: &Row, column: &str) -> Result<Name> {
    Name::new(&sheet::plain(row.text(column)?))
        .map_err(|error| error.within(format_args!("column `{column}`")))
}

fn count(row: &Row, column: &str, least: f64) -> Result<Option<u32>> {
    match row.number(column, least..=LARGEST_COUNT, Some(-1.0))? {
        -1.0 => Ok(None),
        count if count.fract() == 0.0 => Ok(Some(count as u32)),
        count => fail!("column `{column}`: must be a whole number, not {count}"),
    }
}

/// One row of an [`ItemSheet`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Item {
    /// What scripts, cards and stories call it.
    pub name: String,
    /// What players see.
    pub title: String,
    /// What they are told of it.
    pub description: String,
    /// A picture's file, or nothing.
    pub icon: String,
    /// Of one, in kilograms.
    pub weight: f64,
    /// How many share a cell of the bag. With 0, it takes no cell.
    pub stack: u32,
    /// In coins. With 0, no shop buys it.
    pub price: u32,
    /// Where it is worn or held, or nothing.
    pub slot: String,
    /// What is put there, or nothing.
    pub prefab: String,
    /// The columns that the engine does not use, for the game's own scripts.
    pub extra: BTreeMap<String, String>,
}

/// The kinds of item that a project has.
#[derive(Debug, Default)]
pub struct ItemSheet(pub(crate) IndexMap<Name, Item>);

impl DataFile for ItemSheet {
    fn parse(text: &str) -> Result<Self> {
        const COLUMNS: [&str; 9] =
            ["name", "title", "description", "icon", "weight", "stack", "price", "slot", "prefab"];
        let mut all = Self::default();
        sheet::read(text, &["name"], "items", |row| {
            let id = name(row, "name")?;
            let item = Item {
                name: id.to_string(),
                title: row.text("title").or(row.text("name"))?.into(),
                description: row.cell("description").into(),
                icon: row.cell("icon").into(),
                weight: row.number("weight", 0.0..=1e6, Some(0.0))?,
                stack: count(row, "stack", 0.0)?.unwrap_or(99),
                price: count(row, "price", 0.0)?.unwrap_or(0),
                slot: sheet::plain(row.cell("slot")),
                prefab: row.cell("prefab").into(),
                extra: row.others(&COLUMNS),
            };
            match all.0.insert(id, item) {
                Some(twin) => fail!("column `name`: there is already a `{}`", twin.name),
                None => Ok(()),
            }
        })?;
        Ok(all)
    }
}

impl ItemSheet {
    /// Where a project keeps it. It need not exist.
    pub const FILE: &str = "assets/items.csv";

    /// In the sheet's order.
    pub fn all(&self) -> impl Iterator<Item = &Item> {
        self.0.values()
    }

    /// The one with a name, in any letter case.
    pub fn get(&self, name: &str) -> Result<&Item> {
        match self.0.get(&*sheet::plain(name)) {
            Some(item) => Ok(item),
            None => fail!("{} has no item called `{name}`", Self::FILE),
        }
    }
}

/// The rows of each of some names.
#[derive(Debug)]
pub struct Lists<T>(IndexMap<Name, Vec<T>>);

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self(IndexMap::new())
    }
}

impl<T> Lists<T> {
    fn read(text: &str, key: &str, mut entry: impl FnMut(&Row, Name) -> Result<T>) -> Result<Self> {
        let mut all = Self::default();
        sheet::read(text, &[key, "item"], "rows", |row| {
            all.0.entry(name(row, key)?).or_default().push(entry(row, name(row, "item")?)?);
            Ok(())
        })?;
        Ok(all)
    }

    pub(crate) fn get(&self, what: &str, name: &str) -> Result<&[T]> {
        let name = sheet::plain(name);
        crate::name::one_of(what, &name, self.0.keys().map(|it| &**it))
            .map(|()| &self.0[&*name][..])
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = &T> {
        self.0.values().flatten()
    }
}

/// Something that a loot table may give.
#[derive(Debug)]
pub struct Loot {
    pub(crate) item: Name,
    pub(crate) counts: [u32; 2],
    pub(crate) chance: f64,
}

/// What foes and chests give.
pub type LootSheet = Lists<Loot>;

impl LootSheet {
    /// Where a project keeps it. It need not exist.
    pub const FILE: &str = "assets/loot.csv";
}

impl DataFile for LootSheet {
    fn parse(text: &str) -> Result<Self> {
        Self::read(text, "table", |row, item| {
            let least = count(row, "min", 0.0)?.unwrap_or(1);
            let most = count(row, "max", least.into())?.unwrap_or(least);
            Ok(Loot {
                item,
                counts: [least, most],
                chance: row.number("chance", 0.0..=1.0, Some(1.0))?,
            })
        })
    }
}

/// Something that a shop sells.
#[derive(Debug)]
pub struct Ware {
    pub(crate) item: Name,
    pub(crate) price: Option<u32>,
    pub(crate) stock: Option<u32>,
}

/// What shops sell.
pub type ShopSheet = Lists<Ware>;

impl ShopSheet {
    /// Where a project keeps it. It need not exist.
    pub const FILE: &str = "assets/shops.csv";
}

impl DataFile for ShopSheet {
    fn parse(text: &str) -> Result<Self> {
        Self::read(text, "shop", |row, item| {
            Ok(Ware { item, price: count(row, "price", 0.0)?, stock: count(row, "stock", 0.0)? })
        })
    }
}
