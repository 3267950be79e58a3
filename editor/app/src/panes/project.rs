//! The project's settings and its input actions, as a form over `riposte.toml`.

use egui::{ScrollArea, Ui};
use egui_phosphor::regular as icons;
use riposte_assets::Project;
use riposte_documents::documents::UndoTarget;
use riposte_world::{Actions, Bindings, Key};
use toml_edit::{Array, DocumentMut, Item};

use super::{
    fields,
    toml_fields::{find, keys, set},
};
use crate::{
    widgets,
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<ProjectPane>(Pane::PROJECT, icons::GEAR, Region::Middle)
        .editing(UndoTarget::Text, &[]);

#[derive(Default)]
struct ProjectPane;

fn settings(ui: &mut Ui, own: &mut DocumentMut, files: &[String]) {
    let text = |own: &DocumentMut, key: &str| {
        own.get(key).and_then(Item::as_str).unwrap_or_default().to_owned()
    };
    for (key, title, hint, extension) in [
        ("name", "Title", "What the window and an export are called.", ""),
        ("start_scene", "Start scene", "Where the game starts.", "scene.json"),
        (
            "id",
            "Id",
            "It names the folder of a player's files. With another, their saved games are not found.",
            "",
        ),
        (
            "save_migration",
            "Migration",
            "The script that brings older saved games up to date.",
            "lua",
        ),
    ] {
        let changed = fields::row(ui, title, hint, |ui| match extension {
            "" => widgets::committed_line(ui, &text(own, key), title, f32::INFINITY),
            _ => fields::file(ui, title, &text(own, key), &[extension], files),
        });
        // A project cannot do without the first two.
        if let Some(new) =
            changed.filter(|it| !it.is_empty() || ["id", "save_migration"].contains(&key))
        {
            set(own, &[], key, (!new.is_empty()).then(|| new.into()));
        }
    }
    let mut version = own.get("save_version").and_then(Item::as_integer).unwrap_or(1) as f32;
    let control =
        fields::row(ui, "Save version", "Raise it when the migration gains a step.", |ui| {
            ui.add(widgets::number(&mut version, 0.02).range(1.0..=1e6))
        });
    if widgets::label_of(control, "Save version").changed() {
        set(own, &[], "save_version", Some((version.round() as i64).into()));
    }
}

/// Returns its new keys, if they have changed.
fn bound_keys(ui: &mut Ui, action: &str, mut bound: Vec<String>) -> Option<Vec<String>> {
    let mut removed = None;
    for (place, key) in bound.iter().enumerate() {
        let button = widgets::named(
            ui.small_button(format!("{key} {}", icons::X)),
            &format!("Unbind {key} from {action}"),
        );
        removed = button.clicked().then_some(place).or(removed);
    }
    let free = |ui: &mut Ui| {
        widgets::choices(
            ui,
            "",
            Key::all()
                .map(|it| it.name().to_owned())
                .filter(|it| !bound.contains(it))
                .map(|it| (it.clone(), it))
                .collect(),
        )
    };
    let added =
        widgets::drop_down(ui, &format!("Bind a key to {action}"), icons::PLUS, 36.0, free).1;
    let has_changed = removed.map(|place| bound.remove(place)).is_some() || added.is_some();
    bound.extend(added);
    has_changed.then_some(bound)
}

fn actions(ui: &mut Ui, own: &mut DocumentMut) {
    let (usual, listed) = (Actions::new(&Bindings::new()), keys(own, &["actions"]));
    let added = widgets::committed_line(ui, "", "Add an action, such as kick", f32::INFINITY);
    if let Some(name) =
        added.filter(|it| !it.is_empty() && !listed.contains(it) && usual.keys(it).is_err())
    {
        set(own, &["actions"], &name, Some(Array::new().into()));
    }
    let own_only = listed.iter().map(String::as_str).filter(|name| usual.keys(name).is_err());
    for name in own_only.chain(usual.names()) {
        let given = find(own, &["actions", name]).and_then(Item::as_array);
        let bound = match given {
            Some(given) => given.iter().filter_map(|it| Some(it.as_str()?.to_owned())).collect(),
            None => usual
                .keys(name)
                .unwrap_or_default()
                .iter()
                .map(|key| key.name().to_owned())
                .collect(),
        };
        let is_given = given.is_some();
        ui.horizontal_wrapped(|ui| {
            ui.weak(name);
            ui.add_space((ui.min_rect().left() + 110.0 - ui.cursor().left()).max(0.0));
            if let Some(bound) = bound_keys(ui, name, bound) {
                set(own, &["actions"], name, Some(Array::from_iter(bound).into()));
            }
            let (icon, verb) = if usual.keys(name).is_ok() {
                (icons::ARROW_COUNTER_CLOCKWISE, "Reset")
            } else {
                (icons::TRASH, "Remove")
            };
            if is_given && widgets::tool(ui, icon, &format!("{verb} {name}"), false).clicked() {
                set(own, &["actions"], name, None);
            }
        });
    }
}

impl PaneUi for ProjectPane {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(640.0_f32.min(ui.available_width()));
            self.form(ui, workspace);
        });
    }
}

impl ProjectPane {
    fn form(&self, ui: &mut Ui, workspace: &mut Workspace) {
        let project = workspace.assets.project().clone();
        let text = match workspace.documents.texts.load(&project, Project::FILE, None) {
            Ok(document) => document.content().clone(),
            Err(error) => return drop(widgets::problem(ui, error)),
        };
        ui.horizontal(|ui| {
            if widgets::button(ui, icons::CODE, "As text").clicked() {
                workspace.open(Project::FILE);
            }
            ui.weak("Changes count once saved.");
        });
        if let Err(error) = Project::check_settings(&text) {
            widgets::problem(ui, error);
        }
        let Ok(mut own) = text.parse::<DocumentMut>() else { return };
        let before = own.to_string();
        settings(ui, &mut own, &workspace.files);
        ui.separator();
        ui.strong("Input actions");
        actions(ui, &mut own);
        let after = own.to_string();
        if after == before {
            return;
        }
        // Settings that cannot be read would keep the project from opening.
        if let (Err(error), Ok(())) =
            (Project::check_settings(&after), Project::check_settings(&text))
        {
            workspace.log.fail(error);
        } else {
            workspace.attempt(|it| it.show_file(Project::FILE, true));
            if let Some(document) = workspace.documents.texts.current_mut() {
                document.push("Project settings", after, widgets::gesture(ui.ctx()));
            }
            workspace.focus_on(PANE.id);
        }
    }
}
