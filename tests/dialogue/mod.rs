//! Talks: the rules, the cards, the voices and their place in a game.

mod cards;
mod farming;
mod get_model;
mod hearing;
mod in_game;
mod keys;
mod mock;
mod rules;
mod servers;
mod voices;

use std::{fs, process::Command, sync::Arc};

use riposte_assets::{Assets, Project};
use riposte_dialogue::{Character, Dialogue};
use riposte_world::Result;
use serde_json::Value;

use crate::support::{Outcome, Sandbox, repository, riposte};

const CARD: &str = "assets/miller.character.toml";

/// The body starts on line 3.
fn card(body: &str) -> String {
    format!("version = 1\nname = \"Miller\"\n{body}")
}

fn try_miller(body: &str) -> Result<Arc<Character>> {
    let project = Sandbox::new();
    Character::of(&project.write(CARD, card(body)).assets(), "miller")
}

fn harbourmaster() -> Arc<Character> {
    Character::of(&Assets::new(Project::open(repository()).unwrap()), "harbourmaster").unwrap()
}

fn talk_to(character: Arc<Character>) -> Dialogue {
    let mut dialogue = Dialogue::default();
    dialogue.start(character, None).unwrap();
    dialogue
}

/// `riposte talk` with the demo's harbourmaster, given some lines.
fn talk_command(input: &str) -> Command {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, input).unwrap();
    let mut command = riposte();
    command.args(["talk", "harbourmaster", "--json", "--project"]).arg(repository());
    command.stdin(file.reopen().unwrap());
    command
}

#[track_caller]
fn turns(outcome: &Outcome) -> Vec<Value> {
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    outcome.stdout.lines().map(|it| serde_json::from_str(it).unwrap()).collect()
}
