//! A player with a component and a system of its own. Scenes and Lua use `spin` as they do any other.

use std::process::ExitCode;

use clap::Parser;
use riposte_game::world::{Component, TICK_SECONDS, Transform, World, glam::Quat};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Turns an entity about Y.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct Spin {
    /// In degrees a second.
    speed: f32,
}

impl Component for Spin {
    const NAME: &str = "spin";
}

fn turn(world: &mut World) {
    for (transform, spin) in world.ecs.query_mut::<(&mut Transform, &Spin)>() {
        let step = Quat::from_rotation_y(spin.speed.to_radians() * TICK_SECONDS);
        transform.rotation = (step * transform.rotation).normalize();
    }
}

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    run: riposte_shell::RunArgs,
}

fn main() -> ExitCode {
    let (args, mut registry) = (Arguments::parse().run, riposte_game::registry());
    registry.register::<Spin>();
    let outcome = riposte_shell::run_with(&args, false, registry, |game| game.add_system(turn));
    riposte_shell::exit_status(outcome)
}
