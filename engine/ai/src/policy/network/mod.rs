//! Runs a small ONNX network. Its arithmetic has one order, so scores are the same on every machine.

mod file;
mod loading;
mod operator;
mod tensor;
#[cfg(test)]
mod tests;

use riposte_world::Result;

pub(super) use file::decode;
use operator::Operator;
use tensor::Budget;
pub(super) use tensor::Tensor;

/// A graph with one input and one output, in which all that the input does not affect is worked out.
pub(super) struct Network {
    constants: Vec<Tensor>,
    steps: Vec<Step>,
    output: Operand,
}

#[derive(Clone, Copy)]
enum Operand {
    Input,
    Constant(usize),
    /// The result of a step.
    Step(usize),
}

struct Step {
    /// The file's node, for errors.
    label: String,
    operator: Operator,
    operands: Vec<Operand>,
}

impl Network {
    pub(super) fn run(&self, input: &Tensor) -> Result<Tensor> {
        let mut budget = Budget::default();
        let mut results = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            let operands: Vec<_> =
                step.operands.iter().map(|&operand| self.get(operand, input, &results)).collect();
            let result = step.operator.apply(&operands, &mut budget);
            results.push(result.map_err(|error| error.within(&step.label))?);
        }
        Ok(self.get(self.output, input, &results).clone())
    }

    fn get<'a>(&'a self, operand: Operand, input: &'a Tensor, results: &'a [Tensor]) -> &'a Tensor {
        match operand {
            Operand::Input => input,
            Operand::Constant(index) => &self.constants[index],
            Operand::Step(index) => &results[index],
        }
    }
}
