//! Ratings that say less of a player's strength than a settled one does. See "Unsure ratings" in `docs/players.md`.

use std::f64::consts::LN_10;
use std::fmt;

use foldhash::HashMap;

use super::{Color, Game, Period, RatingPool, RatingSource};

/// The deviation that Lichess gives a new account. It suits any number that only holds the place of a rating.
const PLACEHOLDER_SD: f64 = 500.0;
const NEW_ACCOUNT: u16 = 1500;
/// Lichess calls a rating provisional from this deviation up.
const LEAST_UNSETTLED_SD: f64 = 110.0;
/// For a provisional rating whose step is not known. The deviation falls below this within three games.
const PROVISIONAL_SD: f64 = 250.0;
/// In FIDE's list of February 2025, a standard rating differs from the rapid or blitz one by 75 to 78 points (root
/// mean square), and less is known of a player who has only the one.
const OTHER_SPEED_SD: f64 = 100.0;
/// A step is rounded, and the server expects a little otherwise than Elo's curve, so a smaller surprise misleads.
const LEAST_SURPRISE: f64 = 0.2;
/// An account's games are taken to be consecutive only within this many days.
const MOST_DAYS_APART: i32 = 7;
/// FIDE's floor since each day, the latest first. It fell in steps before 2012, so the last two are lower bounds.
const FLOORS: [([u16; 3], u16); 4] =
    [([2024, 3, 1], 1400), ([2012, 7, 1], LOWEST_FLOOR), ([2001, 1, 1], 1200), ([0, 0, 0], 1800)];
const LOWEST_FLOOR: u16 = 1000;

/// Why a rating is unsure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unsure {
    /// It is the number with which an account starts.
    NewAccount,
    /// It has a question mark.
    Provisional,
    /// It takes the steps of a rating with this deviation.
    Moving { sd: f64 },
    /// It is under FIDE's floor.
    Estimate,
    /// It is the standard rating, in a faster game.
    OtherSpeed,
}

impl Unsure {
    /// The further standard deviation of the player's strength around the rating, in rating points.
    pub fn sd(self) -> f64 {
        match self {
            Unsure::NewAccount | Unsure::Estimate => PLACEHOLDER_SD,
            Unsure::Provisional => PROVISIONAL_SD,
            Unsure::Moving { sd } => sd,
            Unsure::OtherSpeed => OTHER_SPEED_SD,
        }
    }
}

/// A clause about "it", the rating.
impl fmt::Display for Unsure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Unsure::NewAccount => "it is the number with which a new account starts",
            Unsure::Provisional => "it is provisional",
            Unsure::Moving { .. } => "it still moves a long way with each game",
            Unsure::Estimate => "it is below FIDE's lowest rating at the time, so it is an estimate",
            Unsure::OtherSpeed => "it is a standard rating, which stands in for one at this speed",
        })
    }
}

/// The deviation of a Glicko rating that moves by `step` after a result that is `surprise` points from what was
/// expected: a step is about deviation² · surprise · ln 10 / 400.
fn glicko_deviation(step: f64, surprise: f64) -> f64 {
    (step.abs() * 400.0 / (LN_10 * surprise.abs().max(LEAST_SURPRISE))).sqrt().min(PLACEHOLDER_SD)
}

impl Game {
    /// Why `rating`, which is used for this side, is unsure, if it is.
    pub(crate) fn unsure_rating(&self, color: Color, rating: u16) -> Option<Unsure> {
        match self.rating_source(color) {
            Some(RatingSource::Correction) => return None,
            Some(RatingSource::Standard { .. }) => return Some(Unsure::OtherSpeed),
            _ => {}
        }
        let is_board = self.occasion.pool == RatingPool::Fide;
        if is_board && rating < self.fide_floor() {
            return Some(Unsure::Estimate);
        }
        let moving = self.rating_deviation(color).filter(|&sd| !is_board && sd >= LEAST_UNSETTLED_SD);
        let is_marked = self.tag(color.pick("WhiteElo", "BlackElo")).is_some_and(|text| text.ends_with('?'));
        let unsure = moving.map(|sd| Unsure::Moving { sd }).or(is_marked.then_some(Unsure::Provisional))?;
        Some(if rating == NEW_ACCOUNT && !is_board { Unsure::NewAccount } else { unsure })
    }

    /// An event keeps the ratings with which it began.
    fn fide_floor(&self) -> u16 {
        let began = self.tag("EventDate").and_then(|date| Period::of_tag(date).0);
        let floor = |day| FLOORS.iter().find(|(since, _)| day >= *since).map(|(_, floor)| *floor);
        let days =
            [began, self.era()].into_iter().flatten().flat_map(|date| [date.first_day(), date.last_day()]);
        days.filter_map(floor).min().unwrap_or(LOWEST_FLOOR)
    }

    fn stated_step(&self, color: Color) -> Option<i16> {
        self.tag(color.pick("WhiteRatingDiff", "BlackRatingDiff"))?.parse().ok()
    }

    fn rating_deviation(&self, color: Color) -> Option<f64> {
        Some(match self.stated_step(color) {
            Some(step) => glicko_deviation(step.into(), self.points_above_expectation(color).unwrap_or(0.5)),
            // Some servers list the rating before a game and some after, so the step's own game is not known.
            None => glicko_deviation(self.rating_steps[color as usize]?.into(), 0.5),
        })
    }
}

/// Gives the online games that state no step of a rating the step between the account's games. One large step may
/// only mean that games are missing, so each game gets the smaller of the two steps that are nearest to it.
pub(crate) fn find_steps(games: &mut [&mut Game]) {
    let mut accounts: HashMap<_, Vec<_>> = HashMap::default();
    for (index, game) in games.iter().enumerate().filter(|(_, game)| game.occasion.pool != RatingPool::Fide) {
        let Some(date) = game.era().filter(|date| date.is_day()) else { continue };
        let is_lacking = |&color: &Color| game.stated_step(color).is_none() && game.name(color) != "?";
        for color in Color::BOTH.into_iter().filter(is_lacking) {
            let list = (game.occasion.pool, game.occasion.speed, game.is_chess960());
            let when = (date.first_day(), game.tag("UTCTime"), game.occasion.round);
            let seat = game.rating(color).map(|rating| (when, rating, date.days()[0], index, color));
            accounts.entry((game.name(color), list)).or_default().extend(seat);
        }
    }
    let mut found = Vec::new();
    for mut seats in accounts.into_values() {
        seats.sort_unstable();
        for run in seats.chunk_by(|one, next| next.2 - one.2 <= MOST_DAYS_APART).filter(|run| run.len() > 2) {
            let step = |from: usize| run[from].1.abs_diff(run[from + 1].1);
            for (place, &(.., index, color)) in run.iter().enumerate() {
                let middle = place.clamp(1, run.len() - 2);
                found.push((index, color, step(middle - 1).min(step(middle))));
            }
        }
    }
    for (index, color, step) in found {
        games[index].rating_steps[color as usize] = Some(step);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{Entry, PgnReader};

    fn game(tags: &[(&str, &str)]) -> Game {
        let tags = String::from_iter(tags.iter().map(|(name, value)| format!("[{name} \"{value}\"]\n")));
        let pgn = format!("[White \"wren\"]\n[BlackElo \"1800\"]\n{tags}1. e4 1-0\n");
        let Some(Ok(Entry::Game { game, .. })) = PgnReader::new(pgn.as_bytes()).next() else {
            panic!("{pgn}")
        };
        Game::clone(&game)
    }

    fn sd(game: &Game) -> Option<f64> {
        game.unsure_rating(Color::White, game.rating(Color::White)?).map(|unsure| unsure.sd().round())
    }

    #[test]
    fn an_online_rating_is_as_unsure_as_its_mark_or_its_step_says() {
        for (rating, step, expected) in [
            ("1500?", "?", Some(500.0)),
            ("1500", "+290", Some(500.0)),
            ("1500", "+10", None),
            ("1800?", "?", Some(250.0)),
            ("1800", "+115", Some(200.0)),
            ("1800", "+30", None),
            ("1000", "+40", None),
        ] {
            let tags =
                [("Site", "https://lichess.org/Zq0xTest"), ("WhiteElo", rating), ("WhiteRatingDiff", step)];
            assert_eq!(sd(&game(&tags)), expected, "{rating} {step}");
        }
    }

    #[test]
    fn a_rating_under_the_floor_of_its_time_is_an_estimate() {
        for (date, began, rating, is_estimate) in [
            ("2025.05.13", "?", "1299", true),
            ("2025.05.13", "?", "1400", false),
            ("2023.05.13", "?", "1299", false),
            ("2024.03.02", "2024.02.25", "1299", false),
            ("2024.??.??", "?", "1299", false),
            ("2010.05.13", "?", "1100", true),
            ("?", "?", "1100", false),
            ("?", "?", "900", true),
        ] {
            let game = game(&[("Site", "Oslo"), ("Date", date), ("EventDate", began), ("WhiteElo", rating)]);
            assert_eq!(sd(&game).is_some(), is_estimate, "{date} {rating}");
        }
    }

    #[test]
    fn steps_between_games_count_unless_one_stands_alone() {
        let unsure = |ratings: &[u16]| {
            let of_day = |(day, rating): (usize, &u16)| {
                let (date, rating) = (format!("2025.05.{}", 10 + day), rating.to_string());
                game(&[("Site", "Chess.com"), ("Date", &date), ("WhiteElo", &rating)])
            };
            let mut games = Vec::from_iter(ratings.iter().enumerate().map(of_day).rev());
            find_steps(&mut Vec::from_iter(&mut games));
            Vec::from_iter(games.iter().rev().map(|game| sd(game).is_some()))
        };
        assert_eq!(unsure(&[1200, 1370, 1490, 1420, 1440, 1450]), [true, true, true, false, false, false]);
        assert_eq!(unsure(&[1700, 1708, 1850, 1842]), [false; 4]);
    }
}
