use std::{any::Any, fmt::Debug, sync::Arc};

use glam::Vec3;
use hecs::Entity;

/// Something that happened to an entity.
pub trait Event: Any + Debug + Send + Sync {
    /// The name in snake case. A script on the entity receives the event in `on_<name>`.
    fn name(&self) -> &str;

    /// The fields that scripts see.
    fn fields(&self) -> Vec<(&'static str, EventValue)>;
}

/// The value of an event's field, as scripts see it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventValue {
    /// A number.
    Number(f64),
    /// A string.
    Text(String),
    /// A `Vec3`.
    Vector(Vec3),
    /// An `Entity`.
    Entity(Entity),
    /// A whole number.
    Integer(i64),
}

/// The events of one tick, in the order in which they were sent.
#[derive(Clone, Debug, Default)]
pub struct Events {
    sent: Vec<(Entity, Arc<dyn Event>)>,
}

impl Events {
    /// Records that something happened to an entity or, with `Entity::DANGLING`, to none.
    pub fn send(&mut self, to: Entity, event: impl Event) {
        self.sent.push((to, Arc::new(event)));
    }

    /// Takes over events that were gathered apart, as on another thread.
    pub fn append(&mut self, later: Self) {
        self.sent.extend(later.sent);
    }

    /// Sorts them by the entities that they are for. Each entity's keep their order.
    pub fn sort_by_key(&mut self, key: impl Fn(Entity) -> u64) {
        self.sent.sort_by_cached_key(|(to, _)| key(*to));
    }

    /// The event at a place in the order. Indexing lets a receiver send more while it reads.
    pub fn get(&self, index: usize) -> Option<(Entity, &dyn Event)> {
        self.sent.get(index).map(|(to, event)| (*to, event.as_ref()))
    }

    /// How many events have been sent.
    pub fn count(&self) -> usize {
        self.sent.len()
    }

    /// The events of one type.
    pub fn of<T: Event>(&self) -> impl Iterator<Item = (Entity, &T)> {
        self.sent
            .iter()
            .filter_map(|(to, event)| Some((*to, (event.as_ref() as &dyn Any).downcast_ref()?)))
    }

    /// Forgets the earliest events, once they have been delivered.
    pub fn forget(&mut self, count: usize) {
        self.sent.drain(..count.min(self.sent.len()));
    }

    /// Forgets all events.
    pub fn clear(&mut self) {
        self.sent.clear();
    }
}
