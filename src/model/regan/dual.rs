//! Dual numbers for automatic differentiation, so that each curve is written once, as a formula.
//!
//! They are not `num-dual`'s, which would replace some fifty lines by a family of generic types, and has no ln cosh
//! that is safe from overflow.

use std::ops::{Add, Mul};

/// A value with its derivatives with respect to ln x and ln c.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dual {
    pub value: f64,
    pub gradient: [f64; 2],
}

impl Dual {
    fn chain(self, value: f64, derivative: f64) -> Dual {
        Dual { value, gradient: self.gradient.map(|inner| inner * derivative) }
    }

    pub fn pow(self, exponent: Dual) -> Dual {
        let log = self.chain(self.value.ln(), self.value.recip()) * exponent;
        let value = log.value.exp();
        log.chain(value, value)
    }

    /// ln(1 + x)
    pub fn ln_1p(self) -> Dual {
        self.chain(self.value.ln_1p(), (1.0 + self.value).recip())
    }

    /// eˣ − 1
    pub fn exp_m1(self) -> Dual {
        let value = self.value.exp_m1();
        self.chain(value, value + 1.0)
    }

    /// ln cosh x, for x ≥ 0, without overflow.
    pub fn ln_cosh(self) -> Dual {
        let shortfall = (-2.0 * self.value).exp_m1();
        self.chain((self.value + (shortfall / 2.0).ln_1p()).max(0.0), -shortfall / (2.0 + shortfall))
    }
}

impl Add for Dual {
    type Output = Dual;

    fn add(self, other: Dual) -> Dual {
        Dual {
            value: self.value + other.value,
            gradient: [0, 1].map(|k| self.gradient[k] + other.gradient[k]),
        }
    }
}

impl Mul for Dual {
    type Output = Dual;

    #[expect(clippy::suspicious_arithmetic_impl, reason = "the product rule")]
    fn mul(self, other: Dual) -> Dual {
        let gradient = [0, 1].map(|k| self.gradient[k] * other.value + self.value * other.gradient[k]);
        Dual { value: self.value * other.value, gradient }
    }
}

impl Mul<f64> for Dual {
    type Output = Dual;

    fn mul(self, factor: f64) -> Dual {
        self.chain(self.value * factor, factor)
    }
}
