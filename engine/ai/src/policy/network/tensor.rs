//! Tensors, and ONNX's rules for their shapes.

use riposte_world::{Result, fail};

const MOST_AXES: usize = 8;
/// Four times the numbers that the largest file holds.
const MOST_OPERATIONS: usize = 1 << 26;

/// Numbers in row-major order. No axis is empty.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tensor {
    pub(crate) shape: Vec<usize>,
    pub(crate) values: Vec<f32>,
}

impl Tensor {
    pub(crate) fn new(shape: Vec<usize>, values: Vec<f32>) -> Result<Self> {
        if shape.len() > MOST_AXES {
            fail!("has {} axes, and the limit is {MOST_AXES}", shape.len());
        }
        if values.is_empty() || count(&shape) != values.len() {
            fail!("has the shape {shape:?}, and {} numbers", values.len());
        }
        Ok(Self { shape, values })
    }

    pub(super) fn scalar(value: f32) -> Self {
        Self { shape: Vec::new(), values: vec![value] }
    }
}

/// Bounds time and memory, since broadcasting lets a small file ask for any amount of both.
#[derive(Default)]
pub(super) struct Budget {
    spent: usize,
}

impl Budget {
    pub(super) fn spend(&mut self, operations: usize) -> Result<()> {
        self.spent = self.spent.saturating_add(operations);
        if self.spent > MOST_OPERATIONS {
            fail!("takes the network past the limit of {MOST_OPERATIONS} operations");
        }
        Ok(())
    }
}

/// How many numbers a shape holds.
pub(super) fn count(shape: &[usize]) -> usize {
    shape.iter().fold(1, |count, &length| count.saturating_mul(length))
}

/// The shape that two others stretch to, with their last axes aligned.
pub(super) fn broadcast(a: &[usize], b: &[usize]) -> Result<Vec<usize>> {
    let (longer, shorter) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let mut shape = longer.to_vec();
    for (length, &other) in shape.iter_mut().rev().zip(shorter.iter().rev()) {
        if *length == 1 {
            *length = other;
        } else if other != 1 && other != *length {
            fail!("the shapes {a:?} and {b:?} do not match");
        }
    }
    Ok(shape)
}

/// Which of its own numbers a shape has at an index of the shape that it is stretched to.
pub(super) fn source_index(own: &[usize], stretched: &[usize], mut index: usize) -> usize {
    let (mut source, mut stride) = (0, 1);
    for (&length, &stretched_length) in own.iter().rev().zip(stretched.iter().rev()) {
        if length > 1 {
            source += index % length * stride;
        }
        index /= stretched_length;
        stride *= length;
    }
    source
}
