//! Runs a debugger's Lua as if it stood in a frame.

use std::collections::BTreeMap;

use mlua::{MultiValue, Value};
use riposte_sim::Message;
use riposte_world::{Error, Result};

use super::Node;
use crate::{
    Token,
    caller::{compile, inheriting, split_position},
    host::{Host, Owner, Pace, from_lua},
    tokens,
    vm::Stack,
};

const NAME: &str = "debugger";

/// What a breakpoint's condition has come to.
pub struct Verdict {
    /// Whether it holds.
    pub outcome: Result<bool>,
    /// Whether it has called a function, and so may have changed the game.
    pub may_have_effects: bool,
}

fn without_place(error: Error) -> Error {
    let own = split_position(error.cause()).filter(|_| error.cause().starts_with(NAME));
    Error::new(own.map_or(error.cause(), |(_, cause)| cause))
}

impl Stack<'_> {
    /// The variables that some code names, and that a frame can see.
    fn visible(
        &self,
        host: &Host,
        frame: usize,
        code: &str,
    ) -> mlua::Result<BTreeMap<String, Value>> {
        let (lua, mut all) = (host.lua(), BTreeMap::new());
        if let Some(call) = self.call(frame) {
            all.extend(host.variables_of(call.file)?);
            all.extend(call.upvalues(&lua)?);
            all.extend(call.locals(&lua)?);
        }
        let script = host.owner().ok().and_then(|owner| host.script_of(owner.entity?));
        if let Some((state, _)) = script {
            all.entry("self".into()).or_insert(Value::Table(state));
        }
        let names = tokens(code).filter(|it| it.0 == Token::Name).map(|it| &code[it.1]);
        Ok(names.filter_map(|name| all.remove_entry(name)).collect())
    }

    /// Runs the first of some forms of the code that compiles. Says whether that has called a function.
    fn run(
        &self,
        host: &Host,
        frame: usize,
        forms: &[String],
    ) -> Result<(Result<MultiValue>, bool)> {
        let lua = host.lua();
        let variables = self.visible(host, frame, &forms[0]).map_err(from_lua)?;
        let names: String = variables.keys().map(|name| format!(", {name}")).collect();
        let globals = inheriting(&lua, lua.globals()).map_err(from_lua)?;
        let compiled = |form: &String| {
            compile(&lua, NAME, &format!("local _{names} = nil, ...; {form}"), globals.clone())
        };
        let chunk = forms.iter().map(compiled).reduce(Result::or).expect("there is a form");
        let thread = lua.create_thread(chunk.map_err(without_place)?).map_err(from_lua)?;
        let number = Stack::with_thread(&lua, &thread, |stack| stack.thread());
        let owner =
            host.owner().unwrap_or_else(|_| Owner::new(NAME.into(), None, Pace::EvenWhenPaused));
        let (results, has_effects) = self.has_effects(number, || {
            host.on_behalf_of(owner, || {
                host.caller.evaluate(&thread, variables.into_values().collect())
            })
        });
        Ok((results.map_err(without_place), has_effects))
    }

    /// What an expression or some statements print, and then their results.
    pub(super) fn results(&self, host: &Host, frame: usize, code: &str) -> Result<Node> {
        let told = host.sim.borrow().messages.len();
        let (results, _) = self.run(host, frame, &[format!("return {code}"), code.into()])?;
        let printed = host.sim.borrow_mut().messages.split_off(told);
        let printed = printed.into_iter().filter_map(|message| match message {
            Message::Print(line) => Some(("(printed)".into(), Node::Json(line.into()))),
            _ => None,
        });
        let results = (1..).zip(results?).map(|(place, it)| (format!("[{place}]"), Node::Lua(it)));
        Ok(Node::List(printed.chain(results).collect()))
    }

    /// Evaluates a condition in the innermost frame. The stack must be that of a [line](crate::Moment::Line).
    pub fn check(&self, condition: &str) -> Verdict {
        // The brackets keep a call from being a tail call, which would not be seen.
        let forms = [format!("return ({condition}\n)")];
        let (results, may_have_effects) = self
            .living_host()
            .and_then(|host| self.aside(|| self.run(&host, 0, &forms)))
            .unwrap_or_else(|error| (Err(error), false));
        let holds = |results: MultiValue| {
            !matches!(results.front(), None | Some(Value::Nil | Value::Boolean(false)))
        };
        Verdict { outcome: results.map(holds), may_have_effects }
    }
}
