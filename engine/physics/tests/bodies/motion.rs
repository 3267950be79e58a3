use glam::Vec3;
use riposte_assets::ShapeKind;
use riposte_physics::{Collider, ColliderShape, RigidBody};
use riposte_world::{Entity, TICK_SECONDS};

use crate::yard::{Yard, assert_near};

/// How high a body hops, and where it ends.
fn slide_over(mut yard: Yard, is_ball: bool, velocity: Vec3) -> (f32, Vec3) {
    let start = [-10.3, 0.25, 0.3];
    let body = if is_ball { yard.ball(start, 0.5, 20.0) } else { yard.body(start, [0.5; 3], 20.0) };
    for entity in yard.world.in_order::<&Collider>() {
        yard.edit(entity, |it: &mut Collider| it.friction = 0.05);
    }
    let rest = yard.run(30).at(body).y;
    yard.throw(body, velocity);
    ((0..80).map(|_| yard.run(1).at(body).y - rest).fold(0.0, f32::max), yard.at(body))
}

#[test]
fn bodies_cross_the_seams_of_tiles_as_they_cross_one_slab() {
    use ColliderShape::{Bounds, Convex, Mesh};
    for (kind, fit, depth) in [
        (ShapeKind::Box, Bounds, 0.5),
        (ShapeKind::Box, Mesh, 0.5),
        (ShapeKind::Box, Convex, 0.2),
        (ShapeKind::Plane, Mesh, 0.0),
    ] {
        for (is_ball, velocity) in [true, false].into_iter().flat_map(|is_ball| {
            [[3.0, 0.0, 0.0], [8.0, 0.0, 2.0], [16.0, 0.0, -1.0]]
                .map(|it| (is_ball, Vec3::from(it)))
        }) {
            let mut tiled = Yard::new();
            for (x, z) in (-12..14_i8).flat_map(|x| (-3..5_i8).map(move |z| (x, z))) {
                tiled.solid(
                    kind,
                    fit,
                    [x.into(), -depth / 2.0, z.into()],
                    [1.0, depth.max(0.1), 1.0],
                );
            }
            let ((hop, end), (_, expected)) = (
                slide_over(tiled, is_ball, velocity),
                slide_over(Yard::with_floor(), is_ball, velocity),
            );
            assert!(
                hop < 0.01 && end.distance(expected) < 0.1,
                "{hop} high, to {end} and not {expected}: ball {is_ball} at {velocity} on {kind:?} as {fit:?}"
            );
        }
    }
}

#[test]
fn a_kerb_still_stops_a_sliding_crate() {
    let mut yard = Yard::with_floor();
    yard.block([-5.0, 0.0, 0.0], [6.0, 0.1, 6.0]);
    assert!(slide_over(yard, false, Vec3::X * 2.5).1.x < -8.2);
}

#[test]
fn a_shot_stops_at_anything_solid_and_both_hear_of_it() {
    let targets: [fn(&mut Yard) -> Entity; 4] = [
        |yard| yard.block([0.0, 1.0, 0.0], [2.0, 2.0, 0.1]),
        |yard| yard.mover([0.0, 1.0, 0.0], [2.0, 2.0, 0.1]),
        |yard| yard.body([0.0, 1.0, 0.0], [2.0, 2.0, 0.5], 500.0),
        |yard| yard.person([0.0; 3]),
    ];
    for (index, target) in targets.iter().enumerate() {
        for (speed, start) in [20.0, 70.0, 300.0]
            .into_iter()
            .flat_map(|it| (0..8_u8).map(move |start| (it, f32::from(start))))
        {
            let mut yard = Yard::with_floor();
            let (target, shot) = (
                target(&mut yard),
                yard.shot([0.0, 1.2, 4.0 + start * 0.117], Vec3::NEG_Z * speed),
            );
            assert!(yard.run(25).at(shot).z > yard.at(target).z, "target {index} at {speed} m/s");
            assert_eq!(yard.heard(target, shot)[0], "collision_began");
            assert!(yard.at(target).z.abs() < 0.05);
        }
    }
}

#[test]
fn two_shots_meet_and_a_fast_door_sweeps_a_ball_along() {
    for start in (0..8_u8).map(|it| 3.0 + f32::from(it) * 0.13) {
        let mut yard = Yard::new();
        let [a, b] = [(-3.0, 50.0), (start, -40.0)]
            .map(|(x, speed)| yard.shot([x, 0.0, 0.0], Vec3::X * speed));
        assert!(yard.run(10).at(a).x < yard.at(b).x);

        let (door, ball) = (
            yard.mover([0.0, 9.0, 0.0], [0.1, 2.0, 2.0]),
            yard.shot([start, 9.0, 0.0], Vec3::ZERO),
        );
        for _ in 0..15 {
            yard.shift(door, Vec3::X * 30.0 * TICK_SECONDS);
            assert!(yard.run(1).at(ball).x > yard.at(door).x);
        }
    }
}

#[test]
fn a_pile_of_bodies_parts_at_a_bounded_speed_and_stays_in_its_room() {
    for (count, half) in [(2, 9.0), (8, 9.0), (1000, 30.0), (60, 3.0), (200, 3.0)] {
        let mut yard = Yard::new();
        yard.solid(ShapeKind::Plane, ColliderShape::Mesh, [0.0; 3], [90.0; 3]);
        for side in [-half, half] {
            yard.block([side, 5.0, 0.0], [0.1, 10.0, 90.0]);
            yard.block([0.0, 5.0, side], [90.0, 10.0, 0.1]);
        }
        let bodies =
            Vec::from_iter((0..count).map(|_| yard.body([0.0, 0.25, 0.0], [0.5; 3], 20.0)));
        for _ in 0..200 {
            let before = Vec::from_iter(bodies.iter().map(|it| yard.at(*it)));
            yard.run(1);
            for (now, before) in bodies.iter().map(|it| yard.at(*it)).zip(before) {
                assert!(
                    now.distance(before) < 10.0 * TICK_SECONDS,
                    "one of {count} from {before} to {now}"
                );
                assert!(
                    now.y > 0.0 && now.x.abs().max(now.z.abs()) < half,
                    "one of {count} at {now}"
                );
            }
        }
        // The last lot has too little floor to lie side by side.
        let places = Vec::from_iter(bodies.iter().map(|it| yard.at(*it)).filter(|_| count != 200));
        for (index, place) in places.iter().enumerate() {
            assert!(
                places[..index].iter().all(|other| other.distance(*place) > 0.45),
                "one of {count} at {place}"
            );
        }
    }
}

#[test]
fn a_platform_that_is_put_far_away_takes_nothing_along() {
    for offset in [Vec3::X * -50.0, Vec3::new(20.0, 30.0, 0.0), Vec3::Z * 5.0] {
        let mut yard = Yard::new();
        let raft = yard.mover([0.0, -0.1, 0.0], [4.0, 0.2, 4.0]);
        let (person, crate_) = (yard.person([0.0; 3]), yard.body([1.0, 0.25, 0.0], [0.5; 3], 20.0));
        yard.run(200).shift(raft, offset);
        assert_near(yard.run(20).at(person), [0.0, -1.1, 0.0], 0.1);
        assert_near(yard.at(crate_), [1.0, -0.3, 0.0], 0.1);
    }
}

#[test]
fn a_falling_body_rests_on_a_character_and_does_not_press_it_into_the_floor() {
    let mut yard = Yard::with_floor();
    let (person, slab) =
        (yard.person([0.0; 3]), yard.body([0.0, 9.0, 0.0], [2.0, 0.3, 2.0], 900.0));
    yard.edit(slab, |it: &mut RigidBody| it.damping = 0.0);
    assert!((0..120).all(|_| yard.run(1).at(person).y > -0.02));
}
