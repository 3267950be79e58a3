//! What the simulation knows of a body that its components and transform do not say.

use glam::{Quat, Vec3};
use rapier3d::prelude::Pose;
use riposte_world::{Entity, LimbMotion, World, json::is_default};
use serde::{Deserialize, Serialize};

use crate::{
    Physics,
    mirror::{Body, Role},
};

/// How a body or a character is moving. Saved games hold it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Momentum {
    velocity: Vec3,
    spin: Vec3,
    upward_speed: f32,
    airborne: bool,
    /// The level velocity that a character has brought into the air.
    #[serde(skip_serializing_if = "is_default")]
    drift: Vec3,
    /// How deep its fall is, in metres.
    #[serde(skip_serializing_if = "is_default")]
    fallen: f32,
    /// What counts as 0 for its joint.
    #[serde(skip_serializing_if = "Option::is_none")]
    joint_rest: Option<(Vec3, Quat)>,
    /// Of its ragdoll.
    #[serde(skip_serializing_if = "is_default")]
    limbs: Vec<LimbMotion>,
}

impl Momentum {
    /// All that it holds, for a hash.
    pub fn numbers(&self) -> impl Iterator<Item = f32> {
        let rest = self.joint_rest.unwrap_or_default();
        let vectors =
            [self.velocity, self.spin, self.drift, rest.0].into_iter().flat_map(|it| it.to_array());
        let limbs = self.limbs.iter().flat_map(|limb| {
            let vectors = [limb.position, limb.velocity, limb.spin].into_iter();
            vectors.flat_map(|it| it.to_array()).chain(limb.rotation.to_array())
        });
        vectors
            .chain(rest.1.to_array())
            .chain([self.upward_speed, self.fallen, f32::from(self.airborne)])
            .chain(limbs)
    }
}

impl Physics {
    /// How an entity is moving, if it is a body, a character or a ragdoll.
    pub fn momentum(&self, entity: Entity) -> Option<Momentum> {
        let joint_rest = self.links.get(&entity).map(|it| (it.rest.translation, it.rest.rotation));
        let (own, limbs) =
            (self.bodies.get(&entity).map(|it| self.motion_of(it)), self.limbs(entity));
        let own = own.or_else(|| (!limbs.is_empty()).then(Momentum::default))?;
        Some(Momentum { joint_rest, limbs, ..own })
    }

    pub(crate) fn motion_of(&self, body: &Body) -> Momentum {
        let simulated = &self.rapier.bodies[body.handle];
        match &body.role {
            Role::Character(walker) => Momentum {
                velocity: walker.velocity,
                upward_speed: walker.upward_speed,
                airborne: !walker.grounded,
                drift: walker.drift,
                fallen: walker.fallen,
                ..Momentum::default()
            },
            Role::Rigid(_) => Momentum {
                velocity: simulated.linvel(),
                spin: simulated.angvel(),
                ..Default::default()
            },
        }
    }

    /// Sets an entity moving as it was. It must have been [synced](Self::sync).
    pub fn restore(&mut self, world: &World, entity: Entity, momentum: &Momentum) {
        // It comes from a file, and Rapier would not survive just any number.
        if !momentum.numbers().all(|number| number.abs() <= 1e7) {
            return;
        }
        if !momentum.limbs.is_empty() && momentum.limbs.iter().all(|it| it.rotation.is_normalized())
        {
            self.dolls.entry(entity).or_default().saved.clone_from(&momentum.limbs);
        }
        let Some(body) = self.bodies.get_mut(&entity) else { return };
        let simulated = &mut self.rapier.bodies[body.handle];
        if let Role::Character(walker) = &mut body.role {
            (walker.velocity, walker.upward_speed, walker.grounded) =
                (momentum.velocity, momentum.upward_speed, !momentum.airborne);
            (walker.drift, walker.fallen) = (momentum.drift, momentum.fallen);
        } else if simulated.is_dynamic() {
            simulated.set_linvel(momentum.velocity, true);
            simulated.set_angvel(momentum.spin, true);
        }
        if let Some((position, rotation)) = momentum.joint_rest.filter(|it| it.1.is_normalized()) {
            self.relink(world, entity, Pose::from_parts(position, rotation));
        }
    }
}
