//! What the games of a round and of an event say of each other.
//!
//! A survey keeps tallies and no games, so that it can cover a collection that does not fit in memory.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::{Billing, event};
use crate::games::pool::RatingPool;
use crate::games::{Color, Game, Period, Speed, name};
use crate::parallel::Parallel;

/// A day is crowded if one player has this many games in it. Weekend events fit three classical games
/// into a day, but not four.
pub(crate) const CROWDED_DAY: usize = 4;
/// The share of games that must agree on a speed, for it to be given to a game with no evidence of its own.
const AGREEMENT: f64 = 0.8;

/// A tally of votes by value. Only the first `MOST_VALUES` distinct values are counted.
struct Votes<T>(SmallVec<[(T, u32); 1]>);

impl<T> Default for Votes<T> {
    fn default() -> Self {
        Votes(SmallVec::new())
    }
}

impl<T: Copy + PartialEq> Votes<T> {
    const MOST_VALUES: usize = 32;

    fn add(&mut self, value: Option<T>) {
        let Some(value) = value else { return };
        match self.0.iter().position(|(own, _)| *own == value) {
            Some(index) => self.0[index].1 += 1,
            None if self.0.len() < Self::MOST_VALUES => self.0.push((value, 1)),
            None => {}
        }
    }

    /// The commonest value, with its share. `rank` decides a tie, so that the order of the games does not.
    fn top<R: Ord>(&self, rank: impl Fn(T) -> R) -> Option<(T, f64)> {
        let &(value, votes) = self.0.iter().max_by_key(|(value, votes)| (*votes, rank(*value)))?;
        Some((value, f64::from(votes) / f64::from(self.0.iter().map(|(_, votes)| votes).sum::<u32>())))
    }
}

impl Votes<Speed> {
    fn agreed(&self) -> Option<Speed> {
        self.top(|speed| speed).map(|(speed, share)| if share >= AGREEMENT { speed } else { Speed::Unclear })
    }
}

impl Votes<RatingPool> {
    /// The server on which a broadcast event was played. Often only some of its games name it, but a
    /// stray one or two may have been imported from there.
    fn server(&self) -> Option<RatingPool> {
        let online = || self.0.iter().filter(|(pool, _)| *pool != RatingPool::Fide);
        let (votes, all): (u32, u32) =
            (online().map(|(_, votes)| votes).sum(), self.0.iter().map(|(_, votes)| votes).sum());
        let is_online = 2 * votes >= all || votes >= 4 && 20 * votes >= all;
        online()
            .max_by_key(|(pool, votes)| (*pool != RatingPool::Unknown, *votes, *pool))
            .filter(|_| is_online)
            .map(|(pool, _)| *pool)
    }
}

#[derive(Default)]
struct RoundVotes {
    clocks: Votes<Speed>,
    dates: Votes<Period>,
}

#[derive(Default)]
struct EventVotes {
    /// The first spelling of the event's name that was met.
    name: String,
    clocks: Votes<Speed>,
    tags: Votes<Speed>,
    /// The rating pools of the event's broadcast games only.
    pools: Votes<RatingPool>,
}

/// Tallies of the speeds, dates and rating pools in each event and round, from which a game's occasion is
/// completed where its own evidence is missing or weak.
#[derive(Default)]
pub(crate) struct Survey {
    /// Keyed by `name::key` of the event's name.
    events: HashMap<String, EventVotes>,
    rounds: HashMap<u64, RoundVotes>,
    /// Maps the key of an `EventVotes` tag to the key of the broadcast whose games have that tag;
    /// `None` if several broadcasts do.
    broadcasts: HashMap<String, Option<String>>,
}

fn round_key(game: &Game) -> u64 {
    FixedState::default().hash_one(game.sitting())
}

impl Survey {
    /// Surveys `games` and settles their occasions, where there are no other games to take into account.
    #[cfg(any(test, feature = "fuzzing"))]
    pub fn settle_all(games: &mut [&mut Game]) {
        let mut survey = Survey::default();
        games.iter_mut().for_each(|game| survey.hear(game));
        survey.settle(games);
    }

    /// Tallies a game's evidence, and respells its event's name as it was first met.
    pub fn hear(&mut self, game: &mut Game) {
        let signs = game.occasion.speed_signs;
        if let Some(name) = &mut game.occasion.event {
            let key = name::key(name);
            if game.tags.known("BroadcastName").is_some()
                && let Some(own) = event::own_name(&game.tags)
            {
                let broadcast = self.broadcasts.entry(name::key(&own)).or_insert_with(|| Some(key.clone()));
                broadcast.take_if(|broadcast| *broadcast != key);
            }
            let event = self
                .events
                .entry(key)
                .or_insert_with(|| EventVotes { name: name.clone(), ..EventVotes::default() });
            name.clone_from(&event.name);
            // A tiebreak says nothing of the speed of its event's other games.
            if game.occasion.billing != Some(Billing::Tiebreak) {
                event.clocks.add(signs.clocks);
                event.tags.add(signs.tags.filter(|_| game.tags.known("TimeControl").is_some()));
            }
            event.pools.add(game.occasion.is_chapter.then_some(game.occasion.pool));
        }
        let date = game.date().filter(|_| game.occasion.is_chapter);
        if game.occasion.round.is_some() && (signs.clocks.is_some() || date.is_some())
            || game.tag("StudyName").is_some()
        {
            let round = self.rounds.entry(round_key(game)).or_default();
            round.clocks.add(signs.clocks);
            round.dates.add(date);
        }
    }

    /// Decides the occasions of games that were passed to `hear`. They must be free of duplicates.
    pub fn settle(&self, games: &mut [&mut Game]) {
        let is_assumed: Vec<bool> = games.iter_mut().par_map(|game| self.settle_one(game)).collect();
        for (index, is_crowded) in crowded_games(games).into_iter().enumerate() {
            if is_crowded && is_assumed[index] {
                games[index].occasion.speed = Speed::Unclear;
            }
        }
    }

    /// Settles one game. Returns whether it is classical by assumption: neither it nor its round says so.
    fn settle_one(&self, game: &mut Game) -> bool {
        let mut event = None;
        if let Some(name) = &mut game.occasion.event {
            let key = name::key(name);
            let is_free = game.tags.known("BroadcastName").is_none() && game.stated.event.is_none();
            let broadcast = self.broadcasts.get(&key).and_then(Option::as_ref).filter(|_| is_free);
            event = self.events.get(broadcast.unwrap_or(&key));
            event.inspect(|event| name.clone_from(&event.name));
        }
        let round = if self.rounds.is_empty() { None } else { self.rounds.get(&round_key(game)) };
        if game.occasion.is_chapter && (game.date().is_none() || game.may_be_dated_by_chapter()) {
            let commonest = round.and_then(|round| round.dates.top(Period::first_day));
            game.occasion.date = commonest.map(|(date, _)| date).or(game.date());
        }
        let (occasion, stated) = (&mut game.occasion, &game.stated);
        if stated.pool.is_none() && matches!(occasion.pool, RatingPool::Fide | RatingPool::Unknown) {
            occasion.pool = event.and_then(|event| event.pools.server()).unwrap_or(occasion.pool);
        }
        let signs = occasion.speed_signs;
        if stated.speed.is_some() || signs.clocks.is_some() {
            return false;
        }
        // Other games' tags are weaker evidence than their clocks: they can only make the speed unclear, and
        // only for a game with no evidence of its own.
        let by_tags = |event: &EventVotes| {
            event.tags.agreed().filter(|&speed| speed != Speed::Classical).map(|_| Speed::Unclear)
        };
        let speed = match (signs.tags, round.and_then(|round| round.clocks.agreed())) {
            (
                Some(own @ (Speed::Rapid | Speed::Blitz | Speed::Bullet)),
                Some(Speed::Classical | Speed::Unclear),
            ) => Some(own),
            (_, Some(of_round)) => Some(of_round),
            (own, None) => signs.doubtful_clocks.or(own),
        };
        let of_event = || event.and_then(|event| event.clocks.agreed().or(by_tags(event)));
        let unless_told = if occasion.pool == RatingPool::Fide { Speed::Classical } else { Speed::Unclear };
        occasion.speed = speed.or_else(of_event).unwrap_or(unless_told);
        speed.is_none() && occasion.speed == Speed::Classical
    }
}

/// For each game, whether someone in its event played many games on its day.
fn crowded_games(games: &[&mut Game]) -> Vec<bool> {
    let sessions: Vec<_> = games.iter().par_map(|game| game.session()).collect();
    let (mut played, mut crowded): (HashMap<_, usize>, HashSet<_>) = Default::default();
    for (game, session) in games.iter().zip(&sessions).filter(|(_, session)| session.is_some()) {
        let players = Color::BOTH.map(|color| game.name(color)).into_iter();
        for player in players.filter(|&player| player != "?" && (game.plies() > 0 || !name::is_bye(player))) {
            let count = played.entry((session, player)).or_default();
            *count += 1;
            if *count == CROWDED_DAY {
                crowded.insert(session);
            }
        }
    }
    sessions.iter().map(|session| crowded.contains(session)).collect()
}
