//! Copies of a whole game, in memory.

use riposte_script::ScriptsSnapshot;
use riposte_sim::Simulation;
use riposte_world::{PackedEcs, Result};

use crate::{
    Game,
    saves::{Carried, Subscenes},
    streaming::Wishes,
};

/// A [`Game`] between two ticks, exactly: physics, animation, brains, dialogue and Lua.
///
/// ```
/// use riposte_game::{Game, Setup, assets::{Assets, Project}, world::{Input, Scene}};
///
/// let assets = Assets::new(Project::loose(".".as_ref())?);
/// let mut game = Game::start(assets, &Scene::default(), Setup::default())?;
/// game.evaluate("timer.every(0.1, function() game.data.dice = math.random(6) end)");
/// let snapshot = game.snapshot();
/// let mut ends = Vec::new();
/// for _ in 0..2 {
///     game.restore(&snapshot)?;
///     for _ in 0..60 {
///         game.step(&Input::default());
///     }
///     ends.push(game.state_hash());
/// }
/// assert_eq!(ends[0], ends[1]);
/// # Ok::<(), riposte_game::world::Error>(())
/// ```
pub struct Snapshot {
    /// Without its components.
    sim: Simulation,
    components: PackedEcs,
    entity_count: usize,
    scripts: ScriptsSnapshot,
    carried: Carried,
    streamed: (Subscenes, Wishes),
    generation: u64,
    commands_done: usize,
}

impl Snapshot {
    /// How many ticks the game had completed.
    pub fn ticks(&self) -> u64 {
        self.sim.ticks
    }

    /// About how much memory it takes. Assets do not count, and what snapshots share is split among them.
    pub fn bytes(&self) -> usize {
        // For what components point to, the indexes, and the systems' own tables.
        const BYTES_PER_ENTITY: usize = 2048;
        self.scripts.bytes() + self.components.bytes() + self.entity_count * BYTES_PER_ENTITY
    }
}

impl Game {
    /// Copies the game, between ticks.
    pub fn snapshot(&self) -> Snapshot {
        let (mut sim, components, entity_count) = self.with_sim(|sim| {
            let (components, entity_count) = (sim.world.ecs.pack(), sim.world.count());
            let ecs = std::mem::take(&mut sim.world.ecs);
            let rest = sim.clone();
            sim.world.ecs = ecs;
            (rest, components, entity_count)
        });
        sim.messages.clear();
        if sim.slots.is_on_disk() {
            let mut known = self.files_on_disk.borrow_mut();
            known.take_if(|(revision, _)| *revision != sim.slots.revision());
            let (_, copy) =
                known.get_or_insert_with(|| (sim.slots.revision(), sim.slots.detached()));
            sim.slots = copy.clone();
        }
        let (carried, generation) = (self.carried.clone(), self.generation);
        let scripts = self.scripts.snapshot();
        Snapshot {
            sim,
            components,
            entity_count,
            scripts,
            carried,
            streamed: (self.subscenes.clone(), self.wishes.clone()),
            generation,
            commands_done: self.commands_done,
        }
    }

    /// Goes back, or forth, to a snapshot of this game. Unread messages stay.
    ///
    /// So do saves and settings on disk, unless the game has been [detached](Self::detach_slots).
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.scripts.restore(&snapshot.scripts)?;
        (self.carried, self.generation) = (snapshot.carried.clone(), snapshot.generation);
        (self.subscenes, self.wishes) = snapshot.streamed.clone();
        self.commands_done = snapshot.commands_done;
        let sim = &mut *self.sim.borrow_mut();
        let left = std::mem::replace(sim, snapshot.sim.clone());
        sim.world.ecs = snapshot.components.unpack();
        sim.messages = left.messages;
        if left.slots.is_on_disk() {
            sim.slots = left.slots;
        }
        Ok(())
    }

    /// Keeps the player's files in memory from now on, so that they too go back with a snapshot.
    pub fn detach_slots(&mut self) {
        self.with_sim(|sim| {
            if sim.slots.is_on_disk() {
                sim.slots = sim.slots.detached();
            }
        });
    }
}
