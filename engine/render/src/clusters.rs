//! Cuts the view into cells, and lists the lights that reach each, so that a pixel visits few.

use std::ops::RangeInclusive;

use glam::{UVec3, Vec2, Vec3};

use crate::{View, lighting::Light};

const COUNTS: UVec3 = UVec3::new(40, 24, 24);
/// Slices grow by a constant factor between the nearest and the farthest light, but from no nearer than this, in metres.
const NEAREST: f32 = 1.0;

pub(crate) struct Clusters {
    pub(crate) counts: UVec3,
    /// A factor and an offset, from the logarithm of a depth to its slice.
    pub(crate) slicing: Vec2,
    /// Where each cluster's list starts in this same list and where the last ends, and then those lists.
    pub(crate) lists: Vec<u32>,
}

impl Clusters {
    /// With `is_plain`, one cluster holds the whole view.
    pub(crate) fn new(lights: &[Light], view: &View, aspect: f32, is_plain: bool) -> Self {
        let to_eye = view.eye_to_world().inverse();
        // With y down and z ahead.
        let ball = |it: &Light| {
            (
                to_eye.transform_point3(it.position.truncate()) * Vec3::new(1.0, -1.0, -1.0),
                it.range(),
            )
        };
        let balls = Vec::from_iter(lights.iter().map(ball));
        let bounded = || balls.iter().filter(|it| it.1.is_finite());
        let near = bounded().map(|it| it.0.z - it.1).fold(f32::MAX, f32::min).max(NEAREST).log2();
        let far = bounded().map(|it| it.0.z + it.1).fold(0.0, f32::max).log2().max(near + 1.0);
        let counts = if is_plain || bounded().next().is_none() { UVec3::ONE } else { COUNTS };
        // The first slice and the last hold what is before and behind all bounded lights.
        let factor = (COUNTS.z - 2) as f32 / (far - near);
        let slicing = Vec2::new(factor, 1.0 - near * factor);
        let mut clusters = Self { counts, slicing, lists: Vec::new() };

        let mut rows = Vec::new();
        for (light, &ball) in (0..).zip(&balls) {
            clusters.visit(ball, view, aspect, |row| rows.push((light, row)));
        }
        let total = counts.element_product() as usize;
        let mut next = vec![0; total + 1];
        rows.iter().for_each(|(_, row)| next[row.clone()].iter_mut().for_each(|it| *it += 1));
        let mut end = total as u32 + 1;
        next.iter_mut().for_each(|it| (*it, end) = (end, end + *it));
        clusters.lists.clone_from(&next);
        clusters.lists.resize(end as usize, 0);
        for (light, row) in rows {
            for place in &mut next[row] {
                clusters.lists[*place as usize] = light;
                *place += 1;
            }
        }
        clusters
    }

    /// Gives each row of clusters that a ball may touch.
    fn visit(
        &self,
        (middle, radius): (Vec3, f32),
        view: &View,
        aspect: f32,
        mut found: impl FnMut(RangeInclusive<usize>),
    ) {
        let (counts, last) = (self.counts, self.counts - 1);
        if !radius.is_finite() || counts == UVec3::ONE {
            return found(0..=counts.element_product() as usize - 1);
        }
        let (front, back) = ((middle.z - radius).max(view.near), middle.z + radius);
        let slice_at = |it: f32| ((it.log2() * self.slicing.x + self.slicing.y) as u32).min(last.z);
        let start_of = |slice: u32| ((slice as f32 - self.slicing.y) / self.slicing.x).exp2();
        let (first_slice, last_slice) = (slice_at(front), slice_at(back));
        for slice in first_slice..=last_slice {
            let near = if slice == first_slice { front } else { start_of(slice) };
            let far = if slice == last_slice { back } else { start_of(slice + 1) };
            let gap = (near - middle.z).max(middle.z - far).max(0.0);
            let across = (radius * radius - gap * gap).max(0.0).sqrt();
            let [a, b] = [near, far].map(|it| view.half_extent(it, aspect));
            let (low, high) = (middle.truncate() - across, middle.truncate() + across);
            let (low, high) = ((low / a).min(low / b), (high / a).max(high / b));
            if low.max_element() > 1.0 || high.min_element() < -1.0 {
                continue;
            }
            let cell = |it: Vec2| ((it * 0.5 + 0.5) * counts.truncate().as_vec2()).as_uvec2();
            let [low, high] = [low, high].map(|it| cell(it).min(last.truncate()));
            for y in low.y..=high.y {
                let row = (slice * counts.y + y) * counts.x;
                found((row + low.x) as usize..=(row + high.x) as usize);
            }
        }
    }
}
