//! Every kind of project file, described once. `check`, `pack`, imports, moves and the Assets pane
//! all work from [`table`], so a new kind is a name here and a row there.

#![expect(missing_docs, reason = "only the editor and its tools use this crate")]

mod references;
mod table;
mod templates;
mod texts;

use riposte_assets::{Project, has_extension};
use riposte_game::Checker;
use riposte_world::Result;

use table::OTHER;

pub use references::{Reference, in_scene};
pub use table::KINDS;
pub use templates::{EMPTY_SCENE, Seed, readable};
pub use texts::gather_texts;

/// For code that treats one kind in its own way, as its pane does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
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
    Material,
    Sequence,
    Shader,
    Panorama,
    Theme,
    Font,
    Story,
    Catalog,
    Terrain,
    Heightmap,
    Probes,
    PostShader,
    Other,
}

/// How a file holds its content, which says how it is shown and how the paths in it are mended.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Json,
    Lua,
    /// Text with no paths to mend.
    Text,
    Model,
    Binary,
}

pub struct Kind {
    pub id: FileKind,
    /// What the interface calls one.
    pub name: &'static str,
    /// The first is a new file's.
    pub extensions: &'static [&'static str],
    /// For a file that a game looks for at one path.
    pub only_path: Option<&'static str>,

    pub form: Form,
    /// Where imported and new ones go.
    pub folder: Option<&'static str>,
    /// The component and the field that name it when it is dropped onto an entity.
    pub attaches_as: Option<[&'static str; 2]>,
    /// Whether a game plays the same without it.
    pub is_only_for_show: bool,
    /// Parses it as a game would, and reports what is wrong. Sounds, images and fonts are left to `riposte check`.
    pub check: fn(&mut Checker, &str),
    /// What it names.
    pub references: fn(&Project, &str) -> Result<Vec<Reference>>,
    /// The text of a new one.
    pub template: Option<fn(&Seed) -> String>,
}

impl Kind {
    /// Going by its name.
    pub fn of(path: &str) -> &'static Self {
        let fits = |kind: &&Self| match kind.only_path {
            Some(only) => only == path,
            None => kind.extensions.iter().any(|it| has_extension(path, it)),
        };
        KINDS.iter().find(fits).unwrap_or(&OTHER)
    }

    /// The first that has a template and one of some extensions.
    pub fn creatable(extensions: &[String]) -> Option<&'static Self> {
        let fits = |kind: &&Self| extensions.iter().any(|it| kind.extensions.contains(&&**it));
        KINDS.iter().filter(|kind| kind.template.is_some()).find(fits)
    }
}

impl FileKind {
    pub fn of(path: &str) -> Self {
        Kind::of(path).id
    }

    pub fn kind(self) -> &'static Kind {
        KINDS.iter().find(|kind| kind.id == self && self != Self::Other).unwrap_or(&OTHER)
    }

    pub fn is_attachable(self) -> bool {
        self.kind().attaches_as.is_some()
    }

    /// Whether the editor cannot show it as text.
    pub fn is_binary(self) -> bool {
        matches!(self.kind().form, Form::Model | Form::Binary)
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A file's name without any extension.
pub fn stem(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}
