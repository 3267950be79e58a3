//! The shader variants that the build compiled.

use riposte_gpu::{Error, Result};

/// Each variant's shader, its features in alphabetical order, and its SPIR-V.
const COMPILED: &[(&str, &[&str], &[u8])] = include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

/// The variant of a shader with exactly those features that are on.
pub(crate) fn variant(shader: &str, features: &[(&str, bool)]) -> Result<&'static [u8]> {
    let mut wanted: Vec<&str> =
        features.iter().filter(|(_, on)| *on).map(|(name, _)| *name).collect();
    wanted.sort_unstable();
    let found =
        COMPILED.iter().find(|(name, features, _)| *name == shader && **features == *wanted);
    found
        .map(|(.., spirv)| *spirv)
        .ok_or_else(|| Error::Unsupported(format!("{shader} was not built with {wanted:?}")))
}
