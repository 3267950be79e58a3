//! Stack traces, the debugger, and the other ways to see inside a game.

mod backwards;
mod drawing;
mod profiler;
mod protocol;
mod random_walks;
mod reports;
mod stepping;
mod test_runner;
mod traces;

use riposte_game::{Breakpoint, Debugger, Game, Motion, Reason, Scope, Setup, VariablePath};
use riposte_world::{Input, Scene};
use serde_json::{Value, json};

use crate::support::*;

const SCENE: &str = "assets/scenes/main.scene.json";
const A: &str = "scripts/a.lua";

/// A project whose entities all run one script, in which a line can be marked with `--name`.
fn scripted(source: &str, names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    let entities = Vec::from_iter(
        names.iter().map(|name| entity(name, [0.0; 3], json!({ "script": { "path": A } }))),
    );
    sandbox.write(A, source).add(&entities);
    sandbox
}

fn line_of(sandbox: &Sandbox, file: &str, mark: &str) -> usize {
    let text = std::fs::read_to_string(sandbox.root.join(file)).unwrap();
    text.lines().position(|line| line.ends_with(&format!("--{mark}"))).expect(mark) + 1
}

struct Debugged {
    game: Game,
    debugger: Debugger,
    sandbox: Sandbox,
    news: Option<String>,
}

impl Debugged {
    fn with(sandbox: &Sandbox, setup: Setup, breakpoints: Vec<Breakpoint>) -> Self {
        let scene = Scene::load(&sandbox.root.join(SCENE)).unwrap();
        let (game, debugger) =
            Debugger::start(sandbox.assets(), &scene, setup, None, breakpoints).unwrap();
        Self { game, debugger, sandbox: sandbox.clone(), news: None }
    }

    fn new(sandbox: &Sandbox) -> Self {
        Self::with(sandbox, Setup::default(), Vec::new())
    }

    fn breakpoint(&self, mark: &str) -> Breakpoint {
        Breakpoint::new(A, line_of(&self.sandbox, A, mark))
    }

    fn break_at(&mut self, mark: &str, condition: &str) -> &mut Self {
        self.debugger.set_breakpoints(&[Breakpoint {
            condition: condition.into(),
            ..self.breakpoint(mark)
        }]);
        self
    }

    fn break_nowhere(&mut self) -> &mut Self {
        self.debugger.set_breakpoints(&[]);
        self
    }

    /// Until it stops, or has completed some ticks.
    fn go_until(&mut self, motion: Motion, ticks: u64) -> &mut Self {
        self.debugger.go(&mut self.game, motion);
        if self.debugger.searched_tick().is_some() {
            return self.finish_search();
        }
        while self.debugger.stop().is_none()
            && (self.game.ticks() < ticks || !self.debugger.is_between_ticks())
        {
            self.debugger.step(&mut self.game, &Input::default(), &mut |_| ());
        }
        self
    }

    fn go(&mut self, motion: Motion) -> &mut Self {
        self.go_until(motion, 10_000)
    }

    fn run_to(&mut self, ticks: u64) -> &mut Self {
        self.go_until(Motion::Continue, ticks)
    }

    fn finish_search(&mut self) -> &mut Self {
        while self.debugger.searched_tick().is_some() {
            self.news = self.debugger.search(&mut self.game);
        }
        self
    }

    fn who_changed(&mut self, scope: Scope, names: &[&str]) -> &mut Self {
        let path = names.iter().fold(VariablePath::from(scope), |path, name| path.join(name));
        self.debugger.find_write(&mut self.game, &path);
        self.finish_search()
    }

    /// The tick, and the mark of the line.
    #[track_caller]
    fn place(&self) -> (u64, String) {
        let stop = self.debugger.stop().expect("it has stopped");
        let mark = stop.frames.first().and_then(|frame| {
            let (file, line) = frame.place.as_ref()?;
            let text = std::fs::read_to_string(self.sandbox.root.join(&**file)).unwrap();
            Some(text.lines().nth(line - 1)?.rsplit("--").next()?.trim().to_owned())
        });
        (stop.tick, mark.unwrap_or_default())
    }

    #[track_caller]
    fn is_at(&mut self, tick: u64, mark: &str) -> &mut Self {
        assert_eq!(self.place(), (tick, mark.into()));
        self
    }

    fn reason(&self) -> String {
        match &self.debugger.stop().unwrap().reason {
            Reason::Change(text) => text.clone(),
            Reason::Error(error) | Reason::BrokenCondition(error) => error.to_string(),
            other => format!("{other:?}"),
        }
    }

    fn list(&mut self, path: impl Into<VariablePath>) -> Vec<String> {
        let all = self.debugger.variables(&mut self.game, &path.into()).unwrap();
        all.iter().map(|it| format!("{} = {}", it.name, it.value)).collect()
    }

    fn value_in(&mut self, frame: usize, code: &str) -> String {
        let results =
            self.debugger.variables(&mut self.game, &Scope::Expression(frame, code.into()).into());
        results.map_or_else(
            |error| format!("error: {error}"),
            |all| Vec::from_iter(all.into_iter().map(|it| it.value)).join(", "),
        )
    }

    fn value(&mut self, code: &str) -> String {
        self.value_in(0, code)
    }

    fn messages(&mut self) -> Vec<String> {
        self.game.take_messages().iter().map(ToString::to_string).collect()
    }
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}
