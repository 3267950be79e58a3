use glam::{Quat, Vec3};
use riposte_assets::ShapeKind;
use riposte_physics::{Character, ColliderShape};
use riposte_world::TICK_SECONDS;

use crate::yard::{Yard, assert_near};

#[test]
fn characters_on_one_spot_part_at_a_bounded_speed_and_stay_in_their_room() {
    for (count, half, farthest) in
        [(2, 50.0, 0.5), (5, 50.0, 1.5), (100, 50.0, 9.0), (30, 3.0, 4.0)]
    {
        let mut yard = Yard::new();
        yard.solid(ShapeKind::Plane, ColliderShape::Mesh, [0.0; 3], [200.0; 3]);
        for side in [-half, half] {
            yard.block([side, 2.0, 0.0], [0.05, 4.0, 200.0]);
            yard.block([0.0, 2.0, side], [200.0, 4.0, 0.05]);
        }
        let all = Vec::from_iter((0..count).map(|_| yard.person([0.0; 3])));
        let mut places = vec![Vec3::ZERO; count];
        for _ in 0..300 {
            yard.run(1);
            for (now, before) in all.iter().map(|it| yard.at(*it)).zip(&mut places) {
                assert!(
                    now.distance(*before) < 4.1 * TICK_SECONDS && now.y.abs() < 0.01,
                    "{before} to {now}"
                );
                assert!(
                    now.length() < farthest && now.abs().max_element() < half - 0.35,
                    "one of {count} at {now}"
                );
                *before = now;
            }
        }
        for (index, place) in places.iter().enumerate() {
            assert!(
                places[..index].iter().all(|other| other.distance(*place) > 0.75),
                "one of {count} at {place}"
            );
        }
    }
}

#[test]
fn the_lighter_of_two_characters_gives_way() {
    let mut yard = Yard::with_floor();
    let (giant, child) = (yard.person([0.0; 3]), yard.person([0.1, 0.0, 0.0]));
    yard.edit(giant, |it: &mut Character| it.mass = 8000.0);
    assert_near(yard.run(60).at(giant), [0.0; 3], 0.06);
    assert_near(yard.at(child), [0.78, 0.0, 0.0], 0.06);
}

#[test]
fn a_character_inside_a_solid_comes_out_on_the_floor() {
    for (at, size) in [
        ([0.0, 2.0, 0.0], [8.0, 4.0, 8.0]),
        ([0.1, 1.0, 0.0], [0.3, 2.0, 5.0]),
        ([0.0, 1.9, 0.0], [3.0, 0.5, 3.0]),
    ] {
        let mut yard = Yard::new();
        yard.solid(ShapeKind::Plane, ColliderShape::Mesh, [0.0; 3], [50.0; 3]);
        yard.block(at, size);
        let person = yard.person([0.0; 3]);
        assert!((0..90).all(|_| yard.run(1).at(person).y > -0.02));
        let outside = (yard.at(person) - Vec3::from(at)).abs() - Vec3::from(size) / 2.0;
        assert!(
            outside.x.max(outside.z) > 0.1 && yard.at(person).y < 0.01,
            "at {} by {size:?}",
            yard.at(person)
        );
    }
}

#[test]
fn a_pebble_moves_no_one_and_is_not_trodden_through_the_floor() {
    for speed in [5.0, 20.0, 40.0] {
        let mut yard = Yard::with_floor();
        let person = yard.person([0.0; 3]);
        yard.shot([0.0, 1.2, 1.3], Vec3::NEG_Z * speed);
        assert_near(yard.run(40).at(person), [0.0; 3], 1e-3);
    }
    let mut yard = Yard::new();
    yard.solid(ShapeKind::Plane, ColliderShape::Mesh, [0.0; 3], [90.0; 3]);
    let person = yard.person([0.0; 3]);
    let pebbles = [1.0, 2.0, 3.0].map(|x| yard.body([x, 0.05, 0.02 * x], [0.1; 3], 0.1));
    assert_near(yard.walk(person, Vec3::X * 2.0, 120), [4.0, 0.0, 0.0], 0.01);
    assert!(pebbles.iter().all(|it| yard.at(*it).y > 0.03));
}

#[test]
fn any_ceiling_ends_a_jump() {
    for degrees in [0.0_f32, 10.0, 25.0, 45.0, 60.0] {
        let mut yard = Yard::with_floor();
        let (ceiling, person) =
            (yard.block([0.0, 2.0 + degrees / 60.0, 0.0], [8.0, 0.2, 8.0]), yard.person([0.0; 3]));
        yard.turn(ceiling, Quat::from_rotation_z(degrees.to_radians()));
        yard.run(3).physics.jump(person, 7.0).unwrap();
        let ticks =
            (0..99).take_while(|_| yard.run(1).physics.is_grounded(person) == Some(false)).count();
        assert!(ticks < 25, "{ticks} ticks under {degrees} degrees");
        assert_near(yard.at(person), [0.0; 3], 0.02);
    }
}

#[test]
fn a_platform_passes_on_its_turn_and_its_speed() {
    let mut yard = Yard::new();
    let (disc, person) =
        (yard.mover([0.0, -0.1, 0.0], [10.0, 0.2, 10.0]), yard.person([3.0, 0.0, 0.0]));
    yard.run(5);
    for _ in 0..60 {
        yard.turn(disc, Quat::from_rotation_y(1.5_f32.to_radians()));
        yard.run(1);
    }
    assert_near(yard.at(person), [0.0, 0.0, -3.0], 0.02);
    assert_near(yard.world.transform(person).rotation * Vec3::Z, [1.0, 0.0, 0.0], 0.01);

    for velocity in [Vec3::X * 4.0, Vec3::new(0.0, 3.0, 2.0), Vec3::NEG_Y * 2.0] {
        let mut highest = 0.0_f32;
        for tick in 0..80 {
            yard.shift(disc, velocity * TICK_SECONDS);
            if tick == 20 {
                yard.physics.jump(person, 7.0).unwrap();
            }
            highest = highest.max((yard.run(1).at(person) - yard.at(disc)).y - 0.1);
        }
        assert_near(yard.at(person) - yard.at(disc), [0.0, 0.1, -3.0], 0.1);
        assert!((highest - 1.2).abs() < 0.1, "{highest} m high at {velocity}");
    }
}

#[test]
fn a_mover_pushes_a_character_but_not_through_a_wall_or_a_floor() {
    let mut yard = Yard::with_floor();
    let (door, person) = (yard.mover([-3.0, 1.0, 0.0], [0.1, 2.0, 4.0]), yard.person([0.0; 3]));
    yard.block([9.0, 1.0, 0.0], [0.05, 2.0, 20.0]);
    for _ in 0..15 {
        yard.run(1).shift(door, Vec3::X * 0.7);
        assert!(yard.run(1).at(person).x > yard.at(door).x + 0.4);
    }
    for _ in 0..100 {
        yard.shift(door, Vec3::X * 0.03);
        assert!(yard.run(1).at(person).x < 8.62);
    }
    let press = yard.mover((yard.at(person) + Vec3::Y * 3.0).into(), [2.0, 1.0, 2.0]);
    for _ in 0..125 {
        yard.shift(press, Vec3::NEG_Y * 0.02);
        assert!(yard.run(1).at(person).y > -0.02 && yard.at(person).x < 8.62);
    }
}

#[test]
fn a_wall_scrapes_a_character_off_a_raft() {
    let mut yard = Yard::new();
    let (raft, person) = (yard.mover([0.0, -0.1, 0.0], [20.0, 0.2, 4.0]), yard.person([0.0; 3]));
    yard.block([3.0, 1.2, 0.0], [0.05, 2.0, 9.0]);
    for _ in 0..12 {
        yard.shift(raft, Vec3::X * 0.6);
        yard.run(1);
    }
    assert_near(yard.at(person), [2.575, 0.0, 0.0], 0.02);
}

#[test]
fn one_who_lies_blocks_neither_walkers_nor_high_rays() {
    let mut yard = Yard::with_floor();
    let (dead, walker) = (yard.person([0.0; 3]), yard.person([-2.0, 0.0, 0.0]));
    yard.sync();
    for _ in 0..120 {
        yard.physics.lay_down(dead).unwrap();
        yard.walk(walker, Vec3::X * 2.0, 1);
    }
    assert_near(yard.at(walker), [2.0, 0.0, 0.0], 0.04);
    assert_near(yard.at(dead), [0.0; 3], 0.01);
    let is_hit = |yard: &Yard, height| yard.ray(Vec3::new(0.0, height, 5.0), Vec3::NEG_Z).is_some();
    assert_eq!([0.2, 1.5].map(|it| is_hit(&yard, it)), [true, false]);
    assert!(is_hit(yard.run(2), 1.5));
}
