//! What needs Lua's C interface: the bounds on time and memory, values that are cheap to make, and
//! an order of keys that is the same in every run.
//!
//! A Lua error jumps over Rust frames, so nothing with a destructor is alive in these modules during
//! a call that can raise one. A C function starts with 20 free stack slots, and none here uses more.

#![allow(unsafe_code)]

mod digest;
mod meter;
mod order;
mod packed;
mod quick;

use std::{
    cell::{OnceCell, RefCell},
    ffi::c_void,
    ptr,
    rc::Rc,
};

use mlua::{Lua, LuaOptions, StdLib, Table, Value, ffi};
use riposte_sim::Simulation;

pub(crate) use meter::{LONGEST_STRING, Meter};
pub(crate) use order::{birth, first_key, sorted_keys};
pub(crate) use packed::{Kind, Packed};
pub(crate) use quick::{Args, Members, Quick, Reply, quick_function};

/// What C functions need. They find it as the allocator's argument.
struct Context {
    meter: Rc<Meter>,
    /// mlua's own allocator, which does the work.
    allocator: (ffi::lua_Alloc, *mut c_void),
    metatables: OnceCell<packed::Metatables>,
    sim: Option<Rc<RefCell<Simulation>>>,
    /// Holds a text while Lua copies it, which can raise an error.
    text: RefCell<String>,
}

/// # Safety
/// `state` is a thread of a living [`Vm`].
unsafe fn context<'a>(state: *mut ffi::lua_State) -> &'a Context {
    let mut context = ptr::null_mut();
    // SAFETY: for as long as a `Vm` lives, its allocator's argument is its `Context`.
    unsafe {
        ffi::lua_getallocf(state, &mut context);
        &*context.cast()
    }
}

/// A Lua state with no way out. It is the only strong owner of the state.
pub(crate) struct Vm {
    pub(crate) lua: Lua,
    /// Lua's `debug` library, which scripts never see.
    pub(crate) debug: Table,
    main_thread: *mut ffi::lua_State,
    context: Rc<Context>,
}

impl Vm {
    pub(crate) fn new(sim: Option<Rc<RefCell<Simulation>>>) -> mlua::Result<Self> {
        let libraries =
            StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
        // SAFETY: `debug` is what mlua calls unsafe, and it leaves the globals before any script runs.
        let lua = unsafe { Lua::unsafe_new_with(libraries | StdLib::DEBUG, LuaOptions::default()) };
        let debug = lua.globals().get("debug")?;
        for way_out in ["debug", "dofile", "loadfile", "load", "warn"] {
            lua.globals().set(way_out, Value::Nil)?;
        }
        // Most garbage is vectors that die within a tick.
        lua.gc_set_mode(mlua::state::GcMode::Generational(Default::default()));
        // With any limit of its own, mlua expects allocations to fail.
        lua.set_memory_limit(usize::MAX)?;

        let (main_thread, mut argument) = (lua.current_thread().state(), ptr::null_mut());
        // SAFETY: the thread is the state's main one, which lives as long as `lua`.
        let allocator = (unsafe { ffi::lua_getallocf(main_thread, &mut argument) }, argument);
        let meter = Rc::new(Meter::new(lua.used_memory()));
        lua.set_app_data(meter.clone());
        let (metatables, text) = Default::default();
        let context = Rc::new(Context { meter, allocator, metatables, sim, text });
        // SAFETY: the `Vm` keeps the context alive until `drop` has put the old allocator back.
        unsafe {
            ffi::lua_setallocf(
                main_thread,
                meter::allocate,
                Rc::as_ptr(&context).cast_mut().cast(),
            );
            meter::install_hook(main_thread);
        }
        let vm = Self { lua, debug, main_thread, context };
        vm.context.metatables.set(packed::Metatables::new(&vm.lua)?).ok();
        Ok(vm)
    }

    pub(crate) fn meter(&self) -> &Rc<Meter> {
        &self.context.meter
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        let (allocate, argument) = self.context.allocator;
        // SAFETY: every block came from that allocator. The state closes next, and runs no script as
        // it does: scripts cannot set finalizers.
        unsafe {
            ffi::lua_sethook(self.main_thread, None, 0, 0);
            ffi::lua_setallocf(self.main_thread, allocate, argument);
        }
    }
}
