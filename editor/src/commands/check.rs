use std::path::{Path, PathBuf};

use anyhow::bail;
use riposte_assets::{Assets, Project};
use riposte_game::{Setup, check};
use riposte_shell::{check_media, print_line, print_note};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,
}

pub(super) fn problems(project: &Path) -> Vec<riposte_world::Error> {
    match Project::open(project).map(Assets::new) {
        Ok(assets) => [check(&assets, &Setup::default()), check_media(assets.project())].concat(),
        Err(error) => vec![error],
    }
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let problems = problems(&args.project);
    problems.iter().for_each(print_note);
    if json {
        print_line(
            serde_json::json!({ "problems": problems.iter().map(super::error_json).collect::<Vec<_>>() }),
        );
    } else if problems.is_empty() {
        print_line("No problems found.");
    }
    match problems.len() {
        0 => Ok(()),
        1 => bail!("the project has a problem"),
        several => bail!("the project has {several} problems"),
    }
}
