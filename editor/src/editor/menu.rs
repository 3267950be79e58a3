//! The menu bar, and the shortcuts for the same actions.

use egui::{Button, Key, KeyboardShortcut, Modifiers, RichText, Ui};
use glam::Vec3;
use riposte_assets::{Shape, ShapeKind};
use riposte_physics::{Collider, ColliderShape};
use riposte_world::{Camera, Environment, PointLight, SceneEntity, Sun, Transform};

use super::{
    app::Editor,
    dialogs::{Leaving, NewFile},
    operations::new_id,
    theme,
};

#[derive(Clone, Copy, PartialEq)]
enum Action {
    NewScene,
    NewScript,
    Import,
    Save,
    Quit,
    Undo,
    Redo,
    Duplicate,
    Delete,
    Focus,
    Play,
}

/// Those with more modifiers come first, since egui lets a shortcut match with Shift held as well.
const SHORTCUTS: [(Action, Modifiers, Key); 10] = [
    (Action::Redo, Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z),
    (Action::Redo, Modifiers::COMMAND, Key::Y),
    (Action::Undo, Modifiers::COMMAND, Key::Z),
    (Action::Import, Modifiers::COMMAND, Key::I),
    (Action::Save, Modifiers::COMMAND, Key::S),
    (Action::Quit, Modifiers::COMMAND, Key::Q),
    (Action::Duplicate, Modifiers::COMMAND, Key::D),
    (Action::Delete, Modifiers::NONE, Key::Delete),
    (Action::Focus, Modifiers::NONE, Key::F),
    (Action::Play, Modifiers::NONE, Key::F5),
];

impl Action {
    fn is_possible(self, Editor { workspace, .. }: &Editor) -> bool {
        let [undo, redo] = workspace.document.labels();
        match self {
            Self::Play => true,
            _ if !workspace.is_editing() => matches!(self, Self::Save | Self::Quit),
            Self::Undo => undo.is_some(),
            Self::Redo => redo.is_some(),
            Self::Duplicate | Self::Delete | Self::Focus => workspace.selection().is_some(),
            _ => true,
        }
    }

    fn perform(self, Editor { workspace, viewport, dialogs, .. }: &mut Editor) {
        match (self, workspace.selected.clone()) {
            (Self::NewScene, _) => dialogs.name_file(NewFile::Scene),
            (Self::NewScript, _) => dialogs.name_file(NewFile::Script),
            (Self::Import, _) => dialogs.pick_models(),
            (Self::Save, _) => drop(workspace.save()),
            (Self::Quit, _) => dialogs.leave(Leaving::Quit),
            (Self::Undo, _) => workspace.document.undo(),
            (Self::Redo, _) => workspace.document.redo(),
            (Self::Duplicate, Some(id)) => workspace.duplicate(&id),
            (Self::Delete, Some(id)) => workspace.delete(&id),
            (Self::Focus, _) => viewport.focus(workspace),
            (Self::Play, _) => workspace.toggle_play(),
            (Self::Duplicate | Self::Delete, None) => {}
        }
    }
}

fn item(ui: &mut Ui, editor: &mut Editor, action: Action, label: &str) {
    let shortcut = SHORTCUTS.iter().find(|(known, ..)| *known == action);
    let keys = shortcut.map(|&(_, modifiers, key)| {
        ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key))
    });
    let button = keys.into_iter().fold(Button::new(label), Button::shortcut_text);
    if ui.add_enabled(action.is_possible(editor), button).clicked() {
        action.perform(editor);
    }
}

fn handle_shortcuts(ui: &Ui, editor: &mut Editor) {
    let is_typing = ui.ctx().egui_wants_keyboard_input();
    for (action, modifiers, key) in SHORTCUTS {
        let applies = action.is_possible(editor)
            && (!is_typing || matches!(action, Action::Save | Action::Play | Action::Quit));
        if applies
            && !editor.dialogs.is_open()
            && ui.input_mut(|input| input.consume_key(modifiers, key))
        {
            action.perform(editor);
        }
    }
}

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    handle_shortcuts(ui, editor);
    egui::MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| {
            item(ui, editor, Action::NewScene, "New scene…");
            item(ui, editor, Action::NewScript, "New script…");
            item(ui, editor, Action::Import, "Import model…");
            ui.separator();
            item(ui, editor, Action::Save, "Save");
            item(ui, editor, Action::Quit, "Quit");
        });
        ui.menu_button("Edit", |ui| {
            let [undo, redo] = editor
                .workspace
                .document
                .labels()
                .map(|label| label.unwrap_or_default().to_owned());
            item(ui, editor, Action::Undo, format!("Undo {undo}").trim_end());
            item(ui, editor, Action::Redo, format!("Redo {redo}").trim_end());
            ui.separator();
            item(ui, editor, Action::Duplicate, "Duplicate");
            item(ui, editor, Action::Delete, "Delete");
            item(ui, editor, Action::Focus, "Focus");
        });
        ui.add_enabled_ui(editor.workspace.is_editing(), |ui| {
            ui.menu_button("Add", |ui| add_menu(ui, editor));
            ui.separator();
            editor.viewport.gizmo.toolbar(ui);
        });
        ui.add_space((ui.max_rect().center().x - ui.cursor().left() - 30.0).max(0.0));
        let (label, color) = if editor.workspace.is_editing() {
            ("▶ Play", theme::PLAYING)
        } else {
            ("⏹ Stop", theme::ACCENT)
        };
        if ui.button(RichText::new(label).color(color).strong()).on_hover_text("F5").clicked() {
            Action::Play.perform(editor);
        }
    });
}

fn add_menu(ui: &mut Ui, Editor { workspace, viewport, .. }: &mut Editor) {
    let solid = |kind, fit| {
        let (mut shape, mut collider) = (Shape::default(), Collider::default());
        (shape.kind, collider.shape) = (kind, fit);
        move |entity: SceneEntity| entity.with(shape.clone()).with(collider.clone())
    };
    let mut offer = |name: &str, height: f32, equip: &dyn Fn(SceneEntity) -> SceneEntity| {
        if ui.button(name).clicked() {
            let place = Transform::at(viewport.middle(workspace) + Vec3::Y * height);
            let place = if name == "Sun" {
                place.looking_along(Vec3::new(-1.0, -2.0, -1.0))
            } else {
                place
            };
            workspace.add(equip(SceneEntity::new(new_id(), name).with(place)));
        }
    };
    offer("Empty", 0.0, &|entity| entity);
    offer("Box", 0.5, &solid(ShapeKind::Box, ColliderShape::Bounds));
    offer("Sphere", 0.5, &solid(ShapeKind::Sphere, ColliderShape::Sphere));
    offer("Cylinder", 0.5, &solid(ShapeKind::Cylinder, ColliderShape::Convex));
    offer("Plane", 0.01, &solid(ShapeKind::Plane, ColliderShape::Bounds));
    offer("Point light", 1.5, &|entity| entity.with(PointLight::default()));
    offer("Sun", 4.0, &|entity| entity.with(Sun::default()));
    offer("Camera", 1.7, &|entity| entity.with(Camera::default()));
    offer("Environment", 0.0, &|entity| entity.with(Environment::default()));
}
