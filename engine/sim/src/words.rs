//! What the engine itself says to a player. `riposte strings` gathers these with a project's own.

pub(crate) const SKIP_CUTSCENE: &str = "[key=menu_accept] Skip";
pub(crate) const SKIP: &str = "Skip";
pub(crate) const CLOSE: &str = "Close";
pub(crate) const LEAVE: &str = "Leave";
pub(crate) const YOU_SAID: &str = "You: {@words}";
pub(crate) const SAY_SOMETHING: &str = "Say something else…";

/// Those that a project with sequences can come to show.
pub const OF_SEQUENCES: &[&str] = &[SKIP_CUTSCENE];
/// Those that a project with stories can come to show.
pub const OF_STORIES: &[&str] = &[CLOSE, YOU_SAID, riposte_dialogue::Choice::GO_ON];
/// Those that a project with cards can come to show.
pub const OF_CARDS: &[&str] = &[SKIP, CLOSE, LEAVE, YOU_SAID, SAY_SOMETHING];
