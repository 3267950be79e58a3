use glam::{Quat, Vec3};
use riposte_world::{Result, Transform};

use crate::{
    api::{Api, Class},
    vm::{Args, Kind, Packed, Reply},
};

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    api.globals().quick(
        "vec3(x?: number, y?: number, z?: number): Vec3",
        "Makes a vector. What is left out is 0.",
        |args| {
            let part = |index| {
                if args.is_nil(index) { Ok(0.0) } else { args.number(index).map(|it| it as f32) }
            };
            Ok(Vec3::new(part(1)?, part(2)?, part(3)?).into())
        },
    )?;
    bind_vector(
        &mut api.class(Kind::Vector, "Three numbers. A vector never changes: make a new one.")?,
    )?;

    let mut module = api.module(
        "quat",
        "Makes rotations. Angles are in radians, anticlockwise when the axis points at you.",
    )?;
    module.quick("identity(): Quat", "No rotation.", |_| Ok(Quat::IDENTITY.into()))?;
    module.quick(
        "axis_angle(axis: Vec3, angle: number): Quat",
        "A turn about an axis.",
        |args| {
            let (axis, angle) = (args.place(1)?.try_normalize(), args.finite(2)?);
            Ok(axis.map_or(Quat::IDENTITY, |axis| Quat::from_axis_angle(axis, angle)).into())
        },
    )?;
    module.quick("yaw(angle: number): Quat", "A turn about +Y.", |args| {
        Ok(Quat::from_rotation_y(args.finite(1)?).into())
    })?;
    module.quick(
        "facing(direction: Vec3): Quat",
        "Points +Z, the front of a model, along a direction.",
        |args| Ok(Transform::default().looking_along(-args.place(1)?).rotation.into()),
    )?;
    module.quick(
        "looking(direction: Vec3): Quat",
        "Points -Z, the front of a camera or a sun, along a direction.",
        |args| Ok(Transform::default().looking_along(args.place(1)?).rotation.into()),
    )?;
    let doc = "A rotation. `a * b` applies the rotation `b` and then `a`, and `a * vector` rotates the vector.";
    bind_rotation(&mut api.class(Kind::Rotation, doc)?)
}

/// A vector or, for all three axes, a number.
#[inline]
fn factor(args: &Args, index: u8) -> Result<Vec3> {
    match args.packed(index) {
        Some(Packed::Vector(vector)) => Ok(vector),
        _ => args.number(index).map(|number| Vec3::splat(number as f32)),
    }
}

fn are_equal(args: &Args) -> Result<Reply> {
    Ok((args.packed(1) == args.packed(2)).into())
}

fn bind_vector(class: &mut Class) -> mlua::Result<()> {
    class.field("x: number", "To the right.", |args| Ok(args.vector(1)?.x.into()), None)?;
    class.field("y: number", "Up.", |args| Ok(args.vector(1)?.y.into()), None)?;
    class.field("z: number", "Towards the viewer.", |args| Ok(args.vector(1)?.z.into()), None)?;
    class.operator(&[("add(Vec3): Vec3", "`a + b` adds two vectors.")], |args| {
        Ok((args.vector(1)? + args.vector(2)?).into())
    })?;
    class.operator(&[("sub(Vec3): Vec3", "`a - b` is the vector from `b` to `a`.")], |args| {
        Ok((args.vector(1)? - args.vector(2)?).into())
    })?;
    class.operator(
        &[(
            "mul(number|Vec3): Vec3",
            "`a * 2` scales a vector, and `a * b` multiplies two axis by axis.",
        )],
        |args| Ok((factor(args, 1)? * factor(args, 2)?).into()),
    )?;
    class.operator(
        &[(
            "div(number|Vec3): Vec3",
            "`a / 2` scales a vector down, and `a / b` divides two axis by axis.",
        )],
        |args| Ok((factor(args, 1)? / factor(args, 2)?).into()),
    )?;
    class.operator(&[("unm: Vec3", "`-a` points the opposite way.")], |args| {
        Ok((-args.vector(1)?).into())
    })?;
    class.quick("length(): number", "The vector's length.", |args| {
        Ok(args.vector(1)?.length().into())
    })?;
    class.quick(
        "normalized(): Vec3",
        "Returns a vector in the same direction with length 1. A zero vector stays zero.",
        |args| Ok(args.vector(1)?.normalize_or_zero().into()),
    )?;
    class.quick("flat(): Vec3", "Returns a copy of the vector with `y` set to 0.", |args| {
        Ok(args.vector(1)?.with_y(0.0).into())
    })?;
    class.quick("dot(other: Vec3): number", "The dot product.", |args| {
        Ok(args.vector(1)?.dot(args.vector(2)?).into())
    })?;
    class.quick("cross(other: Vec3): Vec3", "The cross product.", |args| {
        Ok(args.vector(1)?.cross(args.vector(2)?).into())
    })?;
    class.quick("distance(other: Vec3): number", "The distance to a point.", |args| {
        Ok(args.vector(1)?.distance(args.vector(2)?).into())
    })?;
    class.quick(
        "lerp(other: Vec3, amount: number): Vec3",
        "Returns the point part of the way to `other`. An `amount` of 0 gives this vector, and 1 gives `other`.",
        |args| Ok(args.vector(1)?.lerp(args.vector(2)?, args.finite(3)?).into()),
    )?;
    class.quick(
        "towards(other: Vec3, step: number): Vec3",
        "Returns this point moved towards `other` by at most the distance `step`.",
        |args| Ok(args.vector(1)?.move_towards(args.vector(2)?, args.finite(3)?).into()),
    )?;
    class.metamethod("eq", are_equal)?;
    class.metamethod("tostring", |args| {
        args.vector(1).map(|it| format!("vec3({}, {}, {})", it.x, it.y, it.z).into())
    })
}

fn bind_rotation(class: &mut Class) -> mlua::Result<()> {
    class.operator(
        &[
            ("mul(Quat): Quat", "`a * b` is the rotation `b` followed by the rotation `a`."),
            ("mul(Vec3): Vec3", "`rotation * vector` turns the vector."),
        ],
        |args| match args.packed(2) {
            Some(Packed::Rotation(first)) => Ok((args.rotation(1)? * first).normalize().into()),
            _ => Ok((args.rotation(1)? * args.vector(2)?).into()),
        },
    )?;
    class.quick("inverse(): Quat", "The rotation that undoes it.", |args| {
        Ok(args.rotation(1)?.inverse().into())
    })?;
    class.quick("angle_to(other: Quat): number", "The angle between two rotations.", |args| {
        // An arc cosine would lose all that is below a thousandth.
        let between = args.rotation(1)?.inverse() * args.rotation(2)?;
        Ok((2.0 * libm::atan2f(between.xyz().length(), between.w.abs())).into())
    })?;
    class.quick(
        "slerp(other: Quat, amount: number): Quat",
        "Returns the rotation part of the way to `other`. An `amount` of 0 gives this rotation, and 1 gives `other`.",
        |args| Ok(args.rotation(1)?.slerp(args.rotation(2)?, args.finite(3)?).normalize().into()),
    )?;
    class.quick(
        "towards(other: Quat, angle: number): Quat",
        "Returns this rotation turned towards `other` by at most `angle` radians.",
        |args| {
            Ok(args
                .rotation(1)?
                .rotate_towards(args.rotation(2)?, args.finite(3)?)
                .normalize()
                .into())
        },
    )?;
    class.metamethod("eq", are_equal)?;
    class.metamethod("tostring", |args| {
        args.any_rotation(1)
            .map(|it| format!("Quat({}, {}, {}, {})", it.x, it.y, it.z, it.w).into())
    })
}
