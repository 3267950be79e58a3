//! The shaders that play may come to need, so that none is compiled in the middle of it.

use std::{collections::HashSet, sync::Arc};

use riposte_assets::{AlphaMode, Material, ShaderCode, Visual};
use riposte_gpu::Topology;
use riposte_terrain::Landscape;
use riposte_world::{Environment, World};

use crate::{
    outdoors,
    quality::Budget,
    shaders::Features,
    variants::{Deform, Finish, MaterialTraits, MeshTraits, Role, Variant},
};

/// A mesh's pipeline, with the features of its pass.
pub(crate) type MeshNeed<'a> = (Role, Features, Variant, Option<&'a Arc<ShaderCode>>);

#[derive(Default)]
pub(crate) struct Needs {
    /// In the order in which they were met, so that the scene's own are compiled first.
    meshes: Vec<(Role, Variant, Option<Arc<ShaderCode>>)>,
    known: HashSet<(Role, Variant)>,
    pub(crate) has_water: bool,
    /// Whether smooth surfaces mirror the screen.
    has_reflections: bool,
}

impl Needs {
    fn add(&mut self, mesh: MeshTraits, material: &MaterialTraits, deform: Deform) {
        let is_solid = material.is_solid();
        let roles = [
            (Role::Solid, !material.blends),
            // A camera may fade anything solid.
            (Role::Blended, (!material.transmits || material.blends) && deform < Deform::Terrain),
            (Role::Shadow, is_solid && mesh.has_faces() && !material.is_hull),
            (if material.is_opaque() { Role::Prepass } else { Role::Depth }, is_solid),
            (
                Role::Decal,
                is_solid
                    && mesh.has_faces()
                    && matches!(deform, Deform::Rigid | Deform::Terrain)
                    && !material.displaces()
                    && !material.is_hull,
            ),
        ];
        for (role, _) in roles.into_iter().filter(|it| it.1) {
            let variant = Variant::of(mesh, material, deform, role);
            if self.known.insert((role, variant)) {
                self.meshes.push((role, variant, material.shader.clone()));
            }
        }
        if deform == Deform::Skinned {
            self.add(mesh, material, Deform::Posed);
        }
    }

    pub(crate) fn add_world(&mut self, world: &World) {
        self.has_reflections |= world.ecs.query::<&Environment>().iter().any(|it| it.reflections);
        if let Some(landscape) = Landscape::of(world) {
            self.add_landscape(landscape);
        }
        let mut seen = HashSet::new();
        for visual in &mut world.ecs.query::<&Visual>() {
            if seen.insert(Arc::as_ptr(visual.model())) || !visual.repainted().is_empty() {
                self.add_visual(visual);
            }
        }
    }

    fn add_landscape(&mut self, landscape: &Landscape) {
        self.has_water |= !landscape.pools.is_empty();
        for ground in &landscape.grounds {
            for has_holes in [false, true] {
                self.add(MeshTraits::PLAIN, &outdoors::ground_traits(has_holes), Deform::Terrain);
            }
            for model in ground.plantings.iter().filter_map(|it| it.model.as_ref()) {
                self.add(
                    MeshTraits { finish: Finish::Full, ..MeshTraits::PLAIN },
                    &outdoors::ground_traits(true),
                    Deform::StandIn,
                );
                for primitive in &model.primitives {
                    let material = MaterialTraits::of(&outdoors::as_solid(
                        &model.materials[primitive.material],
                    ));
                    self.add(
                        MeshTraits { extra: false, ..MeshTraits::of(primitive, &material) },
                        &material,
                        Deform::Plant,
                    );
                }
            }
        }
    }

    /// For all of its parts, whether those are shown or not.
    pub(crate) fn add_visual(&mut self, visual: &Visual) {
        let model = visual.model();
        for part in &model.parts {
            for primitive in &model.primitives[part.primitives.clone()] {
                let plain = &model.materials[primitive.material];
                let own = visual.repainted().iter().find(|it| it.0 == primitive.material);
                let mesh = MeshTraits::of(primitive, &MaterialTraits::of(plain));
                let deform = if part.skin.is_some() { Deform::Skinned } else { Deform::Rigid };
                for material in own.map(|it| &it.1).into_iter().chain([plain]) {
                    self.add(mesh, &MaterialTraits::of(material), deform);
                    if let Some((_, hull)) = MaterialTraits::hull_of(material) {
                        self.add(mesh, &hull, deform);
                    }
                }
            }
        }
    }

    /// For what scripts usually spawn: shapes, props, and characters with faces and hair.
    pub(crate) fn add_usual(&mut self) {
        let mut material = Material::default();
        for alpha in [AlphaMode::Opaque, AlphaMode::Blend, AlphaMode::Mask(0.5)] {
            material.alpha = alpha;
            let traits = MaterialTraits::of(&material);
            for finish in [Finish::Plain, Finish::Textured, Finish::Full] {
                let finish = if traits.masked { Finish::Full } else { finish };
                let mesh = |extra| MeshTraits { finish, extra, topology: Topology::Triangles };
                self.add(mesh(false), &traits, Deform::Rigid);
                self.add(mesh(false), &traits, Deform::Skinned);
                if !traits.blends {
                    self.add(mesh(true), &traits, Deform::Skinned);
                }
            }
        }
    }

    /// `scene` holds the features of the lit passes.
    pub(crate) fn meshes(&self, scene: &Features, budget: &Budget) -> Vec<MeshNeed<'_>> {
        let mut all = Vec::new();
        for (role, variant, shader) in &self.meshes {
            // What is faded needs its depth also where there is no prepass.
            let is_faded = *role == Role::Prepass;
            let role = if is_faded { &Role::of_depth(scene) } else { role };
            let passes = match role {
                _ if variant.deform == Deform::Posed && !budget.skins_ahead => vec![],
                Role::Depth if !is_faded && !scene.contains(&"OCCLUDED") => vec![],
                Role::Decal => vec![scene.clone(), [&scene[..], &["IMAGE"]].concat()],
                Role::Solid if self.has_reflections && variant.deform < Deform::Terrain => {
                    vec![scene.clone(), [&scene[..], &["TRACED"]].concat()]
                }
                Role::Solid | Role::Blended => vec![scene.clone()],
                _ => vec![Vec::new()],
            };
            all.extend(
                passes.into_iter().map(|features| (*role, features, *variant, shader.as_ref())),
            );
        }
        all
    }
}
