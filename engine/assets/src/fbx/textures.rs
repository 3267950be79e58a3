//! Finds and decodes the images of an FBX or OBJ. One that cannot be had is a warning, since models
//! are often passed on without theirs.

use std::collections::HashMap;

use glam::{Affine2, Affine3A, Vec2, Vec3};
use riposte_world::Result;

use super::{File, matrix, real, search};
use crate::{
    Image, Model, Sampler, Texture, Wrap,
    decoding::{Budget, Bytes, LinkedFiles, images},
};

fn written_path(file: &ufbx::TextureFile) -> &str {
    let paths = [&file.relative_filename, &file.absolute_filename, &file.filename];
    paths.into_iter().find(|path| !path.is_empty()).map_or("", |path| path)
}

fn file_name(file: &ufbx::TextureFile) -> &str {
    written_path(file).rsplit(['/', '\\']).next().unwrap_or_default()
}

/// The bytes of each texture file that is not embedded.
pub(super) fn fetch_all(
    scene: &ufbx::Scene,
    linked: &mut LinkedFiles,
    warnings: &mut Vec<String>,
) -> Result<Vec<Option<Bytes>>> {
    let fetch = |file: &ufbx::TextureFile| {
        if !file.content.is_empty() {
            return Ok(None);
        }
        let found = search::find(linked, written_path(file), &Image::EXTENSIONS);
        if found.is_none() {
            warnings.push(format!(
                "its texture `{}` was not found; put it beside the model as PNG, JPEG, WebP, TGA or BMP",
                file_name(file)
            ));
        }
        found.map(|path| linked.fetch(&path)).transpose()
    };
    scene.texture_files.iter().map(fetch).collect()
}

pub(super) struct Textures<'a> {
    file: &'a File,
    budget: &'a Budget,
    /// By the texture file's index, and whether it holds colour.
    decoded: HashMap<(usize, bool), Option<usize>>,
}

impl<'a> Textures<'a> {
    pub(super) fn new(file: &'a File, budget: &'a Budget) -> Self {
        Self { file, budget, decoded: HashMap::new() }
    }

    /// Of layers or of a graph of textures, it takes the first image.
    pub(super) fn read(
        &mut self,
        map: &ufbx::MaterialMap,
        is_color: bool,
        model: &mut Model,
    ) -> Option<Texture> {
        let raw = map.texture.as_ref()?.file_textures.iter().find(|it| it.has_file)?;
        let index = raw.file_index as usize;
        let (file, budget) = (self.file, self.budget);
        let decode = || {
            let listed = file.scene.texture_files.get(index)?;
            let embedded = Some(&*listed.content).filter(|bytes| !bytes.is_empty());
            let bytes = embedded.or(file.images[index].as_deref().map(Vec::as_slice))?;
            match images::decode(budget, bytes, Some(is_color)) {
                Ok(image) => model.images.push(image),
                Err(error) => {
                    model.warnings.push(format!("its texture `{}` {error}", file_name(listed)));
                    return None;
                }
            }
            Some(model.images.len() - 1)
        };
        let image = (*self.decoded.entry((index, is_color)).or_insert_with(decode))?;
        let wrap = [raw.wrap_u, raw.wrap_v].map(|mode| match mode {
            ufbx::WrapMode::Repeat => Wrap::Repeat,
            ufbx::WrapMode::Clamp => Wrap::Clamp,
        });
        let is_second_set = |mesh: &ufbx::Mesh| {
            mesh.uv_sets.iter().position(|set| *set.name == *raw.uv_set) == Some(1)
        };
        let uv_set = usize::from(file.scene.meshes.iter().any(|mesh| is_second_set(mesh)));
        let sampler = Sampler { wrap, ..Sampler::default() };
        Some(Texture { image, sampler, uv_set, transform: transform_of(raw) })
    }
}

/// FBX's v points up the image, and the engine's points down.
pub(super) fn flip(uv: Vec2) -> Vec2 {
    Vec2::new(uv.x, 1.0 - uv.y)
}

fn transform_of(texture: &ufbx::Texture) -> Affine2 {
    // An .mtl has options such as `-s 2 2` in place of a matrix.
    let option = |name| ufbx::find_prop(&texture.element.props, name).map(|it| it.value_vec4);
    let [scale, offset] =
        ["s", "o"].map(|name| option(name).map(|it| Vec3::new(real(it.x), real(it.y), 1.0)));
    let options = Affine3A::from_translation(offset.unwrap_or_default())
        * Affine3A::from_scale(
            scale.map_or(Vec3::ONE, |it| Vec3::select(it.cmpeq(Vec3::ZERO), Vec3::ONE, it)),
        );
    let whole = if texture.has_uv_transform { matrix(&texture.texture_to_uv) } else { options };
    if !whole.is_finite() {
        return Affine2::IDENTITY;
    }
    let [across, up, origin] =
        [whole.x_axis, whole.y_axis, whole.translation].map(|column| column.truncate());
    let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
    flip * Affine2::from_cols(across, up, origin) * flip
}
