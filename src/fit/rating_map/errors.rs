//! How the error bars of one speed and pool differ from the variance model's.

use serde::{Deserialize, Serialize};

use crate::scoring::standard::Adjustment;

/// How far the style of a pool that nobody has measured may lie from the fit's own.
const UNMEASURED_STYLE: f64 = 0.03;

/// The symbols are those of "Error bars" in `docs/method.md`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PoolErrors {
    /// f_τ: the factor on τ.
    pub doubt: f64,
    /// f_V: the factor on the variance at a known strength.
    pub dispersion: f64,
    /// The pool's part of the style β.
    pub bias: f64,
    /// The standard deviation of whole fields' strength around their ratings, in points.
    pub field_doubt: f64,
    /// The same for their style.
    pub field_style: f64,
}

impl Default for PoolErrors {
    /// Those of a fit's own pool, before any field is seen.
    fn default() -> PoolErrors {
        PoolErrors { doubt: 1.0, dispersion: 1.0, bias: 0.0, field_doubt: 30.0, field_style: 0.008 }
    }
}

impl PoolErrors {
    /// For a pool that is none of the `measured` ones: as wide as the widest.
    pub(super) fn beyond(measured: impl Iterator<Item = PoolErrors>) -> PoolErrors {
        measured.fold(PoolErrors { field_style: UNMEASURED_STYLE, ..PoolErrors::default() }, |widest, own| {
            PoolErrors {
                doubt: widest.doubt.max(own.doubt),
                dispersion: widest.dispersion.max(own.dispersion),
                ..widest
            }
        })
    }

    pub(super) fn are_possible(self) -> bool {
        [self.doubt, self.dispersion, self.field_doubt, self.field_style]
            .iter()
            .all(|&size| size > 0.0 && size < 1e4)
    }
}

impl From<PoolErrors> for Adjustment {
    fn from(PoolErrors { doubt, dispersion, bias, field_doubt, field_style }: PoolErrors) -> Adjustment {
        Adjustment {
            doubt,
            dispersion,
            field_sd: field_doubt,
            style: bias,
            style_sd: field_style,
            ..Adjustment::NONE
        }
    }
}
