//! Has two brains fight on other threads, and plays any of their episodes in the viewport.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
        mpsc::{self, Receiver},
    },
    thread,
    time::Duration,
};

use egui::{DragValue, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use riposte_ai::Brain;
use riposte_assets::Assets;
use riposte_game::{Arena, Record, Verdict};
use riposte_tools::duel::{MOST_EPISODES, series::Series};
use riposte_world::{Result, TICK_SECONDS};

use crate::{
    theme, widgets,
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<DuelPane>(Pane("Duel"), icons::TROPHY, Region::Bottom);

pub(crate) struct DuelPane {
    brains: [String; 2],
    episodes: u32,
    seed: u32,
    /// With how many episodes have begun. Dropping that count stops the rest.
    running: Option<(Receiver<Result<Series>>, Arc<AtomicU32>)>,
    outcome: Option<Result<Series>>,
}

impl Default for DuelPane {
    fn default() -> Self {
        Self {
            brains: ["aggressive", "defensive"].map(str::to_owned),
            episodes: 100,
            seed: 0,
            running: None,
            outcome: None,
        }
    }
}

/// Returns whether it is to be watched.
fn show_episode(
    ui: &mut Ui,
    Record { seed, outcome, ticks, tallies: [tally, _], .. }: &Record,
) -> bool {
    let is_chosen = widgets::tool(ui, icons::EYE, &format!("Watch seed {seed}"), false).clicked();
    let (word, color) = match outcome {
        Verdict::Win => ("won  ", theme::PLAYING),
        Verdict::Loss => ("lost ", theme::ERROR),
        Verdict::Draw => ("drawn", theme::FAINT),
    };
    ui.monospace(format!("seed {seed:<5}"));
    ui.label(RichText::new(word).monospace().color(color));
    let seconds = *ticks as f32 * TICK_SECONDS;
    ui.monospace(format!(
        "{seconds:5.1} s   dealt {:3.0}   took {:3.0}   {:2} of {:2} attacks hit",
        tally.damage_dealt, tally.damage_taken, tally.hits, tally.attacks
    ));
    is_chosen
}

impl DuelPane {
    /// Duels read the files on disk, so all is saved first.
    fn start(&mut self, workspace: &mut Workspace) {
        if !workspace.save_where(|_| true) {
            return;
        }
        let (assets, (sender, receiver), begun) = (
            Assets::new(workspace.assets.project().clone()),
            mpsc::channel(),
            Arc::new(AtomicU32::new(0)),
        );
        let ([a, b], seed, episodes, counter) =
            (self.brains.clone(), self.seed.into(), self.episodes, Arc::downgrade(&begun));
        self.running = Some((receiver, begun));
        thread::spawn(move || {
            let goes_on =
                || counter.upgrade().map(|it| it.fetch_add(1, Ordering::Relaxed)).is_some();
            let play = || {
                Series::play(
                    &Arena::of(&assets)?,
                    [Brain::find(&assets, &a)?, Brain::find(&assets, &b)?],
                    seed,
                    episodes,
                    &goes_on,
                )
            };
            sender.send(play()).ok();
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        for (brain, side) in self.brains.iter_mut().zip(["A", "B"]) {
            ui.weak(side);
            let names = || {
                Brain::all(&workspace.assets).iter().filter_map(|it| Brain::name_of(it)).collect()
            };
            *brain = widgets::pick(ui, &format!("Brain {side}"), brain, 150.0, names)
                .unwrap_or(brain.clone());
        }
        widgets::label_of(
            ui.add(DragValue::new(&mut self.episodes).range(1..=MOST_EPISODES).suffix(" episodes")),
            "Episodes",
        );
        widgets::label_of(
            ui.add(DragValue::new(&mut self.seed).prefix("from seed ")),
            "First seed",
        );
        match &self.running {
            None if widgets::button(ui, icons::PLAY, "Save and fight").clicked() => {
                self.start(workspace)
            }
            Some(_) if widgets::button(ui, icons::STOP, "Call it off").clicked() => {
                self.running = None
            }
            Some((_, begun)) => {
                drop(ui.weak(format!("Episode {}…", begun.load(Ordering::Relaxed))))
            }
            None => {}
        }
    }
}

impl PaneUi for DuelPane {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if let Some(outcome) = self.running.as_ref().and_then(|it| it.0.try_recv().ok()) {
            (self.outcome, self.running) = (Some(outcome), None);
        }
        ui.horizontal(|ui| self.toolbar(ui, workspace));
        if self.running.is_some() {
            ui.ctx().request_repaint_after(Duration::from_millis(200));
        }
        let series = match &self.outcome {
            Some(Ok(series)) => series,
            Some(Err(error)) => return drop(widgets::problem(ui, error)),
            None => {
                return widgets::hint(
                    ui,
                    "Two brains fight with no window. Any episode can then be watched.",
                );
            }
        };
        ui.label(format!("{}: {}", series.names().join(" against "), series.summary()));
        let height = ui.spacing().interact_size.y;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            height,
            series.records.len(),
            |ui, shown| {
                for record in &series.records[shown] {
                    if ui.horizontal(|ui| show_episode(ui, record)).inner {
                        let brains = series.files.each_ref().map(String::as_str);
                        workspace.attempt(|it| {
                            it.watch(
                                Arena::of(&it.assets)?.staging(brains, record.seed),
                                record.ticks,
                            )
                        });
                    }
                }
            },
        );
    }
}
