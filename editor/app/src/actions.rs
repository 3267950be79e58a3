//! Every command, once, for the menus, the palette and the keyboard.

use egui::{Context, Event, Key, Modifiers};
use egui_phosphor::regular as icons;
use riposte_documents::{documents::UndoTarget, history::Way, scene::Place};
use riposte_game::Motion;
use riposte_kinds::FileKind;

use crate::{
    dialogs::{self, Leaving, Palette, Purpose},
    play::Session,
    widgets,
    workspace::{
        Action, CTRL, CTRL_SHIFT, Errand, Exit, PLAIN, Pane, Reach, Side, Workspace, action,
    },
};

fn close_tab(workspace: &mut Workspace) {
    let shown = workspace.documents.current(workspace.focus_edits().unwrap_or_default());
    if let Some(path) = shown.map(|it| it.path().to_owned()) {
        workspace.leave(Leaving::Tab(path));
    }
}

fn copy(workspace: &mut Workspace) {
    (workspace.clipboard, workspace.errand) =
        (workspace.copied_text(), Some(Errand::PublishClipboard));
}

fn send(workspace: &mut Workspace, pane: Pane, errand: Errand) {
    (workspace.reveal, workspace.errand) = (Some(pane), Some(errand));
}

fn find(workspace: &mut Workspace) {
    let pane = Some(workspace.focus).filter(|it| matches!(*it, Pane::CODE | Pane::ASSETS));
    send(workspace, pane.unwrap_or(Pane::HIERARCHY), Errand::Find);
}

fn cut(workspace: &mut Workspace) {
    copy(workspace);
    workspace.delete();
}

fn select_all(workspace: &mut Workspace) {
    let all = workspace
        .scene()
        .iter()
        .flat_map(|it| &it.scene.entities)
        .map(|it| it.id.clone())
        .collect::<Vec<_>>();
    workspace.selection.set(all);
}

fn step(workspace: &mut Workspace, ticks: i64) {
    workspace.play.iter_mut().for_each(|it| {
        // From within a tick, a step back goes to its start.
        let ticks = if it.debugger.stop().is_some() { ticks.max(0) } else { ticks };
        it.seek(it.target().unwrap_or(it.tick()).saturating_add_signed(ticks))
    });
}

fn go(workspace: &mut Workspace, motion: Motion) {
    workspace.play.iter_mut().for_each(|it| it.go(motion));
}

fn is_held(workspace: &Workspace) -> bool {
    workspace.play.as_ref().is_some_and(|it| it.is_paused && !it.is_busy())
}

const fn is_playing(workspace: &Workspace) -> bool {
    workspace.play.is_some()
}

pub(crate) const NEW: &[Action] = &[
    action(icons::MAP_TRIFOLD, "New scene…", |it| it.ask_name(Purpose::New(FileKind::Scene)))
        .keys(&[(CTRL, Key::N)]),
    action(icons::CODE, "New script…", |it| it.ask_name(Purpose::New(FileKind::Script))),
    action(icons::FLASK, "New test…", |it| it.ask_name(Purpose::Test)),
    action(icons::FLOW_ARROW, "New animation graph…", |it| {
        it.ask_name(Purpose::New(FileKind::Graph))
    }),
    action(icons::TREE_STRUCTURE, "New behaviour tree…", |it| {
        it.ask_name(Purpose::New(FileKind::Tree))
    }),
    action(icons::SPARKLE, "New effect…", |it| it.ask_name(Purpose::New(FileKind::Effect))),
    action(icons::PALETTE, "New theme…", |it| it.ask_name(Purpose::New(FileKind::Theme))),
    action(icons::BOOK_OPEN, "New story…", |it| it.ask_name(Purpose::New(FileKind::Story))),
    action(icons::SWATCHES, "New material…", |it| it.ask_name(Purpose::New(FileKind::Material))),
    action(icons::FILM_SLATE, "New sequence…", |it| {
        it.ask_name(Purpose::New(FileKind::Sequence))
    }),
    action(icons::PAINT_BRUSH, "New shader…", |it| it.ask_name(Purpose::New(FileKind::Shader))),
    action(icons::CHATS, "New character…", |it| it.ask_name(Purpose::New(FileKind::Card))),
];
pub(crate) const IMPORT: Action =
    action(icons::DOWNLOAD_SIMPLE, "Import…", Workspace::ask_to_import).keys(&[(CTRL, Key::I)]);
const SAVING: &[Action] = &[
    IMPORT,
    action(icons::FLOPPY_DISK, "Save all", |it| _ = it.save_where(|_| true))
        .keys(&[(CTRL, Key::S)]),
    action(icons::COPY, "Save a copy of the scene…", |it| it.ask_name(Purpose::SceneCopy))
        .when(|it| it.scene().is_some()),
    action(icons::X, "Close tab", close_tab).keys(&[(CTRL, Key::W)]).when(|it| it.is_editing()),
];
const LEAVING: &[Action] = &[
    action(icons::GEAR, "Project settings", |it| it.reveal = Some(Pane::PROJECT)),
    action(icons::SLIDERS, "Preferences…", |it| it.ask("preferences", dialogs::preferences)),
    action(icons::HOUSE, "Close project", |it| it.leave(Leaving::Editor(Exit::StartScreen))),
    action(icons::SIGN_OUT, "Quit", |it| it.leave(Leaving::Editor(Exit::Quit)))
        .keys(&[(CTRL, Key::Q)]),
];

const UNDO: Action = action(icons::ARROW_U_UP_LEFT, "Undo", |it| it.travel(Way::Back))
    .keys(&[(CTRL, Key::Z)])
    .reaching(Reach::Documents)
    .when(|it| it.step_label(Way::Back).is_some());
const REDO: Action = action(icons::ARROW_U_UP_RIGHT, "Redo", |it| it.travel(Way::Forth))
    .keys(&[(CTRL_SHIFT, Key::Z), (CTRL, Key::Y)])
    .reaching(Reach::Documents)
    .when(|it| it.step_label(Way::Forth).is_some());
pub(crate) const CLIPBOARD: &[Action] = &[
    action(icons::SCISSORS, "Cut", cut).keys(&[(CTRL, Key::X)]).on_selection(),
    action(icons::COPY, "Copy", copy).keys(&[(CTRL, Key::C)]).on_selection(),
    action(icons::CLIPBOARD, "Paste", |it| it.open.paste(&it.clipboard))
        .keys(&[(CTRL, Key::V)])
        .on_scene(),
    action(icons::COPY_SIMPLE, "Duplicate", |it| it.duplicate())
        .keys(&[(CTRL, Key::D)])
        .on_selection(),
    action(icons::REPEAT, "Duplicate again", |it| it.attempt(|it| it.duplicate_again()))
        .keys(&[(Modifiers::SHIFT, Key::D)])
        .on_selection(),
    action(icons::PENCIL_SIMPLE, "Rename", |it| send(it, Pane::HIERARCHY, Errand::Rename))
        .keys(&[(PLAIN, Key::F2)])
        .on_selection(),
    action(icons::TRASH, "Delete", |it| it.delete()).keys(&[(PLAIN, Key::Delete)]).on_selection(),
];
pub(crate) const ARRANGING: &[Action] = &[
    action(icons::FOLDER_SIMPLE, "Group", |it| it.group("Group", None))
        .keys(&[(CTRL, Key::G)])
        .on_selection(),
    action(icons::ARROW_LINE_LEFT, "Move to the top level", |it| it.reparent(Place::Top))
        .on_selection(),
    action(icons::ARROW_LINE_DOWN, "Drop to the ground", |it| it.drop_to_ground())
        .keys(&[(PLAIN, Key::End)])
        .on_selection(),
    action(icons::EYE, "Move to the view", Workspace::move_to_view).on_selection(),
    action(icons::ALIGN_LEFT, "Align…", Workspace::ask_to_align).on_selection(),
    action(icons::DOTS_NINE, "Array…", Workspace::ask_for_array).on_selection(),
    action(icons::SWAP, "Replace with…", Workspace::ask_to_replace).on_selection(),
    action(icons::MAP_TRIFOLD, "Make subscene", |it| it.attempt(|it| it.make_subscene()))
        .on_selection(),
    action(icons::MAP_TRIFOLD, "Unpack subscene", |it| it.attempt(|it| it.unpack_subscene()))
        .on_selection(),
    action(icons::PACKAGE, "Make prefab…", |it| it.ask_name(Purpose::Prefab)).on_selection(),
];
const SELECTING: &[Action] = &[
    action(icons::SELECTION_ALL, "Select all", select_all).keys(&[(CTRL, Key::A)]).on_scene(),
    action(icons::SELECTION_SLASH, "Select nothing", |it| it.selection.set([]))
        .keys(&[(PLAIN, Key::Escape)])
        .on_selection(),
    action(icons::MAGNIFYING_GLASS, "Find", find).keys(&[(CTRL, Key::F)]),
];

pub(crate) const LOCAL_AXES: Action =
    action(icons::CUBE_FOCUS, "Local axes", |it| it.preferences.local_axes ^= true)
        .keys(&[(PLAIN, Key::L)])
        .on_scene();
pub(crate) const SNAP: Action = action(icons::MAGNET, "Snap", |it| it.preferences.snaps ^= true)
    .keys(&[(PLAIN, Key::G)])
    .on_scene();
pub(crate) const VIEWS: &[Action] = &[
    action(icons::CROSSHAIR, "Focus", Workspace::focus_on_selection)
        .keys(&[(PLAIN, Key::F)])
        .on_camera(),
    action(icons::SQUARE, "Top view", |it| it.look_from(Side::Top))
        .keys(&[(PLAIN, Key::Num7)])
        .on_camera(),
    action(icons::SQUARE, "Front view", |it| it.look_from(Side::Front))
        .keys(&[(PLAIN, Key::Num1)])
        .on_camera(),
    action(icons::SQUARE, "Side view", |it| it.look_from(Side::Right))
        .keys(&[(PLAIN, Key::Num3)])
        .on_camera(),
    action(icons::PERSPECTIVE, "Perspective or orthographic", |it| it.view.camera.is_flat ^= true)
        .keys(&[(PLAIN, Key::Num5)])
        .on_camera(),
];
const HIDING: &[Action] = &[
    action(icons::EYE_SLASH, "Hide", |Workspace { open, .. }| {
        open.view.hidden.extend(open.selection.ids().cloned())
    })
    .keys(&[(PLAIN, Key::H)])
    .on_selection(),
    action(icons::LAYOUT, "Hide or show widgets", |it| it.screen.is_hidden ^= true),
    action(icons::EYE, "Show all", |it| it.view.hidden.clear())
        .keys(&[(Modifiers::SHIFT, Key::H)])
        .on_scene()
        .reaching(Reach::View),
];
pub(crate) const PALETTE: Action = action(icons::COMMAND, "Command palette", |it| {
    let (mut palette, actions) = (Palette::default(), all(it));
    it.ask("palette", move |ui, it| palette.show(ui, it, &actions))
})
.keys(&[(CTRL, Key::P), (CTRL_SHIFT, Key::P)]);
const RESET_LAYOUT: Action =
    action(icons::LAYOUT, "Reset layout", |it| it.errand = Some(Errand::ResetLayout));

pub(crate) const PLAY: Action =
    action(icons::PLAY, "Play", |it| it.attempt(Workspace::start_playing))
        .keys(&[(PLAIN, Key::F5)])
        .when(|it| it.is_editing() && it.scene().is_some());
pub(crate) const STOP: Action =
    action(icons::STOP, "Stop", Workspace::stop).keys(&[(PLAIN, Key::F5)]).when(is_playing);
pub(crate) const PAUSE: Action =
    action(icons::PAUSE, "Pause", |it| it.play.iter_mut().for_each(Session::toggle_pause))
        .keys(&[(PLAIN, Key::F6)])
        .when(is_playing);
pub(crate) const STEPS: &[Action] = &[
    action(icons::SKIP_BACK, "Step back", |it| step(it, -1))
        .keys(&[(PLAIN, Key::F7)])
        .when(is_playing),
    action(icons::SKIP_FORWARD, "Step", |it| step(it, 1))
        .keys(&[(PLAIN, Key::F8)])
        .when(is_playing),
];
pub(crate) const MOTIONS: &[Action] = &[
    action(icons::REWIND, "Run back to a breakpoint", |it| go(it, Motion::ContinueBack))
        .keys(&[(Modifiers::SHIFT, Key::F4)])
        .when(is_held),
    action(icons::ARROW_BEND_DOWN_LEFT, "Step back into a call", |it| go(it, Motion::BackInto))
        .keys(&[(CTRL, Key::F11)])
        .when(is_held),
    action(icons::ARROW_ARC_LEFT, "Step back a line", |it| go(it, Motion::Back))
        .keys(&[(Modifiers::SHIFT, Key::F10)])
        .when(is_held),
    action(icons::ARROW_ARC_RIGHT, "Step over a line", |it| go(it, Motion::Over))
        .keys(&[(PLAIN, Key::F10)])
        .when(is_held),
    action(icons::ARROW_LINE_DOWN, "Step into a call", |it| go(it, Motion::Into))
        .keys(&[(PLAIN, Key::F11)])
        .when(is_held),
    action(icons::ARROW_LINE_UP, "Step out of the call", |it| go(it, Motion::Out))
        .keys(&[(Modifiers::SHIFT, Key::F11)])
        .when(is_held),
    action(icons::FAST_FORWARD, "Run on to a breakpoint", |it| go(it, Motion::Continue))
        .keys(&[(PLAIN, Key::F4)])
        .when(is_held),
];
pub(crate) const LOOP: Action =
    action(icons::REPEAT, "Loop", |it| it.play.iter_mut().for_each(Session::toggle_loop))
        .keys(&[(PLAIN, Key::F3)])
        .when(is_playing);
const OPEN_REPLAY: Action =
    action(icons::BUG, "Open a replay or a bug report…", Workspace::ask_for_replay);
pub(crate) const REPLAYING: &[Action] = &[
    action(icons::ARROW_COUNTER_CLOCKWISE, "Save, and play the same input again", Workspace::rerun)
        .keys(&[(PLAIN, Key::F9)])
        .when(is_playing),
    action(icons::FILM_REEL, "Save replay…", |it| it.ask_name(Purpose::Replay)).when(is_playing),
];
const RUN_TESTS: Action =
    action(icons::FLASK, "Run tests", |it| send(it, Pane::TESTS, Errand::RunTests))
        .keys(&[(CTRL, Key::T)]);

pub(crate) const BAKE: Action = action(icons::GLOBE, "Bake probes", Workspace::bake_probes)
    .keys(&[(CTRL, Key::B)])
    .when(|it| it.is_editing() && it.scene().is_some() && it.jobs.is_empty());

pub(crate) const EXPORT: Action = action(icons::EXPORT, "Export…", Workspace::ask_to_export)
    .keys(&[(CTRL, Key::E)])
    .when(|it| it.is_editing() && it.jobs.is_empty());

/// Each menu, in groups.
pub(crate) const MENUS: [(&str, &[&[Action]]); 4] = [
    ("File", &[NEW, SAVING, LEAVING]),
    ("Edit", &[&[UNDO, REDO], CLIPBOARD, ARRANGING, SELECTING]),
    ("View", &[VIEWS, HIDING, &[LOCAL_AXES, SNAP], &[PALETTE, RESET_LAYOUT]]),
    (
        "Game",
        &[
            &[PLAY, STOP, PAUSE],
            STEPS,
            MOTIONS,
            REPLAYING,
            &[LOOP, OPEN_REPLAY],
            &[RUN_TESTS, BAKE, EXPORT],
        ],
    ),
];

fn all(workspace: &Workspace) -> Vec<Action> {
    let in_menus = MENUS.iter().flat_map(|(_, groups)| groups.iter().copied().flatten());
    in_menus.chain(&workspace.tool_actions).copied().collect()
}

fn is_bound_in_the_game(workspace: &Workspace, key: Key) -> bool {
    let mut bound = workspace.assets.project().actions().values().flatten();
    bound.any(|it| it.name().eq_ignore_ascii_case(key.name()))
}

/// A game that has the keyboard leaves the editor only the function keys that it does not bind.
pub(crate) fn handle_keys(context: &Context, workspace: &mut Workspace, game_has_keyboard: bool) {
    if workspace.is_asking() {
        return;
    }
    let is_typing = widgets::is_escaping_a_field(context) || context.text_edit_focused();
    // With a button down, letters fly the camera.
    let is_free = !is_typing
        && !widgets::has_popup(context)
        && !context.input(|input| input.pointer.any_down());
    for event in context.input(|input| input.events.clone()) {
        // The window system's clipboard keys come as events of their own, besides their presses.
        let (held, pressed) = match &event {
            Event::Key { key: Key::X | Key::C | Key::V, modifiers, .. } if modifiers.command => {
                continue;
            }
            Event::Key { key, pressed: true, modifiers, .. } => (*modifiers, *key),
            Event::Cut => (CTRL, Key::X),
            Event::Copy => (CTRL, Key::C),
            Event::Paste(_) => (CTRL, Key::V),
            _ => continue,
        };
        let reaches = |action: &Action| match action.reach {
            Reach::Everywhere => true,
            Reach::Documents => {
                !is_typing
                    || (workspace.focus, workspace.undo_target) == (Pane::CODE, UndoTarget::Text)
            }
            Reach::View => is_free && workspace.focus != Pane::CODE,
            Reach::Scene => is_free && workspace.focus_edits() == Some(UndoTarget::Scene),
        };
        // They work with Shift down too, as it is while a character runs.
        let is_function_key = (Key::F1..=Key::F12).contains(&pressed);
        if game_has_keyboard && (!is_function_key || is_bound_in_the_game(workspace, pressed)) {
            continue;
        }
        let bound_with = |held: Modifiers| {
            let is_bound = |action: &Action| {
                action
                    .keys
                    .iter()
                    .any(|&(modifiers, key)| key == pressed && held.matches_exact(modifiers))
            };
            Vec::from_iter(all(workspace).into_iter().filter(|it| is_bound(it) && reaches(it)))
        };
        let mut bound = bound_with(held);
        if bound.is_empty() && is_function_key {
            bound = bound_with(PLAIN);
        }
        // A key that does nothing now is the game's, but a text field must not undo by itself.
        if bound.iter().any(|it| it.reach == Reach::Documents || (it.is_possible)(workspace)) {
            context.input_mut(|input| input.events.retain(|it| *it != event));
        }
        if let Some(action) = bound.into_iter().find(|it| (it.is_possible)(workspace)) {
            if let Event::Paste(text) = event {
                workspace.clipboard = text;
            }
            (action.run)(workspace);
        }
    }
}
