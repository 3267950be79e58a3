//! The JSON of glTF 2.0 and of the supported extensions, with the specification's defaults.
//! Nothing here has been checked: any index may be out of range.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::Interpolation;

/// Declares objects whose members are in camel case, with an optional default after `=`.
macro_rules! objects {
    ($(struct $name:ident {
        $($(#[$rule:meta])* $field:ident: $type:ty $(= $default:expr)?,)*
    })*) => {$(
        #[derive(Debug, Deserialize)]
        #[serde(rename_all = "camelCase", default)]
        pub(super) struct $name {
            $($(#[$rule])* pub(super) $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: objects!(@or $($default)?),)* }
            }
        }
    )*};
    (@or $default:expr) => { $default };
    (@or) => { Default::default() };
}

/// Stands for a required index that the file left out, and is in range of nothing.
pub(super) const MISSING: usize = usize::MAX;

pub(super) type Attributes = BTreeMap<String, usize>;

objects! {
    struct Document {
        asset: Asset,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        extensions: DocumentExtensions,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        cameras: Vec<Camera>,
        animations: Vec<Animation>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
    }
    struct Asset {
        version: String,
    }
    struct DocumentExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        lights: Lights,
    }
    struct Lights {
        lights: Vec<Light>,
    }
    struct Light {
        r#type: String,
        color: [f32; 3] = [1.0; 3],
        intensity: f32 = 1.0,
        range: f32 = f32::INFINITY,
        spot: Spot,
    }
    struct Spot {
        inner_cone_angle: f32,
        outer_cone_angle: f32 = std::f32::consts::FRAC_PI_4,
    }
    struct Scene {
        name: String,
        nodes: Vec<usize>,
    }
    struct Node {
        name: String,
        children: Vec<usize>,
        matrix: Option<[f32; 16]>,
        translation: [f32; 3],
        rotation: [f32; 4] = [0.0, 0.0, 0.0, 1.0],
        scale: [f32; 3] = [1.0; 3],
        mesh: Option<usize>,
        skin: Option<usize>,
        camera: Option<usize>,
        weights: Vec<f32>,
        extensions: NodeExtensions,
    }
    struct NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        light: Option<NodeLight>,
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Instancing,
    }
    struct NodeLight {
        light: usize = MISSING,
    }
    struct Instancing {
        attributes: Attributes,
    }
    struct Camera {
        perspective: Option<Lens>,
        orthographic: Option<Lens>,
    }
    struct Lens {
        yfov: f32,
        ymag: f32,
        znear: f32,
        zfar: f32 = f32::INFINITY,
    }
    struct Mesh {
        primitives: Vec<Primitive>,
        weights: Vec<f32>,
        extras: serde_json::Value,
    }
    struct Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: u32 = 4,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    struct PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Draco>,
    }
    struct Draco {
        buffer_view: usize = MISSING,
        attributes: BTreeMap<String, u32>,
    }
    struct Skin {
        joints: Vec<usize>,
        inverse_bind_matrices: Option<usize>,
    }
    struct Animation {
        name: String,
        channels: Vec<Channel>,
        samplers: Vec<AnimationSampler>,
    }
    struct Channel {
        sampler: usize = MISSING,
        target: Target,
    }
    struct Target {
        node: Option<usize>,
        path: String,
    }
    struct AnimationSampler {
        input: usize = MISSING,
        output: usize = MISSING,
        interpolation: Interpolation,
    }
    struct Material {
        name: String,
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<TextureInfo>,
        occlusion_texture: Option<TextureInfo>,
        emissive_texture: Option<TextureInfo>,
        emissive_factor: [f32; 3],
        alpha_mode: String = "OPAQUE".into(),
        alpha_cutoff: f32 = 0.5,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    struct MetallicRoughness {
        base_color_factor: [f32; 4] = [1.0; 4],
        base_color_texture: Option<TextureInfo>,
        metallic_factor: f32 = 1.0,
        roughness_factor: f32 = 1.0,
        metallic_roughness_texture: Option<TextureInfo>,
    }
    struct MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")]
        unlit: Option<serde::de::IgnoredAny>,
        #[serde(rename = "KHR_materials_emissive_strength")]
        emissive: Emissive,
        #[serde(rename = "KHR_materials_ior")]
        refraction: Refraction,
        #[serde(rename = "KHR_materials_clearcoat")]
        clearcoat: Clearcoat,
        #[serde(rename = "KHR_materials_transmission")]
        transmission: Transmission,
        #[serde(rename = "KHR_materials_volume")]
        volume: Volume,
    }
    struct Refraction {
        ior: f32 = 1.5,
    }
    struct Clearcoat {
        clearcoat_factor: f32,
        clearcoat_texture: Option<TextureInfo>,
        clearcoat_roughness_factor: f32,
        clearcoat_roughness_texture: Option<TextureInfo>,
        clearcoat_normal_texture: Option<TextureInfo>,
    }
    struct Transmission {
        transmission_factor: f32,
        transmission_texture: Option<TextureInfo>,
    }
    struct Volume {
        thickness_factor: f32,
        thickness_texture: Option<TextureInfo>,
        attenuation_distance: f32 = f32::INFINITY,
        attenuation_color: [f32; 3] = [1.0; 3],
    }
    struct Emissive {
        emissive_strength: f32 = 1.0,
    }
    struct TextureInfo {
        index: usize = MISSING,
        tex_coord: usize,
        scale: f32 = 1.0,
        strength: f32 = 1.0,
        extensions: TextureInfoExtensions,
    }
    struct TextureInfoExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: TextureTransform,
    }
    struct TextureTransform {
        offset: [f32; 2],
        rotation: f32,
        scale: [f32; 2] = [1.0; 2],
        tex_coord: Option<usize>,
    }
    struct Texture {
        sampler: Option<usize>,
        source: Option<usize>,
        extensions: TextureExtensions,
    }
    struct TextureExtensions {
        #[serde(rename = "KHR_texture_basisu")]
        basisu: TextureSource,
        #[serde(rename = "EXT_texture_webp")]
        webp: TextureSource,
    }
    struct TextureSource {
        source: Option<usize>,
    }
    struct Sampler {
        mag_filter: u32 = 9729,
        min_filter: u32 = 9987,
        wrap_s: u32 = 10497,
        wrap_t: u32 = 10497,
    }
    struct Image {
        uri: Option<String>,
        buffer_view: usize = MISSING,
    }
    struct Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Sparse>,
    }
    struct Sparse {
        count: usize,
        indices: SparseData,
        values: SparseData,
    }
    struct SparseData {
        buffer_view: usize = MISSING,
        byte_offset: usize,
        component_type: u32,
    }
    struct BufferView {
        buffer: usize = MISSING,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: Option<usize>,
        extensions: BufferViewExtensions,
    }
    struct BufferViewExtensions {
        #[serde(rename = "EXT_meshopt_compression")]
        meshopt: Option<Meshopt>,
    }
    struct Meshopt {
        buffer: usize = MISSING,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: String = "NONE".into(),
    }
    struct Buffer {
        uri: Option<String>,
        byte_length: usize,
        extensions: BufferExtensions,
    }
    struct BufferExtensions {
        #[serde(rename = "EXT_meshopt_compression")]
        meshopt: MeshoptBuffer,
    }
    struct MeshoptBuffer {
        fallback: bool,
    }
}
