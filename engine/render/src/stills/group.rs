//! Things that came to rest together, in one buffer of instances.

use riposte_gpu::{Buffer, Frame, Result};
use riposte_world::{Bounds, Entity};

use super::tree::Tree;
use crate::{
    occluders::Sight,
    scene::Item,
    vertex::{Instance, from_rows},
};

/// One of an entity's primitives.
struct Member {
    entity: Entity,
    tree: u32,
    instance: u32,
    is_live: bool,
}

pub(super) struct Group {
    pub(super) buffer: Buffer,
    instances: Vec<Instance>,
    /// One for each kind of thing. It goes with its last, and so lets go of its model.
    pub(super) trees: Vec<Option<Tree>>,
    /// In the order of their entities.
    members: Vec<Member>,
    /// How many of those have not been struck out.
    pub(super) live: usize,
    pub(super) bounds: Bounds,
    /// The box around those that cast shadows.
    pub(super) casters: Bounds,
}

impl Group {
    pub(super) fn new(frame: &mut Frame, items: Vec<Item>) -> Result<Self> {
        let kind = |it: &Item| {
            (it.primitive.serial, it.material.serial, it.mirrored, it.casts_shadow, it.has_levels)
        };
        let mut items = Vec::from_iter(&items);
        items.sort_by_cached_key(|it| kind(it));
        let (mut trees, mut members, mut instances) = (Vec::new(), Vec::new(), Vec::new());
        let (mut bounds, mut casters) = (Bounds::EMPTY, Bounds::EMPTY);
        for alike in items.chunk_by_mut(|a, b| kind(a) == kind(b)) {
            let tree = Tree::new(alike, instances.len() as u32);
            bounds = bounds.union(tree.bounds());
            if tree.casts_shadow {
                casters = casters.union(tree.bounds());
            }
            for &mut Item { entity, instance: placed, .. } in alike {
                let (tree, instance) = (trees.len() as u32, instances.len() as u32);
                members.push(Member { entity: *entity, tree, instance, is_live: true });
                instances.push(*placed);
            }
            trees.push(Some(tree));
        }
        members.sort_by_key(|member| member.entity);
        let buffer = frame.upload_buffer("still instances", &instances)?;
        Ok(Self { buffer, instances, trees, live: members.len(), members, bounds, casters })
    }

    pub(super) fn members(&self) -> impl Iterator<Item = Entity> {
        let entities = self.members.chunk_by(|a, b| a.entity == b.entity);
        entities.filter(|own| own[0].is_live).map(|own| own[0].entity)
    }

    /// Strikes an entity out, and returns the box that it was in. None if it is not here.
    pub(super) fn remove(&mut self, entity: Entity) -> Option<Bounds> {
        let (first, mut left) = (self.members.partition_point(|it| it.entity < entity), None);
        for member in
            self.members[first..].iter_mut().take_while(|it| it.entity == entity && it.is_live)
        {
            let tree = &mut self.trees[member.tree as usize];
            let bounds = tree.as_mut()?.remove(member.instance);
            tree.take_if(|tree| tree.is_empty());
            (member.is_live, self.live) = (false, self.live - 1);
            left = Some(left.map_or(bounds, |it: Bounds| it.union(bounds)));
        }
        left
    }

    pub(super) fn add_occluders(&self, sight: &mut Sight) {
        let mut looming = Vec::new();
        for tree in self.trees.iter().flatten() {
            let (faces, material) = (&tree.primitive.large_faces, &tree.material.traits);
            if !faces.is_empty() && material.is_opaque() {
                tree.find_looming(sight, &mut looming);
            }
            for instance in looming.drain(..) {
                sight.add_occluders(
                    faces,
                    &from_rows(&self.instances[instance as usize].rows),
                    material.double_sided,
                );
            }
        }
    }
}
