//! The value of a field between its keys.

use glam::{Quat, Vec4};
use riposte_world::{FieldKind, hermite, json};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Key;

/// A curve that has a name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ease {
    /// It flows through its neighbours, starts and ends at rest, and never overshoots.
    Smooth,
    /// At one speed.
    Linear,
    /// It holds, and jumps at the next key.
    Step,
}

/// How a value goes from a key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "must be smooth, linear, step, or the four numbers of a Bézier curve's handles"
)]
pub enum Curve {
    /// By its name.
    Named(Ease),
    /// The time and the progress of each of two handles, as in CSS's `cubic-bezier`.
    Bezier([f32; 4]),
}

impl Default for Curve {
    fn default() -> Self {
        Self::Named(Ease::Smooth)
    }
}

impl Curve {
    /// How far a value has come after a share of the time between two keys that have no neighbours.
    pub fn progress(self, share: f32) -> f32 {
        let bezier = |first: f32, second: f32, at| {
            hermite([0.0, 1.0], [3.0 * first, 3.0 * (1.0 - second)], at)
        };
        match self {
            Self::Named(Ease::Smooth) => hermite([0.0, 1.0], [0.0; 2], share),
            Self::Named(Ease::Linear) => share,
            Self::Named(Ease::Step) => share.floor(),
            Self::Bezier([x1, y1, x2, y2]) => {
                let (mut low, mut high) = (0.0, 1.0);
                for _ in 0..20 {
                    let middle = (low + high) / 2.0;
                    if bezier(x1.clamp(0.0, 1.0), x2.clamp(0.0, 1.0), middle) < share {
                        low = middle
                    } else {
                        high = middle
                    }
                }
                bezier(y1, y2, low)
            }
        }
    }
}

/// A number, or up to four.
fn numbers(value: &Value) -> Option<Vec4> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let mut all = Vec4::ZERO;
    for (place, item) in items.iter().enumerate().take(4) {
        all[place] = item.as_f64()? as f32;
    }
    Some(all)
}

/// The slope at the middle one of three keys. Its harmonic mean is 0 at a peak, so the curve stays between its keys.
fn slope([before, own, after]: [(f32, Vec4); 3]) -> Vec4 {
    let [earlier, later] = [(before, own), (own, after)].map(|(a, b)| (b.1 - a.1) / (b.0 - a.0));
    let mean = 2.0 * earlier * later / (earlier + later);
    Vec4::select((earlier * later).cmpgt(Vec4::ZERO) & mean.is_finite_mask(), mean, Vec4::ZERO)
}

fn between(keys: &[Key], index: usize, kind: &FieldKind, time: f32) -> Option<Value> {
    let read = |index: usize| {
        let key = &keys[index.min(keys.len() - 1)];
        Some((key.time, numbers(&kind.accept(&key.value).ok()?)?))
    };
    let mut around =
        [read(index.saturating_sub(1))?, read(index)?, read(index + 1)?, read(index + 2)?];
    for place in (1..4).filter(|_| *kind == FieldKind::Rotation) {
        // A quaternion and its opposite are one rotation. The nearer one turns the short way.
        around[place].1 *= around[place].1.dot(around[place - 1].1).signum();
    }
    let [before, from, to, after] = around;
    let (span, curve) = (to.0 - from.0, keys[index].curve);
    let share = (time - from.0) / span;
    let mixed = match (curve, kind) {
        (Curve::Named(Ease::Smooth), _) => hermite(
            [from.1, to.1],
            [slope([before, from, to]) * span, slope([from, to, after]) * span],
            share,
        ),
        (_, FieldKind::Rotation) => {
            let [from, to] = [from.1, to.1].map(Quat::from_vec4);
            (from
                * Quat::from_scaled_axis(
                    (from.inverse() * to).to_scaled_axis() * curve.progress(share),
                ))
            .into()
        }
        _ => from.1.lerp(to.1, curve.progress(share)),
    };
    Some(match kind {
        FieldKind::Number(range) => f64::from(mixed.x).clamp(*range.start(), *range.end()).into(),
        FieldKind::Vector => json::to_value(&mixed.truncate()),
        FieldKind::Color => json::to_value(&mixed.clamp(Vec4::ZERO, Vec4::ONE).truncate()),
        FieldKind::Rotation => json::to_value(&mixed.normalize_or(Vec4::W)),
        _ => return None,
    })
}

/// What is no number, vector, colour or rotation jumps from key to key. None with no keys.
pub(super) fn value_at(keys: &[Key], kind: &FieldKind, time: f32) -> Option<Value> {
    let next = keys.partition_point(|key| key.time <= time);
    let latest = keys.get(next.saturating_sub(1))?;
    let is_between = next > 0 && next < keys.len() && latest.time < time;
    Some(
        is_between
            .then(|| between(keys, next - 1, kind, time))
            .flatten()
            .unwrap_or_else(|| latest.value.clone()),
    )
}
