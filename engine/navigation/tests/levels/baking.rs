use glam::{Quat, Vec3};
use riposte_assets::ShapeKind;
use riposte_navigation::{LinkKinds, Navmesh};
use riposte_physics::{Character, Collider, ColliderShape};

use crate::site::Site;

/// A wall across the whole floor, with a gap at `x`.
fn wall_with_gap(site: &mut Site, x: f32, width: f32, thickness: f32) {
    for side in [-1.0, 1.0] {
        site.block([x + side * (width / 2.0 + 10.0), 0.0, 0.0], [20.0, 4.0, thickness]);
    }
}

#[test]
fn a_gap_is_a_way_exactly_if_a_character_fits_it() {
    let mut random = fastrand::Rng::with_seed(0);
    for (width, fits) in [(0.7, false), (0.76, false), (0.81, true), (0.9, true), (1.1, true)] {
        for round in 0..24 {
            let (mut site, turn) = (
                Site::with_floor(14.0),
                Quat::from_rotation_y(if round < 6 { 0.0 } else { random.f32() * 6.3 }),
            );
            let x = random.f32() * 2.0;
            wall_with_gap(&mut site, x, width, [0.02, 0.3, 5.0][round % 3]);
            site.turn_all(turn);
            assert_eq!(
                site.walks(turn * Vec3::new(-2.0, 0.0, -5.0), turn * Vec3::new(3.0, 0.0, 5.0)),
                fits,
                "{width} m at {x}, round {round}"
            );
        }
    }
}

#[test]
fn stairs_steps_and_slopes_are_ways_exactly_if_a_character_climbs_them() {
    use ShapeKind::{Box, Ramp, Stairs};
    let flights = [(0.18, 0.28), (0.2, 0.15), (0.25, 0.25), (0.33, 0.6), (0.34, 0.3)]
        .map(|(rise, tread)| (Stairs, 8.0 * rise, 8.0 * tread, true));
    let others = [
        (Stairs, 3.2, 4.0, false),
        (Box, 0.34, 1.0, true),
        (Box, 0.37, 1.0, false),
        (Ramp, 2.3, 2.0, true),
        (Ramp, 2.5, 2.0, false),
    ];
    for (kind, height, length, climbs) in flights.into_iter().chain(others) {
        for (yaw, width, has_walls) in [(0.0, 3.0, false), (0.6, 1.0, false), (2.1, 0.9, true)] {
            let (mut site, turn) = (Site::with_floor(20.0), Quat::from_rotation_y(yaw));
            site.solid(
                kind,
                ColliderShape::Mesh,
                [0.0, 0.0, length / 2.0],
                [width, height, length],
            );
            site.block([0.0, 0.0, -2.0], [4.0, height, 4.0]);
            for x in [-0.55, 0.55].into_iter().filter(|_| has_walls) {
                site.block([x, 0.0, length / 2.0], [0.2, 7.0, length]);
            }
            site.turn_all(turn);
            assert_eq!(
                site.walks(turn * Vec3::new(2.0, 0.0, 8.0), turn * Vec3::new(0.0, height, -2.0)),
                climbs,
                "{kind:?} of {height} in {length}, {width} wide"
            );
        }
    }
}

#[test]
fn there_is_no_ground_inside_a_solid() {
    for (fit, mirror) in [
        (ColliderShape::Bounds, 1.0),
        (ColliderShape::Convex, 1.0),
        (ColliderShape::Mesh, 1.0),
        (ColliderShape::Mesh, -1.0),
    ] {
        for (kind, foot) in
            [(ShapeKind::Box, 0.0), (ShapeKind::Cylinder, -0.5), (ShapeKind::Sphere, -4.0)]
        {
            let mut site = Site::with_floor(20.0);
            site.solid(kind, fit, [0.0, foot, 0.0], [12.0 * mirror, 9.0, 12.0]);
            assert_eq!(
                site.baked().paths().find(Vec3::NEG_X, Vec3::X),
                None,
                "{kind:?} as {fit:?}"
            );
            assert!(site.walks(Vec3::X * -8.0, Vec3::X * 8.0));
        }
    }
}

#[test]
fn a_point_by_the_edge_of_a_floor_belongs_to_that_floor() {
    let mut site = Site::with_floor(30.0);
    site.block([0.0, 2.0, -5.0], [12.0, 0.2, 10.0]);
    for z in [-1.0, -0.3, 0.0, 0.2] {
        for height in [0.0, 2.2] {
            let way = site
                .baked()
                .paths()
                .find(Vec3::new(0.0, height, -7.0), Vec3::new(3.0, height, z))
                .unwrap();
            assert!(way.len() == 1 && (way[0].y - height).abs() < 0.01, "{way:?}");
        }
    }
}

#[test]
fn each_walker_has_its_own_size_and_layers() {
    let mut site = Site::with_floor(14.0);
    wall_with_gap(&mut site, 0.0, 0.6, 0.3);
    let curtain = site.block([0.0, 0.0, 3.0], [30.0, 4.0, 0.1]);
    site.edit(curtain, |it: &mut Collider| it.layer = "curtain".into());
    for (radius, ignores, passes) in
        [(0.25, "curtain", true), (0.25, "other", false), (0.4, "curtain", false)]
    {
        let walker = site.add(Vec3::Z * -3.0, |it: &mut Character| {
            (it.radius, it.ignores) = (radius, vec![ignores.into()])
        });
        site.baked();
        let profile = site.navigation.profile(&site.world, &site.physics, Some(walker)).unwrap();
        let paths = site.navigation.prepare(&site.world, &site.physics, profile).unwrap();
        assert_eq!(paths.find(Vec3::Z * -3.0, Vec3::Z * 5.0).is_some(), passes);
    }
}

#[test]
fn a_road_of_three_kilometres_is_one_straight_line_and_too_much_ground_is_refused() {
    let mut site = Site::new();
    let road = site.block([0.0, -1.0, 0.0], [3000.0, 1.0, 6.0]);
    site.add(Vec3::ZERO, |it: &mut Navmesh| it.size = Vec3::splat(9000.0));
    assert_eq!(
        site.baked().route([-1490.0, 0.0, -2.0], [1490.0, 0.0, 2.0], LinkKinds::NONE).corners.len(),
        1
    );
    site.world.despawn(road);
    site.block([0.0, -1.0, 0.0], [8000.0, 1.0, 8000.0]);
    site.sync();
    let error = site.navigation.update(&site.world, &mut site.physics).unwrap_err();
    assert!(error.to_string().contains("a square of 2147 m"), "{error}");
}

#[test]
fn a_sunken_ball_is_climbed_exactly_if_a_character_climbs_it() {
    // Where a capsule first meets them, they slope by 46 and by 57 degrees.
    for (height, climbs) in [(0.73, true), (1.1, false)] {
        let mut site = Site::with_floor(14.0);
        site.solid(ShapeKind::Sphere, ColliderShape::Sphere, [0.0, height - 4.0, 0.0], [4.0; 3]);
        assert_eq!(site.walks(Vec3::new(5.0, 0.0, 1.0), Vec3::Y * height), climbs, "{height}");
    }
}

#[test]
fn a_tread_that_is_too_narrow_for_samples_is_still_a_way_along_itself() {
    for yaw in (0..12).map(|it| it as f32 * 0.13) {
        let (mut site, turn) = (Site::with_floor(20.0), Quat::from_rotation_y(yaw));
        site.solid(ShapeKind::Stairs, ColliderShape::Mesh, [0.0; 3], [3.0, 2.9, 4.2]);
        site.turn_all(turn);
        let [from, to] = [-1.1, 1.1].map(|x| turn * Vec3::new(x, 1.45, 0.47));
        assert!(site.walks(from, to) && site.walks(to, from), "{yaw}");
    }
}
