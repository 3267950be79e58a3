//! Tells debuggers, profilers and coverage what scripts do, without changing what they do.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    ffi::{CStr, c_int, c_void},
    rc::Rc,
};

use mlua::{Function, ffi};
use riposte_world::Error;

use super::{Stack, Vm, context, meter, stack::info_of};

/// The allowance of an expression that a debugger evaluates, in instructions.
const WORK_ASIDE: i64 = 20_000_000;

unsafe extern "C" {
    fn riposte_set_hook_mask(state: *mut ffi::lua_State, mask: c_int);
    fn riposte_visit_lines(
        function: *const c_void,
        visit: unsafe extern "C" fn(*mut c_void, c_int),
        context: *mut c_void,
    );
}

/// Something that happens as a game runs.
#[derive(Clone, Copy, Debug)]
pub enum Moment<'a> {
    /// A line of a script is about to run.
    Line {
        /// The script.
        file: &'a str,
        /// Counted from 1.
        line: usize,
    },
    /// A script's function has been called.
    Call,
    /// A function that is a script's, or that a script has called, returns. It is no longer on the stack.
    Return {
        /// Whether it is a script's.
        is_from_script: bool,
        /// Whether its caller is a script's function.
        is_into_script: bool,
    },
    /// The engine is about to run the stack's innermost coroutine.
    Resume {
        /// Whether that has never run.
        is_first: bool,
    },
    /// The engine has control again.
    Leave {
        /// The coroutine that it had resumed, if it had.
        thread: Option<u64>,
        /// Whether that has ended, and is not waiting.
        has_ended: bool,
    },
    /// An error has been thrown, and the calls that it was thrown in are still there. A script may yet catch it.
    Throw(&'a Error),
    /// One of the engine's own rules has done its part of the tick.
    Rule(&'static str),
}

/// Which of the moments that take time to report an [`Observer`] needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interest {
    /// None of them.
    Nothing,
    /// Lines.
    Lines,
    /// Lines and returns.
    Steps,
    /// Calls and returns.
    Calls,
}

/// Is told of what a game's scripts do. It may also be told of moments that only another has asked for.
pub trait Observer {
    /// What it needs from now on.
    fn interest(&self) -> Interest;

    /// Takes in one moment.
    fn observe(&mut self, moment: Moment, stack: &Stack);
}

#[derive(Default)]
pub(crate) struct Tracer {
    /// Borrowed while they are told of something, so that they do not hear of their own Lua.
    observers: RefCell<Vec<Rc<RefCell<dyn Observer>>>>,
    is_active: Cell<bool>,
    /// What Lua's hook is to report, besides its count.
    mask: Cell<c_int>,
    /// The thread that evaluates an expression, and how many functions have returned in it.
    evaluation: Cell<Option<(u64, usize)>>,
}

impl Tracer {
    #[inline]
    pub(crate) fn is_active(&self) -> bool {
        self.is_active.get()
    }

    pub(super) fn hook_mask(&self) -> c_int {
        ffi::LUA_MASKCOUNT | self.mask.get()
    }

    pub(crate) fn tell(&self, moment: Moment, stack: &Stack) {
        let Ok(observers) = self.observers.try_borrow_mut() else { return };
        // As when a binding reads a table that has an `__index`.
        if stack.context.sim.as_ref().is_some_and(|sim| sim.try_borrow_mut().is_err()) {
            return;
        }
        let mut mask = 0;
        for observer in observers.iter() {
            let observer = &mut *observer.borrow_mut();
            observer.observe(moment, stack);
            mask |= mask_for(observer.interest());
        }
        self.mask.set(mask);
    }
}

fn mask_for(interest: Interest) -> c_int {
    match interest {
        Interest::Nothing => 0,
        Interest::Lines => ffi::LUA_MASKLINE,
        Interest::Steps => ffi::LUA_MASKLINE | ffi::LUA_MASKRET,
        Interest::Calls => ffi::LUA_MASKCALL | ffi::LUA_MASKRET,
    }
}

impl Vm {
    /// Changes the list of observers, between calls into Lua.
    pub(crate) fn change_observers(
        &self,
        change: impl FnOnce(&mut Vec<Rc<RefCell<dyn Observer>>>),
    ) {
        let tracer = &self.state.context.tracer;
        let observers = &mut *tracer.observers.borrow_mut();
        change(observers);
        tracer.is_active.set(!observers.is_empty());
        tracer.mask.set(observers.iter().fold(0, |all, it| all | mask_for(it.borrow().interest())));
        self.meter().watchdog().is_patient.set(tracer.mask.get() != 0);
        self.apply_hook_mask();
    }

    pub(super) fn apply_hook_mask(&self) {
        // SAFETY: the thread is alive. Coroutines take the mask from it as they are resumed.
        unsafe {
            riposte_set_hook_mask(self.state.main_thread, self.state.context.tracer.hook_mask())
        }
    }

    pub(crate) fn tracer(&self) -> &Rc<Tracer> {
        &self.state.context.tracer
    }
}

/// Lua's hook, for all but its count.
///
/// # Safety
/// Lua has just called the hook with these.
pub(super) unsafe fn trace(state: *mut ffi::lua_State, record: *mut ffi::lua_Debug) {
    // SAFETY: the thread waits in its hook.
    let (stack, event) = unsafe { (Stack::new(state), (*record).event) };
    let context = stack.context;
    let tracer = &context.tracer;
    if let Some((thread, returns)) = tracer.evaluation.get() {
        // SAFETY: as above.
        let is_function = || !unsafe { is_operator(state, record) };
        if event == ffi::LUA_HOOKRET && stack.thread() == thread && is_function() {
            tracer.evaluation.set(Some((thread, returns + 1)));
        }
        return;
    }
    let call = stack.call_at(0);
    let moment = match (event, &call) {
        (ffi::LUA_HOOKLINE, Some(call)) => {
            Some(Moment::Line { file: call.file, line: call.line() })
        }
        (ffi::LUA_HOOKCALL | ffi::LUA_HOOKTAILCALL, Some(_)) => Some(Moment::Call),
        (ffi::LUA_HOOKRET, _) => {
            let (is_from_script, is_into_script) = (call.is_some(), stack.call_at(1).is_some());
            (is_from_script || is_into_script)
                .then_some(Moment::Return { is_from_script, is_into_script })
        }
        _ => None,
    };
    let stack = if event == ffi::LUA_HOOKRET { stack.without_innermost() } else { stack };
    if let Some(moment) = moment {
        tracer.tell(moment, &stack);
    }
    // SAFETY: as above. An observer that has seen enough lets the rest of the tick run at full speed.
    unsafe { riposte_set_hook_mask(state, tracer.hook_mask()) }
}

/// Whether the function that returns is one of the engine's fields or operators, which change nothing.
///
/// # Safety
/// As for [`trace`].
unsafe fn is_operator(state: *mut ffi::lua_State, record: *mut ffi::lua_Debug) -> bool {
    // SAFETY: by the caller's promise, and `lua_getinfo` fills both in with C strings.
    unsafe {
        ffi::lua_getinfo(state, c"Sn".as_ptr(), record);
        CStr::from_ptr((*record).what) == c"C"
            && CStr::from_ptr((*record).namewhat) == c"metamethod"
    }
}

impl Stack<'_> {
    pub(crate) fn tell(&self, moment: Moment) {
        self.context.tracer.tell(moment, self);
    }

    /// Does something that scripts do not pay for, with a small allowance of its own.
    pub(crate) fn aside<R>(&self, act: impl FnOnce() -> R) -> R {
        let threads = info_of(self.context.main_thread.get());
        // SAFETY: the main thread is alive, and nothing holds a reference to its count of threads.
        unsafe {
            let latest = (*threads).number;
            let outcome = self.context.meter.with_allowance(WORK_ASIDE, act);
            (*threads).number = latest;
            outcome
        }
    }

    /// Runs an expression's thread, and says whether it has called a function, which may have changed the game.
    pub(crate) fn has_effects<R>(&self, thread: u64, run: impl FnOnce() -> R) -> (R, bool) {
        let evaluation = &self.context.tracer.evaluation;
        evaluation.set(Some((thread, 0)));
        let outcome = run();
        (outcome, evaluation.take() != Some((thread, 1)))
    }
}

/// The lines of a compiled file that have code.
pub(crate) fn lines_with_code(chunk: &Function) -> BTreeSet<usize> {
    unsafe extern "C" fn add(lines: *mut c_void, line: c_int) {
        // SAFETY: it is the set below.
        unsafe { &mut *lines.cast::<BTreeSet<usize>>() }.extend(usize::try_from(line));
    }
    let mut lines = BTreeSet::new();
    if chunk.info().what != "C" {
        // SAFETY: a Lua function's pointer is its closure, which the handle keeps alive.
        unsafe { riposte_visit_lines(chunk.to_pointer(), add, (&raw mut lines).cast()) };
    }
    lines
}

/// Lua calls this just before it throws for want of memory. It must not allocate in Lua.
#[unsafe(no_mangle)]
unsafe extern "C" fn riposte_out_of_memory(state: *mut ffi::lua_State) {
    // SAFETY: only a `Vm`'s state has that allocator, and its calls are as the error finds them.
    unsafe {
        let allocator = ffi::lua_getallocf(state, std::ptr::null_mut());
        if std::ptr::fn_addr_eq(allocator, meter::allocate as ffi::lua_Alloc) {
            context(state).failures.note_exhaustion(&Stack::new(state));
        }
    }
}
