//! The handles that move, turn and scale the selection.

use egui::{Key, Mesh, Painter, Response, Rgba, Ui};
use glam::{Mat4, Quat, Vec3, camera::rh::proj::opengl};
use riposte_render::Projection;
use riposte_world::{Component, Transform, json};
use transform_gizmo::{
    Gizmo, GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, enum_set, math, mint,
};

use super::lens::Lens;
use crate::editor::workspace::Workspace;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
}

const TOOLS: [(Tool, Key); 3] =
    [(Tool::Move, Key::W), (Tool::Rotate, Key::E), (Tool::Scale, Key::R)];

#[derive(Default)]
pub(in crate::editor) struct Handles {
    gizmo: Gizmo,
    tool: Tool,
    local: bool,
    /// While a handle is held, the selection's place in the world, free of rounding.
    held: Option<math::Transform>,
    hovered: bool,
}

fn to_gizmo(Transform { position, rotation, scale }: Transform) -> math::Transform {
    let wide = |vector: Vec3| vector.to_array().map(f64::from);
    math::Transform::from_scale_rotation_translation(
        wide(scale),
        rotation.to_array().map(f64::from),
        wide(position),
    )
}

fn from_gizmo(math::Transform { translation, rotation, scale }: math::Transform) -> Transform {
    let narrow = |vector: mint::Vector3<f64>| {
        Vec3::from(<[f64; 3]>::from(vector).map(|number| number as f32))
    };
    let rotation =
        Quat::from_array(<[f64; 4]>::from(rotation).map(|number| number as f32)).normalize();
    Transform { position: narrow(translation), rotation, scale: narrow(scale) }
}

fn rows(matrix: Mat4) -> mint::RowMatrix4<f64> {
    matrix.transpose().to_cols_array().map(f64::from).into()
}

impl Handles {
    pub(super) fn is_held(&self) -> bool {
        self.held.is_some()
    }

    pub(super) fn is_hovered(&self) -> bool {
        self.hovered
    }

    pub(in crate::editor) fn toolbar(&mut self, ui: &mut Ui) {
        // The same keys fly the camera while the right button is down.
        let listens = ui.is_enabled() && !ui.ctx().egui_wants_keyboard_input();
        let listens =
            listens && ui.input(|input| !input.pointer.any_down() && input.modifiers.is_none());
        for (tool, key) in TOOLS {
            let hint = format!("{}. Hold Ctrl while dragging to snap.", key.name());
            ui.selectable_value(&mut self.tool, tool, format!("{tool:?}")).on_hover_text(hint);
            if listens && ui.input(|input| input.key_pressed(key)) {
                self.tool = tool;
            }
        }
        ui.checkbox(&mut self.local, "Local axes");
    }

    fn configure(&mut self, ui: &Ui, Lens { view, area }: &Lens) {
        use GizmoMode::*;
        let Projection::Perspective { field_of_view } = view.projection else { return };
        self.gizmo.update_config(GizmoConfig {
            view_matrix: rows(view.eye_to_world().inverse().into()),
            projection_matrix: rows(opengl::perspective(
                field_of_view,
                area.aspect_ratio(),
                view.near,
                view.near * 1e5,
            )),
            viewport: math::Rect {
                min: [area.min.x, area.min.y].into(),
                max: [area.max.x, area.max.y].into(),
            },
            modes: match self.tool {
                Tool::Move => enum_set!(
                    TranslateX | TranslateY | TranslateZ | TranslateXY | TranslateXZ | TranslateYZ
                ),
                Tool::Rotate => enum_set!(RotateX | RotateY | RotateZ),
                Tool::Scale => enum_set!(ScaleX | ScaleY | ScaleZ | ScaleUniform),
            },
            orientation: if self.local || self.tool == Tool::Scale {
                GizmoOrientation::Local
            } else {
                GizmoOrientation::Global
            },
            snapping: ui.input(|input| input.modifiers.command),
            snap_angle: 15_f32.to_radians(),
            snap_distance: 0.25,
            pixels_per_point: ui.pixels_per_point(),
            ..GizmoConfig::default()
        });
    }

    pub(super) fn show(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        response: &Response,
        lens: &Lens,
        workspace: &mut Workspace,
    ) {
        let world = &workspace.preview.stage.world;
        let Some((id, entity)) =
            workspace.selected.clone().and_then(|id| world.entity(&id).map(|entity| (id, entity)))
        else {
            (self.held, self.hovered) = (None, false);
            return;
        };
        self.configure(ui, lens);
        let (local, space) = (world.transform(entity), world.parent_space(entity));
        let outer = Transform::from_matrix(&space).rotation;
        // Scale stays local, so that a mirrored entity keeps its signs.
        let placed = Transform {
            position: space.transform_point3(local.position),
            rotation: outer * local.rotation,
            ..local
        };
        let target = self.held.unwrap_or(to_gizmo(placed));

        let pointer = ui.input(|input| input.pointer.clone());
        let at = |place: Option<egui::Pos2>| place.unwrap_or_default().into();
        let mut interaction = GizmoInteraction {
            cursor_pos: at(pointer.latest_pos()),
            hovered: response.contains_pointer(),
            ..Default::default()
        };
        if pointer.primary_pressed() && response.is_pointer_button_down_on() {
            // In a slow frame the pointer has already left the handle that it pressed on.
            let press = GizmoInteraction {
                cursor_pos: at(pointer.press_origin()),
                hovered: true,
                drag_started: true,
                dragging: true,
            };
            self.gizmo.update(press, &[target]);
            self.held = self.gizmo.is_focused().then_some(target);
        }
        // The frame of the release still counts, since the pointer may have moved in it.
        interaction.dragging = self.is_held();
        let moved = self
            .gizmo
            .update(interaction, &[target])
            .and_then(|(_, targets)| targets.first().copied());
        self.held = self.held.filter(|_| pointer.primary_down()).map(|held| moved.unwrap_or(held));
        self.hovered = self.gizmo.is_focused();
        self.paint(painter);

        let Some(moved) = moved.filter(|_| pointer.is_decidedly_dragging()).map(from_gizmo) else {
            return;
        };
        let rounded = |vector: Vec3| json::to_value(&((vector * 1000.0).round() / 1000.0 + 0.0));
        let (field, value) = match self.tool {
            Tool::Move => ("position", rounded(space.inverse().transform_point3(moved.position))),
            Tool::Rotate => {
                ("rotation", json::to_value(&(outer.inverse() * moved.rotation).normalize()))
            }
            Tool::Scale => ("scale", rounded(moved.scale)),
        };
        // What is not finite has become null.
        if value.as_array().is_some_and(|numbers| numbers.iter().all(|number| number.is_number())) {
            workspace.set_fields(
                &id,
                &format!("{:?}", self.tool),
                Some(response.id),
                Transform::NAME,
                [(field, value)],
            );
        }
    }

    fn paint(&self, painter: &Painter) {
        let drawn = self.gizmo.draw();
        let mut mesh = Mesh { indices: drawn.indices, ..Mesh::default() };
        for (place, [red, green, blue, alpha]) in drawn.vertices.into_iter().zip(drawn.colors) {
            mesh.colored_vertex(
                place.into(),
                Rgba::from_rgba_premultiplied(red, green, blue, alpha).into(),
            );
        }
        painter.add(mesh);
    }
}
