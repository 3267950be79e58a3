use std::path::{Path, PathBuf};

use riposte_assets::Project;
use riposte_kinds::EMPTY_SCENE;
use riposte_shell::print_line;
use riposte_world::{Error, Result, files};

const START_SCENE: &str = "assets/scenes/main.scene.json";

/// A file of this repository, under the same path in the new project.
macro_rules! own {
    ($path:literal) => {
        ($path, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../", $path)))
    };
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Template {
    /// A floor, a sun and a camera
    Empty,
    /// A character who walks, runs, jumps and pushes crates, and prefabs for a fight
    ThirdPerson,
    /// A hero with three weapons and a spell, against guards, an archer, a beast and a boss
    ActionRpg,
    /// A whole short game in a harbour town, with its tests
    Demo,
}

type Files = Vec<(&'static str, &'static [u8])>;

/// What a player's fighter is made of.
fn fighting() -> Files {
    vec![
        own!(".luarc.json"),
        own!("assets/models/adventurer.glb"),
        own!("assets/models/adventurer.anim.json"),
        own!("assets/models/props/sword.glb"),
        own!("assets/graphs/fighter.graph.json"),
        own!("assets/prefabs/sword.prefab.json"),
        own!("assets/models/smuggler.glb"),
        own!("assets/effects/glint.effect.json"),
        own!("assets/sounds/block.ogg"),
        own!("assets/sounds/hit.ogg"),
        own!("assets/sounds/parry.ogg"),
        own!("assets/sounds/step.ogg"),
        own!("assets/sounds/swing.ogg"),
        own!("scripts/impacts.lua"),
        ("scripts/hud.lua", include_bytes!("../../../scripts/yard/hud.lua")),
        own!("scripts/fighter.lua"),
    ]
}

/// Pause, settings, keys, saving and loading.
fn screens() -> Files {
    vec![
        own!("assets/sounds/click.ogg"),
        own!("assets/prefabs/screens/binding.prefab.json"),
        own!("assets/prefabs/screens/keys.prefab.json"),
        own!("assets/prefabs/screens/pause.prefab.json"),
        own!("assets/prefabs/screens/press_a_key.prefab.json"),
        own!("assets/prefabs/screens/question.prefab.json"),
        own!("assets/prefabs/screens/settings.prefab.json"),
        own!("assets/prefabs/screens/slots.prefab.json"),
        own!("scripts/screens/keys.lua"),
        own!("scripts/screens/pause.lua"),
        own!("scripts/screens/settings.lua"),
        own!("scripts/screens/slots.lua"),
        own!("scripts/screens/stack.lua"),
        ("assets/main.theme.json", include_bytes!("../../templates/main.theme.json")),
        (
            "assets/prefabs/screens.prefab.json",
            include_bytes!("../../templates/screens.prefab.json"),
        ),
        (
            "assets/prefabs/screens/marker.prefab.json",
            include_bytes!("../../templates/marker.prefab.json"),
        ),
    ]
}

fn third_person() -> Files {
    vec![
        own!("assets/prefabs/fighter.prefab.json"),
        ("assets/weapons.csv", include_bytes!("../../templates/weapons.csv")),
        ("assets/prefabs/hero.prefab.json", include_bytes!("../../templates/hero.prefab.json")),
        ("assets/prefabs/foe.prefab.json", include_bytes!("../../templates/foe.prefab.json")),
        own!("scripts/player.lua"),
        own!("scripts/pressure_plate.lua"),
        (START_SCENE, include_bytes!("../../templates/third-person.scene.json")),
    ]
}

fn action_rpg() -> Files {
    let shared: Files = vec![
        own!("assets/models/brute.glb"),
        own!("assets/models/sergeant.glb"),
        own!("assets/models/wolf.glb"),
        own!("assets/models/wolf.anim.json"),
        own!("assets/models/props/arrow.glb"),
        own!("assets/models/props/bow.glb"),
        own!("assets/models/props/flask.glb"),
        own!("assets/models/props/hammer.glb"),
        own!("assets/models/props/ladder.glb"),
        own!("assets/models/props/shield.glb"),
        own!("assets/brains/archer.tree.json"),
        own!("assets/brains/beast.tree.json"),
        own!("assets/brains/guard.tree.json"),
        own!("assets/graphs/wolf.graph.json"),
        own!("assets/icons/bread.png"),
        own!("assets/icons/pelt.png"),
        own!("assets/icons/salve.png"),
        own!("assets/prefabs/archer.prefab.json"),
        own!("assets/prefabs/arrow.prefab.json"),
        own!("assets/prefabs/beast.prefab.json"),
        own!("assets/prefabs/bow.prefab.json"),
        own!("assets/prefabs/guard.prefab.json"),
        own!("assets/prefabs/screens/bag.prefab.json"),
        own!("assets/prefabs/screens/cell.prefab.json"),
        own!("assets/prefabs/screens/shop.prefab.json"),
        own!("scripts/screens/bag.lua"),
        own!("scripts/screens/shop.lua"),
    ];
    shared.into_iter().chain(include!(concat!(env!("OUT_DIR"), "/action-rpg.rs"))).collect()
}

impl Template {
    fn files(self) -> Files {
        match self {
            Self::Empty => vec![own!(".luarc.json"), (START_SCENE, EMPTY_SCENE.as_bytes())],
            Self::ThirdPerson => [fighting(), screens(), third_person()].concat(),
            Self::ActionRpg => [fighting(), screens(), action_rpg()].concat(),
            Self::Demo => include!(concat!(env!("OUT_DIR"), "/demo.rs")),
        }
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// The folder to create. It may exist, if it holds only hidden files
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What the project starts with
    #[arg(long, default_value = "third-person", ignore_case = true)]
    template: Template,
}

pub fn create(folder: &Path, template: Template) -> Result<Project> {
    let mut present = folder.read_dir().into_iter().flatten().flatten();
    if present.any(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        return Err(Error::new("is not empty; name a new folder").in_file(folder));
    }
    let mut all = template.files();
    all.push((".gitignore", include_bytes!("../../templates/gitignore")));
    let settings = all.extract_if(.., |(path, _)| *path == Project::FILE).next();
    for (path, bytes) in all.into_iter().filter(|(path, _)| !folder.join(path).exists()) {
        files::write(&folder.join(path), bytes)?;
    }
    let annotations = riposte_script::reference::annotations(&riposte_game::registry())?;
    files::write(&folder.join("scripts/types/riposte.lua"), annotations.as_bytes())?;
    let absolute = folder.canonicalize().map_err(|error| Error::new(error).in_file(folder))?;
    let name = absolute.file_name().unwrap_or_default().to_string_lossy();
    match settings {
        Some((_, bytes)) => {
            let name = (template != Template::Demo).then_some(&*name);
            Project::create_like(folder, &files::decode_text(bytes)?, name)
        }
        None => Project::create(folder, &name, START_SCENE),
    }
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let project = create(&args.folder, args.template)?;
    match json {
        true => print_line(serde_json::json!({ "project": project.root().to_string_lossy() })),
        false => print_line(format_args!(
            "Created {0}. To edit it, run: riposte \"{0}\"",
            args.folder.display()
        )),
    }
    Ok(())
}
