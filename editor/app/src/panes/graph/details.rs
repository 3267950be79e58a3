//! The fields of the chosen state or transition, or else of the layer.

use egui::Ui;
use egui_phosphor::regular as icons;
use riposte_documents::documents::json_path::{self, texts};
use serde_json::Value;

use super::{
    Chosen, GraphPane, Player, blend,
    fields::{self, row},
    machine::{self, ANY_STATE, Scope},
};
use crate::widgets;

const WHEN_HINT: &str = "All must hold: `speed > 2`, `grounded`, `not grounded`, a trigger's name, or a script's function, as in `can_attack()`. With none, it waits for the state to play through.";

fn transition(ui: &mut Ui, transition: &mut Value, states: &[String]) {
    let from = texts(&transition["from"]);
    let sources = |ui: &mut Ui| {
        let mut chosen = from.clone();
        for name in [ANY_STATE.to_owned()].iter().chain(states) {
            if ui
                .checkbox(
                    &mut from.contains(name),
                    if name == ANY_STATE { "Any state" } else { name },
                )
                .changed()
            {
                if from.contains(name) {
                    chosen.retain(|it| it != name)
                } else {
                    chosen.push(name.clone())
                }
            }
        }
        (chosen != from && !chosen.is_empty()).then_some(chosen)
    };
    if let Some(from) = row(ui, "From", "", |ui| {
        widgets::drop_down(ui, "From", from.join(", "), ui.available_width() - 8.0, sources).1
    }) {
        transition["from"] = machine::one_or_many(from);
    }
    row(ui, "To", "", |ui| {
        fields::name(ui, transition, "to", "To", states, ui.available_width() - 8.0)
    });
    if let Some(when) = row(ui, "When", WHEN_HINT, |ui| {
        widgets::words(ui, &texts(&transition["when"]), "speed > 2, not grounded").1
    }) {
        fields::set(transition, "when", (!when.is_empty()).then(|| machine::one_or_many(when)));
    }
    let usual_exit = f32::from(texts(&transition["when"]).is_empty());
    row(ui, "Fade", "How long the two poses are blended.", |ui| {
        fields::number(ui, transition, "fade", Some(0.2), 0.0..=10.0, " s")
    });
    row(ui, "Exit time", "How many passes the state must have played first.", |ui| {
        fields::number(ui, transition, "exit_time", Some(usual_exit), 0.0..=1e6, "")
    });
    let mut priority = transition["priority"].as_i64().unwrap_or(0);
    if row(ui, "Priority", "Of several that apply, the highest wins.", |ui| {
        ui.add(egui::DragValue::new(&mut priority).range(-1000..=1000).speed(0.1))
    })
    .changed()
    {
        fields::set(transition, "priority", (priority != 0).then(|| priority.into()));
    }
    fields::flag(
        ui,
        transition,
        "restart",
        false,
        "Whether it applies even when its target is the current state.",
    );
}

fn motion(ui: &mut Ui, state: &mut Value, numbers: &[String], player: &Player) {
    match state.get_mut("blend").filter(|it| it.is_object()) {
        Some(space) => blend::show(ui, space, numbers, player),
        None => {
            let clips = if player.clips.is_empty() {
                Vec::new()
            } else {
                fields::or_nothing(&player.clips)
            };
            row(ui, "Clip", "", |ui| {
                fields::name(ui, state, "clip", "Clip", &clips, ui.available_width() - 8.0)
            });
        }
    }
    row(ui, "Speed", "A factor on time, and a parameter that multiplies it.", |ui| {
        fields::number(ui, state, "speed", Some(1.0), -100.0..=100.0, "×");
        fields::name(
            ui,
            state,
            "speed_parameter",
            "Speed parameter",
            &fields::or_nothing(numbers),
            100.0,
        );
        fields::flag(ui, state, "looping", true, "Whether it starts over at its end.");
    });
}

impl GraphPane {
    pub(super) fn show_details(&mut self, ui: &mut Ui, graph: &mut Value, player: &Player) {
        match self.chosen.clone() {
            Chosen::State(name) if self.scope.inside(&name).get(graph).is_some() => {
                ui.push_id(&name, |ui| self.state(ui, graph, &name, player)).inner
            }
            Chosen::Transition(place)
                if self.scope.get(graph).is_some_and(|it| it["transitions"][place].is_object()) =>
            {
                let inner = self
                    .scope
                    .all_within(graph)
                    .into_iter()
                    .skip(1)
                    .map(|it| it.states[self.scope.states.len()..].join("/"));
                let around = (0..self.scope.states.len()).map(|depth| Scope {
                    layer: self.scope.layer,
                    states: self.scope.states[..depth].to_vec(),
                });
                let around = around
                    .filter_map(|it| it.get(graph))
                    .flat_map(|it| json_path::entries(&it["states"]))
                    .map(|it| it.0.clone());
                let states =
                    Vec::from_iter(indexmap::IndexSet::<_>::from_iter(inner.chain(around)));
                ui.push_id(place, |ui| {
                    transition(ui, &mut self.scope.reach(graph)["transitions"][place], &states)
                });
                if widgets::button(ui, icons::TRASH, "Delete the transition").clicked() {
                    self.delete_chosen(graph);
                }
            }
            _ => self.layer(ui, graph),
        }
    }

    fn state(&mut self, ui: &mut Ui, graph: &mut Value, name: &str, player: &Player) {
        let (renamed, starts, deletes) = row(ui, "State", "", |ui| {
            let renamed =
                widgets::committed_line(ui, name, "State name", ui.available_width() - 80.0);
            let is_start = self.scope.get(graph).is_some_and(|it| it["start"] == name);
            (
                renamed,
                widgets::tool(ui, icons::FLAG, "Start here", is_start).clicked(),
                widgets::tool(ui, icons::TRASH, "Delete the state", false).clicked(),
            )
        });
        let (numbers, own) = (machine::number_parameters(graph), self.scope.inside(name));
        if !machine::is_machine(own.reach(graph)) {
            motion(ui, own.reach(graph), &numbers, player);
        } else if widgets::button(ui, icons::FOLDER_OPEN, "Go inside").clicked() {
            return self.enter(own);
        }
        if starts {
            self.scope.reach(graph)["start"] = name.into();
        } else if deletes {
            self.delete_chosen(graph);
        } else if let Some(new) = renamed.filter(|new| self.scope.rename_state(graph, name, new)) {
            self.renamed.push([name, &new].map(|it| self.scope.inside(it).states.join("/")));
            self.chosen = Chosen::State(new);
        }
    }

    fn layer(&mut self, ui: &mut Ui, graph: &mut Value) {
        ui.weak(
            "Click a state or an arrow. Drag from a state's dot to another state to join them.",
        );
        let Some(place) = self.scope.layer else {
            return row(ui, "Triggers wait", "How long a trigger waits to be used.", |ui| {
                fields::number(ui, graph, "trigger_seconds", Some(0.0), 0.0..=60.0, " s")
            });
        };
        let layer = json_path::reach(graph, &["layers", &place.to_string()]);
        row(ui, "Layer", "", |ui| {
            fields::name(ui, layer, "name", "Layer name", &[], f32::INFINITY)
        });
        if let Some(mask) =
            row(ui, "Mask", "The joints that it affects, each with all below it.", |ui| {
                widgets::words(ui, &texts(&layer["mask"]), "All joints").1
            })
        {
            fields::set(layer, "mask", (!mask.is_empty()).then(|| mask.into()));
        }
        row(ui, "Weight", "", |ui| fields::number(ui, layer, "weight", Some(1.0), 0.0..=1.0, ""));
        fields::flag(
            ui,
            layer,
            "additive",
            false,
            "Whether it adds to the layers below instead of replacing them.",
        );
        if widgets::button(ui, icons::TRASH, "Delete the layer").clicked() {
            json_path::set(graph, &["layers", &place.to_string()], None);
            self.enter(Scope::default());
        }
    }
}
