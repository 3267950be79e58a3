//! Prefabs: scenes with one root, which other scenes and prefabs place and override.

use std::{borrow::Cow, sync::Arc};

use serde_json::{Map, Value};

use crate::{EntityId, Error, FieldKind, Registry, Result, Scene, SceneEntity, World, fail};

const DEEPEST_NESTING: usize = 32;

/// Reads the prefab at a path.
pub type ReadPrefab<'a> = &'a dyn Fn(&str) -> Result<Arc<Scene>>;

struct Expansion<'a> {
    registry: &'a Registry,
    read: ReadPrefab<'a>,
    /// The prefabs that are being expanded, outermost first.
    within: Vec<String>,
    members: usize,
    problems: Vec<Error>,
}

impl Scene {
    /// The one entity without a parent, which a prefab must have.
    pub fn root(&self) -> Result<&SceneEntity> {
        let roots: Vec<_> = self.entities.iter().filter(|it| it.parent.is_none()).collect();
        match roots[..] {
            [root] => Ok(root),
            _ => fail!("a prefab needs exactly one entity with no parent, not {}", roots.len()),
        }
    }

    /// The scene with each placed prefab's entities in it, and what was at fault.
    ///
    /// A prefab's root becomes the entity that places it. Each other gets the id `PLACER/ITS_ID`.
    pub fn expand(&self, registry: &Registry, read: ReadPrefab) -> (Self, Vec<Error>) {
        let mut expansion =
            Expansion { registry, read, within: Vec::new(), members: 0, problems: Vec::new() };
        expansion.problems.extend(self.unknown_fields());
        (Self::of(expansion.all(&self.entities)), expansion.problems)
    }

    /// The same, but a scene that places no prefab is not copied. Its records can be larger than its world.
    pub fn expand_if_needed(
        &self,
        registry: &Registry,
        read: ReadPrefab,
    ) -> (Cow<'_, Self>, Vec<Error>) {
        if self.entities.iter().all(|it| it.prefab.is_none()) {
            return (Cow::Borrowed(self), self.unknown_fields().collect());
        }
        let (expanded, problems) = self.expand(registry, read);
        (Cow::Owned(expanded), problems)
    }

    fn unknown_fields(&self) -> impl Iterator<Item = Error> {
        let unknown =
            |name, known| Error::new(format!("unknown field `{name}`; there are {known}"));
        let of_entities = self.entities.iter().flat_map(move |entity| {
            entity.unknown.keys().map(move |name| {
                unknown(name, "id, name, parent, tags, prefab, components, overrides")
                    .within(format_args!("entity `{}`", entity.label()))
            })
        });
        self.unknown.keys().map(move |name| unknown(name, "version, entities")).chain(of_entities)
    }
}

impl Expansion<'_> {
    fn all(&mut self, records: &[SceneEntity]) -> Vec<SceneEntity> {
        let mut flat = Vec::with_capacity(records.len());
        for record in records {
            let Some(path) =
                record.prefab.as_ref().filter(|_| self.members <= World::MOST_ENTITIES)
            else {
                flat.push(record.clone());
                continue;
            };
            match self.place(record, path) {
                Ok(members) => flat.extend(members),
                Err(error) => {
                    self.problems.push(error.within(format_args!("entity `{}`", record.label())));
                    flat.push(record.clone());
                }
            }
        }
        flat
    }

    fn place(&mut self, placer: &SceneEntity, path: &str) -> Result<Vec<SceneEntity>> {
        let prefab = (self.read)(path)?;
        let blame = |cause: String| Err(Error::new(cause).in_file(path));
        let root = prefab.root().map_err(|error| error.in_file(path))?.id.clone();
        self.members += prefab.entities.len();
        if self.within.iter().any(|outer| outer == path) {
            return blame("contains itself".into());
        } else if self.within.len() >= DEEPEST_NESTING {
            return blame(format!("prefabs are nested deeper than the limit of {DEEPEST_NESTING}"));
        } else if self.members > World::MOST_ENTITIES {
            return blame(format!("prefabs add up to over {} entities", World::MOST_ENTITIES));
        }
        self.problems.extend(prefab.unknown_fields().map(|error| error.in_file(path)));
        self.within.push(path.to_owned());
        let mut members = self.all(&prefab.entities);
        self.within.pop();

        for stale in placer.overrides.keys().filter(|id| members.iter().all(|it| it.id != **id)) {
            let cause = format!("overrides `{stale}`, which {path} does not have");
            self.problems
                .push(Error::new(cause).within(format_args!("entity `{}`", placer.label())));
        }
        let placed =
            |id: &EntityId| if *id == root { placer.id.clone() } else { placer.id.member(id) };
        for member in &mut members {
            let own_id = member.id.clone();
            member.map_references(self.registry, |id| Some(placed(id)));
            (member.id, member.parent) = (placed(&own_id), member.parent.as_ref().map(placed));
            if let Some(overrides) = placer.overrides.get(&own_id) {
                member.overlay(overrides, self.registry);
            }
            if own_id == root {
                member.overlay(&placer.components, self.registry);
                member.parent.clone_from(&placer.parent);
                member.tags.extend(placer.tags.iter().cloned());
                if !placer.name.is_empty() {
                    member.name.clone_from(&placer.name);
                }
            }
        }
        // The root comes first, so that a placed prefab starts where its placer stands in the order.
        members.sort_by_key(|member| member.id != placer.id);
        Ok(members)
    }
}

fn merge(under: &mut Value, over: &Value) {
    match (under, over) {
        (Value::Object(under), Value::Object(over)) => {
            over.iter().for_each(|(name, it)| merge(under.entry(name).or_insert(Value::Null), it))
        }
        (under, over) => under.clone_from(over),
    }
}

impl SceneEntity {
    /// Lays components over this entity's, field by field. A null takes a component off.
    pub fn overlay(&mut self, components: &Map<String, Value>, registry: &Registry) {
        for (name, over) in components {
            match (self.components.get_mut(name), over) {
                (_, Value::Null) => drop(self.components.shift_remove(name)),
                (Some(Value::Object(fields)), Value::Object(over)) => {
                    for (field, value) in over {
                        let kind =
                            registry.get(name).and_then(|it| it.field(field)).map(|it| &it.kind);
                        match (kind, fields.get_mut(field)) {
                            (
                                Ok(FieldKind::Properties | FieldKind::Materials | FieldKind::Clips),
                                Some(old),
                            ) => merge(old, value),
                            _ => drop(fields.insert(field.clone(), value.clone())),
                        }
                    }
                }
                _ => drop(self.components.insert(name.clone(), over.clone())),
            }
        }
    }

    /// Replaces each id that its components and overrides refer to. None clears the reference.
    pub fn map_references(
        &mut self,
        registry: &Registry,
        mut replace: impl FnMut(&EntityId) -> Option<EntityId>,
    ) {
        let mut visit = |value: &mut Value| {
            if let Some(id) = value.as_str() {
                *value = replace(&id.into()).map_or(Value::Null, |id| id.as_str().into());
            }
        };
        for (name, fields) in self.overrides.values_mut().chain([&mut self.components]).flatten() {
            for field in registry.find(name).iter().flat_map(|component| component.fields()) {
                match (&field.kind, fields.get_mut(&field.name)) {
                    (FieldKind::Entity, Some(value)) => visit(value),
                    (FieldKind::Properties, Some(Value::Object(all))) => {
                        all.values_mut().filter_map(|it| it.get_mut("entity")).for_each(&mut visit)
                    }
                    _ => {}
                }
            }
        }
    }
}
