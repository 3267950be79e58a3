//! What the window shows while no project is open.

use std::path::PathBuf;

use clap::ValueEnum;
use egui::{Atom, Button, RichText, Ui};
use egui_phosphor::regular as icons;
use riposte_assets::Project;
use riposte_documents::memory::{self, Home};
use riposte_tools::new::{Template, create};
use riposte_world::{Error, Result};

use crate::{
    picker::{Picker, typed_path},
    preferences::Preferences,
    theme, widgets,
};

const WIDTH: f32 = 560.0;

pub(super) struct StartScreen {
    pub(super) home: Home,
    recent: Vec<PathBuf>,
    /// Where new projects go, and the demo.
    pub(super) location: String,
    name: String,
    template: Template,
    picker: Option<Picker>,
    problem: Option<Error>,
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(18.0);
    ui.label(RichText::new(text).size(15.0).strong());
}

impl StartScreen {
    pub(super) fn new(home: Home) -> Self {
        let known = memory::read::<Preferences>(&home.preferences());
        let location =
            dirs::document_dir().or_else(dirs::home_dir).unwrap_or_default().join("Riposte");
        Self {
            problem: known.as_ref().err().cloned(),
            recent: known
                .unwrap_or_default()
                .recent
                .into_iter()
                .filter(|it| it.join(Project::FILE).exists())
                .collect(),
            location: location.to_string_lossy().into_owned(),
            name: "My game".into(),
            template: Template::ThirdPerson,
            picker: None,
            home,
        }
    }

    /// Returns the project once one has been opened.
    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Project> {
        let mut opened = None;
        egui::CentralPanel::default().show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.add_space((ui.available_height() * 0.1).min(100.0));
                ui.horizontal_top(|ui| {
                    ui.add_space(((ui.available_width() - WIDTH) / 2.0).max(0.0));
                    ui.vertical(|ui| opened = self.offer(ui));
                });
            });
        });
        if let Some(paths) = self.picker.as_mut().and_then(|it| it.show(ui.ctx())) {
            self.picker = None;
            opened = paths.first().map(|path| Project::open(path));
        }
        opened?.map_err(|error| self.problem = Some(error)).ok()
    }

    fn offer(&mut self, ui: &mut Ui) -> Option<Result<Project>> {
        ui.set_width(WIDTH);
        ui.label(
            RichText::new(format!("{} Riposte", icons::SWORD)).size(38.0).color(theme::ACCENT),
        );
        ui.weak("An engine for third-person action games");
        ui.add_space(18.0);
        let mut opened = None;
        ui.columns(2, |columns| {
            let card = |ui: &mut Ui, icon: &str, label: &str| {
                let text = RichText::new(format!("{icon}  {label}")).size(16.0);
                widgets::named(ui.add_sized([ui.available_width(), 52.0], Button::new(text)), label)
            };
            let demo = typed_path(&self.location).join("Demo");
            if card(&mut columns[0], icons::PLAY_CIRCLE, "Open the demo")
                .on_hover_text(format!("Your copy of it is in {}", demo.display()))
                .clicked()
            {
                opened = Some(if demo.join(Project::FILE).exists() {
                    Project::open(&demo)
                } else {
                    create(&demo, Template::Demo)
                });
            }
            if card(&mut columns[1], icons::FOLDER_OPEN, "Open a project…").clicked() {
                self.picker = Some(Picker::for_project(&typed_path(&self.location)));
            }
        });
        heading(ui, "New project");
        opened = self.new_project(ui).or(opened);
        self.problem.iter().for_each(|error| drop(widgets::problem(ui, error)));
        if !self.recent.is_empty() {
            heading(ui, "Recent");
        }
        for folder in &self.recent {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            let row = Button::selectable(
                false,
                (
                    icons::FOLDER,
                    &*name,
                    Atom::grow(),
                    RichText::new(folder.to_string_lossy()).weak(),
                ),
            );
            if widgets::named(ui.add(row.truncate().min_size([WIDTH, 26.0].into())), &name)
                .clicked()
            {
                opened = Some(Project::open(folder));
            }
        }
        opened
    }

    fn new_project(&mut self, ui: &mut Ui) -> Option<Result<Project>> {
        let mut is_confirmed = false;
        egui::Grid::new("new").num_columns(2).spacing([12.0, 8.0]).show(ui, |ui| {
            for (label, text) in [("Name", &mut self.name), ("Location", &mut self.location)] {
                ui.weak(label);
                is_confirmed |= widgets::is_entered(&widgets::line(ui, text, label, f32::INFINITY));
                ui.end_row();
            }
            for (label, template) in [
                ("Start with", Template::ThirdPerson),
                ("", Template::ActionRpg),
                ("", Template::Empty),
                ("", Template::Demo),
            ] {
                ui.weak(label);
                let help = template
                    .to_possible_value()
                    .and_then(|it| it.get_help().map(ToString::to_string));
                ui.radio_value(&mut self.template, template, help.unwrap_or_default());
                ui.end_row();
            }
            ui.label("");
            is_confirmed |= ui
                .add(Button::new("Create").fill(theme::CHOSEN).min_size([110.0, 28.0].into()))
                .clicked();
        });
        is_confirmed.then(|| match self.name.trim() {
            name if name.is_empty() || name.starts_with('.') || name.contains(['/', '\\']) => {
                Err(Error::new("Type a name that has no slash and does not start with a dot."))
            }
            name => create(&typed_path(&self.location).join(name), self.template),
        })
    }
}
