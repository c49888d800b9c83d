//! The intrinsic rating of one group, and what else is said of it.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use statrs::statistics::Statistics;

use super::{Facet, estimates::Estimates, play::Play};
use crate::analysis::{Side, Spread};
use crate::cancel::Cancelled;
use crate::fit::applicability::{Case, Mismatch};
use crate::fit::{Fit, Observations, reference::ReferenceSet};
use crate::games::GameKind;
use crate::problem::{self, Kind, Problem, Remedy};
use crate::rating::RatingEstimate;
use crate::scoring::LEAST_TURNS;
use crate::stats::finite;

/// A group of turns that share one value of each facet, with its intrinsic rating.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RatedGroup {
    /// The facets' values in one line.
    pub label: String,
    pub(crate) group: IndexMap<Facet, String>,
    /// The player, if all the play is one player's.
    pub player: Option<String>,
    /// The number of players.
    pub players: usize,
    /// The number of games.
    pub games: usize,
    /// The number of counted turns.
    pub turns: usize,
    /// The intrinsic rating.
    pub rating: Option<f64>,
    /// Its standard error.
    pub se: Option<f64>,
    /// Its 95% interval.
    pub interval: Option<[f64; 2]>,
    /// For a part of one player's play: the rating, drawn towards their own as far as its few moves call for.
    pub pooled: Option<RatingEstimate>,
    /// The rating by the total error alone, in which style has less of a part.
    pub by_error: Option<RatingEstimate>,
    /// The estimate by Regan's method.
    pub regan: Option<ReganRating>,
    /// The mean listed rating, weighted by turns.
    pub listed: Option<f64>,
    /// The same, on the scale of the intrinsic ratings. It differs for games before March 2024.
    pub listed_on_scale: Option<f64>,
    /// How far the rated games were played above that.
    pub above_listed: Option<RatingEstimate>,
    /// The rating that a stronger engine's moves would get in these positions.
    pub ceiling: Option<f64>,
    /// The share of moves that were the engine's.
    pub match_rate: Option<f64>,
    /// The mean loss of a move, in centipawns.
    pub average_loss: Option<f64>,
    /// How many of the games are of each unusual kind.
    pub flagged: BTreeMap<GameKind, usize>,
    /// What limits the rating. JSON has their codes.
    #[serde(serialize_with = "problem::by_code")]
    pub notes: Vec<Problem>,
    /// The place of its first side in the input.
    #[serde(skip)]
    first_side: (usize, bool),
    /// The day of its earliest dated game.
    #[serde(skip)]
    pub(crate) first_day: Option<[u16; 3]>,
}

/// An intrinsic rating by Regan's method.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReganRating {
    /// The estimate.
    pub rating: f64,
    /// Its 95% interval.
    pub interval: Option<[f64; 2]>,
}

/// Sorts groups by the first facet, then the second. Dates and fixed values are in their natural order, and others in
/// order of first occurrence.
pub(super) fn sort(groups: &mut [RatedGroup], facets: &[Facet]) {
    groups.sort_by_key(|rated| rated.first_side);
    let order = |facet: &Facet| {
        let mut values: IndexSet<String> = facet.values().iter().map(|&value| value.to_owned()).collect();
        values.extend(groups.iter().map(|rated| rated.group[facet].clone()));
        if facet.is_time() {
            values.sort();
        }
        values
    };
    let orders: Vec<IndexSet<String>> = facets.iter().map(order).collect();
    groups.sort_by_cached_key(|rated| {
        rated.group.values().zip(&orders).map(|(value, order)| order.get_index_of(value)).collect::<Vec<_>>()
    });
}

/// What is kept of a side between passes.
struct Outline {
    /// It has no turns.
    side: Side,
    /// Each turn's values at the last depth, and the index of the move played.
    choices: Vec<(Spread, usize)>,
}

impl Outline {
    fn of(side: &Side) -> Outline {
        let choices = side.turns.iter().map(|turn| (turn.spread().last_depth(), turn.played));
        Outline { side: side.with_turns(Vec::new()), choices: choices.collect() }
    }
}

impl RatedGroup {
    pub(super) fn of(
        fit: &Fit,
        group: IndexMap<Facet, String>,
        play: &Play<'_>,
    ) -> Result<RatedGroup, Cancelled> {
        let outlines = play.each(|side, _| Outline::of(side))?;
        let sides = Vec::from_iter(outlines.iter().map(|outline| &outline.side));
        let counted = Vec::from_iter(outlines.iter().filter(|outline| !outline.choices.is_empty()));
        let turns = || counted.iter().flat_map(|own| own.choices.iter().map(|choice| (&own.side, choice)));
        let listed = || turns().filter_map(|(side, _)| side.rating());
        let Estimates { direct, by_error, above_listed, ceiling } = match turns().count() {
            ..LEAST_TURNS => Estimates::default(),
            _ => Estimates::of(fit, play, listed().count() >= LEAST_TURNS)?,
        };
        let players: IndexSet<_> = sides.iter().map(|side| (side.player_index, side.label())).collect();
        let games: IndexMap<usize, &Side> = sides.iter().map(|&side| (side.game_index, side)).collect();
        let mut flagged = BTreeMap::new();
        for kind in games.values().flat_map(|side| GameKind::of(&side.game)) {
            *flagged.entry(kind).or_default() += 1;
        }
        let regan =
            direct.and(fit.reference.as_ref()).and_then(|reference| ReganRating::of(reference, &counted));
        let has = |is_it: fn(&Side, Mismatch) -> bool| {
            counted.iter().any(|Outline { side, .. }| {
                fit.differences(Case::new(side.seat(), None)).any(|found| is_it(side, found))
            })
        };
        // The pool matters only where there is a listed rating to compare with.
        let is_other_pool = has(|side, found| side.rating.is_some() && found == Mismatch::Pool);
        let mut notes = Vec::new();
        let outside =
            format!("outside {} to {}, the range that the fit was made on.", fit.ratings[0], fit.ratings[1]);
        if direct.is_none() {
            notes.push(Problem::new(Kind::FewTurns, "too few moves count for a rating."));
        }
        if direct.is_some_and(|elo| !fit.covers(elo.rating)) {
            notes.push(Problem::new(Kind::Extrapolated, format!("the rating is {outside}")));
        }
        if regan.as_ref().is_some_and(|regan| !fit.covers(regan.rating)) {
            notes.push(Problem::new(Kind::ReganExtrapolated, format!("Regan's estimate is {outside}")));
        }
        if is_other_pool {
            let message = "online and over-the-board ratings are on different scales, and these games are not of the fit's \
                           kind, so the play is not compared with their listed ratings.";
            notes.push(Problem::new(Kind::OtherPool, message));
        } else if has(|_, found| found == Mismatch::Rescaled) {
            let message = "in March 2024 FIDE raised ratings under 2000, and these games are on the other side of that change \
                           from the fit's. That shows in \"above it\", and is no change in play.";
            notes.push(Problem::new(Kind::RatingsRescaled, message));
        }
        if direct.zip(ceiling).is_some_and(|(elo, ceiling)| elo.interval[1] >= ceiling) {
            let message = "the interval reaches the rating that a stronger engine's moves would get here. The judge cannot \
                           tell such play from better play.";
            notes.push(Problem::new(Kind::NearJudge, message).with(Remedy::DeeperPlan));
        }
        if has(|_, found| matches!(found, Mismatch::Speed(_))) {
            let message = "some games have another or an unclear time control. No allowance is made for that, so \
                           faster play shows as a lower rating.";
            notes.push(Problem::new(Kind::RatedAtOtherSpeed, message));
        }

        Ok(RatedGroup {
            label: group.values().map(String::as_str).collect::<Vec<_>>().join(" / "),
            group,
            player: players.first().filter(|_| players.len() == 1).map(|(_, name)| name.clone()),
            players: players.len(),
            games: games.len(),
            turns: turns().count(),
            rating: direct.map(|elo| elo.rating),
            se: direct.map(|elo| elo.se),
            interval: direct.map(|elo| elo.interval),
            pooled: None,
            by_error,
            regan,
            listed: finite(listed().mean()),
            listed_on_scale: finite(turns().filter_map(|(side, _)| fit.listed_on_scale(side)).mean())
                .filter(|_| !is_other_pool),
            above_listed: above_listed.filter(|_| !is_other_pool),
            ceiling,
            match_rate: finite(turns().map(|(_, (_, played))| f64::from(*played == 0)).mean()),
            average_loss: finite(turns().map(|(_, (spread, played))| spread.loss(*played)).mean()),
            flagged,
            notes,
            first_side: sides[0].place(),
            first_day: sides.iter().filter_map(|side| Some(side.game.era()?.first_day())).min(),
        })
    }

    pub(crate) fn estimate(&self) -> Option<RatingEstimate> {
        Some(RatingEstimate::new(self.rating?, self.se?))
    }
}

impl ReganRating {
    fn of(reference: &ReferenceSet, sides: &[&Outline]) -> Option<ReganRating> {
        let choices = sides.iter().flat_map(|own| {
            own.choices.iter().map(|(spread, played)| (own.side.game_index, spread, *played))
        });
        let found = reference.rating_of(&Observations::new(&reference.model, choices)?)?;
        Some(ReganRating { rating: found.rating, interval: Some(found.interval) })
    }
}
