//! Keeps a fighter and the foe that it is locked on to both in the picture, and apart.

use glam::{Quat, Vec3};
use riposte_physics::Physics;
use riposte_world::{Camera, Entity, TICK_SECONDS, World};

use super::{level, pitch_of, room, shortest, size_of, yaw_of};

/// How far the focus goes towards the foe: a share of the way, and at most some metres.
const LEAD: (f32, f32) = (0.4, 2.5);
/// The least and the most that it stands aside from the line between the two, in radians.
const ASIDE: [f32; 2] = [0.3, 1.3];
/// The most when a wall leaves it less than a share of its distance.
const FARTHEST: f32 = 1.9;
const ROOMY: f32 = 0.7;
/// Kept between the fighter's body and the line of sight to the foe's middle, in metres.
const GAP: f32 = 0.55;
/// The share of the picture's height that the two may fill, and the narrowest shape of picture that it allows for.
const FILL: f32 = 0.85;
const ASPECT: f32 = 4.0 / 3.0;
/// The share of its way round that it covers in a tick, and the most, in radians.
const EASING: f32 = 7.0 * TICK_SECONDS;
const FASTEST: f32 = 5.0 * TICK_SECONDS;

/// Where a camera stands to a fight.
#[derive(Clone, Copy)]
pub(super) struct Framing {
    foe: Entity,
    /// The yaw that looks from the fighter to the foe.
    bearing: f32,
    /// 1 on the fighter's right, and -1 on its left.
    side: f32,
    pub(super) rotation: Quat,
    /// From the point over the fighter that it would otherwise look at.
    pub(super) lead: Vec3,
    /// The least that has both in the picture.
    pub(super) distance: f32,
}

/// A camera as it is before a tick.
pub(super) struct Stand {
    pub(super) camera: Entity,
    pub(super) fighter: Entity,
    pub(super) focus: Vec3,
    pub(super) rotation: Quat,
    pub(super) distance: f32,
}

impl Framing {
    pub(super) fn of(
        world: &World,
        physics: &Physics,
        stand: &Stand,
        foe: Entity,
        before: Option<Self>,
    ) -> Self {
        let [own, other] =
            [stand.fighter, foe].map(|it| Vec3::from(world.world_transform(it).translation));
        let ([size, foe_size], pitch) =
            ([stand.fighter, foe].map(|it| size_of(world, it)), pitch_of(stand.rotation));
        let (way, yaw, before) =
            ((other - own).with_y(0.0), yaw_of(stand.rotation), before.filter(|it| it.foe == foe));
        let bearing = way.try_normalize().map_or(yaw, |way| libm::atan2f(-way.x, -way.z));
        let lead =
            ((other + Vec3::Y * foe_size.1 * 0.7 - stand.focus) * LEAD.0).clamp_length_max(LEAD.1);
        let focus = stand.focus + lead;
        let eye = |aside: f32| focus + level(bearing + aside, pitch) * Vec3::Z * stand.distance;

        let is_clear = |aside: &f32| {
            let sight = (eye(*aside) - other).with_y(0.0).normalize_or_zero();
            way.cross(sight).length() >= size.0 + GAP
        };
        let mut angles =
            (0..20_u8).map(|step| ASIDE[0] + (ASIDE[1] - ASIDE[0]) * f32::from(step) / 20.0);
        let aside = angles.find(is_clear).unwrap_or(ASIDE[1]);
        // Going by the bearing of the tick before, it keeps up with a fighter who circles.
        let was_aside = shortest(yaw - before.map_or(bearing, |it| it.bearing));
        let side = before.map_or(if was_aside < -0.1 { -1.0 } else { 1.0 }, |it| it.side);
        // With a wall in the way, it goes to the other side, or farther round, to look along that wall.
        let has_room = |&(side, aside): &(f32, f32)| {
            room(physics, focus, eye(side * aside), Some(stand.fighter))
                .is_none_or(|room| room > stand.distance * ROOMY)
        };
        let farther = (0..8_u8).map(|step| aside + (FARTHEST - aside) * f32::from(step) / 7.0);
        let mut places = [side, -side]
            .into_iter()
            .flat_map(|side| farther.clone().map(move |aside| (side, aside)));
        let (side, aside) = places.find(has_room).unwrap_or((side, aside));
        let wanted = bearing + was_aside + shortest(side * aside - was_aside) * EASING;
        let rotation = level(yaw + shortest(wanted - yaw).clamp(-FASTEST, FASTEST), pitch);

        let lens = world
            .ecs
            .get::<&Camera>(stand.camera)
            .map_or(Camera::default().field_of_view, |it| it.field_of_view);
        let slope = libm::tanf(lens.to_radians() / 2.0) * FILL;
        let needs = |point: Vec3| {
            let seen = rotation.inverse() * (point - focus);
            seen.z + (seen.x.abs() / (slope * ASPECT)).max(seen.y.abs() / slope)
        };
        let points = [own, own + Vec3::Y * size.1, other, other + Vec3::Y * foe_size.1];
        Self {
            foe,
            bearing,
            side,
            rotation,
            lead,
            distance: points.map(needs).into_iter().fold(0.0, f32::max),
        }
    }
}
