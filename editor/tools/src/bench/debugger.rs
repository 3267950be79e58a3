//! What the debugger's steps and searches cost.

use std::time::Instant;

use anyhow::{Context, ensure};
use riposte_assets::{Assets, Project};
use riposte_game::{Breakpoint, Debugger, Game, Motion, Scope, Setup, VariablePath};
use riposte_shell::print_line;
use serde_json::json;

use super::{
    percentiles, rounded,
    snapshots::{Args, input, milliseconds},
};

const PLACES: u64 = 50;
const STEPS_AT_EACH: usize = 5;

/// Returns the median tick, in milliseconds.
fn play(debugger: &mut Debugger, game: &mut Game, ticks: u64) -> f64 {
    let tick = |_| {
        let started = Instant::now();
        debugger.step(game, &input(game.ticks() + 1), &mut |_| ());
        game.take_messages();
        milliseconds(started)
    };
    percentiles((0..ticks).map(tick).collect())[0]
}

fn search(debugger: &mut Debugger, game: &mut Game) {
    while debugger.searched_tick().is_some() {
        debugger.search(game);
    }
}

fn go_to(debugger: &mut Debugger, game: &mut Game, ticks: u64) {
    debugger.jump_towards(game, ticks);
    while game.ticks() < ticks {
        debugger.pass_tick(game);
    }
}

/// With the locals and the upvalues, which an editor then asks for.
fn step_back(debugger: &mut Debugger, game: &mut Game) -> anyhow::Result<f64> {
    let started = Instant::now();
    debugger.go(game, Motion::Back);
    search(debugger, game);
    debugger.stop().context("the scene runs no Lua")?;
    for scope in [Scope::Locals(0), Scope::Upvalues(0)] {
        debugger.variables(game, &scope.into())?;
    }
    Ok(milliseconds(started))
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    ensure!(args.ticks >= 3600, "the play must be 3600 ticks long, or more");
    let (assets, mut setup) = (Assets::new(Project::open(&args.project)?), Setup::default());
    setup.scene_file.clone_from(&args.scene);
    let scene = setup.read_scene(assets.project())?;
    let (mut game, mut debugger) = Debugger::start(assets, &scene, setup, None, Vec::new())?;
    let (game, debugger) = (&mut game, &mut debugger);
    play(debugger, game, args.ticks);
    let hash = game.state_hash();

    // From the first line after a snapshot, so that each first step has the most ticks to play again.
    let (mut crossing, mut within) = (Vec::new(), Vec::new());
    for place in (1..=PLACES).rev() {
        debugger.jump_towards(game, args.ticks / PLACES * place - 1);
        debugger.go(game, Motion::Into);
        play(debugger, game, 1);
        crossing.push(step_back(debugger, game)?);
        for _ in 1..STEPS_AT_EACH {
            within.push(step_back(debugger, game)?);
        }
    }

    // Nothing writes this, so the search plays all of the first 30 seconds.
    go_to(debugger, game, 1800);
    let started = Instant::now();
    debugger.find_write(game, &VariablePath::from(Scope::GameData).join("never_set"));
    search(debugger, game);
    let searching = milliseconds(started);

    let ticks = [vec![], vec![Breakpoint::new("scripts/none.lua", 1)]].map(|breakpoints| {
        go_to(debugger, game, args.ticks - 1800);
        debugger.set_breakpoints(&breakpoints);
        play(debugger, game, 1800)
    });
    ensure!(game.state_hash() == hash, "debugging has changed the game");
    let longest = rounded(crossing.iter().chain(&within).copied().fold(0.0, f64::max));
    print_line(json!({
        "tick_ms": ticks[0],
        "tick_with_a_breakpoint_ms": ticks[1],
        "step_back_ms": percentiles(within)[0],
        "step_back_across_ticks_ms": percentiles(crossing)[0],
        "longest_step_back_ms": longest,
        "search_of_30_seconds_ms": rounded(searching),
    }));
    Ok(())
}
