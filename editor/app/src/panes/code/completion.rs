//! Offers the engine's own names for the word that is being typed.

use std::sync::LazyLock;

use egui::{Area, Event, Frame, Id, Key, Order, Pos2, RichText, TextEdit, Ui};
use riposte_script::{
    Token,
    reference::{self, ApiName},
    tokens,
};
use riposte_world::Registry;

use crate::widgets;

const MOST_SHOWN: usize = 8;

static NAMES: LazyLock<Vec<ApiName>> = LazyLock::new(|| reference::names().unwrap_or_default());

#[derive(Debug, PartialEq)]
struct Offer {
    name: String,
    signature: String,
    doc: String,
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// What the word at the end of a line may become, and how much of it has been typed.
fn offers(line: &str, registry: &Registry) -> (Vec<Offer>, usize) {
    let before = line.trim_end_matches(is_in_word);
    let (word, holder) = (&line[before.len()..], before.trim_end_matches(['.', ':']));
    let owner = &holder[holder.trim_end_matches(is_in_word).len()..];
    let names_component = ["get", "set", "has", "remove", "with"]
        .iter()
        .any(|call| before.trim_end_matches(['"', '\'']).ends_with(&format!("{call}(")));
    let is_module =
        NAMES.iter().any(|it| !it.is_of_class && it.owner == owner && !owner.is_empty());
    let fits = |it: &&ApiName| match &before[holder.len()..] {
        "." if is_module => !it.is_of_class && it.owner == owner,
        "." => it.is_of_class && !it.is_method && !word.is_empty() && owner != "self",
        ":" if line.trim_start().starts_with("function ") => {
            it.owner == "Script" && it.signature.contains("fun(self")
        }
        ":" => it.is_method,
        _ => it.owner.is_empty() && word.len() > 1,
    };
    // A string that is being typed has no end yet.
    let is_code = |closing: char| {
        let closed = format!("{line}{closing}");
        let last = tokens(&closed).find(|(_, span)| span.end >= line.len());
        !last.is_some_and(|(token, span)| {
            matches!(token, Token::Comment | Token::Number)
                || (token == Token::Text && span.end > line.len())
        })
    };
    let mut found: Vec<Offer> = match ['"', '\''].into_iter().all(is_code) {
        true => NAMES
            .iter()
            .filter(fits)
            .map(|it| Offer {
                name: it.name.into(),
                signature: it.signature.into(),
                doc: it.doc.into(),
            })
            .collect(),
        false if names_component => registry
            .types()
            .iter()
            .map(|it| Offer {
                name: it.name().into(),
                signature: it.name().into(),
                doc: it.doc().into(),
            })
            .collect(),
        false => Vec::new(),
    };
    found.retain(|it| it.name.starts_with(word) && it.name != word);
    found.sort_by(|a, b| a.name.cmp(&b.name));
    found.dedup_by(|a, b| a.name == b.name);
    (found, word.len())
}

#[derive(Default)]
pub(super) struct Completion {
    /// Empty while the list is closed.
    offers: Vec<Offer>,
    /// How many letters of them have been typed.
    typed: usize,
    /// Set by the arrow keys. Until then, Enter is a line break.
    chosen: Option<usize>,
    /// The cursor that they are for.
    cursor: usize,
}

fn cursor_of(ui: &Ui, id: Id) -> Option<usize> {
    Some(TextEdit::load_state(ui.ctx(), id)?.cursor.char_range()?.single()?.index.0)
}

impl Completion {
    fn accept(&mut self, ui: &Ui, id: Id, text: &mut String, place: usize) {
        let (rest, byte) = (
            &self.offers[place].name[self.typed..],
            text.char_indices().nth(self.cursor).map_or(text.len(), |it| it.0),
        );
        text.insert_str(byte, rest);
        widgets::select_text(ui.ctx(), id, self.cursor + rest.len()..self.cursor + rest.len());
        self.offers.clear();
    }

    /// Takes the keys that work the list, before the text field sees them.
    pub(super) fn take_keys(&mut self, ui: &Ui, id: Id, text: &mut String) {
        // Letters that arrive in the same frame have made the list stale.
        let has_letters =
            ui.input(|input| input.events.iter().any(|it| matches!(it, Event::Text(_))));
        if self.offers.is_empty() || has_letters || cursor_of(ui, id) != Some(self.cursor) {
            return;
        }
        let count = self.offers.len();
        if widgets::take_key(ui, Key::ArrowDown) {
            self.chosen = Some(self.chosen.map_or(1, |it| it + 1) % count);
        }
        if widgets::take_key(ui, Key::ArrowUp) {
            self.chosen = Some((self.chosen.unwrap_or(0) + count - 1) % count);
        }
        if widgets::take_key(ui, Key::Tab)
            || (self.chosen.is_some() && widgets::take_key(ui, Key::Enter))
        {
            self.accept(ui, id, text, self.chosen.unwrap_or(0));
        } else if widgets::take_key(ui, Key::Escape) {
            self.offers.clear();
            ui.memory_mut(|memory| memory.request_focus(id));
        }
    }

    /// `foot` is that of the cursor.
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        id: Id,
        text: &mut String,
        foot: Option<Pos2>,
        registry: &Registry,
    ) {
        let is_typing = |it: &Event| {
            matches!(it, Event::Text(_) | Event::Key { key: Key::Backspace, pressed: true, .. })
        };
        let (cursor, has_focus) = (cursor_of(ui, id), ui.memory(|memory| memory.has_focus(id)));
        match cursor {
            Some(cursor) if has_focus && ui.input(|input| input.events.iter().any(is_typing)) => {
                let before = &text[..text.char_indices().nth(cursor).map_or(text.len(), |it| it.0)];
                let (offers, typed) =
                    offers(before.rsplit('\n').next().unwrap_or_default(), registry);
                *self = Self { offers, typed, chosen: None, cursor };
            }
            Some(cursor) if cursor == self.cursor => {}
            _ => self.offers.clear(),
        }
        let (Some(foot), false) =
            (foot.or(ui.data(|data| data.get_temp(id.with("foot")))), self.offers.is_empty())
        else {
            return;
        };
        // A press on the list takes the focus, and with it the cursor, before it is a click.
        ui.data_mut(|data| data.insert_temp(id.with("foot"), foot));
        let (chosen, mut clicked) = (self.chosen.unwrap_or(0), None);
        let list = Area::new(id.with("completion")).order(Order::Foreground).fixed_pos(foot).show(
            ui.ctx(),
            |ui| {
                Frame::popup(ui.style()).show(ui, |ui| {
                    ui.set_width(420.0);
                    for (place, offer) in self
                        .offers
                        .iter()
                        .enumerate()
                        .skip((chosen + 1).saturating_sub(MOST_SHOWN))
                        .take(MOST_SHOWN)
                    {
                        let row = egui::Button::selectable(
                            place == chosen,
                            RichText::new(&offer.signature).monospace(),
                        )
                        .truncate();
                        clicked = widgets::named(ui.add(row), &format!("Complete {}", offer.name))
                            .clicked()
                            .then_some(place)
                            .or(clicked);
                    }
                    ui.separator();
                    ui.weak(&self.offers[chosen].doc);
                })
            },
        );
        if let Some(place) = clicked {
            self.accept(ui, id, text, place);
        } else if !has_focus && !list.response.contains_pointer() {
            self.offers.clear();
        }
    }
}

#[test]
fn what_is_offered_goes_by_what_stands_before_the_word() {
    let registry = riposte_game::registry();
    let names = |line| Vec::from_iter(offers(line, &registry).0.into_iter().map(|it| it.name));
    assert_eq!(names("  phy"), ["physics"]);
    assert_eq!(names("sequence.s"), ["skip", "stop"]);
    assert_eq!(names("self.entity:desp"), ["despawn"]);
    assert_eq!(names("function Door:on_inter"), ["on_interacted"]);
    assert_eq!(names("door:get(\"point_"), ["point_light"]);
    for line in ["-- phy", "print('phy", "x = 1.", "a .. b", "physics", "이름."] {
        assert_eq!(names(line), [""; 0], "{line}");
    }
}
