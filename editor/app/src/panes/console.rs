//! Messages, and a prompt for Lua.

use egui::{CursorIcon, Key, Label, RichText, ScrollArea, Sense, Ui};
use egui_phosphor::regular as icons;
use riposte_sim::Message;
use riposte_world::Error;

use crate::{
    theme, widgets,
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<Console>(Pane::CONSOLE, icons::TERMINAL, Region::Bottom);

/// More are shown on request.
const LINES_PER_PAGE: usize = 200;

#[derive(Default)]
pub(crate) struct Console {
    query: String,
    shows_only_problems: bool,
    earlier_pages: usize,
    code: String,
    history: Vec<String>,
    /// How far back in the history the prompt is.
    recalled: usize,
}

pub(crate) fn styled(message: &Message, text: String) -> RichText {
    RichText::new(text).color(match message {
        Message::Error(_) => theme::ERROR,
        Message::Warning(_) => theme::ACCENT,
        _ => theme::TEXT,
    })
}

/// Lists an error's callers, each as a link. Returns the place of one that has been clicked.
pub(super) fn trace_links(ui: &mut Ui, error: &Error) -> Option<Error> {
    let mut clicked = None;
    for frame in error.trace().iter().filter(|_| error.trace().len() > 1) {
        let text = RichText::new(format!("    {frame}")).monospace();
        match &frame.place {
            Some((file, line)) if ui.link(text.clone()).clicked() => {
                clicked = Some(Error::new("").in_file(&**file).at_line(*line))
            }
            Some(_) => {}
            None => drop(ui.label(text.weak())),
        }
    }
    clicked
}

impl Console {
    fn prompt(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.style_mut().override_text_style = Some(egui::TextStyle::Monospace);
        let hint = if workspace.is_editing() {
            "Lua, on a copy of the scene"
        } else if workspace.stop_of_game().is_some() {
            "Lua, where the game has stopped"
        } else {
            "Lua, in the running game"
        };
        let field = widgets::line(ui, &mut self.code, hint, f32::INFINITY);
        let [up, down] = [Key::ArrowUp, Key::ArrowDown]
            .map(|key| field.has_focus() && ui.input(|input| input.key_pressed(key)));
        if up || down {
            self.recalled = (self.recalled + usize::from(up))
                .saturating_sub(usize::from(down))
                .min(self.history.len());
            self.code =
                self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
            widgets::select_text(
                ui.ctx(),
                field.id,
                self.code.chars().count()..self.code.chars().count(),
            );
        }
        if widgets::is_entered(&field) && !self.code.trim().is_empty() {
            workspace.attempt(|it| it.evaluate(&self.code));
            self.history.push(std::mem::take(&mut self.code));
            self.recalled = 0;
            field.request_focus();
        }
    }
}

impl PaneUi for Console {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.horizontal(|ui| {
            if widgets::tool(ui, icons::BROOM, "Clear", false).clicked() {
                workspace.log.clear();
                self.earlier_pages = 0;
            }
            widgets::toggle(
                ui,
                icons::WARNING_CIRCLE,
                "Only problems",
                &mut self.shows_only_problems,
            );
            widgets::line(ui, &mut self.query, "Search messages", 240.0);
        });
        egui::Panel::bottom("prompt")
            .frame(egui::Frame::new().inner_margin(2))
            .show_separator_line(false)
            .show(ui, |ui| self.prompt(ui, workspace));
        let (matches, most, mut clicked) =
            (widgets::matcher(&self.query), LINES_PER_PAGE * (self.earlier_pages + 1), None);
        let wanted = workspace
            .log
            .lines
            .iter()
            .rev()
            .filter(|(it, _)| !(self.shows_only_problems && matches!(it, Message::Print(_))));
        let lines: Vec<_> = wanted
            .map(|(it, count)| (it, it.to_string(), *count))
            .filter(|it| matches(&it.1))
            .take(most)
            .collect();
        ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
            self.earlier_pages +=
                usize::from(lines.len() == most && ui.button("Show earlier messages").clicked());
            for (message, text, count) in lines.into_iter().rev() {
                let text = if let Message::Error(error) = message {
                    format!("error: {error}")
                } else {
                    text
                };
                let text = if count > 1 { format!("{text} (×{count})") } else { text };
                let label = Label::new(styled(message, text).monospace());
                match message {
                    Message::Error(error) | Message::Warning(error) if error.file().is_some() => {
                        let link = ui
                            .add(label.sense(Sense::click()))
                            .on_hover_cursor(CursorIcon::PointingHand);
                        clicked = link
                            .on_hover_text("Click to go there")
                            .clicked()
                            .then(|| error.clone())
                            .or(clicked.take());
                        clicked = trace_links(ui, error).or(clicked.take());
                    }
                    _ => drop(ui.add(label.selectable(true))),
                }
            }
        });
        clicked.into_iter().for_each(|error| workspace.open_place_of(&error));
    }
}
