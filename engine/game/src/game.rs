use std::{
    cell::RefCell,
    ops::{Deref, DerefMut},
    rc::Rc,
    sync::Arc,
};

use riposte_animation::Animation;
use riposte_assets::{Assets, Loading};
use riposte_script::{Message, Scripts, Stage};
use riposte_world::{Entity, Event, Input, Registry, Result, Scene, World};

use crate::{follow_camera, locomotion, state_hash};

/// What a game starts with, besides its scene.
#[derive(Clone)]
#[non_exhaustive]
pub struct Setup {
    /// Decides every random number.
    pub seed: u64,
    /// The name that errors give the scene.
    pub scene_file: String,
    /// The kinds of component that the scene and scripts may use.
    pub registry: Arc<Registry>,
}

impl Default for Setup {
    fn default() -> Self {
        Self { seed: 0, scene_file: "scene".into(), registry: Arc::new(crate::registry()) }
    }
}

/// Is given the world and the index of one of its events.
type Subscriber = Box<dyn FnMut(&mut World, usize)>;

/// One running scene.
pub struct Game {
    /// Shared with the scripts' bindings, so it must not be borrowed while a script runs.
    stage: Rc<RefCell<Stage>>,
    scripts: Scripts,
    subscribers: Vec<Subscriber>,
}

impl Game {
    /// Builds a scene and loads its models and scripts. Fails if any of them is missing or damaged.
    pub fn start(assets: Assets, scene: &Scene, setup: Setup) -> Result<Self> {
        let mut stage = Stage::new(assets, setup.registry, &setup.scene_file);
        let problems = scene.spawn(&mut stage.world, &stage.registry);
        stage.report(problems);
        stage.follow_components(Loading::Wait);
        stage.physics.sync(&stage.world);
        follow_camera::update(&mut stage);

        let stage = Rc::new(RefCell::new(stage));
        let mut game = Self {
            scripts: Scripts::new(stage.clone(), setup.seed)?,
            stage,
            subscribers: Vec::new(),
        };
        game.scripts.sync();
        let first_error = game.stage.borrow().messages.iter().find_map(|message| match message {
            Message::Error(error) => Some(error.clone()),
            _ => None,
        });
        first_error.map_or(Ok(game), Err)
    }

    /// Runs one tick.
    pub fn step(&mut self, input: &Input) {
        self.with_stage(|stage| {
            stage.world.begin_tick();
            stage.input.clone_from(input);
        });
        self.scripts.update();
        let questions = self.with_stage(|stage| {
            stage.follow_components(Loading::Wait);
            Animation::questions(&mut stage.world)
        });
        let answers = self.scripts.answer(questions);
        self.with_stage(|stage| {
            let root_motion = Animation::advance(&mut stage.world, answers);
            locomotion::apply_root_motion(stage, &root_motion);
            stage.physics.step(&mut stage.world);
            stage.animation.settle(&mut stage.world, &locomotion::Floor(&stage.physics));
        });
        self.scripts.deliver_events();
        self.notify_subscribers();
        self.with_stage(|stage| {
            follow_camera::update(stage);
            stage.ticks += 1;
        });
    }

    fn with_stage<R>(&self, act: impl FnOnce(&mut Stage) -> R) -> R {
        act(&mut self.stage.borrow_mut())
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
                handle(world, entity, &event);
            }
        }));
    }

    /// Works out transforms and poses for a picture, from 0 at the tick before to 1 at the latest.
    /// The simulation does not depend on whether or how this is called.
    pub fn present(&mut self, between_ticks: f32) {
        Animation::present(&mut self.stage.borrow_mut().world, between_ticks);
    }

    /// The entities, and the latest tick's events.
    pub fn world(&self) -> impl Deref<Target = World> + '_ {
        std::cell::Ref::map(self.stage.borrow(), |stage| &stage.world)
    }

    /// The entities, to change between ticks.
    pub fn world_mut(&mut self) -> impl DerefMut<Target = World> + '_ {
        std::cell::RefMut::map(self.stage.borrow_mut(), |stage| &mut stage.world)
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

    /// A digest of every transform, velocity and animation. Equal runs give equal digests.
    pub fn state_hash(&self) -> u64 {
        state_hash::of(&self.stage.borrow())
    }
}
