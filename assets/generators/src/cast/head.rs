//! Faces, hair and beards. Places are from the middle of the head.

use glam::Vec3;

use super::figure::Figure;
use crate::kit::{Solid, ball, block, circle, column, ease, loft, palette::*, tube};

const MIDDLE: [f32; 3] = [0.0, 1.69, 0.01];

impl Figure<'_> {
    pub(super) fn on_head(&mut self, paint: Paint, solid: Solid) {
        self.add(&[("head", 0.0)], paint, solid.at(MIDDLE));
    }

    pub(super) fn pair_on_head(&mut self, paint: Paint, solid: Solid) {
        self.pair(&[("head", 0.0)], paint, solid.at(MIDDLE));
    }

    /// `frown` tips the brows inwards, `smile` lifts the mouth's corners, and `nose` is a factor.
    pub(super) fn face(&mut self, brows: Paint, frown: f32, smile: f32, nose: f32) {
        let skull = [
            [0.09, 0.09, -0.265, 0.04],
            [0.19, 0.185, -0.23, 0.025],
            [0.255, 0.24, -0.14, 0.01],
            [0.275, 0.255, -0.03, 0.0],
            [0.27, 0.252, 0.1, 0.0],
            [0.215, 0.2, 0.21, 0.0],
            [0.1, 0.1, 0.26, 0.0],
        ];
        self.on_head(self.skin, column(&skull));
        self.pair_on_head(self.skin, ball([0.04, 0.068, 0.052]).yaw(-0.5).at([0.28, -0.04, 0.0]));
        self.on_head(
            self.skin.toned(-0.6),
            ball([0.045 * nose, 0.04 * nose, 0.05 * nose]).at([0.0, -0.07, 0.255]),
        );
        self.pair_on_head(INK, ball([0.033, 0.049, 0.02]).yaw(0.25).at([0.112, -0.01, 0.242]));
        self.pair_on_head(CREAM, ball([0.01, 0.012, 0.008]).at([0.124, 0.01, 0.256]));
        self.pair_on_head(
            brows,
            block([0.115, 0.036, 0.04]).roll(frown).yaw(0.28).at([0.115, 0.078, 0.243]),
        );
        let mouth = [-1.0f32, -0.5, 0.0, 0.5, 1.0].map(|it| {
            [
                it * 0.06,
                -0.155 + it * it * smile * 0.022,
                0.238 - it * it * 0.006 * (1.0 - smile),
                0.012 - it * it * 0.004,
            ]
        });
        self.on_head(CHESTNUT, tube(&mouth));
    }

    /// Hair or cloth that hugs the skull, down to one height at the brow and another at the nape.
    pub(super) fn cap(&mut self, paint: Paint, brow: f32, nape: f32, thickness: f32) {
        let ring = |(radius, rise): (f32, f32)| {
            let point = |way: Vec3| {
                let edge = nape + (brow - nape) * ease(-0.6, 0.6, way.z);
                let y = if rise > 0.5 {
                    0.16 + (0.1 + thickness) * (rise * 2.0 - 1.0)
                } else {
                    edge + (0.16 - edge) * rise * 2.0
                };
                (way * Vec3::new(0.275 + thickness, 0.0, 0.257 + thickness) * radius).with_y(y)
            };
            circle(14, 0.07).map(point).collect()
        };
        let rings = [
            (0.8, 0.0),
            (1.0, 0.03),
            (1.01, 0.3),
            (0.96, 0.5),
            (0.8, 0.76),
            (0.52, 0.94),
            (0.15, 1.0),
        ];
        self.on_head(paint, loft(rings.map(ring)));
    }

    /// A tuft that swells from its root and comes to a point.
    pub(super) fn lock(&mut self, paint: Paint, root: [f32; 3], tip: [f32; 3], radius: f32) {
        let (root, tip) = (Vec3::from(root), Vec3::from(tip));
        let bow = root.midpoint(tip).normalize() * root.distance(tip) * 0.7;
        let point = |(along, swell): (f32, f32)| {
            (root.lerp(tip, along) + bow * along * (1.0 - along)).extend(radius * swell).to_array()
        };
        self.on_head(paint, tube(&[(0.0, 0.6), (0.3, 1.0), (0.65, 0.78), (1.0, 0.1)].map(point)));
    }

    pub(super) fn moustache(&mut self, paint: Paint, curl: f32) {
        let path = [
            [0.0, -0.11, 0.265, 0.025],
            [0.07, -0.125, 0.265, 0.04],
            [0.14, -0.13 + curl * 0.3, 0.245, 0.028],
            [0.2, -0.14 + curl, 0.22, 0.005],
        ];
        self.pair_on_head(paint, tube(&path));
    }

    pub(super) fn beard(&mut self, paint: Paint, length: f32) {
        let sections = [
            [0.04, 0.03, -0.26 - length, 0.21],
            [0.15, 0.1, -0.25 - length * 0.6, 0.17],
            [0.24, 0.17, -0.23, 0.1],
            [0.262, 0.185, -0.175, 0.075],
        ];
        self.on_head(paint, column(&sections));
        self.pair_on_head(paint, ball([0.045, 0.13, 0.075]).roll(-0.2).at([0.24, -0.11, 0.09]));
        self.moustache(paint, -0.04);
    }
}
