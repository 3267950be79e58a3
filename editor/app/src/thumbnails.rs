//! Small pictures of models, prefabs, materials and images, drawn on another thread with a device of its own.

use std::{
    collections::HashMap,
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
};

use egui::{ColorImage, Context, TextureHandle, TextureId};
use glam::{Quat, Vec3};
use riposte_animation::Animation;
use riposte_assets::{Assets, Loading, ModelFile, Shape, ShapeKind, Stamp};
use riposte_documents::{OpenProject, scene::picking};
use riposte_gpu::{Gpu, Options};
use riposte_kinds::FileKind;
use riposte_render::{Renderer, View};
use riposte_sim::Simulation;
use riposte_tools::render::add_studio;
use riposte_world::{Camera, Registry, Scene, SceneEntity, Transform, files};

const SIDE: u32 = 144;
/// Its pane shows it large.
const MATERIAL_SIDE: u32 = 256;

struct Known {
    stamp: Stamp,
    /// For a material, that of the assets when it was asked for.
    generation: u64,
    is_awaited: bool,
    texture: Option<TextureHandle>,
}

struct Worker {
    requests: mpsc::Sender<(String, Assets)>,
    results: mpsc::Receiver<(String, Option<ColorImage>)>,
    thread: JoinHandle<()>,
}

#[derive(Default)]
pub(crate) struct Thumbnails {
    known: HashMap<String, Known>,
    worker: Option<Worker>,
}

type Studio = Option<(Renderer, Gpu)>;

fn photograph(
    assets: Assets,
    registry: &Arc<Registry>,
    path: &str,
    studio: &mut Studio,
) -> anyhow::Result<ColorImage> {
    let side = if FileKind::of(path) == FileKind::Material { MATERIAL_SIDE } else { SIDE };
    let subject = match FileKind::of(path) {
        FileKind::Material => {
            let mut ball = Shape::default();
            (ball.kind, ball.material) = (ShapeKind::Sphere, path.into());
            assets.material(path)?;
            SceneEntity::new("subject", "")
                .with(ball)
                .with(Transform { scale: Vec3::splat(2.0), ..Transform::default() })
        }
        FileKind::Model => SceneEntity::new("subject", "").with(ModelFile::new(path)),
        FileKind::Prefab => SceneEntity::placing("subject", path),
        _ => {
            let bytes = files::read(&assets.project().find(path)?)?;
            let image =
                image::load_from_memory_with_format(&bytes, riposte_assets::image_format(&bytes))?
                    .thumbnail(SIDE, SIDE)
                    .into_rgba8();
            return Ok(ColorImage::from_rgba_unmultiplied(
                [image.width() as usize, image.height() as usize],
                &image,
            ));
        }
    };
    let mut sim = Simulation::new(assets, registry.clone(), path);
    drop(sim.expand(&Scene::of(vec![subject])).0.spawn(&mut sim.world, registry));
    sim.follow_components(Loading::Wait);
    Animation::present(&mut sim.world, 1.0);
    let bounds = picking::extent(&sim.world, &["subject".into()]);
    anyhow::ensure!(bounds.size().is_finite() && bounds.size() != Vec3::ZERO, "it shows nothing");

    let (rotation, distance) = (
        Quat::from_rotation_y(0.55) * Quat::from_rotation_x(-0.35),
        bounds.size().length() * if side == SIDE { 1.75 } else { 1.3 } + 1e-3,
    );
    let mut camera = Camera::default();
    (camera.field_of_view, camera.near) = (30.0, distance / 10.0);
    let mut view = View::new(
        Transform { rotation, ..Transform::at(bounds.center() + rotation * Vec3::Z * distance) },
        &camera,
    );
    view.transparent = true;
    add_studio(&mut sim.world, &view, bounds);
    let (renderer, gpu) = match studio {
        Some(studio) => studio,
        None => {
            let gpu = Gpu::headless(&Options::from_env())?;
            studio.insert((Renderer::new(gpu.device(), true)?, gpu))
        }
    };
    Ok(ColorImage::from_rgba_unmultiplied(
        [side as usize; 2],
        &renderer.capture(gpu, &sim.world, &view, [side; 2])?,
    ))
}

impl Worker {
    fn start(context: Context, registry: Arc<Registry>) -> Self {
        let ((requests, asked), (done, results)) =
            (mpsc::channel::<(String, Assets)>(), mpsc::channel());
        let thread = thread::spawn(move || {
            let mut studio = None;
            for (path, assets) in asked {
                // A broken file keeps its icon, and is reported where it is used.
                let picture = photograph(assets, &registry, &path, &mut studio).ok();
                if done.send((path, picture)).is_err() {
                    break;
                }
                context.request_repaint();
            }
        });
        Self { requests, results, thread }
    }
}

impl Thumbnails {
    /// None until it is ready, and for a file that has none.
    pub(crate) fn get(
        &mut self,
        context: &Context,
        OpenProject { assets, registry, .. }: &OpenProject,
        path: &str,
    ) -> Option<(TextureId, egui::Vec2)> {
        let (assets, generation) = match FileKind::of(path) {
            // These have its unsaved changes, and its pictures are loaded anyway.
            FileKind::Material => (assets.clone(), assets.generation()),
            // A cache of its own, so that no model stays in memory for the sake of its picture.
            FileKind::Model | FileKind::Prefab | FileKind::Image => {
                (Assets::new(assets.project().clone()), 0)
            }
            _ => return None,
        };
        let worker =
            self.worker.get_or_insert_with(|| Worker::start(context.clone(), registry.clone()));
        for (path, picture) in worker.results.try_iter() {
            if let Some(known) = self.known.get_mut(&path) {
                (known.texture, known.is_awaited) =
                    (picture.map(|it| context.load_texture(&path, it, Default::default())), false);
            }
        }
        if self
            .known
            .get(path)
            .is_none_or(|known| known.generation != generation && !known.is_awaited)
        {
            let (stamp, texture) = (
                Stamp::of(assets.project().root().join(path)),
                self.known.remove(path).and_then(|it| it.texture),
            );
            self.known.insert(path.into(), Known { stamp, generation, is_awaited: true, texture });
            worker.requests.send((path.into(), assets)).ok();
        }
        self.known[path].texture.as_ref().map(|it| (it.id(), it.size_vec2()))
    }

    /// Waits for those that have been asked for, since each asks for a frame when it is ready.
    #[cfg(test)]
    pub(crate) fn finish(&mut self) {
        if let Some(Worker { requests, results: _open, thread }) = self.worker.take() {
            drop(requests);
            thread.join().unwrap();
        }
    }

    /// Returns whether there was any.
    pub(crate) fn forget_stale(&mut self) -> bool {
        self.known.extract_if(|_, known| known.stamp.is_stale()).count() > 0
    }
}

impl Drop for Thumbnails {
    fn drop(&mut self) {
        // A driver must not be at work while the program exits.
        if let Some(Worker { requests, results, thread }) = self.worker.take() {
            drop((requests, results));
            thread.join().ok();
        }
    }
}
