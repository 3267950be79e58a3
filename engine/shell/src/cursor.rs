use egui::{CursorIcon, Key, Rect, ViewportCommand, viewport::CursorGrab};

/// Hides and holds the cursor while a game wants it, and lets go when it is dropped.
#[derive(Default)]
pub(crate) struct Cursor {
    /// The window that holds it.
    held_by: Option<egui::Context>,
    /// Escape frees it until the next click, so that no game can keep it.
    has_escaped: bool,
}

impl Cursor {
    pub(crate) fn is_held(&self) -> bool {
        self.held_by.is_some()
    }

    pub(crate) fn update(&mut self, context: &egui::Context, area: Rect, is_wanted: bool) {
        let (escapes, clicks, is_focused) = context.input(|it| {
            let is_over = it.pointer.latest_pos().is_some_and(|at| area.contains(at));
            (it.key_pressed(Key::Escape), it.pointer.primary_pressed() && is_over, it.focused)
        });
        self.has_escaped = is_wanted && !clicks && (self.has_escaped || escapes && self.is_held());
        if !is_wanted || !is_focused || self.has_escaped {
            return self.release();
        }
        context.set_cursor_icon(CursorIcon::None);
        if self.held_by.replace(context.clone()).is_none() {
            context.send_viewport_cmd(ViewportCommand::CursorPosition(area.center()));
            context.send_viewport_cmd(ViewportCommand::CursorGrab(CursorGrab::Locked));
        }
    }

    fn release(&mut self) {
        if let Some(context) = self.held_by.take() {
            context.send_viewport_cmd(ViewportCommand::CursorGrab(CursorGrab::None));
        }
    }
}

impl Drop for Cursor {
    fn drop(&mut self) {
        self.release();
    }
}
