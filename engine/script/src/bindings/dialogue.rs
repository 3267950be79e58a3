use std::sync::Arc;

use mlua::{Table, Value};
use riposte_dialogue::{Character, Dialogue};
use riposte_sim::Simulation;
use riposte_world::{Result, json};

use super::{combat::to_lua, events::check_room};
use crate::{
    api::{Api, Module, with_sim},
    convert::{Handle, Name, Options, Typed},
    vm::Meter,
};

/// What a turn costs, or finding and checking a card, in instructions.
const WORK: usize = 20_000;

fn on_dialogue<R>(sim: &mut Simulation, act: impl FnOnce(&mut Dialogue) -> Result<R>) -> Result<R> {
    check_room(sim)?;
    sim.with_dialogue(act)
}

fn take_turn(lua: &mlua::Lua, act: impl FnOnce(&mut Dialogue) -> Result<()>) -> mlua::Result<()> {
    Meter::spend(lua, WORK)?;
    with_sim(lua, |sim| on_dialogue(sim, act))
}

fn character(lua: &mlua::Lua, Name(name): Name) -> mlua::Result<Arc<Character>> {
    Meter::spend(lua, WORK)?;
    with_sim(lua, |sim| Character::of(&sim.assets, &name))
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module = api.module(
        "dialogue",
        "Runs conversations, called talks, and tracks relationships, facts, quests and items, all of which saved games hold. A `character` argument is the name of a card, such as `miller`. A card is the file that describes a character.",
    )?;
    bind_talk(&mut module)?;
    bind_relationships(&mut module)?;
    bind_story(&mut module)?;
    describe_records(api);
    Ok(())
}

fn bind_talk(module: &mut Module) -> mlua::Result<()> {
    module.raw(
        "start(character: string, options?: TalkOptions)",
        "Starts a conversation, and stops any other. `character` names a character's card (`NAME.character.toml`) or an ink story (`NAME.ink`).",
        |lua, (Name(name), options): (_, Option<Table>)| {
            Meter::spend(lua, WORK)?;
            let options = Options::new(options, &["speaker", "choices", "box"])?;
            let (speaker, choices, has_box): (Option<Handle>, _, Option<bool>) =
                (options.get("speaker")?, options.get("choices")?, options.get("box")?);
            with_sim(lua, |sim| {
                check_room(sim)?;
                let speaker = speaker.map(|it| it.alive(&sim.world)).transpose()?;
                sim.start_talk(&name, speaker, choices)?;
                sim.shows_talk = has_box.unwrap_or(true);
                Ok(())
            })
        },
    )?;
    module.raw(
        "turn(): Turn?",
        "Returns the conversation's latest turn: what the player said, its effects and the reply. The numbers are final at once, but the words may change until the `talk_turn` event.",
        |lua, ()| {
            let turn = with_sim(lua, |Simulation { dialogue, .. }| {
                let mut turn = json::to_value(&dialogue.turn());
                if let Some(character) = dialogue.character() {
                    (turn["character"], turn["name"]) =
                        (character.id().into(), character.name().into());
                    turn["is_waiting"] = dialogue.request().is_some().into();
                } else if let Some((ink, told)) = dialogue.ink().zip(dialogue.turn()) {
                    (turn["character"], turn["name"]) =
                        (ink.id().into(), told.speaker.as_deref().unwrap_or_default().into());
                    turn["is_waiting"] = false.into();
                }
                Ok(turn)
            });
            to_lua(lua, &turn?)
        },
    )?;
    module.function(
        "is_talking(): boolean",
        "Whether a conversation is under way, so that the player can say something.",
        |sim, ()| Ok(sim.dialogue.is_talking()),
    )?;
    module.raw(
        "choose(number: integer)",
        "Makes the player say one of the current turn's choices, counted from 1.",
        |lua, number: i64| take_turn(lua, |it| it.choose(number.try_into().unwrap_or(0))),
    )?;
    module.raw(
        "say(text: string)",
        "Makes the player say any text, as if they had typed it. The engine first works out what the text means, and then sends the `talk_turn` event with the reply.",
        |lua, Typed(text)| take_turn(lua, |it| it.say(&text)),
    )?;
    module.raw(
        "act(intent: string, topic?: string, risk?: integer)",
        "Makes the player say something with an intent such as `empathize`, a topic, and a risk (how much is at stake). The default topic is `daily`, and the default risk is 0. An unknown intent, topic or risk is an error.",
        |lua, (Name(intent), topic, risk): (_, Option<Name>, Option<i64>)| {
            take_turn(lua, |it| it.act(&intent, topic.as_ref().map_or("daily", |it| &it.0), risk.unwrap_or(0)))
        },
    )?;
    module.raw("leave()", "Makes the player say goodbye, and the character replies with a farewell. An ink story just stops.", |lua, ()| {
        take_turn(lua, Dialogue::leave)
    })?;
    module.function(
        "stop()",
        "Ends the conversation at once, if there is one, with no farewell.",
        |sim, ()| {
            sim.with_dialogue(Dialogue::stop);
            Ok(())
        },
    )?;
    module.function(
        "skip()",
        "Stops waiting for a language model's reply. The turn keeps the words that you wrote for it. Typed text that has not yet been understood is dropped.",
        |sim, ()| {
            sim.with_dialogue(Dialogue::skip);
            Ok(())
        },
    )
}

fn bind_relationships(module: &mut Module) -> mlua::Result<()> {
    module.raw(
        "relationship(character: string): table<string, integer>",
        "Returns the player's relationship with a character, as a number for each axis, such as `trust` or `respect`.",
        |lua, name| {
            let character = character(lua, name)?;
            let levels = with_sim(lua, |sim| Ok(sim.dialogue.story.relationship(&character)))?;
            lua.create_table_from(levels).map(Value::Table)
        },
    )?;
    module.raw(
        "influence(character: string, axis: string, base: number, cause: string): integer",
        "Changes one axis of a relationship, such as `trust`, for something that the player has done. `base` is the change before it is scaled by the rules for gains and losses. Returns how much the axis really changed.",
        |lua, (name, Name(axis), base, Name(cause))| {
            let character = character(lua, name)?;
            with_sim(lua, |sim| {
                Ok(on_dialogue(sim, |it| it.influence(&character, &axis, base, &cause))?.amount)
            })
        },
    )?;
    module.raw(
        "has_told(character: string, secret: string): boolean",
        "Whether the character has told the player this secret.",
        |lua, (name, Name(secret))| {
            let character = character(lua, name)?;
            with_sim(lua, |sim| sim.dialogue.story.has_told(&character, &secret))
        },
    )?;
    module.raw(
        "refresh(character: string)",
        "Repeating an intent, such as `empathize`, gains the player less each time. This resets those counts for a character, for example at a new chapter.",
        |lua, name| {
            let character = character(lua, name)?;
            with_sim(lua, |sim| {
                sim.dialogue.story.refresh(character.id());
                Ok(())
            })
        },
    )
}

fn bind_story(module: &mut Module) -> mlua::Result<()> {
    module.function(
        "reset()",
        "Stops any talk, and forgets every fact, quest, item and relationship, as for a new game.",
        |sim, ()| {
            on_dialogue(sim, |it| {
                it.stop();
                it.story = Default::default();
                Ok(())
            })
        },
    )?;
    module.function(
        "fact(name: string): boolean",
        "Whether a fact is true. A fact is a named flag of the player's progress, such as `met_miller`.",
        |sim, Name(name)| sim.dialogue.story.fact(&name),
    )?;
    module.function(
        "set_fact(name: string, holds?: boolean)",
        "Sets a fact, which is a named flag of the player's progress. The fact becomes true, unless `holds` is false.",
        |sim, (Name(name), holds): (_, Option<bool>)| {
            on_dialogue(sim, |it| it.story.set_fact(&name, holds.unwrap_or(true)))
        },
    )?;
    module.function(
        "quest(name: string): integer",
        "A quest's stage, which starts at 0.",
        |sim, Name(name)| sim.dialogue.story.quest(&name),
    )?;
    module.function(
        "set_quest(name: string, stage: integer)",
        "Puts a quest at a stage.",
        |sim, (Name(name), to)| on_dialogue(sim, |it| it.story.set_quest(&name, to)),
    )?;
    module.function(
        "item(name: string): integer",
        "Returns how many of an item the player has.",
        |sim, Name(name)| sim.dialogue.story.item(&name),
    )?;
    module.function(
        "give(item: string, count?: integer)",
        "Gives the player `count` of an item, or one if that is left out. A negative count takes items away, but never below 0.",
        |sim, (Name(name), count): (_, Option<i32>)| {
            on_dialogue(sim, |it| it.story.give(&name, count.unwrap_or(1)))
        },
    )
}

#[rustfmt::skip]
fn describe_records(api: &mut Api) {
    api.record("TalkOptions", "Options for `dialogue.start`.", &[
        ("speaker?: Entity", "The entity that gets the conversation's events. The conversation stops if this entity is despawned."),
        ("choices?: integer", "How many choices each turn offers, which is 3 or 4. If left out, the character's card decides."),
        ("box?: boolean", "Set this to false to hide the built-in dialogue box, and show the conversation yourself."),
    ]);
    api.record("Turn", "One turn of a conversation: what the player said, its effects, and the character's reply.", &[
        ("character: string", "The name of the character's card, or of the ink story."),
        ("name: string", "The speaker's name, as players see it."),
        ("line: string", "What the character says."),
        ("choices: TalkChoice[]", "What the player can say next. The list is empty once the conversation has ended."),
        ("said?: string", "The player's words."),
        ("heard?: string", "The intent that the character took from the player's words, such as `empathize`, or `unclear` if they were not understood."),
        ("tags?: { intent: string, topic: string, risk: integer }", "How the player's words were classified: what the player was trying to do, about what, and how much was at stake."),
        ("changes: { axis: string, amount: integer, value: integer, cause: string, working: string }[]", "The changes that this turn made to the relationship. Each has the `axis` that moved, such as `trust`, the `amount`, the new `value` and the `cause`. `working` shows how the amount was calculated."),
        ("relationship: table<string, integer>", "The value of each axis of the relationship, such as `trust`, after this turn."),
        ("mood: string", "The mood in which the character says the line, such as `warm`."),
        ("source: \"authored\"|\"model\"", "Who chose the line's words: `authored` for you, or `model` for a language model."),
        ("fixed: boolean", "Whether the line must be said exactly as written, so that no language model rewords it."),
        ("caught: boolean", "Whether the character saw through a lie in this turn."),
        ("exchange?: string", "The name of the exchange that took place in this turn. An exchange is a scripted moment in a character's card."),
        ("secret?: string", "The secret that was told."),
        ("taboo?: string", "The name of the taboo that the player broke in this turn. A taboo is something that the character will not hear."),
        ("ended?: string", "Why the conversation is over: `left`, `taboo`, `exchange`, or `end` for an ink story. It is nil while the conversation goes on."),
                ("speaker?: string", "The speaker that an ink story names for this line."),
        ("sound?: string", "The sound file in which the line is spoken."),
        ("notes?: string[]", "The tags of a story's line, such as `mood: warm`."),
        ("is_waiting: boolean", "Whether the engine is still working out what the player's text means, or waiting for a language model to word the reply."),
    ]);
    api.record("TalkChoice", "Something that the player is offered to say.", &[
        ("text: string", "The words that the player sees. They do not affect what the choice does."),
        ("intent: string", "What the player is trying to do with this choice, such as `empathize`."),
        ("topic: string", "What the choice is about, such as `quest`."),
        ("risk: integer", "How much is at stake, counted from 0. The risk scales the gains and losses in the relationship."),
        ("role: \"empathise\"|\"explore\"|\"confront\"|\"leave\"|\"story\"|\"continue\"", "The kind of choice. A character's card offers one of each of the first four in a turn, with `leave` only if it offers four. An ink story's choices are `story`, and its way on to the next line is `continue`."),
        ("exchange?: string", "The name of the exchange that this choice stands for, if any. An exchange is a scripted moment in a character's card."),
    ]);
    api.record("TalkEvent", "Something that has happened in a talk. Each callback says which fields it has.", &[
        ("character: string", "The name of the character's card."),
        ("line: string", "What the character says."),
        ("mood: string", "The mood in which the character says the line, such as `warm`."),
        ("cause: string", "Why the conversation ended, or why the relationship changed."),
        ("axis: string", "The axis of the relationship that changed, such as `trust`."),
        ("amount: integer", "How much the relationship's axis changed."),
        ("value: integer", "The new value of a relationship's axis, a quest's stage or an item's count. For a fact, it is 1 for true and 0 for false."),
        ("kind: string", "What kind of thing changed: `fact`, `quest` or `item`."),
        ("name: string", "The name of the fact, quest, item, secret or taboo that the event is about."),
    ]);
}
