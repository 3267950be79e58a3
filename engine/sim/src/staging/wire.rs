//! When this happens, do that.

use std::{any::Any, collections::HashMap};

use riposte_effects::Particles;
use riposte_physics::{Character, Contact};
use riposte_world::{
    Component, Entity, EntityId, Error, Event, Result, Sound, SoundPlayed, TICK_SECONDS, Transform,
    World, fail, json,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FollowPath, Opening, SequencePlayer, playing::Signal};
use crate::{FollowCamera, Interactor, Simulation};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum When {
    Used,
    Entered,
    Left,
    Died,
    Finished,
    Started,
    Event,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Visitor {
    Player,
    Character,
    Anything,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Open,
    Close,
    Toggle,
    Play,
    Stop,
    Spawn,
    Send,
    Remove,
}

/// Does something to one entity when something happens to another, with no script.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Wire {
    /// What it listens to. With none, that is the wire's own entity.
    #[schemars(extend("kind" = "entity"))]
    source: Option<EntityId>,
    /// What sets the wire off. The source's `interactable` is `used`, its sensor is `entered` or `left`, it has `died`
    /// or broken, or its sequence has `finished`. `started` is when the wire starts with its scene, and `event` is when
    /// the event named in the `event` field arrives.
    when: When,
    /// The name of the event that sets the wire off, if `when` is `event`. The event must be sent to the source, or to
    /// no entity in particular.
    #[schemars(extend("when" = {"when": ["event"]}))]
    event: String,
    /// Who can set the wire off by entering or leaving the source's sensor. The `player` is an entity that has an
    /// `interactor`, or that a `follow_camera` follows.
    #[schemars(extend("when" = {"when": ["entered", "left"]}))]
    by: Visitor,
    /// `open`, `close` and `toggle` work an `opening`, a `sequence` or a `follow_path`. `play` and `stop` work a `sequence`,
    /// a `follow_path`, a `sound` or `particles`. `spawn` puts a prefab where the target is, `send` sends it an event, and `remove` despawns it.
    action: Action,
    /// What it acts on. With none, that is the wire's own entity.
    #[schemars(extend("kind" = "entity"))]
    target: Option<EntityId>,
    /// What is spawned.
    #[schemars(extend("extensions" = ["prefab.json"], "when" = {"action": ["spawn"]}))]
    prefab: String,
    /// The name of the event that is sent. The target's script gets it in `on_<name>`.
    #[schemars(extend("when" = {"action": ["send"]}))]
    message: String,
    /// How long it waits before it acts, in seconds. It does not listen meanwhile.
    #[schemars(range(min = 0.0, max = 3600.0))]
    delay: f32,
    /// Whether it acts only the first time.
    once: bool,
    /// Whether it has been set off.
    fired: bool,
    /// How much of its delay is left, in seconds.
    #[schemars(range(min = 0.0, max = 3600.0), extend("when" = {"fired": [true]}))]
    remaining: f32,
}

impl Component for Wire {
    const NAME: &str = "wire";
}

impl Default for Wire {
    fn default() -> Self {
        Self {
            source: None,
            when: When::Used,
            event: String::new(),
            by: Visitor::Player,
            action: Action::Open,
            target: None,
            prefab: String::new(),
            message: String::new(),
            delay: 0.0,
            once: false,
            fired: false,
            remaining: 0.0,
        }
    }
}

fn is_player(world: &World, entity: Entity) -> bool {
    let follows = |camera: &FollowCamera| {
        camera.target.as_ref().and_then(|id| world.entity(id)) == Some(entity)
    };
    world.ecs.satisfies::<&Interactor>(entity)
        || world.ecs.query::<&FollowCamera>().iter().any(follows)
}

impl Wire {
    /// The source and the target of the wire on an entity. Each is none if it is gone.
    pub fn ends(&self, world: &World, own: Entity) -> [Option<Entity>; 2] {
        [&self.source, &self.target]
            .map(|end| end.as_ref().map_or(Some(own), |id| world.entity(id)))
    }

    /// Its `when` and its `action`, as in "used: open".
    pub fn summary(&self) -> String {
        let [when, action] = [json::to_value(&self.when), json::to_value(&self.action)];
        let when =
            if self.when == When::Event { &self.event } else { when.as_str().unwrap_or_default() };
        format!("{when}: {}", action.as_str().unwrap_or_default())
    }

    fn listens(&self) -> bool {
        self.remaining == 0.0 && !(self.fired && (self.once || self.when == When::Started))
    }

    fn hears(&self, world: &World, event: &dyn Event) -> bool {
        let counts = |contact: &Contact| match self.by {
            Visitor::Player => is_player(world, contact.other),
            Visitor::Character => world.ecs.satisfies::<&Character>(contact.other),
            Visitor::Anything => true,
        };
        match (self.when, event.name()) {
            (When::Entered, "trigger_entered") | (When::Left, "trigger_left") => {
                (event as &dyn Any).downcast_ref().is_some_and(counts)
            }
            (When::Used, "interacted")
            | (When::Died, "died" | "broken")
            | (When::Finished, SequencePlayer::FINISHED) => true,
            (When::Event, name) => name == self.event,
            _ => false,
        }
    }

    /// Refuses a target that its action can do nothing with.
    fn check_target(&self, world: &World, target: Entity) -> Result<()> {
        let holder = world.ecs.entity(target).map_err(Error::new)?;
        let runs = holder.has::<SequencePlayer>() || holder.has::<FollowPath>();
        let name = if self.target.is_some() {
            format!("`{}`", world.name(target).unwrap_or_default())
        } else {
            "is empty, so the wire's own entity".into()
        };
        match self.action {
            Action::Open | Action::Close | Action::Toggle if !runs && !holder.has::<Opening>() => {
                fail!("wire.target: {name} needs an `opening`, a `sequence` or a `follow_path`")
            }
            Action::Play | Action::Stop
                if !runs && !holder.has::<Sound>() && !holder.has::<Particles>() =>
            {
                fail!(
                    "wire.target: {name} needs a `sequence`, a `follow_path`, a `sound` or `particles`"
                )
            }
            Action::Spawn if self.prefab.is_empty() => fail!("wire.prefab: name what it spawns"),
            Action::Send if self.message.is_empty() => {
                fail!("wire.message: name the event that it sends")
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn check(Simulation { world, .. }: &Simulation, entity: Entity) -> Result<()> {
    let Ok(wire) = world.ecs.get::<&Wire>(entity) else { return Ok(()) };
    wire.ends(world, entity)[1].map_or(Ok(()), |target| wire.check_target(world, target))
}

/// With no wish, it goes the other way.
fn open(sim: &mut Simulation, target: Entity, wish: Option<bool>) -> Result<()> {
    let parts = sim.world.ecs.query_one_mut::<(
        Option<&mut Opening>,
        Option<&SequencePlayer>,
        Option<&mut FollowPath>,
    )>(target);
    match parts.map_err(Error::new)? {
        (Some(opening), ..) => opening.open = wish.unwrap_or(!opening.open),
        (_, Some(player), _) => {
            let is_open = !player.backwards && (player.playing || player.time > 0.0);
            sim.turn_sequence(target, !wish.unwrap_or(!is_open))?;
        }
        (.., Some(follower)) => follower.head_for_end(wish),
        _ => {}
    }
    Ok(())
}

fn play(sim: &mut Simulation, target: Entity, is_on: bool) -> Result<()> {
    let position = sim.world.world_transform(target).translation.into();
    let parts = sim.world.ecs.query_one_mut::<(
        Option<&mut SequencePlayer>,
        Option<&mut FollowPath>,
        Option<&mut Sound>,
        Option<&mut Particles>,
    )>(target);
    match parts.map_err(Error::new)? {
        (Some(_), ..) if is_on => sim.play_sequence(target)?,
        (Some(player), ..) => player.playing = false,
        (_, Some(follower), ..) => follower.moving = is_on,
        (_, _, sound, particles) => {
            if let Some(particles) = particles {
                particles.emitting = is_on;
            }
            match sound {
                // One that has played once may still count as playing, and would not start again.
                Some(sound) if is_on && !sound.looping => {
                    let once =
                        SoundPlayed::new(sound.clone(), sound.positional.then_some(position));
                    sim.world.events.send(target, once);
                }
                Some(sound) => sound.playing = is_on,
                None => {}
            }
        }
    }
    Ok(())
}

fn act(sim: &mut Simulation, entity: Entity, wire: &Wire) -> Result<()> {
    // What it was for may have been despawned since.
    let [_, Some(target)] = wire.ends(&sim.world, entity) else { return Ok(()) };
    wire.check_target(&sim.world, target)?;
    match wire.action {
        Action::Open => open(sim, target, Some(true))?,
        Action::Close => open(sim, target, Some(false))?,
        Action::Toggle => open(sim, target, None)?,
        Action::Play => play(sim, target, true)?,
        Action::Stop => play(sim, target, false)?,
        Action::Send => sim.world.events.send(target, Signal(wire.message.clone())),
        Action::Remove => sim.world.despawn_leaving_remains(target),
        Action::Spawn => {
            let Transform { position, rotation, .. } =
                Transform::from_matrix(&sim.world.world_transform(target));
            let placement = [
                ("position".to_owned(), json::to_value(&position)),
                ("rotation".to_owned(), json::to_value(&rotation)),
            ];
            sim.instantiate(&wire.prefab, placement.into_iter().collect())?;
        }
    }
    Ok(())
}

/// How far one tick's wires have come. Each is set off once at most, so a ring of them ends.
#[derive(Default)]
pub struct Wiring {
    /// How many of the world's events they have heard. None before their delays have been counted down.
    heard: Option<usize>,
    set_off: Vec<Entity>,
}

impl Wiring {
    /// Those whose delay ends now, and those that start with their scene.
    fn count_down(&mut self, world: &mut World) -> Vec<Entity> {
        let is_waiting =
            |wire: &Wire| wire.remaining > 0.0 || (wire.when == When::Started && wire.listens());
        let all = world.ecs.query_mut::<(Entity, &Wire)>().into_iter();
        let mut waiting = Vec::from_iter(all.filter(|it| is_waiting(it.1)).map(|it| it.0));
        world.ecs.sort_by_age(&mut waiting);
        waiting.retain(|&entity| match world.ecs.query_one_mut::<&mut Wire>(entity) {
            Ok(wire) if wire.remaining > 0.0 => {
                // Rounding must not cost another tick.
                wire.remaining = Some(wire.remaining - TICK_SECONDS)
                    .filter(|left| *left > TICK_SECONDS / 2.0)
                    .unwrap_or(0.0);
                wire.remaining == 0.0
            }
            _ => self.trip(world, entity),
        });
        waiting
    }

    /// Returns whether it is to act now.
    fn trip(&mut self, world: &mut World, entity: Entity) -> bool {
        let Ok(wire) = world.ecs.query_one_mut::<&mut Wire>(entity) else { return false };
        if !wire.listens() || self.set_off.contains(&entity) {
            return false;
        }
        self.set_off.push(entity);
        (wire.fired, wire.remaining) = (true, wire.delay);
        wire.delay == 0.0
    }

    /// Those that some new events set off, in the events' order.
    fn listen(
        &mut self,
        world: &mut World,
        from: usize,
        is_fresh_from_a_save: bool,
    ) -> Vec<Entity> {
        // By id, since a source may have been despawned after its event was sent.
        let mut by_source = HashMap::<Option<EntityId>, Vec<Entity>>::new();
        for entity in world.in_order::<&Wire>() {
            let Ok(wire) = world.ecs.get::<&Wire>(entity) else { continue };
            if is_fresh_from_a_save && wire.fired && wire.when == When::Entered {
                continue;
            }
            by_source.entry(wire.source.clone().or(world.id(entity))).or_default().push(entity);
            if wire.when == When::Event {
                by_source.entry(None).or_default().push(entity);
            }
        }
        let mut hearing = Vec::new();
        for index in from..world.events.count() {
            let to = world.events.get(index).map_or(Entity::DANGLING, |it| it.0);
            world.recall(to);
            let source = world.id(to);
            world.end_recalls();
            let Some((_, event)) =
                world.events.get(index).filter(|_| source.is_some() || to == Entity::DANGLING)
            else {
                continue;
            };
            let hears = |entity: &&Entity| {
                world.ecs.get::<&Wire>(**entity).is_ok_and(|wire| wire.hears(world, event))
            };
            hearing.extend(by_source.get(&source).into_iter().flatten().filter(hears));
        }
        hearing.retain(|&entity| self.trip(world, entity));
        hearing
    }

    /// Has wires act on the events that they have not heard yet. Returns whether any has.
    pub fn run(&mut self, sim: &mut Simulation) -> bool {
        if sim.world.ecs.query_mut::<&Wire>().into_iter().len() == 0 {
            return false;
        }
        let mut due = if self.heard.is_none() && !sim.is_paused {
            self.count_down(&mut sim.world)
        } else {
            Vec::new()
        };
        let from = self.heard.replace(sim.world.events.count()).unwrap_or(0);
        if from < sim.world.events.count() {
            due.extend(self.listen(&mut sim.world, from, sim.is_fresh_from_a_save));
        }
        // One may remove another.
        let due = Vec::from_iter(
            due.into_iter()
                .filter_map(|it| Some((it, Wire::clone(&*sim.world.ecs.get::<&Wire>(it).ok()?)))),
        );
        for (entity, wire) in &due {
            if let Err(error) = act(sim, *entity, wire) {
                sim.report_once(*entity, error);
            }
        }
        !due.is_empty()
    }
}
