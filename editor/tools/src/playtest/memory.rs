//! What a bot makes of each tick, and keeps in mind.

use std::{
    collections::{BTreeSet, HashMap},
    rc::Rc,
    sync::Arc,
};

use glam::Vec3;
use riposte_game::{Game, Message, Simulation};
use riposte_physics::{Contact, Filter};
use riposte_script::Script;
use riposte_sim::{Intended, Interactable, Interaction};
use riposte_world::{Entity, Input, Widget, hecs::Without};
use serde::{Deserialize, Serialize};

use super::{
    findings::Fault,
    map::{Cell, Footing, Mark},
    senses::{self, Milestone, Thing, ThingId, ThingKind},
};

/// A player who is this many metres below the last ground, with nothing underneath, has left the world.
const LOST_BELOW: f32 = 15.0;
/// In metres.
const WITHIN_REACH: f32 = 2.0;
/// One who hangs in one place for this long stands there, as on a ladder or between two slopes.
const WEDGED_TICKS: u32 = 30;

/// What has come of one move.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Step {
    pub(super) ticks: u32,
    pub(super) trail: Vec<Mark>,
    /// Points in plain sight from where it ends, at which no bot has stood.
    pub(super) glimpsed: Vec<Vec3>,
    /// Where it stands now, if it does.
    pub(super) footing: Option<Footing>,
    pub(super) scene: Arc<str>,
    pub(super) position: Vec3,
    /// What the open menu says, and whether it is a talk's.
    pub(super) menu: Option<(u64, bool)>,
    pub(super) milestones: BTreeSet<Milestone>,
    pub(super) seen: Vec<(ThingId, Thing)>,
    pub(super) reached: Vec<ThingId>,
    /// It ends at the first.
    pub(super) errors: Vec<Fault>,
    /// The last ground before a fall that is not meant.
    pub(super) fell_from: Option<Vec3>,
    /// Whether a script has failed on the way here, so that the game may no longer be itself.
    pub(super) is_spoilt: bool,
    /// Whether nothing can follow.
    pub(super) is_final: bool,
}

/// What the bot knows besides the game's state.
#[derive(Clone, Default)]
pub(super) struct Memory {
    pub(super) input: Input,
    scene: Arc<str>,
    has_looked_around: bool,
    has_new_scripts: bool,
    /// Whether the player has yet to stand in a scene that has just begun.
    is_beginning: bool,
    reached: BTreeSet<Milestone>,
    /// As they were last seen, since one that is used may be gone by the end of the tick.
    things: Rc<HashMap<Entity, (ThingId, ThingKind)>>,
    /// The things of the scene that have scripts. Nothing tells whether one has been used, so a try counts.
    scripted: Rc<[(Milestone, Vec3)]>,
    ground: Option<Vec3>,
    hanging: (Vec3, u32),
    is_in_a_menu: bool,
    is_fall_meant: bool,
    is_spoilt: bool,
}

impl Memory {
    pub(super) fn notice_uses(&self, sim: &Simulation, step: &mut Step) {
        for (entity, event) in (0..).map_while(|index| sim.world.events.get(index)) {
            let (Some((id, kind)), event) = (self.things.get(&entity), event as &dyn std::any::Any)
            else {
                continue;
            };
            let is_entered = event
                .downcast_ref::<Contact>()
                .is_some_and(|it| it.began && *kind == ThingKind::Trigger);
            if is_entered || matches!(event.downcast_ref(), Some(Interaction::Interacted(_))) {
                step.reached.push(id.clone());
            }
        }
    }

    pub(super) fn notice(&mut self, game: &mut Game, step: &mut Step) {
        let error = |message| {
            if let Message::Error(error) = message { Some(Fault::of(&error)) } else { None }
        };
        step.errors.extend(game.take_messages().into_iter().filter_map(error));
        let sim = &*game.simulation();
        let mut has_loaded = false;
        for (_, event) in (0..).map_while(|index| sim.world.events.get(index)) {
            match event.name() {
                "scene_added" => self.has_looked_around = false,
                "saved" => drop(self.reached.insert(senses::milestone("saved"))),
                "loaded" => has_loaded = true,
                _ => {}
            }
        }
        let is_in_a_menu = Widget::open_menu(&sim.world).is_some() && !sim.dialogue.is_talking();
        let was_in_a_menu = std::mem::replace(&mut self.is_in_a_menu, is_in_a_menu);
        if was_in_a_menu || has_loaded {
            step.trail.push(Mark::Broke);
        }
        if *self.scene != sim.scene_file {
            (self.scene, self.has_looked_around, self.is_beginning) =
                (sim.scene_file.as_str().into(), false, true);
            (self.ground, self.has_new_scripts) = (None, true);
            step.trail.push(Mark::Left);
        }
        if has_loaded {
            (self.ground, self.is_beginning, self.has_looked_around) = (None, false, false);
        }
        step.is_final = sim.has_quit;
        step.footing = None;
        match riposte_sim::player(&sim.world).filter(|it| senses::is_alive(sim, *it)) {
            Some(player) => self.follow(sim, player, step),
            None if matches!(step.trail.last(), Some(Mark::Left)) => {}
            None => step.trail.push(Mark::Left),
        }
    }

    pub(super) fn sum_up(&mut self, game: &Game, mut step: Step) -> Step {
        // Scripts make things usable as they start, and when others are used.
        self.has_looked_around &=
            step.reached.is_empty() && !std::mem::take(&mut self.has_new_scripts);
        self.reached.extend(step.reached.iter().map(senses::having_reached));
        self.is_spoilt |= !step.errors.is_empty();
        step.milestones = senses::milestones(game);
        step.milestones.extend(&self.reached);
        let sim = &*game.simulation();
        step.menu = senses::menu(sim).map(|words| (words, sim.dialogue.is_talking()));
        Step { scene: self.scene.clone(), is_spoilt: self.is_spoilt, ..step }
    }

    pub(super) fn try_things_near(&mut self, position: Vec3) {
        let near =
            self.scripted.iter().filter(|(_, place)| place.distance(position) < WITHIN_REACH);
        self.reached.extend(near.map(|(milestone, _)| milestone));
    }

    /// Lists the scene's things, if they may have changed.
    pub(super) fn look_around(&mut self, sim: &Simulation, step: &mut Step) {
        if std::mem::replace(&mut self.has_looked_around, true) {
            return;
        }
        let (mut things, mut scripted) = (HashMap::new(), Vec::new());
        for (id, thing) in senses::things(sim) {
            let Some(entity) = sim.world.entity(&id.1) else { continue };
            if sim.world.ecs.satisfies::<Without<&Script, &Interactable>>(entity) {
                scripted.push((senses::having_tried(&id), thing.position));
            }
            things.insert(entity, (id.clone(), thing.kind));
            step.seen.push((id, thing));
        }
        (self.things, self.scripted) = (things.into(), scripted.into());
    }

    /// Notes where the player stands, or that it falls out of the world.
    fn follow(&mut self, sim: &Simulation, player: Entity, step: &mut Step) {
        let position = senses::place_of(sim, player);
        step.position = position;
        let is_still = position.distance(self.hanging.0) < 0.3 && !sim.is_paused;
        self.hanging = if is_still { (self.hanging.0, self.hanging.1 + 1) } else { (position, 0) };
        let is_meant = |position| Intended::holds(&sim.world, position, |it| it.falls);
        if sim.physics.is_grounded(player) != Some(false) || self.hanging.1 > WEDGED_TICKS {
            let cell = Cell::stood_in(sim, &self.scene, position);
            (self.ground, self.is_fall_meant) = (Some(position), false);
            let footing = Footing::new(sim, cell, position);
            if std::mem::take(&mut self.is_beginning) {
                step.trail.push(Mark::Began);
            }
            match step.trail.last_mut() {
                Some(Mark::Stood(last, ticks)) if last.cell == footing.cell => *ticks += 1,
                // Time in a menu is no try at getting out.
                _ => step.trail.push(Mark::Stood(footing.clone(), u32::from(!self.is_in_a_menu))),
            }
            step.footing = Some(footing);
            return;
        }
        let ground = *self.ground.get_or_insert(position);
        self.is_fall_meant |= is_meant(position) || is_meant(ground);
        let mut filter = Filter::default();
        filter.ignore = Some(player);
        if position.y < ground.y - LOST_BELOW
            && sim.physics.cast_ray(position, Vec3::NEG_Y, 1e4, filter).is_none()
        {
            step.trail.push(Mark::Left);
            (step.is_final, step.fell_from) = (true, Some(ground).filter(|_| !self.is_fall_meant));
        }
    }
}
