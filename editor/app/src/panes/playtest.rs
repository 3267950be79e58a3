//! Has bots play the project on other threads, and lists what they find.

use std::{
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
};

use egui::{Context, DragValue, ProgressBar, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use riposte_assets::Assets;
use riposte_documents::documents::Open;
use riposte_tools::playtest::{Kind, Outcome, Progress, Settings, USUAL_TICKS, playtest};
use riposte_world::{Error, Result};

use crate::{
    theme, widgets,
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<PlaytestPane>(Pane("Playtest"), icons::ROBOT, Region::Bottom);

pub(crate) struct PlaytestPane {
    ticks: u64,
    seed: u32,
    starts_here: bool,
    job: Option<JoinHandle<Result<Outcome>>>,
    /// Dropping it ends the search.
    progress: Option<Arc<Mutex<Progress>>>,
}

impl Default for PlaytestPane {
    fn default() -> Self {
        Self { ticks: USUAL_TICKS, seed: 0, starts_here: true, job: None, progress: None }
    }
}

impl PlaytestPane {
    /// The bots read the files on disk, so all is saved first.
    fn start(&mut self, context: Context, workspace: &mut Workspace) {
        if !workspace.save_where(|_| true) {
            return;
        }
        let scene = workspace
            .documents
            .scenes
            .current()
            .filter(|_| self.starts_here)
            .map(|it| it.path().to_owned());
        let settings = Settings {
            scene,
            seed: self.seed.into(),
            ticks: self.ticks,
            jobs: None,
            is_random: false,
            ray: None,
        };
        let (assets, shared) = (
            Assets::new(workspace.assets.project().clone()),
            Arc::downgrade(self.progress.insert(Arc::default())),
        );
        self.job = Some(thread::spawn(move || {
            playtest(&assets, &settings, |progress| {
                context.request_repaint();
                shared
                    .upgrade()
                    .is_some_and(|shared| shared.lock().map(|mut shown| *shown = progress).is_ok())
            })
        }));
    }

    fn controls(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if self.job.is_some() {
            if widgets::button(ui, icons::STOP, "Stop the bots").clicked() {
                self.progress = None;
            }
            let progress = self.progress.as_ref().and_then(|it| it.lock().ok().map(|it| *it));
            let (share, text) = progress.filter(|it| it.ticks < self.ticks).map_or(
                (1.0, "Writing replays…".into()),
                |it| {
                    (
                        it.ticks as f32 / self.ticks as f32,
                        format!("Places: {}. Errors and falls: {}", it.places, it.faults),
                    )
                },
            );
            ui.add(ProgressBar::new(share).text(text));
            return ui.ctx().request_repaint_after_secs(0.25);
        }
        if widgets::button(ui, icons::PLAY, "Save and playtest").clicked() {
            self.start(ui.ctx().clone(), workspace);
        }
        widgets::label_of(
            ui.add(
                DragValue::new(&mut self.ticks)
                    .range(1000..=1_000_000_000)
                    .speed(1000)
                    .suffix(" ticks"),
            ),
            "Ticks",
        );
        widgets::label_of(ui.add(DragValue::new(&mut self.seed).prefix("Seed ")), "Seed");
        ui.checkbox(&mut self.starts_here, "Start in the open scene");
        if workspace.playtest.is_some()
            && widgets::button(ui, icons::BROOM, "Clear the map").clicked()
        {
            workspace.playtest = None;
        }
    }
}

impl PaneUi for PlaytestPane {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if let Some(job) = self.job.take_if(|job| job.is_finished()) {
            let outcome = job.join().unwrap_or_else(|_| Err(Error::new("the playtest has failed")));
            workspace.playtest = workspace.log.check(outcome).map(Into::into);
        }
        ui.horizontal(|ui| self.controls(ui, workspace));
        let Some(outcome) = workspace.playtest.clone() else {
            return widgets::hint(
                ui,
                "Bots play the game, and report errors, falls, traps and what they never reach.",
            );
        };
        ui.weak(format!(
            "Findings: {}, in {} places. Click one to open it in the debugger.",
            outcome.findings.len(),
            outcome.progress.places
        ));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (number, finding) in (1..).zip(&outcome.findings) {
                let color =
                    if finding.kind == Kind::Unreached { theme::ACCENT } else { theme::ERROR };
                let text = RichText::new(format!(
                    "{number}. {}: {}",
                    widgets::readable(finding.kind.name()),
                    finding.message
                ));
                let row = ui.add(egui::Button::selectable(false, text.color(color)).truncate());
                if widgets::named(row, &format!("Finding {number}"))
                    .on_hover_text(format!("At {:.1} in {}", finding.position, finding.scene))
                    .clicked()
                {
                    workspace.attempt(|it| it.play_replay(finding.replay.clone()));
                }
            }
        });
    }
}
