//! The pictures that terrain is drawn with. A page has the normals and the layers' weights of one square, four times
//! as finely as its mesh has them, down to the terrain's own points.

use std::{
    rc::Rc,
    sync::{Arc, LazyLock},
};

use glam::{IVec2, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;
use riposte_assets::{self as assets, AlphaMode, Material, Sampler, Texture, Wrap};
use riposte_gpu::{Format, Frame, Image, Result};
use riposte_terrain::{Area, Ground, Layer, MOST_LAYERS, noise::bumps};
use rustc_hash::FxHashMap;

use super::{
    ahead::Ahead,
    grain,
    nodes::{CELLS, Square},
};
use crate::{
    gpu_material::{GpuMaterial, SharedMaps},
    variants::MaterialTraits,
};

/// That of the squares whose pages have a texel for each point. Finer ones share those.
const FINEST: u32 = 2;
const SIDE: i32 = (CELLS << FINEST) + 1;
/// Layers' pictures are brought to one size, of at most this.
const LARGEST_PICTURE: u32 = 1024;

pub(crate) fn ground_traits(has_holes: bool) -> MaterialTraits {
    let mut material = Material::default();
    material.alpha = if has_holes { AlphaMode::Mask(0.5) } else { AlphaMode::Opaque };
    MaterialTraits::of(&material)
}

/// The square whose page another is drawn with.
pub(super) fn owner(square: Square) -> Square {
    let level = square.level.max(FINEST);
    Square { level, place: square.place >> (level - square.level) }
}

/// From 0 to 1, in wide patches. Plants share it with the ground.
pub(super) fn mottling(spot: glam::Vec2) -> f32 {
    bumps(spot / 47.0, 7) * 0.6 + bumps(glam::Vec2::new(0.8, 0.6).rotate(spot) / 11.0, 8) * 0.4
}

/// Its maps as `shaders/terrain_maps.wesl` has them, and whether it has holes.
fn paint(ground: &Ground, square: Square) -> (Vec<Vec<u8>>, bool) {
    let (step, mut has_holes) = (1 << (square.level - FINEST), false);
    let mut maps =
        vec![Vec::with_capacity((4 * SIDE * SIDE) as usize); 1 + ground.layers.len().div_ceil(4)];
    for offset in Area::of_square(IVec2::ZERO, SIDE).points() {
        let point = ground.clamp(square.area().min + offset * step);
        let (normal, spot, is_hole) =
            (ground.normal(point, step), ground.grid.spot(point), ground.is_hole(point));
        let [x, z] = (normal.xz() * 127.0 + 127.5).to_array();
        maps[0].extend([
            x as u8,
            z as u8,
            (mottling(spot) * 255.0) as u8,
            if is_hole { 0 } else { 255 },
        ]);
        for (map, weights) in
            maps[1..].iter_mut().zip(ground.weights(point, normal).as_chunks::<4>().0)
        {
            map.extend(weights.map(|it| (it * 255.0 + 0.5) as u8));
        }
        has_holes |= is_hole;
    }
    (maps, has_holes)
}

/// What a layer is drawn with.
struct Look {
    /// Its colour, its normal and its roughness.
    pictures: [Option<Arc<assets::Image>>; 3],
    /// Whether those are a built-in pattern's, which are already as the shader wants them.
    is_grain: bool,
    finish: Vec4,
    scales: Vec4,
}

impl Look {
    fn of(Layer { settings, material, .. }: &Layer) -> Self {
        let Some(material) = material else {
            let [color, finish] = grain::of(settings.pattern);
            let scales = Vec4::new(settings.tile_size.recip(), 1.0, 0.0, 0.0);
            let finishes = (settings.color.to_linear() / grain::MEAN).extend(1.0);
            return Self {
                pictures: [Some(color), Some(finish), None],
                is_grain: true,
                finish: finishes,
                scales,
            };
        };
        let picture =
            |map: Option<Texture>| Some(material.styling.as_ref()?.images[map?.image].clone());
        let pictures =
            [material.base_color_map, material.normal_map, material.metallic_roughness_map]
                .map(picture);
        let scales = Vec4::new(settings.tile_size.recip(), material.normal_scale, 0.0, 0.0);
        Self {
            pictures,
            is_grain: false,
            finish: material.base_color.with_w(material.roughness),
            scales,
        }
    }

    fn addresses(&self) -> [Option<*const assets::Image>; 3] {
        self.pictures.each_ref().map(|it| it.as_ref().map(Arc::as_ptr))
    }

    /// Its colours and its finishes, as `shaders/terrain_maps.wesl` has them.
    fn texels(&self, side: u32) -> (Vec<u8>, Vec<u8>) {
        let read = |index: usize, plain: [u8; 4]| match &self.pictures[index] {
            Some(picture) => picture.resized([side; 2]),
            None => plain.repeat((side * side) as usize),
        };
        let (mut colors, mut finishes) = (read(0, [255; 4]), read(1, [128, 128, 255, 255]));
        if !self.is_grain {
            // With no map of heights, what is lighter is taken to stand higher.
            colors.as_chunks_mut::<4>().0.iter_mut().for_each(|texel| texel[3] = texel[1]);
            for (finish, rough) in
                finishes.as_chunks_mut::<4>().0.iter_mut().zip(read(2, [255; 4]).as_chunks::<4>().0)
            {
                finish[2] = rough[1];
            }
        }
        (colors, finishes)
    }
}

struct Page {
    maps: Rc<Image>,
    has_holes: bool,
    material: Option<Rc<GpuMaterial>>,
}

#[derive(Default)]
pub(super) struct Pages {
    all: FxHashMap<Square, Page>,
    ahead: Ahead<Square, (Vec<Vec<u8>>, bool)>,
    looks: Vec<Look>,
    /// The colours and the finishes of all layers.
    pictures: Vec<Rc<Image>>,
}

impl Pages {
    pub(super) fn has(&self, square: Square) -> bool {
        self.all.contains_key(&owner(square))
    }

    pub(super) fn retain(&mut self, stays: impl Fn(Square) -> bool) {
        self.all.retain(|square, _| stays(*square));
        self.ahead.retain(|square| stays(*square));
    }

    /// Starts on a square's page. Returns whether making that would now be quick.
    pub(super) fn prepare(&mut self, ground: &Arc<Ground>, square: Square) -> bool {
        let (square, ground) = (owner(square), ground.clone());
        self.has(square) || self.ahead.ask(square, move || paint(&ground, square))
    }

    /// Returns whether its materials have been dropped, since a layer looks different.
    pub(super) fn follow_layers(&mut self, frame: &mut Frame, ground: &Ground) -> Result<bool> {
        let old = std::mem::replace(&mut self.looks, ground.layers.iter().map(Look::of).collect());
        if !old.iter().map(Look::addresses).eq(self.looks.iter().map(Look::addresses)) {
            let sides = self
                .looks
                .iter()
                .flat_map(|it| it.pictures.iter().flatten())
                .flat_map(|it| it.size);
            let side = sides.max().unwrap_or(1).next_power_of_two().min(LARGEST_PICTURE);
            let (colors, finishes): (Vec<_>, Vec<_>) =
                self.looks.par_iter().map(|it| it.texels(side)).unzip();
            let colors =
                frame.upload_layers("a terrain's colours", [side; 2], Format::SRGB, &colors)?;
            let finishes = frame.upload_layers(
                "a terrain's finishes",
                [side; 2],
                Format::LINEAR,
                &finishes,
            )?;
            self.pictures = vec![colors.into(), finishes.into()];
        } else if old
            .iter()
            .zip(&self.looks)
            .all(|(a, b)| (a.finish, a.scales) == (b.finish, b.scales))
        {
            return Ok(false);
        }
        self.all.values_mut().for_each(|page| page.material = None);
        Ok(true)
    }

    /// Makes those that some squares lack.
    pub(super) fn make(
        &mut self,
        frame: &mut Frame,
        ground: &Arc<Ground>,
        squares: &[Square],
    ) -> Result<()> {
        let lacking = rustc_hash::FxHashSet::from_iter(
            squares.iter().filter(|it| !self.has(**it)).map(|it| owner(*it)),
        );
        let painted = Vec::from_iter(lacking.into_iter().map(|square| {
            let ground = ground.clone();
            (square, self.ahead.take(&square, move || paint(&ground, square)))
        }));
        painted.par_iter().for_each(|it| _ = LazyLock::force(&it.1));
        for (square, work) in painted {
            let (maps, has_holes) = (&work.0, work.1);
            let maps = frame
                .upload_layers("a terrain's page", [SIDE as u32; 2], Format::LINEAR, maps)?
                .into();
            self.all.insert(square, Page { maps, has_holes, material: None });
        }
        Ok(())
    }

    /// The square's page must have been made.
    pub(super) fn material(
        &mut self,
        frame: &mut Frame,
        shared: &mut SharedMaps,
        ground: &Ground,
        square: Square,
    ) -> Result<Rc<GpuMaterial>> {
        let (square, grid) = (owner(square), &ground.grid);
        let page = self
            .all
            .get_mut(&square)
            .ok_or_else(|| riposte_gpu::Error::Unsupported("a terrain lacks a page".into()))?;
        if let Some(known) = &page.material {
            return Ok(known.clone());
        }
        // Matches `Page` in `shaders/terrain_maps.wesl`.
        let mut uniform = [Vec4::ZERO; 2 + 2 * MOST_LAYERS];
        uniform[0] =
            (grid.spot(square.area().min), grid.spacing * (1 << (square.level - FINEST)) as f32)
                .into();
        uniform[1] = (grid.turn * Vec3::X).xzxz();
        for (index, look) in self.looks.iter().enumerate() {
            (uniform[2 + index], uniform[2 + MOST_LAYERS + index]) = (look.finish, look.scales);
        }
        let mut clamping = Sampler::default();
        clamping.wrap = [Wrap::Clamp; 2];
        let pictures = self.pictures.iter().map(|it| (it.clone(), Sampler::default()));
        let maps = Vec::from_iter([(page.maps.clone(), clamping)].into_iter().chain(pictures));
        let uniform = frame.upload_buffer("a terrain's layers", &uniform)?;
        let material =
            GpuMaterial::of_maps(frame, uniform, &maps, ground_traits(page.has_holes), shared)?;
        Ok(page.material.insert(material.into()).clone())
    }
}
