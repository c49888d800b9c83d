//! What an assessment assumes of the player's rating, beyond what the games list.

use indexmap::IndexMap;

use crate::analysis::{Seat, Side, SideIndex};
use crate::fit::Fit;
use crate::fit::applicability::{Case, RatingOrigin};
use crate::rating::{ListedRating, ModelRating};
use crate::scoring::field::{Aspect, FieldEffects};
use crate::scoring::standard::Standard;

const LAST_JUNIOR_AGE: u16 = 20;
/// The most by which a junior's rating is taken to lag: this for each year under 21, up to a limit.
/// They are an allowance, which only lowers z, for fits whose rating map has measured no ages.
const LAG_A_YEAR: f64 = 25.0;
const MOST_LAG: f64 = 250.0;
/// Sums are linear in the strength over a few hundred points only, so moves are scored near to where the player is: at
/// the rating plus the field's effect, and towards their intrinsic rating by the share sd² / (sd² + `HALFWAY_SD`²).
const HALFWAY_SD: f64 = 300.0;
/// The effect and the standard deviation are taken in these steps, and the rest is allowed for along the slope. So a new
/// game of another player's seldom calls for scoring the moves again.
const EFFECT_STEP: f64 = 200.0;
const SD_STEP: f64 = 100.0;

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

#[derive(Clone, Debug)]
pub(crate) struct Assumptions {
    pub rating: AssumedRating,
    /// Points that the user adds to the rating.
    pub offset: Option<f64>,
    /// What the other players say of the strength of the player's fields, and of their style.
    pub field_strengths: FieldEffects,
    pub field_styles: FieldEffects,
    /// The share of players that the intervals cover.
    pub confidence: f64,
    /// The age of a junior whose listed rating is used.
    pub junior: Option<u16>,
    /// The player's intrinsic rating, once it is known.
    pub intrinsic: Option<f64>,
    /// Whether to spend time on that and on the tests that need it, even if the rating is sure.
    pub wants_intrinsic: bool,
    /// For games of several events: the standard that each was held to in its own event's screening.
    pub settled: IndexMap<SideIndex, Standard>,
}

impl Default for Assumptions {
    fn default() -> Self {
        Assumptions {
            rating: AssumedRating::Listed,
            offset: None,
            field_strengths: IndexMap::new(),
            field_styles: IndexMap::new(),
            confidence: 0.95,
            junior: None,
            intrinsic: None,
            wants_intrinsic: true,
            settled: IndexMap::new(),
        }
    }
}

impl Assumptions {
    /// Adds that the player is a junior, if these games say so, the rating is theirs and `fit` does not know better.
    pub fn given<'a>(self, fit: Option<&Fit>, seats: impl Iterator<Item = Seat<'a>>) -> Assumptions {
        let is_wanted =
            self.rating == AssumedRating::Listed && fit.is_none_or(|fit| !fit.rating_map.knows_ages());
        let age = seats.filter_map(|seat| seat.game.age(seat.color)).min();
        Assumptions { junior: age.filter(|&age| age <= LAST_JUNIOR_AGE && is_wanted), ..self }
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
        // Within a stated range or a junior's lag, every rating is taken to be equally likely.
        let width = self.rating.range().map_or(self.junior_lag(), |[low, high]| f64::from(high - low));
        let of_field = if let AssumedRating::OfField { sd, .. } = self.rating { sd } else { 0.0 };
        let rating_sd = case.rating_sd.hypot(of_field).hypot(width / 12f64.sqrt());
        Case {
            origin: self.rating.origin(),
            offset: self.offset,
            allowance: self.junior_allowance(),
            rating_sd,
            ..case
        }
    }

    pub fn effects_mut(&mut self, aspect: Aspect) -> &mut FieldEffects {
        match aspect {
            Aspect::Strength => &mut self.field_strengths,
            Aspect::Style => &mut self.field_styles,
        }
    }

    /// The same, were nothing known of the fields or the moves.
    pub fn as_stated(&self) -> Assumptions {
        Assumptions { field_strengths: IndexMap::new(), intrinsic: None, ..self.for_another_judge() }
    }

    /// The same without the fields' style, which is that of one judge's scores.
    pub fn for_another_judge(&self) -> Assumptions {
        Assumptions { field_styles: IndexMap::new(), ..self.clone() }
    }

    /// The standard in this game, with the moves scored at the rating, and the field's effect on the strength.
    fn in_field(&self, fit: &Fit, side: &Side) -> Option<(Standard, f64)> {
        let (mut standard, field) = (fit.standard(self.case(side.seat()))?, side.field_key());
        let [strength, style] =
            [&self.field_strengths, &self.field_styles].map(|effects| Some(effects.get(&field)?.belief));
        strength.into_iter().for_each(|own| Aspect::Strength.apply(own, &mut standard.adjustment));
        style.into_iter().for_each(|own| Aspect::Style.apply(own, &mut standard.adjustment));
        Some((standard, strength.map_or(0.0, |own| own.mean)))
    }

    /// For each of these games that has a rating, what decides where its moves are scored.
    pub fn rescoring(&self, fit: &Fit, sides: &[Side]) -> Vec<Rescoring> {
        sides.iter().filter_map(|side| self.in_field(fit, side)).map(Rescoring::of).collect()
    }

    /// What the player is measured against in this game, if they have a rating.
    pub fn standard(&self, fit: &Fit, side: &Side) -> Option<Standard> {
        if let Some(settled) = self.settled.get(&side.index()) {
            return Some(*settled);
        }
        let (standard, effect) = self.in_field(fit, side)?;
        let Rescoring { points, pull } = Rescoring::of((standard, effect));
        let rating = standard.centre().0 - effect + points;
        let own = self.intrinsic.map_or(rating, |own| own.min(fit.constants.strong_elo.max(rating)));
        Some(fit.scorable(standard.scored_at(ModelRating(rating + pull * (own - rating)))))
    }
}

/// How far from the rating one game's moves are scored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rescoring {
    /// For the field.
    points: f64,
    /// The share of the way from there to the intrinsic rating.
    pub pull: f64,
}

impl Rescoring {
    fn of((standard, effect): (Standard, f64)) -> Rescoring {
        let sd = SD_STEP * (standard.adjustment.further_sd() / SD_STEP).floor();
        Rescoring {
            points: EFFECT_STEP * (effect / EFFECT_STEP).round(),
            pull: (sd / sd.hypot(HALFWAY_SD)).powi(2),
        }
    }
}
