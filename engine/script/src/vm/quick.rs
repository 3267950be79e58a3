//! Functions and fields that read Lua's stack directly, for what scripts use most.

use std::{
    cell::RefMut,
    ffi::{CStr, c_int},
    rc::Rc,
};

use mlua::{Function, LightUserData, Lua, Table, ffi};
use riposte_sim::Simulation;
use riposte_world::{Error, Result};

use super::{Context, Kind, Meter, Packed, Reply, context, packed, reply};
use crate::host::Host;

/// It cannot call back into Lua.
pub(crate) type Quick = fn(&Args) -> Result<Reply>;

/// A call's arguments, counted from 1. A field's getter has the object, and its setter also the value.
pub(crate) struct Args<'a> {
    state: *mut ffi::lua_State,
    context: &'a Context,
}

impl Args<'_> {
    pub(crate) fn meter(&self) -> &Meter {
        &self.context.meter
    }

    #[inline]
    pub(crate) fn sim(&self) -> Result<RefMut<'_, Simulation>> {
        let sim = self.context.sim.as_ref().and_then(|sim| sim.try_borrow_mut().ok());
        sim.ok_or_else(|| Error::new("the game cannot be reached from here"))
    }

    pub(crate) fn host(&self) -> Result<Rc<Host>> {
        let host = self.context.host.get().and_then(|host| host.upgrade());
        host.ok_or_else(|| Error::new("the game cannot be reached from here"))
    }

    #[inline]
    fn lua_type(&self, index: u8) -> c_int {
        // SAFETY: an `Args` exists only during its call, and any small index may be asked about.
        unsafe { ffi::lua_type(self.state, index.into()) }
    }

    #[inline]
    pub(crate) fn is_nil(&self, index: u8) -> bool {
        self.lua_type(index) <= ffi::LUA_TNIL
    }

    #[inline]
    pub(crate) fn packed(&self, index: u8) -> Option<Packed> {
        // SAFETY: as in `lua_type`.
        unsafe { packed::read(self.state, index.into()) }.map(|stored| stored.value)
    }

    #[inline]
    pub(crate) fn number(&self, index: u8) -> Result<f64> {
        let mut is_number = 0;
        // SAFETY: as in `lua_type`.
        let number = unsafe { ffi::lua_tonumberx(self.state, index.into(), &mut is_number) };
        if is_number == 0 { Err(self.mismatch(index, "a number")) } else { Ok(number) }
    }

    pub(crate) fn integer(&self, index: u8) -> Result<i64> {
        let mut is_whole = 0;
        // SAFETY: as in `lua_type`.
        let number = unsafe { ffi::lua_tointegerx(self.state, index.into(), &mut is_whole) };
        if is_whole == 0 { Err(self.mismatch(index, "a whole number")) } else { Ok(number) }
    }

    pub(crate) fn bytes(&self, index: u8) -> Result<&[u8]> {
        if self.lua_type(index) != ffi::LUA_TSTRING {
            return Err(self.mismatch(index, "a string"));
        }
        // SAFETY: it is a string, and it stays on the stack until the call ends.
        Ok(unsafe { string_at(self.state, index.into()) })
    }

    #[cold]
    pub(crate) fn mismatch(&self, index: u8, expected: &str) -> Error {
        // SAFETY: Lua has a static name for every type, and for none.
        let name = unsafe { CStr::from_ptr(ffi::lua_typename(self.state, self.lua_type(index))) };
        let found = self.packed(index).map_or(name.to_string_lossy(), |it| it.kind().name().into());
        Error::new(format!("expected {expected}, found {found}"))
    }
}

/// # Safety
/// The value is a string, and outlives the result.
pub(super) unsafe fn string_at<'a>(state: *mut ffi::lua_State, index: c_int) -> &'a [u8] {
    let mut length = 0;
    // SAFETY: by the caller's promise. A string is not converted, so nothing is allocated.
    unsafe {
        std::slice::from_raw_parts(ffi::lua_tolstring(state, index, &mut length).cast(), length)
    }
}

/// Runs a function and pushes its reply, or raises its error.
#[inline]
unsafe fn run(state: *mut ffi::lua_State, body: Quick) -> c_int {
    // SAFETY: this is a C function's own state. What needs dropping is moved into the context first.
    unsafe {
        let context = context(state);
        let outcome = std::mem::ManuallyDrop::new(body(&Args { state, context }));
        if let Ok(
            plain @ (Reply::Nil
            | Reply::Flag(_)
            | Reply::Integer(_)
            | Reply::Number(_)
            | Reply::Packed(_)),
        ) = &*outcome
        {
            reply::push(state, context, plain);
            return 1;
        }
        let failed = outcome.is_err();
        let outcome = std::mem::ManuallyDrop::into_inner(outcome);
        context.reply.replace(outcome.unwrap_or_else(|error| error.to_string().into()));
        reply::push_kept(state, context);
        if failed {
            ffi::lua_error(state);
        }
    }
    1
}

fn stored(body: Quick) -> LightUserData {
    LightUserData(body as *mut _)
}

/// # Safety
/// The value was made by [`stored`].
unsafe fn body_at(state: *mut ffi::lua_State, index: c_int) -> Quick {
    // SAFETY: by the caller's promise, it is such a function's address.
    unsafe { std::mem::transmute(ffi::lua_touserdata(state, index)) }
}

unsafe extern "C-unwind" fn call(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: `quick_function` gives this closure a stored body.
    unsafe { run(state, body_at(state, ffi::lua_upvalueindex(1))) }
}

/// Both `__index` and `__newindex`. Its upvalues are a table of members, and what to run for others.
unsafe extern "C-unwind" fn access(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: only `Members` holds that table, and each light userdata in it is a stored body.
    unsafe {
        ffi::lua_pushvalue(state, 2);
        match ffi::lua_rawget(state, ffi::lua_upvalueindex(1)) {
            ffi::LUA_TNIL => run(state, body_at(state, ffi::lua_upvalueindex(2))),
            ffi::LUA_TLIGHTUSERDATA => {
                ffi::lua_copy(state, 3, 2);
                run(state, body_at(state, -1))
            }
            _ => 1,
        }
    }
}

pub(crate) fn quick_function(lua: &Lua, body: Quick) -> mlua::Result<Function> {
    // SAFETY: the one upvalue is on the stack.
    unsafe { lua.exec_raw(stored(body), |state| ffi::lua_pushcclosure(state, call, 1)) }
}

/// The fields and methods of one [`Kind`].
pub(crate) struct Members {
    pub(crate) metatable: Table,
    readable: Table,
    writable: Table,
}

fn refuse(args: &Args, cause: fn(&str, &str) -> String) -> Result<Reply> {
    let kind = args.packed(1).map_or("", |this| this.kind().name());
    Err(Error::new(cause(kind, &String::from_utf8_lossy(args.bytes(2)?))))
}

impl Members {
    pub(crate) fn of(lua: &Lua, kind: Kind) -> mlua::Result<Self> {
        let metatable = kind.metatable(lua)?;
        let install = |name: &str, otherwise: Quick| {
            let members = lua.create_table()?;
            // SAFETY: the two upvalues are on the stack.
            let closure: Function = unsafe {
                lua.exec_raw((&members, stored(otherwise)), |state| {
                    ffi::lua_pushcclosure(state, access, 2)
                })?
            };
            metatable.set(name, closure).map(|()| members)
        };
        let readable = install("__index", |args| {
            refuse(args, |kind, name| format!("{kind} has no `{name}`"))
        })?;
        let writable = install("__newindex", |args| {
            refuse(args, |kind, name| match kind {
                "Vec3" => "a Vec3 cannot be changed; make a new one with vec3(x, y, z)".into(),
                _ => format!("{kind} has no `{name}` that can be set"),
            })
        })?;
        Ok(Self { metatable, readable, writable })
    }

    pub(crate) fn field(&self, name: &str, get: Quick, set: Option<Quick>) -> mlua::Result<()> {
        self.readable.set(name, stored(get))?;
        self.writable.set(name, set.map(stored))
    }

    pub(crate) fn method(&self, name: &str, method: Function) -> mlua::Result<()> {
        self.readable.set(name, method)
    }
}
