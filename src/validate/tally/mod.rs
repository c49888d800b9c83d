//! A validation that only ever grows: each game's sums, without names, under one finished fit. They give every z
//! again without an engine or the games. See "Tables of sums" in `docs/formats.md`.

mod file;
pub(crate) mod summary;

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::prediction::PredictionScore;
use crate::analysis::sample::band;
use crate::analysis::{Side, SideIndex, sort_as_played};
use crate::assess::context::LEAST_TURNS_IN_GAME;
use crate::fit::applicability::Case;
use crate::fit::intrinsic::RatingLikelihood;
use crate::fit::rating_map::kind_of;
use crate::fit::{Fit, rated_players};
use crate::games::{RatingPool, Speed};
use crate::parallel::Parallel;
use crate::scoring::LEAST_TURNS;
use crate::scoring::side::ScoredSide;
use crate::scoring::statistic::GameTerm;
use crate::scoring::sums::{GameSums, total_turns};

/// The steps to which ratings and their doubts are rounded, so that a row cannot be looked up in a crosstable.
const RATING_STEP: f64 = 50.0;
const DOUBT_STEP: f64 = 0.05;

/// The sums of one fit.
pub(crate) struct Tally {
    /// The fit's name when the table was written, and its id, which alone tells which fit it is.
    pub fit_name: String,
    pub fit_id: String,
    pub rows: Vec<Row>,
}

/// One player's side of one game.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Row {
    /// The sample that it was added with.
    sample: String,
    /// A running number for the player-event.
    member: usize,
    /// A running number for the event. Online, each player-event has its own.
    event: usize,
    speed: Speed,
    pool: RatingPool,
    /// The band of the listed rating, from 0.
    band: usize,
    /// The rating that the model was given.
    rating: f64,
    /// The factor on τ, for the pool and the age.
    doubt: f64,
    turns: usize,
    /// The game's terms in the overall z.
    excess: f64,
    variance: f64,
    third_moment: f64,
    per_100_points: f64,
    /// The overall z of this game alone, and of the player-event up to this game.
    z_alone: Option<f64>,
    z_so_far: Option<f64>,
    /// The points scored beyond what the ratings predict.
    points: Option<f64>,
    /// Of the whole player-event, in its first row: the intrinsic rating less the listed one, on the fit's scale, and
    /// the two z that need no rating.
    intrinsic_error: Option<f64>,
    rating_free_z: Option<f64>,
    time_use_z: Option<f64>,
    /// Another fit, and on the turns that it counts: their number, and how much more log-loss this fit has and
    /// how many more first choices that were played.
    baseline: Option<String>,
    paired_turns: Option<usize>,
    log_loss_change: Option<f64>,
    top1_change: Option<f64>,
}

/// How a fit and a baseline predict the same turns of each side.
pub(crate) struct Paired {
    baseline: String,
    changes: HashMap<SideIndex, (usize, f64, f64)>,
}

/// Why a player-event is not added.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum PassedOver {
    Present,
    Seen,
    Uncovered,
}

/// Why these sides cannot judge the fit, if they cannot. How they were played has no part in it.
fn why_not(fit: &Fit, sides: &[&Side]) -> Option<PassedOver> {
    let is_seen = |side: &&Side| fit.provenance.has_seen(side) || fit.board_has_seen(&side.game);
    let is_uncovered = |side: &&Side| fit.obstacles(Case::new(side.seat(), None)).next().is_some();
    let seen = sides.iter().any(is_seen).then_some(PassedOver::Seen);
    seen.or(sides.iter().any(is_uncovered).then_some(PassedOver::Uncovered))
}

impl Row {
    /// A game is known again by its figures, so the table needs no key that would lead back to its player. The sums
    /// alone are too few to tell ten thousand games apart. A few turns could give the same figures by chance, and a
    /// game in which no move is evidence has sums of 0, like every other such game.
    fn mark(&self) -> Option<[u64; 6]> {
        let figures = [
            self.turns as f64,
            self.rating,
            self.excess,
            self.variance,
            self.third_moment,
            self.per_100_points,
        ];
        (self.turns >= 10 && self.variance > 0.0).then(|| figures.map(f64::to_bits))
    }
}

fn rounded(value: f64, decimals: i32) -> f64 {
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}

fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..8].to_owned()
}

fn predicted(fit: &Fit, side: &Side) -> Option<PredictionScore> {
    let rating = fit.standard_of(side)?.rating;
    Some(PredictionScore::of(
        &[side],
        side.turns.iter().map(|turn| (turn, fit.predictor().predict(&turn.situation, rating))),
    ))
}

impl Paired {
    /// Each fit comes with its sides, which must be the same ones with the same turns.
    pub fn new((fit, sides): (&Fit, &[Side]), (baseline, base_sides): (&Fit, &[Side])) -> Paired {
        let change = |(side, base_side): (&Side, &Side)| {
            let (own, base) = (predicted(fit, side)?, predicted(baseline, base_side)?);
            let change = (own.turns, own.log_loss - base.log_loss, own.top1 as f64 - base.top1 as f64);
            (why_not(baseline, &[side]).is_none()).then_some(((side.game_index, side.color), change))
        };
        Paired {
            baseline: baseline.name.clone(),
            changes: sides.iter().zip(base_sides).par_map(change).flatten().collect(),
        }
    }
}

impl Tally {
    pub fn new(fit: &Fit) -> Tally {
        Tally { fit_name: fit.name.escape_debug().to_string(), fit_id: fit.id.clone(), rows: Vec::new() }
    }

    pub fn members(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunk_by(|a, b| a.member == b.member)
    }

    /// Adds each player-event among `sides` that is new to the table and can judge the fit. Returns why each of
    /// the others is not added.
    pub fn add(
        &mut self,
        fit: &Fit,
        sample: &str,
        sides: &[Side],
        paired: Option<&Paired>,
    ) -> Vec<PassedOver> {
        let mut members: IndexMap<_, Vec<&Side>> = IndexMap::new();
        for side in rated_players(sides).concat() {
            let is_online = side.game.occasion.pool != RatingPool::Fide;
            let event = (side.event_key(), side.player_index.filter(|_| is_online));
            members.entry((event, side.player_index, kind_of(&side.game))).or_default().push(side);
        }
        let mut passed = Vec::new();
        members.retain(|_, sides| why_not(fit, sides).map(|why| passed.push(why)).is_none());
        let scored = |((event, ..), mut sides): ((_, _, _), Vec<&Side>)| {
            (event, rows(fit, sample, &mut sides, paired))
        };
        let mut members: Vec<_> = members.into_iter().par_map(scored).collect();
        // The input's order must not show in the table.
        members.sort_by_cached_key(|(_, rows)| {
            digest(&format!("{:?}", Vec::from_iter(rows.iter().map(Row::mark))))
        });

        // An event keeps its number if one of its players is in the table already.
        let present: HashMap<_, _> =
            self.rows.iter().filter_map(|row| Some((row.mark()?, row.event))).collect();
        let mut events = HashMap::new();
        members.retain(|(event, rows)| {
            let Some(&number) = rows.iter().find_map(|row| present.get(&row.mark()?)) else { return true };
            events.insert(event.clone(), number);
            passed.push(PassedOver::Present);
            false
        });
        let mut last_event = self.rows.iter().map(|row| row.event).max().unwrap_or_default();
        for ((event, rows), member) in members.into_iter().zip(self.members().count() + 1..) {
            let event = *events.entry(event).or_insert(last_event + 1);
            last_event = last_event.max(event);
            self.rows.extend(rows.into_iter().map(|row| Row { member, event, ..row }));
        }
        passed
    }
}

/// The rows of one player-event, for which `fit` holds, in the order of play.
fn rows(fit: &Fit, sample: &str, sides: &mut [&Side], paired: Option<&Paired>) -> Vec<Row> {
    sort_as_played(sides, |&side| side);
    let (likelihood, overall) = (RatingLikelihood::new(fit, sides), fit.overall());
    let sums = likelihood.games.iter().map(|(side, forecast)| {
        let standard = fit.standard_of(side).expect("the fit holds for every side");
        GameSums::of(&ScoredSide::new(fit.predictor(), forecast, standard))
    });
    let sums = Vec::from_iter(sums);
    let z = |games: &[GameSums], least: usize| {
        (total_turns(games) >= least).then(|| rounded(overall.z(games), 2))
    };
    let row = |(index, (side, term)): (usize, (&&Side, GameTerm<'_>))| {
        let change = paired.and_then(|paired| paired.changes.get(&(side.game_index, side.color)));
        Row {
            sample: sample.to_owned(),
            member: 0,
            event: 0,
            speed: side.speed(),
            pool: side.game.occasion.pool,
            band: sides[0].rating().map_or(0, band),
            rating: (term.rating.0 / RATING_STEP).round() * RATING_STEP,
            doubt: rounded((term.adjustment.doubt / DOUBT_STEP).round() * DOUBT_STEP, 2),
            turns: side.turns.len(),
            excess: rounded(term.excess, 3),
            variance: rounded(term.variance, 3),
            third_moment: rounded(term.third_moment, 3),
            per_100_points: rounded(100.0 * term.per_point, 3),
            z_alone: z(&sums[index..=index], LEAST_TURNS_IN_GAME),
            z_so_far: z(&sums[..=index], LEAST_TURNS),
            points: side.game.points_above_expectation(side.color).map(|points| rounded(points, 1)),
            intrinsic_error: None,
            rating_free_z: None,
            time_use_z: None,
            baseline: change.and(paired).map(|paired| paired.baseline.clone()),
            paired_turns: change.map(|change| change.0),
            log_loss_change: change.map(|change| rounded(change.1, 2)),
            top1_change: change.map(|change| change.2),
        }
    };
    let mut rows = Vec::from_iter(sides.iter().zip(overall.terms(&sums)).enumerate().map(row));
    if let Some(intrinsic) = likelihood.rating() {
        rows[0].intrinsic_error = Some((intrinsic.rating - fit.mean_listed_rating(sides)).round());
        if let Some(own) = likelihood.at_own_strength(intrinsic.rating) {
            [rows[0].rating_free_z, rows[0].time_use_z] =
                [own.rating_free_z, own.time_use_z(fit)].map(|z| Some(rounded(z?, 2)));
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Corpus;

    #[test]
    fn a_player_is_not_taken_for_another_whose_game_has_the_same_sums() {
        let fit = Fit::shipped("sf15.1-screen").unwrap();
        let mut sides = Corpus::read(&["games/sample.jsonl.zst"]).unwrap().sides(fit.rules());
        sides.retain(|side| side.player == "Simulated 2200");
        let passed_over = |rows: Vec<Row>| {
            let mut table = Tally { rows, ..Tally::new(&fit) };
            (table.add(&fit, "new", &sides, None).len(), table.rows)
        };
        let (_, own) = passed_over(Vec::new());
        let changed = |change: fn(&Row) -> Row| passed_over(own.iter().map(change).collect()).0;
        assert_eq!(changed(Row::clone), 1);
        assert_eq!(changed(|row| Row { turns: row.turns + 1, ..row.clone() }), 0);
        assert_eq!(changed(|row| Row { rating: row.rating + RATING_STEP, ..row.clone() }), 0);

        let longest = own.iter().max_by_key(|row| row.turns).unwrap();
        let without_evidence =
            Row { excess: 0.0, variance: 0.0, third_moment: 0.0, per_100_points: 0.0, ..longest.clone() };
        assert!(longest.mark().is_some() && without_evidence.mark().is_none());
    }
}
