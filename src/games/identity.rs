//! Decides which seats (sides of games) belong to the same person. See `docs/players.md`.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::fast::{FixedState, RandomState};
use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

use super::pool::RatingPool;
use super::{Color, Game, name};
use crate::parallel::Parallel;

/// The most people of one name that are told apart in a round. A name with more games than this is giving a
/// simultaneous display, or the round is misnumbered.
pub(super) const MOST_NAMESAKES: usize = 2;

/// One player's appearance in one game, also called a seat. It copies the tags that are needed, since looking
/// them up again is slow in a large collection.
pub(super) struct Appearance<'a> {
    pub index: usize,
    pub game: &'a Game,
    pub color: Color,
    pub spelling: &'a str,
    pub has_former: bool,
    pub listed_id: Option<u64>,
    opponents_id: Option<u64>,
    pub rating: Option<u16>,
    /// A hash of the event's name.
    pub event: u64,
    pub person: Person,
    /// The game's `round_key`, which it shares with the games played at the same time, if that is known.
    pub round: Option<u64>,
    /// An index shared by all spellings of the name that can be joined without a FIDE id.
    name: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Person {
    Id(u64),
    Name(usize),
    /// Someone who sat at another board at the same time as the bearer of this id or name.
    Namesake(Option<u64>, usize),
}

/// A hash shared by over-the-board games that were played at the same time, if that is known. A year alone is
/// too vague a date, since old collections give several events the name of their town.
pub(super) fn round_key(game: &Game) -> Option<u64> {
    let occasion = &game.occasion;
    let year_only =
        occasion.date.filter(|date| date.first_day()[1] != date.last_day()[1]).and(game.tag("Date"));
    let is_known =
        occasion.round.is_some() && year_only.is_none_or(|tag| tag.len() > 4 && !tag.contains('?'));
    let key = (game.sitting(), occasion.date, year_only, occasion.speed);
    (is_known && occasion.pool == RatingPool::Fide).then(|| FixedState::default().hash_one(key))
}

/// Every seat that has a player, and the commonest spelling beside each FIDE id.
pub(super) fn seats<'a>(
    games: impl IntoIterator<Item = &'a Game>,
) -> (Vec<Appearance<'a>>, HashMap<u64, &'a str>) {
    let of_game = |(index, game): (usize, &'a Game)| {
        let (round, event) = (round_key(game), FixedState::default().hash_one(game.event()));
        let ids = Color::BOTH.map(|color| game.fide_id(color));
        let seats = Color::BOTH.map(|color| {
            let (spelling, rating, person, name) = (game.name(color), game.rating(color), Person::Name(0), 0);
            let [listed_id, opponents_id] = [color, color.other()].map(|color| ids[color as usize]);
            Appearance {
                index,
                game,
                color,
                spelling,
                has_former: game.former_names(color).next().is_some(),
                listed_id,
                opponents_id,
                rating,
                event,
                person,
                round,
                name,
            }
        });
        seats.into_iter().filter(|seat| {
            (seat.spelling != "?" || seat.listed_id.is_some())
                && (seat.game.plies() > 0 || !name::is_bye(seat.spelling))
        })
    };
    let mut seats: Vec<Appearance<'a>> = games.into_iter().enumerate().par_map(of_game).flatten().collect();
    let mut spellings = IndexSet::<&str, RandomState>::default();
    seats.iter_mut().for_each(|seat| seat.name = spellings.insert_full(seat.spelling).0);
    let names = join_spellings(&spellings);
    seats.iter_mut().for_each(|seat| seat.name = names[seat.name]);
    let owners = join_by_ids(&mut seats);
    part_namesakes(&mut seats);
    (seats, owners)
}

/// For each spelling, a number that it shares with those that differ only in case, accents, titles,
/// `ue` for `ü`, or `Given Surname` for `Surname, Given`.
fn join_spellings(spellings: &IndexSet<&str, RandomState>) -> Vec<usize> {
    let bare: Vec<_> = spellings.iter().map(|spelling| name::bare(spelling)).collect();
    let mut keys = IndexSet::<String, RandomState>::default();
    let own: Vec<usize> = bare.iter().map(|name| keys.insert_full(name::key(name)).0).collect();
    let with_comma: HashSet<usize> =
        own.iter().zip(&bare).filter(|(_, name)| name.contains(',')).map(|(key, _)| *key).collect();
    let mut joined: Vec<usize> = (0..keys.len()).collect();
    // Joins each variant form to the name that it comes from, unless it could come from several.
    let mut join = |forms: &dyn Fn(&str) -> Vec<String>, may_join: &dyn Fn(usize) -> bool| {
        let mut claims: HashMap<usize, BTreeSet<usize>> = HashMap::default();
        for (name, &key) in bare.iter().zip(&own) {
            let found = forms(name).into_iter().filter_map(|form| keys.get_index_of(&name::key(&form)));
            found.filter(|&form| form != key && may_join(form)).for_each(|form| {
                claims.entry(form).or_default().insert(joined[key]);
            });
        }
        for (form, claimants) in claims {
            joined[form] =
                claimants.first().copied().filter(|_| claimants.len() == 1).unwrap_or(joined[form]);
        }
    };
    join(&|name| Vec::from_iter((!name.is_ascii()).then(|| name::spelled_out(name))), &|_| true);
    let given_first = |name: &str| {
        let turned = name.split_once(',').map(|(surname, given)| format!("{given} {surname}"));
        turned.iter().flat_map(|turned| [turned.clone(), name::spelled_out(turned)]).collect()
    };
    // `Li, Wang` is not `Wang, Li`.
    join(&given_first, &|form| !with_comma.contains(&form));
    own.into_iter().map(|key| joined[joined[key]]).collect()
}

/// Assigns each seat its person, and returns the commonest spelling for each id. A name without an id takes
/// the id that it has elsewhere, if there is only one. An id typed against the wrong player is ignored, so
/// that their moves are not credited to its owner.
fn join_by_ids<'a>(seats: &mut [Appearance<'a>]) -> HashMap<u64, &'a str> {
    let mut uses: HashMap<u64, IndexMap<&str, usize, RandomState>> = HashMap::default();
    for (id, spelling) in seats.iter().filter_map(|seat| Some((seat.listed_id?, seat.spelling))) {
        *uses.entry(id).or_default().entry(spelling).or_default() += usize::from(spelling != "?");
    }
    let commonest = |uses: &IndexMap<&'a str, usize, _>| {
        uses.iter().rev().max_by_key(|(_, count)| **count).map_or("?", |(name, _)| *name)
    };
    let owners: HashMap<u64, &str> = uses.iter().map(|(id, uses)| (*id, commonest(uses))).collect();

    let has_variants = |id: &u64| uses[id].len() > 1;
    let mut at_once: HashMap<(u64, u64), Vec<&Appearance<'_>>> = HashMap::default();
    for seat in seats.iter() {
        let key = seat.listed_id.filter(has_variants).zip(seat.round);
        key.into_iter().for_each(|key| at_once.entry(key).or_default().push(seat));
    }
    let mut strangers: HashSet<(u64, &str)> = HashSet::default();
    for ((id, _), seats) in
        at_once.iter().filter(|(_, seats)| seats.iter().any(|seat| seat.name != seats[0].name))
    {
        let spellings = seats.iter().map(|seat| seat.spelling);
        strangers.extend(
            spellings.filter(|spelling| !name::alike(spelling, owners[id])).map(|spelling| (*id, spelling)),
        );
    }
    for (id, uses) in uses.iter().filter(|(id, _)| has_variants(id)) {
        let is_strange = |spelling: &&&str| **spelling != "?" && name::unrelated(spelling, owners[id]);
        strangers.extend(uses.keys().filter(is_strange).map(|spelling| (*id, *spelling)));
    }
    let own_id = |seat: &Appearance<'_>| {
        seat.listed_id.filter(|&id| {
            let is_doubtful = seat.opponents_id == Some(id)
                || has_variants(&id) && strangers.contains(&(id, seat.spelling));
            !is_doubtful || seat.spelling == owners[&id]
        })
    };
    let own_ids: Vec<Option<u64>> = seats.iter().map(own_id).collect();
    let mut borne: HashMap<usize, Option<u64>> = HashMap::default();
    for (seat, id) in seats.iter().zip(&own_ids).filter_map(|(seat, id)| Some((seat, (*id)?))) {
        borne.entry(seat.name).or_insert(Some(id)).take_if(|other| *other != id);
    }
    for (seat, id) in seats.iter_mut().zip(own_ids) {
        seat.person = id.or_else(|| *borne.get(&seat.name)?).map_or(Person::Name(seat.name), Person::Id);
    }
    owners
}

/// Splits off namesakes: where one person would sit at two boards at once, the second seat is someone else's.
/// If the two ratings differ, so is every seat of that person in the event with the second rating.
fn part_namesakes(seats: &mut [Appearance<'_>]) {
    let mut boards: IndexMap<(u64, Person), smallvec::SmallVec<[usize; 2]>, RandomState> =
        IndexMap::default();
    for (place, seat) in seats.iter().enumerate().filter(|(_, seat)| seat.game.plies() > 0) {
        seat.round.into_iter().for_each(|round| boards.entry((round, seat.person)).or_default().push(place));
    }
    let opponent = |place: usize| {
        let beside = [place.checked_sub(1), Some(place + 1)]
            .into_iter()
            .flatten()
            .filter_map(|place| seats.get(place));
        beside.into_iter().find(|other| other.index == seats[place].index).map(|other| other.person)
    };
    let mut rounds: HashMap<u64, [usize; 2]> = HashMap::default();
    for ((round, _), places) in &boards {
        let [players, busy] = rounds.entry(*round).or_default();
        (*players, *busy) = (*players + 1, *busy + usize::from(places.len() > 1));
    }
    let (mut parted, mut by_rating) = (HashSet::default(), HashSet::default());
    for ((round, person), places) in boards.iter().filter(|(_, places)| places.len() == MOST_NAMESAKES) {
        // If many play twice, the round number really denotes a day or a double round.
        let [players, busy] = rounds[round];
        if 3 * busy > players || opponent(places[0]) == opponent(places[1]) {
            continue;
        }
        let has_id = |place: usize| seats[place].listed_id.is_some();
        let [first, second] = if has_id(places[1]) && !has_id(places[0]) {
            [places[1], places[0]]
        } else {
            [places[0], places[1]]
        };
        let key = |place: usize| (*person, seats[place].event, seats[place].rating);
        if key(first).2.zip(key(second).2).is_none_or(|(a, b)| a == b) {
            parted.insert(second);
        } else if !by_rating.contains(&key(first)) {
            by_rating.insert(key(second));
        }
    }
    for (place, seat) in seats.iter_mut().enumerate() {
        let is_by_rating = by_rating.contains(&(seat.person, seat.event, seat.rating));
        if is_by_rating || parted.contains(&place) {
            seat.person = match seat.person {
                Person::Id(id) => Person::Namesake(Some(id), 0),
                _ => Person::Namesake(None, seat.name),
            };
        }
    }
}
