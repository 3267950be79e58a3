//! Keeps Rapier's bodies and colliders in line with the components.

use glam::Vec3;
use rapier3d::prelude::{
    ActiveCollisionTypes, ColliderBuilder, ColliderHandle, Pose, RigidBodyBuilder, RigidBodyHandle,
    SharedShape,
};
use riposte_assets::Visual;
use riposte_world::{Anchor, ChangeCursor, Entity, Parent, Transform, World, hecs::Or};

use crate::{
    BodyKind, Character, Collider, Momentum, Physics, RigidBody,
    character::Walker,
    owners::{is_character, user_data},
    shapes,
};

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
}

/// A collider, and all that it was built from.
#[derive(Clone)]
pub(crate) struct Solid {
    handle: ColliderHandle,
    settings: Collider,
    visual: Option<Visual>,
    body: Option<RigidBodyHandle>,
    scale: Vec3,
    middle: Vec3,
    /// The entity's pose relative to its body or, with none, in the world.
    pose: Pose,
}

/// How far the components have been followed.
#[derive(Clone, Default)]
pub(crate) struct Followed {
    places: ChangeCursor,
    settings: ChangeCursor,
}

type Simulated<'a> = Or<Or<&'a Character, &'a RigidBody>, &'a Collider>;

pub(crate) fn pose_and_scale(world: &World, entity: Entity) -> (Pose, Vec3) {
    placed(world, entity, &world.transform(entity), world.parent(entity))
}

fn placed(
    world: &World,
    entity: Entity,
    local: &Transform,
    parent: Option<Entity>,
) -> (Pose, Vec3) {
    let placed = parent.map_or(*local, |_| Transform::from_matrix(&world.world_transform(entity)));
    // Nested scales can overflow, which Rapier would not survive.
    let sane = |vector: Vec3| vector.max(Vec3::splat(-1e7)).min(Vec3::splat(1e7));
    (Pose::from_parts(sane(placed.position), placed.rotation), sane(placed.scale))
}

/// Going through a parent's matrix and back is not exact, so a difference must exceed rounding.
fn has_moved(a: &Pose, b: &Pose) -> bool {
    let slack = 1e-5 * (1.0 + a.translation.abs().max_element());
    let same_turn =
        a.rotation.abs_diff_eq(b.rotation, 1e-5) || a.rotation.abs_diff_eq(-b.rotation, 1e-5);
    !(same_turn && a.translation.abs_diff_eq(b.translation, slack))
}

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
                known.chain(&mut world.ecs.query::<Entity>().with::<Simulated>()).collect()
            }
        };
        if changed.is_empty() {
            return changed;
        }
        world.add_descendants(&mut changed);
        let wanted = world.ecs.view::<Simulated>();
        changed.retain(|entity| {
            wanted.contains(*entity)
                || self.bodies.contains_key(entity)
                || self.solids.contains_key(entity)
        });
        world.ecs.sort_by_age(&mut changed);
        changed
    }

    /// Follows every change to components and transforms. Queries see new colliders at once.
    pub fn sync(&mut self, world: &World) {
        let changed = self.changed_entities(world);
        let rebuilt = self.remove_outdated_bodies(world, &changed);
        let kept = self.bodies.len();
        let bodies = world.ecs.view::<(&Transform, Option<&Parent>, Or<&Character, &RigidBody>)>();
        for &entity in &changed {
            let Some((local, parent, wanted)) = bodies.get(entity) else { continue };
            let pose = placed(world, entity, local, parent.map(Parent::entity)).0;
            if self.bodies.contains_key(&entity) {
                self.follow_transform(entity, pose);
            } else {
                self.add_body(entity, wanted, pose);
            }
        }
        if self.bodies.len() > kept {
            self.bodies.sort_keys();
        }

        let colliders = world.ecs.view::<(&Transform, &Collider, Option<&Visual>)>();
        for entity in &changed {
            // Removing a body has removed its colliders.
            if let Some(&Solid { handle, .. }) = self.solids.get(entity)
                && !(colliders.contains(*entity) && self.rapier.colliders.contains(handle))
            {
                self.rapier.remove_collider(handle);
                self.solids.remove(entity);
            }
        }
        for &entity in &changed {
            if let Some((local, settings, visual)) = colliders.get(entity) {
                self.sync_collider(world, entity, local, settings, visual);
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
                let handle = insert(RigidBodyBuilder::kinematic_position_based());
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
                    BodyKind::Dynamic => RigidBodyBuilder::dynamic().additional_mass(settings.mass),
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
        self.bodies.insert(entity, Body { handle, role, pose });
    }

    /// Carries a change that a script made to a transform over to the body.
    fn follow_transform(&mut self, entity: Entity, pose: Pose) {
        let Some(body) = self.bodies.get_mut(&entity).filter(|body| has_moved(&body.pose, &pose))
        else {
            return;
        };
        body.pose = pose;
        let simulated = &mut self.rapier.bodies[body.handle];
        match body.role {
            // Moving there over the tick gives it a velocity to push with.
            Role::Rigid(RigidBody { kind: BodyKind::Kinematic, .. }) => {
                simulated.set_next_kinematic_position(pose)
            }
            _ => simulated.set_position(pose, true),
        }
    }

    fn add_collider(
        &mut self,
        user_data: u128,
        builder: ColliderBuilder,
        body: Option<RigidBodyHandle>,
    ) -> ColliderHandle {
        let rapier = &mut self.rapier;
        // With no density, the body's own mass is spread over its colliders' shapes.
        let mut collider = builder.density(0.0).user_data(user_data).build();
        // Rapier's default is the pairs with a dynamic body. A character finds the rest for itself.
        let is_kinematic = body.is_some_and(|body| rapier.bodies[body].is_kinematic());
        if collider.is_sensor() || (is_kinematic && !is_character(&collider)) {
            collider.set_active_collision_types(
                ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED,
            );
        }
        self.slots.make_way(rapier);
        let handle = rapier.insert_collider(collider, body);
        self.slots.note(handle, is_character(&rapier.colliders[handle]));
        rapier.broad_phase.set_aabb(
            &rapier.integration_parameters,
            handle,
            rapier.colliders[handle].compute_aabb(),
        );
        if let Some(body) = body {
            rapier.bodies[body].recompute_mass_properties_from_colliders(&rapier.colliders);
        }
        handle
    }

    fn sync_collider(
        &mut self,
        world: &World,
        entity: Entity,
        local: &Transform,
        settings: &Collider,
        visual: Option<&Visual>,
    ) {
        let parent = world.parent(entity);
        let mut lineage =
            [entity].into_iter().chain(parent.into_iter().flat_map(|it| world.lineage(it)));
        let (holder, owner) = lineage.find_map(|above| self.bodies.get_key_value(&above)).unzip();
        let holder = holder.copied().unwrap_or(entity);
        let is_replaced =
            !settings.sensor && owner.is_some_and(|owner| matches!(owner.role, Role::Character(_)));
        let (in_world, scale) = placed(world, entity, local, parent);
        let pose = owner.map_or(in_world, |owner| owner.pose.inverse() * in_world);
        let body = owner.map(|owner| owner.handle);

        if let Some(solid) = self.solids.get_mut(&entity) {
            let same_scale = solid.scale.abs_diff_eq(scale, 1e-4 * scale.abs().max_element());
            if same_scale
                && (&solid.settings, solid.visual.as_ref(), solid.body) == (settings, visual, body)
            {
                // A body's own collider cannot move within it, whatever rounding says.
                if !self.bodies.contains_key(&entity) && has_moved(&solid.pose, &pose) {
                    solid.pose = pose;
                    let (collider, placed) = (
                        &mut self.rapier.colliders[solid.handle],
                        pose * Pose::from_translation(solid.middle),
                    );
                    if body.is_some() {
                        collider.set_position_wrt_parent(placed)
                    } else {
                        collider.set_position(placed)
                    }
                }
                return;
            }
            self.rapier.remove_collider(solid.handle);
            self.solids.remove(&entity);
        }
        if !is_replaced {
            let dynamic = body.is_some_and(|body| self.rapier.bodies[body].is_dynamic());
            let (shape, middle) = shapes::of_collider(settings, visual, scale, dynamic);
            let builder =
                ColliderBuilder::new(shape).position(pose * Pose::from_translation(middle));
            let builder = builder
                .collision_groups(self.layer_names.groups(&settings.layer, &settings.ignores))
                .sensor(settings.sensor)
                .friction(settings.friction)
                .restitution(settings.bounciness);
            let handle = self.add_collider(user_data(entity, Some(holder)), builder, body);
            self.solids.insert(
                entity,
                Solid {
                    handle,
                    settings: settings.clone(),
                    visual: visual.cloned(),
                    body,
                    scale,
                    middle,
                    pose,
                },
            );
        }
    }
}
