//! Clears the picture, and draws the solid meshes.

use riposte_gpu::{Attachment, Pass, Result};

use super::{Lit, Recorder};
use crate::mesh_pipelines::Role;

pub(crate) fn record(Recorder { frame, tools, plan, .. }: &mut Recorder, lit: &Lit) -> Result<()> {
    let background = plan.lighting.environment.background.to_linear().extend(1.0);
    let background = if plan.view.transparent { [0.0; 4] } else { background.into() };
    let writes =
        [Attachment::Clear(&lit.color, background), Attachment::Clear(&lit.depth, [0.0; 4])];
    frame.pass(&Pass { name: "opaque", writes: &writes, reads: &lit.reads() }, |encoder| {
        tools.meshes.bind(encoder, Role::Solid, 0, &lit.bindings())?;
        tools.meshes.draw(
            encoder,
            (Role::Solid, &lit.features),
            &lit.buffers.instances,
            &plan.solid,
        )
    })
}
