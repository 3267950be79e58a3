//! Edits to a graph's JSON that keep all names in it true.

use riposte_animation::{condition_subject, state_paths};
use riposte_documents::documents::json_path::{self, entries, items, texts};
use serde_json::{Value, json};

pub(super) const ANY_STATE: &str = "*";

/// One state machine of a graph: a layer's own, or one within its states.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Scope {
    /// None for the base layer.
    pub(super) layer: Option<usize>,
    pub(super) states: Vec<String>,
}

impl Scope {
    pub(super) fn path(&self) -> Vec<String> {
        let layer =
            self.layer.into_iter().flat_map(|index| ["layers".to_owned(), index.to_string()]);
        layer
            .chain(self.states.iter().flat_map(|name| ["states".to_owned(), name.clone()]))
            .collect()
    }

    pub(super) fn inside(&self, state: &str) -> Self {
        Self { layer: self.layer, states: json_path::join(&self.states, &[state]) }
    }

    pub(super) fn get<'a>(&self, graph: &'a Value) -> Option<&'a Value> {
        json_path::get(graph, &self.path()).filter(|it| it.is_object())
    }

    pub(super) fn reach<'a>(&self, graph: &'a mut Value) -> &'a mut Value {
        json_path::reach(graph, &self.path())
    }

    /// This and every state within it, at any depth.
    pub(super) fn all_within(&self, graph: &Value) -> Vec<Self> {
        let inner = self
            .get(graph)
            .into_iter()
            .flat_map(|it| entries(&it["states"]))
            .filter(|(_, it)| it.is_object());
        [self.clone()]
            .into_iter()
            .chain(inner.flat_map(|(name, _)| self.inside(name).all_within(graph)))
            .collect()
    }

    /// The full path of the state that a name means here.
    pub(super) fn resolve(&self, graph: &Value, name: &str) -> Option<Vec<String>> {
        let state = |path: String| Self {
            layer: self.layer,
            states: path.split('/').map(str::to_owned).collect(),
        };
        let found =
            state_paths(&self.states.join("/"), name).map(state).find(|it| it.get(graph).is_some());
        found.map(|it| it.states)
    }

    /// Rewrites, in its layer's transitions, each name that leads to this state or through it.
    fn mend_names(&self, graph: &mut Value, new_name: Option<&str>) {
        let before = graph.clone();
        for scope in (Self { layer: self.layer, states: Vec::new() }).all_within(&before) {
            let mend = |name: String| {
                let Some(mut path) =
                    scope.resolve(&before, &name).filter(|it| it.starts_with(&self.states))
                else {
                    return Some(name);
                };
                path[self.states.len() - 1] = new_name?.into();
                Some(path[path.len() - name.split('/').count()..].join("/"))
            };
            let Some(transitions) =
                scope.reach(graph).get_mut("transitions").and_then(Value::as_array_mut)
            else {
                continue;
            };
            transitions.retain_mut(|transition| {
                ["from", "to"].into_iter().all(|end| {
                    let (old, new) = (
                        texts(&transition[end]),
                        Vec::from_iter(texts(&transition[end]).into_iter().filter_map(mend)),
                    );
                    if new != old && !new.is_empty() {
                        transition[end] = one_or_many(new.clone());
                    }
                    !new.is_empty() || old.is_empty()
                })
            });
        }
    }

    /// Returns whether the name could be used.
    pub(super) fn rename_state(&self, graph: &mut Value, old: &str, new: &str) -> bool {
        let is_free = !new.is_empty()
            && new != ANY_STATE
            && !new.contains('/')
            && self.inside(new).get(graph).is_none();
        if is_free {
            self.inside(old).mend_names(graph, Some(new));
            let machine = self.reach(graph);
            json_path::rename(&mut machine["states"], old, new);
            machine
                .get_mut("start")
                .filter(|it| *it == old)
                .into_iter()
                .for_each(|start| *start = new.into());
        }
        is_free
    }

    pub(super) fn remove_state(&self, graph: &mut Value, name: &str) {
        self.inside(name).mend_names(graph, None);
        let machine = self.reach(graph);
        json_path::set(machine, &["states", name], None);
        if machine["start"] == name {
            let first = entries(&machine["states"]).next().map(|(name, _)| name.as_str().into());
            json_path::set(machine, &["start"], first);
        }
    }

    /// Returns the name that it got.
    pub(super) fn add_state(&self, graph: &mut Value, name: &str, state: Value) -> String {
        let machine = self.reach(graph);
        let name = unused(&name.replace('/', "_"), |it| machine["states"].get(it).is_some());
        if machine.get("start").is_none() {
            let first = entries(&machine["states"]).next().map_or(&name, |it| it.0).clone();
            machine["start"] = first.into();
        }
        json_path::set(machine, &["states", &name], Some(state));
        name
    }

    pub(super) fn add_transition(&self, graph: &mut Value, from: &str, to: &str) -> usize {
        json_path::push(self.reach(graph), &["transitions"], json!({ "from": from, "to": to }))
    }
}

pub(super) fn unused(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    [wanted.to_owned()]
        .into_iter()
        .chain((2..).map(|number| format!("{wanted}_{number}")))
        .find(|it| !is_taken(it))
        .unwrap_or_default()
}

pub(super) fn one_or_many(mut texts: Vec<String>) -> Value {
    if texts.len() == 1 { texts.remove(0).into() } else { texts.into() }
}

pub(super) fn is_machine(state: &Value) -> bool {
    entries(&state["states"]).next().is_some()
}

pub(super) fn number_parameters(graph: &Value) -> Vec<String> {
    entries(&graph["parameters"])
        .filter(|(_, it)| it.is_number())
        .map(|(name, _)| name.clone())
        .collect()
}

pub(super) fn rename_parameter(graph: &mut Value, old: &str, new: &str) {
    let layers = [None].into_iter().chain((0..items(&graph["layers"]).count()).map(Some));
    let scopes: Vec<_> =
        layers.flat_map(|layer| Scope { layer, states: Vec::new() }.all_within(graph)).collect();
    let mend = |condition: &String| {
        let (subject, mut mended) = (condition_subject(condition), condition.clone());
        if condition[subject.clone()] == *old {
            mended.replace_range(subject, new);
        }
        mended
    };
    for state in scopes.iter().map(Scope::path) {
        for field in [&["speed_parameter"][..], &["blend", "x"], &["blend", "y"]]
            .map(|field| json_path::join(&state, field))
        {
            if json_path::get(graph, &field).is_some_and(|it| it == old) {
                json_path::set(graph, &field, Some(new.into()));
            }
        }
        for transition in json_path::reach(graph, &state)
            .get_mut("transitions")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
        {
            let conditions = texts(&transition["when"]);
            Some(Vec::from_iter(conditions.iter().map(mend)))
                .filter(|it| *it != conditions)
                .into_iter()
                .for_each(|it| transition["when"] = one_or_many(it));
        }
    }
    json_path::rename(&mut graph["parameters"], old, new);
}
