//! `*.sequence.json`: keys on a timeline. A sequence holds no time; the entity that plays it does.

use riposte_animation::{Animation, ClipTime};
use riposte_assets::{Assets, DataFile};
use riposte_world::{
    Camera, ComponentType, Entity, Error, Field, Registry, Result, World, fail, json,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Curve, curve};

const VERSION: u64 = 1;
/// In seconds. Much beyond it, an `f32` would no longer count ticks evenly.
const LONGEST: f32 = 3600.0;
/// How long a subtitle stays unless its key says, in seconds.
const SUBTITLE_SECONDS: f32 = 3.0;

/// What the keys of a track do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TrackKind {
    /// They give a component's field its value.
    #[default]
    Field,
    /// Each cuts to the camera that it names or, with none, back to the game's.
    Camera,
    /// Each plays a clip.
    Clip,
    /// Each plays a sound's file.
    Sound,
    /// Each shows a line of text.
    Subtitle,
    /// Each sends an event.
    Event,
}

/// One moment of a track.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Key {
    /// In seconds.
    pub time: f32,
    /// A field's value in its file form. In other tracks it is text.
    pub value: Value,
    /// How a field goes on to the next key.
    #[serde(default)]
    pub curve: Curve,
    /// How long a subtitle stays, or a clip loops.
    pub seconds: Option<f32>,
}

impl Key {
    /// Its value, in any track but a field's.
    pub fn text(&self) -> &str {
        self.value.as_str().unwrap_or_default()
    }
}

/// The keys of one thing.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Track {
    /// What they do.
    pub kind: TrackKind,
    /// What they do it to, as [`Sequence::find`] takes it.
    pub target: String,
    /// A component and one of its fields, such as `transform.position`.
    pub field: String,
    /// In the order of their times.
    pub keys: Vec<Key>,
}

impl Track {
    /// The component and the field that it keys.
    pub fn field_in<'a>(&self, registry: &'a Registry) -> Result<(&'a ComponentType, &'a Field)> {
        let Some((component, field)) = self.field.split_once('.') else {
            fail!("`field` must be like `transform.position`, not `{}`", self.field)
        };
        let component = registry.get(component)?;
        Ok((component, component.field(field)?))
    }

    /// The value of its field at a time. None with no keys.
    pub fn value_at(&self, field: &Field, time: f32) -> Option<Value> {
        curve::value_at(&self.keys, &field.kind, time)
    }

    /// Its keys up to a time, the latest last.
    fn until(&self, time: f32) -> &[Key] {
        &self.keys[..self.keys.partition_point(|key| key.time <= time)]
    }

    fn check(&self, (world, registry): (&World, &Registry), owner: Entity) -> Result<()> {
        Sequence::find(world, owner, &self.target)?;
        for key in &self.keys {
            let checked = match self.kind {
                TrackKind::Field => self.field_in(registry)?.1.kind.accept(&key.value).map(drop),
                TrackKind::Camera if !key.text().is_empty() => {
                    Sequence::camera(world, owner, key.text()).map(drop)
                }
                _ => Ok(()),
            };
            checked.map_err(|error| error.within(format_args!("the key at {} s", key.time)))?;
        }
        Ok(())
    }
}

/// What a track makes of a field at some time.
#[expect(missing_docs, reason = "the names say it all")]
pub struct KeyedField<'a> {
    pub entity: Entity,
    pub component: &'a ComponentType,
    pub field: &'a str,
    pub value: Value,
}

/// The content of a sequence's file.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Sequence {
    #[serde(rename = "version")]
    _version: u64,
    /// In seconds. It is at least as long as its keys need.
    #[serde(default)]
    pub length: f32,
    /// Whether the player only watches it, and can skip it.
    #[serde(default)]
    pub cutscene: bool,
    /// Of two that key one field, the later wins.
    #[serde(default)]
    pub tracks: Vec<Track>,
}

impl DataFile for Sequence {
    fn parse(text: &str) -> Result<Self> {
        let mut sequence: Self = json::parse_versioned(text, VERSION)?;
        for (index, track) in sequence.tracks.iter_mut().enumerate() {
            for key in &track.keys {
                let usual = if track.kind == TrackKind::Subtitle { SUBTITLE_SECONDS } else { 0.0 };
                if key.time < 0.0 || key.seconds.is_some_and(|it| it <= 0.0) {
                    fail!(
                        "tracks[{index}]: a key's `time` cannot be negative, and its `seconds` must be above 0"
                    );
                } else if track.kind != TrackKind::Field && !key.value.is_string() {
                    fail!(
                        "tracks[{index}]: the key at {} s: `value` must be text, not {}",
                        key.time,
                        key.value
                    );
                }
                sequence.length = sequence.length.max(key.time + key.seconds.unwrap_or(usual));
            }
            track.keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        }
        if !(0.0..=LONGEST).contains(&sequence.length) {
            fail!("must last from 0 to {LONGEST} seconds, not {}", sequence.length);
        }
        Ok(sequence)
    }
}

impl Sequence {
    /// What the name of its file ends in.
    pub const EXTENSION: &str = "sequence.json";

    /// What a name means to the entity that plays a sequence. With no name or `.`, that is the entity itself.
    /// Otherwise it is the one below it with that name, or else the one with that id or name anywhere.
    pub fn find(world: &World, owner: Entity, name: &str) -> Result<Entity> {
        if name.is_empty() || name == "." {
            return Ok(owner);
        }
        let below = world.named(name).find(|it| world.lineage(*it).any(|above| above == owner));
        let found = below.or_else(|| world.entity(&name.into())).or_else(|| world.find(name));
        found.ok_or_else(|| Error::new(format!("no entity has the name or the id `{name}`")))
    }

    fn camera(world: &World, owner: Entity, name: &str) -> Result<Entity> {
        let found = Self::find(world, owner, name)?;
        if !world.ecs.satisfies::<&Camera>(found) {
            fail!("`{name}` has no `camera`");
        }
        Ok(found)
    }

    /// Those of one kind.
    pub fn tracks_of(&self, kind: TrackKind) -> impl Iterator<Item = &Track> {
        self.tracks.iter().filter(move |track| track.kind == kind)
    }

    /// The tracks that cannot work for an entity, each with its place and the cause.
    pub fn problems(
        &self,
        world: &World,
        registry: &Registry,
        owner: Entity,
    ) -> Vec<(usize, Error)> {
        let problem = |(index, track): (usize, &Track)| {
            Some((index, track.check((world, registry), owner).err()?))
        };
        self.tracks.iter().enumerate().filter_map(problem).collect()
    }

    /// The fields that it keys, at a time. Tracks that cannot work are left out.
    pub fn fields_at<'a>(
        &self,
        world: &World,
        registry: &'a Registry,
        owner: Entity,
        time: f32,
    ) -> Vec<KeyedField<'a>> {
        let keyed = |track: &Track| {
            let (component, field) = track.field_in(registry).ok()?;
            let entity = Self::find(world, owner, &track.target).ok()?;
            Some(KeyedField {
                entity,
                component,
                field: &field.name,
                value: track.value_at(field, time)?,
            })
        };
        self.tracks_of(TrackKind::Field).filter_map(keyed).collect()
    }

    /// The camera that it has cut to at a time.
    pub fn camera_at(&self, world: &World, owner: Entity, time: f32) -> Option<Entity> {
        let cuts = self.tracks_of(TrackKind::Camera).filter_map(|track| track.until(time).last());
        let name = cuts.max_by(|a, b| a.time.total_cmp(&b.time))?.text();
        Self::camera(world, owner, name).ok().filter(|_| !name.is_empty())
    }

    /// The subtitles that are on show at a time, one for each track.
    pub fn subtitles_at(&self, time: f32) -> impl Iterator<Item = &str> {
        let latest =
            self.tracks_of(TrackKind::Subtitle).filter_map(move |track| track.until(time).last());
        latest
            .filter(move |key| time < key.time + key.seconds.unwrap_or(SUBTITLE_SECONDS))
            .map(Key::text)
            .filter(|it| !it.is_empty())
    }

    /// Lays its clips over their entities' own, as of the tick before and now. Returns those entities,
    /// each with how that went.
    pub fn overlay_clips(
        &self,
        world: &mut World,
        assets: &Assets,
        owner: Entity,
        times: [f32; 2],
    ) -> Vec<(Entity, Result<()>)> {
        let mut outcomes = Vec::new();
        for track in self.tracks_of(TrackKind::Clip) {
            let Ok(entity) = Self::find(world, owner, &track.target) else { continue };
            // The one before the latest may still be fading out under it.
            let begun = track.until(times[1]);
            let playing =
                begun[begun.len().saturating_sub(2)..].iter().filter(|key| !key.text().is_empty());
            let clips = Vec::from_iter(playing.map(|key| ClipTime {
                clip: key.text(),
                elapsed: times.map(|time| time - key.time),
                seconds: key.seconds,
            }));
            outcomes.push((entity, Animation::overlay(world, assets, entity, &clips)));
        }
        outcomes
    }
}
