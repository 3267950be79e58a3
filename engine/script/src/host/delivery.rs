//! Brings events to callbacks and subscribers, and graphs' questions to scripts.

use std::{any::Any, sync::Arc};

use mlua::{Lua, RegistryKey, Table, Value};
use riposte_ai::Outcome;
use riposte_animation::Question;
use riposte_world::{Entity, Error, Event, EventValue, fail};

use super::{Host, JobId, Work, from_lua};
use crate::{
    bindings::inline_condition,
    convert::{Handle, event_value},
    vm::Packed,
};

/// What a job can wait for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    /// Events with a name, on one entity or anywhere.
    Event(Arc<str>, Option<Entity>),
    End(JobId),
}

/// An event that a script sent.
#[derive(Debug)]
pub(crate) struct CustomEvent {
    pub(crate) name: String,
    /// A table that the event has to itself.
    pub(crate) fields: RegistryKey,
}

impl Event for CustomEvent {
    fn name(&self) -> &str {
        &self.name
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        Vec::new()
    }
}

fn event_table(lua: &Lua, entity: Entity, event: &dyn Event) -> mlua::Result<Table> {
    let table = match (event as &dyn Any).downcast_ref::<CustomEvent>() {
        Some(custom) => lua.registry_value(&custom.fields)?,
        None => lua.create_table()?,
    };
    for (name, value) in event.fields() {
        table.raw_set(name, event_value(lua, value)?)?;
    }
    if entity != Entity::DANGLING {
        table.raw_set("entity", Handle(entity))?;
    }
    Ok(table)
}

impl Host {
    /// Delivers events in the order in which they were sent, those that handlers send included.
    pub(crate) fn deliver_events(&self) {
        loop {
            self.start_new();
            let index = self.delivered.get();
            let name_and_entity =
                |(entity, event): (Entity, &dyn Event)| (Arc::from(event.name()), entity);
            let Some((name, entity)) =
                self.sim.borrow().world.events.get(index).map(name_and_entity)
            else {
                return;
            };
            self.delivered.set(index + 1);
            self.deliver(index, name, entity);
        }
    }

    /// The entity's own script comes first, and then subscribers, oldest first.
    fn deliver(&self, index: usize, name: Arc<str>, entity: Entity) {
        let instance = self
            .instance(entity)
            .filter(|it| it.has_started.get() && it.owner.is_awake(&self.sim.borrow()));
        let own = instance.and_then(|it| Some((self.callback(&it, &format!("on_{name}"))?, it)));
        let jobs = self.jobs.borrow();
        let topics = [Some(entity), None].map(|entity| Topic::Event(name.clone(), entity));
        let mut subscribers: Vec<_> =
            topics.into_iter().flat_map(|topic| jobs.subscribed_to(topic)).collect();
        subscribers.sort_unstable();
        drop(jobs);
        let witness = self.witness.borrow().clone();
        if own.is_none() && subscribers.is_empty() && witness.is_none() {
            return;
        }

        let table = |(_, event)| self.meter.unmetered(|| event_table(&self.lua(), entity, event));
        let event = self.sim.borrow().world.events.get(index).map(table).transpose();
        let event = match event.map_err(from_lua) {
            Ok(Some(event)) => event,
            Ok(None) => return,
            Err(error) => return self.sim.borrow_mut().report([error]),
        };
        if let Some(witness) = witness {
            self.meter.unmetered(|| self.caller.call(&witness, (&*name, &event))).ok();
        }
        // An earlier handler may change the table, or despawn what it names.
        let named = self.entities_in(&event);
        if let Some((callback, instance)) = own {
            self.recall(&named);
            self.launch(&instance.owner, callback, (&instance.state, &event));
        }
        for id in subscribers {
            self.recall(&named);
            match self.runnable(id) {
                Some((owner, Work::Listener(function))) => self.launch(&owner, function, &event),
                Some((owner, Work::Routine(thread))) => self.resume(&owner, &thread, &event),
                _ => {}
            }
        }
        self.sim.borrow_mut().world.end_recalls();
    }

    fn entities_in(&self, event: &Table) -> Vec<Entity> {
        let lua = self.lua();
        let values = event.pairs::<Value, Value>().flatten();
        let mut entities =
            Vec::from_iter(values.filter_map(|(_, value)| match Packed::of(&value, &lua)? {
                Packed::Entity(entity) => Some(entity),
                _ => None,
            }));
        // Lua's own order differs between runs.
        entities.sort_unstable();
        entities
    }

    /// Lets a handler use what its event names, though that has been despawned since it was sent.
    fn recall(&self, entities: &[Entity]) {
        let world = &mut self.sim.borrow_mut().world;
        for &entity in entities {
            world.recall(entity);
        }
    }

    /// A leaf whose file has failed goes on failing, until a script has been edited.
    pub(crate) fn run_leaf(
        &self,
        file: &str,
        function: &str,
        entity: Entity,
        is_new: bool,
    ) -> Outcome {
        let loaded =
            self.module(file).map_err(|error| self.sim.borrow_mut().report_once(entity, error));
        let Some(loaded) = loaded.ok().filter(|it| it.owner.is_awake(&self.sim.borrow())) else {
            return Outcome::Failure;
        };
        let call = || {
            let found =
                loaded.value()?.as_table().and_then(|it| it.raw_get::<Value>(function).ok());
            let Some(Value::Function(leaf)) = found else {
                fail!(
                    "a tree calls `{function}`, which is no function of the table that this file returns"
                )
            };
            match self.caller.call(&leaf, (Handle(entity), is_new))? {
                Value::Nil | Value::Boolean(false) => Ok(Outcome::Failure),
                Value::Boolean(true) => Ok(Outcome::Success),
                Value::String(text) if text == "running" => Ok(Outcome::Running),
                _ => fail!("`{function}` must return true, false, nil or \"running\""),
            }
        };
        self.run_as(&loaded.owner, call).unwrap_or(Outcome::Failure)
    }

    /// A script that cannot answer has no say.
    pub(crate) fn ask(&self, Question { entity, function, .. }: &Question) -> Option<bool> {
        let truthy = |value: Value| !matches!(value, Value::Nil | Value::Boolean(false));
        let missing = || {
            Error::new(format!("its graph asks for `{function}()`, which its script does not have"))
        };
        let inline = inline_condition(&self.lua(), &self.sim.borrow(), *entity, function);
        let instance = self.instance(*entity);
        let (owner, condition) = match (inline, &instance) {
            (Some((condition, author)), _) => {
                (instance.as_ref().map_or(author, |it| it.owner.clone()), Some(condition))
            }
            (None, Some(instance)) => (instance.owner.clone(), None),
            (None, None) => {
                self.sim.borrow_mut().report_once(*entity, missing());
                return None;
            }
        };
        if !owner.is_awake(&self.sim.borrow()) {
            return None;
        }
        let condition = condition.or_else(|| self.callback(instance.as_ref()?, function));
        let state = instance.as_ref().map(|instance| &instance.state);
        self.run_as(&owner, || self.caller.call(&condition.ok_or_else(missing)?, state)).map(truthy)
    }
}
