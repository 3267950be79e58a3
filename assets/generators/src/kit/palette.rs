//! The demo's colours: warm timber, tile and skin, against the sea's teal.

use glam::Vec3;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Finish {
    Matt,
    Metal,
    Glowing,
    /// A material of its own, which a scene can repaint by this name.
    Named(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) struct Paint {
    srgb: u32,
    brightness: f32,
    pub(super) finish: Finish,
}

impl Paint {
    pub(crate) fn linear(self) -> Vec3 {
        let [_, channels @ ..] = self.srgb.to_be_bytes();
        Vec3::from(channels.map(|it| (f32::from(it) / 255.0).powf(2.2))) * self.brightness
    }

    pub(crate) fn named(self, name: &'static str) -> Self {
        Self { finish: Finish::Named(name), ..self }
    }

    /// A little lighter or darker, for a `tone` from -1 to 1.
    pub(crate) fn toned(self, tone: f32) -> Self {
        Self { brightness: 1.0 + 0.2 * tone, ..self }
    }
}

const fn paint(srgb: u32, finish: Finish) -> Paint {
    Paint { srgb, brightness: 1.0, finish }
}

const fn matt(srgb: u32) -> Paint {
    paint(srgb, Finish::Matt)
}

pub(crate) const FAIR: Paint = matt(0xf5c39c);
pub(crate) const TAN: Paint = matt(0xdda072);
pub(crate) const UMBER: Paint = matt(0xa96f4b);
pub(crate) const INK: Paint = matt(0x2a2630);
pub(crate) const CHESTNUT: Paint = matt(0x743f28);
pub(crate) const LEATHER: Paint = matt(0x8d5836);
pub(crate) const TIMBER: Paint = matt(0x694632);
pub(crate) const WOOD: Paint = matt(0xb98450);
pub(crate) const STRAW: Paint = matt(0xe6c068);
pub(crate) const SAND: Paint = matt(0xd9c08e);
pub(crate) const CREAM: Paint = matt(0xf3e9d2);
pub(crate) const ROSE: Paint = matt(0xe9b7a0);
pub(crate) const RED: Paint = matt(0xd1453a);
pub(crate) const TILE: Paint = matt(0xc4603f);
pub(crate) const OCHRE: Paint = matt(0xf0b03c);
pub(crate) const PLUM: Paint = matt(0x874a86);
pub(crate) const NAVY: Paint = matt(0x34497c);
pub(crate) const TEAL: Paint = matt(0x2c93a0);
pub(crate) const SLATE: Paint = matt(0x566479);
pub(crate) const STONE: Paint = matt(0x9d9a96);
pub(crate) const DEEP_SEA: Paint = matt(0x14303a);
pub(crate) const GRASS: Paint = matt(0x7fa650);
pub(crate) const LEAF: Paint = matt(0x5d9a48);
pub(crate) const PINE: Paint = matt(0x38785a);
pub(crate) const STEEL: Paint = paint(0xcdd5de, Finish::Metal);
pub(crate) const IRON: Paint = paint(0x59606b, Finish::Metal);
pub(crate) const BRASS: Paint = paint(0xf0bd52, Finish::Metal);
pub(crate) const LAMPLIGHT: Paint = paint(0xffcf7d, Finish::Glowing);
