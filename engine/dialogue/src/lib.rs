//! Talking to characters. Rules decide every number; a voice, authored or a model's, only words them.
//!
//! Nothing here reaches outside the process. What needs a model is a [`Request`], and whoever
//! runs the [`Dialogue`] gives the [`Answer`].
//!
//! ```
//! use riposte_assets::{Assets, Project};
//! use riposte_dialogue::{Character, Dialogue};
//!
//! let assets = Assets::new(Project::loose(".".as_ref())?);
//! let card = "version = 1\nname = \"Miller\"";
//! let mut dialogue = Dialogue::default();
//! dialogue.start(Character::from_text(&assets, "miller.character.toml", card)?, None)?;
//! dialogue.act("empathize", "daily", 0)?;
//! assert_eq!(dialogue.turn().unwrap().relationship["affection"], 10);
//! # Ok::<(), riposte_world::Error>(())
//! ```

mod card;
mod character;
mod condition;
mod dialogue;
mod events;
mod farming;
mod goods;
mod hearing;
mod name;
mod prompt;
mod quests;
mod rules;
mod story;
mod turn;
mod written;

pub use card::Voice;
pub use character::Character;
pub use dialogue::{Answer, Dialogue, Request, SavedDialogue};
pub use events::DialogueEvent;
pub use farming::{Curve, Farming, Finding};
pub use goods::{Item, ItemSheet, LootSheet, Offer, ShopSheet, check_goods, sheet_at};
pub use hearing::{Hearing, Reading};
pub use prompt::{Prompt, Wording};
pub use quests::{LoggedObjective, LoggedQuest, QuestBook};
pub use story::Story;
pub use turn::{Change, Choice, Tags, Turn};
pub use written::{Ink, InkSource};
