//! A humanoid model, standing.

use std::sync::{Arc, OnceLock};

use glam::{Quat, Vec3};
use riposte_assets::Model;
use riposte_world::{Error, Result};

use super::{
    posture::{Limb, Posture},
    skin::Skin,
    standing,
};
use crate::{
    rigging::{Annotated, Humanoid, Notes, SIDES},
    sampling::sample_transforms,
};

const REQUIRED_ROLES: [&str; 5] = ["upper_arm", "lower_arm", "upper_leg", "lower_leg", "foot"];

/// Pairs are left and then right.
pub(super) struct Body {
    pub(super) model: Arc<Model>,
    pub(super) humanoid: Humanoid,
    /// Upright, whatever pose the file's nodes were left in.
    pub(super) rest: Posture,
    pub(super) hips: usize,
    pub(super) head: Option<usize>,
    pub(super) legs: [Limb; 2],
    pub(super) toes: [Option<usize>; 2],
    /// None without hands.
    pub(super) arms: Option<[Limb; 2]>,
    skin: OnceLock<Skin>,
}

impl Body {
    /// `like` may lend its pose at rest, if this is a file of clips that has none.
    pub(super) fn of(source: &Annotated, like: Option<&Self>) -> Result<Self> {
        let humanoid = Humanoid::of(source)?;
        let limbs =
            SIDES.iter().flat_map(|side| REQUIRED_ROLES.map(|role| format!("{side}_{role}")));
        let missing: Vec<String> =
            limbs.chain(["hips".into()]).filter(|role| humanoid.joint(role).is_none()).collect();
        let stored = Posture::new(&source.model, sample_transforms(&source.model, &[], 0.0));
        let Some(body) =
            Self::posed(&source.model, &humanoid, stored).filter(|_| missing.is_empty())
        else {
            let (missing, notes) = (missing.join(", "), Notes::path_for(&source.path));
            let cause = format!(
                "cannot be retargeted: no joint is known for {missing}; name them under `humanoid` in {notes}"
            );
            return Err(Error::new(cause).in_file(&*source.path));
        };
        Ok(standing::stand_up(body, like))
    }

    /// The same body with another pose at rest.
    pub(super) fn with_rest(self, rest: Posture) -> Self {
        Self::posed(&self.model, &self.humanoid, rest).unwrap_or(self)
    }

    fn posed(model: &Arc<Model>, humanoid: &Humanoid, rest: Posture) -> Option<Self> {
        let joint = |side: &str, role: &str| humanoid.joint(&format!("{side}_{role}"));
        let thighs = [joint(SIDES[0], "upper_leg")?, joint(SIDES[1], "upper_leg")?];
        let ahead = (rest.position(thighs[0]) - rest.position(thighs[1])).cross(Vec3::Y);
        let limbs = |roles: [&str; 3], outwards: Vec3| {
            let [left, right] = SIDES.map(|side| {
                let [top, middle, end] = roles.map(|role| joint(side, role));
                let (top, middle, end) = (top?, middle?, end?);
                let [a, b, c] = [top, middle, end].map(|it| rest.position(it));
                let outwards = rest.rotation(top).inverse() * outwards.normalize_or(Vec3::Z);
                let length = (a.distance(b) + b.distance(c)).max(1e-6);
                Some(Limb { top, middle, end, length, outwards })
            });
            Some([left?, right?])
        };
        Some(Self {
            model: model.clone(),
            humanoid: humanoid.clone(),
            hips: humanoid.joint("hips")?,
            head: humanoid.joint("head"),
            legs: limbs(["upper_leg", "lower_leg", "foot"], ahead)?,
            toes: SIDES.map(|side| joint(side, "toes")),
            arms: limbs(["upper_arm", "lower_arm", "hand"], -ahead),
            rest,
            skin: OnceLock::new(),
        })
    }

    /// It takes a look at every vertex, so it waits until it is needed.
    pub(super) fn skin(&self) -> &Skin {
        self.skin.get_or_init(|| Skin::of(self))
    }

    pub(super) fn span(&self, from: &str, to: &str) -> Option<Vec3> {
        let position = |role| Some(self.rest.position(self.humanoid.joint(role)?));
        Some(position(to)? - position(from)?)
    }

    pub(super) fn leg_length(&self) -> f32 {
        self.legs[0].length
    }

    /// From the right hip to the left.
    pub(super) fn across(&self, pose: &Posture) -> Vec3 {
        pose.position(self.legs[0].top) - pose.position(self.legs[1].top)
    }

    /// The angle about Y from facing +Z.
    pub(super) fn heading(&self) -> f32 {
        let left = self.across(&self.rest);
        libm::atan2f(-left.z, left.x)
    }

    /// How a joint has turned from its rest.
    pub(super) fn turned(&self, pose: &Posture, joint: usize) -> Quat {
        pose.rotation(joint) * self.rest.rotation(joint).inverse()
    }
}
