//! Blends the solid meshes that a camera sees through over the picture. Their depth is drawn first, so
//! that only their nearest surface shows, and not the eyes within a head.

use riposte_gpu::{Attachment, Pass, Result};

use super::{Lit, Recorder};
use crate::{plan::EYE_LENS, variants::Role};

pub(crate) fn record(Recorder { frame, tools, plan, .. }: &mut Recorder, lit: &Lit) -> Result<()> {
    if plan.faded.is_empty() {
        return Ok(());
    }
    let opaque = &plan.faded[..plan.faded.partition_point(|it| it.material.traits.is_opaque())];
    frame.pass(
        &Pass { name: "faded", writes: &[Attachment::Keep(&lit.depth)], reads: &[] },
        |encoder| {
            lit.buffers.draw_bare(
                (encoder, &mut tools.meshes),
                Role::of_depth(&lit.features),
                EYE_LENS,
                opaque,
            )
        },
    )?;
    frame.pass(&Pass { name: "faded", writes: &lit.writes(), reads: &lit.reads() }, |encoder| {
        tools.meshes.bind(encoder, Role::Blended, 0, &lit.bindings())?;
        tools.meshes.draw(encoder, (Role::Blended, &lit.features), &lit.buffers, &plan.faded)
    })
}
