use std::fmt;

use riposte_world::{Entity, Error};

use crate::Simulation;

/// Messages past this many are dropped until someone has read the rest.
pub(crate) const MOST_UNREAD: usize = 10_000;

/// Something that a game has to tell the person who is running it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Message {
    /// What a script printed.
    Print(String),
    /// Something that was ignored.
    Warning(Error),
    /// Something that is broken. The rest of the game goes on.
    Error(Error),
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Print(text) => out.write_str(text),
            Self::Warning(warning) => write!(out, "warning: {warning}"),
            Self::Error(error) => write!(out, "error: {error}{}", error.trace_text()),
        }
    }
}

impl Simulation {
    /// Reports a problem that would otherwise come up again on every tick.
    pub fn report_once(&mut self, entity: Entity, error: Error) {
        let error = self.world.blame(entity, error);
        if self.reported.len() < MOST_UNREAD && self.reported.insert(error.to_string()) {
            self.report([error]);
        }
    }

    /// Queues errors as messages, along with those that the systems have gathered.
    pub fn report(&mut self, problems: impl IntoIterator<Item = Error>) {
        self.messages.extend(self.assets.take_notices().into_iter().map(Message::Warning));
        let gathered = [
            self.animation.take_problems(),
            self.physics.take_problems(),
            self.combat.take_problems(),
            self.ai.take_problems(),
        ];
        let all = problems.into_iter().chain(gathered.into_iter().flatten());
        // Errors have room of their own, so that no amount of printing hides one.
        let all = all.take((2 * MOST_UNREAD).saturating_sub(self.messages.len()));
        self.messages.extend(all.map(|problem| Message::Error(problem.in_file(&self.scene_file))));
    }

    /// Queues a line that a script has printed.
    pub fn print(&mut self, line: String) {
        if self.messages.len() < MOST_UNREAD {
            self.messages.push(Message::Print(line));
        }
    }
}
