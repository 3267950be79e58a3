use mlua::{Either, Lua, Table};
use riposte_world::{Entity, Sound, SoundPlayed, fail};

use super::events::check_room;
use crate::{
    api::{Api, with_sim},
    convert::{Finite, Handle, Name, Options, Vector},
    vm::Meter,
};

const MOST_BUSES: usize = 100;

/// A missing file is an error with a sound device or without one.
fn sound(lua: &Lua, Name(path): Name, options: &Options, usual_bus: &str) -> mlua::Result<Sound> {
    Meter::spend(lua, 5000)?;
    with_sim(lua, |sim| sim.assets.project().find(&path))?;
    let number = |name, usual, low, high| {
        mlua::Result::Ok(options.get(name)?.map_or(usual, |Finite(it)| it.clamp(low, high)))
    };
    let mut sound = Sound::default();
    sound.path = path.into();
    sound.volume = number("volume", sound.volume, 0.0, 10.0)?;
    sound.pitch = number("pitch", sound.pitch, 0.05, 20.0)?;
    sound.range = number("range", sound.range, 0.01, f32::MAX)?;
    sound.bus = options.get("bus")?.map_or(usual_bus.into(), |Name(bus)| bus);
    Ok(sound)
}

fn play(lua: &Lua, (path, options): (Name, Option<Table>)) -> mlua::Result<()> {
    let options = Options::new(options, &["at", "volume", "pitch", "range", "bus"])?;
    let (sound, at) =
        (sound(lua, path, &options, "effects")?, options.get::<Either<Handle, Vector>>("at")?);
    with_sim(lua, |sim| {
        let (entity, position) = match at {
            Some(Either::Left(handle)) => (
                handle.alive(&sim.world)?,
                Some(sim.world.world_transform(handle.0).translation.into()),
            ),
            at => (Entity::DANGLING, at.and_then(|at| at.right()).map(|it| it.0)),
        };
        check_room(sim).map(|()| sim.world.events.send(entity, SoundPlayed::new(sound, position)))
    })
}

fn music(lua: &Lua, (path, options): (Option<Name>, Option<Table>)) -> mlua::Result<()> {
    let options = Options::new(options, &["fade", "volume", "looping"])?;
    let mut music = path.map(|path| sound(lua, path, &options, "music")).transpose()?;
    if let Some(music) = &mut music {
        (music.positional, music.looping) = (false, options.get("looping")?.unwrap_or(true));
    }
    let fade = options.get("fade")?.map_or(1.0, |Finite(seconds)| seconds.clamp(0.0, 600.0));
    with_sim(lua, |sim| {
        (sim.mix.music, sim.mix.music_fade) = (music, fade);
        Ok(())
    })
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module = api.module("audio", "Sounds and music, from WAV, Ogg Vorbis, FLAC or MP3 files. For a loop that stays with an entity, use the `sound` component.")?;
    module.raw(
        "play(path: string, options?: SoundOptions)",
        "Plays a sound once, and sends `sound_played`.",
        play,
    )?;
    module.raw(
        "music(path: string?, options?: MusicOptions)",
        "Cross-fades to a piece of music on the `music` bus, or to silence if `path` is nil. Asking for the piece that is already playing does not restart it, even in a new scene.",
        music,
    )?;
    module.function(
        "set_volume(bus: string, volume: number)",
        "Sets the volume of a bus, from 0 to 1. A bus is a group of sounds, such as `effects` or `music`. The bus `master` affects all the others.",
        |sim, (Name(bus), Finite(volume))| {
            if sim.mix.volumes.len() >= MOST_BUSES && !sim.mix.volumes.contains_key(&bus) {
                fail!("a game is limited to {MOST_BUSES} buses");
            }
            sim.mix.volumes.insert(bus, volume.clamp(0.0, 1.0));
            Ok(())
        },
    )?;
    module.function(
        "volume(bus: string): number",
        "Returns the volume of a bus, which is a group of sounds such as `effects` or `music`.",
        |sim, Name(bus)| Ok(sim.mix.volume(&bus)),
    )?;
    api.record(
        "SoundOptions",
        "How to play a sound.",
        &[
            (
                "at?: Entity|Vec3",
                "The position that the sound comes from, or an entity for it to follow. If left out, the sound is heard everywhere.",
            ),
            ("volume?: number", "1 if left out."),
            ("pitch?: number", "A factor on its speed and pitch. 1 if left out."),
            ("range?: number", "The distance at which the sound has faded to silence. It is 30 metres if left out."),
            ("bus?: string", "The bus, or group of sounds, whose volume applies to this sound. It is `effects` if left out."),
        ],
    );
    api.record(
        "MusicOptions",
        "How to play music.",
        &[
            ("fade?: number", "Seconds of cross-fade. 1 if left out."),
            ("volume?: number", "1 if left out."),
            ("looping?: boolean", "True if left out."),
        ],
    );
    Ok(())
}
