//! The project's files: their kinds, and bringing in, moving and deleting them.

pub(crate) mod imports;
pub(crate) mod moves;
pub(crate) mod references;
mod renames;
pub(crate) mod thumbnails;

use egui_phosphor::regular as icons;

/// What a project file is, going by its name.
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
    Card,
    Tree,
    Policy,
    Effect,
    Shader,
    Panorama,
    Other,
}

pub(crate) fn has_extension(path: &str, extension: &str) -> bool {
    let (path, extension) = (path.as_bytes(), extension.as_bytes());
    path.len()
        .checked_sub(extension.len() + 1)
        .is_some_and(|dot| path[dot] == b'.' && path[dot + 1..].eq_ignore_ascii_case(extension))
}

impl FileKind {
    pub(crate) fn of(path: &str) -> Self {
        const KNOWN: [(FileKind, &[&str]); 14] = [
            (FileKind::Scene, &["scene.json"]),
            (FileKind::Prefab, &["prefab.json"]),
            (FileKind::Model, &["glb", "gltf"]),
            (FileKind::Graph, &["graph.json"]),
            (FileKind::Script, &["lua"]),
            (FileKind::Sound, &["wav", "ogg", "flac", "mp3"]),
            (FileKind::Image, &["png", "jpg", "jpeg", "webp"]),
            (FileKind::Notes, &["anim.json"]),
            (FileKind::Card, &["character.toml"]),
            (FileKind::Tree, &["tree.json"]),
            (FileKind::Policy, &["onnx"]),
            (FileKind::Effect, &["effect.json"]),
            (FileKind::Shader, &["wgsl"]),
            (FileKind::Panorama, &["hdr"]),
        ];
        let known = KNOWN
            .iter()
            .find(|(_, extensions)| extensions.iter().any(|it| has_extension(path, it)));
        known.map_or(Self::Other, |(kind, _)| *kind)
    }

    /// Whether a component can name it, so that it is dropped onto an entity.
    pub(crate) fn is_attachable(self) -> bool {
        matches!(
            self,
            Self::Script
                | Self::Graph
                | Self::Sound
                | Self::Card
                | Self::Tree
                | Self::Policy
                | Self::Shader
        )
    }

    /// Whether the editor has no pane for it, and cannot show it as text.
    pub(crate) fn is_binary(self) -> bool {
        matches!(self, Self::Model | Self::Sound | Self::Image | Self::Policy | Self::Panorama)
    }

    pub(crate) fn icon(self) -> &'static str {
        match self {
            Self::Scene => icons::MAP_TRIFOLD,
            Self::Prefab => icons::PACKAGE,
            Self::Model => icons::CUBE,
            Self::Graph => icons::FLOW_ARROW,
            Self::Script => icons::CODE,
            Self::Sound => icons::SPEAKER_HIGH,
            Self::Image => icons::IMAGE,
            Self::Notes => icons::FILM_STRIP,
            Self::Card => icons::CHATS,
            Self::Tree => icons::TREE_STRUCTURE,
            Self::Policy => icons::BRAIN,
            Self::Effect => icons::SPARKLE,
            Self::Shader => icons::PAINT_BRUSH,
            Self::Panorama => icons::PANORAMA,
            Self::Other => icons::FILE,
        }
    }
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A file's name without any extension.
pub(crate) fn stem(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}

pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}
