//! Wiring one thing to another, and giving both what they need for it.

use glam::Vec3;
use riposte_world::{Bounds, EntityId, SceneEntity, Transform, json};
use serde_json::{Value, json};

use super::{
    new_id,
    operations::set_transform,
    picking::{self, Ruler},
    tidy,
};
use crate::{OpenProject, documents::Draft};

/// How a thing opens that has no way to yet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// Up by its own height, as a gate.
    Rise,
    /// About one side, as a door.
    Swing,
    /// About its back edge, as a lid.
    Lift,
    /// About its foot, as a lever.
    Tilt,
}

/// A wire that is about to be made.
#[derive(Clone)]
pub struct Link {
    pub source: EntityId,
    pub target: EntityId,
    /// Fields of the `wire` component. It has `when` and `action`.
    pub fields: Value,
    pub motion: Motion,
}

impl OpenProject {
    /// The likeliest wire between two things.
    pub fn guess_link(&self, source: EntityId, target: EntityId) -> Link {
        let is_sensor = self
            .record(&source)
            .is_some_and(|it| it.components.get("collider").is_some_and(|it| it["sensor"] == true));
        let when = if is_sensor {
            "entered"
        } else if self.has(&source, "fighter") || self.has(&source, "breakable") {
            "died"
        } else if self.has(&source, "sequence")
            && source != target
            && !self.has(&source, "interactable")
        {
            "finished"
        } else {
            "used"
        };
        let plays = ["sequence", "sound", "particles"].iter().any(|it| self.has(&target, it))
            && !self.has(&target, "opening")
            // A chest that is used again should shut, and not jump back to its start.
            && !(when == "used" && self.has(&target, "sequence") && self.subtrees(std::slice::from_ref(&source)).contains(&target));
        let action = if plays {
            "play"
        } else if when == "used" {
            "toggle"
        } else {
            "open"
        };
        let motion = if self.has(&target, "node") {
            Motion::Lift
        } else if source == target {
            Motion::Swing
        } else {
            Motion::Rise
        };
        Link {
            source,
            target,
            fields: json!({ "when": when, "action": action, "once": plays && is_sensor }),
            motion,
        }
    }

    /// Whether a link's target will be given an `opening`.
    pub fn needs_motion(&self, link: &Link) -> bool {
        ["open", "close", "toggle"].iter().any(|it| link.fields["action"] == *it)
            && ["opening", "sequence", "follow_path"].iter().all(|it| !self.has(&link.target, it))
    }

    /// So that what moves pushes things and carries them.
    pub(super) fn make_kinematic(&self, draft: &mut Draft, id: &EntityId) {
        let is_solid =
            self.subtrees(std::slice::from_ref(id)).iter().any(|it| self.has(it, "collider"));
        if is_solid && !self.has(id, "rigid_body") && !self.has(id, "character") {
            draft.set(id, &["rigid_body"], Some(json!({ "kind": "kinematic" })));
        }
    }

    /// The box around what an entity and all below it draw, in its own space.
    fn own_bounds(&self, id: &EntityId) -> Option<Bounds> {
        let (world, mut ruler) = (&self.preview.sim.world, Ruler::default());
        let back = world.displayed(self.entity(id)?).inverse();
        let boxes = picking::subtrees(world, [id])
            .into_iter()
            .map(|it| (ruler.own(world, it), world.displayed(it)));
        let all = boxes
            .filter(|it| !it.0.is_empty())
            .map(|(own, place)| own.transformed(&(back * place)))
            .reduce(Bounds::union);
        all.filter(|it| it.size().is_finite())
    }

    fn opening_for(&self, id: &EntityId, motion: Motion) -> Value {
        let scale =
            self.entity(id).map_or(Vec3::ONE, |it| self.preview.sim.world.transform(it).scale);
        let bounds = self.own_bounds(id).unwrap_or(Bounds { min: Vec3::ZERO, max: Vec3::Y });
        let (size, middle) = (bounds.size() * scale.abs(), bounds.center());
        let side = if size.x >= size.z {
            middle.with_x(bounds.min.x)
        } else {
            middle.with_z(bounds.min.z)
        };
        // A model's node has its hinge at its origin already.
        let hinge = |point: Vec3| {
            json::to_value(&tidy(if self.has(id, "node") {
                Vec3::ZERO
            } else {
                (point * 1e3).round() / 1e3
            }))
        };
        match motion {
            Motion::Rise => {
                json!({ "slide": json::to_value(&[0.0, (size.y * 90.0).round() / 100.0, 0.0]), "duration": 1.5 })
            }
            Motion::Swing => json!({ "turn": [0, 100, 0], "hinge": hinge(side) }),
            Motion::Lift => {
                json!({ "turn": [-100, 0, 0], "hinge": hinge(bounds.min.with_x(middle.x)) })
            }
            Motion::Tilt => {
                json!({ "turn": [50, 0, 0], "hinge": hinge(middle.with_y(bounds.min.y)), "duration": 0.4 })
            }
        }
    }

    /// Adds the wire as an entity halfway between the two, and selects it.
    pub fn connect(&mut self, link: &Link) {
        self.stop_scrubbing();
        let (Link { source, target, fields, motion }, world) = (link, &self.preview.sim.world);
        let [Some(from), Some(to)] = [source, target].map(|id| self.record(id)) else { return };
        let mut wire = SceneEntity::placing(new_id(), "");
        (wire.name, wire.prefab) = (
            self.unused_name(&format!(
                "{} to {}",
                from.label(),
                if source == target { "itself" } else { to.label() }
            )),
            None,
        );
        // It must outlast a source that is despawned as it dies.
        wire.parent = if fields["when"] == "died" {
            from.parent.clone().or(self.top_level())
        } else {
            Some(source.clone())
        };
        let [start, end] =
            [source, target].map(|id| picking::extent(world, std::slice::from_ref(id)));
        // Its icon must not cover a thing that is wired to a part of itself.
        let is_own = self.subtrees(std::slice::from_ref(source)).contains(target);
        let middle = if is_own {
            start.center().with_y(start.max.y + 1.0)
        } else {
            start.center().midpoint(end.center())
        };
        let place =
            self.local_below(wire.parent.as_ref(), Transform::at(middle).to_matrix()).position;
        set_transform(&mut wire, Transform::at(place));
        let mut fields = fields.clone();
        (fields["source"], fields["target"]) = (source.as_str().into(), target.as_str().into());
        if let Some(all) = fields.as_object_mut() {
            all.retain(|_, value| *value != "" && *value != false);
        }
        wire.components.insert("wire".into(), fields);
        let id = wire.id.clone();
        let has_worked = self.edit("Wire", None, |draft, project| {
            match link.fields["when"].as_str() {
                Some("used") if !project.has(source, "interactable") => {
                    let offset = project
                        .own_bounds(source)
                        .map_or(Vec3::ZERO, |it| (it.center() * 1e3).round() / 1e3);
                    draft.set(
                        source,
                        &["interactable"],
                        Some(json!({ "offset": json::to_value(&offset) })),
                    );
                }
                Some("entered" | "left") if !project.has(source, "collider") => draft.set(
                    source,
                    &["collider"],
                    Some(json!({ "shape": "box", "size": [2, 2, 2], "sensor": true })),
                ),
                _ => {}
            }
            if project.needs_motion(link) {
                draft.set(target, &["opening"], Some(project.opening_for(target, *motion)));
                project.make_kinematic(draft, target);
            }
            draft.add(wire, None);
        });
        if has_worked {
            self.selection.set([id]);
        }
    }
}
