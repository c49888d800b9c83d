//! Follows a Lichess broadcast: all its games at first, and then each game as it changes.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use indexmap::IndexMap;

use super::inlet::Feeder;
use crate::web::address::MOST_BYTES;
use crate::web::lichess::{Broadcast, GameSplitter, game_key};
use crate::web::{Client, WebError};

/// A stream that the server ends sooner than this counts as a failure, so that the next one waits.
const SHORTEST_STREAM: Duration = Duration::from_secs(10);

/// The text of each game, by round. Each round is a file, so that a move rewrites only its own.
#[derive(Default)]
struct Rounds {
    games: IndexMap<String, IndexMap<String, String>>,
    bytes: u64,
}

impl Rounds {
    fn file(index: usize) -> String {
        format!("broadcast-{:02}.pgn", index + 1)
    }

    /// Takes these games in place of their earlier texts, and writes the rounds that they are in.
    fn update(&mut self, games: Vec<String>, feeder: &Feeder) -> Result<(), WebError> {
        let mut changed = BTreeSet::new();
        for game in games {
            let ((round, id), length) = (game_key(&game), game.len() as u64);
            let entry = self.games.entry(round);
            changed.insert(entry.index());
            self.bytes =
                self.bytes + length - entry.or_default().insert(id, game).map_or(0, |old| old.len() as u64);
        }
        if self.bytes > MOST_BYTES {
            return Err(WebError::TooLarge(MOST_BYTES));
        }
        changed.into_iter().try_for_each(|index| {
            let text: String = self.games[index].values().flat_map(|game| [game, "\n"]).collect();
            feeder.inlet.relay(&Rounds::file(index), &text).map_err(WebError::Store)
        })
    }

    /// Fetches every game.
    fn fetch(broadcast: &Broadcast, client: &Client<'_>, feeder: &Feeder) -> Result<Rounds, WebError> {
        let (mut text, mut rounds) = (Vec::new(), Rounds::default());
        client.download(&broadcast.download(), &mut text, MOST_BYTES)?;
        text.extend(b"\n\n");
        rounds.update(GameSplitter::default().feed(&text)?, feeder)?;
        Ok(rounds)
    }
}

pub(super) fn follow(
    feeder: &Feeder,
    client: &Client<'_>,
    given: Broadcast,
    all_rounds: bool,
) -> Result<&'static str, WebError> {
    let broadcast = if all_rounds { feeder.persist(|| given.tournament(client))? } else { given };
    // The games, with which rounds were over when they were fetched.
    let mut known: Option<(Rounds, Vec<bool>)> = None;
    let mut follow_a_while = || {
        let finished = broadcast.finished_rounds(client)?;
        // A round that has ended may have been corrected, and no stream brings it any more.
        let rounds = match known.take_if(|(_, earlier)| *earlier == finished) {
            Some((rounds, _)) => rounds,
            None => Rounds::fetch(&broadcast, client, feeder)?,
        };
        if !finished.is_empty() && !finished.contains(&false) {
            return Ok(true);
        }
        let ((rounds, _), began) = (known.insert((rounds, finished)), Instant::now());
        broadcast.follow(client, |games| {
            feeder.tell("The broadcast is followed live.", false);
            rounds.update(games, feeder)
        })?;
        if began.elapsed() < SHORTEST_STREAM {
            Err(WebError::Connection("the stream has ended".to_owned()))
        } else {
            Ok(false)
        }
    };
    while !feeder.persist(&mut follow_a_while)? {}
    Ok("Every round is over, and all the games were fetched.")
}
