use std::{cell::RefCell, collections::HashMap, rc::Rc, sync::Arc};

use mlua::{Function, IntoLuaMulti, Table, Value};
use riposte_animation::Question;
use riposte_world::{Component, Entity, Error, Result, TICK_SECONDS, fail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Stage, bindings,
    convert::{Handle, event_value},
    sandbox::{Sandbox, root_cause},
};

/// Handlers can cause more events; a chain this long is a loop.
const MOST_EVENTS_PER_TICK: usize = 1_000_000;

/// Runs a Lua file on the entity.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Script {
    /// The file. It returns a table of callbacks.
    #[schemars(extend("extensions" = ["lua"]))]
    pub path: Arc<str>,
}

impl Component for Script {
    const NAME: &str = "script";
}

/// One entity's copy of a script.
struct Instance {
    path: Arc<str>,
    /// The script's `self`. None once it has failed: it is not run again.
    state: Option<Table>,
    started: bool,
}

/// The Lua state of one game, and each entity's script in it.
pub struct Scripts {
    sandbox: Sandbox,
    stage: Rc<RefCell<Stage>>,
    /// Looks up a callback and calls it, all within the sandbox's bounds: a lookup can run code too.
    dispatch: Function,
    /// What each file returned; none if it is broken.
    modules: HashMap<Arc<str>, Option<Table>>,
    instances: HashMap<Entity, Instance>,
    order: Vec<Entity>,
}

fn from_lua(error: mlua::Error) -> Error {
    Error::new(root_cause(&error))
}

impl Scripts {
    /// A fresh Lua state that acts on a stage. The seed decides `math.random`.
    pub fn new(stage: Rc<RefCell<Stage>>, seed: u64) -> Result<Self> {
        let sandbox = Sandbox::new(seed).map_err(from_lua)?;
        sandbox.lua.set_app_data(stage.clone());
        bindings::install(&sandbox.lua).map_err(from_lua)?;
        let dispatch = sandbox
            .lua
            .load(include_str!("dispatch.lua"))
            .set_name("=engine")
            .eval()
            .map_err(from_lua)?;
        Ok(Self {
            sandbox,
            stage,
            dispatch,
            modules: HashMap::new(),
            instances: HashMap::new(),
            order: Vec::new(),
        })
    }

    /// Loads the scripts of new entities, and drops those of entities that are gone.
    pub fn sync(&mut self) {
        let stage = self.stage.borrow();
        self.instances.retain(|&entity, instance| {
            stage.world.ecs.get::<&Script>(entity).is_ok_and(|it| it.path == instance.path)
        });
        if self.instances.len() == self.order.len()
            && stage.world.ecs.query::<&Script>().iter().len() == self.order.len()
        {
            return;
        }
        self.order = stage.world.in_order::<&Script>();
        let new = self.order.iter().filter(|entity| !self.instances.contains_key(entity));
        let new: Vec<_> = new
            .filter_map(|&entity| {
                Some((entity, stage.world.ecs.get::<&Script>(entity).ok()?.path.clone()))
            })
            .collect();
        drop(stage);
        for (entity, path) in new {
            let state = self.instantiate(entity, &path).unwrap_or_else(|error| {
                self.report(entity, error.in_file(&*path));
                None
            });
            self.instances.insert(entity, Instance { path, state, started: false });
        }
    }

    fn instantiate(&mut self, entity: Entity, path: &Arc<str>) -> Result<Option<Table>> {
        if !path.is_empty() && !self.modules.contains_key(path) {
            // A broken file is reported once, however many entities use it.
            self.modules.insert(path.clone(), None);
            self.modules.insert(path.clone(), Some(self.load(path)?));
        }
        let Some(Some(module)) = self.modules.get(path) else {
            return Ok(None);
        };
        let state = self.sandbox.inheriting(module.clone()).map_err(from_lua)?;
        state.raw_set("entity", Handle(entity)).map_err(from_lua)?;
        Ok(Some(state))
    }

    fn load(&self, path: &str) -> Result<Table> {
        let source = self.stage.borrow().assets.project().read(path, |text| Ok(text.to_owned()))?;
        match self.sandbox.call(&self.sandbox.compile(path, &source)?, ())? {
            Value::Table(module) => Ok(module),
            _ => fail!(
                "must return a table of callbacks: start with `local M = {{}}` and end with `return M`"
            ),
        }
    }

    fn report(&self, entity: Entity, error: Error) {
        let mut stage = self.stage.borrow_mut();
        let error = stage.world.blame(entity, error);
        stage.report([error]);
    }

    /// Calls a callback, given by name or as a function, if the entity's script is running and has
    /// it. An error stops that one script.
    fn call(
        &mut self,
        entity: Entity,
        callback: impl mlua::IntoLua,
        arguments: impl IntoLuaMulti,
    ) -> Option<Value> {
        let instance = self.instances.get(&entity)?;
        let state =
            instance.state.as_ref().filter(|_| self.stage.borrow().world.ecs.contains(entity))?;
        let outcome = self.sandbox.call(&self.dispatch, (state, callback, arguments));
        outcome.map_err(|error| self.stop(entity, error)).ok()
    }

    fn stop(&mut self, entity: Entity, error: Error) {
        if let Some(instance) = self.instances.get_mut(&entity) {
            instance.state = None;
            let error = error.in_file(&*instance.path);
            self.report(entity, error);
        }
    }

    /// Starts every new script, and then updates every script, in the order of their entities.
    pub fn update(&mut self) {
        self.sync();
        let order = std::mem::take(&mut self.order);
        for &entity in &order {
            if self
                .instances
                .get_mut(&entity)
                .is_some_and(|it| !std::mem::replace(&mut it.started, true))
            {
                self.call(entity, "start", ());
            }
        }
        let seconds = f64::from(TICK_SECONDS.recip().round()).recip();
        for &entity in &order {
            self.call(entity, "update", seconds);
        }
        self.order = order;
    }

    /// Asks scripts about their graphs' conditions. One that cannot answer has no say.
    pub fn answer(&mut self, questions: Vec<Question>) -> Vec<(Question, bool)> {
        let answer = |question| self.ask(&question).map(|answer| (question, answer));
        questions.into_iter().filter_map(answer).collect()
    }

    fn ask(&mut self, Question { entity, function, .. }: &Question) -> Option<bool> {
        let truthy = |value: Value| !matches!(value, Value::Nil | Value::Boolean(false));
        let inline =
            bindings::inline_condition(&self.sandbox.lua, &self.stage.borrow(), *entity, function);
        let unanswerable = || {
            Error::new(format!("its graph asks for `{function}()`, which its script does not have"))
        };
        match (self.instances.contains_key(entity), inline) {
            (true, Some(inline)) => self.call(*entity, inline, ()).map(truthy),
            (true, None) => match self.call(*entity, &**function, ())? {
                missing if missing == Value::Function(self.dispatch.clone()) => {
                    self.stop(*entity, unanswerable());
                    None
                }
                answer => Some(truthy(answer)),
            },
            (false, inline) => {
                let outcome = inline
                    .ok_or_else(unanswerable)
                    .and_then(|inline| self.sandbox.call(&inline, ()));
                let mut stage = self.stage.borrow_mut();
                outcome.map(truthy).map_err(|error| stage.report_once(*entity, error)).ok()
            }
        }
    }

    /// Gives each of this tick's events to its entity's script, in the order in which they were sent.
    pub fn deliver_events(&mut self) {
        for index in 0.. {
            let stage = self.stage.borrow();
            let Some((entity, event)) = stage.world.events.get(index) else { return };
            if !self
                .instances
                .get(&entity)
                .is_some_and(|instance| instance.started && instance.state.is_some())
            {
                continue;
            }
            let (name, fields) = (event.name(), event.fields());
            drop(stage);
            let lua = &self.sandbox.lua;
            let fields =
                fields.into_iter().map(|(name, value)| Ok((name, event_value(lua, value)?)));
            match fields
                .collect::<mlua::Result<Vec<_>>>()
                .and_then(|fields| lua.create_table_from(fields))
            {
                Ok(_) if index > MOST_EVENTS_PER_TICK => {
                    self.stop(entity, Error::new(format!("`on_{name}` causes events without end")))
                }
                Ok(event) => drop(self.call(entity, format!("on_{name}"), event)),
                Err(error) => self.stop(entity, from_lua(error)),
            }
        }
    }
}
