//! Ways between two places that are not walked.

use glam::{Vec3, Vec3Swizzles};
use riposte_physics::Ladder;
use riposte_world::{Entity, Transform, World};

use crate::{LinkKind, NavLink};

/// One direction of a link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// How it is crossed.
    pub kind: LinkKind,
    /// Where a walker stands before it.
    pub start: Vec3,
    /// Where it stands after.
    pub end: Vec3,
    /// The one with the `nav_link` or the `ladder`; none if the bake has found it.
    pub entity: Option<Entity>,
    /// In metres, besides its length.
    pub(crate) cost: f32,
    /// Whether it is simply walked, so that a route shows it as two corners.
    pub(crate) is_stride: bool,
}

impl Link {
    /// A straight walk over ground that the mesh leaves out. Like a drop, it may lead one way only.
    pub(crate) fn stride(start: Vec3, end: Vec3) -> Self {
        // A slow walker may not make it, so any other way that is not far longer is better.
        const COST: f32 = 20.0;
        Self { kind: LinkKind::Drop, start, end, entity: None, cost: COST, is_stride: true }
    }

    /// Those that have been placed by hand, each with the radius of the largest walker that fits.
    pub fn placed(world: &World) -> Vec<(Self, f32)> {
        let mut links = Vec::new();
        for entity in world.in_order::<&NavLink>() {
            let Ok(link) = world.ecs.get::<&NavLink>(entity) else { continue };
            let own = world.transform(entity);
            let place = world.parent_space(entity)
                * Transform { scale: own.scale.signum(), ..own }.to_matrix();
            let [a, b] = [link.start, link.end].map(|it| place.transform_point3(it));
            for (start, end) in [(a, b), (b, a)].into_iter().take(1 + usize::from(link.both_ways)) {
                if link.enabled && (link.kind != LinkKind::Drop || end.y <= start.y) {
                    let (kind, entity, cost) = (link.kind, Some(entity), link.cost);
                    let way = Self { kind, start, end, entity, cost, is_stride: false };
                    links.push((way, link.max_radius));
                }
            }
        }
        let NavLink { cost, max_radius, .. } = NavLink::default();
        for (ladder, [foot, top]) in Ladder::all(world) {
            let link = |start, end| Self {
                is_stride: false,
                kind: LinkKind::Ladder,
                start,
                end,
                entity: Some(ladder),
                cost,
            };
            links.extend([link(foot, top), link(top, foot)].map(|link| (link, max_radius)));
        }
        links
    }
}

/// The kinds of link that a path may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkKinds(u8);

impl LinkKinds {
    /// For a path that can be walked both ways.
    pub const NONE: Self = Self(0);
    /// For one that needs only walking.
    pub const WALKED: Self = Self::NONE.with(LinkKind::Drop).with(LinkKind::Door);
    /// Every kind.
    pub const ALL: Self = Self(u8::MAX);

    /// With one more.
    #[must_use]
    pub const fn with(self, kind: LinkKind) -> Self {
        Self(self.0 | 1 << kind as u8)
    }

    pub(crate) fn has(self, kind: LinkKind) -> bool {
        self.with(kind) == self
    }
}

/// The velocity with which a jump begins, and how many seconds it lasts. Its arc is the same under any gravity.
pub fn leap(start: Vec3, end: Vec3, gravity: f32) -> (Vec3, f32) {
    let top = start.y.max(end.y) + (0.18 * start.xz().distance(end.xz())).max(0.3);
    let [up, down] = [start.y, end.y].map(|level| (2.0 * (top - level) / gravity).sqrt());
    (((end - start) / (up + down)).with_y(gravity * up), up + down)
}
