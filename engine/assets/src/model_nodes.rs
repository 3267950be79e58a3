//! Entities that stand for nodes of a model, and draw those in its place.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use glam::{Affine3A, Vec3};
use riposte_world::{
    Anchor, ChangeCursor, Component, Entity, Error, Parent, Result, Transform, World,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Model, ModelFile, Pose, Visual, visual::Resolved};

/// Makes this entity control one node (a named part) of the model above it, with everything below that node. The part
/// can then be moved, animated and given a collider. The entity's transform is relative to the node's place in the
/// model's file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ModelNode {
    /// The node's name.
    #[schemars(extend("kind" = "node"))]
    pub name: String,
}

impl Component for ModelNode {
    const NAME: &str = "node";
}

impl ModelNode {
    /// The entity whose model a node's entity is part of.
    pub fn owner(world: &World, entity: Entity) -> Option<Entity> {
        world.lineage(entity).find(|above| !world.ecs.satisfies::<&Self>(*above))
    }

    /// A node's place in a pose, without its scale, so that its entity's units are metres.
    pub fn frame(pose: &Pose, node: usize) -> Affine3A {
        Transform { scale: Vec3::ONE, ..Transform::from_matrix(&pose.nodes[node]) }.to_matrix()
    }
}

/// What one entity draws of a model.
#[derive(Debug, PartialEq)]
pub(crate) struct Share {
    /// For each node.
    pub(crate) draws: Vec<bool>,
    /// The node that it stands for, and the model at rest as seen from there.
    pub(crate) origin: Option<(usize, Pose)>,
}

/// A resource: how the models were last shared out.
#[derive(Clone, Default)]
struct Sharing {
    changes: ChangeCursor,
    /// Each node's entity, with the owner of its model and the node's name.
    members: BTreeMap<Entity, (Option<Entity>, String)>,
    /// Those that have been despawned, until a game hides them.
    lost: Vec<(Entity, String)>,
    reported: HashSet<String>,
}

impl Sharing {
    fn note_lost(&mut self, world: &World) {
        for (_, (owner, name)) in
            self.members.iter_mut().filter(|(entity, _)| !world.is_alive(**entity))
        {
            self.lost.extend(
                owner.filter(|_| !name.is_empty()).map(|owner| (owner, std::mem::take(name))),
            );
        }
    }
}

/// For each node, the nearest one at or above it that has been taken over. Skinned meshes stay with their joints.
fn takers(model: &Model, taken: &[(Entity, usize)]) -> Vec<Option<usize>> {
    let mut takers: Vec<Option<usize>> = Vec::with_capacity(model.nodes.len());
    for (index, node) in model.nodes.iter().enumerate() {
        let own = taken.iter().any(|it| it.1 == index).then_some(index);
        takers.push(own.or(node.parent.and_then(|parent| takers[parent])));
    }
    model.parts.iter().filter(|part| part.skin.is_some()).for_each(|part| takers[part.node] = None);
    takers
}

/// Leaves a visual that is right as it is, since a new one costs the renderer and physics work.
fn show(world: &mut World, entity: Entity, visual: Visual, is_repainted: bool) {
    if is_repainted || !world.ecs.get::<&Visual>(entity).is_ok_and(|old| *old == visual) {
        world.insert(entity, visual);
    }
}

fn divide(world: &mut World, owner: Entity, taken: &[(Entity, usize)], is_repainted: bool) {
    let Ok(whole) = world.ecs.get::<&Visual>(owner).map(|it| Visual::clone(&it)) else { return };
    let (rest, takers) = (&whole.model().rest_pose, takers(whole.model(), taken));
    let share_of = |node: Option<usize>| {
        let origin = node.map(|node| {
            let mut pose = Pose::default();
            pose.set_placed(rest, &ModelNode::frame(rest, node).inverse());
            (node, pose)
        });
        let share = Share { draws: takers.iter().map(|it| *it == node).collect(), origin };
        let mut visual = whole.clone();
        visual.share = (!taken.is_empty()).then(|| Arc::new(share));
        visual
    };
    show(world, owner, share_of(None), false);
    for &(entity, node) in taken {
        let above = taken.iter().find(|it| Some(it.0) == world.parent(entity));
        let place = above.map_or(Affine3A::IDENTITY, |it| ModelNode::frame(rest, it.1)).inverse()
            * ModelNode::frame(rest, node);
        if !world.ecs.get::<&Anchor>(entity).is_ok_and(|it| it.simulated == place) {
            world.insert(entity, Anchor { simulated: place, displayed: place });
        }
        show(world, entity, share_of(Some(node)), is_repainted);
    }
}

/// None while it has no name, or its model is missing or still loading.
fn node_of(world: &World, owner: Option<Entity>, name: &str) -> Result<Option<usize>> {
    let owner = owner.filter(|it| world.ecs.satisfies::<&ModelFile>(*it));
    let owner = owner.ok_or_else(|| Error::new("needs a parent with a model"))?;
    let visual = world.ecs.get::<&Visual>(owner).ok().filter(|_| !name.is_empty());
    visual.map(|visual| visual.model().node_named(name)).transpose()
}

/// Gives nodes' entities their parts of the models. `renewed` are those that have just got a new visual.
pub(crate) fn share_out(world: &mut World, renewed: &[Entity]) -> Vec<Error> {
    let has_nodes = world.ecs.query_mut::<&ModelNode>().into_iter().len() > 0;
    if !has_nodes && world.resources.get::<Sharing>().is_none_or(|it| it.members.is_empty()) {
        return Vec::new();
    }
    let mut sharing = std::mem::take(world.resources.get_or_insert_with(Sharing::default));
    let is_member = |entity: &Entity| {
        sharing.members.contains_key(entity) || world.ecs.satisfies::<&ModelNode>(*entity)
    };
    let is_involved =
        |entity: &Entity| is_member(entity) || world.children(*entity).iter().any(is_member);
    let mut changes = sharing.changes;
    let changed = world.ecs.changed_in_any_order::<(&ModelNode, &Parent)>(&mut changes);
    let is_stale =
        changed.is_none_or(|all| all.iter().any(is_member)) || renewed.iter().any(is_involved);
    let problems = if is_stale { share_again(world, &mut sharing, renewed) } else { Vec::new() };
    *world.resources.get_or_insert_with(Sharing::default) = Sharing { changes, ..sharing };
    problems
}

fn share_again(world: &mut World, sharing: &mut Sharing, renewed: &[Entity]) -> Vec<Error> {
    sharing.note_lost(world);
    let (before, mut problems) = (std::mem::take(&mut sharing.members), Vec::new());
    let mut families =
        BTreeMap::from_iter(before.values().filter_map(|(owner, _)| Some(((*owner)?, Vec::new()))));
    let mut emptied = HashSet::<Entity>::from_iter(before.into_keys());
    for entity in world.in_order::<&ModelNode>() {
        let name =
            world.ecs.get::<&ModelNode>(entity).map(|it| it.name.clone()).unwrap_or_default();
        let owner = ModelNode::owner(world, entity);
        match (node_of(world, owner, &name), owner) {
            (Ok(Some(node)), Some(owner)) => {
                families.entry(owner).or_default().push((entity, node));
                emptied.remove(&entity);
            }
            (Err(error), _) => problems.push(world.blame(entity, error.within(ModelNode::NAME))),
            _ => {}
        }
        sharing.members.insert(entity, (owner, name));
    }
    let mut emptied = Vec::from_iter(emptied);
    emptied.sort_unstable();
    for entity in emptied {
        world.ecs.remove_one::<Visual>(entity).ok();
        world.ecs.remove_one::<Anchor>(entity).ok();
        // A model or a shape of its own is then resolved again.
        world.ecs.remove_one::<Resolved>(entity).ok();
    }
    for (owner, taken) in families {
        divide(world, owner, &taken, renewed.contains(&owner));
    }
    let known =
        std::mem::replace(&mut sharing.reported, problems.iter().map(Error::to_string).collect());
    problems.retain(|problem| !known.contains(&problem.to_string()));
    problems
}

/// Keeps the nodes whose entities a game has despawned from returning to their models. That is a
/// change to `model.hidden_nodes`, so saved games hold it. Returns whether there was any.
pub fn hide_lost_nodes(world: &mut World) -> bool {
    if world.resources.get::<Sharing>().is_none() {
        return false;
    }
    let mut sharing = std::mem::take(world.resources.get_or_insert_with(Sharing::default));
    sharing.note_lost(world);
    let has_any = !sharing.lost.is_empty();
    for (owner, name) in sharing.lost.drain(..) {
        if let Ok((file, visual)) = world.ecs.query_one_mut::<(&mut ModelFile, &Visual)>(owner)
            && visual.model().node_named(&name).is_ok()
        {
            file.hidden_nodes.push(name);
        }
    }
    *world.resources.get_or_insert_with(Sharing::default) = sharing;
    has_any
}
