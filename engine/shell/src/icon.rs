use std::sync::Arc;

use egui::{IconData, ViewportCommand};
use image::imageops::FilterType;

/// Where a project keeps its game's icon.
pub const ICON_FILE: &str = "assets/icon.png";
/// Riposte's own icon, as a PNG file.
pub const USUAL_ICON: &[u8] = include_bytes!("../../../assets/icon.png");

/// X11 limits the size of a window's properties.
const SIDE: u32 = 128;

/// Gives the window a picture as its icon. One that cannot be decoded is left to `check` to report.
pub fn show_icon(context: &egui::Context, file: &[u8]) {
    if let Ok(image) = image::load_from_memory(file) {
        let image = image.resize(SIDE, SIDE, FilterType::Triangle).into_rgba8();
        let icon =
            IconData { width: image.width(), height: image.height(), rgba: image.into_raw() };
        context.send_viewport_cmd(ViewportCommand::Icon(Some(Arc::new(icon))));
    }
}
