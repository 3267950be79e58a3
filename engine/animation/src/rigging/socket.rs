use std::sync::Arc;

use glam::Affine3A;
use rayon::prelude::*;
use riposte_assets::{ModelNode, Pose, Visual};
use riposte_world::{
    Anchor, Component, Displayed, Entity, Error, Parent, Result, Transform, World, hecs::Or,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Animator, Playback, system::POSES_PER_TASK};

/// Hangs an entity on a joint of its parent's model. Its transform is then relative to the joint,
/// in metres whatever the units of the armature.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Socket {
    /// The name of the joint to attach to. If the parent is animated, this can also be a humanoid role, which is a
    /// standard name such as `right_hand`. Leave it empty to attach to the parent itself.
    #[schemars(extend("kind" = "node"))]
    pub joint: String,
    /// Whether to use the axes that the joint has in the animator's `library` model, instead of its own. One grip then
    /// suits every humanoid that shares the library.
    pub library_axes: bool,
}

impl Component for Socket {
    const NAME: &str = "socket";
}

/// What takes a joint's scale at rest out of it, so that a sword keeps its size on an armature that is
/// in centimetres.
pub(super) fn unscaling(at_rest: &Affine3A) -> Affine3A {
    Affine3A::from_scale(Transform::from_matrix(at_rest).scale.recip())
}

fn at_rest(world: &World, parent: Entity, joint: &str) -> Result<Affine3A> {
    // A parent whose model is missing or still loading is reported as that.
    let Ok(visual) = world.ecs.get::<&Visual>(parent) else { return Ok(Affine3A::IDENTITY) };
    let joint = visual.rest_pose().nodes[visual.model().node_named(joint)?];
    Ok(joint * unscaling(&joint))
}

/// When anchors are placed for.
#[derive(Clone, Copy)]
pub(crate) enum Moment {
    Tick,
    /// Part of the way through the latest tick.
    Picture(f32),
}

/// A socket's parent, and the socket.
type Hung = (Option<Entity>, Entity);

/// IK works in the world's space, so a pose is made there and its joint is brought back.
fn on_joint(
    socket: &Socket,
    (playback, animator): (&Playback, Option<&Animator>),
    pose: &Pose,
    back: &Affine3A,
) -> Result<Affine3A> {
    let (rig, library) = (&playback.rig, animator.map_or("", |it| &it.library));
    let joint = rig.joint(&socket.joint)?;
    let own = *back * (pose.nodes[joint] * rig.unscalings[joint]);
    Ok(match socket.library_axes && !library.is_empty() {
        true => own * Affine3A::from_quat(rig.axes_in(library, joint)),
        false => own,
    })
}

/// `sockets` are in the order of their parents.
fn locate_all(
    world: &World,
    sockets: &[Hung],
    moment: Moment,
) -> impl Iterator<Item = (Entity, Result<Affine3A>)> + use<> {
    let (places, settings) = (world.places_for(sockets.len()), world.ecs.view::<&Socket>());
    let animated = world.ecs.view::<(&Playback, Option<&Animator>, &Displayed)>();
    let locate = |siblings: &[Hung], found: &mut Vec<_>| {
        let mut add = |on_joint: &dyn Fn(&Socket) -> Result<Affine3A>| {
            let all = siblings.iter().filter_map(|it| Some((it.1, settings.get(it.1)?)));
            found.extend(all.map(|(entity, socket)| {
                (
                    entity,
                    if socket.joint.is_empty() { Ok(Affine3A::IDENTITY) } else { on_joint(socket) },
                )
            }));
        };
        let Some(parent) = siblings[0].0 else {
            return add(&|_| Err(Error::new("needs a parent with a model")));
        };
        let Some((playback, animator, displayed)) = animated.get(parent) else {
            return add(&|socket| at_rest(world, parent, &socket.joint));
        };
        let (amount, place) = match moment {
            Moment::Tick => (1.0, places.of(parent)),
            Moment::Picture(amount) => (amount, displayed.0),
        };
        let back = place.inverse();
        playback.with_pose(amount, &place, |pose| {
            add(&|socket| on_joint(socket, (playback, animator), pose, &back))
        });
    };
    let families = Vec::from_iter(sockets.chunk_by(|a, b| a.0 == b.0));
    let batches = families.par_chunks(POSES_PER_TASK).map(|batch| {
        let mut found = Vec::with_capacity(batch.len());
        batch.iter().for_each(|siblings| locate(siblings, &mut found));
        found
    });
    batches.collect::<Vec<_>>().into_iter().flatten()
}

/// Those on animated parents that name a joint which is not there.
pub(crate) fn missing_sockets(world: &World) -> Vec<Error> {
    let missing = |entity| {
        let socket = world.ecs.get::<&Socket>(entity).ok().filter(|it| !it.joint.is_empty())?;
        let error = world
            .ecs
            .get::<&Playback>(world.parent(entity)?)
            .ok()?
            .rig
            .joint(&socket.joint)
            .err()?;
        Some(world.blame(entity, error.within(Socket::NAME)))
    };
    world.in_order::<&Socket>().into_iter().filter_map(missing).collect()
}

/// Has the entities of an animated model's nodes go along with its clips.
fn follow_animated_nodes(world: &mut World, moment: Moment) {
    let amount = if let Moment::Picture(amount) = moment { amount } else { 1.0 };
    let mut places = Vec::new();
    for (entity, visual, parent) in
        &mut world.ecs.query::<(Entity, &Visual, &Parent)>().with::<&ModelNode>()
    {
        let playback = ModelNode::owner(world, entity)
            .and_then(|owner| world.ecs.get::<&Playback>(owner).ok());
        let (Some(playback), Some(node)) = (playback, visual.origin()) else { continue };
        let above = world.ecs.get::<&Visual>(parent.entity()).ok().and_then(|it| it.origin());
        if Arc::ptr_eq(playback.rig.model(), visual.model()) {
            places.push((
                entity,
                playback.with_pose_without_ik(amount, |pose| {
                    above
                        .map_or(Affine3A::IDENTITY, |above| ModelNode::frame(pose, above))
                        .inverse()
                        * ModelNode::frame(pose, node)
                }),
            ));
        }
    }
    for (entity, place) in places.into_iter().filter(|it| it.1.is_finite()) {
        match (world.ecs.query_one_mut::<&mut Anchor>(entity), moment) {
            (Ok(anchor), Moment::Tick) => anchor.simulated = place,
            (Ok(anchor), Moment::Picture(_)) => anchor.displayed = place,
            (Err(_), _) => {}
        }
    }
}

/// Moves each socket's [`Anchor`] to its joint.
pub(crate) fn update_anchors(world: &mut World, moment: Moment) -> Vec<Error> {
    let loose =
        world.ecs.query_mut::<Entity>().with::<&Anchor>().without::<Or<&Socket, &ModelNode>>();
    for entity in loose.into_iter().collect::<Vec<_>>() {
        world.ecs.remove_one::<Anchor>(entity).ok();
    }
    follow_animated_nodes(world, moment);
    let in_order = world.in_order::<&Socket>().into_iter();
    let mut sockets = Vec::from_iter(in_order.map(|it| (world.parent(it), it)));
    sockets.sort_by_key(|it| it.0);
    if world.ecs.query_mut::<&Socket>().without::<&Anchor>().into_iter().len() > 0 {
        for &(_, entity) in &sockets {
            if !world.ecs.satisfies::<&Anchor>(entity) {
                world.insert(entity, Anchor::default());
            }
        }
    }

    let mut problems = Vec::new();
    // A rider's place depends on its mount's socket, so it starts a new round.
    let is_riding = |parent| world.lineage(parent).any(|it| world.ecs.satisfies::<&Socket>(it));
    let rounds = sockets.chunk_by(|a, b| a.0 == b.0 || !b.0.is_some_and(is_riding));
    for round in Vec::from_iter(rounds) {
        for (entity, joint) in locate_all(world, round, moment) {
            let blame =
                |error: Error| problems.push(world.blame(entity, error.within(Socket::NAME)));
            let joint = joint.map_err(blame).ok().filter(Affine3A::is_finite).unwrap_or_default();
            match (world.ecs.query_one_mut::<&mut Anchor>(entity), moment) {
                (Ok(anchor), Moment::Tick) => anchor.simulated = joint,
                (Ok(anchor), Moment::Picture(_)) => anchor.displayed = joint,
                (Err(_), _) => {}
            }
        }
    }
    problems
}
