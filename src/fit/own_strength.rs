//! The two tests that need no rating, since they take a player at the strength that their own moves show.
//! See "The rating-free z" and "Time use" in `docs/method.md`.

use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;

use super::Fit;
use super::intrinsic::{RatingLikelihood, likeliest_rating};
use super::rating_map::kind_of;
use crate::analysis::Side;
use crate::games::SpeedAndPool;
use crate::parallel::Parallel;
use crate::rating::ModelRating;
use crate::scoring::predictor::{Predictor, SideForecast};
use crate::scoring::side::ScoredSide;
use crate::scoring::standard::Standard;
use crate::scoring::sums::GameSums;
use crate::scoring::time_use::{TimeCorrelation, TimeUseNull};
use crate::stats::finite;

/// From so many turns, an event is scored at an intrinsic rating of its own.
const LEAST_TURNS_IN_EVENT: usize = 100;

/// One player's games, scored at their intrinsic rating.
pub(super) struct OwnScores {
    pub games: Vec<GameSums>,
    /// For the speed and pool that has the most timed turns.
    pub time: Option<(SpeedAndPool, TimeCorrelation)>,
}

/// What the two tests find in one player's games.
pub(crate) struct AtOwnStrength {
    pub rating_free_z: Option<f64>,
    /// As in [`OwnScores`].
    pub time: Option<(SpeedAndPool, TimeCorrelation)>,
}

impl OwnScores {
    /// Each game comes with its intrinsic rating, which is held to that of a strong person at most, since few real
    /// players tell what is usual beyond. `None` if one is below the `ratings` that the fit covers: such play is close to random.
    pub fn new(
        predictor: Predictor<'_>,
        games: &[(&Side, &SideForecast<'_>, f64)],
        ratings: [f64; 2],
    ) -> Option<OwnScores> {
        let highest = ratings[1].min(predictor.constants.strong_elo);
        let scored = games.iter().par_map(|&(_, side, intrinsic)| {
            (intrinsic >= ratings[0])
                .then(|| ScoredSide::new(predictor, side, ModelRating(intrinsic.min(highest))))
        });
        let scored: Vec<_> = scored.collect::<Option<_>>()?;
        let mut kinds: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for ((side, ..), scored) in games.iter().zip(&scored) {
            kinds.entry(kind_of(&side.game)).or_default().push(scored);
        }
        let times = kinds.into_iter().filter_map(|(kind, sides)| Some((kind, TimeCorrelation::of(sides)?)));
        Some(OwnScores {
            time: times.max_by_key(|(_, found)| found.turns),
            games: scored.iter().map(GameSums::of).collect(),
        })
    }
}

impl AtOwnStrength {
    /// How others of that speed and pool use their time, if the fit knows.
    pub fn time_use_null(&self, fit: &Fit) -> Option<TimeUseNull> {
        let (kind, _) = self.time?;
        Some(fit.variances.time_use.iter().find(|own| (own.speed, own.pool) == kind)?.null)
    }

    pub fn time_use_z(&self, fit: &Fit) -> Option<f64> {
        Some(self.time_use_null(fit)?.z(self.time?.1))
    }
}

impl RatingLikelihood<'_> {
    /// Its games at their intrinsic rating, if the fit has the tests for that. `intrinsic` is that of them all. But play at
    /// two strengths would look like a person's mixed with an engine's, so each event that is long enough has its own.
    pub fn at_own_strength(&self, intrinsic: f64) -> Option<AtOwnStrength> {
        self.fit.variances.ratios?;
        let key =
            |side: &Side| (side.event_key(), kind_of(&side.game), side.game.era().map(|date| date.year()));
        let mut turns = HashMap::new();
        self.games.iter().for_each(|(side, _)| *turns.entry(key(side)).or_insert(0) += side.turns.len());
        let group_of = |side: &Side| Some(key(side)).filter(|key| turns[key] >= LEAST_TURNS_IN_EVENT);
        let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
        self.games
            .iter()
            .for_each(|(side, forecast)| groups.entry(group_of(side)).or_default().push(forecast));
        // Short events that are too little even together are taken at the rating of the whole.
        let rating = |group: &Vec<&SideForecast<'_>>| {
            let is_enough = group.iter().map(|side| side.turns.len()).sum::<usize>() >= LEAST_TURNS_IN_EVENT;
            if is_enough && groups.len() > 1 {
                likeliest_rating(self.fit.predictor(), group)
            } else {
                intrinsic
            }
        };
        let ratings: HashMap<_, _> = groups.iter().map(|(key, group)| (key, rating(group))).collect();
        let games = self.games.iter().map(|(side, forecast)| (*side, forecast, ratings[&group_of(side)]));
        let OwnScores { mut games, time } =
            OwnScores::new(self.fit.predictor(), &Vec::from_iter(games), self.fit.ratings)?;
        for (sums, (side, _)) in games.iter_mut().zip(&self.games) {
            sums.hold_to(Standard::rating_free(self.fit.rating_map.errors(kind_of(&side.game)).into()));
        }
        Some(AtOwnStrength { rating_free_z: finite(self.fit.overall().z(&games)), time })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::{Corpus, Turn};

    #[test]
    fn strength_beyond_any_persons_is_no_excuse() {
        let fit = &Fit::shipped("sf15.1-screen").unwrap();
        let sides = Corpus::read(&["games/sample.jsonl.zst"]).unwrap().sides(fit.rules());
        let honest = Vec::from_iter(sides.into_iter().filter(|side| side.rating() == Some(2200.0)));
        let flawless = Vec::from_iter(honest.iter().map(|side| {
            side.with_turns(side.turns.iter().map(|turn| Turn { played: 0, ..turn.clone() }).collect())
        }));
        let mut unbounded = fit.clone();
        unbounded.constants.strongest_elo = 1e6;
        // The z with all strength credited, and as it is given.
        let [[credited, given], [flawless_credited, flawless_given]] = [honest, flawless].map(|sides| {
            [&unbounded, fit].map(|fit| {
                let likelihood = RatingLikelihood::new(fit, &Vec::from_iter(&sides));
                likelihood
                    .at_own_strength(likelihood.rating().unwrap().rating)
                    .unwrap()
                    .rating_free_z
                    .unwrap()
            })
        });
        assert!((given - credited).abs() < 0.01, "{given}, {credited}");
        assert!(flawless_given > 1.0 + flawless_credited.max(2.5), "{flawless_given}, {flawless_credited}");
    }
}
