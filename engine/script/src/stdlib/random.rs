//! `math.random`, on a state that hashes and saved games can hold.

use riposte_world::{Result, fail};

use crate::vm::{Args, Reply};

/// SplitMix64, which takes any seed.
fn next(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

pub(super) fn draw(args: &Args) -> Result<Reply> {
    let bits = next(&mut args.sim()?.random);
    let (low, high) = match (args.is_nil(1), args.is_nil(2)) {
        (true, _) => return Ok(Reply::Number((bits >> 11) as f64 / (1_u64 << 53) as f64)),
        (_, true) if args.integer(1)? == 0 => (i64::MIN, i64::MAX),
        (_, true) => (1, args.integer(1)?),
        _ => (args.integer(1)?, args.integer(2)?),
    };
    if low > high {
        fail!("there is no whole number from {low} to {high}");
    }
    let offset = (u128::from(bits) * (u128::from(high.abs_diff(low)) + 1)) >> 64;
    Ok(Reply::Integer(low.wrapping_add_unsigned(offset as u64)))
}

/// With no seed Lua would take the time. This draws one from the run's, which replays hold.
pub(super) fn reseed(args: &Args) -> Result<Reply> {
    let seed = if args.is_nil(1) {
        next(&mut args.sim()?.entropy)
    } else {
        let whole = args.integer(1).map(i64::cast_unsigned);
        whole.or_else(|_| args.number(1).map(f64::to_bits))?
    };
    args.sim()?.random = seed;
    Ok(Reply::Nil)
}
