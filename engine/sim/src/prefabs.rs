//! Copies of prefabs, as scripts and launchers make them in play.

use riposte_world::{
    Component, Entity, Error, Origins, PrefabCopy, Result, Scene, SceneEntity, Transform, World,
    fail,
};
use serde_json::{Map, Value};

use crate::Simulation;

impl Simulation {
    /// Refuses to take a game past its limit.
    pub fn check_room_for(&self, entities: usize) -> Result<()> {
        if self.world.count() + entities > World::MOST_ENTITIES {
            fail!("a game is limited to {} entities", World::MOST_ENTITIES);
        }
        Ok(())
    }

    /// Adds a copy of a prefab, with some fields of its transform set. Returns its entities, the root
    /// first, and how many components they have.
    pub fn instantiate(
        &mut self,
        prefab: &str,
        placement: Map<String, Value>,
    ) -> Result<(Vec<Entity>, usize)> {
        let mut placer = SceneEntity::placing(self.world.unused_id(), prefab);
        placer.components.insert(Transform::NAME.into(), placement.clone().into());
        self.assets.required::<Scene>(prefab)?;
        let (scene, problems) = self.expand(&Scene::of(vec![placer]));
        problems.into_iter().next().map_or(Ok(()), Err)?;
        self.check_room_for(scene.entities.len())?;

        let Self { world, registry, origins, .. } = self;
        let problems = scene.spawn(world, registry);
        let members: Vec<_> = scene.entities.iter().filter_map(|it| world.entity(&it.id)).collect();
        if let Some(problem) =
            problems.into_iter().next().or(members.is_empty().then(|| Error::new("is empty")))
        {
            members.into_iter().for_each(|member| world.despawn(member));
            return Err(problem.in_file(prefab));
        }
        let spawned = Origins::capture(&scene.entities, world, registry);
        origins.add_copy(PrefabCopy { prefab: prefab.into(), placement, members: spawned }, world);
        self.has_new_models = true;
        Ok((members, scene.entities.iter().map(|it| it.components.len()).sum()))
    }

    /// They first fly in the next tick, by when their scripts have started.
    pub(crate) fn launch_shots(&mut self) {
        for shot in self.combat.take_shots() {
            let (launcher, copy) = (shot.launcher, self.instantiate(&shot.prefab, Map::new()));
            if let Err(error) =
                copy.and_then(|(members, _)| shot.launch(&mut self.world, members[0]))
            {
                self.report_once(launcher, error);
            }
        }
    }
}
