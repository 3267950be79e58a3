//! Lua's transcendental functions, from libm. The C library's round differently on each processor.

use mlua::{Lua, Table};

use crate::vm::{Quick, Reply, quick_function};

/// What `lua_config.h` has Lua call for `^`.
// SAFETY: nothing else in the program has this name.
#[expect(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn riposte_pow(base: f64, exponent: f64) -> f64 {
    libm::pow(base, exponent)
}

fn logarithm(number: f64, base: Option<f64>) -> f64 {
    match base {
        None => libm::log(number),
        Some(2.0) => libm::log2(number),
        Some(10.0) => libm::log10(number),
        Some(base) => libm::log(number) / libm::log(base),
    }
}

macro_rules! unary {
    ($function:ident) => {
        (stringify!($function), |args| Ok(Reply::Number(libm::$function(args.number(1)?))))
    };
}

pub(super) fn install(lua: &Lua, math: &Table) -> mlua::Result<()> {
    let functions: [(&str, Quick); 13] = [
        unary!(sin),
        unary!(cos),
        unary!(tan),
        unary!(asin),
        unary!(acos),
        unary!(sinh),
        unary!(cosh),
        unary!(tanh),
        unary!(exp),
        unary!(log10),
        ("atan", |args| {
            let x = if args.is_nil(2) { 1.0 } else { args.number(2)? };
            Ok(Reply::Number(libm::atan2(args.number(1)?, x)))
        }),
        ("log", |args| {
            let base = (!args.is_nil(2)).then(|| args.number(2)).transpose()?;
            Ok(Reply::Number(logarithm(args.number(1)?, base)))
        }),
        ("pow", |args| Ok(Reply::Number(libm::pow(args.number(1)?, args.number(2)?)))),
    ];
    for (name, body) in functions {
        math.set(name, quick_function(lua, body)?)?;
    }
    Ok(())
}
