//! Declares a binding and its documentation in one call.

use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Table};
use riposte_sim::Simulation;
use riposte_world::Result;

use crate::{
    host::Host,
    vm::{Kind, Members, Meter, Quick, callback, quick_function},
};

/// What a call into the engine costs, in instructions, unless it says more.
const WORK_PER_CALL: usize = 100;

/// A function, method, field or operator.
pub(crate) struct Entry {
    pub(crate) kind: EntryKind,
    /// Such as `find(name: string): Entity?` or `x: number`.
    pub(crate) signature: &'static str,
    pub(crate) doc: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum EntryKind {
    Function,
    Method,
    Field,
    Operator,
    /// Of a module's own table.
    Call,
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

/// Runs a binding's body on the simulation of the game that owns this Lua state.
pub(crate) fn with_sim<R>(
    lua: &Lua,
    body: impl FnOnce(&mut Simulation) -> Result<R>,
) -> mlua::Result<R> {
    Meter::spend(lua, WORK_PER_CALL)?;
    let host = Host::of(lua)?;
    let mut sim = host.sim.try_borrow_mut().map_err(mlua::Error::runtime)?;
    let outcome = body(&mut sim);
    if std::mem::take(&mut sim.has_loaded) {
        host.meter.restart_clock();
    }
    outcome.map_err(mlua::Error::runtime)
}

/// Runs a binding's body on the host that owns this Lua state.
pub(crate) fn with_host<R>(lua: &Lua, body: impl FnOnce(&Host) -> Result<R>) -> mlua::Result<R> {
    Meter::spend(lua, WORK_PER_CALL)?;
    let outcome = body(&*Host::of(lua)?);
    // It may have run other scripts, which may have spent the rest.
    let outcome = outcome.map_err(mlua::Error::runtime)?;
    Meter::spend(lua, 0).map(|()| outcome)
}

pub(crate) struct Api<'a> {
    pub(crate) lua: &'a Lua,
    pub(crate) sections: Vec<Section>,
    pub(crate) globals: Vec<Entry>,
}

impl Api<'_> {
    pub(crate) fn module(
        &mut self,
        name: &'static str,
        doc: &'static str,
    ) -> mlua::Result<Module<'_>> {
        let table = self.lua.create_table()?;
        self.lua.globals().set(name, &table)?;
        let section = Section { kind: SectionKind::Module, name, doc, entries: Vec::new() };
        Ok(Module { lua: self.lua, table, entries: &mut self.sections.push_mut(section).entries })
    }

    pub(crate) fn globals(&mut self) -> Module<'_> {
        Module { lua: self.lua, table: self.lua.globals(), entries: &mut self.globals }
    }

    pub(crate) fn class(&mut self, kind: Kind, doc: &'static str) -> mlua::Result<Class<'_>> {
        let section =
            Section { kind: SectionKind::Class, name: kind.name(), doc, entries: Vec::new() };
        let entries = &mut self.sections.push_mut(section).entries;
        Ok(Class { lua: self.lua, members: Members::of(self.lua, kind)?, entries })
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
    pub(crate) lua: &'a Lua,
    pub(crate) table: Table,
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
        self.given(signature, doc, callback(self.lua, body)?)
    }

    /// Declares a function that has been made elsewhere, such as in Lua.
    pub(crate) fn given(
        &mut self,
        signature: &'static str,
        doc: &'static str,
        function: mlua::Function,
    ) -> mlua::Result<()> {
        let entry = self.entries.push_mut(Entry { kind: EntryKind::Function, signature, doc });
        self.table.set(entry.name(), function)
    }

    /// Declares a function that scripts call often.
    pub(crate) fn quick(
        &mut self,
        signature: &'static str,
        doc: &'static str,
        body: Quick,
    ) -> mlua::Result<()> {
        self.given(signature, doc, quick_function(self.lua, body)?)
    }

    /// Describes a field of the module's table, or a call of the table itself.
    pub(crate) fn describe(&mut self, kind: EntryKind, signature: &'static str, doc: &'static str) {
        self.entries.push(Entry { kind, signature, doc });
    }

    /// Declares a function of the simulation.
    pub(crate) fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        &mut self,
        signature: &'static str,
        doc: &'static str,
        body: impl Fn(&mut Simulation, A) -> Result<R> + 'static,
    ) -> mlua::Result<()> {
        self.raw(signature, doc, move |lua, arguments| with_sim(lua, |sim| body(sim, arguments)))
    }
}

pub(crate) struct Class<'a> {
    pub(crate) lua: &'a Lua,
    members: Members,
    entries: &'a mut Vec<Entry>,
}

impl Class<'_> {
    fn declare(
        &mut self,
        kind: EntryKind,
        signature: &'static str,
        doc: &'static str,
    ) -> &'static str {
        self.entries.push_mut(Entry { kind, signature, doc }).name()
    }

    pub(crate) fn field(
        &mut self,
        signature: &'static str,
        doc: &'static str,
        get: Quick,
        set: Option<Quick>,
    ) -> mlua::Result<()> {
        let name = self.declare(EntryKind::Field, signature, doc);
        self.members.field(name, get, set)
    }

    /// Declares a method that has been made elsewhere, such as in Lua.
    pub(crate) fn given(
        &mut self,
        signature: &'static str,
        doc: &'static str,
        method: mlua::Function,
    ) -> mlua::Result<()> {
        let name = self.declare(EntryKind::Method, signature, doc);
        self.members.method(name, method)
    }

    /// Declares a method that scripts call often.
    pub(crate) fn quick(
        &mut self,
        signature: &'static str,
        doc: &'static str,
        body: Quick,
    ) -> mlua::Result<()> {
        self.given(signature, doc, quick_function(self.lua, body)?)
    }

    /// The object is the first of the arguments.
    pub(crate) fn method<A: FromLuaMulti, R: IntoLuaMulti>(
        &mut self,
        signature: &'static str,
        doc: &'static str,
        body: impl Fn(&Lua, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<()> {
        self.given(signature, doc, callback(self.lua, body)?)
    }

    /// Each of `forms` is a signature in lua-language-server's form, such as `add(Vec3): Vec3`, and its description.
    pub(crate) fn operator(
        &mut self,
        forms: &[(&'static str, &'static str)],
        body: Quick,
    ) -> mlua::Result<()> {
        let names: Vec<_> = forms
            .iter()
            .map(|(signature, doc)| self.declare(EntryKind::Operator, signature, doc))
            .collect();
        self.metamethod(names[0], body)
    }

    pub(crate) fn metamethod(&mut self, name: &str, body: Quick) -> mlua::Result<()> {
        self.members.metatable.set(format!("__{name}"), quick_function(self.lua, body)?)
    }
}
