//! Which shader a mesh needs for each of the things that it is drawn for. None of this needs a GPU.

use std::sync::Arc;

use glam::Affine2;
use riposte_assets::{self as assets, AlphaMode, Material, Primitive, ShaderCode, Styling};
use riposte_gpu::Topology;

use crate::shaders::{Program, features};

/// As in `shaders/tracing.wesl`.
const ROUGHEST_MIRROR: f32 = 0.5;

/// How much of a material a shader reads, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Finish {
    Plain,
    Textured,
    Full,
    Layered,
}

/// What places a mesh's vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Deform {
    Rigid,
    /// Its joints, in each view.
    Skinned,
    /// The skinning pass, once for all views.
    Posed,
    /// Its distance, which slides it on to a coarser grid.
    Terrain,
    /// Its instance, and the wind.
    Plant,
    /// The same for a card that turns to the eye.
    StandIn,
}

impl Deform {
    pub(crate) fn is_plant(self) -> bool {
        matches!(self, Self::Plant | Self::StandIn)
    }
}

/// What meshes are drawn for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Shadow,
    /// The picture's own depth, ahead of its shading.
    Prepass,
    /// The depth that ambient occlusion goes by.
    Depth,
    Overdraw,
    Solid,
    Blended,
    /// The caller binds the second group, to a decal.
    Decal,
}

impl Role {
    /// The one that draws into the picture's own depth, under the lit passes' features.
    pub(crate) fn of_depth(scene: &[&str]) -> Self {
        if scene.contains(&"MULTISAMPLED") { Self::Prepass } else { Self::Depth }
    }

    pub(crate) fn is_lit(self) -> bool {
        matches!(self, Self::Solid | Self::Blended | Self::Decal)
    }

    fn shades(self) -> bool {
        matches!(self, Self::Solid | Self::Blended)
    }
}

pub(crate) struct MaterialTraits {
    /// The cheapest shader that can show it.
    finish: Finish,
    pub(crate) blends: bool,
    pub(crate) masked: bool,
    pub(crate) transmits: bool,
    /// Whether any of it may be smooth enough to mirror things.
    pub(crate) is_glossy: bool,
    pub(crate) double_sided: bool,
    pub(crate) shader: Option<Arc<ShaderCode>>,
    /// Holding it also keeps its address from being reused.
    pub(crate) styling: Option<Arc<Styling>>,
    /// Whether it is an outline: the mesh again, swollen and inside out.
    pub(crate) is_hull: bool,
}

impl MaterialTraits {
    pub(crate) fn of(material: &Material) -> Self {
        let finish = match (material.alpha, material.maps()) {
            _ if material.clearcoat.amount + material.transmission.amount > 0.0 => Finish::Layered,
            (AlphaMode::Mask(_), _) => Finish::Full,
            (_, [None, None, None, None, None]) => Finish::Plain,
            (_, [Some(map), None, None, None, None]) if map.transform == Affine2::IDENTITY => {
                Finish::Textured
            }
            _ => Finish::Full,
        };
        Self {
            finish,
            blends: material.alpha == AlphaMode::Blend,
            masked: matches!(material.alpha, AlphaMode::Mask(_)),
            transmits: material.transmission.amount > 0.0,
            is_glossy: !material.unlit
                && (material.roughness < ROUGHEST_MIRROR
                    || material.metallic_roughness_map.is_some()
                    || material.clearcoat.amount > 0.0
                    || material.shader.is_some()),
            double_sided: material.double_sided,
            shader: material.shader.as_ref().map(|it| it.0.clone()),
            styling: material.styling.clone(),
            is_hull: false,
        }
    }

    /// What a material's outline is drawn with. Through glass or holes, the inside of a hull would show.
    pub(crate) fn hull_of(material: &Material) -> Option<(Material, Self)> {
        let own = Self::of(material);
        let styling = own
            .styling
            .as_ref()
            .filter(|it| it.outline_width > 0.0 && own.is_solid() && !own.masked)?;
        let mut hull = Material::default();
        (hull.base_color, hull.unlit, hull.styling) =
            (styling.outline_color.extend(1.0), true, Some(styling.clone()));
        let traits = Self { is_hull: true, ..Self::of(&hull) };
        Some((hull, traits))
    }

    /// How far it may lie outside its mesh, in metres.
    pub(crate) fn margin(&self) -> f32 {
        let width =
            self.styling.as_ref().filter(|_| self.is_hull).map_or(0.0, |it| it.outline_width);
        f32::from(self.displaces()) + 2.0 * width
    }

    pub(crate) fn displaces(&self) -> bool {
        self.shader.as_ref().is_some_and(|it| it.displaces())
    }

    pub(crate) fn is_solid(&self) -> bool {
        !self.blends && !self.transmits
    }

    /// Whether it is solid, and has no holes. A project's shader may discard.
    pub(crate) fn is_opaque(&self) -> bool {
        self.is_solid() && !self.masked && self.shader.is_none()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct MeshTraits {
    pub(crate) finish: Finish,
    /// Whether it has morph targets, or more than four influences.
    pub(crate) extra: bool,
    pub(crate) topology: Topology,
}

impl MeshTraits {
    pub(crate) const PLAIN: Self =
        Self { finish: Finish::Plain, extra: false, topology: Topology::Triangles };

    pub(crate) fn of(primitive: &Primitive, material: &MaterialTraits) -> Self {
        let topology = match primitive.topology {
            assets::Topology::Triangles => Topology::Triangles,
            assets::Topology::Lines => Topology::Lines,
            assets::Topology::Points => Topology::Points,
        };
        let needs_full = !primitive.colors.is_empty() || topology != Topology::Triangles;
        Self {
            finish: if needs_full { material.finish.max(Finish::Full) } else { material.finish },
            extra: primitive.influences.len() > 1 || !primitive.morph_targets.is_empty(),
            topology,
        }
    }

    pub(crate) fn has_faces(self) -> bool {
        self.topology == Topology::Triangles
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub(crate) deform: Deform,
    pub(crate) extra: bool,
    pub(crate) has_normals: bool,
    pub(crate) finish: Finish,
    /// Whether it reads a material's own file, which needs no tangents or colours of the mesh.
    pub(crate) is_styled: bool,
    pub(crate) is_world_mapped: bool,
    is_toon: bool,
    pub(crate) is_hull: bool,
    pub(crate) masked: bool,
    pub(crate) blends: bool,
    transmits: bool,
    /// The project's own.
    pub(crate) shader: Option<*const ShaderCode>,
    pub(crate) topology: Topology,
}

impl Variant {
    pub(crate) fn of(
        mesh: MeshTraits,
        material: &MaterialTraits,
        deform: Deform,
        role: Role,
    ) -> Self {
        let shades = role.shades();
        let shader = material.shader.as_ref().filter(|it| shades || it.displaces());
        let masked = material.masked && role != Role::Decal;
        let replacing = material.styling.as_ref().filter(|it| !it.is_overlay);
        let styling =
            replacing.filter(|_| !material.is_hull && (shades || masked || shader.is_some()));
        Self {
            deform,
            extra: mesh.extra && deform != Deform::Posed,
            has_normals: role.is_lit() || shader.is_some() || styling.is_some() || material.is_hull,
            is_styled: styling.is_some(),
            is_world_mapped: styling.is_some_and(|it| it.is_world_mapped),
            is_hull: material.is_hull,
            is_toon: shades
                && !material.is_hull
                && material.styling.as_ref().is_some_and(|it| it.toon_steps > 0.0),
            finish: match (shades, masked) {
                _ if deform == Deform::Terrain => Finish::Plain,
                (true, _) if replacing.is_some() => material.finish,
                (true, _) => mesh.finish,
                (false, true) => Finish::Full,
                (false, false) => Finish::Plain,
            },
            masked,
            blends: role == Role::Blended,
            transmits: shades && material.transmits,
            shader: shader.map(Arc::as_ptr),
            topology: mesh.topology,
        }
    }

    /// `scene` holds the features of the pass, and `shader` is the material's.
    pub(crate) fn program(
        self,
        role: Role,
        scene: &[&'static str],
        shader: Option<&Arc<ShaderCode>>,
    ) -> Program {
        let own = self.shader.and(shader);
        let mesh = features(&[
            ("SHADED", self.has_normals),
            ("SKINNED", self.deform == Deform::Skinned),
            ("POSED", self.deform == Deform::Posed),
            ("TERRAIN", self.deform == Deform::Terrain),
            ("PLANT", self.deform.is_plant()),
            ("STAND_IN", self.deform == Deform::StandIn),
            ("EXTRA", self.extra),
            ("TEXTURED", self.finish == Finish::Textured && !self.is_styled),
            ("FULL", self.finish >= Finish::Full && !self.is_styled),
            ("STYLED", self.is_styled),
            ("MAPS", self.finish >= Finish::Full && self.is_styled),
            ("WORLD", self.is_world_mapped),
            ("HULL", self.is_hull),
            ("TOON", self.is_toon),
            ("LAYERED", self.finish == Finish::Layered),
            ("MASKED", self.masked),
            ("BLENDED", self.blends),
            ("TRANSMITS", self.transmits),
            ("CUSTOM", own.is_some()),
            ("DISPLACED", own.is_some_and(|it| it.displaces())),
            ("POINTS", self.topology == Topology::Points),
            ("OVERDRAW", role == Role::Overdraw),
        ]);
        let shader = match role {
            Role::Solid if self.deform == Deform::Terrain => "terrain",
            Role::Solid | Role::Blended => "surface",
            Role::Decal => "decal",
            Role::Shadow | Role::Prepass | Role::Depth | Role::Overdraw => "depth",
        };
        Program { shader, features: [scene, &mesh].concat(), own: own.cloned() }
    }
}
