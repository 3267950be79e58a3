use std::sync::Arc;

use riposte_game::{Game, History};
use riposte_world::Input;

/// All that has come into a play from outside. Unlike a replay it has no hashes, which take time.
#[derive(Clone, Default)]
pub(super) struct Tape {
    /// One for each tick. Neighbours that are equal share theirs.
    inputs: Vec<Arc<Input>>,
    /// Lua from the prompt, each with the number of ticks before it.
    commands: Vec<(u64, String)>,
}

impl Tape {
    pub(super) fn length(&self) -> u64 {
        self.inputs.len() as u64
    }

    /// The input that follows a number of ticks.
    pub(super) fn input(&self, ticks: u64) -> &Input {
        &self.inputs[ticks as usize]
    }

    pub(super) fn commands(&self, ticks: u64) -> impl Iterator<Item = &str> {
        self.commands.iter().filter(move |it| it.0 == ticks).map(|it| it.1.as_str())
    }

    pub(super) fn push(&mut self, input: &Input) {
        let same = self.inputs.last().filter(|last| ***last == *input).cloned();
        self.inputs.push(same.unwrap_or_else(|| Arc::new(input.clone())));
    }

    pub(super) fn push_command(&mut self, ticks: u64, code: &str) {
        self.commands.push((ticks, code.into()));
    }

    /// Forgets all that came after a number of ticks.
    pub(super) fn truncate(&mut self, ticks: u64) {
        self.inputs.truncate(ticks as usize);
        self.commands.retain(|it| it.0 <= ticks);
    }

    /// Does to a game what was done next.
    pub(super) fn step(
        &self,
        game: &mut Game,
        journal: &mut super::Journal,
        history: &mut History,
    ) {
        game.step(self.input(game.ticks()));
        journal.record(game);
        history.record(game);
        self.evaluate_commands(game);
    }

    /// Snapshots are taken before this, since more may be typed at their tick.
    pub(super) fn evaluate_commands(&self, game: &mut Game) {
        self.commands(game.ticks()).for_each(|code| game.evaluate(code));
    }
}
