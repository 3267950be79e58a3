//! Hashes all that some Lua values can reach: tables, upvalues and the locals of coroutines.
//!
//! It leaves out the engine's own objects and the scripts' code, so that neither a new function in
//! the API nor a new comment in a script changes a hash.

use std::{
    collections::VecDeque,
    ffi::{CStr, c_int},
    hash::Hasher,
    ptr,
};

use mlua::{Table, ffi};
use rustc_hash::FxHashMap;

use super::{
    Context, Packed, Vm,
    order::{Rank, rank},
    packed,
};

/// On the stack: a table of the objects that have been met, by address.
const MET: c_int = 2;
/// On the stack: the object that is being hashed.
const CURRENT: c_int = 3;

/// It lives outside the protected call, so an error in there skips no destructor.
struct Walk<'a> {
    context: &'a Context,
    hasher: &'a mut dyn Hasher,
    /// Each object's place in the order of the walk, which stands for it in the hash.
    places: FxHashMap<usize, u64>,
    pending: VecDeque<usize>,
    /// The contents of the current object. What they point to is kept alive by it.
    contents: Vec<[Rank<'a>; 2]>,
    /// How many objects and entries have been hashed.
    size: usize,
}

impl Vm {
    /// Hashes a table's contents, and what scripts have put in `_G`. Returns how many values that is.
    pub(crate) fn digest(&self, roots: &Table, hasher: &mut dyn Hasher) -> mlua::Result<usize> {
        let (places, pending, contents) = Default::default();
        let mut walk =
            Walk { context: &self.state.context, hasher, places, pending, contents, size: 0 };
        // SAFETY: the call is protected, and starts with the roots at index 1.
        unsafe { self.lua.exec_raw::<()>(roots, |state| walk.all(state))? };
        Ok(walk.size)
    }
}

impl<'a> Walk<'a> {
    unsafe fn all(&mut self, state: *mut ffi::lua_State) {
        // SAFETY: the stack is laid out as the constants say, and each object is read as its type.
        unsafe {
            ffi::lua_newtable(state);
            ffi::lua_pushglobaltable(state);
            self.table(state);
            let is_added = |[_, value]: &[Rank; 2]| match *value {
                Rank::Object { birth, .. } => !self.context.meter.is_the_engine_s(birth),
                _ => true,
            };
            self.contents.retain(is_added);
            self.hash_contents();
            ffi::lua_copy(state, 1, CURRENT);
            self.table(state);
            self.hash_contents();
            while let Some(address) = self.pending.pop_front() {
                ffi::lua_settop(state, MET);
                match ffi::lua_rawgetp(state, MET, ptr::without_provenance(address)) {
                    ffi::LUA_TTABLE => self.table(state),
                    ffi::LUA_TFUNCTION => self.upvalues(state),
                    ffi::LUA_TTHREAD => self.locals(state),
                    _ => self.userdata(state),
                }
                self.hash_contents();
            }
            ffi::lua_settop(state, 0);
        }
    }

    /// Ranks the value on top of the stack and pops it, keeping an object for later.
    unsafe fn take(&self, state: *mut ffi::lua_State) -> Rank<'a> {
        // SAFETY: there is a value on top, and `MET` is a table.
        unsafe {
            let rank = rank(state, -1);
            match rank {
                Rank::Object { address, .. } => {
                    ffi::lua_rawsetp(state, MET, ptr::without_provenance(address))
                }
                _ => ffi::lua_pop(state, 1),
            }
            rank
        }
    }

    unsafe fn table(&mut self, state: *mut ffi::lua_State) {
        // SAFETY: `CURRENT` is a table, and the key is on top at each `lua_next`.
        unsafe {
            // What a weak table holds depends on when the collector ran.
            if ffi::luaL_getmetafield(state, CURRENT, c"__mode".as_ptr()) != ffi::LUA_TNIL {
                return ffi::lua_pop(state, 1);
            }
            if ffi::lua_getmetatable(state, CURRENT) != 0 {
                let metatable = self.take(state);
                self.contents.push([Rank::Nil, metatable]);
            }
            ffi::lua_pushnil(state);
            while ffi::lua_next(state, CURRENT) != 0 {
                let value = self.take(state);
                ffi::lua_pushvalue(state, -1);
                let key = self.take(state);
                self.contents.push([key, value]);
            }
        }
        self.contents.sort_unstable();
    }

    unsafe fn upvalues(&mut self, state: *mut ffi::lua_State) {
        // SAFETY: `CURRENT` is a function; `lua_getinfo` pops the copy, and fills in `source`.
        unsafe {
            let mut info: ffi::lua_Debug = std::mem::zeroed();
            ffi::lua_pushvalue(state, CURRENT);
            ffi::lua_getinfo(state, c">S".as_ptr(), &mut info);
            let mut index = 1;
            while is_a_script_s(&info) && !ffi::lua_getupvalue(state, CURRENT, index).is_null() {
                let value = self.take(state);
                self.contents.push([Rank::Nil, value]);
                index += 1;
            }
        }
    }

    unsafe fn locals(&mut self, state: *mut ffi::lua_State) {
        // SAFETY: `CURRENT` is a thread with a checked free slot. Each value is moved off it at once.
        unsafe {
            let (thread, mut info) = (ffi::lua_tothread(state, CURRENT), std::mem::zeroed());
            let mut level = 0;
            // Finding a level takes as long as it is deep, so the deepest are left out.
            while level < 200
                && thread != state
                && ffi::lua_getstack(thread, level, &mut info) != 0
                && ffi::lua_checkstack(thread, 1) != 0
            {
                level += 1;
                ffi::lua_getinfo(thread, c"Sf".as_ptr(), &mut info);
                let mut index = 0;
                loop {
                    ffi::lua_xmove(thread, state, 1);
                    if !is_a_script_s(&info) {
                        break ffi::lua_pop(state, 1);
                    }
                    let value = self.take(state);
                    self.contents.push([Rank::Nil, value]);
                    index += 1;
                    let name = ffi::lua_getlocal(thread, &info, index);
                    if name.is_null() {
                        break;
                    } else if CStr::from_ptr(name) == c"(temporary)" {
                        // These come last, and may be leftovers.
                        break ffi::lua_pop(thread, 1);
                    }
                }
            }
        }
    }

    unsafe fn userdata(&mut self, state: *mut ffi::lua_State) {
        // SAFETY: the state is a `Vm`'s.
        let numbers = match unsafe { packed::read(state, CURRENT) }.map(|it| it.value) {
            Some(Packed::Vector(vector)) => vector.extend(0.0).to_array(),
            Some(Packed::Rotation(rotation)) => rotation.to_array(),
            _ => return,
        };
        for number in numbers {
            // Processors differ in the NaN that they make.
            self.hasher.write_u32(if number.is_nan() { u32::MAX } else { number.to_bits() });
        }
    }

    fn hash_contents(&mut self) {
        self.size += 1 + self.contents.len();
        self.hasher.write_usize(self.contents.len());
        for rank in self.contents.drain(..).flatten() {
            let (kind, number) = match rank {
                Rank::Nil => (0, 0),
                Rank::Position(number) | Rank::OtherInteger(number) => (1, number.cast_unsigned()),
                Rank::Fraction(bits) => (2, bits.cast_unsigned()),
                Rank::Text(bytes) => {
                    self.size += bytes.len() / 1024;
                    self.hasher.write(bytes);
                    (3, bytes.len() as u64)
                }
                Rank::Flag(flag) => (4, flag.into()),
                Rank::Entity(_, bits) => (5, bits),
                Rank::Object { birth, .. } if self.context.meter.is_the_engine_s(birth) => (6, 0),
                Rank::Object { address, .. } => {
                    let next = self.places.len() as u64;
                    let place = self.places.entry(address).or_insert_with(|| {
                        self.pending.push_back(address);
                        next
                    });
                    (7, *place)
                }
            };
            self.hasher.write_u128(kind << 64 | u128::from(number));
        }
    }
}

/// # Safety
/// `lua_getinfo` has filled in `source`.
unsafe fn is_a_script_s(info: &ffi::lua_Debug) -> bool {
    // SAFETY: it is a C string, so it has a first byte.
    unsafe { *info.source.cast::<u8>() == b'@' }
}
