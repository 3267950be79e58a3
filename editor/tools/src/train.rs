//! Checks an order to train, and hands over to `engine/gym`.

use std::path::PathBuf;

use anyhow::{Context, bail};
use riposte_ai::Brain;
use riposte_assets::{Assets, Project};
use riposte_game::Arena;

use crate::{cluster, python};

/// The brains that `league` stands for.
const LEAGUE: [&str; 5] = ["aggressive", "defensive", "random", "spam", "self"];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Role {
    Attacker,
    Defender,
}

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,
    /// Which of assets/duel.toml's rewards it learns from
    #[arg(long, default_value = "attacker", ignore_case = true)]
    role: Role,
    /// It is written to assets/brains/NAME.onnx [default: aggressive-rl or defensive-rl]
    #[arg(long)]
    name: Option<String>,
    /// Its opponents, with commas between them; `self` is its own earlier versions, and `league` is those and the built-in trees
    #[arg(long, value_name = "BRAINS", value_delimiter = ',', default_value = "league")]
    against: Vec<String>,
    /// How many decisions it learns from in all [default: as assets/duel.toml says]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    steps: Option<u64>,
    /// Decides its first weights and its episodes
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Let it choose what cannot be done, too
    #[arg(long)]
    no_masks: bool,
    /// Set the run in training/NAME aside, and start again
    #[arg(long)]
    fresh: bool,
    /// Play the duels on this Ray cluster
    #[arg(long, value_name = "ADDRESS")]
    ray: Option<String>,
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let assets = Assets::new(Project::open(&args.project)?);
    let usual_name = if args.role == Role::Attacker { "aggressive-rl" } else { "defensive-rl" };
    let name = args.name.as_deref().unwrap_or(usual_name);
    if !name.starts_with(char::is_alphanumeric)
        || !name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it))
    {
        bail!("`{name}` cannot be a policy's name; use letters, digits, `-` and `_`");
    }
    let find =
        |it: &str| if it.trim() == "self" { Ok("self".into()) } else { Brain::find(&assets, it) };
    let named = args
        .against
        .iter()
        .flat_map(|it| if it.trim() == "league" { LEAGUE.into() } else { vec![it.as_str()] });
    let opponents = named.map(find).collect::<Result<Vec<String>, _>>()?;
    // Whatever is wrong with the project shows before anything is installed.
    let arena = Arena::of(&assets)?;
    arena.start(["", ""], 0)?;
    assets.project().resolve(&format!("training/{name}"))?;
    let root = assets.project().root();
    let root = root.to_str().with_context(|| format!("{}: is no UTF-8 path", root.display()))?;

    let mut trainer = python::gym("riposte_gym.train")?;
    let mut cluster = None;
    if let Some(address) = &args.ray {
        let more = Vec::from_iter(opponents.iter().chain(arena.varied_files()).cloned());
        let parcel = cluster::parcel(assets.project(), &arena.staging(["", ""], 0).0, &more)?;
        // The trainer deletes it once it is sent.
        cluster = Some((address, parcel.keep()));
    }
    let order = serde_json::json!({
        "project": root, "name": name, "is_attacker": args.role == Role::Attacker, "opponents": opponents,
        "steps": args.steps, "seed": args.seed, "masks": !args.no_masks, "fresh": args.fresh, "prints_json": json, "cluster": cluster,
    });
    trainer.arg(order.to_string());
    // It becomes the trainer, so that a kill leaves none behind.
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut trainer))
        .context("cannot start Python");
    #[cfg(not(unix))]
    std::process::exit(trainer.status().context("cannot start Python")?.code().unwrap_or(1))
}
