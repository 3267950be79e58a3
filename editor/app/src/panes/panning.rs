//! Dragging and zooming a canvas.

use egui::{Rect, Response, Ui, Vec2, emath::TSTransform};

#[derive(Default)]
pub(super) struct Panning {
    /// None while it fits the view to the content.
    to_screen: Option<TSTransform>,
    /// That of the canvas in the frame before.
    size: Vec2,
}

impl Panning {
    pub(super) fn steer(&mut self, ui: &Ui, response: &Response, content: Rect) -> TSTransform {
        // A canvas that shrinks would leave the content outside it.
        if std::mem::replace(&mut self.size, response.rect.size()) != self.size {
            self.to_screen = None;
        }
        let zoom = (response.rect.size() / (content.size() + Vec2::splat(50.0)))
            .min_elem()
            .clamp(0.3, 1.0);
        let mut fitted = TSTransform::new(response.rect.center() - content.center() * zoom, zoom);
        // What does not fit starts at its top left, where a tree has its root.
        fitted.translation +=
            (response.rect.min + Vec2::splat(6.0) - fitted * content.min).max(Vec2::ZERO);
        let mut view = self
            .to_screen
            .map_or(fitted, |it| TSTransform::from_translation(response.rect.min.to_vec2()) * it);
        let (before, scrolled) = (view, ui.input(|input| input.smooth_scroll_delta.y));
        view.translation += response.drag_delta();
        if let Some(pointer) =
            ui.ctx().pointer_latest_pos().filter(|_| response.contains_pointer() && scrolled != 0.0)
        {
            let factor = (view.scaling * (scrolled * 0.003).exp()).clamp(0.2, 2.0) / view.scaling;
            view = TSTransform::new(pointer.to_vec2() * (1.0 - factor), factor) * view;
        }
        if view != before || (ui.ctx().dragged_id().is_some() && response.contains_pointer()) {
            self.to_screen =
                Some(TSTransform::from_translation(-response.rect.min.to_vec2()) * view);
        }
        view
    }
}
