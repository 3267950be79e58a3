//! One game, and a player who can go back to any state that has been found.

use std::{collections::HashMap, rc::Rc};

use fastrand::Rng;
use riposte_game::{Game, Replay, Snapshot};
use riposte_world::{Result, Widget};

use super::{
    Start, choice,
    map::{Cell, Mark},
    memory::{Memory, Step},
    moves::{Move, Stride},
    senses,
    task::{Node, Task},
};

/// How long a move waits for the player to land.
const MOST_AIRBORNE_TICKS: u32 = 400;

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
            self.memory.look_around(&self.game.simulation(), &mut step);
            self.game.begin_step(&input);
            // A change of scene would take the tick's events with it.
            self.memory.notice_uses(&self.game.simulation(), &mut step);
            self.game.end_step();
            self.recording.iter_mut().for_each(|replay| replay.record_input(&input));
            input.end_tick();
            (self.memory.input, stride.ticks, step.ticks) =
                (input, stride.ticks + 1, step.ticks + 1);
            self.memory.notice(&mut self.game, &mut step);
        }
        if *chosen == Move::Use {
            self.memory.try_things_near(step.position);
        }
        self.memory.sum_up(&self.game, step)
    }

    fn is_in_the_air(&self) -> bool {
        let sim = &*self.game.simulation();
        let player = riposte_sim::player(&sim.world).filter(|it| senses::is_alive(sim, *it));
        !sim.is_paused && player.is_some_and(|it| sim.physics.is_grounded(it) == Some(false))
    }
}
