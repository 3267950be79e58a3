//! Mends mlua's references after the heap has gone back to an earlier copy.
//!
//! mlua keeps each `Table` or `Function` that Rust holds in a slot on the stack of one thread. That
//! stack is in the heap, but mlua's count of its slots is not. A snapshot holds its own handles, so
//! their slots are not handed out again, and come back filled. That leaves the stack's length, and
//! the slots with the blank errors that mlua keeps ready for its callbacks.

use std::{
    ffi::{c_int, c_void},
    mem::MaybeUninit,
};

use mlua::{Lua, Value, ffi};

use super::packed::{Stored, register};

/// Below Lua's limit on one stack, by the room that mlua leaves itself.
const MOST_SLOTS: c_int = 999_990;

pub(super) struct References {
    thread: *mut ffi::lua_State,
    /// The place in Lua's registry of the metatable of mlua's errors.
    error_metatable: c_int,
    error_size: usize,
}

/// What mlua takes the stack to hold.
pub(super) struct Expected {
    length: c_int,
    /// Each slot with a blank error, its address and its bytes.
    blanks: Vec<(c_int, *const c_void, Vec<MaybeUninit<u8>>)>,
}

impl References {
    /// `lua` must be new.
    pub(super) fn find(lua: &Lua) -> mlua::Result<Self> {
        let (mut thread, mut error_size) = (std::ptr::null_mut(), 0);
        let error = Value::Error(Box::new(mlua::Error::StackError));
        // SAFETY: the error is a userdata at index 1. The only other thread so far is the main one.
        let metatable: mlua::Table = unsafe {
            lua.exec_raw(error, |state| {
                ffi::lua_pushnil(state);
                while ffi::lua_next(state, ffi::LUA_REGISTRYINDEX) != 0 {
                    let found = ffi::lua_tothread(state, -1);
                    if !found.is_null() && found != state {
                        thread = found;
                    }
                    ffi::lua_pop(state, 1);
                }
                error_size = ffi::lua_rawlen(state, 1);
                ffi::lua_getmetatable(state, 1);
                ffi::lua_replace(state, 1);
            })?
        };
        assert!(!thread.is_null() && error_size != size_of::<Stored>(), "mlua has changed");
        // Errors reach Lua as text. Only a panic or a full stack makes one of these, and that is
        // better leaked than dropped once for each time that a snapshot is restored.
        metatable.raw_set("__gc", Value::Nil)?;
        Ok(Self { thread, error_metatable: register(lua, &metatable)?, error_size })
    }

    /// # Safety
    /// The state is alive, and `slot` is on the stack.
    unsafe fn blank_at(&self, slot: c_int) -> Option<*const c_void> {
        // SAFETY: by the caller's promise. Neither call can raise.
        unsafe {
            let data = ffi::lua_touserdata(self.thread, slot);
            (!data.is_null() && ffi::lua_rawlen(self.thread, slot) == self.error_size)
                .then_some(data.cast_const())
        }
    }

    /// # Safety
    /// The state is alive, and no Lua is running.
    pub(super) unsafe fn expected(&self) -> Expected {
        // SAFETY: by the caller's promise, and each userdata is as long as was checked.
        unsafe {
            let length = ffi::lua_gettop(self.thread);
            let blank = |slot| {
                let data = self.blank_at(slot)?;
                Some((slot, data, std::slice::from_raw_parts(data.cast(), self.error_size).into()))
            };
            Expected { length, blanks: (1..=length).filter_map(blank).collect() }
        }
    }

    /// # Safety
    /// The state is alive, no Lua is running, and no allocation is refused.
    pub(super) unsafe fn mend(&self, Expected { length, blanks }: &Expected) {
        // SAFETY: mlua leaves three slots free above its own, and nothing here raises.
        unsafe {
            let restored = ffi::lua_gettop(self.thread);
            if restored < *length {
                // mlua doubles the stack when it is full, and remembers having done so.
                let room = (2 * length + ffi::LUA_MINSTACK).min(MOST_SLOTS).max(*length);
                assert!(ffi::lua_checkstack(self.thread, room - restored) != 0, "out of memory");
                ffi::lua_settop(self.thread, *length);
            }
            for (slot, address, bytes) in blanks {
                if self.blank_at(*slot) != Some(*address) {
                    let data = ffi::lua_newuserdatauv(self.thread, bytes.len(), 0);
                    data.cast::<MaybeUninit<u8>>().copy_from(bytes.as_ptr(), bytes.len());
                    ffi::lua_rawgeti(
                        self.thread,
                        ffi::LUA_REGISTRYINDEX,
                        self.error_metatable.into(),
                    );
                    ffi::lua_setmetatable(self.thread, -2);
                    ffi::lua_replace(self.thread, *slot);
                }
            }
        }
    }
}
