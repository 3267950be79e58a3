//! Pictures of a model from all round, for the card that stands in for it far away. They hold colours and normals, so
//! the card is lit as the model is. This matches `shaders/stand_in.wesl`.

use std::f32::consts::TAU;

use glam::{IVec2, Mat3, Vec2, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;
use riposte_assets::{AlphaMode, Image, Material, Model, Primitive, Texture};
use riposte_terrain::Area;
use riposte_world::{Bounds, Color};

const VIEWS: IVec2 = IVec2::new(8, 3);
/// From one row of views to the next, in radians.
const CLIMB: f32 = 0.6;
/// Of one view, in texels.
const SIDE: i32 = 128;
/// Keeps each view clear of the next.
const MARGIN: f32 = 1.08;

#[derive(Clone, Copy)]
struct Texel {
    nearness: f32,
    color: Vec3,
    normal: Vec3,
}

fn blend<T: Copy + std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>>(
    list: &[T],
    corners: [u32; 3],
    shares: Vec3,
) -> Option<T> {
    let [a, b, c] = corners.map(|it| list.get(it as usize).copied());
    Some(a? * shares.x + b? * shares.y + c? * shares.z)
}

/// None where it has a hole.
fn color_at(model: &Model, primitive: &Primitive, corners: [u32; 3], shares: Vec3) -> Option<Vec3> {
    let material = &model.materials[primitive.material];
    let mut color =
        material.base_color * blend(&primitive.colors, corners, shares).unwrap_or(Vec4::ONE);
    if let Some(map) = material.base_color_map {
        let uv = blend(&primitive.uvs[map.uv_set], corners, shares).unwrap_or_default();
        color *= model.images[map.image].color_at(map.transform.transform_point2(uv));
    }
    let cutoff = if let AlphaMode::Mask(cutoff) = material.alpha { cutoff } else { 0.0 };
    (color.w >= cutoff).then_some(color.truncate())
}

/// `size` is the model's radius, and half of its height.
fn draw(model: &Model, view: IVec2, middle: Vec3, size: Vec2) -> Vec<Option<Texel>> {
    let climb = view.y as f32 * CLIMB;
    let to_view = (Mat3::from_rotation_y(view.x as f32 * TAU / VIEWS.x as f32)
        * Mat3::from_rotation_x(-climb))
    .transpose();
    let half = Vec2::new(size.x, -size.dot(Vec2::new(climb.sin(), climb.cos())));
    let mut texels = vec![None::<Texel>; (SIDE * SIDE) as usize];
    for primitive in &model.primitives {
        let seen = primitive.positions.iter().map(|it| to_view * (*it - middle));
        let seen = Vec::from_iter(
            seen.map(|it| ((it.xy() / half + 1.0) * SIDE as f32 / 2.0).extend(it.z)),
        );
        for &corners in primitive.indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|it| seen[it as usize]);
            let area = (b - a).xy().perp_dot((c - a).xy());
            // Down the picture, a front is clockwise.
            if area == 0.0 || (area > 0.0 && !model.materials[primitive.material].double_sided) {
                continue;
            }
            let [min, max] = [a.min(b).min(c), a.max(b).max(c)].map(|it| it.xy().as_ivec2());
            for point in (Area { min, max }).within(Area::of_square(IVec2::ZERO, SIDE)).points() {
                let [to_a, to_b, to_c] = [a, b, c].map(|it| it.xy() - point.as_vec2() - 0.5);
                let shares =
                    Vec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b)) / area;
                let (nearness, texel) = (
                    shares.dot(Vec3::new(a.z, b.z, c.z)),
                    &mut texels[(point.y * SIDE + point.x) as usize],
                );
                if shares.min_element() >= 0.0
                    && texel.is_none_or(|it| it.nearness < nearness)
                    && let Some(color) = color_at(model, primitive, corners, shares)
                {
                    let normal = blend(&primitive.normals, corners, shares).unwrap_or(Vec3::Y)
                        * -area.signum();
                    *texel = Some(Texel { nearness, color, normal: normal.normalize_or(Vec3::Y) });
                }
            }
        }
    }
    texels
}

/// The bytes of each texel's colour and normal. Mipmaps mix in what lies around the model, so that is given its mean.
fn encode(texels: &[Option<Texel>]) -> Vec<[[u8; 4]; 2]> {
    let bytes = |color: Vec3, normal: Vec3, alpha: f32| {
        let Color([red, green, blue]) = Color::from_linear(color);
        // The card's normal is the model's Y, and its tangent the model's X.
        let normal = [normal.x, -normal.z, normal.y, 1.0].map(|it| (it * 127.5 + 128.0) as u8);
        [[red, green, blue, alpha].map(|it| (it * 255.0 + 0.5) as u8), normal]
    };
    let (color, normal, count) =
        texels.iter().flatten().fold((Vec3::ZERO, Vec3::ZERO, 1e-6), |sum, it| {
            (sum.0 + it.color, sum.1 + it.normal, sum.2 + 1.0)
        });
    let mean = bytes(color / count, normal.normalize_or(Vec3::Y), 0.0);
    texels.iter().map(|it| it.map_or(mean, |it| bytes(it.color, it.normal, 1.0))).collect()
}

/// The card of a model that has been [flattened](Model::flattened).
pub(super) fn of(model: &Model) -> Model {
    let points = || model.primitives.iter().flat_map(|it| &it.positions).copied();
    let (bounds, radius) =
        (Bounds::around(points()), points().map(|it| it.xz().length()).fold(0.0, f32::max));
    let (middle, size) = (
        Vec3::Y * bounds.center().y,
        Vec2::new(radius, bounds.size().y / 2.0).max(Vec2::splat(0.01)) * MARGIN,
    );
    let views = Vec::from_iter(Area { min: IVec2::ZERO, max: VIEWS - 1 }.points());
    let drawn: Vec<_> =
        views.par_iter().map(|it| encode(&draw(model, *it, middle, size))).collect();
    let (mut colors, mut normals) = (Vec::new(), Vec::new());
    for point in (Area { min: IVec2::ZERO, max: VIEWS * SIDE - 1 }).points() {
        let view = (point.y / SIDE * VIEWS.x + point.x / SIDE) as usize;
        let [color, normal] = drawn[view][(point.y % SIDE * SIDE + point.x % SIDE) as usize];
        colors.extend(color);
        normals.extend(normal);
    }

    let (mut card, mut material) = (Primitive::default(), Material::default());
    card.uvs = [vec![Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X], vec![size; 4]];
    (card.positions, card.normals, card.tangents) =
        (vec![middle; 4], vec![Vec3::Y; 4], vec![Vec3::X.extend(1.0); 4]);
    card.indices = vec![0, 1, 2, 0, 2, 3];
    (material.base_color_map, material.normal_map) =
        (Some(Texture::plain(0)), Some(Texture::plain(1)));
    (material.alpha, material.metallic, material.refraction) = (AlphaMode::Mask(0.4), 0.0, 1.15);
    let images = [colors, normals].map(|it| Image::from_rgba((VIEWS * SIDE).as_uvec2().into(), it));
    Model::of_meshes(vec![card], vec![material], images.into())
}
