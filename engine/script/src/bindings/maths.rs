use glam::{Quat, Vec3};
use mlua::{Either, FromLua, Lua, UserDataMethods, Value};
use riposte_world::Transform;

use crate::{
    api::{Api, Class},
    convert::{Finite, Rotation, Vector},
};

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    api.module("", "")?.raw(
        "vec3(x?: number, y?: number, z?: number): Vec3",
        "Makes a vector. What is left out is 0.",
        |_, (x, y, z): (Option<f32>, Option<f32>, Option<f32>)| {
            Ok(Vector([x, y, z].map(Option::unwrap_or_default).into()))
        },
    )?;
    api.class("Vec3", "Three numbers. A vector never changes: make a new one.", bind_vector)?;

    let mut module = api.module(
        "quat",
        "Makes rotations. Angles are in radians, anticlockwise when the axis points at you.",
    )?;
    module.raw("identity(): Quat", "No rotation.", |_, ()| Ok(Rotation(Quat::IDENTITY)))?;
    module.raw(
        "axis_angle(axis: Vec3, angle: number): Quat",
        "A turn about an axis.",
        |_, (Vector(axis), Finite(angle))| {
            Ok(Rotation(
                axis.try_normalize()
                    .map_or(Quat::IDENTITY, |axis| Quat::from_axis_angle(axis, angle)),
            ))
        },
    )?;
    module.raw(
        "facing(direction: Vec3): Quat",
        "Points +Z, the front of a model, along a direction.",
        |_, Vector(direction)| {
            Ok(Rotation(Transform::default().looking_along(-direction).rotation))
        },
    )?;
    module.raw(
        "looking(direction: Vec3): Quat",
        "Points -Z, the front of a camera or a sun, along a direction.",
        |_, Vector(direction)| Ok(Rotation(Transform::default().looking_along(direction).rotation)),
    )?;
    api.class(
        "Quat",
        "A rotation. `a * b` is `b` and then `a`; `a * vector` turns the vector.",
        bind_rotation,
    )
}

/// A vector or, for all three axes, a number.
fn factor(value: Value, lua: &Lua) -> mlua::Result<Vec3> {
    Vector::of(&value)
        .map_or_else(|| f32::from_lua(value, lua).map(Vec3::splat), |vector| Ok(vector.0))
}

fn bind_vector(class: &mut Class<Vector>) {
    class.field("x: number", "To the right.", |_, this| Ok(this.0.x));
    class.field("y: number", "Up.", |_, this| Ok(this.0.y));
    class.field("z: number", "Towards the viewer.", |_, this| Ok(this.0.z));
    class.operator(&["add(Vec3): Vec3"], |_, (Vector(a), Vector(b))| Ok(Vector(a + b)));
    class.operator(&["sub(Vec3): Vec3"], |_, (Vector(a), Vector(b))| Ok(Vector(a - b)));
    class.operator(&["mul(number|Vec3): Vec3"], |lua, (a, b)| {
        Ok(Vector(factor(a, lua)? * factor(b, lua)?))
    });
    class.operator(&["div(number|Vec3): Vec3"], |lua, (a, b)| {
        Ok(Vector(factor(a, lua)? / factor(b, lua)?))
    });
    class.operator(&["unm: Vec3"], |_, Vector(a)| Ok(Vector(-a)));
    class.method("length(): number", "Its length.", |_, this, ()| Ok(this.0.length()));
    class.method(
        "normalized(): Vec3",
        "The same direction with length 1, or zero if it has none.",
        |_, this, ()| Ok(Vector(this.0.normalize_or_zero())),
    );
    class.method("flat(): Vec3", "The same with y at 0.", |_, this, ()| {
        Ok(Vector(this.0.with_y(0.0)))
    });
    class.method("dot(other: Vec3): number", "The dot product.", |_, this, Vector(other)| {
        Ok(this.0.dot(other))
    });
    class.method("cross(other: Vec3): Vec3", "The cross product.", |_, this, Vector(other)| {
        Ok(Vector(this.0.cross(other)))
    });
    class.method(
        "distance(other: Vec3): number",
        "The distance to a point.",
        |_, this, Vector(other)| Ok(this.0.distance(other)),
    );
    class.method(
        "lerp(other: Vec3, amount: number): Vec3",
        "Part of the way to another, from 0 to 1.",
        |_, this, (Vector(to), Finite(by))| Ok(Vector(this.0.lerp(to, by))),
    );
    class.method(
        "towards(other: Vec3, step: number): Vec3",
        "Nearer to another by at most a distance.",
        |_, this, (Vector(to), Finite(by))| Ok(Vector(this.0.move_towards(to, by))),
    );
    class
        .registry
        .add_meta_method("__eq", |_, this, other: Value| Ok(Vector::of(&other) == Some(*this)));
    class.registry.add_meta_method("__tostring", |_, Vector(it), ()| {
        Ok(format!("vec3({}, {}, {})", it.x, it.y, it.z))
    });
    class.registry.add_meta_function("__newindex", |_, ()| {
        Err::<(), _>(mlua::Error::runtime(
            "a Vec3 cannot be changed; make a new one with vec3(x, y, z)",
        ))
    });
}

fn bind_rotation(class: &mut Class<Rotation>) {
    class.operator(&["mul(Quat): Quat", "mul(Vec3): Vec3"], |lua, (Rotation(a), b): (_, Value)| {
        match Rotation::of(&b) {
            Some(Rotation(b)) => Ok(Either::Left(Rotation((a * b).normalize()))),
            None => Ok(Either::Right(Vector(a * Vector::from_lua(b, lua)?.0))),
        }
    });
    class.method("inverse(): Quat", "The rotation that undoes it.", |_, this, ()| {
        Ok(Rotation(this.0.inverse()))
    });
    class.method(
        "angle_to(other: Quat): number",
        "The angle between two rotations.",
        |_, this, Rotation(other)| Ok(this.0.angle_between(other)),
    );
    class.method(
        "slerp(other: Quat, amount: number): Quat",
        "Part of the way to another, from 0 to 1.",
        |_, this, (Rotation(to), Finite(by))| Ok(Rotation(this.0.slerp(to, by).normalize())),
    );
    class.method(
        "towards(other: Quat, angle: number): Quat",
        "Nearer to another by at most an angle.",
        |_, this, (Rotation(to), Finite(by))| {
            Ok(Rotation(this.0.rotate_towards(to, by).normalize()))
        },
    );
    class
        .registry
        .add_meta_method("__eq", |_, this, other: Value| Ok(Rotation::of(&other) == Some(*this)));
    class.registry.add_meta_method("__tostring", |_, Rotation(it), ()| {
        Ok(format!("Quat({}, {}, {}, {})", it.x, it.y, it.z, it.w))
    });
}
