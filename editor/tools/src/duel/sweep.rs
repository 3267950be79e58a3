//! Duels at several values of one number, and the plot of their win rates.

use plotters::prelude::*;
use serde_json::{Value, json};

use super::{
    report::{figure, row},
    series::Series,
};
use crate::html::{STYLE, escaped};

const MOST_VALUES: usize = 200;

#[derive(Clone)]
pub(super) struct Sweep {
    pub(super) key: String,
    /// Rising.
    pub(super) values: Vec<f64>,
}

impl Sweep {
    /// From `KEY=A,B,C` or `KEY=FROM:TO:STEP`.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let form = "must be KEY=FROM:TO:STEP or KEY=A,B,C, as in weapons.sword.damage=10:30:5";
        let (key, values) = text.rsplit_once('=').ok_or(form)?;
        let numbers = |separator| -> Option<Vec<f64>> {
            values
                .split(separator)
                .map(|it: &str| it.trim().parse().ok().filter(|it: &f64| it.is_finite()))
                .collect()
        };
        let mut values = match numbers(':').as_deref() {
            Some(&[from, to, step]) if from <= to && step > 0.0 => {
                let nth = |count| ((from + step * count as f64) * 1e9).round() / 1e9;
                (0..=MOST_VALUES).map(nth).take_while(|it| *it <= to).collect()
            }
            Some([_, _, _]) => return Err("a range must rise, by a step above 0".into()),
            _ => numbers(',').ok_or(form)?,
        };
        if !(1..=MOST_VALUES).contains(&values.len()) {
            return Err(format!("there can be from 1 to {MOST_VALUES} values"));
        }
        values.sort_by(f64::total_cmp);
        values.dedup();
        Ok(Self { key: key.trim().into(), values })
    }

    /// `all` goes through the values for each pair in turn.
    pub(super) fn to_json(&self, all: &[Series]) -> Value {
        let point = |(series, value): (&Series, &f64)| {
            let wins = series.wins();
            json!({ "brains": series.names(), "value": value, "win_rate": wins.value, "low": wins.low, "high": wins.high })
        };
        json!({ "key": self.key, "points": Vec::from_iter(all.iter().zip(self.values.iter().cycle()).map(point)) })
    }

    fn plot(&self, pair: &[Series]) -> anyhow::Result<String> {
        let (mut svg, color) = (String::new(), RGBColor(62, 116, 186));
        let page = SVGBackend::with_string(&mut svg, (960, 340)).into_drawing_area();
        let (first, last) = (self.values[0], self.values[self.values.len() - 1]);
        let margin = if last > first { (last - first) * 0.03 } else { 1.0 };
        let mut chart = ChartBuilder::on(&page);
        chart.margin(14).x_label_area_size(46).y_label_area_size(60);
        let mut chart = chart.build_cartesian_2d(first - margin..last + margin, 0.0..100.0)?;
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0)
            .label_style(("sans-serif", 15))
            .y_label_formatter(&|it| format!("{it}%"));
        mesh.x_desc(&self.key).y_desc("A's wins").draw()?;
        let points = || self.values.iter().copied().zip(pair.iter().map(Series::wins));
        let upper = points().map(|(value, wins)| (value, 100.0 * wins.high));
        let lower = points().rev().map(|(value, wins)| (value, 100.0 * wins.low));
        chart.draw_series([Polygon::new(Vec::from_iter(upper.chain(lower)), color.mix(0.2))])?;
        let line = points().map(|(value, wins)| (value, 100.0 * wins.value));
        chart.draw_series(LineSeries::new(line, color.filled().stroke_width(2)).point_size(4))?;
        page.present()?;
        drop((chart, page));
        Ok(svg)
    }

    pub(super) fn page(&self, all: &[Series]) -> anyhow::Result<String> {
        let (key, first) = (escaped(&self.key), &all[0].records);
        let mut page = format!(
            "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>{key}</title><style>{STYLE}</style>\n<h1>{key}</h1>
<p>{} episodes at each value, with seeds from {}. The band and the small numbers are Wilson's 95% confidence interval.</p>\n",
            first.len(),
            first[0].seed
        );
        for pair in all.chunks(self.values.len()) {
            let title = escaped(&pair[0].names().join(" against "));
            page += &format!("<h2>{title}</h2>\n{}\n<table>\n", self.plot(pair)?);
            page += &row("th", [&key, "Wins", "Lost", "Drawn"].map(str::to_owned));
            for (series, value) in pair.iter().zip(&self.values) {
                let summary = series.summary();
                page += &row(
                    "td",
                    [
                        value.to_string(),
                        figure(series.wins(), true),
                        summary.losses.to_string(),
                        summary.draws.to_string(),
                    ],
                );
            }
            page += "</table>\n";
        }
        Ok(page + "</html>\n")
    }
}
