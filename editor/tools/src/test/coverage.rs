//! Line coverage as a table, as JSON and as LCOV.

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// How often each line with code has run.
type Lines = BTreeMap<usize, u64>;
type Files = BTreeMap<String, Lines>;

/// How many stretches of missed lines the table names for a file.
const MOST_STRETCHES: usize = 12;

fn covered(lines: &Lines) -> usize {
    lines.values().filter(|count| **count > 0).count()
}

fn totals(files: &Files) -> (usize, usize) {
    (files.values().map(covered).sum(), files.values().map(Lines::len).sum())
}

/// Such as `4, 9-12`.
fn missed(lines: &Lines) -> String {
    let all = Vec::from_iter(lines);
    let stretches = all.chunk_by(|a, b| (*a.1 == 0) == (*b.1 == 0)).filter(|it| *it[0].1 == 0);
    let mut names = Vec::from_iter(stretches.map(|stretch| match stretch {
        [first, .., last] => format!("{}-{}", first.0, last.0),
        _ => stretch[0].0.to_string(),
    }));
    if names.len() > MOST_STRETCHES {
        names.splice(MOST_STRETCHES.., ["…".into()]);
    }
    names.join(", ")
}

pub(super) fn table(files: &Files) -> String {
    let width = files.keys().map(|file| file.chars().count()).max().unwrap_or(0).max(11);
    let row = |name: &str, (covered, all): (usize, usize), missed: &str| {
        let percent = (100 * covered).checked_div(all).unwrap_or(100);
        format!("{name:width$} {covered:6} {all:6} {percent:4}%  {missed}").trim_end().to_owned()
            + "\n"
    };
    let mut text =
        format!("\n{:width$} {:>6} {:>6}        Lines that never ran\n", "Script", "Ran", "Lines");
    text.extend(
        files.iter().map(|(file, lines)| row(file, (covered(lines), lines.len()), &missed(lines))),
    );
    text + &row("All scripts", totals(files), "")
}

pub(super) fn to_json(files: &Files) -> Value {
    let of_file = |(file, lines): (&String, &Lines)| {
        let missed = Vec::from_iter(lines.iter().filter(|it| *it.1 == 0).map(|it| it.0));
        json!({ "file": file, "covered": covered(lines), "lines": lines.len(), "missed": missed })
    };
    let (covered, lines) = totals(files);
    json!({ "covered": covered, "lines": lines, "files": Vec::from_iter(files.iter().map(of_file)) })
}

pub(super) fn lcov(files: &Files) -> String {
    let record = |(file, lines): (&String, &Lines)| {
        let counts: String =
            lines.iter().map(|(line, count)| format!("DA:{line},{count}\n")).collect();
        format!("SF:{file}\n{counts}LF:{}\nLH:{}\nend_of_record\n", lines.len(), covered(lines))
    };
    files.iter().map(record).collect()
}
