use riposte_world::{Color, Field, FieldKind, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Material, MaterialFile};

/// What one entity changes about a material of its model. The rest, textures too, stays as in the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Repaint {
    /// A material's file to use in its place. The other fields change that one.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub material: String,
    /// Multiplies the texture, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// From 0, a mirror, to 1, matt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roughness: Option<f32>,
    /// 1 for bare metal, otherwise 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metallic: Option<f32>,
    /// How brightly it glows in its own colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub glow: Option<f32>,
}

impl Repaint {
    /// Its fields, as a component's are described.
    pub fn fields() -> [Field; 5] {
        [
            Field::new(
                "material",
                "A material's file to use in its place.",
                FieldKind::File(vec![MaterialFile::EXTENSION.into()]),
            ),
            Field::new("color", "Multiplies the texture, if there is one.", FieldKind::Color),
            Field::new("roughness", "From 0, a mirror, to 1, matt.", FieldKind::Number(0.0..=1.0)),
            Field::new("metallic", "1 for bare metal, otherwise 0.", FieldKind::Number(0.0..=1.0)),
            Field::new(
                "glow",
                "How brightly it glows in its own colour.",
                FieldKind::Number(0.0..=1e4),
            ),
        ]
    }

    /// The values that a material has by itself.
    pub fn of(material: &Material) -> Self {
        Self {
            material: String::new(),
            color: Some(Color::from_linear(material.base_color.truncate())),
            roughness: Some(material.roughness),
            metallic: Some(material.metallic),
            glow: Some(material.emissive.max_element()),
        }
    }

    pub(crate) fn apply(&self, material: &Material) -> Result<Material> {
        let given = riposte_world::json::to_value(self);
        for Field { name, kind, .. } in Self::fields() {
            given
                .get(&name)
                .map(|it| kind.accept(it).map_err(|error| error.within(&name)))
                .transpose()?;
        }
        let color = self.color.map_or(material.base_color.truncate(), Color::to_linear);
        Ok(Material {
            base_color: color.extend(material.base_color.w),
            roughness: self.roughness.unwrap_or(material.roughness),
            metallic: self.metallic.unwrap_or(material.metallic),
            emissive: self.glow.map_or(material.emissive, |glow| color * glow),
            ..material.clone()
        })
    }
}
