use std::ops::Range;

use egui::{Id, Key, Ui};
use egui_phosphor::regular as icons;

use crate::widgets;

/// The bar for finding and replacing. A query with no capital matches any letter case.
#[derive(Default)]
pub(super) struct Finder {
    is_open: bool,
    wants_keys: bool,
    is_closing: bool,
    query: String,
    replacement: String,
    current: usize,
}

impl Finder {
    pub(super) fn open(&mut self) {
        (self.is_open, self.wants_keys) = (true, true);
    }

    /// As ranges of bytes.
    pub(super) fn matches(&self, text: &str) -> Vec<Range<usize>> {
        if !self.is_open || self.query.is_empty() {
            return Vec::new();
        }
        let text = if self.query.contains(char::is_uppercase) {
            text.to_owned()
        } else {
            text.to_ascii_lowercase()
        };
        text.match_indices(&self.query).map(|(start, it)| start..start + it.len()).collect()
    }

    /// Returns the characters to select, if it has moved on to others.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        text: &mut String,
        code: Id,
    ) -> Option<Range<usize>> {
        let has_moved = self.is_open && ui.horizontal(|ui| self.bar(ui, text, code)).inner;
        let found = self.matches(text);
        // Closing it leaves the match selected, ready to be typed over.
        let closes = std::mem::take(&mut self.is_closing);
        self.is_open &= !closes;
        self.current = self.current.checked_rem(found.len()).unwrap_or(0);
        let bytes = found.get(self.current).filter(|_| has_moved || closes)?;
        Some(text[..bytes.start].chars().count()..text[..bytes.end].chars().count())
    }

    fn bar(&mut self, ui: &mut Ui, text: &mut String, code: Id) -> bool {
        let field = widgets::line(ui, &mut self.query, "Find", 170.0);
        if std::mem::take(&mut self.wants_keys) {
            widgets::select_text(ui.ctx(), field.id, 0..self.query.chars().count());
        }
        let (found, is_entered, shift) = (
            self.matches(text),
            widgets::is_entered(&field),
            ui.input(|input| input.modifiers.shift),
        );
        if is_entered {
            field.request_focus();
        }
        let back = widgets::tool(ui, icons::ARROW_UP, "Previous match", false).clicked()
            || (is_entered && shift);
        let forth = widgets::tool(ui, icons::ARROW_DOWN, "Next match", false).clicked()
            || (is_entered && !shift);
        let moved =
            (self.current + found.len() + usize::from(forth)).saturating_sub(usize::from(back));
        self.current = moved.checked_rem(found.len()).filter(|_| !field.changed()).unwrap_or(0);
        ui.weak(format!("{} of {}", (self.current + 1).min(found.len()), found.len()));
        widgets::line(ui, &mut self.replacement, "Replace with", 170.0);
        let [one, all] = ["Replace", "Replace all"].map(|label| ui.button(label).clicked());
        for (_, range) in found
            .into_iter()
            .enumerate()
            .rev()
            .filter(|(index, _)| all || (one && *index == self.current))
        {
            text.replace_range(range, &self.replacement);
        }
        if widgets::tool(ui, icons::X, "Close the search", false).clicked()
            || (field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)))
        {
            self.is_closing = true;
            ui.memory_mut(|memory| memory.request_focus(code));
        }
        back || forth || one || field.changed()
    }
}
