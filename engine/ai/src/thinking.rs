//! Has each brain decide and act, as if in the scene's order. Those that keep to themselves do so together.

use std::ops::Range;

use riposte_combat::{Combat, Fighter, Seat};
use riposte_world::{Entity, Error, World, prefetch::BATCH};

use crate::{
    Ai, Host, Outcome, Scene,
    agent::Agent,
    brain::Thinker,
    mind::Mind,
    surroundings::Surroundings,
    tree::{Leaves, Node},
};

/// What a brain in a crowd leaves to be done afterwards.
struct Sequel {
    entity: Entity,
    fault: Option<Error>,
    /// A target that it has newly seen.
    sighted: Option<Entity>,
}

impl Ai {
    /// Has each brain decide and act, on what it sensed after the tick before.
    pub fn think(host: &mut impl Host) {
        let all = host.with(|ai, scene| {
            ai.sync(scene);
            Vec::from_iter(ai.minds.keys().copied())
        });
        let mut rest = &*all;
        while !rest.is_empty() {
            rest = &rest[host.with(|ai, scene| ai.think_without_lua(scene, rest))..];
            if let Some(&entity) = rest.split_off_first() {
                think_hosted(host, entity);
            }
        }
    }

    /// The places in `minds` of the first entities, up to one that cannot be in a crowd.
    fn crowd_among(&self, world: &mut World, entities: &[Entity]) -> Range<usize> {
        let Some(first) = self.minds.get_index_of(&entities[0]) else { return 0..0 };
        let fighters = world.ecs.view_mut::<&Fighter>();
        let joins = |((entity, mind), expected): &((&Entity, &Mind), &Entity)| {
            entity == expected
                && fighters.contains(**entity)
                && !matches!(&mind.thinker, Some(Thinker::Tree(tree)) if tree.depends_on_others)
        };
        first..first + self.minds[first..].iter().zip(entities).take_while(joins).count()
    }

    /// Returns how many of the entities have thought.
    fn think_without_lua(&mut self, scene: &mut Scene, entities: &[Entity]) -> usize {
        let crowd = self.crowd_among(scene.world, entities);
        let entities = &entities[..crowd.len()];
        if scene.combat.can_seat(scene.world, crowd.len()) {
            self.think_together(scene, crowd);
            return entities.len();
        }
        for batch in entities.chunks(BATCH) {
            Combat::prefetch(scene.world, batch);
            batch.iter().for_each(|&it| _ = self.with_agent(scene, it, |agent| agent.think()));
        }
        entities.len()
    }

    fn think_together(&mut self, scene: &mut Scene, crowd: Range<usize>) {
        let (survey, paths) = (&self.survey, self.navigation.paths.as_deref());
        let think = |seat: &mut Seat, mind: &mut &mut Mind| {
            let (entity, known) = (seat.entity(), mind.senses.placed_target());
            let fault = Agent { entity, mind, scene: seat, survey, paths }.think().err();
            let sighted = mind.senses.placed_target().filter(|it| Some(*it) != known);
            (fault.is_some() || sighted.is_some()).then_some(Sequel { entity, fault, sighted })
        };
        let minds = self.minds[crowd.clone()].iter_mut().map(|(entity, mind)| (*entity, mind));
        let sequels = scene.combat.with_seats(
            (scene.world, scene.physics),
            minds,
            |it| it.run.prefetch(),
            think,
        );
        for Sequel { entity, fault, sighted } in sequels {
            fault.into_iter().for_each(|error| self.stop(scene.world, entity, error));
            // A target whose turn came first may have spent stamina that the seat could not see.
            let place = |it: &Entity| self.minds.get_index_of(it).filter(|it| crowd.contains(it));
            let came_first = |it: &Entity| place(it).is_some() && place(it) < place(&entity);
            if let Some(glance) = sighted.filter(came_first).and_then(|it| scene.glance(it)) {
                self.minds[&entity].senses.view.target = Some(glance.remembered());
            }
        }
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
            let outcome = host.call(script, function, *entity, is_new);
            // It may have moved, spawned or killed anyone.
            host.with(|ai, _| ai.survey.forget());
            return outcome;
        }
        let leaf = |agent: &mut Agent| agent.leaf(node, is_new).map_err(|it| node.blame(it));
        host.with(|ai, scene| ai.with_agent(scene, *entity, leaf)).unwrap_or(Outcome::Failure)
    }
}

fn think_hosted(host: &mut impl Host, entity: Entity) {
    let begin = |agent: &mut Agent| {
        let thinker = agent.mind.thinker.clone();
        Ok(agent.begin(thinker.as_ref())?.map(|(tree, run)| (tree.clone(), run)))
    };
    if let Some((tree, mut run)) =
        host.with(|ai, scene| ai.with_agent(scene, entity, begin)).flatten()
    {
        run.tick(&tree, &mut Hosted { host, entity });
        host.with(|ai, _| ai.minds.get_mut(&entity).map(|it| it.run = run));
    }
    host.with(|ai, scene| ai.with_agent(scene, entity, |it| it.carry_out()));
}

/// Runs leaves that are all built in, and keeps the first fault.
struct Direct<'a, 'b> {
    agent: &'a mut Agent<'b>,
    fault: Option<Error>,
}

impl Leaves for Direct<'_, '_> {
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

impl Agent<'_> {
    /// The whole turn of a brain with no Lua in it.
    fn think(&mut self) -> riposte_world::Result<()> {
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
