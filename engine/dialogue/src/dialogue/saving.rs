use std::hash::Hasher;

use indexmap::IndexMap;
use riposte_assets::Assets;
use riposte_world::Error;
use serde::{Deserialize, Serialize};

use super::{Dialogue, Talk};
use crate::{Character, Story, character::id_of, name::Name, story::Marks};

/// What a saved game holds of a [`Dialogue`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SavedDialogue {
    story: Story,
    #[serde(skip_serializing_if = "Option::is_none")]
    talk: Option<Talk>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tale: Option<super::tales::Progress>,
}

fn lacking<'a, T>(
    names: impl IntoIterator<Item = &'a Name>,
    known: &IndexMap<Name, T>,
) -> Vec<&'a Name> {
    names.into_iter().filter(|name| !known.contains_key(*name)).collect()
}

impl SavedDialogue {
    /// Follows a card or a story to another path, and so its character to another name.
    pub fn follow_move(&mut self, from: &str, to: &str) {
        let [old, new] = [from, to].map(crate::written::id_of);
        if riposte_assets::has_extension(from, crate::Ink::EXTENSION)
            && let Some(bookmark) = self.story.bookmarks.remove(&old)
        {
            self.tale
                .iter_mut()
                .filter(|it| it.story == old)
                .for_each(|it| it.story.clone_from(&new));
            self.story.bookmarks.entry(new).or_insert(bookmark);
        }
        let (old, new) = (id_of(from), id_of(to));
        if !Character::is_card(from) || self.story.bonds.contains_key(&new) {
            return;
        }
        if let Some(talk) = self.talk.as_mut().filter(|talk| talk.character == old) {
            talk.character.clone_from(&new);
        }
        if let Some(bond) = self.story.bonds.remove(&old) {
            self.story.bonds.insert(new, bond);
        }
    }
}

impl Dialogue {
    /// The story and the talk, even in the middle of a turn.
    pub fn save(&self) -> SavedDialogue {
        let story = Story { news: Vec::new(), ..self.story.clone() };
        SavedDialogue {
            story,
            tale: self.tale.as_ref().map(|it| it.progress.clone()),
            talk: self.talk.as_ref().map(|it| it.1.clone()),
        }
    }

    /// Goes back to what was saved, and lists what the cards have no place for. The story keeps that too.
    pub fn restore(&mut self, saved: SavedDialogue, assets: &Assets) -> Vec<Error> {
        (self.story, self.talk, self.tale, self.request) = (saved.story, None, None, None);
        let mut unrestored = Vec::new();
        for (id, bond) in &self.story.bonds {
            let lost = |cause: String| Error::new(format!("the relationship with `{id}`: {cause}"));
            let character = match Character::of(assets, id) {
                Ok(character) => character,
                Err(error) => {
                    unrestored.push(lost(error.to_string()));
                    continue;
                }
            };
            let card = &character.card;
            let Marks { told, broke, had, upheld, betrayed } = &bond.marks;
            let missing = [
                ("axis", lacking(bond.axes.keys(), &card.axes)),
                ("secret", lacking(told, &card.secrets)),
                ("taboo", lacking(broke, &card.taboos)),
                ("exchange", lacking(had, &card.exchanges)),
                ("value", lacking(upheld.union(betrayed), &card.values)),
            ];
            for (kind, names) in missing {
                unrestored.extend(
                    names.iter().map(|name| lost(format!("the card has no {kind} `{name}`"))),
                );
            }
        }
        if let Some(talk) = saved.talk {
            match Character::of(assets, &talk.character) {
                Ok(character) => {
                    self.talk = Some((character, talk));
                    self.ask();
                }
                Err(_) if talk.turn.ended.is_some() => {}
                Err(error) => unrestored.push(Error::new(format!("the talk has ended: {error}"))),
            }
        }
        if let Some(Err(error)) =
            saved.tale.filter(|it| it.turn.ended.is_none()).map(|it| self.restore_tale(assets, it))
        {
            unrestored.push(Error::new(format!("the talk has ended: {error}")));
        }
        unrestored
    }

    /// Goes on with the talk under an edited card. Another character's changes nothing.
    pub fn follow_card(&mut self, edited: std::sync::Arc<Character>) {
        if let Some((character, _)) = self.talk.as_mut().filter(|it| it.0.id() == edited.id()) {
            *character = edited;
        }
    }

    /// A text for each fact that holds, each quest's stage and each kind of item that the player has.
    pub fn milestones(&self) -> impl Iterator<Item = String> {
        self.story.plot.milestones()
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
