//! World transforms of many entities at once.

use glam::Affine3A;
use hecs::{Entity, ViewBorrow};

use crate::{Anchor, Transform, World, world::Parent};

/// For no more entities than this, a view takes longer to make than it saves.
const FEW: u32 = 32;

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
        Places { world: self, view: (self.ecs.len() > FEW).then(|| self.ecs.view()) }
    }
}

impl Places<'_> {
    /// Answers as [`World::transform`] does.
    #[doc(hidden)]
    pub fn local(&self, entity: Entity) -> Transform {
        let viewed = self.view.as_ref().and_then(|view| view.get(entity));
        viewed.map_or_else(|| self.world.transform(entity), |it| *it.0)
    }

    /// An entity's transform in the world; the identity if it is gone.
    pub fn of(&self, entity: Entity) -> Affine3A {
        let Some(view) = &self.view else { return self.world.world_transform(entity) };
        let Some((own, mut parent, mut anchor)) = view.get(entity) else {
            return Affine3A::IDENTITY;
        };
        let mut space = Affine3A::IDENTITY;
        while let Some(above) = parent.and_then(|it| view.get(it.0)) {
            space = above.0.to_matrix() * anchor.map_or(space, |it| it.simulated * space);
            (_, parent, anchor) = above;
        }
        space * own.to_matrix()
    }
}
