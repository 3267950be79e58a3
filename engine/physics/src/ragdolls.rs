//! Bodies of jointed limbs. They meet scenery, bodies and each other, and no character.

use glam::{Quat, Vec3};
use rapier3d::{
    parry::query,
    prelude::{
        ActiveHooks, Collider, ColliderBuilder, GenericJoint, JointAxesMask, JointAxis, Pose,
        RigidBodyActivation, RigidBodyBuilder, RigidBodyHandle, SharedShape,
    },
};
use riposte_world::{Bend, Entity, Limb, LimbMotion};

use crate::{
    Character, Physics,
    joints::limit_ball,
    owners::{is_character, limb_data, limb_of, owners},
};

/// What stands in for the stiffness of flesh, per second, of moves and of turns: in a tumble, and once it is over.
const DAMPING: [[f32; 2]; 2] = [[0.0, 3.0], [4.0, 25.0]];
/// It is over when the hips have kept within this many metres of one place for some ticks. After more, it sleeps.
const STILL: f32 = 0.1;
const SETTLING: [u32; 2] = [45, 150];
/// No limb weighs less than this share of the heaviest, or the solver would let its joint stretch.
const LIGHTEST: f32 = 0.2;
/// Two limbs that overlap by less than this, in metres, only lie against each other.
const DEEP: f32 = 0.02;
/// The most that it is handed or kicked to, in metres and in radians a second. Faster, its joints would tear.
const FASTEST: (f32, f32) = (20.0, 12.0);

#[derive(Clone, Default)]
pub(crate) struct Doll {
    limbs: Vec<RigidBodyHandle>,
    /// Where its hips have been, and for how many ticks.
    place: Vec3,
    still_for: u32,
    /// What a saved game holds, until the limbs are made.
    pub(crate) saved: Vec<LimbMotion>,
}

/// Whether a limb and something else pass through each other. None if neither is a limb.
pub(crate) fn limb_passes(a: &Collider, b: &Collider) -> Option<bool> {
    match [a, b].map(limb_of) {
        [None, None] => None,
        [Some((index, _)), Some((_, passed))] => {
            Some(owners(a)[0] == owners(b)[0] && passed & (1 << index) != 0)
        }
        _ => Some(is_character(a) || is_character(b)),
    }
}

fn shape_of(limb: &Limb) -> SharedShape {
    SharedShape::capsule(limb.capsule[0], limb.capsule[1], limb.radius)
}

/// A bit for each limb that one overlaps already, and would be thrown off if they met.
fn overlapped(own: &(Limb, LimbMotion), all: &[(Limb, LimbMotion)]) -> u16 {
    let pose = |motion: &LimbMotion| Pose::from_parts(motion.position, motion.rotation);
    let is_near = |other: &(Limb, LimbMotion)| {
        let [a, b] = [own, other].map(|it| (pose(&it.1), shape_of(&it.0)));
        query::contact(&a.0, &*a.1, &b.0, &*b.1, 0.0)
            .is_ok_and(|contact| contact.is_some_and(|it| it.dist < -DEEP))
    };
    all.iter().zip(0..).fold(0, |bits, (other, index)| bits | u16::from(is_near(other)) << index)
}

/// `bent` is the limb's turn from its parent. The limits take that in, so that nothing snaps.
fn joint(bend: Bend, offset: Vec3, bent: Quat) -> GenericJoint {
    let along = |way: Vec3| Quat::from_rotation_arc(Vec3::X, way);
    let twist_of = |turn: Quat| 2.0 * libm::atan2f(turn.x * turn.w.signum(), turn.w.abs());
    let (mut joint, frames) = match bend {
        Bend::Hinge { axis, range } => {
            let angle = twist_of(along(axis).inverse() * bent * along(axis));
            let mut joint = GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES);
            joint.set_limits(JointAxis::AngX, [range[0].min(angle), range[1].max(angle)]);
            // A clip may also have twisted the limb, which then stays so.
            (joint, [along(axis), bent.inverse() * along(axis) * Quat::from_rotation_x(angle)])
        }
        Bend::Ball { bone, middle, cone, twist } => {
            let frames = [Quat::from_rotation_arc(bone, middle) * along(bone), along(bone)];
            let swung = libm::acosf((bent * bone).dot(middle).clamp(-1.0, 1.0));
            let twisted = twist_of(frames[0].inverse() * bent * frames[1]).abs();
            let mut joint = GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES);
            limit_ball(&mut joint, cone.max(swung), twist.max(twisted));
            (joint, frames)
        }
    };
    joint.set_local_frame1(Pose::from_parts(offset, frames[0]));
    joint.set_local_frame2(Pose::from_parts(Vec3::ZERO, frames[1].normalize()));
    joint.set_contacts_enabled(false);
    joint
}

impl Physics {
    /// Makes an entity's ragdoll, of at most 16 limbs. They move on as the entity's character does.
    pub fn add_limbs(&mut self, entity: Entity, mut limbs: Vec<(Limb, LimbMotion)>) {
        let saved = self.dolls.get(&entity).map(|doll| doll.saved.clone()).unwrap_or_default();
        self.remove_limbs(entity);
        let (carried, is_saved) = (self.velocity(entity), saved.len() == limbs.len());
        for (index, (_, motion)) in limbs.iter_mut().enumerate() {
            motion.velocity = (motion.velocity + carried).clamp_length_max(FASTEST.0);
            motion.spin = motion.spin.clamp_length_max(FASTEST.1);
            if is_saved {
                *motion = saved[index];
            }
        }
        let usual = Character::default();
        let settings = self.walker(entity).map_or(usual, |walker| walker.settings.clone());
        let groups = self.layer_names.groups(&settings.layer, &settings.ignores);
        let volumes =
            Vec::from_iter(limbs.iter().map(|it| shape_of(&it.0).mass_properties(1.0).mass()));
        let least = LIGHTEST * volumes.iter().copied().fold(1e-9, f32::max);
        let density = settings.mass / volumes.iter().map(|it| it.max(least)).sum::<f32>();

        let hips = limbs.first().map(|it| it.1).unwrap_or_default();
        let was_asleep = is_saved && hips.velocity == Vec3::ZERO;
        let mut doll = Doll {
            place: hips.position,
            still_for: SETTLING[1] * u32::from(was_asleep),
            ..Doll::default()
        };
        for (index, own @ (limb, motion)) in limbs.iter().enumerate() {
            let body = RigidBodyBuilder::dynamic()
                .pose(Pose::from_parts(motion.position, motion.rotation))
                .additional_mass(density * volumes[index].max(least))
                .gravity_scale(settings.gravity_scale.min(1.5));
            let handle = self.rapier.insert_body(body);
            let collider = ColliderBuilder::new(shape_of(limb))
                .friction(0.9)
                .collision_groups(groups)
                .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
            self.add_collider(
                limb_data(entity, index, overlapped(own, &limbs)),
                collider,
                Some(handle),
            );
            let body = &mut self.rapier.bodies[handle];
            body.recompute_mass_properties_from_colliders(&self.rapier.colliders);
            body.set_linvel(
                motion.velocity + motion.spin.cross(body.center_of_mass() - motion.position),
                true,
            );
            body.set_angvel(motion.spin, true);
            if let Some((parent, offset)) = limb.parent {
                let bent = limbs[parent].1.rotation.inverse() * motion.rotation;
                self.rapier.insert_impulse_joint(
                    doll.limbs[parent],
                    handle,
                    joint(limb.bend, offset, bent),
                );
            }
            doll.limbs.push(handle);
        }
        self.dolls.insert(entity, doll);
    }

    /// Without it, a round body rocks, and a heavy one trembles, for ever. Call it before a step.
    pub(crate) fn settle_limbs(&mut self) {
        let bodies = &mut self.rapier.bodies;
        for doll in self.dolls.values_mut() {
            let Some(hips) = doll.limbs.first().map(|&hips| &bodies[hips]) else { continue };
            if hips.translation().distance(doll.place) > STILL {
                (doll.place, doll.still_for) = (hips.translation(), 0);
            }
            // Whatever wakes it has time to move it.
            doll.still_for = if hips.is_sleeping() { SETTLING[0] } else { doll.still_for + 1 };
            let [linear, angular] = DAMPING[usize::from(doll.still_for >= SETTLING[0])];
            // Rapier must put it to sleep. `sleep` would drop it through the floor while anything awake touches it.
            let is_done = doll.still_for >= SETTLING[1];
            let threshold = match is_done {
                true => f32::MAX,
                false => RigidBodyActivation::default_normalized_linear_threshold(),
            };
            for &limb in &doll.limbs {
                if bodies[limb].angular_damping() != angular {
                    bodies[limb].set_linear_damping(linear);
                    bodies[limb].set_angular_damping(angular);
                }
                if is_done {
                    // A limb that trembles would keep all awake.
                    bodies[limb].set_angvel(Vec3::ZERO, false);
                }
                if bodies[limb].activation().normalized_linear_threshold != threshold {
                    let activation = bodies[limb].activation_mut();
                    activation.normalized_linear_threshold = threshold;
                    activation.time_since_can_sleep =
                        activation.time_until_sleep * f32::from(is_done);
                }
            }
        }
    }

    /// Takes an entity's ragdoll away, if it has one.
    pub fn remove_limbs(&mut self, entity: Entity) {
        for handle in self.dolls.remove(&entity).into_iter().flat_map(|doll| doll.limbs) {
            self.rapier.remove_body(handle);
        }
    }

    /// The entities that have ragdolls.
    pub fn limp_entities(&self) -> Vec<Entity> {
        self.dolls.keys().copied().collect()
    }

    /// Where an entity's limbs are, and how they move. It is empty with no ragdoll.
    pub fn limbs(&self, entity: Entity) -> Vec<LimbMotion> {
        let motion = |&handle: &RigidBodyHandle| {
            let body = &self.rapier.bodies[handle];
            let (position, rotation) = (body.translation(), *body.rotation());
            LimbMotion {
                position,
                rotation,
                velocity: body.velocity_at_point(position),
                spin: body.angvel(),
            }
        };
        self.dolls.get(&entity).into_iter().flat_map(|doll| &doll.limbs).map(motion).collect()
    }

    /// Moves a whole ragdoll, as for a teleport.
    pub(crate) fn shift_limbs(&mut self, entity: Entity, offset: Vec3) {
        for &handle in self.dolls.get(&entity).into_iter().flat_map(|doll| &doll.limbs) {
            let body = &mut self.rapier.bodies[handle];
            body.set_translation(body.translation() + offset, true);
        }
    }

    /// Kicks a ragdoll, in newton seconds, and most of all near a point. Returns whether there is one.
    pub(crate) fn kick_limbs(&mut self, entity: Entity, impulse: Vec3, at: Option<Vec3>) -> bool {
        let Some(doll) = self.dolls.get_mut(&entity) else { return false };
        doll.still_for = 0;
        let bodies = &mut self.rapier.bodies;
        let share = |&handle: &RigidBodyHandle| {
            let apart = at.map_or(0.0, |at| bodies[handle].center_of_mass().distance(at));
            bodies[handle].mass() / (1.0 + 4.0 * apart * apart)
        };
        let shares = Vec::from_iter(doll.limbs.iter().map(share));
        let total = shares.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        for (&handle, share) in doll.limbs.iter().zip(shares) {
            let body = &mut bodies[handle];
            body.apply_impulse(impulse * (share / total), true);
            body.set_linvel(body.linvel().clamp_length_max(FASTEST.0), true);
        }
        true
    }
}
