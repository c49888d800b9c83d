//! The warnings that follow from comparing one player's games with those that the fit was made on.

use std::collections::BTreeMap;

use shakmaty::Chess;

use super::{Assumptions, Warning, split_event};
use crate::analysis::{Rules, Seat, Side};
use crate::fit::Fit;
use crate::fit::applicability::Mismatch;
use crate::games::pool::{RAISED_BELOW, RatingScale};
use crate::games::rating_source::MOST_RATING_DRIFT;
use crate::stats::summary::span;

/// A fit on fewer players is itself uncertain enough to warn of.
pub(crate) const LEAST_PLAYERS_IN_FIT: usize = 100;

/// A fit, and one player for whom it is to speak.
#[derive(Clone, Copy)]
pub(super) struct Vetting<'a> {
    pub fit: &'a Fit,
    pub assumptions: &'a Assumptions,
}

impl Vetting<'_> {
    fn mismatches(self, seats: &[Seat<'_>]) -> impl Iterator<Item = Mismatch> {
        seats.iter().flat_map(move |&seat| self.fit.mismatches(self.assumptions.case(seat)))
    }

    /// A missing rating, or one outside the fit. With either, the fit can expect nothing.
    pub fn of_rating(self, seats: &[Seat<'_>]) -> Option<Warning> {
        let unrated = self.mismatches(seats).filter(|mismatch| *mismatch == Mismatch::NoRating).count();
        let outside = self.mismatches(seats).find_map(|mismatch| match mismatch {
            Mismatch::Rating(rating, covered) => Some(Warning::RatingOutsideFit(rating, covered)),
            _ => None,
        });
        outside.or((unrated == seats.len()).then_some(Warning::NoRating))
    }

    /// Where the speed or the pool of the games that count is not the fit's, or their ratings disagree.
    pub fn of_speed_and_pool(self, seats: &[Seat<'_>]) -> Vec<Warning> {
        let (mut speeds, mut is_other_pool, mut is_rescaled) = (BTreeMap::new(), false, false);
        for mismatch in self.mismatches(seats) {
            match mismatch {
                Mismatch::Speed(speed) => *speeds.entry(speed).or_insert(0) += 1,
                Mismatch::Pool => is_other_pool = true,
                Mismatch::Rescaled => is_rescaled = true,
                Mismatch::NoRating | Mismatch::Rating(..) => {}
            }
        }
        let has_offset = self.assumptions.offset.is_some();
        let of_speed = |(speed, games)| match has_offset && games == seats.len() {
            true => Warning::OffsetPace(speed, self.fit.speed),
            // One offset cannot serve games of several speeds.
            false => Warning::OtherPace(games, speed, self.fit.speed),
        };
        let of_pool = match is_other_pool {
            true => (!has_offset).then_some(Warning::OtherPool),
            false => is_rescaled.then_some(Warning::RatingsRescaled),
        };
        speeds.into_iter().map(of_speed).chain(self.of_drift(seats)).chain(of_pool).collect()
    }

    /// Listed ratings that are too far apart within one event to be all true.
    fn of_drift(self, seats: &[Seat<'_>]) -> Option<Warning> {
        // Online ratings change with every game, under one event's name.
        if self.assumptions.rating.is_some() || self.fit.scale == RatingScale::Online {
            return None;
        }
        let mut events: BTreeMap<_, Vec<f64>> = BTreeMap::new();
        for &seat @ Seat { game, rating, .. } in seats {
            let pool = self.fit.mapped_pool(self.assumptions.case(seat));
            if pool.is_none() || RatingScale::of(game) != RatingScale::Online {
                let event = (game.event(), game.era().map(|date| date.year()), pool);
                events.entry(event).or_default().extend(rating.map(|rating| rating.0));
            }
        }
        let mut spans = events.into_values().filter_map(span);
        spans.find(|[low, high]| high - low > MOST_RATING_DRIFT.into()).map(Warning::RatingsDiffer)
    }

    /// Every way in which the games that count differ from those that the error bars were measured on.
    pub fn of_games(self, rules: &Rules, sides: &[&Side]) -> Vec<Warning> {
        let seats: Vec<Seat<'_>> = counted(sides).map(Side::seat).collect();
        let mut found = self.of_speed_and_pool(&seats);
        found.extend(self.of_moves(rules, sides));
        found.extend(self.of_dates_and_age(sides, &seats));
        found
    }

    /// Those of [`Vetting::of_games`] that have nothing to do with a rating, and so qualify the rating-free z too.
    pub fn of_moves(self, rules: &Rules, sides: &[&Side]) -> impl Iterator<Item = Warning> + use<> {
        let fit = self.fit;
        let set_up = counted(sides).filter(|side| side.game.start != Chess::default()).count();
        let learnt = counted(sides).filter(|side| fit.board_has_seen(&side.game)).count();
        let players = fit.provenance.players;
        let found = [
            (set_up > 0).then_some(Warning::OtherStart(set_up)),
            (*rules != fit.rules).then_some(Warning::OtherRules),
            (players < LEAST_PLAYERS_IN_FIT).then_some(Warning::SmallFit(players)),
            counted(sides).any(|side| fit.provenance.was_made_on(side)).then_some(Warning::Seen),
            (learnt > 0).then_some(Warning::SeenGames(learnt)),
        ];
        found.into_iter().flatten()
    }

    /// Where the rating's source, the games' dates or the player's age leave in doubt what the rating stands for.
    fn of_dates_and_age(self, sides: &[&Side], seats: &[Seat<'_>]) -> impl Iterator<Item = Warning> + use<> {
        let assumptions = self.assumptions;
        let nominal = || seats.iter().filter_map(|&seat| Some((seat.game, assumptions.case(seat).nominal?)));
        let undated = nominal()
            .filter(|(game, rating)| {
                rating.0 < RAISED_BELOW && game.era().is_none() && RatingScale::of(game) == RatingScale::Board
            })
            .count();
        let is_born = sides.iter().any(|side| side.game.birth_year(side.color).is_some());
        let has_age = sides.iter().any(|side| side.game.age(side.color).is_some());
        let odd = seats
            .iter()
            .filter(|_| assumptions.rating.is_none())
            .find_map(|seat| seat.odd_rating().zip(seat.rating));
        let found = [
            odd.map(|(odd, used)| Warning::OddRating(odd, used.0 as u16)),
            assumptions.standard_rating.map(Warning::StandardRating),
            assumptions.junior.map(|age| Warning::Junior(age, assumptions.junior_lag())),
            (assumptions.rating.is_none() && is_born && !has_age).then_some(Warning::NoAge),
            split_event::warning(seats),
            (undated > 0).then_some(Warning::Undated(undated)),
        ];
        found.into_iter().flatten()
    }
}

/// The sides that have a turn that counts.
fn counted<'a>(sides: &[&'a Side]) -> impl Iterator<Item = &'a Side> {
    sides.iter().copied().filter(|side| !side.turns.is_empty())
}
