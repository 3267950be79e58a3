//! The graph's parameters and layers.

use egui::Ui;
use egui_phosphor::regular as icons;
use riposte_animation::Parameter;
use riposte_documents::documents::json_path;
use serde_json::{Value, json};

use super::{
    GraphPane, Player, fields,
    machine::{self, Scope},
};
use crate::{theme, widgets};

/// Returns its new name, if it has been given one.
fn parameter(
    ui: &mut Ui,
    graph: &mut Value,
    name: &str,
    live: Option<&Parameter>,
) -> Option<String> {
    let renamed = widgets::committed_line(
        ui,
        name,
        &format!("Name of {name}"),
        (ui.available_width() - 100.0).max(40.0),
    );
    match (live, &mut graph["parameters"][name]) {
        (Some(Parameter::Number(number)), _) => {
            drop(ui.colored_label(theme::PLAYING, format!("{number:.2}")))
        }
        (Some(Parameter::Flag(is_on)), _) => {
            drop(ui.colored_label(theme::PLAYING, is_on.to_string()))
        }
        (_, Value::Bool(is_on)) => drop(ui.checkbox(is_on, "")),
        (_, Value::Number(_)) => {
            fields::number(ui, &mut graph["parameters"], name, None, -1e6..=1e6, "")
        }
        _ => drop(ui.weak("trigger")),
    }
    if widgets::tool(ui, icons::X, &format!("Remove {name}"), false).clicked() {
        json_path::set(graph, &["parameters", name], None);
    } else if let Some(new) =
        renamed.filter(|new| !new.is_empty() && graph["parameters"].get(new).is_none())
    {
        machine::rename_parameter(graph, name, &new);
        return Some(new);
    }
    None
}

impl GraphPane {
    pub(super) fn show_parameters(&mut self, ui: &mut Ui, graph: &mut Value, player: &Player) {
        ui.horizontal(|ui| {
            ui.strong("Parameters")
                .on_hover_text("Scripts set them with animator.set and animator.trigger.");
            let menu = ui.menu_button(icons::PLUS, |ui| {
                for (kind, value) in
                    [("number", json!(0)), ("flag", json!(false)), ("trigger", json!("trigger"))]
                {
                    if ui.button(widgets::readable(kind)).clicked() {
                        let name =
                            machine::unused(kind, |it| graph["parameters"].get(it).is_some());
                        json_path::set(graph, &["parameters", &name], Some(value));
                    }
                }
            });
            widgets::named(menu.response, "Add a parameter");
        });
        for name in Vec::from_iter(json_path::entries(&graph["parameters"]).map(|it| it.0.clone()))
        {
            let row = ui.horizontal(|ui| parameter(ui, graph, &name, player.parameters.get(&name)));
            self.renamed.extend(row.inner.map(|new| [name, new]));
        }
        ui.add_space(6.0);
        let names = json_path::items(&graph["layers"])
            .map(|it| it["name"].as_str().unwrap_or_default().to_owned());
        let names: Vec<_> = ["base".to_owned()].into_iter().chain(names).collect();
        ui.horizontal(|ui| {
            ui.strong("Layers");
            if widgets::named(ui.button(icons::PLUS), "Add a layer").clicked() {
                let layer = json!({ "name": machine::unused("layer", |it| names.iter().any(|name| name == it)), "start": "none", "states": { "none": {} } });
                self.enter(Scope { layer: Some(json_path::push(graph, &["layers"], layer)), states: Vec::new() });
            }
        });
        for (place, name) in names.iter().enumerate() {
            if widgets::row(ui, icons::STACK, name, self.scope.layer == place.checked_sub(1))
                .clicked()
            {
                self.enter(Scope { layer: place.checked_sub(1), states: Vec::new() });
            }
        }
    }
}
