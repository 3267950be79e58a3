//! Adding scenes to the running one, and taking them away.

use mlua::Either;
use riposte_sim::{Simulation, Subscene};
use riposte_world::{Entity, Result, Transform, fail};

use crate::{
    api::Module,
    convert::{Handle, Name, Vector},
};

type Which = Either<Handle, Name>;

fn holders(sim: &Simulation, which: Which) -> Result<Vec<Entity>> {
    match which {
        Either::Left(handle) => {
            let entity = handle.alive(&sim.world)?;
            if !sim.world.ecs.satisfies::<&Subscene>(entity) {
                fail!("that entity has no `subscene`");
            }
            Ok(vec![entity])
        }
        Either::Right(Name(path)) => {
            sim.assets.project().find(&path)?;
            Ok(Subscene::holders_of(&sim.world, &sim.assets, &path))
        }
    }
}

fn enable(sim: &mut Simulation, entity: Entity, is_on: bool) {
    if let Ok(subscene) = sim.world.ecs.query_one_mut::<&mut Subscene>(entity) {
        subscene.enabled = is_on;
    }
}

fn add(sim: &mut Simulation, (Name(path), position): (Name, Option<Vector>)) -> Result<Handle> {
    sim.check_room_for(1)?;
    let is_there = |it: &Entity| {
        position.as_ref().is_none_or(|at| at.0 == sim.world.world_transform(*it).translation.into())
    };
    let known = holders(sim, Either::Right(Name(path.clone())))?.into_iter().find(is_there);
    let holder = known.unwrap_or_else(|| {
        let new =
            sim.world.spawn(&path, Transform::at(position.map(|it| it.0).unwrap_or_default()));
        sim.world.insert(new, Subscene::new(&path));
        new
    });
    enable(sim, holder, true);
    Ok(Handle(holder))
}

pub(super) fn bind(module: &mut Module) -> mlua::Result<()> {
    module.function(
        "add_scene(path: string, position?: Vec3): Entity",
        "Adds another scene to the running one, and returns the entity whose `subscene` component holds it. The scene's entities appear a third of a second later. A scene that was added before (at the same `position`, if you give one) comes back as it was left.",
        add,
    )?;
    module.function(
        "remove_scene(scene: string|Entity)",
        "Unloads a subscene, given its path or the entity that `game.add_scene` returned. Changes made to its entities during play are remembered for when it is added again.",
        |sim, which: Which| {
            holders(sim, which)?.into_iter().for_each(|holder| enable(sim, holder, false));
            Ok(())
        },
    )?;
    module.function(
        "has_scene(scene: string|Entity): boolean",
        "Whether a subscene's entities are loaded now. Give its path, or the entity that `game.add_scene` returned.",
        |sim, which: Which| {
            let mut ids = holders(sim, which)?.into_iter().filter_map(|it| sim.world.id(it));
            Ok(ids.any(|id| sim.origins.subscenes.contains_key(&id)))
        },
    )
}
