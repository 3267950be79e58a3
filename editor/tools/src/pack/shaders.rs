//! Translates the shaders that a game's scenes, prefabs and models need.

use std::collections::BTreeSet;

use riposte_assets::{Assets, Loading, ModelFile, Project, Shape, attach_visuals};
use riposte_kinds::FileKind;
use riposte_render::{ShaderBundle, Shaders};
use riposte_terrain::Landscape;
use riposte_world::{Error, Result, Scene, SceneEntity, World};

/// What is wrong with a file is for `check` to report.
pub(super) fn bundle(project: &Project, used: &BTreeSet<String>) -> Result<Vec<u8>> {
    let (assets, registry) = (Assets::new(project.clone()), riposte_game::registry());
    let mut bundle = ShaderBundle::default();
    for path in used {
        let kind = FileKind::of(path);
        let is_scene = kind == FileKind::Scene || path == project.start_scene();
        let scene = if is_scene || kind == FileKind::Prefab {
            assets.required(path).unwrap_or_default()
        } else if kind == FileKind::Model {
            Scene::of(vec![SceneEntity::new("model", "Model").with(ModelFile::new(path))]).into()
        } else if kind == FileKind::Material {
            // A script may put it on anything.
            let mut shape = Shape::default();
            shape.material = path.as_str().into();
            Scene::of(vec![SceneEntity::new("shape", "Shape").with(shape)]).into()
        } else {
            continue;
        };
        let mut world = World::default();
        let (scene, _) = scene.expand(&registry, &|path| assets.required(path));
        _ = scene.spawn(&mut world, &registry);
        attach_visuals(&mut world, &assets, Loading::Wait);
        Landscape::follow(&mut world, &assets, Loading::Wait);
        if is_scene { bundle.add_scene(&world) } else { bundle.add_models(&world) }
    }
    bundle.finish(&Shaders::open(None)).map_err(Error::new)
}
