//! How FIDE's ratings have drifted, so that the same number means another strength at another date.

use serde::{Deserialize, Serialize};

use super::{Game, RatingPool};
use crate::rating::{ListedRating, ModelRating};

/// In March 2024 FIDE added 0.4 · (2000 − R) to ratings under 2000, which had been sinking for years.
pub(crate) const RAISED_BELOW: f64 = 2000.0;
const RAISED_SHARE: f64 = 0.4;
const RAISED_ON: [u16; 3] = [2024, 3, 1];
/// The end of 2013, after which FIDE's ratings are taken to have sunk.
const SCALE_OF: [u16; 3] = [2013, 12, 31];

/// The scale of ratings that a fit holds for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RatingScale {
    /// Over the board, before March 2024 or undated.
    #[default]
    Board,
    BoardSince2024,
    Online,
}

impl RatingScale {
    pub fn of(game: &Game) -> RatingScale {
        if game.occasion.pool != RatingPool::Fide {
            RatingScale::Online
        } else if game.era().is_some_and(|date| date.last_day() >= RAISED_ON) {
            RatingScale::BoardSince2024
        } else {
            RatingScale::Board
        }
    }
}

/// For a dated game over the board before March 2024: how far its date is on the way there from the end
/// of 2013, from 0 to 1.
pub(crate) fn share_of_decade(game: &Game) -> Option<f64> {
    months_since_2013(game).map(|months| months / months_in_decade())
}

fn month([year, month, _]: [u16; 3]) -> f64 {
    12.0 * f64::from(year) + f64::from(month)
}

fn months_in_decade() -> f64 {
    month(RAISED_ON) - month(SCALE_OF)
}

fn months_since_2013(game: &Game) -> Option<f64> {
    let date = game.era().filter(|_| RatingScale::of(game) == RatingScale::Board)?;
    Some((month(date.first_day()).midpoint(month(date.last_day())) - month(SCALE_OF)).max(0.0))
}

/// How many points lower a rating of this game's date is than a rating of 2013 for the same play.
/// The gap that FIDE closed is assumed to have opened at a steady rate. See "The rating scale" in `docs/method.md`.
pub(crate) fn deflation(game: &Game, ListedRating(rating): ListedRating) -> f64 {
    let share = RAISED_SHARE * months_since_2013(game).unwrap_or_default() / months_in_decade();
    share * (RAISED_BELOW - rating).max(0.0)
}

/// Brings a rating of this game's date to the scale of 2013. A rating map starts from this.
pub(crate) fn model_rating(game: &Game, rating: ListedRating) -> ModelRating {
    rating.at_face_value() + deflation(game, rating)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{Entry, PgnReader};

    fn lost(date: &str, site: &str, rating: f64) -> f64 {
        let pgn = format!("[Date \"{date}\"]\n[Site \"{site}\"]\n1. e4 *\n");
        let Some(Ok(Entry::Game { game, .. })) = PgnReader::new(pgn.as_bytes()).next() else {
            panic!("{pgn}")
        };
        deflation(&game, ListedRating(rating)).round()
    }

    #[test]
    fn deflation_grows_from_2014_to_what_fide_gave_back() {
        let dates = ["1999.05.01", "2013.12.31", "2019.01.20", "2019.??.??", "2024.02.29", "2024.03.01", "?"];
        assert_eq!(dates.map(|date| lost(date, "Oslo", 1500.0)), [0.0, 0.0, 99.0, 108.0, 198.0, 0.0, 0.0]);
    }

    #[test]
    fn deflation_spares_high_and_online_ratings() {
        let cases = [("Oslo", 1900.0), ("Oslo", 2000.0), ("Oslo", 2600.0), ("https://lichess.org/a", 1500.0)];
        assert_eq!(cases.map(|(site, rating)| lost("2019.01.20", site, rating)), [20.0, 0.0, 0.0, 0.0]);
    }
}
