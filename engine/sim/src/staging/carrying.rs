//! Finds what can move, so that world-mapped pictures do not slide over it.

use riposte_assets::Visual;
use riposte_physics::{BodyKind, Character, RigidBody};
use riposte_world::{ChangeCursor, Entity, Parent, World, hecs::Or};

use super::{FollowPath, Opening, SequencePlayer};

type Mover<'a> = Or<Or<&'a Character, &'a Opening>, Or<&'a FollowPath, &'a SequencePlayer>>;

/// A resource: how far [`mark_carried`] has come.
#[derive(Clone, Default)]
struct Marked(ChangeCursor);

fn can_move(world: &World, entity: Entity) -> bool {
    world.ecs.satisfies::<Mover>(entity)
        || world.ecs.get::<&RigidBody>(entity).is_ok_and(|body| body.kind != BodyKind::Static)
}

pub(crate) fn mark_carried(world: &mut World) {
    let Marked(cursor) = world.resources.get_or_insert_with(Marked::default);
    let changed = world.ecs.changed_in_any_order::<(&Visual, &Parent, &RigidBody, Mover)>(cursor);
    let mut pending = changed.unwrap_or_else(|| world.in_order::<&Visual>());
    while let Some(entity) = pending.pop() {
        pending.extend(world.children(entity));
        let Ok(visual) = world.ecs.get::<&Visual>(entity) else { continue };
        let is_carried =
            visual.is_world_mapped() && world.lineage(entity).any(|it| can_move(world, it));
        let is_stale = visual.is_carried != is_carried;
        drop(visual);
        if is_stale && let Ok(visual) = world.ecs.query_one_mut::<&mut Visual>(entity) {
            visual.is_carried = is_carried;
        }
    }
}
