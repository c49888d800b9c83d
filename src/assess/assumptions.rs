//! What an assessment assumes of the player's rating, beyond what the games list.

use crate::analysis::Seat;
use crate::fit::{
    Fit,
    applicability::{AssumedOffset, Case, RatingOrigin},
};
use crate::rating::ListedRating;

const LAST_JUNIOR_AGE: u16 = 20;
/// The most by which a junior's rating is taken to lag: this for each year under 21, up to a limit.
/// They are an allowance, which only lowers z, for fits whose rating map has measured no ages.
const LAG_A_YEAR: f64 = 25.0;
const MOST_LAG: f64 = 250.0;
/// The uncertainty of a standard rating that stands in for a rapid or blitz one. In FIDE's list of February 2025 the
/// two differ by 75 to 78 points (root mean square), and less is known of a player who has only the one.
const STANDARD_RATING_SD: f64 = 100.0;

/// Where the player's rating comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AssumedRating {
    /// Each game's own.
    Listed,
    /// The middle of this range, which the user stated.
    Stated([u16; 2]),
    /// For an unrated player, the median of the field, whose ratings have this standard deviation.
    OfField { median: u16, sd: f64 },
}

impl AssumedRating {
    /// The range whose middle replaces the listed ratings, if one does.
    pub fn range(self) -> Option<[u16; 2]> {
        match self {
            AssumedRating::Listed => None,
            AssumedRating::Stated(range) => Some(range),
            AssumedRating::OfField { median, .. } => Some([median; 2]),
        }
    }

    pub fn origin(self) -> RatingOrigin {
        match self {
            AssumedRating::Listed => RatingOrigin::Listed,
            AssumedRating::Stated(_) => RatingOrigin::Stated,
            AssumedRating::OfField { .. } => RatingOrigin::Field,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Assumptions {
    pub rating: AssumedRating,
    pub offset: AssumedOffset,
    /// The share of players that the intervals cover.
    pub confidence: f64,
    /// The age of a junior whose listed rating is used.
    pub junior: Option<u16>,
    /// The standard rating that stands in for one at the games' speed, if one does.
    pub standard_rating: Option<u16>,
    /// Whether to spend time on the intrinsic rating.
    pub wants_intrinsic: bool,
}

impl Default for Assumptions {
    fn default() -> Self {
        Assumptions {
            rating: AssumedRating::Listed,
            offset: AssumedOffset::None,
            confidence: 0.95,
            junior: None,
            standard_rating: None,
            wants_intrinsic: true,
        }
    }
}

impl Assumptions {
    /// Adds what these games say, unless the rating is stated: that a standard rating stands in, and that the player
    /// is a junior, if `fit` does not know better.
    pub fn given<'a>(self, fit: Option<&Fit>, seats: impl Iterator<Item = Seat<'a>> + Clone) -> Assumptions {
        let seats = seats.filter(|_| self.rating == AssumedRating::Listed);
        let is_wanted = fit.is_none_or(|fit| !fit.rating_map.knows_ages());
        let age = seats.clone().filter_map(|seat| seat.game.age(seat.color)).min();
        let standing_in =
            seats.filter(|seat| seat.rating_source().is_some_and(|source| source.is_of_other_speed()));
        Assumptions {
            junior: age.filter(|&age| age <= LAST_JUNIOR_AGE && is_wanted),
            standard_rating: standing_in.filter_map(|seat| seat.game.rating(seat.color)).max(),
            ..self
        }
    }

    /// The most by which a junior is taken to be stronger than rated.
    pub fn junior_lag(&self) -> f64 {
        self.junior.map_or(0.0, |age| MOST_LAG.min(LAG_A_YEAR * f64::from(LAST_JUNIOR_AGE + 1 - age)))
    }

    /// The points that are added to a junior's rating: the middle of the range from 0 to the lag.
    pub fn junior_allowance(&self) -> f64 {
        self.junior_lag() / 2.0
    }

    /// The player in this game, at the rating at which they are compared with others.
    pub fn case<'a>(&self, seat: Seat<'a>) -> Case<'a> {
        let case =
            Case::new(seat, self.rating.range().map(|[low, high]| ListedRating::from(low.midpoint(high))));
        Case { origin: self.rating.origin(), offset: self.offset, allowance: self.junior_allowance(), ..case }
    }

    /// u in the docs: the standard deviation of all uncertainty about the rating beyond the fit's own.
    /// Within a stated range or a junior's lag, every rating is taken to be equally likely.
    pub fn extra_rating_sd(&self) -> f64 {
        let width = self.rating.range().map_or(self.junior_lag(), |[low, high]| f64::from(high - low));
        let of_field = if let AssumedRating::OfField { sd, .. } = self.rating { sd } else { 0.0 };
        self.offset
            .se()
            .hypot(of_field)
            .hypot(width / 12f64.sqrt())
            .hypot(self.standard_rating.map_or(0.0, |_| STANDARD_RATING_SD))
    }
}
