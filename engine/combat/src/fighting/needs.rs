use glam::Vec3;
use riposte_world::{Entity, Result};

use super::{Gate, amount};
use crate::{Happening, SafeZone, Stat, TICK};

impl Gate<'_> {
    /// Raises hunger and thirst towards 100. Their penalties go at once.
    pub fn feed(&mut self, food: f64, water: f64) -> Result<()> {
        self.change_needs([amount(food)?, amount(water)?]);
        Ok(())
    }

    fn change_needs(&mut self, by: [f64; 2]) {
        for (index, (name, need)) in
            [("hunger", &self.balance.hunger), ("thirst", &self.balance.thirst)]
                .into_iter()
                .enumerate()
        {
            let Some(levels) = &mut self.state.vitals.needs else { return };
            let (old, new) = (levels[index], (levels[index] + by[index]).clamp(0.0, 100.0));
            levels[index] = new;
            if [need.low, need.critical, 0.0]
                .iter()
                .any(|&threshold| (old <= threshold) != (new <= threshold))
            {
                self.send(Happening::NeedChanged.event().because(name).amount(new));
            }
        }
    }

    pub(super) fn is_safe(&self) -> bool {
        let place = self.position();
        let contains = |(entity, zone): (Entity, &SafeZone)| {
            let inside =
                self.view.place_of(entity).inverse().transform_point3(place + Vec3::Y * 0.05);
            inside.abs().cmple(zone.size.abs() / 2.0).all()
        };
        self.view.world().ecs.query::<(Entity, &SafeZone)>().iter().any(contains)
    }

    pub(crate) fn update_needs(&mut self) {
        if self.state.vitals.needs.is_none() || !self.state.is_alive() || self.is_safe() {
            return;
        }
        let (balance, conditions) = (self.balance, self.conditions());
        let [sprints, is_overloaded] =
            [self.state.motion.is_sprinting, conditions.load > balance.capacity(&conditions)]
                .map(f64::from);
        self.change_needs([(&balance.hunger, Stat::Hunger), (&balance.thirst, Stat::Thirst)].map(
            |(need, stat)| {
                -(need.drain + need.sprint_drain * sprints + need.overload_drain * is_overloaded)
                    * self.modifier(stat)
                    * TICK
            },
        ));
        let loss = balance.health_loss(&conditions) * TICK;
        if loss > 0.0 {
            self.lose_health(
                loss,
                if conditions.thirst <= 0.0 { "thirst" } else { "hunger" },
                None,
            );
        }
    }
}
