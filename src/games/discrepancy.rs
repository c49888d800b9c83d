//! Where the games, the lists and the corrections do not fit together. Only the user can settle that.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::problem::{Kind, Problem, Remedy, Subject, Who};

/// What a list or a correction can say of a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Fact {
    Rating,
    Born,
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Fact::Rating => "rating",
            Fact::Born => "year of birth",
        })
    }
}

/// A list has another value for a player than the one in use.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Disagreement {
    pub player: Who,
    pub fact: Fact,
    pub used: u16,
    /// The list that the value in use came from. `None` for the games.
    pub used_list: Option<String>,
    pub listed: u16,
    pub list: String,
    /// Whether the list's heading leaves open whose ratings they are.
    pub may_be_national: bool,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(crate) enum Discrepancy {
    Disagreement(Disagreement),
    /// A game lists a rating far from those of the player's other games.
    OddRating {
        player: Who,
        game: String,
        odd: u16,
        used: u16,
    },
    /// A row of a list matches nobody, but its name is like that of a player whom the list lacks.
    NearMiss {
        player: Who,
        list: String,
        listed_as: String,
        rating: Option<u16>,
        born: Option<u16>,
    },
    /// A tournament report has another pairing for a game's round.
    Pairing {
        players: [Who; 2],
        game: String,
        id: Option<String>,
        list: String,
        paired: String,
        is_reversed: bool,
    },
    /// A list, a part of one or a correction has no effect. The user can only mend or remove it.
    Unused(Problem),
}

impl Discrepancy {
    /// A list, or its row for the players with these `names`, is not used. The message says why, and what to do.
    pub fn of_list(message: String, names: &[&str]) -> Discrepancy {
        let players = names.iter().map(|&name| Who { name: name.to_owned(), fide_id: None });
        let subject = if names.is_empty() { Subject::Everyone } else { Subject::Players(players.collect()) };
        Discrepancy::Unused(Problem::new(Kind::ListUnused, message).about(subject))
    }

    /// The players of the games in whom it was found.
    pub fn players(&self) -> &[Who] {
        match self {
            Discrepancy::Disagreement(Disagreement { player, .. })
            | Discrepancy::OddRating { player, .. }
            | Discrepancy::NearMiss { player, .. } => std::slice::from_ref(player),
            Discrepancy::Pairing { players, .. } => players,
            Discrepancy::Unused(_) => &[],
        }
    }

    pub fn problem(&self) -> Problem {
        let (kind, message, remedy) = match self {
            Discrepancy::Disagreement(found) => {
                let Disagreement { player: Who { name, .. }, fact, used, listed, list, .. } = found;
                let source =
                    found.used_list.as_ref().map_or("the games".to_owned(), |own| format!("the list {own}"));
                let national = if found.may_be_national { ", which may be a national rating" } else { "" };
                let message = format!(
                    "The {fact} of {name} is {used} in {source}, but the list {list} has {listed}{national}. \
                     {used} is used until that is settled"
                );
                (Kind::ListDisagrees, message, Some(Remedy::ChooseSource))
            }
            Discrepancy::OddRating { player: Who { name, .. }, game, odd, used } => {
                let message = format!(
                    "The game {game} lists the rating {odd} for {name}, far from the {used} of their other games, which is used in its place"
                );
                (Kind::OddListing, message, Some(Remedy::SetRating))
            }
            Discrepancy::NearMiss { player: Who { name, .. }, list, listed_as, .. } => {
                let message = format!(
                    "The games have {name}, and the list {list} has {listed_as}, whose row is not used"
                );
                (Kind::OtherNameInList, message, Some(Remedy::SettleNames))
            }
            Discrepancy::Pairing { game, list, paired, is_reversed, .. } => {
                let doubt = if *is_reversed { "The names may be exchanged" } else { "A name may be wrong" };
                let message = format!(
                    "The list {list} has the pairing {paired} where the games have {game}. {doubt}, and the moves then \
                     count for the wrong player"
                );
                (Kind::OtherPairing, message, is_reversed.then_some(Remedy::ExchangeNames))
            }
            Discrepancy::Unused(problem) => return problem.clone(),
        };
        Problem::new(kind, message).with(remedy).about(Subject::Players(self.players().to_vec()))
    }
}

/// Refuses a year of birth that no player of a game in the year `played` can have.
pub(crate) fn check_birth(year: u16, played: Option<u16>) -> Result<(), String> {
    // Philidor, the first player whose games survive in any number, was born in 1726.
    const YEARS: std::ops::RangeInclusive<u16> = 1720..=2100;
    const AGES: std::ops::RangeInclusive<u16> = 3..=110;
    match played {
        Some(played) if !played.checked_sub(year).is_some_and(|age| AGES.contains(&age)) => {
            Err(format!("nobody who played in {played} was born in {year}"))
        }
        None if !YEARS.contains(&year) => Err(format!("no player was born in {year}")),
        _ => Ok(()),
    }
}
