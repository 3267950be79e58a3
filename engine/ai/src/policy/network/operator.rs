//! The arithmetic. Nothing here is fused or reordered, and `exp` is not the system's.

use riposte_world::{Result, fail};

use super::tensor::{Budget, Tensor, broadcast, count, source_index};

#[derive(Clone, Copy, Debug)]
pub(super) enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    /// The first operand, raised to the second.
    AtLeast,
    /// The first operand, lowered to the second.
    AtMost,
    MatMul,
    Tanh,
    Sigmoid,
    Transpose,
    Flatten {
        axis: i64,
    },
    Concat {
        axis: i64,
    },
}

impl Operator {
    pub(super) fn apply(self, operands: &[&Tensor], budget: &mut Budget) -> Result<Tensor> {
        for operand in operands {
            budget.spend(operand.values.len())?;
        }
        match (self, operands) {
            (Self::Add, [a, b]) => combine(a, b, budget, |a, b| a + b),
            (Self::Sub, [a, b]) => combine(a, b, budget, |a, b| a - b),
            (Self::Mul, [a, b]) => combine(a, b, budget, |a, b| a * b),
            (Self::Div, [a, b]) => combine(a, b, budget, |a, b| a / b),
            // `max` and `min` hide a NaN, and choose between the two zeros by processor.
            (Self::AtLeast, [a, b]) => combine(a, b, budget, |a, b| if a < b { b } else { a }),
            (Self::AtMost, [a, b]) => combine(a, b, budget, |a, b| if a > b { b } else { a }),
            (Self::MatMul, [a, b]) => product(a, b, budget),
            (Self::Tanh, [a]) => Ok(map(a, |x| 2.0 * sigmoid(2.0 * x) - 1.0)),
            (Self::Sigmoid, [a]) => Ok(map(a, sigmoid)),
            (Self::Transpose, [a]) => transpose(a),
            (Self::Flatten { axis }, [a]) => flatten(a, axis),
            (Self::Concat { axis }, [first, ..]) => concat(first, operands, axis),
            _ => fail!("cannot take {} inputs", operands.len()),
        }
    }
}

fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-x))
}

fn map(tensor: &Tensor, function: impl Fn(f32) -> f32) -> Tensor {
    let values = tensor.values.iter().map(|&value| function(value)).collect();
    Tensor { shape: tensor.shape.clone(), values }
}

fn combine(
    a: &Tensor,
    b: &Tensor,
    budget: &mut Budget,
    function: impl Fn(f32, f32) -> f32,
) -> Result<Tensor> {
    let shape = broadcast(&a.shape, &b.shape)?;
    let length = count(&shape);
    let values = if a.values.len() == length && b.values.len() == length {
        a.values.iter().zip(&b.values).map(|(&a, &b)| function(a, b)).collect()
    } else if let [b] = b.values[..] {
        a.values.iter().map(|&a| function(a, b)).collect()
    } else {
        budget.spend(length)?;
        let at = |tensor: &Tensor, index| tensor.values[source_index(&tensor.shape, &shape, index)];
        (0..length).map(|index| function(at(a, index), at(b, index))).collect()
    };
    Ok(Tensor { shape, values })
}

/// As NumPy's `matmul`: a vector is a row on the left and a column on the right, and any axes
/// before the last two count matrices.
fn product(a: &Tensor, b: &Tensor, budget: &mut Budget) -> Result<Tensor> {
    let (a_stack, rows, depth) = match &a.shape[..] {
        [stack @ .., rows, depth] => (stack, Some(*rows), *depth),
        [depth] => (&[][..], None, *depth),
        [] => fail!("its first input is a single number"),
    };
    let (b_stack, b_depth, columns) = match &b.shape[..] {
        [stack @ .., depth, columns] => (stack, *depth, Some(*columns)),
        [depth] => (&[][..], *depth, None),
        [] => fail!("its second input is a single number"),
    };
    if depth != b_depth {
        fail!("the shapes {:?} and {:?} cannot be multiplied", a.shape, b.shape);
    }
    let stack = broadcast(a_stack, b_stack)?;
    let shape: Vec<usize> = stack.iter().copied().chain(rows).chain(columns).collect();
    budget.spend(count(&shape).saturating_mul(depth))?;

    let (rows, columns) = (rows.unwrap_or(1), columns.unwrap_or(1));
    let mut values = vec![0.0; count(&shape)];
    for (index, matrix) in values.chunks_mut(rows * columns).enumerate() {
        let left = &a.values[source_index(a_stack, &stack, index) * rows * depth..];
        let right = &b.values[source_index(b_stack, &stack, index) * depth * columns..];
        for (sums, factors) in matrix.chunks_mut(columns).zip(left.chunks(depth)) {
            add_rows(sums, factors, right);
        }
    }
    Ok(Tensor { shape, values })
}

/// Adds each row of a matrix, times its factor. The compiler vectorises across the sums, each of
/// which takes its terms from first to last.
fn add_rows(sums: &mut [f32], factors: &[f32], matrix: &[f32]) {
    for (factor, row) in factors.iter().zip(matrix.chunks(sums.len())) {
        for (sum, value) in sums.iter_mut().zip(row) {
            *sum += factor * value;
        }
    }
}

fn transpose(matrix: &Tensor) -> Result<Tensor> {
    let [rows, columns] = matrix.shape[..] else {
        fail!("an input of the shape {:?} is no matrix", matrix.shape)
    };
    let values = (0..rows * columns).map(|at| matrix.values[at % rows * columns + at / rows]);
    Ok(Tensor { shape: vec![columns, rows], values: values.collect() })
}

/// Splits a shape before an axis. A negative axis counts from the end.
fn split(shape: &[usize], axis: i64) -> Option<(&[usize], &[usize])> {
    let axis = if axis < 0 { axis + shape.len() as i64 } else { axis };
    shape.split_at_checked(usize::try_from(axis).ok()?)
}

fn flatten(tensor: &Tensor, axis: i64) -> Result<Tensor> {
    let Some((before, after)) = split(&tensor.shape, axis) else {
        fail!("the shape {:?} has no axis {axis}", tensor.shape)
    };
    Ok(Tensor { shape: vec![count(before), count(after)], values: tensor.values.clone() })
}

fn concat(first: &Tensor, parts: &[&Tensor], axis: i64) -> Result<Tensor> {
    let Some((before, [_, after @ ..])) = split(&first.shape, axis) else {
        fail!("the shape {:?} has no axis {axis}", first.shape)
    };
    let mut joined = 0;
    for part in parts {
        match part.shape.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)) {
            Some([length]) => joined += length,
            _ => fail!("the shapes {:?} and {:?} do not match", first.shape, part.shape),
        }
    }
    let (runs, mut values) = (count(before), Vec::new());
    for run in 0..runs {
        for part in parts {
            let length = part.values.len() / runs;
            values.extend_from_slice(&part.values[run * length..][..length]);
        }
    }
    Ok(Tensor { shape: [before, &[joined], after].concat(), values })
}
