//! Where scripts' time and memory go, by file and function.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::Rc,
    time::{Duration, Instant},
};

use riposte_assets::Assets;
use riposte_script::{Interest, Moment, Observer, Stack, function_name};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Game, game::BETWEEN_TICKS};

/// Deeper calls count as part of the one at this depth.
const DEEPEST: usize = 48;
/// The trace keeps the latest. This many make a file of about 100 MB.
const MOST_SLICES: usize = 1_000_000;

/// What one function has cost.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct FunctionCost {
    /// Its script.
    pub file: String,
    /// Where it begins, or 0 for the file's top level.
    pub line: usize,
    /// As its line declares it.
    pub name: String,
    /// How often it has been called.
    pub calls: u64,
    /// In its own lines, and in what they call of the engine.
    pub own_ms: f64,
    /// The same, with the scripts' functions that it calls.
    pub total_ms: f64,
    /// What its own lines have allocated, most of which soon becomes garbage.
    pub allocated_bytes: u64,
}

enum Subject {
    Function(usize),
    Rule(&'static str),
    /// With the bytes that Lua held at its end.
    Tick(u64, usize),
}

/// Times every call of a script's function. Its own work is taken out of all times.
#[derive(Default)]
pub struct Profiler {
    costs: Vec<FunctionCost>,
    /// Places in `costs`, by file and line.
    places: FxHashMap<String, FxHashMap<usize, usize>>,
    /// The calls that are under way, outermost first, each with when it began.
    open: Vec<(usize, Duration)>,
    slices: VecDeque<(Subject, [Duration; 2])>,
    /// The time that has been measured, and when the measuring last went on.
    now: Duration,
    resumed: Option<Instant>,
    tick_began: Duration,
    rule_began: Duration,
    /// As [`Stack::memory`] last gave it.
    memory: [usize; 2],
    ticks: u64,
    is_repeating: Rc<Cell<bool>>,
}

impl Profiler {
    /// Measures a function that plays one tick.
    pub fn measure<R>(
        this: &Rc<RefCell<Self>>,
        game: &mut Game,
        play: impl FnOnce(&mut Game) -> R,
    ) -> R {
        this.borrow_mut().is_repeating = game.is_repeating.clone();
        let outcome = game.observed_by(this.clone(), play);
        let profiler = &mut *this.borrow_mut();
        if profiler.resumed.take().is_some() {
            profiler.ticks += 1;
            profiler
                .add_slice(Subject::Tick(game.ticks(), profiler.memory[0]), profiler.tick_began);
        }
        outcome
    }

    /// How many ticks have been measured.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The bytes that Lua holds, with its garbage.
    pub fn held_bytes(&self) -> usize {
        self.memory[0]
    }

    /// Every function that has run, with the dearest first.
    pub fn functions(&self) -> Vec<FunctionCost> {
        let mut all = self.costs.clone();
        all.sort_by(|a, b| b.own_ms.total_cmp(&a.own_ms));
        all
    }

    /// The same summed for each file, with no name, line or total.
    pub fn files(&self) -> Vec<FunctionCost> {
        let sum = |(file, places): (&String, &FxHashMap<usize, usize>)| {
            let mut sum = FunctionCost { file: file.clone(), ..FunctionCost::default() };
            for cost in places.values().map(|place| &self.costs[*place]) {
                sum.calls += cost.calls;
                sum.own_ms += cost.own_ms;
                sum.allocated_bytes += cost.allocated_bytes;
            }
            sum
        };
        let mut all = Vec::from_iter(self.places.iter().map(sum));
        all.sort_by(|a, b| b.own_ms.total_cmp(&a.own_ms));
        all
    }

    fn add_slice(&mut self, subject: Subject, began: Duration) {
        if self.slices.len() == MOST_SLICES {
            self.slices.pop_front();
        }
        self.slices.push_back((subject, [began, self.now]));
    }

    fn place_of(
        &mut self,
        (file, line): (&str, usize),
        assets: impl FnOnce() -> Option<Assets>,
    ) -> usize {
        if let Some(known) = self.places.get(file).and_then(|lines| lines.get(&line)) {
            return *known;
        }
        let name = assets().map(|assets| function_name(&assets, file, line)).unwrap_or_default();
        self.places.entry(file.into()).or_default().insert(line, self.costs.len());
        self.costs.push(FunctionCost { file: file.into(), line, name, ..FunctionCost::default() });
        self.costs.len() - 1
    }

    /// Ends and begins calls until they are the stack's. Errors, waits and tail calls end calls with no return.
    fn follow(&mut self, stack: &Stack, is_call: bool) {
        let assets = || Some(stack.simulation()?.borrow().assets.clone());
        let mut calls =
            Vec::from_iter(stack.functions().take(DEEPEST + 1).map(|it| self.place_of(it, assets)));
        if let Some(called) = calls.first().filter(|_| is_call) {
            self.costs[*called].calls += 1;
        }
        if calls.len() > DEEPEST {
            return;
        }
        calls.reverse();
        let shared =
            self.open.iter().zip(&calls).take_while(|(open, call)| open.0 == **call).count();
        let shared = shared.min(calls.len().saturating_sub(is_call.into()));
        while self.open.len() > shared
            && let Some((place, began)) = self.open.pop()
        {
            // A function that calls itself is counted once.
            if self.open.iter().all(|outer| outer.0 != place) {
                self.costs[place].total_ms += (self.now - began).as_secs_f64() * 1e3;
            }
            self.add_slice(Subject::Function(place), began);
        }
        self.open.extend(calls[shared..].iter().map(|place| (*place, self.now)));
    }

    /// In the Trace Event Format, which Perfetto opens.
    pub fn trace(&self) -> Vec<u8> {
        let mut events = vec![json!({ "ph": "M", "pid": 1, "tid": 1, "name": "thread_name", "args": { "name": "Game" } }).to_string()];
        // A slice is added as it ends, so of two that begin together, the later one holds the other.
        let mut slices = Vec::from_iter(self.slices.iter().rev());
        slices.sort_by_key(|(_, [began, ended])| (*began, std::cmp::Reverse(*ended)));
        let microseconds = |time: Duration| time.as_nanos() as f64 / 1e3;
        for (subject, [began, ended]) in slices {
            let (name, category, details): (&str, &str, Value) = match subject {
                Subject::Function(place) => {
                    let FunctionCost { name, file, line, .. } = &self.costs[*place];
                    (name, file, json!({ "line": line }))
                }
                Subject::Rule(rule) => (rule, "engine", json!({})),
                Subject::Tick(tick, bytes) => {
                    events.push(json!({ "ph": "C", "pid": 1, "name": "Lua", "ts": microseconds(*began), "args": { "bytes": bytes } }).to_string());
                    ("Tick", "engine", json!({ "tick": tick }))
                }
            };
            let (began, length) = (microseconds(*began), microseconds(*ended - *began));
            events.push(json!({ "ph": "X", "pid": 1, "tid": 1, "name": name, "cat": category, "ts": began, "dur": length, "args": details }).to_string());
        }
        format!("{{\"traceEvents\":[\n{}\n]}}\n", events.join(",\n")).into_bytes()
    }
}

impl Observer for Profiler {
    fn interest(&self) -> Interest {
        Interest::Calls
    }

    fn observe(&mut self, moment: Moment, stack: &Stack) {
        let is_start = matches!(moment, Moment::Rule(BETWEEN_TICKS));
        let is_of_no_call =
            matches!(moment, Moment::Line { .. } | Moment::Return { is_from_script: false, .. });
        if is_of_no_call || self.is_repeating.get() || (self.resumed.is_none() && !is_start) {
            return;
        }
        let passed = self.resumed.map_or(Duration::ZERO, |since| since.elapsed());
        let before = std::mem::replace(&mut self.memory, stack.memory());
        self.now += passed;
        if let Some((running, _)) = self.open.last() {
            self.costs[*running].own_ms += passed.as_secs_f64() * 1e3;
            self.costs[*running].allocated_bytes += self.memory[1].wrapping_sub(before[1]) as u64;
        }
        self.follow(stack, matches!(moment, Moment::Call));
        if is_start {
            (self.tick_began, self.rule_began) = (self.now, self.now);
        } else if let Moment::Rule(rule) = moment {
            self.add_slice(Subject::Rule(rule), self.rule_began);
            self.rule_began = self.now;
        }
        self.resumed = Some(Instant::now());
    }
}
