use std::cell::Cell;

use glam::Affine3A;
use riposte_assets::{Model, Pose, Visual};
use riposte_world::{Anchor, Component, Entity, Error, Result, Transform, World, fail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Animator, Playback, playing::Scratch};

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

thread_local! {
    /// Kept from one tick to the next, so that posing allocates nothing.
    static BUFFERS: Cell<(Scratch, Pose)> = Cell::default();
}

/// A joint without the scale that it has at rest, so that a sword keeps its size on an armature that is
/// in centimetres.
fn in_metres(model: &Model, pose: &Pose, joint: usize) -> Affine3A {
    let at_rest = Transform::from_matrix(&model.rest_pose.nodes[joint]).scale;
    pose.nodes[joint] * Affine3A::from_scale(at_rest.recip())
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
    let mut sockets = world.in_order::<&Socket>();
    sockets.sort_by_key(|&socket| world.parent(socket));

    let ((mut scratch, mut pose), mut posed) = (BUFFERS.take(), None);
    let mut problems = Vec::new();
    for entity in sockets {
        let mut locate = || -> Result<Affine3A> {
            let socket = world.ecs.get::<&Socket>(entity).map_err(Error::new)?;
            if socket.joint.is_empty() {
                return Ok(Affine3A::IDENTITY);
            }
            let Some(parent) = world.parent(entity) else {
                fail!("needs a parent with a model");
            };
            if let Ok(playback) = world.ecs.get::<&Playback>(parent) {
                // IK works in the world's space, so the pose is made there and brought back.
                let place = place(world, parent);
                if posed.replace(parent) != Some(parent) {
                    playback.pose(amount, &place, &mut scratch, &mut pose);
                }
                let joint = playback.rig.joint(&socket.joint)?;
                let own = place.inverse() * in_metres(playback.rig.model(), &pose, joint);
                let animator = world.ecs.get::<&Animator>(parent).ok();
                let library = animator.filter(|it| socket.library_axes && !it.library.is_empty());
                let turn = library.map(|it| playback.rig.axes_in(&it.library, joint));
                return Ok(turn.map_or(own, |turn| own * Affine3A::from_quat(turn)));
            }
            // A parent whose model is missing or still loading is reported as that.
            world.ecs.get::<&Visual>(parent).map_or(Ok(Affine3A::IDENTITY), |visual| {
                let model = visual.model();
                Ok(in_metres(model, &model.rest_pose, model.node_named(&socket.joint)?))
            })
        };
        let joint = locate()
            .map_err(|error| problems.push(world.blame(entity, error.within(Socket::NAME))));
        let mut anchor = world.ecs.get::<&Anchor>(entity).map(|anchor| *anchor).unwrap_or_default();
        *slot(&mut anchor) = joint.ok().filter(Affine3A::is_finite).unwrap_or_default();
        match world.ecs.query_one_mut::<&mut Anchor>(entity) {
            Ok(old) => *old = anchor,
            Err(_) => world.insert(entity, anchor),
        }
    }
    BUFFERS.set((scratch, pose));
    problems
}
