//! Clears the picture, and draws the solid meshes.

use riposte_gpu::{Attachment, Pass, Result};

use super::{Lit, Recorder};
use crate::variants::Role;

pub(crate) fn record(Recorder { frame, tools, plan, .. }: &mut Recorder, lit: &Lit) -> Result<()> {
    let background = plan.lighting.environment.background.to_linear().extend(1.0);
    let background = if plan.view.transparent { [0.0; 4] } else { background.into() };
    let has_prepass = lit.occlusion.is_some();
    let depth = if has_prepass {
        Attachment::Keep(&lit.depth)
    } else {
        Attachment::Clear(&lit.depth, [0.0; 4])
    };
    let writes = [Attachment::Clear(&lit.color, background), depth];
    frame.pass(&Pass { name: "opaque", writes: &writes, reads: &lit.reads() }, |encoder| {
        tools.meshes.bind(encoder, Role::Solid, 0, &lit.bindings())?;
        tools.meshes.draw(encoder, (Role::Solid, &lit.features), &lit.buffers, &plan.solid)
    })
}
