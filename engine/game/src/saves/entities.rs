//! Spawns a planned load's entities, and gives them what play had changed in their components.

use std::collections::BTreeMap;

use riposte_sim::Simulation;
use riposte_world::{
    Component, Entity, EntityId, Error, FieldKind, Origins, PrefabCopy, SceneEntity, Transform,
    World,
};

use super::{format::Record, plan::Plan};

/// What has come of the records.
#[derive(Default)]
pub(super) struct Placed<'a> {
    /// The entities that have records, oldest first.
    pub(super) entities: Vec<(Entity, &'a Record)>,
    /// Those that a patch has moved from where they lay at rest, sorted.
    pub(super) moved: Vec<Entity>,
    /// Those that a patch has put below something that play had despawned.
    pub(super) absent: BTreeMap<EntityId, Record>,
}

fn spawn_as_authored(sim: &mut Simulation, plan: &Plan, is_load: bool) -> Vec<Error> {
    let Simulation { world, registry, origins, .. } = sim;
    let problems = plan.scene.spawn(world, registry);
    let capture = |records: &[SceneEntity]| Origins::capture(records, world, registry);
    for (holder, members) in &plan.subscenes {
        origins.subscenes.insert(holder.clone(), capture(&plan.scene.entities[members.clone()]));
    }
    if is_load {
        origins.scene =
            (!plan.save.is_whole).then(|| capture(&plan.scene.entities[..plan.own_count]));
    }
    for (spawn, members) in &plan.copies {
        if let Some(prefab) = spawn.prefab.clone() {
            let members = capture(&plan.scene.entities[members.clone()]);
            origins.add_copy(
                PrefabCopy { prefab, placement: spawn.placement.clone(), members },
                world,
            );
        }
    }
    if is_load {
        world.set_former_ids(plan.former_ids.clone());
        world.count_on_from(plan.save.spawn_count);
    }
    problems
}

fn apply_changes(
    Simulation { world, registry, .. }: &mut Simulation,
    changed: &[SceneEntity],
) -> Vec<Error> {
    let (mut problems, mut adopted) = (Vec::new(), Vec::new());
    for record in changed {
        let Some(entity) = world.entity(&record.id) else { continue };
        problems.extend(record.apply(world, entity, registry));
        let parent = record.parent.as_ref().and_then(|id| world.entity(id));
        if parent != world.parent(entity) {
            // All leave first, since play may have turned a parent into its child's child.
            world.set_parent(entity, None).ok();
            adopted.push((entity, parent));
        }
    }
    for (entity, parent) in adopted {
        problems
            .extend(world.set_parent(entity, parent).map_err(|it| world.blame(entity, it)).err());
    }
    problems
}

/// From the space that a save has an entity's transform in to the present one, if a patch has given it another parent.
pub(super) fn change_of_space(
    world: &World,
    entity: Entity,
    record: &Record,
) -> Option<impl Fn(Transform) -> Transform + use<>> {
    let space = record.space.as_ref()?;
    let change = world.parent_space(entity).inverse() * space.transform.to_matrix();
    let is_regrouped =
        space.parent.as_ref().map(|id| world.entity(id)) != world.parent(entity).map(Some);
    (is_regrouped && change.is_finite() && change.translation.length() <= 1e7)
        .then_some(move |local: Transform| Transform::from_matrix(&(change * local.to_matrix())))
}

/// Fits a saved place to a scene in which the entity was authored at `authored`. Returns whether a
/// patch has moved it.
fn follow_patch(world: &mut World, entity: Entity, record: &Record, authored: Transform) -> bool {
    let mut transform = world.transform(entity);
    if let Some((convert, changed)) =
        change_of_space(world, entity, record).zip(record.changed.get(Transform::NAME))
    {
        let converted = convert(transform);
        for field in changed.keys() {
            match field.as_str() {
                "position" => transform.position = converted.position,
                "rotation" => transform.rotation = converted.rotation,
                _ => transform.scale = converted.scale,
            }
        }
    }
    let is_moved = record.settled.position.is_some_and(|was| was != authored.position);
    let is_turned = record.settled.rotation.is_some_and(|was| was != authored.rotation);
    if is_moved {
        transform.position = authored.position;
    }
    if is_turned {
        transform.rotation = authored.rotation;
    }
    world.insert(entity, transform);
    is_moved || is_turned
}

fn clear_references_to_the_despawned(
    Simulation { world, registry, .. }: &mut Simulation,
    among: &[SceneEntity],
) {
    let can_refer = |kind: &FieldKind| matches!(kind, FieldKind::Entity | FieldKind::Properties);
    let types =
        registry.types().iter().filter(|it| it.fields().iter().any(|it| can_refer(&it.kind)));
    let types = Vec::from_iter(types);
    for entity in Vec::from_iter(among.iter().filter_map(|it| world.entity(&it.id))) {
        for component in &types {
            let Some(fields) = component.read(world, entity) else { continue };
            let (mut record, mut is_dangling) = (SceneEntity::placing("", ""), false);
            record.components.insert(component.name().into(), fields.into());
            record.map_references(registry, |id| {
                is_dangling |= world.entity(id).is_none();
                world.entity(id).map(|_| id.clone())
            });
            if is_dangling {
                component.replace(world, entity, &record.components[component.name()]).ok();
            }
        }
    }
}

/// For a load, the world must be empty. Otherwise the plan is a subscene's. What goes wrong is reported.
pub(super) fn place<'a>(sim: &mut Simulation, plan: &'a Plan, is_load: bool) -> Placed<'a> {
    let (mut problems, mut placed) = (spawn_as_authored(sim, plan, is_load), Placed::default());
    let mut recorded = Vec::new();
    for SceneEntity { id, .. } in &plan.scene.entities {
        if let Some((entity, record)) = sim.world.entity(id).zip(plan.save.entities.get(id)) {
            recorded.push((entity, record, sim.world.transform(entity)));
        }
    }
    problems.extend(apply_changes(sim, &plan.changed));
    for &(entity, record, authored) in &recorded {
        if follow_patch(&mut sim.world, entity, record, authored) {
            placed.moved.push(entity);
        }
    }
    placed.moved.sort_unstable();
    for (entity, ..) in recorded.iter().filter(|(_, record, _)| record.despawned) {
        sim.world.despawn(*entity);
    }
    for SceneEntity { id, .. } in &plan.scene.entities {
        match (sim.world.entity(id), plan.save.entities.get(id)) {
            (Some(entity), record) => placed.entities.extend(record.map(|record| (entity, record))),
            (None, Some(Record { despawned: true, .. })) => {}
            (None, record) => {
                drop(placed.absent.insert(id.clone(), record.cloned().unwrap_or_default()))
            }
        }
    }
    if is_load || !plan.save.entities.is_empty() {
        clear_references_to_the_despawned(sim, &plan.scene.entities);
    }
    sim.report(problems);
    placed
}
