//! Breakpoints and watches, and what the editor does when a game stops.

use std::path::PathBuf;

use riposte_documents::{OpenProject, memory};
use riposte_game::{Breakpoint, Reason, Scope, Stop, VariablePath};
use riposte_script::Scripts;
use riposte_world::{Error, Result};
use serde::{Deserialize, Serialize};

use super::{Errand, Workspace};

/// It is remembered for each project.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Debugging {
    pub(crate) breakpoints: Vec<Breakpoint>,
    pub(crate) watches: Vec<String>,
    /// The frame of the stop that is on show.
    #[serde(skip)]
    pub(crate) frame: usize,
}

impl Debugging {
    pub(super) fn file(project: &OpenProject) -> PathBuf {
        project.home.of_project(project.assets.project()).join("debugging.json")
    }

    pub(super) fn remember(&self, project: &OpenProject) -> Result<()> {
        let file = Self::file(project);
        let is_empty = self.breakpoints.is_empty() && self.watches.is_empty();
        if is_empty && !file.exists() { Ok(()) } else { memory::write(&file, self) }
    }

    /// Takes away the breakpoint on a line, or else sets one on the first line with code from there on.
    pub(crate) fn toggle(&mut self, file: &str, text: &str, line: usize) {
        let count = self.breakpoints.len();
        self.breakpoints.retain(|it| it.file != file || it.line != line);
        if self.breakpoints.len() == count {
            self.breakpoint_near(file, text, line);
        }
    }

    /// The one on a line or on the next with code, which is set if need be.
    pub(crate) fn breakpoint_near(
        &mut self,
        file: &str,
        text: &str,
        line: usize,
    ) -> &mut Breakpoint {
        let at =
            |all: &[Breakpoint], line| all.iter().position(|it| it.file == file && it.line == line);
        let with_code = || Scripts::lines_with_code(file, text).ok()?.range(line..).next().copied();
        let line =
            if at(&self.breakpoints, line).is_some() { line } else { with_code().unwrap_or(line) };
        match at(&self.breakpoints, line) {
            Some(place) => &mut self.breakpoints[place],
            None => self.breakpoints.push_mut(Breakpoint::new(file, line)),
        }
    }

    /// Keeps a file's breakpoints on their lines, as others come and go above them.
    pub(crate) fn follow_edit(&mut self, file: &str, old: &str, new: &str) {
        let [before, after] = [old, new].map(|text| Vec::from_iter(text.split('\n')));
        let shared_end =
            before.iter().rev().zip(after.iter().rev()).take_while(|(a, b)| a == b).count();
        let shared_start = before.iter().zip(&after).take_while(|(a, b)| a == b).count();
        for breakpoint in
            self.breakpoints.iter_mut().filter(|it| it.file == file && it.line > shared_start)
        {
            breakpoint.line = if breakpoint.line + shared_end > before.len() {
                (breakpoint.line + after.len()).saturating_sub(before.len())
            } else {
                breakpoint.line.min(after.len() - shared_end)
            }
            .max(1);
        }
        self.breakpoints.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        self.breakpoints.dedup_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
    }
}

/// Why a game has stopped, for the user.
pub(crate) fn describe_stop(Stop { tick, reason, .. }: &Stop) -> String {
    match reason {
        Reason::Breakpoint => format!("Tick {tick}: at a breakpoint."),
        Reason::BrokenCondition(error) => {
            format!("Tick {tick}: the breakpoint's condition fails: {}", error.cause())
        }
        Reason::Step => format!("Tick {tick}"),
        Reason::Error(error) => format!("Tick {tick}: {}", error.cause()),
        Reason::Change(text) => format!("Tick {tick}. {text}"),
    }
}

impl Workspace {
    pub(crate) fn stop_of_game(&self) -> Option<&Stop> {
        self.play.as_ref()?.debugger.stop()
    }

    /// Shows one of the stop's frames, with its line.
    pub(crate) fn choose_frame(&mut self, frame: usize) {
        self.debugging.frame = frame;
        let place = self.stop_of_game().and_then(|stop| stop.frames.get(frame)?.place.clone());
        if let Some((file, line)) =
            place.filter(|(file, _)| self.assets.project().find(file).is_ok())
        {
            self.open_line(&file, line);
            // A player's keys may still be down, and must not be typed into the script.
            self.errand = Some(Errand::ShowLine(line));
        }
    }

    pub(super) fn follow_debugger(&mut self) {
        let Some(session) = &mut self.play else { return };
        session.debugger.set_breakpoints(&self.debugging.breakpoints);
        if session.take_new_stop() {
            let answer =
                session.debugger.stop().filter(|stop| matches!(stop.reason, Reason::Change(_)));
            answer.into_iter().for_each(|stop| self.open.log.say(describe_stop(stop)));
            self.choose_frame(0);
        }
    }

    /// The results of Lua in the frame that is on show, as text.
    pub(crate) fn evaluate_in_frame(&mut self, code: &str) -> Result<String> {
        let session = self.play.as_mut().ok_or_else(|| Error::new("no game is running"))?;
        let results =
            session.variables(&Scope::Expression(self.debugging.frame, code.into()).into());
        let results = results.as_ref().as_ref().map_err(Error::clone)?;
        Ok(Vec::from_iter(results.iter().map(|it| it.value.as_str())).join(", "))
    }

    /// Gives a variable's label the menu that finds what last changed it.
    pub(crate) fn offer_writer(&mut self, label: &egui::Response, path: &VariablePath) {
        if let Some(session) = self.play.as_mut().filter(|_| path.is_lasting()) {
            label.interact(egui::Sense::CLICK).context_menu(|ui| {
                if ui.button("Who changed this?").clicked() {
                    session.find_write(path);
                }
            });
        }
    }
}
