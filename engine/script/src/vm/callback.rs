//! Rust functions that work on mlua's values.
//!
//! A restored heap would drop again any Rust value that Lua owns. So these functions live as long as
//! the state, and raise their errors as text, where mlua's own would raise objects.

use std::{cell::RefCell, ffi::c_int};

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, MultiValue, ffi};
use riposte_world::Error;

use super::{Site, Stack, context, packed::register, reply};
use crate::caller::root_cause;

/// Carries a callback's error past mlua.
#[derive(Default)]
pub(crate) struct Failures {
    pending: RefCell<Option<Error>>,
    latest: RefCell<Option<Error>>,
    /// Where memory last ran out.
    exhaustion: RefCell<Vec<Option<Site>>>,
}

impl Failures {
    pub(super) fn note_exhaustion(&self, stack: &Stack) {
        self.exhaustion.replace(stack.sites());
    }

    pub(crate) fn take_exhaustion(&self) -> Vec<Option<Site>> {
        self.exhaustion.take()
    }

    /// The error that was last raised, with its file and line, if it reads as a text.
    pub(crate) fn recall(&self, text: &str) -> Option<Error> {
        self.latest.borrow().clone().filter(|it| it.file().is_some() && it.to_string() == text)
    }
}

unsafe extern "C-unwind" fn forward(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: the upvalue is a function. Nothing that needs dropping is alive when Lua raises.
    unsafe {
        ffi::lua_pushvalue(state, ffi::lua_upvalueindex(1));
        ffi::lua_insert(state, 1);
        ffi::lua_call(state, ffi::lua_gettop(state) - 1, ffi::LUA_MULTRET);
        let context = context(state);
        if let Some(error) = context.failures.pending.take() {
            context.reply.replace(error.to_string().into());
            context.failures.latest.replace(Some(error));
        } else {
            return ffi::lua_gettop(state);
        }
        reply::push_kept(state, context);
        ffi::lua_error(state)
    }
}

/// It must be made before the first snapshot.
pub(crate) fn callback<A: FromLuaMulti, R: IntoLuaMulti>(
    lua: &Lua,
    body: impl Fn(&Lua, A) -> mlua::Result<R> + 'static,
) -> mlua::Result<Function> {
    let failures = super::failures(lua);
    let inner = lua.create_function(move |lua, arguments: MultiValue| {
        let outcome = A::from_lua_args(arguments, 1, None, lua)
            .and_then(|arguments| body(lua, arguments)?.into_lua_multi(lua));
        Ok(outcome.unwrap_or_else(|error| {
            failures.pending.replace(Some(root_cause(&error)));
            MultiValue::new()
        }))
    })?;
    register(lua, &inner)?;
    // SAFETY: the one upvalue is on the stack.
    unsafe { lua.exec_raw(inner, |state| ffi::lua_pushcclosure(state, forward, 1)) }
}
