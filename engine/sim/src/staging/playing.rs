//! Playing sequences: their time, their fields, and the sounds and events that they pass.

use std::{ops::Bound, ops::RangeBounds, sync::Arc};

use riposte_world::{
    Component, Entity, Error, Event, EventValue, FieldValue, Result, Sound, SoundPlayed,
    TICK_SECONDS, Widget,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{KeyedField, Sequence, TrackKind};
use crate::Simulation;

/// Plays a sequence, which is a timeline that animates things in the scene, such as a cutscene. The entity's script
/// gets `on_sequence_finished` at the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SequencePlayer {
    /// The sequence's file, `NAME.sequence.json`.
    #[schemars(extend("extensions" = [Sequence::EXTENSION]))]
    pub file: Arc<str>,
    /// Whether the sequence is playing. This turns itself off at the end, and the fields that the sequence animates
    /// keep their last values.
    pub playing: bool,
    /// Whether it starts over at its end.
    pub looping: bool,
    /// Whether it runs towards its start. It then plays no sounds, and sends none of its tracks' events.
    pub backwards: bool,
    /// A factor on time.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub speed: f32,
    /// How far it has come, in seconds.
    #[schemars(range(min = 0.0))]
    pub time: f32,
}

impl Component for SequencePlayer {
    const NAME: &str = "sequence";
}

impl Default for SequencePlayer {
    fn default() -> Self {
        Self {
            file: Arc::default(),
            playing: false,
            looping: false,
            backwards: false,
            speed: 1.0,
            time: 0.0,
        }
    }
}

impl SequencePlayer {
    /// What an entity gets as its sequence ends.
    pub const FINISHED: &str = "sequence_finished";

    /// How far a tick takes it.
    pub(super) fn step(&self) -> f32 {
        self.speed * if self.backwards { -TICK_SECONDS } else { TICK_SECONDS }
    }
}

/// An event that is only a name.
#[derive(Debug)]
pub(super) struct Signal(pub(super) String);

impl Event for Signal {
    fn name(&self) -> &str {
        &self.0
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        Vec::new()
    }
}

type Playing = (Entity, SequencePlayer, Arc<Sequence>);

impl Simulation {
    fn sequence_of(&self, entity: Entity) -> Result<Playing> {
        let player =
            self.world.ecs.get::<&SequencePlayer>(entity).ok().filter(|it| !it.file.is_empty());
        let player = SequencePlayer::clone(
            &*player.ok_or_else(|| Error::new("has no `sequence` with a file"))?,
        );
        let sequence = self.assets.required(&player.file)?;
        Ok((entity, player, sequence))
    }

    /// Those that are playing, oldest first.
    pub(super) fn playing_sequences(&mut self) -> Vec<Playing> {
        let is_playing = |it: &SequencePlayer| it.playing && !it.file.is_empty();
        let all = self.world.ecs.query_mut::<(Entity, &SequencePlayer)>().into_iter();
        let mut entities = Vec::from_iter(all.filter(|it| is_playing(it.1)).map(|it| it.0));
        self.world.ecs.sort_by_age(&mut entities);
        entities
            .into_iter()
            .filter_map(|entity| {
                self.sequence_of(entity).map_err(|error| self.report_once(entity, error)).ok()
            })
            .collect()
    }

    /// Plays an entity's sequence from its start.
    pub fn play_sequence(&mut self, entity: Entity) -> Result<()> {
        let (_, player, _) = self.sequence_of(entity)?;
        self.world.insert(
            entity,
            SequencePlayer { playing: true, backwards: false, time: 0.0, ..player },
        );
        Ok(())
    }

    /// Has it run to its end or to its start from where it is, unless it is there.
    pub fn turn_sequence(&mut self, entity: Entity, backwards: bool) -> Result<()> {
        let (_, player, sequence) = self.sequence_of(entity)?;
        let playing = if backwards { player.time > 0.0 } else { player.time < sequence.length };
        self.world.insert(
            entity,
            SequencePlayer { playing: playing || player.playing, backwards, ..player },
        );
        Ok(())
    }

    /// Ends a sequence that is playing, at once. The events that were still to come are sent, and no sound plays.
    pub fn skip_sequence(&mut self, entity: Entity) -> Result<()> {
        let (_, player, sequence) = self.sequence_of(entity)?;
        if player.playing {
            let end = if player.backwards { f32::NEG_INFINITY } else { f32::INFINITY };
            self.run_sequence((entity, player, sequence), end);
        }
        Ok(())
    }

    /// Sends the events of the keys within a stretch of time, in their order.
    fn pass_keys(
        &mut self,
        (owner, sequence): (Entity, &Sequence),
        stretch: (Bound<f32>, Bound<f32>),
        has_sound: bool,
    ) {
        let is_cue = |kind| kind == TrackKind::Event || (kind == TrackKind::Sound && has_sound);
        let keys = sequence
            .tracks
            .iter()
            .filter(|track| is_cue(track.kind))
            .flat_map(|track| track.keys.iter().map(move |key| (track, key)));
        let mut passed = Vec::from_iter(
            keys.filter(|(_, key)| stretch.contains(&key.time) && !key.text().is_empty()),
        );
        passed.sort_by(|a, b| a.1.time.total_cmp(&b.1.time));
        for (track, key) in passed {
            let Ok(target) = Sequence::find(&self.world, owner, &track.target) else { continue };
            if track.kind == TrackKind::Event {
                self.world.events.send(target, Signal(key.text().into()));
                continue;
            }
            let mut sound = Sound::default();
            sound.path = key.text().into();
            // A cutscene's own sounds belong to no place.
            let is_placed = !(sequence.cutscene && track.target.is_empty());
            let position = is_placed.then(|| self.world.world_transform(target).translation.into());
            self.world.events.send(target, SoundPlayed::new(sound, position));
        }
    }

    /// Takes a sequence on to a time. An endless one skips it.
    fn run_sequence(&mut self, (entity, mut player, sequence): Playing, to: f32) {
        let (from, length, is_skipped) = (player.time, sequence.length, to.is_infinite());
        let has_ended = if player.backwards { to <= 0.0 } else { to >= length };
        let loops = has_ended && player.looping && !is_skipped && length > 0.0;
        player.time = if loops { to.rem_euclid(length) } else { to.clamp(0.0, length) };
        player.playing = loops || !has_ended;
        if from == 0.0
            && let Err(error) = check(self, entity)
        {
            self.report_once(entity, error);
        }
        if !player.backwards {
            let end = if has_ended { Bound::Unbounded } else { Bound::Excluded(to) };
            self.pass_keys((entity, &sequence), (Bound::Included(from), end), !is_skipped);
            if loops {
                self.pass_keys(
                    (entity, &sequence),
                    (Bound::Unbounded, Bound::Excluded(player.time)),
                    true,
                );
            }
        }
        if !player.playing {
            self.world.events.send(entity, Signal(SequencePlayer::FINISHED.into()));
        }
        let (time, registry) = (player.time, self.registry.clone());
        self.world.insert(entity, player);
        for KeyedField { entity: target, component, field, value } in
            sequence.fields_at(&self.world, &registry, entity, time)
        {
            if let Err(error) =
                component.set(&mut self.world, target, [(field, FieldValue::Other(value))])
            {
                self.report_once(target, error);
            }
        }
        self.has_new_models = true;
    }
}

pub(super) fn advance(sim: &mut Simulation) {
    for (entity, ..) in sim.playing_sequences() {
        // An earlier one may have keyed this one's fields.
        if let Ok(playing) = sim.sequence_of(entity)
            && playing.1.playing
        {
            let to = playing.1.time + playing.1.step();
            sim.run_sequence(playing, to);
        }
    }
    sim.catch_up();
}

pub(super) fn check(sim: &Simulation, entity: Entity) -> Result<()> {
    if !sim.world.ecs.get::<&SequencePlayer>(entity).is_ok_and(|it| !it.file.is_empty()) {
        return Ok(());
    }
    let (_, player, sequence) = sim.sequence_of(entity)?;
    match sequence.problems(&sim.world, &sim.registry, entity).into_iter().next() {
        Some((index, error)) => {
            Err(Error::new(format!("{}: tracks[{index}]: {error}", player.file)))
        }
        None => Ok(()),
    }
}

/// Keeps this tick's input from the game while a cutscene plays. `menu_accept` skips it, and the keys
/// of `pause` still get through.
pub(crate) fn hold_player(sim: &mut Simulation) {
    let cutscenes = Vec::from_iter(sim.playing_sequences().into_iter().filter(|it| it.2.cutscene));
    if cutscenes.is_empty() || sim.is_paused || Widget::open_menu(&sim.world).is_some() {
        return;
    }
    let keys = |action| sim.actions.keys(action).unwrap_or_default();
    let skips = keys("menu_accept").iter().any(|key| sim.input.was_pressed(*key));
    sim.input.keep_only(keys("pause"));
    for cutscene in cutscenes.into_iter().filter(|_| skips) {
        let outcome = sim.skip_sequence(cutscene.0);
        sim.report(outcome.err());
    }
}
