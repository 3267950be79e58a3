//! Counts the work and the memory that scripts use, and notes the order in which objects are made.

use std::{
    cell::Cell,
    ffi::{c_int, c_void},
    ptr,
    rc::Rc,
};

use mlua::{Lua, ffi};

use super::{Context, Watchdog, context, tracing};

const MIB: usize = 1 << 20;
const MOST_BYTES: usize = 512 * MIB;
/// Lets other scripts go on when one has filled the memory with something that outlives it.
const RESERVE_BYTES: usize = 32 * MIB;
/// One instruction can compare or copy a whole string, so this bounds the time between two checks.
pub(crate) const LONGEST_STRING: usize = 32 * MIB;
/// In instructions, or what takes as long. Counted, so that fast and slow machines agree.
const MOST_WORK: i64 = 250_000_000;
const INSTRUCTIONS_PER_CHECK: c_int = 128;
const TOO_LONG: &str = "ran too long and was stopped; is there an endless loop?";

pub(crate) struct Meter {
    bytes: Cell<usize>,
    /// All that has ever been allocated, for the profiler.
    allocated: Cell<usize>,
    most_bytes: Cell<usize>,
    /// Why the latest allocation that failed did.
    refusal: Cell<&'static str>,
    work_left: Cell<i64>,
    watchdog: Rc<Watchdog>,
    has_ever_run_out: Cell<bool>,
    /// Counts the tables, closures, coroutines and userdata that have been made.
    latest_birth: Cell<u64>,

    /// All that is older belongs to the engine.
    first_of_scripts: Cell<u64>,
}

/// What of a [`Meter`] outlasts an allowance.
pub(super) struct Usage {
    bytes: usize,
    most_bytes: usize,
    has_ever_run_out: bool,
    latest_birth: u64,
    checks: u64,
}

impl Meter {
    pub(super) fn new(watchdog: Rc<Watchdog>) -> Self {
        Self {
            bytes: 0.into(),
            allocated: 0.into(),
            most_bytes: MOST_BYTES.into(),
            refusal: "".into(),
            work_left: MOST_WORK.into(),
            watchdog,
            has_ever_run_out: false.into(),

            latest_birth: 0.into(),

            first_of_scripts: u64::MAX.into(),
        }
    }

    pub(super) fn usage(&self) -> Usage {
        Usage {
            bytes: self.bytes.get(),
            most_bytes: self.most_bytes.get(),
            has_ever_run_out: self.has_ever_run_out.get(),
            latest_birth: self.latest_birth.get(),
            checks: self.watchdog.checks.get(),
        }
    }

    pub(super) fn set_usage(&self, usage: &Usage) {
        self.bytes.set(usage.bytes);
        self.most_bytes.set(usage.most_bytes);
        self.has_ever_run_out.set(usage.has_ever_run_out);
        self.latest_birth.set(usage.latest_birth);
        self.watchdog.go_back_to(usage.checks);
    }

    /// Takes work out of the allowance of a state's scripts, and fails once that is spent.
    pub(crate) fn spend(lua: &Lua, work: usize) -> mlua::Result<()> {
        lua.app_data_ref::<Rc<Self>>().map_or(Ok(()), |meter| {
            meter.charge(work);
            meter.check().map_err(mlua::Error::runtime)
        })
    }

    pub(crate) fn charge(&self, work: usize) {
        self.work_left.set(self.work_left.get().saturating_sub_unsigned(work as u64));
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        if self.is_spent() {
            self.has_ever_run_out.set(true);
            return Err(TOO_LONG);
        }
        Ok(())
    }

    pub(crate) fn check_clock(&self) -> Result<(), &'static str> {
        if !self.is_spent() && self.watchdog.has_expired() {
            self.work_left.set(0);
        }
        self.check()
    }

    pub(crate) fn work_left(&self) -> usize {
        self.work_left.get().try_into().unwrap_or(0)
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.work_left.get() <= 0
    }

    pub(crate) fn has_ever_run_out(&self) -> bool {
        self.has_ever_run_out.get()
    }

    /// Starts a new allowance.
    pub(crate) fn refill(&self) {
        self.work_left.set(MOST_WORK);
        self.restart_clock();
    }

    pub(crate) fn restart_clock(&self) {
        self.watchdog.restart();
    }

    pub(crate) fn refusal(&self) -> &'static str {
        self.refusal.get()
    }

    pub(crate) fn open_reserve(&self) {
        self.most_bytes.set(MOST_BYTES + RESERVE_BYTES);
    }

    /// Does something of the engine's own, which must neither fail nor cost the scripts anything.
    pub(crate) fn unmetered<R>(&self, act: impl FnOnce() -> R) -> R {
        let before = (self.most_bytes.replace(usize::MAX), self.work_left.replace(i64::MAX));
        let outcome = act();
        self.most_bytes.set(before.0);
        self.work_left.set(before.1);
        outcome
    }

    /// Does something for a debugger, after which the scripts' own allowance is as it was.
    pub(super) fn with_allowance<R>(&self, work: i64, act: impl FnOnce() -> R) -> R {
        let (has_run_out, refusal) = (self.has_ever_run_out.get(), self.refusal.get());
        let before = (
            self.most_bytes.replace(self.bytes.get() + RESERVE_BYTES),
            self.work_left.replace(work),
        );
        let outcome = self.watchdog.suspended(act);
        self.most_bytes.set(before.0);
        self.work_left.set(before.1);
        self.has_ever_run_out.set(has_run_out);
        self.refusal.set(refusal);
        outcome
    }

    /// The bytes that Lua holds, with its garbage, and those that it has ever allocated.
    pub(crate) fn memory(&self) -> [usize; 2] {
        [self.bytes.get(), self.allocated.get()]
    }

    pub(super) fn watchdog(&self) -> &Watchdog {
        &self.watchdog
    }

    pub(crate) fn next_birth(&self) -> u64 {
        self.latest_birth.set(self.latest_birth.get() + 1);
        self.latest_birth.get()
    }

    pub(crate) fn end_setup(&self) {
        self.first_of_scripts.set(self.next_birth());
    }

    pub(super) fn is_the_engine_s(&self, birth: u64) -> bool {
        birth < self.first_of_scripts.get()
    }

    /// Whether a block may grow. `kind` is the Lua type of a new object.
    #[inline]
    fn admits(&self, growth: usize, kind: c_int) -> bool {
        const STRING_HEADER: usize = 64;
        let is_large = growth > 1024;
        let refusal = if kind == ffi::LUA_TSTRING && growth > LONGEST_STRING + STRING_HEADER {
            "a string is limited to 32 MiB"
        } else if self.bytes.get().saturating_add(growth) > self.most_bytes.get() {
            "scripts may hold 512 MiB together"
        } else if growth > MIB && self.is_spent() {
            TOO_LONG
        } else {
            // A coroutine may end before its first check, so it pays for that stretch here.
            let is_thread = kind == ffi::LUA_TTHREAD;
            self.charge(if is_large { growth / 16 } else { usize::from(is_thread) * 256 });
            self.allocated.set(self.allocated.get().wrapping_add(growth));
            return true;
        };
        // Lua answers a refusal with a full collection.
        self.charge(self.bytes.get() / 32);
        self.refusal.set(refusal);
        false
    }
}

/// A `lua_Alloc`. With no `block`, `old_size` is the type of the object to be made.
pub(super) unsafe extern "C" fn allocate(
    context: *mut c_void,
    block: *mut c_void,
    old_size: usize,
    new_size: usize,
) -> *mut c_void {
    // SAFETY: `Vm::new` installs this function with its `Context`, which outlives the state.
    let Context { meter, heap, .. } = unsafe { &*context.cast::<Context>() };
    let (held, kind) =
        if block.is_null() { (0, old_size as c_int) } else { (old_size, ffi::LUA_TNIL) };
    if new_size > held && !meter.admits(new_size - held, kind) {
        return ptr::null_mut();
    }
    // SAFETY: nothing else borrows the heap while Lua runs, and Lua passes each block's true size.
    unsafe {
        let (heap, mut new_block) = (&mut *heap.get(), ptr::null_mut());
        if new_size > 0 {
            let is_ranked = matches!(kind, ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TTHREAD);
            new_block = heap.allocate(new_size, is_ranked.then(|| meter.next_birth()));
            if new_block.is_null() {
                return ptr::null_mut();
            } else if held > 0 {
                new_block.copy_from_nonoverlapping(block.cast(), held.min(new_size));
            }
        }
        if !block.is_null() {
            heap.free(block.cast(), held);
        }
        meter.bytes.set(meter.bytes.get() + new_size - held);
        new_block.cast()
    }
}

/// Coroutines inherit the hook of the thread that makes them.
///
/// # Safety
/// `state` is a thread of a living `Vm`.
pub(super) unsafe fn install_hook(state: *mut ffi::lua_State) {
    // SAFETY: by the caller's promise.
    unsafe {
        ffi::lua_sethook(
            state,
            Some(hook),
            context(state).tracer.hook_mask(),
            INSTRUCTIONS_PER_CHECK,
        )
    }
}

unsafe extern "C-unwind" fn hook(state: *mut ffi::lua_State, record: *mut ffi::lua_Debug) {
    // SAFETY: only a `Vm`'s threads have this hook, and a hook may push a value and raise it.
    unsafe {
        if (*record).event != ffi::LUA_HOOKCOUNT {
            return tracing::trace(state, record);
        }
        let (meter, count) = (&context(state).meter, ffi::lua_gethookcount(state));
        meter.charge(count as usize);
        if let Err(cause) = meter.check_clock() {
            // Whatever runs while the stack unwinds, such as `__close`, ends at its first instruction.
            ffi::lua_sethook(state, Some(hook), context(state).tracer.hook_mask(), 1);
            ffi::lua_pushlstring(state, cause.as_ptr().cast(), cause.len());
            ffi::lua_error(state);
        } else if count != INSTRUCTIONS_PER_CHECK {
            install_hook(state);
        }
    }
}
