//! Reads the calls that are under way, through all the coroutines that run one another.

use std::{
    ffi::{CStr, c_int},
    rc::Rc,
    sync::Arc,
};

use mlua::{Lua, Thread, Value, ffi};

use super::{Context, context};
use crate::host::Host;

/// How many levels are read at each end of one thread's stack. Finding a level takes as long as it is deep.
const INNERMOST_LEVELS: c_int = 60;
const OUTERMOST_LEVELS: c_int = 20;

/// What `lua_config.h` keeps in the [`THREAD_INFO_BYTES`] before each thread.
#[repr(C)]
pub(super) struct ThreadInfo {
    /// Counts up from 1 as threads are made. The main thread's is the latest.
    pub(super) number: u64,
    /// Null unless it is running.
    resumer: *mut ffi::lua_State,
}

pub(super) const THREAD_INFO_BYTES: usize = 16;

pub(super) fn info_of(thread: *mut ffi::lua_State) -> *mut ThreadInfo {
    thread.wrapping_byte_sub(THREAD_INFO_BYTES).cast()
}

/// The calls that are under way at one moment of a game, innermost first.
pub struct Stack<'a> {
    top: *mut ffi::lua_State,
    /// The thread that runs the top one or, if that has just stopped, that ran it.
    below: *mut ffi::lua_State,
    /// The top thread's innermost level. A function that is returning is left out.
    first_level: c_int,
    pub(super) context: &'a Context,
}

/// One call of a script's function.
pub(crate) struct Call<'a> {
    thread: *mut ffi::lua_State,
    record: ffi::lua_Debug,
    pub(crate) file: &'a str,
}

/// Where a [`Call`] was.
#[derive(Clone)]
pub(crate) struct Site {
    pub(crate) file: Arc<str>,
    pub(crate) line: usize,
    /// Where its function begins, or 0 for a file's top level.
    pub(crate) first_line: usize,
    /// The file as Lua's own messages shorten it.
    pub(crate) short_file: String,
}

fn pointer(thread: &Thread) -> *mut ffi::lua_State {
    thread.to_pointer().cast_mut().cast()
}

impl<'a> Stack<'a> {
    /// # Safety
    /// `thread` is a `Vm`'s, and it and its calls stay as they are for as long as the stack is used.
    pub(super) unsafe fn new(thread: *mut ffi::lua_State) -> Self {
        // SAFETY: by the caller's promise. A resumer waits for the thread that it runs.
        unsafe {
            Self {
                top: thread,
                below: (*info_of(thread)).resumer,
                first_level: 0,
                context: context(thread),
            }
        }
    }

    /// Looks at the calls that have led to the running binding. Between calls into Lua there are none.
    pub(crate) fn with_current<R>(lua: &Lua, look: impl FnOnce(&Stack) -> R) -> R {
        // SAFETY: every state in this crate is a `Vm`'s, and those calls cannot end before this one.
        look(&unsafe { Self::new(pointer(&lua.current_thread())) })
    }

    /// The same, below the calls of a coroutine that is not running.
    pub(crate) fn with_thread<R>(lua: &Lua, thread: &Thread, look: impl FnOnce(&Stack) -> R) -> R {
        Self::with_current(lua, |current| {
            look(&Stack {
                top: pointer(thread),
                below: current.top,
                first_level: 0,
                context: current.context,
            })
        })
    }

    pub(super) fn without_innermost(self) -> Self {
        Self { first_level: 1, ..self }
    }

    pub(crate) fn host(&self) -> Option<Rc<Host>> {
        self.context.host.get()?.upgrade()
    }

    fn threads(&self) -> impl Iterator<Item = *mut ffi::lua_State> {
        let present = |thread: *mut ffi::lua_State| (!thread.is_null()).then_some(thread);
        // SAFETY: each of these is running, or runs the one before.
        let resumer = move |thread: &_| present(unsafe { (*info_of(*thread)).resumer });
        [self.top].into_iter().chain(std::iter::successors(present(self.below), resumer))
    }

    fn number_of(&self, thread: *mut ffi::lua_State) -> u64 {
        if thread == self.context.main_thread.get() {
            return 0;
        }
        // SAFETY: it is one of this stack's threads.
        unsafe { (*info_of(thread)).number }
    }

    /// The number of the innermost coroutine, which is the same whenever the game is played again. Outside any, it is 0.
    pub fn thread(&self) -> u64 {
        self.number_of(self.top)
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.record(self.top, 0).is_some()
    }

    fn record(&self, thread: *mut ffi::lua_State, level: c_int) -> Option<ffi::lua_Debug> {
        let level = if thread == self.top { level + self.first_level } else { level };
        // SAFETY: it is one of this stack's threads, and a record is plain data.
        unsafe {
            let mut record = std::mem::zeroed();
            (ffi::lua_getstack(thread, level, &mut record) != 0).then_some(record)
        }
    }

    /// None for the engine's own functions.
    fn as_call(&self, thread: *mut ffi::lua_State, mut record: ffi::lua_Debug) -> Option<Call<'a>> {
        // SAFETY: the record is of a call that is under way, which keeps its function's source alive.
        let source = unsafe {
            ffi::lua_getinfo(thread, c"Sl".as_ptr(), &mut record);
            std::slice::from_raw_parts(record.source.cast::<u8>(), record.srclen)
        };
        Some(Call { thread, record, file: str::from_utf8(source.strip_prefix(b"@")?).ok()? })
    }

    /// The call at a level of the innermost thread, if it is a script's.
    pub(crate) fn call_at(&self, level: c_int) -> Option<Call<'a>> {
        self.as_call(self.top, self.record(self.top, level)?)
    }

    fn calls_in(&self, thread: *mut ffi::lua_State) -> impl Iterator<Item = Call<'a>> {
        let records = (0..).map_while(move |level| self.record(thread, level));
        records.filter_map(move |record| self.as_call(thread, record))
    }

    pub(crate) fn calls(&self) -> impl Iterator<Item = Call<'a>> {
        self.threads().flat_map(|thread| self.calls_in(thread))
    }

    /// The file and the first line of each function that is under way, innermost first.
    pub fn functions(&self) -> impl Iterator<Item = (&'a str, usize)> {
        self.calls().map(|call| (call.file, call.first_line()))
    }

    /// How many calls of scripts' functions a thread has under way, counted up to `most`. None if it is not running.
    pub fn depth_in(&self, thread: u64, most: usize) -> Option<usize> {
        let found = self.threads().find(|it| self.number_of(*it) == thread)?;
        Some(self.calls_in(found).take(most).count())
    }

    fn levels_in(&self, thread: *mut ffi::lua_State) -> c_int {
        let (mut present, mut absent) = (-1, 0);
        while self.record(thread, absent).is_some() {
            (present, absent) = (absent, 2 * absent + 1);
        }
        while present + 1 < absent {
            let middle = present.midpoint(absent);
            match self.record(thread, middle) {
                Some(_) => present = middle,
                None => absent = middle,
            }
        }
        absent
    }

    /// The calls, with a none for what is left out of the middle of a deep stack.
    pub(crate) fn outline(&self) -> Vec<Option<Call<'a>>> {
        self.threads().flat_map(|thread| self.outline_of(thread)).collect()
    }

    pub(crate) fn sites(&self) -> Vec<Option<Site>> {
        self.outline().iter().map(|call| call.as_ref().map(Call::site)).collect()
    }

    fn outline_of(&self, thread: *mut ffi::lua_State) -> Vec<Option<Call<'a>>> {
        let levels = self.levels_in(thread);
        let inner = levels.min(INNERMOST_LEVELS);
        let outer = inner.max(levels - OUTERMOST_LEVELS);
        let call = |level| self.as_call(thread, self.record(thread, level)?).map(Some);
        let gap = (inner < outer).then_some(None);
        (0..inner).filter_map(call).chain(gap).chain((outer..levels).filter_map(call)).collect()
    }
}

impl Call<'_> {
    pub(crate) fn line(&self) -> usize {
        self.record.currentline.try_into().unwrap_or(0)
    }

    pub(crate) fn first_line(&self) -> usize {
        self.record.linedefined.try_into().unwrap_or(0)
    }

    pub(crate) fn site(&self) -> Site {
        // SAFETY: `lua_getinfo` has left a C string there.
        let short_file = unsafe { CStr::from_ptr(self.record.short_src.as_ptr()) };
        let (line, first_line) = (self.line(), self.first_line());
        Site {
            file: self.file.into(),
            line,
            first_line,
            short_file: short_file.to_string_lossy().into(),
        }
    }

    /// Its locals that are in scope, in the order of their declarations, and then its `...`.
    pub(crate) fn locals(&self, lua: &Lua) -> mlua::Result<Vec<(String, Value)>> {
        let mut locals = Vec::new();
        for indices in [&mut (1..) as &mut dyn Iterator<Item = c_int>, &mut (1..100).map(|it| -it)]
        {
            for index in indices {
                let Some((name, value)) = self.local(lua, index)? else { break };
                // Lua's own have names in brackets.
                if index < 0 {
                    locals.push((format!("...[{}]", -index), value));
                } else if !name.starts_with('(') {
                    locals.push((name, value));
                }
            }
        }
        Ok(locals)
    }

    fn local(&self, lua: &Lua, index: c_int) -> mlua::Result<Option<(String, Value)>> {
        let mut name = std::ptr::null();
        // SAFETY: the call is under way, its thread has a checked free slot, and the value is moved off
        // it at once. A name lives as long as its function.
        unsafe {
            let value = lua.exec_raw((), |state| {
                if ffi::lua_checkstack(self.thread, 1) != 0 {
                    name = ffi::lua_getlocal(self.thread, &self.record, index);
                    ffi::lua_xmove(self.thread, state, (!name.is_null()).into());
                }
            })?;
            Ok((!name.is_null()).then(|| (CStr::from_ptr(name).to_string_lossy().into(), value)))
        }
    }

    pub(crate) fn upvalues(&self, lua: &Lua) -> mlua::Result<Vec<(String, Value)>> {
        // SAFETY: as in `local`. A record is plain data, so `lua_getinfo` can be given a copy.
        let function: Value = unsafe {
            lua.exec_raw((), |state| {
                if ffi::lua_checkstack(self.thread, 1) != 0 {
                    ffi::lua_getinfo(self.thread, c"f".as_ptr(), &mut std::ptr::read(&self.record));
                    ffi::lua_xmove(self.thread, state, 1);
                }
            })?
        };
        (1..).map_while(|index| upvalue(lua, &function, index).transpose()).collect()
    }
}

/// A function's upvalue, counted from 1, with its name.
pub(crate) fn upvalue(
    lua: &Lua,
    function: &Value,
    index: c_int,
) -> mlua::Result<Option<(String, Value)>> {
    let mut name = std::ptr::null();
    // SAFETY: the value is at index 1, and `lua_getupvalue` takes any. A name lives as long as its function.
    unsafe {
        let (_, value): (Value, Value) =
            lua.exec_raw(function, |state| name = ffi::lua_getupvalue(state, 1, index))?;
        Ok((!name.is_null()).then(|| (CStr::from_ptr(name).to_string_lossy().into(), value)))
    }
}
