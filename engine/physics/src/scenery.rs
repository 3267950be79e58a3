//! The solids that stand still and cannot be pushed aside, which are what a navmesh is baked from.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec3;
use rapier3d::{
    parry::bounding_volume::Aabb,
    prelude::{Group, InteractionGroups, InteractionTestMode, Pose, TypedShape},
};
use riposte_world::{Bounds, Entity};

use crate::{BodyKind, Physics, mirror::Role, owners::owners, shapes::Form};

/// A character with the default strength pushes nothing heavier over a default floor, in kilograms.
pub(crate) const HEAVY: f32 = 150.0;
/// For how many ticks something that has moved must stand still.
const SETTLING: u8 = 4;
/// How far it may have crept since, in metres.
const CREEP: f32 = 0.02;

/// Which layers a character is on, and which it meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Presence([u32; 2]);

/// What a triangle is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// A convex solid. It faces outwards.
    Convex,
    /// The core of a ball or a capsule, which has no area. Its skin is a [`rounding`](Fixture::rounding) away.
    Round,
    /// A part of a mesh that has no hole.
    Closed,
    /// Any other part of a mesh.
    Open,
}

/// A solid collider at rest.
#[derive(Clone)]
pub struct Fixture {
    form: Form,
    pose: Pose,
    groups: InteractionGroups,
    /// Around it, in the world.
    pub bounds: Bounds,
}

impl Fixture {
    /// Whether it stops a character.
    pub fn stops(&self, Presence(bits): Presence) -> bool {
        let [own, met] = bits.map(Group::from_bits_retain);
        self.groups.test(InteractionGroups::new(own, met, InteractionTestMode::And))
    }

    /// The radius of a ball or a capsule, and else 0.
    pub fn rounding(&self) -> f32 {
        match self.form.shape.as_typed_shape() {
            TypedShape::Ball(shape) => shape.radius,
            TypedShape::Capsule(shape) => shape.radius,
            _ => 0.0,
        }
    }

    /// Visits its triangles that may reach into a box, in a fixed order.
    pub fn triangles(&self, within: Bounds, mut visit: impl FnMut([Vec3; 3], Surface)) {
        let (points, faces) = match self.form.shape.as_typed_shape() {
            TypedShape::Cuboid(shape) => shape.to_trimesh(),
            TypedShape::Ball(_) => return visit([self.pose.translation; 3], Surface::Round),
            TypedShape::Capsule(shape) => {
                let [a, b] = [shape.segment.a, shape.segment.b].map(|it| self.pose * it);
                return visit([a, b, b], Surface::Round);
            }
            TypedShape::ConvexPolyhedron(shape) => shape.to_trimesh(),
            TypedShape::TriMesh(mesh) => {
                let local = Aabb::new(within.min, within.max).transform_by(&self.pose.inverse());
                for index in mesh.bvh().intersect_aabb(&local) {
                    let corners = *mesh.triangle(index).vertices();
                    visit(
                        corners.map(|it| self.pose * it),
                        if index < self.form.sealed { Surface::Closed } else { Surface::Open },
                    );
                }
                return;
            }
            _ => return,
        };
        let middle = points.iter().sum::<Vec3>() / points.len() as f32;
        for [a, b, c] in faces.iter().map(|face| face.map(|it| points[it as usize])) {
            let faces_out = (b - a).cross(c - a).dot(a - middle) > 0.0;
            visit(
                if faces_out { [a, b, c] } else { [a, c, b] }.map(|it| self.pose * it),
                Surface::Convex,
            );
        }
    }

    /// How far any of its points may be from where another pose would have them.
    fn drift(&self, pose: &Pose) -> f32 {
        let turn = (self.pose.rotation.inverse() * pose.rotation).xyz().length();
        self.pose.translation.distance(pose.translation) + 2.0 * turn * self.bounds.size().length()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Scenery {
    /// Snapshots share it.
    settled: Arc<BTreeMap<Entity, Fixture>>,
    /// Those to look at again and, for those that move, where they have been for how many ticks.
    unsettled: BTreeMap<Entity, Option<(Fixture, u8)>>,
}

impl Physics {
    pub(crate) fn review_solid(&mut self, entity: Entity) {
        if let Some(scenery) = &mut self.scenery {
            scenery.unsettled.entry(entity).or_default();
        }
    }

    /// Call this when a body has moved, or its joint has changed.
    pub(crate) fn review_body(&mut self, entity: Entity) {
        let (Some(scenery), Some(body)) = (&mut self.scenery, self.bodies.get(&entity)) else {
            return;
        };
        for &collider in self.rapier.bodies[body.handle].colliders() {
            scenery.unsettled.entry(owners(&self.rapier.colliders[collider])[0]).or_default();
        }
    }

    /// Whether an entity's body is one that no character moves.
    pub(crate) fn is_immovable(&self, entity: Entity) -> bool {
        match self.bodies.get(&entity).map(|body| &body.role) {
            Some(Role::Rigid(it)) if it.kind == BodyKind::Dynamic => {
                self.links.get(&entity).map_or(it.mass >= HEAVY, |link| link.is_locked())
            }
            Some(Role::Rigid(_)) => true,
            _ => false,
        }
    }

    fn fixture(&self, entity: Entity) -> Option<Fixture> {
        let solid = self.solids.get(&entity).filter(|solid| !solid.settings.sensor)?;
        let mut pose = solid.pose * Pose::from_translation(solid.form.middle);
        if let Some((holder, _)) = solid.body {
            pose = self.bodies.get(&holder).filter(|_| self.is_immovable(holder))?.pose * pose;
        }
        let Aabb { mins: min, maxs: max } = solid.form.shape.compute_aabb(&pose);
        let groups = self.rapier.colliders[solid.handle].collision_groups();
        Some(Fixture { form: solid.form.clone(), pose, groups, bounds: Bounds { min, max } })
    }

    /// Brings the [`fixtures`](Self::fixtures) up to date, and returns the boxes in which they have
    /// changed. Call it once a tick. With `at_once`, what is moving is taken where it is.
    pub fn follow_scenery(&mut self, at_once: bool) -> Vec<Bounds> {
        let Scenery { mut settled, mut unsettled } =
            self.scenery.take().unwrap_or_else(|| Scenery {
                unsettled: self.solids.keys().map(|it| (*it, None)).collect(),
                ..Scenery::default()
            });
        let mut changed = Vec::new();
        unsettled.retain(|&entity, moving| {
            let (now, old) = (self.fixture(entity), settled.get(&entity));
            let is_same = |(now, old): (&Fixture, &Fixture)| {
                Arc::ptr_eq(&now.form.shape.0, &old.form.shape.0)
                    && now.groups == old.groups
                    && old.drift(&now.pose) < CREEP
            };
            if now.as_ref().zip(old).is_some_and(is_same) {
                return false;
            }
            let is_new = old.is_none() && moving.is_none();
            if let Some(old) = old {
                changed.push(old.bounds);
                Arc::make_mut(&mut settled).remove(&entity);
            }
            let Some(now) = now else { return false };
            let still_for = match moving.take() {
                Some((last, ticks))
                    if last.drift(&now.pose) < 5e-4
                        && last.bounds.size().abs_diff_eq(now.bounds.size(), 1e-3) =>
                {
                    ticks + 1
                }
                _ => 0,
            };
            if at_once || is_new || still_for >= SETTLING {
                changed.push(now.bounds);
                Arc::make_mut(&mut settled).insert(entity, now);
                return false;
            }
            *moving = Some((now, still_for));
            true
        });
        self.scenery = Some(Scenery { settled, unsettled });
        changed
    }

    /// Stops keeping track of the scenery.
    pub fn forget_scenery(&mut self) {
        self.scenery = None;
    }

    /// The scenery as it was last [followed](Self::follow_scenery).
    pub fn fixtures(&self) -> impl Iterator<Item = &Fixture> {
        self.scenery.iter().flat_map(|it| it.settled.values())
    }

    /// That of a character or, for anything else, of a character with the default layers.
    pub fn presence(&self, entity: Option<Entity>) -> Presence {
        let usual = || [self.layer_names.known("default").unwrap_or(Group::ALL), Group::ALL];
        let groups = entity.and_then(|it| self.walker(it)).map_or_else(usual, |walker| {
            let groups = self.rapier.colliders[walker.capsule].collision_groups();
            [groups.memberships, groups.filter]
        });
        Presence(groups.map(|it| it.bits()))
    }
}
