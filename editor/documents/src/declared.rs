use std::{collections::HashMap, rc::Rc, sync::Arc};

use riposte_assets::Assets;
use riposte_script::{Property, Scripts};
use riposte_world::{Registry, Result};

/// The properties that scripts declare. Finding them runs the file, so they are kept until an edit.
#[derive(Default)]
pub struct Declared {
    generation: u64,
    by_path: HashMap<String, Result<Rc<[Property]>>>,
}

impl Declared {
    pub fn of(
        &mut self,
        assets: &Assets,
        registry: &Arc<Registry>,
        path: &str,
    ) -> Result<Rc<[Property]>> {
        if std::mem::replace(&mut self.generation, assets.generation()) != self.generation {
            self.by_path.clear();
        }
        let read = || Scripts::properties(assets, registry.clone(), path).map(Rc::from);
        self.by_path.entry(path.to_owned()).or_insert_with(read).clone()
    }
}
