//! Boats. They float at y = 0, with the bow towards +Z.

use glam::Vec3;

use crate::kit::{palette::*, *};

/// A level outline round a hull, which rises towards its ends.
fn waterline([beam, length]: [f32; 2], y: f32) -> Vec<Vec3> {
    let point = |way: Vec3| {
        let taper = 1.0 - 0.55 * way.z.max(0.0).powi(2);
        Vec3::new(way.x * beam * taper, y * (1.0 + 0.45 * way.z * way.z), way.z.max(-0.88) * length)
    };
    circle(18, 0.0).map(point).collect()
}

fn hull(it: &mut Model, paint: Paint, [beam, height, length]: [f32; 3]) {
    let line =
        |share: f32, y: f32| waterline([beam * share, length - beam * (1.0 - share)], y * height);
    it.add(
        paint,
        loft([line(0.45, -0.5), line(0.85, 0.1), line(1.0, 0.95), line(0.9, 0.95), line(0.8, 0.3)]),
    );
    it.add(WOOD, loft([line(0.8, 0.2), line(0.84, 0.45)]));
    it.add(
        CREAM,
        loft([line(0.9, 0.5), line(0.96, 0.5), line(0.985, 0.66), line(0.9, 0.66), line(0.9, 0.5)]),
    );
    it.add(
        TIMBER,
        loft([
            line(0.87, 0.93),
            line(1.05, 0.93),
            line(1.05, 1.05),
            line(0.87, 1.05),
            line(0.87, 0.93),
        ]),
    );
}

pub(super) fn skiff(it: &mut Model) {
    hull(it, TEAL, [0.75, 0.42, 1.7]);
    for z in [-0.7, 0.3] {
        it.add(WOOD.toned(1.5), block([1.25, 0.06, 0.28]).at([0.0, 0.34, z]));
    }
    it.pair(
        WOOD,
        tube(&[[0.2, 0.42, 0.7, 0.03], [0.45, 0.55, -1.2, 0.03], [0.5, 0.58, -1.6, 0.08]]),
    );
}

/// A triangle of cloth, with the wind in it.
fn sail(it: &mut Model, paint: Paint, corners: [[f32; 3]; 3]) {
    let [tack, clew, head] = corners.map(Vec3::from);
    let row = |up: f32| {
        let point = |along: f32, side: f32| {
            let belly = along * (1.0 - along) * (1.0 - up) * (1.0 + 4.0 * up);
            tack.lerp(clew, along).lerp(head, up) + Vec3::X * (belly * 1.3 + side)
        };
        let steps = [0.0, 0.25, 0.5, 0.75, 1.0];
        steps
            .iter()
            .map(|&it| point(it, 0.015))
            .chain(steps.iter().rev().map(|&it| point(it, -0.015)))
            .collect()
    };
    it.add(paint, loft([0.0, 0.25, 0.5, 0.75, 0.98].map(row)));
}

pub(super) fn sloop(it: &mut Model) {
    hull(it, RED.named("hull"), [1.35, 0.85, 3.4]);
    it.add(WOOD, tube(&[[0.0, 0.3, 0.6, 0.11], [0.0, 7.0, 0.6, 0.06]]));
    it.add(WOOD, tube(&[[0.0, 1.7, 0.6, 0.07], [0.0, 1.8, -3.0, 0.05]]));
    it.add(WOOD, tube(&[[0.0, 1.15, 2.8, 0.08], [0.0, 1.55, 4.5, 0.04]]));
    sail(it, CREAM.named("sail"), [[0.0, 1.8, 0.5], [0.0, 1.9, -2.9], [0.0, 6.6, 0.5]]);
    sail(it, OCHRE, [[0.0, 1.65, 4.3], [0.1, 1.7, 1.1], [0.0, 6.2, 0.75]]);
    it.pair(TIMBER, beam([1.3, 0.85, 0.0], [0.0, 6.0, 0.6], 0.03));
    it.add(RED, slab(&[[0.0, 0.0], [1.0, 0.15], [0.0, 0.35]], 0.02).yaw(1.57).at([0.0, 6.65, 0.6]));
    it.add(CREAM, block([1.2, 0.75, 1.2]).at([0.0, 0.8, -1.5]));
    it.add(TEAL, block([1.4, 0.1, 1.4]).at([0.0, 1.2, -1.5]));
}
