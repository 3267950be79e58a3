use glam::Vec3;
use riposte_assets::ShapeKind;
use riposte_physics::{Collider, ColliderShape};
use riposte_world::Entity;

use crate::yard::Yard;

const THROUGH: [&str; 2] = ["trigger_entered", "trigger_left"];

fn zone(yard: &mut Yard, at: [f32; 3], size: [f32; 3]) -> Entity {
    let zone = yard.block(at, size);
    yard.edit(zone, |it: &mut Collider| it.sensor = true)
}

#[test]
fn a_sensor_reports_what_passes_within_a_tick_and_not_what_is_teleported_past() {
    let mut yard = Yard::new();
    let (net, faller) =
        (zone(&mut yard, [0.0, -100.0, 0.0], [9.0, 0.01, 9.0]), yard.person([0.0; 3]));
    assert_eq!(yard.run(300).heard(net, faller), THROUGH);

    let hoop = zone(&mut yard, [0.0; 3], [4.0, 4.0, 0.05]);
    for start in (0..10_u8).map(|it| 3.0 + f32::from(it) * 0.07) {
        let shot = yard.shot([0.0, 0.0, start], Vec3::NEG_Z * 45.0);
        assert_eq!(yard.run(12).heard(hoop, shot), THROUGH);
        yard.shift(shot, Vec3::Z * 50.0);
        assert_eq!(yard.run(2).heard(hoop, shot), THROUGH);
        yard.world.despawn(shot);
    }
}

#[test]
fn a_mesh_sensor_holds_what_is_inside_it() {
    for (kind, mirror) in
        [(ShapeKind::Cylinder, 1.0), (ShapeKind::Sphere, -1.0), (ShapeKind::Box, 1.0)]
    {
        let mut yard = Yard::with_floor();
        let room = yard.solid(kind, ColliderShape::Mesh, [5.0, 1.0, 0.0], [6.0 * mirror, 6.0, 6.0]);
        yard.edit(room, |it: &mut Collider| it.sensor = true);
        let (person, ball) = (yard.person([0.0; 3]), yard.ball([5.0, 0.2, 1.0], 0.4, 1.0));
        yard.walk(person, Vec3::X * 5.0, 60);
        assert_eq!(yard.heard(room, person), THROUGH[..1]);
        yard.walk(person, Vec3::X * 5.0, 60);
        assert_eq!(yard.heard(room, person), THROUGH);
        assert_eq!(yard.heard(room, ball), THROUGH[..1]);
    }
}

#[test]
fn a_sensor_and_a_plain_collider_meet_when_either_moves() {
    for (moves_sensor, step) in [(true, 0.05), (false, 0.05), (true, 1.3), (false, 1.3)] {
        let mut yard = Yard::new();
        let floor = yard.block([0.0, -0.5, 0.0], [99.0, 1.0, 9.0]);
        let (gate, post) = (
            zone(&mut yard, [0.0, 0.9, 0.0], [0.1, 2.0, 1.0]),
            yard.block([2.0, 0.9, 0.0], [0.1, 2.0, 0.1]),
        );
        assert_eq!(yard.run(5).heard(gate, floor), [""; 0]);
        for _ in 0..60 {
            if moves_sensor {
                yard.shift(gate, Vec3::X * step)
            } else {
                yard.shift(post, Vec3::NEG_X * step)
            }
            yard.run(1);
        }
        assert_eq!(yard.heard(gate, post), THROUGH, "{moves_sensor} by {step}");
        assert_eq!(yard.heard(post, floor), [""; 0]);
    }
}
