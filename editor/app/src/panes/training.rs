//! Runs `riposte train`, and plots how often the learner beats each opponent.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex},
    thread,
    time::SystemTime,
};

use egui::{DragValue, ProgressBar, Ui};
use egui_phosphor::regular as icons;
use egui_plot::{Corner, Legend, Line, Plot};
use riposte_world::{Error, Result, files};
use serde::Deserialize;

use crate::{
    widgets,
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<TrainingPane>(Pane("Training"), icons::GRADUATION_CAP, Region::Bottom);

/// A line of a run's `progress.jsonl`.
#[derive(Deserialize)]
struct Progress {
    steps: u64,
    total: u64,
    wins: BTreeMap<String, f64>,
}

/// Dropping it stops the trainer, which goes on from its last checkpoint next time.
struct Trainer(Child);

impl Drop for Trainer {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

pub(crate) struct TrainingPane {
    name: String,
    role: String,
    opponents: String,
    /// With 0, the project's settings decide.
    steps: u64,
    trainer: Option<Trainer>,
    /// The last thing that the trainer has said.
    news: Arc<Mutex<String>>,
    has_failed: bool,
    progress: Vec<Progress>,
    /// Of the file that the progress was read from.
    stamp: Option<(u64, SystemTime)>,
}

impl Default for TrainingPane {
    fn default() -> Self {
        Self {
            name: "boss".into(),
            role: "attacker".into(),
            opponents: "league".into(),
            steps: 0,
            trainer: None,
            news: Arc::default(),
            has_failed: false,
            progress: Vec::new(),
            stamp: None,
        }
    }
}

impl TrainingPane {
    fn start(&mut self, project: &Path) -> Result<()> {
        let cannot = |error| Error::new(format!("cannot start the trainer: {error}"));
        let (output, input) = std::io::pipe().map_err(cannot)?;
        let mut command = Command::new(std::env::current_exe().map_err(cannot)?);
        command.arg("train").arg(project).args(["--role", &self.role]);
        command.args([
            format!("--name={}", self.name.trim()),
            format!("--against={}", self.opponents),
        ]);
        command.args((self.steps > 0).then(|| format!("--steps={}", self.steps)));
        command.stdin(Stdio::null()).stdout(input.try_clone().map_err(cannot)?).stderr(input);
        self.trainer = Some(Trainer(command.spawn().map_err(cannot)?));
        (self.news, self.has_failed) = (Arc::default(), false);
        let news = self.news.clone();
        thread::spawn(move || {
            // A progress bar's lines begin with a carriage return.
            let lines = BufReader::new(output).lines().map_while(std::io::Result::ok);
            for line in lines.filter(|line| !line.trim().is_empty() && !line.contains('\r')) {
                if let Ok(mut news) = news.lock() {
                    *news = line;
                }
            }
        });
        Ok(())
    }

    fn read_progress(&mut self, workspace: &Workspace) {
        let path = format!("training/{}/progress.jsonl", self.name.trim());
        let path = workspace.assets.project().resolve(&path).unwrap_or_default();
        let stamp = path.metadata().and_then(|it| Ok((it.len(), it.modified()?))).ok();
        if std::mem::replace(&mut self.stamp, stamp) == stamp {
            return;
        }
        self.progress.clear();
        for line in files::read_text(&path).unwrap_or_default().lines() {
            let Ok(next) = serde_json::from_str::<Progress>(line) else { continue };
            // A run that goes on from a checkpoint does its last steps again.
            self.progress.truncate(self.progress.partition_point(|it| it.steps < next.steps));
            self.progress.push(next);
        }
    }

    fn settings(&mut self, ui: &mut Ui) {
        ui.weak("Policy");
        widgets::line(ui, &mut self.name, "Policy's name", 90.0);
        let roles = || ["attacker", "defender"].map(str::to_owned).into();
        self.role = widgets::pick(ui, "Role", &self.role, 90.0, roles).unwrap_or(self.role.clone());
        ui.weak("against");
        widgets::line(ui, &mut self.opponents, "Opponents", 150.0)
            .on_hover_text("Brains, with commas between them. `self` is its earlier versions, and `league` is those and the built-in trees.");
        let shown = |steps: f64, _| {
            if steps > 0.0 { format!("{steps} steps") } else { "Usual steps".into() }
        };
        widgets::label_of(
            ui.add(DragValue::new(&mut self.steps).speed(10_000).custom_formatter(shown)),
            "Steps",
        );
    }

    fn toolbar(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.add_enabled_ui(self.trainer.is_none(), |ui| self.settings(ui));
        if self.trainer.is_none() {
            // The trainer reads the files on disk.
            if widgets::button(ui, icons::PLAY, "Save and train").clicked()
                && workspace.save_where(|_| true)
            {
                workspace.attempt(|it| self.start(it.assets.project().root()));
            }
            return;
        }
        if widgets::button(ui, icons::STOP, "Stop training").clicked() {
            self.trainer = None;
            self.news = Arc::new(Mutex::new(
                "Stopped. Training again goes on from the last checkpoint.".into(),
            ));
        }
        if let Some(Progress { steps, total, .. }) = self.progress.last() {
            ui.add(ProgressBar::new(*steps as f32 / (*total).max(1) as f32).show_percentage());
        } else {
            ui.spinner();
        }
        ui.ctx().request_repaint_after_secs(1.0);
    }

    fn plot(&self, ui: &mut Ui, last: &Progress) {
        let rates = Vec::from_iter(
            last.wins.iter().map(|(name, rate)| format!(" {name} {:.0}%", 100.0 * rate)),
        );
        ui.label(format!("After {} steps it beats{}", last.steps, rates.join(",")));
        let plot = Plot::new("Training").legend(Legend::default().position(Corner::RightBottom));
        let plot = plot.include_x(0.0).include_x(last.total as f64).include_y(0.0).include_y(100.0);
        plot.y_axis_label("% won").allow_scroll(false).allow_zoom(false).allow_drag(false).show(
            ui,
            |plot| {
                for name in last.wins.keys() {
                    let point = |it: &Progress| Some([it.steps as f64, 100.0 * it.wins.get(name)?]);
                    plot.line(
                        Line::new(name, Vec::from_iter(self.progress.iter().filter_map(point)))
                            .width(2.0),
                    );
                }
            },
        );
    }
}

impl PaneUi for TrainingPane {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if let Some(status) = self.trainer.as_mut().and_then(|it| it.0.try_wait().ok()?) {
            (self.trainer, self.has_failed) = (None, !status.success());
        }
        self.read_progress(workspace);
        ui.horizontal(|ui| self.toolbar(ui, workspace));
        let news = self.news.lock().map(|it| it.clone()).unwrap_or_default();
        if self.has_failed {
            widgets::problem(ui, news);
        } else if !news.is_empty() {
            ui.weak(news);
        }
        match self.progress.last() {
            Some(last) => self.plot(ui, last),
            None => widgets::hint(
                ui,
                "A policy learns to fight in duels. Its wins against each opponent are plotted here.",
            ),
        }
    }
}
