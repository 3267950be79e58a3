//! Turns ONNX's nodes into steps.

use riposte_world::{Error, Result, fail};
use rten_onnx::onnx::{AttributeProto, GraphProto, NodeProto, TensorProto};
use rustc_hash::FxHashMap;

use super::{Budget, Network, Operand, Operator, Step, Tensor, file::read_tensor};

const OPERATORS: &str =
    "Gemm, MatMul, Add, Sub, Mul, Div, Tanh, Relu, Sigmoid, Clip, Concat, Flatten and Identity";

impl Network {
    pub(crate) fn new(graph: &GraphProto) -> Result<Self> {
        let mut builder = Builder::default();
        for tensor in &graph.initializer {
            builder.unread.insert(text(&tensor.name), tensor);
        }
        // Older files list their weights as inputs too.
        let inputs = graph.input.iter().map(|input| text(&input.name));
        let inputs: Vec<_> = inputs.filter(|name| !builder.unread.contains_key(name)).collect();
        let ([input], [output, ..]) = (&inputs[..], &graph.output[..]) else {
            fail!(
                "it has {} inputs and {} outputs, and needs one of each",
                inputs.len(),
                graph.output.len()
            )
        };
        builder.named.insert(input, Operand::Input);
        for (index, node) in graph.node.iter().enumerate() {
            builder.label = format!("node {index} ({})", text(&node.op_type));
            builder.add_node(node).map_err(|error| error.within(&builder.label))?;
        }
        let output = builder.find(text(&output.name))?;
        Ok(Self { constants: builder.constants, steps: builder.steps, output })
    }
}

fn text(field: &Option<String>) -> &str {
    field.as_deref().unwrap_or_default()
}

fn attribute<'a>(node: &'a NodeProto, name: &str) -> Option<&'a AttributeProto> {
    node.attribute.iter().find(|attribute| text(&attribute.name) == name)
}

fn float(node: &NodeProto, name: &str) -> Option<f32> {
    attribute(node, name).map(|attribute| attribute.f.unwrap_or_default())
}

fn integer(node: &NodeProto, name: &str) -> Option<i64> {
    attribute(node, name).map(|attribute| attribute.i.unwrap_or_default())
}

/// Refuses what would otherwise be ignored, and so give other scores than in training.
fn check_attributes(node: &NodeProto) -> Result<()> {
    let known: &[&str] = match text(&node.op_type) {
        "Gemm" => &["alpha", "beta", "transA", "transB"],
        "Clip" => &["min", "max"],
        "Concat" | "Flatten" => &["axis"],
        "Constant" => &["value", "value_float", "value_floats"],
        _ => &[],
    };
    match node.attribute.iter().map(|it| text(&it.name)).find(|name| !known.contains(name)) {
        Some(name) => fail!("the attribute `{name}` is not supported"),
        None => Ok(()),
    }
}

fn constant_of(node: &NodeProto) -> Result<Tensor> {
    match &node.attribute[..] {
        [AttributeProto { t: Some(tensor), .. }] => read_tensor(tensor),
        [AttributeProto { f: Some(value), .. }] => Ok(Tensor::scalar(*value)),
        [AttributeProto { floats, .. }] => Tensor::new(vec![floats.len()], floats.clone()),
        _ => fail!("needs one value"),
    }
}

#[derive(Default)]
struct Builder<'a> {
    constants: Vec<Tensor>,
    steps: Vec<Step>,
    named: FxHashMap<&'a str, Operand>,
    /// Weights are read when first used, so the others may be of any type.
    unread: FxHashMap<&'a str, &'a TensorProto>,
    budget: Budget,
    /// That of the node being added.
    label: String,
}

impl<'a> Builder<'a> {
    fn find(&mut self, name: &'a str) -> Result<Operand> {
        if let Some(tensor) = self.unread.remove(name) {
            let tensor = read_tensor(tensor).map_err(|it| it.within(format_args!("`{name}`")))?;
            let constant = self.constant(tensor);
            self.named.insert(name, constant);
        }
        let operand = self.named.get(name).copied();
        operand.ok_or_else(|| Error::new(format!("`{name}` is used before anything gives it")))
    }

    fn constant(&mut self, tensor: Tensor) -> Operand {
        self.constants.push(tensor);
        Operand::Constant(self.constants.len() - 1)
    }

    /// Works an operation on constants out now, such as a layer's transposed weights.
    fn apply(&mut self, operator: Operator, operands: &[Operand]) -> Result<Operand> {
        let constant = |operand: &Operand| match operand {
            Operand::Constant(index) => Some(&self.constants[*index]),
            _ => None,
        };
        if let Some(tensors) = operands.iter().map(constant).collect::<Option<Vec<_>>>() {
            let result = operator.apply(&tensors, &mut self.budget)?;
            return Ok(self.constant(result));
        }
        self.steps.push(Step { label: self.label.clone(), operator, operands: operands.to_vec() });
        Ok(Operand::Step(self.steps.len() - 1))
    }

    fn apply_with(&mut self, operator: Operator, operand: Operand, number: f32) -> Result<Operand> {
        let number = self.constant(Tensor::scalar(number));
        self.apply(operator, &[operand, number])
    }

    fn add_node(&mut self, node: &'a NodeProto) -> Result<()> {
        if !matches!(text(&node.domain), "" | "ai.onnx") {
            fail!("operators of `{}` are not supported", text(&node.domain));
        }
        // An optional input that is left out has no name.
        let mut inputs = Vec::new();
        for name in &node.input {
            inputs.push(if name.is_empty() { None } else { Some(self.find(name)?) });
        }
        let result = self.translate(node, &inputs)?;
        check_attributes(node)?;
        let [output] = &node.output[..] else { fail!("needs one output") };
        self.named.insert(output, result);
        Ok(())
    }

    fn translate(&mut self, node: &NodeProto, inputs: &[Option<Operand>]) -> Result<Operand> {
        let given: Vec<Operand> = inputs.iter().flatten().copied().collect();
        let operator = match (text(&node.op_type), inputs) {
            ("Constant", []) => return Ok(self.constant(constant_of(node)?)),
            ("Identity", &[Some(input)]) => return Ok(input),
            ("Relu", &[Some(input)]) => return self.apply_with(Operator::AtLeast, input, 0.0),
            ("Gemm", &[Some(a), Some(b)]) => return self.gemm(node, a, b, None),
            ("Gemm", &[Some(a), Some(b), bias]) => return self.gemm(node, a, b, bias),
            ("Clip", [Some(input), limits @ ..]) if limits.len() <= 2 => {
                return self.clip(node, *input, limits);
            }
            ("Add", [Some(_), Some(_)]) => Operator::Add,
            ("Sub", [Some(_), Some(_)]) => Operator::Sub,
            ("Mul", [Some(_), Some(_)]) => Operator::Mul,
            ("Div", [Some(_), Some(_)]) => Operator::Div,
            ("MatMul", [Some(_), Some(_)]) => Operator::MatMul,
            ("Tanh", [Some(_)]) => Operator::Tanh,
            ("Sigmoid", [Some(_)]) => Operator::Sigmoid,
            ("Flatten", [Some(_)]) => {
                Operator::Flatten { axis: integer(node, "axis").unwrap_or(1) }
            }
            ("Concat", _) => match integer(node, "axis") {
                Some(axis) => Operator::Concat { axis },
                None => fail!("needs an `axis`"),
            },
            _ => {
                fail!("is not supported with {} inputs; the operators are {OPERATORS}", given.len())
            }
        };
        self.apply(operator, &given)
    }

    /// `alpha * a * b + beta * bias`.
    fn gemm(
        &mut self,
        node: &NodeProto,
        mut a: Operand,
        mut b: Operand,
        bias: Option<Operand>,
    ) -> Result<Operand> {
        for (matrix, flag) in [(&mut a, "transA"), (&mut b, "transB")] {
            if integer(node, flag).is_some_and(|flag| flag != 0) {
                *matrix = self.apply(Operator::Transpose, &[*matrix])?;
            }
        }
        let product = self.apply(Operator::MatMul, &[a, b])?;
        let product = self.scale(product, float(node, "alpha"))?;
        let Some(bias) = bias else { return Ok(product) };
        let bias = self.scale(bias, float(node, "beta"))?;
        self.apply(Operator::Add, &[product, bias])
    }

    fn scale(&mut self, operand: Operand, factor: Option<f32>) -> Result<Operand> {
        match factor {
            None | Some(1.0) => Ok(operand),
            Some(factor) => self.apply_with(Operator::Mul, operand, factor),
        }
    }

    /// The limits are inputs from opset 11 on, and attributes before.
    fn clip(
        &mut self,
        node: &NodeProto,
        mut value: Operand,
        limits: &[Option<Operand>],
    ) -> Result<Operand> {
        let sides = [(Operator::AtLeast, "min"), (Operator::AtMost, "max")];
        for (index, (operator, name)) in sides.into_iter().enumerate() {
            if let Some(&Some(limit)) = limits.get(index) {
                value = self.apply(operator, &[value, limit])?;
            } else if let Some(limit) = float(node, name) {
                value = self.apply_with(operator, value, limit)?;
            }
        }
        Ok(value)
    }
}
