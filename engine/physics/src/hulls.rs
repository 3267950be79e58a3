//! Contacts with hulls. Parry takes a face's first four corners for the whole of it, which for the cap
//! of a cylinder is a sliver at the rim. A crate would sink into it, and a barrel would rock.

use glam::Vec3;
use rapier3d::parry::{
    math::Pose,
    query::{
        ClosestPoints, Contact, ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher,
        NonlinearRigidMotion, PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit,
        ShapeCastOptions, ShapeDistance, ShapeIntersection, Unsupported,
        details::{
            NormalConstraints, contact_manifold_pfm_pfm, contact_manifolds_trimesh_shape_shapes,
        },
    },
    shape::{
        ConvexPolyhedron, PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, Shape, SupportMap,
    },
};

struct Hull<'a>(&'a ConvexPolyhedron);

impl SupportMap for Hull<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.0.local_support_point(direction)
    }
}

impl PolygonalFeatureMap for Hull<'_> {
    fn local_support_feature(&self, direction: Vec3, feature: &mut PolygonalFeature) {
        self.0.local_support_feature(direction, feature);
    }

    /// Takes the four corners that lie furthest out, with one towards the contact.
    fn local_support_feature_toward(
        &self,
        direction: Vec3,
        contact: Vec3,
        feature: &mut PolygonalFeature,
    ) {
        self.local_support_feature(direction, feature);
        let face = &self.0.faces()[feature.fid.unpack().unwrap_face() as usize];
        let first = face.first_vertex_or_edge as usize;
        let places = first..first + face.num_vertices_or_edges as usize;
        if places.len() <= 4 {
            return;
        }
        let corner = |place: usize| self.0.points()[self.0.vertices_adj_to_face()[place] as usize];
        let middle = places.clone().map(corner).sum::<Vec3>() / places.len() as f32;
        let outwards = (contact - middle).reject_from_normalized(face.normal);
        let outwards = outwards.normalize_or(face.normal.any_orthonormal_vector());
        let aside = face.normal.cross(outwards);
        let furthest = |way: Vec3| {
            places.clone().max_by(|a, b| corner(*a).dot(way).total_cmp(&corner(*b).dot(way)))
        };
        let mut chosen =
            Vec::from_iter([outwards, aside, -outwards, -aside].into_iter().filter_map(furthest));
        chosen.sort_unstable();
        chosen.dedup();
        feature.num_vertices = chosen.len();
        for (index, place) in chosen.into_iter().enumerate() {
            feature.vertices[index] = corner(place);
            feature.vids[index] = PackedFeatureId::vertex(self.0.vertices_adj_to_face()[place]);
            feature.eids[index] = PackedFeatureId::edge(self.0.edges_adj_to_face()[place]);
        }
    }
}

/// As Parry's own in all else.
pub(crate) struct Dispatcher;

macro_rules! delegate {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {$(
        fn $name(&self, $($argument: $kind),*) -> Result<$result, Unsupported> {
            DefaultQueryDispatcher.$name($($argument),*)
        }
    )*};
}

impl QueryDispatcher for Dispatcher {
    delegate! {
        intersection_test(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeIntersection;
        distance(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeDistance;
        contact(pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: f32) -> Option<Contact>;
        closest_points(pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: f32) -> ClosestPoints;
        cast_shapes(pose: &Pose, way: Vec3, a: &dyn Shape, b: &dyn Shape, options: ShapeCastOptions)
            -> Option<ShapeCastHit>;
        cast_shapes_nonlinear(
            a_moves: &NonlinearRigidMotion, a: &dyn Shape, b_moves: &NonlinearRigidMotion, b: &dyn Shape,
            start: f32, end: f32, stops_inside: bool
        ) -> Option<ShapeCastHit>;
    }
}

impl<M: Default + Clone + Send + Sync, C: Default + Copy + Send + Sync>
    PersistentQueryDispatcher<M, C> for Dispatcher
{
    fn contact_manifolds(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
        reach: f32,
        manifolds: &mut Vec<ContactManifold<M, C>>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        if a.as_convex_polyhedron().or(b.as_convex_polyhedron()).is_none() {
            return DefaultQueryDispatcher
                .contact_manifolds(pose, a, b, reach, manifolds, workspace);
        }
        if a.as_trimesh().or(b.as_trimesh()).is_some() {
            contact_manifolds_trimesh_shape_shapes(self, pose, a, b, reach, manifolds, workspace);
            return Ok(());
        }
        if manifolds.is_empty() {
            manifolds.push(ContactManifold::new());
        }
        self.contact_manifold_convex_convex(pose, a, b, None, None, reach, &mut manifolds[0])
    }

    fn contact_manifold_convex_convex(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
        a_limits: Option<&dyn NormalConstraints>,
        b_limits: Option<&dyn NormalConstraints>,
        reach: f32,
        manifold: &mut ContactManifold<M, C>,
    ) -> Result<(), Unsupported> {
        // A ball has no faces, and meets a hull at one point.
        let (Some(first), Some(second)) =
            (a.as_polygonal_feature_map(), b.as_polygonal_feature_map())
        else {
            return DefaultQueryDispatcher
                .contact_manifold_convex_convex(pose, a, b, a_limits, b_limits, reach, manifold);
        };
        let hulls = [a, b].map(|shape| shape.as_convex_polyhedron().map(Hull));
        let a: &dyn PolygonalFeatureMap = hulls[0].as_ref().map_or(first.0, |hull| hull);
        let b: &dyn PolygonalFeatureMap = hulls[1].as_ref().map_or(second.0, |hull| hull);
        contact_manifold_pfm_pfm(
            pose, a, first.1, a_limits, b, second.1, b_limits, reach, manifold,
        );
        Ok(())
    }
}
