//! Copies the picture so far, and draws the meshes that it is seen through.

use riposte_gpu::{Format, Image, Pass, Result};

use super::{Lit, Recorder};
use crate::variants::Role;

pub(crate) fn record(recorder: &mut Recorder, lit: &mut Lit) -> Result<()> {
    let (name, plan) = ("transmission", recorder.plan);
    // Those that also blend are drawn later, but need the copy too.
    if !plan.transmitting.iter().chain(&plan.blended).any(|it| it.material.traits.transmits) {
        return Ok(());
    }
    let so_far = super::resolve::record(recorder, &lit.color)?;
    let backdrop = recorder.kept((name, 0), plan.size, |frame| {
        Image::mipmapped(frame.device(), name, plan.size, Format::HDR)
    })?;
    let Recorder { frame, tools, .. } = recorder;
    frame.copy_with_mipmaps(name, &so_far, &backdrop)?;
    lit.backdrop = Some(backdrop);
    frame.pass(&Pass { name, writes: &lit.writes(), reads: &lit.reads() }, |encoder| {
        tools.meshes.bind(encoder, Role::Solid, 0, &lit.bindings())?;
        tools.meshes.draw(encoder, (Role::Solid, &lit.features), &lit.buffers, &plan.transmitting)
    })
}
