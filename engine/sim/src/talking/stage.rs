//! Frames the two who talk, and turns their heads to each other.

use glam::{Quat, Vec3};
use riposte_animation::{Animation, LookAt};
use riposte_world::{Camera, Entity, TICK_SECONDS, Transform, World};

use super::Speaker;
use crate::{
    FollowCamera, Simulation, Transient,
    cameras::{room, size_of},
    interaction::player,
};

/// It marks a `look_at` as the talk's own. A tag is saved with that, so a load in mid-talk still takes it off.
const TAG: &str = "looks in a talk";
/// How long a head takes to turn, in seconds.
const TURN: f32 = 0.35;
const FIELD_OF_VIEW: f32 = 38.0;

#[derive(Clone, Default)]
pub(crate) struct TalkStage {
    camera: Option<Entity>,
}

fn eyes(world: &World, entity: Entity) -> Vec3 {
    Vec3::from(world.world_transform(entity).translation)
        + Vec3::Y * 0.85 * size_of(world, entity).1
}

/// From beside the player, with both faces above the box. None if there is no room on either side.
fn shot(sim: &Simulation, [player, speaker]: [Entity; 2]) -> Option<Transform> {
    let [near, far] = [player, speaker].map(|it| eyes(&sim.world, it));
    let (middle, apart) = (near.midpoint(far), near.distance(far));
    let (back, distance) = ((near - far).with_y(0.0).try_normalize()?, 2.9 + 0.7 * apart);
    let own_side =
        (Camera::view(&sim.world)?.0.position - middle).dot(Vec3::Y.cross(back)).signum();
    let places = [1.05, -1.05, 1.57, -1.57, 0.6, -0.6].map(|turn| {
        middle + Quat::from_rotation_y(turn * own_side) * back * distance + Vec3::Y * 0.25
    });
    let is_clear = |place: &Vec3| {
        [(player, near), (speaker, far)]
            .iter()
            .all(|(who, eyes)| room(&sim.physics, *eyes, *place, Some(*who)).is_none())
    };
    let place = places.into_iter().find(is_clear).filter(|_| apart < 8.0)?;
    Some(Transform::at(place).looking_along(middle - Vec3::Y * 0.1 * distance - place))
}

fn look(world: &mut World, [who, at]: [Entity; 2]) {
    if !world.ecs.satisfies::<&LookAt>(who) && Animation::joint(world, who, "head").is_ok() {
        let mut look = LookAt::default();
        (look.target, look.offset, look.weight) =
            (world.id(at), Vec3::Y * 0.85 * size_of(world, at).1, 0.0);
        world.insert(who, look);
        world.set_tag(who, TAG, true);
    }
}

impl TalkStage {
    pub(crate) fn camera(&self) -> Option<Entity> {
        self.camera
    }

    pub(crate) fn update(&mut self, sim: &mut Simulation) {
        let is_staged = |it: &Entity| {
            sim.shows_talk
                && sim.dialogue.turn().is_some()
                && !sim.world.ecs.get::<&Speaker>(*it).is_ok_and(|it| !it.frames)
        };
        let speaker = sim.speaker.filter(|it| sim.world.is_alive(*it)).filter(is_staged);
        let pair = speaker
            .and_then(|speaker| Some([player(&sim.world).filter(|it| *it != speaker)?, speaker]));
        // A script that has chosen a camera of its own keeps it.
        let may_frame = pair.is_some()
            && Camera::of_game(&sim.world)
                .is_some_and(|it| sim.world.ecs.satisfies::<&FollowCamera>(it));
        if let Some(camera) = self.camera.take_if(|it| !may_frame || !sim.world.is_alive(*it)) {
            sim.world.despawn(camera);
        }
        if let Some(place) =
            pair.filter(|_| may_frame && self.camera.is_none()).and_then(|pair| shot(sim, pair))
        {
            let (entity, mut camera) = (sim.world.spawn("Talk camera", place), Camera::default());
            (camera.field_of_view, camera.blend, camera.priority) = (FIELD_OF_VIEW, 0.5, -1e7);
            sim.world.insert(entity, camera);
            sim.world.insert(entity, Transient);
            self.camera = Some(entity);
        }
        let world = &mut sim.world;
        pair.into_iter()
            .flat_map(|[one, other]| [[one, other], [other, one]])
            .for_each(|both| look(world, both));
        for entity in Vec::from_iter(world.tagged(TAG)) {
            let step = if pair.is_some_and(|it| it.contains(&entity)) {
                TICK_SECONDS
            } else {
                -TICK_SECONDS
            } / TURN;
            let mut weight = 0.0;
            if let Ok(look) = world.ecs.query_one_mut::<&mut LookAt>(entity) {
                look.weight = (look.weight + step).clamp(0.0, 1.0);
                weight = look.weight;
            }
            if weight == 0.0 {
                world.ecs.remove_one::<LookAt>(entity).ok();
                world.set_tag(entity, TAG, false);
            }
        }
    }
}
