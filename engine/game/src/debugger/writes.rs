//! Finds the line or the rule that last changed a variable within one tick.

use std::{cell::RefCell, rc::Rc};

use riposte_combat::CombatEvent;
use riposte_script::{Interest, Moment, Observer, Scope, Stack, VariablePath};
use riposte_world::Event;

use super::spots::{Counter, Spot};

/// How many letters of a value are told.
const LONGEST: usize = 60;

pub(super) struct WriteFinder {
    path: VariablePath,
    /// Where the question was asked, if that is in this tick.
    origin: Option<Spot>,
    is_past_origin: bool,
    counter: Counter,
    value: Option<String>,
    /// Where a script last went on. None while the engine has control.
    running: Option<Spot>,
    /// A change that the rule which is under way has made.
    unclaimed: Option<String>,
    /// With what to tell the user.
    pub(super) found: Option<(Spot, String)>,
}

/// Says how a variable has changed. Of long values, it gives the parts where they begin to differ.
pub(super) fn describe_change(path: &VariablePath, old: &str, new: &str) -> String {
    let shared = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count();
    let skipped =
        if old.len().max(new.len()) > LONGEST { shared.saturating_sub(LONGEST / 2) } else { 0 };
    let [old, new] = [old, new].map(|text| {
        let part: String = text.chars().skip(skipped).take(LONGEST).collect();
        let marks =
            [skipped > 0, !text.ends_with(&part)].map(|is_cut| if is_cut { "…" } else { "" });
        format!("{}{part}{}", marks[0], marks[1])
    });
    format!("`{path}` from {old} to {new}")
}

/// What combat has told a fighter of in this tick, such as "`hit` by Bandit".
fn happenings(path: &VariablePath, stack: &Stack) -> Option<String> {
    let Scope::Entity(id) = &path.scope else { return None };
    path.names.first().filter(|it| *it == VariablePath::FIGHTER_STATUS)?;
    let sim = stack.simulation()?;
    let world = &sim.borrow().world;
    let own = world
        .events
        .of::<CombatEvent>()
        .filter(|it| Some(it.0) == world.entity(id) && it.1.amount.is_some());
    let told = Vec::from_iter(own.map(|(_, event)| {
        let cause = event.cause.as_ref().or(event.action.as_ref()).map(|it| format!(" ({it})"));
        let other = event.other.and_then(|it| world.name(it)).map(|name| format!(" with {name}"));
        format!("`{}`{}{}", event.name(), cause.unwrap_or_default(), other.unwrap_or_default())
    }));
    (!told.is_empty()).then(|| format!(" Its events: {}.", told.join(", ")))
}

impl WriteFinder {
    pub(super) fn new(path: &VariablePath, origin: Option<Spot>) -> Rc<RefCell<Self>> {
        Rc::new(RefCell::new(Self {
            path: path.clone(),
            origin,
            is_past_origin: false,
            counter: Counter::default(),
            value: None,
            running: None,
            unclaimed: None,
            found: None,
        }))
    }

    /// Asking again from where the last answer has led goes further back.
    fn claim(&mut self, spot: Spot, text: String) {
        self.unclaimed = None;
        if Some(spot) != self.origin {
            self.found = Some((spot, text));
        }
    }

    fn compare(&mut self, spot: Option<Spot>, moment: Moment, stack: &Stack) {
        let new = stack.fingerprint(&self.path);
        let Some(old) = self.value.replace(new.clone()).filter(|old| *old != new) else { return };
        let change = describe_change(&self.path, &old, &new);
        // A binding that has run other scripts makes its own change after they have left.
        let returned_into = spot.filter(|_| matches!(moment, Moment::Return { .. }));
        match self.running.or(returned_into) {
            Some(line) => self.claim(line, format!("This line changes {change}.")),
            None => self.unclaimed = Some(change),
        }
    }
}

impl Observer for WriteFinder {
    fn interest(&self) -> Interest {
        if self.is_past_origin { Interest::Nothing } else { Interest::Steps }
    }

    fn observe(&mut self, moment: Moment, stack: &Stack) {
        let spot = self.counter.count(moment);
        if !self.is_past_origin {
            self.compare(spot, moment, stack);
        }
        self.is_past_origin |= spot.is_some() && spot == self.origin;
        match (moment, spot) {
            (Moment::Rule(rule), Some(spot)) => {
                self.running = None;
                if let Some(change) = self.unclaimed.take() {
                    let events = happenings(&self.path, stack).unwrap_or_default();
                    self.claim(spot, format!("The engine ({rule}) has changed {change}.{events}"));
                }
            }
            (Moment::Leave { .. }, _) => self.running = None,
            (_, Some(Spot::Step(_))) => self.running = spot,
            _ => {}
        }
    }
}
