//! The sides of one group, which a rating goes through several times.

use crate::analysis::Side;
use crate::cancel::{Cancel, Cancelled};
use crate::fit::{Fit, intrinsic::RatingLikelihood};
use crate::parallel::Parallel;
use crate::scoring::predictor::SideForecast;

pub(super) enum Play<'a> {
    /// All its turns, with their forecasts.
    Held(RatingLikelihood<'a>),
    /// Too many turns for that: one player's are unpacked and forecast at a time, on each pass.
    Streamed {
        fit: &'a Fit,
        players: usize,
        unpack: &'a (dyn Fn(usize) -> Vec<Side> + Sync),
        cancel: &'a Cancel,
    },
}

impl<'a> Play<'a> {
    pub fn held(fit: &'a Fit, sides: &'a [Side]) -> Play<'a> {
        Play::Held(RatingLikelihood::new(fit, &Vec::from_iter(sides)))
    }

    /// What `work` makes of each side, in the input's order.
    pub fn each<T: Send>(
        &self,
        work: impl Fn(&Side, &SideForecast<'_>) -> T + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        let of_all = |likelihood: &RatingLikelihood<'_>| -> Vec<_> {
            likelihood.games.iter().par_map(|(side, forecast)| (side.place(), work(side, forecast))).collect()
        };
        let mut results = match *self {
            Play::Held(ref likelihood) => of_all(likelihood),
            Play::Streamed { fit, players, unpack, cancel } => {
                let of_player = |player| {
                    cancel
                        .check()
                        .map(|()| of_all(&RatingLikelihood::new(fit, &Vec::from_iter(&unpack(player)))))
                };
                let players: Vec<_> = (0..players).try_par_map(of_player)?;
                players.into_iter().flatten().collect()
            }
        };
        results.sort_by_key(|(place, _)| *place);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
