//! Scripts and other text, with highlighting and errors in place.

mod completion;
mod debugger;
mod finder;
mod gutter;
mod highlight;
mod typing;

use std::sync::Arc;

use egui::{
    Align, Align2, Color32, Galley, Id, Layout, Pos2, Rect, ScrollArea, TextBuffer, TextEdit, Ui,
    pos2, text::CCursor, vec2,
};
use egui_phosphor::regular as icons;
use riposte_assets::{Assets, DataFile, has_extension};
use riposte_combat::{Balance, WeaponSheet};
use riposte_dialogue::Character;
use riposte_documents::{
    Gesture,
    documents::{Open, UndoTarget},
};
use riposte_kinds::FileKind;
use riposte_script::Scripts;
use riposte_world::{Error, json};

use crate::{
    tab_bar, theme, widgets,
    workspace::{Errand, Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind = PaneKind::of::<CodePane>(Pane::CODE, icons::CODE, Region::Middle)
    .editing(UndoTarget::Text, &[]);

/// A pause in typing of this many seconds starts a new undo step.
const PAUSE: f64 = 0.8;
/// In bytes. The whole text is laid out for each change.
const LONGEST: usize = 1 << 20;
const GUTTER: f32 = 54.0;

#[derive(Default)]
pub(crate) struct CodePane {
    debugger: debugger::DebuggerPanel,
    finder: finder::Finder,
    completion: completion::Completion,
    /// The path and the text that were last on show, and what was wrong with that text.
    shown: (String, String),
    syntax_error: Option<Error>,
    last_typed: f64,
    /// Of the cursor, from 1.
    line: usize,
}

fn check(assets: &Assets, path: &str, text: &str) -> Option<Error> {
    match FileKind::of(path) {
        kind if kind == FileKind::Card || path == Character::RULES_FILE => {
            Character::from_text(assets, path, text)
                .err()
                .filter(|it| it.file() == Some(path.as_ref()))
        }
        FileKind::Script => Scripts::check_syntax(path, text).err(),
        FileKind::Story => riposte_dialogue::Ink::compile(assets, path, text)
            .err()
            .filter(|it| it.file() == Some(path.as_ref())),
        FileKind::Catalog => riposte_ui::Catalog::parse(text).err(),
        _ if path == Balance::FILE => Balance::parse(text).err(),
        _ if path == WeaponSheet::FILE => WeaponSheet::parse(text).err(),
        _ => has_extension(path, "json").then(|| json::parse::<serde_json::Value>(text).err())?,
    }
}

fn paint_margins(ui: &Ui, galley: &Galley, origin: egui::Pos2, errors: &[Error]) {
    let (painter, sight) = (ui.painter(), ui.clip_rect());
    for (row, line) in galley
        .rows
        .iter()
        .map(|it| it.rect().translate(origin.to_vec2()))
        .zip(1..)
        .filter(|it| sight.y_range().intersects(it.0.y_range()))
    {
        let error =
            errors.iter().find(|it| it.line().map(|it| it.min(galley.rows.len())) == Some(line));
        let color = if error.is_some() { theme::ERROR } else { theme::FAINT };
        painter.text(
            pos2(origin.x - 12.0, row.top()),
            Align2::RIGHT_TOP,
            line,
            highlight::FONT,
            color,
        );
        if let Some(error) = error {
            painter.rect_filled(
                Rect::from_x_y_ranges(sight.x_range(), row.y_range()),
                0.0,
                Color32::from_rgba_unmultiplied(255, 80, 70, 30),
            );
            painter.text(
                row.right_top() + vec2(24.0, 0.0),
                Align2::LEFT_TOP,
                error.cause().lines().next().unwrap_or_default(),
                highlight::FONT,
                theme::ERROR,
            );
        }
    }
}

impl CodePane {
    /// Returns where the text has been changed from outside, as by Undo.
    fn follow(&mut self, workspace: &mut Workspace, path: &str, text: &str) -> Option<usize> {
        if (path, text) == (&self.shown.0, &self.shown.1) {
            return None;
        }
        let (old_path, old) = std::mem::replace(&mut self.shown, (path.into(), text.into()));
        self.syntax_error = check(&workspace.assets, path, text);
        if old_path == path {
            workspace.debugging.follow_edit(path, &old, text);
        }
        (old_path == path).then(|| typing::end_of_change(&old, text))
    }

    /// Edits an open text, which becomes the current one as it is typed in.
    pub(super) fn show_text(&mut self, ui: &mut Ui, workspace: &mut Workspace, path: &str) {
        let Some(document) = workspace.documents.texts.get(path) else { return };
        if document.content().len() > LONGEST {
            ui.weak("This file is over 1 MiB, which is too long to edit here.");
            if widgets::button(ui, icons::ARROW_SQUARE_OUT, "Open in an outside editor").clicked() {
                workspace.attempt(|it| it.open_outside(path, 1));
            }
            return;
        }
        let (mut text, is_saved) = (document.content().clone(), document.is_saved());
        let mut target = self.follow(workspace, path, &text).map(|place| place..place);
        // What a game has reported is about the file on disk.
        let reported =
            workspace.log.errors().filter(|it| is_saved && it.file() == Some(path.as_ref()));
        let errors: Vec<_> = self.syntax_error.iter().chain(reported).cloned().collect();
        let (id, mut line) = (ui.id().with(path), None);
        let mut in_view = None;
        let is_looping = workspace.play.as_ref().is_some_and(|it| it.looping.is_some());
        if workspace.focus == Pane::CODE {
            match workspace.errand.take_if(|it| {
                matches!(it, Errand::Find | Errand::GoToLine(_) | Errand::ShowLine(_))
            }) {
                Some(Errand::GoToLine(wanted)) => line = Some(wanted),
                // In a loop, each save can bring a stop, and the user goes on typing.
                Some(Errand::ShowLine(shown))
                    if is_looping && ui.memory(|memory| memory.has_focus(id)) =>
                {
                    in_view = Some(typing::start_of_line(&text, shown))
                }
                Some(Errand::ShowLine(shown)) => {
                    target = Some(typing::start_of_line(&text, shown)).map(|place| place..place)
                }
                Some(_) => self.finder.open(),
                None => {}
            }
        }
        egui::Panel::bottom(ui.id().with("status"))
            .frame(egui::Frame::new())
            .show_separator_line(false)
            .show(ui, |ui| line = self.status(ui, workspace, path, errors.first()).or(line));
        target = self.finder.show(ui, &mut text, id).or(target);
        target = line
            .map(|line| typing::start_of_line(&text, line))
            .map(|place| place..place)
            .or(target);
        if let Some(range) = target.clone() {
            let focused = ui.memory(|memory| memory.focused());
            widgets::select_text(ui.ctx(), id, range);
            if line.is_none() {
                ui.memory_mut(|memory| match focused {
                    Some(other) => memory.request_focus(other),
                    None => memory.surrender_focus(id),
                });
            }
        }
        if FileKind::of(path) == FileKind::Script {
            self.completion.take_keys(ui, id, &mut text);
        }
        typing::assist(ui, id, &mut text);
        let cursor =
            self.edit(ui, workspace, id, &mut text, &errors, target.map(|it| it.start).or(in_view));
        if FileKind::of(path) == FileKind::Script {
            self.completion.show(ui, id, &mut text, cursor, &workspace.registry);
        }

        let is_pressed =
            ui.input(|it| it.pointer.any_pressed()) && ui.rect_contains_pointer(ui.max_rect());
        if is_pressed || text != self.shown.1 {
            workspace.attempt(|it| it.show_file(path, true));
            workspace.focus_on(Pane::CODE);
        }
        if let Some(document) = workspace
            .open
            .documents
            .texts
            .current_mut()
            .filter(|it| it.path() == path && *it.content() != text)
        {
            let now = ui.input(|input| input.time);
            if now - std::mem::replace(&mut self.last_typed, now) > PAUSE
                || !ui.memory(|memory| memory.has_focus(id))
            {
                document.end_gesture();
            }
            document.push("Typing", text.clone(), Some(Gesture::of(id)));
            self.follow(workspace, path, &text);
        }
    }

    /// Returns a line to go to.
    fn status(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        path: &str,
        error: Option<&Error>,
    ) -> Option<usize> {
        let bar = ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if widgets::tool(ui, icons::ARROW_SQUARE_OUT, "Open in an outside editor", false)
                    .clicked()
                {
                    workspace.attempt(|it| it.open_outside(path, self.line.max(1)));
                }
                if widgets::tool(ui, icons::MAGNIFYING_GLASS, "Find and replace", false).clicked() {
                    self.finder.open();
                }
                ui.weak(format!("Line {}", self.line.max(1)));
                let message = egui::Label::new(
                    egui::RichText::new(error?.to_string().replace('\n', " ")).color(theme::ERROR),
                )
                .truncate();
                let message = ui
                    .with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(message.sense(egui::Sense::CLICK))
                    })
                    .inner;
                error?.line().filter(|_| message.clicked())
            })
        });
        bar.inner.inner
    }

    /// Returns the foot of the cursor.
    fn edit(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        id: Id,
        text: &mut String,
        errors: &[Error],
        sought: Option<usize>,
    ) -> Option<Pos2> {
        let (is_lua, room) =
            (FileKind::of(&self.shown.0) == FileKind::Script, ui.available_rect_before_wrap());
        let mut layout = |ui: &Ui, text: &dyn TextBuffer, _: f32| -> Arc<Galley> {
            ui.painter().layout_job(highlight::job(
                text.as_str(),
                is_lua,
                &self.finder.matches(text.as_str()),
            ))
        };
        ui.painter().rect_filled(room, 4.0, theme::WELL);
        let output =
            ScrollArea::both().id_salt(id).auto_shrink(false).animated(false).show(ui, |ui| {
                let frame = egui::Frame::new()
                    .inner_margin(egui::Margin { left: GUTTER as i8, ..egui::Margin::same(6) });
                let field = TextEdit::multiline(text)
                    .id(id)
                    .code_editor()
                    .frame(frame)
                    .layouter(&mut layout);
                let output = field
                    .desired_width(f32::INFINITY)
                    .min_size(room.size() - vec2(0.0, 2.0))
                    .show(ui);
                paint_margins(ui, &output.galley, output.galley_pos, errors);
                if is_lua {
                    gutter::show(ui, &output.galley, output.galley_pos, &self.shown.0, workspace);
                }
                if let Some(place) = sought {
                    let cursor = output
                        .galley
                        .pos_from_cursor(CCursor::new(place))
                        .translate(output.galley_pos.to_vec2());
                    ui.scroll_to_rect(cursor.expand2(vec2(GUTTER + 20.0, 60.0)), None);
                }
                output
            });
        ui.ctx().accesskit_node_builder(id, |node| node.set_label("Code"));
        let cursor = output.inner.cursor_range?.primary;
        self.line = text.chars().take(cursor.index.0).filter(|it| *it == '\n').count() + 1;
        Some(
            output.inner.galley.pos_from_cursor(cursor).left_bottom()
                + output.inner.galley_pos.to_vec2(),
        )
    }
}

impl PaneUi for CodePane {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if workspace.play.is_some() {
            let frame =
                egui::Frame::new().inner_margin(egui::Margin { left: 6, ..Default::default() });
            let panel = egui::Panel::right("debugger").default_size(340.0).frame(frame);
            panel.show(ui, |ui| self.debugger.show(ui, workspace));
        }
        if let Some(path) = tab_bar::show(ui, workspace, |it| &it.texts) {
            workspace.attempt(|it| it.show_file(&path, true));
        }
        match workspace.documents.texts.current().map(|it| it.path().to_owned()) {
            Some(path) => self.show_text(ui, workspace, &path),
            None => {
                widgets::hint(ui, "Double-click a script in Assets, or choose File > New script.")
            }
        }
    }
}
