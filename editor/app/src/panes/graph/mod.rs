//! The editor of animation graphs. It works on the file's JSON, so that nothing it does not know is lost.

mod blend;
mod canvas;
mod details;
mod machine;
mod parameters;

use std::collections::HashMap;

use egui::{Key, Panel, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use riposte_animation::{Animator, Graph, Parameter, Playback};
use riposte_documents::documents::{Open, UndoTarget, json_path};
use riposte_kinds::FileKind;
use riposte_world::{EntityId, Error};
use serde_json::{Value, json};

use super::fields;
use crate::{
    tab_bar, widgets,
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};
use machine::Scope;

pub(super) const PANE: PaneKind =
    PaneKind::of::<GraphPane>(Pane("Graph"), icons::FLOW_ARROW, Region::Bottom)
        .editing(UndoTarget::Data(FileKind::Graph), &[FileKind::Graph]);

#[derive(Clone, Default, PartialEq)]
enum Chosen {
    #[default]
    Nothing,
    State(String),
    Transition(usize),
}

/// What is known of the entity that plays the graph.
#[derive(Default)]
struct Player {
    clips: Vec<String>,
    /// In a running game: the path of its state in the layer on show, and its parameters.
    state: Vec<String>,
    parameters: HashMap<String, Parameter>,
}

#[derive(Default)]
pub(crate) struct GraphPane {
    scope: Scope,
    chosen: Chosen,
    canvas: canvas::Canvas,
    /// The path and the state of the document that was last on show, and what was wrong with it.
    shown: (String, Option<u64>),
    problem: Option<Error>,
    /// The states and parameters that this frame has renamed, each with its new name.
    renamed: Vec<[String; 2]>,
}

impl Player {
    /// The selected entity if it plays this graph, or else the first that does, or else the selected one anyway.
    fn find(workspace: &Workspace, path: &str, graph: &Value, scope: &Scope) -> Self {
        let (id, mut player): (Option<EntityId>, _) = workspace.with_world(|world| {
            let plays = |it: &riposte_world::Entity| {
                world.ecs.get::<&Animator>(*it).is_ok_and(|it| &*it.graph == path)
            };
            let selected = workspace.selection.primary().and_then(|id| world.entity(id));
            let (user, mut player) = (
                selected
                    .filter(plays)
                    .or_else(|| world.in_order::<&Animator>().into_iter().find(plays)),
                Self::default(),
            );
            if let Some(playback) = user
                .filter(|_| !workspace.is_editing())
                .and_then(|it| world.ecs.get::<&Playback>(it).ok())
            {
                let layer = scope
                    .layer
                    .and_then(|index| graph["layers"][index]["name"].as_str())
                    .unwrap_or("base");
                player.state = playback
                    .state(layer)
                    .iter()
                    .flat_map(|it| it.split('/'))
                    .map(str::to_owned)
                    .collect();
                let values = json_path::entries(&graph["parameters"])
                    .filter_map(|(name, _)| Some((name.clone(), playback.parameter(name).ok()?)));
                player.parameters = values.collect();
            }
            (user.or(selected).and_then(|it| world.id(it)), player)
        });
        player.clips = id.map(|id| workspace.clip_names(&id)).unwrap_or_default();
        player
    }
}

impl GraphPane {
    fn enter(&mut self, scope: Scope) {
        (self.scope, self.chosen, self.canvas) =
            (scope, Chosen::Nothing, canvas::Canvas::default());
    }

    fn delete_chosen(&mut self, graph: &mut Value) {
        match std::mem::take(&mut self.chosen) {
            Chosen::State(name) => self.scope.remove_state(graph, &name),
            Chosen::Transition(place) => {
                json_path::set(self.scope.reach(graph), &["transitions", &place.to_string()], None)
            }
            Chosen::Nothing => {}
        }
    }

    fn add_buttons(&mut self, ui: &mut Ui, graph: &mut Value, position: egui::Pos2) {
        let position = [position.x, position.y].map(|it| (it / 10.0).round() as i32 * 10);
        for (icon, label, name) in [
            (icons::FILM_STRIP, "Add state", "state"),
            (icons::SLIDERS_HORIZONTAL, "Add blend", "blend"),
            (icons::FOLDER_SIMPLE, "Add machine", "machine"),
        ] {
            if widgets::button(ui, icon, label).clicked() {
                let mut state = json!({ "position": position });
                match name {
                    "blend" => state["blend"] = blend::blank(graph),
                    "machine" => state["states"] = json!({ "state": {} }),
                    _ => {}
                }
                self.chosen = Chosen::State(self.scope.add_state(graph, name, state));
            }
        }
    }

    /// The way from the layer down to the machine on show, and what can be added to that.
    fn toolbar(&mut self, ui: &mut Ui, graph: &mut Value) {
        let layer = self
            .scope
            .layer
            .and_then(|index| graph["layers"][index]["name"].as_str())
            .unwrap_or("base");
        for (depth, name) in
            json_path::join(&[layer], &Vec::from_iter(self.scope.states.iter().map(String::as_str)))
                .into_iter()
                .enumerate()
        {
            if widgets::named(
                ui.link(format!("{name} {}", icons::CARET_RIGHT)),
                &format!("Go to {name}"),
            )
            .clicked()
            {
                self.enter(Scope {
                    layer: self.scope.layer,
                    states: self.scope.states.iter().take(depth).cloned().collect(),
                });
            }
        }
        self.add_buttons(
            ui,
            graph,
            canvas::free_place(self.scope.get(graph).unwrap_or(&Value::Null)),
        );
    }
}

impl PaneUi for GraphPane {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(document) = workspace.documents.data[FileKind::Graph].current() else {
            return widgets::hint(
                ui,
                "Double-click a graph in Assets, or press + beside Animator > Graph in the inspector.",
            );
        };
        let (path, mut graph) = (document.path().to_owned(), document.content().clone());
        if self.shown.0 != path || self.scope.get(&graph).is_none() {
            self.enter(Scope::default());
        }
        if std::mem::replace(&mut self.shown, (path.clone(), Some(document.state()))) != self.shown
        {
            self.problem = Graph::from_json(graph.clone()).err();
        }
        let player = Player::find(workspace, &path, &graph, &self.scope);
        if workspace.has_keys(ui, PANE.id) && widgets::take_key(ui, Key::Delete) {
            self.delete_chosen(&mut graph);
        }
        let side = egui::Frame::new().inner_margin(egui::Margin::symmetric(6, 0));
        Panel::left("parameters").frame(side).default_size(200.0).show(ui, |ui| {
            tab_bar::show(ui, workspace, |it| &it.data[FileKind::Graph])
                .into_iter()
                .for_each(|path| workspace.open(&path));
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| self.show_parameters(ui, &mut graph, &player));
        });
        Panel::right("details").frame(side).default_size(330.0).show(ui, |ui| {
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| self.show_details(ui, &mut graph, &player));
        });
        egui::CentralPanel::default().frame(side).show(ui, |ui| {
            ui.horizontal(|ui| self.toolbar(ui, &mut graph));
            self.show_canvas(ui, &mut graph, &player);
        });
        if let Some(document) = workspace.documents.data[FileKind::Graph]
            .current_mut()
            .filter(|it| it.path() == path && *it.content() != graph)
        {
            document.push("Edit the graph", graph, widgets::gesture(ui.ctx()));
            workspace.focus_on(PANE.id);
        }
        for [old, new] in self.renamed.drain(..) {
            workspace.note_rename(&path, &old, &new);
        }
    }
}
