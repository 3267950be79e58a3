//! Runs the project's Lua tests on another thread.

use std::sync::mpsc::{self, Receiver, TryRecvError};

use egui::{Context, CursorIcon, RichText, ScrollArea, Sense, Ui};
use egui_phosphor::regular as icons;
use riposte_assets::Assets;
use riposte_game::{Setup, TestOptions, TestOutcome, run_tests};

use crate::{
    dialogs::Purpose,
    theme, widgets,
    workspace::{Errand, Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<TestRunner>(Pane::TESTS, icons::FLASK, Region::Bottom);

#[derive(Default)]
pub(crate) struct TestRunner {
    filter: String,
    /// None before the first run.
    outcomes: Option<Vec<TestOutcome>>,
    running: Option<Receiver<TestOutcome>>,
}

impl TestRunner {
    /// Tests read the files on disk, so all is saved first.
    fn run(&mut self, context: Context, workspace: &mut Workspace) {
        if !workspace.save_where(|_| true) {
            return;
        }
        let ((sender, receiver), filter) = (mpsc::channel(), self.filter.clone());
        let assets = Assets::new(workspace.assets.project().clone());
        (self.outcomes, self.running) = (Some(Vec::new()), Some(receiver));
        std::thread::spawn(move || {
            run_tests(
                &assets,
                &Setup::default(),
                &TestOptions { filter, ..TestOptions::default() },
                |outcome| {
                    sender.send(outcome).ok();
                    context.request_repaint();
                },
            );
            drop(sender);
            context.request_repaint();
        });
    }

    fn collect(&mut self) {
        while let Some(next) = self.running.as_ref().map(Receiver::try_recv) {
            match next {
                Ok(outcome) => self.outcomes.get_or_insert_default().push(outcome),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.running = None,
            }
        }
    }
}

impl PaneUi for TestRunner {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.collect();
        ui.horizontal(|ui| {
            let is_asked = widgets::button(ui, icons::PLAY, "Save and run").clicked()
                | workspace.errand.take_if(|it| *it == Errand::RunTests).is_some();
            if widgets::button(ui, icons::PLUS, "New test…").clicked() {
                workspace.ask_name(Purpose::Test);
            }
            if (widgets::is_entered(&widgets::line(ui, &mut self.filter, "Only names with", 200.0))
                || is_asked)
                && self.running.is_none()
            {
                self.run(ui.ctx().clone(), workspace);
            }
            if let Some(outcomes) = &self.outcomes {
                let failed = outcomes.iter().filter(|it| it.failure.is_some()).count();
                let summary = format!(
                    "{} passed, {failed} failed{}",
                    outcomes.len() - failed,
                    if self.running.is_some() { ", running…" } else { "" }
                );
                ui.colored_label(if failed > 0 { theme::ERROR } else { theme::PLAYING }, summary);
            }
        });
        let mut outcomes = Vec::from_iter(self.outcomes.iter().flatten());
        if outcomes.is_empty() && self.running.is_none() {
            return widgets::hint(ui, "Tests go in scripts/, in files named *_test.lua.");
        }
        outcomes.sort_by_key(|it| it.failure.is_none());
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for TestOutcome { test, failure, output, replay, .. } in outcomes {
                let (file, name) = (&test.file, &test.name);
                ui.horizontal(|ui| {
                    if failure.is_some() {
                        ui.colored_label(theme::ERROR, icons::X_CIRCLE)
                    } else {
                        ui.colored_label(theme::PLAYING, icons::CHECK_CIRCLE)
                    };
                    ui.label(name);
                    if ui.link(RichText::new(file).weak()).clicked() {
                        workspace.open(file);
                    }
                    if !name.is_empty()
                        && widgets::tool(ui, icons::BUG, &format!("Debug {name}"), false).clicked()
                    {
                        workspace.attempt(|it| it.debug_test(test));
                    }
                    if let Some(replay) = replay
                        && ui.link("Go to the failure").clicked()
                    {
                        workspace.attempt(|it| it.play_replay(replay.clone()));
                    }
                });
                let Some(error) = failure else { continue };
                ui.indent((file, name, test.repeat), |ui| {
                    output.iter().for_each(|line| drop(ui.monospace(line)));
                    if widgets::problem(ui, error)
                        .interact(Sense::click())
                        .on_hover_cursor(CursorIcon::PointingHand)
                        .clicked()
                    {
                        workspace.open_place_of(error);
                    }
                    if let Some(place) = super::console::trace_links(ui, error) {
                        workspace.open_place_of(&place);
                    }
                });
            }
        });
    }
}
