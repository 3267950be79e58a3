//! Values on their way into Lua.

use std::borrow::Cow;

use glam::{Quat, Vec3};
use mlua::{IntoLua, Lua, Value, ffi};
use riposte_world::Entity;

use super::{Context, Packed, context, packed};

/// What a [`Quick`](super::Quick) function returns.
#[derive(Default)]
pub(crate) enum Reply {
    #[default]
    Nil,
    Flag(bool),
    Integer(i64),
    Number(f64),
    Packed(Packed),
    Text(Cow<'static, str>),
    List(Vec<Reply>),
    Record(Vec<(Cow<'static, str>, Reply)>),
}

macro_rules! replies {
    ($($type:ty: $make:expr,)*) => {$(
        impl From<$type> for Reply {
            fn from(value: $type) -> Self {
                $make(value)
            }
        }
    )*};
}

replies! {
    (): |()| Self::Nil,
    bool: Self::Flag,
    f32: |number| Self::Number(f64::from(number)),
    String: |text: String| Self::Text(text.into()),
    Vec3: |vector| Self::Packed(Packed::Vector(vector)),
    Quat: |rotation| Self::Packed(Packed::Rotation(rotation)),
    Option<Entity>: |entity: Option<Entity>| entity.map_or(Self::Nil, |it| Self::Packed(Packed::Entity(it))),
}

impl IntoLua for Reply {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        // SAFETY: every state in this crate is a `Vm`'s, and the closure holds nothing to drop.
        unsafe { lua.exec_raw((), |state| push(state, context(state), &self)) }
    }
}

/// Raises when memory runs out.
///
/// # Safety
/// `state` is a thread of the context's `Vm`, in a protected call, with three free slots.
#[inline]
pub(super) unsafe fn push(state: *mut ffi::lua_State, context: &Context, reply: &Reply) {
    // SAFETY: by the caller's promise.
    unsafe {
        match reply {
            Reply::Nil => ffi::lua_pushnil(state),
            Reply::Flag(flag) => ffi::lua_pushboolean(state, (*flag).into()),
            Reply::Integer(number) => ffi::lua_pushinteger(state, *number),
            Reply::Number(number) => ffi::lua_pushnumber(state, *number),
            Reply::Packed(value) => packed::push(state, context, *value),
            Reply::Text(text) => push_text(state, text),
            Reply::List(items) => push_list(state, context, items),
            Reply::Record(fields) => push_record(state, context, fields),
        }
    }
}

/// Pushes the reply that has been moved into the context, where an error cannot leak it.
///
/// # Safety
/// As for [`push`].
pub(super) unsafe fn push_kept(state: *mut ffi::lua_State, context: &Context) {
    // SAFETY: pushing runs no code that could replace it.
    unsafe { push(state, context, &*context.reply.as_ptr()) }
}

unsafe fn push_text(state: *mut ffi::lua_State, text: &str) {
    // SAFETY: as for `push`. Lua copies the bytes.
    unsafe { ffi::lua_pushlstring(state, text.as_ptr().cast(), text.len()) };
}

unsafe fn push_list(state: *mut ffi::lua_State, context: &Context, items: &[Reply]) {
    // SAFETY: as for `push`, with room made for this level.
    unsafe {
        ffi::luaL_checkstack(state, 4, std::ptr::null());
        ffi::lua_createtable(state, items.len().try_into().unwrap_or(0), 0);
        for (place, item) in (1..).zip(items) {
            push(state, context, item);
            ffi::lua_rawseti(state, -2, place);
        }
    }
}

unsafe fn push_record(state: *mut ffi::lua_State, context: &Context, fields: &[(Cow<str>, Reply)]) {
    // SAFETY: as for `push`, with room made for this level.
    unsafe {
        ffi::luaL_checkstack(state, 5, std::ptr::null());
        ffi::lua_createtable(state, 0, fields.len().try_into().unwrap_or(0));
        for (name, value) in fields {
            push_text(state, name);
            push(state, context, value);
            ffi::lua_rawset(state, -3);
        }
    }
}
