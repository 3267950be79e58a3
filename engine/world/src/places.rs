//! World transforms of many entities at once.

use glam::Affine3A;
use hecs::{Entity, ViewBorrow};

use crate::{Anchor, Transform, World, world::Parent};

/// For no more entities than this, a view takes longer to make than it saves.
const FEW: usize = 32;

/// What a world transform is made of.
type Link<'a> = (&'a Transform, Option<&'a Parent>, Option<&'a Anchor>);

/// Answers as [`World::world_transform`] does, faster and on any thread. While it lives, transforms and
/// anchors must not be changed.
pub struct Places<'a> {
    world: &'a World,
    view: Option<ViewBorrow<'a, Link<'static>>>,
}

impl World {
    /// For the world transforms of many entities.
    pub fn places(&self) -> Places<'_> {
        self.places_for(self.ecs.len() as usize)
    }

    /// For the world transforms of about so many entities.
    pub fn places_for(&self, count: usize) -> Places<'_> {
        Places { world: self, view: (count > FEW).then(|| self.ecs.view()) }
    }
}

impl Places<'_> {
    /// Answers as [`World::parent`] does.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        match &self.view {
            Some(view) => Some(view.get(entity)?.1?.0),
            None => self.world.parent(entity),
        }
    }

    /// An entity's transform in the world; the identity if it is gone.
    pub fn of(&self, entity: Entity) -> Affine3A {
        let Some(view) = &self.view else { return self.world.world_transform(entity) };
        let Some((own, mut parent, mut anchor)) = view.get(entity) else {
            return Affine3A::IDENTITY;
        };
        if parent.is_none() {
            return own.to_matrix();
        }
        let mut space = Affine3A::IDENTITY;
        while let Some(above) = parent.and_then(|it| view.get(it.0)) {
            space = above.0.to_matrix() * anchor.map_or(space, |it| it.simulated * space);
            (_, parent, anchor) = above;
        }
        space * own.to_matrix()
    }
}
