//! The shaders that a game needs, translated ahead for its export.
//!
//! The file has a checksum of the rest, and then for each shader its key, its length, and its SPIR-V, deflated.
//! A game draws with few of them, so each is inflated only when it is needed.

use std::{collections::HashMap, io::Read, path::Path, sync::Arc};

use flate2::bufread::{DeflateDecoder, DeflateEncoder};

use rayon::prelude::*;
use riposte_assets::ShaderCode;
use riposte_gpu::Result;
use riposte_world::World;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Aids, Quality, Shaders, View,
    lighting::Lighting,
    needs::Needs,
    occluders::Sight,
    passes::{post, shafts, skinning, transparent, water},
    plan::lit_features,
    quality::Budget,
    scene::Drawable,
    shaders::{Features, Program},
    surroundings::Surroundings,
    volumes::Volumes,
};

/// Each shader that covers its target, with some features, and with those that may be on or off.
const SCREENS: &[(&str, &[&str], &[&str])] = &[
    ("bloom", &[], &["FIRST", "UP"]),
    ("depth_copy", &[], &["HALF"]),
    ("occlusion", &[], &["BLUR"]),
    ("prefilter", &[], &["PANORAMA"]),
    ("resolve", &[], &[]),
    ("shafts_blur", &[], &[]),
    ("focus", &[], &[]),
    ("depth_copy", &["SINGLE"], &[]),
    ("sky", &[], &["FOG", "CLOUDS", "DAY"]),
    ("sky", &["PANORAMA"], &["FOG"]),
    ("tone_map", &[], &["GRADED", "BLOOM", "NEUTRAL"]),
    ("tone_map", &["FILMIC"], &["GRADED", "BLOOM"]),
    ("upscale", &[], &[]),
];

/// Gathers what some scenes need, at every quality. It needs no GPU.
#[derive(Default)]
pub struct ShaderBundle {
    needs: Needs,
    /// Those of the lit passes.
    scenes: HashMap<Features, Budget>,
    effects: Vec<Arc<ShaderCode>>,
    has_shafts: bool,
}

impl ShaderBundle {
    /// Adds a world's models, as things that any scene may spawn. They must have been attached.
    pub fn add_models(&mut self, world: &World) {
        self.needs.add_world(world);
        self.effects
            .extend(post::wanted(world, &Aids::default()).into_iter().map(|it| it.0.0.clone()));
    }

    /// Adds its lighting too.
    pub fn add_scene(&mut self, world: &World) {
        self.add_models(world);
        let (view, aids, mut drawables) =
            (View::of(world), Aids::default(), world.ecs.query::<Drawable>());
        let all = Vec::from_iter(&mut drawables);
        let lighting = Lighting::read(
            (world, &all),
            view.eye.position,
            &Sight::new(&view, 1.0).frustum,
            &aids,
        );
        let surroundings =
            Surroundings::read(world, (&lighting.environment, view.eye.position), &aids, None);
        let volumes = Volumes::read(world, view.eye.position, &aids);
        self.has_shafts |= lighting.environment.light_shafts > 0.0;
        let steady =
            Quality::ALL.iter().map(|(quality, _)| Budget { is_steady: true, ..quality.budget() });
        // The last is a software driver's.
        for budget in steady.chain([Quality::Low.budget()]) {
            self.scenes.insert(
                lit_features(&lighting, (&surroundings, &volumes), &budget, (&view, None)),
                budget,
            );
        }
    }

    fn programs(&self) -> Vec<Program> {
        let mut programs = Vec::from_iter(skinning::VARIANTS.map(skinning::program));
        for (shader, fixed, free) in SCREENS {
            for bits in 0..1 << free.len() {
                let chosen =
                    free.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1).map(|it| it.1);
                programs.push(Program::new(shader, fixed.iter().chain(chosen).copied().collect()));
            }
        }
        programs.extend(
            self.effects
                .iter()
                .map(|it| Program { own: Some(it.clone()), ..Program::new("post", Vec::new()) }),
        );
        for (scene, budget) in &self.scenes {
            programs.extend(self.needs.has_water.then(|| water::pipeline(scene).0));
            programs.extend(self.has_shafts.then(|| shafts::pipeline(scene).0));
            programs.extend(transparent::VARIANTS.map(|it| transparent::program(scene, it)));
            let meshes = self.needs.meshes(scene, budget).into_iter();
            programs.extend(
                meshes.map(|(role, features, variant, shader)| {
                    variant.program(role, &features, shader)
                }),
            );
        }
        programs.sort_by_cached_key(Program::key);
        programs.dedup_by_key(|it| it.key());
        programs
    }

    /// The file's bytes.
    pub fn finish(mut self, shaders: &Shaders) -> Result<Vec<u8>> {
        self.needs.add_usual();
        let entry = |program: &Program| {
            let words = shaders.spirv(program)?;
            let spirv = Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes));
            let mut deflated = Vec::new();
            DeflateEncoder::new(&spirv[..], Default::default())
                .read_to_end(&mut deflated)
                .expect("memory can be read");
            let length = (deflated.len() as u32).to_le_bytes();
            Ok([&program.key().to_le_bytes()[..], &length, &deflated].concat())
        };
        let entries =
            self.programs().par_iter().map(entry).collect::<Result<Vec<Vec<u8>>>>()?.concat();
        Ok([&xxh3_64(&entries).to_le_bytes()[..], &entries].concat())
    }
}

/// The shaders in a bundle's file, by their keys.
#[derive(Default)]
pub(crate) struct Bundled(HashMap<u128, Vec<u8>>);

impl Bundled {
    /// None if the file is missing or damaged. Drivers trust what they are given.
    pub(crate) fn read(path: &Path) -> Option<Self> {
        let bytes = std::fs::read(path).ok()?;
        let (_, mut rest) =
            bytes.split_first_chunk().filter(|(sum, rest)| **sum == xxh3_64(rest).to_le_bytes())?;
        let mut shaders = HashMap::new();
        while !rest.is_empty() {
            let key = u128::from_le_bytes(*rest.split_off(..16)?.first_chunk()?);
            let length = u32::from_le_bytes(*rest.split_off(..4)?.first_chunk()?) as usize;
            shaders.insert(key, rest.split_off(..length)?.to_vec());
        }
        Some(Self(shaders))
    }

    pub(crate) fn spirv(&self, key: u128) -> Option<Vec<u32>> {
        let mut bytes = Vec::new();
        DeflateDecoder::new(&self.0.get(&key)?[..]).read_to_end(&mut bytes).ok()?;
        Some(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    }
}
