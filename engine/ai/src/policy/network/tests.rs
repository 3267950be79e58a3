use fastrand::Rng;
use riposte_assets::BinaryFile;
use riposte_world::Result;
use rten_onnx::onnx::{
    AttributeProto, DataType, GraphProto, ModelProto, NodeProto, TensorProto, ValueInfoProto,
};

use super::{Network, Tensor, decode, file::read_tensor};
use crate::Policy;

const DEMO_POLICIES: [&[u8]; 2] = [
    include_bytes!("../../../../../assets/brains/aggressive-rl.onnx"),
    include_bytes!("../../../../../assets/brains/defensive-rl.onnx"),
];

fn tensor(shape: &[usize], values: &[f32]) -> Tensor {
    Tensor::new(shape.to_vec(), values.to_vec()).unwrap()
}

fn integer(name: &str, value: i64) -> AttributeProto {
    AttributeProto { name: Some(name.into()), i: Some(value), ..Default::default() }
}

fn float(name: &str, value: f32) -> AttributeProto {
    AttributeProto { name: Some(name.into()), f: Some(value), ..Default::default() }
}

/// One node, from `x` and some weights to `y`.
fn graph(operator: &str, attributes: &[AttributeProto], weights: &[&Tensor]) -> GraphProto {
    let named = |name: &str| vec![ValueInfoProto { name: Some(name.into()), r#type: None }];
    let mut graph = GraphProto { input: named("x"), output: named("y"), ..Default::default() };
    let mut input = vec!["x".to_owned()];
    for (index, weight) in weights.iter().enumerate() {
        input.push(format!("w{index}"));
        graph.initializer.push(TensorProto {
            name: input.last().cloned(),
            dims: weight.shape.iter().map(|&length| length as i64).collect(),
            data_type: Some(DataType::FLOAT),
            float_data: weight.values.clone(),
            ..Default::default()
        });
    }
    graph.node.push(NodeProto {
        op_type: Some(operator.into()),
        attribute: attributes.to_vec(),
        input,
        output: vec!["y".into()],
        ..Default::default()
    });
    graph
}

fn run(operator: &str, attributes: &[AttributeProto], inputs: &[&Tensor]) -> Result<Tensor> {
    Network::new(&graph(operator, attributes, &inputs[1..]))?.run(inputs[0])
}

#[track_caller]
fn assert_gives(result: Result<Tensor>, shape: &[usize], values: &[f32]) {
    assert_eq!(result, Ok(tensor(shape, values)));
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, cause: &str) {
    let error = result.err().expect("it is refused").to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn arithmetic_broadcasts_both_ways() {
    let (column, row) = (&tensor(&[2, 1], &[6.0, 12.0]), &tensor(&[3], &[1.0, 2.0, 3.0]));
    assert_gives(run("Add", &[], &[column, row]), &[2, 3], &[7.0, 8.0, 9.0, 13.0, 14.0, 15.0]);
    assert_gives(run("Div", &[], &[column, row]), &[2, 3], &[6.0, 3.0, 2.0, 12.0, 6.0, 4.0]);
    assert_gives(run("Sub", &[], &[&Tensor::scalar(1.0), row]), &[3], &[0.0, -1.0, -2.0]);
    assert_gives(run("Mul", &[], &[row, &tensor(&[1, 1], &[2.0])]), &[1, 3], &[2.0, 4.0, 6.0]);
    assert_refused(run("Add", &[], &[row, &tensor(&[2], &[0.0; 2])]), "[3] and [2] do not match");
}

#[test]
fn products_take_vectors_matrices_and_stacks() {
    let matrix = &tensor(&[2, 3], &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    let stack = &tensor(&[2, 1, 2], &[1.0, 0.0, 0.0, 2.0]);
    let (pair, triple) = (&tensor(&[2], &[1.0, 10.0]), &tensor(&[3], &[1.0, 0.0, -2.0]));
    assert_gives(run("MatMul", &[], &[pair, matrix]), &[3], &[41.0, 52.0, 63.0]);
    assert_gives(run("MatMul", &[], &[matrix, triple]), &[2], &[-5.0, -8.0]);
    assert_gives(run("MatMul", &[], &[pair, pair]), &[], &[101.0]);
    let stacked = [1.0, 2.0, 3.0, 8.0, 10.0, 12.0];
    assert_gives(run("MatMul", &[], &[stack, matrix]), &[2, 1, 3], &stacked);
    assert_refused(run("MatMul", &[], &[matrix, matrix]), "cannot be multiplied");

    let attributes =
        [integer("transA", 1), integer("transB", 1), float("alpha", 2.0), float("beta", 0.5)];
    let column = &tensor(&[3, 1], &triple.values);
    assert_gives(run("Gemm", &attributes, &[column, matrix, pair]), &[1, 2], &[-9.5, -11.0]);
    assert_gives(run("Gemm", &[], &[matrix, column]), &[2, 1], &[-5.0, -8.0]);
}

#[test]
fn sums_are_taken_in_order_and_not_fused() {
    let ones = &tensor(&[4], &[1.0; 4]);
    assert_gives(run("MatMul", &[], &[&tensor(&[4], &[1e8, 1.0, -1e8, 1.0]), ones]), &[], &[1.0]);
    // 4097² needs 25 bits, so a fused sum would keep the 1 that rounding drops.
    let (a, b) = (tensor(&[2], &[-16_785_408.0, 4097.0]), tensor(&[2], &[1.0, 4097.0]));
    assert_gives(run("MatMul", &[], &[&a, &b]), &[], &[0.0]);
}

#[test]
fn activations_match_their_definitions() {
    let values: Vec<f32> = (-2000..2000).map(|it| it as f32 / 100.0).chain([1e30, -1e30]).collect();
    let input = tensor(&[values.len()], &values);
    let check = |operator: &str, definition: fn(f64) -> f64| {
        for (&x, &y) in values.iter().zip(&run(operator, &[], &[&input]).unwrap().values) {
            assert!((definition(x.into()) - f64::from(y)).abs() < 3e-7, "{operator}({x}) = {y}");
        }
    };
    check("Tanh", libm::tanh);
    check("Sigmoid", |x| 1.0 / (1.0 + libm::exp(-x)));
    check("Relu", |x| x.max(0.0));
    check("Identity", |x| x);
}

#[test]
fn limits_come_from_inputs_attributes_or_constant_nodes() {
    let input = &tensor(&[3], &[-5.0, 0.5, 5.0]);
    let (low, high) = (&Tensor::scalar(-1.0), &Tensor::scalar(1.0));
    assert_gives(run("Clip", &[], &[input, low, high]), &[3], &[-1.0, 0.5, 1.0]);
    assert_gives(run("Clip", &[float("min", 0.0)], &[input]), &[3], &[0.0, 0.5, 5.0]);

    let mut graph = graph("Clip", &[], &[]);
    graph.node[0].input.extend(["".into(), "most".into()]);
    let constant = NodeProto {
        op_type: Some("Constant".into()),
        attribute: vec![float("value_float", 2.0)],
        output: vec!["most".into()],
        ..Default::default()
    };
    graph.node.insert(0, constant);
    assert_gives(Network::new(&graph).unwrap().run(input), &[3], &[-5.0, 0.5, 2.0]);
}

#[test]
fn shapes_are_joined_and_flattened_at_any_axis() {
    let (a, b) = (&tensor(&[2, 1], &[1.0, 2.0]), &tensor(&[2, 2], &[3.0, 4.0, 5.0, 6.0]));
    let axis = |axis| [integer("axis", axis)];
    assert_gives(run("Concat", &axis(-1), &[a, b]), &[2, 3], &[1.0, 3.0, 4.0, 2.0, 5.0, 6.0]);
    assert_gives(run("Concat", &axis(0), &[a, a]), &[4, 1], &[1.0, 2.0, 1.0, 2.0]);
    assert_refused(run("Concat", &axis(0), &[a, b]), "do not match");
    assert_refused(run("Concat", &axis(2), &[a, b]), "no axis 2");

    let block = &tensor(&[2, 3, 2], &[0.0; 12]);
    assert_gives(run("Flatten", &[], &[block]), &[2, 6], &block.values);
    assert_gives(run("Flatten", &axis(-1), &[block]), &[6, 2], &block.values);
    assert_refused(run("Flatten", &axis(i64::MIN), &[block]), "no axis");
}

#[test]
fn weights_may_have_any_precision() {
    let proto = |data_type| TensorProto { data_type: Some(data_type), ..Default::default() };
    let raw = |bytes: &[u8]| Some(bytes.to_vec().into());
    for weight in [
        TensorProto { raw_data: raw(&1.5_f64.to_le_bytes()), ..proto(DataType::DOUBLE) },
        TensorProto { double_data: vec![1.5], ..proto(DataType::DOUBLE) },
        TensorProto { raw_data: raw(&[0x00, 0x3e]), ..proto(DataType::FLOAT16) },
        TensorProto { int32_data: vec![0x3e00], ..proto(DataType::FLOAT16) },
    ] {
        assert_gives(read_tensor(&weight), &[], &[1.5]);
    }
    assert_refused(read_tensor(&proto(DataType::INT8)), "of the type INT8");
}

#[test]
fn what_cannot_be_run_is_named() {
    let one = &Tensor::scalar(1.0);
    assert_refused(run("Softmax", &[], &[one]), "node 0 (Softmax): is not supported");
    assert_refused(run("Add", &[], &[one]), "not supported with 1 inputs");
    assert_refused(run("Add", &[integer("broadcast", 1)], &[one, one]), "attribute `broadcast`");

    let mut faulty = graph("Add", &[], &[one]);
    faulty.initializer[0].dims = vec![i64::MAX, 4];
    assert_refused(Network::new(&faulty), "`w0`: has the shape");
    faulty.node[0].input[1] = "y".into();
    assert_refused(Network::new(&faulty), "`y` is used before anything gives it");

    let zeros = vec![0.0; 100_000];
    let (column, row) = (&tensor(&[100_000, 1], &zeros), &tensor(&[1, 100_000], &zeros));
    assert_refused(run("Add", &[], &[column, row]), "past the limit");
    assert_refused(run("MatMul", &[], &[column, row]), "past the limit");
}

#[test]
fn false_lengths_and_deep_nesting_do_not_reach_the_parser() {
    // The producer's name, with a length of 2⁶².
    assert_refused(decode(b"\x12\x80\x80\x80\x80\x80\x80\x80\x80\x40"), "damaged");

    let mut nested = GraphProto::default();
    for _ in 0..10 {
        nested = graph("If", &[AttributeProto { g: Some(nested), ..Default::default() }], &[]);
    }
    let model = ModelProto { graph: Some(nested), ..Default::default() };
    assert_refused(decode(&model.write_buf().unwrap()), "damaged");
}

#[test]
fn a_damaged_policy_is_refused_or_runs() {
    let (random, mut refused) = (&mut Rng::with_seed(0), 0);
    for _ in 0..1000 {
        let mut bytes = DEMO_POLICIES[0].to_vec();
        // The middle is weights. The graph and the description lie at the ends.
        let offset = random.usize(..1000);
        let place = if random.bool() { offset } else { bytes.len() - 1 - offset };
        match random.u8(..8) {
            0 => bytes.truncate(place),
            _ => bytes[place] = random.u8(..),
        }
        refused += usize::from(Policy::parse(bytes).is_err());
    }
    assert!((500..1000).contains(&refused), "{refused}");
}

/// What `engine/gym` exports, in double precision.
fn exported_formula(graph: &GraphProto, observation: &[f32]) -> Vec<f64> {
    let weights = |name: &str| -> Vec<f64> {
        let tensor = graph.initializer.iter().find(|it| it.name.as_deref() == Some(name)).unwrap();
        read_tensor(tensor).unwrap().values.into_iter().map(f64::from).collect()
    };
    let (mean, deviation, most) = (weights("mean"), weights("deviation"), weights("most")[0]);
    let scaled = |at: usize| (f64::from(observation[at]) - mean[at]) / deviation[at];
    let mut values: Vec<_> = (0..mean.len()).map(|at| scaled(at).clamp(-most, most)).collect();
    for layer in [0, 2, 4] {
        let (matrix, bias) =
            (weights(&format!("weight_{layer}")), weights(&format!("bias_{layer}")));
        let sums = matrix.chunks(values.len()).zip(bias).map(|(row, bias)| {
            bias + row.iter().zip(&values).map(|(weight, value)| weight * value).sum::<f64>()
        });
        values = sums.map(|sum| if layer < 4 { libm::tanh(sum) } else { sum }).collect();
    }
    values
}

#[test]
fn the_demos_policies_score_as_they_were_exported() {
    let random = &mut Rng::with_seed(0);
    for bytes in DEMO_POLICIES {
        let policy = Policy::parse(bytes.to_vec()).unwrap();
        let graph = decode(bytes).unwrap().graph.unwrap();
        for _ in 0..50 {
            let observation: Vec<f32> =
                policy.interface.observations().iter().map(|_| random.f32() * 2.0 - 0.5).collect();
            let (scores, wanted) =
                (policy.scores(&observation).unwrap(), exported_formula(&graph, &observation));
            assert_eq!(scores.len(), wanted.len());
            for (score, wanted) in scores.into_iter().zip(wanted) {
                assert!((f64::from(score) - wanted).abs() < 2e-5, "{score} against {wanted}");
            }
        }
        assert_refused(policy.scores(&[0.0]), "does not take 1 observations");
    }
}
