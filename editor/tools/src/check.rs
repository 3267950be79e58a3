use std::path::{Path, PathBuf};

use anyhow::bail;
use riposte_assets::{Assets, Model, Project, Renames};
use riposte_game::{Checker, SaveReport, Setup, check_saves};
use riposte_kinds::{FileKind, Kind};
use riposte_shell::{print_line, print_note, read_image, read_sound};
use riposte_world::{Error, Result};
use serde_json::{Value, json};

use crate::pack::usage;

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,
    /// Also load each saved game in a folder, and say what the project as it is now does to it
    #[arg(long, value_name = "DIR")]
    saves: Option<PathBuf>,
}

/// All that is wrong with a project's files.
pub(crate) fn problems(assets: &Assets) -> Vec<Error> {
    let (project, setup) = (assets.project(), Setup::default());
    let mut checker = Checker::new(assets, &setup);
    for file in project.files().iter().filter(|file| *file != project.start_scene()) {
        match Kind::of(file) {
            // Their decoders are the window's.
            Kind { id: FileKind::Sound, .. } => checker.parse(|_| read_sound(project, file)),
            Kind { id: FileKind::Image, .. } => checker.parse(|_| read_image(project, file)),
            Kind { id: FileKind::Font, .. } => {
                checker.parse(|assets| assets.binary::<riposte_shell::Font>(file))
            }
            kind => (kind.check)(&mut checker, file),
        }
    }
    checker.finish()
}

/// What a project has to do without, such as a texture or a translation. A game still plays.
pub(super) fn print_warnings(assets: &Assets) -> Vec<Error> {
    let mut warnings = Vec::new();
    for path in assets.project().files().iter().filter(|path| Model::is_file(path)) {
        for warning in assets.model(path).iter().flat_map(|model| &model.warnings) {
            warnings.push(Error::new(warning).in_file(path));
        }
    }
    warnings.extend(crate::strings::warnings(assets));
    warnings.iter().for_each(|warning| print_note(format_args!("warning: {warning}")));
    warnings
}

fn load_saves(project: &Path, folder: &Path) -> Result<Vec<SaveReport>> {
    let assets = Assets::new(Project::open(project)?);
    let mut saves = check_saves(&assets, &Setup::default(), folder)?;
    // The project's own check reports a file that cannot be read.
    if let Ok(exported) = usage::of_game(assets.project(), false) {
        for save in &mut saves {
            let cause = "no export would have it, since nothing else names it; name it in a script";
            let unnamed = save.files.iter().filter(|file| !exported.files.contains(*file));
            save.unrestored.extend(unnamed.map(|file| Error::new(cause).in_file(file)));
        }
    }
    if saves.iter().any(|save| problems_of(save).next().is_some()) {
        for file in Renames::of(&assets).unwrap_or_default().targets() {
            if !assets.project().find(file).is_ok_and(|it| it.is_file()) {
                print_note(format_args!(
                    "{}: leads to `{file}`, which is no file of the project",
                    Renames::FILE
                ));
            }
        }
    }
    Ok(saves)
}

fn problems_of(save: &SaveReport) -> impl Iterator<Item = Error> {
    let kinds = [
        ("would be refused", save.refusal.as_slice()),
        ("would not restore", &save.unrestored),
        ("would fail once loaded", &save.errors),
    ];
    kinds.into_iter().flat_map(move |(what, errors)| {
        errors.iter().map(move |error| Error::new(format!("{what}: {error}")).in_file(&save.file))
    })
}

fn outcome(save: &SaveReport) -> &'static str {
    match save {
        SaveReport { refusal: Some(_), .. } => "would be refused",
        _ if problems_of(save).next().is_some() => "would load in part",
        SaveReport { is_whole: true, .. } => "would load, with the scene as it was when saved",
        _ => "would load whole",
    }
}

fn save_json(save: &SaveReport) -> Value {
    let texts = |errors: &[Error]| Vec::from_iter(errors.iter().map(Error::to_string));
    json!({
        "file": save.file.to_string_lossy(),
        "loads": save.refusal.is_none(),
        "cause": save.refusal.as_ref().map(Error::to_string),
        "unrestored": texts(&save.unrestored),
        "errors": texts(&save.errors),
        "keeps_old_scene": save.is_whole,
    })
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let assets = Project::open(&args.project).map(Assets::new);
    let mut problems = assets.as_ref().map_or_else(|error| vec![error.clone()], problems);
    let mut saves = Vec::new();
    let warnings = Vec::from_iter(assets.iter().flat_map(print_warnings));
    match args.saves.as_ref().map(|folder| load_saves(&args.project, folder)) {
        Some(Ok(reports)) => saves = reports,
        Some(Err(error)) if !problems.contains(&error) => problems.push(error),
        _ => {}
    }
    problems.extend(saves.iter().flat_map(problems_of));
    problems.iter().for_each(print_note);
    if json {
        let mut result =
            json!({ "problems": Vec::from_iter(problems.iter().map(super::error_json)) });
        if !warnings.is_empty() {
            result["warnings"] = warnings.iter().map(super::error_json).collect();
        }
        if args.saves.is_some() {
            result["saves"] = saves.iter().map(save_json).collect();
        }
        print_line(result);
    } else {
        for save in &saves {
            print_line(format_args!("{} {}.", save.file.display(), outcome(save)));
        }
        if problems.is_empty() {
            print_line("No problems found.");
        }
    }
    match problems.len() {
        0 => Ok(()),
        1 => bail!("the project has a problem"),
        several => bail!("the project has {several} problems"),
    }
}

#[cfg(test)]
mod tests {
    use riposte_world::{FieldKind, files};

    use riposte_kinds::{EMPTY_SCENE, KINDS, Seed};

    use super::*;

    #[test]
    fn every_file_that_a_component_can_name_has_a_kind() {
        for component in riposte_game::registry().types() {
            for field in component.fields() {
                let FieldKind::File(extensions) = &field.kind else { continue };
                for extension in extensions {
                    assert_ne!(
                        FileKind::of(&format!("a.{extension}")),
                        FileKind::Other,
                        "{extension}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_new_file_of_each_kind_passes_its_check_and_a_damaged_one_does_not() {
        let folder = tempfile::tempdir().unwrap();
        let project = Project::create(folder.path(), "a", "main.scene.json").unwrap();
        files::write(&folder.path().join("main.scene.json"), EMPTY_SCENE.as_bytes()).unwrap();
        for kind in KINDS.iter().filter(|kind| kind.extensions != ["json"]) {
            let path = kind
                .only_path
                .map_or_else(|| format!("assets/a.{}", kind.extensions[0]), Into::into);
            let problems_with = |text: &str| {
                files::write(&folder.path().join(&path), text.as_bytes()).unwrap();
                let problems = problems(&Assets::new(project.clone()));
                std::fs::remove_file(folder.path().join(&path)).unwrap();
                problems
            };
            assert_eq!(problems_with("{ = \"").first().and_then(Error::file), Some(path.as_ref()));
            if let Some(template) = kind.template {
                assert_eq!(problems_with(&template(&Seed { name: "a", like: "", clips: &[] })), []);
            }
        }
    }
}
