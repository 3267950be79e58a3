//! Starts the pipelines that play may come to need, so that none is compiled in the middle of it.

use std::{collections::HashSet, sync::Arc};

use riposte_assets::Visual;
use riposte_gpu::Device;

use crate::{
    gpu_material::GpuMaterial,
    gpu_model::GpuModels,
    mesh_pipelines::{Finish, Role, Variant},
    passes::Tools,
    plan::Plan,
    shaders::Features,
};

pub(crate) struct Preparer<'a> {
    tools: &'a mut Tools,
    scene: Features,
    /// All that a solid mesh is drawn for, each with its pass's features.
    solid_roles: Vec<(Role, Features)>,
}

impl<'a> Preparer<'a> {
    pub(crate) fn new(tools: &'a mut Tools, plan: &Plan) -> Self {
        let scene = plan.features();
        let mut solid_roles = vec![(Role::Shadow, Vec::new()), (Role::Solid, scene.clone())];
        solid_roles.extend(plan.occlusion_step().map(|_| (Role::Depth, Vec::new())));
        solid_roles.push((Role::Decal, scene.clone()));
        solid_roles.push((Role::Decal, [&scene[..], &["IMAGE"]].concat()));
        Self { tools, scene, solid_roles }
    }

    fn solid(&mut self, material: Option<&GpuMaterial>, variant: impl Fn(Role) -> Variant) {
        for (role, features) in &self.solid_roles {
            let variant = variant(*role);
            if *role != Role::Decal || !(variant.skinned || variant.shader.is_some()) {
                let shader = material.and_then(|it| it.shader.as_ref());
                self.tools.meshes.prepare((*role, features), variant, shader);
            }
        }
    }

    /// For all of their parts, whether those are in view or not.
    pub(crate) fn visuals<'v>(
        &mut self,
        models: &GpuModels,
        visuals: impl Iterator<Item = &'v Visual>,
    ) {
        let mut seen = HashSet::new();
        for visual in visuals {
            let model = visual.model();
            let is_new = !visual.repainted().is_empty() || seen.insert(Arc::as_ptr(model));
            let Some(uploaded) = models.primitives(model).filter(|_| is_new) else { continue };
            for part in &model.parts {
                for index in part.primitives.clone() {
                    let (primitive, skinned) = (&uploaded[index], part.skin.is_some());
                    let own = models.repainted(visual, model.primitives[index].material);
                    let material = own.unwrap_or(&primitive.material);
                    let variant = |role| Variant::of(primitive, material, skinned, role);
                    if material.blends || material.transmits {
                        let role = if material.blends { Role::Blended } else { Role::Solid };
                        let shader = material.shader.as_ref();
                        self.tools.meshes.prepare((role, &self.scene), variant(role), shader);
                    } else {
                        self.solid(Some(material), variant);
                    }
                }
            }
        }
    }

    /// For what scripts usually spawn: shapes, plain models, particles and trails.
    pub(crate) fn usual(&mut self, device: &Device) {
        for (has_image, is_lit) in [(false, false), (false, true), (true, false), (true, true)] {
            self.tools.sprites.get(device, &self.scene, has_image, is_lit);
        }
        for finish in [Finish::Plain, Finish::Textured, Finish::Full] {
            for skinned in [false, true] {
                self.solid(None, |role| Variant::usual(finish, skinned, role));
            }
            let blended = Variant::usual(finish, false, Role::Blended);
            self.tools.meshes.prepare((Role::Blended, &self.scene), blended, None);
        }
    }
}
