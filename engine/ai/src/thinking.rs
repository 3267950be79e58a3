//! Has each brain decide and act. All do so in one phase, but for trees with a leaf in Lua, which can
//! reach anything. Those follow one at a time, oldest first, and each of their leaves acts at once.

use riposte_combat::Gate;
use riposte_world::{Entity, Error, Result};

use crate::{
    Ai, AiContext, Brain, Host, Outcome,
    agent::Agent,
    brain::Thinker,
    mind::Mind,
    tree::{Leaves, Node},
    walking::Ways,
};

impl Ai {
    /// Has each brain decide and act, on what it sensed after the tick before.
    pub fn think(host: &mut impl Host) {
        let with_lua = host.with(|ai, context| {
            ai.sync(context);
            ai.follow_ground(context);
            ai.allot_turns();
            ai.think_without_lua(context)
        });
        for entity in with_lua {
            think_hosted(host, entity);
        }
    }

    /// Returns those that are left.
    fn think_without_lua(&mut self, context: &mut AiContext) -> Vec<Entity> {
        let (mut with_lua, mut faults) = (Vec::new(), Vec::new());
        let mut members = Vec::with_capacity(self.minds.len());
        for (&entity, mind) in &mut self.minds {
            match &mind.thinker {
                Some(_) if mind.brain.enabled && !mind.has_fighter => {
                    faults.push((entity, Error::new("needs a `fighter` component")));
                }
                Some(Thinker::Tree(tree)) if tree.has_lua && mind.has_fighter => {
                    with_lua.push(entity)
                }
                _ => members.push((entity, mind)),
            }
        }
        let ways = Ways { navigation: &self.navigation, claims: &self.claims };
        let think = |gate: &mut Gate, mind: &mut &mut Mind| {
            let fault = Agent { mind, gate, ways }.think().err()?;
            Some((gate.entity(), fault))
        };
        faults.extend(context.combat.with_gates(context.world, context.physics, members, think));
        for (entity, fault) in faults {
            self.stop(context.world, entity, fault);
        }
        with_lua
    }

    fn with_agent<R>(
        &mut self,
        context: &mut AiContext,
        entity: Entity,
        act: impl FnOnce(&mut Agent) -> Result<R>,
    ) -> Option<R> {
        // A leaf in Lua may have despawned it since the minds were last followed.
        let mind = self
            .minds
            .get_mut(&entity)
            .filter(|_| context.world.ecs.satisfies::<&Brain>(entity))?;
        let ways = Ways { navigation: &self.navigation, claims: &self.claims };
        let outcome = context.with_gate(entity, |gate| act(&mut Agent { mind, gate, ways }));
        outcome.flatten().map_err(|error| self.stop(context.world, entity, error)).ok()
    }
}

/// Runs leaves with nothing borrowed between them.
struct Hosted<'a, H> {
    host: &'a mut H,
    entity: Entity,
}

impl<H: Host> Leaves for Hosted<'_, H> {
    fn roll(&mut self) -> f32 {
        self.host.with(|ai, _| ai.minds.get_mut(&self.entity).map_or(0.0, |it| it.random.f32()))
    }

    fn run(&mut self, node: &Node, is_new: bool) -> Outcome {
        let Self { host, entity } = self;
        if let Some((script, function)) = node.lua() {
            return host.call(script, function, *entity, is_new);
        }
        let leaf = |agent: &mut Agent| agent.leaf(node, is_new).map_err(|it| node.blame(it));
        host.with(|ai, context| ai.with_agent(context, *entity, leaf)).unwrap_or(Outcome::Failure)
    }
}

fn think_hosted(host: &mut impl Host, entity: Entity) {
    let begin = |agent: &mut Agent| {
        let thinker = agent.mind.thinker.clone();
        Ok(agent.begin(thinker.as_ref())?.map(|(tree, run)| (tree.clone(), run)))
    };
    if let Some((tree, mut run)) =
        host.with(|ai, context| ai.with_agent(context, entity, begin)).flatten()
    {
        run.tick(&tree, &mut Hosted { host, entity });
        host.with(|ai, _| ai.minds.get_mut(&entity).map(|it| it.run = run));
    }
    host.with(|ai, context| ai.with_agent(context, entity, |it| it.carry_out()));
}

/// Runs leaves that are all built in, and keeps the first fault.
struct Direct<'a, 'b, 'c> {
    agent: &'a mut Agent<'b, 'c>,
    fault: Option<Error>,
}

impl Leaves for Direct<'_, '_, '_> {
    fn roll(&mut self) -> f32 {
        self.agent.mind.random.f32()
    }

    fn run(&mut self, node: &Node, is_new: bool) -> Outcome {
        self.agent.leaf(node, is_new).unwrap_or_else(|error| {
            self.fault.get_or_insert_with(|| node.blame(error));
            Outcome::Failure
        })
    }
}

impl Agent<'_, '_> {
    /// The whole turn of a brain with no Lua in it.
    fn think(&mut self) -> Result<()> {
        // Threads would contend for the count of a clone.
        let thinker = self.mind.thinker.take();
        let decided = self.begin(thinker.as_ref()).and_then(|begun| {
            let Some((tree, mut run)) = begun else { return Ok(()) };
            let mut leaves = Direct { agent: self, fault: None };
            run.tick(tree, &mut leaves);
            leaves.agent.mind.run = run;
            leaves.fault.map_or(Ok(()), Err)
        });
        self.mind.thinker = thinker;
        decided.and(self.carry_out())
    }
}
