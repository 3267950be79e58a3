//! Hinges, sliders, ball joints and welds between bodies.

use glam::{Mat3, Quat, Vec3};
use rapier3d::prelude::{
    GenericJoint, ImpulseJointHandle, JointAxesMask, JointAxis, MotorModel, Pose, RigidBodyBuilder,
    RigidBodyHandle,
};
use riposte_world::{Component, Entity, EntityId, World};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Physics, placement::Placement};

/// So high that only `motor_force` keeps a motor from its speed.
const MOTOR_GAIN: f32 = 1e5;

/// What a [`Joint`] leaves free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum JointKind {
    /// Turning about the axis.
    Hinge,
    /// Moving along the axis.
    Slider,
    /// Nothing.
    Fixed,
    /// Turning every way about the anchor.
    Ball,
}

/// Ties the entity's `rigid_body` to another body, or to the world. The joint's position counts from 0, which is how
/// the two are placed when they are joined. It is measured in degrees for a hinge or a ball, and in metres for a
/// slider.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Joint {
    /// A `hinge` turns about the axis, a `slider` moves along it, a `ball` turns every way, and `fixed` does none.
    pub kind: JointKind,
    /// The body that this one is tied to. With none, it is tied to the world. The two bodies do not collide with each
    /// other, and the joint ends when either is removed.
    #[schemars(extend("kind" = "entity"))]
    pub other: Option<EntityId>,
    /// The point that the joint turns about, relative to the entity. It is scaled with the entity, so the side of a box
    /// is at 0.5.
    #[schemars(with = "[f32; 3]", extend("when" = {"kind": ["hinge", "ball"]}))]
    pub anchor: Vec3,
    /// The axis's direction, relative to the entity. A mirrored joint moves as the mirror image does.
    #[schemars(with = "[f32; 3]", extend("when" = {"kind": ["hinge", "slider", "ball"]}))]
    pub axis: Vec3,
    /// Whether the joint stops at `min` and `max`. A hinge's limits must be within ±180. For a ball, `max` is how far
    /// its axis can swing, and `min` is how far it can twist about that axis to either side.
    #[schemars(extend("when" = {"kind": ["hinge", "slider", "ball"]}))]
    pub limited: bool,
    /// The lower limit of a `limited` joint: degrees for a hinge, or metres for a slider. For a ball, it is how many
    /// degrees the joint can twist to either side.
    #[schemars(extend("when" = {"limited": [true]}))]
    pub min: f32,
    /// The upper limit of a `limited` joint: degrees for a hinge, or metres for a slider. For a ball, it is how many
    /// degrees its axis can swing.
    #[schemars(extend("when" = {"limited": [true]}))]
    pub max: f32,
    /// The speed that the joint's motor aims for: degrees per second for a hinge, or metres per second for a slider. At
    /// 0, the motor acts as a brake.
    #[schemars(extend("when" = {"kind": ["hinge", "slider"]}))]
    pub motor_speed: f32,
    /// The strength of the joint's motor: newton metres for a joint that turns, or newtons for a slider. At 0, there is
    /// no motor. A ball's motor is only a brake, and if the ball is `limited`, it brakes only the twist.
    #[schemars(range(min = 0.0), extend("when" = {"kind": ["hinge", "slider", "ball"]}))]
    pub motor_force: f32,
}

impl Component for Joint {
    const NAME: &str = "joint";
}

impl Default for Joint {
    fn default() -> Self {
        Self {
            kind: JointKind::Hinge,
            other: None,
            anchor: Vec3::ZERO,
            axis: Vec3::Y,
            limited: false,
            min: 0.0,
            max: 0.0,
            motor_speed: 0.0,
            motor_force: 0.0,
        }
    }
}

/// A joint, and all that it was built from.
#[derive(Clone)]
pub(crate) struct Link {
    handle: ImpulseJointHandle,
    settings: Joint,
    bodies: [RigidBodyHandle; 2],
    /// The entity's pose at 0, relative to the other body.
    pub(crate) rest: Pose,
    /// Its axis, relative to the entity's body.
    direction: Vec3,
}

impl Link {
    /// Whether it leaves nothing free, as that of a locked door does.
    pub(crate) fn is_locked(&self) -> bool {
        let Joint { kind, limited, min, max, .. } = self.settings;
        kind == JointKind::Fixed
            || (limited && min == max && (kind != JointKind::Ball || max == 0.0))
    }
}

/// Keeps a ball joint's X within a cone, and its twist within a range. Both are in radians.
pub(crate) fn limit_ball(joint: &mut GenericJoint, cone: f32, twist: f32) {
    let [cone, twist] = [cone, twist].map(|angle| angle.abs().min(3.1));
    // Rapier takes the limits of coupled axes from the first of them.
    joint.coupled_axes = JointAxesMask::ANG_Y | JointAxesMask::ANG_Z;
    joint.set_limits(JointAxis::AngY, [-cone, cone]);
    joint.set_limits(JointAxis::AngX, [-twist, twist]);
}

impl Joint {
    fn direction(&self, stretch: Mat3) -> Vec3 {
        let mirror = Vec3::new(stretch.x_axis.x, stretch.y_axis.y, stretch.z_axis.z).signum();
        // A mirror also reverses the sense of a turn.
        let sense = if self.kind == JointKind::Hinge { mirror.element_product() } else { 1.0 };
        self.axis.normalize_or(Vec3::Y) * mirror * sense
    }

    fn build(&self, rest: Pose, stretch: Mat3) -> GenericJoint {
        let (locked, free, unit) = match self.kind {
            JointKind::Hinge => {
                (JointAxesMask::LOCKED_REVOLUTE_AXES, JointAxis::AngX, 1_f32.to_radians())
            }
            JointKind::Slider => (JointAxesMask::LOCKED_PRISMATIC_AXES, JointAxis::LinX, 1.0),
            JointKind::Fixed => (JointAxesMask::LOCKED_FIXED_AXES, JointAxis::LinX, 0.0),
            JointKind::Ball => (JointAxesMask::LOCKED_SPHERICAL_AXES, JointAxis::AngX, 0.0),
        };
        let along_x = Quat::from_rotation_arc(Vec3::X, self.direction(stretch));
        let frame = Pose::from_parts(stretch * self.anchor, along_x);
        let mut joint = GenericJoint::new(locked);
        joint.set_local_frame1(rest * frame).set_local_frame2(frame).set_contacts_enabled(false);
        if self.limited && self.kind == JointKind::Ball {
            limit_ball(&mut joint, self.max.to_radians(), self.min.to_radians());
        } else if self.limited {
            let farthest = if self.kind == JointKind::Hinge { 179.9 } else { f32::MAX };
            let ends = [self.min.min(self.max), self.min.max(self.max)];
            joint.set_limits(free, ends.map(|end| end.clamp(-farthest, farthest) * unit));
        }
        let others =
            [JointAxis::AngY, JointAxis::AngZ].into_iter().filter(|_| self.kind == JointKind::Ball);
        for free in [free].into_iter().chain(others).filter(|_| self.motor_force > 0.0) {
            joint.set_motor_model(free, MotorModel::ForceBased);
            joint.set_motor_velocity(free, self.motor_speed * unit, MOTOR_GAIN);
            joint.set_motor_max_force(free, self.motor_force);
        }
        joint
    }
}

impl Physics {
    pub(crate) fn sync_joints(&mut self, world: &World) {
        let mut outdated = std::mem::take(&mut self.links);
        for entity in world.in_order::<&Joint>() {
            let Ok(settings) = world.ecs.get::<&Joint>(entity) else { continue };
            let Some(bodies) = self.ends(world, entity, &settings) else { continue };
            let old = outdated.get(&entity);
            if old.is_some_and(|old| (&old.settings, old.bodies) == (&*settings, bodies)) {
                self.links.extend(outdated.remove_entry(&entity));
                continue;
            }
            // A new motor or new limits must not make the present angle count as 0.
            let kept = old.filter(|old| old.settings.other == settings.other).map(|old| old.rest);
            self.link(world, entity, &settings, bodies, kept);
            self.review_body(entity);
        }
        for (entity, link) in outdated {
            self.rapier.remove_impulse_joint(link.handle);
            self.review_body(entity);
        }
    }

    /// The other body, and the entity's own.
    fn ends(
        &mut self,
        world: &World,
        entity: Entity,
        joint: &Joint,
    ) -> Option<[RigidBodyHandle; 2]> {
        let own = self.bodies.get(&entity)?.handle;
        let other = match &joint.other {
            Some(id) => world.lineage(world.entity(id)?).find_map(|it| self.bodies.get(&it)),
            None => None,
        };
        let other = other.map(|body| body.handle).unwrap_or_else(|| {
            *self.ground.get_or_insert_with(|| self.rapier.insert_body(RigidBodyBuilder::fixed()))
        });
        (other != own).then_some([other, own])
    }

    fn link(
        &mut self,
        world: &World,
        entity: Entity,
        settings: &Joint,
        bodies: [RigidBodyHandle; 2],
        rest: Option<Pose>,
    ) {
        let rest = rest.unwrap_or_else(|| self.relative_pose(bodies));
        let stretch = Placement::of(world, entity).stretch;
        let (joint, direction) = (settings.build(rest, stretch), settings.direction(stretch));
        let handle = self.rapier.insert_impulse_joint(bodies[0], bodies[1], joint);
        self.links
            .insert(entity, Link { handle, settings: settings.clone(), bodies, rest, direction });
    }

    /// Makes another pose count as 0.
    pub(crate) fn relink(&mut self, world: &World, entity: Entity, rest: Pose) {
        if let Some(old) = self.links.remove(&entity) {
            self.rapier.remove_impulse_joint(old.handle);
            self.link(world, entity, &old.settings, old.bodies, Some(rest));
        }
    }

    fn relative_pose(&self, [other, own]: [RigidBodyHandle; 2]) -> Pose {
        self.rapier.bodies[other].position().inverse() * *self.rapier.bodies[own].position()
    }

    /// How far a hinge has turned, from -180 to 180 degrees, a ball's axis has swung, in degrees, or a
    /// slider has moved, in metres.
    pub fn joint_position(&self, entity: Entity) -> Option<f32> {
        let link = self.links.get(&entity)?;
        let (moved, axis) = (link.rest.inverse() * self.relative_pose(link.bodies), link.direction);
        let turn = if moved.rotation.w < 0.0 { -moved.rotation } else { moved.rotation };
        Some(match link.settings.kind {
            JointKind::Hinge => (2.0 * libm::atan2f(turn.xyz().dot(axis), turn.w)).to_degrees(),
            JointKind::Ball => libm::acosf((turn * axis).dot(axis).clamp(-1.0, 1.0)).to_degrees(),
            _ => moved.translation.dot(axis),
        })
    }
}
