use riposte_assets::Assets;
use riposte_combat::{Combat, Gate, Observer};
use riposte_physics::Physics;
use riposte_world::{Entity, Events, Result, World};

/// What brains sense and act on.
#[expect(missing_docs, reason = "each is as its type says")]
pub struct AiContext<'a> {
    pub world: &'a mut World,
    pub physics: &'a mut Physics,
    pub combat: &'a mut Combat,
    pub assets: &'a Assets,
}

impl AiContext<'_> {
    pub(crate) fn with_gate<R>(
        &mut self,
        entity: Entity,
        act: impl FnOnce(&mut Gate) -> R,
    ) -> Result<R> {
        self.combat.with_gate(self.world, self.physics, self.assets, entity, act)
    }

    /// Looks at the fighters, and then sends the events that come of it. With no rules of combat,
    /// which that system reports, there is nothing to see.
    pub(crate) fn observe(&mut self, look: impl FnOnce(&mut Observer, &mut Events)) {
        let mut events = Events::default();
        if let Ok(mut observer) = self.combat.observer(self.world, self.physics, self.assets) {
            look(&mut observer, &mut events);
        }
        self.world.events.append(events);
    }
}
