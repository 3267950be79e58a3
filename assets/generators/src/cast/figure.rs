//! A body under construction, and the limbs and clothes that the whole cast shares.

use glam::Vec3;

use super::{SIDES, Skeleton};
use crate::kit::{Model, Solid, Weights, ball, block, column, hoop, palette::*, tube};

/// The joints that move a solid, upwards, each with the height at which it alone does.
pub(super) type Chain<'a> = &'a [(&'a str, f32)];

pub(super) const TRUNK: Chain = &[("hips", 0.96), ("spine", 1.1), ("chest", 1.24)];
pub(super) const CHEST: Chain = &[("chest", 0.0)];
pub(super) const ARM: Chain = &[("forearm.L", 1.03), ("upper_arm.L", 1.13)];
const LEG: Chain = &[("foot.L", 0.14), ("shin.L", 0.22), ("shin.L", 0.42), ("thigh.L", 0.54)];

pub(super) struct Figure<'a> {
    pub(super) model: Model,
    pub(super) skeleton: &'a Skeleton,
    pub(super) skin: Paint,
    /// A factor on the trunk's width and depth.
    pub(super) girth: f32,
}

impl Figure<'_> {
    fn add_on_side(&mut self, chain: Chain, suffix: &str, paint: Paint, solid: Solid) {
        let joints =
            Vec::from_iter(chain.iter().map(|it| self.skeleton.joint(&it.0.replace(".L", suffix))));
        let weights = |point: Vec3| -> Weights {
            match chain.partition_point(|it| it.1 <= point.y) {
                0 => ([joints[0], 0], 0.0),
                above if above == chain.len() || joints[above] == joints[above - 1] => {
                    ([joints[above - 1], 0], 0.0)
                }
                above => {
                    let (from, to) = (chain[above - 1].1, chain[above].1);
                    ([joints[above - 1], joints[above]], (point.y - from) / (to - from))
                }
            }
        };
        self.model.add_skinned(paint, solid, |point| Some(weights(point)));
    }

    pub(super) fn add(&mut self, chain: Chain, paint: Paint, solid: Solid) {
        self.add_on_side(chain, ".L", paint, solid);
    }

    /// Adds a solid on the left, and its twin on the right.
    pub(super) fn pair(&mut self, chain: Chain, paint: Paint, solid: Solid) {
        for (suffix, sign) in SIDES {
            self.add_on_side(chain, suffix, paint, solid.clone().scaled([sign, 1.0, 1.0]));
        }
    }

    /// Adds what is made for a trunk of the usual girth, which shows most at the belly.
    pub(super) fn wear(&mut self, paint: Paint, solid: Solid) {
        let girth = self.girth;
        let swell = |y: f32| 1.0 + (girth - 1.0) * crate::kit::ease(1.5, 1.05, y);
        self.add(
            TRUNK,
            paint,
            solid.bent(|it| it * Vec3::new(swell(it.y).sqrt(), 1.0, swell(it.y))),
        );
    }

    pub(super) fn torso(&mut self, paint: Paint) {
        let sections = [
            [0.2, 0.16, 0.8, 0.0],
            [0.22, 0.175, 0.96, 0.0],
            [0.225, 0.185, 1.1, 0.005],
            [0.245, 0.195, 1.25, 0.01],
            [0.23, 0.165, 1.37, 0.0],
            [0.12, 0.1, 1.44, 0.0],
        ];
        self.wear(paint, column(&sections));
    }

    /// Hangs from the waist to a height. Its hem follows the thighs.
    pub(super) fn skirt(&mut self, paint: Paint, trim: Paint, hem: f32) {
        let flare = (0.98 - hem) * 0.24;
        let ring = |wider: f32, y: f32| [0.225 + wider, 0.18 + wider, y, 0.0];
        let cloth = column(&[
            ring(flare, hem + 0.02),
            ring(flare * 0.65, hem / 2.0 + 0.49),
            ring(0.0, 0.98),
        ]);
        let edge = column(&[ring(flare + 0.015, hem), ring(flare + 0.005, hem + 0.055)]);
        let [hips, left, right] = ["hips", "thigh.L", "thigh.R"].map(|it| self.skeleton.joint(it));
        let weights = |point: Vec3| {
            let share =
                ((0.92 - point.y) * 3.5).clamp(0.0, 0.8) * (0.5 + point.x.abs() * 3.0).min(1.0);
            Some(([hips, if point.x > 0.0 { left } else { right }], share))
        };
        for (paint, solid) in [(paint, cloth), (trim, edge)] {
            self.model.add_skinned(
                paint,
                solid.scaled([self.girth.sqrt(), 1.0, self.girth]),
                weights,
            );
        }
    }

    pub(super) fn belt(&mut self, paint: Paint) {
        let sections = [
            [0.235, 0.19, 0.915, 0.0],
            [0.245, 0.2, 0.93, 0.0],
            [0.242, 0.2, 1.01, 0.0],
            [0.23, 0.19, 1.025, 0.0],
        ];
        self.wear(paint, column(&sections));
        self.wear(BRASS, block([0.15, 0.135, 0.04]).at([0.0, 0.97, 0.2]));
        self.wear(paint, block([0.08, 0.07, 0.03]).at([0.0, 0.97, 0.21]));
    }

    /// A strap from the right shoulder to the left hip.
    pub(super) fn baldric(&mut self, paint: Paint) {
        let band = column(&[[0.305, 0.212, -0.035, 0.005], [0.305, 0.212, 0.035, 0.005]]);
        self.wear(paint, band.roll(-0.72).at([0.01, 1.21, 0.0]));
        self.wear(BRASS, block([0.07, 0.1, 0.03]).roll(-0.72).at([0.0, 1.22, 0.215]));
    }

    pub(super) fn buttons(&mut self, across: f32) {
        for (x, y) in [1.09, 1.18, 1.27].into_iter().flat_map(|y| [(across, y), (-across, y)]) {
            self.wear(BRASS, ball([0.024, 0.024, 0.018]).at([x, y, 0.19 + (y - 1.09) * 0.08]));
        }
    }

    pub(super) fn collar(&mut self, paint: Paint) {
        self.add(
            CHEST,
            paint,
            hoop(0.16, 0.068).scaled([1.1, 1.0, 1.0]).pitch(0.2).at([0.0, 1.41, 0.015]),
        );
    }

    /// Sleeves that end at a height in a cuff, and hands that can hold a hilt.
    pub(super) fn arms(&mut self, sleeve: Paint, end: f32, cuff: Paint, hand: Paint) {
        let limb = |radius: f32, heights: &[f32]| {
            let path = heights
                .iter()
                .map(|&y| [0.29 - (y - 0.85) * 0.05, y, 0.0, radius + (y - 0.85) * 0.04]);
            tube(&Vec::from_iter(path))
        };
        self.pair(ARM, self.skin, limb(0.064, &[0.83, 1.02, 1.08, 1.14, 1.3]));
        let heights = Vec::from_iter(
            [end].into_iter().chain([1.02, 1.08, 1.14, 1.33].into_iter().filter(|&y| y > end)),
        );
        self.pair(ARM, sleeve, limb(0.08, &heights));
        self.pair(ARM, sleeve, ball([0.112, 0.105, 0.112]).at([0.255, 1.32, 0.0]));
        let band = column(&[
            [0.082, 0.086, -0.04, 0.0],
            [0.098, 0.102, -0.025, 0.0],
            [0.106, 0.11, 0.04, 0.0],
            [0.09, 0.094, 0.05, 0.0],
        ]);
        self.pair(ARM, cuff, band.at([0.29 - (end - 0.85) * 0.05, end, 0.0]));
        let wrist: Chain = &[("hand.L", 0.0)];
        self.pair(wrist, hand, ball([0.076, 0.088, 0.09]).at([0.295, 0.79, 0.0]));
        for z in [-0.057, -0.019, 0.019, 0.057] {
            self.pair(wrist, hand, ball([0.049, 0.038, 0.025]).roll(0.3).at([0.272, 0.722, z]));
        }
        self.pair(wrist, hand, ball([0.032, 0.049, 0.034]).roll(-0.4).at([0.235, 0.78, 0.062]));
    }

    pub(super) fn legs(&mut self, trousers: Paint, boots: Paint) {
        let leg = [
            [0.085, 0.09, 0.3, 0.0],
            [0.1, 0.105, 0.42, 0.0],
            [0.106, 0.112, 0.54, 0.005],
            [0.105, 0.12, 0.88, 0.0],
        ];
        let boot = [
            [0.105, 0.175, 0.03, 0.05],
            [0.104, 0.168, 0.085, 0.048],
            [0.095, 0.135, 0.135, 0.028],
            [0.084, 0.092, 0.18, 0.0],
            [0.094, 0.1, 0.32, 0.0],
        ];
        let cuff = [
            [0.1, 0.106, 0.27, 0.0],
            [0.114, 0.12, 0.285, 0.0],
            [0.122, 0.13, 0.37, 0.0],
            [0.1, 0.11, 0.385, 0.0],
        ];
        let sole = [[0.11, 0.182, 0.0, 0.05], [0.11, 0.182, 0.035, 0.05]];
        for (paint, sections) in
            [(trousers, &leg[..]), (boots, &boot), (boots.toned(2.0), &cuff), (INK, &sole)]
        {
            self.pair(LEG, paint, column(sections).at([0.118, 0.0, 0.0]));
        }
    }
}
