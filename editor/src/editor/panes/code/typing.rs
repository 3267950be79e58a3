//! Indentation, and places in a text. Places count characters, as the cursor does.

use egui::{Event, Id, Key, Modifiers, TextBuffer, TextEdit, Ui};

use crate::editor::widgets;

const INDENT: &str = "  ";

pub(super) fn start_of_line(text: &str, line: usize) -> usize {
    text.split_inclusive('\n').take(line.saturating_sub(1)).map(|it| it.chars().count()).sum()
}

/// The end, in the new text, of what differs from the old.
pub(super) fn end_of_change(old: &str, new: &str) -> usize {
    let same_start = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count();
    let same_end = old.chars().rev().zip(new.chars().rev()).take_while(|(a, b)| a == b).count();
    let (old, new) = (old.chars().count(), new.chars().count());
    new - same_end.min(old.min(new) - same_start)
}

/// What a line break after some text is followed by.
fn indentation(line: &str) -> String {
    let (own, code) = (&line[..line.len() - line.trim_start().len()], line.trim());
    let last_word = code.rsplit(' ').next().unwrap_or_default();
    let opens = ["then", "do", "else", "repeat"].contains(&last_word)
        || code.ends_with(['{', '('])
        || (code.contains("function") && code.ends_with(')') && !code.contains("end"));
    format!("{own}{}", if opens && !code.starts_with("--") { INDENT } else { "" })
}

/// Rewrites whole lines, and leaves them selected.
fn change_lines(
    ui: &Ui,
    id: Id,
    text: &mut String,
    [start, end]: [usize; 2],
    change: impl Fn(&str) -> String,
) {
    let first = text[..start].rfind('\n').map_or(0, |it| it + 1);
    let end = if end > start && text[..end].ends_with('\n') { end - 1 } else { end };
    let last = text[end..].find('\n').map_or(text.len(), |it| end + it);
    let lines = text[first..last].split('\n').map(change).collect::<Vec<_>>().join("\n");
    text.replace_range(first..last, &lines);
    let [from, to] = [first, first + lines.len()].map(|byte| text[..byte].chars().count());
    widgets::select_text(ui.ctx(), id, if start == end { to..to } else { from..to });
}

/// Handles Enter, Tab and Ctrl+/ before the text field sees them.
pub(super) fn assist(ui: &Ui, id: Id, text: &mut String) {
    let cursor = TextEdit::load_state(ui.ctx(), id).and_then(|it| it.cursor.char_range());
    let Some(cursor) = cursor.filter(|_| ui.memory(|memory| memory.has_focus(id))) else { return };
    let [start, end] =
        cursor.sorted_cursors().map(|it| text.byte_index_from_char_index(it.index).0);
    let take = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
    if take(Modifiers::SHIFT, Key::Tab) {
        change_lines(ui, id, text, [start, end], |line| {
            line.strip_prefix(INDENT).or(line.strip_prefix([' ', '\t'])).unwrap_or(line).into()
        });
    } else if start != end && take(Modifiers::NONE, Key::Tab) {
        change_lines(ui, id, text, [start, end], |line| format!("{INDENT}{line}"));
    } else if take(Modifiers::COMMAND, Key::Slash) {
        change_lines(ui, id, text, [start, end], |line| {
            match line.split_at(line.len() - line.trim_start().len()) {
                (_, "") => line.into(),
                (indent, code) => code
                    .strip_prefix("-- ")
                    .map_or(format!("{indent}-- {code}"), |code| format!("{indent}{code}")),
            }
        });
    }
    // Several keys can arrive in one frame, so the line is followed through them.
    let mut line =
        text.get(..start).and_then(|it| it.rsplit('\n').next()).unwrap_or_default().to_owned();
    ui.input_mut(|input| {
        let press = |key| Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        for event in std::mem::take(&mut input.events) {
            match event {
                Event::Key { key: Key::Tab, pressed: true, .. } => {
                    input.events.push(Event::Text(INDENT.into()))
                }
                Event::Key { key: Key::Enter, pressed: true, .. } => {
                    line = indentation(&line);
                    input.events.extend([press(Key::Enter), Event::Text(line.clone())]);
                }
                Event::Text(typed) => {
                    line += &typed;
                    input.events.push(Event::Text(typed));
                }
                other => input.events.push(other),
            }
        }
    });
}
