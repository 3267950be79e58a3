//! Drawing paths, and sending things along them.

use glam::Vec3;
use riposte_navigation::Navmesh;
use riposte_world::{EntityId, Result, Route, SceneEntity, Transform, fail, json};
use serde_json::json;

use super::{new_id, operations::set_transform, tidy};
use crate::OpenProject;

impl OpenProject {
    /// The path that an entity is, or is a point of.
    pub fn path_of(&self, id: &EntityId) -> Option<EntityId> {
        [Some(id), self.record(id)?.parent.as_ref()]
            .into_iter()
            .flatten()
            .find(|id| self.has(id, "path"))
            .cloned()
    }

    /// Adds a point to the selected path, after the selected point if there is one. With neither, it starts a path.
    pub fn add_path_point(&mut self, position: Vec3) {
        let selected = self.selection.primary().cloned();
        let known = selected.as_ref().and_then(|id| self.path_of(id));
        let mut point = SceneEntity::placing(new_id(), "");
        let id = point.id.clone();
        let has_worked = self.edit("Add a point", None, |draft, project| {
            let (path, place) = match known {
                Some(path) => (
                    path.clone(),
                    project.local_below(Some(&path), Transform::at(position).to_matrix()).position,
                ),
                None => {
                    let mut path = SceneEntity::placing(new_id(), "");
                    (path.name, path.prefab, path.parent) =
                        (project.unused_name("Path"), None, project.top_level());
                    path.components.insert("path".into(), json!({}));
                    let place = project
                        .local_below(path.parent.as_ref(), Transform::at(position).to_matrix());
                    set_transform(&mut path, place);
                    let id = path.id.clone();
                    draft.add(path, None);
                    (id, Vec3::ZERO)
                }
            };
            let others = project.children_of(&path);
            let next = others.iter().skip_while(|it| Some(*it) != selected.as_ref()).nth(1);
            (point.name, point.prefab, point.parent) =
                (format!("Point {}", others.len() + 1), None, Some(path));
            set_transform(&mut point, Transform::at(place));
            draft.add(
                point,
                next.and_then(|next| draft.content.owner(next)).map(|(place, _)| place),
            );
        });
        if has_worked {
            self.selection.set([id]);
        }
    }

    /// Has a brain patrol a path, and anything else ride along it.
    pub fn send_along(&mut self, id: &EntityId, path: &EntityId) -> Result<()> {
        self.stop_scrubbing();
        let (world, Some(entity), Some(line)) =
            (&self.preview.sim.world, self.entity(id), self.entity(path))
        else {
            return Ok(());
        };
        let is_patrol = self.has(id, "brain");
        if !is_patrol && world.lineage(line).any(|above| above == entity) {
            fail!("A thing cannot follow a path that lies below it.");
        }
        let start = Route::of(world, line).at(0.0);
        self.edit(if is_patrol { "Patrol" } else { "Follow the path" }, None, |draft, project| {
let world = &project.preview.sim.world;
if is_patrol {
draft.set(id, &["brain", "path"], Some(path.as_str().into()));
if world.in_order::<&Navmesh>().is_empty() {
let mut navmesh = SceneEntity::new(new_id(), "Navmesh");
navmesh.components.insert("navmesh".into(), json!({}));
navmesh.parent = project.top_level();
draft.add(navmesh, None);
}
return;
}
// It keeps its height, since a path is usually drawn on the floor.
let offset = tidy(Vec3::Y * (world.world_transform(entity).translation.y - start.y));
let is_closed = project.record(path).is_some_and(|it| it.components.get("path").is_some_and(|it| it["closed"] == true));
let mut fields = json!({ "path": path, "offset": json::to_value(&offset), "turns": project.has(id, "camera") && !project.has(id, "track_camera") });
if is_closed { (fields["at_end"], fields["wait"]) = ("loop".into(), 0.into()); }
draft.set(id, &["follow_path"], Some(fields));
let old = world.transform(entity);
draft.transform(id, old, Transform { position: world.local_for(entity, Transform::at(start + offset)).position, ..old });
project.make_kinematic(draft, id);
});
        Ok(())
    }
}
