//! Who deserves a closer look, and how often chance alone names someone. See "A closer look" in `docs/method.md`.

use serde::Serialize;

use super::Assessment;
use crate::scoring::NOTABLE_Z;
use crate::stats::normal::chance_of_any;

/// The share of ordinary players who, at the end of an event, are above 2.5 or have raised an alert.
pub(crate) const NAMED_BY_CHANCE: f64 = 0.009;
/// The highest z whose odds a validation on some hundreds of players can confirm.
pub(crate) const VALIDATED_Z: f64 = 3.0;
/// A score is rare for its field if fewer than this share of clean fields have one as high.
pub(crate) const RARE_IN_FIELD: f64 = 0.05;
/// A player whose field is unknown is taken to have been picked from a large open.
pub(crate) const LARGE_FIELD: usize = 200;

/// How much of an arbiter's attention a result calls for. It is no verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Attention {
    NoZ,
    Ordinary,
    /// Above 2.5, or alerted, but not beyond what chance gives in a field of this size.
    High,
    /// Above 3, and rare even as the highest of the field.
    Rare,
}

impl Attention {
    /// `field` is the number of players among whom this one was found, if that is known.
    pub fn of(found: &Assessment, field: Option<usize>) -> Attention {
        Attention::of_z(found.z, found.is_alerted(), field)
    }

    pub fn of_z(z: Option<f64>, is_alerted: bool, field: Option<usize>) -> Attention {
        match z {
            None => Attention::NoZ,
            Some(z) if z > VALIDATED_Z && chance_of_any(z, field.unwrap_or(LARGE_FIELD)) < RARE_IN_FIELD => {
                Attention::Rare
            }
            Some(z) if z > NOTABLE_Z || is_alerted => Attention::High,
            Some(_) => Attention::Ordinary,
        }
    }

    pub fn is_named(self) -> bool {
        self >= Attention::High
    }
}

/// The chance that a clean field of this size has a player who is named.
pub(crate) fn chance_of_naming(field: usize) -> f64 {
    1.0 - (1.0 - NAMED_BY_CHANCE).powf(field as f64)
}

impl Assessment {
    pub(crate) fn is_alerted(&self) -> bool {
        self.by_round.last().is_some_and(|round| round.alert)
    }

    /// Whether they were named after so many of their rounds.
    pub(crate) fn was_named_after(&self, rounds: usize) -> bool {
        self.by_round[..rounds]
            .last()
            .is_some_and(|round| round.alert || round.z.is_some_and(|z| z > NOTABLE_Z))
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use statrs::distribution::{ContinuousCDF, Normal};

    use super::*;
    use crate::scoring::looks::alert_boundary;

    #[test]
    fn chance_names_as_many_ordinary_players_as_is_said() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut is_named = || {
            let (mut sum, mut z, mut alert) = (0.0, 0.0, false);
            for round in 1..=9u8 {
                sum += Normal::standard().inverse_cdf(random.random_range(1e-12..1.0));
                z = sum / f64::from(round).sqrt();
                alert |= round > 1 && z > alert_boundary(30 * usize::from(round));
            }
            alert || z > NOTABLE_Z
        };
        let share = (0..100_000).filter(|_| is_named()).count() as f64 / 1e5;
        assert!((share - NAMED_BY_CHANCE).abs() < 0.001, "{share}");
    }
}
