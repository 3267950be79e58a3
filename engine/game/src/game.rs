use std::{
    cell::RefCell,
    ops::{Deref, DerefMut},
    rc::Rc,
    sync::Arc,
};

use riposte_ai::Ai;
use riposte_animation::Animation;
use riposte_assets::{Assets, Loading};
use riposte_combat::Fighter;
use riposte_physics::{Character, Collider};
use riposte_script::{Display, Message, Scripts, Slots, Stage};
use riposte_world::{
    Entity, Error, Event, Input, Mix, Registry, Result, Scene, WallTime, Widget, World, hecs::Or,
};

use crate::{
    Prompt,
    cameras::{self, Director},
    interaction, locomotion,
    menus::Menus,
    saves::{Carried, Photographer},
    scenes::FirstScene,
    state_hash,
    talking::{self, TalkBox},
};

/// What a game starts with, besides its scene.
#[derive(Clone)]
#[non_exhaustive]
pub struct Setup {
    /// Decides every random number.
    pub seed: u64,
    /// The name that errors and saved games give the scene.
    pub scene_file: String,
    /// The kinds of component that the scene and scripts may use.
    pub registry: Arc<Registry>,
    /// Where saved games, rebound keys and settings are kept. By default, that is in memory.
    pub slots: Slots,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            seed: 0,
            scene_file: "scene".into(),
            registry: Arc::new(crate::registry()),
            slots: Slots::default(),
        }
    }
}

/// What a stretch of a tick is spent on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Timers, tweens and `update`.
    Scripts,
    /// Graphs, clips, IK and sockets.
    Animation,
    /// Characters and bodies.
    Physics,
    /// Actions, blades, stamina and needs.
    Combat,
    /// Interactions, and the handlers of events.
    Events,
    /// Loading, saving and cameras.
    Other,
    /// Senses, trees, policies and paths.
    Brains,
}

/// Is given the world and the index of one of its events.
type Subscriber = Box<dyn FnMut(&mut World, usize)>;

/// What others are told of in the tick after it has gone, as by `trigger_left` or `locked_off`.
type Missed<'a> = Or<Or<&'a Collider, &'a Character>, &'a Fighter>;

type System = Box<dyn FnMut(&mut World)>;

/// One run of a project.
pub struct Game {
    /// Shared with the scripts' bindings, so it must not be borrowed while a script runs.
    pub(crate) stage: Rc<RefCell<Stage>>,
    pub(crate) scripts: Scripts,
    pub(crate) director: Director,
    pub(crate) first_scene: FirstScene,
    pub(crate) carried: Carried,
    pub(crate) photographer: Option<Photographer>,
    menus: Menus,
    talk_box: TalkBox,
    subscribers: Vec<Subscriber>,
    systems: Vec<System>,
    /// That of the assets when scripts last followed them.
    generation: u64,
    /// Whether it will never be drawn, and so needs no effects.
    pub(crate) is_unseen: bool,
}

impl Game {
    /// Builds a scene and loads its models and scripts. Fails if any of them is missing or damaged.
    pub fn start(assets: Assets, scene: &Scene, setup: Setup) -> Result<Self> {
        let game = Self::assemble(assets, scene, setup)?;
        let first_error = game.stage.borrow().messages.iter().find_map(|message| match message {
            Message::Error(error) => Some(error.clone()),
            _ => None,
        });
        first_error.map_or(Ok(game), Err)
    }

    /// Leaves what is wrong with the scene among the messages.
    pub(crate) fn assemble(assets: Assets, scene: &Scene, setup: Setup) -> Result<Self> {
        let generation = assets.generation();
        let first_scene = FirstScene::new(scene, &setup.scene_file, assets.project());
        let mut stage = Stage::new(assets, setup.registry, &setup.scene_file);
        [stage.random, stage.dialogue.seed, stage.ai.seed] = [setup.seed; 3];
        (stage.entropy, stage.slots) = (!setup.seed, setup.slots);
        stage.messages.extend(stage.slots.set_wrecks_aside().into_iter().map(Message::Warning));
        match stage.slots.read_keys() {
            // The game may have dropped an action since.
            Ok(all) => all
                .into_iter()
                .for_each(|(name, keys)| drop(stage.actions.rebind(&name, Some(keys)))),
            Err(error) => stage.messages.push(Message::Warning(error)),
        }
        match stage.slots.read_settings() {
            Ok(settings) => stage.settings = settings,
            Err(error) => stage.messages.push(Message::Warning(error)),
        }
        let (scene, problems) =
            scene.expand_if_needed(&stage.registry, &|path| stage.assets.required(path));
        stage.report(problems);

        let stage = Rc::new(RefCell::new(stage));
        let (director, menus, talk_box, subscribers, systems) = Default::default();
        let mut game = Self {
            scripts: Scripts::new(stage.clone())?,
            stage,
            director,
            first_scene,
            carried: Carried::default(),
            photographer: None,
            menus,
            talk_box,
            subscribers,
            systems,
            generation,
            is_unseen: false,
        };
        game.replace_entities(&scene, &setup.scene_file);
        game.scripts.sync();
        game.move_cameras();
        Ok(game)
    }

    /// Runs one tick.
    pub fn step(&mut self, input: &Input) {
        self.step_observed(input, &mut |_| ());
    }

    /// Runs one tick, and says what each stretch of it was for as that ends, for a profiler.
    pub fn step_observed(&mut self, input: &Input, ended: &mut dyn FnMut(Phase)) {
        self.begin_tick(input);
        self.scripts.update();
        self.run_systems();
        ended(Phase::Scripts);
        self.with_stage(|stage| stage.follow_components(Loading::Wait));
        ended(Phase::Other);
        let is_played = !self.is_paused();
        if is_played {
            self.simulate(ended);
        }
        self.with_stage(interaction::update);
        self.with_stage(talking::start_with_speakers);
        self.scripts.deliver_events();
        self.notify_subscribers();
        self.with_stage(|stage| stage.world.age_remains::<Missed>());
        ended(Phase::Events);
        if is_played && !self.is_unseen {
            self.with_stage(Stage::step_effects);
        }
        self.with_stage(|stage| {
            stage.ticks += 1;
            stage.played_ticks += u64::from(is_played);
        });
        self.serve_requests();
        self.talk_box.show(&mut self.stage.borrow_mut(), false);
        self.move_cameras();
        ended(Phase::Other);
    }

    /// Runs a line of Lua between ticks. Its values are printed, and its globals last.
    pub fn evaluate(&mut self, code: &str) {
        self.scripts.evaluate(code);
        self.with_stage(|stage| stage.follow_components(Loading::Wait));
    }

    /// The fields of the `self` of an entity's script, as text, sorted. No script runs for this.
    pub fn script_fields(&self, entity: Entity) -> Vec<(String, String)> {
        self.scripts.fields(entity)
    }

    fn begin_tick(&mut self, input: &Input) {
        self.scripts.forget_delivered_events();
        let generation = self.stage.borrow().assets.generation();
        if std::mem::replace(&mut self.generation, generation) != generation {
            self.scripts.reload();
            self.with_stage(talking::follow_card);
        }
        let stage = &mut *self.stage.borrow_mut();
        stage.world.begin_tick();
        stage.input.clone_from(input);
        if let Some(now) = input.clock() {
            stage.set_clock(now);
        }
        self.menus.update(stage);
        let is_delayed = talking::take_answer(stage);
        self.talk_box.show(stage, is_delayed);
        self.talk_box.take_input(stage);
    }

    fn simulate(&mut self, ended: &mut dyn FnMut(Phase)) {
        self.scripts.think();
        ended(Phase::Brains);
        self.with_stage(|stage| {
            stage.combat.before_animation(&mut stage.world, &mut stage.physics)
        });
        ended(Phase::Combat);
        let questions = self.with_stage(|stage| Animation::questions(&mut stage.world));
        let answers = self.scripts.answer(questions);
        self.with_stage(|stage| {
            let root_motion = Animation::advance(&mut stage.world, answers);
            locomotion::apply_root_motion(stage, &root_motion);
            ended(Phase::Animation);
            stage.physics.step(&mut stage.world);
            ended(Phase::Physics);
            stage.animation.settle(&mut stage.world, &locomotion::Floor(&stage.physics));
            ended(Phase::Animation);
            stage.combat.after_physics(&mut stage.world, &mut stage.physics);
            ended(Phase::Combat);
            stage.with_ai(Ai::sense);
            ended(Phase::Brains);
        });
    }

    fn move_cameras(&mut self) {
        cameras::update(&mut self.stage.borrow_mut(), &mut self.director);
    }

    pub(crate) fn with_stage<R>(&self, act: impl FnOnce(&mut Stage) -> R) -> R {
        act(&mut self.stage.borrow_mut())
    }

    fn run_systems(&mut self) {
        let stage = &mut *self.stage.borrow_mut();
        if !stage.is_paused {
            self.systems.iter_mut().for_each(|system| system(&mut stage.world));
        }
    }

    /// Calls a function in each tick that is not paused, after scripts' `update` and before animation
    /// and physics. Systems run in the order in which they were added.
    pub fn add_system(&mut self, system: impl FnMut(&mut World) + 'static) {
        self.systems.push(Box::new(system));
    }

    fn notify_subscribers(&mut self) {
        let world = &mut self.stage.borrow_mut().world;
        for index in 0..world.events.count() {
            self.subscribers.iter_mut().for_each(|subscriber| subscriber(world, index));
        }
    }

    /// Calls a function for each event of one type, near the end of its tick, after scripts have
    /// seen it. Events come in the order in which they were sent.
    pub fn subscribe<T: Event + Clone>(
        &mut self,
        mut handle: impl FnMut(&mut World, Entity, &T) + 'static,
    ) {
        self.subscribers.push(Box::new(move |world, index| {
            let Some((entity, event)) = world.events.get(index) else { return };
            if let Some(event) = (event as &dyn std::any::Any).downcast_ref::<T>().cloned() {
                world.recall(entity);
                handle(world, entity, &event);
                world.end_recalls();
            }
        }));
    }

    /// Works out transforms and poses for a picture, from 0 at the tick before to 1 at the latest.
    /// The simulation does not depend on whether or how this is called.
    pub fn present(&mut self, between_ticks: f32) {
        // In a pause, poses would swing between the last two ticks that moved them.
        self.with_stage(|stage| {
            Animation::present(&mut stage.world, if stage.is_paused { 1.0 } else { between_ticks })
        });
    }

    /// The entities, and the latest tick's events.
    pub fn world(&self) -> impl Deref<Target = World> + '_ {
        std::cell::Ref::map(self.stage.borrow(), |stage| &stage.world)
    }

    /// The entities, to change between ticks.
    pub fn world_mut(&mut self) -> impl DerefMut<Target = World> + '_ {
        std::cell::RefMut::map(self.stage.borrow_mut(), |stage| &mut stage.world)
    }

    /// How a fighter is. The game does not depend on whether this is called.
    pub fn fighter(&self, entity: Entity) -> Option<riposte_combat::Status> {
        self.with_stage(|stage| stage.combat.status(&mut stage.world, &mut stage.physics, entity))
    }

    /// Commands a fighter, between ticks.
    pub fn with_fighter<R>(
        &self,
        entity: Entity,
        act: impl FnOnce(&mut riposte_combat::Gate) -> R,
    ) -> Result<R> {
        self.with_stage(|stage| Ok(act(&mut stage.gate(entity)?)))
    }

    /// What the brains know and are doing.
    pub fn ai(&self) -> impl Deref<Target = Ai> + '_ {
        std::cell::Ref::map(self.stage.borrow(), |stage| &stage.ai)
    }

    /// The story and the talk. Its request is to be answered through the next tick's input.
    pub fn dialogue(&self) -> impl Deref<Target = riposte_dialogue::Dialogue> + '_ {
        std::cell::Ref::map(self.stage.borrow(), |stage| &stage.dialogue)
    }

    /// How many ticks have been completed.
    pub fn ticks(&self) -> u64 {
        self.stage.borrow().ticks
    }

    /// What scripts have printed, and what has gone wrong, since the last call.
    pub fn take_messages(&mut self) -> Vec<Message> {
        self.with_stage(|stage| {
            stage.report([]);
            std::mem::take(&mut stage.messages)
        })
    }

    /// The errors among the messages. The rest are dropped.
    pub(crate) fn take_errors(&mut self) -> Vec<Error> {
        let error = |message| if let Message::Error(error) = message { Some(error) } else { None };
        self.take_messages().into_iter().filter_map(error).collect()
    }

    /// The player's files.
    pub fn slots(&self) -> impl Deref<Target = Slots> + '_ {
        std::cell::Ref::map(self.stage.borrow(), |stage| &stage.slots)
    }

    /// What time the game takes it to be, for its saves. An [`Input`] corrects that.
    pub fn clock(&self) -> WallTime {
        self.stage.borrow().clock()
    }

    /// The project's files.
    pub fn assets(&self) -> Assets {
        self.stage.borrow().assets.clone()
    }

    /// What to show over the things that the player can use, once the game has been presented.
    pub fn prompts(&self) -> Vec<Prompt> {
        interaction::prompts(&self.stage.borrow())
    }

    /// The music and the volumes.
    pub fn mix(&self) -> Mix {
        self.stage.borrow().mix.clone()
    }

    /// How scripts would like it to be shown.
    pub fn display(&self) -> Display {
        self.stage.borrow().display
    }

    /// Whether a script has paused the game.
    pub fn is_paused(&self) -> bool {
        self.stage.borrow().is_paused
    }

    /// Whether the cursor should be hidden and held now.
    pub fn captures_cursor(&self) -> bool {
        let stage = self.stage.borrow();
        stage.captures_cursor && !stage.is_paused && Widget::open_menu(&stage.world).is_none()
    }

    /// Whether a script has ended the game.
    pub fn has_quit(&self) -> bool {
        self.stage.borrow().has_quit
    }

    /// A digest of transforms, physics, animation, combat, the story and all that scripts hold. Equal runs give equal
    /// digests.
    pub fn state_hash(&self) -> u64 {
        state_hash::of(&self.stage.borrow(), &self.scripts)
    }
}
