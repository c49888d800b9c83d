//! Follows a Lichess broadcast: it fetches the games, and then reads their stream for a while if it can have one.
//!
//! The fetching alone keeps the event up to date, so nothing depends on a stream but speed.

use std::collections::BTreeSet;
use std::time::{Duration, Instant, SystemTime};

use indexmap::IndexMap;

use super::feeder::{Backoff, Feeder};
use super::report::{Condition, Group, Part};
use crate::cancel::Cancelled;
use crate::web::address::MOST_BYTES;
use crate::web::lichess::{Broadcast, GameStream, Round, Tour};
use crate::web::relayed::game_key;
use crate::web::{Client, WebError};

// These times are counted in polls, which are a minute unless the user says otherwise.
/// A stream has only the rounds that were in play when it was opened.
const STREAM_LIFE: u32 = 3;
/// Lichess sends a blank after a quiet minute, so a stream that is silent for longer has died.
const LONGEST_SILENCE: f64 = 1.25;
const AFTER_REFUSAL: u32 = 5;
/// A round that is over can still be corrected.
const BETWEEN_WHOLE_FETCHES: u32 = 30;
/// After so long without a round in play, a broadcast is asked less often. A user's old events add up.
const DORMANT_AFTER: u32 = 60;
const WHILE_DORMANT: u32 = 5;

/// The latest text of each game, by round.
#[derive(Default)]
struct Games {
    rounds: IndexMap<String, IndexMap<String, String>>,
    bytes: u64,
    /// The places of the rounds with changes that the event does not have yet.
    changed: BTreeSet<usize>,
}

impl Games {
    /// Takes these in place of their earlier texts, and hands the rounds that have changed to the event.
    fn update(&mut self, games: Vec<String>, feeder: &Feeder<'_>) -> Result<(), WebError> {
        for game in games {
            let (round, id) = game_key(&game);
            let entry = self.rounds.entry(round);
            let (place, round) = (entry.index(), entry.or_default());
            let earlier = round.get(&id);
            if earlier != Some(&game) {
                let bytes = self.bytes + game.len() as u64 - earlier.map_or(0, |text| text.len() as u64);
                self.bytes =
                    Some(bytes).filter(|&bytes| bytes <= MOST_BYTES).ok_or(WebError::TooLarge(MOST_BYTES))?;
                round.insert(id, game);
                self.changed.insert(place);
            }
        }
        while let Some((round, games)) = self.changed.first().and_then(|&place| self.rounds.get_index(place))
        {
            let text: String = games.values().flat_map(|game| [game, "\n"]).collect();
            let name =
                if round.is_empty() { "broadcast.pgn".to_owned() } else { format!("round-{round}.pgn") };
            feeder.inlet.relay(&name, &text).map_err(WebError::Store)?;
            self.changed.pop_first();
        }
        Ok(())
    }
}

struct Follower<'a> {
    feeder: &'a Feeder<'a>,
    broadcast: Broadcast,
    games: Games,
    /// When all the games were last fetched, and how the rounds stood.
    whole: Option<(Instant, Vec<Round>)>,
    last_in_play: Instant,
    stream_after: Instant,
    after_short_stream: Backoff,
}

impl Follower<'_> {
    fn is_dormant(&self) -> bool {
        self.last_in_play.elapsed() > DORMANT_AFTER * self.feeder.poll
    }

    /// Fetches whatever may have changed, and says whether a round is in play.
    fn catch_up(&mut self, client: &Client<'_>) -> Result<bool, WebError> {
        let (details, feeder) = (self.broadcast.details(client)?, self.feeder);
        let address = |tour: &Tour| self.broadcast.tournament(tour).page();
        let others =
            details.other_tours().map(|tour| Part { name: tour.name.clone(), address: address(tour) });
        feeder.tell_group(Group { own: address(&details.tour), others: others.collect() });

        let in_play = details.rounds_in_play(SystemTime::now());
        let keeps = BETWEEN_WHOLE_FETCHES * feeder.poll * if self.is_dormant() { WHILE_DORMANT } else { 1 };
        if self
            .whole
            .as_ref()
            .is_some_and(|(time, rounds)| *rounds == details.rounds && time.elapsed() < keeps)
        {
            for round in &in_play {
                self.games.update(self.broadcast.round(round).games(client, MOST_BYTES)?, feeder)?;
            }
        } else {
            self.games.update(self.broadcast.games(client, MOST_BYTES)?, feeder)?;
            self.whole = Some((Instant::now(), details.rounds.clone()));
        }
        // What a full disk has held back.
        self.games.update(Vec::new(), feeder)?;
        Ok(!in_play.is_empty())
    }

    fn silence(&self) -> Duration {
        self.feeder.poll.mul_f64(LONGEST_SILENCE)
    }

    fn open_stream(&mut self, client: &Client<'_>) -> Option<GameStream> {
        if Instant::now() < self.stream_after {
            return None;
        }
        // If the cause is more than a refusal of the stream, the next fetch reports it.
        self.broadcast.stream(client, self.silence()).unwrap_or_else(|_| {
            self.stream_after = Instant::now() + AFTER_REFUSAL * self.feeder.poll;
            None
        })
    }

    /// Reads a stream for as long as it lasts, and says how long to wait before the next.
    fn read(&mut self, mut stream: GameStream) -> Result<Duration, WebError> {
        let (feeder, began) = (self.feeder, Instant::now());
        feeder.tell(Condition::Streaming, self.silence());
        while began.elapsed() < STREAM_LIFE * feeder.poll {
            let Some(games) = stream.next_games() else { break };
            feeder.switch.check()?;
            self.games.update(games, feeder)?;
            feeder.tell(Condition::Streaming, self.silence());
        }
        if began.elapsed() < feeder.poll {
            return Ok(self.after_short_stream.longer(feeder.poll));
        }
        self.after_short_stream = Backoff::default();
        Ok(Duration::ZERO)
    }

    fn follow_a_while(&mut self, client: &Client<'_>) -> Result<(), WebError> {
        let (feeder, poll) = (self.feeder, self.feeder.poll);
        if !self.catch_up(client)? {
            let polls = if self.is_dormant() { WHILE_DORMANT } else { 1 };
            return Ok(feeder.rest(Condition::BetweenRounds, polls * poll)?);
        }
        self.last_in_play = Instant::now();
        let wait = self.open_stream(client).map_or(Ok(poll), |stream| self.read(stream))?;
        if !wait.is_zero() {
            feeder.rest(Condition::WithoutStream { every: poll }, wait)?;
        }
        Ok(())
    }
}

/// With `all_rounds`, a round stands for its whole tournament.
pub(super) fn follow(feeder: &Feeder<'_>, given: Broadcast, all_rounds: bool) -> Result<(), Cancelled> {
    let broadcast = match given.is_round && all_rounds {
        true => given.tournament(&feeder.persist(|client| given.details(client))?.tour),
        false => given,
    };
    let mut follower = Follower {
        feeder,
        broadcast,
        games: Games::default(),
        whole: None,
        last_in_play: Instant::now(),
        stream_after: Instant::now(),
        after_short_stream: Backoff::default(),
    };
    loop {
        feeder.switch.check()?;
        feeder.persist(|client| follower.follow_a_while(client))?;
    }
}
