//! During play, the keyboard belongs to the game or to the editor, and never to both.

use egui::{Context, Event, FocusDirection, Key, Options};
use riposte_documents::documents::UndoTarget;

use crate::{widgets, workspace::Workspace};

pub(super) fn is_the_games(context: &Context, workspace: &Workspace) -> bool {
    let Some(session) = &workspace.play else { return false };
    if !session.is_live() || workspace.is_asking() {
        return false;
    }
    if context.egui_wants_keyboard_input() {
        return session.playing.is_typed_in(context);
    }
    // Files are edited and saved in these while the game runs.
    let is_on_a_file = workspace.focus_edits().is_some_and(|it| it != UndoTarget::Scene);
    session.playing.holds_cursor() || !(is_on_a_file || widgets::has_popup(context))
}

/// Turns egui's own keys for zooming and quitting on or off.
pub(crate) fn allow_window_shortcuts(context: &Context, is_allowed: bool) {
    context.options_mut(|options| {
        options.zoom_with_keyboard = is_allowed;
        options.quit_shortcuts =
            if is_allowed { Options::default().quit_shortcuts } else { vec![] };
    });
}

/// Escape is for both, since it frees the cursor.
fn is_press(event: &Event) -> bool {
    matches!(event, Event::Key { key, pressed: true, .. } if *key != Key::Escape)
}

/// Runs something that is not to see this frame's key presses.
pub(super) fn hidden_from(context: &Context, run: impl FnOnce()) {
    let (events, modifiers) = context.input_mut(|input| {
        let events = input.events.clone();
        input.events.retain(|event| !is_press(event));
        (events, std::mem::take(&mut input.modifiers))
    });
    run();
    context.input_mut(|input| (input.events, input.modifiers) = (events, modifiers));
}

/// Keeps what the game has had from the editor's panes.
pub(super) fn consume(context: &Context) {
    // Tab would move to a button of the editor's, and Space would then click it.
    context.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    // A field with the focus is the game's own, which has yet to read its keys.
    if !context.egui_wants_keyboard_input() {
        context.input_mut(|input| input.events.retain(|event| !is_press(event)));
    }
}

/// Shortcuts are handled before fields are, so one that follows typing in the same frame waits for the next.
/// Otherwise a slow frame would save or run a text without its last letters.
pub(crate) fn keep_in_order(context: &Context) {
    let (id, is_typing) = (egui::Id::new("late events"), context.text_edit_focused());
    let late = context.data_mut(|data| data.remove_temp::<Vec<Event>>(id)).unwrap_or_default();
    let is_a_shortcut = |event: &Event| matches!(event, Event::Key { key, pressed: true, modifiers, .. } if modifiers.command || (Key::F1..=Key::F12).contains(key));
    let is_an_edit = |event: &Event| {
        matches!(
            event,
            Event::Text(_)
                | Event::Paste(_)
                | Event::Key { key: Key::Backspace | Key::Delete | Key::Enter, pressed: true, .. }
        )
    };
    let late = context.input_mut(|input| {
        input.events.splice(..0, late);
        let after_edit = input.events.iter().position(is_an_edit).filter(|_| is_typing)? + 1;
        let shortcut = after_edit + input.events[after_edit..].iter().position(is_a_shortcut)?;
        Some(input.events.split_off(shortcut))
    });
    if let Some(late) = late {
        context.data_mut(|data| data.insert_temp(id, late));
        context.request_repaint();
    }
}
