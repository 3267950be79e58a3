//! What scripts, the editor and training read of a brain, and tell it.

use std::sync::Arc;

use glam::Vec3;
use riposte_combat::Percept;
use riposte_navigation::{Navigation, Paths};
use riposte_world::{Entity, Error, Result, fail};

use crate::{
    Ai, AiContext, Command, Interface, Mask, Note, Outcome, brain::Thinker, mind::Mind,
    readings::Key,
};

const MOST_NOTES: usize = 1000;

impl Ai {
    fn mind(&self, entity: Entity) -> Result<&Mind> {
        self.minds.get(&entity).ok_or_else(|| Error::new("has no `brain` component"))
    }

    fn mind_mut(&mut self, entity: Entity) -> Result<&mut Mind> {
        self.minds.get_mut(&entity).ok_or_else(|| Error::new("has no `brain` component"))
    }

    /// Whether an entity's `brain` has been taken up.
    pub fn knows(&self, entity: Entity) -> bool {
        self.minds.contains_key(&entity)
    }

    /// A brain's target, and where it last saw that.
    pub fn target(&self, entity: Entity) -> Option<(Entity, Vec3)> {
        let senses = &self.minds.get(&entity)?.senses;
        senses.target.zip(senses.view.target.map(|it| it.position))
    }

    /// How sure a brain is of a foe, from 0 to 1, and the place that it has yet to look into.
    pub fn suspicion(&self, entity: Entity) -> Result<(f32, Option<Vec3>)> {
        self.mind(entity).map(|mind| (mind.senses.suspects(), mind.senses.suspicion.lead))
    }

    /// Tells a brain where a fighter is or, with none, makes it forget its target.
    pub fn alert(
        &mut self,
        context: &mut AiContext,
        entity: Entity,
        target: Option<Entity>,
    ) -> Result<()> {
        let senses = &mut self.mind_mut(entity)?.senses;
        match target {
            Some(target) => context
                .observe(|observer, events| senses.alert(entity, target, &observer.view, events)),
            None => senses.set_target(entity, None, &mut context.world.events),
        }
        Ok(())
    }

    /// One of the [`READINGS`](crate::READINGS), or else an entry of the blackboard.
    pub fn get(&self, entity: Entity, name: &str) -> Result<Option<Note>> {
        let mind = self.mind(entity)?;
        Ok(Key::reading(name)
            .map(|it| Note::Number(mind.read(&it).into()))
            .or_else(|| mind.blackboard.get(name).cloned()))
    }

    /// Writes or erases an entry of a blackboard.
    pub fn set(&mut self, entity: Entity, name: &str, note: Option<Note>) -> Result<()> {
        let blackboard = &mut self.mind_mut(entity)?.blackboard;
        match note {
            _ if Key::reading(name).is_some() => {
                fail!("`{name}` is a reading, which cannot be set")
            }
            Some(_) if blackboard.len() >= MOST_NOTES && !blackboard.contains_key(name) => {
                fail!("a blackboard is limited to {MOST_NOTES} entries")
            }
            Some(note) => blackboard.insert(name.into(), note),
            None => blackboard.remove(name),
        };
        Ok(())
    }

    /// The entries of a blackboard, by name.
    pub fn blackboard(&self, entity: Entity) -> impl Iterator<Item = (&String, &Note)> {
        self.minds.get(&entity).into_iter().flat_map(|it| &it.blackboard)
    }

    /// The file, the JSON pointer, the name and the outcome of each node that a tree has just ticked.
    pub fn trace(&self, entity: Entity) -> Vec<(&str, &str, &str, Outcome)> {
        match self.mind(entity).ok() {
            Some(Mind { thinker: Some(Thinker::Tree(tree)), run, .. }) => run.trace(tree),
            _ => Vec::new(),
        }
    }

    /// The corners that a brain has yet to walk by.
    pub fn route(&self, entity: Entity) -> impl Iterator<Item = Vec3> {
        self.minds.get(&entity).into_iter().flat_map(|it| it.walker.corners())
    }

    /// The scene's navmesh for its own size of walker, if it has one.
    pub fn paths(&self) -> Option<&Arc<Paths>> {
        self.navigation.usual()
    }

    /// The navmeshes.
    pub fn navigation(&mut self) -> &mut Navigation {
        &mut self.navigation
    }

    /// How a brain's own fighter was after the latest tick.
    pub fn percept(&self, entity: Entity) -> Option<Percept> {
        self.minds.get(&entity).map(|it| it.senses.view.own)
    }

    /// Has a brain with no `file` sense as a policy would, and follow [commands](Self::command).
    pub fn train(&mut self, entity: Entity, interface: Arc<Interface>) -> Result<()> {
        let mind = self.mind_mut(entity)?;
        mind.pilot.trainer = Some(interface);
        mind.senses.redraw_lag();
        Ok(())
    }

    fn interface(&self, entity: Entity) -> Result<&Interface> {
        self.mind(entity)?.pilot.trainer.as_deref().ok_or_else(|| Error::new("is not in training"))
    }

    /// What a brain in training observes, and which commands it can choose from.
    pub fn observe(&self, context: &mut AiContext, entity: Entity) -> Result<(Vec<f32>, Mask)> {
        let (mind, interface) = (self.mind(entity)?, self.interface(entity)?);
        let mask = context.with_gate(entity, |gate| interface.mask(&mind.senses.view, gate))??;
        Ok((interface.observe(mind), mask))
    }

    /// Has a brain in training do what a policy's command would, until the next.
    pub fn command(&mut self, entity: Entity, command: Command) -> Result<()> {
        self.interface(entity)?.check(command)?;
        self.mind_mut(entity).map(|it| it.pilot.command(command))
    }
}
