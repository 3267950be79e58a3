//! Sculpting, painting and planting a terrain, and carving paths into it.

use std::sync::Arc;

use glam::Vec3;
use riposte_terrain::{Brush, EditsFile, Ground, Landscape, Stroke, TileKey};
use riposte_world::{Entity, EntityId, Result, files};
use serde_json::{Value, json};

use crate::{
    Gesture, OpenProject,
    documents::{Edit, Open, TileEdit, UndoTarget},
    files::stem,
};

/// What a path can be to a terrain.
#[derive(Clone, Copy, PartialEq)]
pub enum Course {
    Plain,
    Road,
    River,
}

/// A name as a file's: plain letters and digits, and then some of an id, so that two people's never clash.
fn folder_name(name: &str) -> String {
    let plain: String =
        name.to_lowercase().chars().filter(char::is_ascii_alphanumeric).take(24).collect();
    format!("{plain}_{}", &super::new_id().as_str()[..4])
}

fn label(stroke: Stroke) -> &'static str {
    match stroke {
        Stroke::Layer(_) => "Paint",
        Stroke::Foliage(_) => "Plant",
        Stroke::Hole => "Cut the terrain",
        _ => "Sculpt",
    }
}

impl OpenProject {
    /// That which is selected, or whose part is. Otherwise it is the scene's first.
    pub fn current_ground(&self) -> Option<Arc<Ground>> {
        let (world, selected) =
            (&self.preview.sim.world, self.selection.primary().and_then(|id| self.entity(id)));
        let own = Landscape::of(world)?
            .grounds
            .iter()
            .filter(|it| super::Borrowed::owner(world, it.entity) == it.entity);
        let is_selected = |it: &&Arc<Ground>| {
            selected.is_some_and(|entity| world.lineage(entity).any(|above| above == it.entity))
        };
        own.clone().find(is_selected).or(own.clone().next()).cloned()
    }

    /// A camera that has never been moved looks at the origin, which may lie deep under a terrain.
    pub(crate) fn unbury_camera(&mut self) {
        let (camera, landscape) = (&mut self.view.camera, Landscape::of(&self.preview.sim.world));
        let ground =
            landscape.filter(|_| camera.pivot == Vec3::ZERO).and_then(|it| it.footing(Vec3::ZERO));
        if let Some(ground) = ground.filter(|it| it.position.y > camera.eye().y) {
            camera.pivot = ground.position;
        }
    }

    /// The fields that must be set before a stroke: the terrain's `edits`, and a `paint` that nothing else has.
    fn names_for(
        &self,
        ground: &Ground,
        stroke: Stroke,
    ) -> Result<Vec<(Entity, [&'static str; 2], Value)>> {
        let (world, mut names) = (&self.preview.sim.world, Vec::new());
        if ground.settings.edits.is_empty() {
            let scene = self.documents.scenes.current().map_or("", |it| stem(it.path()));
            let path = format!("assets/terrains/{}.{}", folder_name(scene), EditsFile::EXTENSION);
            files::write(
                &self.assets.project().resolve(&path)?,
                EditsFile::text(ground.grid.cells).as_bytes(),
            )?;
            names.push((ground.entity, ["terrain", "edits"], path.into()));
        }
        let layers =
            ground.layers.iter().map(|it| (it.entity, "terrain_layer", &*it.settings.paint));
        let all = Vec::from_iter(layers.chain(
            ground.plantings.iter().map(|it| (Some(it.entity), "foliage", &*it.settings.paint)),
        ));
        let index = match stroke {
            Stroke::Layer(index) => index,
            Stroke::Foliage(index) => ground.layers.len() + index,
            _ => return Ok(names),
        };
        // A duplicate has its original's.
        let is_taken = |paint| {
            ["", TileKey::HEIGHT, TileKey::HOLES].contains(&paint)
                || all.iter().take(index).any(|it| it.2 == paint)
        };
        if let Some(&(Some(entity), component, _)) = all.get(index).filter(|it| is_taken(it.2)) {
            names.push((
                entity,
                [component, "paint"],
                folder_name(&world.name(entity).unwrap_or_default()).into(),
            ));
        }
        Ok(names)
    }

    /// One dab on the [current terrain](Self::current_ground). Those of one gesture are one step.
    pub fn dab(&mut self, brush: &Brush, gesture: Gesture) -> Result<()> {
        self.stop_scrubbing();
        let Some(ground) = self.current_ground().filter(|_| self.is_editing()) else {
            return Ok(());
        };
        let names = self.names_for(&ground, brush.stroke)?;
        if !names.is_empty() {
            self.edit(label(brush.stroke), Some(gesture), |draft, project| {
                for (entity, field, value) in names {
                    project
                        .preview
                        .sim
                        .world
                        .id(entity)
                        .into_iter()
                        .for_each(|id| draft.set(&id, &field, Some(value.clone())));
                }
            });
        }
        let changes = self
            .current_ground()
            .filter(|it| !it.settings.edits.is_empty())
            .map(|it| brush.dab(&it))
            .unwrap_or_default();
        let edits = Vec::from_iter(changes.into_iter().map(|(key, [shown, tile])| TileEdit {
            key,
            tile,
            shown: Some(shown),
        }));
        if let Some(document) = self.documents.scenes.current_mut().filter(|_| !edits.is_empty()) {
            document.push(label(brush.stroke), Edit::Tiles(edits), Some(gesture));
            self.undo_target = UndoTarget::Scene;
            self.follow_documents();
        }
        Ok(())
    }

    pub fn course_of(&self, path: &EntityId) -> Course {
        match (self.has(path, "carve"), self.has(path, "water")) {
            (_, true) => Course::River,
            (true, false) => Course::Road,
            (false, false) => Course::Plain,
        }
    }

    /// Gives a path the components of a road or a river, or takes those away.
    pub fn set_course(&mut self, path: &EntityId, course: Course) {
        let (ground, world) = (self.current_ground(), &self.preview.sim.world);
        let layer = |name: &str| {
            let mut layers = ground.iter().flat_map(|it| &it.layers).filter_map(|it| it.entity);
            world.id(layers
                .find(|it| world.name(*it).is_some_and(|it| it.eq_ignore_ascii_case(name)))?)
        };
        let (carve, water) = match course {
            Course::Plain => (None, None),
            Course::Road => (Some(json!({ "layer": layer("Dirt") })), None),
            Course::River => (
                Some(json!({ "width": 10, "depth": 1, "bank": 7, "layer": layer("Sand") })),
                Some(json!({ "flow": 1, "depth": 3 })),
            ),
        };
        self.edit("Change the path", None, |draft, _| {
            if carve.is_some() {
                draft.set(path, &["path", "smooth"], Some(true.into()));
            }
            draft.set(path, &["carve"], carve);
            draft.set(path, &["water"], water);
        });
    }
}
