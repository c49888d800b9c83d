//! The result for one player.

use serde::Serialize;

use super::{Assumptions, Checked, Conversion, GameResult, Resemblance, SecondEngineResult, Tests};
use super::{FieldEffect, Figures, GivenResults, RoundResult, Stretch, TimeUse, UnusualStretch, UsedRating};
use crate::analysis::{Exclusions, Judge};
use crate::problem::{Problem, Subject, Who};
use crate::rating::RatingEstimate;

/// How one player's moves compare with those of others of that rating. It is no verdict.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Assessment {
    /// The player's name.
    pub player: String,
    /// The player's FIDE id.
    pub fide_id: Option<u64>,
    /// The rating that was given or, without one, the median of those listed.
    pub rating: Option<u16>,
    /// The range of ratings that was stated, if any.
    pub stated_rating: Option<[u16; 2]>,
    /// The ratings of the games that were scored, by where they came from.
    pub rating_sources: Vec<UsedRating>,
    /// The least and the most that the games list.
    pub listed_rating: Option<[u16; 2]>,
    /// The points that were added to the rating: any that were stated, and the field's effect.
    pub offset: f64,
    /// What the other players say of the ratings, if their moves are at hand.
    pub field_effect: Option<FieldEffect>,
    /// What the fit's rating map made of the rating, before any offset. JSON lists it only if there is a map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conversion: Option<Conversion>,
    /// How many games were scored. Games whose side is not analysed are left out, and so are games
    /// without a rating if others have one.
    pub games: usize,
    /// The turns that count.
    pub turns: usize,
    /// The overall z, standardised on real players. Positive is more like an engine than expected.
    /// It joins the two likelihood ratios or, for a fit without them, is `classic_z`.
    pub z: Option<f64>,
    /// The first three tests together. Positive is stronger play than expected.
    pub classic_z: Option<f64>,
    /// Whether the moves look like an engine's in a way that no stronger person's do. It needs no rating, and takes
    /// a fit that gives credit for strength, as the default ones do.
    pub rating_free_z: Option<f64>,
    /// The overall z among players who scored as many points, if the fit's validation tells.
    pub given_results: Option<GivenResults>,
    /// How thinking time follows difficulty, where there are clocks.
    pub time_use: Option<TimeUse>,
    /// The rating that the moves themselves suggest.
    pub intrinsic: Option<RatingEstimate>,
    /// Whether that is outside the fit's ratings.
    pub intrinsic_is_extrapolated: bool,
    /// How far the fit was checked on games of this speed and rating pool, if it was.
    pub checked: Option<Checked>,
    /// The share of players that the intervals cover.
    pub confidence: f64,
    /// Each test.
    pub tests: Tests,
    /// The raw figures that other programs give, if any turn counts.
    pub figures: Option<Figures>,
    /// Each second engine whose moves were recorded.
    pub second_engines: Vec<SecondEngineResult>,
    /// Which of those the play resembles most, if several have a z.
    pub resemblance: Option<Resemblance>,
    /// The turns that do not count.
    pub excluded: Exclusions,
    /// Each game.
    pub by_game: Vec<GameResult>,
    /// The evidence after each round, and whether it raises an alert.
    pub by_round: Vec<RoundResult>,
    /// Each event on its own, in the order of play.
    pub by_event: Vec<Stretch>,
    /// Each month on its own.
    pub by_month: Vec<Stretch>,
    /// The event, or run of games, that is hardest to put down to chance.
    pub most_unusual: Option<UnusualStretch>,
    /// The engine and plan.
    pub judge: Judge,
    /// The name of the fit, if one was used.
    pub fit: Option<String>,
    /// The model, if one was used.
    pub model: Option<String>,
    /// What limits the result.
    pub warnings: Vec<Problem>,
    #[serde(skip)]
    pub(crate) assumptions: Assumptions,
    #[serde(skip)]
    pub(crate) player_index: Option<usize>,
}

impl Assessment {
    pub(crate) fn who(&self) -> Who {
        Who { name: self.player.clone(), fide_id: self.fide_id }
    }

    /// Adds warnings that concern this player.
    pub(super) fn warn(&mut self, warnings: impl IntoIterator<Item = Problem>) {
        let own = Subject::Players(vec![self.who()]);
        self.warnings.extend(warnings.into_iter().map(|warning| warning.about(own.clone())));
    }
}
