//! How far an axis moves.

use crate::{Change, Character, DialogueEvent, Story, name::Name};

/// The factors on a base.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stakes {
    pub(crate) quest: f64,
    pub(crate) risk: f64,
    pub(crate) repeat: f64,
}

impl Stakes {
    pub(crate) const PLAIN: Self = Self { quest: 1.0, risk: 1.0, repeat: 1.0 };

    /// Moves one of a character's axes.
    pub(crate) fn apply(
        self,
        character: &Character,
        story: &mut Story,
        (name, base): (&Name, f64),
        cause: &str,
    ) -> Change {
        let (axis, before) = (character.card.axes[name], story.level(character, name));
        let (mut product, mut working) = (base, base.to_string());
        let mut scale = |factor: f64, label: &str| {
            if factor != 1.0 {
                product *= factor;
                working += &format!(" × {factor} {label}");
            }
        };
        let room = f64::from(axis.max() - before) / f64::from(axis.max());
        if base > 0.0 {
            scale(room, "room");
            scale(self.quest, "quest");
        }
        scale(self.risk, "risk");
        // Only what the player wants wears out: the tenth insult stings like the first.
        if base * f64::from(axis.favour()) > 0.0 {
            scale(self.repeat, "repeat");
        }
        // A product that is a half on paper can fall just short of it in binary.
        let amount = (product + 1e-9_f64.copysign(product)).round() as i32;
        let value = before.saturating_add(amount).clamp(0, axis.max());
        story.bond_mut(character).axes.insert(name.clone(), value);
        let (axis, cause) = (name.to_string(), cause.to_owned());
        let change = Change { axis, amount: value - before, value, cause, working };
        if value != before {
            let (character, change) = (character.id().to_owned(), change.clone());
            story.news.push(DialogueEvent::RelationshipChanged { character, change });
        }
        change
    }
}
