//! Fits shapes to models. Copies of a model at one scale share a shape.

use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use glam::{Mat3, Vec3};
use rapier3d::prelude::{Shape, SharedShape};
use riposte_assets::{Model, Visual};
use riposte_world::Bounds;
use rustc_hash::FxHashMap;

use crate::{
    ColliderShape, meshes,
    shapes::{self, Form},
};

#[derive(PartialEq, Eq, Hash)]
struct Key {
    model: usize,
    /// Of the parts that are drawn.
    nodes: Vec<usize>,
    origin: Option<usize>,
    kind: u8,
    stretch: [u32; 9],
}

/// It lasts as long as a collider has the shape.
struct Shared {
    /// Keeps the address in the key from passing to another model.
    _model: Weak<Model>,
    shape: Weak<dyn Shape>,
    middle: Vec3,
    sealed: u32,
}

static SHARED: LazyLock<Mutex<FxHashMap<Key, Shared>>> = LazyLock::new(Mutex::default);

/// Drops the last bits, in which copies under different parents differ.
fn rounded(axis: Vec3) -> Vec3 {
    const EXPONENT: u32 = 0x7f80_0000;
    let unit = f32::from_bits(axis.abs().max_element().to_bits() & EXPONENT) / 131_072.0;
    if unit.is_normal() { (axis / unit).round() * unit + Vec3::ZERO } else { Vec3::ZERO }
}

pub(crate) fn fit(kind: ColliderShape, visual: Option<&Visual>, stretch: &Mat3) -> Form {
    let Some(visual) = visual else { return unit_cube(stretch) };
    let stretch =
        Mat3::from_cols(rounded(stretch.x_axis), rounded(stretch.y_axis), rounded(stretch.z_axis));
    let key = Key {
        model: Arc::as_ptr(visual.model()).addr(),
        nodes: visual.parts().map(|part| part.node).collect(),
        origin: visual.origin(),
        kind: kind as u8,
        stretch: stretch.to_cols_array().map(f32::to_bits),
    };
    let shared = || SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&Shared { ref shape, middle, sealed, .. }) = shared().get(&key)
        && let Some(shape) = shape.upgrade()
    {
        return Form { shape: SharedShape(shape), middle, sealed };
    }
    let (form, mut shared) = (build(kind, visual, &stretch), shared());
    if shared.len() == shared.capacity() {
        shared.retain(|_, it| it.shape.strong_count() > 0);
    }
    let (_model, shape) = (Arc::downgrade(visual.model()), Arc::downgrade(&form.shape.0));
    shared.insert(key, Shared { _model, shape, middle: form.middle, sealed: form.sealed });
    form
}

fn unit_cube(stretch: &Mat3) -> Form {
    shapes::block(Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) }, stretch)
}

fn build(kind: ColliderShape, visual: &Visual, stretch: &Mat3) -> Form {
    let model = visual.model();
    let (stored, triangles) = model.triangles(visual.parts(), visual.rest_pose());
    // A mesh may hold points that no triangle uses, and those are not drawn.
    let mut points = Vec::from_iter(triangles.as_flattened().iter().map(|it| stored[*it as usize]));
    if points.is_empty() {
        return unit_cube(stretch);
    }
    if kind == ColliderShape::Bounds {
        return shapes::block(Bounds::around(points), stretch);
    }
    points.iter_mut().for_each(|point| *point = (*stretch * *point).clamp_length_max(1e7));
    if stretch.determinant() < 0.0 {
        points.chunks_mut(3).for_each(|corners| corners.swap(1, 2));
    }
    let mesh = (kind == ColliderShape::Mesh).then(|| meshes::build(&points));
    let bounds = Bounds::around(points.iter().copied());
    mesh.flatten().unwrap_or_else(|| match bounds.size().min_element() < shapes::THINNEST {
        // Something flat has no hull, and its box is as good.
        true => shapes::block(bounds, &Mat3::IDENTITY),
        false => shapes::hull(&points),
    })
}
