//! The kinds of node, and their fields.

use std::sync::Arc;

use riposte_world::{Result, fail};
use serde::Deserialize;

use crate::{Note, agent::Direction};

const LARGEST: f32 = 100_000.0;

fn yes() -> bool {
    true
}

fn one() -> f32 {
    1.0
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Kind {
    Selector {
        #[serde(default = "yes")]
        interrupts: bool,
    },
    Sequence {
        #[serde(default)]
        rechecks: bool,
    },
    Parallel {},
    RandomSelector {},
    Cooldown {
        seconds: f32,
    },
    UntilFail {},
    Timed {
        seconds: f32,
        #[serde(default)]
        spread: f32,
    },
    Inverter {},
    TakeTurn {
        #[serde(default = "one")]
        at_once: f32,
    },
    Subtree {
        file: Arc<str>,
    },
    Check {
        key: String,
        at_least: Option<f32>,
        at_most: Option<f32>,
    },
    Set {
        key: String,
        value: Note,
    },
    Refresh {},
    Aim {},
    Act {
        action: String,
        #[serde(default)]
        direction: Direction,
    },
    Hold {
        action: Arc<str>,
    },
    Move {
        direction: Direction,
    },
    Wait {},
    Chase {
        distance: Option<f32>,
        #[serde(default)]
        sprint: bool,
    },
    Search {},
    Wander {
        radius: f32,
    },
    GoTo {
        key: String,
        #[serde(default)]
        sprint: bool,
    },
    Patrol {
        #[serde(default)]
        wait: f32,
        #[serde(default = "one")]
        pace: f32,
        #[serde(default)]
        back_and_forth: bool,
    },
    Suspects {
        at_least: f32,
    },
    Investigate {},
    Circle {
        distance: f32,
    },
    KeepDistance {
        least: f32,
        most: f32,
    },
    InPhase {
        phase: f32,
    },
    Lua {
        script: Arc<str>,
        function: Arc<str>,
    },
}

/// A kind of node, as the editor offers it.
#[non_exhaustive]
pub struct NodeKind {
    /// Its `type`.
    pub name: &'static str,
    /// How many children it takes at most. One that takes any needs one.
    pub most_children: usize,
    /// A JSON object with each of its fields, as a new node has them. Null is for a number that is left out.
    pub fields: &'static str,
    /// What it does.
    pub doc: &'static str,
}

const fn kind(
    name: &'static str,
    most_children: usize,
    fields: &'static str,
    doc: &'static str,
) -> NodeKind {
    NodeKind { name, most_children, fields, doc }
}

const MANY: usize = usize::MAX;

/// Those that take children come first.
#[rustfmt::skip]
pub static NODE_KINDS: [NodeKind; 29] = [
    kind("selector", MANY, r#"{"interrupts": true}"#, "Tries its children in order, until one does not fail. While one runs, an earlier one `interrupts` it."),
    kind("sequence", MANY, r#"{"rechecks": false}"#, "Runs its children in order, until one fails. With `rechecks`, it starts from the first on every tick."),
    kind("parallel", MANY, "{}", "Runs all its children at once. It fails when one does, and succeeds when all have. Conditions are checked on every tick."),
    kind("random_selector", MANY, "{}", "Tries its children in an order drawn by their `weight`, until one does not fail."),
    kind("cooldown", 1, r#"{"seconds": 5}"#, "Fails for `seconds` after its child has run or succeeded."),
    kind("until_fail", 1, "{}", "Repeats its child, once a tick, and succeeds when that fails."),
    kind("timed", 1, r#"{"seconds": 1, "spread": 0}"#, "Runs or repeats its child for `seconds`, and up to `spread` more, and then succeeds. It fails if the child does."),
    kind("inverter", 1, "{}", "Swaps its child's success and failure."),
    kind("take_turn", 1, r#"{"at_once": 1}"#, "Fails until it is among the `at_once` who have waited longest for its target, and then runs its child once."),
    kind("subtree", 0, r#"{"file": "defensive"}"#, "Runs the tree in a `file`, on the same blackboard."),
    kind("check", 0, r#"{"key": "in_range", "at_least": null, "at_most": null}"#, "Succeeds if the reading or entry with a `key` is `at_least` and `at_most` a number or, with neither, is not 0."),
    kind("set", 0, r#"{"key": "", "value": true}"#, "Gives the blackboard's `key` a `value`."),
    kind("refresh", 0, "{}", "Looks for the target now. Otherwise a brain looks ten times a second."),
    kind("aim", 0, "{}", "Turns to the target. It fails if that is out of sight."),
    kind("act", 0, r#"{"action": "attack", "direction": "none"}"#, "Does an `action`, in a `direction`, and runs until the next could start. It fails if it cannot start, or on a stagger."),
    kind("hold", 0, r#"{"action": "guard"}"#, "Holds an `action` such as `guard`, for as long as it is run."),
    kind("move", 0, r#"{"direction": "forward"}"#, "Walks in a `direction`, facing the target, for as long as it is run."),
    kind("wait", 0, "{}", "Does nothing, for as long as it is run."),
    kind("chase", 0, r#"{"distance": null, "sprint": false}"#, "Follows a target in sight to within a `distance`, by default the brain's `reach`. It can `sprint`."),
    kind("search", 0, "{}", "Goes to where the target was last seen, and forgets it if it is not there."),
    kind("wander", 0, r#"{"radius": 5}"#, "Goes to a random place within a `radius` of where it first wandered from."),
    kind("go_to", 0, r#"{"key": "", "sprint": false}"#, "Goes to the place or the entity that the blackboard's `key` holds. It can `sprint`."),
    kind("patrol", 0, r#"{"wait": 1, "pace": 0.6, "back_and_forth": false}"#, "Walks the brain's `path`, round or `back_and_forth`, at a `pace` of up to 1. It stands at each post for `wait` seconds."),
    kind("suspects", 0, r#"{"at_least": 0.4}"#, "Succeeds if its suspicion, from 0 to 1, is `at_least` a number."),
    kind("investigate", 0, "{}", "Goes to where it has last heard or glimpsed something. It fails if there is no such place."),
    kind("circle", 0, r#"{"distance": 3.5}"#, "Sidesteps round a target in sight at a `distance`, and keeps clear of others, for as long as it is run."),
    kind("keep_distance", 0, r#"{"least": 6, "most": 12}"#, "Backs off or closes in until a target in sight is from `least` to `most` metres away, or until it is cornered."),
    kind("in_phase", 0, r#"{"phase": 2}"#, "Succeeds while its `phases` component is at a `phase`."),
    kind("lua", 0, r#"{"script": "", "function": ""}"#, "Calls a `function` of the table that a `script` returns."),
];

impl Kind {
    pub(super) fn check(&self, name: &str, children: usize) -> Result<()> {
        match (
            NODE_KINDS.iter().find(|it| it.name == name).map_or(0, |it| it.most_children),
            children,
        ) {
            (0, 1..) => fail!("`{name}` takes no children"),
            (1, 0 | 2..) => fail!("`{name}` takes one child"),
            (2.., 0) => fail!("`{name}` needs children"),
            _ => {}
        }
        let sizes = match *self {
            Self::Cooldown { seconds: size }
            | Self::Wander { radius: size }
            | Self::Circle { distance: size }
            | Self::Chase { distance: Some(size), .. } => [size; 2],
            Self::Timed { seconds, spread } => [seconds, spread],
            Self::KeepDistance { least, most } if least > most => {
                fail!("`least` is more than `most`")
            }
            Self::KeepDistance { least, most } => [least, most],
            Self::Patrol { pace, .. } if !(0.05..=1.0).contains(&pace) => {
                fail!("`pace` is from 0.05 to 1, not {pace}")
            }
            Self::Patrol { wait, .. } => [wait; 2],
            Self::TakeTurn { at_once: count } | Self::InPhase { phase: count }
                if count < 1.0 || count.fract() != 0.0 =>
            {
                fail!("`{name}` takes a whole number from 1, not {count}")
            }
            _ => [0.0; 2],
        };
        match sizes.iter().find(|it| !(0.0..=LARGEST).contains(*it)) {
            Some(size) => fail!("a time or a length is from 0 to {LARGEST}, not {size}"),
            None => Ok(()),
        }
    }
}
