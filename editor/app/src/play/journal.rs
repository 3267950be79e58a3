//! What every fighter has done in a play, tick by tick.

use std::{any::Any, collections::VecDeque};

use indexmap::IndexMap;
use riposte_animation::{StateChange, StateEvent, WindowEvent};
use riposte_combat::{CombatEvent, Fighter};
use riposte_game::Game;
use riposte_world::{EntityId, Error, Event, Result};

/// For each fighter: twenty minutes of ticks. The earliest go first.
const MOST_SAMPLES: usize = 72_000;
const MOST_ENTRIES: usize = 20_000;
const MOST_FIGHTERS: usize = 256;

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub(crate) tick: u64,
    /// Health and stamina after the tick.
    pub(crate) levels: [f32; 2],
}

#[derive(Default)]
pub(crate) struct Entry {
    pub(crate) tick: u64,
    /// The event's name in Lua.
    pub(crate) event: String,
    /// An action, a state or a window.
    pub(crate) subject: String,
    pub(crate) cause: String,
    pub(crate) amount: Option<f64>,
    pub(crate) other: String,
    levels: [f64; 2],
}

#[derive(Default)]
pub(crate) struct Track {
    pub(crate) name: String,
    pub(crate) maxima: [f32; 2],
    pub(crate) samples: VecDeque<Sample>,
    pub(crate) entries: VecDeque<Entry>,
    /// What comes after the tick that the play has been rewound to.
    ahead: (VecDeque<Sample>, VecDeque<Entry>),
}

#[derive(Default)]
pub(crate) struct Journal {
    pub(crate) tracks: IndexMap<EntityId, Track>,
    /// How many ticks it has recorded.
    length: u64,
}

/// Moves items between two lists, so that the second starts with the first that is later.
fn split<T>(past: &mut VecDeque<T>, ahead: &mut VecDeque<T>, is_later: impl Fn(&T) -> bool) {
    while let Some(item) = past.pop_back_if(|it| is_later(it)) {
        ahead.push_front(item);
    }
    while let Some(item) = ahead.pop_front_if(|it| !is_later(it)) {
        past.push_back(item);
    }
}

fn entry(game: &Game, event: &dyn Event) -> Option<Entry> {
    let (any, named) =
        (event as &dyn Any, Entry { event: event.name().into(), ..Entry::default() });
    if let Some(CombatEvent { action, cause, amount, other, .. }) = any.downcast_ref() {
        let [subject, cause] =
            [action, cause].map(|it| it.as_deref().unwrap_or_default().to_owned());
        return Some(Entry {
            subject,
            cause,
            amount: *amount,
            other: other.and_then(|it| game.world().name(it)).unwrap_or_default(),
            ..named
        });
    }
    let state = any
        .downcast_ref::<StateEvent>()
        .filter(|it| it.change == StateChange::Entered)
        .map(|it| (&it.state, &it.layer));
    let (subject, cause) =
        state.or(any.downcast_ref::<WindowEvent>().map(|it| (&it.name, &it.clip)))?;
    Some(Entry { subject: subject.to_string(), cause: cause.to_string(), ..named })
}

impl Journal {
    /// Shows all up to a tick, and keeps the rest for a move forward.
    pub(super) fn seek(&mut self, tick: u64) {
        for Track { samples, entries, ahead, .. } in self.tracks.values_mut() {
            split(samples, &mut ahead.0, |sample| sample.tick > tick);
            split(entries, &mut ahead.1, |entry| entry.tick > tick);
        }
    }

    /// Forgets all that came after a tick.
    pub(super) fn truncate(&mut self, tick: u64) {
        if tick < self.length {
            self.seek(tick);
            self.length = tick;
            self.tracks.retain(|_, track| {
                track.ahead = Default::default();
                !track.samples.is_empty()
            });
        }
    }

    /// Call it after each tick. One that is played again is known already.
    pub(super) fn record(&mut self, game: &Game) {
        if game.ticks() <= self.length {
            return;
        }
        self.seek(self.length);
        self.length = game.ticks();
        let (tick, fighters) = (game.ticks(), game.world().in_order::<&Fighter>());
        for entity in fighters.into_iter().take(MOST_FIGHTERS) {
            let Some(status) = game.fighter(entity) else { continue };
            let (world, levels) = (game.world(), [status.health, status.stamina]);
            let Some(id) = world.id(entity) else { continue };
            let track = self.tracks.entry(id).or_insert_with(|| Track {
                name: world.name(entity).unwrap_or_default(),
                ..Track::default()
            });
            track.maxima = [status.max_health as f32, status.max_stamina as f32];
            track.samples.push_back(Sample { tick, levels: levels.map(|it| it as f32) });
            let own =
                (0..).map_while(|index| world.events.get(index)).filter(|(to, _)| *to == entity);
            track.entries.extend(
                own.filter_map(|(_, event)| Some(Entry { tick, levels, ..entry(game, event)? })),
            );
            track.samples.drain(..track.samples.len().saturating_sub(MOST_SAMPLES));
            track.entries.drain(..track.entries.len().saturating_sub(MOST_ENTRIES));
        }
        if self.tracks.len() > 2 * MOST_FIGHTERS {
            self.tracks.shift_remove_index(
                self.tracks
                    .values()
                    .position(|it| it.samples.back().is_none_or(|it| it.tick < tick))
                    .unwrap_or(0),
            );
        }
    }

    /// Every entry, in the order of their ticks.
    pub(crate) fn to_csv(&self) -> Result<Vec<u8>> {
        let mut all: Vec<_> = self
            .tracks
            .values()
            .flat_map(|track| track.entries.iter().map(move |entry| (track, entry)))
            .collect();
        all.sort_by_key(|(_, entry)| entry.tick);
        let (mut sheet, number) = (csv::Writer::from_writer(Vec::new()), |it: f64| {
            ((it * 1e4).round() / 1e4).to_string()
        });
        sheet
            .write_record([
                "tick", "fighter", "event", "subject", "cause", "amount", "other", "health",
                "stamina",
            ])
            .map_err(Error::new)?;
        for (track, Entry { tick, event, subject, cause, amount, other, levels }) in all {
            let [fighter, subject, cause, other] =
                [&track.name, subject, cause, other].map(|it| riposte_tools::inert_cell(it));
            let cells = [
                tick.to_string(),
                fighter,
                event.clone(),
                subject,
                cause,
                amount.map(number).unwrap_or_default(),
                other,
                number(levels[0]),
                number(levels[1]),
            ];
            sheet.write_record(cells).map_err(Error::new)?;
        }
        sheet.into_inner().map_err(Error::new)
    }
}
