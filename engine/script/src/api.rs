//! Declares a binding and its documentation in one call.

use std::{cell::RefCell, rc::Rc};

use mlua::{
    FromLuaMulti, IntoLua, IntoLuaMulti, Lua, Table, UserDataFields, UserDataMethods,
    UserDataRegistry,
};
use riposte_world::Result;

use crate::Stage;

/// A function, method, field or operator.
pub(crate) struct Entry {
    pub(crate) kind: EntryKind,
    /// Such as `find(name: string): Entity?` or `x: number`. Types hold no commas.
    pub(crate) signature: &'static str,
    pub(crate) doc: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EntryKind {
    Function,
    Method,
    Field,
    Operator,
}

impl Entry {
    pub(crate) fn name(&self) -> &'static str {
        self.signature.split(['(', ':', '?']).next().unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SectionKind {
    /// A global table of functions or, with no name, the globals themselves.
    Module,
    /// The type of a value.
    Class,
}

pub(crate) struct Section {
    pub(crate) kind: SectionKind,
    pub(crate) name: &'static str,
    pub(crate) doc: &'static str,
    pub(crate) entries: Vec<Entry>,
}

/// Runs a binding's body on the stage of the game that owns this Lua state.
pub(crate) fn with_stage<R>(
    lua: &Lua,
    body: impl FnOnce(&mut Stage) -> Result<R>,
) -> mlua::Result<R> {
    let shared = lua.app_data_ref::<Rc<RefCell<Stage>>>();
    // A finalizer can run in the middle of another binding.
    let stage = shared.as_ref().and_then(|shared| shared.try_borrow_mut().ok());
    let mut stage =
        stage.ok_or_else(|| mlua::Error::runtime("the game cannot be reached from here"))?;
    body(&mut stage).map_err(mlua::Error::runtime)
}

pub(crate) struct Api<'a> {
    pub(crate) lua: &'a Lua,
    pub(crate) sections: Vec<Section>,
}

impl Api<'_> {
    pub(crate) fn module(
        &mut self,
        name: &'static str,
        doc: &'static str,
    ) -> mlua::Result<Module<'_>> {
        let mut table = self.lua.globals();
        if !name.is_empty() {
            table = self.lua.create_table()?;
            self.lua.globals().set(name, &table)?;
        }
        let section = self.sections.push_mut(Section {
            kind: SectionKind::Module,
            name,
            doc,
            entries: Vec::new(),
        });
        Ok(Module { lua: self.lua, table, entries: &mut section.entries })
    }

    pub(crate) fn class<T: 'static>(
        &mut self,
        name: &'static str,
        doc: &'static str,
        declare: impl FnOnce(&mut Class<T>),
    ) -> mlua::Result<()> {
        let section = self.sections.push_mut(Section {
            kind: SectionKind::Class,
            name,
            doc,
            entries: Vec::new(),
        });
        self.lua.register_userdata_type(|registry| {
            declare(&mut Class { registry, entries: &mut section.entries })
        })
    }

    /// Describes a plain table that bindings take or return, as pairs of signature and description.
    pub(crate) fn record(
        &mut self,
        name: &'static str,
        doc: &'static str,
        fields: &[(&'static str, &'static str)],
    ) {
        let entries =
            fields.iter().map(|&(signature, doc)| Entry { kind: EntryKind::Field, signature, doc });
        self.sections.push(Section {
            kind: SectionKind::Class,
            name,
            doc,
            entries: entries.collect(),
        });
    }
}

pub(crate) struct Module<'a> {
    lua: &'a Lua,
    table: Table,
    entries: &'a mut Vec<Entry>,
}

impl Module<'_> {
    /// Declares a function that works on Lua values itself.
    pub(crate) fn raw<A: FromLuaMulti, R: IntoLuaMulti>(
        &mut self,
        signature: &'static str,
        doc: &'static str,
        body: impl Fn(&Lua, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<()> {
        let entry = self.entries.push_mut(Entry { kind: EntryKind::Function, signature, doc });
        self.table.set(entry.name(), self.lua.create_function(body)?)
    }

    /// Declares a function of the stage.
    pub(crate) fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        &mut self,
        signature: &'static str,
        doc: &'static str,
        body: impl Fn(&mut Stage, A) -> Result<R> + 'static,
    ) -> mlua::Result<()> {
        self.raw(signature, doc, move |lua, arguments| {
            with_stage(lua, |stage| body(stage, arguments))
        })
    }
}

pub(crate) struct Class<'a, T> {
    pub(crate) registry: &'a mut UserDataRegistry<T>,
    entries: &'a mut Vec<Entry>,
}

impl<T: Copy + 'static> Class<'_, T> {
    fn declare(
        &mut self,
        kind: EntryKind,
        signature: &'static str,
        doc: &'static str,
    ) -> &'static str {
        self.entries.push_mut(Entry { kind, signature, doc }).name()
    }

    pub(crate) fn field<R: IntoLua>(
        &mut self,
        signature: &'static str,
        doc: &'static str,
        get: impl Fn(&Lua, T) -> mlua::Result<R> + 'static,
    ) {
        let name = self.declare(EntryKind::Field, signature, doc);
        self.registry.add_field_method_get(name, move |lua, this| get(lua, *this));
    }

    pub(crate) fn method<A: FromLuaMulti, R: IntoLuaMulti>(
        &mut self,
        signature: &'static str,
        doc: &'static str,
        body: impl Fn(&Lua, T, A) -> mlua::Result<R> + 'static,
    ) {
        let name = self.declare(EntryKind::Method, signature, doc);
        self.registry.add_method(name, move |lua, this, arguments| body(lua, *this, arguments));
    }

    /// `signatures` are in lua-language-server's form, such as `add(Vec3): Vec3`.
    pub(crate) fn operator<A: FromLuaMulti, R: IntoLuaMulti>(
        &mut self,
        signatures: &[&'static str],
        body: impl Fn(&Lua, A) -> mlua::Result<R> + 'static,
    ) {
        let names: Vec<_> = signatures
            .iter()
            .map(|signature| self.declare(EntryKind::Operator, signature, ""))
            .collect();
        self.registry.add_meta_function(format!("__{}", names[0]), body);
    }
}
