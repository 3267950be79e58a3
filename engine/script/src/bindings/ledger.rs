//! Bounds what scripts have put into components, where Lua's limit on memory does not reach.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use riposte_world::{Entity, Result, fail};
use serde_json::Value as Json;

use crate::Stage;

const MOST_BYTES: usize = 256 << 20;

/// A component's name, and the place of one of its fields.
type Account = (&'static str, usize);

/// One entity's share of the total, which it gives back when it goes.
struct Ledger {
    total: Arc<AtomicUsize>,
    accounts: Vec<(Account, usize)>,
}

impl Drop for Ledger {
    fn drop(&mut self) {
        self.total.fetch_sub(self.accounts.iter().map(|(_, bytes)| bytes).sum(), Relaxed);
    }
}

/// What a field holds outside its component's own bytes. Short lists of numbers hold nothing there.
pub(super) fn bytes_of(value: &Json) -> usize {
    let inner = |item: &Json| size_of::<Json>() + bytes_of(item);
    match value {
        Json::String(text) => text.len(),
        Json::Array(items) if items.len() <= 4 && items.iter().all(Json::is_number) => 0,
        Json::Array(items) => items.iter().map(inner).sum(),
        Json::Object(fields) => fields.iter().map(|(name, item)| name.len() + inner(item)).sum(),
        _ => 0,
    }
}

/// Notes how much one of an entity's fields is about to hold.
pub(super) fn book(
    stage: &mut Stage,
    entity: Entity,
    account: Account,
    bytes: usize,
) -> Result<()> {
    if bytes > 0 && !stage.world.ecs.satisfies::<&Ledger>(entity) {
        stage.world.insert(
            entity,
            Ledger { total: stage.bytes_in_components.clone(), accounts: Vec::new() },
        );
    }
    let Ok(ledger) = stage.world.ecs.query_one_mut::<&mut Ledger>(entity) else { return Ok(()) };
    let before = ledger.accounts.iter().find(|(known, _)| *known == account).map_or(0, |it| it.1);
    let total = ledger.total.load(Relaxed) - before + bytes;
    if total > MOST_BYTES {
        fail!("scripts may put {} MiB of text into components and tags", MOST_BYTES >> 20);
    }
    ledger.total.store(total, Relaxed);
    ledger.accounts.retain(|(known, _)| *known != account);
    ledger.accounts.extend((bytes > 0).then_some((account, bytes)));
    Ok(())
}
