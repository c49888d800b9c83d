//! Plots within pages.

use minijinja::Value;

use crate::report::plot;

/// A plot, to stand in a page. The plotting library has escaped any names in it.
pub(super) fn inline(svg: plot::Svg) -> anyhow::Result<Value> {
    Ok(Value::from_safe_string(svg?.replacen(" xmlns=\"http://www.w3.org/2000/svg\"", "", 1)))
}
