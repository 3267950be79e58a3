//! Every number of combat as a form. It edits the project's TOML, and keeps its comments.

use egui::{CollapsingHeader, Grid, RichText, Ui};
use egui_phosphor::regular as icons;
use riposte_assets::DataFile;
use riposte_combat::{Balance, Conditions, WeaponSheet};
use riposte_documents::documents::UndoTarget;
use riposte_tools::balance::figures;
use riposte_world::{Error, Result};
use toml_edit::{DocumentMut, Item, Value};

use super::toml_fields::{find, keys, set};
use crate::{
    theme,
    widgets::{self, readable},
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<BalancePane>(Pane("Balance"), icons::SCALES, Region::Right)
        .editing(UndoTarget::Text, &[]);

const BLANK: &str = "version = 1\n";

pub(crate) struct BalancePane {
    defaults: DocumentMut,
    /// The text that was last on show, and what it came to.
    shown: (String, Result<Balance>),
    conditions: Conditions,
    /// Whether the form has made a change that a running game has yet to get.
    is_unsent: bool,
}

impl Default for BalancePane {
    fn default() -> Self {
        Self {
            defaults: Balance::DEFAULTS.parse().unwrap_or_default(),
            shown: (BLANK.into(), Balance::parse(BLANK)),
            conditions: Conditions::default(),
            is_unsent: false,
        }
    }
}

fn control(ui: &mut Ui, name: &str, usual: &Value, value: &Value) -> Option<Value> {
    match usual {
        Value::Float(_) => {
            let mut number =
                value.as_float().or(value.as_integer().map(|it| it as f64)).unwrap_or_default()
                    as f32;
            let (before, step) = (number, f64::from(number.max(1.0)) * 0.01);
            let control =
                ui.add_sized([90.0, 20.0], widgets::number(&mut number, step).range(0.0..=1e6));
            widgets::label_of(control, name);
            (number != before).then(|| ((f64::from(number) * 1e3).round() / 1e3).into())
        }
        Value::Boolean(_) => {
            let mut is_on = value.as_bool().unwrap_or_default();
            widgets::label_of(ui.checkbox(&mut is_on, ""), name).changed().then(|| is_on.into())
        }
        Value::String(_) => {
            widgets::committed_line(ui, value.as_str().unwrap_or_default(), name, 120.0)
                .map(Value::from)
        }
        _ => widgets::committed_line(ui, value.to_string().trim(), name, 150.0)
            .map(|typed| typed.parse().unwrap_or(typed.into())),
    }
}

impl BalancePane {
    /// The comment above a key in the defaults, or above its twin in a table of the same form.
    fn comment(&self, table: &[&str], key: &str) -> String {
        let twins: [&[&str]; 5] =
            [table, &["usual_action"], &["usual_effect"], &["hunger"], &["carry", "bare"]];
        let twins = twins.into_iter().filter(|twin| {
            *twin == table
                || [twin[0], table[0]] == ["usual_action", "actions"]
                || [twin[0], table[0]] == ["usual_effect", "effects"]
                || [twin[0], table[0]] == ["hunger", "thirst"]
                || twin[0] == table[0]
        });
        let above = |twin| {
            Some(
                find(&self.defaults, twin)?
                    .as_table()?
                    .key(key)?
                    .leaf_decor()
                    .prefix()?
                    .as_str()?
                    .replace('#', "")
                    .trim()
                    .to_owned(),
            )
        };
        twins.filter_map(above).find(|it| !it.is_empty()).unwrap_or_default()
    }

    fn section(&self, ui: &mut Ui, own: &mut DocumentMut, table: &[&str]) {
        let form = match table[0] {
            "actions" => &["usual_action"],
            "effects" => &["usual_effect"],
            _ => table,
        };
        let rows = |ui: &mut Ui| {
            for key in keys(&self.defaults, form) {
                let (path, name) =
                    ([table, &[&key]].concat(), format!("{}.{key}", table.join(".")));
                let Some(usual) = find(&self.defaults, &path)
                    .or(find(&self.defaults, &[form, &[&key]].concat()))
                    .and_then(Item::as_value)
                else {
                    continue;
                };
                let given = find(own, &path).and_then(Item::as_value).cloned();
                ui.label(RichText::new(readable(&key)).color(if given.is_some() {
                    theme::PREFAB
                } else {
                    theme::FAINT
                }))
                .on_hover_text(format!("{name}\n{}", self.comment(table, &key)).trim_end());
                if let Some(value) = control(ui, &name, usual, given.as_ref().unwrap_or(usual)) {
                    set(own, table, &key, Some(value));
                }
                if given.is_some() && widgets::reset(ui, &name) {
                    set(own, table, &key, None);
                }
                ui.end_row();
            }
        };
        CollapsingHeader::new(readable(
            &table.join(": ").replace("actions", "action").replace("effects", "effect"),
        ))
        .show(ui, |ui| Grid::new(table).show(ui, rows));
    }

    fn outcome(&mut self, ui: &mut Ui) {
        let balance = match &self.shown.1 {
            Ok(balance) => balance,
            Err(error) => {
                return drop(widgets::problem(
                    ui,
                    format!("{error}\nA running game keeps its last good balance."),
                ));
            }
        };
        let conditions = &mut self.conditions;
        ui.horizontal_wrapped(|ui| {
            for (label, value) in [
                ("Weapon cost ", &mut conditions.weapon_cost),
                ("Hunger ", &mut conditions.hunger),
                ("Thirst ", &mut conditions.thirst),
            ] {
                ui.add(egui::DragValue::new(value).range(0..=100).max_decimals(1).prefix(label));
            }
            ui.checkbox(&mut conditions.has_pack, "Pack");
            ui.checkbox(&mut conditions.is_moving, "Moving");
        });
        Grid::new("yields").min_row_height(14.0).show(ui, |ui| {
            for (name, value) in figures(balance, conditions) {
                ui.weak(readable(&name));
                ui.monospace(format!("{:6.2}", value.as_f64().unwrap_or_default()));
                ui.end_row();
            }
        });
    }
}

impl PaneUi for BalancePane {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let project = workspace.assets.project().clone();
        let text = match workspace.documents.texts.load(&project, Balance::FILE, Some(BLANK)) {
            Ok(document) => document.content().clone(),
            Err(error) => return drop(widgets::problem(ui, error)),
        };
        if text != self.shown.0 {
            self.shown = (
                text.clone(),
                Balance::parse(&text).map_err(|error: Error| error.in_file(Balance::FILE)),
            );
        }
        ui.horizontal(|ui| {
            for (label, path) in [("As text", Balance::FILE), ("Weapons", WeaponSheet::FILE)] {
                if widgets::button(ui, icons::CODE, label).on_hover_text(path).clicked() {
                    let blank =
                        Some("name,damage,cost,guard_cost,knockback,length,radius,weight\n");
                    workspace.attempt(|it| it.documents.texts.show(&project, path, blank));
                    workspace.reveal = Some(Pane::CODE);
                }
            }
        });
        self.outcome(ui);
        ui.separator();
        let Ok(mut own) = text.parse::<DocumentMut>() else { return };
        let before = own.to_string();
        for name in keys(&self.defaults, &[])
            .iter()
            .filter(|it| !["version", "usual_action", "usual_effect"].contains(&it.as_str()))
        {
            let inner = indexmap::IndexSet::<_>::from_iter(
                [&self.defaults, &own].into_iter().flat_map(|it| keys(it, &[name])),
            );
            match name.as_str() {
                "carry" | "actions" | "effects" => {
                    inner.iter().for_each(|inner| self.section(ui, &mut own, &[name, inner]))
                }
                _ => self.section(ui, &mut own, &[name]),
            }
        }
        if own.to_string() != before
            && workspace.documents.texts.show(&project, Balance::FILE, None).is_ok()
        {
            workspace
                .documents
                .texts
                .current_mut()
                .into_iter()
                .for_each(|it| it.push("Balance", own.to_string(), widgets::gesture(ui.ctx())));
            workspace.focus_on(PANE.id);
            self.is_unsent = !workspace.is_editing();
        }
        // A game reads the file, so a change made during play is saved as soon as it is let go.
        if !ui.input(|input| input.pointer.any_down()) && std::mem::take(&mut self.is_unsent) {
            workspace.save_where(|path| path == Balance::FILE);
        }
    }
}
