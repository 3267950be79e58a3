//! A project's own invariants. Lua from the prompt checks them, so that a finding's replay checks them too.

use riposte_assets::Assets;
use riposte_game::{Command, Game, Message, Setup};
use riposte_world::{Error, Result, Scene};

const FILE: &str = "scripts/playtest.lua";
/// How a broken rule's error begins.
pub(super) const BROKEN: &str = "a rule is broken: ";

const LIST: &str = r#"
local rules = require("playtest")
assert(type(rules) == "table", "must return a table of rules, each a function under its name")
for name, holds in pairs(rules) do
  assert(type(name) == "string" and type(holds) == "function", "each rule must be a function under its name")
  print("rule " .. ("%q"):format(name))
end"#;

/// Its own coroutine keeps the trace of a rule that throws.
fn checker(quoted_name: &str) -> Command {
    Command::Lua(format!(
        r#"local name = {quoted_name}
while true do
  wait()
  local rule = coroutine.create(require("playtest")[name])
  local ok, held, why = coroutine.resume(rule)
  why = not ok and tostring(held) or why
  if coroutine.status(rule) ~= "dead" then ok, why = false, "a rule cannot wait" end
  if not ok or held == false then error("{BROKEN}" .. name .. (why and "\n" .. tostring(why) or ""), 0) end
end"#
    ))
}

/// One for each rule, so that the others go on when one breaks. It fails if the game cannot start.
pub(super) fn commands(assets: &Assets, scene: &Scene, setup: &Setup) -> Result<Vec<Command>> {
    let mut game = Game::start(assets.clone(), scene, setup.clone())?;
    if assets.project().find(FILE).is_err() {
        return Ok(Vec::new());
    }
    game.take_messages();
    game.evaluate(LIST);
    let command = |message| match message {
        Message::Print(line) => line.strip_prefix("rule ").map(checker).map(Ok),
        Message::Error(error) if error.file() == Some(FILE.as_ref()) => Some(Err(error)),
        Message::Error(error) => Some(Err(Error::new(error.cause()).in_file(FILE))),
        _ => None,
    };
    game.take_messages().into_iter().filter_map(command).collect()
}
