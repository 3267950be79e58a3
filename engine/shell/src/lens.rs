use egui::{Pos2, Rect, vec2};
use glam::{Mat4, Vec2, Vec3};
use riposte_render::View;

/// Converts between the world and points on the screen.
pub struct Lens {
    /// What it looks through.
    pub view: View,
    /// Where on the screen the picture is.
    pub area: Rect,
    world_to_clip: Mat4,
}

impl Lens {
    /// One for a picture of a view.
    pub fn new(view: View, area: Rect) -> Self {
        Self { view, area, world_to_clip: view.world_to_clip(area.aspect_ratio()) }
    }

    /// How far a point lies beyond the near plane.
    pub fn depth(&self, point: Vec3) -> f32 {
        (point - self.view.eye.position).dot(self.view.eye.rotation * Vec3::NEG_Z) - self.view.near
    }

    fn project(&self, point: Vec3) -> Pos2 {
        let flat = self.world_to_clip.project_point3(point);
        self.area.center() + vec2(flat.x, flat.y) * self.area.size() / 2.0
    }

    /// None for a point behind the eye.
    pub fn point(&self, point: Vec3) -> Option<Pos2> {
        (self.depth(point) > 0.0).then(|| self.project(point))
    }

    /// The part of a line that is in front of the eye.
    pub fn line(&self, [a, b]: [Vec3; 2]) -> Option<[Pos2; 2]> {
        let (near, far) = if self.depth(a) < self.depth(b) { (a, b) } else { (b, a) };
        let (behind, ahead) = (self.depth(near).min(0.0), self.depth(far));
        (ahead > 0.0)
            .then(|| [near.lerp(far, behind / (behind - ahead)), far].map(|end| self.project(end)))
    }

    /// The corners of the part of a convex face that is in front of the eye.
    pub fn face(&self, corners: &[Vec3]) -> Vec<Pos2> {
        let clip = |(&a, &b): (&Vec3, &Vec3)| {
            let (from, to) = (self.depth(a), self.depth(b));
            [
                (from > 0.0).then_some(a),
                ((from > 0.0) != (to > 0.0)).then(|| a.lerp(b, from / (from - to))),
            ]
        };
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        edges.flat_map(clip).flatten().map(|it| self.project(it)).collect()
    }

    /// Where a point on the screen begins in the world, and which way it goes.
    pub fn ray(&self, pointer: Pos2) -> (Vec3, Vec3) {
        let place = (pointer - self.area.min) / self.area.size();
        let [origin, ahead] = [0.0, 100.0].map(|distance| {
            self.view.point_at(Vec2::new(place.x, place.y), distance, self.area.aspect_ratio())
        });
        (origin, (ahead - origin).normalize_or(Vec3::NEG_Z))
    }
}
