//! An order of table keys that is the same in every run. Lua's own depends on addresses and the time.

use std::ffi::c_int;

use mlua::{Function, Lua, ffi};

use super::{Packed, context, heap::birth_of, packed, quick::string_at, stack::THREAD_INFO_BYTES};

/// A Lua value, in the order in which `pairs` gives keys.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank<'a> {
    Nil,
    Position(i64),
    OtherInteger(i64),
    /// Its bits, changed so that they sort as the numbers do.
    Fraction(i64),
    Text(&'a [u8]),
    Flag(bool),
    Entity(u32, u64),
    Object {
        birth: u64,
        address: usize,
    },
}

/// Never raises.
///
/// # Safety
/// `state` is a thread of a `Vm`, with a free slot, and the value outlives the result.
pub(super) unsafe fn rank<'a>(state: *mut ffi::lua_State, index: c_int) -> Rank<'a> {
    // SAFETY: each value is read as the type that it has.
    unsafe {
        match ffi::lua_type(state, index) {
            ffi::LUA_TNONE | ffi::LUA_TNIL => Rank::Nil,
            ffi::LUA_TBOOLEAN => Rank::Flag(ffi::lua_toboolean(state, index) != 0),
            ffi::LUA_TSTRING => Rank::Text(string_at(state, index)),
            ffi::LUA_TNUMBER if ffi::lua_isinteger(state, index) == 0 => {
                let number = ffi::lua_tonumber(state, index);
                // Processors differ in the NaN that they make.
                let bits = if number.is_nan() { i64::MAX } else { number.to_bits().cast_signed() };
                Rank::Fraction(if bits < 0 { bits ^ i64::MAX } else { bits })
            }
            ffi::LUA_TNUMBER => match ffi::lua_tointeger(state, index) {
                position @ 1.. => Rank::Position(position),
                other => Rank::OtherInteger(other),
            },
            kind => {
                let object = ffi::lua_topointer(state, index).cast::<u8>();
                let birth = match packed::read(state, index) {
                    Some(packed::Stored { value: Packed::Entity(entity), .. }) => {
                        return Rank::Entity(entity.id(), entity.to_bits().get());
                    }
                    Some(stored) => stored.birth,
                    // A thread's block starts with the space that Lua leaves to its host.
                    None if kind == ffi::LUA_TTHREAD => birth_of(object.sub(THREAD_INFO_BYTES)),
                    None if kind == ffi::LUA_TTABLE || is_closure(state, index) => birth_of(object),
                    None => 0,
                };
                let address = object.addr();
                Rank::Object { birth, address }
            }
        }
    }
}

/// A C function with no upvalues is only an address, and has no block.
unsafe fn is_closure(state: *mut ffi::lua_State, index: c_int) -> bool {
    // SAFETY: the caller has a free slot for the upvalue, which is popped at once.
    unsafe {
        if ffi::lua_iscfunction(state, index) == 0 {
            return ffi::lua_type(state, index) == ffi::LUA_TFUNCTION;
        }
        let has_upvalue = !ffi::lua_getupvalue(state, index, 1).is_null();
        ffi::lua_pop(state, has_upvalue.into());
        has_upvalue
    }
}

/// Calls `visit` with each key of the table at index 1 on top of the stack.
unsafe fn each_key(state: *mut ffi::lua_State, mut visit: impl FnMut()) {
    // SAFETY: the caller has checked that it is a table, and `visit` leaves the key in place.
    unsafe {
        ffi::lua_pushnil(state);
        while ffi::lua_next(state, 1) != 0 {
            ffi::lua_pop(state, 1);
            visit();
        }
    }
}

unsafe extern "C-unwind" fn sort_keys(state: *mut ffi::lua_State) -> c_int {
    const UNSORTED: c_int = 3;
    const SORTED: c_int = 4;
    // SAFETY: both lists are made at their full size before the `Vec`, so nothing after that
    // allocates in Lua, raises, or collects a key.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_settop(state, 2);
        let (context, mut count) = (context(state), 0);
        each_key(state, || count += 1);
        context.meter.charge(count as usize * 32);
        ffi::lua_createtable(state, count, 0);
        ffi::lua_createtable(state, count, 0);

        let (after, mut ranks) = (rank(state, 2), Vec::with_capacity(count as usize));
        each_key(state, || {
            let own = rank(state, -1);
            if own > after {
                ranks.push((own, ranks.len() as i64 + 1));
                ffi::lua_pushvalue(state, -1);
                ffi::lua_rawseti(state, UNSORTED, ranks.len() as i64);
            }
        });
        ranks.sort_unstable();
        for (place, (_, unsorted_place)) in (1..).zip(ranks) {
            ffi::lua_rawgeti(state, UNSORTED, unsorted_place);
            ffi::lua_rawseti(state, SORTED, place);
        }
    }
    1
}

unsafe extern "C-unwind" fn find_first_key(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: the best key so far is kept at index 2, so its rank stays valid.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_settop(state, 1);
        ffi::lua_pushnil(state);
        let (context, mut best) = (context(state), None);
        each_key(state, || {
            context.meter.charge(4);
            let own = rank(state, -1);
            if best.is_none_or(|best| own < best) {
                best = Some(own);
                ffi::lua_copy(state, -1, 2);
            }
        });
    }
    1
}

unsafe extern "C-unwind" fn find_birth(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: this is a C function's own state.
    unsafe {
        let Rank::Object { birth, .. } = rank(state, 1) else { return 0 };
        ffi::lua_pushinteger(state, birth.cast_signed());
    }
    1
}

/// `fun(table, after?): any[]` lists a table's keys in order, from after one that it need not have.
pub(crate) fn sorted_keys(lua: &Lua) -> mlua::Result<Function> {
    // SAFETY: it checks its arguments.
    unsafe { lua.create_c_function(sort_keys) }
}

/// `fun(table): any` finds a table's first key.
pub(crate) fn first_key(lua: &Lua) -> mlua::Result<Function> {
    // SAFETY: it checks its arguments.
    unsafe { lua.create_c_function(find_first_key) }
}

/// `fun(any): integer?` is larger for a newer object.
pub(crate) fn birth(lua: &Lua) -> mlua::Result<Function> {
    // SAFETY: it takes any argument.
    unsafe { lua.create_c_function(find_birth) }
}
