//! The window, input devices, sound and egui, for the editor and the player alike.

mod controls;
mod cursor;
mod export;
mod fonts;
mod hud;
mod icon;
mod media;
mod output;
mod pads;
mod playing;
mod run;
mod screen;
mod speakers;
mod window;

pub use export::{EXPORT_FOLDER, EXPORT_MARK};
pub use icon::{ICON_FILE, USUAL_ICON, show_icon};
pub use media::check_media;
pub use output::{exit_status, print_line, print_note, save_png, save_screenshot};
pub use playing::Playing;
pub use run::{
    RunArgs, VoiceArgs, fresh_seed, parse_rollback, parse_size, run, run_with, usual_slots,
};
pub use window::{App, Picture, Placement, open_window};

/// The egui texture that shows an [`App`]'s picture, when that is [`Placement::Texture`].
pub const PICTURE_TEXTURE: egui::TextureId = riposte_gpu::UiPainter::PICTURE;
