//! A crowd's state outgrows the caches. Asked for one by one, each piece takes a whole trip to memory;
//! asked for a batch at a time, the trips overlap.

/// How many entities' state is asked for at once. Fewer than this stay in the caches anyway.
pub const BATCH: usize = 16;

/// Starts to fetch a value, but not what it points to. It does nothing but on x86-64.
#[inline]
#[allow(unsafe_code)]
pub fn fetch<T: ?Sized>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    if size_of_val(value) > 0 {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        const LINE: usize = 64;
        let start = std::ptr::from_ref(value).cast::<i8>();
        for offset in (0..start.addr() % LINE + size_of_val(value)).step_by(LINE) {
            // SAFETY: every x86-64 has the instruction, which accesses nothing and never faults.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(offset)) }
        }
    }
    _ = value;
}
