//! The parts of a compiled story, by which what a player has seen is found again after an edit.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::Value;

/// Ink counts visits by path, and a choice's path is only its place among the others.
#[derive(Debug, Default)]
pub(super) struct Outline {
    /// Each path that can be counted, with the words of its choice or with nothing.
    pub(super) parts: BTreeMap<String, String>,
    /// For each knot, a digest of all but its words. The top of the story has no name.
    pub(super) shapes: HashMap<String, u64>,
    /// The names of variables and functions that are used, and all that exist.
    used: BTreeSet<String>,
    declared: BTreeSet<String>,
}

fn shape(value: &Value) -> u64 {
    let digest = |text: String| xxhash_rust::xxh3::xxh3_64(text.as_bytes());
    match value {
        Value::String(words) if words.starts_with('^') => 0,
        Value::Array(items) => digest(format!("{:?}", Vec::from_iter(items.iter().map(shape)))),
        Value::Object(fields) => fields
            .iter()
            .fold(1, |sum, (name, it)| sum.wrapping_add(digest(format!("{name}{}", shape(it))))),
        other => digest(other.to_string()),
    }
}

/// A relative path starts with a dot, and its first `^` is the container that it is in.
fn resolved(container: &[String], path: &str) -> String {
    let Some(relative) = path.strip_prefix(".^") else { return path.into() };
    let mut parts = container.to_vec();
    for part in relative.split('.').filter(|it| !it.is_empty()) {
        if part == "^" { _ = parts.pop() } else { parts.push(part.into()) }
    }
    parts.join(".")
}

fn words(items: &[Value]) -> String {
    items.iter().filter_map(|it| it.as_str()?.strip_prefix('^')).collect()
}

impl Outline {
    pub(super) fn of(story: &Value) -> Self {
        let (mut outline, root) =
            (Self::default(), story["root"].as_array().map_or(&[][..], |it| it));
        let knots = root
            .last()
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
            .map(|(name, it)| (name.clone(), shape(it)));
        outline.shapes = knots.chain(root.first().map(|top| (String::new(), shape(top)))).collect();
        for (list, items) in story["listDefs"].as_object().into_iter().flatten() {
            outline.declared.extend(
                items.as_object().into_iter().flat_map(|it| it.keys()).chain([list]).cloned(),
            );
        }
        outline.walk(root, &mut Vec::new());
        outline
    }

    fn walk(&mut self, items: &[Value], path: &mut Vec<String>) {
        self.parts.entry(path.join(".")).or_default();
        self.declared.extend(path.last().cloned());
        let (named, mut since) = (items.last().and_then(Value::as_object), 0);
        for (place, item) in items.iter().enumerate() {
            if let Some(target) = item["*"].as_str() {
                let start = named
                    .and_then(|it| it.get("s")?.as_array())
                    .map(|it| words(it))
                    .unwrap_or_default();
                let from = items[since..place]
                    .iter()
                    .rposition(|it| it == "ev")
                    .map_or(place, |it| since + it);
                self.parts.insert(resolved(path, target), start + &words(&items[from..place]));
                since = place;
            }
            let names = ["VAR=", "temp=", "VAR?", "f()"]
                .into_iter()
                .filter_map(|key| Some((key, item[key].as_str()?)));
            for (key, name) in names.filter(|it| !it.1.contains('.')) {
                let set = if key.ends_with('=') && item["re"] != true {
                    &mut self.declared
                } else {
                    &mut self.used
                };
                set.insert(name.into());
            }
        }
        let own_name = |place: usize, inner: &[Value]| {
            inner.last().and_then(|it| it["#n"].as_str()).map_or(place.to_string(), Into::into)
        };
        let listed = items
            .iter()
            .enumerate()
            .filter_map(|(place, it)| it.as_array().map(|inner| (own_name(place, inner), inner)));
        for (name, inner) in listed.chain(
            named
                .into_iter()
                .flatten()
                .filter_map(|(name, it)| Some((name.clone(), it.as_array()?))),
        ) {
            path.push(name);
            self.walk(inner, path);
            path.pop();
        }
    }

    /// A variable or a function that is used and does not exist, which the compiler lets pass.
    pub(super) fn unknown_name(&self) -> Option<&String> {
        self.used.difference(&self.declared).next()
    }

    /// The knot that a path lies in, or nothing for the top.
    pub(super) fn knot_of<'a>(&self, path: &'a str) -> &'a str {
        path.split('.').next().filter(|it| self.shapes.contains_key(*it)).unwrap_or_default()
    }

    /// In hexadecimal.
    pub(super) fn shape_of(&self, knot: &str) -> String {
        self.shapes.get(knot).map(|it| format!("{it:x}")).unwrap_or_default()
    }

    /// What a part is known by, apart from its path: its choice's words, and its knot's shape.
    pub(super) fn mark(&self, path: &str) -> Option<[String; 2]> {
        Some([
            self.parts.get(path).filter(|it| !it.is_empty())?.clone(),
            self.shape_of(self.knot_of(path)),
        ])
    }

    /// Where a part is now. A choice goes by its words or, if only words have changed, by its place.
    pub(super) fn find(&self, path: &str, mark: Option<&[String; 2]>) -> Option<String> {
        let (own, knot) = (self.parts.get(path), self.knot_of(path));
        let Some([words, shape]) = mark.filter(|it| own != Some(&it[0])) else {
            return own.map(|_| path.into());
        };
        let twins = Vec::from_iter(self.parts.iter().filter(|it| it.1 == words).map(|it| it.0));
        let moved = twins
            .iter()
            .find(|it| self.knot_of(it) == knot)
            .or(twins.first().filter(|_| twins.len() == 1 && own.is_none()));
        moved
            .map(|it| (*it).clone())
            .or(own.filter(|_| self.shape_of(knot) == *shape).map(|_| path.into()))
    }
}
