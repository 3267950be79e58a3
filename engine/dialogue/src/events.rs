use riposte_world::{Event, EventValue};

use crate::Change;

/// Something that has happened in a talk or to the story. `character` is a character's id.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "`CALLBACKS` describes the fields")]
pub enum DialogueEvent {
    /// A talk has begun.
    Started { character: String },
    /// A turn has got its words.
    Spoke { character: String, line: String, mood: String },
    /// A talk is over.
    Ended { character: String, cause: String },
    /// An axis has moved.
    RelationshipChanged { character: String, change: Change },
    /// A secret has come out.
    SecretTold { character: String, name: String },
    /// A taboo has been broken.
    TabooBroken { character: String, name: String },
    /// A story's line has an `event` tag.
    Cue { character: String, name: String },
    /// A fact, a quest or an item has changed.
    StoryChanged { kind: String, name: String, value: u32 },
}

impl DialogueEvent {
    /// The signature and the description of the script's function that gets each.
    #[rustfmt::skip]
    pub const CALLBACKS: &[(&str, &str)] = &[
        ("on_talk_started?: fun(self: Script, event: TalkEvent)", "The entity has become the speaker in a conversation. `event.character` names its card or story."),
        ("on_talk_turn?: fun(self: Script, event: TalkEvent)", "The character says `event.line`, in the mood `event.mood`. `dialogue.turn()` has the rest of the turn."),
        ("on_talk_ended?: fun(self: Script, event: TalkEvent)", "The conversation is over. `event.cause` is `left`, `taboo`, `exchange`, `end` or `stopped`."),
        ("on_relationship_changed?: fun(self: Script, event: TalkEvent)", "One axis of the character's relationship with the player, `event.axis`, has moved by `event.amount` to `event.value`. `event.cause` says why."),
        ("on_secret_told?: fun(self: Script, event: TalkEvent)", "The character has told the secret `event.name`."),
        ("on_taboo_broken?: fun(self: Script, event: TalkEvent)", "The player has broken the character's taboo `event.name`."),
        ("on_story_changed?: fun(self: Script, event: TalkEvent)", "The fact, quest or item `event.name` now has the value `event.value`. `event.kind` is `fact`, `quest` or `item`. Outside a conversation, this event is for no entity."),
    ];
}

impl Event for DialogueEvent {
    fn name(&self) -> &str {
        match self {
            Self::Started { .. } => "talk_started",
            Self::Spoke { .. } => "talk_turn",
            Self::Ended { .. } => "talk_ended",
            Self::RelationshipChanged { .. } => "relationship_changed",
            Self::SecretTold { .. } => "secret_told",
            Self::TabooBroken { .. } => "taboo_broken",
            Self::StoryChanged { .. } => "story_changed",
            Self::Cue { name, .. } => name,
        }
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        let text = |key, text: &String| (key, EventValue::Text(text.clone()));
        let (who, number) = (|it| text("character", it), |key, it| (key, EventValue::Integer(it)));
        match self {
            Self::Started { character } | Self::Cue { character, .. } => vec![who(character)],
            Self::Spoke { character, line, mood } => {
                vec![who(character), text("line", line), text("mood", mood)]
            }
            Self::Ended { character, cause } => vec![who(character), text("cause", cause)],
            Self::RelationshipChanged { character, change } => vec![
                who(character),
                text("axis", &change.axis),
                number("amount", change.amount.into()),
                number("value", change.value.into()),
                text("cause", &change.cause),
            ],
            Self::SecretTold { character, name } | Self::TabooBroken { character, name } => {
                vec![who(character), text("name", name)]
            }
            Self::StoryChanged { kind, name, value } => {
                vec![text("kind", kind), text("name", name), number("value", (*value).into())]
            }
        }
    }
}
