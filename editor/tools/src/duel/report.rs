//! One HTML page that needs no other file.

use plotters::prelude::*;
use riposte_game::Record;
use riposte_world::TICK_SECONDS;

use super::series::{Estimate, Series};
use crate::html::{STYLE, escaped};

const BARS: usize = 12;
const BLUE: RGBColor = RGBColor(62, 116, 186);

pub(super) fn figure(Estimate { value, low, high }: Estimate, is_share: bool) -> String {
    let (scale, unit, high) =
        if is_share { (100.0, "%", high.clamp(0.0, 1.0)) } else { (1.0, "", high) };
    match [value, high].map(f64::is_finite) {
        [false, _] => "none".into(),
        [_, false] => format!("{:.1}{unit}", value * scale),
        _ => format!(
            "{:.1}{unit}<small>{:.1} to {:.1}</small>",
            value * scale,
            low * scale,
            high * scale
        ),
    }
}

fn seconds(record: &Record) -> f64 {
    record.ticks as f64 * f64::from(TICK_SECONDS)
}

pub(super) fn row(tag: &str, cells: impl IntoIterator<Item = String>) -> String {
    format!(
        "<tr>{}</tr>\n",
        String::from_iter(cells.into_iter().map(|it| format!("<{tag}>{it}</{tag}>")))
    )
}

fn matrix(all: &[Series], width: usize) -> String {
    let head = row(
        "th",
        ["A \\ B".into()].into_iter().chain(all[..width].iter().map(|it| escaped(&it.names()[1]))),
    );
    let cell = |it: &Series| {
        format!(
            "<td style=\"background: hsl({:.0} 65% 82%)\">{}</td>",
            10.0 + 120.0 * it.wins().value,
            figure(it.wins(), true)
        )
    };
    let line = |line: &[Series]| {
        format!(
            "<tr><th>{}</th>{}</tr>\n",
            escaped(&line[0].names()[0]),
            String::from_iter(line.iter().map(cell))
        )
    };
    format!("<table>\n{head}{}</table>", String::from_iter(all.chunks(width).map(line)))
}

fn details(series: &Series) -> String {
    let (summary, ratio) = (series.summary(), |part: fn(&Record) -> [f64; 2]| {
        Estimate::of_ratio(&series.records, part)
    });
    let cells = [
        ("Won, lost, drawn", format!("{}, {}, {}", summary.wins, summary.losses, summary.draws)),
        ("Wins", figure(series.wins(), true)),
        (
            "Attacks that hit",
            figure(ratio(|it| [it.tallies[0].hits, it.tallies[0].attacks].map(f64::from)), true),
        ),
        (
            "Into a guard",
            figure(
                ratio(|it| {
                    [it.tallies[0].attacks_into_guard, it.tallies[0].attacks].map(f64::from)
                }),
                true,
            ),
        ),
        ("Damage dealt", figure(ratio(|it| [it.tallies[0].damage_dealt, 1.0]), false)),
        ("Damage taken", figure(ratio(|it| [it.tallies[0].damage_taken, 1.0]), false)),
        ("Seconds", figure(ratio(|it| [seconds(it), 1.0]), false)),
    ];
    format!(
        "<table>\n{}{}</table>",
        row("th", cells.iter().map(|it| it.0.into())),
        row("td", cells.iter().map(|it| it.1.clone()))
    )
}

fn histograms(records: &[Record]) -> anyhow::Result<String> {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (960, 220)).into_drawing_area();
    let measures =
        |it: &Record| [seconds(it), it.tallies[0].damage_dealt, it.tallies[0].damage_taken];
    for (index, (area, title)) in page
        .split_evenly((1, 3))
        .iter()
        .zip(["Seconds", "Damage dealt", "Damage taken"])
        .enumerate()
    {
        let values = records.iter().map(|it| measures(it)[index]);
        let (width, mut counts) = (values.clone().fold(1.0, f64::max) / BARS as f64, [0; BARS]);
        values.for_each(|it| counts[((it / width) as usize).min(BARS - 1)] += 1);
        let mut chart = ChartBuilder::on(area);
        chart.margin(12).x_label_area_size(42).y_label_area_size(48);
        let mut chart = chart.build_cartesian_2d(
            0.0..width * BARS as f64,
            0..counts.into_iter().fold(1, i32::max) + 1,
        )?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_mesh()
            .x_labels(6)
            .y_labels(5)
            .x_label_formatter(&|it| format!("{it}"))
            .label_style(("sans-serif", 15));
        mesh.x_desc(title).y_desc("Episodes").draw()?;
        let bar = |(count, place): (i32, u8)| {
            Rectangle::new(
                [
                    ((f64::from(place) + 0.05) * width, 0),
                    ((f64::from(place) + 0.95) * width, count),
                ],
                BLUE.filled(),
            )
        };
        chart.draw_series(counts.into_iter().zip(0..).map(bar))?;
    }
    page.present()?;
    drop(page);
    Ok(svg)
}

/// `all` goes through each of `width` defenders for each attacker in turn.
pub(super) fn page(all: &[Series], width: usize) -> anyhow::Result<String> {
    let first = &all[0].records;
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>Duels</title><style>{STYLE}</style>\n<h1>Duels</h1>
<p>{} episodes a pair, with seeds from {}. Every figure is A's. The small numbers are 95% confidence intervals: Wilson's for wins, and
otherwise a normal one over episodes. The editor's Duel pane plays any seed again.</p>\n<h2>Wins</h2>\n{}\n",
        first.len(),
        first[0].seed,
        matrix(all, width)
    );
    for series in all {
        let title = escaped(&series.names().join(" against "));
        page +=
            &format!("<h2>{title}</h2>\n{}\n{}\n", details(series), histograms(&series.records)?);
    }
    Ok(page + "</html>\n")
}
