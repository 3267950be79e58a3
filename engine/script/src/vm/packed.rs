//! Small engine values, stored in Lua as bare userdata. mlua's own have a finalizer each, which
//! makes them several times as dear to make and to collect.

use std::ffi::c_int;

use glam::{Quat, Vec3};
use mlua::{IntoLua, Lua, Table, Value, ffi};
use riposte_world::Entity;

use super::{Context, context};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Packed {
    Vector(Vec3),
    Rotation(Quat),
    /// An entity has one userdata at a time, so that it can be a table's key.
    Entity(Entity),
    Task(u64),
}

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Vector,
    Rotation,
    Entity,
    Task,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        ["Vec3", "Quat", "Entity", "Task"][self as usize]
    }

    pub(super) fn metatable(self, lua: &Lua) -> mlua::Result<Table> {
        lua.named_registry_value(self.name())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub(super) value: Packed,
    pub(super) birth: u64,
}

/// Places in Lua's registry, by [`Kind`].
pub(super) struct Metatables {
    slots: [c_int; 4],

    /// The slot of a weak table from an entity's bits to its userdata.
    handles: c_int,
}

/// Keeps a value for good, and returns its place in Lua's registry.
pub(super) fn register(lua: &Lua, value: impl IntoLua) -> mlua::Result<c_int> {
    let mut slot = 0;
    // SAFETY: the value is on the stack, and `luaL_ref` takes it off.
    unsafe {
        lua.exec_raw::<()>(value, |state| slot = ffi::luaL_ref(state, ffi::LUA_REGISTRYINDEX))?
    };
    Ok(slot)
}

impl Metatables {
    pub(super) fn new(lua: &Lua) -> mlua::Result<Self> {
        let handles = lua.create_table()?;
        handles.set_metatable(Some(lua.create_table_from([("__mode", "v")])?))?;
        let mut all = Self { slots: [0; 4], handles: register(lua, &handles)? };
        for kind in [Kind::Vector, Kind::Rotation, Kind::Entity, Kind::Task] {
            let metatable =
                lua.create_table_from(["__name", "__metatable"].map(|it| (it, kind.name())))?;
            lua.set_named_registry_value(kind.name(), &metatable)?;
            all.slots[kind as usize] = register(lua, &metatable)?;
        }
        Ok(all)
    }
}

impl Packed {
    pub(crate) fn kind(self) -> Kind {
        match self {
            Self::Vector(_) => Kind::Vector,
            Self::Rotation(_) => Kind::Rotation,
            Self::Entity(_) => Kind::Entity,
            Self::Task(_) => Kind::Task,
        }
    }

    pub(crate) fn of(value: &Value) -> Option<Self> {
        let data = value.as_userdata()?.to_pointer().cast::<Stored>();
        // SAFETY: mlua gives its own userdata as errors, or keeps them to itself, so `push` has made
        // this one. The handle keeps it alive.
        Some(unsafe { data.read_unaligned() }.value)
    }
}

impl IntoLua for Packed {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        // SAFETY: every state in this crate is a `Vm`'s, and the closure holds nothing to drop.
        unsafe { lua.exec_raw((), |state| push(state, context(state), self)) }
    }
}

/// Never raises.
///
/// # Safety
/// `state` is a thread of a `Vm`.
#[inline]
pub(super) unsafe fn read(state: *mut ffi::lua_State, index: c_int) -> Option<Stored> {
    // SAFETY: the only other userdata that a script can meet are mlua's errors, whose size differs,
    // as `References::find` has checked.
    unsafe {
        let data = ffi::lua_touserdata(state, index);
        let is_ours = !data.is_null() && ffi::lua_rawlen(state, index) == size_of::<Stored>();
        is_ours.then(|| data.cast::<Stored>().read_unaligned())
    }
}

/// Raises when memory runs out.
///
/// # Safety
/// `state` is a thread of the context's `Vm`, in a protected call, with three free slots.
#[inline]
pub(super) unsafe fn push(state: *mut ffi::lua_State, context: &Context, value: Packed) {
    // SAFETY: the slots hold tables, and the new userdata has room for a `Stored`.
    unsafe {
        let Some(metatables) = context.metatables.get() else { return ffi::lua_pushnil(state) };
        let make = || {
            let data = ffi::lua_newuserdatauv(state, size_of::<Stored>(), 0);
            data.cast::<Stored>()
                .write_unaligned(Stored { value, birth: context.meter.next_birth() });
            let slot = metatables.slots[value.kind() as usize];
            ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, slot.into());
            ffi::lua_setmetatable(state, -2);
        };
        let Packed::Entity(entity) = value else { return make() };
        let bits = entity.to_bits().get().cast_signed();
        ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, metatables.handles.into());
        if ffi::lua_rawgeti(state, -1, bits) == ffi::LUA_TNIL {
            ffi::lua_pop(state, 1);
            make();
            ffi::lua_pushvalue(state, -1);
            ffi::lua_rawseti(state, -3, bits);
        }
        ffi::lua_remove(state, -2);
    }
}
