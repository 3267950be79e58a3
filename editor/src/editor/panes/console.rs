use egui::{RichText, ScrollArea, Ui};
use riposte_script::Message;

use crate::editor::log::Log;

pub(super) fn show(ui: &mut Ui, log: &mut Log) {
    ui.horizontal_top(|ui| {
        if ui.small_button("Clear").clicked() {
            log.lines.clear();
        }
        ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
            ui.vertical(|ui| {
                for (message, count) in &log.lines {
                    let color = match message {
                        Message::Error(_) => ui.visuals().error_fg_color,
                        Message::Warning(_) => ui.visuals().warn_fg_color,
                        _ => ui.visuals().text_color(),
                    };
                    let text = if *count > 1 {
                        format!("{message} (×{count})")
                    } else {
                        message.to_string()
                    };
                    ui.label(RichText::new(text).monospace().color(color));
                }
            });
        });
    });
}
