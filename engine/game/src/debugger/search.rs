//! Going backwards: earlier ticks are played again, latest first, until one has what is sought.

use riposte_script::VariablePath;

use super::{
    Debugger, Motion, Position, Reason, Stop,
    scan::{Goal, Scan},
    spots::Spot,
    timeline::quietly,
    writes::{WriteFinder, describe_change},
};
use crate::{Game, game::BETWEEN_TICKS};

/// How many ticks are searched at a time, at most.
const WIDEST: u64 = 64;

enum Quarry {
    Line(Goal),
    Write(VariablePath),
}

pub(super) struct Search {
    quarry: Quarry,
    /// Where it began: a stop, or else the end of a tick.
    pub(super) origin: Result<Stop, u64>,
    /// The latest tick that has yet to be searched, if there is one.
    last: Option<u64>,
    width: u64,
}

type Finding = Option<(Position, Reason)>;

impl Search {
    fn origin_in(&self, tick: u64) -> Option<Spot> {
        self.origin.as_ref().ok().filter(|stop| stop.tick == tick).map(|stop| stop.spot)
    }
}

impl Debugger {
    fn begin_search(&mut self, game: &mut Game, quarry: Quarry) {
        self.cancel(game);
        self.follow_edits(game);
        let origin = self.stop.take().ok_or_else(|| self.timeline.mark(game).ticks());
        let last = origin.as_ref().map_or_else(|ticks| *ticks, |stop| stop.tick);
        self.search = Some(Search { quarry, origin, last: Some(last), width: 1 });
    }

    pub(super) fn search_for_line(&mut self, game: &mut Game, motion: Motion) {
        self.begin_search(
            game,
            Quarry::Line(Goal::of(motion, self.stop.as_ref().map(|it| it.level))),
        );
    }

    /// Begins a [search](Self::search) for the line or the rule that has last changed a [lasting](VariablePath::is_lasting) variable.
    pub fn find_write(&mut self, game: &mut Game, path: &VariablePath) {
        self.begin_search(game, Quarry::Write(path.clone()));
    }

    /// While it is going backwards, the tick that it has come to.
    pub fn searched_tick(&self) -> Option<u64> {
        self.search.as_ref().map(|search| search.last.unwrap_or(0))
    }

    /// Searches a little further back. If that ends the search with nothing found, it says why.
    pub fn search(&mut self, game: &mut Game) -> Option<String> {
        if self.timeline.is_outdated(game) {
            self.follow_edits(game);
            return Some("Files have been edited, which has ended the search.".into());
        }
        let mut search = self.search.take()?;
        let oldest =
            self.timeline.first_tick().max(matches!(search.quarry, Quarry::Write(_)).into());
        let Some(last) = search.last.filter(|last| *last >= oldest) else {
            return Some(self.give_up(game, search));
        };
        let after_a_snapshot = self.timeline.snapshot_before(last.saturating_sub(1)).ticks() + 1;
        let first =
            (last + 1).saturating_sub(search.width).max(after_a_snapshot).max(oldest).min(last);
        let found = match &search.quarry {
            Quarry::Line(goal) => self.last_line(game, *goal, &search, [first, last]),
            Quarry::Write(path) => self.last_write(game, path, &search, [first, last]),
        };
        match found {
            Some((position, reason)) => self.halt(game, position, reason),
            None => {
                // A step back mostly ends in its own tick, or else in the one before.
                let width = if search.origin_in(last).is_some() { 1 } else { search.width * 8 };
                (search.last, search.width) = (first.checked_sub(1), width.min(WIDEST));
                self.search = Some(search);
            }
        }
        None
    }

    fn give_up(&mut self, game: &mut Game, search: Search) -> String {
        let since = match self.timeline.first_tick() {
            0 => "since the game began".into(),
            tick => format!("since files were edited, before tick {tick}"),
        };
        let text = match &search.quarry {
            Quarry::Line(Goal::None) => {
                self.timeline.go_to(game, self.timeline.earliest());
                return format!("No breakpoint has been passed {since}.");
            }
            Quarry::Line(_) => format!("No earlier line has run {since}."),
            Quarry::Write(path) => format!("`{path}` has not changed {since}."),
        };
        self.search = Some(search);
        self.cancel(game);
        text
    }

    fn last_line(
        &mut self,
        game: &mut Game,
        goal: Goal,
        search: &Search,
        [first, last]: [u64; 2],
    ) -> Finding {
        let mut found = None;
        for tick in first..=last {
            let scan = Scan::new(&self.breakpoints, goal, search.origin_in(tick), true);
            self.repeat(game, tick, scan.clone());
            let scan = &mut *scan.borrow_mut();
            if tick > 0 && !scan.is_tainted && !scan.is_cut_short {
                quietly(game, |game| self.timeline.accept(game));
            }
            found =
                scan.found.take().map(|(spot, reason)| (Position { tick, spot }, reason)).or(found);
        }
        found
    }

    /// Compares the variable after each tick, and looks inside only the last one that has changed it.
    fn last_write(
        &mut self,
        game: &mut Game,
        path: &VariablePath,
        search: &Search,
        [first, last]: [u64; 2],
    ) -> Finding {
        if search.origin_in(last).is_some() {
            return self.write_within(game, path, last, search.origin_in(last));
        }
        let read = |game: &Game| game.scripts.look(|stack| stack.fingerprint(path));
        self.timeline.go_before(game, first);
        let (mut value, mut latest) = (read(game), None);
        for tick in first..=last {
            quietly(game, |game| self.timeline.play(game, tick, &mut |_| ()));
            let played = read(game);
            quietly(game, |game| self.timeline.accept(game));
            let tuned = read(game);
            if played != tuned && search.origin_in(tick + 1) != Some(Spot::Rule(0)) {
                latest = Some((tick + 1, Some(describe_change(path, &played, &tuned))));
            } else if played != value {
                latest = Some((tick, None));
            }
            value = tuned;
        }
        match latest? {
            (tick, None) => self.write_within(game, path, tick, None),
            (tick, Some(change)) => {
                let reason =
                    Reason::Change(format!("You ({BETWEEN_TICKS}) have changed {change}."));
                Some((Position { tick, spot: Spot::Rule(0) }, reason))
            }
        }
    }

    fn write_within(
        &mut self,
        game: &mut Game,
        path: &VariablePath,
        tick: u64,
        origin: Option<Spot>,
    ) -> Finding {
        let finder = WriteFinder::new(path, origin);
        self.repeat(game, tick, finder.clone());
        let (spot, text) = finder.borrow_mut().found.take()?;
        Some((Position { tick, spot }, Reason::Change(text)))
    }
}
