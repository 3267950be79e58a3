//! What an editor asks of a running game.

use mlua::{Table, Value};
use riposte_world::Entity;

use super::{Host, Owner, Pace, from_lua};
use crate::{
    caller::{compile, inheriting},
    stdlib,
    vm::Packed,
};

const NAME: &str = "prompt";
const MOST_FIELDS: usize = 100;
const LONGEST_TEXT: usize = 200;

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

    pub(crate) fn fields(&self, entity: Entity) -> Vec<(String, String)> {
        let Some(instance) = self.instance(entity) else { return Vec::new() };
        let pairs = instance.state.pairs::<Value, Value>().flatten().take(MOST_FIELDS);
        let mut fields: Vec<_> =
            pairs.map(|(key, value)| (self.describe(&key), self.describe(&value))).collect();
        fields.retain(|(name, _)| name != "entity");
        fields.sort();
        fields
    }

    /// Calls no metamethod, which could change the game.
    fn describe(&self, value: &Value) -> String {
        match (value, Packed::of(value)) {
            (Value::Boolean(flag), _) => flag.to_string(),
            (Value::Integer(whole), _) => whole.to_string(),
            (Value::Number(number), _) => format!("{number:.3}"),
            (Value::String(text), _) => {
                let bytes = text.as_bytes();
                String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_TEXT)]).into_owned()
            }
            (_, Some(Packed::Vector(vector))) => format!("{vector:.2}"),
            (_, Some(Packed::Rotation(turn))) => format!("{turn:.2}"),
            (_, Some(Packed::Entity(entity))) => {
                self.sim.borrow().world.name(entity).unwrap_or("(despawned)".into())
            }
            (other, packed) => {
                format!("({})", packed.map_or(other.type_name(), |it| it.kind().name()))
            }
        }
    }
}
