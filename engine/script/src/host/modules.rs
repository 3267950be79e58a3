//! Lua files. Each runs once a game, whether entities use it or other files require it.

use std::{
    collections::{BTreeMap, HashMap},
    rc::Rc,
    sync::Arc,
};

use mlua::{Function, Table, Value};
use riposte_assets::DataFile;
use riposte_world::{Error, Result, fail};

use super::{Host, Life, Owner, Pace, from_lua};
use crate::{
    caller::{compile, inheriting},
    vm::upvalue,
};

const BUSIEST_GLOBALS: [&str; 7] =
    ["math", "vec3", "quat", "world", "input", "physics", "animator"];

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

#[derive(Clone)]
pub(super) enum Progress {
    Loading,
    Loaded(Loaded),
    Broken(Error),
}

#[derive(Clone)]
pub(super) struct Module {
    /// The text that was last tried.
    pub(super) source: Option<Arc<Source>>,
    pub(super) progress: Progress,
}

#[derive(Clone, Default)]
pub(super) struct Modules {
    /// By the one spelling of their paths.
    pub(super) files: BTreeMap<Arc<str>, Module>,
    /// That spelling for each path, and for each name that has been required.
    spellings: HashMap<Arc<str>, Arc<str>>,
    required: HashMap<String, Arc<str>>,
    /// The path and the survey of the file of tests that has been opened.
    tests: Option<(Arc<str>, Table)>,
}

impl Modules {
    /// Those of all files that have run, by their paths.
    pub(super) fn surveys(&self) -> Vec<(String, Table)> {
        let loaded = self.files.iter().filter_map(|(path, module)| match &module.progress {
            Progress::Loaded(loaded) => Some((path, &loaded.survey)),
            _ => None,
        });
        let tests = self.tests.iter().map(|(path, survey)| (path, survey));
        loaded.chain(tests).map(|(path, survey)| (path.to_string(), survey.clone())).collect()
    }

    pub(super) fn owners(&self) -> impl Iterator<Item = &Rc<Owner>> {
        self.files.values().filter_map(|module| match &module.progress {
            Progress::Loaded(loaded) => Some(&loaded.owner),
            _ => None,
        })
    }

    pub(super) fn add_roots(&self, roots: &Table) -> mlua::Result<()> {
        for module in self.files.values() {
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

/// Where `require` looks for a name, in order.
pub fn module_paths(name: &str) -> [String; 4] {
    let stem = name.strip_suffix(".lua").unwrap_or(name).replace(['.', '\\'], "/");
    [
        format!("scripts/{stem}.lua"),
        format!("{stem}.lua"),
        format!("scripts/{stem}/init.lua"),
        format!("{stem}/init.lua"),
    ]
}

impl Host {
    /// The same for every way to write a file's path, so that the file runs once.
    pub(super) fn spelling(&self, path: &str) -> Arc<str> {
        if let Some(known) = self.modules.borrow().spellings.get(path) {
            return known.clone();
        }
        let spelling = Arc::<str>::from(self.sim.borrow().assets.project().spelling(path));
        self.modules.borrow_mut().spellings.insert(path.into(), spelling.clone());
        spelling
    }

    fn find_module(&self, name: &str) -> Result<Arc<str>> {
        if let Some(known) = self.modules.borrow().required.get(name) {
            return Ok(known.clone());
        }
        let (paths, assets) = (module_paths(name), self.sim.borrow().assets.clone());
        let is_file = |path: &&String| assets.project().resolve(path).is_ok_and(|it| it.is_file());
        let Some(path) = paths.iter().find(is_file).map(|path| self.spelling(path)) else {
            fail!("cannot require `{name}`: {}", assets.project().missing(&paths[0]));
        };
        self.modules.borrow_mut().required.insert(name.into(), path.clone());
        Ok(path)
    }

    pub(crate) fn require(&self, name: &str) -> Result<Value> {
        let path = self.find_module(name)?;
        if matches!(
            self.modules.borrow().files.get(&path),
            Some(Module { progress: Progress::Loading, .. })
        ) {
            fail!(
                "cannot require `{name}`: {path} is still loading, so the files require each other"
            );
        }
        self.module(&path)?.value()
    }

    /// Runs the file if need be. None if there is no such file, or if it fails, which is reported.
    pub(super) fn survey_of(&self, path: &str) -> Option<Table> {
        if let Some((_, survey)) = self.modules.borrow().tests.as_ref().filter(|it| *it.0 == *path)
        {
            return Some(survey.clone());
        }
        // To `require`, a file and the `init.lua` of a folder of its name are one module.
        let twin = match path.strip_suffix("/init.lua") {
            Some(folder) => format!("{folder}.lua"),
            None => format!("{}/init.lua", path.trim_end_matches(".lua")),
        };
        let is_there = |path: &&str| {
            self.modules.borrow().files.contains_key(*path)
                || self.sim.borrow().assets.project().find(path).is_ok()
        };
        let loaded = self.module([path, &twin].into_iter().find(is_there)?);
        loaded.map(|it| it.survey).map_err(|error| self.sim.borrow_mut().report([error])).ok()
    }

    /// A file's own globals, and the locals of its top level that its functions use, by name.
    pub(crate) fn variables_of(&self, file: &str) -> mlua::Result<Vec<(String, Value)>> {
        let survey = self.modules.borrow().surveys().into_iter().find(|it| it.0 == file);
        let Some((_, survey)) = survey else { return Ok(Vec::new()) };
        let globals: Table = survey.raw_get::<Table>("file")?.raw_get("globals")?;
        let mut all: BTreeMap<_, _> = globals.pairs::<String, Value>().flatten().collect();
        all.retain(|name, _| !BUSIEST_GLOBALS.contains(&name.as_str()));
        // A name that several locals have is `false` there, and is passed over.
        for (_, cell) in survey.raw_get::<Table>("cells")?.pairs::<Value, Table>().flatten() {
            let user: Table = cell.raw_get::<Table>("users")?.raw_get(1)?;
            all.extend(upvalue(&self.lua(), &user.raw_get(1)?, user.raw_get(2)?)?);
        }
        all.remove("_ENV");
        Ok(all.into_iter().collect())
    }

    /// Lets saved games name the metatables that a file of tests has made.
    pub(crate) fn note_tests(
        &self,
        path: &str,
        globals: Table,
        bodies: Vec<Function>,
    ) -> Result<()> {
        let survey =
            self.caller.call(&self.helper("survey")?, (path, globals, Value::Nil, bodies))?;
        self.modules.borrow_mut().tests = survey.as_table().map(|it| (path.into(), it.clone()));
        Ok(())
    }

    pub(super) fn module(&self, path: &str) -> Result<Loaded> {
        let path = self.spelling(path);
        match self.modules.borrow().files.get(&path).map(|module| &module.progress) {
            Some(Progress::Loaded(loaded)) => return Ok(loaded.clone()),
            Some(Progress::Broken(error)) => return Err(error.clone()),
            Some(Progress::Loading) => {
                return Err(
                    Error::new("is put on an entity while it is still loading").in_file(&*path)
                );
            }
            None => {}
        }
        let source = self.sim.borrow().assets.required::<Source>(&path);
        let note = |progress| {
            let module = Module { source: source.clone().ok(), progress };
            self.modules.borrow_mut().files.insert(path.clone(), module);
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
            for name in BUSIEST_GLOBALS {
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
        if let Some(module) = self.modules.borrow_mut().files.get_mut(path)
            && let Progress::Loaded(loaded) = &module.progress
        {
            loaded.owner.life.set(Life::Ended);
            module.progress = Progress::Broken(Error::new("has run out of memory").in_file(path));
        }
    }
}
