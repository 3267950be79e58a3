//! Draws the casters' depth as the sun sees it, and as lamps do.

use std::rc::Rc;

use riposte_gpu::{Attachment, Format, Image, Pass, Result};

use super::Recorder;
use crate::{lamp_shadows::COLUMNS, mesh_pipelines::Role, plan::ShadowTile};

type Map = Option<Rc<Image>>;

/// The sun's map, and the lamps'.
pub(crate) fn record(recorder: &mut Recorder) -> Result<(Map, Map)> {
    let (plan, budget) = (recorder.plan, &recorder.plan.budget);
    let (sun_grid, lamp_grid) =
        ([budget.cascades.min(2) as u32; 2], [COLUMNS, budget.lamp_tiles / COLUMNS]);
    Ok((
        draw_map(recorder, "sun's shadows", (sun_grid, budget.cascade_side), &plan.sun_tiles)?,
        draw_map(recorder, "lamps' shadows", (lamp_grid, budget.lamp_side), &plan.lamp_tiles)?,
    ))
}

fn draw_map(
    recorder: &mut Recorder,
    name: &'static str,
    (grid, side): ([u32; 2], u32),
    tiles: &[ShadowTile],
) -> Result<Map> {
    if tiles.is_empty() {
        return Ok(None);
    }
    let map = recorder.target(name, grid.map(|it| it * side), Format::DEPTH)?;
    let Recorder { frame, tools, buffers, .. } = recorder;
    frame.pass(
        &Pass { name, writes: &[Attachment::Clear(&map, [1.0; 4])], reads: &[] },
        |encoder| {
            tiles.iter().try_for_each(|tile| {
                encoder.set_viewport(tile.corner, [side; 2]);
                buffers.draw_bare(
                    (encoder, &mut tools.meshes),
                    Role::Shadow,
                    tile.lens,
                    &tile.casters,
                )
            })
        },
    )?;
    Ok(Some(map))
}
