use std::{hash::Hasher, sync::Arc};

use riposte_assets::Assets;
use riposte_world::{Entity, Error, Events, Result, fail};
use smallvec::{SmallVec, smallvec};

use super::{
    Answers, BoundGraph, Question, RootMotion,
    layer::{LayerPlayer, Tick},
    machine::Machine,
    motion::Motion,
    root_motion::RootJoint,
};
use crate::{
    Animator, Parameter,
    rigging::{Footing, Goal, Rig},
};

/// What an entity with an [`Animator`] is playing, and how far it has come.
#[derive(Clone)]
pub struct Playback {
    pub(crate) rig: Arc<Rig>,
    pub(super) layers: SmallVec<[LayerPlayer; 1]>,
    pub(super) machine: Option<Machine>,
    pub(super) root: Option<Box<RootJoint>>,
    /// Morph weights that override the clips, by their index in the pose.
    pub(super) morphs: Vec<(usize, f32)>,
    pub(crate) goals: Vec<Goal>,
    pub(crate) footing: Footing,
    /// Without a graph, the library and name of the clip that was last started.
    started: Option<(Arc<str>, Arc<str>)>,
    pub(super) speed: f32,
    is_frozen: bool,
}

impl Playback {
    /// Starts afresh, or carries on from a playback whose model or graph has changed.
    pub(crate) fn new(
        rig: Arc<Rig>,
        graph: Option<Arc<BoundGraph>>,
        speed: f32,
        old: Option<&mut Self>,
        entity: Entity,
        events: &mut Events,
    ) -> Self {
        let mut layers: SmallVec<_> = match &graph {
            Some(bound) => {
                bound.graph.layers.iter().map(|layer| LayerPlayer::new(layer.weight)).collect()
            }
            None => smallvec![LayerPlayer::new(1.0)],
        };
        let mut tick = Tick { entity, events, parameters: &[], speed };
        let mut machine = graph.map(|bound| Machine::new(bound, &mut layers, &mut tick));
        if let Some(old) = old {
            old.close_windows(entity, tick.events);
            if let (Some(machine), Some(old)) = (&mut machine, &old.machine) {
                machine.resume(old, &mut layers, &mut tick);
            }
        }
        let (morphs, goals, footing) = Default::default();
        Self {
            rig,
            layers,
            machine,
            root: None,
            morphs,
            goals,
            footing,
            started: None,
            speed,
            is_frozen: false,
        }
    }

    pub(crate) fn close_windows(&mut self, entity: Entity, events: &mut Events) {
        self.layers.iter_mut().for_each(|layer| layer.windows.close_all(entity, events));
    }

    pub(crate) fn plays(&self, rig: &Arc<Rig>, graph: Option<&Arc<BoundGraph>>) -> bool {
        let own = self.machine.as_ref().map(|machine| Arc::as_ptr(&machine.bound));
        Arc::ptr_eq(&self.rig, rig) && own == graph.map(Arc::as_ptr)
    }

    /// Follows the component's settings, fading to its clip if that has changed.
    pub(crate) fn configure(
        &mut self,
        settings: &Animator,
        assets: &Assets,
        entity: Entity,
        events: &mut Events,
    ) -> Result<()> {
        self.speed = settings.speed;
        let root = Some(&settings.root_motion)
            .filter(|name| !name.is_empty())
            .map(|name| self.rig.joint(name));
        let root = root.transpose().map_err(|error| error.within("root_motion"))?;
        self.root =
            root.map(|node| Box::new(RootJoint::new(self.rig.model(), node, settings.root_turn)));
        self.morphs = find_morphs(settings, &self.rig.model().morph_names)?;
        if self.machine.is_some() {
            return Ok(());
        }
        let wanted = Some((settings.library.clone(), settings.clip.clone()));
        if self.started != wanted {
            let name = Some(&settings.clip).filter(|name| !name.is_empty());
            let clip =
                name.map(|name| self.rig.clip(assets, &settings.library, name)).transpose()?;
            let motion =
                Motion::of_clip(clip, settings.looping).begin(&[], settings.speed, settings.start);
            // Fading in from a rest pose that never played would show a T-pose at the start of a game.
            let has_played = self.layers[0]
                .current()
                .is_some_and(|old| old.progress > 0.0 || !old.members.is_empty());
            self.layers[0].start(
                motion,
                if has_played { settings.fade } else { 0.0 },
                entity,
                events,
            );
            self.started = wanted;
        } else if let Some(fade) = self.layers[0].fades.last_mut() {
            fade.motion.looping = settings.looping;
        }
        Ok(())
    }

    pub(crate) fn forget_clip(&mut self) {
        self.started = None;
    }

    pub(crate) fn ask(&self, entity: Entity, questions: &mut Vec<Question>) {
        self.machine.iter().for_each(|machine| machine.ask(entity, questions));
    }

    /// Plays one tick, and returns the base layer's root motion if that is on.
    pub(crate) fn advance(
        &mut self,
        answers: &Answers,
        entity: Entity,
        events: &mut Events,
    ) -> Option<RootMotion> {
        let mut tick = Tick { entity, events, parameters: &[], speed: self.speed };
        if let Some(machine) = &mut self.machine {
            machine.step(&mut self.layers, answers, &mut tick);
            tick.parameters = &machine.values;
        }
        if self.is_frozen {
            tick.speed = 0.0;
        }
        let (base, upper) = self.layers.split_first_mut()?;
        let moved = base.advance(&mut tick, self.root.as_deref());
        for layer in upper {
            layer.advance(&mut tick, None);
        }
        self.root.is_some().then_some(moved)
    }

    fn machine(&self) -> Result<&Machine> {
        self.machine.as_ref().ok_or_else(no_graph)
    }

    fn machine_mut(&mut self) -> Result<&mut Machine> {
        self.machine.as_mut().ok_or_else(no_graph)
    }

    /// Whether a graph is in charge, not a single clip.
    pub fn has_graph(&self) -> bool {
        self.machine.is_some()
    }

    /// The path of the state that a layer is in. The first layer is `base`.
    pub fn state(&self, layer: &str) -> Result<&str> {
        self.machine()?.state(layer)
    }

    /// The path of the state or machine that a layer starts in.
    pub fn start_state(&self, layer: &str) -> Result<&str> {
        let layer = self.machine()?.layer(layer)?;
        Ok(&layer.states[layer.states[0].start.unwrap_or(0)].path)
    }

    /// Whether a layer has a state with a path.
    pub fn has_state(&self, layer: &str, state: &str) -> bool {
        self.machine
            .as_ref()
            .is_some_and(|it| it.layer(layer).is_ok_and(|it| it.by_path.contains_key(state)))
    }

    /// How many passes the base layer's newest state has played.
    pub fn progress(&self) -> f64 {
        self.layers[0].current().map_or(0.0, |motion| motion.progress)
    }

    /// Drops a layer's waiting requests for a state, and clears a trigger if there is one of that name.
    pub fn withdraw(&mut self, layer: &str, state: &str, trigger: &str) {
        self.machine.iter_mut().for_each(|machine| machine.withdraw(layer, state, trigger));
    }

    /// Holds its clips still, as for a hit-stop. States still change and fade.
    pub fn set_frozen(&mut self, is_frozen: bool) {
        self.is_frozen = is_frozen;
    }

    /// The value of one of the graph's parameters.
    pub fn parameter(&self, name: &str) -> Result<Parameter> {
        self.machine()?.get(name)
    }

    /// Sets one of the graph's parameters, or fires a trigger.
    pub fn set_parameter(&mut self, name: &str, value: Parameter) -> Result<()> {
        self.machine_mut()?.set(name, value)
    }

    /// Sets a number if the graph has one of that name.
    pub fn offer_number(&mut self, name: &str, number: f32) {
        self.machine.iter_mut().for_each(|machine| machine.offer(name, number));
    }

    /// Puts a request for a state in a layer's queue. `fade` is in seconds, at most 10.
    pub fn request(
        &mut self,
        layer: &str,
        state: &str,
        fade: f32,
        priority: i32,
        entity: Entity,
        events: &mut Events,
    ) -> Result<()> {
        if !(0.0..=10.0).contains(&fade) {
            fail!("`fade` must be from 0 to 10, not {fade}");
        }
        self.machine_mut()?.request(layer, state, fade, priority, entity, events)
    }

    /// Sets how much a layer applies, from 0 to 1.
    pub fn set_layer_weight(&mut self, layer: &str, weight: f32) -> Result<()> {
        if !(0.0..=1.0).contains(&weight) {
            fail!("a layer's weight must be from 0 to 1, not {weight}");
        }
        let index = self.machine()?.layer_named(layer)?;
        self.layers[index].weight = weight;
        Ok(())
    }

    /// The name of the base layer's newest and heaviest clip, its time, and its length in seconds.
    pub fn clip(&self) -> Option<(&str, f32, f32)> {
        let motion = self.layers[0].current()?;
        let member = &motion.members[motion.leader()?];
        Some((&member.clip.name, member.time_at(1.0), member.clip.duration))
    }

    /// Whether a marked window with this name is open in any layer.
    pub fn in_window(&self, name: &str) -> bool {
        self.layers.iter().any(|layer| layer.windows.contains(name))
    }

    /// Feeds a hasher all that decides the next pose.
    pub fn hash_state(&self, hasher: &mut impl Hasher) {
        let parameters = self.machine.iter().flat_map(|machine| &machine.values);
        for number in parameters.chain(self.morphs.iter().map(|(_, weight)| weight)) {
            hasher.write_u32(number.to_bits());
        }
        self.machine.iter().for_each(|machine| machine.hash_positions(hasher));
        for layer in &self.layers {
            for fade in &layer.fades {
                hasher.write_u32((layer.weight * fade.weight_at(1.0)).to_bits());
                for member in &fade.motion.members {
                    hasher.write(member.clip.name.as_bytes());
                    hasher.write_u64(member.playhead.phase.to_bits());
                }
            }
        }
    }
}

/// Several meshes may have a target of one name, and all of them follow it.
fn find_morphs(settings: &Animator, names: &[String]) -> Result<Vec<(usize, f32)>> {
    if let Some(unknown) = settings.morphs.keys().find(|name| !names.contains(name)) {
        fail!("the model has no morph target `{unknown}`; it has [{}]", names.join(", "));
    }
    Ok(names
        .iter()
        .enumerate()
        .filter_map(|(index, name)| Some((index, *settings.morphs.get(name)?)))
        .collect())
}

fn no_graph() -> Error {
    Error::new("its animator has no graph")
}
