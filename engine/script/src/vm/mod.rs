//! What needs Lua's C interface: a heap that can be copied, the bounds on time and memory, values
//! that are cheap to make, a view of the stack, and an order of keys that is the same in every run.
//!
//! A Lua error jumps over Rust frames, so nothing with a destructor is alive in these modules during
//! a call that can raise one. A C function starts with 20 free stack slots, and none here uses more.

#![allow(unsafe_code)]

mod callback;
mod digest;
mod heap;
mod meter;
mod order;
mod packed;
mod quick;
mod references;
mod reply;
mod stack;
mod tracing;
mod watchdog;

use std::{
    cell::{Cell, OnceCell, RefCell, UnsafeCell},
    ptr,
    rc::{Rc, Weak},
};

use mlua::{Lua, StdLib, Table, Value, ffi};
use riposte_sim::Simulation;

pub(crate) use callback::{Failures, callback};
use heap::{Heap, HeapCopy};
pub(crate) use meter::{LONGEST_STRING, Meter};
pub(crate) use order::{birth, first_key, sorted_keys};
pub(crate) use packed::{Kind, Packed};
pub(crate) use quick::{Args, Members, Quick, quick_function};
use references::References;
pub(crate) use reply::Reply;
pub use stack::Stack;
pub(crate) use stack::{Call, Site, upvalue};
pub use tracing::{Interest, Moment, Observer};
pub(crate) use tracing::{Tracer, lines_with_code};
pub use watchdog::Watchdog;

use crate::host::Host;

/// What C functions need. They find it as the allocator's argument.
struct Context {
    meter: Rc<Meter>,
    /// Borrowed only within the allocator, and to be copied while no Lua runs.
    heap: UnsafeCell<Heap>,
    metatables: OnceCell<packed::Metatables>,
    sim: Option<Rc<RefCell<Simulation>>>,
    host: OnceCell<Weak<Host>>,
    failures: Rc<Failures>,
    /// Holds a value while Lua copies it, which can raise an error.
    reply: RefCell<Reply>,
    main_thread: Cell<*mut ffi::lua_State>,
    tracer: Rc<Tracer>,
}

/// # Safety
/// `state` is a thread of a living [`Vm`].
#[inline]
unsafe fn context<'a>(state: *mut ffi::lua_State) -> &'a Context {
    let mut context = ptr::null_mut();
    // SAFETY: for as long as a `Vm` lives, its allocator's argument is its `Context`.
    unsafe {
        ffi::lua_getallocf(state, &mut context);
        &*context.cast()
    }
}

/// Those of the [`Vm`] that owns a state.
pub(crate) fn failures(lua: &Lua) -> Rc<Failures> {
    lua.app_data_ref::<Rc<Failures>>().map(|it| it.clone()).unwrap_or_default()
}

/// Closes a Lua state, which mlua does only for those with its own allocator.
struct State {
    main_thread: *mut ffi::lua_State,
    context: Rc<Context>,
}

impl Drop for State {
    fn drop(&mut self) {
        // SAFETY: the `Vm`'s `Lua` has been dropped, and the context is dropped after this. No script
        // runs: scripts cannot set finalizers.
        unsafe {
            ffi::lua_sethook(self.main_thread, None, 0, 0);
            self.context.meter.unmetered(|| ffi::lua_close(self.main_thread));
        }
    }
}

/// A Lua state with no way out. No clone of its `Lua` may outlive it.
pub(crate) struct Vm {
    /// Lua's `debug` library, which scripts never see.
    pub(crate) debug: Table,
    pub(crate) lua: Lua,
    references: References,
    // Last, since fields are dropped in order.
    state: State,
}

/// All that a [`Vm`] held at one moment.
pub(crate) struct VmSnapshot {
    heap: HeapCopy,
    usage: meter::Usage,
    /// The heap's copy keeps this address from any other state.
    main_thread: *mut ffi::lua_State,
}

impl VmSnapshot {
    pub(crate) fn bytes(&self) -> usize {
        self.heap.bytes()
    }
}

impl Vm {
    pub(crate) fn new(
        sim: Option<Rc<RefCell<Simulation>>>,
        watchdog: Rc<Watchdog>,
    ) -> mlua::Result<Self> {
        let context = Rc::new(Context {
            meter: Rc::new(Meter::new(watchdog)),
            heap: UnsafeCell::new(Heap::new()),
            metatables: OnceCell::new(),
            sim,
            host: OnceCell::new(),
            failures: Rc::default(),
            reply: RefCell::default(),
            main_thread: Cell::default(),
            tracer: Rc::default(),
        });
        let argument = Rc::as_ptr(&context).cast_mut().cast();
        // SAFETY: `State` keeps the context alive until the Lua state has been closed.
        let main_thread = unsafe { ffi::lua_newstate(meter::allocate, argument) };
        if main_thread.is_null() {
            return Err(mlua::Error::MemoryError("for a Lua state".into()));
        }
        context.main_thread.set(main_thread);
        let state = State { main_thread, context };
        // SAFETY: the state is new. `lua` is dropped before `state`, both here and in a `Vm`.
        let lua = unsafe {
            ffi::luaL_requiref(main_thread, c"_G".as_ptr(), ffi::luaopen_base, 1);
            ffi::lua_pop(main_thread, 1);
            Lua::get_or_init_from_ptr(main_thread).clone()
        };
        let references = References::find(&lua)?;

        let libraries =
            StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
        lua.load_std_libs(libraries | StdLib::DEBUG)?;
        let debug = lua.globals().get("debug")?;
        for way_out in ["debug", "dofile", "loadfile", "load", "warn"] {
            lua.globals().set(way_out, Value::Nil)?;
        }
        // Most garbage is vectors that die within a tick.
        lua.gc_set_mode(mlua::state::GcMode::Generational(Default::default()));
        lua.set_app_data(state.context.meter.clone());
        lua.set_app_data(state.context.failures.clone());
        state.context.metatables.set(packed::Metatables::new(&lua)?).ok();
        // SAFETY: the thread is this state's.
        unsafe { meter::install_hook(main_thread) };
        Ok(Self { debug, lua, references, state })
    }

    pub(crate) fn meter(&self) -> &Rc<Meter> {
        &self.state.context.meter
    }

    /// Lets quick functions reach the host.
    pub(crate) fn set_host(&self, host: &Rc<Host>) {
        self.state.context.host.set(Rc::downgrade(host)).ok();
    }

    /// No Lua is running, since that takes a borrow of the `Vm`'s owner.
    pub(crate) fn snapshot(&self) -> VmSnapshot {
        // SAFETY: the allocator is not running.
        let heap = unsafe { &*self.state.context.heap.get() }.copy();
        VmSnapshot { heap, usage: self.meter().usage(), main_thread: self.state.main_thread }
    }

    pub(crate) fn has_taken(&self, snapshot: &VmSnapshot) -> bool {
        snapshot.main_thread == self.state.main_thread
    }

    /// # Safety
    /// No Lua is running. A handle to a Lua value is used afterwards only if it has been held ever
    /// since before the snapshot was taken. Any other may only be dropped.
    pub(crate) unsafe fn restore(&mut self, snapshot: &VmSnapshot) {
        assert!(self.has_taken(snapshot));
        // SAFETY: the copy is of this heap, and the caller answers for all handles but mlua's own.
        unsafe {
            let expected = self.references.expected();
            (*self.state.context.heap.get()).restore(&snapshot.heap);
            self.meter().set_usage(&snapshot.usage);
            self.meter().unmetered(|| self.references.mend(&expected));
        }
        self.apply_hook_mask();
    }
}
