use std::sync::Arc;

use riposte_world::{Component, Entity, EntityId, Error, Registry, Result, Scene, World};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Loads another scene's entities below this one, and unloads them when they are not needed. Whatever has changed in
/// them during play is remembered while they are unloaded. Each gets the id `THIS_ID/ITS_ID`, such as `camp/chest`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Subscene {
    /// The scene's file.
    #[schemars(extend("extensions" = ["scene.json"]))]
    pub scene: Arc<str>,
    /// Whether the subscene may be loaded. Turning this off unloads it.
    pub enabled: bool,
    /// It is wanted only while the camera, or an entity with the tag `player`, is within this many metres, seen from above. At 0, distance does not count.
    #[schemars(range(min = 0.0))]
    pub distance: f32,
}

impl Component for Subscene {
    const NAME: &str = "subscene";
}

impl Default for Subscene {
    fn default() -> Self {
        Self { scene: Arc::default(), enabled: true, distance: 0.0 }
    }
}

impl Subscene {
    /// One that is wanted at any distance.
    pub fn new(scene: &str) -> Self {
        Self { scene: scene.into(), ..Self::default() }
    }

    /// Whether an id is that of an entity of some subscene, here or away.
    pub fn may_hold(world: &World, id: &EntityId) -> bool {
        id.placers()
            .filter_map(|(holder, _)| world.entity(&holder))
            .any(|it| world.ecs.satisfies::<&Self>(it))
    }

    /// Those that name a scene, oldest first.
    pub fn holders_of(world: &World, assets: &riposte_assets::Assets, scene: &str) -> Vec<Entity> {
        let (project, mut all) = (assets.project(), world.in_order::<&Self>());
        let scene = project.spelling(scene);
        all.retain(|it| {
            world.ecs.get::<&Self>(*it).is_ok_and(|it| project.spelling(&it.scene) == scene)
        });
        all
    }

    /// Reads a scene as the entities that it comes to below a holder. It is not cached, since a world has too many.
    pub fn read(
        assets: &riposte_assets::Assets,
        registry: &Registry,
        path: &str,
        holder: &EntityId,
    ) -> Result<Scene> {
        let file = assets.project().read(path, Scene::parse)?;
        let (mut scene, problems) = file.expand(registry, &|path| assets.required(path));
        problems.into_iter().next().map_or(Ok(()), |error: Error| Err(error.in_file(path)))?;
        for record in &mut scene.entities {
            record.map_references(registry, |id| Some(holder.member(id)));
            record.id = holder.member(&record.id);
            record.parent =
                Some(record.parent.as_ref().map_or(holder.clone(), |it| holder.member(it)));
        }
        Ok(scene)
    }
}
