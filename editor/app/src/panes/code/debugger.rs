//! The debugger's panel: steps, the stack, variables, watches and a prompt.

use egui::{
    CollapsingHeader, Id, Label, RichText, ScrollArea, Ui, collapsing_header::CollapsingState,
};
use egui_phosphor::regular as icons;
use riposte_documents::files::file_name;
use riposte_game::{Reason, Scope, Variable, VariablePath};
use riposte_world::Result;

use crate::{
    actions, theme, widgets,
    workspace::{Workspace, describe_stop},
};

/// How many of the prompt's answers stay on show.
const MOST_ANSWERS: usize = 3;

#[derive(Default)]
pub(super) struct DebuggerPanel {
    new_watch: String,
    code: String,
    answers: Vec<(String, Result<String>)>,
}

fn variable(ui: &mut Ui, workspace: &mut Workspace, name: &str, variable: &Variable, parent: Id) {
    let mut row = |ui: &mut Ui| {
        let label = ui.add(
            Label::new(RichText::new(name).monospace().color(theme::PREFAB)).selectable(false),
        );
        workspace.offer_writer(&widgets::named(label, &format!("Variable {name}")), &variable.path);
        ui.add(Label::new(RichText::new(&variable.value).monospace()).truncate());
    };
    let Some(parts) = &variable.parts else {
        ui.horizontal(|ui| {
            ui.add_space(ui.spacing().indent);
            row(ui)
        });
        return;
    };
    // By its names alone, so that it stays open from one stop to the next.
    let id = parent.with(name);
    CollapsingState::load_with_default_open(ui.ctx(), id, name == "self")
        .show_header(ui, row)
        .body(|ui| variables(ui, workspace, parts, id));
}

fn variables(ui: &mut Ui, workspace: &mut Workspace, path: &VariablePath, id: Id) {
    let Some(session) = &mut workspace.play else { return };
    match &*session.variables(path) {
        Ok(all) if all.is_empty() => drop(ui.weak("Nothing")),
        Ok(all) => all.iter().for_each(|it| variable(ui, workspace, &it.name, it, id)),
        Err(error) => drop(widgets::problem(ui, error)),
    }
}

fn stack(ui: &mut Ui, workspace: &mut Workspace) {
    let frames = workspace.stop_of_game().map(|stop| stop.frames.clone()).unwrap_or_default();
    for (place, frame) in frames.iter().enumerate() {
        let at = frame.place.as_ref().map(|(file, line)| format!("    {}:{line}", file_name(file)));
        let (icon, text) = (
            if frame.is_call { icons::FUNCTION } else { icons::CLOCK },
            frame.name.clone() + &at.unwrap_or_default(),
        );
        if widgets::row(ui, icon, &text, place == workspace.debugging.frame).clicked() {
            workspace.choose_frame(place);
        }
    }
}

fn breakpoints(ui: &mut Ui, workspace: &mut Workspace) {
    for breakpoint in workspace.debugging.breakpoints.clone() {
        let place = format!("{}:{}", file_name(&breakpoint.file), breakpoint.line);
        ui.horizontal(|ui| {
            if widgets::tool(ui, icons::X, &format!("Remove {place}"), false).clicked() {
                workspace.debugging.breakpoints.retain(|it| *it != breakpoint);
            }
            if ui.link(&place).clicked() {
                workspace.open_line(&breakpoint.file, breakpoint.line);
            }
            let limits = [breakpoint.entity.as_deref().unwrap_or_default(), &breakpoint.condition]
                .join("  ");
            ui.add(Label::new(RichText::new(limits).weak()).truncate());
        });
    }
}

impl DebuggerPanel {
    fn watches(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        for code in workspace.debugging.watches.clone() {
            let (frame, Some(session)) = (workspace.debugging.frame, &mut workspace.play) else {
                return;
            };
            // A watch that only names a field has that field's menu, even while it is nil.
            let [results, named] = [Scope::Expression, Scope::Named]
                .map(|scope| session.variables(&scope(frame, code.clone()).into()));
            let path = named.iter().flatten().next().map(|it| it.path.clone());
            ui.horizontal_top(|ui| {
                if widgets::tool(ui, icons::X, &format!("Remove {code}"), false).clicked() {
                    workspace.debugging.watches.retain(|it| *it != code);
                }
                ui.vertical(|ui| match results.as_ref().as_ref().map(|all| all.last()) {
                    Ok(Some(result)) => {
                        let mut result = result.clone();
                        result.path = path.unwrap_or(result.path);
                        variable(ui, workspace, &code, &result, Id::new("watches"))
                    }
                    Ok(None) => drop(ui.monospace(&code)),
                    Err(error) => drop(ui.add(
                        Label::new(RichText::new(format!("{code}: {error}")).weak()).truncate(),
                    )),
                });
            });
        }
        let field = widgets::line(ui, &mut self.new_watch, "Add a watch", f32::INFINITY);
        if widgets::is_entered(&field) && !self.new_watch.trim().is_empty() {
            let code = std::mem::take(&mut self.new_watch);
            workspace.debugging.watches.retain(|it| *it != code);
            workspace.debugging.watches.push(code);
        }
    }

    fn prompt(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.style_mut().override_text_style = Some(egui::TextStyle::Monospace);
        for (code, answer) in &self.answers {
            let (text, color) = match answer {
                Ok(text) => (text.clone(), theme::TEXT),
                Err(error) => (error.to_string(), theme::ERROR),
            };
            ui.add(Label::new(RichText::new(format!("{code} → {text}")).color(color)).truncate());
        }
        let field = widgets::line(ui, &mut self.code, "Lua, in this frame", f32::INFINITY);
        if widgets::is_entered(&field) && !self.code.trim().is_empty() {
            let answer = workspace.evaluate_in_frame(&self.code);
            self.answers.push((std::mem::take(&mut self.code), answer));
            self.answers.drain(..self.answers.len().saturating_sub(MOST_ANSWERS));
            field.request_focus();
        }
    }

    fn inspect(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        stack(ui, workspace);
        let scopes = workspace
            .play
            .as_ref()
            .map(|it| it.debugger.scopes(workspace.debugging.frame))
            .unwrap_or_default();
        for (title, scope) in scopes {
            let is_open = matches!(scope, Scope::Locals(_) | Scope::Upvalues(_));
            CollapsingHeader::new(title)
                .default_open(is_open)
                .show(ui, |ui| variables(ui, workspace, &scope.into(), Id::new(title)));
        }
        CollapsingHeader::new("Watches")
            .default_open(true)
            .show(ui, |ui| self.watches(ui, workspace));
    }

    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.horizontal(|ui| {
            actions::MOTIONS.iter().for_each(|action| action.tool(ui, workspace, false))
        });
        let Some(session) = &workspace.play else { return };
        let is_still = session.is_paused && !session.is_busy();
        let (status, color) = match (session.debugger.stop(), session.debugger.searched_tick()) {
            (Some(stop), _)
                if matches!(stop.reason, Reason::Error(_) | Reason::BrokenCondition(_)) =>
            {
                (describe_stop(stop), theme::ERROR)
            }
            (Some(stop), _) => (describe_stop(stop), theme::ACCENT),
            (None, Some(tick)) => {
                (format!("Going back, now at tick {tick}. F6 gives up."), theme::FAINT)
            }
            _ if is_still => (format!("Paused after tick {}", session.tick()), theme::ACCENT),
            _ => ("Running. Click beside a line to stop there.".into(), theme::FAINT),
        };
        ui.add(Label::new(RichText::new(status).color(color)).wrap());
        if is_still {
            let prompt = egui::Panel::bottom("frame's prompt")
                .frame(egui::Frame::new())
                .show_separator_line(false);
            prompt.show(ui, |ui| self.prompt(ui, workspace));
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.spacing_mut().interact_size.y = 16.0;
            if is_still {
                self.inspect(ui, workspace);
            }
            CollapsingHeader::new("Breakpoints")
                .default_open(true)
                .show(ui, |ui| breakpoints(ui, workspace));
        });
    }
}
