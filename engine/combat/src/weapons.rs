//! `weapons.csv`, as spreadsheets save it.

use std::{collections::BTreeMap, ops::RangeInclusive};

use indexmap::IndexMap;
use riposte_assets::{
    DataFile,
    sheet::{self, plain},
};
use riposte_world::{Error, Result, fail};
use rustc_hash::FxBuildHasher;
use serde::Serialize;

/// Each with its range, and what an empty cell means if it may be empty.
const NUMBERS: [(&str, RangeInclusive<f64>, Option<f64>); 7] = [
    ("damage", 0.0..=1e6, None),
    ("cost", -1e6..=1e6, Some(0.0)),
    ("guard_cost", 0.0..=1e6, Some(0.0)),
    ("knockback", 0.0..=100.0, Some(0.0)),
    ("length", 0.0..=100.0, None),
    ("radius", 0.0..=100.0, Some(0.0)),
    ("weight", 0.0..=1e6, Some(0.0)),
];

/// One row of a [`WeaponSheet`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WeaponKind {
    /// As the sheet spells it.
    pub name: String,
    /// The health that a blow takes.
    pub damage: f64,
    /// The base cost of an attack. Zero or less leaves the action's own.
    pub cost: f64,
    /// The stamina that a guard loses.
    pub guard_cost: f64,
    /// How far a blow pushes, in metres.
    pub knockback: f64,
    /// Of the blade, in metres.
    pub length: f64,
    /// Of the blade, in metres.
    pub radius: f64,
    /// In kilograms.
    pub weight: f64,
    /// The columns that the engine does not use, for the game's own scripts.
    pub extra: BTreeMap<String, String>,
}

/// The kinds of weapon that a project has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WeaponSheet(IndexMap<String, WeaponKind, FxBuildHasher>);

impl WeaponKind {
    /// Its `move_set` column or else its name, whatever the letter case and spacing.
    pub(crate) fn move_set(&self) -> String {
        plain(self.extra.get("move_set").filter(|it| !it.is_empty()).unwrap_or(&self.name))
    }
}

impl DataFile for WeaponSheet {
    fn parse(text: &str) -> Result<Self> {
        let (columns, mut all) =
            (Vec::from_iter(["name"].into_iter().chain(NUMBERS.map(|it| it.0))), Self::default());
        sheet::read(text, &columns, "weapons", |row| {
            let name = row.text("name")?.to_owned();
            let [damage, cost, guard_cost, knockback, length, radius, weight] =
                NUMBERS.map(|(column, range, if_empty)| row.number(column, range, if_empty));
            let kind = WeaponKind {
                name,
                damage: damage?,
                cost: cost?,
                guard_cost: guard_cost?,
                knockback: knockback?,
                length: length?,
                radius: radius?,
                weight: weight?,
                extra: row.others(&columns),
            };
            match all.0.insert(plain(&kind.name), kind) {
                Some(twin) => fail!("column `name`: there is already a `{}`", twin.name),
                None => Ok(()),
            }
        })?;
        all.0.sort_unstable_keys();
        Ok(all)
    }
}

impl WeaponSheet {
    /// Where a project keeps it.
    pub const FILE: &str = "assets/weapons.csv";

    /// By name, in any letter case.
    pub fn get(&self, name: &str) -> Result<&WeaponKind> {
        self.find(name).ok_or_else(|| Error::new(format!("{} has no weapon `{name}`", Self::FILE)))
    }

    pub(crate) fn find(&self, name: &str) -> Option<&WeaponKind> {
        self.row_of(name).map(|row| self.row(row))
    }

    pub(crate) fn row_of(&self, name: &str) -> Option<usize> {
        self.0.get_index_of(name).or_else(|| self.0.get_index_of(&plain(name)))
    }

    pub(crate) fn row(&self, row: usize) -> &WeaponKind {
        &self.0[row]
    }

    /// The same with another number in one cell.
    pub fn with_number(&self, weapon: &str, column: &str, number: f64) -> Result<Self> {
        let (mut kind, mut sheet) = (self.get(weapon)?.clone(), self.clone());
        let Some(place) = NUMBERS.iter().position(|it| it.0 == plain(column)) else {
            fail!("a weapon has no number `{column}`; it has {}", NUMBERS.map(|it| it.0).join(", "))
        };
        let range = &NUMBERS[place].1;
        if !range.contains(&number) {
            fail!("`{column}` must be from {} to {}, not {number}", range.start(), range.end());
        }
        let WeaponKind { damage, cost, guard_cost, knockback, length, radius, weight, .. } =
            &mut kind;
        *[damage, cost, guard_cost, knockback, length, radius, weight][place] = number;
        sheet.0.insert(plain(&kind.name), kind);
        Ok(sheet)
    }

    /// In the order of their names.
    pub fn all(&self) -> impl Iterator<Item = &WeaponKind> {
        self.0.values()
    }
}
