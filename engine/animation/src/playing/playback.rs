use std::{hash::Hasher, sync::Arc};

use riposte_assets::Assets;
use riposte_world::{Entity, Error, Events, Result, fail};
use smallvec::{SmallVec, smallvec};

use super::{
    Answers, BoundGraph, Question, RootMotion,
    handover::Handover,
    joint_poses::PosedJoint,
    layer::{LayerPlayer, Tick},
    machine::Machine,
    motion::Motion,
    overlays::Overlay,
    root_motion::RootJoint,
};
use crate::{
    Animator, Parameter,
    rigging::{Aiming, Flinch, Footing, Goal, Limp, Rig, Swing},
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
    pub(crate) aiming: Aiming,
    /// In the order of their nodes.
    pub(crate) swings: Vec<Swing>,
    /// In the order of their nodes, as are the flinches.
    pub(super) posed: Vec<PosedJoint>,
    pub(crate) flinches: Vec<Flinch>,
    pub(crate) limp: Option<Box<Limp>>,
    pub(super) overlays: Vec<Overlay>,
    /// What played before the graph or its clips were swapped, while that fades out.
    pub(super) handover: Option<Box<Handover>>,
    /// Without a graph, the library, the name and the override of the clip that was last started.
    started: Option<(Arc<str>, Arc<str>, Option<String>)>,
    pub(super) speed: f32,
    pub(super) is_frozen: bool,
    /// Whether it has played a tick. There is nothing to fade from until then.
    pub(crate) has_shown: bool,
}

impl Playback {
    /// Starts afresh, or carries on from a playback whose model or graph has changed.
    pub(crate) fn new(
        rig: Arc<Rig>,
        graph: Option<Arc<BoundGraph>>,
        settings: &Animator,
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
        let mut tick = Tick { entity, events, parameters: &[], speed: settings.speed };
        let machine = graph.map(|bound| Machine::new(bound, &mut layers, &mut tick));
        let mut playback = Self {
            rig,
            layers,
            machine,
            root: None,
            morphs: Vec::new(),
            goals: Vec::new(),
            footing: Footing::default(),
            aiming: Aiming::default(),
            swings: Vec::new(),
            posed: Vec::new(),
            flinches: Vec::new(),
            limp: None,
            overlays: Vec::new(),
            handover: None,
            started: None,
            speed: settings.speed,
            is_frozen: false,
            has_shown: false,
        };
        if let Some(old) = old {
            playback.take_over(old, settings.fade, &mut tick);
        }
        playback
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
        let replacement = settings.clips.get(&*settings.clip).cloned();
        let wanted = Some((settings.library.clone(), settings.clip.clone(), replacement));
        if self.started != wanted {
            let name = Some(&settings.clip).filter(|name| !name.is_empty());
            let clip = name.map(|name| self.rig.clip_for(assets, settings, name)).transpose()?;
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

    /// Refuses an override of a clip that nothing has, which is most likely misspelt.
    pub(crate) fn check_overrides(&self, settings: &Animator, assets: &Assets) -> Result<()> {
        let is_played = |name: &str| match &self.machine {
            Some(machine) => machine.bound.graph.clips().contains(name),
            None => *settings.clip == *name,
        };
        for name in settings.clips.keys().filter(|name| !is_played(name)) {
            let known = self.rig.clip(assets, &settings.library, name);
            known.map_err(|error| error.within("animator.clips"))?;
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
        }
        self.has_shown = true;
        self.posed.iter_mut().for_each(PosedJoint::advance);
        self.flinches.retain_mut(Flinch::advance);
        self.limp.take_if(|limp| limp.advance());
        self.advance_clips(entity, events)
    }

    /// The same, without a change of state.
    pub(super) fn advance_clips(
        &mut self,
        entity: Entity,
        events: &mut Events,
    ) -> Option<RootMotion> {
        let parameters = self.machine.as_ref().map_or(&[][..], |machine| &machine.values);
        let speed = if self.is_frozen { 0.0 } else { self.speed };
        let mut tick = Tick { entity, events, parameters, speed };
        let (base, upper) = self.layers.split_first_mut()?;
        let mut moved = base.advance(&mut tick, self.root.as_deref());
        for layer in upper {
            layer.advance(&mut tick, None);
        }
        self.handover.take_if(|handover| handover.has_ended());
        if let Some(handover) = &mut self.handover {
            moved = handover.advance(moved, self.is_frozen, entity);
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

    /// Whether any clip of its graph has a marker with a name, in any letter case.
    pub fn has_marker(&self, name: &str) -> bool {
        self.machine.as_ref().is_some_and(|machine| machine.bound.has_marker(name))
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
        let swung = self.swings.iter().flat_map(|swing| swing.turns[1].to_array());
        let aimed = Some(self.aiming.angles[1]).filter(|&angles| angles != glam::Vec2::ZERO);
        let fading = self.handover.as_ref().map(|handover| handover.weight_at(1.0));
        for number in swung.chain(aimed.iter().flat_map(|it| it.to_array())).chain(fading) {
            hasher.write_u32(number.to_bits());
        }
        let posed = self.posed.iter().flat_map(|joint| joint.now.numbers());
        let flinched = self.flinches.iter().flat_map(|flinch| flinch.turn[1].to_array());
        for number in posed.chain(flinched).chain(self.limp.as_ref().map(|it| it.weight_at(1.0))) {
            hasher.write_u32(number.to_bits());
        }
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
