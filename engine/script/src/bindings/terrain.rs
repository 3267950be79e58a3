use std::sync::Arc;

use riposte_sim::Simulation;
use riposte_terrain::Landscape;

use crate::{
    api::Api,
    convert::{Handle, Vector},
};

fn landscape(sim: &mut Simulation) -> Arc<Landscape> {
    sim.catch_up();
    Landscape::of(&sim.world).cloned().unwrap_or_default()
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module = api.module("terrain", "The ground and the water at a place. Of several terrains, the one whose surface is nearest counts.")?;
    module.function(
        "height(position: Vec3): number?",
        "The ground's Y, above or below a place. Nil beside it, and in a hole.",
        |sim, Vector(at)| Ok(landscape(sim).footing(at).map(|it| it.position.y)),
    )?;
    module.function(
        "normal(position: Vec3): Vec3?",
        "The way that the ground faces there.",
        |sim, Vector(at)| Ok(landscape(sim).footing(at).map(|it| Vector(it.normal()))),
    )?;
    module.function(
        "layer(position: Vec3): string?",
        "The name of the `terrain_layer` of which there is most there.",
        |sim, Vector(at)| {
            Ok(landscape(sim).footing(at).and_then(|it| sim.world.name(it.layer().entity?)))
        },
    )?;
    module.function(
        "water_depth(position: Vec3): number",
        "How far under the surface of any water a place is. 0 if it is dry.",
        |sim, Vector(at)| {
            Ok(landscape(sim).water_at(at).map_or(0.0, |(_, water)| water.level - at.y))
        },
    )?;
    module.function(
        "under(entity: Entity): Entity?",
        "What an entity stands on: a `water`, a `terrain_layer`, or anything else that is solid within half a metre.",
        |sim, handle: Handle| {
            let entity = handle.alive(&sim.world)?;
            Ok(sim.ground_under(sim.world.world_transform(entity).translation.into(), Some(entity)).map(Handle))
        },
    )
}
