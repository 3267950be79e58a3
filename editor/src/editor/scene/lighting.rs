//! Giving a scene its sky, and baking its probes.

use std::collections::HashSet;

use glam::Vec3;
use riposte_assets::Assets;
use riposte_world::{Environment, Probe, SceneEntity};

use super::new_id;
use crate::{
    commands::bake::bake,
    editor::{documents::Open, files::stem, workspace::Workspace},
};

impl Workspace {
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
    fn name_probes(&mut self, scene: &str) {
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

    /// On another thread, from the scene as it is now.
    pub(crate) fn bake_probes(&mut self) {
        let Some(path) = self.documents.scenes.current().map(|it| it.path().to_owned()) else {
            return;
        };
        self.name_probes(&path);
        let Some(content) = self.scene() else { return };
        let (scene, assets) = (content.scene.clone(), Assets::new(self.assets.project().clone()));
        self.log.say("Baking…".to_owned());
        self.jobs.push(std::thread::spawn(move || {
            bake(assets, &scene, &path).map(|written| match written.is_empty() {
                true => "This scene has no probes. Add one to each room.".into(),
                false => format!("Baked {}", written.join(", ")),
            })
        }));
    }
}
