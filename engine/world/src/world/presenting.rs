//! Where entities are in the picture. Only those that have moved, or are moving, are visited.

use glam::Affine3A;
use hecs::Entity;

use super::{Children, Parent, World};
use crate::{Anchor, ChangeCursor, Displayed, Transform, transform::Previous};

/// What a [`Displayed`] transform is made of, besides its parent's and its [`Previous`].
type Sources<'a> = (&'a Transform, Option<&'a Parent>, Option<&'a Anchor>);

#[derive(Clone, Default)]
pub(super) struct Presented {
    changes: ChangeCursor,
    /// Those that were last shown somewhere else than where they are.
    astray: Vec<Entity>,
}

impl World {
    /// An entity's world transform in the picture.
    pub fn displayed(&self, entity: Entity) -> Affine3A {
        self.ecs.get::<&Displayed>(entity).map_or(Affine3A::IDENTITY, |displayed| displayed.0)
    }

    /// Moves an entity, with all below it, in the picture alone and until the world is next presented.
    pub fn display_at(&mut self, entity: Entity, place: Affine3A) {
        let change = place * self.displayed(entity).inverse();
        let mut pending = Vec::from_iter(change.is_finite().then_some(entity));
        self.presented.astray.push(entity);
        while let Some(entity) = pending.pop() {
            if let Ok((displayed, children)) =
                self.ecs.query_one_mut::<(&mut Displayed, &Children)>(entity)
            {
                displayed.0 = change * displayed.0;
                pending.extend(children.0.values());
            }
        }
    }

    /// What the world was last presented at.
    pub fn between_ticks(&self) -> f32 {
        self.between_ticks
    }

    /// The entities to place again, but for those below one of the others.
    fn take_outdated(&mut self) -> Vec<Entity> {
        let astray = std::mem::take(&mut self.presented.astray);
        let Some(mut outdated) =
            self.ecs.changed_in_any_order::<Sources>(&mut self.presented.changes)
        else {
            return self.ecs.query_mut::<Entity>().without::<&Parent>().into_iter().collect();
        };
        outdated.extend(astray);
        outdated.sort_unstable();
        outdated.dedup();
        let parents = self.ecs.view::<&Parent>();
        let is_topmost = |entity: &Entity| {
            let parent_of = |below: &Entity| Some(parents.get(*below)?.0);
            std::iter::successors(parent_of(entity), parent_of)
                .all(|above| outdated.binary_search(&above).is_err())
        };
        outdated.iter().copied().filter(is_topmost).collect()
    }

    /// Sets every [`Displayed`] transform, from 0 at the tick before to 1 at the latest. It marks
    /// only those that it changes.
    pub fn present(&mut self, amount: f32) {
        self.between_ticks = amount;
        let (mut pending, mut moved) = (self.take_outdated(), Vec::new());
        let mut all = self.ecs.view_unmarked::<(Sources, &Previous, &mut Displayed, &Children)>();
        while let Some(entity) = pending.pop() {
            let Some(((current, parent, anchor), previous, _, children)) = all.get_mut(entity)
            else {
                continue;
            };
            pending.extend(children.0.values());
            if previous.0.is_some_and(|before| before != *current) {
                self.presented.astray.push(entity);
            }
            let mut place = previous.towards(current, amount);
            let (parent, anchor) = (parent.map(Parent::entity), anchor.map(|it| it.displayed));
            if let Some((_, _, above, _)) = parent.and_then(|parent| all.get_mut(parent)) {
                place = anchor.map_or(above.0, |anchor| above.0 * anchor) * place;
            }
            if let Some((_, _, displayed, _)) = all.get_mut(entity)
                && std::mem::replace(&mut displayed.0, place) != place
            {
                moved.push(entity);
            }
        }
        self.ecs.mark_each::<Displayed>(&moved);
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn it_shows_what_a_fresh_copy_shows_and_marks_only_what_has_moved() {
        let (mut world, mut cursor) = (World::default(), ChangeCursor::default());
        let all =
            Vec::from_iter((0..12).map(|it| world.spawn("", Transform::at(Vec3::X * it as f32))));
        let rock = world.spawn("Rock", Transform::default());
        world.ecs.changed::<&Displayed>(&mut cursor);
        for step in 0..600_usize {
            let [one, other] = [step * 7 % 11, step * step % 12].map(|index| all[index]);
            let offset = Vec3::Y * step as f32;
            match step * step / 5 % 7 {
                0 => world.insert(one, Transform::at(offset)),
                1 => drop(world.set_parent(one, Some(other).filter(|_| step % 3 > 0))),
                2 => world.display_at(one, Affine3A::from_translation(offset)),
                3 => world.insert(
                    one,
                    Anchor { displayed: Affine3A::from_translation(offset), ..Anchor::default() },
                ),
                4 => world.begin_tick(),
                _ => {
                    let (mut copy, amount) = (world.clone(), (step % 5) as f32 / 4.0);
                    copy.present(amount);
                    world.present(amount);
                    assert!(
                        all.iter().all(|it| world.displayed(*it) == copy.displayed(*it)),
                        "{step}"
                    );
                    assert!(!world.ecs.changed::<&Displayed>(&mut cursor).unwrap().contains(&rock));
                }
            }
        }
    }
}
