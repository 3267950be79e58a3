use glam::Vec3;
use riposte_physics::{BodyKind, Joint, RigidBody};
use riposte_world::{Entity, Transform};

use crate::site::Site;

/// A long wall with a gap, and a leaf that shuts it.
fn shut_in() -> (Site, Entity) {
    let mut site = Site::with_floor(100.0);
    for side in [-1.0, 1.0] {
        site.block([5.0 + side * 31.0, 0.0, 5.0], [60.0, 4.0, 0.3]);
    }
    let leaf = site.block([5.0, 0.01, 5.0], [1.9, 2.5, 0.2]);
    (site, leaf)
}

fn is_open(site: &Site) -> bool {
    site.paths().find(Vec3::new(5.0, 0.0, 0.0), Vec3::new(5.0, 0.0, 12.0)).is_some()
}

#[test]
fn a_sliding_door_opens_and_shuts_the_way_and_only_its_tile_is_baked() {
    for is_body in [true, false] {
        let (mut site, door) = shut_in();
        if is_body {
            site.edit(door, |it: &mut RigidBody| it.kind = BodyKind::Kinematic);
        }
        assert!(!is_open(site.run(2)));
        for (step, ends_open) in [(0.1, true), (-0.1, false)] {
            for _ in 0..30 {
                site.edit(door, |it: &mut Transform| it.position.y += step);
                assert_eq!(site.run(1).navigation.stale_tiles(), 0);
            }
            assert_eq!(is_open(site.run(8)), ends_open);
        }
    }
}

#[test]
fn a_locked_door_shuts_the_way_and_one_that_swings_does_not() {
    let (mut site, door) = shut_in();
    site.edit(door, |_: &mut RigidBody| {});
    site.edit(door, |it: &mut Joint| (it.anchor, it.limited) = (Vec3::X * -0.5, true));
    assert!(!is_open(site.run(30)));
    site.edit(door, |it: &mut Joint| it.max = 90.0);
    assert!(is_open(site.run(3)));
}

#[test]
fn a_wall_that_falls_is_walked_over() {
    let (mut site, wall) = shut_in();
    site.edit(wall, |it: &mut RigidBody| it.mass = 900.0);
    assert!(!is_open(site.run(30)));
    site.physics.set_spin(wall, Vec3::X * 3.0).unwrap();
    site.run(300);
    assert!((site.paths().ground(site.at(wall)).unwrap().y - 0.2).abs() < 0.02);
    assert!(site.walks(Vec3::new(5.0, 0.0, 0.0), Vec3::new(5.0, 0.0, 12.0)));
}

#[test]
fn a_large_change_is_spread_over_ticks_and_ends_as_a_whole_bake_does() {
    let (mut site, _) = shut_in();
    site.run(1).block([0.0, 0.0, -20.0], [90.0, 0.8, 3.0]);
    let waiting = site.sync().run(1).navigation.stale_tiles();
    assert!(waiting > 8, "{waiting}");
    assert_eq!(site.run(1).navigation.stale_tiles(), waiting - 2);
    let whole = riposte_navigation::Navigation::preview(&site.run(20).world).unwrap().unwrap();
    let [followed, fresh] = [site.paths(), &whole].map(|paths| {
        let mut all = Vec::from_iter(
            paths
                .outlines()
                .map(|it| format!("{it:?}"))
                .chain(paths.links().map(|it| format!("{it:?}"))),
        );
        all.sort();
        all
    });
    assert!(followed == fresh);
}
