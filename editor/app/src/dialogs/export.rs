//! Asks where to export the game, and does that on another thread.

use egui::Ui;
use riposte_tools::pack::{Args, file_name_for, pack};

use super::answers;
use crate::{picker::typed_path, widgets, workspace::Workspace};

impl Workspace {
    pub(crate) fn ask_to_export(&mut self) {
        let usual = || format!("export/{}", file_name_for(self.assets.project()));
        let mut folder = self.memory.export_folder.clone().unwrap_or_else(usual);
        self.ask("export", move |ui, it| show(ui, it, &mut folder));
    }

    fn export(&mut self, folder: &str) {
        self.memory.export_folder = Some(folder.into());
        if self.save_where(|_| true) {
            let project = self.assets.project().root().to_owned();
            let args =
                Args { output: project.join(typed_path(folder)), project, ..Args::default() };
            self.log.say("Exporting…".to_owned());
            self.jobs.push(std::thread::spawn(move || {
                let export = pack(&args)?;
                let (executable, archive) = (export.executable.display(), export.archive.display());
                let mut news = format!("Exported {executable} and {archive}");
                for path in &export.moved_aside {
                    news += &format!("\nIn the export's way, and moved to {}", path.display());
                }
                Ok(news)
            }));
        }
    }
}

fn show(ui: &mut Ui, workspace: &mut Workspace, folder: &mut String) {
    ui.heading("Export the game");
    ui.label(
        "This saves and checks the project, and then writes a folder and a .zip file beside it.",
    );
    let field = widgets::line(ui, folder, "Folder", f32::INFINITY);
    ui.weak("A path that is not absolute starts at the project's folder.");
    let is_confirmed = answers(ui, &["Save and export", "Cancel"]) == Some(0);
    if (is_confirmed || widgets::is_entered(&field)) && !folder.trim().is_empty() {
        ui.close();
        workspace.export(folder);
    }
}
