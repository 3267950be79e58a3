use std::hash::Hasher;

use riposte_assets::Assets;
use riposte_world::Result;
use serde::{Deserialize, Serialize};

use super::{Dialogue, Talk};
use crate::{Character, Story};

/// What a saved game holds of a [`Dialogue`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SavedDialogue {
    story: Story,
    #[serde(skip_serializing_if = "Option::is_none")]
    talk: Option<Talk>,
}

impl Dialogue {
    /// The story and the talk, even in the middle of a turn.
    pub fn save(&self) -> SavedDialogue {
        let story = Story { news: Vec::new(), ..self.story.clone() };
        SavedDialogue { story, talk: self.talk.as_ref().map(|it| it.1.clone()) }
    }

    /// Goes back to what was saved. If the talk's card cannot be read, the story is still restored.
    pub fn restore(&mut self, saved: SavedDialogue, assets: &Assets) -> Result<()> {
        (self.story, self.talk, self.request) = (saved.story, None, None);
        if let Some(talk) = saved.talk {
            self.talk = Some((Character::of(assets, &talk.character)?, talk));
            self.ask();
        }
        Ok(())
    }

    /// Goes on with the talk under an edited card. Another character's changes nothing.
    pub fn follow_card(&mut self, edited: std::sync::Arc<Character>) {
        if let Some((character, _)) = self.talk.as_mut().filter(|it| it.0.id() == edited.id()) {
            *character = edited;
        }
    }

    /// Adds the story's numbers to a digest. An untouched story adds nothing, and words never do.
    pub fn hash_state(&self, hasher: &mut impl Hasher) {
        if self.story.plot != Default::default() || !self.story.bonds.is_empty() {
            let axes = Vec::from_iter(self.story.bonds.iter().map(|(id, bond)| (id, &bond.axes)));
            let numbers = (&self.story.plot, axes, self.is_talking());
            hasher.write(&serde_json::to_vec(&numbers).unwrap_or_default());
        }
    }
}
