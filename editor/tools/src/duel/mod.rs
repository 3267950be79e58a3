mod report;
pub mod series;

use std::path::PathBuf;

use riposte_ai::Brain;
use riposte_assets::{Assets, Project};
use riposte_game::{Arena, Record};
use riposte_shell::print_line;
use riposte_world::{Result, TICK_SECONDS, files};
use serde_json::json;

use series::{Series, Summary};

pub const MOST_EPISODES: u32 = 100_000;

#[derive(clap::Args)]
pub struct Args {
    /// A brain's name or file, several with commas between them, or `all`
    a: String,
    /// The same for the opponent. Each of A meets each of B
    b: String,
    /// The project's folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    project: PathBuf,
    /// For each pair
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_EPISODES)))]
    episodes: u32,
    /// That of the first episode; the others count on from it
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write a row for each episode
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a page with plots, confidence intervals and the matrix of all pairs
    #[arg(long, value_name = "HTML")]
    report: Option<PathBuf>,
}

fn brains(assets: &Assets, names: &str) -> Result<Vec<String>> {
    let all = match names {
        "all" => Brain::all(assets),
        _ => names.split(',').map(str::to_owned).collect(),
    };
    let found = all.iter().map(|it| Brain::find(assets, it));
    Ok(Vec::from_iter(found.collect::<Result<indexmap::IndexSet<_>>>()?))
}

fn to_csv(all: &[Series]) -> anyhow::Result<Vec<u8>> {
    let mut sheet = csv::Writer::from_writer(Vec::new());
    let rows =
        all.iter().flat_map(|series| series.records.iter().zip(1..).map(move |it| (series, it)));
    for (index, (series, (Record { seed, outcome, ticks, tallies, .. }, episode))) in
        rows.enumerate()
    {
        let [a, b] = series.names().map(|it| crate::inert_cell(&it));
        let duration = super::rounded(*ticks as f64 * f64::from(TICK_SECONDS));
        let head = json!({ "a": a, "b": b, "episode": episode, "seed": seed, "outcome": outcome, "duration": duration });
        let parts = [("", head), ("", json!(tallies[0])), ("b_", json!(tallies[1]))];
        let cells = parts.iter().flat_map(|(prefix, part)| {
            part.as_object().into_iter().flatten().map(move |it| (prefix, it))
        });
        if index == 0 {
            sheet.write_record(cells.clone().map(|(prefix, (key, _))| format!("{prefix}{key}")))?;
        }
        sheet.write_record(
            cells.map(|(_, (_, it))| it.as_str().map_or(it.to_string(), str::to_owned)),
        )?;
    }
    Ok(sheet.into_inner()?)
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let assets = Assets::new(Project::open(&args.project)?);
    let (arena, attackers, defenders) =
        (Arena::of(&assets)?, brains(&assets, &args.a)?, brains(&assets, &args.b)?);
    let mut all = Vec::new();
    for (a, b) in attackers.iter().flat_map(|a| defenders.iter().map(move |b| (a, b))) {
        let series =
            Series::play(&arena, [a, b].map(String::clone), args.seed, args.episodes, &|| true)?;
        if !json {
            print_line(format_args!("{}: {}", series.names().join(" against "), series.summary()));
        }
        all.push(series);
    }
    if let Some(path) = &args.csv {
        files::write(path, &to_csv(&all)?)?;
    }
    if let Some(path) = &args.report {
        files::write(path, report::page(&all, defenders.len())?.as_bytes())?;
    }
    if json {
        let mut whole = json!(Summary::of(all.iter().flat_map(|it| &it.records)));
        let pair = |it: &Series| json!({ "brains": it.names(), "summary": it.summary() });
        whole["pairs"] = all.iter().map(pair).collect();
        print_line(whole);
    }
    Ok(())
}
