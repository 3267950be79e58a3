//! Runs a graph for one entity: conditions make requests, and one request a tick is granted.

use std::{collections::HashMap, hash::Hasher, sync::Arc};

use riposte_assets::{Assets, Property};
use riposte_world::{Entity, Error, Events, Result, fail};
use serde::{Deserialize, Serialize};

use super::{
    layer::{LayerPlayer, Tick},
    motion::Motion,
};
use crate::{
    Animator, Graph, Parameter, StateChange, StateEvent,
    graph::{Condition, Layer, Transition},
    rigging::Rig,
    sampling::Mask,
};

const LARGEST_NUMBER: f32 = 1e9;

/// A condition that an entity's script must answer before the graph can move on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Question {
    /// Whose graph asks.
    pub entity: Entity,
    /// The name of the function.
    pub function: Arc<str>,
}

pub(crate) type Answers = HashMap<Question, bool>;

/// A graph with its clips and joints found on one rig.
pub(crate) struct BoundGraph {
    pub(crate) graph: Arc<Graph>,
    /// For each layer, each state's motion.
    motions: Vec<Vec<Motion>>,
    pub(super) masks: Vec<Option<Mask>>,
    asks_scripts: bool,
}

impl BoundGraph {
    pub(crate) fn new(
        graph: Arc<Graph>,
        rig: &Rig,
        assets: &Assets,
        settings: &Animator,
    ) -> Result<Self> {
        let (mut motions, mut masks) = (Vec::new(), Vec::new());
        for layer in &graph.layers {
            let bind = |state: &crate::graph::State| {
                Motion::of_state(&state.motion, &|name| rig.clip_for(assets, settings, name))
                    .map_err(|error| error.within(format_args!("state `{}`", state.path)))
            };
            motions.push(layer.states.iter().map(bind).collect::<Result<_>>()?);
            masks.push(
                mask_of(layer, rig)
                    .map_err(|error| error.within(format_args!("layer `{}`", layer.name)))?,
            );
        }
        let transitions = graph.layers.iter().flat_map(|layer| &layer.transitions);
        let asks_scripts = transitions.flat_map(|it| &it.conditions).any(is_script);
        Ok(Self { graph, motions, masks, asks_scripts })
    }

    pub(super) fn has_marker(&self, name: &str) -> bool {
        let members = self.motions.iter().flatten().flat_map(|motion| &motion.members);
        let mut cues = members.flat_map(|member| &member.clip.cues);
        cues.any(|cue| cue.end.is_none() && cue.name.eq_ignore_ascii_case(name))
    }
}

fn is_script(condition: &Condition) -> bool {
    matches!(condition, Condition::Script { .. })
}

fn mask_of(layer: &Layer, rig: &Rig) -> Result<Option<Mask>> {
    let tops = layer.mask.iter().map(|name| rig.joint(name)).collect::<Result<Vec<_>>>()?;
    let model = rig.model();
    let (mut mask, mut included) = (Mask::none(model), Vec::new());
    for (index, node) in model.nodes.iter().enumerate() {
        included.push(tops.contains(&index) || node.parent.is_some_and(|parent| included[parent]));
        if included[index] {
            for property in
                [Property::Position, Property::Rotation, Property::Scale, Property::Weights]
            {
                mask.include(model, index, property);
            }
        }
    }
    Ok((!tops.is_empty()).then_some(mask))
}

#[derive(Clone, Copy)]
struct Request {
    to: usize,
    fade: f32,
    priority: i32,
    exit_time: f32,
    /// None if a script asked directly.
    transition: Option<usize>,
}

/// A [`Request`] in a saved game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedRequest {
    to: String,
    fade: f32,
    priority: i32,
    /// If a transition made it: how many others to the same state come before that one.
    transition: Option<usize>,
}

/// Where one layer's machine is.
#[derive(Clone, Default)]
struct Position {
    /// None until the first tick.
    state: Option<usize>,
    queue: Vec<Request>,
}

#[derive(Clone)]
pub(super) struct Machine {
    pub(super) bound: Arc<BoundGraph>,
    /// A number, 0 or 1 for a flag, or the ticks that a trigger has left.
    pub(super) values: Vec<f32>,
    positions: Vec<Position>,
}

fn announce(layer: &Layer, state: usize, change: StateChange, entity: Entity, events: &mut Events) {
    events.send(
        entity,
        StateEvent { change, state: layer.states[state].path.clone(), layer: layer.name.clone() },
    );
}

/// The transitions that could lead out of a state, those of the innermost machine first.
fn exits(layer: &Layer, state: usize) -> impl Iterator<Item = (usize, &Transition)> {
    let all = layer.lineage(state).flat_map(|holder| &layer.states[holder].exits);
    all.map(|&index| (index, &layer.transitions[index])).filter(move |(_, exit)| {
        exit.restart || layer.lineage(state).all(|holder| holder != exit.to)
    })
}

impl Machine {
    /// Starts each layer's first motion, so that there is a pose before the first tick.
    pub(super) fn new(
        bound: Arc<BoundGraph>,
        players: &mut [LayerPlayer],
        tick: &mut Tick,
    ) -> Self {
        let values = Vec::from_iter(bound.graph.parameters.0.iter().map(|it| it.1.initial_value()));
        for ((layer, motions), player) in
            bound.graph.layers.iter().zip(&bound.motions).zip(&mut *players)
        {
            player.start(
                motions[layer.leaf(0)].clone().begin(&values, tick.speed, 0.0),
                0.0,
                tick.entity,
                tick.events,
            );
        }
        Self { positions: players.iter().map(|_| Position::default()).collect(), bound, values }
    }

    /// Takes over the parameters and states of a machine whose files have been reloaded.
    pub(super) fn resume(&mut self, old: &Self, players: &mut [LayerPlayer], tick: &mut Tick) {
        for (name, _) in &old.bound.graph.parameters.0 {
            // A parameter that is gone, or is now of another kind, starts afresh.
            old.get(name)
                .ok()
                .filter(|value| *value != Parameter::Trigger)
                .map(|value| self.set(name, value));
        }
        for (index, player) in players.iter_mut().enumerate() {
            if let Ok(path) = old.state(&self.bound.graph.layers[index].name) {
                self.jump_to(index, path, player, tick);
            }
        }
    }

    /// Puts a layer in a state with no fade and no event. Returns whether it has such a state.
    pub(super) fn jump_to(
        &mut self,
        index: usize,
        path: &str,
        player: &mut LayerPlayer,
        tick: &mut Tick,
    ) -> bool {
        let layer = &self.bound.graph.layers[index];
        let Some(state) = layer.by_path.get(path).map(|&state| layer.leaf(state)) else {
            return false;
        };
        let motion = self.bound.motions[index][state].clone().begin(&self.values, tick.speed, 0.0);
        player.start(motion, 0.0, tick.entity, tick.events);
        self.positions[index].state = Some(state);
        true
    }

    /// Returns whether there is such a parameter.
    pub(super) fn restore_value(&mut self, name: &str, value: f32) -> bool {
        let Some((index, kind)) = self.bound.graph.parameters.get(name) else { return false };
        self.values[index] = match kind {
            Parameter::Number(_) => value.clamp(-LARGEST_NUMBER, LARGEST_NUMBER),
            Parameter::Flag(_) => f32::from(value != 0.0),
            Parameter::Trigger => value.clamp(0.0, self.bound.graph.trigger_ticks),
        };
        true
    }

    /// The transitions from a layer's state to another.
    fn ways_to(&self, index: usize, to: usize) -> impl Iterator<Item = (usize, &Transition)> {
        exits(&self.bound.graph.layers[index], self.current(index)).filter(move |it| it.1.to == to)
    }

    pub(super) fn save_requests(&self, index: usize) -> Vec<SavedRequest> {
        let save = |&Request { to, fade, priority, transition, .. }: &Request| SavedRequest {
            to: self.bound.graph.layers[index].states[to].path.to_string(),
            fade,
            priority,
            transition: transition
                .and_then(|own| self.ways_to(index, to).position(|it| it.0 == own)),
        };
        self.positions[index].queue.iter().map(save).collect()
    }

    /// Those that the graph no longer allows are dropped.
    pub(super) fn restore_requests(&mut self, index: usize, saved: &[SavedRequest]) {
        let restore = |saved: &SavedRequest| {
            let to = *self.bound.graph.layers[index].by_path.get(saved.to.as_str())?;
            let Some(place) = saved.transition else {
                let (fade, priority) = (saved.fade.clamp(0.0, 10.0), saved.priority);
                return Some(Request { to, fade, priority, exit_time: 0.0, transition: None });
            };
            let (transition, &Transition { fade, priority, exit_time, .. }) =
                self.ways_to(index, to).nth(place)?;
            Some(Request { to, fade, priority, exit_time, transition: Some(transition) })
        };
        self.positions[index].queue = saved.iter().filter_map(restore).collect();
    }

    pub(super) fn layer_named(&self, name: &str) -> Result<usize> {
        let found = self.bound.graph.layers.iter().position(|layer| &*layer.name == name);
        found.ok_or_else(|| Error::new(format!("the graph has no layer `{name}`")))
    }

    pub(super) fn layer(&self, name: &str) -> Result<&Layer> {
        Ok(&self.bound.graph.layers[self.layer_named(name)?])
    }

    pub(super) fn withdraw(&mut self, layer: &str, state: &str, trigger: &str) {
        if let Ok(index) = self.layer_named(layer) {
            let target = self.bound.graph.layers[index].by_path.get(state);
            self.positions[index].queue.retain(|request| Some(&request.to) != target);
        }
        if let Some((index, Parameter::Trigger)) = self.bound.graph.parameters.get(trigger) {
            self.values[index] = 0.0;
        }
    }

    fn current(&self, layer: usize) -> usize {
        self.positions[layer].state.unwrap_or_else(|| self.bound.graph.layers[layer].leaf(0))
    }

    pub(super) fn state(&self, layer: &str) -> Result<&str> {
        let index = self.layer_named(layer)?;
        Ok(&self.bound.graph.layers[index].states[self.current(index)].path)
    }

    pub(super) fn hash_positions(&self, hasher: &mut impl Hasher) {
        for Position { state, queue } in &self.positions {
            hasher.write_usize(state.unwrap_or(0));
            queue.iter().for_each(|request| hasher.write_usize(request.to));
        }
    }

    pub(super) fn offer(&mut self, name: &str, number: f32) {
        if let Some((index, Parameter::Number(_))) = self.bound.graph.parameters.get(name)
            && number.abs() <= LARGEST_NUMBER
        {
            self.values[index] = number;
        }
    }

    pub(super) fn get(&self, name: &str) -> Result<Parameter> {
        Ok(match self.bound.graph.parameters.find(name)? {
            (index, Parameter::Number(_)) => Parameter::Number(self.values[index]),
            (index, Parameter::Flag(_)) => Parameter::Flag(self.values[index] != 0.0),
            (_, Parameter::Trigger) => Parameter::Trigger,
        })
    }

    pub(super) fn set(&mut self, name: &str, value: Parameter) -> Result<()> {
        let (index, kind) = self.bound.graph.parameters.find(name)?;
        self.values[index] = match (kind, value) {
            (Parameter::Number(_), Parameter::Number(number)) if number.abs() <= LARGEST_NUMBER => {
                number
            }
            (Parameter::Flag(_), Parameter::Flag(flag)) => f32::from(flag),
            (Parameter::Trigger, Parameter::Trigger) => self.bound.graph.trigger_ticks,
            (Parameter::Number(_), _) => fail!("the parameter `{name}` must be a finite number"),
            (Parameter::Flag(_), _) => fail!("the parameter `{name}` must be true or false"),
            (Parameter::Trigger, _) => {
                fail!("the parameter `{name}` is a trigger, which has no value to set")
            }
        };
        Ok(())
    }

    pub(super) fn request(
        &mut self,
        layer: &str,
        path: &str,
        fade: f32,
        priority: i32,
        entity: Entity,
        events: &mut Events,
    ) -> Result<()> {
        let index = self.layer_named(layer)?;
        let layer = &self.bound.graph.layers[index];
        let Some(&to) = layer.by_path.get(path) else {
            fail!("the layer `{}` has no state `{path}`", layer.name);
        };
        self.positions[index].queue.push(Request {
            to,
            fade,
            priority,
            exit_time: 0.0,
            transition: None,
        });
        announce(layer, to, StateChange::Requested, entity, events);
        Ok(())
    }

    /// Lists the script conditions of each transition whose other conditions hold.
    pub(super) fn ask(&self, entity: Entity, questions: &mut Vec<Question>) {
        if !self.bound.asks_scripts {
            return;
        }
        let first = questions.len();
        for (index, layer) in self.bound.graph.layers.iter().enumerate() {
            for (_, exit) in exits(layer, self.current(index)) {
                if !exit
                    .conditions
                    .iter()
                    .all(|it| is_script(it) || it.holds(&self.values, &|_| None))
                {
                    continue;
                }
                for condition in &exit.conditions {
                    if let Condition::Script { function, .. } = condition
                        && questions[first..].iter().all(|asked| asked.function != *function)
                    {
                        questions.push(Question { entity, function: function.clone() });
                    }
                }
            }
        }
    }

    pub(super) fn step(&mut self, players: &mut [LayerPlayer], answers: &Answers, tick: &mut Tick) {
        let mut used_triggers = Vec::new();
        for (index, player) in players.iter_mut().enumerate() {
            if self.positions[index].state.is_none() {
                self.change_state(index, 0, tick);
            }
            self.update_queue(index, answers, &mut used_triggers, tick);
            let progress = player.current().map_or(0.0, |motion| motion.progress) + 1e-6;
            let ready = self.positions[index]
                .queue
                .iter()
                .filter(|request| progress >= f64::from(request.exit_time));
            if let Some(&granted) = ready.rev().max_by_key(|request| request.priority) {
                self.positions[index].queue.clear();
                player.windows.close_all(tick.entity, tick.events);
                let state = self.change_state(index, granted.to, tick);
                let motion =
                    self.bound.motions[index][state].clone().begin(&self.values, tick.speed, 0.0);
                player.start(motion, granted.fade, tick.entity, tick.events);
            }
        }
        for (index, (value, (_, kind))) in
            self.values.iter_mut().zip(&self.bound.graph.parameters.0).enumerate()
        {
            if *kind == Parameter::Trigger {
                *value = if used_triggers.contains(&index) { 0.0 } else { (*value - 1.0).max(0.0) };
            }
        }
    }

    /// Queues each transition whose conditions hold, and withdraws each whose conditions have
    /// stopped holding. A request keeps the trigger that made it, which buffers a combo's next step.
    fn update_queue(
        &mut self,
        index: usize,
        answers: &Answers,
        used_triggers: &mut Vec<usize>,
        tick: &mut Tick,
    ) {
        let (layer, entity, state) =
            (&self.bound.graph.layers[index], tick.entity, self.current(index));
        let script =
            |function: &str| answers.get(&Question { entity, function: function.into() }).copied();
        let queue = &mut self.positions[index].queue;
        for (transition, exit) in exits(layer, state) {
            let queued = queue.iter().position(|request| request.transition == Some(transition));
            let holds = exit.conditions.iter().all(|condition| match condition {
                Condition::Trigger(_) if queued.is_some() => true,
                // It is not asked again once the trigger beside it has been used.
                Condition::Script { function, .. }
                    if queued.is_some() && script(function).is_none() =>
                {
                    true
                }
                _ => condition.holds(&self.values, &script),
            });
            match (holds, queued) {
                (true, None) => {
                    let Transition { to, fade, priority, exit_time, .. } = *exit;
                    queue.push(Request {
                        to,
                        fade,
                        priority,
                        exit_time,
                        transition: Some(transition),
                    });
                    announce(layer, to, StateChange::Requested, entity, tick.events);
                    used_triggers.extend(exit.conditions.iter().filter_map(|condition| {
                        match condition {
                            Condition::Trigger(parameter) => Some(*parameter),
                            _ => None,
                        }
                    }));
                }
                (false, Some(place)) => drop(queue.remove(place)),
                _ => {}
            }
        }
    }

    /// Leaves states from the inside out, enters others from the outside in, and returns the last.
    fn change_state(&mut self, index: usize, target: usize, tick: &mut Tick) -> usize {
        let layer = &self.bound.graph.layers[index];
        let (leaf, old) = (layer.leaf(target), self.positions[index].state);
        let was_within = |state: usize| {
            state == 0 || old.is_some_and(|old| layer.lineage(old).any(|it| it == state))
        };
        let kept = layer.lineage(target).skip(1).find(|&state| was_within(state)).unwrap_or(0);
        for left in layer.lineage(old.unwrap_or(0)).take_while(|&state| state != kept) {
            announce(layer, left, StateChange::Left, tick.entity, tick.events);
        }
        let entered: Vec<usize> = layer.lineage(leaf).take_while(|&state| state != kept).collect();
        for &state in entered.iter().rev() {
            announce(layer, state, StateChange::Entered, tick.entity, tick.events);
        }
        self.positions[index].state = Some(leaf);
        leaf
    }
}
