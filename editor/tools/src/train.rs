//! Sets up Python, and hands over to `engine/gym`, which is built into this program.

use std::{
    env,
    ffi::OsStr,
    io,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, bail};
use riposte_ai::Brain;
use riposte_assets::{Assets, Project};
use riposte_game::Arena;
use riposte_shell::print_note;
use riposte_world::files;

macro_rules! gym {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../../../engine/gym/", $path)))),*] };
}

const REQUIREMENTS: &str = "requirements.txt";
const SOURCES: [(&str, &str); 11] = gym!(
    "requirements.txt",
    "riposte_gym/__init__.py",
    "riposte_gym/arenas.py",
    "riposte_gym/baselines.py",
    "riposte_gym/checkpoint.py",
    "riposte_gym/export.py",
    "riposte_gym/gymnasium_env.py",
    "riposte_gym/migration.py",
    "riposte_gym/pettingzoo_env.py",
    "riposte_gym/run_folder.py",
    "riposte_gym/train.py"
);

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
    /// Its opponents, with commas between them; `self` is its own recent versions [default: defensive or aggressive]
    #[arg(long, value_name = "BRAINS", value_delimiter = ',')]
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
}

/// Python imports from its working folder and from `PYTHONPATH`, as do the Pythons that it starts,
/// and version managers read that folder too. So neither may lead to a project.
fn command(python: impl AsRef<OsStr>, home: &Path) -> Command {
    let mut command = Command::new(python);
    command.current_dir(home).env("PYTHONPATH", home);
    command
}

fn prepare(command: &mut Command, mend: &str) -> anyhow::Result<()> {
    let program = command.get_program().to_string_lossy().into_owned();
    match command.stdout(io::stderr()).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => bail!("{program} has failed; {mend}"),
        Err(error) => bail!("cannot start {program}: {error}; {mend}"),
    }
}

/// An interpreter that has the packages. An installation that was cut short is taken up again.
fn python(home: &Path) -> anyhow::Result<PathBuf> {
    if let Some(own) = env::var_os("RIPOSTE_PYTHON").map(PathBuf::from) {
        // A bare name is looked up, but a path would be followed from another folder.
        return Ok(if own.components().count() > 1 { std::path::absolute(own)? } else { own });
    }
    let (venv, [system, inside]) = (
        home.join("venv"),
        if cfg!(windows) { ["python", "Scripts/python.exe"] } else { ["python3", "bin/python"] },
    );
    let (python, installed) = (venv.join(inside), venv.join(REQUIREMENTS));
    if !python.exists() || files::read_text(&installed).ok().as_deref() != Some(SOURCES[0].1) {
        print_note(format_args!(
            "Installing PyTorch and the rest into {}. It takes minutes and up to 6 GB, once.",
            venv.display()
        ));
        prepare(
            command(system, home).args(["-m", "venv"]).arg(&venv),
            "training needs Python 3.11 or newer, with venv",
        )?;
        let mut pip = command(&python, home);
        pip.args([
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-compile",
            "--disable-pip-version-check",
            "--requirement",
        ])
        .arg(home.join(REQUIREMENTS));
        prepare(&mut pip, "try again, or name a Python that has these packages in RIPOSTE_PYTHON")?;
        files::write(&installed, SOURCES[0].1.as_bytes())?;
    }
    Ok(python)
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let assets = Assets::new(Project::open(&args.project)?);
    let [usual_name, usual_opponent] = if args.role == Role::Attacker {
        ["aggressive-rl", "defensive"]
    } else {
        ["defensive-rl", "aggressive"]
    };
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
        .map(String::as_str)
        .chain(args.against.is_empty().then_some(usual_opponent));
    let opponents = named.map(find).collect::<Result<Vec<String>, _>>()?;
    // Whatever is wrong with the project shows before anything is installed.
    Arena::of(&assets)?.start(["", ""], 0)?;
    assets.project().resolve(&format!("training/{name}"))?;
    let root = assets.project().root();
    let root = root.to_str().with_context(|| format!("{}: is no UTF-8 path", root.display()))?;

    let home = dirs::data_dir()
        .context("there is no data folder to keep Python's packages in")?
        .join("riposte")
        .join("gym");
    SOURCES.iter().try_for_each(|(path, text)| files::write(&home.join(path), text.as_bytes()))?;
    let order = serde_json::json!({
        "project": root, "name": name, "is_attacker": args.role == Role::Attacker, "opponents": opponents,
        "steps": args.steps, "seed": args.seed, "masks": !args.no_masks, "fresh": args.fresh, "prints_json": json,
    });
    let mut trainer = command(python(&home)?, &home);
    trainer
        .args(["-P", "-m", "riposte_gym.train", &order.to_string()])
        .env("RIPOSTE", env::current_exe()?);
    // It becomes the trainer, so that a kill leaves none behind.
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut trainer))
        .context("cannot start Python");
    #[cfg(not(unix))]
    std::process::exit(trainer.status().context("cannot start Python")?.code().unwrap_or(1))
}
