use std::{
    borrow::Cow,
    cell::{Cell, RefCell},
    ops::{Deref, DerefMut},
    rc::Rc,
};

use riposte_ai::Ai;
use riposte_animation::Animation;
use riposte_assets::{Assets, Loading};
use riposte_script::{Observer, Scripts, Variable, VariablePath, Watchdog};
use riposte_sim::{Display, Message, Phase, Prompt, Simulation, Slots, StateHashes, Wiring};
use riposte_world::{Entity, Error, Event, Input, Mix, Result, Scene, WallTime, Widget, World};

use crate::{
    Setup, TestName,
    saves::{Carried, Photographer, Subscenes},
    scenes::FirstScene,
    streaming::{Fetches, Wishes},
};

/// The first rule that a tick announces, and the last before its saves and loads.
pub(crate) const BETWEEN_TICKS: &str = "tuning and the prompt";
pub(crate) const AFTER_EVENTS: &str = "wires and events";

/// Is given the world and the index of one of its events.
type Subscriber = Box<dyn FnMut(&mut World, usize)>;

type RustSystem = Box<dyn FnMut(&mut Simulation)>;

/// One run of a project.
pub struct Game {
    /// Shared with the scripts' bindings, so it must not be borrowed while a script runs.
    pub(crate) sim: Rc<RefCell<Simulation>>,
    pub(crate) scripts: Scripts,
    pub(crate) first_scene: FirstScene,
    pub(crate) carried: Carried,
    pub(crate) subscenes: Subscenes,
    pub(crate) wishes: Wishes,
    pub(crate) fetches: Fetches,
    pub(crate) photographer: Option<Photographer>,

    fader: riposte_sim::Fader,
    subscribers: Vec<Subscriber>,
    systems: Vec<RustSystem>,
    /// That of the assets when scripts last followed them.
    pub(crate) generation: u64,
    pub(crate) watchdog: Rc<Watchdog>,
    /// The files in the player's folder, as of a revision of the slots, for snapshots to share.
    pub(crate) files_on_disk: RefCell<Option<(u64, Slots)>>,
    /// Whether it will never be drawn, and so needs no effects.
    pub(crate) is_unseen: bool,
    /// How many [commands](crate::Command) have been run since the latest tick.
    pub(crate) commands_done: usize,
    /// Whether a debugger is playing ticks that have been played before.
    pub(crate) is_repeating: Rc<Cell<bool>>,
}

impl Game {
    /// Builds a scene and loads its models and scripts. Fails if any of them is missing or damaged.
    pub fn start(assets: Assets, scene: &Scene, setup: Setup) -> Result<Self> {
        let test = setup.test.clone();
        let (mut game, scene) = Self::prepare(assets, scene, setup)?;
        game.open(&scene, test.as_ref()).map(|()| game)
    }

    /// Leaves what is wrong with the scene among the messages.
    pub(crate) fn assemble(
        assets: Assets,
        scene: &Scene,
        setup: Setup,
        watchdog: Rc<Watchdog>,
    ) -> Result<Self> {
        let (mut game, scene) = Self::prepare_with(assets, scene, setup, watchdog)?;
        game.spawn_first_scene(&scene);
        Ok(game)
    }

    /// A game in which no Lua has run yet, and the scene to [open](Self::open) it with.
    pub(crate) fn prepare(
        assets: Assets,
        scene: &Scene,
        setup: Setup,
    ) -> Result<(Self, Cow<'_, Scene>)> {
        let watchdog = Rc::new(Watchdog::default());
        watchdog.replay(setup.timeouts.clone());
        Self::prepare_with(assets, scene, setup, watchdog)
    }

    fn prepare_with(
        assets: Assets,
        scene: &Scene,
        setup: Setup,
        watchdog: Rc<Watchdog>,
    ) -> Result<(Self, Cow<'_, Scene>)> {
        let generation = assets.generation();
        let first_scene = FirstScene::new(scene, &setup.scene_file, assets.project());
        let mut sim = Simulation::new(assets, setup.registry, &setup.scene_file);
        [sim.random, sim.dialogue.seed, sim.ai.seed] = [setup.seed; 3];
        (sim.entropy, sim.slots) = (!setup.seed, setup.slots);
        sim.messages.extend(sim.slots.set_wrecks_aside().into_iter().map(Message::Warning));
        match sim.slots.read_keys() {
            // The game may have dropped an action since.
            Ok(all) => {
                all.into_iter().for_each(|(name, keys)| drop(sim.actions.rebind(&name, Some(keys))))
            }
            Err(error) => sim.messages.push(Message::Warning(error)),
        }
        match sim.slots.read_settings() {
            Ok(settings) => sim.settings = settings,
            Err(error) => sim.messages.push(Message::Warning(error)),
        }
        let (scene, problems) =
            scene.expand_if_needed(&sim.registry, &|path| sim.assets.required(path));
        sim.report(problems);

        let sim = Rc::new(RefCell::new(sim));
        let game = Self {
            scripts: Scripts::new(sim.clone(), watchdog.clone())?,
            watchdog,
            files_on_disk: RefCell::default(),
            sim,
            first_scene,
            carried: Carried::default(),
            subscenes: Subscenes::default(),
            wishes: Wishes::default(),
            fetches: Fetches::default(),
            photographer: None,
            fader: riposte_sim::Fader::default(),
            subscribers: Vec::new(),
            systems: Vec::new(),
            generation,
            is_unseen: false,
            commands_done: 0,
            is_repeating: Rc::default(),
        };
        Ok((game, scene))
    }

    fn spawn_first_scene(&mut self, scene: &Scene) {
        let file = self.sim.borrow().scene_file.clone();
        self.replace_entities(scene, &file);
        self.scripts.sync();
        self.with_sim(Simulation::update_view);
        self.stream();
    }

    /// Spawns the scene, loads its scripts and starts a test. An error in the test's own body is left among the messages.
    pub(crate) fn open(&mut self, scene: &Scene, test: Option<&TestName>) -> Result<()> {
        self.spawn_first_scene(scene);
        let first_error = self.sim.borrow().messages.iter().find_map(|message| match message {
            Message::Error(error) => Some(error.clone()),
            _ => None,
        });
        first_error.map_or(Ok(()), Err)?;
        test.map_or(Ok(()), |test| self.start_test(test))
    }

    /// Runs one tick.
    pub fn step(&mut self, input: &Input) {
        self.step_observed(input, &mut |_| ());
    }

    /// Runs one tick, and says what each stretch of it was for as that ends, for a profiler.
    pub fn step_observed(&mut self, input: &Input, ended: &mut dyn FnMut(Phase)) {
        self.play_tick(input, ended);
        self.end_step();
        ended(Phase::Other);
    }

    /// Runs a tick, all but its saves, loads and changes of scene. [`end_step`](Self::end_step) must
    /// follow. In between, a window can [`preload`](Self::preload) and go on answering.
    pub fn begin_step(&mut self, input: &Input) {
        self.play_tick(input, &mut |_| ());
    }

    /// Runs what [`begin_step`](Self::begin_step) has left.
    pub fn end_step(&mut self) {
        self.serve_requests();
        self.scripts.announce("loads and changes of scene");
        self.with_sim(Simulation::update_view);
        self.scripts.announce("cameras and widgets");
        self.stream();
        self.scripts.announce("subscenes");
        if self.scripts.has_test() {
            self.scripts.advance_test();
            self.scripts.announce("the test");
        }
    }

    fn play_tick(&mut self, input: &Input, ended: &mut dyn FnMut(Phase)) {
        // A debugger gives a rule's name as the writer of what has changed in it.
        let mut end = |game: &Self, phase, rule| {
            game.scripts.announce(rule);
            ended(phase);
        };
        self.scripts.announce(BETWEEN_TICKS);
        self.begin_tick(input);
        end(self, Phase::Other, "input, menus and talks");
        self.scripts.update();
        self.run_systems();
        end(self, Phase::Scripts, "updates and timers");
        self.with_sim(|sim| sim.follow_components(Loading::Wait));
        end(self, Phase::Other, "changed components");
        let is_played = !self.is_paused();
        if is_played {
            self.scripts.think();
            end(self, Phase::Brains, "brains");
            let questions = self.with_sim(Simulation::start_actions);
            end(self, Phase::Combat, "actions, sequences, paths and openings");
            let answers = self.scripts.answer(questions);
            self.with_sim(|sim| sim.animate(answers));
            end(self, Phase::Animation, "animation");
            self.with_sim(|sim| sim.physics.step(&mut sim.world));
            end(self, Phase::Physics, "physics");
            self.with_sim(Simulation::settle_poses);
            end(self, Phase::Animation, "sockets and poses");
            let mut blows = self.with_sim(Simulation::find_blows);
            self.scripts.review(&mut blows);
            self.with_sim(|sim| sim.combat.end_tick(&mut sim.world, &mut sim.physics, blows));
            end(self, Phase::Combat, "combat");
            self.with_sim(Simulation::follow_ragdolls);
            end(self, Phase::Physics, "ragdolls");
            self.with_sim(|sim| sim.with_ai(Ai::sense));
            end(self, Phase::Brains, "senses");
        }

        self.with_sim(Simulation::interact);
        self.scripts.announce("interactions and rewards");
        self.deliver_events();
        self.notify_subscribers();
        self.with_sim(|sim| sim.end_tick(is_played));
        end(self, Phase::Events, AFTER_EVENTS);

        if is_played && !self.is_unseen {
            self.with_sim(Simulation::step_effects);
        }
    }

    /// Wires hear each event before scripts do, since a script may despawn what it is about.
    fn deliver_events(&mut self) {
        let mut wiring = Wiring::default();
        self.with_sim(|sim| wiring.run(sim));
        self.scripts.deliver_events();
        while self.with_sim(|sim| wiring.run(sim)) {
            self.scripts.deliver_events();
        }
    }

    /// Runs a line of Lua between ticks. Its values are printed, and its globals last.
    pub fn evaluate(&mut self, code: &str) {
        self.scripts.evaluate(code);
        self.with_sim(|sim| sim.follow_components(Loading::Wait));
    }

    /// Lists variables between ticks. That leaves the game as it is, unless the path is an expression's.
    pub fn variables(&self, path: &VariablePath) -> Result<Vec<Variable>> {
        self.scripts.look(|stack| stack.variables(path))
    }

    /// Has an observer told of all that scripts and rules do during a function.
    pub fn observed_by<R>(
        &mut self,
        observer: Rc<RefCell<dyn Observer>>,
        act: impl FnOnce(&mut Self) -> R,
    ) -> R {
        self.scripts.add_observer(observer);
        let outcome = act(self);
        self.scripts.remove_observer();
        outcome
    }

    fn begin_tick(&mut self, input: &Input) {
        self.scripts.forget_delivered_events();
        let generation = self.sim.borrow().assets.generation();
        if std::mem::replace(&mut self.generation, generation) != generation {
            self.scripts.reload();
            self.with_sim(Simulation::follow_edits);
        }
        self.commands_done = 0;
        let pretended = self.scripts.has_test().then(|| self.scripts.test_input());
        self.with_sim(|sim| sim.begin_tick(pretended.as_ref().unwrap_or(input)));
    }

    pub(crate) fn with_sim<R>(&self, act: impl FnOnce(&mut Simulation) -> R) -> R {
        act(&mut self.sim.borrow_mut())
    }

    fn run_systems(&mut self) {
        let sim = &mut *self.sim.borrow_mut();
        if !sim.is_paused {
            self.systems.iter_mut().for_each(|system| system(sim));
        }
    }

    /// Calls a function in each tick that is not paused, after scripts' `update` and before animation
    /// and physics. Systems run in the order in which they were added.
    ///
    /// Snapshots hold components and resources, but not what the function has captured.
    pub fn add_system(&mut self, mut system: impl FnMut(&mut World) + 'static) {
        self.add_simulation_system(move |sim| system(&mut sim.world));
    }

    /// As [`add_system`](Self::add_system), for one that also reaches physics, combat and the rest.
    pub fn add_simulation_system(&mut self, system: impl FnMut(&mut Simulation) + 'static) {
        self.systems.push(Box::new(system));
    }

    fn notify_subscribers(&mut self) {
        let world = &mut self.sim.borrow_mut().world;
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

    /// As [`subscribe`](Self::subscribe), for what only shows or plays an event. A tick that a debugger plays again is not heard twice.
    pub fn listen<T: Event + Clone>(&mut self, mut hear: impl FnMut(Entity, &T) + 'static) {
        let is_repeating = self.is_repeating.clone();
        self.subscribe(move |_, entity, event| {
            if !is_repeating.get() {
                hear(entity, event);
            }
        });
    }

    /// Works out transforms and poses for a picture, from 0 at the tick before to 1 at the latest.
    /// The simulation does not depend on whether or how this is called.
    pub fn present(&mut self, between_ticks: f32) {
        // In a pause, poses would swing between the last two ticks that moved them.
        self.with_sim(|sim| {
            Animation::present(&mut sim.world, if sim.is_paused { 1.0 } else { between_ticks })
        });
        self.fader.update(&mut self.sim.borrow_mut());
    }

    /// After [`present`](Self::present), turns the view by the mouse's latest motion, which is in the
    /// next tick's input. The simulation does not depend on this either.
    pub fn show_mouse_look(&mut self, next: &Input) {
        self.with_sim(|sim| sim.show_mouse_look(next));
    }

    /// The entities, and the latest tick's events.
    pub fn world(&self) -> impl Deref<Target = World> + '_ {
        std::cell::Ref::map(self.sim.borrow(), |sim| &sim.world)
    }

    /// All of its state but for Lua's.
    pub fn simulation(&self) -> impl Deref<Target = Simulation> + '_ {
        self.sim.borrow()
    }

    /// The entities, to change between ticks.
    pub fn world_mut(&mut self) -> impl DerefMut<Target = World> + '_ {
        std::cell::RefMut::map(self.sim.borrow_mut(), |sim| &mut sim.world)
    }

    /// How a fighter is. The game does not depend on whether this is called.
    pub fn fighter(&self, entity: Entity) -> Option<riposte_combat::Status> {
        self.with_sim(|sim| sim.combat.status(&mut sim.world, &mut sim.physics, entity))
    }

    /// Commands a fighter, between ticks.
    pub fn with_fighter<R>(
        &self,
        entity: Entity,
        act: impl FnOnce(&mut riposte_combat::Gate) -> R,
    ) -> Result<R> {
        self.with_sim(|sim| sim.with_gate(entity, act))
    }

    /// What the brains know and are doing.
    pub fn ai(&self) -> impl Deref<Target = Ai> + '_ {
        std::cell::Ref::map(self.sim.borrow(), |sim| &sim.ai)
    }

    /// The story and the talk. Its request is to be answered through the next tick's input.
    pub fn dialogue(&self) -> impl Deref<Target = riposte_dialogue::Dialogue> + '_ {
        std::cell::Ref::map(self.sim.borrow(), |sim| &sim.dialogue)
    }

    /// How many ticks have been completed.
    pub fn ticks(&self) -> u64 {
        self.sim.borrow().ticks
    }

    /// What scripts have printed, and what has gone wrong, since the last call.
    pub fn take_messages(&mut self) -> Vec<Message> {
        self.with_sim(|sim| {
            sim.report([]);
            std::mem::take(&mut sim.messages)
        })
    }

    /// The errors among the messages. The rest are dropped.
    pub(crate) fn take_errors(&mut self) -> Vec<Error> {
        let error = |message| if let Message::Error(error) = message { Some(error) } else { None };
        self.take_messages().into_iter().filter_map(error).collect()
    }

    /// The player's files.
    pub fn slots(&self) -> impl Deref<Target = Slots> + '_ {
        std::cell::Ref::map(self.sim.borrow(), |sim| &sim.slots)
    }

    /// What time the game takes it to be, for its saves. An [`Input`] corrects that.
    pub fn clock(&self) -> WallTime {
        self.sim.borrow().clock()
    }

    /// The project's files.
    pub fn assets(&self) -> Assets {
        self.sim.borrow().assets.clone()
    }

    /// What to show over the things that the player can use, once the game has been presented.
    pub fn prompts(&self) -> Vec<Prompt> {
        self.sim.borrow().prompts()
    }

    /// The music and the volumes.
    pub fn mix(&self) -> Mix {
        self.sim.borrow().mix.clone()
    }

    /// How scripts would like it to be shown.
    pub fn display(&self) -> Display {
        self.sim.borrow().display
    }

    /// How hard a gamepad's heavy and light motors are to run now, from 0 to 1.
    pub fn rumble(&self) -> [f32; 2] {
        let sim = self.sim.borrow();
        if sim.ticks <= sim.rumble.1 { sim.rumble.0 } else { [0.0; 2] }
    }

    /// What it takes the player's keys and buttons to be called. An [`Input`] corrects that.
    pub fn labels(&self) -> impl Deref<Target = riposte_world::Labels> + '_ {
        std::cell::Ref::map(self.sim.borrow(), |sim| sim.actions.labels())
    }

    /// Whether a script has paused the game.
    pub fn is_paused(&self) -> bool {
        self.sim.borrow().is_paused
    }

    /// Whether the cursor should be hidden and held now.
    pub fn captures_cursor(&self) -> bool {
        let sim = self.sim.borrow();
        sim.captures_cursor && !sim.is_paused && Widget::open_menu(&sim.world).is_none()
    }

    /// Where scripts have been stopped by the clock. That depends on the machine, so a replay holds it.
    pub fn timeouts(&self) -> Vec<u64> {
        self.watchdog.timeouts()
    }

    /// Stops scripts where a recording says or, with none, by the clock again.
    pub fn replay_timeouts(&mut self, timeouts: Option<Vec<u64>>) {
        self.watchdog.replay(timeouts);
    }

    /// Whether a script has ended the game.
    pub fn has_quit(&self) -> bool {
        self.sim.borrow().has_quit
    }

    /// A digest of each system's state, and of all that scripts hold.
    pub fn state_hashes(&self) -> StateHashes {
        self.hashes_and_script_size().0
    }

    /// With how many values scripts hold.
    pub(crate) fn hashes_and_script_size(&self) -> (StateHashes, usize) {
        let (mut hashes, mut size) = (self.sim.borrow().hashes(), 0);
        hashes.add("scripts", |hasher| size = self.scripts.hash_state(hasher));
        (hashes, size)
    }

    /// All those digests as one. Equal runs give equal digests, on any machine.
    pub fn state_hash(&self) -> u64 {
        self.state_hashes().combined()
    }
}
