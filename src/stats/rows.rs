//! Sums of rows of a fixed length, where the networks spend their time.
//!
//! These are plain loops, since `zip` and `for_each` may be compiled apart from their caller, and are then not vectorised.

#[inline(always)]
pub(crate) fn add<const N: usize>(sum: &mut [f32; N], row: &[f32; N]) {
    for unit in 0..N {
        sum[unit] += row[unit];
    }
}

#[inline(always)]
pub(crate) fn add_scaled<const N: usize>(sum: &mut [f32; N], factor: f32, row: &[f32; N]) {
    for unit in 0..N {
        sum[unit] += factor * row[unit];
    }
}
