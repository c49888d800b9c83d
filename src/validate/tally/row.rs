//! One row of a table of sums: one player's side of one game.

use serde::{Deserialize, Serialize};

use crate::fit::Fit;
use crate::games::{RatingPool, Speed, SpeedAndPool};
use crate::scoring::definitions::Test::{Overall, Strength, Stronger};
use crate::scoring::overall_sums::OverallSums;
use crate::scoring::standard::Adjustment;
use crate::scoring::sums::GameSums;

/// The steps to which ratings and their doubts are rounded, so that a row cannot be looked up in a crosstable.
pub(super) const RATING_STEP: f64 = 50.0;
const DOUBT_STEP: f64 = 0.05;

/// Version 1 lacks the columns that have a default, and has credited sums in the place of the engine score's.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Row {
    /// The sample that it was added with.
    pub(super) sample: String,
    /// A running number for the player-event.
    pub(super) member: usize,
    /// One for the player, among those who were added together.
    #[serde(default)]
    pub(super) player: Option<usize>,
    /// One for the event. Online, each player-event has its own.
    pub(super) event: usize,
    pub(super) speed: Speed,
    pub(super) pool: RatingPool,
    /// The band of the listed rating, from 0.
    pub(super) band: usize,
    /// The rating that the model was given.
    pub(super) rating: f64,
    /// The factor on τ, for the pool and the age.
    pub(super) doubt: f64,
    /// u.
    #[serde(default)]
    pub(super) rating_sd: f64,
    pub(super) turns: usize,
    /// The sums of the engine score x.
    pub(super) excess: f64,
    pub(super) variance: f64,
    pub(super) third_moment: f64,
    pub(super) per_100_points: f64,
    /// Those of its twin y, and their mixed moments.
    #[serde(default)]
    pub(super) y_excess: f64,
    #[serde(default)]
    pub(super) y_per_100_points: f64,
    #[serde(default)]
    pub(super) yy: f64,
    #[serde(default)]
    pub(super) xy: f64,
    #[serde(default)]
    pub(super) xxy: f64,
    #[serde(default)]
    pub(super) xyy: f64,
    #[serde(default)]
    pub(super) yyy: f64,
    /// The score for strength and its variance, for a rating in hundreds of points.
    #[serde(default)]
    pub(super) strength: f64,
    #[serde(default)]
    pub(super) information: f64,
    /// The overall z of this game alone, and of the player-event up to this game.
    pub(super) z_alone: Option<f64>,
    pub(super) z_so_far: Option<f64>,
    /// The points scored beyond what the ratings predict.
    pub(super) points: Option<f64>,
    /// Of the whole player-event, in its first row: the intrinsic rating less the listed one, on the fit's scale, and
    /// the two z that need no rating.
    pub(super) intrinsic_error: Option<f64>,
    pub(super) rating_free_z: Option<f64>,
    pub(super) time_use_z: Option<f64>,
    /// Another fit, and on the turns that it counts: their number, and how much more log-loss this fit has and
    /// how many more first choices that were played.
    pub(super) baseline: Option<String>,
    pub(super) paired_turns: Option<usize>,
    pub(super) log_loss_change: Option<f64>,
    pub(super) top1_change: Option<f64>,
}

pub(super) fn rounded(value: f64, decimals: i32) -> f64 {
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}

impl Row {
    /// With these sums, and nothing else yet.
    pub(super) fn of((speed, pool): SpeedAndPool, sums: &GameSums) -> Row {
        let excess = |test| sums.actual[test] - sums.mean(test);
        let short = |value: f64| rounded(value, 3);
        Row {
            sample: String::new(),
            member: 0,
            player: None,
            event: 0,
            speed,
            pool,
            band: 0,
            rating: (sums.standard().centre().0 / RATING_STEP).round() * RATING_STEP,
            doubt: rounded((sums.adjustment.doubt / DOUBT_STEP).round() * DOUBT_STEP, 2),
            rating_sd: sums.adjustment.rating_sd.round(),
            turns: sums.turns,
            excess: short(excess(Overall)),
            variance: short(sums.variance(Overall)),
            third_moment: short(sums.third_moment[Overall]),
            per_100_points: short(100.0 * sums.per_point[Overall]),
            y_excess: short(excess(Stronger)),
            y_per_100_points: short(100.0 * sums.per_point[Stronger]),
            yy: short(sums.variance(Stronger)),
            xy: short(sums.covariance[(Overall as usize, Stronger as usize)]),
            xxy: short(sums.mixed_moments.xxy),
            xyy: short(sums.mixed_moments.xyy),
            yyy: short(sums.third_moment[Stronger]),
            strength: short(100.0 * excess(Strength)),
            information: rounded(1e4 * sums.variance(Strength), 4),
            z_alone: None,
            z_so_far: None,
            points: None,
            intrinsic_error: None,
            rating_free_z: None,
            time_use_z: None,
            baseline: None,
            paired_turns: None,
            log_loss_change: None,
            top1_change: None,
        }
    }

    /// The sums from which the overall z comes, before anything is known of the field.
    pub(super) fn sums(&self, fit: &Fit) -> GameSums {
        let of_pool: Adjustment = fit.rating_map.errors((self.speed, self.pool)).into();
        let adjustment = Adjustment { doubt: self.doubt, rating_sd: self.rating_sd, ..of_pool };
        let tests = [
            [self.excess, self.variance, self.third_moment, self.per_100_points / 100.0],
            [self.y_excess, self.yy, self.yyy, self.y_per_100_points / 100.0],
            [self.strength / 100.0, self.information / 1e4, 0.0, self.information / 1e4],
        ];
        OverallSums {
            turns: self.turns,
            rating: self.rating,
            adjustment,
            tests,
            mixed: [self.xy, self.xxy, self.xyy],
        }
        .in_field(self.event.to_string())
    }

    /// A game is known again by its figures, so the table needs no key that would lead back to its player. The sums
    /// alone are too few to tell ten thousand games apart, and a few turns could give the same figures by chance.
    pub(super) fn mark(&self) -> Option<[u64; 6]> {
        let figures =
            [self.turns as f64, self.rating, self.excess, self.variance, self.strength, self.information];
        (self.turns >= 10).then(|| figures.map(f64::to_bits))
    }
}
