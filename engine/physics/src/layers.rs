//! Named layers. Rapier knows them as bits, which are handed out as the names turn up.

use rapier3d::prelude::{Group, InteractionGroups, InteractionTestMode};
use riposte_world::Error;

use crate::Physics;

/// Some layers of one [`Physics`]. The default is all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layers(pub(crate) Group);

impl Default for Layers {
    fn default() -> Self {
        Self(Group::ALL)
    }
}

#[derive(Clone, Default)]
pub(crate) struct LayerNames {
    names: Vec<String>,
    pub(crate) problems: Vec<Error>,
}

fn tidy(name: &str) -> String {
    Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("default").to_lowercase()
}

impl LayerNames {
    pub(crate) fn known(&self, name: &str) -> Option<Group> {
        let name = tidy(name);
        Group::from_bits(1 << self.names.iter().position(|known| *known == name)?)
    }

    fn bit(&mut self, name: &str) -> Group {
        if self.known(name).is_none() && self.names.len() < u32::BITS as usize {
            self.names.push(tidy(name));
        }
        self.known(name).unwrap_or_else(|| {
            let cause = format!("the layer `{name}` is one more than the limit of {}", u32::BITS);
            self.problems.push(Error::new(cause));
            Group::GROUP_32
        })
    }

    /// Two things meet unless either ignores the other's layer.
    pub(crate) fn groups(&mut self, layer: &str, ignores: &[String]) -> InteractionGroups {
        let own = self.bit(layer);
        let met = ignores.iter().fold(Group::ALL, |met, name| met - self.bit(name));
        InteractionGroups::new(own, met, InteractionTestMode::And)
    }
}

impl Physics {
    /// The layers with some names, in any letter case. A layer that nothing is on adds nothing.
    pub fn layers(&self, names: &[String]) -> Layers {
        Layers(names.iter().filter_map(|name| self.layer_names.known(name)).collect())
    }

    /// What has gone wrong since the last call.
    pub fn take_problems(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.layer_names.problems)
    }
}
