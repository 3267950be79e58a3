//! Runs scripts: their files, their copies on entities, and the jobs that they leave for later.

mod blows;
mod delivery;
mod instances;
mod jobs;
mod migration;
mod modules;
mod owner;
mod parking;
mod prompt;
mod properties;
mod reload;
mod saving;
mod snapshot;
mod tweens;

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use mlua::{Function, Lua, Table, WeakLua};
use riposte_sim::Simulation;
use riposte_world::{Entity, Error, Input, Result};

pub(crate) use delivery::Topic;
pub use instances::Script;
pub(crate) use jobs::{JobId, Work};
pub(crate) use modules::Source;
pub use modules::module_paths;
pub(crate) use owner::{Life, Owner, Pace};
pub use properties::Property;
pub use saving::SavedScript;
pub(crate) use snapshot::HostSnapshot;
pub use tweens::SavedTween;
pub(crate) use tweens::{Ease, Track, Tween};

use crate::{
    caller::{Caller, OUT_OF_MEMORY, root_cause},
    stdlib::{self, engine_code},
    vm::{self, Meter, Vm},
};

/// What starting a callback costs, in instructions.
const WORK_PER_CALL: usize = 200;

/// Bindings call back into it, so none of its cells is borrowed while Lua runs.
pub(crate) struct Host {
    lua: WeakLua,
    pub(crate) sim: Rc<RefCell<Simulation>>,
    pub(crate) meter: Rc<Meter>,
    pub(crate) caller: Caller,
    pub(crate) sorted_keys: Function,
    /// The functions of `dispatch.lua`, `reload.lua` and `names.lua`.
    helpers: Table,
    modules: RefCell<modules::Modules>,
    instances: RefCell<instances::Instances>,
    jobs: RefCell<jobs::Jobs>,
    carried: RefCell<saving::Carried>,
    /// Whose code is running.
    current: RefCell<Option<Rc<Owner>>>,
    /// The entities that the running callback has made.
    pub(crate) spawned: RefCell<Vec<Entity>>,
    delivery: RefCell<delivery::Delivery>,
    /// How many hooks of blows are running, one within another.
    hook_depth: Cell<u8>,
    /// In a test: is told of every event.
    pub(crate) witness: RefCell<Option<Function>>,
    /// In a test: what it is holding down.
    pub(crate) pretended_input: RefCell<Input>,
}

/// For errors of mlua's, outside any script.
pub(crate) fn from_lua(error: mlua::Error) -> Error {
    root_cause(&error)
}

impl Host {
    /// Sets up a state's library. The bindings are installed after this.
    pub(crate) fn install(vm: &Vm, sim: Rc<RefCell<Simulation>>) -> mlua::Result<Rc<Self>> {
        let (lua, caller) = (&vm.lua, Caller::new(vm, sim.borrow().assets.clone())?);
        let helpers: Table = engine_code(lua, include_str!("dispatch.lua"))?.call(())?;
        let sorted_keys = vm::sorted_keys(lua)?;
        for source in [include_str!("reload.lua"), include_str!("names.lua")] {
            let tools = (&helpers, &vm.debug, vm::birth(lua)?, &sorted_keys);
            engine_code(lua, source)?.call::<()>(tools)?;
        }
        stdlib::install(vm, &caller)?;
        helpers.raw_set("next_to_update", vm::quick_function(lua, Self::next_to_update)?)?;
        let host = Rc::new(Self {
            lua: lua.weak(),
            sim,
            meter: vm.meter().clone(),
            caller,
            sorted_keys,
            helpers,
            modules: RefCell::default(),
            instances: RefCell::default(),
            jobs: RefCell::default(),
            carried: RefCell::default(),
            current: RefCell::default(),
            spawned: RefCell::default(),
            delivery: RefCell::default(),
            hook_depth: Cell::default(),
            witness: RefCell::default(),
            pretended_input: RefCell::default(),
        });
        vm.set_host(&host);
        lua.set_app_data(host.clone());
        Ok(host)
    }

    pub(crate) fn of(lua: &Lua) -> mlua::Result<Rc<Self>> {
        let host = lua.app_data_ref::<Rc<Self>>().map(|host| host.clone());
        host.ok_or_else(|| mlua::Error::runtime("the game cannot be reached from here"))
    }

    pub(crate) fn lua(&self) -> Lua {
        self.lua.upgrade()
    }

    fn helper(&self, name: &str) -> Result<Function> {
        self.helpers.raw_get(name).map_err(from_lua)
    }

    /// Whose code is running.
    pub(crate) fn owner(&self) -> Result<Rc<Owner>> {
        self.current.borrow().clone().ok_or_else(|| Error::new("no script is running"))
    }

    /// Runs an owner's code, and leaves any error to the caller.
    pub(crate) fn as_owner<R>(
        &self,
        owner: &Rc<Owner>,
        body: impl FnOnce() -> Result<R>,
    ) -> Result<R> {
        let outer = self.current.replace(Some(owner.clone()));
        if outer.is_none() {
            self.spawned.borrow_mut().clear();
        }
        self.meter.charge(WORK_PER_CALL);
        let outcome = body().and_then(|it| self.meter.check().map(|()| it).map_err(Error::new));
        self.current.replace(outer);
        outcome
            .map_err(|error| error.in_file(&*owner.file))
            .inspect_err(|error| self.recover(owner, error))
    }

    /// Lets a debugger's code use the bindings that need an owner.
    pub(crate) fn on_behalf_of<R>(&self, owner: Rc<Owner>, body: impl FnOnce() -> R) -> R {
        let outer = self.current.replace(Some(owner));
        let outcome = body();
        self.current.replace(outer);
        outcome
    }

    /// Runs an owner's code. An error is reported, and stops that owner.
    pub(crate) fn run_as<R>(
        &self,
        owner: &Rc<Owner>,
        body: impl FnOnce() -> Result<R>,
    ) -> Option<R> {
        self.as_owner(owner, body).map_err(|error| self.fail(owner, error)).ok()
    }

    fn fail(&self, owner: &Owner, error: Error) {
        // The error that ends an allowance passes through every call on its way out.
        if self.meter.is_spent() {
            return;
        }
        owner.stop();
        let mut sim = self.sim.borrow_mut();
        let error = error.in_file(&*owner.file);
        let error = sim.world.blame(owner.entity.unwrap_or(Entity::DANGLING), error);
        sim.report([error]);
    }

    /// After a script has used up the time or the memory, gives the others theirs back. Its other
    /// copies would most likely do the same, so they stop with it.
    fn recover(&self, owner: &Owner, error: &Error) {
        let is_out_of_memory = error.cause().starts_with(OUT_OF_MEMORY);
        if self.current.borrow().is_some() || !(is_out_of_memory || self.meter.is_spent()) {
            return;
        }
        self.stop_copies(&owner.file, is_out_of_memory);
        self.spawned.take().into_iter().for_each(|it| self.sim.borrow_mut().world.despawn(it));
        if is_out_of_memory {
            self.forget_module(&owner.file);
            self.drop_ended_jobs();
            self.lua().gc_collect().ok();
            self.meter.open_reserve();
        }
        self.meter.refill();
    }

    /// All that scripts hold, in a fixed order.
    pub(crate) fn roots(&self) -> mlua::Result<Table> {
        let lua = self.lua();
        let roots = lua.create_table()?;
        roots.raw_push(crate::bindings::game_data(&lua)?)?;
        self.modules.borrow().add_roots(&roots)?;
        self.instances.borrow().add_roots(&roots)?;
        self.jobs.borrow().add_roots(&roots)?;
        Ok(roots)
    }
}
