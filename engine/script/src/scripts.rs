use std::{
    cell::RefCell, collections::BTreeSet, hash::Hasher, ops::RangeInclusive, rc::Rc, sync::Arc,
};

use mlua::{Function, Table};
use riposte_ai::{Ai, Outcome};
use riposte_animation::Question;
use riposte_assets::Assets;
use riposte_sim::Simulation;
use riposte_world::{Entity, Error, Input, Registry, Result, fail};
use serde_json::Value as Json;

use crate::{
    Property, SavedScript, SavedTable, SavedTween, SavedValues, bindings,
    caller::{compile, inheriting},
    host::{Host, HostSnapshot, JobId, Owner, Pace, Source, Work, from_lua},
    vm::{Observer, Stack, Vm, VmSnapshot, Watchdog, lines_with_code},
};

/// The Lua state of one game, and each entity's script in it.
///
/// Every method that runs Lua gives it a new allowance of work.
pub struct Scripts {
    host: Rc<Host>,
    /// The tests of the file that has been opened, and the routine of the one that is running.
    tests: Vec<(Rc<Owner>, Function)>,
    running_test: Option<JobId>,
    // Last, so that the handles above are dropped before their state.
    vm: Vm,
}

/// All that [`Scripts`] held at one moment, waiting coroutines included.
pub struct ScriptsSnapshot {
    vm: VmSnapshot,
    host: HostSnapshot,
    tests: Vec<(Rc<Owner>, Function)>,
    running_test: Option<JobId>,
}

impl ScriptsSnapshot {
    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        // Each also holds one of mlua's million slots, which a budget of memory thus bounds too.
        const BYTES_PER_SCRIPT_OR_JOB: usize = 1024;
        self.vm.bytes() + self.host.count() * BYTES_PER_SCRIPT_OR_JOB
    }
}

impl Scripts {
    /// A fresh Lua state that acts on a simulation.
    pub fn new(sim: Rc<RefCell<Simulation>>, watchdog: Rc<Watchdog>) -> Result<Self> {
        let vm = Vm::new(Some(sim.clone()), watchdog).map_err(from_lua)?;
        let host = Host::install(&vm, sim).map_err(from_lua)?;
        bindings::install(&vm.lua).map_err(from_lua)?;
        vm.meter().end_setup();
        bindings::reset_game_data(&vm.lua).map_err(from_lua)?;
        Ok(Self { host, vm, tests: Vec::new(), running_test: None })
    }

    /// Copies all that scripts hold.
    pub fn snapshot(&self) -> ScriptsSnapshot {
        ScriptsSnapshot {
            vm: self.vm.snapshot(),
            host: self.host.snapshot(),
            tests: self.tests.clone(),
            running_test: self.running_test,
        }
    }

    /// Goes back, or forth, to a snapshot. It fails for one of another Lua state.
    pub fn restore(&mut self, snapshot: &ScriptsSnapshot) -> Result<()> {
        if !self.vm.has_taken(&snapshot.vm) {
            fail!("a snapshot can only be restored in the game that it was taken of");
        }
        // SAFETY: no Lua runs during a unique borrow. Handles never leave this crate, and those that
        // are not there from the start are replaced next by the snapshot's, which it has held since.
        #[expect(unsafe_code)]
        unsafe {
            self.vm.restore(&snapshot.vm);
        }
        self.host.restore(&snapshot.host);
        (self.tests, self.running_test) = (snapshot.tests.clone(), snapshot.running_test);
        Ok(())
    }

    fn refilled(&self) -> &Rc<Host> {
        self.host.meter.refill();
        &self.host
    }

    /// The properties that a file declares. It is run in an empty world to find them.
    pub fn properties(
        assets: &Assets,
        registry: Arc<Registry>,
        path: &str,
    ) -> Result<Vec<Property>> {
        let sim = Simulation::new(assets.clone(), registry, path);
        Self::new(Rc::new(RefCell::new(sim)), Rc::default())?.host.properties_of(path)
    }

    /// Finds a syntax error in a file's text, without running it.
    pub fn check_syntax(path: &str, source: &str) -> Result<()> {
        let vm = Vm::new(None, Rc::default()).map_err(from_lua)?;
        compile(&vm.lua, path, source, vm.lua.globals()).map(drop)
    }

    /// The lines of a script that have code, so that a game can stop at them.
    pub fn lines_with_code(path: &str, source: &str) -> Result<BTreeSet<usize>> {
        let vm = Vm::new(None, Rc::default()).map_err(from_lua)?;
        compile(&vm.lua, path, source, vm.lua.globals()).map(|chunk| lines_with_code(&chunk))
    }

    /// Loads the scripts of new entities, and drops those of entities that are gone.
    pub fn sync(&mut self) {
        self.refilled().follow_all();
    }

    /// Starts the scripts that have not started yet.
    pub fn start_new(&mut self) {
        self.refilled().start_new();
    }

    /// Swaps in the code of files that the assets have read again, keeping their state.
    pub fn reload(&mut self) {
        self.refilled().reload();
    }

    /// Forgets the events that have been delivered.
    pub fn forget_delivered_events(&mut self) {
        self.host.forget_delivered_events();
    }

    /// Moves tweens, wakes timers and coroutines, starts new scripts, and updates every script.
    pub fn update(&mut self) {
        self.refilled().follow_all();
        self.announce("scripts' properties");
        self.host.advance_jobs(false);
        self.host.start_new();
        self.host.update_all();
        self.host.start_new();
    }

    /// Asks scripts about their graphs' conditions. One that cannot answer has no say.
    pub fn answer(&mut self, questions: Vec<Question>) -> Vec<(Question, bool)> {
        let host = self.refilled();
        questions.into_iter().filter_map(|it| host.ask(&it).map(|answer| (it, answer))).collect()
    }

    /// Lets scripts change or cancel blows that are about to land.
    pub fn review(&mut self, blows: &mut [riposte_combat::Blow]) {
        if !blows.is_empty() {
            let host = self.refilled();
            blows.iter_mut().for_each(|blow| host.review(blow));
        }
    }

    /// Has every brain decide and act, with its tree's leaves in Lua.
    pub fn think(&mut self) {
        struct Brains<'a>(&'a Host);
        impl riposte_ai::Host for Brains<'_> {
            fn with<R>(&mut self, act: impl FnOnce(&mut Ai, &mut riposte_ai::AiContext) -> R) -> R {
                self.0.sim.borrow_mut().with_ai(act)
            }

            fn call(
                &mut self,
                script: &str,
                function: &str,
                entity: Entity,
                is_new: bool,
            ) -> Outcome {
                self.0.run_leaf(script, function, entity, is_new)
            }
        }
        Ai::think(&mut Brains(self.refilled()));
    }

    /// Delivers the events that are new, in the order in which they were sent.
    pub fn deliver_events(&mut self) {
        self.refilled().deliver_events();
    }

    /// Runs Lua that was typed at a prompt. Its values and its errors become messages.
    pub fn evaluate(&mut self, code: &str) {
        self.refilled().evaluate(code);
    }

    /// Has an observer told of what scripts do, until it is [removed](Self::remove_observer).
    pub fn add_observer(&mut self, observer: Rc<RefCell<dyn Observer>>) {
        self.vm.change_observers(|all| all.push(observer));
    }

    /// Removes the observer that was added last.
    pub fn remove_observer(&mut self) {
        self.vm.change_observers(|all| drop(all.pop()));
    }

    /// Tells the observers that one of the engine's rules has done its part of a tick.
    #[inline]
    pub fn announce(&self, rule: &'static str) {
        self.host.caller.announce(rule);
    }

    /// Looks at the game between calls into Lua, when the stack is empty.
    pub fn look<R>(&self, look: impl FnOnce(&Stack) -> R) -> R {
        Stack::with_current(&self.vm.lua, look)
    }

    /// Feeds a hasher all that scripts hold, and returns how many values that is.
    pub fn hash_state(&self, hasher: &mut dyn Hasher) -> usize {
        let size = self.host.meter.unmetered(|| self.vm.digest(&self.host.roots()?, hasher));
        size.unwrap_or_else(|error| {
            hasher.write(from_lua(error).cause().as_bytes());
            0
        })
    }

    /// Feeds a hasher the text of a script's file, if it can be read.
    pub fn hash_source(assets: &Assets, path: &str, hasher: &mut dyn Hasher) {
        if let Ok(source) = assets.required::<Source>(path) {
            hasher.write(source.0.as_bytes());
        }
    }

    /// The entities whose scripts have started, and those scripts' paths.
    pub fn started(&self) -> Vec<(Entity, Arc<str>)> {
        self.host.started_scripts()
    }

    /// `game.data` and the saved fields, in the form that saved games hold.
    pub fn save_values(&self) -> Result<SavedValues> {
        self.refilled().meter.unmetered(|| self.host.save_values())
    }

    /// Fills `game.data`, [loads](Self::sync) the entities' scripts, and gives them their fields.
    /// Returns what found no place, which later saves hold until [`forget_carried`](Self::forget_carried).
    pub fn restore_values(
        &mut self,
        data: &Json,
        tables: &[SavedTable],
        scripts: &[SavedScript],
    ) -> Result<Vec<Error>> {
        self.refilled().restore_values(data, tables, scripts)
    }

    /// Keeps the saved fields of entities that are about to go away, each with its id.
    pub fn park(
        &mut self,
        leaving: &rustc_hash::FxHashMap<Entity, riposte_world::EntityId>,
    ) -> Result<()> {
        self.refilled().meter.unmetered(|| self.host.park(leaving))
    }

    /// Loads the scripts of entities that have come back, and gives them those fields. Returns what found no place.
    pub fn unpark(&mut self, scripts: &[SavedScript]) -> Result<Vec<Error>> {
        self.refilled().unpark(scripts)
    }

    /// Drops the unrestored fields of a scene that has been left.
    pub fn forget_carried(&mut self) {
        self.host.forget_carried();
    }

    /// Each `tween.to` that is under way, with its entity.
    pub fn save_tweens(&self) -> Vec<(Entity, SavedTween)> {
        self.host.save_tweens()
    }

    /// Goes on with a saved tween, and returns why any of its fields cannot.
    pub fn resume_tween(&mut self, entity: Entity, tween: &SavedTween) -> Vec<Error> {
        self.host.resume_tween(entity, tween)
    }

    /// The versions that a project's migration has steps for.
    pub fn migration_versions(&mut self, file: &str) -> Result<Vec<u64>> {
        Ok(self.refilled().migration_steps(file)?.1.iter().map(|step| step.0).collect())
    }

    /// Runs a migration's steps for some versions on a saved game. `save` has all but its `values`.
    pub fn migrate(
        &mut self,
        file: &str,
        versions: RangeInclusive<u64>,
        save: &Json,
        values: &SavedValues,
    ) -> Result<(Json, SavedValues)> {
        self.refilled().migrate(file, versions, save, values)
    }

    /// Runs a file of tests, and returns the names of those that it declares.
    pub fn open_tests(&mut self, path: &str) -> Result<Vec<String>> {
        let (lua, host) = (&self.vm.lua, self.refilled().clone());
        let declared = bindings::install_testing(lua).map_err(from_lua)?;
        let source = host.sim.borrow().assets.required::<Source>(path)?;
        let owner = Owner::new(path.into(), None, Pace::BetweenTicks);
        let globals = inheriting(lua, lua.globals()).map_err(from_lua)?;
        host.as_owner(&owner, || {
            host.caller.call(&compile(lua, path, &source.0, globals.clone())?, ())
        })?;
        let mut names = Vec::new();
        for test in declared.sequence_values::<Table>() {
            let parts = test.and_then(|test| Ok((test.raw_get("name")?, test.raw_get("body")?)));
            let (name, body) = parts.map_err(from_lua)?;
            names.push(name);
            self.tests.push((owner.clone(), body));
        }
        host.note_tests(path, globals, self.tests.iter().map(|test| test.1.clone()).collect())?;
        Ok(names)
    }

    /// Runs one of the opened tests until it first waits. Its failure is reported as any error is.
    pub fn start_test(&mut self, index: usize) -> Result<()> {
        let Some((owner, body)) = self.tests.get(index) else { return Ok(()) };
        let thread = self.vm.lua.create_thread(body.clone()).map_err(from_lua)?;
        self.running_test =
            Some(self.host.schedule(owner.clone(), Work::Routine(thread.clone()), None, None)?);
        self.refilled().resume(owner, &thread, ());
        Ok(())
    }

    /// Whether a test has been started, which then gives the game its input.
    pub fn has_test(&self) -> bool {
        self.running_test.is_some()
    }

    /// Whether the running test has yet to end.
    pub fn is_testing(&self) -> bool {
        self.running_test.is_some_and(|id| self.host.is_waiting(id))
    }

    /// What it does in the next tick.
    pub fn test_input(&mut self) -> Input {
        let mut held = self.host.pretended_input.borrow_mut();
        let input = held.clone();
        held.end_tick();
        input
    }

    /// Lets the running test go on after a tick.
    pub fn advance_test(&mut self) {
        self.refilled().advance_jobs(true);
    }
}
