//! Reads and writes JSON by lists of keys, whatever shape a person has given it.

use serde_json::{Map, Value};

pub fn join(path: &[impl AsRef<str>], more: &[&str]) -> Vec<String> {
    path.iter().map(AsRef::as_ref).chain(more.iter().copied()).map(str::to_owned).collect()
}

pub fn get<'a>(value: &'a Value, path: &[impl AsRef<str>]) -> Option<&'a Value> {
    path.iter().map(AsRef::as_ref).try_fold(value, |value, key| match value {
        Value::Array(items) => items.get(key.parse::<usize>().ok()?),
        other => other.get(key),
    })
}

pub fn get_in<'a>(fields: &'a Map<String, Value>, path: &[impl AsRef<str>]) -> Option<&'a Value> {
    get(fields.get(path.first()?.as_ref())?, &path[1..])
}

/// The place of a value. Whatever is missing on the way is made.
pub fn reach<'a>(value: &'a mut Value, path: &[impl AsRef<str>]) -> &'a mut Value {
    path.iter().map(AsRef::as_ref).fold(value, |value, key| {
        if let Some(index) = key.parse().ok().filter(|index| value.get::<usize>(*index).is_some()) {
            return &mut value[index];
        } else if !value.is_object() {
            *value = Map::new().into();
        }
        &mut value[key]
    })
}

/// Sets a value or, with none, takes it out.
pub fn set(value: &mut Value, path: &[impl AsRef<str>], new: Option<Value>) {
    match (new, path.split_last()) {
        (Some(new), _) => *reach(value, path) = new,
        (None, Some((key, above))) if get(value, path).is_some() => match reach(value, above) {
            Value::Array(items) => drop(key.as_ref().parse().map(|index| items.remove(index))),
            other => drop(other.as_object_mut().map(|it| it.shift_remove(key.as_ref()))),
        },
        _ => {}
    }
}

/// Adds to a list, making it if need be, and returns the item's index.
pub fn push(value: &mut Value, path: &[impl AsRef<str>], item: Value) -> usize {
    let list = reach(value, path);
    let mut items = list.as_array_mut().map(std::mem::take).unwrap_or_default();
    let index = items.len();
    items.push(item);
    *list = items.into();
    index
}

/// Gives a field another name, in the same place.
pub fn rename(object: &mut Value, old: &str, new: &str) {
    if let Value::Object(fields) = object {
        let renamed = |(key, it): (String, Value)| (if key == old { new.into() } else { key }, it);
        *fields = std::mem::take(fields).into_iter().map(renamed).collect();
    }
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// A string, or a list of them.
pub fn texts(value: &Value) -> Vec<String> {
    [value].into_iter().chain(items(value)).filter_map(Value::as_str).map(str::to_owned).collect()
}
