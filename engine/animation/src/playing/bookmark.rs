//! How far an entity's animation has come, in a form that outlasts edits to its graph.

use std::collections::BTreeMap;

use riposte_world::{Entity, Events};
use serde::{Deserialize, Serialize};

use super::{
    Playback,
    layer::{LayerPlayer, Tick},
    playhead::Playhead,
};
use crate::Parameter;

/// A graph's parameters, and each layer's state and time. Saved games hold it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bookmark {
    parameters: BTreeMap<String, f32>,
    layers: Vec<LayerMark>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LayerMark {
    /// This and the state are empty without a graph.
    name: String,
    state: String,
    weight: f32,
    progress: f64,
    phases: Vec<f64>,
}

impl LayerMark {
    fn seek(&self, player: &mut LayerPlayer) {
        player.weight = self.weight.clamp(0.0, 1.0);
        if let Some(fade) = player.fades.last_mut() {
            fade.motion.progress = self.progress;
            for (member, phase) in fade.motion.members.iter_mut().zip(&self.phases) {
                member.playhead = Playhead::at(phase.clamp(0.0, 1.0));
            }
        }
    }
}

impl Playback {
    /// Where it is now. Fades and waiting requests are left out.
    pub fn bookmark(&self) -> Bookmark {
        let mut bookmark = Bookmark::default();
        for player in &self.layers {
            let mark =
                bookmark.layers.push_mut(LayerMark { weight: player.weight, ..Default::default() });
            if let Some(motion) = player.current() {
                mark.progress = motion.progress;
                mark.phases = motion.members.iter().map(|member| member.playhead.phase).collect();
            }
        }
        if let Some(machine) = &self.machine {
            let graph = &machine.bound.graph;
            let names = graph.parameters.0.iter().map(|(name, _)| name.clone());
            bookmark.parameters = names.zip(machine.values.iter().copied()).collect();
            for (mark, layer) in bookmark.layers.iter_mut().zip(&graph.layers) {
                mark.name = layer.name.to_string();
                mark.state = machine.state(&layer.name).unwrap_or_default().into();
            }
        }
        bookmark
    }

    /// Goes back to a bookmark. What the graph no longer has is skipped.
    pub fn resume(&mut self, bookmark: &Bookmark, entity: Entity, events: &mut Events) {
        let Some(machine) = &mut self.machine else {
            let of_clip = bookmark.layers.iter().filter(|mark| mark.name.is_empty());
            return of_clip.for_each(|mark| mark.seek(&mut self.layers[0]));
        };
        for (name, &value) in &bookmark.parameters {
            let as_number = machine.set(name, Parameter::Number(value));
            as_number.or_else(|_| machine.set(name, Parameter::Flag(value != 0.0))).ok();
        }
        let mut tick = Tick { entity, events, parameters: &[], speed: self.speed };
        for mark in &bookmark.layers {
            if let Ok(index) = machine.layer_named(&mark.name)
                && machine.jump_to(index, &mark.state, &mut self.layers[index], &mut tick)
            {
                mark.seek(&mut self.layers[index]);
            }
        }
    }
}
