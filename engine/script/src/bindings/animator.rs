use mlua::{Either, Lua, Table, Value};
use riposte_animation::{Animation, Animator, Graph, JointPose, Parameter, Playback};
use riposte_assets::{Assets, Visual};
use riposte_sim::Simulation;
use riposte_world::{Component, Entity, Error, Events, Result, Transform, World, fail};
use serde_json::{Value as Json, json};

use super::ledger;
use crate::{
    api::{Api, Module, with_host, with_sim},
    convert::{Finite, Handle, Options, Rotation, ToJson, Vector},
    host::Owner,
};

const BASE_LAYER: &str = "base";
const USUAL_FADE: f32 = 0.2;

fn on_entity<R>(
    sim: &mut Simulation,
    handle: Handle,
    act: impl FnOnce(&mut Simulation, Entity) -> Result<R>,
) -> Result<R> {
    sim.catch_up();
    super::on_entity(sim, handle, act)
}

/// Gives an entity an animator if it has none.
fn prepare(sim: &mut Simulation, entity: Entity) -> Result<()> {
    if !sim.world.ecs.satisfies::<&Visual>(entity) {
        fail!("has no model to animate");
    }
    if !sim.world.ecs.satisfies::<&Animator>(entity) {
        sim.world.insert(entity, Animator::default());
    }
    Ok(())
}

fn on_playback<R>(
    sim: &mut Simulation,
    handle: Handle,
    act: impl FnOnce(&mut Playback, &mut Events) -> Result<R>,
) -> Result<R> {
    on_entity(sim, handle, |sim, entity| {
        if !sim.world.ecs.satisfies::<&Playback>(entity) {
            prepare(sim, entity)?;
            sim.animation.sync_entity(&mut sim.world, &sim.assets, entity)?;
        }
        act(
            sim.world.ecs.query_one_mut::<&mut Playback>(entity).map_err(Error::new)?,
            &mut sim.world.events,
        )
    })
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let mut module = api.module("animator", "Plays animation clips, and controls animation graphs, which are state machines that choose clips. An entity with a model is given an `animator` component when it needs one.")?;
    bind_clips(&mut module)?;
    bind_graphs(&mut module)?;
    api.record(
        "PlayOptions",
        "How to play a clip.",
        &[
            ("fade?: number", "Seconds of cross-fade. The animator's `fade` if left out."),
            ("looping?: boolean", "True if left out."),
            (
                "speed?: number",
                "1 if left out. A new clip with a negative speed starts from its end.",
            ),
            ("restart?: boolean", "Whether to start over if this clip is already playing."),
        ],
    );
    api.record(
        "JointPose",
        "How a joint differs from its rest pose. The axes are those of the character standing at rest, with +Z ahead, so one pose suits any skeleton.",
        &[
            ("rotation?: Quat", "A turn about the joint."),
            ("offset?: Vec3", "A move, in metres."),
            ("scale?: number", "A factor on its size."),
            ("weight?: number", "How much it applies, from 0 to 1. 1 if left out."),
            ("adds?: boolean", "If true, this pose is added to the pose that the clips give. Otherwise it starts from the rest pose."),
        ],
    );
    api.record(
        "RequestOptions",
        "How to ask for a state.",
        &[
            ("fade?: number", "Seconds of cross-fade. 0.2 if left out."),
            (
                "priority?: integer",
                "The request with the highest priority in the queue wins. It is 0 if left out.",
            ),
            (
                "layer?: string",
                "The layer of the animation graph that has the state. It is `base` if left out.",
            ),
        ],
    );
    Ok(())
}

fn bind_clips(module: &mut Module) -> mlua::Result<()> {
    module.raw(
        "play(entity: Entity, clip: string, options?: PlayOptions)",
        "Cross-fades to a clip. If that clip is already playing, it carries on from the same pose at the new speed.",
        play,
    )?;
    module.function(
        "clips(entity: Entity): string[]",
        "Returns the names of the clips in the animator's `library`, followed by those in the entity's own model.",
        |sim, handle| {
            on_entity(sim, handle, |sim, entity| {
                let library = sim
                    .world
                    .ecs
                    .get::<&Animator>(entity)
                    .ok()
                    .map(|animator| animator.library.clone());
                let library = library
                    .filter(|path| !path.is_empty())
                    .map(|path| sim.assets.model(&path))
                    .transpose()?;
                let own =
                    sim.world.ecs.get::<&Visual>(entity).ok().map(|visual| visual.model().clone());
                Ok(library
                    .iter()
                    .chain(&own)
                    .flat_map(|model| &model.clips)
                    .map(|clip| clip.name.clone())
                    .collect::<Vec<_>>())
            })
        },
    )?;
    module.function(
        "clip(entity: Entity): string?, number, number",
        "Returns the name of the clip that started most recently, its current time and its length. Both times are in seconds.",
        |sim, handle| {
            on_playback(sim, handle, |playback, _| {
                Ok(playback.clip().map_or((None, 0.0, 0.0), |(name, time, length)| {
                    (Some(name.to_owned()), time, length)
                }))
            })
        },
    )?;
    module.function(
        "in_window(entity: Entity, name: string): boolean",
        "Whether the entity's animation is inside the window with this name. A window is a named span of time in a clip.",
        |sim, (handle, name): (_, String)| {
            on_playback(sim, handle, |playback, _| Ok(playback.in_window(&name)))
        },
    )?;
    module.function(
        "set_morph(entity: Entity, target: string, weight: number?)",
        "Overrides the weight of a morph target (a blend shape), given by its name or by its number from 0. If `weight` is nil, the clips control that morph target again.",
        |sim, (handle, name, weight): (_, String, Option<Finite>)| {
            on_entity(sim, handle, |sim, entity| {
                prepare(sim, entity)?;
                change_animator(sim, entity, Animation::sync_entity, |sim| {
                    let morphs = &mut animator_of(sim, entity)?.morphs;
                    morphs.remove(&name);
                    morphs.extend(weight.map(|Finite(weight)| (name, weight)));
                    Ok(())
                })
            })
        },
    )?;
    module.function(
        "joint(entity: Entity, joint: string): Vec3, Quat",
        "Returns a joint's position and rotation in world space. Give the joint's own name, or a humanoid role such as `right_hand`.",
        |sim, (handle, name): (_, String)| {
            let placed = Transform::from_matrix(&on_entity(sim, handle, |sim, it| {
                Animation::joint(&sim.world, it, &name)
            })?);
            Ok((Vector(placed.position), Rotation(placed.rotation)))
        },
    )?;
    module.raw(
        "set_joint(entity: Entity, joint: string, pose: JointPose?)",
        "Holds a joint in a pose until you set another. If `pose` is nil, the clips control the joint again.",
        |lua, (handle, name, pose): (_, String, Option<Table>)| {
            let pose = pose.map(joint_pose).transpose()?;
            with_sim(lua, |sim| {
                on_playback(sim, handle, |playback, _| playback.set_joint(&name, pose))
            })
        },
    )
}

fn joint_pose(table: Table) -> mlua::Result<JointPose> {
    let options = Options::new(Some(table), &["rotation", "offset", "scale", "weight", "adds"])?;
    let mut pose = JointPose::default();
    pose.rotation = options.get("rotation")?.map_or(pose.rotation, |Rotation(it)| it);
    pose.offset = options.get("offset")?.map_or(pose.offset, |Vector(it)| it);
    pose.scale = options.get("scale")?.map_or(pose.scale, |Finite(it)| it.clamp(1e-4, 1e4));
    pose.weight = options.get("weight")?.map_or(pose.weight, |Finite(it)| it.clamp(0.0, 1.0));
    pose.adds = options.get("adds")?.unwrap_or(false);
    Ok(pose)
}

fn play(lua: &Lua, (handle, clip, options): (Handle, String, Option<Table>)) -> mlua::Result<()> {
    let options = Options::new(options, &["fade", "looping", "speed", "restart"])?;
    let speed = options.get("speed")?.map_or(1.0, |Finite(speed)| speed);
    let mut fields =
        json!({ "clip": clip, "speed": speed, "looping": options.get("looping")?.unwrap_or(true) });
    if let Some(Finite(fade)) = options.get("fade")? {
        fields["fade"] = fade.into();
    }
    let follow = if options.get("restart")? == Some(true) {
        Animation::restart
    } else {
        Animation::sync_entity
    };
    with_sim(lua, |sim| {
        if on_playback(sim, handle, |playback, _| Ok(playback.has_graph()))? {
            fail!("the entity is run by a graph; use `animator.request` to ask it for a state");
        }
        on_entity(sim, handle, |sim, entity| {
            let usual_fade = animator_of(sim, entity)?.fade;
            change_animator(sim, entity, follow, |sim| {
                sim.registry.get(Animator::NAME)?.update(&mut sim.world, entity, &fields)
            })?;
            // The fade was for this change alone.
            animator_of(sim, entity).map(|animator| animator.fade = usual_fade)
        })
    })
}

fn animator_of(sim: &mut Simulation, entity: Entity) -> Result<&mut Animator> {
    sim.world.ecs.query_one_mut::<&mut Animator>(entity).map_err(Error::new)
}

/// Changes an entity's animator and has its playback follow. A failed change leaves nothing behind.
fn change_animator(
    sim: &mut Simulation,
    entity: Entity,
    follow: fn(&mut Animation, &mut World, &Assets, Entity) -> Result<()>,
    change: impl FnOnce(&mut Simulation) -> Result<()>,
) -> Result<()> {
    let before = animator_of(sim, entity)?.clone();
    change(sim)?;
    follow(&mut sim.animation, &mut sim.world, &sim.assets, entity)
        .inspect_err(|_| sim.world.insert(entity, before))
}

fn bind_graphs(module: &mut Module) -> mlua::Result<()> {
    module.raw(
        "set_graph(entity: Entity, graph: table?)",
        "Runs a state machine, given as a table with the fields of a graph file. A condition may be a function of `self`. With nil, the animator's own settings apply again.",
        set_graph,
    )?;
    module.function(
        "set(entity: Entity, parameter: string, value: number|boolean)",
        "Sets one of the graph's parameters.",
        |sim, (handle, name, value): (_, String, Value)| {
            let value = match (
                value.as_boolean(),
                value.as_f64().or(value.as_i64().map(|whole| whole as f64)),
            ) {
                (Some(flag), _) => Parameter::Flag(flag),
                (_, Some(number)) => Parameter::Number(number as f32),
                _ => fail!("expected a number or a boolean, found {}", value.type_name()),
            };
            on_playback(sim, handle, |playback, _| playback.set_parameter(&name, value))
        },
    )?;
    module.function(
        "get(entity: Entity, parameter: string): number|boolean",
        "Reads one of the graph's parameters.",
        |sim, (handle, name): (_, String)| {
            on_playback(sim, handle, |playback, _| match playback.parameter(&name)? {
                Parameter::Number(number) => Ok(Either::Left(number)),
                Parameter::Flag(flag) => Ok(Either::Right(flag)),
                Parameter::Trigger => fail!("`{name}` is a trigger, which has no value"),
            })
        },
    )?;
    module.function(
        "trigger(entity: Entity, trigger: string)",
        "Fires a trigger in the entity's animation graph. A trigger is a one-off signal that transitions can test.",
        |sim, (handle, name): (_, String)| {
            on_playback(sim, handle, |playback, _| {
                playback.set_parameter(&name, Parameter::Trigger)
            })
        },
    )?;
    module.raw(
        "request(entity: Entity, state: string, options?: RequestOptions)",
        "Asks the animation graph to enter a state, even if no transition leads there. The request joins a queue, where the highest priority wins.",
        |lua, (handle, state, options): (Handle, String, _)| {
            let options = Options::new(options, &["fade", "priority", "layer"])?;
            let layer = options.get::<String>("layer")?.unwrap_or(BASE_LAYER.into());
            let (fade, priority) =
                (options.get("fade")?.unwrap_or(USUAL_FADE), options.get("priority")?.unwrap_or(0));
            with_sim(lua, |sim| {
                on_playback(sim, handle, |it, events| {
                    it.request(&layer, &state, fade, priority, handle.0, events)
                })
            })
        },
    )?;
    module.function(
        "state(entity: Entity, layer?: string): string",
        "Returns the path of the animation graph's current state, such as `ground/run`. `layer` is `base` if left out.",
        |sim, (handle, layer): (_, Option<String>)| {
            on_playback(sim, handle, |playback, _| {
                playback.state(layer.as_deref().unwrap_or(BASE_LAYER)).map(str::to_owned)
            })
        },
    )?;
    module.function(
        "set_layer_weight(entity: Entity, layer: string, weight: number)",
        "Sets how much a layer applies, from 0 to 1.",
        |sim, (handle, layer, weight): (_, String, f32)| {
            on_playback(sim, handle, |playback, _| playback.set_layer_weight(&layer, weight))
        },
    )
}

fn set_graph(lua: &Lua, (handle, table): (Handle, Option<Table>)) -> mlua::Result<()> {
    let mut converter = ToJson::new(lua);
    let described = table.map(|table| converter.convert(&Value::Table(table), 0)).transpose()?;
    with_sim(lua, |sim| {
        on_entity(sim, handle, |sim, entity| {
            ledger::book(sim, entity, ("graph", 0), converter.tally.bytes)?;
            let graph = described
                .map(|graph| Graph::from_json(without_empty_tables(graph, false)))
                .transpose()?;
            prepare(sim, entity)?;
            sim.animation.give_graph(&mut sim.world, &sim.assets, entity, graph)
        })
    })?;
    with_host(lua, |host| {
        let author = host.owner()?;
        let owner = Owner::new(author.file.clone(), Some(handle.0), author.pace.get());
        host.set_conditions(handle.0, converter.functions, owner);
        Ok(())
    })
}

/// Lua's `{}` is both an empty list and an empty object. As a field it means the same as leaving the
/// field out, and as a state it is one that plays nothing.
fn without_empty_tables(value: Json, holds_states: bool) -> Json {
    match value {
        Json::Array(items) => {
            items.into_iter().map(|item| without_empty_tables(item, false)).collect()
        }
        Json::Object(fields) => {
            let convert = |(name, value): (String, Json)| match value.as_array() {
                Some(items) if items.is_empty() => holds_states.then(|| (name, json!({}))),
                _ => Some((
                    name.clone(),
                    without_empty_tables(value, !holds_states && name == "states"),
                )),
            };
            fields.into_iter().filter_map(convert).collect()
        }
        other => other,
    }
}
