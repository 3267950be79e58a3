//! Giving a scene its sky, and its probes their files.

use std::collections::HashSet;

use glam::Vec3;
use riposte_world::{Environment, LightVolume, Probe, SceneEntity};

use super::{Borrowed, new_id};
use crate::{OpenProject, files::stem};

impl OpenProject {
    pub(super) fn use_sky(&mut self, path: &str, position: Vec3) {
        let world = &self.preview.sim.world;
        match world.in_order::<&Environment>().first().and_then(|it| world.id(*it)) {
            Some(id) => self.attach(&id, ["environment", "sky_file"], path),
            None => {
                let mut record = SceneEntity::new(new_id(), "Environment");
                record
                    .components
                    .insert("environment".into(), serde_json::json!({ "sky_file": path }));
                self.add(record, position)
            }
        }
    }

    /// A probe or a light volume with no file, or with that of an earlier one as a copy has, gets a new one.
    pub fn name_probes(&mut self, scene: &str) {
        let (world, mut taken, mut named) = (&self.preview.sim.world, HashSet::new(), Vec::new());
        let mut all = Vec::new();
        for entity in
            world.in_order::<()>().into_iter().filter(|it| Borrowed::owner(world, *it) == *it)
        {
            all.extend(
                world
                    .ecs
                    .get::<&Probe>(entity)
                    .map(|it| (entity, ["probe", "hdr"], it.file.clone())),
            );
            all.extend(
                world
                    .ecs
                    .get::<&LightVolume>(entity)
                    .map(|it| (entity, ["light_volume", "probes"], it.file.clone())),
            );
        }
        let mut numbers = 1..;
        for (entity, [component, extension], file) in &all {
            if file.is_empty() || !taken.insert(file) {
                let mut paths = numbers
                    .by_ref()
                    .map(|number| format!("assets/probes/{}-{number}.{extension}", stem(scene)));
                let free = paths.find(|path| {
                    !self.files.contains(path) && all.iter().all(|it| *it.2 != **path)
                });
                named.extend(world.id(*entity).zip(free).map(|(id, path)| (id, *component, path)));
            }
        }
        self.edit("Name the probes' files", None, |draft, _| {
            for (id, component, path) in named {
                draft.set(&id, &[component, "file"], Some(path.into()));
            }
        });
    }
}
