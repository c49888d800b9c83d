//! A validation that only ever grows: each game's sums, without names, under one finished fit. They give every z
//! again without an engine or the games. See "Tables of sums" in `docs/formats.md`.

mod file;
mod row;
pub(crate) mod summary;

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use self::row::{Row, rounded};
use super::prediction::PredictionScore;
use crate::analysis::sample::band;
use crate::analysis::{Side, SideIndex, sort_as_played};
use crate::assess::context::LEAST_TURNS_IN_GAME;
use crate::fit::applicability::Case;
use crate::fit::intrinsic::RatingLikelihood;
use crate::fit::{Fit, rated_players};
use crate::games::RatingPool;
use crate::parallel::Parallel;
use crate::scoring::LEAST_TURNS;
use crate::scoring::side::ScoredSide;
use crate::scoring::sums::{GameSums, total_turns};

/// The sums of one fit.
pub(crate) struct Tally {
    /// The fit's name when the table was written, and its id, which alone tells which fit it is.
    pub fit_name: String,
    pub fit_id: String,
    /// Whether it is of version 1, whose rows give z only as they record it.
    pub is_closed: bool,
    pub rows: Vec<Row>,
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
        Tally {
            fit_name: fit.name.escape_debug().to_string(),
            fit_id: fit.id.clone(),
            is_closed: false,
            rows: Vec::new(),
        }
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
            let event = format!("{} {:?}", side.field_key(), side.player_index.filter(|_| is_online));
            members.entry((event, side.player_index)).or_default().push(side);
        }
        let mut passed = Vec::new();
        members.retain(|_, sides| why_not(fit, sides).map(|why| passed.push(why)).is_none());
        members.values_mut().for_each(|sides| sort_as_played(sides, |&side| side));
        let scored = members.iter().par_map(|((event, _), sides)| rows(fit, (sample, event), sides, paired));
        let (mut rows, mut sums): (Vec<_>, Vec<_>) = scored.unzip();
        fit.settle_fields(&mut sums);
        rows.iter_mut().zip(&sums).for_each(|(rows, sums)| record_z(fit, rows, sums));
        let mut members = Vec::from_iter(members.into_keys().zip(rows));
        // The input's order must not show in the table.
        members.sort_by_cached_key(|(_, rows)| {
            digest(&format!("{:?}", Vec::from_iter(rows.iter().map(Row::mark))))
        });

        // An event keeps its number if one of its players is in the table already.
        let present: HashMap<_, _> =
            self.rows.iter().filter_map(|row| Some((row.mark()?, row.event))).collect();
        let mut events = HashMap::new();
        members.retain(|((event, _), rows)| {
            let Some(&number) = rows.iter().find_map(|row| present.get(&row.mark()?)) else { return true };
            events.insert(event.clone(), number);
            passed.push(PassedOver::Present);
            false
        });
        let mut last_event = self.rows.iter().map(|row| row.event).max().unwrap_or_default();
        let (last_player, mut players) =
            (self.rows.iter().filter_map(|row| row.player).max(), IndexSet::new());
        for (((event, player), rows), member) in members.into_iter().zip(self.members().count() + 1..) {
            let event = *events.entry(event).or_insert(last_event + 1);
            last_event = last_event.max(event);
            let player = Some(last_player.unwrap_or_default() + 1 + players.insert_full(player).0);
            self.rows.extend(rows.into_iter().map(|row| Row { member, player, event, ..row }));
        }
        passed
    }
}

/// Records the z of each game alone, and up to each game.
fn record_z(fit: &Fit, rows: &mut [Row], sums: &[GameSums]) {
    let z = |games: &[GameSums], least: usize| {
        (total_turns(games) >= least).then(|| rounded(fit.overall().z(games), 2))
    };
    for (index, row) in rows.iter_mut().enumerate() {
        (row.z_alone, row.z_so_far) =
            (z(&sums[index..=index], LEAST_TURNS_IN_GAME), z(&sums[..=index], LEAST_TURNS));
    }
}

/// The rows of one player-event, for which `fit` holds, and their sums. The `sides` are in the order of play.
fn rows(
    fit: &Fit,
    (sample, event): (&str, &str),
    sides: &[&Side],
    paired: Option<&Paired>,
) -> (Vec<Row>, Vec<GameSums>) {
    let likelihood = RatingLikelihood::new(fit, sides);
    let sums = likelihood.games.iter().map(|(side, forecast)| {
        let standard = fit.standard_of(side).expect("the fit holds for every side");
        GameSums {
            event: event.to_owned(),
            ..GameSums::of(&ScoredSide::new(fit.predictor(), forecast, standard))
        }
    });
    let sums = Vec::from_iter(sums);
    let row = |(side, sums): (&&Side, &GameSums)| {
        let change = paired.and_then(|paired| paired.changes.get(&(side.game_index, side.color)));
        Row {
            sample: sample.to_owned(),
            band: sides[0].rating().map_or(0, band),
            points: side.game.points_above_expectation(side.color).map(|points| rounded(points, 1)),
            baseline: change.and(paired).map(|paired| paired.baseline.clone()),
            paired_turns: change.map(|change| change.0),
            log_loss_change: change.map(|change| rounded(change.1, 2)),
            top1_change: change.map(|change| change.2),
            ..Row::of((side.speed(), side.game.occasion.pool), sums)
        }
    };
    let mut rows = Vec::from_iter(sides.iter().zip(&sums).map(row));
    if let Some(intrinsic) = likelihood.rating() {
        rows[0].intrinsic_error = Some((intrinsic.rating - fit.mean_listed_rating(sides)).round());
        if let Some(own) = likelihood.at_own_strength(intrinsic.rating) {
            [rows[0].rating_free_z, rows[0].time_use_z] =
                [own.rating_free_z, own.time_use_z(fit)].map(|z| Some(rounded(z?, 2)));
        }
    }
    (rows, sums)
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
        assert_eq!(changed(|row| Row { rating: row.rating + row::RATING_STEP, ..row.clone() }), 0);
    }
}
