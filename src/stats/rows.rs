//! Sums of rows of a fixed length, where the networks spend their time.
//!
//! These index their rows, since `zip` is compiled apart from its caller and would keep the loops from being vectorised.

#[inline(always)]
pub(crate) fn add<const N: usize>(sum: &mut [f32; N], row: &[f32; N]) {
    (0..N).for_each(|unit| sum[unit] += row[unit]);
}

#[inline(always)]
pub(crate) fn add_scaled<const N: usize>(sum: &mut [f32; N], factor: f32, row: &[f32; N]) {
    (0..N).for_each(|unit| sum[unit] += factor * row[unit]);
}
