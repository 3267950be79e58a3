//! Finds or sets up the Python that `engine/gym` runs in. Its sources are built into this program.

use std::{
    env,
    ffi::OsStr,
    io,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, bail};
use riposte_shell::print_note;
use riposte_world::files;

pub(crate) const SYSTEM: &str = if cfg!(windows) { "python" } else { "python3" };

macro_rules! gym {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../../../engine/gym/", $path)))),*] };
}

const REQUIREMENTS: &str = "requirements.txt";
const SOURCES: [(&str, &str); 14] = gym!(
    "requirements.txt",
    "riposte_cluster.py",
    "riposte_gym/__init__.py",
    "riposte_gym/arenas.py",
    "riposte_gym/baselines.py",
    "riposte_gym/checkpoint.py",
    "riposte_gym/cluster_arenas.py",
    "riposte_gym/export.py",
    "riposte_gym/gymnasium_env.py",
    "riposte_gym/league.py",
    "riposte_gym/migration.py",
    "riposte_gym/pettingzoo_env.py",
    "riposte_gym/run_folder.py",
    "riposte_gym/train.py"
);

/// Python imports from its working folder and from `PYTHONPATH`, as do the Pythons that it starts,
/// and version managers read that folder too. So neither may lead to a project.
pub(crate) fn command(python: impl AsRef<OsStr>, home: &Path) -> Command {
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

/// The one that the user has named.
pub(crate) fn own() -> io::Result<Option<PathBuf>> {
    // A bare name is looked up, but a path would be followed from another folder.
    let anchor = |own: PathBuf| {
        if own.components().count() > 1 { std::path::absolute(own) } else { Ok(own) }
    };
    env::var_os("RIPOSTE_PYTHON").map(PathBuf::from).map(anchor).transpose()
}

/// An interpreter that has the packages. An installation that was cut short is taken up again.
fn python(home: &Path) -> anyhow::Result<PathBuf> {
    if let Some(own) = own()? {
        return Ok(own);
    }
    let (venv, inside) =
        (home.join("venv"), if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let (python, installed) = (venv.join(inside), venv.join(REQUIREMENTS));
    if !python.exists() || files::read_text(&installed).ok().as_deref() != Some(SOURCES[0].1) {
        print_note(format_args!(
            "Installing PyTorch and the rest into {}. It takes minutes and up to 6 GB, once.",
            venv.display()
        ));
        prepare(
            command(SYSTEM, home).args(["-m", "venv"]).arg(&venv),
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

/// What runs one of the gym's modules.
pub(crate) fn gym(module: &str) -> anyhow::Result<Command> {
    let data = dirs::data_dir().context("there is no data folder to keep Python's packages in")?;
    let home = data.join("riposte").join("gym");
    SOURCES.iter().try_for_each(|(path, text)| files::write(&home.join(path), text.as_bytes()))?;
    let mut gym = command(python(&home)?, &home);
    gym.args(["-P", "-m", module]).env("RIPOSTE", env::current_exe()?);
    Ok(gym)
}
