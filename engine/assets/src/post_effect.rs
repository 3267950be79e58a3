use std::sync::Arc;

use glam::Vec3;
use riposte_world::{Color, Component, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{BinaryFile, ShaderCode};

/// Runs a shader of the project's over the finished picture, under the interface. Several run in the scene's order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PostEffect {
    /// The WGSL file.
    #[schemars(extend("extensions" = [PostCode::EXTENSION]))]
    pub path: Arc<str>,
    /// Whether it runs.
    pub enabled: bool,
    /// A colour for the shader to use as it likes. The shader reads it as `at.color`.
    pub color: Color,
    /// A number for the shader to use as it likes. The shader reads it as `at.amount`.
    pub amount: f32,
    /// Three numbers for the shader to use as it likes. The shader reads them as `at.values`.
    #[schemars(with = "[f32; 3]")]
    pub values: Vec3,
}

impl Component for PostEffect {
    const NAME: &str = "post_effect";
}

impl Default for PostEffect {
    fn default() -> Self {
        Self {
            path: Arc::default(),
            enabled: true,
            color: Color::WHITE,
            amount: 1.0,
            values: Vec3::ZERO,
        }
    }
}

/// A post effect's file, found to compile.
pub struct PostCode(pub Arc<ShaderCode>);

impl PostCode {
    /// What the name of its file ends in.
    pub const EXTENSION: &str = "post.wgsl";
}

// Only a picture needs it, and `Assets::for_show` reads bytes.
impl BinaryFile for PostCode {
    fn parse(bytes: Vec<u8>) -> Result<Self> {
        Ok(Self(ShaderCode::parse_post(&riposte_world::files::decode_text(&bytes)?)?.into()))
    }
}
