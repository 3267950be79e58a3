//! What a project's shader declares for materials to set: parameters and textures.

use glam::Vec3;
use naga::{
    AddressSpace, Expression, GlobalVariable, Handle, ImageClass, ImageDimension, Literal, Module,
    ResourceBinding, Scalar, ScalarKind, TypeInner, VectorSize,
};
use riposte_world::{Color, FieldKind, Result, fail, json};
use serde_json::Value;

use crate::ShaderCode;

/// The material's own group, in which these follow its uniform and its ten maps with their samplers.
const GROUP: u32 = 1;
const FIRST_TEXTURE: u32 = 21;

/// A `var<private>` that is an `f32` or a `vec3f`, and has a value to start with.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShaderParameter {
    /// As in the shader.
    pub name: String,
    /// A number, a vector or, going by its name, a colour.
    pub kind: FieldKind,
    /// A number is in x, and a colour is linear.
    pub default: Vec3,
}

impl ShaderParameter {
    /// The default in its file form.
    pub fn default_value(&self) -> Value {
        match self.kind {
            FieldKind::Color => json::to_value(&Color::from_linear(self.default)),
            FieldKind::Vector => json::to_value(&self.default),
            _ => json::to_value(&self.default.x),
        }
    }

    pub(crate) fn read(&self, value: &Value) -> Result<Vec3> {
        let value = self.kind.accept(value)?;
        match self.kind {
            FieldKind::Color => json::from_value(value).map(Color::to_linear),
            FieldKind::Vector => json::from_value(value),
            _ => json::from_value(value).map(Vec3::splat),
        }
    }
}

/// naga has folded a constant's expression by now. A vector that is all one number gives it once.
fn numbers(module: &Module, expression: Handle<Expression>) -> Option<Vec<f32>> {
    match &module.global_expressions[expression] {
        Expression::Literal(Literal::F32(number)) => Some(vec![*number]),
        Expression::ZeroValue(_) => Some(vec![0.0]),
        Expression::Splat { value, .. } => numbers(module, *value),
        Expression::Constant(constant) => numbers(module, module.constants[*constant].init),
        Expression::Compose { components, .. } => Some(
            components.iter().map(|it| numbers(module, *it)).collect::<Option<Vec<_>>>()?.concat(),
        ),
        _ => None,
    }
}

pub(crate) fn parameters(module: &Module) -> Vec<ShaderParameter> {
    let parameter = |variable: &GlobalVariable| {
        let name = variable.name.clone()?;
        let kind = match module.types[variable.ty].inner {
            TypeInner::Scalar(Scalar::F32) => FieldKind::Number(-1e7..=1e7),
            TypeInner::Vector { size: VectorSize::Tri, scalar: Scalar::F32 }
                if name.ends_with("color") =>
            {
                FieldKind::Color
            }
            TypeInner::Vector { size: VectorSize::Tri, scalar: Scalar::F32 } => FieldKind::Vector,
            _ => return None,
        };
        let default = match numbers(module, variable.init?)?[..] {
            [all] => Vec3::splat(all),
            [x, y, z] => Vec3::new(x, y, z),
            _ => return None,
        };
        Some(ShaderParameter { name, kind, default })
    };
    module
        .global_variables
        .iter()
        .filter_map(|(_, it)| parameter(it))
        .take(ShaderCode::MOST_PARAMETERS)
        .collect()
}

/// The function with which the engine gives them their values.
pub(crate) fn loader(parameters: &[ShaderParameter]) -> String {
    let line = |(index, ShaderParameter { name, kind, .. }): (usize, &ShaderParameter)| {
        format!(
            "{name} = package_values[{index}].{};",
            if matches!(kind, FieldKind::Number(_)) { "x" } else { "xyz" }
        )
    };
    let lines = String::from_iter(parameters.iter().enumerate().map(line));
    format!(
        "fn package_load(package_values: array<vec4f, {}>) {{ {lines} }}",
        ShaderCode::MOST_PARAMETERS
    )
}

/// Binds the textures and the sampler that have no binding, and returns the textures' names.
pub(crate) fn bind(module: &mut Module) -> Result<Vec<String>> {
    let (mut names, mut has_sampler) = (Vec::new(), false);
    for (_, variable) in module.global_variables.iter_mut() {
        if variable.space != AddressSpace::Handle || variable.binding.is_some() {
            continue;
        }
        let name = variable.name.clone().unwrap_or_default();
        let place = match module.types[variable.ty].inner {
            TypeInner::Image {
                dim: ImageDimension::D2,
                arrayed: false,
                class: ImageClass::Sampled { kind: ScalarKind::Float, multi: false },
            } if names.len() < ShaderCode::MOST_TEXTURES => {
                names.push(name);
                names.len() - 1
            }
            TypeInner::Sampler { comparison: false } if !has_sampler => {
                has_sampler = true;
                ShaderCode::MOST_TEXTURES
            }
            _ => fail!(
                "cannot declare `{name}`; it may have {} of `texture_2d<f32>`, and one `sampler`",
                ShaderCode::MOST_TEXTURES
            ),
        };
        variable.binding =
            Some(ResourceBinding { group: GROUP, binding: FIRST_TEXTURE + place as u32 });
    }
    Ok(names)
}
