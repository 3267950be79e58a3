pub(crate) mod bout;
mod report;
pub mod series;
mod sweep;

use std::path::PathBuf;

use riposte_ai::{Brain, Difficulty};
use riposte_assets::{Assets, Project};
use riposte_game::Record;
use riposte_shell::print_line;
use riposte_world::{Result, TICK_SECONDS, files};
use serde_json::json;

use crate::cluster::{self, Cluster};
use bout::{Bout, Conditions};
use series::{Series, Summary};
use sweep::Sweep;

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
    /// Fight at each of several values of a number of the balance, or of weapons.NAME.COLUMN
    #[arg(long, value_name = "KEY=FROM:TO:STEP", value_parser = Sweep::parse)]
    sweep: Option<Sweep>,
    /// How quickly A reacts: easy, normal, hard or instant
    #[arg(long, value_name = "LEVEL", value_parser = difficulty)]
    difficulty: Option<Difficulty>,
    /// Draw each episode's ground and fighters, as training does
    #[arg(long)]
    varied: bool,
    /// Play the episodes on this Ray cluster
    #[arg(long, value_name = "ADDRESS")]
    ray: Option<String>,
}

fn difficulty(name: &str) -> serde_json::Result<Difficulty> {
    serde_json::from_value(name.trim().to_lowercase().into())
}

fn brains(assets: &Assets, names: &str) -> Result<Vec<String>> {
    let all = match names {
        "all" => Brain::all(assets),
        _ => names.split(',').map(str::to_owned).collect(),
    };
    let found = all.iter().map(|it| Brain::find(assets, it));
    Ok(Vec::from_iter(found.collect::<Result<indexmap::IndexSet<_>>>()?))
}

fn to_csv(all: &[Series], sweep: Option<&Sweep>) -> anyhow::Result<Vec<u8>> {
    let mut sheet = csv::Writer::from_writer(Vec::new());
    let rows = all
        .iter()
        .enumerate()
        .flat_map(|series| series.1.records.iter().zip(1..).map(move |it| (series, it)));
    for (index, ((number, series), (Record { seed, outcome, ticks, tallies, .. }, episode))) in
        rows.enumerate()
    {
        let [a, b] = series.names().map(|it| crate::inert_cell(&it));
        let duration = super::rounded(*ticks as f64 * f64::from(TICK_SECONDS));
        let head = json!({ "a": a, "b": b, "episode": episode, "seed": seed, "outcome": outcome, "duration": duration });
        let swept = sweep
            .map(|it| json!({ "value": it.values[number % it.values.len()] }))
            .unwrap_or_default();
        let parts = [("", swept), ("", head), ("", json!(tallies[0])), ("b_", json!(tallies[1]))];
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

/// Each pair in turn, at each value of any sweep.
fn play(args: &Args, assets: &Assets, pairs: Vec<[String; 2]>, json: bool) -> Result<Vec<Series>> {
    let numbers = args.sweep.as_ref().map_or(vec![None], |Sweep { key, values }| {
        values.iter().map(|value| Some((key.clone(), *value))).collect()
    });
    let all = numbers.into_iter().map(|number| Conditions {
        number,
        is_varied: args.varied,
        difficulty: args.difficulty,
    });
    let arenas = all.map(|it| Ok((it.arena(assets.project())?, it))).collect::<Result<Vec<_>>>()?;
    let connect = |address: &String| {
        let arena = &arenas[0].0;
        let more = Vec::from_iter(pairs.iter().flatten().chain(arena.varied_files()).cloned());
        Cluster::connect(
            address,
            cluster::parcel(assets.project(), &arena.staging(["", ""], 0).0, &more)?,
        )
    };
    let (mut cluster, mut all) = (args.ray.as_ref().map(connect).transpose()?, Vec::new());
    for (files, (arena, conditions)) in
        pairs.iter().flat_map(|pair| arenas.iter().map(move |it| (pair.clone(), it)))
    {
        let (seed, episodes) = (args.seed, args.episodes);
        let series = match &mut cluster {
            Some(cluster) => {
                Bout { conditions: conditions.clone(), files, seed, episodes }.play_on(cluster)?
            }
            None => Series::play(arena, files, seed, episodes, &|| true)?,
        };
        if !json {
            let [low, high] = [series.wins().low, series.wins().high].map(|it| 100.0 * it);
            let swept = conditions
                .number
                .as_ref()
                .map(|(key, value)| format!(" at {key} = {value} (wins {low:.0}% to {high:.0}%)"));
            print_line(format_args!(
                "{}{}: {}",
                series.names().join(" against "),
                swept.unwrap_or_default(),
                series.summary()
            ));
        }
        all.push(series);
    }
    Ok(all)
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let assets = Assets::new(Project::open(&args.project)?);
    let (attackers, defenders) = (brains(&assets, &args.a)?, brains(&assets, &args.b)?);
    let pairs =
        attackers.iter().flat_map(|a| defenders.iter().map(move |b| [a.clone(), b.clone()]));
    let all = play(args, &assets, pairs.collect(), json)?;
    if let Some(path) = &args.csv {
        files::write(path, &to_csv(&all, args.sweep.as_ref())?)?;
    }
    if let Some(path) = &args.report {
        let page = match &args.sweep {
            Some(sweep) => sweep.page(&all)?,
            None => report::page(&all, defenders.len())?,
        };
        files::write(path, page.as_bytes())?;
    }
    if json {
        let mut whole = json!(Summary::of(all.iter().flat_map(|it| &it.records)));
        let pair = |it: &Series| json!({ "brains": it.names(), "summary": it.summary() });
        whole["pairs"] = all.iter().map(pair).collect();
        if let Some(sweep) = &args.sweep {
            whole["sweep"] = sweep.to_json(&all);
        }
        print_line(whole);
    }
    Ok(())
}
