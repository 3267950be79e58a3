//! Takes the pictures that probes light their boxes with.

use std::sync::Arc;

use glam::Vec3;
use half::f16;
use riposte_assets::{Panorama, Visual};
use riposte_gpu::{Gpu, Result};
use riposte_world::{Camera, Entity, Environment, Probe, Transform, World};

use crate::{Aids, Projection, Renderer, View, plan::Request, surroundings::Baked};

/// In pixels: of a cube's face, and of the panorama's height.
const SIDE: u32 = 96;
const HEIGHT: u32 = 128;
/// The first round sees only direct light, and each further one adds a bounce.
const ROUNDS: usize = 3;
const FACES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

impl Renderer {
    /// What each of a presented world's probes sees. Skinned models and particles are left out.
    pub fn bake(&mut self, gpu: &mut Gpu, world: &World) -> Result<Vec<(Entity, Arc<Panorama>)>> {
        let (probes, mut aids) = (world.in_order::<&Probe>(), Aids::default());
        let mut visuals = world.ecs.query::<(Entity, &Visual)>();
        let skinned = visuals.iter().filter(|it| !it.1.model().skins.is_empty());
        let mut pending = Vec::from_iter(skinned.map(|it| it.0));
        while let Some(entity) = pending.pop() {
            aids.hidden.insert(entity);
            pending.extend(world.children(entity));
        }
        let dark = Arc::new(Panorama::from_fn(1, |_| Vec3::ZERO));
        let mut baked = Baked::from_iter(probes.iter().map(|it| (*it, dark.clone())));
        for _ in 0..ROUNDS {
            for &probe in &probes {
                let middle = world.displayed(probe).translation.into();
                let seen = self.look_around(gpu, (world, &aids, &baked), middle)?;
                baked.insert(probe, seen.into());
            }
        }
        Ok(probes.into_iter().filter_map(|it| baked.remove_entry(&it)).collect())
    }

    fn look_around(
        &mut self,
        gpu: &mut Gpu,
        (world, aids, baked): (&World, &Aids, &Baked),
        middle: Vec3,
    ) -> Result<Panorama> {
        let mut faces = Vec::new();
        for ahead in FACES {
            let mut view =
                View::new(Transform::at(middle).looking_along(ahead), &Camera::default());
            view.projection = Projection::Perspective { field_of_view: 90_f32.to_radians() };
            let request = Request { world, view: &view, size: [SIDE; 2], aids, baked: Some(baked) };
            let mut frame = gpu.begin_frame()?;
            let light = self.record_light(&mut frame, request)?;
            faces.push((view.eye.rotation.inverse(), frame.submit_and_read(&light)?));
        }
        let first = world.in_order::<&Environment>().into_iter().next();
        let stops = first.and_then(|it| Some(world.ecs.get::<&Environment>(it).ok()?.exposure));
        Ok(Panorama::from_fn(HEIGHT, |direction| {
            let axis = direction.abs().max_position();
            let (to_eye, bytes) = &faces[2 * axis + usize::from(direction[axis] < 0.0)];
            let seen = *to_eye * direction;
            let [x, y] = [seen.x, -seen.y]
                .map(|it| (((0.5 - it / seen.z / 2.0) * SIDE as f32) as u32).min(SIDE - 1));
            let pixel = &bytes.as_chunks().0[(y * SIDE + x) as usize * 4..];
            let light = Vec3::from([0, 1, 2].map(|it| f16::from_ne_bytes(pixel[it]).to_f32()));
            light / stops.unwrap_or(0.0).exp2()
        }))
    }
}
