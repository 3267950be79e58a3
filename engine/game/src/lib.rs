//! The simulation that the editor, the player and tests all step.
//!
//! A [`Game`] goes from a project, a seed and inputs to states, at a fixed 60 Hz. It knows nothing
//! of windows, GPUs or the clock.
//!
//! `docs/rust.md` names the items that are meant for users, and has examples.

mod check;
mod clock;
mod command;
mod coverage;
mod debugger;
mod duel;
mod game;
mod history;
mod preload;
mod profiler;
mod replay;
mod rollback;
mod saves;
mod scenes;
mod setup;
mod snapshot;
mod streaming;
mod testing;

pub use check::{Checker, needs_no_file};
pub use clock::Clock;
pub use command::{Command, Tweak};
pub use coverage::Coverage;
pub use debugger::{Breakpoint, Debugger, Motion, Reason, Stop, Timeline};
pub use duel::{Arena, Episode, Record, Tally, Verdict};
pub use game::Game;
pub use history::History;
pub use preload::Preload;
pub use profiler::{FunctionCost, Profiler};
pub use replay::{BugReport, Replay};
pub use riposte_ai as ai;
pub use riposte_animation as animation;
pub use riposte_assets as assets;
pub use riposte_combat as combat;
pub use riposte_dialogue as dialogue;
pub use riposte_effects as effects;
pub use riposte_physics as physics;
pub use riposte_script::{Scope, Script, Variable, VariablePath};
pub use riposte_sim::{
    Display, Figure, FollowCamera, FollowPath, Footstep, Interactable, Interaction, Interactor,
    Message, Opening, Phase, Prompt, SequencePlayer, Simulation, Slots, Speaker, StateHashes,
    Submitted, Subscene, TrackCamera, WidgetEvent, Wire,
};
pub use riposte_terrain as terrain;
pub use riposte_ui as ui;
pub use riposte_world as world;
pub use rollback::{RollbackCheck, RollbackDifference};
pub use saves::{SaveReport, check_saves};
pub use setup::Setup;
pub use snapshot::Snapshot;
pub use testing::{TestName, TestOptions, TestOutcome, find_tests, run_tests};

/// A registry with every component of the engine.
pub fn registry() -> world::Registry {
    let mut registry = riposte_sim::registry();
    riposte_script::register(&mut registry);
    registry
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct ManualExamples;
