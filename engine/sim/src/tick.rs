//! The stretches of a tick in which no Lua runs, in their order. A game runs scripts between them.

use riposte_animation::{Animation, Question};
use riposte_assets::{ColliderFit, Loading, Visual, hide_lost_nodes};
use riposte_combat::{Blow, Fighter};
use riposte_physics::{Character, Collider};
use riposte_world::{Input, hecs::Or};

use crate::{Prompt, Simulation, cameras, interaction, locomotion, staging, talking};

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

/// What others are told of in the tick after it has gone, as by `trigger_left` or `locked_off`.
type Missed<'a> = Or<Or<&'a Collider, &'a Character>, &'a Fighter>;

impl Simulation {
    /// Takes up an edit of the card in mid-talk.
    pub fn follow_edits(&mut self) {
        talking::follow_card(self);
    }

    /// Turns a tick's input into actions, the events of menus, and the turns of a talk.
    pub fn begin_tick(&mut self, input: &Input) {
        self.world.begin_tick();
        self.drawing.age();
        self.input.clone_from(input);
        if let Some(now) = input.clock() {
            self.set_clock(now);
        }
        staging::hold_player(self);
        let mut menus = std::mem::take(&mut self.menus);
        menus.update(self);
        self.menus = menus;
        let is_delayed = talking::take_answer(self);
        let mut talk_box = std::mem::take(&mut self.talk_box);
        talk_box.show(self, is_delayed);
        talk_box.take_input(self);
        self.talk_box = talk_box;
    }

    /// Moves what is staged, and starts the actions that have been asked for. Returns what graphs then ask of scripts.
    pub fn start_actions(&mut self) -> Vec<Question> {
        riposte_world::DayCycle::advance(&mut self.world);
        staging::advance(self);
        cameras::aim(self);
        self.combat.before_animation(&mut self.world, &mut self.physics);
        Animation::questions(&self.world)
    }

    /// Plays clips, with scripts' answers to what their graphs have asked.
    pub fn animate(&mut self, answers: Vec<(Question, bool)>) {
        locomotion::warp(self);
        let root_motion = Animation::advance(&mut self.world, answers);
        locomotion::apply_root_motion(self, &root_motion);
    }

    /// Has poses and sockets follow the bodies that have moved.
    pub fn settle_poses(&mut self) {
        self.send_footsteps();
        self.show_ragdolls();
        self.animation.settle(&mut self.world, &locomotion::Floor(&self.physics));
    }

    /// The blows that have come of this tick's movement, which scripts may change before they land.
    pub fn find_blows(&mut self) -> Vec<Blow> {
        let blows = self.combat.find_blows(&mut self.world, &mut self.physics);
        self.launch_shots();
        blows
    }

    /// Has the player use what is in reach, and get what has been earned.
    pub fn interact(&mut self) {
        interaction::update(self);
        talking::start_with_speakers(self);
        self.reward();
    }

    /// Counts the tick, once its events have been delivered.
    pub fn end_tick(&mut self, was_played: bool) {
        self.world.age_remains::<Or<Missed, &Visual>>(|parts| match parts {
            Or::Right(visual) => visual.model().settings.collider != ColliderFit::None,
            _ => true,
        });
        if hide_lost_nodes(&mut self.world) {
            self.follow_components(Loading::Wait);
        }
        self.is_fresh_from_a_save &= !was_played;
        self.ticks += 1;
        self.played_ticks += u64::from(was_played);
    }

    /// Has the talk's box, subtitles and the cameras follow what has happened.
    pub fn update_view(&mut self) {
        let mut talk_box = std::mem::take(&mut self.talk_box);
        talk_box.show(self, false);
        talk_box.type_on(&mut self.world);
        self.talk_box = talk_box;
        let mut stage = std::mem::take(&mut self.talk_stage);
        stage.update(self);
        self.talk_stage = stage;
        self.follow_items();
        self.show_sequences();
        self.follow_bindings();
        cameras::update(self);
    }

    /// What to show over the things that the player can use, once the world has been presented.
    pub fn prompts(&self) -> Vec<Prompt> {
        interaction::prompts(self)
    }
}
