//! Works out where entities' primitives are, and their joints. It needs no GPU, and runs on any thread.

use glam::Affine3A;
use riposte_assets::{Part, Pose, Visual};
use riposte_world::{Bounds, Displayed};

use crate::vertex::{Instance, Rows, rows};

/// One copy of a primitive.
pub(crate) struct Placed {
    /// Among its model's.
    pub(crate) primitive: usize,
    /// Its joints and weights count from the start of its run's.
    pub(crate) instance: Instance,
    pub(crate) bounds: Bounds,
    pub(crate) skinned: bool,
    /// Whether its transform turns its triangles inside out.
    pub(crate) mirrored: bool,
}

/// The primitives of a run of entities.
#[derive(Default)]
pub(crate) struct Placing {
    pub(crate) primitives: Vec<Placed>,
    /// For each entity, how many of those are its own.
    pub(crate) counts: Vec<usize>,
    joint_count: usize,
    pub(crate) morph_weights: Vec<f32>,
    /// The skin whose matrices were added last for the entity being read, and those matrices.
    skin: Option<usize>,
    matrices: Vec<Affine3A>,
}

/// An entity's pose in the picture: its own if it is animated, or else its model's, put in `spare`.
pub(crate) fn pose_of<'a>(
    visual: &Visual,
    place: &Displayed,
    own: Option<&'a Pose>,
    spare: &'a mut Pose,
) -> &'a Pose {
    let rest = visual.rest_pose();
    own.filter(|own| (own.nodes.len(), own.weights.len()) == (rest.nodes.len(), rest.weights.len()))
        .unwrap_or_else(|| {
            spare.set_placed(rest, &place.0);
            spare
        })
}

/// How many matrices an entity's skins take. Parts that follow each other share one skin's.
pub(crate) fn joint_count(visual: &Visual) -> usize {
    let mut last = None;
    let skins =
        visual.parts().filter_map(|part| part.skin).filter(|it| last.replace(*it) != Some(*it));
    skins.map(|skin| visual.model().skins[skin].joints.len()).sum()
}

impl Placing {
    /// `joints` must have room for each entity's [`joint_count`].
    pub(crate) fn of<'a>(
        entities: impl ExactSizeIterator<Item = (&'a Visual, &'a Displayed, Option<&'a Pose>)>,
        joints: &mut [Rows],
    ) -> Self {
        let (mut placing, mut spare) = (Self::default(), Pose::default());
        placing.primitives.reserve(entities.len());
        placing.counts.reserve(entities.len());
        for (visual, place, own) in entities {
            let (pose, first) = (pose_of(visual, place, own, &mut spare), placing.primitives.len());
            placing.skin = None;
            visual.parts().for_each(|part| placing.add_part(visual, part, pose, joints));
            placing.counts.push(placing.primitives.len() - first);
            placing.morph_weights.extend_from_slice(&pose.weights);
        }
        placing
    }

    fn add_part(&mut self, visual: &Visual, part: &Part, pose: &Pose, joints: &mut [Rows]) {
        let model = visual.model();
        if let Some(skin) = part.skin.filter(|_| part.skin != self.skin) {
            self.skin = part.skin;
            self.matrices.clear();
            self.matrices.extend(model.skins[skin].matrices(pose));
            for (room, matrix) in joints[self.joint_count..].iter_mut().zip(&self.matrices) {
                *room = rows(matrix);
            }
            self.joint_count += self.matrices.len();
        }
        let (weights, skinned) = (model.nodes[part.node].weights.clone(), part.skin.is_some());
        let first_joint = (self.joint_count - self.matrices.len()) as u32;
        let first_weight = (self.morph_weights.len() + weights.start) as u32;
        for copy in &part.copies {
            let rigid = [pose.nodes[part.node] * *copy];
            let matrices = if skinned { &self.matrices[..] } else { &rigid };
            for index in part.primitives.clone() {
                let primitive = &model.primitives[index];
                let bounds =
                    primitive.loose_bounds(matrices, skinned, &pose.weights[weights.clone()]);
                if primitive.indices.is_empty() || bounds.is_empty() || !bounds.size().is_finite() {
                    continue;
                }
                // A skinned mesh ignores its own node, so one of the joints that move it decides.
                let deciding = primitive
                    .influences
                    .first()
                    .filter(|_| skinned)
                    .map_or(0, |set| set[0].joints[0].into());
                self.primitives.push(Placed {
                    primitive: index,
                    instance: Instance {
                        rows: rows(&rigid[0]),
                        first_joint,
                        first_weight,
                        opacity: 1.0,
                    },
                    bounds,
                    skinned,
                    mirrored: matrices[deciding].matrix3.determinant() < 0.0,
                });
            }
        }
    }
}
