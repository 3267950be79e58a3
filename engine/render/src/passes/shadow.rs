//! Draws the casters' depth as the sun sees it, and as lamps do, wherever that has changed.

use std::rc::Rc;

use riposte_gpu::{Attachment, Format, Image, Pass, Result};

use super::Recorder;
use crate::{
    lamp_shadows::COLUMNS,
    shadow_tiles::{Drawn, ShadowMap},
    variants::Role,
};

/// The tiles of the sun's map and of the lamps', as the latest picture has left them.
pub(crate) type KeptMaps = [Vec<Drawn>; 2];

/// Returns the sun's map, and the lamps'.
pub(crate) fn record(recorder: &mut Recorder) -> Result<[Option<Rc<Image>>; 2]> {
    let (plan, budget) = (recorder.plan, &recorder.plan.budget);
    let (sun_grid, lamp_grid) =
        ([budget.cascades.min(2) as u32; 2], [COLUMNS, budget.lamp_tiles / COLUMNS]);
    let sun = draw_map(recorder, "sun's shadows", (sun_grid, budget.cascade_side), &plan.sun_map)?;
    let lamps =
        draw_map(recorder, "lamps' shadows", (lamp_grid, budget.lamp_side), &plan.lamp_map)?;
    recorder.tools.shadow_maps = [&plan.sun_map, &plan.lamp_map].map(|map| map.tiles.clone());
    Ok([sun, lamps])
}

fn draw_map(
    recorder: &mut Recorder,
    name: &'static str,
    (grid, side): ([u32; 2], u32),
    map: &ShadowMap,
) -> Result<Option<Rc<Image>>> {
    if map.tiles.is_empty() {
        return Ok(None);
    }
    let image = recorder.target(name, grid.map(|it| it * side), Format::DEPTH)?;
    let Recorder { frame, tools, buffers, .. } = recorder;
    if !map.patches.is_empty() {
        let attachment = if map.is_all_new {
            Attachment::Clear(&image, [1.0; 4])
        } else {
            Attachment::Keep(&image)
        };
        frame.pass(&Pass { name, writes: &[attachment], reads: &[] }, |encoder| {
            for patch in &map.patches {
                let [corner, size] = patch.area;
                encoder.set_viewport(patch.corner, [side; 2]);
                encoder.set_scissor(corner, size);
                if !map.is_all_new {
                    encoder.clear_depth(corner, size, 1.0);
                }
                buffers.draw_bare(
                    (encoder, &mut tools.meshes),
                    Role::Shadow,
                    patch.lens,
                    &patch.casters,
                )?;
            }
            Ok(())
        })?;
    }
    Ok(Some(image))
}
