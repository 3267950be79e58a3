use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use riposte_ai::Ai;
use riposte_animation::Animation;
use riposte_assets::{Assets, Loading, attach_visuals};
use riposte_combat::{Combat, Gate};
use riposte_dialogue::Dialogue;
use riposte_physics::Physics;
use riposte_world::{
    Actions, Entity, EntityId, Error, Input, Mix, Origins, Registry, Scene, TICKS_PER_SECOND,
    WallTime, Widget, World,
};

use crate::{
    Message, Slots,
    cameras::Director,
    menus::{Bindings, Menus},
    messages::MOST_UNREAD,
    staging::Shown,
    talking::{TalkBox, TalkStage},
};

/// Marks what saved games leave out: the interface that scripts build again when they start.
#[derive(Clone)]
pub struct Transient;

/// What a script has asked for that must wait until the end of the tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Request {
    /// Going to the scene at a path.
    ChangeScene(String),
    /// Saving to a slot.
    Save(String),
    /// Loading a slot.
    Load(String),
    /// Storing the keys that actions are bound to.
    KeepKeys,
    /// Storing the player's settings.
    KeepSettings,
}

/// How a game would like to be shown. Nothing in it depends on whether it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Display {
    /// `low`, `medium` or `high`.
    pub quality: Option<&'static str>,
    /// Whether its window is to fill the screen.
    pub is_fullscreen: bool,
    /// Whether frames wait for the display.
    pub vsync: bool,
    /// Whether fewer frames are queued.
    pub low_latency: bool,
    /// The most frames a second.
    pub frame_cap: Option<f32>,
    /// The share of the window's sides that the world is drawn at.
    pub render_scale: f32,
    /// The frames a second that the scale is lowered further to hold.
    pub dynamic_scale: Option<f32>,
}

impl Default for Display {
    fn default() -> Self {
        Self {
            quality: None,
            is_fullscreen: false,
            vsync: true,
            low_latency: false,
            frame_cap: None,
            render_scale: 1.0,
            dynamic_scale: None,
        }
    }
}

/// A world, and the systems that keep state about it. A clone goes on exactly as the original would.
#[derive(Clone)]
#[non_exhaustive]
pub struct Simulation {
    /// The entities.
    pub world: World,
    /// What they were like as authored.
    pub origins: Origins,
    /// The project's files.
    pub assets: Assets,
    /// The kinds of component.
    pub registry: Arc<Registry>,
    /// Bodies and colliders.
    pub physics: Physics,
    /// Rigs and graphs.
    pub animation: Animation,
    /// The rules of fighting.
    pub combat: Combat,
    /// Brains, and the navmesh.
    pub ai: Ai,
    /// The story, and the talk that is under way.
    pub dialogue: Dialogue,
    /// The entity that the talk's events go to.
    pub speaker: Option<Entity>,
    /// Whether the talk is shown in the built-in box.
    pub shows_talk: bool,
    /// What the player does in this tick.
    pub input: Input,
    /// The same, as named actions.
    pub actions: Actions,
    /// The music and the buses.
    pub mix: Mix,
    /// What scripts have drawn.
    pub drawing: crate::Drawing,
    /// The player's files.
    pub slots: Slots,
    /// The player's settings.
    pub settings: BTreeMap<String, serde_json::Value>,
    /// How the game would like to be shown.
    pub display: Display,
    /// How hard a gamepad's heavy and light motors are to run, from 0 to 1, and until which tick.
    pub rumble: ([f32; 2], u64),
    /// The state of `math.random`.
    pub random: u64,
    /// What `math.randomseed` draws from when it is given no seed.
    pub entropy: u64,
    /// The time at which the first tick would have begun, as last told.
    started_at: WallTime,
    /// How many ticks have been completed.
    pub ticks: u64,
    /// How many of those were not paused, counted on from a saved game that was loaded.
    pub played_ticks: u64,
    /// Whether the world stands still.
    pub is_paused: bool,
    /// Whether the game would like the mouse to itself.
    pub captures_cursor: bool,
    /// Whether a script has ended the game.
    pub has_quit: bool,
    /// In the order in which they were made.
    pub requests: Vec<Request>,
    /// What has not been shown to the user yet.
    pub messages: Vec<Message>,
    /// The running scene, which is blamed for an entity's problem when no other file is.
    pub scene_file: String,
    /// Whether a save has been loaded since the world last moved. Sensors then report again what is in them.
    pub is_fresh_from_a_save: bool,
    /// Whether a script has changed a model or an animator since they were last followed.
    pub has_new_models: bool,
    /// Whether time has gone into reading files, which a script is not to blame for.
    pub has_loaded: bool,
    pub(crate) director: Director,
    pub(crate) menus: Menus,
    pub(crate) bindings: Bindings,
    pub(crate) shown: Shown,
    pub(crate) talk_box: TalkBox,
    pub(crate) talk_stage: TalkStage,
    pub(crate) reported: HashSet<String>,
}

impl Simulation {
    /// One with no entities.
    pub fn new(assets: Assets, registry: Arc<Registry>, scene_file: &str) -> Self {
        let (world, physics, animation, input, mix, slots) = Default::default();
        Self {
            world,
            origins: Origins::default(),
            actions: Actions::new(assets.project().actions()),
            assets,
            registry,
            physics,
            animation,
            combat: Combat::default(),
            ai: Ai::default(),
            dialogue: Dialogue::default(),
            speaker: None,
            shows_talk: false,
            input,
            mix,
            drawing: crate::Drawing::default(),
            slots,
            settings: BTreeMap::new(),
            display: Display::default(),
            rumble: ([0.0; 2], 0),
            random: 0,
            entropy: 0,
            started_at: WallTime::default(),
            ticks: 0,
            played_ticks: 0,
            is_paused: false,
            captures_cursor: false,
            has_quit: false,
            requests: Vec::new(),
            messages: Vec::new(),
            scene_file: scene_file.into(),
            is_fresh_from_a_save: false,
            has_new_models: false,
            has_loaded: false,
            director: Director::default(),
            menus: Menus::default(),
            bindings: Bindings::default(),
            shown: Shown::default(),
            talk_box: TalkBox::default(),
            talk_stage: TalkStage::default(),
            reported: HashSet::new(),
        }
    }

    /// A scene with the entities of its prefabs in it, and what is wrong with those.
    pub fn expand(&self, scene: &Scene) -> (Scene, Vec<Error>) {
        scene.expand(&self.registry, &|path| self.assets.required(path))
    }

    fn seconds(&self) -> i64 {
        (self.ticks / u64::from(TICKS_PER_SECOND)).cast_signed()
    }

    /// The time that it was last told, and the ticks since.
    pub fn clock(&self) -> WallTime {
        WallTime { unix: self.started_at.unix.saturating_add(self.seconds()), ..self.started_at }
    }

    /// Says what time it is.
    pub fn set_clock(&mut self, now: WallTime) {
        self.started_at = WallTime { unix: now.unix.saturating_sub(self.seconds()), ..now };
    }

    /// Whether saved games hold an entity.
    pub fn is_saved(&self, entity: Entity) -> bool {
        self.world.is_alive(entity)
            && self
                .world
                .lineage(entity)
                .all(|above| !self.world.ecs.satisfies::<&Transient>(above))
    }

    /// An entity's id, if saved games hold it.
    pub fn saved_id(&self, entity: Entity) -> Option<EntityId> {
        self.world.id(entity).filter(|_| self.is_saved(entity))
    }

    /// Loads the models and starts the clips that components have come to ask for.
    pub fn follow_components(&mut self, loading: Loading) {
        let before = self.assets.models_read();
        let mut problems = attach_visuals(&mut self.world, &self.assets, loading);
        problems.extend(riposte_terrain::Landscape::follow(&mut self.world, &self.assets, loading));
        crate::staging::mark_carried(&mut self.world);
        self.animation.sync(&mut self.world, &self.assets);
        self.combat.sync(&mut self.world, &self.assets);
        (self.has_new_models, self.has_loaded) = (false, self.assets.models_read() != before);
        self.report(problems);
    }

    /// Moves particles and trails on by a tick.
    pub fn step_effects(&mut self) {
        for (entity, error) in riposte_effects::Effects::step(&mut self.world, &self.assets) {
            self.report_once(entity, error);
        }
    }

    /// The one way to make a fighter do anything.
    pub fn with_gate<R>(
        &mut self,
        entity: Entity,
        act: impl FnOnce(&mut Gate) -> R,
    ) -> riposte_world::Result<R> {
        self.catch_up();
        self.combat.with_gate(&mut self.world, &mut self.physics, &self.assets, entity, act)
    }

    /// Lands a blow now. It passes no script's hook, as one from `combat.strike` does.
    pub fn strike(
        &mut self,
        blow: riposte_combat::Blow,
    ) -> riposte_world::Result<riposte_combat::Outcome> {
        self.catch_up();
        self.combat.strike(&mut self.world, &mut self.physics, &self.assets, blow)
    }

    /// Works on the brains, with what they sense and act on.
    pub fn with_ai<R>(&mut self, act: impl FnOnce(&mut Ai, &mut riposte_ai::AiContext) -> R) -> R {
        self.catch_up();
        let Self { ai, world, physics, combat, assets, .. } = self;
        act(ai, &mut riposte_ai::AiContext { world, physics, combat, assets })
    }

    /// Works on the dialogue, and sends the events that come of it.
    pub fn with_dialogue<R>(&mut self, act: impl FnOnce(&mut Dialogue) -> R) -> R {
        let is_open = |it: &Dialogue| it.is_talking() || it.request().is_some();
        let (was_open, outcome) = (is_open(&self.dialogue), act(&mut self.dialogue));
        let events = self.dialogue.take_events();
        // A story of one line starts and ends at once.
        let has_started =
            events.iter().any(|it| matches!(it, riposte_dialogue::DialogueEvent::Started { .. }));
        let speaker = self.speaker.filter(|_| was_open || has_started || is_open(&self.dialogue));
        for event in events {
            self.world.events.send(speaker.unwrap_or(Entity::DANGLING), event);
        }
        let room = MOST_UNREAD.saturating_sub(self.messages.len());
        self.messages
            .extend(self.dialogue.take_notices().into_iter().take(room).map(Message::Warning));
        outcome
    }

    /// Begins a talk in the built-in box. `character` is the name or the path of a card or a story.
    pub fn start_talk(
        &mut self,
        character: &str,
        speaker: Option<Entity>,
        choice_count: Option<usize>,
    ) -> riposte_world::Result<()> {
        self.has_loaded = true;
        let assets = self.assets.clone();
        // A name that is wrong must leave the talk that is under way as it is.
        if riposte_dialogue::Ink::find(&assets, character)?.is_none()
            && !character.ends_with(".ink")
        {
            riposte_dialogue::Character::of(&assets, character)?;
        }
        self.with_dialogue(Dialogue::stop);
        (self.speaker, self.shows_talk) = (speaker, true);
        self.with_dialogue(|it| it.start_named(&assets, character, choice_count))
    }

    /// Spawns a widget that saved games leave out.
    pub fn add_widget(&mut self, widget: Widget, parent: Option<Entity>) -> Entity {
        let entity = self.world.spawn("Widget", Default::default());
        self.world.insert(entity, widget);
        self.world.insert(entity, Transient);
        let outcome = self.world.set_parent(entity, parent);
        self.report(outcome.err());
        entity
    }

    /// Follows the components at once if a script has set a model, which it may ask about next.
    pub fn catch_up(&mut self) {
        if self.has_new_models {
            self.follow_components(Loading::Wait);
        }
    }
}
