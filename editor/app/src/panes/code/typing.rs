//! Indentation, and places in a text. Places count characters, as the cursor does.

use egui::{Event, Id, Key, Modifiers, TextBuffer, TextEdit, Ui};

use crate::widgets;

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
    let before = text.get(..start).unwrap_or_default();
    // Enter replaces a selection, so then only the indentation of its first line counts.
    let before = if start == end { before } else { before.rsplit('\n').next().unwrap_or_default() };
    ui.input_mut(|input| {
        input.events = with_indentation(std::mem::take(&mut input.events), before)
    });
}

/// Whether a line ends a block, and still stands where the line before it has put it.
fn is_misplaced_end(before: &str, line: &str) -> bool {
    let code = line.trim_start();
    let word = code.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or_default();
    let closes = ["end", "else", "elseif", "until"].contains(&word) || code.starts_with(['}', ')']);
    closes && line.starts_with(INDENT) && line.len() - code.len() == indentation(before).len()
}

/// Several keys can arrive in one frame, so the line is followed through them.
fn with_indentation(events: Vec<Event>, before_cursor: &str) -> Vec<Event> {
    let press = |key| Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    let mut lines = before_cursor.rsplit('\n').map(str::to_owned);
    let (mut line, mut before, mut out) =
        (lines.next().unwrap_or_default(), lines.next(), Vec::new());
    for event in events {
        match event {
            Event::Key { key: Key::Enter, pressed: true, .. } => {
                if before.is_some_and(|before| is_misplaced_end(&before, &line)) {
                    out.extend(line.chars().map(|_| press(Key::Backspace)));
                    line.drain(..INDENT.len());
                    out.push(Event::Text(line.clone()));
                }
                (before, line) = (Some(line.clone()), indentation(&line));
                out.extend([press(Key::Enter), Event::Text(line.clone())]);
                continue;
            }
            Event::Key { key: Key::Tab, pressed: true, .. } => {
                line += INDENT;
                out.push(Event::Text(INDENT.into()));
                continue;
            }
            Event::Text(ref typed) => line += typed,
            // After these the line is no longer known.
            Event::Key { key, pressed: true, modifiers, .. }
                if modifiers.command || key <= Key::PageDown && key != Key::Space =>
            {
                before = None
            }
            Event::Paste(_) | Event::Cut | Event::Ime(_) | Event::PointerButton { .. } => {
                before = None
            }
            _ => {}
        }
        out.push(event);
    }
    out
}
