//! Each entity's copy of a script, kept in line with its `script` component.

use std::{
    cell::{Cell, RefCell},
    collections::{HashMap, VecDeque},
    ops::Range,
    rc::Rc,
    sync::Arc,
};

use mlua::{Function, Lua, Table, Value};
use riposte_world::{
    ChangeCursor, Component, Entity, Error, FieldKind, Result, TICKS_PER_SECOND, fail,
};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::{Host, Life, Owner, Pace, Property, from_lua, properties::Declared};
use crate::{
    caller::inheriting,
    convert::{Handle, field_to_lua},
    stored::Copier,
    vm::{Args, Reply},
};

/// Runs a Lua file on the entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Script {
    /// The file. It returns a table of callbacks.
    #[schemars(extend("extensions" = ["lua"]))]
    pub path: Arc<str>,
    /// While this is off, it gets no update and no event, and its timers stand still.
    pub enabled: bool,
    /// Values for the properties that the file declares.
    #[schemars(extend("kind" = "properties"))]
    pub properties: Arc<Map<String, Json>>,
}

impl Component for Script {
    const NAME: &str = "script";
}

impl Default for Script {
    fn default() -> Self {
        Self::new("")
    }
}

impl Script {
    /// Runs the file at a path in the project.
    pub fn new(path: &str) -> Self {
        Self { path: path.into(), enabled: true, properties: Arc::default() }
    }
}

/// A file as entities use it.
struct Class {
    /// Makes `self` fall back on what the file returned.
    metatable: Option<Table>,
    declared: Declared,
}

/// The component's properties when they were last followed, and the values that `self` got.
type Followed = (Arc<Map<String, Json>>, Vec<(String, Json)>);

#[derive(Clone)]
pub(super) struct Instance {
    pub(super) owner: Rc<Owner>,
    pub(super) entity: Entity,
    /// As the component spells it.
    path: Arc<str>,
    /// The script's `self`.
    pub(super) state: Table,
    /// None if its file is broken.
    class: RefCell<Option<Rc<Class>>>,
    properties: RefCell<Followed>,
    pub(super) has_started: Cell<bool>,
    pub(super) is_from_a_save: Cell<bool>,
}

impl Instance {
    /// Becomes as a clone of it is.
    pub(super) fn go_back_to(&self, earlier: &Self) {
        self.class.replace(earlier.class.borrow().clone());
        self.properties.replace(earlier.properties.borrow().clone());
        self.has_started.set(earlier.has_started.get());
        self.is_from_a_save.set(earlier.is_from_a_save.get());
    }

    /// Whether its file declares a field as saved.
    pub(super) fn saves(&self, name: &str) -> bool {
        self.class.borrow().as_ref().is_some_and(|class| class.declared.saved.contains_key(name))
    }

    /// Those fields, each with what it would start as: its property's value, or else its first.
    pub(super) fn saved_fields(&self, lua: &Lua) -> Result<Vec<(String, Value)>> {
        let Some(class) = self.class.borrow().clone() else { return Ok(Vec::new()) };
        let (declared, applied) = (&class.declared, &self.properties.borrow().1);
        let field = |(name, first): (&String, &Value)| {
            let property = declared.properties.iter().find(|it| it.field.name == *name);
            let initial = match property.zip(applied.iter().find(|it| it.0 == *name)) {
                Some((property, (_, value))) => field_to_lua(lua, &property.field.kind, value),
                None => Ok(first.clone()),
            };
            Ok((name.clone(), initial.map_err(from_lua)?))
        };
        declared.saved.iter().map(field).collect()
    }
}

#[derive(Clone, Default)]
pub(super) struct Instances {
    pub(super) in_order: Vec<Rc<Instance>>,
    /// Whether any of those has ended.
    has_ended_ones: bool,
    /// The places among those that are yet to be updated in this tick.
    to_update: Range<usize>,
    changes: ChangeCursor,
    /// The `self` of each of those, until that list changes.
    states: Option<Table>,
    by_entity: FxHashMap<Entity, Rc<Instance>>,
    unstarted: VecDeque<Rc<Instance>>,
    /// None for a broken file, which is reported once, however many entities use it.
    classes: HashMap<Arc<str>, Option<Rc<Class>>>,
}

impl Instances {
    pub(super) fn add_roots(&self, roots: &Table) -> mlua::Result<()> {
        for instance in self.in_order.iter().filter(|it| it.owner.life.get() != Life::Ended) {
            roots.raw_push(&instance.state)?;
            roots.raw_push(
                instance.owner.is_enabled.get() && instance.owner.life.get() == Life::Running,
            )?;
        }
        Ok(())
    }
}

impl Host {
    pub(super) fn instance(&self, entity: Entity) -> Option<Rc<Instance>> {
        self.instances.borrow().by_entity.get(&entity).cloned()
    }

    pub(super) fn is_on_an_entity(&self, file: &str) -> bool {
        self.instances.borrow().classes.contains_key(file)
    }

    /// An entity's `self`, and whose it is.
    pub(crate) fn script_of(&self, entity: Entity) -> Option<(Table, Rc<Owner>)> {
        self.instance(entity).map(|instance| (instance.state.clone(), instance.owner.clone()))
    }

    /// Follows every change to `script` components, and lets go of the scripts of entities that are gone.
    pub(crate) fn follow_all(&self) {
        for entity in self.outdated() {
            self.follow(entity);
        }
        let mut instances = self.instances.borrow_mut();
        if std::mem::take(&mut instances.has_ended_ones) {
            instances.in_order.retain(|it| it.owner.life.get() != Life::Ended);
            instances.states = None;
        }
    }

    /// The entities whose instance, or lack of one, differs from their component, oldest first.
    fn outdated(&self) -> Vec<Entity> {
        let (world, instances) = (&self.sim.borrow().world, &mut *self.instances.borrow_mut());
        let changed = world.ecs.changed_in_any_order::<&Script>(&mut instances.changes);
        let mut outdated = changed.unwrap_or_else(|| {
            let known = instances.by_entity.keys().copied();
            known.chain(&mut world.ecs.query::<Entity>().with::<&Script>()).collect()
        });
        outdated.retain(|entity| {
            match (world.ecs.get::<&Script>(*entity), instances.by_entity.get(entity)) {
                (Ok(script), Some(instance)) => {
                    script.path != instance.path
                        || script.enabled != instance.owner.is_enabled.get()
                        || !Arc::ptr_eq(&script.properties, &instance.properties.borrow().0)
                }
                (script, instance) => script.is_ok() || instance.is_some(),
            }
        });
        world.ecs.sort_by_age(&mut outdated);
        outdated
    }

    /// Follows a change to one entity's `script` component.
    pub(crate) fn follow(&self, entity: Entity) {
        let wanted =
            self.sim.borrow().world.ecs.get::<&Script>(entity).map(|it| Script::clone(&it)).ok();
        let kept = self.instance(entity).filter(|old| {
            if wanted.as_ref().is_none_or(|wanted| wanted.path != old.path) {
                old.owner.life.set(Life::Ended);
                let mut instances = self.instances.borrow_mut();
                instances.by_entity.remove(&entity);
                instances.has_ended_ones = true;
            }
            old.owner.life.get() != Life::Ended
        });
        let Some(wanted) = wanted else { return };
        match kept {
            Some(instance) => self.configure(&instance, &wanted),
            None => self.create(entity, &wanted),
        }
    }

    fn create(&self, entity: Entity, wanted: &Script) {
        let owner = Owner::new(self.spelling(&wanted.path), Some(entity), Pace::WithTheGame);
        let state =
            self.meter.unmetered(|| self.lua().create_table_from([("entity", Handle(entity))]));
        let Some(state) = self.run_as(&owner, || state.map_err(from_lua)) else { return };
        let (class, properties, has_started, is_from_a_save) = Default::default();
        let instance = Rc::new(Instance {
            owner,
            entity,
            path: wanted.path.clone(),
            state,
            class,
            properties,
            has_started,
            is_from_a_save,
        });
        let mut instances = self.instances.borrow_mut();
        instances.by_entity.insert(entity, instance.clone());
        instances.in_order.push(instance.clone());
        instances.states = None;
        drop(instances);
        self.equip(&instance);
        self.configure(&instance, wanted);
    }

    /// Gives an instance its file's functions, and the saved fields that it does not have yet.
    fn equip(&self, instance: &Instance) {
        let Some(class) = self.class(&instance.owner) else { return instance.owner.stop() };
        let old = instance.class.replace(Some(class.clone()));
        instance.owner.pace.set(class.declared.pace());
        self.run_as(&instance.owner, || {
            let is_new = |name: &String| {
                old.as_ref().is_none_or(|old| !old.declared.saved.contains_key(name))
            };
            instance.state.set_metatable(class.metatable.clone()).map_err(from_lua)?;
            let lua = self.lua();
            let mut copier = Copier::new(&lua, &self.sorted_keys);
            for (name, first) in &class.declared.saved {
                if is_new(name) && !first.is_nil() {
                    let copy = copier.copy(first, 0).map_err(from_lua)?;
                    instance.state.raw_set(name.as_str(), copy).map_err(from_lua)?;
                }
            }
            Ok(())
        });
    }

    fn class(&self, owner: &Rc<Owner>) -> Option<Rc<Class>> {
        if let Some(known) = self.instances.borrow().classes.get(&owner.file) {
            return known.clone();
        }
        let read = || {
            self.read_class(&owner.file).map(Rc::new).map_err(|error| self.fail(owner, error)).ok()
        };
        let class = (!owner.file.is_empty()).then(read).flatten();
        self.instances.borrow_mut().classes.insert(owner.file.clone(), class.clone());
        class
    }

    fn read_class(&self, file: &str) -> Result<Class> {
        let loaded = self.module(file)?;
        let Value::Table(module) = loaded.value()? else {
            fail!(
                "must return a table of callbacks: start with `local M = {{}}` and end with `return M`"
            );
        };
        self.as_owner(&loaded.owner, || {
            let declared = self.declared_by(&module)?;
            Ok(Class {
                metatable: inheriting(&self.lua(), module).map_err(from_lua)?.metatable(),
                declared,
            })
        })
    }

    pub(crate) fn properties_of(&self, file: &str) -> Result<Vec<Property>> {
        self.read_class(file)
            .map(|class| class.declared.properties)
            .map_err(|error| error.in_file(file))
    }

    fn configure(&self, instance: &Rc<Instance>, wanted: &Script) {
        instance.owner.is_enabled.set(wanted.enabled);
        if !instance.has_started.get() {
            self.instances.borrow_mut().unstarted.push_back(instance.clone());
        }
        let (_, applied) = instance.properties.replace((wanted.properties.clone(), Vec::new()));
        let Some(class) = instance.class.borrow().clone() else { return };
        match self.apply(instance, &class.declared.properties, &wanted.properties, &applied) {
            Ok(values) => instance.properties.borrow_mut().1 = values,
            Err(error) => {
                let scene = self.sim.borrow().scene_file.clone();
                self.fail(&instance.owner, error.within(&instance.owner.file).in_file(scene));
            }
        }
    }

    /// Sets each property whose value has changed, so that what the script did to the others stays.
    fn apply(
        &self,
        instance: &Instance,
        declared: &[Property],
        given: &Map<String, Json>,
        applied: &[(String, Json)],
    ) -> Result<Vec<(String, Json)>> {
        let names = || declared.iter().map(|property| property.field.name.as_str());
        if let Some(unknown) = given.keys().find(|name| names().all(|known| known != *name)) {
            fail!(
                "has no property `{unknown}`; it has [{}]",
                names().collect::<Vec<_>>().join(", ")
            );
        }
        let set = |property: &Property| {
            let (name, kind) = (&property.field.name, &property.field.kind);
            let value =
                given.get(name).map_or(Ok(property.default.clone()), |it| property.accept(it))?;
            let entry = (name.clone(), value);
            if !applied.contains(&entry) {
                let value = field_to_lua(&self.lua(), kind, &entry.1).map_err(from_lua)?;
                if let (FieldKind::Entity, Value::Nil, Some(id)) = (kind, &value, entry.1.as_str())
                {
                    fail!("property `{name}`: no entity has the id `{id}`");
                }
                instance.state.raw_set(name.as_str(), value).map_err(from_lua)?;
            }
            Ok(entry)
        };
        declared.iter().map(set).collect()
    }

    /// After an edit: follows new declarations, and lets stopped scripts go on.
    pub(super) fn refresh_instances(&self) {
        self.instances.borrow_mut().classes.clear();
        let all = self.instances.borrow().in_order.clone();
        for instance in all.iter().filter(|it| !it.owner.has_ended(&self.sim.borrow())) {
            instance.owner.revive();
            self.equip(instance);
            self.follow(instance.entity);
        }
    }

    pub(super) fn stop_copies(&self, file: &str, frees_memory: bool) {
        let mut instances = self.instances.borrow_mut();
        if let Some(class) = instances.classes.get_mut(file) {
            *class = None;
        }
        for instance in instances.in_order.iter().filter(|it| *it.owner.file == *file) {
            instance.owner.stop();
            if frees_memory {
                self.jobs.borrow_mut().cancel_all_of(&instance.owner);
                instance.state.set_metatable(None).and_then(|()| instance.state.clear()).ok();
                self.meter
                    .unmetered(|| instance.state.raw_set("entity", Handle(instance.entity)))
                    .ok();
                (*instance.class.borrow_mut(), instance.properties.borrow_mut().1) =
                    Default::default();
                instance.has_started.set(false);
            }
        }
    }

    /// A function of an instance's, which may be one that it inherits.
    pub(super) fn callback(&self, instance: &Instance, name: &str) -> Option<Function> {
        let find = || self.caller.call(&self.helper("member")?, (&instance.state, name));
        self.run_as(&instance.owner, find)?.as_function().cloned()
    }

    /// Calls `start` on new scripts, and on those that these add.
    pub(crate) fn start_new(&self) {
        let next = || self.instances.borrow_mut().unstarted.pop_front();
        while let Some(instance) = next() {
            if instance.owner.is_awake(&self.sim.borrow())
                && !instance.has_started.replace(true)
                && let Some(start) = self.callback(&instance, "start")
            {
                self.launch(
                    &instance.owner,
                    start,
                    (&instance.state, instance.is_from_a_save.get()),
                );
                // It starts over once it has been mended.
                if instance.owner.life.get() == Life::Stopped {
                    instance.has_started.set(false);
                    self.jobs.borrow_mut().cancel_all_of(&instance.owner);
                }
            }
        }
    }

    fn states(&self) -> mlua::Result<Table> {
        let Instances { in_order, states, .. } = &mut *self.instances.borrow_mut();
        let list = || {
            self.meter
                .unmetered(|| self.lua().create_sequence_from(in_order.iter().map(|it| &it.state)))
        };
        Ok(states.insert(states.clone().map_or_else(list, Ok)?).clone())
    }

    /// Makes the next script that is to be updated the running one, and gives its place from 1.
    pub(super) fn next_to_update(args: &Args) -> Result<Reply> {
        args.meter().check().map_err(Error::new)?;
        let (host, sim) = (args.host()?, args.sim()?);
        let Instances { in_order, to_update, .. } = &mut *host.instances.borrow_mut();
        let is_due = |it: &Instance| it.has_started.get() && it.owner.is_ticking(&sim);
        let place = to_update.find(|&place| is_due(&in_order[place]));
        host.current.replace(place.map(|place| in_order[place].owner.clone()));
        host.spawned.borrow_mut().clear();
        Ok(place.map_or(Reply::Nil, |place| Reply::Integer(place as i64 + 1)))
    }

    pub(crate) fn update_all(&self) {
        let count = self.instances.borrow().in_order.len();
        if count == 0 {
            return;
        }
        self.instances.borrow_mut().to_update = 0..count;
        let (Ok(states), Ok(next_script), Ok(update_all)) =
            (self.states(), self.helper("next_to_update"), self.helper("update_all"))
        else {
            return;
        };
        let seconds = f64::from(TICKS_PER_SECOND).recip();
        while let Err(error) = self.caller.call(&update_all, (&states, &next_script, seconds)) {
            let Some(owner) = self.current.take() else {
                return self.sim.borrow_mut().report([error]);
            };
            self.recover(&owner, &error);
            self.fail(&owner, error);
        }
    }

    /// Those whose state a saved game holds. One that has yet to start will do so afresh.
    pub(super) fn saved_instances(&self) -> Vec<Rc<Instance>> {
        let (mut all, sim) = (self.instances.borrow().in_order.clone(), self.sim.borrow());
        all.retain(|it| {
            (it.has_started.get() || it.is_from_a_save.get()) && !it.owner.has_ended(&sim)
        });
        all
    }

    pub(crate) fn started_scripts(&self) -> Vec<(Entity, Arc<str>)> {
        self.saved_instances().iter().map(|it| (it.entity, it.owner.file.clone())).collect()
    }
}
