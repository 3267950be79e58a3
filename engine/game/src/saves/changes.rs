//! The difference between two states of an entity, field by field, and laying that over a third.

use riposte_script::Script;
use riposte_world::{Component, ComponentType, FieldKind, Registry, SceneEntity};
use serde_json::{Map, Value};

use super::format::{Fields, Record};

/// How many levels of a field's own entries are told apart. A null there takes an entry away.
pub(super) fn levels(component: &ComponentType, field: &str) -> usize {
    match component.field(field).map(|field| &field.kind) {
        Ok(FieldKind::Properties | FieldKind::Morphs | FieldKind::Shares | FieldKind::Clips) => 1,
        Ok(FieldKind::Materials) => 2,
        _ => 0,
    }
}

/// Another script has other properties, so those of the old one count for nothing.
fn starts_afresh(component: &ComponentType, change: &Fields) -> bool {
    component.name() == Script::NAME && change.contains_key("path")
}

fn difference(before: &Value, after: &Value, levels: usize) -> Value {
    let (Value::Object(before), Value::Object(after), 1..) = (before, after, levels) else {
        return after.clone();
    };
    let mut entries = Map::new();
    for (key, new) in after {
        match before.get(key) {
            Some(old) if old == new => {}
            old => {
                entries
                    .insert(key.clone(), difference(old.unwrap_or(&Value::Null), new, levels - 1));
            }
        }
    }
    let gone = before.keys().filter(|key| !after.contains_key(*key));
    entries.extend(gone.map(|key| (key.clone(), Value::Null)));
    entries.into()
}

fn merge(under: &mut Value, change: &Value, levels: usize) {
    let (Value::Object(entries), 1..) = (change, levels) else { return under.clone_from(change) };
    if !under.is_object() {
        *under = Map::new().into();
    }
    for (key, entry) in entries {
        match (under.as_object_mut(), entry) {
            (Some(under), Value::Null) => drop(under.shift_remove(key)),
            _ => merge(&mut under[key], entry, levels - 1),
        }
    }
}

fn changed_fields(component: &ComponentType, before: &Fields, after: &Fields) -> Fields {
    let mut change = Fields::new();
    for (name, new) in after {
        let before = if starts_afresh(component, &change) { component.defaults() } else { before };
        let old = before.get(name).unwrap_or(&Value::Null);
        if old != new {
            change.insert(name.clone(), difference(old, new, levels(component, name)));
        }
    }
    change
}

/// Lays changed fields over a component in its file form.
pub(super) fn apply_fields(component: &ComponentType, under: &mut Value, change: &Fields) {
    if starts_afresh(component, change) || !under.is_object() {
        *under = Map::new().into();
    }
    for (name, value) in change {
        merge(&mut under[name], value, levels(component, name));
    }
}

/// What turns one state of an entity into another. Both have every field of their components.
pub(super) fn between(before: &SceneEntity, after: &SceneEntity, registry: &Registry) -> Record {
    let missing_from = |own: &[String], other: &[String]| {
        Vec::from_iter(own.iter().filter(|tag| !other.contains(tag)).cloned())
    };
    let gone = before.components.keys().filter(|name| !after.components.contains_key(*name));
    let mut record = Record {
        name: (before.name != after.name).then(|| after.name.clone()),
        parent: (before.parent != after.parent).then(|| after.parent.clone()),
        added_tags: missing_from(&after.tags, &before.tags),
        removed_tags: missing_from(&before.tags, &after.tags),
        removed: gone.cloned().collect(),
        ..Record::default()
    };
    for (name, fields) in &after.components {
        let Some(fields) = fields.as_object() else { continue };
        let old = before.components.get(name).and_then(Value::as_object);
        let change = match registry.get(name) {
            Ok(component) => changed_fields(component, old.unwrap_or(component.defaults()), fields),
            Err(_) => fields.clone(),
        };
        if old.is_none() {
            record.added.insert(name.clone(), change);
        } else if !change.is_empty() {
            record.changed.insert(name.clone(), change);
        }
    }
    record
}
