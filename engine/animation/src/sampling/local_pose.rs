use std::{array::from_fn, ops::Range};

use glam::{Affine3A, Quat, Vec3};
use riposte_assets::{Model, Pose, Property};
use riposte_world::Transform;
use wide::f32x4;

/// Nodes in a block: one for each SIMD lane.
pub(super) const LANES: usize = 4;

/// Four nodes' transforms. Each vector holds one of the ten numbers for all four.
pub(super) type Block = [f32x4; 10];

const POSITION: Range<usize> = 0..3;
const ROTATION: Range<usize> = 3..7;
const SCALE: Range<usize> = 7..10;

/// Which of a block's vectors hold a property.
pub(super) fn rows_of(property: Property) -> Range<usize> {
    match property {
        Property::Position => POSITION,
        Property::Rotation => ROTATION,
        Property::Scale => SCALE,
        Property::Weights => 0..0,
    }
}

/// Four quaternions: x, y, z and w for each lane.
pub(super) type Rotations = [f32x4; 4];

fn rotations(block: &Block) -> Rotations {
    from_fn(|axis| block[ROTATION.start + axis])
}

fn dot(a: &Rotations, b: &Rotations) -> f32x4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
}

/// A lane that has no length stays at zero, which turns into the identity matrix.
pub(super) fn normalized(rotations: Rotations) -> Rotations {
    let factor = f32x4::ONE / dot(&rotations, &rotations).max(f32x4::splat(1e-20)).sqrt();
    rotations.map(|axis| axis * factor)
}

fn product([ax, ay, az, aw]: Rotations, [bx, by, bz, bw]: Rotations) -> Rotations {
    [
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    ]
}

/// How much each number of a [`LocalPose`] is affected, from 0 to 1.
#[derive(Clone, Debug)]
pub(crate) struct Mask(LocalPose);

impl Mask {
    pub(crate) fn none(model: &Model) -> Self {
        let blocks = vec![[f32x4::ZERO; 10]; model.nodes.len().div_ceil(LANES)];
        Self(LocalPose { blocks, weights: vec![0.0; model.rest_pose.weights.len()] })
    }

    pub(crate) fn include(&mut self, model: &Model, node: usize, property: Property) {
        for row in rows_of(property) {
            self.0.blocks[node / LANES][row].as_mut_array()[node % LANES] = 1.0;
        }
        if property == Property::Weights {
            self.0.weights[model.nodes[node].weights.clone()].fill(1.0);
        }
    }
}

/// Every node's transform relative to its parent, in structure-of-arrays form, and the morph weights.
#[derive(Clone, Debug, Default)]
pub(crate) struct LocalPose {
    pub(super) blocks: Vec<Block>,
    pub(crate) weights: Vec<f32>,
}

impl LocalPose {
    pub(crate) fn rest(model: &Model) -> Self {
        let mut pose = Mask::none(model).0;
        pose.weights.clone_from(&model.rest_pose.weights);
        for lane in 0..pose.blocks.len() * LANES {
            pose.set(lane, &model.nodes.get(lane).map(|node| node.rest).unwrap_or_default());
        }
        pose
    }

    /// Becomes a copy of another pose, without allocating again.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.blocks.clone_from(&other.blocks);
        self.weights.clone_from(&other.weights);
    }

    pub(crate) fn get(&self, node: usize) -> Transform {
        let numbers = self.blocks[node / LANES].map(|row| row.as_array()[node % LANES]);
        Transform {
            position: Vec3::from_slice(&numbers[POSITION]),
            rotation: Quat::from_slice(&numbers[ROTATION]),
            scale: Vec3::from_slice(&numbers[SCALE]),
        }
    }

    pub(crate) fn set(&mut self, node: usize, transform: &Transform) {
        let mut numbers = [0.0; 10];
        transform.position.write_to_slice(&mut numbers[POSITION]);
        transform.rotation.write_to_slice(&mut numbers[ROTATION]);
        transform.scale.write_to_slice(&mut numbers[SCALE]);
        for (row, number) in self.blocks[node / LANES].iter_mut().zip(numbers) {
            row.as_mut_array()[node % LANES] = number;
        }
    }

    /// Moves part of the way to another pose, each rotation by its shorter arc.
    pub(crate) fn blend_towards(&mut self, other: &Self, amount: f32, mask: Option<&Mask>) {
        for (index, (own, other)) in self.blocks.iter_mut().zip(&other.blocks).enumerate() {
            let opposed = dot(&rotations(own), &rotations(other)).simd_lt(f32x4::ZERO);
            for row in 0..own.len() {
                let flips = ROTATION.contains(&row);
                let target =
                    if flips { opposed.select(-other[row], other[row]) } else { other[row] };
                let share = mask.map_or(f32x4::ONE, |mask| mask.0.blocks[index][row]) * amount;
                own[row] += (target - own[row]) * share;
            }
            let unit = normalized(rotations(own));
            own[ROTATION].copy_from_slice(&unit);
        }
        for (index, (own, other)) in self.weights.iter_mut().zip(&other.weights).enumerate() {
            *own += (other - *own) * amount * mask.map_or(1.0, |mask| mask.0.weights[index]);
        }
    }

    /// Adds the way in which `pose` differs from `reference`, in each joint's own axes.
    pub(crate) fn add_difference(&mut self, pose: &Self, reference: &Self) {
        for ((own, pose), reference) in
            self.blocks.iter_mut().zip(&pose.blocks).zip(&reference.blocks)
        {
            POSITION.for_each(|row| own[row] += pose[row] - reference[row]);
            for row in SCALE {
                own[row] *= reference[row]
                    .simd_eq(f32x4::ZERO)
                    .select(f32x4::ONE, pose[row] / reference[row]);
            }
            let [x, y, z, w] = rotations(reference);
            let turned = product(rotations(own), product([-x, -y, -z, w], rotations(pose)));
            own[ROTATION].copy_from_slice(&turned);
        }
        for ((own, pose), reference) in
            self.weights.iter_mut().zip(&pose.weights).zip(&reference.weights)
        {
            *own += pose - reference;
        }
    }

    /// Applies the hierarchy. `parents` has each node's parent, and `u32::MAX` for a root.
    pub(crate) fn resolve(&self, parents: &[u32], place: &Affine3A, into: &mut Pose) {
        into.weights.clone_from(&self.weights);
        into.nodes.clear();
        into.nodes.reserve_exact(parents.len());
        for (block, parents) in self.blocks.iter().zip(parents.chunks(LANES)) {
            let locals = matrices(block);
            for (lane, &parent) in parents.iter().enumerate() {
                let above = into.nodes.get(parent as usize).unwrap_or(place);
                into.nodes.push(compose(above, &locals, lane));
            }
        }
    }
}

/// Four nodes' matrices: the x, y and z of three axes and a position.
type Matrices = [[f32x4; 3]; 4];

#[inline]
fn matrices(&[px, py, pz, x, y, z, w, sx, sy, sz]: &Block) -> Matrices {
    let (x2, y2, z2) = (x + x, y + y, z + z);
    let (xx, yy, zz) = (x * x2, y * y2, z * z2);
    let (xy, xz, yz) = (x * y2, x * z2, y * z2);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    [
        [(f32x4::ONE - yy - zz) * sx, (xy + wz) * sx, (xz - wy) * sx],
        [(xy - wz) * sy, (f32x4::ONE - xx - zz) * sy, (yz + wx) * sy],
        [(xz + wy) * sz, (yz - wx) * sz, (f32x4::ONE - xx - yy) * sz],
        [px, py, pz],
    ]
}

/// `above` times one lane's matrix. glam's own product is scalar.
#[inline]
fn compose(above: &Affine3A, locals: &Matrices, lane: usize) -> Affine3A {
    let [right, up, back, origin]: [f32x4; 4] = bytemuck::cast(*above);
    let column = |index: usize| {
        let [x, y, z] = &locals[index];
        right * x.as_array()[lane] + up * y.as_array()[lane] + back * z.as_array()[lane]
    };
    bytemuck::cast([column(0), column(1), column(2), column(3) + origin])
}
