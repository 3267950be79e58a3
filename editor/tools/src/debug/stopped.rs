//! The requests about a game that has stopped.

use anyhow::{Context, bail, ensure};
use riposte_game::{Reason, Scope, Variable, VariablePath};
use riposte_world::StackFrame;
use serde_json::{Value, json};

use super::{Adapter, running::Run};

/// At the prompt, this comes before a variable whose writer is wanted.
const WHO: &str = ":who ";

/// A frame's place in the stack. Its id is one more, since some clients take 0 for none.
fn frame_of(arguments: &Value) -> usize {
    arguments["frameId"].as_u64().map_or(0, |id| id.saturating_sub(1) as usize)
}

impl Adapter {
    fn stopped(&mut self) -> anyhow::Result<&mut Run> {
        ensure!(!self.is_running, "the game is running; pause it first");
        self.run.as_mut().context("no game is running")
    }

    fn frames(&mut self) -> anyhow::Result<Vec<StackFrame>> {
        Ok(self.stopped()?.debugger.stop().map(|stop| stop.frames.clone()).unwrap_or_default())
    }

    fn list(&mut self, path: VariablePath) -> anyhow::Result<Vec<Variable>> {
        let Run { playing, debugger, .. } = self.stopped()?;
        Ok(debugger.variables(&mut playing.game, &path)?)
    }

    /// 0 for none.
    fn reference(&mut self, path: Option<VariablePath>) -> usize {
        path.map_or(0, |path| {
            self.references.push(path);
            self.references.len()
        })
    }

    fn referred_to(&self, arguments: &Value) -> anyhow::Result<VariablePath> {
        let place = arguments["variablesReference"].as_u64().and_then(|it| it.checked_sub(1));
        place
            .and_then(|place| self.references.get(place as usize))
            .cloned()
            .context("those variables are from an earlier stop")
    }

    pub(super) fn stack_trace(&mut self, arguments: &Value) -> anyhow::Result<Value> {
        let (mut frames, offset) = (self.frames()?, self.line_offset);
        let Run { playing, debugger, .. } = self.stopped()?;
        let name = debugger.stop().map_or_else(
            || format!("After tick {}", playing.game.ticks()),
            |it| format!("Tick {}", it.tick),
        );
        frames.push(StackFrame { place: None, name, is_call: false });
        let project = playing.game.assets().project().clone();
        let describe = |(id, frame): (usize, &StackFrame)| {
            let mut described = json!({ "id": id, "name": frame.name, "line": 0, "column": 0 });
            if !frame.is_call {
                described["presentationHint"] = "subtle".into();
            }
            if let Some((file, line)) = &frame.place {
                let path =
                    file.split('/').fold(project.root().to_owned(), |path, part| path.join(part));
                described["source"] =
                    json!({ "name": file.rsplit('/').next(), "path": path.to_string_lossy() });
                (described["line"], described["column"]) =
                    (line.saturating_sub(offset).into(), 1.into());
            }
            described
        };
        let [first, count] =
            ["startFrame", "levels"].map(|name| arguments[name].as_u64().unwrap_or(0) as usize);
        let wanted =
            (1..).zip(&frames).skip(first).take(if count == 0 { usize::MAX } else { count });
        Ok(
            json!({ "stackFrames": Vec::from_iter(wanted.map(describe)), "totalFrames": frames.len() }),
        )
    }

    pub(super) fn scopes(&mut self, arguments: &Value) -> anyhow::Result<Value> {
        let mut described = Vec::new();
        for (name, scope) in self.stopped()?.debugger.scopes(frame_of(arguments)) {
            described.push(json!({ "name": name, "variablesReference": self.reference(Some(scope.into())), "expensive": false }));
        }
        Ok(json!({ "scopes": described }))
    }

    pub(super) fn variables(&mut self, arguments: &Value) -> anyhow::Result<Value> {
        let mut described = Vec::new();
        for Variable { name, value, kind, parts, .. } in self.list(self.referred_to(arguments)?)? {
            described.push(json!({ "name": name, "value": value, "type": kind, "variablesReference": self.reference(parts) }));
        }
        Ok(json!({ "variables": described }))
    }

    pub(super) fn evaluate(&mut self, arguments: &Value) -> anyhow::Result<Value> {
        let (code, frame) =
            (arguments["expression"].as_str().unwrap_or_default(), frame_of(arguments));
        if let Some(names) = code.trim().strip_prefix(WHO) {
            let named = self.list(Scope::Named(frame, names.trim().into()).into())?;
            self.search_for_write(&named[0])?;
            return Ok(json!({ "result": "Going back…", "variablesReference": 0 }));
        }
        let results = self.list(Scope::Expression(frame, code.into()).into())?;
        let text = Vec::from_iter(results.iter().map(|it| it.value.as_str())).join(", ");
        let only = results.first().filter(|_| results.len() == 1);
        let reference = self.reference(only.and_then(|it| it.parts.clone()));
        Ok(
            json!({ "result": text, "type": only.map_or("", |it| it.kind), "variablesReference": reference }),
        )
    }

    fn search_for_write(&mut self, variable: &Variable) -> anyhow::Result<()> {
        if !variable.path.is_lasting() {
            bail!(
                "`{}` lasts only for this call; step back to see where it was set",
                variable.name
            );
        }
        self.find_write(&variable.path)
    }

    pub(super) fn who_changed(&mut self, arguments: &Value) -> anyhow::Result<()> {
        let all = self.list(self.referred_to(arguments)?)?;
        let variable = all
            .iter()
            .find(|it| arguments["name"] == it.name)
            .context("there is no such variable")?;
        self.search_for_write(variable)
    }

    pub(super) fn exception_info(&mut self) -> anyhow::Result<Value> {
        let Some(Reason::Error(error)) = self.stopped()?.debugger.stop().map(|stop| &stop.reason)
        else {
            bail!("the game has not stopped at an error");
        };
        let details = json!({ "message": error.to_string(), "stackTrace": error.trace_text().trim_start_matches('\n') });
        Ok(
            json!({ "exceptionId": "Lua error", "description": error.cause(), "breakMode": "unhandled", "details": details }),
        )
    }
}
