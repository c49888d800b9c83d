//! Who plays in a set of games, and finding one of them by name or FIDE id.

use std::collections::BTreeSet;
use std::fmt;

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::identity::{self, Person};
use super::{Color, Game, name};

const MOST_CANDIDATES: usize = 20;

/// One person, under every spelling that shares their FIDE id.
#[derive(Clone, Debug)]
pub(crate) struct Player {
    spellings: Vec<String>,
    /// The names and FIDE ids that a list, a correction or a later listing has replaced.
    former: Vec<String>,
    fide_id: Option<u64>,
    /// A FIDE id that some game lists for this player, but that was judged to be someone else's.
    pub(super) disowned_id: Option<u64>,
    /// If this player was split off for sitting at a second board in one round: the original player's index.
    pub(super) namesake: Option<usize>,
    /// A dissimilar name that has this player's id, in an event where their usual name appears too.
    pub(super) stray_spelling: Option<String>,
    /// Hashes of the player's events, and of their rounds.
    pub(super) events: BTreeSet<u64>,
    pub(super) rounds: HashSet<u64>,
    seats: Vec<(usize, Color)>,
    ratings: Vec<u16>,
}

impl Player {
    /// For each game, the indices in `players` of White and of Black. `games` is the number of games.
    pub(crate) fn seating<'a>(
        players: impl IntoIterator<Item = &'a Player>,
        games: usize,
    ) -> Vec<[Option<usize>; 2]> {
        let mut seated = vec![[None; 2]; games];
        for (index, player) in players.into_iter().enumerate() {
            player.seats().iter().for_each(|&(game, color)| seated[game][color as usize] = Some(index));
        }
        seated
    }

    /// The name: the commonest spelling beside the player's FIDE id, or else the first.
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

    /// Whether they are known to have played at the same time as `other`, and so cannot be the same person.
    pub(crate) fn plays_beside(&self, other: &Player) -> bool {
        !self.rounds.is_disjoint(&other.rounds)
            || self.seats.iter().any(|&(game, color)| other.seats.contains(&(game, color.other())))
    }

    pub(super) fn is_called(&self, test: impl Fn(&str) -> bool) -> bool {
        self.spellings.iter().any(|spelling| test(spelling))
    }

    pub(super) fn was_called(&self, test: impl Fn(&str) -> bool) -> bool {
        self.former.iter().any(|former| test(former))
    }

    pub(super) fn former_names(&self) -> &[String] {
        &self.former
    }

    /// The year of their last game that has a date. `game` gives a game by its index.
    pub(crate) fn last_year<'a>(&self, game: impl Fn(usize) -> &'a Game) -> Option<u16> {
        self.seats.iter().filter_map(|&(index, _)| Some(game(index).era()?.year())).max()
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
pub(crate) enum PlayerError {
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
pub(crate) struct Players(Vec<Player>);

impl Players {
    /// Groups the games by player. Spellings are joined by FIDE id, and where they differ only in
    /// accents, titles or the place of the surname. Nobody sits at two boards at once.
    pub fn of<'a>(games: impl IntoIterator<Item = &'a Game>) -> Players {
        let (seats, owners) = identity::seats(games);
        let mut players: IndexMap<Person, Player, RandomState> = IndexMap::default();
        let (mut spellings_met, mut usual_in, mut variants) =
            (HashSet::default(), HashSet::default(), Vec::new());
        for seat in &seats {
            let fide_id = if let Person::Id(id) = seat.person { Some(id) } else { None };
            let is_namesake = matches!(seat.person, Person::Namesake(..));
            let player = players.entry(seat.person).or_insert_with(|| {
                let name = fide_id.map_or(seat.spelling, |id| owners[&id]);
                let spellings = vec![if is_namesake { format!("{name} (2)") } else { name.to_owned() }];
                let (disowned_id, namesake, stray_spelling, events, rounds, seats, ratings) =
                    Default::default();
                Player {
                    spellings,
                    former: Vec::new(),
                    fide_id,
                    disowned_id,
                    namesake,
                    stray_spelling,
                    events,
                    rounds,
                    seats,
                    ratings,
                }
            });
            if seat.spelling == player.name() {
                usual_in.extend(fide_id.map(|id| (id, seat.event)));
            } else if !is_namesake && spellings_met.insert((seat.person, seat.spelling)) {
                player.spellings.push(seat.spelling.to_owned());
                variants.extend(fide_id.filter(|_| seat.spelling != "?").map(|id| (id, seat)));
            }
            player.disowned_id =
                player.disowned_id.or(seat.listed_id.filter(|&id| Some(id) != fide_id && !is_namesake));
            for former in seat.has_former.then(|| seat.game.former_names(seat.color)).into_iter().flatten() {
                if !player.was_called(|known| known == former) {
                    player.former.push(former.to_owned());
                }
            }
            player.events.insert(seat.event);
            player.rounds.extend(seat.round);
            player.seats.push((seat.index, seat.color));
            player.ratings.extend(seat.rating);
        }
        for (_, seat) in variants.into_iter().filter(|(id, seat)| usual_in.contains(&(*id, seat.event))) {
            let player = &mut players[&seat.person];
            if !name::alike(seat.spelling, player.name()) {
                player.stray_spelling = Some(seat.spelling.to_owned());
            }
        }
        for index in 0..players.len() {
            if let Some((&Person::Namesake(id, name), _)) = players.get_index(index) {
                players[index].namesake = players.get_index_of(&id.map_or(Person::Name(name), Person::Id));
            }
            players[index].ratings.sort_unstable();
        }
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
        let key = name::key(query);
        let tests: [&dyn Fn(&Player) -> bool; 5] = [
            &|player| id.is_some() && player.fide_id == id,
            &|player| player.is_called(|spelling| name::key(spelling) == key),
            &|player| player.is_called(|spelling| has_words(query, spelling, true)),
            &|player| player.is_called(|spelling| has_words(query, spelling, false)),
            &|player| player.is_called(|spelling| is_respelling(query, spelling)),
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

    /// The games of every player whom `query` could mean once filters have removed other candidates. If there
    /// is none, the error lists the nearest names.
    pub(crate) fn games_of_any(&self, query: &str) -> Result<BTreeSet<usize>, PlayerError> {
        let meant = self
            .0
            .iter()
            .filter(|player| player.is_called(|spelling| may_mean(query, spelling, player.fide_id)));
        let games: BTreeSet<usize> = meant.flat_map(|player| &player.seats).map(|(game, _)| *game).collect();
        if games.is_empty() { self.find(query).map(|_| games) } else { Ok(games) }
    }
}

/// Whether a spelling has the words of a query and, if `whole`, no others.
fn has_words(query: &str, spelling: &str, whole: bool) -> bool {
    let (words, theirs) = (name::words(query), name::words(spelling));
    !words.is_empty()
        && words.iter().all(|word| theirs.contains(word))
        && (!whole || theirs.len() == words.len())
}

/// Whether [`Players::find`] could take `query` for this name or id.
pub(super) fn may_mean(query: &str, spelling: &str, id: Option<u64>) -> bool {
    id.is_some() && query.trim().parse().ok() == id
        || name::key(spelling) == name::key(query)
        || has_words(query, spelling, false)
        || is_respelling(query, spelling)
}

/// Whether a spelling has the words of a query, ignoring titles and differences such as `ue` for `ü`.
fn is_respelling(query: &str, spelling: &str) -> bool {
    let (ours, theirs) = (name::Parts::of(query), name::Parts::of(spelling));
    !ours.words.is_empty() && ours.words.iter().all(|word| theirs.words.contains(word))
}

pub(super) fn likeness(query: &str, name: &str) -> f64 {
    f64::from(name::compatible(query, name)) + strsim::jaro_winkler(&name::key(query), &name::key(name))
}
