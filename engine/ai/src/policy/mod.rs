//! Learned policies: ONNX files that score a fighter's actions.

mod interface;
mod network;
mod pilot;

use riposte_assets::BinaryFile;
use riposte_world::{Error, Result, fail, json};

pub use interface::{Command, Interface, Mask};
use network::{Network, Tensor};
pub(crate) use pilot::Pilot;

const LARGEST: usize = 64 << 20;

/// A network from observations to a score for each movement and each skill.
pub struct Policy {
    network: Network,
    pub(crate) interface: Interface,
}

impl BinaryFile for Policy {
    fn parse(bytes: Vec<u8>) -> Result<Self> {
        if bytes.len() > LARGEST {
            fail!("is larger than the limit of 64 MiB");
        }
        let unfit = |error| Error::new(format!("is no ONNX policy that can be run: {error}"));
        let model = network::decode(&bytes).map_err(unfit)?;
        let network = Network::new(&model.graph.unwrap_or_default()).map_err(unfit)?;
        let mut metadata = model.metadata_props.into_iter();
        let entry = metadata.find(|entry| entry.key.as_deref() == Some(Interface::METADATA_KEY));
        let Some(description) = entry.and_then(|entry| entry.value) else {
            fail!(
                "does not say what it observes and does; `riposte train` writes that into a policy"
            )
        };
        let policy =
            Self { interface: json::parse_versioned(&description, Interface::VERSION)?, network };
        let count = policy.interface.observations().len();
        policy.scores(&vec![0.0; count]).map(|_| policy)
    }
}

impl Policy {
    /// What the name of a policy's file ends in.
    pub const EXTENSION: &str = ".onnx";

    /// One for each movement, and then one for each skill.
    pub fn scores(&self, observation: &[f32]) -> Result<Vec<f32>> {
        let (given, wanted) = (observation.len(), self.interface.observations().len());
        let unfit =
            |error| Error::new(format!("its network does not take {given} observations: {error}"));
        if given != wanted {
            return Err(unfit(Error::new(format!("it observes {wanted}"))));
        }
        let input = Tensor::new(vec![1, given], observation.to_vec()).map_err(unfit)?;
        let scores = self.network.run(&input).map_err(unfit)?.values;
        match scores.len() {
            count if count != self.interface.score_count() => fail!(
                "its network gives {count} scores, and there are {} actions",
                self.interface.score_count()
            ),
            _ if !scores.iter().all(|it| it.is_finite()) => {
                fail!("its network gives scores that are not finite")
            }
            _ => Ok(scores),
        }
    }
}
