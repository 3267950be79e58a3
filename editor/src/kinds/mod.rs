//! Every kind of project file, described once. `check`, `pack`, imports, moves and the Assets pane
//! all work from [`table`], so a new kind is a name here and a row there.

mod references;
mod table;
mod templates;

use riposte_assets::{Assets, Project, has_extension};
use riposte_game::{Checker, Setup};
use riposte_world::{Error, Result};

pub(crate) use references::{Reference, in_scene};
use table::{KINDS, OTHER};
pub(crate) use templates::{EMPTY_SCENE, Seed};

/// For code that treats one kind in its own way, as its pane does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FileKind {
    Scene,
    Prefab,
    Model,
    Graph,
    Script,
    Sound,
    Image,
    Notes,
    ImportSettings,
    Card,
    Tree,
    Policy,
    Effect,
    Shader,
    Panorama,
    Other,
}

/// How a file holds its content, which says how it is shown and how the paths in it are mended.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Json,
    Lua,
    /// Text with no paths to mend.
    Text,
    Model,
    Binary,
}

pub(crate) struct Kind {
    pub(crate) id: FileKind,
    /// What the interface calls one.
    pub(crate) name: &'static str,
    /// The first is a new file's.
    pub(crate) extensions: &'static [&'static str],
    /// For a file that a game looks for at one path.
    pub(crate) only_path: Option<&'static str>,
    pub(crate) icon: &'static str,
    pub(crate) form: Form,
    /// Where imported and new ones go.
    pub(crate) folder: Option<&'static str>,
    /// The component and the field that name it when it is dropped onto an entity.
    pub(crate) attaches_as: Option<[&'static str; 2]>,
    /// Whether a game plays the same without it.
    pub(crate) is_only_for_show: bool,
    /// Parses it as a game would, and reports what is wrong.
    check: fn(&mut Checker, &str),
    /// What it names.
    pub(crate) references: fn(&Project, &str) -> Result<Vec<Reference>>,
    /// The text of a new one.
    pub(crate) template: Option<fn(&Seed) -> String>,
}

impl Kind {
    /// Going by its name.
    pub(crate) fn of(path: &str) -> &'static Self {
        let fits = |kind: &&Self| match kind.only_path {
            Some(only) => only == path,
            None => kind.extensions.iter().any(|it| has_extension(path, it)),
        };
        KINDS.iter().find(fits).unwrap_or(&OTHER)
    }

    /// The first that has a template and one of some extensions.
    pub(crate) fn creatable(extensions: &[String]) -> Option<&'static Self> {
        let fits = |kind: &&Self| extensions.iter().any(|it| kind.extensions.contains(&&**it));
        KINDS.iter().filter(|kind| kind.template.is_some()).find(fits)
    }
}

impl FileKind {
    pub(crate) fn of(path: &str) -> Self {
        Kind::of(path).id
    }

    pub(crate) fn kind(self) -> &'static Kind {
        KINDS.iter().find(|kind| kind.id == self && self != Self::Other).unwrap_or(&OTHER)
    }

    pub(crate) fn is_attachable(self) -> bool {
        self.kind().attaches_as.is_some()
    }

    /// Whether the editor cannot show it as text.
    pub(crate) fn is_binary(self) -> bool {
        matches!(self.kind().form, Form::Model | Form::Binary)
    }

    pub(crate) fn icon(self) -> &'static str {
        self.kind().icon
    }
}

/// All that is wrong with a project's files.
pub(crate) fn check(assets: &Assets) -> Vec<Error> {
    let (project, setup) = (assets.project(), Setup::default());
    let mut checker = Checker::new(assets, &setup);
    for file in project.files().iter().filter(|file| *file != project.start_scene()) {
        (Kind::of(file).check)(&mut checker, file);
    }
    checker.finish()
}

#[cfg(test)]
mod tests {
    use riposte_world::{FieldKind, files};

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
                let problems = check(&Assets::new(project.clone()));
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
