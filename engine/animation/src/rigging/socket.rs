use glam::Affine3A;
use rayon::prelude::*;
use riposte_assets::Visual;
use riposte_world::{Anchor, Component, Entity, Error, Result, Transform, World, prefetch::BATCH};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Animator, Playback, system::BATCHES_PER_TASK};

/// Hangs an entity on a joint of its parent's model. Its transform is then relative to the joint,
/// in metres whatever the units of the armature.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Socket {
    /// A joint's name or, on an animated parent, a humanoid role. Empty for the parent itself.
    #[schemars(extend("kind" = "node"))]
    pub joint: String,
    /// Whether the joint has the axes that it has in the animator's `library`, so that one grip suits any humanoid.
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

/// The sockets on one animated model.
struct Wearer<'a> {
    playback: &'a Playback,
    place: Affine3A,
    /// Each with the library whose axes it asks for.
    sockets: SmallVec<[(Entity, usize, Option<&'a str>); 1]>,
}

impl Wearer<'_> {
    /// IK works in the world's space, so the pose is made there and brought back.
    fn add_anchors(&self, amount: f32, anchors: &mut Vec<(Entity, Affine3A)>) {
        let (rig, back) = (&self.playback.rig, self.place.inverse());
        self.playback.with_pose(amount, &self.place, |pose| {
            let anchor = |&(entity, joint, library): &(Entity, usize, Option<&str>)| {
                let own = back * (pose.nodes[joint] * rig.unscalings[joint]);
                let turn = library.map(|it| Affine3A::from_quat(rig.axes_in(it, joint)));
                (entity, turn.map_or(own, |turn| own * turn))
            };
            anchors.extend(self.sockets.iter().map(anchor));
        })
    }
}

fn at_rest(world: &World, parent: Entity, joint: &str) -> Result<Affine3A> {
    // A parent whose model is missing or still loading is reported as that.
    let Ok(visual) = world.ecs.get::<&Visual>(parent) else { return Ok(Affine3A::IDENTITY) };
    let joint = visual.model().rest_pose.nodes[visual.model().node_named(joint)?];
    Ok(joint * unscaling(&joint))
}

/// Moves each socket's [`Anchor`] to its joint, `amount` of the way through the latest tick.
pub(crate) fn update_anchors(
    world: &mut World,
    amount: f32,
    place: fn(&World, Entity) -> Affine3A,
    slot: fn(&mut Anchor) -> &mut Affine3A,
) -> Vec<Error> {
    let loose = world.ecs.query_mut::<Entity>().with::<&Anchor>().without::<&Socket>();
    for entity in loose.into_iter().collect::<Vec<_>>() {
        world.ecs.remove_one::<Anchor>(entity).ok();
    }
    let in_order = world.in_order::<&Socket>().into_iter();
    let mut sockets = Vec::from_iter(in_order.map(|it| (world.parent(it), it)));
    sockets.sort_by_key(|it| it.0);
    for &(_, entity) in &sockets {
        if !world.ecs.satisfies::<&Anchor>(entity) {
            world.insert(entity, Anchor::default());
        }
    }

    let world = &*world;
    let write = |anchors: &mut dyn Iterator<Item = (Entity, Affine3A)>| {
        for (entity, joint) in anchors {
            if let Ok(mut anchor) = world.ecs.get::<&mut Anchor>(entity) {
                *slot(&mut anchor) = Some(joint).filter(Affine3A::is_finite).unwrap_or_default();
            }
        }
    };
    let pose_all = |wearers: &mut Vec<Wearer>| {
        let pose = |batch: &[Wearer]| {
            Playback::prefetch(batch.iter().map(|it| it.playback));
            let mut anchors = Vec::with_capacity(batch.len());
            batch.iter().for_each(|it| it.add_anchors(amount, &mut anchors));
            anchors
        };
        let batches = wearers.par_chunks(BATCH).with_min_len(BATCHES_PER_TASK);
        write(&mut batches.map(pose).collect::<Vec<_>>().into_iter().flatten());
        wearers.clear();
    };
    let (settings, animated) =
        (world.ecs.view::<&Socket>(), world.ecs.view::<(&Playback, Option<&Animator>)>());
    let (mut wearers, mut problems) = (Vec::new(), Vec::new());
    for siblings in sockets.chunk_by(|a, b| a.0 == b.0) {
        let parent = siblings[0].0;
        let wearing = parent.and_then(|it| animated.get(it));
        let mut worn = SmallVec::new();
        for (entity, socket) in siblings.iter().filter_map(|it| Some((it.1, settings.get(it.1)?))) {
            let fixed = match (parent, wearing) {
                _ if socket.joint.is_empty() => Ok(Affine3A::IDENTITY),
                (None, _) => Err(Error::new("needs a parent with a model")),
                (Some(parent), None) => at_rest(world, parent, &socket.joint),
                (_, Some((playback, animator))) => match playback.rig.joint(&socket.joint) {
                    Ok(joint) => {
                        let library = animator.map(|it| &*it.library);
                        let library = library.filter(|it| socket.library_axes && !it.is_empty());
                        worn.push((entity, joint, library));
                        continue;
                    }
                    Err(error) => Err(error),
                },
            };
            let blame =
                |error: Error| problems.push(world.blame(entity, error.within(Socket::NAME)));
            write(&mut [(entity, fixed.map_err(blame).unwrap_or_default())].into_iter());
        }
        if let (Some(parent), Some((playback, _)), false) = (parent, wearing, worn.is_empty()) {
            // A rider's place depends on its mount's socket.
            if world.lineage(parent).any(|it| settings.contains(it)) {
                pose_all(&mut wearers);
            }
            wearers.push(Wearer { playback, place: place(world, parent), sockets: worn });
        }
    }
    pose_all(&mut wearers);
    problems
}
