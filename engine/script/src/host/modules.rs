//! Lua files. Each runs once a game, whether entities use it or other files require it.

use std::{collections::BTreeMap, rc::Rc, sync::Arc};

use mlua::{Table, Value};
use riposte_assets::DataFile;
use riposte_world::{Error, Result, fail};

use super::{Host, Life, Owner, Pace, from_lua};
use crate::caller::{compile, inheriting};

/// A Lua file's text.
pub(crate) struct Source(pub(crate) String);

impl DataFile for Source {
    fn parse(text: &str) -> Result<Self> {
        Ok(Self(text.to_owned()))
    }
}

/// What came of running a file.
#[derive(Clone)]
pub(super) struct Loaded {
    pub(super) owner: Rc<Owner>,
    /// Its `value` and `globals`, and what they were at first, as `reload.lua` keeps them.
    pub(super) survey: Table,
}

pub(super) enum Progress {
    Loading,
    Loaded(Loaded),
    Broken(Error),
}

pub(super) struct Module {
    /// The text that was last tried.
    pub(super) source: Option<Arc<Source>>,
    pub(super) progress: Progress,
}

#[derive(Default)]
pub(super) struct Modules(pub(super) BTreeMap<Arc<str>, Module>);

impl Modules {
    pub(super) fn add_roots(&self, roots: &Table) -> mlua::Result<()> {
        for module in self.0.values() {
            if let Progress::Loaded(Loaded { survey, .. }) = &module.progress {
                roots.raw_push(survey.raw_get::<Table>("file")?)?;
            }
        }
        Ok(())
    }
}

impl Loaded {
    pub(super) fn value(&self) -> Result<Value> {
        self.survey
            .raw_get::<Table>("file")
            .and_then(|file| file.raw_get("value"))
            .map_err(from_lua)
    }
}

/// Where `require` looks for a name.
pub(crate) fn module_paths(name: &str) -> [String; 2] {
    let path = name.strip_suffix(".lua").unwrap_or(name).replace('.', "/") + ".lua";
    [format!("scripts/{path}"), path]
}

impl Host {
    pub(crate) fn require(&self, name: &str) -> Result<Value> {
        let paths = module_paths(name);
        let known = paths.iter().find(|path| self.modules.borrow().0.contains_key(path.as_str()));
        let project = self.stage.borrow().assets.project().clone();
        let on_disk =
            || paths.iter().find(|path| project.resolve(path).is_ok_and(|it| it.is_file()));
        let Some(path) = known.or_else(on_disk) else {
            fail!("cannot require `{name}`: {}", project.missing(&paths[0]));
        };
        if matches!(
            self.modules.borrow().0.get(path.as_str()),
            Some(Module { progress: Progress::Loading, .. })
        ) {
            fail!(
                "cannot require `{name}`: {path} is still loading, so the files require each other"
            );
        }
        self.module(path)?.value()
    }

    pub(super) fn module(&self, path: &str) -> Result<Loaded> {
        match self.modules.borrow().0.get(path).map(|module| &module.progress) {
            Some(Progress::Loaded(loaded)) => return Ok(loaded.clone()),
            Some(Progress::Broken(error)) => return Err(error.clone()),
            Some(Progress::Loading) => {
                return Err(
                    Error::new("is put on an entity while it is still loading").in_file(path)
                );
            }
            None => {}
        }
        let (path, source) =
            (Arc::<str>::from(path), self.stage.borrow().assets.required::<Source>(path));
        let note = |progress| {
            let module = Module { source: source.clone().ok(), progress };
            self.modules.borrow_mut().0.insert(path.clone(), module);
        };
        note(Progress::Loading);
        let loaded = source.clone().and_then(|source| self.run_file(&path, &source));
        note(loaded.clone().map_or_else(Progress::Broken, Progress::Loaded));
        loaded
    }

    /// Its globals stay its own. If it fails, so does whatever it had started.
    pub(super) fn run_file(&self, path: &Arc<str>, source: &Source) -> Result<Loaded> {
        let (lua, owner) = (self.lua(), Owner::new(path.clone(), None, Pace::WithTheGame));
        let survey = self.as_owner(&owner, || {
            let globals = inheriting(&lua, lua.globals()).map_err(from_lua)?;
            // A copy spares the busiest names a second lookup.
            for name in ["math", "vec3", "quat", "world", "input", "physics", "animator"] {
                globals
                    .get::<Value>(name)
                    .and_then(|it| globals.raw_set(name, it))
                    .map_err(from_lua)?;
            }
            let value = self.caller.call(&compile(&lua, path, &source.0, globals.clone())?, ())?;
            let callbacks = self.jobs.borrow().functions_of(&owner);
            let survey =
                self.caller.call(&self.helper("survey")?, (&**path, globals, value, callbacks))?;
            lua.unpack(survey).map_err(from_lua)
        });
        let survey = survey.inspect_err(|_| owner.life.set(Life::Ended))?;
        Ok(Loaded { owner, survey })
    }

    /// Lets go of all that a file holds. It runs again once a script has been edited.
    pub(super) fn forget_module(&self, path: &str) {
        if let Some(module) = self.modules.borrow_mut().0.get_mut(path)
            && let Progress::Loaded(loaded) = &module.progress
        {
            loaded.owner.life.set(Life::Ended);
            module.progress = Progress::Broken(Error::new("has run out of memory").in_file(path));
        }
    }
}
