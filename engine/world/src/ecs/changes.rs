//! Which entities' components have been written. It is a cache: forgetting it only costs time.

use std::{
    any::TypeId,
    sync::atomic::{AtomicU64, Ordering},
};

use hecs::{Entity, TypeIdMap};

/// How far a system has read a world's changes. A new one has seen nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChangeCursor {
    log: u64,
    position: u64,
}

struct Marks {
    /// Nothing is missing from this position on.
    complete_from: u64,
    entries: Vec<(u64, Entity)>,
}

pub(super) struct ChangeLog {
    /// Tells a cursor of another world, or of a copy of this one.
    id: u64,
    position: u64,
    /// Only of the types that have been asked about.
    by_type: TypeIdMap<Marks>,
}

impl Default for ChangeLog {
    fn default() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self { id, position: 0, by_type: TypeIdMap::default() }
    }
}

impl ChangeLog {
    pub(super) fn follows(&self, component: TypeId) -> bool {
        self.by_type.contains_key(&component)
    }

    #[inline]
    pub(super) fn mark(&mut self, component: TypeId, entity: Entity, entity_count: u32) {
        let Some(marks) = self.by_type.get_mut(&component) else { return };
        // A reader that is this far behind is better off looking at every entity.
        let kept = 2 * entity_count as usize + 1024;
        if marks.entries.len() > 2 * kept {
            marks.entries.drain(..marks.entries.len() - kept);
            marks.complete_from = marks.entries[0].0;
        }
        marks.entries.push((self.position, entity));
        self.position += 1;
    }

    /// Adds the marks since a cursor to a list. Returns whether those are all.
    pub(super) fn read(
        &mut self,
        component: TypeId,
        cursor: ChangeCursor,
        into: &mut Vec<Entity>,
    ) -> bool {
        let marks = self.by_type.entry(component).or_insert_with(|| {
            self.position += 1;
            Marks { complete_from: self.position, entries: Vec::new() }
        });
        if cursor.log != self.id || cursor.position < marks.complete_from {
            return false;
        }
        if marks.entries.last().is_some_and(|last| last.0 >= cursor.position) {
            let first = marks.entries.partition_point(|entry| entry.0 < cursor.position);
            into.extend(marks.entries[first..].iter().map(|entry| entry.1));
        }
        true
    }

    pub(super) fn end(&self) -> ChangeCursor {
        ChangeCursor { log: self.id, position: self.position }
    }
}
