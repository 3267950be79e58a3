//! Putting materials and pictures onto things.

use riposte_assets::{MaterialFile, ModelNode};
use riposte_kinds::{FileKind, file_name, stem};
use riposte_world::{EntityId, Result, fail, json};
use serde_json::json;

use super::picking;
use crate::OpenProject;

impl OpenProject {
    /// A material that shows a picture. One that is just that already is used again.
    fn material_for(&mut self, picture: &str, is_for_shapes: bool) -> Result<String> {
        // A shape is sized by stretching, which would stretch a picture that lay on its own coordinates.
        let wanted = match is_for_shapes {
            true => {
                json!({ "version": 1, "color_map": picture, "mapping": "world", "tiling": 0.5 })
            }
            false => json!({ "version": 1, "color_map": picture }),
        };
        for number in 1..1000 {
            let suffix = if number == 1 { String::new() } else { format!("_{number}") };
            let path =
                format!("assets/materials/{}{suffix}.{}", stem(picture), MaterialFile::EXTENSION);
            if self.check_vacant(&path).is_ok() {
                return self.create_file(&path, &json::to_text(&wanted)).map(|()| path);
            }
            let known = self
                .assets
                .project()
                .read(&path, json::parse::<serde_json::Value>)
                .unwrap_or_default();
            if ["color_map", "mapping"].iter().all(|field| known[field] == wanted[field]) {
                return Ok(path);
            }
        }
        fail!("{picture}: no material can be named after it; rename it")
    }

    /// What a drop onto an entity is for: the selection if that has it, and all below a thing that shows nothing itself.
    fn paintable(&self, target: &EntityId) -> Vec<EntityId> {
        let world = &self.preview.sim.world;
        let is_drawn = |id: &EntityId| self.has(id, "shape") || self.has(id, "model");
        let selected = Vec::from_iter(self.selection.ids().cloned());
        let is_selected =
            self.entity(target).is_some_and(|it| picking::subtrees(world, &selected).contains(&it));
        let mut found = Vec::new();
        for id in if is_selected { selected } else { vec![target.clone()] }
            .into_iter()
            .chain([target.clone()])
        {
            let id = self
                .entity(&id)
                .and_then(|it| world.id(ModelNode::owner(world, it)?))
                .unwrap_or(id);
            if is_drawn(&id) {
                found.push(id)
            } else {
                found.extend(self.subtrees(&[id]).into_iter().filter(is_drawn))
            }
        }
        found.sort();
        found.dedup();
        found
    }

    /// Puts a material or a picture onto an entity, or onto one material of its model.
    pub fn paint(&mut self, path: &str, target: &EntityId, slot: Option<&str>) {
        let is_picture = FileKind::of(path) == FileKind::Image;
        if let Some(component) =
            ["decal", "widget"].into_iter().find(|it| is_picture && self.has(target, it))
        {
            return self.attach(target, [component, "image"], path);
        }
        let (all, mut changes) = (self.paintable(target), Vec::new());
        if all.is_empty() {
            return self.log.say(format!("Drop {} onto a shape or a model.", file_name(path)));
        }
        let (models, shapes): (Vec<_>, Vec<_>) = all.iter().partition(|id| self.has(id, "model"));
        for (ids, is_shape) in
            [(models, false), (shapes, true)].into_iter().filter(|it| !it.0.is_empty())
        {
            let material =
                if is_picture { self.material_for(path, is_shape) } else { Ok(path.to_owned()) };
            let Some(material) = self.log.check(material) else { return };
            let field = match slot.filter(|_| all.len() == 1) {
                _ if is_shape => vec!["shape", "material"],
                Some(slot) => vec!["model", "materials", slot, "material"],
                None => vec!["model", "material"],
            };
            changes.push((ids, field, material));
        }
        self.stop_scrubbing();
        self.edit(&format!("Apply {}", file_name(path)), None, |draft, _| {
            for (ids, field, material) in &changes {
                ids.iter().for_each(|id| draft.set(id, field, Some(material.as_str().into())));
            }
        });
    }
}
