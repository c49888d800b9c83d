//! Where a game's rating came from, and which of a player's ratings are out of line.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Color, Game};

/// A rating seldom moves further than this within one event, even a league's season.
pub(crate) const MOST_RATING_DRIFT: u16 = 120;

/// No rating list goes lower.
pub(crate) const LEAST_RATING: u16 = 100;

/// Where a rating came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(tag = "source", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RatingSource {
    /// The game lists it.
    Games,
    /// A start list or a rating list has it.
    List {
        /// The list's name.
        list: String,
    },
    /// The player has no rating at the game's speed, and their standard rating stands in.
    Standard {
        /// The name of the list that has it.
        list: String,
    },
    /// It was set by hand.
    Correction,
    /// The game lists none, or an odd one, and the player's other games of the event list this one.
    OtherGames,
    /// It was stated for this assessment.
    Stated,
    /// The player has none, and this is the median of the field.
    Field,
}

impl RatingSource {
    /// Whether the rating only stands in for one at the game's speed.
    pub(crate) fn is_of_other_speed(&self) -> bool {
        matches!(self, RatingSource::Standard { .. })
    }
}

impl fmt::Display for RatingSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            RatingSource::Games => f.write_str("from the games"),
            RatingSource::List { list } => write!(f, "from the list {list}"),
            RatingSource::Standard { list } => {
                write!(f, "the standard rating from the list {list}, standing in")
            }
            RatingSource::Correction => f.write_str("set by hand"),
            RatingSource::OtherGames => f.write_str("from the player's other games of the event"),
            RatingSource::Stated => f.write_str("as stated"),
            RatingSource::Field => f.write_str("the median of the field, standing in"),
        }
    }
}

impl Game {
    /// Where this side's rating came from, if it has one.
    pub(crate) fn rating_source(&self, color: Color) -> Option<RatingSource> {
        let rating = self.rating(color)?;
        let noted = || {
            let mut words = self.tag(color.pick("WhiteEloSource", "BlackEloSource"))?.splitn(3, ' ');
            // The tag repeats the rating, since another listing of the game may have replaced that.
            words.next()?.parse::<u16>().ok().filter(|&noted| noted == rating)?;
            match (words.next()?, words.next().map(str::to_owned)) {
                ("correction", None) => Some(RatingSource::Correction),
                ("list", Some(list)) => Some(RatingSource::List { list }),
                ("standard", Some(list)) => Some(RatingSource::Standard { list }),
                _ => None,
            }
        };
        Some(noted().unwrap_or(RatingSource::Games))
    }

    /// This side's rating, unless it only stands in for one at the game's speed.
    pub(crate) fn firm_rating(&self, color: Color) -> Option<u16> {
        self.rating(color)
            .filter(|_| !self.rating_source(color).is_some_and(|source| source.is_of_other_speed()))
    }

    pub(crate) fn set_rating(&mut self, color: Color, rating: u16, source: &RatingSource) {
        let noted = match source {
            RatingSource::Correction => Some(format!("{rating} correction")),
            RatingSource::List { list } => Some(format!("{rating} list {list}")),
            RatingSource::Standard { list } => Some(format!("{rating} standard {list}")),
            _ => None,
        };
        self.set_side_tag(color, "Elo", Some(rating));
        self.set_side_tag(color, "EloSource", noted);
    }
}

/// The range of a player's ratings within one event, without the odd ones: a single one, or up to a third, that
/// lie far from the rest. Between two that are far apart the higher is taken, which gives the lower z.
/// `None` if there are no ratings, or too few of them agree.
pub(crate) fn usual_range(mut ratings: Vec<u16>) -> Option<RangeInclusive<u16>> {
    ratings.retain(|&rating| rating >= LEAST_RATING);
    ratings.sort_unstable();
    let near = |first: usize| {
        &ratings[first..ratings.partition_point(|&rating| rating <= ratings[first] + MOST_RATING_DRIFT)]
    };
    let usual = (0..ratings.len()).map(near).max_by_key(|near| near.len())?;
    (ratings.len() - usual.len() <= (ratings.len() / 3).max(1)).then(|| usual[0]..=usual[usual.len() - 1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_odd_ratings_are_outside_the_usual_range_but_a_divided_set_has_none() {
        for (ratings, usual) in [
            (&[2448, 1448, 2448, 2450][..], Some(2448..=2450)),
            (&[2448, 1448], Some(2448..=2448)),
            (&[1990, 2000, 2005, 2900], Some(1990..=2005)),
            (&[1500, 2000, 2000, 2000, 2000, 2500], Some(2000..=2000)),
            (&[1900, 2020], Some(1900..=2020)),
            (&[1500, 1500, 2000, 2000], None),
            (&[19, 19, 19, 1941], Some(1941..=1941)),
            (&[], None),
        ] {
            assert_eq!(usual_range(ratings.to_vec()), usual, "{ratings:?}");
        }
    }
}
