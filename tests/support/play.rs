use glam::Vec3;
use riposte_animation::{Animation, Parameter, Playback};
use riposte_assets::Assets;
use riposte_game::{Game, Message};
use riposte_world::{Entity, EventValue, Input, Key};
use serde_json::Value;

use super::Sandbox;

/// A running game, with a record of what it has done.
pub(crate) struct Play {
    pub(crate) game: Game,
    pub(crate) assets: Assets,
    pub(crate) input: Input,
    pub(crate) sandbox: Sandbox,
    events: Vec<(Entity, String)>,
    printed: Vec<String>,
}

impl Play {
    pub(super) fn new(game: Game, assets: Assets, sandbox: Sandbox) -> Self {
        Self {
            game,
            assets,
            sandbox,
            input: Input::default(),
            events: Vec::new(),
            printed: Vec::new(),
        }
    }

    /// Steps, and returns the errors that came of it.
    pub(crate) fn run_with_errors(&mut self, ticks: u32) -> Vec<String> {
        let mut errors = Vec::new();
        for _ in 0..ticks {
            self.game.step(&self.input);
            self.input.end_tick();
            for message in self.game.take_messages() {
                match message {
                    Message::Print(line) => self.printed.push(line),
                    other => errors.push(other.to_string()),
                }
            }
            let world = self.game.world();
            for (entity, event) in (0..).map_while(|index| world.events.get(index)) {
                let first = event.fields().into_iter().next();
                let subject = match first.map_or(EventValue::Text(String::new()), |it| it.1) {
                    EventValue::Text(text) => text,
                    EventValue::Entity(other) => world.name(other).unwrap_or("gone".into()),
                    other => format!("{other:?}"),
                };
                self.events.push((entity, format!("{} {subject}", event.name()).trim_end().into()));
            }
        }
        errors
    }

    #[track_caller]
    pub(crate) fn run(&mut self, ticks: u32) -> &mut Self {
        assert_eq!(self.run_with_errors(ticks), [""; 0]);
        self
    }

    /// Holds exactly these keys from now on.
    pub(crate) fn hold(&mut self, keys: &[&str]) -> &mut Self {
        self.input.release_all();
        keys.iter().for_each(|key| self.input.set(Key::named(key).unwrap(), true));
        self
    }

    pub(crate) fn entity(&self, name: &str) -> Entity {
        self.game.world().find(name).unwrap()
    }

    pub(crate) fn position(&self, name: &str) -> Vec3 {
        self.game.world().world_transform(self.entity(name)).translation.into()
    }

    pub(crate) fn joint(&self, name: &str, joint: &str) -> Vec3 {
        Animation::joint(&self.game.world(), self.entity(name), joint).unwrap().translation.into()
    }

    pub(crate) fn set(&mut self, name: &str, component: &str, fields: Value) -> &mut Self {
        let entity = self.entity(name);
        riposte_game::registry()
            .get(component)
            .unwrap()
            .update(&mut self.game.world_mut(), entity, &fields)
            .unwrap();
        self
    }

    pub(crate) fn playback<R>(&self, name: &str, act: impl FnOnce(&mut Playback) -> R) -> R {
        act(&mut self.game.world().ecs.get::<&mut Playback>(self.entity(name)).unwrap())
    }

    pub(crate) fn parameter(&mut self, name: &str, parameter: &str, value: Parameter) -> &mut Self {
        self.playback(name, |playback| playback.set_parameter(parameter, value)).unwrap();
        self
    }

    /// Takes an entity's events so far, each as its name and its first field.
    pub(crate) fn events(&mut self, name: &str) -> Vec<String> {
        let entity = self.entity(name);
        self.events.extract_if(.., |(to, _)| *to == entity).map(|(_, event)| event).collect()
    }

    /// Takes what scripts have printed so far.
    pub(crate) fn printed(&mut self) -> Vec<String> {
        std::mem::take(&mut self.printed)
    }
}
