use glam::{Quat, Vec3};
use rapier3d::{
    parry::query::RayCast,
    prelude::{Ray, Triangle},
};
use riposte_assets::{ShapeKind, Visual};
use riposte_physics::ColliderShape;
use riposte_world::{Entity, Transform};

use crate::yard::{Yard, assert_near};

/// Each shape, with the colliders that should have its very form.
const FITS: [(ShapeKind, &[ColliderShape]); 7] = {
    use ColliderShape::{Bounds, Box, Convex, Mesh, Sphere};
    [
        (ShapeKind::Box, &[Bounds, Convex, Mesh, Box]),
        (ShapeKind::Sphere, &[Convex, Mesh, Sphere]),
        (ShapeKind::Cylinder, &[Convex, Mesh]),
        (ShapeKind::Plane, &[Bounds, Convex, Mesh]),
        (ShapeKind::Ramp, &[Convex, Mesh]),
        (ShapeKind::Stairs, &[Mesh]),
        (ShapeKind::Doorway, &[Mesh]),
    ]
};

fn drawn(yard: &Yard, entity: Entity) -> Vec<Triangle> {
    let (visual, matrix) =
        (yard.world.ecs.get::<&Visual>(entity).unwrap(), yard.world.world_transform(entity));
    let (points, faces) = visual.model().triangles(visual.parts(), &visual.model().rest_pose);
    faces
        .iter()
        .map(|face| face.map(|it| matrix.transform_point3(points[it as usize])).into())
        .collect()
}

#[test]
fn rays_meet_colliders_where_shapes_are_drawn_under_any_parent() {
    let mut random = fastrand::Rng::with_seed(0);
    let mut vector = || Vec3::from([(); 3].map(|()| 2.0 * random.f32() - 1.0));
    for round in 0..40 {
        for (kind, fit) in FITS.iter().flat_map(|it| it.1.iter().map(|fit| (it.0, *fit))) {
            let mut yard = Yard::new();
            let size = if round == 0 {
                Vec3::new(1.5, 1.0, 3.0)
            } else {
                vector().map(|it| it.signum() + 2.0 * it)
            };
            let solid = yard.solid(kind, fit, [0.0; 3], size.into());
            if round % 2 == 1 {
                let (scale, rotation) = (
                    vector().map(|it| it.signum() * 0.6 + it),
                    Quat::from_scaled_axis(vector() * 3.0),
                );
                let parent =
                    yard.world.spawn("", Transform { scale, rotation, position: Vec3::ZERO });
                yard.world.set_parent(solid, Some(parent)).unwrap();
                yard.turn(solid, Quat::from_scaled_axis(vector() * 3.0));
            }
            let triangles = drawn(yard.run(1), solid);
            let (mut hits, mut misfits) = (0, 0);
            for _ in 0..60 {
                let from = vector().normalize() * 12.0;
                let ray = Ray::new(from, (vector() * 0.4 - from).normalize());
                let seen = triangles
                    .iter()
                    .filter_map(|it| it.cast_local_ray(&ray, 100.0, false))
                    .reduce(f32::min);
                hits += usize::from(seen.is_some());
                let miss = yard.ray(from, ray.dir).unwrap_or(99.0) - seen.unwrap_or(99.0);
                misfits += usize::from(miss.abs() > 0.07);
            }
            // A ray that grazes may go either way.
            assert!(
                hits > 3 && misfits <= 8,
                "{misfits} of {hits} on a {kind:?} as {fit:?}, {size} in round {round}"
            );
        }
    }
}

#[test]
fn a_convex_ramp_of_any_size_is_a_slope() {
    for size in
        (1..=12_u8).flat_map(|x| (1..=8_u8).flat_map(move |y| (1..=12_u8).map(move |z| [x, y, z])))
    {
        let (size, mut yard) = (size.map(|it| f32::from(it) / 2.0), Yard::new());
        yard.solid(ShapeKind::Ramp, ColliderShape::Convex, [0.0, size[1] / 2.0, 0.0], size);
        let depth = yard.run(1).ray(Vec3::new(0.1, 10.0, size[2] / 4.0), Vec3::NEG_Y).unwrap();
        assert!((10.0 - depth - size[1] / 4.0).abs() < 0.005, "{depth} at {size:?}");
    }
}

#[test]
fn bodies_and_characters_keep_their_places_and_scales_under_any_parent() {
    for scale in [[2.0; 3], [-1.0, 1.0, 1.0], [1.0, -1.0, 1.0], [4.0, 0.5, 2.0], [-3.0, 1.0, 2.0]] {
        let mut yard = Yard::with_floor();
        let place = Transform {
            scale: scale.into(),
            rotation: Quat::from_rotation_y(0.7),
            position: Vec3::Y * 3.0,
        };
        let parents = [0.0, 20.0].map(|x| {
            yard.world.spawn("", Transform { position: place.position.with_x(x), ..place })
        });
        let (crate_, person) = (yard.body([0.0; 3], [1.0; 3], 20.0), yard.person([0.0; 3]));
        yard.world.set_parent(crate_, Some(parents[0])).unwrap();
        yard.world.set_parent(person, Some(parents[1])).unwrap();
        assert_near(yard.run(180).at(crate_), [0.0, scale[1].abs() / 2.0, 0.0], 0.03);
        assert_near(yard.walk(person, Vec3::X * 2.0, 60), [22.0, 0.0, 0.0], 0.02);
        assert_eq!(yard.world.transform(person).scale, Vec3::ONE);
        assert!(
            yard.ray(Vec3::new(22.0, 1.5, 5.0), Vec3::NEG_Z).is_some(),
            "its capsule stands at {scale:?}"
        );
    }
}

#[test]
fn a_ball_lands_on_every_mesh_from_either_side() {
    for (kind, _) in FITS {
        for side in [1.0, -1.0] {
            let mut yard = Yard::new();
            let solid = yard.solid(kind, ColliderShape::Mesh, [0.0; 3], [6.0, 2.0 * side, 6.0]);
            if kind == ShapeKind::Plane && side < 0.0 {
                yard.turn(solid, Quat::from_rotation_x(std::f32::consts::PI));
            }
            let top = 9.0 - yard.run(1).ray(Vec3::new(0.02, 9.0, 0.3), Vec3::NEG_Y).unwrap();
            let ball = yard.ball([0.02, top + 0.5, 0.3], 0.3, 1.0);
            assert!(yard.run(40).at(ball).y > top, "{kind:?} from {side}");
        }
    }
}

#[test]
fn a_crate_lies_flat_on_a_wide_cylinder_and_a_barrel_on_any_floor() {
    for out in [0.0, 0.7, 1.5, 2.1] {
        let mut yard = Yard::new();
        yard.solid(ShapeKind::Cylinder, ColliderShape::Convex, [0.0, -0.2, 0.0], [5.0, 0.4, 5.0]);
        let start = [0.6 * out, 0.3, 0.8 * out];
        let body = yard.body([start[0], 0.4, start[2]], [0.6; 3], 10.0);
        assert_near(yard.run(200).at(body), start, 0.005);
    }
    for fit in [ColliderShape::Bounds, ColliderShape::Convex, ColliderShape::Mesh] {
        let mut yard = Yard::new();
        yard.solid(ShapeKind::Box, fit, [0.0, -0.5, 0.0], [20.0, 1.0, 20.0]);
        let barrel = yard.solid(
            ShapeKind::Cylinder,
            ColliderShape::Convex,
            [2.0, 0.6, 1.0],
            [0.8, 1.0, 0.8],
        );
        yard.edit(barrel, |_: &mut riposte_physics::RigidBody| {});
        assert_near(yard.run(200).at(barrel), [2.0, 0.5, 1.0], 0.005);
    }
}
