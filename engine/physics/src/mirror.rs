//! Keeps Rapier's bodies in line with the components.

use glam::Vec3;
use rapier3d::prelude::{ColliderBuilder, Pose, RigidBodyBuilder, RigidBodyHandle, SharedShape};
use riposte_assets::{ColliderFit, Visual};
use riposte_world::{Anchor, ChangeCursor, Entity, Parent, Transform, World, hecs::Or};

use crate::{
    BodyKind, Character, Collider, Momentum, Physics, RigidBody,
    character::Walker,
    components::ColliderParts,
    owners::user_data,
    placement::{Placement, has_moved},
    shapes,
};

/// A longer move within one tick is a teleport, in metres.
const LONGEST_MOVE: f32 = 1.5;
/// So is a larger turn, in radians.
const LARGEST_TURN: f32 = 1.0;

#[derive(Clone)]
pub(crate) enum Role {
    Rigid(RigidBody),
    Character(Box<Walker>),
}

#[derive(Clone)]
pub(crate) struct Body {
    pub(crate) handle: RigidBodyHandle,
    pub(crate) role: Role,
    /// Where the entity was when it and the body last agreed.
    pub(crate) pose: Pose,
    motion: Motion,
}

/// The latest move that a script has given something, and the tick of that.
#[derive(Clone, Copy, Default)]
pub(crate) struct Motion(Option<(Vec3, u64)>);

impl Motion {
    pub(crate) fn has_moved(&self) -> bool {
        self.0.is_some()
    }

    /// Returns whether a move is a teleport. One like that of the tick before is only fast.
    pub(crate) fn follow(&mut self, from: &Pose, to: &Pose, tick: u64) -> bool {
        let offset = to.translation - from.translation;
        let goes_on = self.0.replace((offset, tick)).is_some_and(|(last, then)| {
            then + 1 == tick && last.distance(offset) < last.length() / 2.0
        });
        (offset.length() > LONGEST_MOVE && !goes_on)
            || from.rotation.angle_between(to.rotation) > LARGEST_TURN
    }
}

/// How far the components have been followed.
#[derive(Clone, Default)]
pub(crate) struct Followed {
    places: ChangeCursor,
    settings: ChangeCursor,
}

type Simulated<'a> = Or<Or<&'a Character, &'a RigidBody>, &'a Collider>;

impl Physics {
    /// The entities whose body or collider may be out of date, oldest first.
    fn changed_entities(&mut self, world: &World) -> Vec<Entity> {
        let Followed { places, settings } = &mut self.followed;
        let moved = world.ecs.changed_in_any_order::<(&Transform, &Parent, &Anchor)>(places);
        let edited = world.ecs.changed_in_any_order::<(Simulated, &Visual)>(settings);
        let mut changed = match (moved, edited) {
            (Some(_), Some(edited)) if self.bodies.is_empty() && self.solids.is_empty() => edited,
            (Some(moved), Some(edited)) => [moved, edited].concat(),
            _ => {
                let known = self.bodies.keys().chain(self.solids.keys()).copied();
                known
                    .chain(&mut world.ecs.query::<Entity>().with::<Or<Simulated, &Visual>>())
                    .collect()
            }
        };
        if changed.is_empty() {
            return changed;
        }
        world.add_descendants(&mut changed);
        let (wanted, visuals) = (world.ecs.view::<Simulated>(), world.ecs.view::<&Visual>());
        changed.retain(|entity| {
            wanted.contains(*entity)
                || visuals
                    .get(*entity)
                    .is_some_and(|it| it.model().settings.collider != ColliderFit::None)
                || self.bodies.contains_key(entity)
                || self.solids.contains_key(entity)
        });
        world.ecs.sort_by_age(&mut changed);
        changed
    }

    /// Follows every change to components and transforms. Queries see new colliders at once.
    pub fn sync(&mut self, world: &World) {
        self.follow_landscape(world);
        let changed = self.changed_entities(world);
        let rebuilt = self.remove_outdated_bodies(world, &changed);
        let kept = self.bodies.len();
        let bodies = world.ecs.view::<(&Transform, Option<&Parent>, Or<&Character, &RigidBody>)>();
        for &entity in &changed {
            let Some((local, parent, wanted)) = bodies.get(entity) else { continue };
            let placement = Placement::new(world, entity, local, parent.is_some());
            let pose = if wanted.left().is_some() { placement.upright() } else { placement.pose };
            if self.bodies.contains_key(&entity) {
                self.follow_transform(entity, pose);
            } else {
                self.add_body(entity, wanted, pose);
            }
        }
        if self.bodies.len() > kept {
            self.bodies.sort_keys();
        }

        let parts = world.ecs.view::<(&Transform, ColliderParts)>();
        let collider_of = |entity| {
            let (local, parts) = parts.get(entity)?;
            Some((local, Collider::of(parts)?, parts.1))
        };
        for entity in &changed {
            // Removing a body has removed its colliders.
            if let Some(solid) = self.solids.get(entity)
                && !(collider_of(*entity).is_some() && self.rapier.colliders.contains(solid.handle))
            {
                self.remove_solid(*entity);
            }
        }
        for &entity in &changed {
            if let Some((local, settings, visual)) = collider_of(entity) {
                self.sync_collider(world, entity, local, &settings, visual);
            }
        }
        // A change of mass or height in mid-air does not stop the flight.
        for (entity, momentum) in rebuilt {
            self.restore(world, entity, &momentum);
        }
        self.sync_joints(world);
    }

    fn remove_outdated_bodies(
        &mut self,
        world: &World,
        changed: &[Entity],
    ) -> Vec<(Entity, Momentum)> {
        let (wanted, mut removed) = (world.ecs.view::<Or<&Character, &RigidBody>>(), Vec::new());
        for &entity in changed {
            let Some(body) = self.bodies.get(&entity) else { continue };
            let is_current = match (&body.role, wanted.get(entity)) {
                (Role::Character(walker), Some(Or::Left(wanted) | Or::Both(wanted, _))) => {
                    *wanted == walker.settings
                }
                (Role::Rigid(built), Some(Or::Right(wanted))) => wanted == built,
                _ => false,
            };
            if !is_current {
                removed.push((entity, self.motion_of(body)));
                self.rapier.remove_body(body.handle);
            }
        }
        if !removed.is_empty() {
            self.bodies.retain(|_, body| self.rapier.bodies.contains(body.handle));
        }
        removed
    }

    fn add_body(&mut self, entity: Entity, wanted: Or<&Character, &RigidBody>, pose: Pose) {
        let mut insert = |builder: RigidBodyBuilder| self.rapier.insert_body(builder.pose(pose));
        let (handle, role) = match wanted {
            Or::Left(settings) | Or::Both(settings, _) => {
                let handle = insert(
                    RigidBodyBuilder::kinematic_position_based().additional_mass(settings.mass),
                );
                let (shape, middle) = shapes::of_character(settings, 0.0);
                let groups = self.layer_names.groups(&settings.layer, &settings.ignores);
                let capsule = self.add_collider(
                    user_data(entity, None),
                    ColliderBuilder::new(SharedShape::new(shape))
                        .translation(middle)
                        .collision_groups(groups),
                    Some(handle),
                );
                (handle, Role::Character(Walker::new(settings.clone(), capsule).into()))
            }
            Or::Right(settings) => {
                let builder = match settings.kind {
                    BodyKind::Dynamic => {
                        RigidBodyBuilder::dynamic().additional_mass(settings.mass).ccd_enabled(true)
                    }
                    BodyKind::Kinematic => RigidBodyBuilder::kinematic_position_based(),
                    BodyKind::Static => RigidBodyBuilder::fixed(),
                };
                let damped =
                    builder.linear_damping(settings.damping).angular_damping(settings.damping);
                (
                    insert(damped.gravity_scale(settings.gravity_scale)),
                    Role::Rigid(settings.clone()),
                )
            }
        };
        self.rapier.bodies[handle].recompute_mass_properties_from_colliders(&self.rapier.colliders);
        if self.rapier.bodies[handle].is_dynamic() {
            self.piles.arrivals.push(handle);
        }
        self.land.arrivals.push(handle);
        self.bodies.insert(entity, Body { handle, role, pose, motion: Motion::default() });
    }

    /// Carries a change that a script made to a transform over to the body.
    fn follow_transform(&mut self, entity: Entity, pose: Pose) {
        let Some(body) = self.bodies.get_mut(&entity).filter(|body| has_moved(&body.pose, &pose))
        else {
            return;
        };
        body.pose = pose;
        let simulated = &mut self.rapier.bodies[body.handle];
        let has_jumped = pose.translation.distance(simulated.translation()) > LONGEST_MOVE;
        if has_jumped {
            self.land.arrivals.push(body.handle);
        }
        let kind = match &mut body.role {
            Role::Rigid(settings) => settings.kind,
            // Most of these are turns, which change nothing about its capsule.
            Role::Character(walker) => {
                let offset = pose.translation - simulated.translation();
                simulated.set_position(pose, true);
                if has_jumped {
                    walker.leave_ground();
                }
                if offset != Vec3::ZERO {
                    self.shift_limbs(entity, offset);
                    self.show_new_place(entity);
                }
                return;
            }
        };
        if kind == BodyKind::Kinematic
            && !body.motion.follow(simulated.position(), &pose, self.ticks)
        {
            // Moving there over the tick gives it a velocity to push with.
            simulated.set_next_kinematic_position(pose);
        } else {
            simulated.set_position(pose, true);
            if kind == BodyKind::Dynamic && self.piles.arrivals.last() != Some(&body.handle) {
                self.piles.arrivals.push(body.handle);
            }
            self.show_new_place(entity);
        }
        self.review_body(entity);
    }

    /// Characters walk before Rapier's step, and must find a teleported body in its new place.
    fn show_new_place(&mut self, entity: Entity) {
        let rapier = &mut self.rapier;
        let body = &rapier.bodies[self.bodies[&entity].handle];
        for &handle in body.colliders() {
            let collider = &mut rapier.colliders[handle];
            collider.set_position(
                body.position() * collider.position_wrt_parent().copied().unwrap_or_default(),
            );
            rapier.broad_phase.set_aabb(
                &rapier.integration_parameters,
                handle,
                collider.compute_aabb(),
            );
        }
    }
}
