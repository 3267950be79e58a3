//! Where a trail's edge has been, and the ribbon through that.

use std::collections::VecDeque;

use glam::{Affine3A, Vec2, Vec3};
use riposte_world::TICK_SECONDS;

use crate::{Corner, Sprites, Trail};

/// A blade can turn far in a tick, so each is drawn as a curve of this many pieces.
const PIECES: u8 = 4;
/// An edge that has gone farther in a tick, in metres, has been put there.
const LEAP: f32 = 3.0;

#[derive(Clone, Copy)]
struct Sample {
    ends: [Vec3; 2],
    strength: f32,
}

/// A sample for each tick, the newest first.
#[derive(Clone, Default)]
pub(crate) struct Wake(VecDeque<Sample>);

/// The Catmull-Rom curve between the middle two points.
fn curve([a, b, c, d]: [Vec3; 4], t: f32) -> Vec3 {
    b + ((c - a) + ((2.0 * a - 5.0 * b + 4.0 * c - d) + (3.0 * (b - c) + d - a) * t) * t) * t / 2.0
}

impl Wake {
    pub(crate) fn extend(&mut self, trail: &Trail, place: &Affine3A) {
        let ends = [trail.start, trail.end].map(|it| place.transform_point3(Vec3::Y * it));
        let mut moved = self.0.front().map_or(0.0, |it| it.ends[1].distance(ends[1]));
        if moved > LEAP {
            (self.0, moved) = Default::default();
        }
        let excess = moved / TICK_SECONDS / trail.least_speed.max(1e-3) - 1.0;
        let strength = (2.0 * excess).clamp(0.0, 1.0) * f32::from(trail.emitting);
        self.0.push_front(Sample { ends, strength });
        self.0.truncate((trail.lifetime / TICK_SECONDS) as usize + 3);
    }

    /// `lag` is how many ticks the picture is behind the newest sample.
    pub(crate) fn show(&self, trail: &Trail, lag: f32) -> Option<Sprites> {
        self.0.iter().find(|it| it.strength > 0.0)?;
        let (life, last) = (trail.lifetime / TICK_SECONDS, self.0.len() - 1);
        let color = (trail.color.to_linear() * trail.glow).extend(trail.opacity);
        let edge = |age: f32| {
            let (tick, share) = ((age + lag) as usize, (age + lag).fract());
            let near = [0, 1, 2, 3].map(|it| self.0[(tick + it).saturating_sub(1).min(last)]);
            let strength = near[1].strength + (near[2].strength - near[1].strength) * share;
            [0, 1].map(|end| Corner {
                position: curve(near.map(|it| it.ends[end]), share),
                // The shader fades from the middle of a disc to its rim.
                uv: Vec2::new(1.0 - end as f32, 0.0),
                color: color * strength * (1.0 - age / life).powi(2),
                seed: 0.0,
                ragged: 0.0,
            })
        };
        let mut sprites = Sprites { position: self.0[0].ends[1], ..Sprites::default() };
        let steps = (life * f32::from(PIECES)).ceil() as u32;
        for step in 0..steps {
            let [[a, b], [d, c]] = [step, step + 1].map(|it| edge(it as f32 / steps as f32 * life));
            sprites.add_quad([a, b, c, d]);
        }
        Some(sprites)
    }
}
