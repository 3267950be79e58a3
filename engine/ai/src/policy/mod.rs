//! Learned policies: ONNX files, run by rten.

mod interface;
mod pilot;

use std::sync::Arc;

use riposte_assets::BinaryFile;
use riposte_world::{Error, Result, fail, json};
use rten::{Model, ModelOptions, RunOptions, ThreadPool, Value, op_registry};

pub use interface::{Command, Interface, Mask};
pub(crate) use pilot::Pilot;

const LARGEST: usize = 64 << 20;

thread_local! {
    /// Sharing out so small a network costs more than running it.
    static ONE_THREAD: Arc<ThreadPool> = Arc::new(ThreadPool::with_num_threads(1));
}

/// A network from observations to a score for each movement and each skill.
pub struct Policy {
    model: Model,
    pub(crate) interface: Interface,
}

impl BinaryFile for Policy {
    fn parse(bytes: Vec<u8>) -> Result<Self> {
        if bytes.len() > LARGEST {
            fail!("is larger than the limit of 64 MiB");
        }
        let operators = op_registry!(
            Gemm, MatMul, Add, Sub, Mul, Div, Tanh, Relu, Sigmoid, Clip, Concat, Flatten, Identity
        );
        let model = ModelOptions::with_ops(operators).enable_optimization(false).load(bytes);
        let model = model
            .map_err(|error| Error::new(format!("is no ONNX policy that can be run: {error}")))?;
        let Some(description) = model.metadata().get(Interface::METADATA_KEY) else {
            fail!(
                "does not say what it observes and does; `riposte train` writes that into a policy"
            )
        };
        let policy =
            Self { interface: json::parse_versioned(description, Interface::VERSION)?, model };
        let count = policy.interface.observations().len();
        policy.scores(&vec![0.0; count]).map(|_| policy)
    }
}

impl Policy {
    /// What the name of a policy's file ends in.
    pub const EXTENSION: &str = ".onnx";

    /// One for each movement, and then one for each skill.
    pub fn scores(&self, observation: &[f32]) -> Result<Vec<f32>> {
        let unfit = |error: &dyn std::fmt::Display| {
            Error::new(format!(
                "its network does not take {} observations: {error}",
                observation.len()
            ))
        };
        let input = Value::from_shape([1, observation.len()], observation.to_vec())
            .map_err(|it| unfit(&it))?;
        let options = RunOptions::default().with_thread_pool(Some(ONE_THREAD.with(Arc::clone)));
        let output = self.model.run_one(input.into(), Some(options)).map_err(|it| unfit(&it))?;
        let (_, scores) = output
            .into_shape_vec::<f32, 2>()
            .map_err(|it| Error::new(format!("its output is no table of numbers: {it}")))?;
        match scores.len() {
            count if count != size_of::<Mask>() => fail!(
                "its network gives {count} scores, and there are {} actions",
                size_of::<Mask>()
            ),
            _ if !scores.iter().all(|it| it.is_finite()) => {
                fail!("its network gives scores that are not finite")
            }
            _ => Ok(scores),
        }
    }
}
