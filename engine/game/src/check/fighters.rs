//! What would keep a fighter's parts from ever doing anything.

use riposte_ai::Phases;
use riposte_animation::Playback;
use riposte_combat::{Balance, Fighter, Hurtbox, Launcher, Projectile};
use riposte_sim::Simulation;
use riposte_world::{Component, Entity, Result, Scene, SceneEntity, fail};

fn check_launcher(sim: &Simulation, entity: Entity, launcher: &Launcher) -> Result<()> {
    // A prefab that is missing or broken is reported as that.
    let (copy, _) = sim.expand(&Scene::of(vec![SceneEntity::placing("copy", &launcher.prefab)]));
    let is_readable = sim.assets.required::<Scene>(&launcher.prefab).is_ok();
    if is_readable
        && copy.entities.first().is_some_and(|it| !it.components.contains_key(Projectile::NAME))
    {
        fail!("launcher.prefab: the root of {} has no `projectile` component", launcher.prefab);
    }
    let fighter = sim.world.lineage(entity).find(|&it| sim.world.ecs.satisfies::<&Fighter>(it));
    let playback = fighter.and_then(|it| sim.world.ecs.get::<&Playback>(it).ok());
    if playback.is_some_and(|it| it.has_graph() && !it.has_marker(&launcher.marker)) {
        fail!("launcher.marker: no clip of its fighter's graph has a marker `{}`", launcher.marker);
    }
    Ok(())
}

pub(super) fn check(sim: &Simulation, entity: Entity) -> Result<()> {
    let ecs = &sim.world.ecs;
    if let Ok(launcher) = ecs.get::<&Launcher>(entity) {
        check_launcher(sim, entity, &launcher)?;
    }
    if let (Ok(phases), Ok(balance)) = (ecs.get::<&Phases>(entity), Balance::of(&sim.assets))
        && !phases.reaction.is_empty()
    {
        balance
            .check_reaction(&phases.reaction)
            .map_err(|error| error.within("phases.reaction"))?;
    }
    if ecs.get::<&Fighter>(entity).is_ok_and(|fighter| !fighter.capsule_takes_blows) {
        let mut whole = vec![entity];
        sim.world.add_descendants(&mut whole);
        if !whole.iter().any(|&part| ecs.satisfies::<&Hurtbox>(part)) {
            fail!(
                "fighter.capsule_takes_blows: is off, and there is no `hurtbox`, so nothing can hit it"
            );
        }
    }
    Ok(())
}
