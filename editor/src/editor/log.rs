use std::collections::VecDeque;

use riposte_script::Message;
use riposte_world::Result;

const MOST_LINES: usize = 2000;
/// A problem that is among this many latest lines is counted, not added again.
const RECENT: usize = 20;

/// What the console shows: messages, each with how often it came.
#[derive(Default)]
pub(super) struct Log {
    pub(super) lines: VecDeque<(Message, usize)>,
}

impl Log {
    pub(super) fn add(&mut self, message: Message) {
        let reach = if matches!(message, Message::Print(_)) { 1 } else { RECENT };
        match self.lines.iter_mut().rev().take(reach).find(|(known, _)| *known == message) {
            Some((_, count)) => *count += 1,
            None => self.lines.push_back((message, 1)),
        }
        if self.lines.len() > MOST_LINES {
            self.lines.pop_front();
        }
    }

    pub(super) fn say(&mut self, text: String) {
        self.add(Message::Print(text));
    }

    /// Shows an error, or hands the value on.
    pub(super) fn check<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.add(Message::Error(error))).ok()
    }
}
