//! Translates a variant of a shader to SPIR-V, with just the features that it needs.

use std::error::Error;

use naga::{back::spv, valid};
use riposte_assets::ShaderCode;
use wesl::{CompileOptions, VirtualResolver, Wesl};

macro_rules! modules {
    ($($name:ident),*) => {
        &[$((
            concat!("package::", stringify!($name)),
            include_str!(concat!("../../../shaders/", stringify!($name), ".wesl")),
        )),*]
    };
}

#[rustfmt::skip]
pub(crate) const MODULES: &[(&str, &str)] = modules!(
    atlas, atmosphere, bloom, decal, deform, depth, depth_copy, focus, grid, lens, lighting, material, maths, noise,
    occlusion, outline, post, post_inputs, prefilter, reflection, resolve, shadows, shafts, shafts_blur, skinning, sky,
    sprite, stand_in, styled, surface, surroundings, terrain, terrain_maps, tone_map, tracing, transmission, upscale,
    varyings, view, volumes, water
);

pub(crate) fn compile(
    shader: &str,
    features: &[&str],
    own: Option<&ShaderCode>,
) -> riposte_gpu::Result<Vec<u32>> {
    translate(shader, features, own.map_or("", ShaderCode::source)).map_err(|error| {
        riposte_gpu::Error::Unsupported(format!("shaders/{shader}.wesl {features:?}: {error}"))
    })
}

fn translate(shader: &str, features: &[&str], own: &str) -> Result<Vec<u32>, Box<dyn Error>> {
    let mut resolver = VirtualResolver::new();
    for (path, text) in MODULES {
        resolver.add_module(path.parse()?, (*text).into());
    }
    let mut linker = Wesl::new("").set_custom_resolver(resolver);
    // The project's own code is added after linking, and naga checks the whole.
    linker.set_options(CompileOptions { validate: false, ..Default::default() });
    linker.use_sourcemap(false).set_features(features.iter().map(|feature| (feature, true)));
    let source = format!("{own}\n{}", linker.compile(&format!("package::{shader}").parse()?)?);
    let mut module =
        naga::front::wgsl::parse_str(&source).map_err(|error| error.emit_to_string(&source))?;
    ShaderCode::bind(&mut module)?;
    crate::discards::defer(&mut module);
    let mut validator =
        valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::empty());
    let info = validator.validate(&module).map_err(|error| error.emit_to_string(&source))?;
    // Projections are already Vulkan's, so naga must not flip y.
    let mut flags = spv::WriterFlags::empty();
    flags.set(spv::WriterFlags::FORCE_POINT_SIZE, features.contains(&"POINTS"));
    let options = spv::Options {
        lang_version: (1, 3),
        flags,
        force_loop_bounding: false,
        ..spv::Options::default()
    };
    Ok(spv::write_vec(&module, &info, &options, None)?)
}

#[cfg(test)]
mod tests {
    use riposte_assets::DataFile;

    use super::*;

    #[test]
    fn no_derivative_is_taken_after_a_discard() {
        const KILL: u32 = 252;
        let own = ShaderCode::parse(
            "fn cut(x: f32) -> f32 { if x > 0.0 { discard; } else { return x; } }
            fn surface(at: Point, given: Paint) -> Paint {
                loop { if at.time > 1.0 { discard; } if at.time < 2.0 { break; } }
                switch i32(at.amount) { case 1: { discard; } default: {} }
                var paint = given;
                paint.alpha = dpdx(cut(at.position.x));
                return paint;
            }",
        );
        let words =
            compile("surface", &["SHADED", "CUSTOM", "MULTISAMPLED"], Some(&own.unwrap())).unwrap();
        let starts =
            std::iter::successors(Some(5), |at| Some(at + (words.get(*at)? >> 16) as usize));
        let codes = Vec::from_iter(starts.filter_map(|at| Some(words.get(at)? & 0xffff)));
        let kills = Vec::from_iter((0..codes.len()).filter(|at| codes[*at] == KILL));
        let last_derivative = codes.iter().rposition(|code| (207..=215).contains(code)).unwrap();
        assert!(matches!(kills[..], [only] if only > last_derivative), "{kills:?}");
    }

    /// Pictures' tests draw only some variants. Here each feature is on in one, and off in another.
    #[test]
    fn shaders_compile_with_all_of_their_features_and_with_none() {
        let own =
            ShaderCode::parse("fn displace(at: Point) -> vec3f { return at.normal; }").unwrap();
        let scene = "SUN_SHADOWS SOFT LAMPS LAMP_SHADOWS OCCLUDED PROBES FOG MULTISAMPLED COVERAGE";
        let mesh = "SHADED SKINNED EXTRA FULL MASKED CUSTOM DISPLACED";
        for (shader, least, most) in [
            ("surface", "SHADED", format!("{scene} {mesh} LAYERED TRANSMITS DEBUG")),
            ("surface", "SHADED CUSTOM", "SHADED TEXTURED CUSTOM SUN_SHADOWS".into()),
            ("depth", "", mesh.into()),
            (
                "surface",
                "SHADED STYLED",
                format!(
                    "{scene} SHADED STYLED MAPS WORLD LAYERED TRANSMITS MASKED CUSTOM DISPLACED"
                ),
            ),
            ("surface", "SHADED STYLED MAPS LAYERED TOON", "SHADED HULL BLENDED".into()),
            (
                "depth",
                "SHADED HULL POSED",
                "SHADED STYLED MAPS WORLD MASKED CUSTOM DISPLACED".into(),
            ),
            ("surface", "SHADED POSED", "SHADED POSED FULL CUSTOM DISPLACED".into()),
            ("skinning", "SHADED SKINNED", "SHADED SKINNED FULL EXTRA".into()),
            ("depth", "OVERDRAW", format!("{mesh} OVERDRAW")),
            ("decal", "SHADED", format!("{scene} SHADED EXTRA IMAGE")),
            ("sprite", "", format!("{scene} IMAGE LIT FADES")),
            ("sky", "PANORAMA", "CLOUDS FOG BAKING".into()),
            ("prefilter", "", "PANORAMA".into()),
            ("occlusion", "", "BLUR".into()),
            ("bloom", "FIRST", "UP".into()),
            ("tone_map", "NEUTRAL", "FILMIC BLOOM GRADED".into()),
        ] {
            for features in [least, &most] {
                let features = Vec::from_iter(features.split_whitespace());
                let compiled = compile(shader, &features, Some(&own));
                assert!(compiled.is_ok(), "{}", compiled.unwrap_err());
            }
        }
    }
}
