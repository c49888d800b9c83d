//! The rating map: what a listed rating is worth on a fit's scale, given its date, its speed and pool,
//! and its player's age. See "The rating map" in `docs/method.md`.

mod errors;
mod measure;
mod outline;

use serde::{Deserialize, Serialize};

pub(crate) use errors::PoolErrors;
pub(crate) use outline::LEAST_PLAYERS;

use crate::games::SpeedAndPool;
use crate::games::{Color, Game, RatingPool, Speed, rating_scale};
use crate::rating::{ListedRating, ModelRating};
use crate::scoring::standard::Standard;
use crate::stats::regression::{Coefficient, fitted};

/// A player is a junior below the first age, and a senior above the second.
const PRIME: [u16; 2] = [22, 40];
/// Few players are younger or older than these, and they are treated as being this old.
const AGES: [u16; 2] = [10, 80];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RatingMap {
    /// The kinds of game that the fit holds for. The first is its own, whose ratings are its scale.
    pub pools: Vec<PoolMap>,
    /// Whether it was measured on both sides of March 2024.
    pub spans_2024: bool,
    /// The points for each of the [`date_regressors`].
    pub date: [Coefficient; 4],
    /// The points for each of the [`age_regressors`].
    pub age: [Coefficient; 5],
    /// Where the age is known, ln τ changes by the first, and by the second for each unit of [`youth`].
    pub age_doubt: [Coefficient; 2],
}

/// The ratings of one speed and pool.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PoolMap {
    pub speed: Speed,
    pub pool: RatingPool,
    /// How many players it was measured on.
    pub players: usize,
    /// The listed ratings for which it holds: those that it was measured on, widened to whole hundreds.
    /// Where they are not known, a converted rating is held to the fit's own range.
    pub ratings: Option<[f64; 2]>,
    /// The points to add at a rating of 2200, and for each 400 above.
    pub line: [Coefficient; 2],
    #[serde(flatten)]
    pub errors: PoolErrors,
}

/// How a listed rating was brought to the fit's scale. Each part is in rating points.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Conversion {
    /// The rating as listed or stated.
    pub listed: f64,
    /// For the state of FIDE's scale at the game's date.
    pub for_date: f64,
    /// For the game's speed and pool.
    pub for_pool: f64,
    /// For the player's age, where it is known.
    pub for_age: f64,
}

impl Conversion {
    /// The rating on the fit's scale.
    pub fn rating(&self) -> f64 {
        self.listed + self.for_date + self.for_pool + self.for_age
    }
}

pub(crate) fn kind_of(game: &Game) -> SpeedAndPool {
    (game.occasion.speed, game.occasion.pool)
}

/// A player's age, if the map is to allow for it. FIDE's ratings lag behind a player's growth or decline, and a
/// server's, which change with every game, are taken not to.
pub(crate) fn telling_age(game: &Game, color: Color) -> Option<u16> {
    game.age(color).filter(|_| game.occasion.pool == RatingPool::Fide)
}

/// 1 and R′.
fn line_regressors(game: &Game, rating: ListedRating) -> [f64; 2] {
    [1.0, rating_scale::model_rating(game, rating).standardised()]
}

/// B, B·R′, T and T·R′. B is 1 before March 2024, and T grows from 0 then to 1 in 2013 and earlier.
/// All are 0 for a game that is online or undated.
fn date_regressors(game: &Game, rating: ListedRating) -> [f64; 4] {
    let ([_, standardised], Some(share)) =
        (line_regressors(game, rating), rating_scale::share_of_decade(game))
    else {
        return [0.0; 4];
    };
    [1.0, standardised, 1.0 - share, (1.0 - share) * standardised]
}

/// The years under 22, in tens.
fn youth(age: u16) -> f64 {
    f64::from(PRIME[0].saturating_sub(age.max(AGES[0]))) / 10.0
}

/// 1, R′, the youth J, J·R′, and the years over 40 in tens. A player of unknown age stands for the usual mix
/// of ages at their rating, so even a player in their prime differs from them: hence the first two.
fn age_regressors(game: &Game, rating: ListedRating, age: u16) -> [f64; 5] {
    let [_, standardised] = line_regressors(game, rating);
    let seniority = f64::from(age.min(AGES[1]).saturating_sub(PRIME[1])) / 10.0;
    [1.0, standardised, youth(age), youth(age) * standardised, seniority]
}

impl RatingMap {
    /// The index of a game's speed and pool, if it has them.
    pub fn pool_of(&self, game: &Game) -> Option<usize> {
        self.index_of(kind_of(game))
    }

    pub fn index_of(&self, kind: SpeedAndPool) -> Option<usize> {
        self.pools.iter().position(|own| (own.speed, own.pool) == kind)
    }

    /// Converts a rating of the pool with this index.
    pub fn convert(&self, game: &Game, rating: ListedRating, pool: usize, age: Option<u16>) -> Conversion {
        Conversion {
            listed: rating.0,
            for_date: rating_scale::deflation(game, rating)
                + fitted(&self.date, &date_regressors(game, rating)),
            for_pool: fitted(&self.pools[pool].line, &line_regressors(game, rating)),
            for_age: age.map_or(0.0, |age| fitted(&self.age, &age_regressors(game, rating, age))),
        }
    }

    /// The error bars of games of this kind, which it need not have measured.
    pub fn errors(&self, kind: SpeedAndPool) -> PoolErrors {
        let unmeasured = || PoolErrors::beyond(self.pools.iter().map(|pool| pool.errors));
        self.index_of(kind).map_or_else(unmeasured, |pool| self.pools[pool].errors)
    }

    /// The standard for a rating of the pool with this index.
    pub fn standard(&self, game: &Game, rating: ListedRating, pool: usize, age: Option<u16>) -> Standard {
        // How people play goes by the game's own kind, and how far a rating is wrong by the rating's.
        let (own, of_rating) = (self.errors(kind_of(game)), self.pools[pool].errors);
        let of_age = age.map_or(1.0, |age| age_doubt(&self.age_doubt.map(|weight| weight.0), age));
        let errors = PoolErrors {
            doubt: own.doubt.max(of_rating.doubt) * of_age,
            field_doubt: of_rating.field_doubt,
            ..own
        };
        Standard {
            rating: ModelRating(self.convert(game, rating, pool, age).rating()),
            adjustment: errors.into(),
        }
    }

    pub(super) fn is_possible(&self) -> bool {
        !self.pools.is_empty() && self.pools.iter().all(|pool| pool.errors.are_possible())
    }
}

/// The factor on τ at a known age.
fn age_doubt(weights: &[f64], age: u16) -> f64 {
    (weights[0] + weights[1] * youth(age)).exp()
}
