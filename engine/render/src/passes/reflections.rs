//! Draws the smooth solid meshes again, mirroring what is on the screen.

use riposte_gpu::{Pass, Result};

use super::{Lit, Recorder};
use crate::variants::{Deform, Role};

pub(crate) fn record(recorder: &mut Recorder, lit: &mut Lit) -> Result<()> {
    let (name, plan) = ("reflections", recorder.plan);
    let all = plan
        .solid
        .iter()
        .take_while(|_| plan.lighting.environment.reflections && plan.debug.is_none());
    let smooth = Vec::from_iter(
        all.filter(|it| it.material.traits.is_glossy && it.deform != Deform::StandIn).cloned(),
    );
    if smooth.is_empty() {
        return Ok(());
    }
    super::backdrop::both(recorder, name, lit)?;
    let (Recorder { frame, tools, .. }, features) =
        (recorder, [&lit.features[..], &["TRACED"]].concat());
    frame.pass(&Pass { name, writes: &lit.writes(), reads: &lit.reads() }, |encoder| {
        tools.meshes.bind(encoder, Role::Solid, 0, &lit.bindings())?;
        tools.meshes.draw(encoder, (Role::Solid, &features), &lit.buffers, &smooth)
    })
}
