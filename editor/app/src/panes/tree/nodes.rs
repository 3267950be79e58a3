//! Edits of a tree's JSON. A node is named by its JSON pointer.

use riposte_ai::{NODE_KINDS, NodeKind};
use riposte_documents::documents::json_path;
use serde_json::{Map, Value, json};

pub(super) const ROOT: &str = "/root";

pub(super) fn kind_of(node: &Value) -> Option<&'static NodeKind> {
    NODE_KINDS.iter().find(|it| node["type"] == it.name)
}

pub(super) fn fields_of(kind: &NodeKind) -> Map<String, Value> {
    serde_json::from_str(kind.fields).unwrap_or_default()
}

pub(super) fn blank(kind: &NodeKind) -> Value {
    let fields = fields_of(kind).into_iter().filter(|it| !it.1.is_null());
    Value::from_iter([("type".into(), json!(kind.name))].into_iter().chain(fields))
}

pub(super) fn has_room(node: &Value) -> bool {
    kind_of(node).is_some_and(|it| json_path::items(&node["children"]).count() < it.most_children)
}

pub(super) fn child(parent: &str, place: usize) -> String {
    format!("{parent}/children/{place}")
}

/// Its parent, and its place among that one's children.
pub(super) fn split(pointer: &str) -> Option<(&str, usize)> {
    let (parent, place) = pointer.rsplit_once("/children/")?;
    Some((parent, place.parse().ok()?))
}

fn children<'a>(tree: &'a mut Value, parent: &str) -> Option<&'a mut Vec<Value>> {
    tree.pointer_mut(parent)?.as_object_mut()?.entry("children").or_insert(json!([])).as_array_mut()
}

/// A place past the last child is the end. Returns where the node is.
pub(super) fn insert(tree: &mut Value, parent: &str, place: usize, node: Value) -> Option<String> {
    let children = children(tree, parent)?;
    let place = place.min(children.len());
    children.insert(place, node);
    Some(child(parent, place))
}

/// The root stays.
pub(super) fn remove(tree: &mut Value, pointer: &str) -> Option<Value> {
    let (parent, place) = split(pointer)?;
    children(tree, parent).filter(|it| place < it.len()).map(|it| it.remove(place))
}

/// Makes a node the last child of another or, if that has no room, puts it in that one's place.
/// Returns where it is then.
pub(super) fn drop_onto(tree: &mut Value, moved: &str, target: &str) -> Option<String> {
    let ((from, old_place), node) = (split(moved)?, tree.pointer(moved)?.clone());
    let (parent, place) =
        if has_room(tree.pointer(target)?) { (target, usize::MAX) } else { split(target)? };
    if format!("{parent}/").starts_with(&format!("{moved}/"))
        || !(parent == from || has_room(tree.pointer(parent)?))
    {
        return None;
    }
    remove(tree, moved)?;
    // Taking it out has moved up those after it, and the new parent may be below one of them.
    let below = parent
        .strip_prefix(&format!("{from}/children/"))
        .map(|it| it.split_at(it.find('/').unwrap_or(it.len())));
    let shifted = below.and_then(|(place, rest)| {
        Some(child(from, place.parse::<usize>().ok().filter(|it| *it > old_place)? - 1) + rest)
    });
    insert(tree, shifted.as_deref().unwrap_or(parent), place, node)
}

/// What its box says.
pub(super) fn caption(node: &Value) -> String {
    let part = |(key, value): (&String, &Value)| match (key.as_str(), value) {
        ("type" | "name" | "weight" | "children" | "script" | "spread", _)
        | (_, Value::Bool(false)) => None,
        ("direction", _) if value == "none" => None,
        ("at_least", _) => Some(format!("≥ {value}")),
        ("at_most", _) => Some(format!("≤ {value}")),
        ("seconds", _) => Some(format!("{value} s")),
        (_, Value::Bool(true)) => Some(key.clone()),
        (_, Value::String(text)) => Some(text.clone()),
        _ => Some(value.to_string()),
    };
    let (kind, name) =
        (node["type"].as_str().unwrap_or("?"), node["name"].as_str().filter(|it| !it.is_empty()));
    let parts = json_path::entries(node).filter_map(part);
    let words =
        Vec::from_iter((kind != "check").then(|| kind.replace('_', " ")).into_iter().chain(parts))
            .join(" ");
    name.map_or(words, str::to_owned)
}
