//! Copies the picture so far, and draws the meshes that it is seen through.

use riposte_gpu::{Pass, Result};

use super::{Lit, Recorder};
use crate::variants::Role;

pub(crate) fn record(recorder: &mut Recorder, lit: &mut Lit) -> Result<()> {
    let (name, plan) = ("transmission", recorder.plan);
    // Those that also blend are drawn later, but need the copy too.
    if !plan.transmitting.iter().chain(&plan.blended).any(|it| it.material.traits.transmits) {
        return Ok(());
    }
    lit.backdrop = Some(super::backdrop::color(recorder, name, lit)?);
    let Recorder { frame, tools, .. } = recorder;
    frame.pass(&Pass { name, writes: &lit.writes(), reads: &lit.reads() }, |encoder| {
        tools.meshes.bind(encoder, Role::Solid, 0, &lit.bindings())?;
        tools.meshes.draw(encoder, (Role::Solid, &lit.features), &lit.buffers, &plan.transmitting)
    })
}
