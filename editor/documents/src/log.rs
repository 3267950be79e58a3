use std::collections::VecDeque;

use riposte_sim::Message;
use riposte_world::{Error, Result};

const MOST_LINES: usize = 2000;
/// A problem that is among this many latest lines is counted, not added again.
const RECENT: usize = 20;

/// What the console shows: messages, each with how often it came.
#[derive(Default)]
pub struct Log {
    pub lines: VecDeque<(Message, usize)>,
    /// Grows with every change.
    pub revision: u64,
}

impl Log {
    pub fn add(&mut self, message: Message) {
        let reach = if matches!(message, Message::Print(_)) { 1 } else { RECENT };
        let known = self.lines.iter().rev().take(reach).position(|(known, _)| *known == message);
        let before = known.and_then(|back| self.lines.remove(self.lines.len() - 1 - back));
        self.lines.push_back((message, before.map_or(1, |(_, count)| count + 1)));
        self.lines.drain(..self.lines.len().saturating_sub(MOST_LINES));
        self.revision += 1;
    }

    pub fn clear(&mut self) {
        self.lines.clear();
        self.revision += 1;
    }

    /// Drops the problems of a file, whose lines they no longer fit.
    pub fn forget(&mut self, path: &str) {
        self.lines.retain(|(message, _)| !matches!(message, Message::Error(it) if it.file() == Some(path.as_ref())));
        self.revision += 1;
    }

    pub fn say(&mut self, text: String) {
        self.add(Message::Print(text));
    }

    pub fn fail(&mut self, error: Error) {
        self.add(Message::Error(error));
    }

    /// Shows an error, or hands the value on.
    pub fn check<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.fail(error)).ok()
    }

    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        self.lines.iter().filter_map(|(message, _)| match message {
            Message::Error(error) => Some(error),
            _ => None,
        })
    }
}
