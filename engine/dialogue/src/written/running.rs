//! Takes a story on by one line. Between lines it is only a bookmark, so it is copied and saved as any value is.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
    sync::Arc,
    time::Duration,
};

use bladeink::{
    story::{Story as Player, external_functions::ExternalFunctionError},
    value_type::ValueType,
};
use riposte_assets::Assets;
use riposte_world::{Error, Result, fail};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Ink;
use crate::{Character, Story, name::Name, rules::Stakes};

/// What a story can call, each with its parameters.
pub(super) const FUNCTIONS: [(&str, &str); 8] = [
    ("fact", "a"),
    ("quest", "a"),
    ("item", "a"),
    ("relationship", "a, b"),
    ("set_fact", "a, b"),
    ("set_quest", "a, b"),
    ("give", "a, b"),
    ("influence", "a, b, c"),
];
/// So many of the first only read, and may be called while ink looks ahead.
const READERS: usize = 4;
/// How many instructions may pass with nothing said.
const MOST_STEPS: u64 = 200_000;
/// How many lines of a rewritten knot are read to find the place again.
const MOST_REREAD: usize = 300;
/// The parts of ink's state that do not point into the story.
const MEMORY: [&str; 6] =
    ["variablesState", "visitCounts", "turnIndices", "turnIdx", "storySeed", "previousRandom"];

/// Where a story has come to, with its variables and what has been seen of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Bookmark {
    /// Ink's own JSON.
    state: Arc<str>,
    knot: String,
    /// That of the knot, in hexadecimal.
    shape: String,
    /// What each choice that has been taken is known by, by its path.
    marks: BTreeMap<String, [String; 2]>,
}

/// What has a story go on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Step {
    /// A new talk, from the top.
    Start,
    Next,
    /// A choice, counted from 0.
    Choose(usize),
    /// Back to the line that it was at, in a knot that has been rewritten.
    Find,
}

/// What a step comes to.
#[derive(Default)]
pub(crate) struct Said {
    /// It is empty if only choices or the end have followed.
    pub(crate) line: String,
    pub(crate) tags: Vec<String>,
    /// Those at the top of the story.
    pub(crate) own_tags: Vec<String>,
    pub(crate) choices: Vec<String>,
    pub(crate) goes_on: bool,
}

/// The value of a tag such as `mood: warm`, if it has a name.
pub(crate) fn value_of<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    tag.split_once(':').filter(|it| it.0.trim().eq_ignore_ascii_case(name)).map(|it| it.1.trim())
}

fn call(
    story: &mut Story,
    assets: &Assets,
    (cause, function): (&str, &str),
    args: &[ValueType],
) -> Result<Option<ValueType>> {
    let text = |place: usize| match args.get(place) {
        Some(ValueType::String(text)) => Ok(&*text.string),
        _ => fail!("its argument {} must be a name in quotes", place + 1),
    };
    let number = |place: usize| match args.get(place) {
        Some(ValueType::Int(number)) => Ok(f64::from(*number)),
        Some(ValueType::Float(number)) => Ok(f64::from(*number)),
        Some(ValueType::Bool(flag)) => Ok(f64::from(*flag)),
        _ => fail!("its argument {} must be a number, or true or false", place + 1),
    };
    let count = |count: u32| Some(ValueType::Int(count.try_into().unwrap_or(i32::MAX)));
    match function {
        "fact" => Ok(Some(story.fact(text(0)?)?.into())),
        "quest" => story.quest(text(0)?).map(count),
        "item" => story.item(text(0)?).map(count),
        "set_fact" => story.set_fact(text(0)?, number(1)? != 0.0).map(|()| None),
        "set_quest" => story.set_quest(text(0)?, number(1)? as u32).map(|()| None),
        "give" => story.give(text(0)?, number(1)? as i32).map(|()| None),
        _ => {
            let (character, axis) = (Character::of(assets, text(0)?)?, Name::new(text(1)?)?);
            character.card.check_axis(&axis)?;
            match function {
                "relationship" => Ok(Some(story.level(&character, &axis).into())),
                _ if !number(2)?.is_finite() => fail!("the base must be a finite number"),
                _ => Ok(Some(
                    Stakes::PLAIN
                        .apply(&character, story, (&axis, number(2)?), cause)
                        .amount
                        .into(),
                )),
            }
        }
    }
}

fn cause(error: bladeink::story::error::StoryError) -> Error {
    let message = error.to_string();
    Error::new(message.rsplit("The first issue was: ").next().unwrap_or_default())
}

impl Ink {
    /// A bookmark's state, with its counts of visits at the paths that their parts have now.
    fn state_of(&self, bookmark: &Bookmark) -> Result<Value> {
        let mut state: Value = serde_json::from_str(&bookmark.state).map_err(Error::new)?;
        for name in ["visitCounts", "turnIndices"] {
            if let Some(counts) = state.get_mut(name).and_then(Value::as_object_mut) {
                let moved = |(path, count): (String, Value)| {
                    Some((self.outline.find(&path, bookmark.marks.get(&path))?, count))
                };
                *counts = std::mem::take(counts).into_iter().filter_map(moved).collect();
            }
        }
        Ok(state)
    }

    /// Whether a bookmark still points where it did. A change of words alone does not move it.
    pub(crate) fn fits(&self, bookmark: &Bookmark) -> bool {
        self.outline.shape_of(&bookmark.knot) == bookmark.shape
    }

    /// Goes to a bookmark. If its knot has been rewritten, or for a new talk, only the story's memory is taken from it.
    /// Returns whether the story is just where it was.
    fn open(&self, player: &mut Player, bookmark: &Bookmark, step: Step) -> Result<bool> {
        let mut fresh: Value =
            serde_json::from_str(&player.save_state().map_err(cause)?).map_err(Error::new)?;
        let mut old = self.state_of(bookmark)?;
        if step != Step::Start && self.fits(bookmark) && player.load_state(&old.to_string()).is_ok()
        {
            return Ok(true);
        }
        for part in MEMORY {
            old.get_mut(part).into_iter().for_each(|it| fresh[part] = it.take());
        }
        // A variable that holds a place or a list that is gone must not silence the story.
        if player.load_state(&fresh.to_string()).is_err() {
            fresh["variablesState"]
                .as_object_mut()
                .into_iter()
                .for_each(|all| all.retain(|_, it| !it.is_object()));
            player.load_state(&fresh.to_string()).map_err(cause)?;
        }
        if step != Step::Start
            && !bookmark.knot.is_empty()
            && self.outline.shapes.contains_key(&bookmark.knot)
        {
            player.choose_path_string(&bookmark.knot, true, None).map_err(cause)?;
        }
        Ok(false)
    }

    fn read_on(
        &self,
        player: &mut Player,
        bookmark: Option<&Bookmark>,
        step: Step,
    ) -> Result<(Said, Bookmark)> {
        let is_in_place = bookmark.map_or(Ok(false), |it| self.open(player, it, step))?;
        if let (Step::Choose(index), true) = (step, is_in_place) {
            player.choose_choice_index(index).map_err(cause)?;
        }
        // Each look at this clock is one instruction, and counts as a millisecond.
        let steps = Rc::new(Cell::new(0));
        let clock = steps.clone();
        player.set_time_source(move || Duration::from_millis(clock.replace(clock.get() + 1)));
        let mut said =
            Said { own_tags: player.get_global_tags().unwrap_or_default(), ..Said::default() };
        while player.can_continue() && said.line.is_empty() {
            player.continue_async(MOST_STEPS as f32).map_err(cause)?;
            if player.is_async_continue_active() || steps.get() > MOST_STEPS {
                fail!("goes round in a circle, with nothing said");
            }
            said.line = player.get_current_text().map_err(cause)?.trim().into();
            said.tags.extend(player.get_current_tags().map_err(cause)?);
        }
        said.goes_on = player.can_continue();
        said.choices = player
            .get_current_choice_infos()
            .into_iter()
            .map(|it| it.text)
            .filter(|_| !said.goes_on)
            .collect();
        let state = player.save_state().map_err(cause)?;
        let parsed: Value = serde_json::from_str(&state).map_err(Error::new)?;
        let of_choice = || {
            Some(parsed["flows"][parsed["currentFlowName"].as_str()?]["currentChoices"][0]["originalChoicePath"].as_str()?.to_owned())
        };
        let path = player
            .get_current_path()
            .filter(|_| said.goes_on)
            .or_else(of_choice)
            .unwrap_or_default();
        let (knot, visited) = (
            self.outline.knot_of(&path).to_owned(),
            parsed["visitCounts"].as_object().into_iter().flat_map(|it| it.keys()),
        );
        let marks =
            visited.filter_map(|path| Some((path.clone(), self.outline.mark(path)?))).collect();
        Ok((
            said,
            Bookmark { state: state.into(), shape: self.outline.shape_of(&knot), knot, marks },
        ))
    }

    /// Reads a rewritten knot from its start up to a line, or else up to its choices. That has happened
    /// once already, so it changes neither the game nor the story's variables.
    pub(crate) fn find_again(
        &self,
        story: &mut Story,
        assets: &Assets,
        seed: u64,
        line: &str,
    ) -> Result<Said> {
        let mut scratch = story.clone();
        let mut said = self.run(&mut scratch, assets, seed, Step::Next)?;
        for _ in 0..MOST_REREAD {
            if said.line == line || !said.goes_on {
                break;
            }
            said = self.run(&mut scratch, assets, seed, Step::Next)?;
        }
        if let Some((old, mut new)) =
            story.bookmarks.get(&self.id).zip(scratch.bookmarks.remove(&self.id))
        {
            let mut state = self.state_of(&new)?;
            state["variablesState"] = self.state_of(old)?["variablesState"].take();
            new.state = state.to_string().into();
            story.bookmarks.insert(self.id.clone(), new);
        }
        said.tags.retain(|tag| value_of(tag, "event").is_none());
        Ok(said)
    }

    /// Runs up to the next line. After an error, the game's story is as it was.
    pub(crate) fn run(
        &self,
        story: &mut Story,
        assets: &Assets,
        seed: u64,
        step: Step,
    ) -> Result<Said> {
        let (shared, bookmark) =
            (Rc::new(RefCell::new(story.clone())), story.bookmarks.get(&self.id));
        let play = || {
            let mut player =
                Player::new_with_seed(&self.json, (seed % 1_000_000) as i32).map_err(cause)?;
            for (place, (function, _)) in FUNCTIONS.into_iter().enumerate() {
                let (story, assets, id) = (shared.clone(), assets.clone(), self.id.clone());
                let bound = move |_: &str, args: &[ValueType]| {
                    call(&mut story.borrow_mut(), &assets, (&id, function), args)
                        .map_err(|error| ExternalFunctionError::new(error.to_string()))
                };
                player.bind_external_function(function, bound, place < READERS).map_err(cause)?;
            }
            self.read_on(&mut player, bookmark, step)
        };
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(play));
        let (said, bookmark) = outcome
            .unwrap_or_else(|_| fail!("cannot be run"))
            .map_err(|error| self.blame(assets, bookmark, error))?;
        *story = shared.take();
        story.bookmarks.insert(self.id.clone(), bookmark);
        Ok(said)
    }

    /// Ink keeps no lines, so that is the one with what the error names, or else the start of the knot.
    fn blame(&self, assets: &Assets, bookmark: Option<&Bookmark>, error: Error) -> Error {
        let source = assets.required::<super::InkSource>(&self.path).ok();
        let named = error.cause().split('`').nth(1).map(|it| format!("'{it}'"));
        let knot = bookmark.filter(|it| !it.knot.is_empty()).map(|it| format!("'= {}'", it.knot));
        let line = [named, Some(error.cause().into()), knot]
            .into_iter()
            .flatten()
            .find_map(|it| source.as_ref()?.line_for(&it));
        error.in_file(&self.path).at_line(line.unwrap_or(1))
    }
}
