//! What a script declares: properties that scenes set, and fields that saved games hold.

use std::collections::BTreeMap;

use mlua::{Table, Value};
use riposte_world::{Error, Field, FieldKind, Result, fail, json};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Host, Pace, from_lua};
use crate::{convert::ToJson, stored::Copier, vm::Packed};

const LARGEST: f64 = 1e7;

/// A setting that a script declares, and that each entity with the script can have its own value for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Property {
    /// Its name, meaning and kind.
    pub field: Field,
    /// In the form that scenes hold.
    pub default: Json,
}

impl Property {
    /// Refuses a value from a scene that does not fit, and returns one that does in its proper form.
    pub(super) fn accept(&self, value: &Json) -> Result<Json> {
        let accepted = match (&self.field.kind, value.get("entity")) {
            (FieldKind::Entity, Some(id @ (Json::String(_) | Json::Null))) => Ok(id.clone()),
            (FieldKind::Entity, _) if value.is_null() || *value == false => Ok(Json::Null),
            (FieldKind::Entity, _) => {
                Err(Error::new(format!("must be {{\"entity\": ID}}, not {value}")))
            }
            (kind, _) => kind.accept(value),
        };
        accepted.map_err(|error| error.within(format_args!("property `{}`", self.field.name)))
    }
}

#[derive(Default)]
pub(super) struct Declared {
    pub(super) properties: Vec<Property>,
    /// What each saved field starts as. Nil leaves it alone.
    pub(super) saved: BTreeMap<String, Value>,
    pub(super) runs_while_paused: bool,
}

impl Declared {
    pub(super) fn pace(&self) -> Pace {
        if self.runs_while_paused { Pace::EvenWhenPaused } else { Pace::WithTheGame }
    }
}

/// The long form of a declaration.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Description {
    r#type: Option<Type>,
    default: Option<Json>,
    doc: String,
    min: Option<f64>,
    max: Option<f64>,
    choices: Vec<String>,
    extensions: Vec<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Type {
    Boolean,
    Number,
    String,
    Strings,
    Vec3,
    Quat,
    Color,
    Entity,
    File,
}

impl Description {
    fn into_property(self, name: &str, type_of_default: Option<Type>) -> Result<Property> {
        let implied = (!self.choices.is_empty()).then_some(Type::String);
        let implied = implied.or((!self.extensions.is_empty()).then_some(Type::File));
        let Some(kind) = self.r#type.or(implied).or(type_of_default) else {
            fail!(
                "needs a `type`, or a `default` that is a boolean, a number, a string, a Vec3 or a Quat"
            );
        };
        let (min, max) = (self.min.unwrap_or(-LARGEST), self.max.unwrap_or(LARGEST));
        let (kind, usual) = match kind {
            Type::Boolean => (FieldKind::Flag, json!(false)),
            Type::Number => (FieldKind::Number(min..=max), json!(min.max(0.0).min(max))),
            Type::String if self.choices.is_empty() => (FieldKind::Text, json!("")),
            Type::String => (FieldKind::Choice(self.choices.clone()), json!(self.choices[0])),
            Type::Strings => (FieldKind::Texts, json!([])),
            Type::Vec3 => (FieldKind::Vector, json!([0, 0, 0])),
            Type::Quat => (FieldKind::Rotation, json!([0, 0, 0, 1])),
            Type::Color => (FieldKind::Color, json!([1, 1, 1])),
            Type::Entity => (FieldKind::Entity, Json::Null),
            Type::File => (FieldKind::File(self.extensions), json!("")),
        };
        let default =
            kind.accept(&self.default.unwrap_or(usual)).map_err(|error| error.within("default"))?;
        Ok(Property { field: Field::new(name, &self.doc, kind), default })
    }
}

impl Host {
    /// The entries of one of a script's tables of declarations, in order.
    fn entries(&self, module: &Table, name: &str) -> Result<Vec<(Value, Value)>> {
        let table = match self.caller.call(&self.helper("member")?, (module, name))? {
            Value::Nil => return Ok(Vec::new()),
            Value::Table(table) => table,
            other => fail!("`{name}` must be a table, not a {}", other.type_name()),
        };
        let keys: Vec<Value> = self.sorted_keys.call(&table).map_err(from_lua)?;
        keys.into_iter()
            .map(|key| Ok((key.clone(), table.raw_get(key).map_err(from_lua)?)))
            .collect()
    }

    pub(super) fn declared_by(&self, module: &Table) -> Result<Declared> {
        let (lua, mut declared) = (self.lua(), Declared::default());
        let name_of = |key: &Value| match key.as_string().map(|name| name.to_string_lossy()) {
            Some(name) if name != "entity" => Ok(name),
            _ => Err(Error::new("properties and saved fields need names, other than `entity`")),
        };
        for (key, value) in self.entries(module, "properties")? {
            let name = name_of(&key)?;
            let property = self.property(&name, &value);
            declared
                .properties
                .push(property.map_err(|error| error.within(format_args!("property `{name}`")))?);
        }
        let mut copier = Copier::new(&lua, &self.sorted_keys);
        for (key, value) in self.entries(module, "saved")? {
            let (name, first) = if key.is_integer() {
                (name_of(&value)?, Value::Nil)
            } else {
                (name_of(&key)?, value)
            };
            let first = copier.copy(&first, 0).map_err(from_lua);
            declared.saved.insert(
                name.clone(),
                first.map_err(|error| error.within(format_args!("saved `{name}`")))?,
            );
        }
        let flag = self.caller.call(&self.helper("member")?, (module, "runs_while_paused"))?;
        declared.runs_while_paused = flag.as_boolean() == Some(true);
        Ok(declared)
    }

    fn property(&self, name: &str, declaration: &Value) -> Result<Property> {
        let lua = self.lua();
        let described = ToJson::new(&lua).convert(declaration, 0).map_err(from_lua)?;
        let (description, default) = match declaration {
            Value::Table(table) if described.is_object() => {
                (json::from_value(described)?, table.raw_get("default").map_err(from_lua)?)
            }
            plain => {
                (Description { default: Some(described), ..Default::default() }, plain.clone())
            }
        };
        let type_of_default = match (&default, Packed::of(&default)) {
            (Value::Boolean(_), _) => Some(Type::Boolean),
            (Value::Integer(_) | Value::Number(_), _) => Some(Type::Number),
            (Value::String(_), _) => Some(Type::String),
            (_, Some(Packed::Vector(_))) => Some(Type::Vec3),
            (_, Some(Packed::Rotation(_))) => Some(Type::Quat),
            _ => None,
        };
        description.into_property(name, type_of_default)
    }
}
