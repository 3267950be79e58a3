//! Compiles and calls Lua, with errors that name their file and line.

use std::{cell::RefCell, rc::Rc};

use mlua::{Function, IntoLuaMulti, Lua, MultiValue, Table, Thread, Value, WeakLua};
use riposte_assets::Assets;
use riposte_world::{Error, Result};

use crate::{
    trace::{Cause, Tracebacks},
    vm::{Failures, Meter, Moment, Stack, Tracer, Vm, callback, failures},
};

const LONGEST_MESSAGE: usize = 2000;
pub(crate) const OUT_OF_MEMORY: &str = "not enough memory";

/// Holds Lua's own functions, from before any were replaced.
pub(crate) struct Caller {
    lua: WeakLua,
    xpcall: Function,
    resume: Function,
    /// A message handler, which leaves what it finds in `located`.
    handler: Function,
    located: Rc<RefCell<Option<Error>>>,
    pub(crate) tracebacks: Rc<Tracebacks>,
    meter: Rc<Meter>,
    failures: Rc<Failures>,
    tracer: Rc<Tracer>,
}

impl Caller {
    pub(crate) fn new(vm: &Vm, assets: Assets) -> mlua::Result<Self> {
        let (located, tracebacks) = (Rc::new(RefCell::new(None)), Rc::new(Tracebacks::new(assets)));
        let (found, traces) = (located.clone(), tracebacks.clone());
        let handler = callback(&vm.lua, move |lua, thrown: Value| {
            let error = describe(&thrown, &failures(lua));
            found.replace(Some(Stack::with_current(lua, |stack| traces.locate(stack, error))));
            Ok(thrown)
        })?;
        let globals = vm.lua.globals();
        Ok(Self {
            lua: vm.lua.weak(),
            xpcall: globals.get("xpcall")?,
            resume: globals.get::<Table>("coroutine")?.get("resume")?,
            handler,
            located,
            tracebacks,
            meter: vm.meter().clone(),
            failures: failures(&vm.lua),
            tracer: vm.tracer().clone(),
        })
    }

    /// `fun(thread, thrown)`, for the standard library to call when a script's own coroutine has failed.
    pub(crate) fn failure_noter(&self, lua: &Lua) -> mlua::Result<Function> {
        let tracebacks = self.tracebacks.clone();
        callback(lua, move |lua, (thread, thrown): (Thread, Value)| {
            // Any other value could have a `__tostring` to run.
            if thrown.is_string() {
                let error = describe(&thrown, &failures(lua));
                Stack::with_thread(lua, &thread, |stack| tracebacks.note_caught(stack, error));
            }
            Ok(())
        })
    }

    /// Does something for a reason that traces are to name.
    pub(crate) fn because<R>(&self, cause: Option<Rc<Cause>>, act: impl FnOnce() -> R) -> R {
        let outer = self.tracebacks.cause.replace(cause);
        let outcome = act();
        self.tracebacks.cause.replace(outer);
        outcome
    }

    /// Calls a function, which cannot wait, and returns its first result.
    pub(crate) fn call(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<Value> {
        let outcome = self.xpcall.call::<(bool, Value)>((function, &self.handler, arguments));
        self.leave(None);
        match (outcome, self.located.take()) {
            (Ok((true, returned)), _) => Ok(returned),
            // Lua skips the handler when it runs out of memory.
            (Ok((false, thrown)), located) => {
                Err(self.explain(located.unwrap_or_else(|| describe(&thrown, &self.failures))))
            }
            (Err(error), _) => Err(self.explain(root_cause(&error))),
        }
    }

    /// Runs a coroutine until it yields or ends.
    pub(crate) fn resume(&self, thread: &Thread, arguments: impl IntoLuaMulti) -> Result<()> {
        if self.tracer.is_active() {
            Stack::with_thread(&self.lua.upgrade(), thread, |stack| {
                stack.tell(Moment::Resume { is_first: !stack.has_begun() });
            });
        }
        let outcome = match self.resume.call::<(bool, Value)>((thread, arguments)) {
            Ok((true, _)) => Ok(()),
            Ok((false, thrown)) => {
                let error = describe(&thrown, &self.failures);
                let locate = |stack: &Stack| self.tracebacks.locate(stack, error);
                Err(self.explain(Stack::with_thread(&self.lua.upgrade(), thread, locate)))
            }
            Err(error) => Err(self.explain(root_cause(&error))),
        };
        self.leave(Some(thread));
        outcome
    }

    /// Runs a debugger's coroutine to its end, and returns its results.
    pub(crate) fn evaluate(&self, thread: &Thread, arguments: MultiValue) -> Result<MultiValue> {
        let outcome = self.resume.call::<(bool, MultiValue)>((thread, arguments));
        match outcome.map_err(|error| root_cause(&error))? {
            (true, _) if thread.is_resumable() => Err(Error::new("cannot wait in the debugger")),
            (true, results) => Ok(results),
            (false, thrown) => Err(describe(thrown.front().unwrap_or(&Value::Nil), &self.failures)),
        }
    }

    /// Tells observers that one of the engine's rules has done its part of a tick.
    #[inline]
    pub(crate) fn announce(&self, rule: &'static str) {
        if self.tracer.is_active() {
            Stack::with_current(&self.lua.upgrade(), |stack| stack.tell(Moment::Rule(rule)));
        }
    }

    #[inline]
    fn leave(&self, thread: Option<&Thread>) {
        self.tracebacks.forget_caught();
        if self.tracer.is_active() {
            let lua = self.lua.upgrade();
            let has_ended = thread.is_none_or(|thread| !thread.is_resumable());
            let thread = thread.map(|thread| Stack::with_thread(&lua, thread, |it| it.thread()));
            Stack::with_current(&lua, |stack| stack.tell(Moment::Leave { thread, has_ended }));
        }
    }

    fn explain(&self, error: Error) -> Error {
        if error.cause() != OUT_OF_MEMORY {
            return error;
        }
        let error = error.because(format_args!("{OUT_OF_MEMORY}: {}", self.meter.refusal()));
        self.tracebacks.place(&self.failures.take_exhaustion(), error)
    }
}

/// Compiles a file as text, never as bytecode, with a table for its globals.
pub(crate) fn compile(lua: &Lua, file: &str, source: &str, globals: Table) -> Result<Function> {
    let chunk =
        lua.load(source).set_name(format!("@{file}")).set_mode(mlua::chunk::ChunkMode::Text);
    chunk.set_environment(globals).into_function().map_err(|error| {
        let mlua::Error::SyntaxError { message, .. } = &error else {
            return root_cause(&error).in_file(file);
        };
        let error = split_position(message).map(|(line, cause)| shortened(cause).at_line(line));
        error.unwrap_or_else(|| shortened(message)).in_file(file)
    })
}

/// An empty table that falls back on another.
pub(crate) fn inheriting(lua: &Lua, parent: Table) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    table.set_metatable(Some(lua.create_table_from([("__index", parent)])?))?;
    Ok(table)
}

/// Splits Lua's `file:line: cause`.
pub(crate) fn split_position(message: &str) -> Option<(usize, &str)> {
    let (place, cause) = message.split_once(": ")?;
    Some((place.rsplit_once(':')?.1.parse().ok()?, cause))
}

fn shortened(message: &str) -> Error {
    let own = split_position(message).filter(|_| message.starts_with("engine:"));
    let message = own.map_or(message, |(_, cause)| cause);
    Error::new(&message[..message.floor_char_boundary(LONGEST_MESSAGE)])
}

pub(crate) fn root_cause(error: &mlua::Error) -> Error {
    match error {
        mlua::Error::CallbackError { cause, .. } => root_cause(cause),
        mlua::Error::RuntimeError(message) => shortened(message),
        mlua::Error::MemoryError(_) => Error::new(OUT_OF_MEMORY),
        mlua::Error::BadArgument { pos, cause, .. } => {
            root_cause(cause).within(format_args!("argument {pos}"))
        }
        mlua::Error::FromLuaConversionError { from, to, .. } => {
            Error::new(format!("expected {}, found {from}", lua_name(to)))
        }
        other => other.downcast_ref().cloned().unwrap_or_else(|| Error::new(other)),
    }
}

fn lua_name(rust_type: &str) -> &str {
    match rust_type {
        "f32" | "f64" => "a number",
        "i32" | "i64" | "u32" => "a whole number",
        "String" | "string" => "a string",
        "table" | "Vec" => "a table",
        "function" => "a function",
        other => other,
    }
}

fn describe(thrown: &Value, failures: &Failures) -> Error {
    match thrown {
        Value::Error(error) => root_cause(error),
        Value::String(text) => {
            let text = text.to_string_lossy();
            failures.recall(&text).unwrap_or_else(|| shortened(&text))
        }
        Value::Table(table) if table.metatable().is_none() => {
            let field = |(key, value): (Value, Value)| {
                let is_plain = |it: &Value| {
                    it.is_string() || it.is_number() || it.is_integer() || it.is_boolean()
                };
                (is_plain(&key) && is_plain(&value)).then(|| {
                    Some(format!("{} = {}", key.to_string().ok()?, value.to_string().ok()?))
                })?
            };
            let mut fields = Vec::from_iter(table.pairs().flatten().filter_map(field));
            fields.sort();
            shortened(&format!("threw a table {{ {} }}", fields.join(", ")))
        }
        other => shortened(
            &other.to_string().unwrap_or_else(|_| format!("threw a {}", other.type_name())),
        ),
    }
}
