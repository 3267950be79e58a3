//! The kinds of fault, and telling whether two are the same.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec3;
use riposte_game::Replay;
use riposte_world::Error;
use serde::{Deserialize, Serialize};

use super::{
    map::{Cell, Footing},
    memory::Step,
    moves::Move,
    rules::BROKEN,
    senses::{Thing, ThingId, ThingKind, without_digits},
};

/// Falls from places that are this near each other, in metres, are over one edge.
const SAME_EDGE: f32 = 5.0;
/// How much farther apart they can be along a long edge.
const LONGEST_BRIDGE: f32 = 15.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    ScriptError,
    BrokenRule,
    FellOut,
    Stuck,
    Unreached,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["script_error", "broken_rule", "fell_out", "stuck", "unreached"][self as usize]
    }
}

#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    pub scene: Arc<str>,
    pub position: Vec3,
    pub message: String,
    /// It ends where the fault shows.
    pub replay: Replay,
}

/// How to tell that some moves have led to a fault.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Sign {
    Error(String),
    Fall,
    StandsIn(Vec<Cell>),
    /// For a thing in a scene where the player has never stood.
    None,
}

/// A finding whose moves have yet to be shortened.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Suspect {
    pub(super) kind: Kind,
    pub(super) scene: Arc<str>,
    pub(super) position: Vec3,
    pub(super) message: String,
    pub(super) moves: Vec<Move>,
    pub(super) sign: Sign,
}

/// A script's error, or a broken rule.
#[derive(Serialize, Deserialize)]
pub(super) struct Fault {
    kind: Kind,
    message: String,
    /// The same for one fault, whichever entity it happens to, and whatever its numbers are.
    identity: String,
}

impl Fault {
    pub(super) fn of(error: &Error) -> Self {
        if let Some(rule) = error.cause().strip_prefix(BROKEN) {
            let identity = rule.lines().next().unwrap_or_default().into();
            return Self {
                kind: Kind::BrokenRule,
                message: rule.replacen('\n', ": ", 1),
                identity,
            };
        }
        let message = error.to_string();
        let identity = match error.file().zip(error.line()) {
            Some((file, line)) => format!("{}:{line}", file.display()),
            None => without_digits(&message),
        };
        Self { kind: Kind::ScriptError, message, identity }
    }
}

impl Suspect {
    pub(super) fn stuck(footings: &[&Footing], moves: Vec<Move>) -> Self {
        Self {
            kind: Kind::Stuck,
            scene: footings[0].cell.scene.clone(),
            position: footings.iter().map(|it| it.position).sum::<Vec3>() / footings.len() as f32,
            message: "The player can get in here, and no input has got them out again.".into(),
            moves,
            sign: Sign::StandsIn(footings.iter().map(|it| it.cell.clone()).collect()),
        }
    }

    /// With the nearest that the player has come, and the way there.
    pub(super) fn unreached(
        (scene, id): &ThingId,
        thing: &Thing,
        nearest: Option<(Cell, Vec<Move>)>,
    ) -> Self {
        let deed = if thing.kind == ThingKind::Trigger {
            "Nothing has entered the trigger"
        } else {
            "The player has never used"
        };
        let (sign, moves) = nearest
            .map_or((Sign::None, Vec::new()), |(cell, moves)| (Sign::StandsIn(vec![cell]), moves));
        let message = format!("{deed} `{}` (id `{id}`).", thing.name);
        Self {
            kind: Kind::Unreached,
            scene: scene.clone(),
            position: thing.position,
            message,
            moves,
            sign,
        }
    }

    pub(super) fn shows_in(&self, step: &Step) -> bool {
        match &self.sign {
            Sign::Error(own) => step.errors.iter().any(|error| error.identity == *own),
            Sign::Fall => {
                step.scene == self.scene
                    && step.fell_from.is_some_and(|it| it.distance(self.position) < 2.0)
            }
            Sign::StandsIn(cells) => {
                step.footing.as_ref().is_some_and(|it| cells.contains(&it.cell))
            }
            Sign::None => true,
        }
    }
}

/// The errors and the falls so far, each by the quickest way to it, in ticks.
#[derive(Default)]
pub(super) struct Faults {
    errors: BTreeMap<String, (u64, Suspect)>,
    falls: BTreeMap<Cell, (u64, Suspect)>,
}

fn keep_quicker<K: Ord>(
    all: &mut BTreeMap<K, (u64, Suspect)>,
    key: K,
    ticks: u64,
    suspect: impl FnOnce() -> Suspect,
) {
    if all.get(&key).is_none_or(|(known, _)| ticks < *known) {
        all.insert(key, (ticks, suspect()));
    }
}

impl Faults {
    pub(super) fn take_in(&mut self, step: &Step, ticks: u64, path: impl Fn() -> Vec<Move>) {
        let suspect = |kind, position, message, sign| Suspect {
            kind,
            scene: step.scene.clone(),
            position,
            message,
            moves: path(),
            sign,
        };
        for Fault { kind, message, identity } in &step.errors {
            let found =
                || suspect(*kind, step.position, message.clone(), Sign::Error(identity.clone()));
            keep_quicker(&mut self.errors, identity.clone(), ticks, found);
        }
        if let Some(edge) = step.fell_from {
            let found = || {
                suspect(
                    Kind::FellOut,
                    edge,
                    "The player can fall out of the world from here.".into(),
                    Sign::Fall,
                )
            };
            keep_quicker(&mut self.falls, Cell::at(&step.scene, edge), ticks, found);
        }
    }

    /// The quickest fall over each edge. An edge goes on for as long as falls lie near each other, and a long
    /// one bridges more, since the bots may not have tried all of it.
    fn edges(&self) -> Vec<&Suspect> {
        let mut edges = Vec::from_iter(self.falls.values().map(|fall| vec![fall]));
        let mut next = 0;
        while next < edges.len() {
            let joins = |other: &usize| {
                let (own, other) = (&edges[next], &edges[*other]);
                let reach = SAME_EDGE
                    + (own.len().max(other.len()).saturating_sub(4) as f32 * 0.5)
                        .min(LONGEST_BRIDGE);
                let is_near = |a: &Suspect, b: &Suspect| {
                    a.scene == b.scene && a.position.distance(b.position) < reach
                };
                own.iter().any(|a| other.iter().any(|b| is_near(&a.1, &b.1)))
            };
            match (0..edges.len()).filter(|other| *other != next).find(joins) {
                Some(other) => {
                    let joined = edges.remove(other);
                    next -= usize::from(other < next);
                    edges[next].extend(joined);
                }
                None => next += 1,
            }
        }
        let quickest =
            edges.into_iter().filter_map(|edge| edge.into_iter().min_by_key(|fall| fall.0));
        quickest.map(|(_, fall)| fall).collect()
    }

    /// Of a few falls, the one with the fewest others near it.
    pub(super) fn end_of_an_edge(&self, random: &mut fastrand::Rng) -> Option<(Arc<str>, Vec3)> {
        let all = Vec::from_iter(self.falls.values().map(|(_, fall)| fall));
        let company = |fall: &&&Suspect| {
            all.iter().filter(|it| it.position.distance(fall.position) < SAME_EDGE).count()
        };
        let loneliest = (0..4).filter_map(|_| random.choice(&all)).min_by_key(company)?;
        Some((loneliest.scene.clone(), loneliest.position))
    }

    pub(super) fn count(&self) -> usize {
        self.errors.len() + self.edges().len()
    }

    pub(super) fn suspects(&self) -> Vec<Suspect> {
        self.errors.values().map(|(_, suspect)| suspect).chain(self.edges()).cloned().collect()
    }
}
