//! Who plays in a set of games, and finding one of them by name or FIDE id.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use indexmap::IndexMap;

use super::{Color, Game, name};

const MOST_CANDIDATES: usize = 20;

/// One person, under every spelling that shares their FIDE id.
#[derive(Clone, Debug)]
pub struct Player {
    spellings: Vec<String>,
    fide_id: Option<u64>,
    seats: Vec<(usize, Color)>,
    ratings: Vec<u16>,
}

impl Player {
    /// The name as it is first spelled.
    pub fn name(&self) -> &str {
        &self.spellings[0]
    }

    /// The FIDE id, if any game gives one.
    pub fn fide_id(&self) -> Option<u64> {
        self.fide_id
    }

    /// The median of the ratings listed in the player's games.
    pub fn rating(&self) -> Option<u16> {
        self.ratings.get(self.ratings.len() / 2).copied()
    }

    /// The index of each of the player's games, with the side that they had.
    pub fn seats(&self) -> &[(usize, Color)] {
        &self.seats
    }

    fn is_called(&self, test: impl Fn(&str) -> bool) -> bool {
        self.spellings.iter().any(|spelling| test(spelling))
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (", self.name())?;
        if let Some(id) = self.fide_id {
            write!(f, "FIDE id {id}, ")?;
        }
        if let Some(rating) = self.rating() {
            write!(f, "rated {rating}, ")?;
        }
        write!(f, "{} game{})", self.seats.len(), if self.seats.len() == 1 { "" } else { "s" })
    }
}

/// Why a name picks out no single player.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlayerError {
    /// Nobody has that name or id. Holds the query and the nearest names.
    #[error("no player \"{0}\" in these games. The nearest names are:{list}", list = listing(.1))]
    Unknown(String, Vec<String>),
    /// Several people have that name. Holds the query and the candidates.
    #[error("\"{0}\" could be several players. Give the full name or the FIDE id of one:{list}", list = listing(.1))]
    Ambiguous(String, Vec<String>),
}

fn listing(candidates: &[String]) -> String {
    let mut text: String =
        candidates.iter().take(MOST_CANDIDATES).map(|name| format!("\n  {name}")).collect();
    if candidates.len() > MOST_CANDIDATES {
        text += &format!("\n  and {} more", candidates.len() - MOST_CANDIDATES);
    }
    text
}

/// The named players of a set of games, in order of first appearance.
#[derive(Clone, Debug)]
pub struct Players(Vec<Player>);

impl Players {
    /// Groups the games by player. A name without an id joins the one id that bears it elsewhere.
    pub fn of<'a>(games: impl IntoIterator<Item = &'a Game>) -> Players {
        let seats: Vec<_> = games
            .into_iter()
            .enumerate()
            .flat_map(|(index, game)| {
                Color::BOTH.map(|color| (index, color, game, name::key(game.name(color))))
            })
            .filter(|(_, color, game, _)| game.name(*color) != "?" || game.fide_id(*color).is_some())
            .collect();
        let mut ids: HashMap<&str, BTreeSet<u64>> = HashMap::new();
        for (_, color, game, key) in &seats {
            ids.entry(key).or_default().extend(game.fide_id(*color));
        }
        let mut players: IndexMap<(Option<u64>, &str), Player> = IndexMap::new();
        for &(index, color, game, ref key) in &seats {
            let borne = &ids[key.as_str()];
            let fide_id = game.fide_id(color).or(borne.first().copied().filter(|_| borne.len() == 1));
            let identity = (fide_id, if fide_id.is_some() { "" } else { key.as_str() });
            let player = players.entry(identity).or_insert_with(|| Player {
                spellings: Vec::new(),
                fide_id,
                seats: Vec::new(),
                ratings: Vec::new(),
            });
            if !player.is_called(|spelling| spelling == game.name(color)) {
                player.spellings.push(game.name(color).to_owned());
            }
            player.seats.push((index, color));
            player.ratings.extend(game.rating(color));
        }
        players.values_mut().for_each(|player| player.ratings.sort_unstable());
        Players(players.into_values().collect())
    }

    /// Every player.
    pub fn all(&self) -> &[Player] {
        &self.0
    }

    /// Finds a player by FIDE id, by full name, or by whole words of the name in any order.
    ///
    /// # Errors
    /// If nobody matches, or several people match equally well.
    pub fn find(&self, query: &str) -> Result<&Player, PlayerError> {
        let id: Option<u64> = query.trim().parse().ok();
        let (key, words) = (name::key(query), name::words(query));
        let has_words = |spelling: &str, whole: bool| {
            let theirs = name::words(spelling);
            !words.is_empty()
                && words.iter().all(|word| theirs.contains(word))
                && (!whole || theirs.len() == words.len())
        };
        let tests: [&dyn Fn(&Player) -> bool; 4] = [
            &|player| id.is_some() && player.fide_id == id,
            &|player| player.is_called(|spelling| name::key(spelling) == key),
            &|player| player.is_called(|spelling| has_words(spelling, true)),
            &|player| player.is_called(|spelling| has_words(spelling, false)),
        ];
        for test in tests {
            match self.0.iter().filter(|player| test(player)).collect::<Vec<_>>()[..] {
                [] => {}
                [only] => return Ok(only),
                ref several => {
                    return Err(PlayerError::Ambiguous(
                        query.to_owned(),
                        several.iter().map(ToString::to_string).collect(),
                    ));
                }
            }
        }
        let mut nearest: Vec<_> =
            self.0.iter().map(|player| (likeness(query, player.name()), player)).collect();
        nearest.sort_by(|a, b| b.0.total_cmp(&a.0));
        Err(PlayerError::Unknown(
            query.to_owned(),
            nearest.iter().take(5).map(|(_, player)| player.to_string()).collect(),
        ))
    }

    /// Other entries that may be the same person under another spelling.
    pub(crate) fn namesakes<'a>(&'a self, player: &'a Player) -> impl Iterator<Item = &'a Player> {
        self.0.iter().filter(move |other| {
            let told_apart = other.fide_id.is_some() && player.fide_id.is_some();
            !std::ptr::eq(*other, player) && !told_apart && name::compatible(other.name(), player.name())
        })
    }
}

fn likeness(query: &str, name: &str) -> f64 {
    f64::from(name::compatible(query, name)) + strsim::jaro_winkler(&name::key(query), &name::key(name))
}
