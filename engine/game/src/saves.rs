//! The content of a `*.save.json` file.

use std::collections::BTreeMap;

use riposte_animation::{Bookmark, Playback};
use riposte_assets::Loading;
use riposte_combat::{Combat, Vitals};
use riposte_dialogue::SavedDialogue;
use riposte_physics::Momentum;
use riposte_script::Stage;
use riposte_world::{Entity, EntityId, Result, Scene, SceneEntity, Sound, World, json};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Game;

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Save {
    version: u64,
    scene: String,
    played_ticks: u64,
    random: u64,
    music: Option<Sound>,
    data: Value,
    entities: Vec<SceneEntity>,
    states: BTreeMap<EntityId, State>,
    #[serde(default, skip_serializing_if = "Talking::is_untouched")]
    dialogue: Talking,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Talking {
    state: SavedDialogue,
    speaker: Option<EntityId>,
    is_shown: bool,
}

impl Talking {
    fn is_untouched(&self) -> bool {
        *self == Self::default()
    }
}

/// What an entity has besides its components.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct State {
    #[serde(skip_serializing_if = "Option::is_none")]
    script: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    momentum: Option<Momentum>,
    #[serde(skip_serializing_if = "Option::is_none")]
    animation: Option<Bookmark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fighter: Option<Vitals>,
    #[serde(skip_serializing_if = "Option::is_none")]
    brain: Option<riposte_ai::Memory>,
}

impl Game {
    fn state_of(&self, entity: Entity) -> Result<State> {
        let script = self.scripts.saved_fields(entity);
        let Stage { world, physics, ai, .. } = &*self.stage.borrow();
        Ok(State {
            script: script.map_err(|error| world.blame(entity, error))?,
            momentum: physics.momentum(entity),
            brain: ai.memory(world, entity),
            fighter: Combat::vitals(world, entity),
            animation: world.ecs.get::<&Playback>(entity).map(|it| it.bookmark()).ok(),
        })
    }

    /// Saves to a slot, between ticks. If that fails, the slot is as it was.
    pub fn save(&mut self, slot: &str) -> Result<()> {
        let (mut entities, mut states) = (Vec::new(), BTreeMap::new());
        let all = self.world().in_order::<()>();
        for entity in all.into_iter().filter(|&it| self.stage.borrow().is_saved(it)) {
            let (state, stage) = (self.state_of(entity)?, self.stage.borrow());
            let Some(mut record) = SceneEntity::capture(&stage.world, entity, &stage.registry)
            else {
                continue;
            };
            record.map_references(&stage.registry, |id| {
                stage.is_saved(stage.world.entity(id)?).then(|| id.clone())
            });
            states.extend((state != State::default()).then(|| (record.id.clone(), state)));
            entities.push(record);
        }
        let data = self.scripts.saved_data()?;
        let stage = &mut *self.stage.borrow_mut();
        let (scene, music) = (stage.scene_file.clone(), stage.mix.music.clone());
        let Stage { played_ticks, random, .. } = *stage;
        let speaker = stage.speaker.and_then(|it| stage.world.id(it));
        let dialogue =
            Talking { state: stage.dialogue.save(), speaker, is_shown: stage.shows_talk };
        let save = Save {
            version: VERSION,
            scene,
            played_ticks,
            random,
            music,
            data,
            entities,
            states,
            dialogue,
        };
        let text = json::to_text(&json::to_value(&save));
        // What could not be loaded must not replace what can.
        parse(&text, stage).map_err(|error| error.within("the game cannot be saved as it is"))?;
        stage.slots.write(slot, text)
    }

    /// Loads a slot, between ticks. If it is missing or damaged, the game is as it was.
    pub fn load(&mut self, slot: &str) -> Result<()> {
        let (save, scene) =
            self.with_stage(|stage| stage.slots.read(slot, |text| parse(text, stage)))?;
        self.replace_entities(&scene, &save.scene);
        let mut problems = Vec::from_iter(self.scripts.restore_data(&save.data).err());
        self.scripts.sync();
        let find = |(id, state)| Some((self.world().entity(id)?, state));
        let states: Vec<(Entity, &State)> = save.states.iter().filter_map(find).collect();
        for &(entity, state) in &states {
            problems.extend(
                state.script.as_ref().and_then(|it| self.scripts.restore_fields(entity, it).err()),
            );
        }
        self.with_stage(|stage| {
            (stage.played_ticks, stage.mix.music) = (save.played_ticks, save.music.clone());
            let Talking { state, speaker, is_shown } = &save.dialogue;
            (stage.speaker, stage.shows_talk) =
                (speaker.as_ref().and_then(|it| stage.world.entity(it)), *is_shown);
            problems.extend(stage.dialogue.restore(state.clone(), &stage.assets).err());
        });
        // Before scripts start, so that they read what was saved, and again for fighters that they make.
        let mut unrestored = Vec::from_iter(
            states.iter().filter_map(|(entity, it)| Some((*entity, it.fighter.as_ref()?))),
        );
        let mut restore_fighters = |stage: &mut Stage| {
            unrestored.retain(|&(entity, vitals)| {
                stage.gate(entity).map(|mut it| it.restore(vitals.clone())).is_err()
            });
        };
        self.with_stage(&mut restore_fighters);
        let memories = Vec::from_iter(
            states.iter().filter_map(|(entity, it)| Some((*entity, it.brain.as_ref()?))),
        );
        self.with_stage(|stage| {
            stage.with_ai(|ai, scene| {
                memories.into_iter().for_each(|(it, memory)| ai.restore(scene, it, memory))
            })
        });
        // Scripts may give their entities bodies and graphs as they start.
        self.scripts.start_new();
        self.with_stage(restore_fighters);
        self.with_stage(|stage| {
            stage.random = save.random;
            stage.follow_components(Loading::Wait);
            stage.physics.sync(&stage.world);
            for (entity, State { momentum, animation, .. }) in states {
                momentum
                    .iter()
                    .for_each(|momentum| stage.physics.restore(&stage.world, entity, momentum));
                let World { ecs, events, .. } = &mut stage.world;
                if let (Some(bookmark), Ok(playback)) =
                    (animation, ecs.query_one_mut::<&mut Playback>(entity))
                {
                    playback.resume(bookmark, entity, events);
                }
            }
            stage.report(problems);
        });
        Ok(())
    }
}

fn parse(text: &str, stage: &Stage) -> Result<(Save, Scene)> {
    let mut save: Save = json::parse_versioned(text, VERSION)?;
    let scene = Scene::of(std::mem::take(&mut save.entities));
    scene.check_hierarchy()?;
    crate::scenes::rehearse(&scene, stage).map(|()| (save, scene))
}
