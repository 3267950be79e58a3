use std::collections::{BTreeMap, BTreeSet};

use riposte_world::{EntityId, SceneEntity};
use serde_json::{Map, Value};

use super::{SceneContent, json_path, scene::Edit};

/// A whole field of an entity's component, with its new value.
#[derive(Clone)]
pub(crate) struct FieldChange {
    pub(crate) entity: EntityId,
    /// As in `transform.position`.
    pub(crate) field: String,
    pub(crate) value: Value,
}

/// Gathers changes to a scene, which then become one edit.
pub struct Draft<'a> {
    pub content: &'a SceneContent,
    changed: BTreeMap<usize, SceneEntity>,
    removed: BTreeSet<usize>,
    /// Each with the place of the record that it goes before.
    added: Vec<(usize, SceneEntity)>,
    /// The fields that have been given values, unless anything else has been done.
    fields: Option<Vec<FieldChange>>,
}

impl<'a> Draft<'a> {
    pub fn new(content: &'a SceneContent) -> Self {
        Self {
            content,
            changed: BTreeMap::new(),
            removed: BTreeSet::new(),
            added: Vec::new(),
            fields: Some(Vec::new()),
        }
    }

    fn at(&mut self, place: usize) -> &mut SceneEntity {
        self.changed.entry(place).or_insert_with(|| self.content.scene.entities[place].clone())
    }

    /// None for a prefab's member.
    pub fn record(&mut self, id: &EntityId) -> Option<&mut SceneEntity> {
        self.fields = None;
        Some(self.at(*self.content.places.get(id)?))
    }

    /// Sets a component, a field or a part of one or, with none, leaves it to the prefab or the default.
    pub fn set(&mut self, id: &EntityId, path: &[impl AsRef<str>], value: Option<Value>) {
        let Some((place, inner)) = self.content.owner(id) else { return };
        match (&mut self.fields, path, &value) {
            (Some(fields), [component, field], Some(value)) => fields.push(FieldChange {
                entity: id.clone(),
                field: format!("{}.{}", component.as_ref(), field.as_ref()),
                value: value.clone(),
            }),
            _ => self.fields = None,
        }
        let record = self.at(place);
        let layer = match &inner {
            Some(inner) => record.overrides.entry(inner.clone()).or_default(),
            None => &mut record.components,
        };
        set_in_layer(layer, path, value);
        record.overrides.retain(|id, layer| !layer.is_empty() || Some(id) != inner.as_ref());
    }

    /// Whether a component is named for an entity with no field at all.
    pub fn is_blank(&mut self, id: &EntityId, component: &str) -> bool {
        let Some((place, inner)) = self.content.owner(id) else { return false };
        let record = self.at(place);
        let layer = inner.map_or(Some(&record.components), |inner| record.overrides.get(&inner));
        layer.and_then(|it| it.get(component)?.as_object()).is_some_and(Map::is_empty)
    }

    /// Adds a record before another, or at the end.
    pub fn add(&mut self, record: SceneEntity, before: Option<usize>) {
        self.added.push((before.unwrap_or(self.content.places.len()), record));
    }

    /// Takes out one record, and not those below it.
    pub fn remove(&mut self, id: &EntityId) -> Option<SceneEntity> {
        let place = *self.content.places.get(id)?;
        self.removed.insert(place).then(|| self.at(place).clone())
    }

    /// Changes, in every record that stays, each parent and reference that is given a new target.
    pub fn redirect(
        &mut self,
        registry: &riposte_world::Registry,
        target: impl Fn(&EntityId) -> Option<EntityId>,
    ) {
        for (place, original) in self.content.scene.entities.iter().enumerate() {
            let mut record = self.changed.get(&place).unwrap_or(original).clone();
            record.map_references(registry, &target);
            record.parent = record.parent.as_ref().and_then(&target);
            if record != *original {
                self.changed.insert(place, record);
            }
        }
    }

    /// What it does, if that is only to give fields values.
    pub(crate) fn field_changes(&self) -> Option<&[FieldChange]> {
        self.fields
            .as_deref()
            .filter(|it| !it.is_empty() && self.added.is_empty() && self.removed.is_empty())
    }

    /// None if nothing would change.
    pub fn finish(mut self) -> Option<Edit> {
        let old = &self.content.scene.entities;
        self.changed
            .retain(|place, record| !self.removed.contains(place) && old[*place] != *record);
        self.added.sort_by_key(|(before, _)| *before);
        let removed = Vec::from_iter(self.removed);
        let insert = self.added.into_iter().enumerate().map(|(earlier, (before, record))| {
            (before + earlier - removed.partition_point(|&it| it < before), record)
        });
        (insert.len() + removed.len() + self.changed.len() > 0).then(|| Edit::Parts {
            insert: insert.collect(),
            replace: self.changed.into_values().collect(),
            remove: removed.iter().map(|&place| old[place].id.clone()).collect(),
        })
    }
}

/// A table within a component goes with its last entry.
pub fn set_in_layer(
    layer: &mut Map<String, Value>,
    path: &[impl AsRef<str>],
    value: Option<Value>,
) {
    let (mut whole, is_removal) = (Value::Object(std::mem::take(layer)), value.is_none());
    json_path::set(&mut whole, path, value);
    for above in (2..path.len()).rev().filter(|_| is_removal).map(|length| &path[..length]) {
        if json_path::get(&whole, above).and_then(Value::as_object).is_some_and(Map::is_empty) {
            json_path::set(&mut whole, above, None);
        }
    }
    if let Value::Object(fields) = whole {
        *layer = fields;
    }
}
