//! Swaps in the code of edited files. `reload.lua` carries their state over.

use std::sync::Arc;

use mlua::Value;
use riposte_world::{Result, fail};

use super::{
    Host, Life, Source, from_lua,
    modules::{Loaded, Progress},
};

impl Host {
    /// Follows the files that the assets have read again. A broken edit changes nothing.
    pub(crate) fn reload(&self) {
        let assets = self.sim.borrow().assets.clone();
        let mut edited = Vec::new();
        for (path, module) in &mut self.modules.borrow_mut().files {
            if let Ok(source) = assets.required::<Source>(path)
                && module.source.replace(source.clone()).is_none_or(|old| old.0 != source.0)
            {
                let loaded = match &module.progress {
                    Progress::Loaded(loaded) => Some(loaded.clone()),
                    _ => None,
                };
                edited.push((path.clone(), source, loaded));
            }
        }
        if edited.is_empty() {
            return;
        }
        // The edit may be the mend that one of these needed.
        self.modules
            .borrow_mut()
            .files
            .retain(|_, module| !matches!(module.progress, Progress::Broken(_)));
        let mut is_any_sound = false;
        for (path, source, old) in edited {
            match old.map_or(Ok(()), |old| self.swap(&path, &source, old)) {
                Ok(()) => is_any_sound = true,
                Err(error) => self.sim.borrow_mut().report([error.in_file(&*path)]),
            }
        }
        if is_any_sound {
            for module in self.modules.borrow().files.values() {
                if let Progress::Loaded(loaded) = &module.progress {
                    loaded.owner.revive();
                }
            }
            self.refresh_instances();
        }
    }

    fn swap(&self, path: &Arc<str>, source: &Source, old: Loaded) -> Result<()> {
        let new = self.run_file(path, source)?;
        let merged = self.merge(&old, &new);
        let dropped = if merged.is_ok() { &old } else { &new };
        dropped.owner.life.set(Life::Ended);
        if let (Ok(()), Some(module)) = (&merged, self.modules.borrow_mut().files.get_mut(path)) {
            module.progress = Progress::Loaded(new);
        }
        merged
    }

    fn merge(&self, old: &Loaded, new: &Loaded) -> Result<()> {
        if let (Value::Table(_), value) = (old.value()?, new.value()?) {
            let Value::Table(table) = value else { fail!("no longer returns a table") };
            if self.is_on_an_entity(&old.owner.file) {
                self.as_owner(&new.owner, || self.declared_by(&table))?;
            }
        }
        let replaced = self.meter.unmetered(|| {
            self.meter.restart_clock();
            let roots = self.roots().map_err(from_lua)?;
            self.caller.call(&self.helper("merge")?, (&old.survey, &new.survey, roots))
        })?;
        self.meter.refill();
        if let Value::Table(replaced) = replaced {
            self.jobs.borrow_mut().replace_functions(&replaced);
        }
        Ok(())
    }
}
