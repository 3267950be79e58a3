//! Sorts an entity's saved changes into those that the project can take, and those that it cannot.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use riposte_script::Watchdog;
use riposte_sim::Simulation;
use riposte_world::{
    Component, ComponentType, EntityId, Error, FieldKind, Result, Scene, SceneEntity, Transform,
    fail,
};
use serde_json::Value;

use super::{
    changes::{apply_fields, levels},
    format::{Fields, Record, fill},
};
use crate::{Game, Setup, check::needs_no_file};

/// The name of an entity that is being tried, and of its scene.
const ALONE: &str = "alone";

pub(super) struct Sieve<'a> {
    sim: &'a Simulation,
    watchdog: &'a Rc<Watchdog>,
    ids: &'a HashSet<EntityId>,
    former_ids: &'a HashMap<EntityId, EntityId>,
    faults: &'a [Error],
    files: HashMap<String, Result<()>>,
    /// What is wrong with an entity on its own, by the text of its components.
    trials: HashMap<String, Vec<Error>>,
}

pub(super) struct Sifted {
    /// With all the changes that it can take.
    pub(super) entity: SceneEntity,
    pub(super) left: Record,
    pub(super) unrestored: Vec<Error>,
}

/// A change in the smallest parts that stand alone. The first has its files, without which the
/// others mean nothing.
fn pieces(component: &ComponentType, change: &Fields) -> Vec<Fields> {
    let mut pieces = vec![Fields::new()];
    for (name, value) in change {
        let one = |value: Value| Fields::from_iter([(name.clone(), value)]);
        match (component.field(name).map(|field| &field.kind), value) {
            (Ok(FieldKind::File(_)), _) => pieces[0].append(&mut one(value.clone())),
            (_, Value::Object(entries)) if levels(component, name) > 0 => {
                pieces.extend(entries.clone().into_iter().map(|it| one(Value::from_iter([it]))));
            }
            _ => pieces.push(one(value.clone())),
        }
    }
    pieces
}

impl<'a> Sieve<'a> {
    pub(super) fn new(
        sim: &'a Simulation,
        watchdog: &'a Rc<Watchdog>,
        ids: &'a HashSet<EntityId>,
        former_ids: &'a HashMap<EntityId, EntityId>,
        faults: &'a [Error],
    ) -> Self {
        Self {
            sim,
            watchdog,
            ids,
            former_ids,
            faults,
            files: HashMap::new(),
            trials: HashMap::new(),
        }
    }

    fn present_id(&self, id: &EntityId) -> Option<EntityId> {
        self.ids.get(self.former_ids.get(id).unwrap_or(id)).cloned()
    }

    pub(super) fn sift(&mut self, authored: &SceneEntity, record: &Record) -> Sifted {
        let mut sifted = self.sift_with(authored, record, None);
        let label = format!("`{}`", sifted.entity.label());
        if self.faults.iter().any(|fault| fault.cause().contains(&label)) {
            // Some faults come of its being alone, and it has those as authored too.
            let known = self.try_alone(authored);
            if self.try_alone(&sifted.entity).iter().any(|fault| !known.contains(fault)) {
                sifted = self.sift_with(authored, record, Some(&known));
            }
        }
        let label = sifted.entity.label();
        for error in &mut sifted.unrestored {
            *error = error.clone().within(format_args!("entity `{label}`"));
        }
        sifted
    }

    /// Given the faults that the entity has anyway, each piece is also tried in a game.
    fn sift_with(
        &mut self,
        authored: &SceneEntity,
        record: &Record,
        known: Option<&[Error]>,
    ) -> Sifted {
        let mut sifted =
            Sifted { entity: authored.clone(), left: Record::default(), unrestored: Vec::new() };
        let entity = &mut sifted.entity;
        entity.name = record.name.clone().unwrap_or_else(|| authored.name.clone());
        entity.tags.retain(|tag| !record.removed_tags.contains(tag));
        entity.tags.extend(record.added_tags.iter().cloned());
        entity.components.retain(|name, _| !record.removed.contains(name));
        let mut record = record.clone();
        match record.parent.take() {
            None => {}
            Some(Some(parent)) if self.present_id(&parent).is_none() => {
                sifted.unrestored.push(Error::new(format!("its parent, `{parent}`, is gone")));
                sifted.left.parent = Some(Some(parent));
                // That place was within the parent.
                sifted.left.changed.extend(record.changed.remove_entry(Transform::NAME));
            }
            Some(parent) => entity.parent = parent.and_then(|id| self.present_id(&id)),
        }

        // In the registry's order, which has a model before what plays on it.
        let types = self.sim.registry.types();
        let place = |name: &str| types.iter().position(|component| component.name() == name);
        let added = record.added.iter().map(|(name, change)| (name, change, true));
        let changed = record.changed.iter().map(|(name, change)| (name, change, false));
        let mut all = Vec::from_iter(added.chain(changed));
        all.sort_by_key(|(name, ..)| place(name));
        for (name, change, is_added) in all {
            if let Err(error) = self.sift_component(&mut sifted, (name, change, is_added), known) {
                let left = if is_added { &mut sifted.left.added } else { &mut sifted.left.changed };
                left.insert(name.clone(), change.clone());
                sifted.unrestored.push(error);
            }
        }
        sifted
    }

    /// Fails if none of the change can be taken.
    fn sift_component(
        &mut self,
        sifted: &mut Sifted,
        (name, change, is_added): (&String, &Fields, bool),
        known: Option<&[Error]>,
    ) -> Result<()> {
        let component = self.sim.registry.get(name)?;
        if !is_added && name != Transform::NAME && !sifted.entity.components.contains_key(name) {
            fail!("it no longer has a `{name}`, which play has changed");
        } else if self.take(&mut sifted.entity, component, change, known).is_ok() {
            return Ok(());
        }
        let pieces = pieces(component, change);
        self.take(&mut sifted.entity, component, &pieces[0], known)?;
        for piece in &pieces[1..] {
            if let Err(error) = self.take(&mut sifted.entity, component, piece, known) {
                fill(sifted.left.changed.entry(name.clone()).or_default(), piece);
                sifted.unrestored.push(error);
            }
        }
        Ok(())
    }

    /// Changes the entity, unless that would break it.
    fn take(
        &mut self,
        entity: &mut SceneEntity,
        component: &ComponentType,
        change: &Fields,
        known: Option<&[Error]>,
    ) -> Result<()> {
        let name = component.name();
        for (field, value) in change {
            if let (FieldKind::File(_), Some(path)) =
                (&component.field(field)?.kind, value.as_str())
                && !needs_no_file(name, field, path)
            {
                self.find(path)?;
            }
        }
        let mut trial = entity.clone();
        apply_fields(component, trial.components.entry(name).or_insert(Value::Null), change);
        let mut missing = None;
        trial.map_references(&self.sim.registry, |id| {
            self.present_id(id).or_else(|| missing.replace(id.clone()))
        });
        if let Some(id) = missing {
            fail!("{name}: names the entity `{id}`, which the scene no longer has");
        }
        component.check(&trial.components[name])?;
        if let Some(known) = known
            && let Some(fault) = self.try_alone(&trial).into_iter().find(|it| !known.contains(it))
        {
            let cause = fault.to_string().replace(&format!(" (in entity `{ALONE}`)"), "");
            fail!(
                "{name}: {}",
                cause
                    .replace(&format!("entity `{ALONE}`: "), "")
                    .trim_start_matches(&format!("{ALONE}: "))
            );
        }
        *entity = trial;
        Ok(())
    }

    fn find(&mut self, path: &str) -> Result<()> {
        let file = riposte_assets::split_model_path(path).map_or(path, |(file, _)| file);
        let look = || self.sim.assets.project().find(file).map(drop);
        self.files.entry(file.into()).or_insert_with(look).clone()
    }

    /// What is wrong with a game that has only this entity.
    fn try_alone(&mut self, entity: &SceneEntity) -> Vec<Error> {
        let mut alone = SceneEntity::new(ALONE, ALONE);
        alone.components.clone_from(&entity.components);
        alone.components.shift_remove(Transform::NAME);
        alone.map_references(&self.sim.registry, |_| None);
        let key = Value::from(alone.components.clone()).to_string();
        let faults = self.trials.entry(key).or_insert_with(|| {
            let setup = Setup {
                registry: self.sim.registry.clone(),
                scene_file: ALONE.into(),
                ..Setup::default()
            };
            let (assets, watchdog) = (self.sim.assets.clone(), self.watchdog.clone());
            match Game::assemble(assets, &Scene::of(vec![alone]), setup, watchdog) {
                Ok(mut game) => game.take_errors(),
                Err(error) => vec![error],
            }
        });
        faults.clone()
    }
}
