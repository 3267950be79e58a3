//! `weapons.csv`, as spreadsheets save it.

use std::{collections::BTreeMap, ops::RangeInclusive};

use indexmap::IndexMap;
use riposte_assets::DataFile;
use riposte_world::{Error, Result, fail};
use rustc_hash::FxBuildHasher;
use serde::Serialize;

const MOST_ROWS: usize = 100_000;
/// How far down the header may be, below titles and notes.
const MOST_TITLE_ROWS: usize = 100;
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

/// What stays of a name whatever its letter case and spacing.
pub(crate) fn plain(name: &str) -> String {
    name.split(|it: char| it.is_whitespace() || it == '_' || it == '-')
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join("_")
        .to_lowercase()
}

/// The cells of each row that has any, with its line.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut line, mut counted) = (1, 0);
    let locate = move |record: csv::StringRecord| {
        // A record's position is that of the empty lines before it.
        let start = record.position().map_or(0, |it| it.byte() as usize);
        let start = text.len() - text[start..].trim_start_matches('\n').len();
        line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count();
        (line, Vec::from_iter(record.iter().map(|cell| cell.trim().trim_matches('"').to_owned())))
    };
    reader
        .into_records()
        .flatten()
        .map(locate)
        .filter(|(_, cells)| cells.iter().any(|it| !it.is_empty()))
}

fn number(cell: &str, separator: u8) -> Result<f64> {
    let typed = cell.replace('−', "-");
    let is_grouped = |mark| {
        typed.trim_start_matches(['-', '+']).split_once(mark).is_some_and(|(whole, rest)| {
            (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
        })
    };
    if is_grouped(',') || (separator == b';' && is_grouped('.')) {
        fail!(
            "`{cell}` could be thousands or a fraction; write it with no separator, or with more or fewer decimals"
        );
    }
    typed.replacen(',', ".", 1).parse().map_err(|_| Error::new(format!("`{cell}` is not a number")))
}

fn weapon(header: &[String], cells: &[String], separator: u8) -> Result<WeaponKind> {
    let cell = |column: &str| {
        header
            .iter()
            .position(|it| it == column)
            .and_then(|it| cells.get(it))
            .map_or("", String::as_str)
    };
    let is_stray = |(place, cell): (usize, &String)| !cell.is_empty() && place >= header.len();
    if cells.iter().enumerate().any(is_stray) {
        fail!(
            "has {} cells, and the header has {}; check its separators and quotes",
            cells.len(),
            header.len()
        );
    } else if cell("name").is_empty() {
        fail!("column `name`: is empty");
    }
    let read = |(column, range, if_empty): (&str, RangeInclusive<f64>, Option<f64>)| {
        let value = match (cell(column), if_empty) {
            ("", None) => Err(Error::new("is empty")),
            ("", Some(usual)) => Ok(usual),
            (typed, _) => number(typed, separator),
        };
        let check = |it: f64| {
            if range.contains(&it) {
                Ok(it)
            } else {
                fail!("must be from {} to {}, not {it}", range.start(), range.end())
            }
        };
        value.and_then(check).map_err(|error| error.within(format_args!("column `{column}`")))
    };
    let [damage, cost, guard_cost, knockback, length, radius, weight] = NUMBERS.map(read);
    let is_extra = |column: &&String| {
        !column.is_empty() && *column != "name" && NUMBERS.iter().all(|it| it.0 != *column)
    };
    Ok(WeaponKind {
        name: cell("name").into(),
        damage: damage?,
        cost: cost?,
        guard_cost: guard_cost?,
        knockback: knockback?,
        length: length?,
        radius: radius?,
        weight: weight?,
        extra: header
            .iter()
            .filter(is_extra)
            .map(|column| (column.clone(), cell(column).into()))
            .collect(),
    })
}

/// The separator, and the line and names of the header.
fn header(text: &str) -> Result<(u8, usize, Vec<String>)> {
    let wanted = || ["name"].into_iter().chain(NUMBERS.map(|it| it.0));
    let candidates = b"|\t;,".iter().flat_map(|&separator| {
        rows(text, separator).take(MOST_TITLE_ROWS).map(move |(line, cells)| {
            (separator, line, Vec::from_iter(cells.iter().map(|it| plain(it))))
        })
    });
    let best = candidates.max_by_key(|(_, line, names)| {
        (
            wanted().filter(|it| names.iter().any(|name| name == it)).count(),
            std::cmp::Reverse(*line),
        )
    });
    let (separator, line, names) = best.unwrap_or((b',', 1, Vec::new()));
    let problem = match wanted()
        .map(|column| (column, names.iter().filter(|it| *it == column).count()))
        .find(|(_, count)| *count != 1)
    {
        None => return Ok((separator, line, names)),
        Some((column, 0)) => format!(
            "the header has no column `{column}`; it needs {}",
            Vec::from_iter(wanted()).join(", ")
        ),
        Some((column, _)) => format!("the header has the column `{column}` twice"),
    };
    Err(Error::new(problem).at_line(line))
}

impl WeaponKind {
    /// Its `move_set` column or else its name, whatever the letter case and spacing.
    pub(crate) fn move_set(&self) -> String {
        plain(self.extra.get("move_set").filter(|it| !it.is_empty()).unwrap_or(&self.name))
    }
}

impl DataFile for WeaponSheet {
    fn parse(text: &str) -> Result<Self> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let ((separator, top, header), mut sheet) = (header(&text)?, Self::default());
        let is_header =
            |cells: &[String]| cells.iter().map(|it| plain(it)).eq(header.iter().cloned());
        let is_total = |cells: &[String]| {
            header
                .iter()
                .zip(cells)
                .any(|(column, cell)| column == "name" && plain(cell) == "total")
        };
        for (line, cells) in rows(&text, separator)
            .filter(|(line, cells)| *line > top && !is_header(cells) && !is_total(cells))
        {
            let add = |kind: WeaponKind| match sheet.0.insert(plain(&kind.name), kind) {
                Some(twin) => fail!("column `name`: there is already a `{}`", twin.name),
                None if sheet.0.len() > MOST_ROWS => {
                    fail!("a sheet is limited to {MOST_ROWS} weapons")
                }
                None => Ok(()),
            };
            weapon(&header, &cells, separator)
                .and_then(add)
                .map_err(|error| error.within(format_args!("row {line}")).at_line(line))?;
        }
        sheet.0.sort_unstable_keys();
        Ok(sheet)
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

    /// In the order of their names.
    pub fn all(&self) -> impl Iterator<Item = &WeaponKind> {
        self.0.values()
    }
}
