use glam::{Vec2, Vec3};
use riposte_assets::{Pose, Visual};
use riposte_gpu::{Format, Gpu, Image, Options};
use riposte_render::{Aids, Projection, Quality, Renderer, Statistics, View};
use riposte_world::{Camera, Color, Transform};

use super::Play;

const SIDE: u32 = 200;

/// Straight down on the origin, with no perspective, `reach` metres to each side.
pub(crate) fn overhead(reach: f32) -> View {
    let mut view =
        View::new(Transform::at(Vec3::Y * 10.0).looking_along(Vec3::NEG_Y), &Camera::default());
    view.projection = Projection::Orthographic { half_height: reach, far: 50.0 };
    view
}

/// Draws under validation. It keeps its shaders from picture to picture.
pub(crate) struct Studio {
    pub(crate) renderer: Renderer,
    pub(crate) gpu: Gpu,
    pub(crate) aids: Aids,
    pub(crate) side: u32,
}

impl Studio {
    pub(crate) fn new(quality: Quality) -> Self {
        let mut options = Options::from_env();
        options.validation = true;
        let gpu = Gpu::headless(&options).unwrap();
        let renderer = Renderer::with_quality(gpu.device(), quality).unwrap();
        Self { renderer, gpu, aids: Aids::default(), side: SIDE }
    }

    pub(crate) fn shoot(&mut self, play: &mut Play, view: View) -> Picture {
        play.game.present(1.0);
        let target =
            Image::target(self.gpu.device(), "test", [self.side; 2], Format::SRGB, 1).unwrap();
        let mut frame = self.gpu.begin_frame().unwrap();
        frame.time_passes().unwrap();
        self.renderer
            .draw_with(&mut frame, &play.game.world(), &view, &target, &self.aids)
            .unwrap();
        let rgba = frame.submit_and_read(&target).unwrap();
        Picture {
            statistics: self.renderer.statistics(),
            rgba,
            view,
            side: self.side,
            raster_step: self.gpu.device().raster_step(),
        }
    }
}

/// A square picture of a game.
pub(crate) struct Picture {
    pub(crate) statistics: Statistics,
    pub(crate) rgba: Vec<u8>,
    view: View,
    side: u32,
    raster_step: f32,
}

impl Picture {
    pub(crate) fn of(play: &mut Play, view: View) -> Self {
        let picture = Studio::new(Quality::Low).shoot(play, view);
        assert!(!riposte_gpu::validation_failed());
        picture
    }

    /// The most that a channel of a pixel differs by.
    pub(crate) fn difference(&self, other: &Self) -> u8 {
        self.rgba.iter().zip(&other.rgba).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
    }

    fn project(&self, point: Vec3) -> Vec2 {
        (self.view.world_to_clip(1.0).project_point3(point).truncate() + 1.0) * self.side as f32
            / 2.0
    }

    pub(crate) fn at(&self, point: impl Into<Vec3>) -> [u8; 4] {
        let pixel = self.project(point.into());
        self.rgba.as_chunks().0[pixel.y as usize * self.side as usize + pixel.x as usize]
    }

    /// The linear colour at a point of the world.
    pub(crate) fn light_at(&self, point: impl Into<Vec3>) -> Vec3 {
        let [red, green, blue, _] = self.at(point).map(|byte| f32::from(byte) / 255.0);
        Color([red, green, blue]).to_linear()
    }

    /// Checks a picture on a transparent background against the triangles that the CPU poses. The
    /// GPU must have covered the same pixels, but for those whose middle is right on an edge.
    #[track_caller]
    pub(crate) fn assert_matches_cpu_poses(&self, play: &Play) {
        // A driver moves each corner by up to half of its step, along each axis.
        let rounding = (self.raster_step * std::f32::consts::FRAC_1_SQRT_2).max(0.02);
        let mut depths = vec![f32::MIN; (SIDE * SIDE) as usize];
        for (visual, pose) in &mut play.game.world().ecs.query::<(&Visual, &Pose)>() {
            let (points, triangles) = visual.model().triangles(visual.parts(), pose);
            triangles.iter().for_each(|corners| {
                fill(corners.map(|it| self.project(points[it as usize])), &mut depths)
            });
        }
        let drawn = || self.rgba.chunks(4).map(|pixel| pixel[3] > 0);
        let wrong = drawn()
            .zip(&depths)
            .filter(|&(drawn, &depth)| if drawn { depth < -rounding } else { depth > rounding })
            .count();
        let (covered, expected) =
            (drawn().filter(|&it| it).count(), depths.iter().filter(|&&it| it >= 0.0).count());
        assert_eq!(wrong, 0, "pixels differ, of {expected}");
        assert!(
            expected > 200 && covered.abs_diff(expected) * 20 < expected,
            "{covered} pixels, not {expected}"
        );
    }
}

/// Records how far inside a triangle the middle of each pixel near it lies, in pixels.
fn fill([a, b, c]: [Vec2; 3], depths: &mut [f32]) {
    let (low, high, winding) = (a.min(b).min(c), a.max(b).max(c), (b - a).perp_dot(c - a).signum());
    for y in low.y as u32..(high.y as u32 + 1).min(SIDE) {
        for x in low.x as u32..(high.x as u32 + 1).min(SIDE) {
            let middle = Vec2::new(x as f32, y as f32) + 0.5;
            let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| {
                (to - from).normalize_or_zero().perp_dot(middle - from) * winding
            });
            let depth = &mut depths[(y * SIDE + x) as usize];
            *depth = depth.max(Vec3::from(sides).min_element());
        }
    }
}
