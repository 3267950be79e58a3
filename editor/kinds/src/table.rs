use riposte_ai::{Policy, Tree};
use riposte_animation::{Animation, Graph};
use riposte_assets::{
    DataFile, Image, ImportSettings, MaterialFile, Model, Panorama, PostCode, ProbeGrid, Renames,
    ShaderCode,
};
use riposte_combat::{Balance, WeaponSheet};
use riposte_dialogue::{Character, Ink, ItemSheet, LootSheet, QuestBook, ShopSheet, check_goods};
use riposte_game::Arena;
use riposte_sim::Sequence;
use riposte_terrain::{EditsFile, Heightmap};
use riposte_ui::{Catalog, FONT_EXTENSIONS, Theme};
use riposte_world::Sound;

use crate::{FileKind, Form, Kind, Reference, references, templates};

/// Any file that no row fits, and the defaults of all rows.
pub(super) const OTHER: Kind = Kind {
    id: FileKind::Other,
    name: "file",
    extensions: &[],
    only_path: None,
    form: Form::Text,
    folder: None,
    attaches_as: None,
    is_only_for_show: false,
    check: |_, _| {},
    references: |_, _| Ok(Vec::new()),
    template: None,
};

/// The first row that fits a path is its kind.
pub static KINDS: &[Kind] = &[
    Kind {
        id: FileKind::Scene,
        name: "scene",
        extensions: &["scene.json"],
        form: Form::Json,
        folder: Some("assets/scenes"),
        check: |checker, path| checker.scene(path),
        references: references::in_document,
        template: Some(|_| templates::EMPTY_SCENE.into()),
        ..OTHER
    },
    Kind {
        id: FileKind::Prefab,
        name: "prefab",
        extensions: &["prefab.json"],
        form: Form::Json,
        folder: Some("assets/prefabs"),
        check: |checker, path| checker.scene(path),
        references: references::in_document,
        ..OTHER
    },
    Kind {
        id: FileKind::Model,
        name: "model",
        extensions: &Model::EXTENSIONS,
        form: Form::Model,
        folder: Some("assets/models"),
        check: |checker, path| checker.parse(|assets| assets.model(path)),
        references: references::in_model,
        ..OTHER
    },
    Kind {
        id: FileKind::Notes,
        name: "markers",
        extensions: &["anim.json"],
        form: Form::Json,
        check: |checker, path| checker.parse(|assets| Animation::check_notes(assets, path)),
        ..OTHER
    },
    Kind {
        id: FileKind::ImportSettings,
        name: "import settings",
        extensions: &[ImportSettings::EXTENSION],
        check: |checker, path| checker.parse(|assets| assets.required::<ImportSettings>(path)),
        ..OTHER
    },
    Kind {
        id: FileKind::Graph,
        name: "animation graph",
        extensions: &["graph.json"],
        form: Form::Json,
        folder: Some("assets/graphs"),
        attaches_as: Some(["animator", "graph"]),
        check: |checker, path| checker.parse(|assets| assets.required::<Graph>(path)),
        references: references::in_document,
        template: Some(templates::graph),
        ..OTHER
    },
    Kind {
        id: FileKind::Script,
        name: "script",
        extensions: &["lua"],
        form: Form::Lua,
        folder: Some("scripts"),
        attaches_as: Some(["script", "path"]),
        check: |checker, path| checker.script(path),
        references: references::in_script,
        template: Some(templates::script),
        ..OTHER
    },
    Kind {
        id: FileKind::Sound,
        name: "sound",
        extensions: &Sound::EXTENSIONS,
        form: Form::Binary,
        folder: Some("assets/sounds"),
        attaches_as: Some(["sound", "path"]),
        is_only_for_show: true,
        ..OTHER
    },
    Kind {
        id: FileKind::Image,
        name: "image",
        extensions: &Image::EXTENSIONS,
        form: Form::Binary,
        // One may be a terrain's heights, so it is not only for show.
        folder: Some("assets/images"),
        ..OTHER
    },
    Kind {
        id: FileKind::Card,
        name: "character",
        extensions: &["character.toml"],
        folder: Some("assets/characters"),
        attaches_as: Some(["speaker", "card"]),
        check: |checker, path| {
            checker.named(path, |assets| {
                Ok(Character::of(assets, path)?.recordings().cloned().collect())
            })
        },
        references: references::in_card,
        template: Some(templates::card),
        ..OTHER
    },
    Kind {
        id: FileKind::Tree,
        name: "behaviour tree",
        extensions: &["tree.json"],
        form: Form::Json,
        folder: Some("assets/brains"),
        attaches_as: Some(["brain", "file"]),
        check: |checker, path| {
            checker
                .parse(|assets| assets.project().read(path, |text| Tree::check(assets, path, text)))
        },
        references: references::in_document,
        template: Some(templates::tree),
        ..OTHER
    },
    Kind {
        id: FileKind::Policy,
        name: "policy",
        extensions: &["onnx"],
        form: Form::Binary,
        folder: Some("assets/brains"),
        attaches_as: Some(["brain", "file"]),
        check: |checker, path| checker.parse(|assets| assets.binary::<Policy>(path)),
        ..OTHER
    },
    Kind {
        id: FileKind::Effect,
        name: "effect",
        extensions: &["effect.json"],
        form: Form::Json,
        folder: Some("assets/effects"),
        is_only_for_show: true,
        check: |checker, path| checker.effect(path),
        references: references::in_document,
        template: Some(templates::effect),
        ..OTHER
    },
    Kind {
        id: FileKind::Material,
        name: "material",
        extensions: &[MaterialFile::EXTENSION],
        form: Form::Json,
        folder: Some("assets/materials"),
        is_only_for_show: true,
        check: |checker, path| checker.material(path),
        references: references::in_material,
        template: Some(|_| templates::ONLY_A_VERSION.into()),
        ..OTHER
    },
    Kind {
        id: FileKind::Sequence,
        name: "sequence",
        extensions: &[Sequence::EXTENSION],
        form: Form::Json,
        folder: Some("assets/sequences"),
        attaches_as: Some(["sequence", "file"]),
        check: |checker, path| checker.sequence(path),
        references: references::in_sequence,
        template: Some(|_| templates::SEQUENCE.into()),
        ..OTHER
    },
    Kind {
        id: FileKind::Terrain,
        name: "terrain's edits",
        extensions: &[EditsFile::EXTENSION],
        form: Form::Json,
        check: |checker, path| checker.parse(|assets| EditsFile::check(assets, path)),
        references: references::in_terrain,
        ..OTHER
    },
    Kind {
        id: FileKind::Heightmap,
        name: "heightmap",
        extensions: &["r16", "raw"],
        form: Form::Binary,
        folder: Some("assets/terrains"),
        attaches_as: Some(["terrain", "heightmap"]),
        check: |checker, path| checker.parse(|assets| Heightmap::load(assets, path)),
        ..OTHER
    },
    Kind {
        id: FileKind::Probes,
        name: "baked light",
        extensions: &[ProbeGrid::EXTENSION],
        form: Form::Binary,
        is_only_for_show: true,
        check: |checker, path| checker.parse(|assets| assets.binary::<ProbeGrid>(path)),
        ..OTHER
    },
    Kind {
        id: FileKind::PostShader,
        name: "post effect",
        extensions: &[PostCode::EXTENSION],
        folder: Some("assets/shaders"),
        attaches_as: Some(["post_effect", "path"]),
        is_only_for_show: true,
        check: |checker, path| checker.parse(|assets| assets.binary::<PostCode>(path)),
        template: Some(|_| include_str!("../../templates/new.post.wgsl").into()),
        ..OTHER
    },
    Kind {
        id: FileKind::Shader,
        name: "shader",
        extensions: &["wgsl"],
        folder: Some("assets/shaders"),
        attaches_as: Some(["shader", "path"]),
        is_only_for_show: true,
        check: |checker, path| checker.parse(|assets| assets.required::<ShaderCode>(path)),
        template: Some(|_| include_str!("../../templates/new.wgsl").into()),
        ..OTHER
    },
    Kind {
        id: FileKind::Panorama,
        name: "sky",
        extensions: &["hdr"],
        form: Form::Binary,
        folder: Some("assets/skies"),
        is_only_for_show: true,
        check: |checker, path| checker.parse(|assets| assets.binary::<Panorama>(path)),
        ..OTHER
    },
    Kind {
        id: FileKind::Theme,
        name: "theme",
        extensions: &[Theme::EXTENSION],
        form: Form::Json,
        folder: Some("assets"),
        attaches_as: Some(["widget", "theme"]),
        check: |checker, path| {
            checker.named(path, |assets| Ok(assets.required::<Theme>(path)?.files()))
        },
        references: |project, path| {
            Ok(project.read(path, Theme::parse)?.files().into_iter().map(Reference::File).collect())
        },
        template: Some(|_| templates::ONLY_A_VERSION.into()),
        ..OTHER
    },
    Kind {
        id: FileKind::Font,
        name: "font",
        extensions: &FONT_EXTENSIONS,
        form: Form::Binary,
        folder: Some("assets/fonts"),
        is_only_for_show: true,
        ..OTHER
    },
    Kind {
        id: FileKind::Story,
        name: "story",
        extensions: &[Ink::EXTENSION],
        folder: Some("assets/stories"),
        attaches_as: Some(["speaker", "card"]),
        check: |checker, path| checker.story(path),
        references: references::in_story,
        template: Some(|_| include_str!("../../templates/new.ink").into()),
        ..OTHER
    },
    Kind {
        id: FileKind::Catalog,
        name: "translation",
        extensions: &["po"],
        folder: Some("assets/languages"),
        is_only_for_show: true,
        check: |checker, path| checker.parse(|assets| assets.required::<Catalog>(path)),
        ..OTHER
    },
    Kind {
        only_path: Some(ItemSheet::FILE),
        check: |checker, path| {
            checker.named(path, |assets| {
                Ok(assets
                    .required::<ItemSheet>(path)?
                    .all()
                    .flat_map(|it| [it.icon.clone(), it.prefab.clone()])
                    .collect())
            })
        },
        references: references::in_item_sheet,
        ..OTHER
    },
    Kind {
        only_path: Some(LootSheet::FILE),
        check: |checker, path| checker.parse(|assets| check_goods(assets, path)),
        ..OTHER
    },
    Kind {
        only_path: Some(ShopSheet::FILE),
        check: |checker, path| checker.parse(|assets| check_goods(assets, path)),
        ..OTHER
    },
    Kind {
        only_path: Some(QuestBook::FILE),
        check: |checker, path| checker.parse(|assets| assets.required::<QuestBook>(path)),
        ..OTHER
    },
    Kind {
        only_path: Some(Balance::FILE),
        check: |checker, _| checker.parse(Balance::of),
        ..OTHER
    },
    Kind {
        only_path: Some(WeaponSheet::FILE),
        check: |checker, path| checker.parse(|assets| assets.required::<WeaponSheet>(path)),
        references: references::in_weapon_sheet,
        ..OTHER
    },
    Kind {
        only_path: Some(Character::RULES_FILE),
        check: |checker, path| {
            checker.parse(|assets| {
                assets.project().read(path, |text| Character::from_text(assets, path, text))
            })
        },
        ..OTHER
    },
    Kind { only_path: Some(Arena::FILE), check: |checker, _| checker.parse(Arena::of), ..OTHER },
    // What it names is only in use if something else names it too.
    Kind {
        only_path: Some(Renames::FILE),
        check: |checker, _| checker.parse(Renames::of),
        ..OTHER
    },
    // Scenes, graphs, trees and effects load under any name.
    Kind { extensions: &["json"], form: Form::Json, references: references::in_document, ..OTHER },
];
