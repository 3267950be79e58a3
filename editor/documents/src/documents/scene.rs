//! A scene or a prefab, and its edits.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet, hash_map::Entry},
    sync::Arc,
};

use riposte_kinds::FileKind;
use riposte_world::{EntityId, Result, Scene, SceneEntity};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json, value::RawValue};

use super::{
    Content, splice,
    tiles::{TileDrafts, TileEdit, relink_key},
};
use crate::files::references::{Moved, relink_value};

pub enum Edit {
    Whole(Arc<Scene>),
    Tiles(Vec<TileEdit>),
    /// In this order. No entity is both replaced and removed, and insertions name their final places.
    Parts {
        replace: Vec<SceneEntity>,
        remove: HashSet<EntityId>,
        insert: Vec<(usize, SceneEntity)>,
    },
}

/// What edits have touched, so that the preview can follow cheaply.
#[derive(Clone, Default)]
pub struct Changes {
    pub everything: bool,
    pub hierarchy: bool,
    pub entities: BTreeSet<EntityId>,
}

#[derive(Clone)]
pub struct SceneContent {
    pub scene: Arc<Scene>,
    pub(crate) tiles: TileDrafts,
    pub(super) places: HashMap<EntityId, usize>,
    changes: std::cell::RefCell<Changes>,
    /// The entities that may differ from any text that this was read from or written to; none if all may.
    edited: Option<HashSet<EntityId>>,
    /// If the latest edit changed the hierarchy: whether there was one root before it.
    had_one_root: Option<bool>,
}

impl SceneContent {
    fn index(&mut self) {
        self.places = self.scene.entities.iter().map(|it| it.id.clone()).zip(0..).collect();
    }

    pub fn entity(&self, id: &EntityId) -> Option<&SceneEntity> {
        self.scene.entities.get(*self.places.get(id)?)
    }

    /// The place of the record that decides about an entity and, for a prefab's member, its id in that prefab.
    pub fn owner(&self, id: &EntityId) -> Option<(usize, Option<EntityId>)> {
        let member = |(placer, inner)| {
            let place = *self.places.get(&placer)?;
            self.scene.entities[place].prefab.as_ref().map(|_| (place, Some(inner)))
        };
        self.places.get(id).map(|&place| (place, None)).or_else(|| id.placers().find_map(member))
    }

    /// What this file itself says about an entity's components.
    pub fn layer(&self, id: &EntityId) -> Option<&Map<String, Value>> {
        let (place, inner) = self.owner(id)?;
        let record = &self.scene.entities[place];
        inner.map_or(Some(&record.components), |inner| record.overrides.get(&inner))
    }

    pub fn take_changes(&self) -> Changes {
        self.changes.take()
    }

    /// A scene's text as a value in which each entity that is as it is here has only its id, since whole
    /// values of a large scene would take gigabytes. `same` gathers those ids, by their entities' text.
    /// Only the id is read of one that `is_unchanged`.
    fn outline<'a>(
        &self,
        text: &'a str,
        same: &mut FxHashMap<&'a str, EntityId>,
        is_unchanged: impl Fn(&EntityId) -> bool,
    ) -> Option<Value> {
        #[derive(serde::Deserialize)]
        struct Heading {
            id: EntityId,
        }
        let mut entity = |raw: &'a RawValue| {
            let id = match same.entry(raw.get()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let Heading { id } = serde_json::from_str(raw.get()).ok()?;
                    if !is_unchanged(&id) {
                        let record: SceneEntity = serde_json::from_str(raw.get()).ok()?;
                        if self.entity(&id) != Some(&record) {
                            return serde_json::to_value(record).ok();
                        }
                    }
                    new.insert(id)
                }
            };
            Some(json!({ "id": id }))
        };
        let field = |(key, raw): (String, &'a RawValue)| match key.as_str() {
            "entities" => Some((
                key,
                serde_json::from_str::<Vec<_>>(raw.get())
                    .ok()?
                    .into_iter()
                    .map(&mut entity)
                    .collect::<Option<_>>()?,
            )),
            _ => Some((key, serde_json::from_str(raw.get()).ok()?)),
        };
        serde_json::from_str::<BTreeMap<_, _>>(text)
            .ok()?
            .into_iter()
            .map(field)
            .collect::<Option<Map<_, _>>>()
            .map(Value::from)
    }

    fn spliced_into(&self, base: &str) -> Option<String> {
        let (mut same, mut new) = (
            FxHashMap::default(),
            serde_json::to_value(self.scene.with_entities(Vec::new())).ok()?,
        );
        let is_unchanged = |id: &_| self.edited.as_ref().is_some_and(|it| !it.contains(id));
        let old = self.outline(base, &mut same, is_unchanged)?;
        let kept = HashSet::<_>::from_iter(same.values());
        let entity = |it: &SceneEntity| {
            if kept.contains(&it.id) {
                Ok(json!({ "id": it.id }))
            } else {
                serde_json::to_value(it)
            }
        };
        new["entities"] = self.scene.entities.iter().map(entity).collect::<Result<_, _>>().ok()?;
        let text = splice::rewrite(base, &old, &new);
        // A key that stands twice could come back to life.
        new["entities"] = self.scene.entities.iter().map(|it| json!({ "id": it.id })).collect();
        let mut same: FxHashMap<&str, _> = same;
        (self.outline(&text, &mut same, |_| false)? == new).then_some(text)
    }

    fn apply_parts(
        &mut self,
        mut replace: Vec<SceneEntity>,
        remove: HashSet<EntityId>,
        insert: Vec<(usize, SceneEntity)>,
    ) -> Edit {
        let is_resized = !remove.is_empty() || !insert.is_empty();
        let is_moved =
            |new: &SceneEntity| self.entity(&new.id).is_some_and(|old| old.parent != new.parent);
        self.had_one_root =
            (is_resized || replace.iter().any(is_moved)).then(|| self.scene.root().is_ok());
        let (entities, changes) =
            (&mut Arc::make_mut(&mut self.scene).entities, self.changes.get_mut());
        let inserted: HashSet<_> = insert.iter().map(|(_, it)| it.id.clone()).collect();
        changes.hierarchy |= self.had_one_root.is_some();
        let touched = replace.iter().map(|it| &it.id).chain(&remove).chain(&inserted).cloned();
        changes.entities.extend(touched.clone());
        if let Some(edited) = &mut self.edited {
            edited.extend(touched);
        }
        for record in &mut replace {
            std::mem::swap(&mut entities[self.places[&record.id]], record);
        }
        let mut removed = Vec::new();
        if is_resized {
            let mut insert = insert.into_iter().peekable();
            for (place, record) in std::mem::take(entities).into_iter().enumerate() {
                while let Some((_, new)) = insert.next_if(|(place, _)| *place <= entities.len()) {
                    entities.push(new);
                }
                if remove.contains(&record.id) {
                    removed.push((place, record))
                } else {
                    entities.push(record)
                }
            }
            entities.extend(insert.map(|(_, new)| new));
            self.index();
        }
        Edit::Parts { replace, remove: inserted, insert: removed }
    }
}

impl Content for SceneContent {
    type Edit = Edit;

    fn parse(text: &str) -> Result<Self> {
        let changes = Changes { everything: true, ..Changes::default() }.into();
        let mut content = Self {
            scene: Scene::parse(text)?.into(),
            places: HashMap::new(),
            tiles: TileDrafts::default(),
            changes,
            edited: Some(HashSet::new()),
            had_one_root: None,
        };
        content.index();
        Ok(content)
    }

    fn write(&self, base: &str) -> String {
        self.spliced_into(base).unwrap_or_else(|| self.scene.to_text())
    }

    fn apply(&mut self, edit: Edit) -> Edit {
        match edit {
            Edit::Parts { replace, remove, insert } => self.apply_parts(replace, remove, insert),
            Edit::Tiles(all) => {
                Edit::Tiles(all.into_iter().map(|it| self.tiles.apply(it)).collect())
            }
            Edit::Whole(mut scene) => {
                std::mem::swap(&mut self.scene, &mut scene);
                (self.changes.get_mut().everything, self.had_one_root, self.edited) =
                    (true, None, None);
                self.index();
                Edit::Whole(scene)
            }
        }
    }

    fn replacement(self) -> Edit {
        Edit::Whole(self.scene)
    }

    fn relink(edit: &mut Edit, _: &str, moved: Moved) {
        let mend = |record: &mut SceneEntity| {
            record.prefab = record.prefab.take().map(|path| (moved.file)(&path).unwrap_or(path));
            let layers = record.overrides.values_mut().chain([&mut record.components]);
            layers.flat_map(Map::values_mut).for_each(|fields| relink_value(fields, moved));
        };
        match edit {
            Edit::Tiles(all) => all.iter_mut().for_each(|it| relink_key(&mut it.key, moved)),
            Edit::Whole(scene) => Arc::make_mut(scene).entities.iter_mut().for_each(mend),
            Edit::Parts { replace, insert, .. } => {
                replace.iter_mut().chain(insert.iter_mut().map(|it| &mut it.1)).for_each(mend)
            }
        }
    }

    fn covers(earlier: &Edit, later: &Edit) -> bool {
        fn replaced(edit: &Edit) -> Option<Vec<&EntityId>> {
            match edit {
                Edit::Parts { replace, remove, insert }
                    if remove.is_empty() && insert.is_empty() =>
                {
                    Some(replace.iter().map(|it| &it.id).collect())
                }
                _ => None,
            }
        }
        if let (Edit::Tiles(earlier), Edit::Tiles(later)) = (earlier, later) {
            return later.iter().all(|it| earlier.iter().any(|other| other.key == it.key));
        }
        replaced(earlier).is_some_and(|ids| Some(ids) == replaced(later))
    }

    fn tiles(&self) -> Option<&TileDrafts> {
        Some(&self.tiles)
    }

    fn tiles_mut(&mut self) -> Option<&mut TileDrafts> {
        Some(&mut self.tiles)
    }

    fn tile_edit(all: Vec<TileEdit>) -> Option<Edit> {
        Some(Edit::Tiles(all))
    }

    fn check(&self, path: &str) -> Result<()> {
        if self.had_one_root == Some(true) && FileKind::of(path) == FileKind::Prefab {
            self.scene.root()?;
        }
        self.had_one_root.map_or(Ok(()), |_| self.scene.check_hierarchy())
    }
}
