//! A pose that is edited in the model's space, and read back as local transforms.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use riposte_assets::Model;
use riposte_world::Transform;

use crate::rigging::{arc, bent_limb};

/// A node in the model's space.
#[derive(Clone, Copy, Default)]
pub(super) struct Placed {
    pub(super) matrix: Affine3A,
    pub(super) rotation: Quat,
}

impl Placed {
    pub(super) fn child(&self, local: &Transform) -> Self {
        Self { matrix: self.matrix * local.to_matrix(), rotation: self.rotation * local.rotation }
    }
}

/// An arm or a leg. Other joints may lie between these.
#[derive(Clone, Copy)]
pub(super) struct Limb {
    pub(super) top: usize,
    pub(super) middle: usize,
    pub(super) end: usize,
    pub(super) length: f32,
    /// The way that the middle joint sticks out, in the top one's axes.
    pub(super) outwards: Vec3,
}

#[derive(Clone)]
pub(super) struct Posture {
    model: Arc<Model>,
    locals: Vec<Transform>,
    placed: Vec<Placed>,
}

impl Posture {
    pub(super) fn new(model: &Arc<Model>, locals: Vec<Transform>) -> Self {
        Self::build(model, |node, _| locals[node])
    }

    /// `local` is given each node in turn, with where its parent is.
    pub(super) fn build(model: &Arc<Model>, local: impl Fn(usize, &Placed) -> Transform) -> Self {
        let mut posture = Self { model: model.clone(), locals: Vec::new(), placed: Vec::new() };
        for node in 0..model.nodes.len() {
            let above = posture.above(node);
            posture.locals.push(local(node, &above));
            posture.placed.push(above.child(&posture.locals[node]));
        }
        posture
    }

    fn above(&self, node: usize) -> Placed {
        self.model.nodes[node].parent.map(|parent| self.placed[parent]).unwrap_or_default()
    }

    pub(super) fn local(&self, node: usize) -> Transform {
        self.locals[node]
    }

    pub(super) fn matrix(&self, node: usize) -> &Affine3A {
        &self.placed[node].matrix
    }

    pub(super) fn position(&self, node: usize) -> Vec3 {
        self.placed[node].matrix.translation.into()
    }

    pub(super) fn rotation(&self, node: usize) -> Quat {
        self.placed[node].rotation
    }

    /// Places a node and all below it again.
    fn update(&mut self, top: usize) {
        let mut moved = vec![false; self.locals.len()];
        for node in top..self.locals.len() {
            if node == top || self.model.nodes[node].parent.is_some_and(|parent| moved[parent]) {
                moved[node] = true;
                self.placed[node] = self.above(node).child(&self.locals[node]);
            }
        }
    }

    pub(super) fn turn(&mut self, node: usize, by: Quat) {
        let wanted = by * self.rotation(node);
        self.locals[node].rotation = (self.above(node).rotation.inverse() * wanted).normalize();
        self.update(node);
    }

    pub(super) fn shift(&mut self, node: usize, by: Vec3) {
        let local = self.above(node).matrix.inverse().transform_vector3(by);
        self.locals[node].position += local;
        self.update(node);
    }

    /// Turns a joint so that one below it lies in a direction.
    pub(super) fn point(&mut self, node: usize, below: usize, way: Vec3) {
        self.turn(node, arc(self.position(below) - self.position(node), way));
    }

    /// Brings a limb's end as near to a point as it goes. The end keeps its rotation.
    pub(super) fn reach(&mut self, limb: &Limb, target: Vec3) {
        let [top, middle, end] = [limb.top, limb.middle, limb.end].map(|it| self.position(it));
        if end.distance(target) < 1e-5 * limb.length {
            return;
        }
        // A limb that is nearly straight says little of which way it bends.
        let usual = self.rotation(limb.top) * limb.outwards * limb.length;
        let bend = (middle - top).reject_from_normalized((end - top).normalize_or_zero());
        let doubt = (0.05 - bend.length() / limb.length).max(0.0);
        let Some([new_middle, new_end]) =
            bent_limb([top, middle, end], bend + usual * 2.0 * doubt, target)
        else {
            return;
        };
        let held = self.rotation(limb.end);
        self.point(limb.top, limb.middle, new_middle - top);
        self.point(limb.middle, limb.end, new_end - new_middle);
        self.turn(limb.end, held * self.rotation(limb.end).inverse());
    }
}
