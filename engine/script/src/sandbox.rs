//! A Lua state with no way out, bounds on its work, and errors that name their file and line.

use std::{cell::Cell, rc::Rc};

use mlua::{
    Function, HookTriggers, IntoLuaMulti, Lua, LuaOptions, MultiValue, StdLib, Table, Value,
    VmState,
};
use riposte_world::{Error, Result};

const MEMORY_BYTES: usize = 512 << 20;
/// Counted, not timed, so that a script is stopped at the same point on every machine.
const INSTRUCTIONS_PER_CALL: u32 = 200_000_000;
const INSTRUCTIONS_PER_CHECK: u32 = 10_000;
const TOO_LONG: &str = "ran too long and was stopped; is there an endless loop?";

pub(crate) struct Sandbox {
    pub(crate) lua: Lua,
    checks_left: Rc<Cell<u32>>,
    xpcall: Function,
    locate: Function,
}

impl Sandbox {
    pub(crate) fn new(seed: u64) -> mlua::Result<Self> {
        let libraries =
            StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        lua.set_memory_limit(MEMORY_BYTES)?;
        let globals = lua.globals();
        for reads_files_or_bytecode in ["dofile", "loadfile", "load"] {
            globals.set(reads_files_or_bytecode, Value::Nil)?;
        }
        globals.get::<Table>("math")?.get::<Function>("randomseed")?.call::<()>(seed as i64)?;

        let checks_left = Rc::new(Cell::new(0_u32));
        let left = checks_left.clone();
        lua.set_global_hook(
            HookTriggers::new().every_nth_instruction(INSTRUCTIONS_PER_CHECK),
            move |_, _| {
                left.set(left.get().saturating_sub(1));
                if left.get() == 0 {
                    Err(mlua::Error::runtime(TOO_LONG))
                } else {
                    Ok(VmState::Continue)
                }
            },
        )?;
        let xpcall = globals.get("xpcall")?;
        let left = checks_left.clone();
        let pass_on = lua.create_function(move |_, results: MultiValue| match left.get() {
            0 => Err(mlua::Error::runtime(TOO_LONG)),
            _ => Ok(results),
        })?;
        checks_left.set(u32::MAX);
        lua.load(include_str!("guard.lua")).set_name("=engine").call::<()>(pass_on)?;
        let locate = lua
            .create_function(|lua, thrown: Value| lua.create_any_userdata(locate(lua, &thrown)))?;
        Ok(Self { lua, checks_left, xpcall, locate })
    }

    /// Compiles a file as text, never as bytecode. Its globals stay its own.
    pub(crate) fn compile(&self, file: &str, source: &str) -> Result<Function> {
        let compile = || {
            let environment = self.inheriting(self.lua.globals())?;
            let chunk = self
                .lua
                .load(source)
                .set_name(format!("@{file}"))
                .set_mode(mlua::chunk::ChunkMode::Text);
            chunk.set_environment(environment).into_function()
        };
        compile().map_err(|error| match &error {
            mlua::Error::SyntaxError { message, .. } => match split_position(message) {
                Some((line, cause)) => Error::new(cause).at_line(line),
                None => Error::new(message),
            },
            other => Error::new(root_cause(other)),
        })
    }

    /// An empty table that falls back on another.
    pub(crate) fn inheriting(&self, parent: Table) -> mlua::Result<Table> {
        let table = self.lua.create_table()?;
        table.set_metatable(Some(self.lua.create_table_from([("__index", parent)])?))?;
        Ok(table)
    }

    /// Calls a function with a fresh allowance of work.
    pub(crate) fn call(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<Value> {
        self.checks_left.set(INSTRUCTIONS_PER_CALL / INSTRUCTIONS_PER_CHECK);
        match self.xpcall.call::<(bool, Value)>((function, &self.locate, arguments)) {
            Ok((true, returned)) => Ok(returned),
            Ok((false, thrown)) => {
                // Lua skips the handler when it runs out of memory.
                let located = thrown.as_userdata().and_then(|data| data.take().ok());
                Err(located.unwrap_or_else(|| Error::new(describe(&thrown))))
            }
            Err(error) => Err(Error::new(root_cause(&error))),
        }
    }
}

/// Splits Lua's `file:line: cause`.
fn split_position(message: &str) -> Option<(usize, &str)> {
    let (place, cause) = message.split_once(": ")?;
    Some((place.rsplit_once(':')?.1.parse().ok()?, cause))
}

pub(crate) fn root_cause(error: &mlua::Error) -> String {
    match error {
        mlua::Error::CallbackError { cause, .. } => root_cause(cause),
        mlua::Error::RuntimeError(message) => message.clone(),
        mlua::Error::BadArgument { pos, cause, .. } => {
            format!("argument {pos}: {}", root_cause(cause))
        }
        mlua::Error::FromLuaConversionError { from, to, .. } => {
            format!("expected {}, found {from}", lua_name(to))
        }
        other => other.to_string(),
    }
}

fn lua_name(rust_type: &str) -> &str {
    match rust_type {
        "f32" | "f64" => "a number",
        "i32" | "i64" => "a whole number",
        "String" | "string" => "a string",
        "table" => "a table",
        other => other,
    }
}

fn describe(thrown: &Value) -> String {
    match thrown {
        Value::Error(error) => root_cause(error),
        other => other.to_string().unwrap_or_else(|_| format!("threw a {}", other.type_name())),
    }
}

/// Runs where the error was thrown, while the stack still shows the script's line. Lua's own prefix
/// is not enough: it shortens long paths, and errors from the engine have none.
fn locate(lua: &Lua, thrown: &Value) -> Error {
    const DEEPEST_SEARCH: usize = 32;
    let message = describe(thrown);
    let frames = (0..DEEPEST_SEARCH).map_while(|level| {
        lua.inspect_stack(level, |frame| {
            let source = frame.source();
            let (file, line) =
                (source.source?.strip_prefix('@')?.to_owned(), frame.current_line()?);
            Some((file, line, format!("{}:{line}: ", source.short_src?)))
        })
    });
    let frames: Vec<_> = frames.flatten().collect();
    match frames.iter().find(|(.., prefix)| message.starts_with(prefix)).or(frames.first()) {
        Some((file, line, prefix)) => Error::new(message.strip_prefix(prefix).unwrap_or(&message))
            .in_file(file)
            .at_line(*line),
        None => Error::new(message),
    }
}
