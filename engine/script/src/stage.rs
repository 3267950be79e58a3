use std::{collections::HashSet, fmt, sync::Arc};

use riposte_animation::Animation;
use riposte_assets::{Assets, Loading, attach_visuals};
use riposte_physics::Physics;
use riposte_world::{Entity, Error, Input, Registry, World};

/// Something that a game has to tell the person who is running it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Message {
    /// What a script printed.
    Print(String),
    /// Something that was ignored.
    Warning(Error),
    /// Something that is broken. The rest of the game goes on.
    Error(Error),
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Print(text) => out.write_str(text),
            Self::Warning(warning) => write!(out, "warning: {warning}"),
            Self::Error(error) => write!(out, "error: {error}"),
        }
    }
}

/// All that scripts act on: a world, and the systems that keep state about it.
#[non_exhaustive]
pub struct Stage {
    /// The entities.
    pub world: World,
    /// The project's files.
    pub assets: Assets,
    /// The kinds of component.
    pub registry: Arc<Registry>,
    /// Bodies and colliders.
    pub physics: Physics,
    /// Rigs and graphs.
    pub animation: Animation,
    /// What the player does in this tick.
    pub input: Input,
    /// How many ticks have been completed.
    pub ticks: u64,
    /// What has not been shown to the user yet.
    pub messages: Vec<Message>,
    /// The file that is blamed for an entity's problem, when no other is.
    pub scene_file: String,
    reported: HashSet<String>,
}

impl Stage {
    /// An empty stage.
    pub fn new(assets: Assets, registry: Arc<Registry>, scene_file: &str) -> Self {
        let (world, physics, animation, input, messages, reported) = Default::default();
        Self {
            world,
            assets,
            registry,
            physics,
            animation,
            input,
            ticks: 0,
            messages,
            scene_file: scene_file.into(),
            reported,
        }
    }

    /// Loads the models and starts the clips that components have come to ask for.
    pub fn follow_components(&mut self, loading: Loading) {
        let problems = attach_visuals(&mut self.world, &self.assets, loading);
        self.animation.sync(&mut self.world, &self.assets);
        self.report(problems);
    }

    /// Reports a problem that would otherwise come up again on every tick.
    pub(crate) fn report_once(&mut self, entity: Entity, error: Error) {
        let error = self.world.blame(entity, error);
        if self.reported.insert(error.to_string()) {
            self.report([error]);
        }
    }

    /// Queues errors as messages, along with those that the systems have gathered.
    pub fn report(&mut self, problems: impl IntoIterator<Item = Error>) {
        self.messages.extend(self.assets.take_notices().into_iter().map(Message::Warning));
        let all = problems.into_iter().chain(self.animation.take_problems());
        self.messages.extend(all.map(|problem| Message::Error(problem.in_file(&self.scene_file))));
    }
}
