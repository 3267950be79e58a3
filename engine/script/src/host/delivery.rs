//! Brings events to callbacks and subscribers, and graphs' questions to scripts.

use std::{any::Any, collections::BTreeMap, rc::Rc, sync::Arc};

use mlua::{Function, Table, Value};
use riposte_ai::Outcome;
use riposte_animation::Question;
use riposte_world::{Entity, Error, Event, EventValue, fail};
use rustc_hash::FxHashMap;

use super::{Host, JobId, Owner, Work, from_lua};
use crate::{
    convert::{Handle, event_value},
    trace::{Cause, Place, calling_line},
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
    name: String,
    /// Its key among [`Delivery::tables`].
    number: u64,
    sender: Option<Place>,
}

#[derive(Clone, Default)]
pub(super) struct Delivery {
    /// How many of the world's events have been delivered.
    delivered: usize,
    /// The table that each script's event has to itself.
    tables: BTreeMap<u64, Table>,
    latest_number: u64,
    /// The functions in the graph that a script has given an entity, and whom to blame for them.
    pub(super) conditions: FxHashMap<Entity, (Vec<Function>, Rc<Owner>)>,
}

impl Event for CustomEvent {
    fn name(&self) -> &str {
        &self.name
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        Vec::new()
    }
}

impl Host {
    /// Makes an event of a table.
    pub(crate) fn custom_event(&self, name: String, fields: Table) -> CustomEvent {
        let delivery = &mut *self.delivery.borrow_mut();
        delivery.latest_number += 1;
        delivery.tables.insert(delivery.latest_number, fields);
        CustomEvent { name, number: delivery.latest_number, sender: calling_line(&self.lua()) }
    }

    pub(crate) fn forget_delivered_events(&self) {
        let (events, delivery) =
            (&mut self.sim.borrow_mut().world.events, &mut *self.delivery.borrow_mut());
        events.forget(std::mem::take(&mut delivery.delivered));
        let oldest = events.of::<CustomEvent>().next().map_or(u64::MAX, |(_, event)| event.number);
        delivery.tables.retain(|&number, _| number >= oldest);
    }

    /// Keeps the functions that conditions such as `#2` stand for in an entity's graph.
    pub(crate) fn set_conditions(
        &self,
        entity: Entity,
        functions: Vec<Function>,
        owner: Rc<Owner>,
    ) {
        let (world, conditions) =
            (&self.sim.borrow().world, &mut self.delivery.borrow_mut().conditions);
        // Only when the map would grow, so that the cost for each entity stays constant.
        if conditions.len() == conditions.capacity() {
            conditions.retain(|&entity, _| world.is_alive(entity));
            conditions.reserve(conditions.len());
        }
        conditions.insert(entity, (functions, owner));
    }

    fn inline_condition(&self, entity: Entity, name: &str) -> Option<(Function, Rc<Owner>)> {
        let index = name.strip_prefix('#')?.parse::<usize>().ok()?.checked_sub(1)?;
        let delivery = self.delivery.borrow();
        let (functions, owner) = delivery.conditions.get(&entity)?;
        Some((functions.get(index)?.clone(), owner.clone()))
    }

    fn event_table(&self, entity: Entity, event: &dyn Event) -> mlua::Result<Table> {
        let (lua, custom) = (self.lua(), (event as &dyn Any).downcast_ref::<CustomEvent>());
        let own = custom.and_then(|it| self.delivery.borrow().tables.get(&it.number).cloned());
        let table = own.map_or_else(|| lua.create_table(), Ok)?;
        for (name, value) in event.fields() {
            table.raw_set(name, event_value(&lua, value)?)?;
        }
        if entity != Entity::DANGLING {
            table.raw_set("entity", Handle(entity))?;
        }
        Ok(table)
    }

    /// Delivers events in the order in which they were sent, those that handlers send included.
    pub(crate) fn deliver_events(&self) {
        loop {
            self.start_new();
            let index = self.delivery.borrow().delivered;
            let name_and_entity =
                |(entity, event): (Entity, &dyn Event)| (Arc::from(event.name()), entity);
            let Some((name, entity)) =
                self.sim.borrow().world.events.get(index).map(name_and_entity)
            else {
                return;
            };
            self.delivery.borrow_mut().delivered += 1;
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

        let table = |(_, event)| self.meter.unmetered(|| self.event_table(entity, event));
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
        let sender = self.sender_of(index);
        let cause = |earlier| Some(Cause::event(name.clone(), sender.clone(), earlier));
        if let Some((callback, instance)) = own {
            self.recall(&named);
            self.caller.because(cause(None), || {
                self.launch(&instance.owner, callback, (&instance.state, &event))
            });
        }
        for id in subscribers {
            self.recall(&named);
            match self.runnable(id) {
                Some((owner, Work::Listener(function))) => self
                    .caller
                    .because(cause(self.cause_of(id)), || self.launch(&owner, function, &event)),
                Some((owner, Work::Routine(thread))) => {
                    self.caller.because(self.cause_of(id), || self.resume(&owner, &thread, &event))
                }
                _ => {}
            }
        }
        self.sim.borrow_mut().world.end_recalls();
    }

    fn sender_of(&self, index: usize) -> Option<Place> {
        let sim = self.sim.borrow();
        (sim.world.events.get(index)?.1 as &dyn Any).downcast_ref::<CustomEvent>()?.sender.clone()
    }

    fn entities_in(&self, event: &Table) -> Vec<Entity> {
        let values = event.pairs::<Value, Value>().flatten();
        let mut entities =
            Vec::from_iter(values.filter_map(|(_, value)| match Packed::of(&value)? {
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
        let inline = self.inline_condition(*entity, function);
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
