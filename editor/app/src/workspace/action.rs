//! A command, as a line of a menu, a button and a key.

use egui::{Context, Key, KeyboardShortcut, Modifiers, Ui};
use riposte_documents::history::Way;

use super::Workspace;
use crate::widgets;

pub(crate) const PLAIN: Modifiers = Modifiers::NONE;
pub(crate) const CTRL: Modifiers = Modifiers::COMMAND;
pub(crate) const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);

/// Where a command's keys work.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Everywhere,
    /// Also in the code pane's text, but in no other.
    Documents,
    /// In the viewport, the hierarchy and the inspector, unless text is being typed.
    Scene,
    /// In any pane but the code's, unless text is being typed. A tool is often taken up straight after a click in Assets.
    View,
}

#[derive(Clone, Copy)]
pub(crate) struct Action {
    pub(crate) icon: &'static str,
    pub(crate) label: &'static str,
    pub(crate) keys: &'static [(Modifiers, Key)],
    pub(crate) reach: Reach,
    pub(crate) is_possible: fn(&Workspace) -> bool,
    pub(crate) run: fn(&mut Workspace),
}

pub(crate) const fn action(
    icon: &'static str,
    label: &'static str,
    run: fn(&mut Workspace),
) -> Action {
    Action { icon, label, keys: &[], reach: Reach::Everywhere, is_possible: |_| true, run }
}

impl Action {
    pub(crate) const fn keys(self, keys: &'static [(Modifiers, Key)]) -> Self {
        Self { keys, ..self }
    }

    pub(crate) const fn when(self, is_possible: fn(&Workspace) -> bool) -> Self {
        Self { is_possible, ..self }
    }

    pub(crate) const fn reaching(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }

    pub(crate) const fn on_scene(self) -> Self {
        self.reaching(Reach::Scene).when(|it| it.is_editing() && it.scene().is_some())
    }

    pub(crate) const fn on_selection(self) -> Self {
        self.reaching(Reach::Scene).when(|it| it.is_editing() && it.selection.primary().is_some())
    }

    pub(crate) const fn on_camera(self) -> Self {
        self.reaching(Reach::View).when(Workspace::is_inspectable)
    }

    pub(crate) fn shortcut(&self, context: &Context) -> String {
        let format =
            |&(modifiers, key)| context.format_shortcut(&KeyboardShortcut::new(modifiers, key));
        self.keys.first().map(format).unwrap_or_default()
    }

    /// As a line of a menu.
    pub(crate) fn item(&self, ui: &mut Ui, workspace: &mut Workspace) {
        let step = [("Undo", Way::Back), ("Redo", Way::Forth)]
            .into_iter()
            .find(|(it, _)| *it == self.label);
        let label = format!(
            "{} {}",
            self.label,
            step.and_then(|(_, way)| workspace.step_label(way)).unwrap_or_default()
        );
        let button = egui::Button::new((self.icon, label)).shortcut_text(self.shortcut(ui.ctx()));
        if widgets::named(ui.add_enabled((self.is_possible)(workspace), button), self.label)
            .clicked()
        {
            (self.run)(workspace);
            ui.close();
        }
    }

    /// As an icon in a toolbar.
    pub(crate) fn tool(&self, ui: &mut Ui, workspace: &mut Workspace, is_on: bool) {
        let tool = ui
            .add_enabled_ui((self.is_possible)(workspace), |ui| {
                widgets::tool(ui, self.icon, self.label, is_on)
            })
            .inner;
        if tool.on_hover_text(self.shortcut(ui.ctx())).clicked() {
            (self.run)(workspace);
        }
    }
}
