//! A career: the rating through time, and its peak. See "A career" in `docs/ratings.md`.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::Serialize;
use statrs::distribution::Normal;
use statrs::statistics::Statistics;

use super::strength::Strength;
use crate::games::Period;
use crate::plural::count;
use crate::rating::RatingEstimate;
use crate::scoring::LEAST_TURNS;
use crate::stats::bootstrap::replicates;

/// A rolling rating takes this many of the nearest games.
const WINDOW: usize = 30;
/// The line is broken where so many years pass between two games. Games that have only their year are 1 apart.
const GAP: f64 = 1.25;
/// The years that the games must span.
const LEAST_SPAN: f64 = 0.5;
/// A stretch with fewer games is no peak.
const LEAST_PEAK_GAMES: usize = 10;
/// α: the noise with which a peak is picked again, as a multiple of each game's own error.
const ADDED_NOISE: f64 = 0.5;
const DRAWS: usize = 500;
/// The error of a corrected peak, as a multiple of that of a stretch that was fixed beforehand.
const PEAK_ERROR: f64 = 1.1;

/// The length of a peak. Parse `3 years` or `50 games`, or just `3y` or `50g`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stretch {
    /// So many years.
    Years(u16),
    /// So many games in a row, of those with moves that count.
    Games(u16),
}

impl Default for Stretch {
    fn default() -> Stretch {
        Stretch::Years(3)
    }
}

impl fmt::Display for Stretch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match *self {
            Stretch::Years(years) => count(years.into(), "year"),
            Stretch::Games(games) => count(games.into(), "game"),
        })
    }
}

impl FromStr for Stretch {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Stretch, &'static str> {
        let text = text.trim().to_lowercase();
        let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        match (number.parse(), unit.trim()) {
            (Ok(years @ 1..), "y" | "year" | "years") => Ok(Stretch::Years(years)),
            (Ok(games), "g" | "games") if usize::from(games) >= LEAST_PEAK_GAMES => Ok(Stretch::Games(games)),
            _ => Err(
                "give a peak's length in whole years or in 10 games or more, as in \"3 years\" or \"50 games\"",
            ),
        }
    }
}

/// A game with moves that count. A career's are in order of their `year`.
#[derive(Clone, Copy)]
pub(super) struct Dated {
    pub date: Period,
    pub strength: Strength,
}

impl Dated {
    /// The middle of its date, in years.
    pub fn year(&self) -> f64 {
        self.date.middle()
    }
}

/// The rating around one date.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Moment {
    /// The date, as a year with a fraction.
    pub year: f64,
    /// How many games it rests on.
    pub games: usize,
    /// Their rating.
    #[serde(flatten)]
    pub rating: RatingEstimate,
}

/// The best stretch of a career.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Peak {
    /// The date of its first game.
    pub from: String,
    /// The date of its last.
    pub to: String,
    /// The same two, as years with a fraction.
    pub years: [f64; 2],
    /// How many games it has.
    pub games: usize,
    /// The rating of those games, which is too high, since they were picked for it.
    pub as_played: f64,
    /// The rating, corrected for that.
    #[serde(flatten)]
    pub rating: RatingEstimate,
}

/// One player's rating through time.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Career {
    /// The rolling rating, in spells between which there are no games.
    pub spells: Vec<Vec<Moment>>,
    /// `None` unless several stretches of that length have enough games.
    pub peak: Option<Peak>,
    /// How many games are left out for want of a date.
    pub undated: usize,
}

fn total(games: &[Dated]) -> Strength {
    games.iter().map(|game| game.strength).sum()
}

/// For each date of one spell: its own games, and those nearest to it.
fn windows(spell: &[Dated]) -> impl Iterator<Item = (&[Dated], &[Dated])> {
    spell.chunk_by(|a, b| a.year() == b.year()).map(|own| {
        let mut distances = Vec::from_iter(spell.iter().map(|game| (game.year() - own[0].year()).abs()));
        let reach = *distances.select_nth_unstable_by(WINDOW.min(spell.len()) - 1, f64::total_cmp).1;
        let first = spell.partition_point(|game| own[0].year() - game.year() > reach);
        (own, &spell[first..spell.partition_point(|game| game.year() - own[0].year() <= reach)])
    })
}

fn spells(games: &[Dated]) -> impl Iterator<Item = &[Dated]> {
    games.chunk_by(|a, b| b.year() - a.year() < GAP)
}

/// Whether the games span enough time to be a career.
pub(super) fn is_career(games: &[Dated]) -> bool {
    games.first().zip(games.last()).is_some_and(|(first, last)| last.year() - first.year() >= LEAST_SPAN)
}

/// For each game, what the games around it say.
pub(super) fn surroundings(games: &[Dated]) -> impl Iterator<Item = Strength> {
    spells(games).flat_map(windows).flat_map(|(own, near)| std::iter::repeat_n(total(near), own.len()))
}

/// The runs of games from which a peak is picked. None lies within another, as one that is cut short by a gap would.
fn stretches(games: &[Dated], length: Stretch) -> Vec<Range<usize>> {
    let mut all: Vec<Range<usize>> = Vec::new();
    for (first, game) in games.iter().enumerate() {
        let end = match length {
            Stretch::Years(_) if first > 0 && games[first - 1].year() == game.year() => continue,
            Stretch::Years(years) => {
                games.partition_point(|own| own.year() - game.year() < f64::from(years) - 1e-6)
            }
            Stretch::Games(count) => first + usize::from(count),
        };
        let is_new = all.last().is_none_or(|last| last.end < end);
        all.extend((is_new && (first + LEAST_PEAK_GAMES..=games.len()).contains(&end)).then_some(first..end));
    }
    all
}

/// The highest of many stretches owes something to luck. So the pick is repeated with noise added to each game, and the
/// stretch that wins is rated with that noise taken off instead, in the proportion that makes the two independent.
fn peak(games: &[Dated], length: Stretch) -> Option<Peak> {
    let all = Some(stretches(games, length)).filter(|all| all.len() > 1)?;
    let running = |terms: &mut dyn Iterator<Item = f64>| {
        let sums = terms.scan(0.0, |sum, term| Some(*sum + term).inspect(|&next| *sum = next));
        Vec::from_iter([0.0].into_iter().chain(sums))
    };
    let information = running(&mut games.iter().map(|game| game.strength.information));
    let mean = |sums: &[f64], Range { start, end }: &Range<usize>| {
        (sums[*end] - sums[*start]) / (information[*end] - information[*start])
    };
    let played = running(&mut games.iter().map(|game| game.strength.scored_at + game.strength.score));
    let best = |noise: &[f64], weight: f64| {
        let height = |run: &Range<usize>| mean(&played, run) + weight * mean(noise, run);
        all.iter().max_by(|a, b| height(a).total_cmp(&height(b)))
    };
    let picked = &games[best(&played, 0.0)?.clone()];
    let corrected = replicates(DRAWS, 0, |random| {
        let drawn = |game: &Dated| {
            game.strength.variance.sqrt() * rand::RngExt::sample::<f64, _>(random, Normal::standard())
        };
        let noise = running(&mut games.iter().map(drawn));
        [1.0, -1.0].map(|sign| {
            best(&noise, sign * ADDED_NOISE)
                .map(|run| mean(&played, run) - sign * mean(&noise, run) / ADDED_NOISE)
        })
    });
    let (as_played, [first, last]) = (total(picked).rating(), [picked[0], picked[picked.len() - 1]]);
    Some(Peak {
        from: first.date.to_string(),
        to: last.date.to_string(),
        years: [first.year(), last.year()],
        games: picked.len(),
        as_played: as_played.rating,
        rating: RatingEstimate::new(
            corrected.into_iter().flatten().flatten().mean(),
            PEAK_ERROR * as_played.se,
        ),
    })
}

impl Career {
    pub(super) fn of(games: &[Dated], undated: usize, length: Stretch) -> Career {
        let moment = |(own, near): (&[Dated], &[Dated])| {
            let strength = Some(total(near)).filter(|strength| strength.turns >= LEAST_TURNS)?;
            Some(Moment { year: own[0].year(), games: near.len(), rating: strength.rating() })
        };
        let spells = spells(games).map(|spell| Vec::from_iter(windows(spell).filter_map(moment)));
        Career {
            spells: spells.filter(|spell| !spell.is_empty()).collect(),
            peak: peak(games, length),
            undated,
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    fn game(year: usize, month: usize, rating: f64) -> Dated {
        let date = format!("{year}-{month:02}").parse().unwrap();
        Dated { date, strength: Strength::of_game(rating, 330.0) }
    }

    #[test]
    fn the_line_is_broken_where_there_are_no_games() {
        let games = [(1950, 2000.0), (1951, 2200.0), (1960, 2600.0)];
        let games = Vec::from_iter(games.into_iter().flat_map(|(year, rating)| [game(year, 6, rating); 20]));
        let found = Career::of(&games, 0, Stretch::Years(2));
        let spell =
            |own: &Vec<Moment>| Vec::from_iter(own.iter().map(|at| (at.games, at.rating.rating.round())));
        assert_eq!(
            Vec::from_iter(found.spells.iter().map(spell)),
            [vec![(40, 2100.0); 2], vec![(20, 2600.0)]]
        );
        assert_eq!(found.peak.map(|peak| (peak.from, peak.games)), Some((games[59].date.to_string(), 20)));
        assert!(Career::of(&games, 0, Stretch::Games(61)).peak.is_none());
    }

    /// Careers of 20 years with 12 games a year. The truth is the player's strength in the stretch that is named.
    #[test]
    fn a_picked_peak_is_unbiased() {
        type Shape = fn(f64) -> f64;
        let shapes: [(&str, Shape); 3] = [
            ("level", |_| 2500.0),
            ("rising and falling", |year| 2700.0 - 3.0 * (year - 10.0).powi(2)),
            ("rising", |year| 2000.0 + 30.0 * year),
        ];
        for ((shape, strength), length) in shapes
            .into_iter()
            .flat_map(|own| [Stretch::Years(3), Stretch::Games(20)].map(|length| (own, length)))
        {
            let found = replicates(200, 1, |random| {
                let truth = |month: usize| strength(month as f64 / 12.0);
                let mut played = |month| truth(month) + 330.0 * random.sample::<f64, _>(Normal::standard());
                let games = Vec::from_iter(
                    (0..240).map(|month| game(1950 + month / 12, 1 + month % 12, played(month))),
                );
                let peak = peak(&games, length).unwrap();
                let first = games.partition_point(|game| game.year() < peak.years[0]);
                let truth = (first..first + peak.games).map(truth).mean();
                [peak.as_played - truth, peak.rating.rating - truth, f64::from(peak.rating.covers(truth))]
            });
            let [raw, bias, covered] = [0, 1, 2].map(|part| found.iter().map(|own| own[part]).mean());
            let margin = 1.96 * found.iter().map(|own| own[1]).std_dev() / 200f64.sqrt();
            println!(
                "{shape}, {length}: {raw:+.0} as played, {bias:+.0} ± {margin:.0} corrected, {covered} covered"
            );
            assert!(bias.abs() < 15.0 && bias.abs() < raw && (0.9..0.99).contains(&covered));
        }
    }
}
