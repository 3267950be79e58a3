//! The pane that shows the scene, or the game.

mod camera;
mod gizmo;
mod lens;
mod overlay;
mod picking;

use egui::{Align2, Color32, FontId, Rect, Response, Sense, Stroke, StrokeKind, Ui, pos2, vec2};
use glam::Vec3;
use riposte_render::View;
use riposte_shell::{PICTURE_TEXTURE, Picture, Placement};

use super::{operations::FileKind, panes::DraggedFile, theme, workspace::Workspace};
use camera::EditorCamera;
use gizmo::Handles;
use lens::Lens;
use overlay::Overlay;

const EDIT_HINT: &str =
    "Drag: orbit    Right-drag + WASD: fly    Middle-drag: pan    Wheel: zoom    F: focus";
const PLAY_HINT: &str = "Playing    F5: stop    Esc: free the cursor";

pub(super) struct Viewport {
    /// Where it was last shown, in points.
    pub(super) area: Rect,
    pub(super) gizmo: Handles,
    camera: EditorCamera,
    overlay: Overlay,
    pixels: [u32; 2],
    /// What the texture holds, if it is the preview. Drawing the same again would be wasted.
    drawn: Option<(u64, View, [u32; 2])>,
}

impl Default for Viewport {
    fn default() -> Self {
        let (gizmo, camera, overlay) = Default::default();
        Self {
            area: Rect::from_min_size(pos2(0.0, 0.0), vec2(1.0, 1.0)),
            gizmo,
            camera,
            overlay,
            pixels: [1, 1],
            drawn: None,
        }
    }
}

impl Viewport {
    pub(super) fn lens(&self) -> Lens {
        Lens { view: self.camera.view(), area: self.area }
    }

    /// Where something new goes: on whatever is in the middle of the view.
    pub(super) fn middle(&self, workspace: &Workspace) -> Vec3 {
        picking::drop_point(&workspace.preview.stage.world, &self.lens(), self.area.center())
    }

    pub(super) fn focus(&mut self, workspace: &Workspace) {
        let world = &workspace.preview.stage.world;
        if let Some(entity) = workspace.selected.as_ref().and_then(|id| world.entity(id)) {
            let place = world.displayed(entity);
            self.camera.frame(
                picking::own_bounds(world, entity)
                    .transformed(&place)
                    .including(place.translation.into()),
            );
        }
    }

    pub(super) fn picture(&mut self, workspace: &Workspace, draw: &mut dyn FnMut(Picture)) {
        let wanted = workspace
            .is_editing()
            .then(|| (workspace.preview.revision, self.camera.view(), self.pixels));
        if wanted.is_none() || wanted != self.drawn {
            workspace.with_world(|world| {
                let view = wanted.map_or_else(|| View::of(world), |(_, view, _)| view);
                draw(Picture::new(world, view, Placement::Texture(self.pixels)));
            });
        }
        self.drawn = wanted;
    }

    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        use egui::emath::GuiRounding;
        let area = ui.clip_rect().round_to_pixels(ui.pixels_per_point());
        if area.size().min_elem() < 1.0 {
            return;
        }
        self.area = area;
        self.pixels = [area.width(), area.height()]
            .map(|side| (side * ui.pixels_per_point()).round().max(1.0) as u32);
        let response = ui.interact(area, ui.id().with("picture"), Sense::CLICK | Sense::DRAG);
        let painter = ui.painter_at(area);
        painter.image(
            PICTURE_TEXTURE,
            area,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        if let Some(playing) = &mut workspace.playing {
            playing.paint(&painter, area);
            painter.rect_stroke(area, 0.0, Stroke::new(2.0, theme::PLAYING), StrokeKind::Inside);
        } else {
            self.edit(ui, &response, workspace);
        }
        let hint = if workspace.is_editing() { EDIT_HINT } else { PLAY_HINT };
        let hint = painter.layout_no_wrap(hint.into(), FontId::proportional(11.5), Color32::WHITE);
        let place =
            Align2::LEFT_BOTTOM.anchor_size(area.left_bottom() + vec2(10.0, -8.0), hint.size());
        painter.rect_filled(place.expand(3.0), 3.0, Color32::from_black_alpha(190));
        painter.galley(place.min, hint, Color32::WHITE);
    }

    fn edit(&mut self, ui: &Ui, response: &Response, workspace: &mut Workspace) {
        self.camera.steer(ui, response, !self.gizmo.is_held());
        let (lens, painter) = (self.lens(), ui.painter_at(self.area));
        self.overlay.paint(&painter, &lens, workspace);
        self.gizmo.show(ui, &painter, response, &lens, workspace);

        let Some(pointer) = ui.input(|input| input.pointer.latest_pos()) else { return };
        let world = &workspace.preview.stage.world;
        let under_pointer = || {
            // What is inside a prefab stands for the entity that places it.
            let mut ids =
                world.lineage(picking::pick(world, &lens, pointer)?).filter_map(|it| world.id(it));
            ids.find(|id| workspace.document.entity(id).is_some())
        };
        if response.clicked() && !self.gizmo.is_hovered() {
            workspace.selected = under_pointer();
        } else if let Some(file) = response.dnd_release_payload::<DraggedFile>() {
            if FileKind::of(&file.0) == Some(FileKind::Model) {
                workspace.place_model(&file.0, picking::drop_point(world, &lens, pointer));
            } else if let Some(id) = under_pointer() {
                workspace.attach(&id, &file.0);
            }
        }
    }
}
