//! How far an entity's animation has come, in a form that outlasts edits to its graph.

use std::collections::BTreeMap;

use riposte_world::{Entity, Events, json::is_default};
use serde::{Deserialize, Serialize};

use super::{
    JointPose, Playback,
    layer::{LayerPlayer, Tick},
    machine::{Machine, SavedRequest},
    playhead::Playhead,
};

/// What play has done to a graph's parameters, and each layer's state and time. Saved games hold it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bookmark {
    /// Those that are as they started are left out.
    #[serde(skip_serializing_if = "is_default")]
    parameters: BTreeMap<String, f32>,
    layers: Vec<LayerMark>,
    /// Those that scripts have posed.
    #[serde(skip_serializing_if = "is_default")]
    joints: BTreeMap<String, JointPose>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LayerMark {
    /// This and the state are empty without a graph.
    name: String,
    state: String,
    /// None while it is as the graph has it.
    #[serde(skip_serializing_if = "is_default")]
    weight: Option<f32>,
    progress: f64,
    phases: Vec<f64>,
    /// The names of those that are open.
    #[serde(skip_serializing_if = "is_default")]
    windows: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    requests: Vec<SavedRequest>,
}

impl LayerMark {
    fn seek(&self, player: &mut LayerPlayer, tick: &mut Tick) {
        if let Some(weight) = self.weight {
            player.weight = weight.clamp(0.0, 1.0);
        }
        if let Some(fade) = player.fades.last_mut() {
            fade.motion.progress = self.progress;
            for (member, phase) in fade.motion.members.iter_mut().zip(&self.phases) {
                member.playhead = Playhead::resumed(phase.clamp(0.0, 1.0), self.progress > 0.0);
            }
        }
        player.reopen_windows(&self.windows, tick);
    }
}

impl Bookmark {
    /// Takes over the parameters of an earlier bookmark that it does not have itself.
    pub fn carry(&mut self, earlier: &Self) {
        for (name, value) in &earlier.parameters {
            self.parameters.entry(name.clone()).or_insert(*value);
        }
    }

    /// Whether it holds no parameter and no layer.
    pub fn is_empty(&self) -> bool {
        self.parameters.is_empty() && self.layers.is_empty()
    }
}

impl Playback {
    /// Where it is now. A fade counts as finished.
    pub fn bookmark(&self) -> Bookmark {
        let joints = self.posed.iter().map(|joint| (joint.name.clone(), joint.now)).collect();
        let mut bookmark = Bookmark { joints, ..Bookmark::default() };
        for player in &self.layers {
            let mark = bookmark.layers.push_mut(LayerMark::default());
            mark.windows = player.windows.names();
            if let Some(motion) = player.current() {
                mark.progress = motion.progress;
                mark.phases = motion.members.iter().map(|member| member.playhead.phase).collect();
            }
        }
        let Some(machine) = &self.machine else { return bookmark };
        let graph = &machine.bound.graph;
        for ((name, first), &value) in graph.parameters.0.iter().zip(&machine.values) {
            if value != first.initial_value() {
                bookmark.parameters.insert(name.clone(), value);
            }
        }
        for (index, (mark, layer)) in bookmark.layers.iter_mut().zip(&graph.layers).enumerate() {
            mark.name = layer.name.to_string();
            mark.state = machine.state(&layer.name).unwrap_or_default().into();
            mark.weight = Some(self.layers[index].weight).filter(|&it| it != layer.weight);
            mark.requests = machine.save_requests(index);
        }
        bookmark
    }

    /// Takes the time of each layer that is in the state that a bookmark has it in.
    pub(super) fn seek_alike(&mut self, bookmark: &Bookmark, tick: &mut Tick) {
        let Some(machine) = &self.machine else { return };
        for mark in &bookmark.layers {
            if let Ok(index) = machine.layer_named(&mark.name)
                && machine.state(&mark.name).is_ok_and(|state| state == mark.state)
            {
                mark.seek(&mut self.layers[index], tick);
            }
        }
    }

    /// Goes back to a bookmark, and sends the opening of its windows again. `later_names` says what
    /// a state or a parameter that the graph lacks may be called now.
    ///
    /// Returns the parameters that found no place, and a phrase for each thing that did not.
    pub fn resume(
        &mut self,
        bookmark: &Bookmark,
        later_names: &dyn Fn(&str) -> Vec<String>,
        entity: Entity,
        events: &mut Events,
    ) -> (Bookmark, Vec<String>) {
        let (mut left, mut lost) = (Bookmark::default(), Vec::new());
        let mut tick = Tick { entity, events, parameters: &[], speed: self.speed };
        for (name, &pose) in &bookmark.joints {
            if self.set_joint(name, Some(pose)).is_err() {
                lost.push(format!("its model has no joint `{name}`"));
            }
        }
        for (name, &value) in &bookmark.parameters {
            let restores = |machine: &mut Machine| {
                machine.restore_value(name, value)
                    || later_names(name).iter().any(|new| machine.restore_value(new, value))
            };
            if !self.machine.as_mut().is_some_and(restores) {
                left.parameters.insert(name.clone(), value);
                lost.push(format!("its graph has no parameter `{name}`"));
            }
        }
        let Some(machine) = &mut self.machine else {
            for mark in bookmark.layers.iter().filter(|mark| mark.name.is_empty()) {
                mark.seek(&mut self.layers[0], &mut tick);
            }
            return (left, lost);
        };
        for mark in bookmark.layers.iter().filter(|mark| !mark.name.is_empty()) {
            let Ok(index) = machine.layer_named(&mark.name) else {
                lost.push(format!("its graph has no layer `{}`", mark.name));
                continue;
            };
            let player = &mut self.layers[index];
            let mut jumps = |path: &String| machine.jump_to(index, path, player, &mut tick);
            if jumps(&mark.state) || later_names(&mark.state).iter().any(jumps) {
                mark.seek(player, &mut tick);
                machine.restore_requests(index, &mark.requests);
            } else {
                lost.push(format!("its graph has no state `{}`", mark.state));
            }
        }
        (left, lost)
    }
}
