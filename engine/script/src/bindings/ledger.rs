//! Bounds what scripts have put into components, where Lua's limit on memory does not reach.

use riposte_sim::Simulation;
use riposte_world::{Entity, FieldValue, Result, World, fail};
use serde_json::Value as Json;

const MOST_BYTES: usize = 256 << 20;

/// A component's name, and the place of one of its fields.
type Account = (&'static str, usize);

/// One entity's share of the total.
#[derive(Clone, Default)]
struct Ledger(Vec<(Account, usize)>);

/// A resource: what the ledgers add up to, or more, since entities may have gone.
#[derive(Clone, Default)]
struct Total(usize);

/// What a field holds outside its component's own bytes. Short lists of numbers hold nothing there.
pub(super) fn bytes_of(value: &FieldValue) -> usize {
    match value {
        FieldValue::Text(text) => text.len(),
        FieldValue::Other(value) => bytes_of_json(value),
        _ => 0,
    }
}

fn bytes_of_json(value: &Json) -> usize {
    let inner = |item: &Json| size_of::<Json>() + bytes_of_json(item);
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
    sim: &mut Simulation,
    entity: Entity,
    account: Account,
    bytes: usize,
) -> Result<()> {
    let World { ecs, resources, .. } = &mut sim.world;
    let booked = |ledger: &Ledger| ledger.0.iter().find(|it| it.0 == account).map(|it| it.1);
    let before = ecs.query_one_mut::<&Ledger>(entity).ok().and_then(booked).unwrap_or(0);
    if bytes == before {
        return Ok(());
    }
    let Total(total) = resources.get_or_insert_with(Total::default);
    if *total - before + bytes > MOST_BYTES {
        *total = ecs.query_mut::<&Ledger>().into_iter().flat_map(|it| &it.0).map(|it| it.1).sum();
    }
    if *total - before + bytes > MOST_BYTES {
        fail!("scripts may put {} MiB of text into components and tags", MOST_BYTES >> 20);
    }
    *total = *total - before + bytes;

    if !ecs.satisfies::<&Ledger>(entity) {
        ecs.insert_one(entity, Ledger::default()).ok();
    }
    if let Ok(Ledger(accounts)) = ecs.query_one_mut::<&mut Ledger>(entity) {
        accounts.retain(|(known, _)| *known != account);
        accounts.extend((bytes > 0).then_some((account, bytes)));
    }
    Ok(())
}
