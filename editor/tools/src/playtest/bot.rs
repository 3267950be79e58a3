//! One game, and a player who can go back to any state that has been found.

use std::{
    collections::{BTreeSet, HashMap},
    rc::Rc,
    sync::Arc,
};

use fastrand::Rng;
use glam::Vec3;
use riposte_game::{Game, Message, Replay, Simulation, Snapshot};
use riposte_physics::{Contact, Filter};
use riposte_script::Script;
use riposte_sim::{Intended, Interactable, Interaction};
use riposte_world::{Entity, Input, Result, Widget, hecs::Without};
use serde::{Deserialize, Serialize};

use super::{
    Start, choice,
    findings::Fault,
    map::{Cell, Footing, Mark, Square},
    moves::{Move, Stride},
    senses::{self, Milestone, Thing, ThingId, ThingKind},
};

/// A player who is this many metres below the last ground, with nothing underneath, has left the world.
const LOST_BELOW: f32 = 15.0;
/// In metres.
const WITHIN_REACH: f32 = 2.0;
/// How long a move waits for the player to land.
const MOST_AIRBORNE_TICKS: u32 = 400;
/// One who hangs in one place for this long stands there, as on a ladder or between two slopes.
const WEDGED_TICKS: u32 = 30;

/// A state of the game, as the moves that lead to it.
pub(super) struct Node {
    pub(super) id: usize,
    pub(super) parent: Option<Arc<Node>>,
    pub(super) moves: Vec<Move>,
}

impl Node {
    /// From the start of the game.
    pub(super) fn path(&self) -> Vec<Move> {
        let lineage =
            Vec::from_iter(std::iter::successors(Some(self), |node| node.parent.as_deref()));
        lineage.iter().rev().flat_map(|node| node.moves.iter().cloned()).collect()
    }
}

/// A node goes to a cluster as the list of those above it, since a deep nest could not be read.
mod lineage {
    use serde::{Deserializer, Serializer};

    use super::{Arc, Deserialize, Move, Node, Serialize};

    pub(super) fn serialize<S: Serializer>(node: &Arc<Node>, out: S) -> Result<S::Ok, S::Error> {
        let all = std::iter::successors(Some(node), |node| node.parent.as_ref());
        Vec::from_iter(all.map(|node| (node.id, &node.moves))).serialize(out)
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(source: D) -> Result<Arc<Node>, D::Error> {
        let all = Vec::<(usize, Vec<Move>)>::deserialize(source)?.into_iter();
        let last =
            all.rfold(None, |parent, (id, moves)| Some(Arc::new(Node { id, parent, moves })));
        last.ok_or_else(|| serde::de::Error::custom("a task has no state"))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Task {
    #[serde(with = "lineage")]
    pub(super) from: Arc<Node>,
    /// What it does first.
    pub(super) route: Vec<Move>,
    /// For how many ticks it then does as a seed says.
    pub(super) free_ticks: u32,
    pub(super) seed: u64,
    /// Where bots have been, near the place that it starts from.
    pub(super) known: BTreeSet<Square>,
    pub(super) is_blind: bool,
}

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
struct Memory {
    input: Input,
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

pub(super) struct Bookmark(Snapshot, Memory);

pub(crate) struct Bot {
    game: Game,
    memory: Memory,
    start: Rc<Bookmark>,
    /// By their nodes' ids, each with when it was last used.
    bookmarks: HashMap<usize, (Rc<Bookmark>, u64)>,
    most_bookmarks: usize,
    clock: u64,
    blank: Replay,
    recording: Option<Replay>,
}

impl Bot {
    pub(crate) fn new(start: &Start, snapshot_bytes: usize) -> Result<Self> {
        let mut game = Game::start(start.assets.clone(), &start.scene, start.setup.clone())?;
        let mut blank = Replay::of(&start.setup);
        start.commands.iter().for_each(|command| blank.record_command(0, command.clone()));
        blank.run_commands(&mut game);
        let snapshot = game.snapshot();
        let most_bookmarks = (snapshot_bytes / snapshot.bytes()).max(16);
        let start = Bookmark(snapshot, Memory::default()).into();
        Ok(Self {
            game,
            memory: Memory::default(),
            start,
            bookmarks: HashMap::new(),
            most_bookmarks,
            clock: 0,
            blank,
            recording: None,
        })
    }

    pub(super) fn bookmark(&self) -> Bookmark {
        Bookmark(self.game.snapshot(), self.memory.clone())
    }

    pub(super) fn restore(&mut self, Bookmark(snapshot, memory): &Bookmark) {
        self.game.restore(snapshot).expect("a bot has one game");
        self.memory = memory.clone();
    }

    pub(super) fn restart(&mut self) {
        self.restore(&self.start.clone());
    }

    /// Restores the nearest state above it that this bot has, and plays the rest.
    fn go_to(&mut self, node: &Node) {
        self.clock += 1;
        let lineage = std::iter::successors(Some(node), |node| node.parent.as_deref());
        let missing =
            Vec::from_iter(lineage.clone().take_while(|it| !self.bookmarks.contains_key(&it.id)));
        let known =
            lineage.clone().nth(missing.len()).and_then(|it| self.bookmarks.get_mut(&it.id));
        let bookmark = known.map_or(&self.start, |(bookmark, used)| {
            *used = self.clock;
            bookmark
        });
        let bookmark = bookmark.clone();
        self.restore(&bookmark);
        for node in missing.into_iter().rev() {
            node.moves.iter().for_each(|it| drop(self.act(it)));
            if self.bookmarks.len() >= self.most_bookmarks {
                let oldest = self
                    .bookmarks
                    .iter()
                    .min_by_key(|(id, (_, used))| (*used, **id))
                    .map(|it| *it.0);
                oldest.map(|id| self.bookmarks.remove(&id));
            }
            self.bookmarks.insert(node.id, (self.bookmark().into(), self.clock));
        }
    }

    pub(super) fn explore(&mut self, task: &Task) -> Vec<(Move, Step)> {
        self.go_to(&task.from);
        let (mut random, mut route) = (Rng::with_seed(task.seed), task.route.iter().cloned());
        let (mut known, mut was_in_menu) = (task.known.clone(), false);
        let (mut steps, mut free_ticks) = (Vec::<(Move, Step)>::new(), 0);
        while !steps.last().is_some_and(|(_, step)| step.is_final) {
            let is_in_menu = Widget::open_menu(&self.game.world()).is_some();
            // A menu is answered first, for as long as there is time.
            let planned =
                if is_in_menu && free_ticks < task.free_ticks { None } else { route.next() };

            let next = match planned.clone() {
                Some(next) => next,
                None if free_ticks >= task.free_ticks => break,
                // What one menu has done, such as a save, often shows in another.
                None if !task.is_blind && was_in_menu && !is_in_menu && random.bool() => {
                    Move::Pause
                }
                None if task.is_blind => Move::blind(&self.game.simulation(), &mut random),
                None => Move::random(&self.game.simulation(), &known, &mut random),
            };
            was_in_menu = is_in_menu;
            let mut step = self.act(&next);
            free_ticks += if planned.is_some() { 0 } else { step.ticks };
            for mark in &step.trail {
                if let Mark::Stood(footing, _) = mark {
                    known.insert(Cell::square(footing.position));
                }
            }
            if step.footing.is_some() && matches!(next, Move::Go { .. }) {
                let views =
                    choice::views(&self.game.simulation(), step.position, &known, &mut random);
                step.glimpsed = views
                    .into_iter()
                    .filter_map(|view| view.new.get(1).or(view.new.first()).copied())
                    .collect();
            }
            steps.push((next, step));
        }
        steps
    }

    /// Plays moves from the start, and returns their input.
    pub(super) fn record(&mut self, moves: &[Move]) -> Replay {
        self.restart();
        self.recording = Some(self.blank.clone());
        moves.iter().for_each(|it| drop(self.act(it)));
        let mut replay = self.recording.take().expect("it is still there");
        replay.finish(&self.game);
        replay
    }

    /// Makes a move, and waits until the player has landed.
    pub(super) fn act(&mut self, chosen: &Move) -> Step {
        let (mut step, mut stride, mut airborne) = (Step::default(), Stride::default(), 0);
        let mut is_moving = true;
        while step.errors.is_empty() && !step.is_final {
            let mut input = self.memory.input.clone();
            is_moving = is_moving && chosen.press(&self.game.simulation(), &mut stride, &mut input);
            if !is_moving {
                let is_at_rest = step.footing.is_some() || !self.is_in_the_air();
                if airborne > 0 && (is_at_rest || airborne > MOST_AIRBORNE_TICKS) {
                    break;
                }
                (input, airborne) = (self.memory.input.clone(), airborne + 1);
                input.release_all();
                input.point_at(None);
            }
            if !std::mem::replace(&mut self.memory.has_looked_around, true) {
                self.memory.look_around(&self.game.simulation(), &mut step);
            }
            self.game.begin_step(&input);
            // A change of scene would take the tick's events with it.
            self.notice_uses(&mut step);
            self.game.end_step();
            self.recording.iter_mut().for_each(|replay| replay.record_input(&input));
            input.end_tick();
            (self.memory.input, stride.ticks, step.ticks) =
                (input, stride.ticks + 1, step.ticks + 1);
            self.notice(&mut step);
        }
        if *chosen == Move::Use {
            let near = self
                .memory
                .scripted
                .iter()
                .filter(|(_, place)| place.distance(step.position) < WITHIN_REACH);
            self.memory.reached.extend(near.map(|(milestone, _)| milestone));
        }
        self.sum_up(step)
    }

    fn is_in_the_air(&self) -> bool {
        let sim = &*self.game.simulation();
        let player = riposte_sim::player(&sim.world).filter(|it| senses::is_alive(sim, *it));
        !sim.is_paused && player.is_some_and(|it| sim.physics.is_grounded(it) == Some(false))
    }

    fn notice_uses(&self, step: &mut Step) {
        let (sim, memory) = (&*self.game.simulation(), &self.memory);
        for (entity, event) in (0..).map_while(|index| sim.world.events.get(index)) {
            let (Some((id, kind)), event) =
                (memory.things.get(&entity), event as &dyn std::any::Any)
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

    fn notice(&mut self, step: &mut Step) {
        let error = |message| {
            if let Message::Error(error) = message { Some(Fault::of(&error)) } else { None }
        };
        step.errors.extend(self.game.take_messages().into_iter().filter_map(error));
        let (sim, memory) = (&*self.game.simulation(), &mut self.memory);
        let mut has_loaded = false;
        for (_, event) in (0..).map_while(|index| sim.world.events.get(index)) {
            match event.name() {
                "scene_added" => memory.has_looked_around = false,
                "saved" => drop(memory.reached.insert(senses::milestone("saved"))),
                "loaded" => has_loaded = true,
                _ => {}
            }
        }
        let is_in_a_menu = Widget::open_menu(&sim.world).is_some() && !sim.dialogue.is_talking();
        let was_in_a_menu = std::mem::replace(&mut memory.is_in_a_menu, is_in_a_menu);
        if was_in_a_menu || has_loaded {
            step.trail.push(Mark::Broke);
        }
        if *memory.scene != sim.scene_file {
            (memory.scene, memory.has_looked_around, memory.is_beginning) =
                (sim.scene_file.as_str().into(), false, true);
            (memory.ground, memory.has_new_scripts) = (None, true);
            step.trail.push(Mark::Left);
        }
        if has_loaded {
            (memory.ground, memory.is_beginning, memory.has_looked_around) = (None, false, false);
        }
        step.is_final = sim.has_quit;
        step.footing = None;
        match riposte_sim::player(&sim.world).filter(|it| senses::is_alive(sim, *it)) {
            Some(player) => memory.follow(sim, player, step),
            None if matches!(step.trail.last(), Some(Mark::Left)) => {}
            None => step.trail.push(Mark::Left),
        }
    }

    fn sum_up(&mut self, mut step: Step) -> Step {
        let memory = &mut self.memory;
        // Scripts make things usable as they start, and when others are used.
        memory.has_looked_around &=
            step.reached.is_empty() && !std::mem::take(&mut memory.has_new_scripts);
        memory.reached.extend(step.reached.iter().map(senses::having_reached));
        memory.is_spoilt |= !step.errors.is_empty();
        step.milestones = senses::milestones(&self.game);
        step.milestones.extend(&memory.reached);
        let sim = &*self.game.simulation();

        step.menu = senses::menu(sim).map(|words| (words, sim.dialogue.is_talking()));
        Step { scene: memory.scene.clone(), is_spoilt: memory.is_spoilt, ..step }
    }
}

impl Memory {
    fn look_around(&mut self, sim: &Simulation, step: &mut Step) {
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
