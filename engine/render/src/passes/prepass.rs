//! Draws the depth of the meshes that have no holes. Later passes then shade only what is seen, and
//! ambient occlusion goes by it.

use std::rc::Rc;

use riposte_gpu::{Attachment, Binding, Format, Image, Pass, Result};

use super::{Lit, Recorder, screens::Screen};
use crate::{plan::EYE_LENS, shaders::features, variants::Role};

/// Returns the depth of all solid meshes, at the size of the ambient occlusion. None if there is none.
pub(crate) fn record(recorder: &mut Recorder, lit: &Lit) -> Result<Option<Rc<Image>>> {
    let plan = recorder.plan;
    let Some(step) = plan.occlusion_step() else { return Ok(None) };
    let (opaque, holed) =
        plan.solid.split_at(plan.solid.partition_point(|it| it.material.traits.is_opaque()));
    let draw = |recorder: &mut Recorder, attachment, role, batches| {
        recorder.frame.pass(&Pass { name: "depth", writes: &[attachment], reads: &[] }, |encoder| {
            lit.buffers.draw_bare((encoder, &mut recorder.tools.meshes), role, EYE_LENS, batches)
        })
    };
    let depth = recorder.target(
        "occlusion's depth",
        plan.size.map(|side| side.div_ceil(step)),
        Format::DEPTH,
    )?;
    draw(recorder, Attachment::Clear(&lit.depth, [0.0; 4]), Role::Prepass, opaque)?;
    recorder.screen(Screen {
        name: "depth",
        shader: "depth_copy",
        features: features(&[("HALF", step > 1)]),
        writes: &[Attachment::Clear(&depth, [0.0; 4])],
        bindings: &[Binding::Texture(&lit.depth)],
        ..Screen::default()
    })?;
    // Shading smooths the edges of holes, so it must find no depth of their own in its way.
    if !holed.is_empty() {
        draw(recorder, Attachment::Keep(&depth), Role::Depth, holed)?;
    }
    Ok(Some(depth))
}
