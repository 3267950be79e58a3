//! Ways and places that the grid of samples alone misses. Each is tried at several turns, since it
//! matters where the samples fall.

use glam::{Quat, Vec3};
use riposte_assets::ShapeKind;
use riposte_navigation::LinkKinds;
use riposte_physics::{Character, ColliderShape};
use riposte_world::TICK_SECONDS;

use crate::site::Site;

fn turns() -> impl Iterator<Item = Quat> {
    (0..16_u8).map(|it| Quat::from_rotation_y(f32::from(it) * 0.41))
}

/// Thin walls round a floor whose middle is 3 m along X, before the turn.
fn pocket(width: f32, length: f32, turn: Quat) -> Site {
    let mut site = Site::with_floor(14.0);
    for side in [-1.0, 1.0] {
        site.block([3.0 + side * (width / 2.0 + 0.01), 0.0, 0.0], [0.02, 3.0, length]);
        site.block([3.0, 0.0, side * (length / 2.0 + 0.01)], [0.9, 3.0, 0.02]);
    }
    site.turn_all(turn);
    site
}

#[test]
fn a_pit_is_walked_across_exactly_if_a_character_spans_it() {
    for (width, spans) in [(0.77, true), (0.79, true), (0.9, false)] {
        for turn in turns() {
            let mut site = Site::with_floor(20.0);
            for side in [-1.0, 1.0] {
                site.block([side * (width / 2.0 + 1.0), 0.0, 0.0], [2.0, 1.5, 2.5]);
            }
            site.turn_all(turn);
            let [a, b] = [-1.4, 1.4].map(|x| turn * Vec3::new(x, 1.5, 0.0));
            assert_eq!([site.walks(a, b), site.walks(b, a)], [spans; 2], "{width} m, {turn}");
            // A brain would take a link for a drop, and wait to land.
            let route = site.route(a.into(), b.into(), LinkKinds::WALKED);
            assert!(!spans || route.corners.iter().all(|it| it.link.is_none()));
        }
    }
}

#[test]
fn a_small_boulder_is_climbed_exactly_if_one_pace_passes_its_steep_foot() {
    for (height, climbs) in [(0.36, true), (0.5, false)] {
        for turn in turns() {
            let mut site = Site::with_floor(14.0);
            site.solid(
                ShapeKind::Sphere,
                ColliderShape::Sphere,
                [3.0, height - 0.76, 0.0],
                [0.76; 3],
            );
            site.turn_all(turn);
            assert_eq!(
                site.walks(Vec3::ZERO, turn * Vec3::new(3.0, height, 0.0)),
                climbs,
                "{height} m, {turn}"
            );
        }
    }
}

#[test]
fn a_low_perch_can_be_walked_off() {
    for turn in turns() {
        let mut site = Site::with_floor(14.0);
        site.block([3.0, 0.0, 0.0], [0.1, 0.4, 0.1]);
        site.block([3.0, 0.0, 0.9], [3.0, 3.0, 1.0]);
        site.block([2.1, 0.0, 0.0], [1.0, 3.0, 3.0]);
        site.turn_all(turn);
        let (perch, floor) = (turn * Vec3::new(3.03, 0.4, -0.03), turn * Vec3::new(5.0, 0.0, -2.0));
        assert!(site.walks(perch, floor), "{turn}");
    }
}

#[test]
fn the_side_of_a_ramp_is_stepped_on_to_by_sliding_to_where_it_is_low_enough() {
    for turn in turns() {
        let mut site = Site::with_floor(12.0);
        site.solid(ShapeKind::Ramp, ColliderShape::Convex, [0.8, 1.0, 0.0], [1.6, 3.0, 4.0]);
        site.block([-1.5, 0.0, -0.1], [2.0, 2.0, 0.5]);
        site.turn_all(turn);
        let (wall, ramp) = (turn * Vec3::new(-1.5, 2.0, -0.1), turn * Vec3::new(0.8, 2.5, 0.0));
        assert!(site.walks(wall, ramp), "{turn}");
    }
}

#[test]
fn the_side_of_a_ramp_is_stepped_from_only_where_a_walker_that_strays_gets_up() {
    // At the first two turns, a sample lies where the roof is only just low enough.
    for turn in [2.3, 5.3].map(Quat::from_rotation_y).into_iter().chain(turns()) {
        for gap in [0.1, 0.3] {
            let mut site = Site::with_floor(12.0);
            site.solid(ShapeKind::Ramp, ColliderShape::Convex, [0.8, 0.0, 0.0], [1.6, 2.4, 4.6]);
            site.block([-1.5 - gap, 2.25, 0.0], [3.0, 0.15, 6.0]);
            site.turn_all(turn);
            let (foot, roof) = (turn * Vec3::new(0.8, 0.0, 4.0), turn * Vec3::new(-1.5, 2.4, 2.0));
            assert!(site.walks(foot, roof), "{gap} m, {turn}");
        }
    }
}

#[test]
fn a_shaft_that_just_holds_a_character_has_a_floor() {
    for turn in turns() {
        let mut site = pocket(0.81, 0.81, turn);
        let middle = turn * Vec3::X * 3.0;
        assert!(site.baked().paths().ground(middle).unwrap().distance(middle) < 0.1, "{turn}");
    }
}

#[test]
fn all_of_a_pocket_between_walls_belongs_to_that_pocket() {
    for length in [0.84, 1.3, 1.6] {
        for turn in turns() {
            let mut site = pocket(0.84, length, turn);
            let [a, b] =
                [-1.0, 1.0].map(|side| turn * Vec3::new(3.0, 0.0, side * (length / 2.0 - 0.41)));
            assert!(site.walks(a, b), "{length} m, {turn}");
            assert!(!site.walks(a, Vec3::ZERO) && !site.walks(b, Vec3::ZERO), "{length} m, {turn}");
        }
    }
}

#[test]
fn a_character_that_brushes_along_a_ledge_is_not_lifted_on_to_it() {
    let mut site = Site::with_floor(30.0);
    site.block([0.0, 0.0, 2.0], [28.0, 0.35, 4.0]);
    let walker = site.ghost(Vec3::new(-5.0, 0.0, -0.45));
    site.edit(walker, |it: &mut Character| (it.radius, it.step_height) = (0.43, 0.28));
    site.sync();
    for _ in 0..100 {
        site.physics.move_character(walker, Vec3::new(3.0, 0.0, 0.06) * TICK_SECONDS).unwrap();
        site.step();
        assert!(site.at(walker).y < 0.01 && site.physics.is_grounded(walker) == Some(true));
    }
    assert!(site.at(walker).x > -0.5);
}
