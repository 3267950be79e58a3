use egui::{Pos2, Rect, vec2};
use glam::{Vec2, Vec3};
use riposte_render::View;

/// Converts between the world and points on the screen.
pub(in crate::editor) struct Lens {
    pub(super) view: View,
    pub(super) area: Rect,
}

impl Lens {
    /// How far a point lies beyond the near plane.
    fn depth(&self, point: Vec3) -> f32 {
        (point - self.view.eye.position).dot(self.view.eye.rotation * Vec3::NEG_Z) - self.view.near
    }

    fn project(&self, point: Vec3) -> Pos2 {
        let flat = self.view.world_to_clip(self.area.aspect_ratio()).project_point3(point);
        self.area.center() + vec2(flat.x, flat.y) * self.area.size() / 2.0
    }

    /// None for a point behind the eye.
    pub(in crate::editor) fn point(&self, point: Vec3) -> Option<Pos2> {
        (self.depth(point) > 0.0).then(|| self.project(point))
    }

    /// The part of a line that is in front of the eye.
    pub(super) fn line(&self, [a, b]: [Vec3; 2]) -> Option<[Pos2; 2]> {
        let (near, far) = if self.depth(a) < self.depth(b) { (a, b) } else { (b, a) };
        let (behind, ahead) = (self.depth(near).min(0.0), self.depth(far));
        (ahead > 0.0)
            .then(|| [near.lerp(far, behind / (behind - ahead)), far].map(|end| self.project(end)))
    }

    /// The origin and direction of the ray through a point on the screen.
    pub(super) fn ray(&self, pointer: Pos2) -> (Vec3, Vec3) {
        let place = (pointer - self.area.min) / self.area.size();
        let ahead = self.view.point_at(Vec2::new(place.x, place.y), 1.0, self.area.aspect_ratio());
        (self.view.eye.position, (ahead - self.view.eye.position).normalize_or(Vec3::NEG_Z))
    }
}
