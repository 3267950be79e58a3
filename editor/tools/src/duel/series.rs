//! Many episodes of one pair, and what they add up to.

use std::{
    fmt,
    sync::atomic::{AtomicU32, Ordering},
    thread,
};

use riposte_ai::Brain;
use riposte_game::{Arena, Record, Verdict};
use riposte_world::{Error, Result};
use serde::Serialize;

/// How many standard deviations hold 95%.
const Z: f64 = 1.959_964;

pub struct Series {
    pub files: [String; 2],
    pub records: Vec<Record>,
}

impl Series {
    /// Plays on all cores. `goes_on` is asked before each episode.
    pub fn play(
        arena: &Arena,
        files: [String; 2],
        seed: u64,
        count: u32,
        goes_on: &(dyn Fn() -> bool + Sync),
    ) -> Result<Self> {
        let next = AtomicU32::new(0);
        let work = || {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let play =
                |number: u32| arena.play([&files[0], &files[1]], seed.wrapping_add(number.into()));
            numbers.take_while(|it| *it < count && goes_on()).map(play).collect::<Result<Vec<_>>>()
        };
        // Not rayon's threads, which would begin other episodes while they wait for a policy.
        let shares = thread::scope(|scope| {
            let workers =
                Vec::from_iter((0..rayon::current_num_threads()).map(|_| scope.spawn(work)));
            let ended = workers
                .into_iter()
                .map(|it| it.join().unwrap_or_else(|_| Err(Error::new("an episode has failed"))));
            ended.collect::<Result<Vec<_>>>()
        });
        let mut records = shares?.concat();
        records.sort_by_key(|it| it.seed.wrapping_sub(seed));
        Ok(Self { files, records })
    }

    pub fn names(&self) -> [String; 2] {
        self.files.each_ref().map(|it| Brain::name_of(it).unwrap_or_default())
    }

    pub(super) fn wins(&self) -> Estimate {
        let summary = self.summary();
        Estimate::of_share(summary.wins, summary.episodes)
    }

    pub fn summary(&self) -> Summary {
        Summary::of(&self.records)
    }
}

/// All of it is A's.
#[derive(Default, Serialize)]
pub struct Summary {
    pub(super) episodes: u64,
    pub(super) wins: u64,
    pub(super) losses: u64,
    pub(super) draws: u64,
    attacks: u64,
    hits: u64,
    attacks_into_guard: u64,
    damage_dealt: f64,
    damage_taken: f64,
    pub ticks: u64,
}

/// A figure, with the ends of its 95% confidence interval.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub(super) value: f64,
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Estimate {
    /// Wilson's interval, which holds near 0 and 1 too.
    pub(super) fn of_share(count: u64, whole: u64) -> Self {
        let (value, whole) = (count as f64 / whole as f64, whole as f64);
        let middle = value + Z * Z / (2.0 * whole);
        let reach = Z * (value * (1.0 - value) / whole + Z * Z / (4.0 * whole * whole)).sqrt();
        let [low, high] =
            [-reach, reach].map(|it| ((middle + it) / (1.0 + Z * Z / whole)).clamp(0.0, 1.0));
        Self { value, low, high }
    }

    /// The ratio of two sums. Its spread is taken over episodes, since one episode's attacks are not independent.
    pub(super) fn of_ratio(records: &[Record], part: impl Fn(&Record) -> [f64; 2]) -> Self {
        let [above, below] =
            [0, 1].map(|side| records.iter().map(|it| part(it)[side]).sum::<f64>());
        let (value, count) = (above / below, records.len() as f64);
        let squares: f64 =
            records.iter().map(&part).map(|[above, below]| (above - value * below).powi(2)).sum();
        let reach = Z * (squares * count / (count - 1.0)).sqrt() / below;
        Self { value, low: (value - reach).clamp(0.0, f64::MAX), high: value + reach }
    }
}

impl Summary {
    pub(super) fn of<'a>(records: impl IntoIterator<Item = &'a Record>) -> Self {
        let mut sum = Self::default();
        for Record { outcome, ticks, tallies: [tally, _], .. } in records {
            *match outcome {
                Verdict::Win => &mut sum.wins,
                Verdict::Loss => &mut sum.losses,
                Verdict::Draw => &mut sum.draws,
            } += 1;
            sum.episodes += 1;
            sum.attacks += u64::from(tally.attacks);
            sum.hits += u64::from(tally.hits);
            sum.attacks_into_guard += u64::from(tally.attacks_into_guard);
            sum.damage_dealt += tally.damage_dealt;
            sum.damage_taken += tally.damage_taken;
            sum.ticks += ticks;
        }
        sum
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { wins, losses, draws, attacks, .. } = self;
        let [hit, into_guard] = [self.hits, self.attacks_into_guard]
            .map(|it| 100.0 * it as f64 / self.attacks.max(1) as f64);
        let taken = self.damage_taken / self.episodes.max(1) as f64;
        write!(
            out,
            "{wins} won, {losses} lost, {draws} drawn; of {attacks} attacks {hit:.1}% hit and {into_guard:.1}% were into a guard; {taken:.1} damage taken an episode"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::Estimate;

    #[test]
    fn wilson_s_interval_has_its_known_ends() {
        for (count, whole, ends) in
            [(50, 100, [0.4038, 0.5962]), (0, 10, [0.0, 0.2775]), (100, 100, [0.9630, 1.0])]
        {
            let Estimate { low, high, .. } = Estimate::of_share(count, whole);
            assert!(
                (low - ends[0]).abs() < 1e-4 && (high - ends[1]).abs() < 1e-4,
                "{low} to {high}"
            );
        }
    }
}
