//! Choosing games by event, date, round and speed.

use std::{ops::RangeInclusive, str::FromStr};

use super::{Color, Game, Period, SelectionError, Speed, name};

/// A set of rounds, written `3`, `1-5` or `1,3,7-9`. Round `3.12` (board 12) is in round 3.
#[derive(Clone, Debug)]
pub struct Rounds(Vec<RangeInclusive<u32>>);

impl Rounds {
    /// Whether the game is of one of them, if it has a round.
    pub(crate) fn has(&self, game: &Game) -> Option<bool> {
        game.occasion.round.map(|round| self.0.iter().any(|range| range.contains(&round)))
    }
}

impl FromStr for Rounds {
    type Err = SelectionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            Some(first.trim().parse().ok()?..=last.trim().parse().ok()?).filter(|range| !range.is_empty())
        };
        let ranges: Option<_> = text.split(',').map(range).collect();
        ranges.map(Rounds).ok_or_else(|| SelectionError::Rounds(text.to_owned()))
    }
}

/// Which games, and whose side of them, to use. The default selects everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Only this player's side: a name or a FIDE id.
    pub player: Option<String>,
    /// Only sides that faced this player.
    pub opponent: Option<String>,
    /// Only this colour's side.
    pub color: Option<Color>,
    /// Only these events. Each is a whole name or, if no event has that name, a part of one.
    pub events: Vec<String>,
    /// Only games known to be played in or after this period.
    pub from: Option<Period>,
    /// Only games known to be played in or before this period.
    pub to: Option<Period>,
    /// Only these rounds.
    pub rounds: Option<Rounds>,
    /// Only play at these speeds, as the clocks and tags show them or as they are stated.
    pub speeds: Vec<Speed>,
    /// Whether a z also counts the tiebreaks that were played at another speed than their event.
    pub with_tiebreaks: bool,
    pub(crate) in_full: InFull,
}

/// Whose sides are selected even where an analysis file leaves them out. Those of a selection's `player` always are.
#[derive(Clone, Debug, Default)]
pub(crate) enum InFull {
    #[default]
    Nobody,
    Player(String),
    Everyone,
}

impl Selection {
    /// Whether each game passes the event, date, round and speed filters; `None` where its tags do not say.
    pub(crate) fn admits(&self, games: &[&Game]) -> Vec<Option<bool>> {
        let mut in_event = vec![self.events.is_empty(); games.len()];
        if !self.events.is_empty() {
            // A broadcast's sections can differ in their `Event` tags alone.
            let names = |game: &&Game| [game.event(), game.tag("Event").unwrap_or("?")].map(name::key);
            let names: Vec<[String; 2]> = games.iter().map(names).collect();
            for key in self.events.iter().map(|event| name::key(event)) {
                let whole = (0..2).find(|&kind| names.iter().any(|names| names[kind] == key));
                for (names, in_event) in names.iter().zip(&mut in_event) {
                    *in_event |= whole.map_or_else(
                        || names.iter().any(|name| name.contains(&key)),
                        |kind| names[kind] == key,
                    );
                }
            }
        }
        let verdict = |(game, in_event): (&&Game, bool)| {
            let answers = [
                Some(in_event),
                self.in_period(game),
                self.in_round(game),
                Some(Color::BOTH.into_iter().any(|color| self.admits_speed(game, color))),
            ];
            if answers.contains(&Some(false)) {
                Some(false)
            } else {
                answers.iter().all(Option::is_some).then_some(true)
            }
        };
        games.iter().zip(in_event).map(verdict).collect()
    }

    /// Whether one side passes the filter by speed. A side that went berserk played faster than its opponent.
    pub(crate) fn admits_speed(&self, game: &Game, color: Color) -> bool {
        self.speeds.is_empty() || self.speeds.contains(&game.speed_of(color))
    }

    fn in_period(&self, game: &Game) -> Option<bool> {
        if self.from.is_none() && self.to.is_none() {
            return Some(true);
        }
        let date = game.date()?;
        let (first, last) =
            (self.from.map_or([0; 3], Period::first_day), self.to.map_or([u16::MAX; 3], Period::last_day));
        if date.last_day() < first || last < date.first_day() {
            return Some(false);
        }
        (first <= date.first_day() && date.last_day() <= last).then_some(true)
    }

    fn in_round(&self, game: &Game) -> Option<bool> {
        self.rounds.as_ref().map_or(Some(true), |rounds| rounds.has(game))
    }
}
