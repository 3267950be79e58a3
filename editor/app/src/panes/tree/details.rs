//! The fields of the chosen node, or else of the tree.

use egui::Ui;
use egui_phosphor::regular as icons;
use riposte_ai::{Brain, NODE_KINDS, NodeKind, READINGS};
use riposte_documents::documents::json_path::{self, entries};
use riposte_kinds::FileKind;
use serde_json::{Value, json};

use super::{Live, TreePane, nodes};
use crate::{
    panes::fields::{self, row},
    widgets::{self, readable},
    workspace::Workspace,
};

const WIDTH: f32 = 170.0;

fn pick_kind(
    ui: &mut Ui,
    label: &str,
    shown: &str,
    is_offered: fn(&NodeKind) -> bool,
) -> Option<&'static NodeKind> {
    let options = || {
        NODE_KINDS.iter().filter(|it| is_offered(it)).map(|it| (it.name.to_owned(), it)).collect()
    };
    widgets::drop_down(ui, label, shown, 118.0, |ui| widgets::choices(ui, shown, options())).1
}

/// JSON, or else plain text. Empty takes the field out.
fn any_value(ui: &mut Ui, object: &mut Value, key: &str) {
    let shown = object.get(key).map(Value::to_string).unwrap_or_default();
    if let Some(typed) = widgets::committed_line(ui, &shown, &readable(key), 120.0) {
        fields::set(
            object,
            key,
            (!typed.is_empty()).then(|| typed.parse().unwrap_or(typed.into())),
        );
    }
}

/// What a field of text can be chosen from.
fn names(key: &str, node: &Value, notes: &[String], workspace: &Workspace) -> Vec<String> {
    let readings = READINGS.iter().map(|it| it.name.to_owned()).filter(|_| node["type"] == "check");
    match key {
        "key" => notes.iter().cloned().chain(readings).collect(),
        "direction" => ["none", "forward", "back", "left", "right"].map(str::to_owned).into(),
        "file" => Brain::all(&workspace.assets)
            .into_iter()
            .filter(|it| FileKind::of(it) != FileKind::Policy)
            .collect(),
        "script" => workspace
            .files
            .iter()
            .filter(|it| FileKind::of(it) == FileKind::Script)
            .cloned()
            .collect(),
        _ => Vec::new(),
    }
}

fn show_node(
    ui: &mut Ui,
    node: &mut Value,
    notes: &[String],
    has_weight: bool,
    workspace: &Workspace,
) {
    let shown = node["type"].as_str().unwrap_or_default().to_owned();
    if let Some(kind) = row(ui, "Type", "", |ui| pick_kind(ui, "Type", &shown, |_| true))
        .filter(|it| it.name != shown)
    {
        let old = std::mem::replace(node, nodes::blank(kind));
        ["name", "weight", "children"]
            .into_iter()
            .for_each(|key| fields::set(node, key, old.get(key).cloned()));
    }
    row(ui, "Name", "", |ui| fields::name(ui, node, "name", "Node name", &[], WIDTH));
    if has_weight {
        row(ui, "Weight", "", |ui| fields::number(ui, node, "weight", Some(1.0), 0.0..=1e6, ""));
    }
    let Some(kind) = nodes::kind_of(node) else { return };
    for (key, usual) in nodes::fields_of(kind) {
        let (label, names) = (readable(&key), names(&key, node, notes, workspace));
        match usual {
            Value::Bool(usual) if key != "value" => fields::flag(ui, node, &key, usual, ""),
            Value::Number(_) => {
                row(ui, &label, "", |ui| fields::number(ui, node, &key, None, 0.0..=1e5, ""))
            }
            Value::String(_) => {
                row(ui, &label, "", |ui| fields::name(ui, node, &key, &label, &names, WIDTH))
            }
            _ => row(ui, &label, "", |ui| any_value(ui, node, &key)),
        }
    }
    ui.weak(kind.doc.replace('`', ""));
    READINGS
        .iter()
        .filter(|it| node["key"] == it.name)
        .for_each(|it| drop(ui.weak(format!("{}: {}.", it.name, it.doc.replace('`', "")))));
}

fn show_tree(ui: &mut Ui, tree: &mut Value, notes: &[String]) {
    row(
        ui,
        "Reaction",
        "The least and the most that it takes to tell what its target does",
        |ui| {
            let before = [0, 1].map(|it| tree["reaction_time"][it].as_f64().unwrap_or(0.0) as f32);
            let [mut least, mut most] = before;
            widgets::label_of(
                ui.add(widgets::number(&mut least, 0.01).range(0.0..=5.0).suffix(" s")),
                "Least reaction time",
            );
            widgets::label_of(
                ui.add(widgets::number(&mut most, 0.01).range(least..=5.0).suffix(" s")),
                "Most reaction time",
            );
            if [least, most] != before {
                fields::set(
                    tree,
                    "reaction_time",
                    Some(riposte_world::json::to_value(&[least, most.max(least)])),
                );
            }
        },
    );
    for name in notes {
        row(ui, name, "Its value at the start. Empty takes it out.", |ui| {
            any_value(ui, &mut tree["blackboard"], name)
        });
    }
    if let Some(name) = widgets::committed_line(ui, "", "Add to the blackboard", 250.0)
        .filter(|it| !notes.contains(it))
    {
        json_path::set(tree, &["blackboard", &name], Some(json!(false)));
    }
}

impl TreePane {
    /// Returns the node to choose next.
    fn restructure(ui: &mut Ui, tree: &mut Value, chosen: &str) -> Option<String> {
        let (node, place) = (tree.pointer(chosen)?.clone(), nodes::split(chosen));
        let added =
            nodes::has_room(&node).then(|| pick_kind(ui, "Add a child", "Add a child", |_| true));
        let wrapper = pick_kind(ui, "Wrap in", "Wrap in", |it| it.most_children > 0);
        let tools = [
            (icons::ARROW_UP, "Earlier"),
            (icons::ARROW_DOWN, "Later"),
            (icons::COPY_SIMPLE, "Duplicate the node"),
            (icons::TRASH, "Delete the node"),
        ];
        let tools = tools.map(|(icon, label)| {
            place.is_some() && widgets::tool(ui, icon, label, false).clicked()
        });
        if let Some(kind) = added.flatten() {
            return nodes::insert(tree, chosen, usize::MAX, nodes::blank(kind));
        } else if let Some(kind) = wrapper {
            *tree.pointer_mut(chosen)? = nodes::blank(kind);
            return nodes::insert(tree, chosen, 0, node).and(None);
        }
        let (parent, place) = place?;
        match tools.iter().position(|it| *it)? {
            0 => nodes::remove(tree, chosen)
                .and_then(|it| nodes::insert(tree, parent, place.saturating_sub(1), it)),
            1 => nodes::remove(tree, chosen)
                .and_then(|it| nodes::insert(tree, parent, place + 1, it)),
            2 => nodes::insert(tree, parent, place + 1, node),
            _ => nodes::remove(tree, chosen).and(Some(parent.into())),
        }
    }

    pub(super) fn show_details(
        &mut self,
        ui: &mut Ui,
        tree: &mut Value,
        live: &Live,
        workspace: &Workspace,
    ) {
        let notes = Vec::from_iter(entries(&tree["blackboard"]).map(|it| it.0.clone()));
        let Some(chosen) = self.chosen.clone() else {
            show_tree(ui, tree, &notes);
            live.name.iter().for_each(|name| drop(ui.strong(name)));
            return live
                .values
                .iter()
                .for_each(|(name, value)| drop(ui.weak(format!("{name}: {value}"))));
        };
        let parent = nodes::split(&chosen).and_then(|it| tree.pointer(it.0));
        let has_weight = parent.is_some_and(|it| it["type"] == "random_selector");
        let next = ui.horizontal_wrapped(|ui| Self::restructure(ui, tree, &chosen)).inner;
        if let Some(node) = tree.pointer_mut(&chosen).filter(|_| next.is_none()) {
            ui.push_id(&chosen, |ui| show_node(ui, node, &notes, has_weight, workspace));
        }
        self.chosen = next.or(Some(chosen));
    }
}
