//! Saved games. One holds what play has changed, so that it outlasts patches to the game.
//!
//! A load is read, planned and rehearsed before it is restored, and only that touches the world.

mod capture;
mod changes;
mod check;
mod entities;
mod format;
mod plan;
mod reading;
mod rehearsal;
mod restore;
mod sieve;
mod subscenes;
mod version_1;

use std::{collections::BTreeMap, path::Path};

use riposte_sim::Message;
use riposte_world::{Entity, EntityId, Error, Result, World, json};

pub use check::{SaveReport, check_saves};

use crate::Game;
use format::{Record, Save};
use restore::Restoring;
pub(crate) use subscenes::Subscenes;

/// What the latest load has found no place for, each with its entity if that is there.
#[derive(Clone, Default)]
pub(crate) struct Carried(BTreeMap<EntityId, (Option<Entity>, Record)>);

/// Draws a world that has been presented, as a PNG file.
pub(crate) type Photographer = Box<dyn FnMut(&World) -> Option<Vec<u8>>>;

/// Names the save, whichever other file is at fault.
fn blame(error: Error, save: &Path) -> Error {
    if error.file().is_some() { error.within(save.display()) } else { error.in_file(save) }
}

impl Game {
    /// Has each save get a picture, which a function makes of the presented world as a PNG file.
    pub fn photograph_saves(&mut self, draw: impl FnMut(&World) -> Option<Vec<u8>> + 'static) {
        self.photographer = Some(Box::new(draw));
    }

    /// Saves to a slot, between ticks. If that fails, the slot is as it was.
    pub fn save(&mut self, slot: &str) -> Result<()> {
        let text = json::to_text(&json::to_value(&self.capture()?));
        // What could not be loaded must not replace what can.
        json::parse::<Save>(&text).map_err(|it| it.within("the game cannot be saved as it is"))?;
        if self.photographer.is_some() {
            self.present(1.0);
        }
        let sim = &mut *self.sim.borrow_mut();
        let picture = self.photographer.as_mut().and_then(|draw| draw(&sim.world));
        sim.slots.write(slot, text, picture)
    }

    /// Loads a slot, between ticks. If it is missing or damaged, or would leave the game broken, the
    /// game is as it was. What finds no place becomes warnings, and stays in later saves.
    pub fn load(&mut self, slot: &str) -> Result<()> {
        self.load_slot(slot).map(drop)
    }

    /// Returns what has found no place.
    pub(crate) fn load_slot(&mut self, slot: &str) -> Result<Vec<Error>> {
        let (text, file) = self.with_sim(|sim| {
            Ok::<_, Error>((
                sim.slots.read(slot, |text| Ok(text.to_owned()))?,
                sim.slots.path_of(slot)?,
            ))
        })?;
        let unrestored = self.load_text(&text).map_err(|error| blame(error, &file))?;
        let warn = |error: &Error| {
            Message::Warning(Error::new(format!("not restored: {error}")).in_file(&file))
        };
        self.with_sim(|sim| sim.messages.extend(unrestored.iter().map(warn)));
        Ok(unrestored)
    }

    fn load_text(&mut self, text: &str) -> Result<Vec<Error>> {
        // Games that are thrown away share the assets, and would take their notices.
        self.with_sim(|sim| sim.report([]));
        let plan = self.sound_plan(self.read_save(text)?)?;
        let left = self.sim.borrow().scene_file.clone();
        let mut restoring = Restoring::place_entities(self, &plan);
        let failure = restoring.restore_state().err();
        let unrestored = restoring.finish();
        self.with_sim(|sim| sim.report(failure));
        self.evict_assets_of(&left);
        Ok(unrestored)
    }
}
