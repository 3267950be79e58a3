use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use glam::{Affine2, Vec2, Vec3, Vec4};

use crate::{compressing::Original, decoding::images};

/// A metallic-roughness surface. Colours are linear.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The name in the file or, with none, `#` and its index.
    pub name: String,
    /// Colour and alpha.
    pub base_color: Vec4,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// The light that it gives off.
    pub emissive: Vec3,
    /// A factor on the slopes of the normal map.
    pub normal_scale: f32,
    /// How much of the occlusion map applies, from 0 to 1.
    pub occlusion_strength: f32,
    /// What alpha means.
    pub alpha: AlphaMode,
    /// Whether the backs of triangles are drawn.
    pub double_sided: bool,
    /// Whether it shows its base colour whatever the light.
    pub unlit: bool,
    /// sRGB colour and linear alpha.
    pub base_color_map: Option<Texture>,
    /// Roughness in green and metalness in blue.
    pub metallic_roughness_map: Option<Texture>,
    /// Normals in tangent space.
    pub normal_map: Option<Texture>,
    /// Occlusion in red.
    pub occlusion_map: Option<Texture>,
    /// sRGB emission.
    pub emissive_map: Option<Texture>,
    /// The index of refraction, which decides how much a non-metal reflects.
    pub refraction: f32,
    /// Varnish.
    pub clearcoat: Clearcoat,
    /// Light that passes through, as through glass.
    pub transmission: Transmission,
    /// The project's own shader, with the component that asks for it.
    pub shader: Option<(Arc<crate::ShaderCode>, crate::Shader)>,
    /// Set if it comes from a material's own file, and not from a model's.
    pub styling: Option<Arc<Styling>>,
}

/// What only a material's own file has.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Styling {
    /// Whether it only adds toon shading and an outline to the material that it is put on.
    pub is_overlay: bool,
    /// What its textures refer to, in place of the model's images.
    pub images: Vec<Arc<Image>>,
    /// For the project's shader, by name.
    pub textures: BTreeMap<String, Texture>,
    /// The same. A number is in x.
    pub parameters: BTreeMap<String, Vec3>,
    /// How all of its pictures are read.
    pub sampler: Sampler,
    /// Whether pictures lie along the world's axes.
    pub is_world_mapped: bool,
    /// A factor on texture coordinates.
    pub tiling: Vec2,
    /// What is then added to them.
    pub offset: Vec2,
    /// Into how many bands a light falls, or 0.
    pub toon_steps: f32,
    /// In metres.
    pub outline_width: f32,
    /// Linear.
    pub outline_color: Vec3,
}

/// Each is loaded once, and its pictures are too large to compare.
impl PartialEq for Styling {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// A clear layer over a material.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Clearcoat {
    /// From 0 to 1.
    pub amount: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// A factor on the slopes of its normal map.
    pub normal_scale: f32,
    /// The amount, in red.
    pub map: Option<Texture>,
    /// The roughness, in green.
    pub roughness_map: Option<Texture>,
    /// Its own normals, in tangent space.
    pub normal_map: Option<Texture>,
}

/// How light passes through a material.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Transmission {
    /// From 0 to 1.
    pub amount: f32,
    /// In the mesh's units. At 0 it is a thin sheet, which bends no light.
    pub thickness: f32,
    /// How many times each colour is halved in a metre.
    pub absorption: Vec3,
    /// The amount, in red.
    pub map: Option<Texture>,
    /// The thickness, in green.
    pub thickness_map: Option<Texture>,
}

impl Material {
    /// The base colour, metallic-roughness, normal, occlusion and emissive maps, in that order.
    pub fn maps(&self) -> [Option<Texture>; 5] {
        [
            self.base_color_map,
            self.metallic_roughness_map,
            self.normal_map,
            self.occlusion_map,
            self.emissive_map,
        ]
    }

    /// Those of [`maps`](Self::maps), and then the clearcoat's and the transmission's, as declared.
    pub fn all_maps(&self) -> impl Iterator<Item = Option<Texture>> + use<> {
        let (coat, glass) = (self.clearcoat, self.transmission);
        let layers =
            [coat.map, coat.roughness_map, coat.normal_map, glass.map, glass.thickness_map];
        self.maps().into_iter().chain(layers)
    }

    /// Whether the map at a place among [`all_maps`](Self::all_maps) holds sRGB colour.
    pub fn is_color_map(place: usize) -> bool {
        matches!(place, 0 | 4)
    }
}

impl Texture {
    /// One of a model's images, read in the usual way.
    pub fn plain(image: usize) -> Self {
        Self { image, sampler: Sampler::default(), uv_set: 0, transform: Affine2::IDENTITY }
    }
}

impl Default for Material {
    /// glTF's default material.
    fn default() -> Self {
        Self {
            name: "default".into(),
            base_color: Vec4::ONE,
            metallic: 1.0,
            roughness: 1.0,
            emissive: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            base_color_map: None,
            metallic_roughness_map: None,
            normal_map: None,
            occlusion_map: None,
            emissive_map: None,
            refraction: 1.5,
            clearcoat: Clearcoat::default(),
            transmission: Transmission::default(),
            shader: None,
            styling: None,
        }
    }
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// Where it is under this cut-off, there is a hole.
    Mask(f32),
    /// How much the surface covers what is behind it.
    Blend,
}

/// An image, and how a material reads it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// The index in [`Model::images`](crate::Model::images), or in [`Styling::images`].
    pub image: usize,
    /// Filtering and wrapping.
    pub sampler: Sampler,
    /// Which of [`Primitive::uvs`](crate::Primitive::uvs) it uses.
    pub uv_set: usize,
    /// Applied to the coordinates first.
    pub transform: Affine2,
}

/// Filtering and wrapping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// When texels are larger than pixels.
    pub magnify: Filter,
    /// When texels are smaller than pixels.
    pub minify: Filter,
    /// Between mipmaps; none if only the full image is used.
    pub mipmaps: Option<Filter>,
    /// Across and down.
    pub wrap: [Wrap; 2],
}

/// How neighbouring texels mix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// They do not.
    Nearest,
    /// In proportion.
    Linear,
}

/// What lies outside the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// The image again, mirrored each time.
    Mirror,
    /// Its edge.
    Clamp,
}

/// Decoded pixels.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Image {
    /// Width and height.
    pub size: [u32; 2],
    /// BC7 blocks for each mipmap level, if its file has them, or an earlier run has made them.
    pub blocks: Vec<Vec<u8>>,
    /// With blocks from an earlier run, it is decoded only if it is asked for.
    pub(crate) pixels: OnceLock<Vec<u8>>,
    pub(crate) original: Option<Original>,
}

impl Default for Sampler {
    fn default() -> Self {
        let smooth = Filter::Linear;
        Self { magnify: smooth, minify: smooth, mipmaps: Some(smooth), wrap: [Wrap::Repeat; 2] }
    }
}

impl Image {
    /// What the names of images' files end in.
    pub const EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "webp", "tga", "bmp"];

    /// From four bytes a pixel, top row first.
    pub fn from_rgba(size: [u32; 2], rgba: Vec<u8>) -> Self {
        Self { size, pixels: rgba.into(), ..Self::default() }
    }

    /// The linear colour and the alpha of the sRGB pixel at some coordinates, which repeat.
    pub fn color_at(&self, uv: Vec2) -> Vec4 {
        let [x, y] = [0, 1].map(|axis| {
            ((uv[axis].rem_euclid(1.0) * self.size[axis] as f32) as u32)
                .min(self.size[axis].max(1) - 1)
        });
        let pixel = self.rgba().as_chunks::<4>().0.get((y * self.size[0] + x) as usize);
        let [red, green, blue, alpha] = pixel.unwrap_or(&[255; 4]).map(|it| f32::from(it) / 255.0);
        riposte_world::Color([red, green, blue]).to_linear().extend(alpha)
    }

    /// Its pixels at another size.
    pub fn resized(&self, [width, height]: [u32; 2]) -> Vec<u8> {
        let own = image::ImageBuffer::<image::Rgba<u8>, _>::from_raw(
            self.size[0],
            self.size[1],
            self.rgba(),
        );
        match own.filter(|_| self.size != [width, height]) {
            Some(own) => {
                image::imageops::resize(&own, width, height, image::imageops::Triangle).into_raw()
            }
            None => self.rgba().into(),
        }
    }

    /// Four bytes a pixel, top row first.
    pub fn rgba(&self) -> &[u8] {
        self.pixels.get_or_init(|| {
            let decoded = self.original.as_ref().and_then(|Original { bytes, .. }| {
                image::load_from_memory_with_format(bytes, images::image_format(bytes)).ok()
            });
            decoded.map(|it| it.into_rgba8().into_raw()).unwrap_or_default()
        })
    }

    /// Whether any [`blocks`](Self::blocks) are only close to its file's pixels.
    pub fn has_lossy_blocks(&self) -> bool {
        self.original.is_some()
    }
}

impl crate::BinaryFile for Image {
    fn parse(bytes: Vec<u8>) -> riposte_world::Result<Self> {
        images::decode(&Default::default(), &bytes, None)
    }
}
