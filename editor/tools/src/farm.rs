use std::path::PathBuf;

use anyhow::bail;
use plotters::prelude::*;
use riposte_assets::{Assets, Project};
use riposte_dialogue::{Character, Curve, Farming};
use riposte_shell::print_line;
use riposte_world::files;

#[derive(clap::Args)]
pub struct Args {
    /// The name of the character's card, such as harbourmaster
    npc: String,
    /// The project's folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    project: PathBuf,
    /// How long the sequences may be
    #[arg(long, value_name = "N", default_value_t = Farming::USUAL_TURNS as u8, value_parser = clap::value_parser!(u8).range(1..=200))]
    turns: u8,
    /// Write the plots to a file
    #[arg(long, value_name = "SVG")]
    plot: Option<PathBuf>,
}

fn plot(farming: &Farming) -> anyhow::Result<String> {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (1000, 900)).into_drawing_area();
    page.fill(&WHITE)?;
    let plots: [&[Curve]; 2] = [&farming.repeating, &farming.best];
    for ((area, curves), title) in page.split_evenly((2, 1)).iter().zip(plots).zip(Farming::TITLES)
    {
        let values = curves.iter().flat_map(|it| it.values.iter().copied());
        let (low, high) = values.fold((0, 10), |(low, high), it| (it.min(low), it.max(high)));
        let turns = curves.iter().map(|it| it.values.len()).fold(2, usize::max) - 1;
        let mut chart = ChartBuilder::on(area);
        chart
            .caption(title, ("sans-serif", 24))
            .margin(20)
            .x_label_area_size(40)
            .y_label_area_size(45);
        // The legend has the right third to itself.
        let mut chart = chart.margin_right(340).build_cartesian_2d(0..turns, low - 2..high + 2)?;
        chart
            .configure_mesh()
            .max_light_lines(1)
            .label_style(("sans-serif", 16))
            .x_desc("turn")
            .draw()?;
        for (index, curve) in curves.iter().enumerate() {
            let style = HSLColor((index as f64 * 0.382) % 1.0, 0.7, 0.42).stroke_width(2);
            chart.draw_series(LineSeries::new(curve.values.iter().copied().enumerate(), style))?;
            let y = 60 + 20 * index as i32;
            area.draw(&PathElement::new([(675, y + 6), (695, y + 6)], style))?;
            area.draw(&Text::new(curve.name.as_str(), (702, y), ("sans-serif", 16)))?;
        }
    }
    page.present()?;
    drop(page);
    Ok(svg)
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let character = Character::of(&Assets::new(Project::open(&args.project)?), &args.npc)?;
    let farming = Farming::find(&character, args.turns.into());
    if let Some(path) = &args.plot {
        files::write(path, plot(&farming)?.as_bytes())?;
    }
    if json {
        print_line(serde_json::to_string(&farming)?);
    } else {
        for finding in farming.problems.iter().chain(&farming.routes) {
            print_line(format_args!("{}: {}", finding.kind, finding.text));
            finding.moves.iter().for_each(|step| print_line(format_args!("    {step}")));
        }
        print_line(format_args!(
            "{} states searched, problems: {}",
            farming.states,
            farming.problems.len()
        ));
    }
    if !farming.problems.is_empty() {
        bail!("the finder has found fault with {}", character.id());
    }
    Ok(())
}
