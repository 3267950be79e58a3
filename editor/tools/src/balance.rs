use std::path::PathBuf;

use clap::ValueEnum;
use riposte_assets::{Assets, Project};
use riposte_combat::{Balance, Conditions, WeaponSheet};
use riposte_shell::print_line;
use serde_json::{Map, Value};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Carry {
    Bare,
    Pack,
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,
    /// The cost of the weapon in the right hand; 0 or less is as none
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = |text: &str| within(text, -1e6, 1e6))]
    weapon_cost: f64,
    /// Take that cost, and the weight, from a weapon of the project's sheet
    #[arg(long, value_name = "NAME", conflicts_with = "weapon_cost")]
    weapon: Option<String>,
    /// What is worn
    #[arg(long, default_value = "bare", ignore_case = true)]
    carry: Carry,
    /// From 100, fed, to 0
    #[arg(long, value_name = "X", default_value_t = 100.0, value_parser = |text: &str| within(text, 0.0, 100.0))]
    hunger: f64,
    /// From 100 to 0
    #[arg(long, value_name = "X", default_value_t = 100.0, value_parser = |text: &str| within(text, 0.0, 100.0))]
    thirst: f64,
    /// Walking, not standing
    #[arg(long)]
    moving: bool,
}

fn within(text: &str, least: f64, most: f64) -> Result<f64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|it| (least..=most).contains(it))
        .ok_or(format!("must be a number from {least} to {most}"))
}

/// What the rules yield, by name, free of rounding errors.
pub fn figures(balance: &Balance, conditions: &Conditions) -> Map<String, Value> {
    let all = serde_json::to_value(balance.yields(conditions)).unwrap_or_default();
    let rounded = |(name, it): (&String, &Value)| {
        (name.clone(), it.as_f64().map(|it| (it * 1e10).round() / 1e10).into())
    };
    all.as_object().into_iter().flatten().map(rounded).collect()
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let (assets, mut conditions) =
        (Assets::new(Project::open(&args.project)?), Conditions::default());
    let (balance, sheet) =
        (Balance::of(&assets)?, assets.data::<WeaponSheet>(WeaponSheet::FILE)?.unwrap_or_default());
    let weapon = args.weapon.as_ref().map(|name| sheet.get(name)).transpose()?;
    (conditions.weapon_cost, conditions.load) =
        weapon.map_or((args.weapon_cost, 0.0), |it| (it.cost, it.weight));
    (conditions.hunger, conditions.thirst) = (args.hunger, args.thirst);
    (conditions.has_pack, conditions.is_moving) = (args.carry == Carry::Pack, args.moving);
    let mut figures = figures(&balance, &conditions);
    if json {
        figures.insert("weapons".into(), serde_json::to_value(Vec::from_iter(sheet.all()))?);
        print_line(Value::from(figures));
    } else {
        figures.iter().for_each(|(name, it)| {
            print_line(format_args!(
                "{:24}{:8.2}",
                name.replace('_', " "),
                it.as_f64().unwrap_or_default()
            ))
        });
    }
    Ok(())
}
