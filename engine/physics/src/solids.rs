//! Keeps Rapier's colliders in line with the `collider` components.

use glam::Mat3;
use rapier3d::prelude::{
    ActiveCollisionTypes, ActiveHooks, ColliderBuilder, ColliderHandle, InteractionGroups, Pose,
    RigidBodyHandle,
};
use riposte_assets::Visual;
use riposte_world::{Entity, Transform, World};

use crate::{
    Collider, Physics,
    mirror::{Motion, Role},
    owners::{is_character, user_data},
    placement::{Placement, has_moved},
    shapes::{self, Form},
};

/// A collider, and all that it was built from.
#[derive(Clone)]
pub(crate) struct Solid {
    pub(crate) handle: ColliderHandle,
    pub(crate) settings: Collider,
    pub(crate) form: Form,
    /// With the entity that has it.
    pub(crate) body: Option<(Entity, RigidBodyHandle)>,
    /// The entity's pose relative to its body or, with none, in the world.
    pub(crate) pose: Pose,
    visual: Option<Visual>,
    stretch: Mat3,
    motion: Motion,
}

fn is_alike(a: &Mat3, b: &Mat3, share: f32) -> bool {
    (0..3).all(|axis| a.col(axis).abs_diff_eq(b.col(axis), share * b.col(axis).abs().max_element()))
}

/// Has Rapier's broad phase find the pairs that it has been passing over.
pub(crate) fn set_collision_types(
    collider: &mut rapier3d::prelude::Collider,
    types: ActiveCollisionTypes,
) {
    if collider.active_collision_types() != types {
        collider.set_active_collision_types(types);
        // It looks again only when the groups have changed.
        let groups = collider.collision_groups();
        collider.set_collision_groups(InteractionGroups::none());
        collider.set_collision_groups(groups);
    }
}

impl Physics {
    pub(crate) fn add_collider(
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
        if !body.is_some_and(|body| rapier.bodies[body].is_dynamic()) {
            collider.set_active_hooks(
                ActiveHooks::MODIFY_SOLVER_CONTACTS | ActiveHooks::FILTER_CONTACT_PAIRS,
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

    pub(crate) fn remove_solid(&mut self, entity: Entity) {
        if let Some(solid) = self.solids.remove(&entity) {
            self.rapier.remove_collider(solid.handle);
            self.sensors.count -= usize::from(solid.settings.sensor);
            self.review_solid(entity);
        }
    }

    pub(crate) fn sync_collider(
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
        let owner = lineage.find_map(|above| self.bodies.get_key_value(&above));
        let is_replaced =
            !settings.sensor && owner.is_some_and(|it| matches!(it.1.role, Role::Character(_)));
        let Placement { pose, stretch } = Placement::new(world, entity, local, parent.is_some());
        let pose = owner.map_or(pose, |(_, owner)| owner.pose.inverse() * pose);
        let body = owner.map(|(holder, owner)| (*holder, owner.handle));
        let is_dynamic = body.is_some_and(|(_, body)| self.rapier.bodies[body].is_dynamic());

        if let Some(solid) = self.solids.get(&entity) {
            // Below a stretched parent, each turn of a body changes its shape. To follow that while it
            // tumbles would tip it further.
            let [volume, built] = [stretch, solid.stretch].map(|it| it.determinant());
            let has_only_turned =
                is_dynamic && parent.is_some() && (volume - built).abs() <= 1e-4 * built.abs();
            let is_tumbling =
                || body.is_some_and(|(_, body)| !self.rapier.bodies[body].is_sleeping());
            let fits = match has_only_turned {
                true => is_tumbling() || is_alike(&solid.stretch, &stretch, 0.02),
                false => is_alike(&solid.stretch, &stretch, 1e-4),
            };
            if fits
                && (&solid.settings, solid.visual.as_ref(), solid.body) == (settings, visual, body)
            {
                // A rigid body's own collider cannot move within it, whatever rounding says.
                if !self.bodies.contains_key(&entity) && has_moved(&solid.pose, &pose) {
                    self.move_solid(entity, pose);
                }
                return;
            }
        }
        let had_moved = self.solids.get(&entity).is_some_and(|old| {
            body.is_none() && (old.motion.has_moved() || has_moved(&old.pose, &pose))
        });
        self.remove_solid(entity);
        if is_replaced {
            return;
        }
        let form = shapes::of_collider(settings, visual, &stretch, is_dynamic && !settings.sensor);
        let builder = ColliderBuilder::new(form.shape.clone())
            .position(pose * Pose::from_translation(form.middle))
            .collision_groups(self.layer_names.groups(&settings.layer, &settings.ignores))
            .sensor(settings.sensor)
            .friction(settings.friction)
            .restitution(settings.bounciness);
        let owners = user_data(entity, Some(body.map_or(entity, |it| it.0)));
        let handle = self.add_collider(owners, builder, body.map(|it| it.1));
        let (settings, visual, mut motion) = (settings.clone(), visual.cloned(), Motion::default());
        if had_moved {
            motion.follow(&pose, &pose, self.ticks);
            self.note_fixed_move(handle, None);
        }
        self.sensors.count += usize::from(settings.sensor);
        self.solids
            .insert(entity, Solid { handle, settings, form, body, pose, visual, stretch, motion });
        self.review_solid(entity);
    }

    fn move_solid(&mut self, entity: Entity, pose: Pose) {
        let Some(solid) = self.solids.get_mut(&entity) else { return };
        let is_teleport = solid.motion.follow(&solid.pose, &pose, self.ticks);
        solid.pose = pose;
        let (handle, placed) = (solid.handle, pose * Pose::from_translation(solid.form.middle));
        let collider = &mut self.rapier.colliders[handle];
        if solid.body.is_some() {
            collider.set_position_wrt_parent(placed);
        } else {
            let from = collider.translation();
            collider.set_position(placed);
            self.note_fixed_move(handle, (!is_teleport).then_some(from));
        }
        self.review_solid(entity);
    }
}
