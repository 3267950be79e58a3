//! Giving a scene its sky, and its probes their files.

use std::collections::HashSet;

use glam::Vec3;
use riposte_world::{Environment, Probe, SceneEntity};

use super::new_id;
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

    /// A probe with no file, or with that of an earlier one as a copy has, gets a new one.
    pub fn name_probes(&mut self, scene: &str) {
        let (world, mut taken, mut named) = (&self.preview.sim.world, HashSet::new(), Vec::new());
        let probes = world.in_order::<&Probe>().into_iter();
        let probes = Vec::from_iter(probes.filter_map(|it| {
            Some((world.id(it)?, world.ecs.get::<&Probe>(it).ok()?.file.to_string()))
        }));
        let mut free = (1..)
            .map(|number| format!("assets/probes/{}-{number}.hdr", stem(scene)))
            .filter(|path| !self.files.contains(path) && probes.iter().all(|it| it.1 != *path));
        for (id, file) in &probes {
            if file.is_empty() || !taken.insert(file) {
                named.push((id.clone(), free.next().unwrap_or_default()));
            }
        }
        self.edit("Name the probes' files", None, |draft, _| {
            for (id, path) in named {
                draft.set(&id, &["probe", "file"], Some(path.into()));
            }
        });
    }
}
