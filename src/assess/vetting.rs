//! The warnings on one player's result that are known before any move is scored.
//!
//! [`of_any_player`] always runs. The methods of [`Vetting`] compare the games with those that the fit was made on:
//! `of_games` runs if the fit holds for the engine and the rating, and `of_moves` also if only the rating is at fault.

use std::collections::BTreeMap;

use shakmaty::Chess;

use super::{AssumedRating, Assumptions, split_event};
use crate::analysis::{Exclusions, Judge, Rules, Seat, Side};
use crate::fit::Fit;
use crate::fit::applicability::Mismatch;
use crate::games::rating_scale::{RAISED_BELOW, RatingScale};
use crate::games::rating_source::MOST_RATING_DRIFT;
use crate::games::{Speed, SpeedAndPool, Unsure};
use crate::problem::{Kind, Problem, Remedy, Subject};
use crate::rating::ListedRating;
use crate::scoring::LEAST_TURNS;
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
    pub fn of_rating(self, seats: &[Seat<'_>]) -> Option<Problem> {
        let unrated = self.mismatches(seats).filter(|mismatch| *mismatch == Mismatch::NoRating).count();
        let outside = self.mismatches(seats).find_map(|mismatch| match mismatch {
            Mismatch::Rating(rating, covered) => Some((rating, covered)),
            _ => None,
        });
        let (kind, why) = match outside {
            Some((rating, [low, high])) => (
                Kind::RatingOutsideFit,
                format!("The rating {rating:.0} is outside the fit, which covers {low:.0} to {high:.0}"),
            ),
            None if unrated < seats.len() => return None,
            None => (
                Kind::NoRating,
                "The games list no rating for this player, and what to expect depends on it".to_owned(),
            ),
        };
        Some(Problem::new(kind, why + ", so there is no expected count and no z.").with(Remedy::SetRating))
    }

    /// Where the speed or the pool of the games that count is not the fit's, or their ratings disagree.
    pub fn of_speed_and_pool(self, seats: &[Seat<'_>]) -> Vec<Problem> {
        let (fit, is_stated) = (self.fit, self.assumptions.offset.is_some());
        let cases = || seats.iter().map(|&seat| self.assumptions.case(seat));
        let bullet = cases()
            .filter(|&case| fit.mismatches(case).any(|found| found == Mismatch::Speed(Speed::Bullet)))
            .count();
        let of_bullet = (bullet > 0 && !is_stated).then(|| {
            let message = format!("{bullet} of the games seem to be bullet. The fit knows no play that is so fast, so there is no z.");
            Problem::new(Kind::OtherSpeed, message).with(Remedy::KeepSpeed(fit.speed))
        });
        let mut unmeasured = BTreeMap::new();
        for case in cases().filter(|&case| of_bullet.is_none() && fit.mapped_pool(case).is_none()) {
            if fit.rating_map.index_of((case.speed, case.game.occasion.pool)).is_none() || !is_stated {
                *unmeasured.entry((case.speed, case.game.occasion.pool)).or_insert(0) += 1;
            }
        }
        let of_pool = |((speed, pool), games): (SpeedAndPool, usize)| {
            let (kind, remedy) = match speed {
                Speed::Unclear => ("of an unclear speed".to_owned(), Remedy::SetSpeed),
                _ => (format!("{speed}, with {pool} ratings"), Remedy::SetPool),
            };
            let message = format!(
                "{games} of the games are {kind}, and the fit has not measured what such a rating is worth. The other \
                 players' moves say that, and the fewer they are, the wider the error bars."
            );
            Problem::new(Kind::OtherPool, message).with(remedy)
        };
        let rescaled = self.mismatches(seats).any(|found| found == Mismatch::Rescaled).then(|| {
            let message = "In March 2024 FIDE raised ratings under 2000 by 0.4 times their distance from 2000, and these games are on \
                           the other side of that change from the fit's. The change is taken to have restored the scale of 2013, but \
                           the error bars have not been checked across it.";
            Problem::new(Kind::RatingsRescaled, message).with(Remedy::CalibrateOnField)
        });
        of_bullet
            .into_iter()
            .chain(self.of_drift(seats))
            .chain(unmeasured.into_iter().map(of_pool))
            .chain(rescaled)
            .collect()
    }

    /// Listed ratings that are too far apart within one event to be all true.
    fn of_drift(self, seats: &[Seat<'_>]) -> Option<Problem> {
        // Online ratings change with every game, under one event's name.
        if self.assumptions.rating != AssumedRating::Listed {
            return None;
        }
        let mut events: BTreeMap<_, Vec<f64>> = BTreeMap::new();
        for Seat { game, rating, .. } in seats {
            if RatingScale::of(game) != RatingScale::Online {
                let event = (game.event(), game.era().map(|date| date.year()), game.occasion.speed);
                events.entry(event).or_default().extend(rating.map(|rating| rating.0));
            }
        }
        let mut spans = events.into_values().filter_map(span);
        let [low, high] = spans.find(|[low, high]| high - low > MOST_RATING_DRIFT.into())?;
        let message = format!(
            "Within one event the games list ratings from {low:.0} to {high:.0} for this player. Too few of them agree, so there is no z."
        );
        Some(Problem::new(Kind::RatingsDiffer, message).with(Remedy::SetRating))
    }

    /// The warning that the fit is for another engine or plan.
    pub fn of_judge(self, judge: &Judge) -> Option<Problem> {
        let other = self.fit.check_judge(judge).err()?;
        let message = format!(
            "The moves were valued by {}, but the fit holds only for {}. Each engine and plan gives other values, \
             so there is no expected count and no z.",
            other.used, other.fitted
        );
        Some(Problem::new(Kind::NoFit, message).with(other.remedy))
    }

    /// Every way in which the games that count differ from those that the error bars were measured on.
    pub fn of_games(self, rules: &Rules, sides: &[&Side]) -> Vec<Problem> {
        let seats: Vec<Seat<'_>> = counted(sides).map(Side::seat).collect();
        let mut found = self.of_speed_and_pool(&seats);
        found.extend(self.of_moves(rules, sides));
        found.extend(self.of_dates_and_age(sides, &seats));
        found
    }

    /// Those of [`Vetting::of_games`] that have nothing to do with a rating, and so qualify the rating-free z too.
    pub fn of_moves(self, rules: &Rules, sides: &[&Side]) -> Vec<Problem> {
        let fit = self.fit;
        let set_up = counted(sides).filter(|side| side.game.start != Chess::default()).count();
        let learnt = counted(sides).filter(|side| fit.board_has_seen(&side.game)).count();
        let players = fit.provenance.players;
        let mut found = Vec::new();
        if set_up > 0 {
            let message = format!(
                "{set_up} of the games did not start from the usual position. The error bars were measured on standard chess only."
            );
            found.push(Problem::new(Kind::OtherStart, message));
        }
        if *rules != fit.rules {
            let message = "Other turns count here than in the games that the fit was made on. Its error bars were not measured for \
                           this selection, and a selection made after seeing the games makes any z look larger than it is.";
            found.push(Problem::new(Kind::OtherRules, message));
        }
        if players < LEAST_PLAYERS_IN_FIT {
            let message = format!(
                "The fit rests on only {players} players, so its expectations and error bars are themselves uncertain. \
                 Calibrate on {LEAST_PLAYERS_IN_FIT} or more before you rely on a z."
            );
            found.push(Problem::new(Kind::SmallFit, message));
        }
        if counted(sides).any(|side| fit.provenance.was_made_on(side)) {
            let message = "The fit was made on this player's games in this event. It expects those very moves, so z is some tenths too low.";
            found.push(Problem::new(Kind::Seen, message).with(Remedy::CalibrateOnField));
        }
        found.extend(seen_games(learnt));
        found
    }

    /// Where the rating's source, the games' dates or the player's age leave in doubt what the rating stands for.
    fn of_dates_and_age(self, sides: &[&Side], seats: &[Seat<'_>]) -> Vec<Problem> {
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
            .filter(|_| assumptions.rating == AssumedRating::Listed)
            .find_map(|seat| seat.odd_rating().zip(seat.rating));
        let mut found = Vec::new();
        if let Some((odd, used)) = odd.map(|(odd, used)| (odd, used.0 as u16)) {
            let message = format!(
                "A game lists the rating {odd} for this player, far from the {used} of their other games, which is used in its place."
            );
            found.push(Problem::new(Kind::OddRating, message).with(Remedy::SetRating));
        }
        let unsure = seats.iter().filter_map(|seat| seat.unsure_rating().zip(seat.rating));
        let least_sure = unsure
            .filter(|_| assumptions.rating == AssumedRating::Listed)
            .max_by(|a, b| a.0.sd().total_cmp(&b.0.sd()));
        if let Some((why, ListedRating(rating))) = least_sure {
            let message = format!(
                "The rating {rating:.0} is unsure, since {why}. The error bars allow for its being wrong by some {:.0} points.",
                why.sd()
            );
            let kind = if why == Unsure::OtherSpeed { Kind::StandardRating } else { Kind::UnsureRating };
            found.push(Problem::new(kind, message).with(Remedy::SetRating));
        }
        if let Some(age) = assumptions.junior {
            let message = format!(
                "The player was about {age}. A junior's rating often lags, so they are taken to be up to {:.0} points stronger than \
                 rated. That is an allowance and no measurement.",
                assumptions.junior_lag()
            );
            found.push(Problem::new(Kind::Junior, message).with(Remedy::SetRating));
        }
        if assumptions.rating == AssumedRating::Listed && is_born && !has_age {
            let message = "A year of birth is given, but no game has a date from that year on, so the player's age is not allowed \
                           for. Mend the year or the Date tags.";
            found.push(Problem::new(Kind::NoAge, message).with(Remedy::SetRating));
        }
        found.extend(split_event::warning(seats));
        if undated > 0 {
            let message = format!(
                "{undated} of the games have no date. FIDE ratings under 2000 were too low from 2014 to March 2024, so z is too high \
                 if they were played then."
            );
            found.push(Problem::new(Kind::Undated, message).with(Remedy::SetDate));
        }
        found
    }
}

/// The warnings that need no fit. `all` has each of the player's selected sides. So many `turns` count in them, and so
/// many games are left out as `unrated`.
pub(super) fn of_any_player(all: &[Side], turns: usize, unrated: usize) -> impl Iterator<Item = Problem> {
    [unrated_games(unrated), few_turns(turns), unanalysed_games(all)].into_iter().flatten()
}

pub(super) fn uncalibrated() -> Problem {
    let message = "Sigma and c were stated, not calibrated on real players. The ranges and each test's z treat turns as \
                   independent, which overstates the evidence, so there is no overall z.";
    Problem::new(Kind::Uncalibrated, message).with(Remedy::DropParameters)
}

fn unrated_games(games: usize) -> Option<Problem> {
    let message = format!(
        "{games} of the games are left out, since their event lists no rating for this player, and one from another event \
         may be out of date."
    );
    (games > 0).then(|| Problem::new(Kind::UnratedGames, message).with(Remedy::SetRating))
}

pub(super) fn few_turns(turns: usize) -> Option<Problem> {
    let message = format!(
        "Too few moves count: {turns}, where a z needs at least {LEAST_TURNS}. Add more of the player's games."
    );
    (turns < LEAST_TURNS).then(|| Problem::new(Kind::FewTurns, message))
}

fn unanalysed_games(all: &[Side]) -> Option<Problem> {
    let problem = unanalysed(Exclusions::total(all).unanalysed)?;
    Some(
        match all
            .iter()
            .filter(|&side| side.turns.is_empty() && Exclusions::total([side]).unanalysed > 0)
            .count()
        {
            0 => problem,
            games => problem.after(format!(
                "Not analysed: {games} of the player's {}. ",
                crate::plural::count(all.len(), "game")
            )),
        },
    )
}

pub(crate) fn unanalysed(turns: usize) -> Option<Problem> {
    let message = format!("The engine's values are missing for {turns} of the turns, which are left out.");
    (turns > 0).then(|| Problem::new(Kind::Unanalysed, message).with(Remedy::Analyse))
}

pub(crate) fn seen_games(games: usize) -> Option<Problem> {
    let message = format!(
        "The fit's board network learnt from {games} of these games, and so expects their moves slightly more than it \
         would have. The error bars were measured on games that it had not seen."
    );
    (games > 0).then(|| Problem::new(Kind::SeenGames, message))
}

/// The warning for sides that have no player's name, where results are by player.
pub(crate) fn unnamed(sides: &[Side]) -> Option<Problem> {
    let games =
        Vec::from_iter(sides.iter().filter(|side| side.player_index.is_none()).map(|side| side.game_index));
    let message = format!("In {} of the games a player has no name, and is left out.", games.len());
    (!games.is_empty()).then(|| Problem::new(Kind::LeftOut, message).about(Subject::Games(games)))
}

/// The sides that have a turn that counts.
fn counted<'a>(sides: &[&'a Side]) -> impl Iterator<Item = &'a Side> {
    sides.iter().copied().filter(|side| !side.turns.is_empty())
}
