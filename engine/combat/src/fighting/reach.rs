//! How a gate reads and changes what lies outside its fighter's state.

use glam::{Affine3A, Quat, Vec3};
use riposte_animation::{Animation, Playback};
use riposte_physics::Physics;
use riposte_world::{Entity, Events, Result, Transform, World};

use super::{Gate, Kept, Stance};
use crate::{CombatEvent, Fighter, Seat, Weapon};

pub(crate) enum Reach<'a> {
    Alone(&'a mut World, &'a mut Physics),
    InCrowd(Seat<'a>),
}

use Reach::{Alone, InCrowd};

impl Reach<'_> {
    pub(super) fn world(&self) -> &World {
        match self {
            Alone(world, _) => world,
            InCrowd(seat) => seat.world(),
        }
    }
}

impl Drop for Gate<'_> {
    fn drop(&mut self) {
        let Some(kept) = self.state.0.take().map(Kept::new) else { return };
        match &mut self.reach {
            Alone(world, _) => match world.ecs.query_one_mut::<&mut Kept>(self.entity) {
                Ok(slot) => *slot = kept,
                Err(_) => world.insert(self.entity, kept),
            },
            InCrowd(seat) => *seat.kept = kept,
        }
    }
}

impl<'b> Gate<'b> {
    pub(crate) fn world(&self) -> &World {
        self.reach.world()
    }

    pub(crate) fn physics(&self) -> &Physics {
        match &self.reach {
            Alone(_, physics) => physics,
            InCrowd(seat) => seat.physics(),
        }
    }

    pub(crate) fn place_of(&self, entity: Entity) -> Affine3A {
        match &self.reach {
            Alone(world, _) => world.world_transform(entity),
            InCrowd(seat) => seat.place_of(entity),
        }
    }

    pub(super) fn with_weapon<R>(
        &self,
        holder: Entity,
        look: impl FnOnce(&Weapon) -> Option<R>,
    ) -> Option<R> {
        match &self.reach {
            Alone(world, _) => look(&*world.ecs.get::<&Weapon>(holder).ok()?),
            InCrowd(seat) => look(seat.crowd.weapons.get(holder)?),
        }
    }

    /// Whether another is a fighter, and not of its team.
    pub(super) fn is_rival(&self, other: Entity) -> bool {
        let differ = |own: &Fighter, it: &Fighter| it.team.is_empty() || it.team != own.team;
        let both = [self.entity, other];
        match &self.reach {
            Alone(world, _) => {
                let [own, theirs] = both.map(|it| world.ecs.get::<&Fighter>(it).ok());
                own.zip(theirs).is_some_and(|(own, it)| differ(&own, &it))
            }
            InCrowd(seat) => {
                let [own, theirs] = both.map(|it| seat.crowd.settings.get(it));
                own.zip(theirs).is_some_and(|(own, it)| differ(own.0, it.0))
            }
        }
    }

    /// Whether another is a fighter that has health.
    pub(super) fn is_living(&self, other: Entity) -> bool {
        other != self.entity
            && match &self.reach {
                Alone(world, _) => {
                    let mut query = world.ecs.query_one::<(&Fighter, Option<&Kept>)>(other);
                    query.get().is_ok_and(|(_, kept)| kept.is_none_or(|it| it.outline.health > 0.0))
                }
                InCrowd(seat) => seat.crowd.outline(other).is_some_and(|it| it.health > 0.0),
            }
    }

    pub(crate) fn stance<R>(&self, look: impl FnOnce(&Stance<'_, 'b>) -> R) -> R {
        let borrowed;
        let playback = match &self.reach {
            Alone(world, _) => {
                borrowed = world.ecs.get::<&Playback>(self.entity).ok();
                borrowed.as_deref()
            }
            InCrowd(seat) => seat.playback.as_deref(),
        };
        look(&Stance { balance: self.balance, state: &self.state, playback })
    }

    /// One of its joints, part of the way through the latest tick, with the fighter at `place`.
    pub(crate) fn joint(&self, joint: &str, amount: f32, place: &Affine3A) -> Result<Affine3A> {
        match &self.reach {
            InCrowd(Seat { playback: Some(playback), .. }) => playback.joint(joint, amount, place),
            _ => Animation::joint_within_tick(self.world(), self.entity, joint, amount, place),
        }
    }

    pub(crate) fn send(&mut self, event: CombatEvent) {
        match &mut self.reach {
            Alone(world, _) => world.events.send(self.entity, event),
            InCrowd(seat) => seat.events().send(self.entity, event),
        }
    }

    pub(super) fn animate(&mut self, change: impl FnOnce(&mut Playback, &mut Events)) {
        let (playback, events) = match &mut self.reach {
            Alone(World { ecs, events, .. }, _) => {
                (ecs.query_one_mut::<&mut Playback>(self.entity).ok(), events)
            }
            InCrowd(seat) => (seat.playback.as_deref_mut(), &mut seat.deeds.events),
        };
        if let Some(playback) = playback {
            change(playback, events);
        }
    }

    pub(super) fn put(&mut self, position: Vec3, rotation: Quat) {
        self.place.take();
        match &mut self.reach {
            Alone(world, _) => world.place(self.entity, position, rotation),
            InCrowd(seat) => {
                let local =
                    Transform { position, rotation, ..seat.crowd.places.local(self.entity) };
                seat.deeds.turns.push((self.entity, local));
                // As the world will have it, down to the signs of zeros.
                self.place.get_or_init(|| Affine3A::IDENTITY * local.to_matrix());
            }
        }
    }

    /// One with no `character`, such as a dummy, stays put.
    pub(super) fn move_by(&mut self, offset: Vec3) {
        match &mut self.reach {
            Alone(_, physics) => drop(physics.move_character(self.entity, offset)),
            InCrowd(seat) => seat.deeds.moves.push((self.entity, offset)),
        }
    }
}
