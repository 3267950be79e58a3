//! What a person does to a running game from outside it, between two ticks.

use riposte_assets::Loading;
use riposte_sim::Simulation;
use riposte_world::{EntityId, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Game;

/// Something from an editor that a replay holds beside its input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "a line of Lua, or an `entity`, a `component`, a `field` and a `value`"
)]
pub enum Command {
    /// Lua from the prompt.
    Lua(String),
    /// An edit in the inspector, or by a gizmo.
    Set(Tweak),
}

/// A new value for a field of a component, in its file form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Tweak {
    pub entity: EntityId,
    pub component: String,
    pub field: String,
    pub value: Value,
}

impl Tweak {
    fn apply(&self, sim: &mut Simulation) -> Result<()> {
        let missing = || {
            Error::new(format!(
                "there is no entity `{}` to tune at tick {}",
                self.entity, sim.ticks
            ))
        };
        let entity = sim.world.entity(&self.entity).ok_or_else(missing)?;
        let fields = json!({ &self.field: self.value });
        let outcome = sim.registry.get(&self.component)?.update(&mut sim.world, entity, &fields);
        outcome.map_err(|error| sim.world.blame(entity, error))
    }
}

impl Game {
    /// Runs a command between ticks. What goes wrong becomes a message.
    pub fn run_command(&mut self, command: &Command) {
        self.commands_done += 1;
        match command {
            Command::Lua(code) => self.evaluate(code),
            Command::Set(tweak) => {
                self.with_sim(|sim| {
                    let outcome = tweak.apply(sim);
                    sim.messages.extend(outcome.err().map(riposte_sim::Message::Warning));
                    sim.follow_components(Loading::Wait);
                });
                self.scripts.sync();
            }
        }
    }
}
