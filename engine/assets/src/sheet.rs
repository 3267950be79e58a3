//! Tables of comma-separated values, as spreadsheets save them.

use std::{collections::BTreeMap, ops::RangeInclusive};

use riposte_world::{Error, Result, fail};

const MOST_ROWS: usize = 100_000;
/// How far down the header may be, below titles and notes.
const MOST_TITLE_ROWS: usize = 100;

/// What stays of a name whatever its letter case and spacing.
pub fn plain(name: &str) -> String {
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

/// The separator, and the line and names of the header.
fn header(text: &str, needed: &[&str]) -> Result<(u8, usize, Vec<String>)> {
    let wanted = || needed.iter().copied();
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

/// One row of a sheet.
pub struct Row<'a> {
    header: &'a [String],
    cells: &'a [String],
    separator: u8,
}

impl Row<'_> {
    /// It is empty for a column that the sheet lacks.
    pub fn cell(&self, column: &str) -> &str {
        let place = self.header.iter().position(|it| it == column);
        place.and_then(|it| self.cells.get(it)).map_or("", String::as_str)
    }

    /// A cell that must not be empty.
    pub fn text(&self, column: &str) -> Result<&str> {
        match self.cell(column) {
            "" => fail!("column `{column}`: is empty"),
            text => Ok(text),
        }
    }

    /// A number within a range. `if_empty` is what an empty cell means, if it may be empty.
    pub fn number(
        &self,
        column: &str,
        range: RangeInclusive<f64>,
        if_empty: Option<f64>,
    ) -> Result<f64> {
        let value = match (self.cell(column), if_empty) {
            ("", None) => Err(Error::new("is empty")),
            ("", Some(usual)) => return Ok(usual),
            (typed, _) => match typed.strip_suffix('%').filter(|_| *range.end() == 1.0) {
                Some(percent) => number(percent.trim(), self.separator).map(|it| it / 100.0),
                None => number(typed, self.separator),
            },
        };
        let check = |it: f64| match range.contains(&it) {
            true => Ok(it),
            false => fail!("must be from {} to {}, not {it}", range.start(), range.end()),
        };
        value.and_then(check).map_err(|error| error.within(format_args!("column `{column}`")))
    }

    /// The cells of all columns but some.
    pub fn others(&self, known: &[&str]) -> BTreeMap<String, String> {
        let columns =
            self.header.iter().filter(|it| !it.is_empty() && !known.contains(&it.as_str()));
        columns.map(|column| (column.clone(), self.cell(column).into())).collect()
    }
}

/// Gives each row of a sheet that has some columns to a function. Titles, repeated headers and a row whose
/// first needed cell says "total" are left out. `things` is what the rows are, for a message.
pub fn read(
    text: &str,
    needed: &[&str],
    things: &str,
    mut take: impl FnMut(&Row) -> Result<()>,
) -> Result<()> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (separator, top, header) = header(&text, needed)?;
    let is_header = |cells: &[String]| cells.iter().map(|it| plain(it)).eq(header.iter().cloned());
    let mut count = 0;
    for (line, cells) in
        rows(&text, separator).filter(|(line, cells)| *line > top && !is_header(cells))
    {
        let row = Row { header: &header, cells: &cells, separator };
        if plain(row.cell(needed[0])) == "total" {
            continue;
        }
        count += 1;
        let outcome = if cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            Err(Error::new(format!(
                "has {} cells, and the header has {}; check its separators and quotes",
                cells.len(),
                header.len()
            )))
        } else if count > MOST_ROWS {
            Err(Error::new(format!("a sheet is limited to {MOST_ROWS} {things}")))
        } else {
            take(&row)
        };
        outcome.map_err(|error| error.within(format_args!("row {line}")).at_line(line))?;
    }
    Ok(())
}
