//! The text in the focused field. A game sees none of it until it is confirmed.

use egui::{Align, Color32, Context, FontId, Id, Key, Rect, TextEdit};
use riposte_game::dialogue::Dialogue;

#[derive(Default)]
pub(crate) struct Typing {
    /// Whether the game is being played, so that its field may take the keyboard.
    pub(crate) is_live: bool,
    pub(crate) submitted: Option<String>,
    text: String,
}

fn id() -> Id {
    Id::new("the game's field")
}

impl Typing {
    pub(crate) fn has_keyboard(&self, context: &Context) -> bool {
        context.memory(|memory| memory.has_focus(id()))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.text.clear();
    }

    pub(super) fn show(&mut self, context: &Context, area: Rect, text_size: f32) {
        let place =
            egui::Area::new(id().with("area")).fixed_pos(area.min).constrain(false).fade_in(false);
        place.show(context, |ui| {
            let field = TextEdit::singleline(&mut self.text)
                .id(id())
                .frame(egui::Frame::NONE)
                .font(FontId::proportional(text_size))
                .text_color(Color32::WHITE)
                .vertical_align(Align::Center)
                .char_limit(Dialogue::LONGEST_TEXT)
                .return_key(None);
            let field = ui.add_sized(area.size(), field);
            if field.has_focus()
                && !self.text.is_empty()
                && ui.input(|it| it.key_pressed(Key::Enter))
            {
                self.submitted = Some(std::mem::take(&mut self.text));
            }
            // Only after it is drawn, so that the key that led here is not typed into it.
            if self.is_live && ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
        });
    }
}
