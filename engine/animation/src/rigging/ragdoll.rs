//! Hands a pose over to physics, and takes it back.

use glam::{Affine3A, FloatExt, Quat, Vec3};
use riposte_world::{Component, Limb, LimbMotion, Result, TICK_SECONDS, Transform};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lineage;
use crate::{Playback, sampling::LocalPose};

/// How long physics takes to cover the clips, in seconds.
const GOING_LIMP: f32 = 0.08;

/// Lets an animated humanoid go limp, and flinch where it is hit. Its limbs are fitted to the model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Ragdoll {
    /// Whether physics moves the body in place of its animation. Turn it on to knock the character down, and off to let
    /// it get up.
    pub limp: bool,
    /// Whether it is also limp while its `fighter` is dead.
    pub on_death: bool,
    /// How long it takes to blend back to its clips, in seconds.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub blend: f32,
    /// A factor on how far a blow bends the part that it hits. 0 turns that off.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub flinch: f32,
}

impl Component for Ragdoll {
    const NAME: &str = "ragdoll";
}

impl Default for Ragdoll {
    fn default() -> Self {
        Self { limp: false, on_death: true, blend: 0.4, flinch: 1.0 }
    }
}

/// The pose that physics has given, and how much it covers the clips'.
#[derive(Clone)]
pub(crate) struct Limp {
    /// Each limb's node and those above it, with its local transform at the tick before and now.
    locals: Vec<(usize, [Transform; 2])>,
    weight: [f32; 2],
    /// What the weight gains in a tick. It is negative on the way back.
    pub(crate) per_tick: f32,
}

impl Limp {
    /// Plays one tick, and returns whether it is over.
    pub(crate) fn advance(&mut self) -> bool {
        self.weight = [self.weight[1], (self.weight[1] + self.per_tick).clamp(0.0, 1.0)];
        self.locals.iter_mut().for_each(|(_, local)| local[0] = local[1]);
        self.per_tick < 0.0 && self.weight[0] == 0.0
    }

    pub(crate) fn weight_at(&self, amount: f32) -> f32 {
        self.weight[0].lerp(self.weight[1], amount)
    }

    pub(crate) fn apply(&self, amount: f32, pose: &mut LocalPose) {
        let towards = |from: &Transform, to: &Transform, share: f32| match share >= 1.0 {
            true => *to,
            false => from.lerp(to, share),
        };
        for (node, [before, now]) in &self.locals {
            let fallen = towards(before, now, amount);
            pose.set(*node, &towards(&pose.get(*node), &fallen, self.weight_at(amount)));
        }
    }
}

fn size_of(place: &Affine3A) -> f32 {
    place.matrix3.y_axis.length().max(1e-6)
}

impl Playback {
    /// Whether physics has its pose. It has not while that blends back.
    pub fn is_limp(&self) -> bool {
        self.limp.as_ref().is_some_and(|limp| limp.per_tick > 0.0)
    }

    /// Its ragdoll's limbs with the entity at `place`, and how its clips move them. The first is the hips.
    pub fn limbs(&self, place: &Affine3A) -> Result<Vec<(Limb, LimbMotion)>> {
        let (anatomy, size) = (self.rig.anatomy()?, size_of(place));
        let at_rest = &self.rig.model().rest_pose.nodes;
        let [before, now] = [0.0, 1.0].map(|amount| {
            self.with_pose(amount, place, |pose| {
                let placed = |&node: &usize| {
                    let moved = pose.nodes[node] * at_rest[node].inverse();
                    (
                        Vec3::from(pose.nodes[node].translation),
                        Transform::from_matrix(&moved).rotation,
                    )
                };
                Vec::from_iter(anatomy.nodes.iter().map(placed))
            })
        });
        let mut all = Vec::<(Limb, LimbMotion)>::new();
        for ((limb, before), (position, rotation)) in anatomy.limbs.iter().zip(before).zip(now) {
            let limb = Limb {
                parent: limb.parent.map(|(parent, offset)| (parent, offset * size)),
                capsule: limb.capsule.map(|end| end * size),
                radius: limb.radius * size,
                bend: limb.bend,
            };
            // The joints between two limbs go back to rest, so each starts where it will then hang.
            let hung = limb.parent.map(|(parent, offset)| {
                let above = all[parent].1;
                above.position + above.rotation * offset
            });
            let turn = rotation * before.1.inverse();
            let motion = LimbMotion {
                position: hung.unwrap_or(position),
                rotation,
                velocity: (position - before.0) / TICK_SECONDS,
                spin: 2.0 * turn.xyz() * turn.w.signum() / TICK_SECONDS,
            };
            all.push((limb, motion));
        }
        Ok(all)
    }

    /// Goes limp, or stays so, with its [limbs](Self::limbs) where physics has them.
    pub fn show_limbs(&mut self, place: &Affine3A, limbs: &[LimbMotion]) {
        let rig = self.rig.clone();
        let Some(anatomy) = rig.anatomy().ok().filter(|it| it.limbs.len() == limbs.len()) else {
            return;
        };
        let (model, is_new) = (rig.model(), !self.is_limp());
        let mut limp = self.limp.take().filter(|_| !is_new).unwrap_or_else(|| {
            let mut nodes = Vec::from_iter(anatomy.nodes.iter().flat_map(|&it| lineage(model, it)));
            nodes.sort_unstable();
            nodes.dedup();
            let locals =
                nodes.into_iter().map(|node| (node, [model.nodes[node].rest; 2])).collect();
            // After a load there is nothing to blend from.
            let weight = [f32::from(!self.has_shown); 2];
            Box::new(Limp { locals, weight, per_tick: TICK_SECONDS / GOING_LIMP })
        });
        for (node, local) in &mut limp.locals {
            let Ok(index) = anatomy.nodes.binary_search(node) else { continue };
            let (at_rest, own) = (model.rest_pose.nodes[*node], limbs[index]);
            let moved = match anatomy.limbs[index].parent {
                Some((parent, _)) => Affine3A::from_rotation_translation(
                    limbs[parent].rotation.inverse() * own.rotation,
                    at_rest.translation.into(),
                ),
                None => {
                    let size = Transform::from_matrix(place).scale;
                    place.inverse()
                        * Affine3A::from_scale_rotation_translation(
                            size,
                            own.rotation,
                            own.position,
                        )
                }
            } * Affine3A::from_mat3(at_rest.matrix3.into());
            let above =
                model.nodes[*node].parent.map(|it| model.rest_pose.nodes[it]).unwrap_or_default();
            let now = Transform::from_matrix(&(above.inverse() * moved));
            if now.position.is_finite() {
                *local = [if is_new { now } else { local[0] }, now];
            }
        }
        self.limp = Some(limp);
        self.flinches.clear();
    }

    /// Blends back to its clips over some seconds.
    pub fn stop_being_limp(&mut self, seconds: f32) {
        if let Some(limp) = &mut self.limp {
            limp.per_tick = -TICK_SECONDS / seconds.max(TICK_SECONDS);
        }
    }
}

/// The level way in which a body that lies on its hips would face once it has got up.
pub fn facing_after_rising(hips: Quat) -> Vec3 {
    let (front, head) = (hips * Vec3::Z, hips * Vec3::Y);
    // From its back it sits up towards its feet, and from its front it pushes up towards its head.
    (front * head.y.max(0.0) - head * 1_f32.copysign(front.y)).with_y(0.0).normalize_or(Vec3::Z)
}
