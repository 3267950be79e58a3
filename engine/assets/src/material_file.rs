//! `*.material.json`: a surface that shapes and models share.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use glam::{Affine2, Vec2, Vec3};
use riposte_world::{Color, Component, ComponentType, Error, FieldKind, Result, fail, json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    AlphaMode, Assets, Clearcoat, DataFile, Filter, Image, Material, Sampler, Shader, ShaderCode,
    Styling, Texture, Transmission,
};

const VERSION: u64 = 1;

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Alpha {
    Opaque,
    Mask,
    Blend,
}

/// Where on its pictures a point of a surface lies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mapping {
    Uv,
    World,
}

/// The content of a material's file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MaterialFile {
    /// Multiplies the colour map.
    color: Color,
    /// A picture of its colour and alpha.
    #[schemars(extend("extensions" = Image::EXTENSIONS))]
    color_map: String,
    /// `uv` goes by the mesh's own coordinates. `world` lays pictures along the world's axes, so they keep their size on any shape.
    mapping: Mapping,
    /// How many times pictures repeat, across and down. With `world`, that is in each metre.
    tiling: [f32; 2],
    /// Moves the pictures, by a share of their size.
    offset: [f32; 2],
    /// Whether enlarged pictures keep hard pixels.
    pixelated: bool,
    /// 1 for bare metal, otherwise 0. With a map, it is 1 unless it is given.
    #[schemars(range(min = 0.0, max = 1.0))]
    metallic: f32,
    /// From 0, a mirror, to 1, matt. With a map, it is 1 unless it is given.
    #[schemars(range(min = 0.0, max = 1.0))]
    roughness: f32,
    /// Roughness in green, and metalness in blue.
    #[schemars(extend("extensions" = Image::EXTENSIONS))]
    metallic_roughness_map: String,
    /// Bumps, with green pointing up as in glTF.
    #[schemars(extend("extensions" = Image::EXTENSIONS))]
    normal_map: String,
    /// A factor on the slopes of the normal map.
    #[schemars(range(min = -100.0, max = 100.0))]
    normal_scale: f32,
    /// How much light from around reaches each point, in red.
    #[schemars(extend("extensions" = Image::EXTENSIONS))]
    occlusion_map: String,
    /// How much of the occlusion map applies.
    #[schemars(range(min = 0.0, max = 1.0))]
    occlusion_strength: f32,
    /// The colour that it glows in. With a map, it is white unless it is given.
    emissive: Color,
    /// A factor on the glow.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    emissive_strength: f32,
    /// Multiplies the glow.
    #[schemars(extend("extensions" = Image::EXTENSIONS))]
    emissive_map: String,
    /// `mask` cuts holes, and `blend` lets things show through. With an opacity below 1, it is `blend` unless it is given.
    alpha_mode: Alpha,
    /// Multiplies the colour map's alpha.
    #[schemars(range(min = 0.0, max = 1.0))]
    opacity: f32,
    /// Where alpha is below this, there is a hole.
    #[schemars(range(min = 0.0, max = 1.0), extend("when" = {"alpha_mode": ["mask"]}))]
    alpha_cutoff: f32,
    /// Whether the backs of triangles are drawn.
    double_sided: bool,
    /// Whether it shows its colour whatever the light.
    unlit: bool,
    /// Into how many flat bands each light falls. 0 shades smoothly.
    #[schemars(range(min = 0.0, max = 16.0))]
    toon_steps: f32,
    /// How thick a line is drawn round it, in metres. Only what is opaque gets one.
    #[schemars(range(min = 0.0, max = 1.0))]
    outline_width: f32,
    /// The colour of that line.
    outline_color: Color,
    /// The index of refraction, which decides how much a non-metal reflects.
    #[schemars(range(min = 1.0, max = 10.0))]
    ior: f32,
    /// How much varnish lies over it.
    #[schemars(range(min = 0.0, max = 1.0))]
    clearcoat: f32,
    /// Multiplies the varnish, in red.
    #[schemars(extend("extensions" = Image::EXTENSIONS))]
    clearcoat_map: String,
    /// That of the varnish.
    #[schemars(range(min = 0.0, max = 1.0))]
    clearcoat_roughness: f32,
    /// Multiplies that, in green.
    #[schemars(extend("extensions" = Image::EXTENSIONS))]
    clearcoat_roughness_map: String,
    /// The varnish's own bumps.
    #[schemars(extend("extensions" = Image::EXTENSIONS))]
    clearcoat_normal_map: String,
    /// How much light passes through it, as through glass.
    #[schemars(range(min = 0.0, max = 1.0))]
    transmission: f32,
    /// Multiplies that, in red.
    #[schemars(extend("extensions" = Image::EXTENSIONS))]
    transmission_map: String,
    /// In the mesh's units. At 0 it is a thin sheet, which bends no light.
    #[schemars(range(min = 0.0))]
    thickness: f32,
    /// Multiplies that, in green.
    #[schemars(extend("extensions" = Image::EXTENSIONS))]
    thickness_map: String,
    /// What white light has become after `attenuation_distance` within it.
    attenuation_color: Color,
    /// In metres.
    #[schemars(range(min = 0.001))]
    attenuation_distance: f32,
    /// A shader of the project's.
    #[schemars(extend("extensions" = ["wgsl"]))]
    shader: String,
    /// A picture for each of the shader's textures, by its name.
    textures: BTreeMap<String, String>,
    /// A value for each of the shader's parameters, by its name.
    parameters: BTreeMap<String, Value>,
}

impl Component for MaterialFile {
    const NAME: &str = "a material";
}

impl Default for MaterialFile {
    fn default() -> Self {
        let black = Color([0.0; 3]);
        Self {
            color: Color::WHITE,
            mapping: Mapping::Uv,
            tiling: [1.0; 2],
            offset: [0.0; 2],
            pixelated: false,
            metallic: 0.0,
            roughness: 0.8,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            emissive: black,
            emissive_strength: 1.0,
            alpha_mode: Alpha::Opaque,
            opacity: 1.0,
            alpha_cutoff: 0.5,
            double_sided: false,
            unlit: false,
            toon_steps: 0.0,
            outline_width: 0.0,
            outline_color: black,
            ior: 1.5,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            transmission: 0.0,
            thickness: 0.0,
            attenuation_color: Color::WHITE,
            attenuation_distance: 1.0,
            color_map: String::new(),
            metallic_roughness_map: String::new(),
            normal_map: String::new(),
            occlusion_map: String::new(),
            emissive_map: String::new(),
            clearcoat_map: String::new(),
            clearcoat_roughness_map: String::new(),
            clearcoat_normal_map: String::new(),
            transmission_map: String::new(),
            thickness_map: String::new(),
            shader: String::new(),
            textures: BTreeMap::new(),
            parameters: BTreeMap::new(),
        }
    }
}

impl DataFile for MaterialFile {
    fn parse(text: &str) -> Result<Self> {
        let mut given: Map<String, Value> = json::parse_versioned(text, VERSION)?;
        given.shift_remove("version");
        let mut file: Self = Self::description().build(&given)?;
        // The usual values would undo what the file plainly asks for.
        let lacks = |name| !given.contains_key(name);
        if !file.metallic_roughness_map.is_empty() {
            file.metallic = if lacks("metallic") { 1.0 } else { file.metallic };
            file.roughness = if lacks("roughness") { 1.0 } else { file.roughness };
        }
        if !file.emissive_map.is_empty() && lacks("emissive") {
            file.emissive = Color::WHITE;
        }
        if file.opacity < 1.0 && lacks("alpha_mode") {
            file.alpha_mode = Alpha::Blend;
        }
        Ok(file)
    }
}

impl MaterialFile {
    /// What the name of its file ends in.
    pub const EXTENSION: &str = "material.json";

    /// Its fields and their defaults.
    pub fn description() -> &'static ComponentType {
        static DESCRIPTION: LazyLock<ComponentType> =
            LazyLock::new(ComponentType::describing::<MaterialFile>);
        &DESCRIPTION
    }

    /// The paths of its pictures and of its shader.
    pub fn files(&self) -> Vec<String> {
        let values = json::to_value(self);
        let fields = Self::description()
            .fields()
            .iter()
            .filter(|field| matches!(field.kind, FieldKind::File(_)));
        let own = fields.filter_map(|field| values[&field.name].as_str());
        own.chain(self.textures.values().map(String::as_str))
            .filter(|path| !path.is_empty())
            .map(Into::into)
            .collect()
    }

    fn sampler(&self) -> Sampler {
        Sampler {
            magnify: if self.pixelated { Filter::Nearest } else { Filter::Linear },
            ..Sampler::default()
        }
    }

    /// Loads its pictures and its shader.
    pub(crate) fn load(&self, assets: &Assets) -> Result<Material> {
        let mut images = Vec::new();
        let mut map = |field: &str, path: &str| {
            if path.is_empty() {
                return Ok(None);
            }
            images.push(
                assets.binary::<Image>(path).map_err(|error| Error::new(error).within(field))?,
            );
            Ok::<_, Error>(Some(Texture {
                image: images.len() - 1,
                sampler: self.sampler(),
                uv_set: 0,
                transform: Affine2::IDENTITY,
            }))
        };
        let code = Some(&self.shader)
            .filter(|path| !path.is_empty())
            .map(|path| assets.required::<ShaderCode>(path));
        let code = code.transpose().map_err(|error| Error::new(error).within("shader"))?;
        let (mut textures, declared) =
            (BTreeMap::new(), code.as_ref().map_or(&[][..], |code| code.textures()));
        for (name, path) in &self.textures {
            if !declared.contains(name) {
                fail!("textures: {}", undeclared(name, declared.iter()));
            }
            textures.extend(
                map(&format!("textures.{name}"), path)?.map(|texture| (name.clone(), texture)),
            );
        }
        let left = self.attenuation_color.to_linear().max(Vec3::splat(1e-6));
        let material = Material {
            name: String::new(),
            base_color: self.color.to_linear().extend(self.opacity),
            metallic: self.metallic,
            roughness: self.roughness,
            emissive: self.emissive.to_linear() * self.emissive_strength,
            normal_scale: self.normal_scale,
            occlusion_strength: self.occlusion_strength,
            alpha: match self.alpha_mode {
                Alpha::Opaque => AlphaMode::Opaque,
                Alpha::Mask => AlphaMode::Mask(self.alpha_cutoff),
                Alpha::Blend => AlphaMode::Blend,
            },
            double_sided: self.double_sided,
            unlit: self.unlit,
            base_color_map: map("color_map", &self.color_map)?,
            metallic_roughness_map: map("metallic_roughness_map", &self.metallic_roughness_map)?,
            normal_map: map("normal_map", &self.normal_map)?,
            occlusion_map: map("occlusion_map", &self.occlusion_map)?,
            emissive_map: map("emissive_map", &self.emissive_map)?,
            refraction: self.ior,
            clearcoat: Clearcoat {
                amount: self.clearcoat,
                roughness: self.clearcoat_roughness,
                normal_scale: 1.0,
                map: map("clearcoat_map", &self.clearcoat_map)?,
                roughness_map: map("clearcoat_roughness_map", &self.clearcoat_roughness_map)?,
                normal_map: map("clearcoat_normal_map", &self.clearcoat_normal_map)?,
            },
            transmission: Transmission {
                amount: self.transmission,
                thickness: self.thickness,
                absorption: left.map(|share| -libm::log2f(share)) / self.attenuation_distance,
                map: map("transmission_map", &self.transmission_map)?,
                thickness_map: map("thickness_map", &self.thickness_map)?,
            },
            shader: code.clone().map(|code| (code, Shader::default())),
            styling: None,
        };
        let Self { toon_steps, outline_width, outline_color, .. } = *self;
        let is_overlay = (toon_steps > 0.0 || outline_width > 0.0)
            && *self == Self { toon_steps, outline_width, outline_color, ..Self::default() };
        let styling = Styling {
            is_overlay,
            images,
            textures,
            parameters: self.read_parameters(code.as_deref())?,
            sampler: self.sampler(),
            is_world_mapped: self.mapping == Mapping::World,
            tiling: Vec2::from(self.tiling),
            offset: Vec2::from(self.offset),
            toon_steps: self.toon_steps.ceil(),
            outline_width: self.outline_width,
            outline_color: self.outline_color.to_linear(),
        };
        Ok(Material { styling: Some(Arc::new(styling)), ..material })
    }

    fn read_parameters(&self, code: Option<&ShaderCode>) -> Result<BTreeMap<String, Vec3>> {
        let declared = code.map_or(&[][..], ShaderCode::parameters);
        let read = |(name, value): (&String, &Value)| {
            let Some(parameter) = declared.iter().find(|it| it.name == *name) else {
                fail!("parameters: {}", undeclared(name, declared.iter().map(|it| &it.name)));
            };
            Ok((
                name.clone(),
                parameter
                    .read(value)
                    .map_err(|error| error.within(format_args!("parameters.{name}")))?,
            ))
        };
        self.parameters.iter().map(read).collect()
    }
}

fn undeclared<'a>(name: &str, known: impl Iterator<Item = &'a String>) -> String {
    match Vec::from_iter(known.map(String::as_str)).join(", ") {
        known if known.is_empty() => format!("`{name}` needs a `shader` that declares it"),
        known => format!("the shader declares no `{name}`; it has {known}"),
    }
}
