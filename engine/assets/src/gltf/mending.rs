//! Brings a document's JSON into the form that the `gltf` crate reads rightly.
//!
//! The crate refuses some files that the specification allows, and more that exporters write. It also
//! cuts indices to 32 bits, which would turn a bad one into a good one.

use serde_json::{Map, Value, json};

use super::MISSING;

/// The members that hold indices or codes, or lists of them.
const CUT_TO_32_BITS: [&str; 25] = [
    "buffer",
    "bufferView",
    "camera",
    "children",
    "componentType",
    "index",
    "indices",
    "input",
    "inverseBindMatrices",
    "joints",
    "light",
    "magFilter",
    "material",
    "mesh",
    "minFilter",
    "mode",
    "node",
    "nodes",
    "output",
    "sampler",
    "scene",
    "skin",
    "source",
    "wrapS",
    "wrapT",
];

pub(super) fn mend(document: &mut Value) {
    mend_numbers(document, false);
    // A member that is null here is one that nothing reads, so it may hold anything.
    for (path, members) in [
        ("asset", json!({ "copyright": null, "generator": null, "minVersion": null })),
        ("scenes/*", json!({ "nodes": [] })),
        ("animations/*", json!({ "channels": [], "samplers": [] })),
        ("animations/*/channels/*", json!({ "sampler": MISSING, "target": {} })),
        ("animations/*/channels/*/target", json!({ "node": MISSING, "path": "" })),
        ("animations/*/samplers/*", json!({ "input": MISSING, "output": MISSING })),
        ("meshes/*", json!({ "primitives": [], "name": null })),
        ("meshes/*/primitives/*", json!({ "attributes": {} })),
        ("skins/*", json!({ "joints": [], "skeleton": null, "name": null })),
        ("cameras/*", json!({ "type": "" })),
        ("cameras/*/perspective", json!({ "yfov": 0, "znear": 0, "aspectRatio": null })),
        ("cameras/*/orthographic", json!({ "xmag": 0, "ymag": 0, "znear": 0, "zfar": f64::MAX })),
        ("accessors/*", json!({ "count": 0, "componentType": 0, "type": "", "name": null })),
        ("accessors/*/sparse", json!({ "count": 0 })),
        ("textures/*", json!({ "source": MISSING })),
        ("bufferViews/*", json!({ "buffer": MISSING, "byteLength": 0, "target": null })),
        ("images/*", json!({ "mimeType": null, "name": null })),
        ("extensions/KHR_lights_punctual", json!({ "lights": [] })),
        ("extensions/KHR_lights_punctual/lights/*", json!({ "type": "" })),
    ] {
        let steps = Vec::from_iter(path.split_terminator('/'));
        for_each_object(document, &steps, &|object| {
            for (name, usual) in members.as_object().into_iter().flatten() {
                if usual.is_null() {
                    object.swap_remove(name);
                } else if object.get(name).is_none_or(Value::is_null) {
                    object.insert(name.clone(), usual.clone());
                }
            }
        });
    }
}

/// glTF lets an integer be written as `3.0` or `3e0`.
fn mend_numbers(value: &mut Value, is_index: bool) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| mend_numbers(item, is_index)),
        Value::Object(members) => {
            for (name, member) in members {
                // The names of attributes are in capitals, and each holds an index.
                let is_attribute = name.starts_with(|first: char| first.is_ascii_uppercase());
                mend_numbers(member, is_attribute || CUT_TO_32_BITS.contains(&name.as_str()));
            }
        }
        _ => match value.as_f64() {
            Some(number) if is_index && number >= MISSING as f64 => *value = (MISSING - 1).into(),
            Some(number) if f64::from(number as u32).to_bits() == number.to_bits() => {
                *value = (number as u32).into();
            }
            _ => {}
        },
    }
}

/// A step of `*` stands for each item of a list.
fn for_each_object(value: &mut Value, steps: &[&str], visit: &dyn Fn(&mut Map<String, Value>)) {
    match (steps, value) {
        ([], Value::Object(object)) => visit(object),
        (["*", rest @ ..], Value::Array(items)) => {
            items.iter_mut().for_each(|item| for_each_object(item, rest, visit));
        }
        ([name, rest @ ..], Value::Object(object)) => {
            if let Some(member) = object.get_mut(*name) {
                for_each_object(member, rest, visit);
            }
        }
        _ => {}
    }
}
