//! What a debugger can see of a game: frames, variables and the values of expressions.
//!
//! Only an expression runs any Lua. All else reads tables raw, since a metamethod could change the game.

mod evaluation;
mod nodes;

use std::{
    cell::RefCell,
    fmt::{self, Display},
    rc::Rc,
    sync::Arc,
};

use mlua::Value;
use riposte_sim::Simulation;
use riposte_world::{EntityId, Error, Result, StackFrame, fail};

use crate::{
    host::{Host, from_lua},
    vm::{Call, Stack},
};
pub use evaluation::Verdict;
use nodes::Node;

/// How many of a table's entries are listed.
const MOST_CHILDREN: usize = 1000;

/// Where variables are found. A frame is a place in a stack's [frames](Stack::frames).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// The locals of a frame.
    Locals(usize),
    /// Those of other functions that a frame's function uses.
    Upvalues(usize),
    /// The globals of a script, and the locals of its top level that its functions use.
    File(Arc<str>),
    /// The `self` of an entity's script.
    Script(EntityId),
    /// An entity's components, and how it is as a fighter.
    Entity(EntityId),
    /// `game.data`.
    GameData,
    /// The results of Lua that is run in a frame.
    Expression(usize, String),
    /// The one variable that names such as `self.bag[1].size` lead to from a frame, even if it is nil. No Lua runs for it.
    Named(usize, String),
}

/// The way to a variable: a scope, and the name of a [`Variable`] at each level below it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the type says it")]
pub struct VariablePath {
    pub scope: Scope,
    pub names: Vec<String>,
}

/// A value, as a debugger shows it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variable {
    /// Its name, or its key in brackets.
    pub name: String,
    /// It is cut short if it is long.
    pub value: String,
    /// Such as `number` or `Vec3`.
    pub kind: &'static str,
    /// Where it is.
    pub path: VariablePath,
    /// Where its parts are listed, if it has any.
    pub parts: Option<VariablePath>,
}

impl From<Scope> for VariablePath {
    fn from(scope: Scope) -> Self {
        Self { scope, names: Vec::new() }
    }
}

impl VariablePath {
    /// What lists a fighter's health, stamina and the rest, in [`Scope::Entity`].
    pub const FIGHTER_STATUS: &str = "(status)";

    /// The way to a part of it.
    #[must_use]
    pub fn join(&self, name: &str) -> Self {
        let mut path = self.clone();
        path.names.push(name.into());
        path
    }

    /// Whether it means the same at any moment of a game, as a frame's variables do not.
    pub fn is_lasting(&self) -> bool {
        !matches!(
            self.scope,
            Scope::Locals(_) | Scope::Upvalues(_) | Scope::Expression(..) | Scope::Named(..)
        )
    }
}

impl Display for VariablePath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::from(match self.scope {
            Scope::Script(_) => "self",
            Scope::GameData => "game.data",
            _ => "",
        });
        for name in self.names.iter().filter(|it| *it != Self::FIGHTER_STATUS) {
            text += if text.is_empty() || name.starts_with('[') { "" } else { "." };
            text += name;
        }
        out.write_str(&text)
    }
}

impl<'a> Stack<'a> {
    fn living_host(&self) -> Result<Rc<Host>> {
        self.host().ok_or_else(|| Error::new("the game has ended"))
    }

    fn call(&self, frame: usize) -> Option<Call<'a>> {
        self.outline().into_iter().nth(frame).flatten()
    }

    /// The calls, and then what has led to them.
    pub fn frames(&self) -> Vec<StackFrame> {
        self.host().map(|host| host.caller.tracebacks.frames(self)).unwrap_or_default()
    }

    /// The game's state but for Lua's. It is not borrowed while an observer is told of a moment.
    pub fn simulation(&self) -> Option<Rc<RefCell<Simulation>>> {
        Some(self.host()?.sim.clone())
    }

    /// The entity whose script is running.
    pub fn entity(&self) -> Option<EntityId> {
        let host = self.host()?;
        host.sim.borrow().world.id(host.owner().ok()?.entity?)
    }

    /// The bytes that Lua holds, with its garbage, and those that it has ever allocated.
    pub fn memory(&self) -> [usize; 2] {
        self.host().map(|host| host.meter.memory()).unwrap_or_default()
    }

    fn root(&self, host: &Host, scope: &Scope) -> Result<Node> {
        let lua = host.lua();
        let entity = |id| host.sim.borrow().world.entity(id);
        let listed = |variables: Option<mlua::Result<Vec<(String, Value)>>>| {
            let mut all = variables.transpose().map_err(from_lua)?.unwrap_or_default();
            all.retain(|(name, _)| name != "_ENV");
            Ok(Node::list(all))
        };
        match scope {
            Scope::Locals(frame) => listed(self.call(*frame).map(|call| call.locals(&lua))),
            Scope::Upvalues(frame) => listed(self.call(*frame).map(|call| call.upvalues(&lua))),
            Scope::File(file) => listed(Some(host.variables_of(file))),
            Scope::Script(id) => {
                let script = entity(id).and_then(|entity| host.script_of(entity));
                Ok(Node::Lua(script.map_or(Value::Nil, |(state, _)| Value::Table(state))))
            }
            Scope::Entity(id) => Ok(entity(id).map_or(Node::Lua(Value::Nil), Node::Entity)),
            Scope::GameData => crate::bindings::game_data(&lua).map(Node::Lua).map_err(from_lua),
            Scope::Expression(frame, code) => self.results(host, *frame, code),
            Scope::Named(frame, names) => self.find(host, &self.resolve(host, *frame, names)?),
        }
    }

    fn find(&self, host: &Host, path: &VariablePath) -> Result<Node> {
        let root = self.root(host, &path.scope)?;
        Ok(path.names.iter().fold(root, |node, name| node.child(host, name)))
    }

    /// Lists the variables in a scope, or the parts of one. An expression may change the game.
    pub fn variables(&self, path: &VariablePath) -> Result<Vec<Variable>> {
        let host = &*self.living_host()?;
        self.aside(|| {
            if let Scope::Named(frame, names) = &path.scope {
                let own = self.resolve(host, *frame, names)?;
                return Ok(vec![self.find(host, &own)?.describe(host, names, own)]);
            }
            let (children, count) = self.find(host, path)?.children(host, MOST_CHILDREN);
            let mut all = Vec::from_iter(children.iter().map(|(name, node)| {
                node.describe(
                    host,
                    name,
                    self.lasting_path(host, path, name, node).unwrap_or(path.join(name)),
                )
            }));
            if count > all.len() {
                let value = format!("{} more", count - all.len());
                let path = Scope::Locals(usize::MAX).into();
                all.push(Variable { name: "…".into(), value, kind: "", path, parts: None });
            }
            Ok(all)
        })
    }

    /// The path of a variable that is named as in Lua, with dots and brackets. It is a lasting one if there is any.
    fn resolve(&self, host: &Host, frame: usize, text: &str) -> Result<VariablePath> {
        let text = text.trim().replace('[', ".[");
        let (mut path, rest) = match text.strip_prefix("game.data.") {
            Some(rest) => (Scope::GameData.into(), rest),
            None => {
                (self.scope_with(host, frame, text.split('.').next().unwrap_or_default())?, &*text)
            }
        };
        for name in rest.split('.') {
            let node = self.find(host, &path)?;
            let parent = node.scope(host).map_or(path, VariablePath::from);
            let parent = match (&parent.scope, name) {
                (Scope::Entity(_), _) if !parent.names.is_empty() => parent,
                (Scope::Entity(_), "position" | "rotation" | "scale") => parent.join("transform"),
                (Scope::Entity(_), "health" | "stamina" | "hunger" | "thirst") => {
                    parent.join(VariablePath::FIGHTER_STATUS)
                }
                _ => parent,
            };
            // As Lua spells a key in brackets, with either kind of quotes.
            let quoted = name.strip_prefix('[').and_then(|it| {
                it.strip_suffix(']')?.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
            });
            let name = &quoted.map_or(name.into(), nodes::name_of_key);
            if !(nodes::is_identifier(name) || name.starts_with('['))
                || !self.find(host, &parent)?.can_have_parts()
            {
                fail!("`{name}` is no field of a table or an entity");
            }
            let child = self.find(host, &parent.join(name))?;
            path = self.lasting_path(host, &parent, name, &child).unwrap_or(parent.join(name));
        }
        Ok(path)
    }

    fn scope_with(&self, host: &Host, frame: usize, name: &str) -> Result<VariablePath> {
        let file = self.call(frame).map(|call| Scope::File(call.file.into()));
        for scope in [Scope::Locals(frame), Scope::Upvalues(frame)].into_iter().chain(file) {
            if self.root(host, &scope)?.children(host, usize::MAX).0.iter().any(|it| it.0 == name) {
                return Ok(scope.into());
            }
        }
        fail!("there is no variable `{name}` here")
    }

    /// The path of an upvalue as a local of its file, if it is one.
    fn lasting_path(
        &self,
        host: &Host,
        parent: &VariablePath,
        name: &str,
        node: &Node,
    ) -> Option<VariablePath> {
        let (Scope::Upvalues(frame), [], Node::Lua(value)) = (&parent.scope, &*parent.names, node)
        else {
            return None;
        };
        let file = self.call(*frame)?.file;
        let own = host.variables_of(file).ok()?.into_iter().find(|it| it.0 == name)?;
        (own.1 == *value).then(|| VariablePath::from(Scope::File(file.into())).join(name))
    }

    /// A variable and what it holds, written out far enough to tell whether it has changed.
    pub fn fingerprint(&self, path: &VariablePath) -> String {
        let write = |host: Rc<Host>| self.aside(|| Ok(self.find(&host, path)?.in_full(&host)));
        self.living_host().and_then(write).unwrap_or_else(|error| error.to_string())
    }
}
