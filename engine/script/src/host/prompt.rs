//! Lua that is typed at the editor's prompt.

use mlua::Table;

use super::{Host, Owner, Pace, from_lua};
use crate::{
    caller::{compile, inheriting},
    stdlib,
};

const NAME: &str = "prompt";

impl Host {
    fn prompt_globals(&self) -> mlua::Result<Table> {
        let lua = self.lua();
        let known: Option<Table> = lua.named_registry_value(NAME)?;
        let globals = known.map_or_else(|| inheriting(&lua, lua.globals()), Ok)?;
        lua.set_named_registry_value(NAME, &globals).map(|()| globals)
    }

    /// The code may be an expression or statements, and may wait.
    pub(crate) fn evaluate(&self, code: &str) {
        let (lua, owner) = (self.lua(), Owner::new(NAME.into(), None, Pace::EvenWhenPaused));
        let prepared = self.run_as(&owner, || {
            let globals = self.prompt_globals().map_err(from_lua)?;
            let chunk = compile(&lua, NAME, &format!("return {code}"), globals.clone())
                .or_else(|_| compile(&lua, NAME, code, globals))?;
            Ok((self.helper("echo")?, (chunk, stdlib::show(&lua).map_err(from_lua)?)))
        });
        prepared.into_iter().for_each(|(echo, arguments)| self.launch(&owner, echo, arguments));
    }
}
