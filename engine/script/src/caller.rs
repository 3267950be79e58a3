//! Compiles and calls Lua, with errors that name their file and line.

use std::{cell::RefCell, rc::Rc};

use mlua::{Function, IntoLuaMulti, Lua, Table, Thread, Value};
use riposte_world::{Error, Result};

use crate::vm::{Failures, Meter, Vm, callback, failures};

const LONGEST_MESSAGE: usize = 2000;
const DEEPEST_SEARCH: usize = 32;
pub(crate) const OUT_OF_MEMORY: &str = "not enough memory";

/// Holds Lua's own functions, from before any were replaced.
pub(crate) struct Caller {
    xpcall: Function,
    resume: Function,
    getinfo: Function,
    /// A message handler, which leaves what it finds in `located`.
    handler: Function,
    located: Rc<RefCell<Option<Error>>>,
    meter: Rc<Meter>,
    failures: Rc<Failures>,
}

impl Caller {
    pub(crate) fn new(vm: &Vm) -> mlua::Result<Self> {
        let (globals, getinfo) = (vm.lua.globals(), vm.debug.get::<Function>("getinfo")?);
        let located = Rc::new(RefCell::new(None));
        let (found, frames) = (located.clone(), getinfo.clone());
        let handler = callback(&vm.lua, move |lua, thrown: Value| {
            found.replace(Some(locate(
                &frames,
                &lua.current_thread(),
                describe(&thrown, &failures(lua)),
            )));
            Ok(thrown)
        })?;
        let (xpcall, resume) =
            (globals.get("xpcall")?, globals.get::<Table>("coroutine")?.get("resume")?);
        Ok(Self {
            xpcall,
            resume,
            getinfo,
            handler,
            located,
            meter: vm.meter().clone(),
            failures: failures(&vm.lua),
        })
    }

    /// Calls a function, which cannot wait, and returns its first result.
    pub(crate) fn call(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<Value> {
        let outcome = self.xpcall.call::<(bool, Value)>((function, &self.handler, arguments));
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
        match self.resume.call::<(bool, Value)>((thread, arguments)) {
            Ok((true, _)) => Ok(()),
            Ok((false, thrown)) => {
                Err(self.explain(locate(&self.getinfo, thread, describe(&thrown, &self.failures))))
            }
            Err(error) => Err(self.explain(root_cause(&error))),
        }
    }

    fn explain(&self, error: Error) -> Error {
        match error.cause() {
            OUT_OF_MEMORY => {
                error.because(format_args!("{OUT_OF_MEMORY}: {}", self.meter.refusal()))
            }
            _ => error,
        }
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
fn split_position(message: &str) -> Option<(usize, &str)> {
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
        Value::Table(table) if table.metatable().is_none() => Error::new("threw a table"),
        other => shortened(
            &other.to_string().unwrap_or_else(|_| format!("threw a {}", other.type_name())),
        ),
    }
}

/// Needs the stack as it was when the error was thrown. Lua's own prefix is not enough: it shortens
/// long paths, and errors from the engine have none.
fn locate(getinfo: &Function, thread: &Thread, error: Error) -> Error {
    if error.file().is_some() {
        return error;
    }
    let frames =
        (0..DEEPEST_SEARCH).map_while(|level| getinfo.call::<Table>((thread, level, "Sl")).ok());
    let in_script = |frame: Table| {
        let file = frame.raw_get::<String>("source").ok()?.strip_prefix('@')?.to_owned();
        let line: usize = frame.raw_get("currentline").ok()?;
        Some((
            file,
            line,
            format!("{}:{line}: ", frame.raw_get::<mlua::LuaString>("short_src").ok()?.display()),
        ))
    };
    let (frames, message): (Vec<_>, _) = (frames.filter_map(in_script).collect(), error.cause());
    match frames.iter().find(|(.., prefix)| message.starts_with(prefix)).or(frames.first()) {
        Some((file, line, prefix)) => {
            Error::new(message.strip_prefix(prefix).unwrap_or(message)).in_file(file).at_line(*line)
        }
        None => error,
    }
}
