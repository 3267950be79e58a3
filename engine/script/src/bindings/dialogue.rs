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
        "Talks, relationships and the story. A `character` is the name of its card, such as `miller`. Saved games hold all of it.",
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
        "Begins a talk with a card or a story, and stops any other.",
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
        "The latest turn. Its numbers are final at once, and its words with `talk_turn`.",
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
        "Whether the player can say something.",
        |sim, ()| Ok(sim.dialogue.is_talking()),
    )?;
    module.raw(
        "choose(number: integer)",
        "Says one of the turn's choices.",
        |lua, number: i64| take_turn(lua, |it| it.choose(number.try_into().unwrap_or(0))),
    )?;
    module.raw(
        "say(text: string)",
        "Says free text. Its turn comes with `talk_turn`, once the text has been classified.",
        |lua, Typed(text)| take_turn(lua, |it| it.say(&text)),
    )?;
    module.raw(
        "act(intent: string, topic?: string, risk?: integer)",
        "Says something with given tags, by default about `daily` at risk 0. Unknown tags are an error.",
        |lua, (Name(intent), topic, risk): (_, Option<Name>, Option<i64>)| {
            take_turn(lua, |it| it.act(&intent, topic.as_ref().map_or("daily", |it| &it.0), risk.unwrap_or(0)))
        },
    )?;
    module.raw("leave()", "Takes leave, and gets a farewell.", |lua, ()| {
        take_turn(lua, Dialogue::leave)
    })?;
    module.function(
        "stop()",
        "Drops the talk, if there is one, with no farewell.",
        |sim, ()| {
            sim.with_dialogue(Dialogue::stop);
            Ok(())
        },
    )?;
    module.function(
        "skip()",
        "Cancels the wait for a model. The turn keeps its authored words.",
        |sim, ()| {
            sim.with_dialogue(Dialogue::skip);
            Ok(())
        },
    )
}

fn bind_relationships(module: &mut Module) -> mlua::Result<()> {
    module.raw(
        "relationship(character: string): table<string, integer>",
        "Each of its axes.",
        |lua, name| {
            let character = character(lua, name)?;
            let levels = with_sim(lua, |sim| Ok(sim.dialogue.story.relationship(&character)))?;
            lua.create_table_from(levels).map(Value::Table)
        },
    )?;
    module.raw(
        "influence(character: string, axis: string, base: number, cause: string): integer",
        "Moves an axis for a deed, by the formula for a gain or a loss, and returns by how much.",
        |lua, (name, Name(axis), base, Name(cause))| {
            let character = character(lua, name)?;
            with_sim(lua, |sim| {
                Ok(on_dialogue(sim, |it| it.influence(&character, &axis, base, &cause))?.amount)
            })
        },
    )?;
    module.raw(
        "has_told(character: string, secret: string): boolean",
        "Whether it has told a secret.",
        |lua, (name, Name(secret))| {
            let character = character(lua, name)?;
            with_sim(lua, |sim| sim.dialogue.story.has_told(&character, &secret))
        },
    )?;
    module.raw(
        "refresh(character: string)",
        "Lets every intent yield in full again, as at a new chapter.",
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
        "Whether a fact holds.",
        |sim, Name(name)| sim.dialogue.story.fact(&name),
    )?;
    module.function(
        "set_fact(name: string, holds?: boolean)",
        "Makes a fact hold or, with false, not.",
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
        "How many the player has.",
        |sim, Name(name)| sim.dialogue.story.item(&name),
    )?;
    module.function(
        "give(item: string, count?: integer)",
        "Gives the player one, or a count. A negative one takes, as far as 0.",
        |sim, (Name(name), count): (_, Option<i32>)| {
            on_dialogue(sim, |it| it.story.give(&name, count.unwrap_or(1)))
        },
    )
}

#[rustfmt::skip]
fn describe_records(api: &mut Api) {
    api.record("TalkOptions", "How a talk is held.", &[
        ("speaker?: Entity", "What gets the talk's events. The talk stops if it is despawned."),
        ("choices?: integer", "3 or 4; by default, as the card says."),
        ("box?: boolean", "False leaves showing the talk to you."),
    ]);
    api.record("Turn", "What the player said, what that did, and the reply.", &[
        ("character: string", "Its card's name."),
        ("name: string", "What players know it as."),
        ("line: string", "What it says."),
        ("choices: TalkChoice[]", "None once the talk has ended."),
        ("said?: string", "The player's words."),
        ("heard?: string", "An intent, or `unclear`."),
        ("tags?: { intent: string, topic: string, risk: integer }", "What the words counted as."),
        ("changes: { axis: string, amount: integer, value: integer, cause: string, working: string }[]", "What they did."),
        ("relationship: table<string, integer>", "Each axis, after the turn."),
        ("mood: string", "The acting direction."),
        ("source: \"authored\"|\"model\"", "Who worded it."),
        ("fixed: boolean", "Whether the writer has fixed the line."),
        ("caught: boolean", "Whether a lie was seen through."),
        ("exchange?: string", "The story beat that took place."),
        ("secret?: string", "The secret that was told."),
        ("taboo?: string", "The taboo that was broken."),
        ("ended?: string", "Why the talk is over."),
        ("notes?: string[]", "The tags of a story's line, such as `mood: warm`."),
        ("is_waiting: boolean", "Whether text is being classified, or the turn worded."),
    ]);
    api.record("TalkChoice", "Something that the player is offered to say.", &[
        ("text: string", "Its words, which decide nothing."),
        ("intent: string", "Such as `empathize`."),
        ("topic: string", "Such as `quest`."),
        ("risk: integer", "From 0."),
        ("role: \"empathise\"|\"explore\"|\"confront\"|\"leave\"", "Its slot."),
        ("exchange?: string", "The story beat that it is."),
    ]);
    api.record("TalkEvent", "Something that has happened in a talk. Each callback says which fields it has.", &[
        ("character: string", "Its card's name."),
        ("line: string", "What it says."),
        ("mood: string", "How it says that."),
        ("cause: string", "Why."),
        ("axis: string", "Such as `trust`."),
        ("amount: integer", "How far that has moved."),
        ("value: integer", "Where an axis, a quest or an item's count is now. A fact is 1 or 0."),
        ("kind: string", "`fact`, `quest` or `item`."),
        ("name: string", "Of that, or of a secret or a taboo."),
    ]);
}
