//! Draws the editor's grid.

use glam::{Vec3, Vec4};
use riposte_gpu::{Binding, Result};

use super::{Lit, Recorder, screens::Screen};
use crate::Projection;

pub(crate) fn record(recorder: &mut Recorder, lit: &Lit) -> Result<()> {
    let (Some(spacing), view) = (recorder.request.aids.grid, recorder.plan.view) else {
        return Ok(());
    };
    let (sight, is_flat) =
        (view.forward().abs(), matches!(view.projection, Projection::Orthographic { .. }));
    let normal = if is_flat && sight.max_element() > 0.999 { sight.round() } else { Vec3::Y };
    let grid = recorder.frame.stream("grid", &[Vec4::from((normal, spacing))])?;
    recorder.screen(Screen {
        name: "grid",
        shader: "grid",
        writes: &lit.writes(),
        bindings: &[Binding::Buffer(&lit.buffers.view), Binding::Buffer(&grid)],
        blends: true,
        ..Screen::default()
    })
}
