//! A point in a search, and the moves from it.

use std::{
    fmt,
    hash::{Hash, Hasher},
    rc::Rc,
};

use super::Curve;
use crate::{
    Character, Story,
    card::ROLES,
    condition::Variable,
    rules::{self, Act, Progress, Situation},
};

/// How far the game is taken to advance a quest or an item.
const MOST_FROM_GAME: u32 = 10;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Move {
    Say(Act),
    /// Free text that no choice stands for.
    Type(Act),
    /// The game sets a fact, gives an item, or advances a quest by one.
    Game(Variable),
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Say(Act { exchange: Some(name), .. }) => write!(out, "exchange {name}"),
            Self::Say(Act { tags, .. }) => {
                write!(out, "{} ({}, risk {})", tags.intent, tags.topic, tags.risk)
            }
            Self::Type(Act { taboo: Some(name), .. }) => write!(out, "typed: the taboo {name}"),
            Self::Type(act) => write!(out, "typed: {}", Self::Say(act.clone())),
            Self::Game(variable) => {
                write!(out, "the game raises {}.{}", variable.parts().0, variable.name)
            }
        }
    }
}

struct Trail(Move, Option<Rc<Trail>>);

#[derive(Clone)]
pub(super) struct State<'a> {
    pub(super) character: &'a Character,
    pub(super) story: Story,
    progress: Progress,
    /// What free text can be taken for.
    typed: &'a [Act],
    trail: Option<Rc<Trail>>,
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl<'a> State<'a> {
    pub(super) fn start(character: &'a Character, typed: &'a [Act]) -> Self {
        let mut state = Self {
            character,
            story: Story::default(),
            progress: Progress::default(),
            typed,
            trail: None,
        };
        state.greet();
        state
    }

    fn greet(&mut self) {
        self.progress.turn = 0;
        rules::greet(self.character, &mut self.story, self.progress);
    }

    pub(super) fn situation(&self) -> Situation<'_> {
        Situation::new(self.character, &self.story, self.progress)
    }

    pub(super) fn moves(&self) -> Vec<Move> {
        let now = self.situation();
        let offered = ROLES.into_iter().flat_map(|role| now.candidates(role)).map(|it| it.act);
        let offered = Vec::from_iter(offered);
        let typed = self.typed.iter().filter(|it| !offered.contains(it)).cloned().map(Move::Type);
        let said = offered.iter().cloned().map(Move::Say).chain(typed);
        let can_rise = |it: &&Variable| {
            now.read(it) < if it.parts().0 == "fact" { 1 } else { MOST_FROM_GAME.into() }
        };
        said.chain(self.character.card.from_game.iter().filter(can_rise).cloned().map(Move::Game))
            .collect()
    }

    /// A player whose talk has ended begins another at once.
    pub(super) fn after(&self, step: &Move) -> Self {
        let mut next =
            Self { trail: Some(Rc::new(Trail(step.clone(), self.trail.clone()))), ..self.clone() };
        match step {
            Move::Say(act) | Move::Type(act) => {
                if rules::resolve(self.character, &mut next.story, &mut next.progress, act)
                    .ended
                    .is_some()
                {
                    next.greet();
                }
            }
            Move::Game(variable) => {
                let (kind, name) = variable.parts();
                next.story.write(kind, &variable.name, self.story.plot.read(kind, name) + 1);
                next.greet();
            }
        }
        next.story.news.clear();
        next
    }

    /// The same with no intent worn.
    pub(super) fn refreshed(&self) -> Self {
        let mut fresh = self.clone();
        fresh.story.refresh(self.character.id());
        fresh
    }

    /// Each axis, signed so that more is better for the player.
    pub(super) fn favours(&self) -> Vec<i32> {
        let axes = self.character.card.axes.iter();
        axes.map(|(name, axis)| self.story.level(self.character, name) * axis.favour()).collect()
    }

    pub(super) fn favour(&self) -> i32 {
        self.favours().iter().sum()
    }

    pub(super) fn identity(&self) -> u64 {
        digest((&self.story.plot, self.story.bond(self.character), self.progress.turn))
    }

    /// The same for states that are at one point of the story, whatever their axes.
    pub(super) fn chapter(&self) -> u64 {
        digest((&self.story.plot, &self.story.bond(self.character).marks))
    }

    fn path(&self) -> Vec<&Move> {
        let trails = std::iter::successors(self.trail.as_deref(), |it| it.1.as_deref());
        let mut path = Vec::from_iter(trails.map(|it| &it.0));
        path.reverse();
        path
    }

    pub(super) fn steps(&self) -> Vec<String> {
        self.path().iter().map(ToString::to_string).collect()
    }

    /// Each axis, from the start to here.
    pub(super) fn history(&self) -> Vec<Curve> {
        let mut states = vec![Self::start(self.character, self.typed)];
        for (index, step) in self.path().into_iter().enumerate() {
            states.push(states[index].after(step));
        }
        let curve = |name: &str| Curve {
            name: name.into(),
            values: states.iter().map(|it| it.story.level(self.character, name)).collect(),
        };
        self.character.card.axes.keys().map(|it| curve(it)).collect()
    }
}
