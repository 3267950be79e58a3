//! The window, input devices, sound and egui, for the editor and the player alike.

mod app;
mod controls;
mod cursor;
mod drawing;
mod export;
mod fonts;
mod hud;
mod icon;
mod keyboard;
mod lens;
mod loading;
mod log;
mod output;
mod pads;
mod player;
mod playing;
mod profile;
mod reports;
mod run;
mod screen;
mod speakers;
#[cfg(windows)]
mod win32;
mod window;
mod window_place;

pub use app::{App, Picture, Placement};
pub use export::{EXPORT_FOLDER, EXPORT_MAC_FOLDER, EXPORT_MARK, EXPORT_SHADERS};
pub use hud::{Coverage, Font, Hud, Placed, Showing, read_image};
pub use icon::{ICON_FILE, USUAL_ICON, show_icon};
pub use lens::Lens;
pub use loading::LOADING_FILE;
pub use log::attach_console;
pub use output::{exit_status, print_line, print_note, save_png, save_screenshot};
pub use playing::Playing;
pub use run::{
    RunArgs, VoiceArgs, fresh_seed, parse_rollback, parse_size, run, run_with, usual_reports,
    usual_slots,
};
pub use speakers::read_sound;
pub use window::{WindowSettings, open_window};

/// The egui texture that shows an [`App`]'s picture, when that is [`Placement::Texture`].
pub const PICTURE_TEXTURE: egui::TextureId = riposte_gpu::UiPainter::PICTURES[0];
/// The same for a second, small one.
pub const INSET_TEXTURE: egui::TextureId = riposte_gpu::UiPainter::PICTURES[1];
