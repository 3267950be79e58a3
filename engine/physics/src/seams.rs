//! Mends contacts before the solver sees them: those with the edges of tiles, and those of characters
//! with pebbles.

use glam::Vec3;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{
    Aabb, Collider, ContactModificationContext, PairFilterContext, PhysicsHooks, PhysicsWorld, Ray,
    RigidBodyHandle, SolverContact, SolverFlags,
};
use rustc_hash::FxHashMap;

use crate::{blockers::is_pebble, owners::is_character, ragdolls::limb_passes};

/// Surfaces that are within this many metres of each other are flush.
const FLUSH: f32 = 0.01;
/// The cosine of the angle within which two normals are the same.
const ALIKE: f32 = 0.9995;

#[derive(Clone, Copy)]
struct Plane {
    point: Vec3,
    normal: Vec3,
}

/// The surfaces that each dynamic body has been lying against.
pub(crate) struct Supports(FxHashMap<RigidBodyHandle, Vec<Plane>>);

impl Supports {
    /// From the contacts of the latest step.
    pub(crate) fn of(rapier: &PhysicsWorld) -> Self {
        let mut supports = FxHashMap::<_, Vec<Plane>>::default();
        let dynamic = |it: Option<RigidBodyHandle>| {
            it.filter(|it| rapier.bodies.get(*it).is_some_and(|it| it.is_dynamic()))
        };
        for data in rapier.contact_pairs().flat_map(|it| it.solver_manifolds()).map(|it| &it.data) {
            let Some(contact) = data.solver_contacts.first() else { continue };
            let (body, is_first) = match (dynamic(data.rigid_body1), dynamic(data.rigid_body2)) {
                (Some(body), None) => (body, true),
                (None, Some(body)) => (body, false),
                _ => continue,
            };
            let (first, second) = data.solver_contact_world_points(contact, &rapier.bodies);
            let (point, normal) =
                if is_first { (second, -data.normal) } else { (first, data.normal) };
            let planes = supports.entry(body).or_default();
            if planes.iter().all(|known| known.normal.dot(normal) < 0.99999) {
                planes.push(Plane { point, normal });
            }
        }
        Self(supports)
    }
}

/// The normal of a tile's face at a point, if that face only goes on where a plane leaves off.
fn flush_face(tile: &Collider, point: Vec3, plane: Plane) -> Option<Vec3> {
    let height = (point - plane.point).dot(plane.normal);
    if height.abs() > 2.0 * FLUSH {
        return None;
    }
    let above = point + plane.normal * (FLUSH - height);
    let cast = |from, way| {
        tile.shape().cast_ray_and_get_normal(
            tile.position(),
            &Ray::new(from, way),
            2.0 * FLUSH,
            true,
        )
    };
    // The point lies on an edge or a corner, so only some of the places around it are on the tile.
    let (across, along) = plane.normal.any_orthonormal_pair();
    let (across, along) = (0.8 * across + 0.6 * along, 0.8 * along - 0.6 * across);
    let around = [across, along, -across, -along];
    if around.iter().any(|way| cast(above - *way * FLUSH / 2.0, *way).is_some()) {
        return None;
    }
    let faces = around.into_iter().filter_map(|way| cast(above + way * FLUSH, -plane.normal));
    faces.map(|hit| hit.normal).find(|normal| normal.dot(plane.normal) > ALIKE)
}

/// Whether no part of a tile within a box stands out of a plane.
fn lies_behind(tile: &Collider, within: Aabb, plane: Plane) -> bool {
    let is_behind = |point: Vec3| (point - plane.point).dot(plane.normal) <= FLUSH;
    if let Some(mesh) = tile.shape().as_trimesh() {
        let local = within.transform_by(&tile.position().inverse());
        let mut corners =
            mesh.bvh().intersect_aabb(&local).flat_map(|it| *mesh.triangle(it).vertices());
        return corners.all(|corner| is_behind(tile.position() * corner));
    }
    tile.shape()
        .as_support_map()
        .is_some_and(|it| is_behind(it.support_point(tile.position(), plane.normal)))
}

/// Where hulls just touch, as a crate does that is set exactly on a floor, parry may find the way
/// out through the far side.
fn is_backwards(tile: &Collider, own: &Collider, normal: Vec3) -> bool {
    let reach = |it: &Collider, way: Vec3| {
        Some(it.shape().as_support_map()?.support_point(it.position(), way).dot(way))
    };
    let depth = |way: Vec3| Some(reach(tile, way)? + reach(own, -way)?);
    depth(-normal).is_some_and(|depth| depth < FLUSH)
}

impl PhysicsHooks for Supports {
    /// Rapier's sweep of a fast body would stop it at the side of each tile that it slides on to, and
    /// at the back of a door that pushes it.
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let is_fixed =
            |body: Option<RigidBodyHandle>| body.is_none_or(|body| context.bodies[body].is_fixed());
        // Plain colliders that have moved are paired only so that sensors see them.
        if is_fixed(context.rigid_body1) && is_fixed(context.rigid_body2) {
            return None;
        }
        let [first, second] =
            [context.collider1, context.collider2].map(|it| &context.colliders[it]);
        if limb_passes(first, second) == Some(true) {
            return None;
        }
        let travel = |handle: Option<RigidBodyHandle>| {
            handle
                .map(|it| &context.bodies[it])
                .map_or(Vec3::ZERO, |it| it.next_position().translation - it.translation())
        };
        // Only in a sweep has a dynamic body been given its next position.
        let swept = context.rigid_body1.filter(|it| context.bodies[*it].is_dynamic());
        let (own, theirs) = (travel(swept), travel(context.rigid_body2));
        let slides_over = |plane: &Plane| {
            let bounds = context.colliders[context.collider1].compute_aabb();
            own.dot(plane.normal) > -FLUSH
                && lies_behind(
                    &context.colliders[context.collider2],
                    bounds.merged(&bounds.translated(own)),
                    *plane,
                )
        };
        let planes = swept.and_then(|it| self.0.get(&it)).map_or(&[][..], Vec::as_slice);
        let is_passed = own != Vec3::ZERO
            && (theirs.dot(own.normalize()) > 4.0 * FLUSH || planes.iter().any(slides_over));
        (!is_passed).then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let ContactModificationContext { bodies, colliders, .. } = *context;
        let is_first = !context.rigid_body1.is_some_and(|it| bodies[it].is_dynamic());
        let [tile, own] = match is_first {
            true => [context.collider1, context.collider2],
            false => [context.collider2, context.collider1],
        }
        .map(|it| &colliders[it]);
        let (Some(body), Some(manifold)) = (own.parent(), context.rigid_mut()) else { return };
        let outwards = if is_first { 1.0 } else { -1.0 };
        if manifold.solver_contacts.iter().any(|it| it.dist < -4.0 * FLUSH)
            && is_backwards(tile, own, *manifold.normal * outwards)
        {
            manifold.solver_contacts.clear();
        } else if !is_character(tile) {
            let normal = *manifold.normal * outwards;
            let anchors = |it: &SolverContact| {
                if is_first { [it.anchor1, it.anchor2] } else { [it.anchor2, it.anchor1] }
            };
            let face = |plane: &Plane| {
                let mut faces = manifold
                    .solver_contacts
                    .iter()
                    .map(|it| flush_face(tile, anchors(it)[0], *plane));
                faces.next()?.filter(|_| faces.all(|it| it.is_some()))
            };
            let is_other = |plane: &&Plane| (-0.5..0.99999).contains(&normal.dot(plane.normal));
            // A body that is landing has lain against nothing, but may well be above a level floor.
            let floor = manifold
                .solver_contacts
                .first()
                .filter(|_| normal.y < 0.99999)
                .map(|it| Plane { point: anchors(it)[0], normal: Vec3::Y });
            let floor = floor.filter(|it| own.compute_aabb().mins.y > it.point.y - FLUSH);
            if let Some(face) = self
                .0
                .get(&body)
                .into_iter()
                .flatten()
                .chain(&floor)
                .filter(is_other)
                .find_map(face)
            {
                *manifold.normal = face * outwards;
                for contact in manifold.solver_contacts.iter_mut() {
                    let [on_tile, on_body] = anchors(contact);
                    contact.dist = (on_body - on_tile).dot(face);
                }
            }
        } else if is_pebble(bodies, tile, own) {
            // A character does not give way, and would tread it through the floor, or a wall.
            let room = own.shape().ccd_thickness() / 2.0;
            let level = manifold.normal.with_y(0.0).normalize_or_zero();
            if manifold.normal.y * outwards < 0.0 {
                *manifold.normal = level;
            }
            let is_squeezed = manifold.solver_contacts.iter().any(|it| it.dist < -room);
            if is_squeezed || *manifold.normal == Vec3::ZERO {
                manifold.solver_contacts.clear();
            }
        }
    }
}
