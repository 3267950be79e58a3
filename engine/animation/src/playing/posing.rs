//! Turns a playback into a pose. This is where the time goes, and it runs on any thread.

use std::cell::Cell;

use glam::{Affine3A, Vec3};
use riposte_assets::Pose;
use riposte_world::{Result, nearest_on_segment};

use super::{Playback, layer::LayerPlayer, motion::Member};
use crate::{rigging::Flinch, sampling::LocalPose};

/// Buffers that posing reuses, so that it allocates nothing once warm.
#[derive(Default)]
pub(crate) struct Scratch {
    result: LocalPose,
    layer: LocalPose,
    motion: LocalPose,
    member: LocalPose,
    sample: [LocalPose; 2],
    moved: Vec<bool>,
}

thread_local! {
    static BUFFERS: Cell<Option<Box<(Scratch, Pose)>>> = const { Cell::new(None) };
}

/// How a layer's clips meet the pose below them.
#[derive(Clone, Copy)]
enum Mode<'a> {
    Base,
    /// Replace what they have tracks for.
    Override(&'a LocalPose),
    /// Add how they differ from their own first frame.
    Add(&'a LocalPose),
}

impl Playback {
    /// The pose at `place`, `amount` of the way through the latest tick, with IK.
    pub(crate) fn pose(
        &self,
        amount: f32,
        place: &Affine3A,
        scratch: &mut Scratch,
        into: &mut Pose,
    ) {
        self.animated_pose(amount, place, scratch, into);
        // IK would pull a body's feet back under it.
        if self.limp.is_none() {
            for goal in self.goals.iter().copied().chain(self.flinches.iter().map(Flinch::goal)) {
                goal.apply(self.rig.model(), amount, into, &mut scratch.moved);
            }
        }
    }

    /// A joint's world transform, by its name or its role, with the entity at `place` and `amount` of
    /// the way through the latest tick.
    pub fn joint(&self, joint: &str, amount: f32, place: &Affine3A) -> Result<Affine3A> {
        let joint = self.rig.joint(joint)?;
        Ok(self.with_pose(amount, place, |pose| pose.nodes[joint]))
    }

    /// The name of the joint whose bone passes nearest to a point, as of the latest tick.
    pub fn nearest_joint(&self, place: &Affine3A, point: Vec3) -> Option<&str> {
        let nodes = &self.rig.model().nodes;
        let nearest = self.with_pose(1.0, place, |pose| {
            let at = |node: usize| Vec3::from(pose.nodes[node].translation);
            let gap = |bone: [usize; 2]| nearest_on_segment(bone.map(at), point).distance(point);
            // A joint with nothing below it, such as a head, is a bone of no length, and wins a tie.
            let joints = (0..nodes.len()).map(|node| [node; 2]);
            let bones = (0..nodes.len()).filter_map(|node| Some([nodes[node].parent?, node]));
            let named = joints
                .chain(bones)
                .filter(|bone| nodes[bone[0]].parent.is_some() && !nodes[bone[0]].name.is_empty());
            named.min_by(|a, b| gap(*a).total_cmp(&gap(*b)))
        });
        nearest.map(|bone| &*nodes[bone[0]].name)
    }

    /// As [`pose`](Self::pose), for a caller that keeps no buffers.
    pub(crate) fn with_pose<R>(
        &self,
        amount: f32,
        place: &Affine3A,
        look: impl FnOnce(&Pose) -> R,
    ) -> R {
        let mut buffers = BUFFERS.take().unwrap_or_default();
        self.pose(amount, place, &mut buffers.0, &mut buffers.1);
        let found = look(&buffers.1);
        BUFFERS.set(Some(buffers));
        found
    }

    /// The same in the model's own space, where IK has no goals.
    pub(crate) fn with_pose_without_ik<R>(&self, amount: f32, look: impl FnOnce(&Pose) -> R) -> R {
        let mut buffers = BUFFERS.take().unwrap_or_default();
        self.animated_pose(amount, &Affine3A::IDENTITY, &mut buffers.0, &mut buffers.1);
        let found = look(&buffers.1);
        BUFFERS.set(Some(buffers));
        found
    }

    /// The pose as the clips have it, before IK.
    pub(crate) fn animated_pose(
        &self,
        amount: f32,
        place: &Affine3A,
        scratch: &mut Scratch,
        into: &mut Pose,
    ) {
        self.blend_layers(amount, scratch);
        for overlay in &self.overlays {
            overlay.apply(self.root.as_deref(), amount, &mut scratch.member, &mut scratch.result);
        }
        for joint in &self.posed {
            joint.apply(&self.rig, amount, &mut scratch.result);
        }
        if let Some(limp) = &self.limp {
            limp.apply(amount, &mut scratch.result);
        }
        for swing in &self.swings {
            let mut local = scratch.result.get(swing.node);
            local.rotation *= swing.turns[0].lerp(swing.turns[1], amount);
            scratch.result.set(swing.node, &local);
        }
        scratch.result.resolve(&self.rig.parents, place, into);
    }

    /// Leaves the clips' local pose in `scratch.result`.
    fn blend_layers(&self, amount: f32, scratch: &mut Scratch) {
        let fading = self.handover.as_ref().map(|handover| {
            handover.old.blend_layers(amount, scratch);
            (scratch.result.clone(), 1.0 - handover.weight_at(amount))
        });
        let Scratch { result, layer: upper, motion, member, sample, .. } = scratch;
        let mut mixer = Mixer { playback: self, amount, motion, member, sample };
        mixer.layer(&self.layers[0], Mode::Base, result);
        if let Some(machine) = &self.machine {
            let described = machine.bound.graph.layers.iter().zip(&machine.bound.masks);
            for (player, (layer, mask)) in
                self.layers.iter().zip(described).skip(1).filter(|(it, _)| it.weight > 0.0)
            {
                mixer.layer(
                    player,
                    if layer.additive { Mode::Add(result) } else { Mode::Override(result) },
                    upper,
                );
                result.blend_towards(upper, player.weight, mask.as_ref());
            }
        }
        if let Some((old, weight)) = fading {
            result.blend_towards(&old, weight, None);
        }
        self.morphs.iter().for_each(|&(index, weight)| result.weights[index] = weight);
    }
}

struct Mixer<'a> {
    playback: &'a Playback,
    amount: f32,
    motion: &'a mut LocalPose,
    member: &'a mut LocalPose,
    sample: &'a mut [LocalPose; 2],
}

impl Mixer<'_> {
    fn layer(&mut self, player: &LayerPlayer, mode: Mode, into: &mut LocalPose) {
        if player.fades.is_empty() {
            into.copy_from(&self.playback.rig.rest);
        }
        for (index, fade) in player.fades.iter().enumerate() {
            self.mix(&fade.motion.members, mode);
            if index == 0 {
                std::mem::swap(into, self.motion);
            } else {
                into.blend_towards(self.motion, fade.weight_at(self.amount), None);
            }
        }
    }

    /// Leaves the weighted mean of some clips in `self.motion`.
    fn mix(&mut self, members: &[Member], mode: Mode) {
        let mut total = 0.0;
        for member in members.iter().filter(|member| member.weight > 0.0) {
            self.sample(member, mode);
            if total == 0.0 {
                std::mem::swap(self.motion, self.member);
            } else {
                self.motion.blend_towards(
                    self.member,
                    member.weight / (total + member.weight),
                    None,
                );
            }
            total += member.weight;
        }
        if total == 0.0 {
            self.motion.copy_from(match mode {
                Mode::Base => &self.playback.rig.rest,
                Mode::Override(below) | Mode::Add(below) => below,
            });
        }
    }

    /// Leaves one clip's pose in `self.member`.
    fn sample(&mut self, member: &Member, mode: Mode) {
        let (clip, time) = (&member.clip, member.time_at(self.amount));
        let [now, first] = self.sample;
        clip.packed.sample(time, now);
        if let Some(root) = &self.playback.root {
            root.hold_in_place(clip, time, now);
        }
        match mode {
            Mode::Base => std::mem::swap(self.member, now),
            Mode::Override(below) => {
                self.member.copy_from(below);
                self.member.blend_towards(now, 1.0, Some(&clip.packed.coverage));
            }
            Mode::Add(below) => {
                clip.packed.sample(0.0, first);
                self.member.copy_from(below);
                self.member.add_difference(now, first);
            }
        }
    }
}
