//! Looking at fighters between phases, with no gate open.

use rayon::prelude::*;
use riposte_animation::Playback;
use riposte_assets::Assets;
use riposte_physics::Physics;
use riposte_world::{Entity, Result, World};

use crate::{
    Combat, CombatView, Percept,
    fighting::{FighterState, Stance},
    phase::FIGHTERS_PER_TASK,
};

type Looks<'a> = (&'a FighterState, Option<&'a Playback>);

/// A [`CombatView`] that also shows what each fighter is doing.
pub struct Observer<'a> {
    /// All else that it shows.
    pub view: CombatView<'a>,
    /// In the roster's order, or none.
    percepts: Vec<Option<Percept>>,
}

impl Combat {
    /// Looks at the fighters as they are now.
    pub fn observer<'a>(
        &'a mut self,
        world: &'a mut World,
        physics: &'a Physics,
        assets: &Assets,
    ) -> Result<Observer<'a>> {
        self.rules(assets)?;
        self.follow_fighters(world);
        let rules = self.rules.as_ref().ok_or_else(crate::system::no_rules)?;
        let view = CombatView::new(world, physics, rules, &self.roster, &self.grid, 1);
        Ok(Observer { view, percepts: Vec::new() })
    }
}

impl Observer<'_> {
    fn perceive(&self, index: usize, (state, playback): Looks) -> Option<Percept> {
        let (&entity, fighter) = self.view.roster.entries.get_index(index)?;
        let stance = Stance {
            balance: self.view.balance,
            state,
            playback,
            move_set: &fighter.arms.move_set,
        };
        let maxima = [fighter.max_health, self.view.balance.max_stamina(fighter.max_stamina)];
        Some(stance.percept(&self.view.place_of(entity), maxima))
    }

    /// Takes every fighter's percept now, on all cores, for when most will be asked for.
    pub fn perceive_all(&mut self) {
        let (world, entries) = (self.view.world(), &self.view.roster.entries);
        self.view.expect_readers(entries.len());
        let looks = world.ecs.view::<Looks>();
        let percept = |index| self.perceive(index, looks.get(*entries.get_index(index)?.0)?);
        let indices = (0..entries.len()).into_par_iter().with_min_len(FIGHTERS_PER_TASK);
        self.percepts = indices.map(percept).collect();
    }

    /// How a fighter looks.
    pub fn percept(&self, entity: Entity) -> Option<Percept> {
        let index = self.view.roster.entries.get_index_of(&entity)?;
        match self.percepts.get(index) {
            Some(taken) => *taken,
            None => {
                self.perceive(index, self.view.world().ecs.query_one::<Looks>(entity).get().ok()?)
            }
        }
    }
}
