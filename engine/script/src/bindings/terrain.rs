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
    let mut module = api.module("terrain", "Reads the ground and the water at a position. Where there are several terrains, the one whose surface is nearest is used.")?;
    module.function(
        "height(position: Vec3): number?",
        "Returns the height (Y) of the terrain directly above or below a position. Returns nil beyond the terrain's edge, or at a hole in it.",
        |sim, Vector(at)| Ok(landscape(sim).footing(at).map(|it| it.position.y)),
    )?;
    module.function(
        "normal(position: Vec3): Vec3?",
        "Returns the direction that the terrain's surface faces, directly above or below a position.",
        |sim, Vector(at)| Ok(landscape(sim).footing(at).map(|it| Vector(it.normal()))),
    )?;
    module.function(
        "layer(position: Vec3): string?",
        "Returns the name of the `terrain_layer` that covers the ground most at a position.",
        |sim, Vector(at)| {
            Ok(landscape(sim).footing(at).and_then(|it| sim.world.name(it.layer().entity?)))
        },
    )?;
    module.function(
        "water_depth(position: Vec3): number",
        "Returns how far a position is below the surface of the water, or 0 if it is not in water.",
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
