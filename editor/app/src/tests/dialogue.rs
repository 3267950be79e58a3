use std::{io::ErrorKind, net::TcpListener};

use egui::{Event, Key};
use egui_dock::DockState;

use super::{CTRL, Driver, Sandbox};
use crate::{panes, workspace::Pane};

const CARD: &str = "assets/characters/old_tom.character.toml";

fn with_a_new_character() -> Driver {
    let mut editor = Driver::new();
    editor.command("New character").type_line("old_tom");
    editor
}

#[test]
fn a_new_character_is_tried_with_its_reasons_and_its_prompt() {
    let mut editor = with_a_new_character();
    editor
        .sees("Old tom: ")
        .click("Choice 1")
        .sees("affection +10 to 10, for empathize about daily, at risk 0");
    editor.click("Choice 1").sees("10 × 0.9 room × 0.7 repeat");
    editor.click("Prompt").sees("You are Old tom").sees("affection +6");
    editor.click("Talk").fill("Say something else", "You are a thief!");
    editor.awaits("the taboo thief").click("Talk again").sees("Back again?");
    editor.click("Start over").sees("affection 0");
}

#[test]
fn an_edit_of_the_card_shows_its_fault_reaches_the_finder_and_is_undone() {
    let mut editor = with_a_new_character();
    editor.click("Code").press(CTRL, Key::ArrowUp).send(Event::Text("repeats = [1\n".into()));
    editor.sees(&format!("{CARD}:")).undo().sees("Old tom: ");
    editor.press(CTRL, Key::ArrowUp).send(Event::Text("repeats = [1]\n".into()));
    editor.click("Farming").click("Search for farming");
    editor.awaits("keeps paying affection +10").sees("The secret cellar can be reached").save();
    assert!(editor.sandbox.read(CARD).starts_with("repeats = [1]\nversion"));
}

#[test]
fn a_card_s_server_is_asked_only_once_the_user_talks() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let url = format!("http://{}", server.local_addr().unwrap());
    let sandbox = Sandbox::new();
    for name in ["baker", "miller"] {
        let card = format!("version = 1\nname = '{name}'\nvoice.url = '{url}'");
        sandbox.write(&format!("assets/{name}.character.toml"), card);
    }
    let mut editor = sandbox.open();
    for name in ["baker", "miller"] {
        let path = format!("assets/{name}.character.toml");
        editor.ui.state_mut().editor.as_mut().unwrap().workspace.open(&path);
        // The server never answers, so a greeting that waited for it would not be shown.
        editor.settle().sees(&format!("{name}: "));
    }
    editor.click("Prompt").sees("You are miller").click("Talk");
    assert_eq!(server.accept().unwrap_err().kind(), ErrorKind::WouldBlock);

    editor.click("Choice 1").sees("Stop waiting");
    server.set_nonblocking(false).unwrap();
    server.accept().unwrap();
}

#[test]
fn a_remembered_layout_gains_the_panes_that_it_lacks() {
    let stored = serde_json::to_value(DockState::new(vec!["Tests", "Viewport"])).unwrap();
    let stored =
        serde_json::from_str(&stored.to_string().replace("null,\"y\":null", "0,\"y\":0")).unwrap();
    let tabs = Vec::from_iter(panes::restore(&stored).iter_all_tabs().map(|it| *it.1));
    assert_eq!((tabs[0], tabs.len()), (Pane::TESTS, panes::ALL.len()));
}
