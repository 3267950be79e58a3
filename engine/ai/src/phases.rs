//! A boss's phases.

use std::sync::Arc;

use riposte_world::{Component, Entity, Error, Event, EventValue};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::AiContext;

/// Moves a `fighter`, such as a boss, through phases as its health falls. A behaviour tree tests the current phase with
/// an `in_phase` node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Phases {
    /// The fraction of the fighter's full health at which the second phase begins. At 0, there is no second phase.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub second: f32,
    /// The fraction of the fighter's full health at which the third phase begins. At 0, there is no third phase.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub third: f32,
    /// The fraction of the fighter's full health at which the fourth phase begins. At 0, there is no fourth phase.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub fourth: f32,
    /// The reaction that the fighter plays as each new phase begins, such as a roar. It is the name of an action of the
    /// kind `reaction` in the balance file (`assets/balance.toml`). Leave it empty for none.
    pub reaction: Arc<str>,
    /// The phase that it is in. Healing does not lower it, and death puts it back to 1.
    #[schemars(range(min = 1.0, max = 4.0))]
    pub current: f32,
}

impl Component for Phases {
    const NAME: &str = "phases";
}

impl Default for Phases {
    fn default() -> Self {
        Self { second: 0.5, third: 0.0, fourth: 0.0, reaction: Arc::default(), current: 1.0 }
    }
}

/// An entity's [`Phases`] have moved on to one, which counts from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PhaseChanged(pub u8);

impl Event for PhaseChanged {
    fn name(&self) -> &'static str {
        "phase_changed"
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        vec![("phase", EventValue::Integer(self.0.into()))]
    }
}

fn follow(context: &mut AiContext, entity: Entity) -> Option<Error> {
    let phases = Phases::clone(&*context.world.ecs.get::<&Phases>(entity).ok()?);
    let health = context
        .combat
        .observer(context.world, context.physics, context.assets)
        .ok()?
        .percept(entity)?
        .health;
    let thresholds = [phases.second, phases.third, phases.fourth];
    let reached = 1 + thresholds.iter().filter(|&&share| health <= share).count() as u8;
    let before = phases.current as u8;
    let now = if health > 0.0 { reached.max(before) } else { 1 };
    if now != before {
        context.world.ecs.query_one_mut::<&mut Phases>(entity).ok()?.current = now.into();
    }
    // One blow may pass two, and a script counts on hearing of each.
    (before + 1..=now).for_each(|phase| context.world.events.send(entity, PhaseChanged(phase)));
    if now <= before || phases.reaction.is_empty() {
        return None;
    }
    let error = context
        .with_gate(entity, |gate| gate.stagger(&phases.reaction, "phase", None))
        .flatten()
        .err()?;
    Some(context.world.blame(entity, error.within("phases.reaction")))
}

pub(crate) fn follow_all(context: &mut AiContext) -> Vec<Error> {
    context.world.in_order::<&Phases>().into_iter().filter_map(|it| follow(context, it)).collect()
}
