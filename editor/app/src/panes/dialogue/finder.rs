//! Runs the farming finder on another thread, and plots what it finds.

use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver},
    },
    thread,
};

use egui::{CollapsingHeader, Color32, RichText, ScrollArea, Ui, ecolor::Hsva};
use egui_phosphor::regular as icons;
use egui_plot::{Line, Plot, PlotPoints};
use riposte_dialogue::{Character, Curve, Farming};

use crate::{theme, widgets};

#[derive(Default)]
pub(super) struct Finder {
    running: Option<Receiver<(Arc<Character>, Farming)>>,
    found: Option<(Arc<Character>, Farming)>,
}

fn plot(ui: &mut Ui, title: &str, curves: &[Curve]) {
    let color =
        |index: usize| Color32::from(Hsva::new((index as f32 * 0.382) % 1.0, 0.75, 0.8, 1.0));
    ui.add_space(8.0);
    ui.label(title);
    let plot = Plot::new(title).height(170.0).x_axis_label("turn").include_y(0.0);
    plot.allow_scroll(false).allow_zoom(false).allow_drag(false).show(ui, |plot| {
        for (index, Curve { name, values, .. }) in curves.iter().enumerate() {
            let points =
                values.iter().zip(0..).map(|(value, turn): (_, i32)| [turn, *value].map(f64::from));
            plot.line(
                Line::new(name, PlotPoints::from_iter(points)).color(color(index)).width(2.0),
            );
        }
    });
    // The plot's own legend would cover its lines.
    ui.horizontal_wrapped(|ui| {
        for (index, curve) in curves.iter().enumerate() {
            ui.add(egui::Label::new(RichText::new(&curve.name).color(color(index))).extend());
        }
    });
}

impl Finder {
    pub(super) fn show(&mut self, ui: &mut Ui, character: &Arc<Character>) {
        if let Some(found) = self.running.as_ref().and_then(|it| it.try_recv().ok()) {
            (self.found, self.running) = (Some(found), None);
        }
        ui.horizontal(|ui| {
            if widgets::button(ui, icons::MAGNIFYING_GLASS, "Search for farming").clicked()
                && self.running.is_none()
            {
                let ((sender, receiver), character, context) =
                    (mpsc::channel(), character.clone(), ui.ctx().clone());
                self.running = Some(receiver);
                thread::spawn(move || {
                    let farming = Farming::find(&character, Farming::USUAL_TURNS);
                    sender.send((character, farming)).ok();
                    context.request_repaint();
                });
            }
            match &self.found {
                _ if self.running.is_some() => ui.weak("Searching…"),
                Some((searched, _)) if !Arc::ptr_eq(searched, character) => {
                    ui.colored_label(theme::ACCENT, "Changed since")
                }
                Some((_, it)) => {
                    ui.weak(format!("{} states, problems: {}", it.states, it.problems.len()))
                }
                None => ui.weak(""),
            }
        });
        let Some((_, farming)) = &self.found else {
            return widgets::hint(
                ui,
                "Finds dominant choices, loops that keep paying and unreachable secrets.",
            );
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (findings, color) in
                [(&farming.problems, theme::ERROR), (&farming.routes, theme::PLAYING)]
            {
                for it in findings {
                    ui.label(RichText::new(widgets::readable(&it.text)).color(color));
                    if !it.moves.is_empty() {
                        CollapsingHeader::new("Moves")
                            .id_salt(&it.text)
                            .show(ui, |ui| ui.weak(it.moves.join("\n")));
                    }
                }
            }
            plot(ui, Farming::TITLES[0], &farming.repeating);
            plot(ui, Farming::TITLES[1], &farming.best);
        });
    }
}
