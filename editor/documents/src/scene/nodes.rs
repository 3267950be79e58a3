//! Giving a node of a model an entity of its own.

use riposte_assets::{Model, ModelNode, Visual};
use riposte_world::{Entity, EntityId, SceneEntity, World};
use serde_json::json;

use super::new_id;
use crate::OpenProject;

/// The nodes that have entities, with those.
fn taken(world: &World, owner: Entity) -> Vec<(usize, Entity)> {
    let (mut found, mut pending) = (Vec::new(), world.children(owner));
    while let Some(entity) = pending.pop() {
        if let Some(node) = world.ecs.get::<&Visual>(entity).ok().and_then(|it| it.origin()) {
            found.push((node, entity));
            pending.extend(world.children(entity));
        }
    }
    found
}

fn above(model: &Model, node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(model.nodes[node].parent, |it| model.nodes[*it].parent)
}

/// A node of a model that has no entity yet.
#[derive(Clone)]
pub struct FreeNode {
    pub name: String,
    /// How many other free nodes it lies below.
    pub depth: usize,
}

/// Those that lie below an entity's model or node, and below no other entity's, each after its parent.
pub fn free_nodes(world: &World, entity: Entity) -> Vec<FreeNode> {
    let visual = world.ecs.get::<&Visual>(entity).ok().filter(|it| it.model().nodes.len() > 1);
    let (Some(visual), Some(owner)) = (visual, ModelNode::owner(world, entity)) else {
        return Vec::new();
    };
    let (model, taken, mut found) = (visual.model(), taken(world, owner), Vec::new());
    let mut below = vec![Vec::new(); model.nodes.len() + 1];
    for (index, node) in model.nodes.iter().enumerate().rev() {
        below[node.parent.unwrap_or(model.nodes.len())].push(index);
    }
    let mut pending = Vec::from_iter(
        below[visual.origin().unwrap_or(model.nodes.len())].iter().map(|it| (*it, 0)),
    );
    while let Some((node, depth)) = pending.pop() {
        if taken.iter().all(|it| it.0 != node) && visual.shows(node) {
            let name = &model.nodes[node].name;
            found.extend((!name.is_empty()).then(|| FreeNode { name: name.clone(), depth }));
            pending
                .extend(below[node].iter().map(|it| (*it, depth + usize::from(!name.is_empty()))));
        }
    }
    found
}

impl OpenProject {
    /// Adds an entity for a node of the model of another, and selects it. A joint of a skin gets a
    /// socket instead, since the skin is not moved from there.
    pub fn take_node(&mut self, holder: &EntityId, name: &str) {
        let world = &self.preview.sim.world;
        let Some(owner) = self.entity(holder).and_then(|it| ModelNode::owner(world, it)) else {
            return;
        };
        let Ok(model) = world.ecs.get::<&Visual>(owner).map(|it| it.model().clone()) else {
            return;
        };
        let (Ok(node), taken) = (model.node_named(name), taken(world, owner)) else { return };
        let is_joint = model.skins.iter().any(|skin| skin.joints.contains(&node));
        let nearest = above(&model, node)
            .find_map(|above| taken.iter().find(|it| it.0 == above))
            .filter(|_| !is_joint);
        let parent = nearest.map_or(owner, |it| it.1);
        let mut record = SceneEntity::placing(new_id(), "");
        (record.name, record.prefab, record.parent) = (name.into(), None, world.id(parent));
        record.components.extend([if is_joint {
            ("socket".into(), json!({ "joint": name }))
        } else {
            ("node".into(), json!({ "name": name }))
        }]);
        // Otherwise that part of the model would stop being solid.
        let collider =
            record.parent.as_ref().and_then(|id| self.record(id)?.components.get("collider"));
        let is_fitted = |it: &&serde_json::Value| {
            !is_joint
                && it["shape"]
                    .as_str()
                    .is_none_or(|shape| ["bounds", "convex", "mesh"].contains(&shape))
        };
        record
            .components
            .extend(collider.filter(is_fitted).map(|it| ("collider".into(), it.clone())));
        let is_below = |it: &&(usize, Entity)| {
            !is_joint
                && world.parent(it.1) == Some(parent)
                && above(&model, it.0).any(|above| above == node)
        };
        let (adopted, id) = (
            Vec::from_iter(taken.iter().filter(is_below).filter_map(|it| world.id(it.1))),
            record.id.clone(),
        );
        let has_worked = self.edit(&format!("Take over {name}"), None, |draft, _| {
            for child in &adopted {
                if let Some(child) = draft.record(child) {
                    child.parent = Some(id.clone());
                }
            }
            draft.add(record, None);
        });
        if has_worked {
            self.selection.set([id]);
        }
    }
}
