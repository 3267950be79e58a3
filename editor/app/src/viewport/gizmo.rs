//! The handles that move, turn and scale the selection.

use egui::{Mesh, Painter, Rgba, Ui};
use glam::{Mat4, Quat, Vec3, camera::rh::proj::opengl};
use riposte_render::Projection;
use riposte_world::Transform;
use transform_gizmo::{
    Gizmo, GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoVisuals, enum_set,
    math, mint,
};

use super::{Lens, group::Group, snaps, tools::Stage};
use crate::{theme, workspace::Workspace};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mode {
    Move,
    Rotate,
    Scale,
}

#[derive(Default)]
pub(super) struct Handles {
    gizmo: Gizmo,
    /// While a handle is held: the selection as it was, and its pivot now, free of rounding.
    held: Option<(Group, math::Transform)>,
    /// Whether the pointer has left the place where it took hold.
    has_moved: bool,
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
    fn configure(
        &mut self,
        ui: &Ui,
        Lens { view, area, .. }: &Lens,
        mode: Mode,
        workspace: &Workspace,
    ) {
        use GizmoMode::*;
        let (aspect, preferences) = (area.aspect_ratio(), &workspace.preferences);
        let projection = match view.projection {
            Projection::Perspective { field_of_view } => {
                opengl::perspective(field_of_view, aspect, view.near, view.near * 1e5)
            }
            Projection::Orthographic { half_height: up, far } => {
                opengl::orthographic(-up * aspect, up * aspect, -up, up, view.near, far)
            }
            _ => return,
        };
        let is_local = preferences.local_axes || mode == Mode::Scale;
        let [x_color, y_color, z_color] =
            theme::AXES.map(|it| transform_gizmo::Color32::from_rgb(it.r(), it.g(), it.b()));
        self.gizmo.update_config(GizmoConfig {
            view_matrix: rows(view.eye_to_world().inverse().into()),
            projection_matrix: rows(projection),
            viewport: math::Rect {
                min: [area.min.x, area.min.y].into(),
                max: [area.max.x, area.max.y].into(),
            },
            modes: match mode {
                Mode::Rotate => enum_set!(RotateX | RotateY | RotateZ),
                Mode::Scale => enum_set!(ScaleX | ScaleY | ScaleZ | ScaleUniform),
                _ => enum_set!(
                    TranslateX | TranslateY | TranslateZ | TranslateXY | TranslateXZ | TranslateYZ
                ),
            },
            orientation: if is_local { GizmoOrientation::Local } else { GizmoOrientation::Global },
            // It snaps the way travelled. Along the world's axes, the place itself is snapped afterwards.
            snapping: snaps(ui, workspace) && (is_local || mode != Mode::Move),
            snap_angle: preferences.angle_step.to_radians(),
            snap_distance: preferences.grid_step,
            pixels_per_point: ui.pixels_per_point(),
            visuals: GizmoVisuals {
                x_color,
                y_color,
                z_color,
                inactive_alpha: 0.9,
                ..GizmoVisuals::default()
            },
            ..GizmoConfig::default()
        });
    }

    /// Returns whether the pointer belongs to the handles.
    pub(super) fn show(
        &mut self,
        Stage { ui, painter, response, lens, .. }: &Stage,
        mode: Mode,
        group: &Group,
        workspace: &mut Workspace,
    ) -> bool {
        self.configure(ui, lens, mode, workspace);
        let target = self.held.as_ref().map_or(to_gizmo(group.pivot), |(_, pivot)| *pivot);
        let pointer = ui.input(|input| input.pointer.clone());
        let at = |place: Option<egui::Pos2>| place.unwrap_or_default().into();
        let mut interaction = GizmoInteraction {
            cursor_pos: at(pointer.latest_pos()),
            hovered: response.hovered(),
            ..Default::default()
        };
        if pointer.primary_pressed()
            && response.is_pointer_button_down_on()
            && !ui.input(|input| input.modifiers.alt)
        {
            // In a slow frame the pointer has already left the handle that it pressed on.
            let press = GizmoInteraction {
                cursor_pos: at(pointer.press_origin()),
                hovered: true,
                drag_started: true,
                dragging: true,
            };
            self.gizmo.update(press, &[target]);
            (self.held, self.has_moved) =
                (self.gizmo.is_focused().then(|| (group.clone(), target)), false);
        }
        // The frame of the release still counts, since the pointer may have moved in it.
        interaction.dragging = self.held.is_some();
        let moved = self
            .gizmo
            .update(interaction, &[target])
            .and_then(|(_, targets)| targets.first().copied());
        self.paint(painter);
        let Some((group, pivot)) = &mut self.held else { return self.gizmo.is_focused() };
        (*pivot, self.has_moved) =
            (moved.unwrap_or(*pivot), self.has_moved || pointer.is_decidedly_dragging());
        let mut pivot = from_gizmo(*pivot);
        if mode == Mode::Move && !workspace.preferences.local_axes {
            let (start, step) = (
                group.pivot.position,
                if snaps(ui, workspace) { workspace.preferences.grid_step } else { 0.001 },
            );
            let is_still = (pivot.position - start).abs().cmplt(Vec3::splat(1e-4));
            pivot.position = Vec3::select(is_still, start, (pivot.position / step).round() * step);
        }
        if self.has_moved {
            group.follow(workspace, &format!("{mode:?}"), response.id, pivot);
        }
        self.held.take_if(|_| !pointer.primary_down());
        true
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
