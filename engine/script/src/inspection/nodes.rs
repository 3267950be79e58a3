//! Lua's values and the engine's components, as one tree.

use mlua::{Table, Value};
use riposte_world::{Entity, json};
use serde_json::Value as Json;

use super::{Scope, Variable, VariablePath};
use crate::{Token, bindings::game_data, function_name, host::Host, tokens, vm::Packed};

/// In bytes.
const LONGEST_SUMMARY: usize = 120;
const LONGEST_STRING: usize = 2000;
/// How far a fingerprint goes: in levels of tables, and in bytes.
const DEEPEST: usize = 4;
const LONGEST_FINGERPRINT: usize = 1 << 20;
const METATABLE: &str = "(metatable)";
const SCRIPT: &str = "(self)";

#[derive(Clone)]
pub(super) enum Node {
    Lua(Value),
    Json(Json),
    Entity(Entity),
    List(Vec<(String, Node)>),
}

pub(super) fn is_identifier(text: &str) -> bool {
    tokens(text).next() == Some((Token::Name, 0..text.len()))
}

/// So that each can be found by its name, those that share one are numbered from the second on.
fn number_repeats(children: &mut [(String, Node)]) {
    let mut counts = std::collections::HashMap::new();
    for (name, _) in children {
        let count = counts.entry(name.clone()).and_modify(|it| *it += 1).or_insert(1);
        if *count > 1 {
            *name = format!("{name} #{count}");
        }
    }
}

pub(super) fn name_of_key(key: &str) -> String {
    if is_identifier(key) { key.into() } else { format!("[{key:?}]") }
}

fn key_name(host: &Host, key: Value) -> String {
    match key.as_string().filter(|text| text.as_bytes().len() <= LONGEST_STRING) {
        Some(text) => name_of_key(&text.to_string_lossy()),
        None => format!("[{}]", Node::Lua(key).atom(host)),
    }
}

fn entries(host: &Host, table: &Table, most: usize) -> (Vec<(String, Node)>, usize) {
    let Ok(keys) = host.sorted_keys.call::<Table>(table) else { return Default::default() };
    let entry = |key: Value| {
        let value = table.raw_get(&key).unwrap_or(Value::Nil);
        (key_name(host, key), Node::Lua(value))
    };
    let mut all = Vec::from_iter(keys.sequence_values().flatten().take(most).map(entry));
    number_repeats(&mut all);
    (all, keys.raw_len())
}

fn part_of_entity(host: &Host, entity: Entity, name: &str) -> Option<Node> {
    let sim = &mut *host.sim.borrow_mut();
    match name {
        SCRIPT => Some(Node::Lua(Value::Table(host.script_of(entity)?.0))),
        VariablePath::FIGHTER_STATUS => {
            let status = sim.combat.status(&mut sim.world, &mut sim.physics, entity)?;
            Some(Node::Json(json::to_value(&status)))
        }
        _ => Some(Node::Json(sim.registry.get(name).ok()?.read(&sim.world, entity)?.into())),
    }
}

impl Node {
    pub(super) fn list(variables: Vec<(String, Value)>) -> Self {
        let mut all = Vec::from_iter(variables.into_iter().map(|(name, it)| (name, Self::Lua(it))));
        // The local that hides others is the one with the plain name.
        all.reverse();
        number_repeats(&mut all);
        all.reverse();
        Self::List(all)
    }

    fn packed(&self) -> Option<Packed> {
        if let Self::Lua(value) = self { Packed::of(value) } else { None }
    }

    /// The first of its parts, and how many it has.
    fn contents(&self, host: &Host, most: usize) -> (Vec<(String, Self)>, usize) {
        let all: Vec<_> = match self {
            Self::Lua(Value::Table(table)) => return entries(host, table, most),
            Self::Json(Json::Object(fields)) => {
                fields.iter().map(|(name, it)| (name.clone(), Self::Json(it.clone()))).collect()
            }
            Self::Json(Json::Array(items)) => (1..)
                .zip(items)
                .map(|(place, it)| (format!("[{place}]"), Self::Json(it.clone())))
                .collect(),
            Self::Entity(entity) => {
                let registry = host.sim.borrow().registry.clone();
                let components = registry.types().iter().map(|it| it.name());
                let names = [SCRIPT, VariablePath::FIGHTER_STATUS].into_iter().chain(components);
                names
                    .filter_map(|name| Some((name.into(), part_of_entity(host, *entity, name)?)))
                    .collect()
            }
            Self::List(all) => all.clone(),
            _ => Vec::new(),
        };
        let count = all.len();
        (all.into_iter().take(most).collect(), count)
    }

    /// The same, with a table's metatable.
    pub(super) fn children(&self, host: &Host, most: usize) -> (Vec<(String, Self)>, usize) {
        let (mut all, mut count) = self.contents(host, most);
        if let Self::Lua(Value::Table(table)) = self
            && let Some(metatable) = table.metatable()
        {
            all.push((METATABLE.into(), Self::Lua(Value::Table(metatable))));
            count += 1;
        }
        (all, count)
    }

    /// Nil if it has no such part.
    pub(super) fn child(self, host: &Host, name: &str) -> Self {
        let index = name.strip_prefix('[').and_then(|it| it.strip_suffix(']')?.parse::<i64>().ok());
        let found = match (&self, index) {
            (Self::Lua(Value::Table(table)), Some(index)) => {
                table.raw_get(index).ok().map(Self::Lua)
            }
            (Self::Lua(Value::Table(table)), _) if is_identifier(name) => {
                table.raw_get(name).ok().map(Self::Lua)
            }
            (Self::Entity(entity), _) => part_of_entity(host, *entity, name),
            _ => {
                self.children(host, usize::MAX).0.into_iter().find(|it| it.0 == name).map(|it| it.1)
            }
        };
        found.unwrap_or(Self::Lua(Value::Nil))
    }

    /// The scope that it is, if it is an entity, a script's `self` or `game.data`.
    pub(super) fn scope(&self, host: &Host) -> Option<Scope> {
        let id = |entity| host.sim.borrow().world.id(entity);
        match (self, self.packed()) {
            (_, Some(Packed::Entity(entity))) => id(entity).map(Scope::Entity),
            (Self::Lua(value), _) if game_data(&host.lua()).is_ok_and(|it| it == *value) => {
                Some(Scope::GameData)
            }
            (Self::Lua(Value::Table(table)), _) => {
                let Packed::Entity(entity) = Packed::of(&table.raw_get("entity").ok()?)? else {
                    return None;
                };
                id(entity)
                    .filter(|_| host.script_of(entity).is_some_and(|it| it.0 == *table))
                    .map(Scope::Script)
            }
            _ => None,
        }
    }

    pub(super) fn describe(&self, host: &Host, name: &str, path: VariablePath) -> Variable {
        let parts = self
            .scope(host)
            .map(VariablePath::from)
            .or_else(|| self.has_parts().then(|| path.clone()));
        Variable { name: name.into(), value: self.summary(host), kind: self.kind(), path, parts }
    }

    pub(super) fn can_have_parts(&self) -> bool {
        self.kind() == "table"
    }

    fn has_parts(&self) -> bool {
        match self {
            Self::Lua(value) => {
                value.as_table().is_some_and(|it| !it.is_empty() || it.metatable().is_some())
            }
            Self::Json(Json::Array(items)) => items.len() > 4 || !items.iter().all(Json::is_number),
            Self::Json(value) => value.as_object().is_some_and(|it| !it.is_empty()),
            Self::Entity(_) | Self::List(_) => true,
        }
    }

    fn kind(&self) -> &'static str {
        match self {
            Self::Lua(Value::Integer(_)) | Self::Json(Json::Number(_)) => "number",
            Self::Lua(value) => self.packed().map_or(value.type_name(), |it| it.kind().name()),
            Self::Json(Json::Null) => "nil",
            Self::Json(Json::Bool(_)) => "boolean",
            Self::Json(Json::String(_)) => "string",
            _ => "table",
        }
    }

    /// As text, with nothing of what a table holds.
    fn atom(&self, host: &Host) -> String {
        let sim = host.sim.borrow();
        match (self, self.packed()) {
            (_, Some(Packed::Vector(it))) => format!("vec3({}, {}, {})", it.x, it.y, it.z),
            (_, Some(Packed::Rotation(it))) => {
                format!("quat({}, {}, {}, {})", it.x, it.y, it.z, it.w)
            }
            (_, Some(Packed::Task(number))) => format!("Task({number})"),
            (_, Some(Packed::Entity(entity))) => {
                format!("Entity({})", sim.world.name(entity).as_deref().unwrap_or("despawned"))
            }
            (Self::Lua(Value::Nil) | Self::Json(Json::Null), _) => "nil".into(),
            (Self::Lua(Value::Boolean(flag)), _) => flag.to_string(),
            (Self::Lua(Value::Integer(whole)), _) => whole.to_string(),
            (Self::Lua(Value::Number(number)), _) => format!("{number:?}").to_lowercase(),
            (Self::Lua(Value::String(text)), _) => {
                let bytes = text.as_bytes();
                let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_STRING)]);
                let rest =
                    (bytes.len() > LONGEST_STRING).then(|| format!("… ({} bytes)", bytes.len()));
                format!("{shown:?}{}", rest.unwrap_or_default())
            }
            (Self::Lua(Value::Function(function)), _) => {
                let info = function.info();
                match info
                    .source
                    .as_deref()
                    .and_then(|it| it.strip_prefix('@'))
                    .zip(info.line_defined)
                {
                    Some((file, line)) => {
                        format!("{} ({file}:{line})", function_name(&sim.assets, file, line))
                    }
                    None => "a built-in function".into(),
                }
            }
            (Self::Lua(Value::Thread(_)), _) => "a coroutine".into(),
            (Self::Json(value), _) if !self.has_parts() => {
                value.to_string().replace(',', if value.is_array() { ", " } else { "," })
            }
            _ if self.has_parts() => "{…}".into(),
            _ => "{}".into(),
        }
    }

    fn write(&self, host: &Host, depth: usize, longest: usize, out: &mut String) {
        if depth == 0 || !self.has_parts() {
            return out.push_str(&self.atom(host));
        }
        let (contents, count) = self.contents(host, longest / 3);
        out.push('{');
        for (place, (name, node)) in (1..).zip(&contents) {
            out.push_str(if place == 1 { " " } else { ", " });
            if out.len() > longest {
                return out.push_str("… }");
            } else if *name != format!("[{place}]") {
                out.push_str(&format!("{name} = "));
            }
            // Another script's `self` changes for reasons of its own.
            node.write(host, if node.scope(host).is_some() { 0 } else { depth - 1 }, longest, out);
        }
        out.push_str(if count > contents.len() { ", … }" } else { " }" });
    }

    fn summary(&self, host: &Host) -> String {
        let mut text = String::new();
        self.write(host, 1, LONGEST_SUMMARY, &mut text);
        text
    }

    pub(super) fn in_full(&self, host: &Host) -> String {
        let mut text = String::new();
        self.write(host, DEEPEST, LONGEST_FINGERPRINT, &mut text);
        text
    }
}
